#!/usr/bin/env bash
# Builds a character by keyboard in a real window, exports it through the system's dialog, and checks the files.
# Usage: scripts/real-window.sh [BINARY_DIRECTORY]. Also needs pdftotext.
set -euo pipefail
script_directory=$(dirname "$0")
binary_directory=${1:-$script_directory/../target/debug}
# shellcheck source=scripts/xvfb.sh
. "$script_directory/xvfb.sh"

start_xvfb 1280x800
launch_app "$binary_directory/sagewright"
# Accept the default class and abilities, then select the first study of the first field.
press_keys ctrl+n ctrl+Return ctrl+Return Down space
# Roll the dice, then skip the XP bonus, equipment and areas steps to reach the name field.
press_keys ctrl+Return ctrl+Return ctrl+Return ctrl+Return ctrl+Return ctrl+Return
xdotool type --delay 40 Tusker
press_keys ctrl+Return ctrl+Return

press_keys ctrl+e
submit_file_dialog "$temp_directory/sheet"
wait_until test -s "$temp_directory/sheet.pdf"
press_keys ctrl+s
submit_file_dialog "$temp_directory/saved"
wait_until test -s "$temp_directory/saved.sagewright"

"$binary_directory/sagewright-cli" show "$temp_directory/saved.sagewright" | tee "$temp_directory/show-output.txt"
grep -q '^Tusker: Fighter 1' "$temp_directory/show-output.txt"
grep -Eq '\*Camelback Riding +12 +amateur' "$temp_directory/show-output.txt"
pdftotext -layout "$temp_directory/sheet.pdf"
grep -q Tusker "$temp_directory/sheet.txt"
grep -Eq 'Camelback Riding ★ +12 ' "$temp_directory/sheet.txt"
echo "The real window built, exported and saved a character."
