#!/usr/bin/env bash
# Captures the manual's screenshots from the release app and its exported pages. Also needs pdftoppm.
set -euo pipefail
cd "$(dirname "$0")/.."
cargo build --release --locked
# shellcheck source=scripts/xvfb.sh
. scripts/xvfb.sh
image_directory=docs/images
run_cli() { SAGEWRIGHT_DATA="$temp_directory/data" target/release/sagewright-cli "$@"; }

start_xvfb 1280x800
launch_app target/release/sagewright
press_keys ctrl+n
click_at 1200 773
click_at 1200 773
click_at 300 361 # Horseback Riding
capture_screenshot $image_directory/wizard.png
stop_app

cp samples/party.json "$temp_directory"
launch_app target/release/sagewright "$temp_directory/party.json"
click_at 90 363 # Ilvara
click_at 1203 527 # Cast Shield
click_at 1130 366 # Roll Magic Missile
capture_screenshot $image_directory/play.png
click_at 90 203 # Olivia
click_at 330 124 # Knowledge
capture_screenshot $image_directory/knowledge.png
press_keys ctrl+g
click_at 470 107 # Market town
capture_screenshot $image_directory/generator.png
click_at 90 203 # Olivia
press_keys ctrl+l ctrl+Return ctrl+Return ctrl+Return ctrl+Return
sleep 2
capture_screenshot $image_directory/dice.png
stop_app

launch_app target/release/sagewright "$temp_directory/party.json"
click_at 100 168 # The company
click_at 620 532 # Creatures
press_keys 8 asterisk 6 5
click_at 620 640 # Treasure
press_keys 1 2 0 0 Tab
capture_screenshot $image_directory/group.png
stop_app

mkdir "$temp_directory/data"
echo '{"theme": "dark"}' >"$temp_directory/data/settings.json"
launch_app target/release/sagewright "$temp_directory/party.json"
click_at 638 124 # Advancement
capture_screenshot $image_directory/honour.png
stop_app

run_cli roster --template "town watch" temple --seed 4 -o "$temp_directory/town.json"
run_cli export samples/party.json --who Olivia --paper a4 -o "$temp_directory/1.pdf"
run_cli export "$temp_directory/town.json" --layout cards --paper a4 -o "$temp_directory/2.pdf"
for page in 1 2; do pdftoppm -r 90 -png -singlefile "$temp_directory/$page.pdf" "$temp_directory/$page"; done
convert "$temp_directory"/[12].png -bordercolor '#e0d7c4' -border 8 +append -strip $image_directory/print.png
run_cli export samples/party.json --who "Sister Maud" --paper a4 -o "$temp_directory/sheet.pdf"
pdftoppm -r 90 -png -singlefile "$temp_directory/sheet.pdf" $image_directory/sheet
