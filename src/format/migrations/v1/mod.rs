//! Migration from format version 1, written by Sagewright 0.1.0, to version 2.

use super::DefinedKeys;
use crate::base::HitPoints;
use crate::character::Character;
use crate::format::RosterFile;

pub(super) const CHARACTER_KEYS: [&str; 21] = [
    "id",
    "name",
    "race",
    "manner",
    "notes",
    "tags",
    "talent",
    "wounds",
    "armour_class",
    "rerolls_used",
    "plan",
    "subjects",
    "own_abilities",
    "attributes",
    "areas",
    "weapons",
    "gear",
    "spells",
    "powers",
    "portrait",
    "journal",
];
pub(super) const KEYS: DefinedKeys = DefinedKeys { character: &[&CHARACTER_KEYS], gear: &["name", "count", "weight"] };
const MAX_OVERHEAL: i64 = 10_000;

/// Migrates the file's non-character data.
pub(super) fn migrate_header<C>(roster_file: &mut RosterFile<C>) {
    // Disable the adventuring rules, so that no stat changes until the user enables them.
    roster_file.toggles.adventuring = false;
    roster_file.toggles.should_offer_adventuring = true;
}

pub(super) fn migrate_character(character: &mut Character) {
    // Version 1 allowed healing above the maximum, up to the input field's limit. Larger values are invalid and fail
    // validation later.
    if (-MAX_OVERHEAL..0).contains(&character.wounds.get()) {
        character.wounds = HitPoints::ZERO;
    }
}
