//! Change tracking after each edit: assigns IDs and timestamps to added records, and records ancestry for replaced
//! values.
//!
//! It compares the roster before and after the edit, so no rule, form or importer handles IDs or timestamps.

use std::collections::HashMap;
use std::sync::Arc;

use rayon::prelude::*;

use super::fields::record_replaced_values;
use super::{Company, Roster};
use crate::base::{Ancestry, RecordId, RecordTime, text};
use crate::character::{Character, CharacterId};

impl Character {
    /// Assigns the missing IDs of a character that is new to a roster. They depend only on the character's ID, so a
    /// seed reproduces them.
    pub(super) fn assign_initial_ids(&mut self, time: Option<RecordTime>) {
        let hash = RecordId::from(u64::from(self.id));
        self.journal.assign_stamps(time, |_| hash);
        self.journal.assign_item_ids(&mut self.gear, Some(hash));
    }

    /// Stamps the entries and items that were added or edited since `previous_character`.
    fn stamp_changes(&mut self, previous_character: &Self, time: RecordTime) {
        let latest_entry_id = previous_character.journal.stamps().last().map(|stamp| stamp.id);
        let salt = RecordId::from_content(&(time, latest_entry_id, previous_character.ancestry.deleted.len()));
        if self.journal != previous_character.journal {
            self.journal.assign_revisions(&previous_character.journal, salt);
            self.journal.assign_stamps(Some(time), |entry| RecordId::from_content(&(salt, entry)));
        }
        self.journal.assign_item_ids(&mut self.gear, Some(salt));
    }

    /// Records in the ancestry that this character supersedes `previous_character`.
    pub(super) fn record_ancestor(&mut self, previous_character: &Self) {
        let mut ancestry = std::mem::take(&mut self.ancestry);
        ancestry.extend(&previous_character.ancestry);
        ancestry.deleted.extend(previous_character.journal.list_dropped_versions(&self.journal));
        if !self.has_same_fields(previous_character) {
            let (old_fields, new_fields) = (previous_character.to_fields(self), self.to_fields(previous_character));
            record_replaced_values(&mut ancestry, &old_fields, &previous_character.ancestry, &new_fields);
        }
        if self.gear != previous_character.gear
            || self.compute_opening_counts() != previous_character.compute_opening_counts()
        {
            let (old_fields, new_fields) = (previous_character.to_inventory_fields(), self.to_inventory_fields());
            record_replaced_values(&mut ancestry, &old_fields, &previous_character.ancestry, &new_fields);
        }
        self.ancestry = ancestry;
    }
}

impl Company {
    /// Records in the ancestry that this company supersedes `previous_company`.
    pub(super) fn record_ancestor(&mut self, previous_company: &Self) {
        self.ancestry.extend(&previous_company.ancestry);
        let (old_fields, new_fields) = (previous_company.to_fields(), self.to_fields());
        record_replaced_values(&mut self.ancestry, &old_fields, &previous_company.ancestry, &new_fields);
    }

    /// Returns the ID that the roster's tombstone for this company holds.
    pub(super) fn tombstone_id(&self) -> RecordId {
        RecordId::from_content(&("company", text::normalise_name(&self.name)))
    }
}

impl CharacterId {
    /// Returns the ID that the roster's tombstone for this character holds.
    pub(super) fn tombstone_id(self) -> RecordId {
        u64::from(self).into()
    }
}

impl Roster {
    /// Calls `update` with each character that is not shared with `previous`, and with its version in `previous`.
    fn update_changed_characters(
        &mut self,
        previous: &Self,
        update: impl Fn(&mut Character, Option<&Character>) + Sync,
    ) {
        let previous_by_id: HashMap<_, _> =
            previous.characters.iter().map(|character| (character.id, character)).collect();
        self.characters.par_iter_mut().for_each(|character| {
            let previous = previous_by_id.get(&character.id);
            if previous.is_none_or(|previous| !Arc::ptr_eq(previous, character)) {
                update(Arc::make_mut(character), previous.map(|previous| &***previous));
            }
        });
    }

    /// Stamps and records every difference from `previous_roster`. If `time` is `None`, new entries follow the latest
    /// one.
    pub(super) fn track_changes(&mut self, previous_roster: &Self, time: Option<RecordTime>) {
        self.update_changed_characters(previous_roster, |character, previous_roster| match previous_roster {
            Some(previous_roster) => {
                character.stamp_changes(previous_roster, time.unwrap_or_default());
                character.record_ancestor(previous_roster);
            }
            None => character.assign_initial_ids(time),
        });
        match (&mut self.company, &previous_roster.company) {
            (Some(company), Some(previous_roster)) if company != previous_roster => {
                company.record_ancestor(previous_roster);
            }
            (None, Some(disbanded)) => drop(self.ancestry.deleted.insert(disbanded.tombstone_id())),
            _ => {}
        }
        self.record_replaced_sessions(previous_roster);
    }

    /// Records in the ancestry that this roster's session records supersede those of `previous_roster`.
    pub(super) fn record_replaced_sessions(&mut self, previous_roster: &Self) {
        self.ancestry.extend(&Ancestry { replaced: previous_roster.ancestry.replaced.clone(), ..Ancestry::default() });
        if !Arc::ptr_eq(&self.sessions, &previous_roster.sessions) {
            let (old_fields, new_fields) = (previous_roster.to_fields(), self.to_fields());
            record_replaced_values(&mut self.ancestry, &old_fields, &previous_roster.ancestry, &new_fields);
        }
    }

    /// Discards the hashes of intermediate field values since `base`, so that each keystroke does not add a hash.
    pub(super) fn squash_ancestry(&mut self, base: &Self) {
        self.update_changed_characters(base, |character, base| {
            if let Some(base) = base {
                character.ancestry.replaced.clear();
                character.record_ancestor(base);
            }
        });
        if let (Some(company), Some(base)) = (&mut self.company, &base.company)
            && company != base
        {
            company.ancestry.replaced.clear();
            company.record_ancestor(base);
        }
        self.ancestry.replaced.clear();
        self.record_replaced_sessions(base);
    }
}
