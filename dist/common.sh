# shellcheck shell=bash disable=SC2034
# Sourced by each system's script. It changes to the project root, and sets:
#   version            from Cargo.toml
#   target_directory   Cargo's target directory
#   output_directory   the destination of the packages
#   staging_directory  a temporary directory, removed on exit
set -euo pipefail
cd "$(dirname "${BASH_SOURCE[0]}")/.."
umask 022

version=$(sed -n 's/^version = "\(.*\)"/\1/p' Cargo.toml | head -n 1)
target_directory=$(cargo metadata --format-version 1 --no-deps | sed 's/.*"target_directory":"\([^"]*\)".*/\1/')
output_directory=$target_directory/packages
mkdir -p "$output_directory"
staging_directory=$(mktemp -d)
trap 'rm -rf "$staging_directory"' EXIT

# copy_manual DIRECTORY: preserves the project layout, so that relative links work.
copy_manual() {
  mkdir -p "$1/rules-data"
  cp -R README.md CHANGELOG.md NOTICE LICENSE-MIT LICENSE-APACHE docs samples "$1"
  cp rules-data/SOURCES.md "$1/rules-data"
}
