#!/usr/bin/env bash
# Fills fuzz/corpus/ from the project's samples. It requires LibreOffice, for the xlsx and ods seeds.
# Usage: fuzz/seed.sh [PATH_TO_SAGEWRIGHT_CLI]
set -euo pipefail
cli=$(realpath "${1:-$(dirname "$0")/../target/debug/sagewright-cli}")
cd "$(dirname "$0")/.."
corpus=fuzz/corpus
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
export SAGEWRIGHT_DATA=$scratch
rm -rf $corpus
for target in fuzz/fuzz_targets/*.rs; do mkdir -p "$corpus/$(basename "$target" .rs)"; done

# Usage: write_seeds TARGET TEXT...
write_seeds() {
  local target=$1 index=0
  for text in "${@:2}"; do printf %b "$text" >"$corpus/$target/seed-$((++index))"; done
}

write_seeds dice d12 2d6+1 d8-1:5 3 00
write_seeds numbers '(120+80)/4' '1,000 x 2' '1½ lbs' '1 lb 4 oz' '16 gp 7 sp' 18/76 3/2 'lawful good' amateur
write_seeds search 'evil guard' 'who could teach Lockpicking' 'level 3-5 thief' fighter/thief
write_seeds character_table \
  'Name\tClass\tLevel\tXP\tHP\tSTR\tMoney\nAnn\tfighter\t2\t2,400\t6/14\t18/76\t3 gp 5 sp\n' \
  'Name,Class,Level,Gear,Spells\nAnn,mage,1,"dagger +1, 3 torches, rope (50 ft)","1st: Sleep (x2)"\n' \
  'Name;Ann\nClass;thief\nLevel;4\nStudies;Forgery 32, Chicanery (13)\nSkills;Eye Gouge 40%\n'
write_seeds rule_table \
  'Skill\tRelevant ability\tMastery die\tCost\nRope Use\tDexterity\t1d8\t50 gp\n' \
  'Weapon,Cost,Weight (lb),Damage,Range,Hands\nBoar spear,2 gp 5 sp,6,1d6+1/2d6,10/20/30,2\n' \
  'Item;Price;Weight;AC;Move\nBark coat;9;14,5;8;90\n' \
  'Spell,Class,Level,Effect\nMend Nets,"cleric, druid",2nd,Knots what is torn.\n' \
  'Study,Ability,Status,Description\nForgery,Age Paper,amateur,Ages a page.\n'

cp samples/party.json tests/saved/version-1/{home-made,overhealed}.json tests/saved/*/*.sagewright $corpus/roster
cp samples/tinker.json rules-data/play.json $corpus/rules
cp --backup=numbered tests/saved/*/rules-patch.json $corpus/rules
for draft in tests/saved/*/*.draft; do
  sed -E 's/"origin":\[[^]]*\]/"origin":null/' "$draft" >"$corpus/draft/${draft//\//-}"
done

"$cli" export samples/party.json -o $corpus/character_table/party.csv
"$cli" roster --count 1 --seed 1 -o "$scratch/npc.json"
"$cli" export "$scratch/npc.json" -o $corpus/wiki_page/npc.wiki

cp tests/tables/watch.xls $corpus/xls
for extension in xlsx ods; do
  soffice "-env:UserInstallation=file://$scratch" --headless --convert-to $extension --outdir "$scratch" tests/tables/watch.xls
  unzip -Z1 "$scratch/watch.$extension" | grep -E '^(xl/|_rels/|content\.xml)' | grep -v theme | while read -r part; do
    printf '%s\0%s\0' "$part" "$(unzip -p "$scratch/watch.$extension" "$part")"
  done >$corpus/zipped_workbook/$extension
done

"$cli" export "$scratch/npc.json" --layout list --dpi 10 -o $corpus/image/page.png
# A grey 8×8 JPEG: a quantisation table, a frame, two Huffman tables of one code each, and a scan.
sed 's/ //g; s/../\\x&/g' <<END | while read -r bytes; do printf %b "$bytes"; done >$corpus/image/grey.jpg
ffd8 ffdb 0043 00 $(printf '01%.0s' {1..64})
ffc0 0011 08 0008 0008 03 011100 021100 031100
ffc4 0026 0001 $(printf '00%.0s' {1..16}) 1001 $(printf '00%.0s' {1..16})
ffda 000c 03 0100 0200 0300 003f00 03 ffd9
END
