//! Merges non-journal fields. Each side's ancestry distinguishes a value that it replaced from one that it never had.

use std::cmp::Ordering;
use std::collections::{HashMap, HashSet};

use serde::Deserialize;
use serde_json::Value;

use super::difference::{Difference, DifferenceKind, Resolution, Resolver};
use super::labels::{format_key_label, format_value};
use super::order::merge_order;
use crate::base::{Ancestry, EncodedImage, KeyMatcher, RecordId, text};
use crate::portrait::Face;
use crate::roster::fields::{Fields, get_items, get_value, hash_items, is_explicit, is_list_pair};

const FACE_KEY: &str = "face";
/// The keys of long text fields, for which both versions can be retained.
const NOTES_KEYS: [&str; 2] = ["notes", "gm_notes"];

/// Returns a key that is equal for two versions of one list item.
fn compute_identity_key(item: &Value) -> String {
    if let Some(session_number) = item.pointer("/game/number").filter(|_| item.get("members").is_some()) {
        return format!("{session_number}/{}", text::normalise_name(&format_value(&item["group"])));
    }
    if item.get("name").is_some() {
        return text::join(["name", "study", "list"].map(|key| text::normalise_name(&format_value(&item[key]))), "/");
    }
    item.get("level").map_or_else(|| format_value(item).trim().to_lowercase(), Value::to_string)
}

/// Returns the lines of `text` that are not in `other`.
fn find_unique_lines<'a>(text: &'a str, other_text: &str) -> Vec<&'a str> {
    let other_lines: HashSet<&str> = other_text.lines().map(str::trim).chain([""]).collect();
    text.lines().filter(|line| !other_lines.contains(line.trim())).collect()
}

/// One side's value of a field or list item.
#[derive(Clone, Copy)]
pub struct Version<'a> {
    pub value: &'a Value,
    pub hash: RecordId,
}

impl<'a> Version<'a> {
    pub fn new(value: &'a Value) -> Self {
        Self { value, hash: RecordId::from_content(value) }
    }
}

/// Merges the fields of one record.
pub struct FieldMerger<'a, 'r> {
    pub our_ancestry: &'a Ancestry,
    pub their_ancestry: &'a Ancestry,
    pub resolver: &'a mut Resolver<'r>,
}

impl FieldMerger<'_, '_> {
    /// Returns `true` if their copy has replaced our value `hash`.
    pub fn is_ours_stale(&self, key: &str, hash: RecordId) -> bool {
        self.their_ancestry.has_replaced(key, hash, self.our_ancestry)
    }

    /// Returns `true` if our copy has replaced their value `hash`.
    pub fn is_theirs_stale(&self, key: &str, hash: RecordId) -> bool {
        self.our_ancestry.has_replaced(key, hash, self.their_ancestry)
    }

    /// Returns the kind of difference between two unequal values, or `None` if only our side changed the value.
    pub fn classify_values(&self, key: &str, ours: Version<'_>, theirs: Version<'_>) -> Option<DifferenceKind> {
        if !is_explicit(key, theirs.value, self.their_ancestry) {
            return None;
        }
        if !is_explicit(key, ours.value, self.our_ancestry) {
            return Some(DifferenceKind::Incoming);
        }
        match (self.is_ours_stale(key, ours.hash), self.is_theirs_stale(key, theirs.hash)) {
            (false, true) => None,
            (true, false) if theirs.value.is_null() => Some(DifferenceKind::Removed),
            (true, false) => Some(DifferenceKind::Incoming),
            _ => Some(DifferenceKind::Conflict),
        }
    }

    pub fn resolve_values(
        &mut self,
        key: &str,
        kind: DifferenceKind,
        ours: Version<'_>,
        theirs: Version<'_>,
    ) -> Resolution {
        let id = RecordId::from_content(&(key, ours.hash, theirs.hash));
        let mut difference =
            Difference::new(id, kind, format_key_label(key), format_value(ours.value), format_value(theirs.value));
        if let [Ok(ours), Ok(theirs)] = [ours, theirs].map(|version| EncodedImage::deserialize(version.value)) {
            difference.images = Some([ours, theirs]);
        }
        if key == FACE_KEY {
            let [our_face, their_face] = [ours, theirs].map(|version| Face::deserialize(version.value).ok());
            [difference.ours, difference.theirs] =
                [&our_face, &their_face].map(|face| face.as_ref().map(Face::describe).unwrap_or_default());
            difference.faces = our_face.zip(their_face).map(|faces| Box::new(faces.into()));
        }
        self.resolver.resolve(difference)
    }

    /// Returns `true` if their version of a value wins over ours.
    pub fn should_take_theirs(&mut self, key: &str, ours: Version<'_>, theirs: Version<'_>) -> bool {
        let kind = self.classify_values(key, ours, theirs).filter(|_| ours.value != theirs.value);
        kind.is_some_and(|kind| self.resolve_values(key, kind, ours, theirs) == Resolution::Theirs)
    }

