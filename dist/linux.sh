#!/usr/bin/env bash
# Builds a .deb and a portable archive in target/packages. Needs dpkg-dev and help2man.
# shellcheck source=dist/common.sh
. "$(dirname "$0")/common.sh"
cargo build --profile dist --locked

architecture=$(dpkg --print-architecture)
maintainer="${DEBFULLNAME:-The Sagewright authors} <${DEBEMAIL:-maintainers@sagewright.invalid}>"
SOURCE_DATE_EPOCH=${SOURCE_DATE_EPOCH:-$(git log -1 --format=%ct 2>/dev/null || date +%s)}
export SOURCE_DATE_EPOCH
root=$staging_directory/root
usr=$root/usr
mkdir -p "$root/DEBIAN" "$staging_directory/debian"

install -Ds -t "$usr/bin" "$target_directory"/dist/sagewright{,-cli}
install -Dm644 -t "$usr/share/applications" dist/linux/sagewright.desktop
install -Dm644 dist/linux/mime.xml "$usr/share/mime/packages/sagewright.xml"
install -Dm644 -t "$usr/share/icons/hicolor/scalable/apps" icons/sagewright.svg
for icon in icons/png/*.png; do
  install -Dm644 "$icon" "$usr/share/icons/hicolor/$(basename "$icon" .png)/apps/sagewright.png"
done
mkdir -p "$usr/share/metainfo"
sed "s/@VERSION@/$version/; s/@DATE@/$(date -ud "@$SOURCE_DATE_EPOCH" +%F)/" dist/linux/metainfo.xml \
  >"$usr/share/metainfo/org.sagewright.Sagewright.metainfo.xml"

# generate_man_page COMMAND SUMMARY [OPTION...]: generates a man page from --help.
generate_man_page() {
  PATH=$usr/bin:$PATH help2man --no-info --locale C.UTF-8 --version-string "$version" --source "Sagewright $version" \
    --include dist/linux/manual.h2m --name "$2" "${@:3}" "$1" |
    sed "/^\.TH/s/^\.TH [^\"]*/.TH $(tr 'a-z ' 'A-Z-' <<<"$1") /; /^\.SH NAME/{n;s/^.* \\\\- /${1// /-} \\\\- /}" |
    gzip -9n >"$usr/share/man/man1/${1// /-}.1.gz"
}
mkdir -p "$usr/share/man/man1"
generate_man_page sagewright "build, follow and print characters"
generate_man_page sagewright-cli "make, change and export characters from the command line"
"$usr/bin/sagewright-cli" --help | sed -n '/^Commands:/,/^$/p' | grep '^  [a-z]' | while read -r command summary; do
  if [[ $command != help ]]; then generate_man_page "sagewright-cli $command" "$summary"; fi
done

doc=$usr/share/doc/sagewright
copy_manual "$doc"
dist/licences.sh >"$doc/THIRD-PARTY.txt"
{
  cat NOTICE
  echo
  cat LICENSE-MIT
  echo
  echo "On Debian, the Apache License 2.0 is in /usr/share/common-licenses/Apache-2.0."
  echo "THIRD-PARTY.txt, beside this file, has the licence of each font and library that is built in."
} >"$doc/copyright"
gzip -9n >"$doc/changelog.gz" <<CHANGES
sagewright ($version) unstable; urgency=medium

  * Version $version. CHANGELOG.md lists its changes.

 -- $maintainer  $(date -uRd "@$SOURCE_DATE_EPOCH")
CHANGES
chmod -R u=rwX,go=rX "$usr"

# dpkg-shlibdeps sees only what is linked. The rest is loaded at run time.
touch "$staging_directory/debian/control"
linked=$(cd "$staging_directory" && dpkg-shlibdeps -O "$usr"/bin/* | cut -d = -f 2-)
loaded="libgl1, libegl1, libfontconfig1, libdbus-1-3, libxkbcommon0, libxkbcommon-x11-0, libwayland-client0, \
libwayland-egl1, libx11-6, libx11-xcb1, libxcb1, libxcursor1, libxi6, libxrender1"
cat >"$root/DEBIAN/control" <<CONTROL
Package: sagewright
Version: $version
Architecture: $architecture
Maintainer: $maintainer
Section: misc
Priority: optional
Installed-Size: $(du -sk "$usr" | cut -f 1)
Depends: $linked, $loaded
Recommends: xdg-desktop-portal | zenity, xdg-utils, shared-mime-info
Description: character builder for the sage knowledge rules
 Makes characters and NPC rosters, forecasts their knowledge exactly, follows
 them through a campaign, and prints them.
CONTROL
(cd "$root" && find usr -type f -exec md5sum {} + | sort -k 2 >DEBIAN/md5sums)
dpkg-deb --root-owner-group -Zxz --build "$root" "$output_directory/sagewright_${version}_$architecture.deb"

name=sagewright-$version-linux-$(uname -m)
mv "$usr" "$staging_directory/$name"
echo "Run bin/sagewright. It needs these libraries, by their Debian names: $linked, $loaded." >"$staging_directory/$name/README.txt"
tar --owner=0 --group=0 -C "$staging_directory" -czf "$output_directory/$name.tar.gz" "$name"
ls -l "$output_directory"
