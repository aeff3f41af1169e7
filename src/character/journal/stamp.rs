//! The identity of journal entries: IDs, times and revisions.

use std::sync::Arc;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::base::{IdAllocator, Points, RecordId, RecordTime, Result, Xp};
use crate::character::entry::SchoolTerm;
use crate::character::{Character, Entry, Journal};

/// The identity of an entry. In a journal, entries without a time come first, and the rest ascend by time and ID.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Stamp {
    /// Unassigned until the entry is in a roster. An edit does not change it.
    pub id: RecordId,
    /// `None` for an entry that predates format 3 or was generated from a seed.
    pub time: Option<RecordTime>,
    /// Set by each edit.
    pub revision: Option<RecordId>,
}

impl Stamp {
    /// Returns the ID of this version of the entry, which is what a tombstone holds.
    pub fn version_id(&self) -> RecordId {
        self.revision.unwrap_or(self.id)
    }
}

/// One event in a character's history.
#[derive(Serialize, Deserialize, JsonSchema)]
#[schemars(rename = "JournalEntry")]
pub(super) struct SavedEntry<E> {
    /// Derived from the content if it is missing.
    #[serde(default, skip_serializing_if = "RecordId::is_unassigned")]
    id: RecordId,
    /// When the entry was recorded.
    #[serde(rename = "at", default, skip_serializing_if = "Option::is_none")]
    time: Option<RecordTime>,
    /// Set by each edit of the entry.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    revision: Option<RecordId>,
    #[serde(flatten)]
    entry: E,
}

impl<E> SavedEntry<E> {
    pub fn new(Stamp { id, time, revision }: Stamp, entry: E) -> Self {
        Self { id, time, revision, entry }
    }

    pub fn into_parts(self) -> (Stamp, E) {
        (Stamp { id: self.id, time: self.time, revision: self.revision }, self.entry)
    }
}

fn clear_course_gains(term: &mut SchoolTerm) {
    for course in &mut term.courses {
        course.gain = Points::ZERO;
    }
}

impl Entry {
    /// Returns the entry without the outcomes that a replay recomputes, and without unknown keys, which an export for
    /// players omits. Skill changes and manual overrides are returned unchanged, because their outcome is their input.
    pub(crate) fn to_decisions(&self) -> Self {
        let mut entry = self.clone();
        entry.unknown_keys_mut().clear();
        match &mut entry {
            Self::Award(award) => (award.gained, award.lost) = (Xp::ZERO, Xp::ZERO),
            Self::Act(act) => (act.tally, act.shift, act.loss) = (0, None, None),
            Self::Atonement(atonement) => (atonement.xp, atonement.xp_lost) = (Xp::ZERO, Xp::ZERO),
            Self::Level(gain) => {
                let gain = Arc::make_mut(gain);
                gain.xp_raised = Xp::ZERO;
                gain.training.iter_mut().flat_map(|training| &mut training.terms).for_each(clear_course_gains);
            }
            Self::School(school) => clear_course_gains(&mut school.term),
            Self::Items(transaction) => {
                transaction.missing.clear();
                transaction.gift.iter_mut().for_each(|gift| gift.withheld.clear());
            }
            Self::Created(_)
            | Self::Paper(_)
            | Self::Points(_)
            | Self::Honour(_)
            | Self::Fame(_)
            | Self::Coins(_)
            | Self::HitPoints(_)
            | Self::Skill(_)
            | Self::Weapon(_)
            | Self::Amended(_) => {}
        }
        entry
    }

    /// Returns `true` if `other` differs from this entry in a value that a replay does not recompute.
    pub(crate) fn is_edited_in(&self, other: &Self) -> bool {
        match (self, other) {
            (Self::Level(gain), Self::Level(other)) if Arc::ptr_eq(gain, other) => false,
            (Self::Skill(change), Self::Skill(other)) => change.name != other.name,
            (Self::Amended(edit), Self::Amended(other)) => {
                edit.alignment != other.alignment || !edit.scores.keys().eq(other.scores.keys())
            }
            (Self::Items(ours), Self::Items(theirs)) if ours != theirs => {
                let [ours, theirs] = [ours, theirs].map(|items| Self::Items(items.without_recalculated_amounts()));
                ours.to_decisions() != theirs.to_decisions()
            }
            _ => self != other && self.to_decisions() != other.to_decisions(),
        }
    }
}

impl Journal {
    /// Returns the stamp of each of [`Self::entries`].
    pub fn stamps(&self) -> &[Stamp] {
        &self.stamps
    }

    /// Returns the index of the entry `id`.
    pub fn find_index(&self, id: RecordId) -> Result<usize> {
        self.stamps.iter().position(|stamp| stamp.id == id).ok_or_else(|| user_error!("No journal entry has ID {id}."))
    }

    /// Assigns `time` and an ID derived from `hash_entry` to each entry whose ID is unassigned or a duplicate. Advances
    /// any out-of-order timestamp, so that an incorrect clock cannot reorder the journal.
    pub(crate) fn assign_stamps(&mut self, time: Option<RecordTime>, hash_entry: impl Fn(&Entry) -> RecordId) {
        let mut allocator = IdAllocator::default();
        let stamps = Arc::make_mut(&mut self.stamps);
        let has_id: Vec<bool> = stamps.iter().map(|stamp| allocator.reserve(stamp.id)).collect();
        let mut previous_stamp = Stamp::default();
        for ((stamp, entry), has_id) in stamps.iter_mut().zip(self.entries.iter()).zip(has_id) {
            if !has_id {
                *stamp = Stamp { id: allocator.allocate(hash_entry(entry)), time: stamp.time.or(time), revision: None };
            }
            if let Some(previous_time) = previous_stamp.time
                && (stamp.time < previous_stamp.time
                    || stamp.time == previous_stamp.time && (!has_id || stamp.id < previous_stamp.id))
            {
                stamp.time = Some(previous_time.next());
            }
            previous_stamp = *stamp;
        }
    }

    /// Assigns a new revision, derived from `salt`, to each entry that was edited since `previous`.
    pub(crate) fn assign_revisions(&mut self, previous: &Self, salt: RecordId) {
        let previous_entries: foldhash::HashMap<RecordId, &Entry> =
            previous.stamps.iter().map(Stamp::version_id).zip(previous.entries()).collect();
        for (stamp, entry) in Arc::make_mut(&mut self.stamps).iter_mut().zip(self.entries.iter()) {
            if previous_entries.get(&stamp.version_id()).is_some_and(|previous| previous.is_edited_in(entry)) {
                stamp.revision = Some(RecordId::from_content(&(salt, stamp.version_id(), entry)));
            }
        }
    }

    /// Returns the version IDs of this journal that are not in `newer_journal`.
    pub(crate) fn list_dropped_versions(&self, newer_journal: &Self) -> Vec<RecordId> {
        let retained_ids: foldhash::HashSet<RecordId> = newer_journal.stamps.iter().map(Stamp::version_id).collect();
        self.stamps.iter().map(Stamp::version_id).filter(|id| !retained_ids.contains(id)).collect()
    }
}

impl Character {
    /// Derives each missing entry and item ID from the content and occurrence index, so that two copies of an older
    /// file assign the same IDs.
    pub(crate) fn derive_missing_ids(&mut self) {
        self.journal.assign_stamps(None, |entry| RecordId::from_content(&entry.to_decisions()));
        self.journal.assign_item_ids(&mut self.gear, Some(RecordId::default()));
    }
}
