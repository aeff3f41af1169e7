#!/usr/bin/env bash
# Builds, on macOS, a disk image for Apple and Intel processors in target/packages.
# Needs Xcode's command line tools, and `rustup target add aarch64-apple-darwin x86_64-apple-darwin`.
# shellcheck source=dist/common.sh
. "$(dirname "$0")/common.sh"
export MACOSX_DEPLOYMENT_TARGET=11.0
cargo build --profile dist --locked --target aarch64-apple-darwin --target x86_64-apple-darwin

app=$staging_directory/image/Sagewright.app
mkdir -p "$app"/Contents/{MacOS,Helpers,Resources} "$staging_directory/sagewright.iconset"
for program in sagewright sagewright-cli; do
  lipo -create -output "$app/Contents/MacOS/$program" "$target_directory"/{aarch64,x86_64}-apple-darwin/dist/$program
done
sed "s/@VERSION@/$version/" dist/macos/Info.plist >"$app/Contents/Info.plist"
for size in 16x16 32x32 128x128 256x256 512x512; do
  cp icons/png/$size.png "$staging_directory/sagewright.iconset/icon_$size.png"
done
iconutil --convert icns --output "$app/Contents/Resources/sagewright.icns" "$staging_directory/sagewright.iconset"
copy_manual "$app/Contents/Resources"
dist/licences.sh aarch64-apple-darwin x86_64-apple-darwin >"$app/Contents/Resources/THIRD-PARTY.txt"

opener="$app/Contents/Helpers/Open in Sagewright.app"
osacompile -o "$opener" dist/macos/opener.applescript
cp "$app/Contents/Resources/sagewright.icns" "$opener/Contents/Resources"
cp dist/macos/opener.plist "$opener/Contents/Info.plist"

# Apple silicon requires a code signature. An ad hoc signature has no developer identity.
codesign --force --sign - "$opener" "$app/Contents/MacOS/sagewright-cli"
codesign --force --sign - "$app"
ln -s /Applications "$staging_directory/image/Applications"
# hdiutil fails intermittently with "Resource busy" while a system service scans the new volume.
max_attempts=5
for ((attempt = 1; ; attempt++)); do
  hdiutil create -ov -volname Sagewright -srcfolder "$staging_directory/image" -format UDZO "$output_directory/sagewright-$version-macos.dmg" && break
  if ((attempt == max_attempts)); then
    echo "hdiutil create failed $max_attempts times." >&2
    exit 1
  fi
  sleep $((5 * attempt))
done
ls -l "$output_directory"
