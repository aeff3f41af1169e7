//! The identity and the time of a saved record.

use std::fmt;
use std::str::FromStr;

use jiff::{SignedDuration, Timestamp};
use serde::Serialize;

use super::{Error, Result, stable_hash, text};

/// The ID of a journal entry or an item, or the hash of a value. The default value means "not assigned yet".
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct RecordId(u64);

impl RecordId {
    /// Hashes the JSON form of `content`.
    pub fn from_content(content: &impl Serialize) -> Self {
        Self::default().derive(serde_json::to_vec(content).unwrap_or_default())
    }

    /// Derives another ID from this one and `salt`. Saved files depend on the result, so it must never change.
    #[must_use]
    pub fn derive(self, salt: impl AsRef<[u8]>) -> Self {
        const FNV_OFFSET_BASIS: u64 = 0xcbf2_9ce4_8422_2325;
        Self(stable_hash(stable_hash(FNV_OFFSET_BASIS, salt.as_ref()), &self.0.to_le_bytes()))
    }

    /// Derives the ID of the occurrence at `index` among records with the same content.
    #[must_use]
    pub fn derive_occurrence(self, index: usize) -> Self {
        self.derive((index as u64).to_le_bytes())
    }

    pub fn is_unassigned(&self) -> bool {
        *self == Self::default()
    }
}

impl From<u64> for RecordId {
    fn from(id: u64) -> Self {
        Self(id)
    }
}

impl fmt::Display for RecordId {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{:016x}", self.0)
    }
}

impl FromStr for RecordId {
    type Err = Error;
    fn from_str(input: &str) -> Result<Self> {
        let id = u64::from_str_radix(input, 16).ok().filter(|_| input.len() == 16);
        id.map(Self)
            .ok_or_else(|| user_error!("the ID “{}” must be 16 hexadecimal digits", text::truncate_for_message(input)))
    }
}

impl_string_serde!(RecordId, "16 hexadecimal digits", |id| id);

/// Allocates IDs that are distinct from each other and from a set of reserved IDs.
#[derive(Default)]
pub struct IdAllocator {
    used_ids: foldhash::HashSet<RecordId>,
    occurrence_counts: foldhash::HashMap<RecordId, usize>,
}

impl IdAllocator {
    /// Reserves `id`. Returns `false` if it is unassigned or already reserved.
    pub fn reserve(&mut self, id: RecordId) -> bool {
        !id.is_unassigned() && self.used_ids.insert(id)
    }

    /// Returns the ID of the first unused occurrence of `content_hash`.
    pub fn allocate(&mut self, content_hash: RecordId) -> RecordId {
        let occurrence_count = self.occurrence_counts.entry(content_hash).or_default();
        loop {
            let id = content_hash.derive_occurrence(*occurrence_count);
            *occurrence_count += 1;
            if self.used_ids.insert(id) {
                return id;
            }
        }
    }
}

/// The time at which an entry was recorded. The default value is the Unix epoch.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub struct RecordTime(Timestamp);

impl RecordTime {
    /// Creates a timestamp from `milliseconds` since the Unix epoch. Returns the epoch if the value is out of range.
    pub fn from_milliseconds(milliseconds: i64) -> Self {
        Self(Timestamp::from_millisecond(milliseconds).unwrap_or_default())
    }

    /// Returns the time one millisecond later, saturating.
    #[must_use]
    pub fn next(self) -> Self {
        self.0.checked_add(SignedDuration::from_millis(1)).map_or(self, Self)
    }

    pub fn to_timestamp(self) -> Timestamp {
        self.0
    }
}

impl fmt::Display for RecordTime {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0.fmt(f)
    }
}

impl FromStr for RecordTime {
    type Err = Error;
    fn from_str(input: &str) -> Result<Self> {
        input.parse().map(Self).map_err(|_| {
            user_error!("the time “{}” must have the form 2027-01-04T19:30:00Z", text::truncate_for_message(input))
        })
    }
}

impl_string_serde!(RecordTime, "a time in UTC, such as 2027-01-04T19:30:00Z", |time| time);
