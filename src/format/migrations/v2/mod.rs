//! Migration from format version 2, written by Sagewright 0.2.0, to version 3.
//!
//! Version 3 adds keys, and separates a generated motive from the manner.
//! The parser assigns IDs to entries and items, as it does for manually added ones, and
//! `gear` becomes the opening inventory because no transaction accounts for it.

use super::{DefinedKeys, v1};
use crate::character::{Character, random_details};
use crate::format::RosterFile;

/// The keys that version 2 added to a character.
const ADDED_CHARACTER_KEYS: [&str; 10] = [
    "group",
    "role",
    "player",
    "looks",
    "age",
    "height_inches",
    "weight_pounds",
    "gm_notes",
    "conditions",
    "known_spells",
];

pub(super) const KEYS: DefinedKeys = DefinedKeys {
    character: &[&v1::CHARACTER_KEYS, &ADDED_CHARACTER_KEYS],
    gear: &["name", "count", "weight", "kept", "plus", "counts_as"],
};

/// The keys that version 3 added to every journal entry.
pub(super) const STAMP_KEYS: [&str; 3] = ["id", "at", "revision"];

/// Migrates the file's non-character data.
pub(super) fn migrate_header<C>(roster_file: &mut RosterFile<C>) {
    // Disable suggestions, so that no sheet changes until the user enables them.
    roster_file.toggles.suggestions = false;
    roster_file.toggles.should_offer_suggestions = true;
}

/// Moves a generated motive into the secret, so that no handout prints it.
pub(super) fn migrate_character(character: &mut Character) {
    random_details::extract_secret_from_manner(character);
}
