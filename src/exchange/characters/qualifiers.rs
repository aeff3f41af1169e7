//! Words in a header that abbreviate or qualify a column's name.

use super::columns::Column;
use crate::base::text;
use crate::exchange::tables::cells;

/// Each word, with its abbreviations.
const ABBREVIATIONS: [(&str, &[&str]); 21] = [
    ("alignment", &["algn", "alig", "aln"]),
    ("armour", &["arm", "armr"]),
    ("character", &["char"]),
    ("charisma", &["ch", "chr"]),
    ("class", &["cl", "cls"]),
    ("comeliness", &["cml", "cms", "coml"]),
    ("constitution", &["const"]),
    ("current", &["cur", "curr"]),
    ("description", &["desc", "descr"]),
    ("equipment", &["eqpt", "equip"]),
    ("experience", &["exp", "exper"]),
    ("group", &["grp"]),
    ("intelligence", &["intel"]),
    ("inventory", &["inv"]),
    ("level", &["lev", "lv", "lvl"]),
    ("occupation", &["occ", "occup"]),
    ("player", &["plyr"]),
    ("points", &["pnts", "pt", "pts"]),
    ("proficiencies", &["profs"]),
    ("specialisation", &["spec"]),
    ("weapon", &["weap", "weaps", "wpn", "wpns"]),
];
/// Words that restrict a column to the GM.
const PRIVATE_WORDS: [&str; 11] =
    ["gm", "gms", "dm", "dms", "referee", "secret", "secrets", "private", "hidden", "confidential", "spoilers"];
/// Words that may accompany one of [`PRIVATE_WORDS`], as in `for the GM’s eyes only`.
const FILLER_WORDS: [&str; 5] = ["for", "the", "s", "eyes", "only"];

fn split_words(header: &str) -> impl Iterator<Item = String> {
    header.split(|ch: char| !ch.is_alphanumeric() && ch != '%').filter(|word| !word.is_empty()).map(str::to_lowercase)
}

/// Returns `armour class` for `Armour Cls.`.
pub(super) fn expand_abbreviations(header: &str) -> String {
    let expand_word = |word: String| {
        let entry = ABBREVIATIONS.iter().find(|(_, abbreviations)| abbreviations.contains(&word.as_str()));
        entry.map_or(word, |(full_word, _)| (*full_word).to_owned())
    };
    text::join(split_words(header).map(expand_word), " ")
}

/// Returns the rest of `header` if it is marked as private: `notes` for `Notes (GM only)` or `Secret notes`.
pub(super) fn strip_private_marker(header: &str) -> Option<String> {
    let (markers, mut rest): (Vec<String>, Vec<String>) =
        split_words(&header.replace(['🔒', '🔐'], " secret ")).partition(|word| PRIVATE_WORDS.contains(&word.as_str()));
    rest.retain(|word| !FILLER_WORDS.contains(&word.as_str()));
    (!markers.is_empty()).then(|| rest.join(" "))
}

/// Returns the column kind for a `column` header followed by `qualifier` in brackets. Returns `None` for an unknown
/// `qualifier`, which may mark the contents as private or as not carried by the character.
pub(super) fn apply_qualifier(column: &Column, qualifier: &str) -> Option<Column> {
    use Column::{Armour, ArmourClass, Gear, Notes, Spells, Weapons};
    let key = text::normalise_name(qualifier);
    let is_ordinal = cells::parse_integer(&key.replace("level", "").replace("lvl", ""), false).is_ok();
    match (column, key.as_str()) {
        (Weapons | Armour | Gear, "stored" | "storage" | "instorage" | "athome" | "stashed") => {
            Some(Column::StoredGear)
        }
        (Armour | Gear, "carried" | "packed" | "inpack" | "backpack" | "spare") => Some(Column::CarriedGear),
        (Gear, "worn") => Some(Column::WornGear),
        (_, "" | "pts" | "points" | "total" | "score" | "chosen" | "current")
        | (Armour | ArmourClass | Gear, "worn" | "equipped")
        | (Weapons, "worn" | "equipped" | "carried" | "melee" | "missile" | "ranged" | "primary" | "secondary")
        | (Weapons | Armour | Gear, "magic" | "magical" | "mundane" | "other" | "misc")
        | (Spells, "known" | "memorised" | "memorized" | "prepared")
        | (Notes, "public") => Some(column.clone()),
        _ => (is_ordinal && column.is_list()).then(|| column.clone()),
    }
}
