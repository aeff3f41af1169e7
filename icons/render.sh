#!/usr/bin/env bash
# Draws the app icon in every size that the window and the packages use. Needs rsvg-convert and ImageMagick.
set -euo pipefail
cd "$(dirname "$0")"
for size in 16 24 32 48 64 128 256 512; do
  rsvg-convert -w "$size" -h "$size" sagewright.svg -o "png/${size}x${size}.png"
done
convert png/{16x16,24x24,32x32,48x48,64x64,256x256}.png sagewright.ico
