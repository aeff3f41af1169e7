//! The treasury of the company or of a group: a fold over a ledger of records.
//!
//! A share counts as paid exactly while the recipient's journal has its entry. Whatever drops that entry, such as a
//! deletion or a merge, therefore returns the share to the treasury. Deleting a character does not.

mod loot;
mod record;
mod recovery;
mod transfer;

use std::collections::{BTreeMap, BTreeSet, HashSet};

pub use self::loot::Loot;
pub use self::record::{TreasuryAction, TreasuryRecord, TreasuryShare};
pub(super) use self::transfer::TransferBuilder;
pub use self::transfer::{Sale, SplitRequest, compute_shares};
use super::{Group, GroupId, Roster};
use crate::base::{Money, RecordId, Result, text};
use crate::character::{CharacterId, Entry, Gear};
use crate::rules::Rules;

/// The key under which a roster's ancestry counts the deletions of each record.
pub(super) const TREASURY_KEY: &str = "treasury";

/// The contents of one treasury.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Treasury {
    /// Negative if a merge has combined payments that exceed the coins.
    pub coins: Money,
    /// In the order that they were found.
    pub items: Vec<Gear>,
    /// The units that a merge has left sold or given more than once.
    pub overdrawn_items: Vec<Gear>,
}

impl Treasury {
    pub(super) fn from_records<'a>(records: impl IntoIterator<Item = &'a TreasuryRecord>) -> Self {
        let (mut treasury, mut counts) = (Self::default(), BTreeMap::new());
        for (index, record) in records.into_iter().enumerate() {
            treasury.coins += record.compute_money_change();
            if let Some(item) = &record.item {
                counts.entry(item.id).or_insert((index, item, 0)).2 += record.compute_count_change();
            }
        }
        let mut counts: Vec<(usize, &Gear, i64)> = counts.into_values().filter(|(_, _, count)| *count != 0).collect();
        counts.sort_by_key(|(index, _, _)| *index);
        for (_, item, count) in counts {
            let items = if count > 0 { &mut treasury.items } else { &mut treasury.overdrawn_items };
            items.push(Gear { count: count.unsigned_abs().try_into().unwrap_or(u32::MAX), ..item.clone() });
        }
        treasury
    }

    pub fn is_empty(&self) -> bool {
        *self == Self::default()
    }

    /// Formats as `12 gp and 3 items`.
    pub fn format_summary(&self) -> String {
        let item_count: i64 = self.items.iter().map(|item| i64::from(item.count)).sum();
        let coins = (self.coins != Money::ZERO || item_count == 0).then(|| self.coins.to_string());
        text::format_list(coins.into_iter().chain((item_count > 0).then(|| text::format_plural(item_count, "item"))))
    }

    /// Returns a warning that lists what has left the treasury without being in it, if anything has.
    pub fn describe_overdraft(&self) -> Option<String> {
        let coins = (self.coins < Money::ZERO).then(|| (-self.coins).to_string());
        let items = self.overdrawn_items.iter().map(|item| text::truncate_for_message(&item.format_summary()));
        let list = text::format_list(coins.into_iter().chain(items));
        (!list.is_empty()).then(|| format!("The treasury is overdrawn by {list}: merged copies both paid from it."))
    }

    /// Returns `true` if `record` takes coins or an item of which this treasury has a deficit.
    pub(super) fn is_overdrawn_by(&self, record: &TreasuryRecord) -> bool {
        let is_item_overdrawn = |item: &Gear| self.overdrawn_items.iter().any(|overdrawn| overdrawn.id == item.id);
        self.coins < Money::ZERO && record.compute_money_change() < Money::ZERO
            || record.compute_count_change() < 0 && record.item.as_ref().is_some_and(is_item_overdrawn)
    }
}

/// Formats the value of `item` as `150 gp` or `50 gp each`. It is empty if the value is unknown.
pub fn format_item_value(item: &Gear, rules: &Rules) -> String {
    let (unit_value, total_value) = (item.compute_value(rules, 1), item.compute_value(rules, item.count));
    match unit_value.zip(total_value) {
        None => String::new(),
        Some((unit_value, total_value)) if item.count > 1 && unit_value.times(item.count.into()) == total_value => {
            format!("{unit_value} each")
        }
        Some((_, total_value)) => total_value.to_string(),
    }
}

impl Group {
    /// Returns the name that saved records use for this group, which is empty for the party.
    pub(super) fn saved_name(&self) -> String {
        if self.id == GroupId::PARTY { String::new() } else { self.name.clone() }
    }
}

