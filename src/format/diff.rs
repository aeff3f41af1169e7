//! The diff between two rosters, using the saved file's keys. Its size is proportional to the edit, not to the roster.

use std::collections::HashMap;
use std::sync::Arc;

use rayon::prelude::*;
use serde::{Deserialize, Serialize};
use serde_json::value::{RawValue, to_raw_value};
use serde_json::{Map, Value};

use super::{VERSION, json, read, write};
use crate::base::{Error, Result};
use crate::character::Character;
use crate::roster::Roster;

/// Diffs down to the company's keys, so that a name change does not rewrite the banner image.
const HEADER_DEPTH: usize = 2;
/// Diffs down to a character's keys, so that a notes change does not rewrite the portrait.
const CHARACTER_DEPTH: usize = 1;

fn convert_json_error(error: serde_json::Error) -> Error {
    parse_error!("{error}").with_source(error)
}

/// A patch to one JSON value. Unlike a merge patch it can set a key to null, and unlike a JSON Patch it cannot fail.
#[derive(Debug, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
enum Patch {
    Set(Value),
    Remove,
    #[serde(rename = "within")]
    Nested(Vec<(String, Patch)>),
}

impl Patch {
    /// Computes the patch from `old` to `new`. Values nested deeper than `depth` are replaced entirely, which also
    /// preserves their key order.
    fn diff(old: Value, new_value: Value, depth: usize) -> Self {
        let (mut old, new_value) = match (old, new_value) {
            (Value::Object(old), Value::Object(new_value)) if depth > 0 => (old, new_value),
            (_, new_value) => return Self::Set(new_value),
        };
        let mut patches = Vec::new();
        for (key, value) in new_value {
            match old.remove(&key) {
                Some(old_value) if old_value == value => {}
                Some(old_value) => patches.push((key, Self::diff(old_value, value, depth - 1))),
                None => patches.push((key, Self::Set(value))),
            }
        }
        patches.extend(old.into_iter().map(|(key, _)| (key, Self::Remove)));
        Self::Nested(patches)
    }

    /// Applies the patch to `value`. Returns `None` if the value is removed.
    fn apply(self, value: Option<Value>) -> Option<Value> {
        let patches = match self {
            Self::Set(new) => return Some(new),
            Self::Remove => return None,
            Self::Nested(patches) => patches,
        };
        let mut object = if let Some(Value::Object(object)) = value { object } else { Map::new() };
        for (key, patch) in patches {
            let old_value = object.get_mut(&key).map(Value::take);
            match patch.apply(old_value) {
                Some(new_value) => object.insert(key, new_value),
                None => object.shift_remove(&key),
            };
        }
        Some(Value::Object(object))
    }
}

/// A segment of the new character list. `old_index` is an index into the old list.
#[derive(Debug, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
enum ListSegment {
    #[serde(rename = "kept")]
    Unchanged {
        #[serde(rename = "from")]
        old_index: usize,
        count: usize,
    },
    Changed {
        #[serde(rename = "from")]
        old_index: usize,
        patch: Patch,
    },
    New(Box<RawValue>),
}

fn to_json_value(value: impl Serialize) -> Result<Value> {
    serde_json::to_value(value).map_err(convert_json_error)
}

fn serialize_header(roster: &Roster) -> Result<Value> {
    to_json_value(write::build_header(roster, roster.rules()))
}

fn diff_characters(old_characters: &[Arc<Character>], new_characters: &[Arc<Character>]) -> Result<Vec<ListSegment>> {
    let index_by_id: HashMap<_, _> =
        old_characters.iter().enumerate().map(|(index, character)| (character.id, index)).collect();
    let segments = new_characters.par_iter().map(|character| match index_by_id.get(&character.id) {
        None => to_raw_value(character).map(ListSegment::New).map_err(convert_json_error),
        Some(&old_index)
            if Arc::ptr_eq(&old_characters[old_index], character) || old_characters[old_index] == *character =>
        {
            Ok(ListSegment::Unchanged { old_index, count: 1 })
        }
        Some(&old_index) => {
            let patch =
                Patch::diff(to_json_value(&old_characters[old_index])?, to_json_value(character)?, CHARACTER_DEPTH);
            Ok(ListSegment::Changed { old_index, patch })
        }
    });
    let mut coalesced_segments = Vec::new();
    for segment in segments.collect::<Result<Vec<_>>>()? {
        match (coalesced_segments.last_mut(), segment) {
            (
                Some(ListSegment::Unchanged { old_index, count }),
                ListSegment::Unchanged { old_index: next_index, .. },
            ) if *old_index + *count == next_index => {
                *count += 1;
            }
            (_, segment) => coalesced_segments.push(segment),
        }
    }
    Ok(coalesced_segments)
}

/// A diff that transforms one roster into another.
#[derive(Debug, Serialize, Deserialize)]
pub struct RosterDiff {
    /// The format version of the keys in the diff.
    version: u64,
    /// The patch to the file's non-character data.
    #[serde(rename = "head")]
    header: Patch,
    characters: Vec<ListSegment>,
}

