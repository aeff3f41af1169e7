//! The migration chain, version 1 → 2 → 3, for rosters, rules files and drafts.
//!
//! The module `vN` holds the step from version N to the next, and a file runs every step from its own version onward. A
//! step from version 2 or later must be idempotent, because a draft can apply it twice.

mod rules;
mod v1;
mod v2;

use serde_json::{Map, Value};
use serde_path_to_error::{Path, Segment};

use super::json::JsonSlice;
use super::{RosterFile, VERSION};
use crate::base::Result;
use crate::character::Character;
use crate::rules::{HouseRules, Rules};

/// The keys that one format version defined. Any other key in a file of that version is user-defined.
struct DefinedKeys {
    character: &'static [&'static [&'static str]],
    gear: &'static [&'static str],
}

/// Migrates a roster's non-character data.
pub(super) fn migrate_header<C>(roster_file: &mut RosterFile<C>) {
    if roster_file.version == 1 {
        v1::migrate_header(roster_file);
    }
    if roster_file.version <= 2 {
        v2::migrate_header(roster_file);
        rules::migrate_roster_rules(&mut roster_file.house_rules.0, roster_file.version);
    }
}

/// Parses one character of format `version`, and migrates it.
pub(super) fn parse_character(slice: JsonSlice<'_>, version: u64) -> Result<Character> {
    let mut character = match slice.parse() {
        Ok(character) => character,
        Err(error) if version == VERSION => return Err(error),
        Err(error) => parse_with_renamed_keys(slice, if version == 1 { &v1::KEYS } else { &v2::KEYS }).ok_or(error)?,
    };
    if version == 1 {
        v1::migrate_character(&mut character);
    }
    if version <= 2 {
        v2::migrate_character(&mut character);
    }
    Ok(character)
}

/// Migrates a rules file that holds differences from the built-in rules.
pub(super) fn migrate_rules_patch(patch: &mut Map<String, Value>, version: u64) {
    if version <= 2 {
        rules::migrate_rules_file(patch, version);
    }
}

/// Parses a complete rules file. An older `version` is interpreted as a diff against the built-in rules of its release.
pub(super) fn parse_rules_dump(dump: Map<String, Value>, version: u64) -> Result<Rules> {
    match version {
        1 | 2 => Rules::with_house_rules(&HouseRules(rules::convert_dump(&dump, version))),
        _ => Rules::from_json(&dump.into()),
    }
}

/// Parses a character after renaming conflicting custom keys. Every version preserves unknown keys, so a user's key may
/// since have gained a meaning; if its value does not match the new type, it is renamed to `old_KEY`.
fn parse_with_renamed_keys(slice: JsonSlice<'_>, defined_keys: &DefinedKeys) -> Option<Character> {
    const MAX_RENAMED_KEYS: usize = 50;
    let mut json: Value = serde_json::from_str(slice.text).ok()?;
    for _ in 0..MAX_RENAMED_KEYS {
        match serde_path_to_error::deserialize(&json) {
            Ok(character) => return Some(character),
            Err(error) => rename_conflicting_key(&mut json, error.path(), defined_keys)?,
        }
    }
    None
}

fn rename_key(object: &mut Value, key: &str) -> Option<()> {
    let object = object.as_object_mut()?;
    let value = object.shift_remove(key)?;
    object.insert(format!("old_{key}"), value);
    Some(())
}

/// Renames the key at `error_path` to `old_KEY`, in every item if the path is in a list. Returns `None` if the key is
/// one of `defined_keys`.
fn rename_conflicting_key(character: &mut Value, error_path: &Path, defined_keys: &DefinedKeys) -> Option<()> {
    let segments: Vec<&Segment> = error_path.iter().collect();
    match segments[..] {
        [Segment::Map { key }, ..] if !defined_keys.character.concat().contains(&key.as_str()) => {
            rename_key(character, key)
        }
        [Segment::Map { key: list }, Segment::Seq { .. }, Segment::Map { key }, ..]
            if list == "gear" && !defined_keys.gear.contains(&key.as_str())
                || list == "journal" && v2::STAMP_KEYS.contains(&key.as_str()) =>
        {
            for item in character.get_mut(list)?.as_array_mut()? {
                rename_key(item, key);
            }
            Some(())
        }
        _ => None,
    }
}