impl Roster {
    /// Returns the records of every treasury, oldest first.
    pub fn treasury_records(&self) -> &[TreasuryRecord] {
        &self.treasury_records
    }

    /// Iterates over the records of the treasury of `group_id`, oldest first.
    pub fn iter_treasury_records(&self, group_id: GroupId) -> impl DoubleEndedIterator<Item = &TreasuryRecord> {
        self.treasury_records.iter().filter(move |record| record.group_id() == group_id)
    }

    pub fn compute_treasury(&self, group_id: GroupId) -> Treasury {
        Treasury::from_records(self.iter_treasury_records(group_id))
    }

    /// Returns the roster with the saved `records` added to its ledger.
    pub fn with_treasury_records(mut self, records: Vec<TreasuryRecord>) -> Result<Self> {
        self.add_treasury_records(records)?;
        self.update_treasuries(&[]);
        Ok(self)
    }

    pub(super) fn add_treasury_records(&mut self, records: Vec<TreasuryRecord>) -> Result<()> {
        let mut used_ids: HashSet<RecordId> = self.treasury_records.iter().map(|record| record.id).collect();
        for record in &records {
            record.validate()?;
            ensure!(used_ids.insert(record.id), "The treasury already has a record with ID {}.", record.id);
        }
        self.set_treasury_records(self.treasury_records.iter().cloned().chain(records).collect());
        Ok(())
    }

    pub(super) fn set_treasury_records(&mut self, mut records: Vec<TreasuryRecord>) {
        records.sort_by_key(|record| (record.sequence, record.id));
        self.treasury_records = records.into();
    }

    /// Removes the record `id`, and counts the deletion in the ancestry.
    pub(super) fn remove_treasury_record(&mut self, id: RecordId) {
        self.treasury_records = self.treasury_records.iter().filter(|record| record.id != id).cloned().collect();
        let previous_ancestry = self.ancestry.clone();
        self.ancestry.record_replacement(TREASURY_KEY, id, &previous_ancestry);
    }

    /// For each recipient of a share in `records` who is in the roster, collects the record IDs in their journal.
    pub(super) fn collect_received_ids<'a>(
        &self,
        records: impl IntoIterator<Item = &'a TreasuryRecord>,
    ) -> BTreeMap<CharacterId, HashSet<RecordId>> {
        let shares = records.into_iter().flat_map(|record| &record.shares);
        let recipient_ids: BTreeSet<CharacterId> = shares.map(|share| share.character_id).collect();
        let recipients = self.characters.iter().filter(|character| recipient_ids.contains(&character.id));
        let collect_ids = |entries: &[Entry]| entries.iter().filter_map(Entry::treasury_record_id).collect();
        recipients.map(|character| (character.id, collect_ids(character.journal.entries()))).collect()
    }

    /// Returns the saved name of the group that inherits the treasury of `group_id`, or `None` if that group exists. A
    /// treasury follows a group that was renamed since any of `previous_rosters`, and otherwise passes to the party.
    fn find_successor_group(&self, group_id: GroupId, previous_rosters: &[&Self]) -> Option<String> {
        if group_id == GroupId::PARTY || self.get_group(group_id).is_some() {
            return None;
        }
        let new_id = previous_rosters.iter().find_map(|previous| self.find_renamed_group(previous, group_id));
        Some(new_id.and_then(|id| self.get_group(id)).map(|group| group.name).unwrap_or_default())
    }

    /// Updates which shares are returned, and moves the records of each group that no longer exists.
    pub(super) fn update_treasuries(&mut self, previous_rosters: &[&Self]) {
        if self.treasury_records.is_empty() {
            return;
        }
        let received_ids = self.collect_received_ids(self.treasury_records.iter());
        let (mut records, mut successors) = (self.treasury_records.to_vec(), BTreeMap::new());
        for record in &mut records {
            for share in &mut record.shares {
                if let Some(record_ids) = received_ids.get(&share.character_id) {
                    share.is_returned = !record_ids.contains(&record.id);
                }
            }
            let group_id = record.group_id();
            if let Some(successor) =
                successors.entry(group_id).or_insert_with(|| self.find_successor_group(group_id, previous_rosters))
            {
                record.group.clone_from(successor);
            }
        }
        if records != *self.treasury_records {
            self.treasury_records = records.into();
        }
    }
}