    /// Merges notes that both sides changed. A version that contains every line of the other is selected without a
    /// prompt.
    fn merge_notes(&mut self, key: &str, ours: Version<'_>, theirs: Version<'_>) -> Value {
        let [our_text, their_text] = [ours, theirs].map(|version| version.value.as_str().unwrap_or_default());
        let new_lines = find_unique_lines(their_text, our_text);
        let kind = match (find_unique_lines(our_text, their_text).is_empty(), new_lines.is_empty()) {
            (true, true) => return our_text.max(their_text).into(),
            (false, true) => return our_text.into(),
            (true, false) => DifferenceKind::Incoming,
            (false, false) => DifferenceKind::Overlap,
        };
        match self.resolve_values(key, kind, ours, theirs) {
            Resolution::Ours => our_text.into(),
            Resolution::Theirs => their_text.into(),
            Resolution::Both => format!("{}\n\n{}", our_text.trim_end(), new_lines.join("\n")).into(),
        }
    }

    /// Selects one of two versions of a list item. Strings that differ only in case are resolved without a prompt.
    fn choose_item<'v>(&mut self, key: &str, ours: Version<'v>, theirs: Version<'v>) -> Version<'v> {
        let should_take_theirs = match (ours.value.as_str(), theirs.value.as_str()) {
            (Some(our_text), Some(their_text))
                if self.classify_values(key, ours, theirs) == Some(DifferenceKind::Conflict) =>
            {
                their_text > our_text
            }
            _ => self.should_take_theirs(key, ours, theirs),
        };
        if should_take_theirs { theirs } else { ours }
    }

    fn merge_list(&mut self, key: &str, ours: &[Value], theirs: &[Value]) -> Vec<Value> {
        let [ours, theirs] = [ours, theirs].map(|items| {
            items.iter().zip(hash_items(items)).map(|(value, hash)| Version { value, hash }).collect::<Vec<_>>()
        });
        let [our_hashes, their_hashes] =
            [&ours, &theirs].map(|items| items.iter().map(|item| item.hash).collect::<HashSet<_>>());
        let their_own_items = theirs.iter().filter(|item| !our_hashes.contains(&item.hash));
        let mut their_versions: KeyMatcher<_, _> =
            their_own_items.map(|item| (compute_identity_key(item.value), *item)).collect();

        // For each item of either side, the version that takes its position. A removed item has none.
        let mut selected_versions: HashMap<RecordId, Version<'_>> = HashMap::new();
        let absent = Version::new(&Value::Null);
        for &item in &ours {
            if their_hashes.contains(&item.hash) {
                selected_versions.insert(item.hash, item);
            } else if let Some(their_version) = their_versions.take_match(&compute_identity_key(item.value)) {
                let winner = self.choose_item(key, item, their_version);
                selected_versions.extend([(item.hash, winner), (their_version.hash, winner)]);
            } else if !self.is_ours_stale(key, item.hash)
                || self.resolve_values(key, DifferenceKind::Removed, item, absent) == Resolution::Ours
            {
                selected_versions.insert(item.hash, item);
            }
        }
        for &item in &theirs {
            if !selected_versions.contains_key(&item.hash)
                && !self.is_theirs_stale(key, item.hash)
                && self.resolve_values(key, DifferenceKind::Incoming, absent, item) == Resolution::Theirs
            {
                selected_versions.insert(item.hash, item);
            }
        }

        let [our_order, their_order] = [ours, theirs].map(|items| {
            items.iter().filter_map(|item| Some(selected_versions.get(&item.hash)?.hash)).collect::<Vec<_>>()
        });
        let order = merge_order(&our_order, &their_order, |_, _| Ordering::Equal);
        order.iter().filter_map(|hash| Some(selected_versions.get(hash)?.value.clone())).collect()
    }

    fn merge_field(&mut self, key: &str, ours: &Value, theirs: &Value) -> Value {
        if ours == theirs {
            return ours.clone();
        }
        if is_list_pair(ours, theirs) {
            let items = self.merge_list(key, get_items(ours), get_items(theirs));
            return if items.is_empty() { Value::Null } else { items.into() };
        }
        let (ours, theirs) = (Version::new(ours), Version::new(theirs));
        if NOTES_KEYS.contains(&key) && self.classify_values(key, ours, theirs) == Some(DifferenceKind::Conflict) {
            return self.merge_notes(key, ours, theirs);
        }
        if self.should_take_theirs(key, ours, theirs) { theirs } else { ours }.value.clone()
    }

    pub fn merge_fields(&mut self, ours: &Fields, theirs: &Fields) -> Fields {
        let mut merged_fields = Fields::new();
        for key in ours.keys().chain(theirs.keys().filter(|key| !ours.contains_key(*key))) {
            let value = self.merge_field(key, get_value(ours, key), get_value(theirs, key));
            if !value.is_null() || ours.get(key) == Some(&Value::Null) {
                merged_fields.insert(key.clone(), value);
            }
        }
        merged_fields
    }
}
