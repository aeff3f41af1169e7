//! The IDs and hashes of a record's earlier versions. A merge uses them instead of a common ancestor.

use std::collections::{BTreeMap, BTreeSet};

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::{RecordId, is_default};

/// The version metadata that a merge requires: IDs and hashes, but no content.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
pub struct Ancestry {
    /// Tombstones: the IDs and revisions that were deleted, rejected or edited.
    #[serde(skip_serializing_if = "is_default")]
    pub deleted: BTreeSet<RecordId>,
    /// Maps each entry that a merge dropped as a duplicate to the retained entry.
    #[serde(skip_serializing_if = "is_default")]
    pub paired: BTreeMap<RecordId, RecordId>,
    /// The entries without a timestamp that a merge has retained and does not prompt for again.
    #[serde(skip_serializing_if = "is_default")]
    pub confirmed: BTreeSet<RecordId>,
    /// For each non-journal field, the hash of each earlier value and the number of times that it was replaced.
    #[serde(skip_serializing_if = "is_default")]
    pub replaced: BTreeMap<String, BTreeMap<RecordId, u32>>,
}

impl Ancestry {
    /// Returns the number of times that the value `hash` of the field `key` was replaced.
    pub fn get_replacement_count(&self, key: &str, hash: RecordId) -> u32 {
        self.replaced.get(key).and_then(|counts| counts.get(&hash)).copied().unwrap_or(0)
    }

    /// Returns `true` if this copy has replaced the value `hash`, which the copy `holder` still has. Comparing counts
    /// distinguishes a stale value from one that was set again later.
    pub fn has_replaced(&self, key: &str, hash: RecordId, holder: &Self) -> bool {
        self.get_replacement_count(key, hash) > holder.get_replacement_count(key, hash)
    }

    /// Makes [`Self::has_replaced`] true for the same arguments.
    pub fn record_replacement(&mut self, key: &str, hash: RecordId, holder: &Self) {
        let replacement_count = self.replaced.entry(key.to_owned()).or_default().entry(hash).or_default();
        *replacement_count = (*replacement_count).max(holder.get_replacement_count(key, hash).saturating_add(1));
    }

    /// Adds everything that `other` records. The operation is commutative, associative and idempotent.
    pub fn extend(&mut self, other: &Self) {
        if self == other {
            return;
        }
        self.deleted.extend(&other.deleted);
        self.confirmed.extend(&other.confirmed);
        for (duplicate_id, retained_id) in &other.paired {
            let existing_id = self.paired.entry(*duplicate_id).or_insert(*retained_id);
            *existing_id = (*existing_id).min(*retained_id);
        }
        for (key, other_counts) in &other.replaced {
            let counts = self.replaced.entry(key.clone()).or_default();
            for (hash, other_count) in other_counts {
                let replacement_count = counts.entry(*hash).or_default();
                *replacement_count = (*replacement_count).max(*other_count);
            }
        }
    }
}
