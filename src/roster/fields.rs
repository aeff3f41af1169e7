//! The non-journal fields of a character or a company in serialized form, for change tracking and merging.
//!
//! Using the serialized form means that a new field needs no code here. A list is treated as a set of items, and any
//! other value is atomic.

use std::collections::HashSet;

use serde::Serialize;
use serde::de::DeserializeOwned;
use serde_json::{Map, Value};

use super::{Company, Roster};
use crate::base::{Ancestry, IdAllocator, RecordId, Result, UnknownFields};
use crate::character::{Character, Gear};

/// Values by saved key. Each member of a map has a key of its own: `subjects/History`.
pub(super) type Fields = Map<String, Value>;

/// The saved keys whose values are maps.
const MAP_KEYS: [&str; 2] = ["subjects", "attributes"];
/// The key of a field that is omitted when 0, although 0 is a meaningful value.
const WOUNDS_KEY: &str = "wounds";
pub(super) const SESSIONS_KEY: &str = "sessions";
/// The key of the inventory rows, without their counts.
pub(super) const GEAR_KEY: &str = "gear";

/// Returns the key of the opening count of the item `id`.
pub(super) fn format_count_key(id: RecordId) -> String {
    format!("gear/{id}")
}

pub(super) fn get_value<'a>(fields: &'a Fields, key: &str) -> &'a Value {
    fields.get(key).unwrap_or(&Value::Null)
}

pub(super) fn get_items(value: &Value) -> &[Value] {
    value.as_array().map_or(&[], Vec::as_slice)
}

/// Returns `true` if each of the two values is a list or absent.
pub(super) fn is_list_pair(first_value: &Value, second_value: &Value) -> bool {
    [first_value, second_value].iter().all(|value| value.is_array() || value.is_null())
        && (first_value.is_array() || second_value.is_array())
}

/// Returns `false` for an empty value that replaced nothing. It was never set or was omitted from an export, so it is
/// not a deletion.
pub(super) fn is_explicit(key: &str, value: &Value, ancestry: &Ancestry) -> bool {
    let is_empty = value.is_null() || value.as_str().is_some_and(str::is_empty);
    !is_empty || key == WOUNDS_KEY || ancestry.replaced.contains_key(key)
}

/// Hashes each of `items`. Equal items get distinct hashes, by occurrence.
pub(super) fn hash_items(items: &[Value]) -> Vec<RecordId> {
    let mut allocator = IdAllocator::default();
    items.iter().map(|item| allocator.allocate(RecordId::from_content(item))).collect()
}

/// Returns the part of `row` that merges as a plain value. An export for players omits unknown keys.
pub(super) fn to_row_value(row: &Gear) -> Value {
    let charges = row.charges.map(|_| 0);
    serde_json::to_value(Gear { count: 0, charges, unknown_fields: UnknownFields::new(), ..row.clone() })
        .unwrap_or_default()
}

fn to_fields(record: &impl Serialize) -> Fields {
    let Ok(Value::Object(mut fields)) = serde_json::to_value(record) else { return Fields::new() };
    fields.remove("ancestry");
    fields
}

pub(super) fn parse_fields<T: DeserializeOwned>(fields: Fields) -> Result<T> {
    serde_json::from_value(fields.into())
        .map_err(|error| conflict_error!(Merge, "The merged values are inconsistent: {error}"))
}

impl Roster {
    /// Returns the fields that belong to the roster itself.
    pub(super) fn to_fields(&self) -> Fields {
        Fields::from_iter([(SESSIONS_KEY.to_owned(), serde_json::json!(self.sessions))])
    }
}

impl Company {
    pub(super) fn to_fields(&self) -> Fields {
        to_fields(self)
    }
}

impl Character {
    /// Returns the fields other than the inventory. The portrait is large, so it is omitted if `other` has the same.
    pub(super) fn to_fields(&self, other: &Self) -> Fields {
        let portrait = self.portrait.clone().filter(|_| self.portrait != other.portrait);
        let journal = self.journal.to_initial();
        let mut fields = to_fields(&Self { portrait, journal, gear: Vec::new(), ..self.clone() });
        fields.remove("journal");
        for map_key in MAP_KEYS {
            if let Some(Value::Object(members)) = fields.remove(map_key) {
                fields.extend(members.into_iter().map(|(key, value)| (format!("{map_key}/{key}"), value)));
            }
        }
        fields
    }

    /// The inverse of [`Self::to_fields`]. The result has no inventory or ancestry, and only the first journal entry.
    pub(super) fn with_fields(&self, fields: Fields) -> Result<Self> {
        let mut saved_fields =
            Fields::from_iter([("journal".to_owned(), serde_json::json!(self.journal.to_initial()))]);
        for (key, value) in fields {
            match key.split_once('/').filter(|(map_key, _)| MAP_KEYS.contains(map_key)) {
                Some((map_key, member_key)) => saved_fields.entry(map_key).or_insert(Value::Null)[member_key] = value,
                None => drop(saved_fields.insert(key, value)),
            }
        }
        parse_fields(saved_fields)
    }

    /// Returns the inventory rows and the opening counts.
    pub(super) fn to_inventory_fields(&self) -> Fields {
        let rows = self.gear.iter().map(to_row_value).collect();
        let counts = self.compute_opening_counts().into_iter().map(|(id, count)| (format_count_key(id), count.into()));
        counts.chain([(GEAR_KEY.to_owned(), rows)]).collect()
    }
}

/// Records in `ancestry` each value of `old_fields` that is not in `new_fields`. `old_ancestry` belongs to
/// `old_fields`.
pub(super) fn record_replaced_values(
    ancestry: &mut Ancestry,
    old_fields: &Fields,
    old_ancestry: &Ancestry,
    new_fields: &Fields,
) {
    for key in old_fields.keys().chain(new_fields.keys().filter(|key| !old_fields.contains_key(*key))) {
        let (old_value, new_value) = (get_value(old_fields, key), get_value(new_fields, key));
        if old_value == new_value {
            continue;
        }
        if is_list_pair(old_value, new_value) {
            let new_hashes: HashSet<RecordId> = hash_items(get_items(new_value)).into_iter().collect();
            for hash in hash_items(get_items(old_value)).into_iter().filter(|hash| !new_hashes.contains(hash)) {
                ancestry.record_replacement(key, hash, old_ancestry);
            }
        } else if is_explicit(key, old_value, old_ancestry) {
            ancestry.record_replacement(key, RecordId::from_content(old_value), old_ancestry);
        }
    }
}