impl RosterDiff {
    /// Computes the diff from `old` to `new`. If `old` is `None`, the diff contains all of `new`.
    pub fn new_roster(old_roster: Option<&Roster>, new: &Roster) -> Result<Self> {
        let old_header = old_roster.map_or(Ok(Value::Null), serialize_header)?;
        Ok(Self {
            version: VERSION,
            header: Patch::diff(old_header, serialize_header(new)?, HEADER_DEPTH),
            characters: diff_characters(old_roster.map(Roster::characters).unwrap_or_default(), new.characters())?,
        })
    }
}

/// A saved file of any format version, split into the parts that a [`RosterDiff`] addresses.
#[derive(Serialize, Deserialize)]
struct RawRoster {
    #[serde(flatten)]
    head: Map<String, Value>,
    characters: Vec<Box<RawValue>>,
}

/// Rebuilds a roster by applying each [`RosterDiff`] in order, using the keys of the format version that wrote them.
#[derive(Debug)]
pub struct DiffApplier {
    version: u64,
    header: Option<Value>,
    characters: Vec<Box<RawValue>>,
}

impl DiffApplier {
    /// Applies `first_change` to `base`, the bytes of a saved file, or to an empty roster if `base` is `None`.
    pub fn new(base: Option<&[u8]>, first_change: RosterDiff) -> Result<Self> {
        let version = first_change.version;
        read::check_version(Some(version))?;
        let initial = match base {
            None => Self { version, header: None, characters: Vec::new() },
            Some(bytes) if version == VERSION => Self::from_roster(&super::from_bytes(bytes)?)?,
            Some(bytes) => Self::from_unmigrated_file(bytes, version)?,
        };
        initial.apply(first_change)
    }

    fn from_roster(roster: &Roster) -> Result<Self> {
        let characters =
            roster.characters().par_iter().map(|character| to_raw_value(character).map_err(convert_json_error));
        Ok(Self {
            version: VERSION,
            header: Some(serialize_header(roster)?),
            characters: characters.collect::<Result<_>>()?,
        })
    }

    /// Preserves the keys of `bytes`, because diffs in format `version` do not apply to migrated keys.
    ///
    /// The release that wrote the diffs had migrated any older base file. Such a file runs through the full migration
    /// chain instead, and later repeats the final steps, which are idempotent.
    fn from_unmigrated_file(bytes: &[u8], version: u64) -> Result<Self> {
        if read::parse_version(bytes) != Some(version) {
            let mut migrated_applier = Self::from_roster(&super::from_bytes(bytes)?)?;
            migrated_applier.header.iter_mut().for_each(|header| header["version"] = version.into());
            return Ok(Self { version, ..migrated_applier });
        }
        let RawRoster { head, characters } =
            serde_json::from_str(&json::decode_utf8(bytes)?).map_err(convert_json_error)?;
        let head = Value::Object(head);
        Ok(Self { version, header: Some(head), characters })
    }

    /// Whether changes in the current format version can be applied.
    pub fn is_current_version(&self) -> bool {
        self.version == VERSION
    }

    /// Applies `diff`. Returns an error if it was computed for a different roster or format version.
    pub fn apply(self, diff: RosterDiff) -> Result<Self> {
        let version = self.version;
        ensure!(
            diff.version == version,
            parse_error!("A change has format version {}: expected {version}.", diff.version)
        );
        let mut old_characters: Vec<Option<Box<RawValue>>> = self.characters.into_iter().map(Some).collect();
        let mut take_character = |index: usize| {
            old_characters
                .get_mut(index)
                .and_then(Option::take)
                .ok_or_else(|| parse_error!("The draft diff refers to a character index that does not exist."))
        };
        let mut characters = Vec::new();
        for segment in diff.characters {
            match segment {
                ListSegment::Unchanged { old_index, count } => {
                    for offset in 0..count {
                        characters.push(take_character(old_index.saturating_add(offset))?);
                    }
                }
                ListSegment::Changed { old_index, patch } => {
                    let old_value =
                        serde_json::from_str(take_character(old_index)?.get()).map_err(convert_json_error)?;
                    characters.push(to_raw_value(&patch.apply(Some(old_value))).map_err(convert_json_error)?);
                }
                ListSegment::New(character) => characters.push(character),
            }
        }
        Ok(Self { version, header: diff.header.apply(self.header), characters })
    }

    /// Reads the result as a saved file, with all of a file's checks and migrations.
    pub fn into_roster(self) -> Result<Roster> {
        let Some(Value::Object(mut header)) = self.header else {
            return Err(parse_error!("The draft contains no roster."));
        };
        header.shift_remove("characters");
        super::from_text(
            &serde_json::to_string(&RawRoster { head: header, characters: self.characters })
                .map_err(convert_json_error)?,
        )
    }
}
