#!/usr/bin/env bash
# Prints the licence of every third-party component in the binaries: fonts, Rust's library and every crate.
# Usage: dist/licences.sh [TARGET...], after a build for those targets. It fails if it can find no text for a crate.
set -euo pipefail
cd "$(dirname "$0")/.."

print_heading() { printf '\n======== %s\n\n' "$*"; }

# The standard text of a licence, for a crate that names it and ships no copy.
print_standard_licence() {
  case $1 in
    *Apache-2.0*) echo "Used under the Apache License 2.0, whose text is in LICENSE-APACHE." ;;
    *MIT*) sed -n '/^Permission is hereby/,$p' LICENSE-MIT ;;
    *) cat "dist/licences/$1.txt" ;;
  esac
}

print_heading "The fonts Inter and Vollkorn"
cat fonts/OFL.txt
print_heading "Rust's standard library: MIT OR Apache-2.0"
echo "Copyright The Rust Project Contributors."
print_standard_licence Apache-2.0

targets=()
for target in "$@"; do targets+=(--target "$target"); done
cargo tree --locked --edges normal,no-proc-macro --prefix none --format '{p} {l}' ${targets[@]+"${targets[@]}"} |
  sed 's/ (\*)$//' | grep -v -e '^sagewright ' -e '^$' | sort -u |
  while read -r name version licence; do
    print_heading "$name $version: $licence"
    for source in "${CARGO_HOME:-$HOME/.cargo}"/registry/src/*/"$name-${version#v}"; do break; done
    sed -n 's/^repository = "\(.*\)"/Source: \1/p' "$source/Cargo.toml"
    texts=$(find "$source" -maxdepth 3 -type f ! -name '*.rs' \( -ipath "$source/*licen[cs]e*" -o -iname 'copying*' \
      -o -iname 'copyright*' -o -iname 'notice*' -o -path '*/fonts/*.txt' \) | sort)
    # A crate of fonts ships the fonts' licences, and not its own.
    if ! grep -qv -e /fonts/ -e '^$' <<<"$texts"; then
      echo "Copyright the authors of $name."
      print_standard_licence "$licence"
    fi
    while read -r text; do
      if [[ $text ]]; then echo && cat "$text"; fi
    done <<<"$texts"
  done
