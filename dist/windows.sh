#!/usr/bin/env bash
# Builds, on Linux, a portable zip and a per-user installer for 64-bit Windows in target/packages.
# Needs `rustup target add x86_64-pc-windows-gnu`, and the packages gcc-mingw-w64-x86-64, nsis and zip.
# shellcheck source=dist/common.sh
. "$(dirname "$0")/common.sh"
target=x86_64-pc-windows-gnu
for tool in x86_64-w64-mingw32-gcc makensis zip; do
  command -v $tool >/dev/null || { echo "$tool is missing. Install gcc-mingw-w64-x86-64, nsis and zip." >&2; exit 1; }
done
cargo build --profile dist --locked --target $target

name=sagewright-$version-windows-x86_64
files=$staging_directory/$name
copy_manual "$files"
{
  dist/licences.sh $target
  printf '\n======== The MinGW-w64 runtime\n\n'
  cat "${MINGW_LICENCE:-/usr/share/doc/mingw-w64-common/copyright}"
} >"$files/THIRD-PARTY.txt"
for program in sagewright.exe sagewright-cli.exe; do
  x86_64-w64-mingw32-strip -o "$files/$program" "$target_directory/$target/dist/$program"
  # MinGW runtime DLLs are named lib*, and Windows does not ship them.
  if x86_64-w64-mingw32-objdump -p "$files/$program" | grep -iE 'DLL Name: (lib|vcruntime|msvcp)'; then
    echo "$program needs a library that Windows lacks." >&2
    exit 1
  fi
done
# A .txt file with CRLF line endings opens in Notepad.
sed 's/$/\r/' >"$files/Read me.txt" <<TEXT
Sagewright $version

Run sagewright.exe. It needs Windows 10 or 11, and nothing else. The manual starts at README.md.
Settings, recovery drafts and backups are stored in %LOCALAPPDATA%\\Sagewright.
TEXT

rm -f "$output_directory/$name.zip"
(cd "$staging_directory" && zip -qr9 "$output_directory/$name.zip" "$name")

# The uninstaller removes only installed files, so rosters saved in the installation directory are preserved.
# shellcheck disable=SC2016
(cd "$files" && find . -mindepth 1 -depth \( -type d -printf 'RMDir' -o -printf 'Delete' \) -printf ' "$INSTDIR/%P"\n') |
  tr / '\134' >"$staging_directory/remove.nsh"
makensis -V2 -WX -INPUTCHARSET UTF8 -DVERSION="$version" -DFILES="$files" -DREMOVE="$staging_directory/remove.nsh" \
  -DKILOBYTES="$(du -sk "$files" | cut -f 1)" -DOUT="$output_directory/$name-setup.exe" dist/windows/installer.nsi
ls -l "$output_directory"
