//! Merges two ledgers as a union by ID, minus the deletions, and reverts payments that both copies made from the same
//! coins or item.

use std::collections::{BTreeMap, BTreeSet};

use super::difference::{Difference, DifferenceKind, Resolution, Resolver};
use crate::base::{Ancestry, RecordId, Result};
use crate::roster::treasury::TREASURY_KEY;
use crate::roster::{GroupId, Roster, TreasuryRecord};

const LEDGER_LABEL: &str = "Treasury";

fn index_records(roster: &Roster) -> BTreeMap<RecordId, &TreasuryRecord> {
    roster.treasury_records().iter().map(|record| (record.id, record)).collect()
}

/// Reports `record` as added or removed. Returns `true` if the user accepts that change.
fn resolve_record(resolver: &mut Resolver<'_>, kind: DifferenceKind, label: &str, record: &TreasuryRecord) -> bool {
    let (mut our_text, mut their_text) = (record.format_description(), String::new());
    if kind == DifferenceKind::Incoming {
        std::mem::swap(&mut our_text, &mut their_text);
    }
    resolver.resolve(Difference::new(record.id.derive(label), kind, label.to_owned(), our_text, their_text))
        == Resolution::Theirs
}

impl Roster {
    /// Combines two versions of one record. The result does not depend on which is ours, except for the shares of
    /// characters who are no longer in this roster.
    fn combine_records(&self, ours: &TreasuryRecord, theirs: &TreasuryRecord) -> TreasuryRecord {
        if ours == theirs {
            return ours.clone();
        }
        let rank_group = |record: &TreasuryRecord| {
            let id = record.group_id();
            (id != GroupId::PARTY, id != GroupId::PARTY && self.get_group(id).is_none(), record.group.clone())
        };
        let rank_version = |record: &TreasuryRecord| {
            let names: Vec<&String> = record.shares.iter().map(|share| &share.name).collect();
            (record.sequence, RecordId::from_content(&(&record.item, &record.session, names)))
        };
        let mut record = std::cmp::min_by_key(ours, theirs, |record| rank_version(record)).clone();
        record.group.clone_from(&std::cmp::min_by_key(ours, theirs, |record| rank_group(record)).group);
        for share in &mut record.shares {
            let our_share = ours.shares.iter().find(|our_share| our_share.character_id == share.character_id);
            share.is_returned = our_share.is_none_or(|our_share| our_share.is_returned);
        }
        record
    }

    /// Merges the ledger of `source` into ours. The characters must already be merged, because a record is retained
    /// while a journal has one of its shares.
    fn merge_ledgers(&mut self, source: &Self, resolver: &mut Resolver<'_>) {
        let (our_records, their_records) = (index_records(self), index_records(source));
        let received_ids = self.collect_received_ids(our_records.values().chain(their_records.values()).copied());
        // One of our shares is also paid if it left the roster with its recipient.
        let is_paid = |record: &TreasuryRecord, is_ours: bool| {
            record.shares.iter().any(|share| match received_ids.get(&share.character_id) {
                Some(record_ids) => record_ids.contains(&record.id),
                None => is_ours && !share.is_returned,
            })
        };
        let (mut records, mut ancestry) = (Vec::new(), self.ancestry.clone());
        for ours in self.treasury_records() {
            if let Some(theirs) = their_records.get(&ours.id) {
                records.push(self.combine_records(ours, theirs));
            } else if !source.ancestry.has_replaced(TREASURY_KEY, ours.id, &self.ancestry)
                || is_paid(ours, true)
                || !resolve_record(resolver, DifferenceKind::Removed, LEDGER_LABEL, ours)
            {
                records.push(ours.clone());
            }
        }
        for theirs in source.treasury_records().iter().filter(|record| !our_records.contains_key(&record.id)) {
            let is_deleted = self.ancestry.has_replaced(TREASURY_KEY, theirs.id, &source.ancestry);
            if is_paid(theirs, false)
                || !is_deleted && resolve_record(resolver, DifferenceKind::Incoming, LEDGER_LABEL, theirs)
            {
                records.push(theirs.clone());
            } else {
                ancestry.record_replacement(TREASURY_KEY, theirs.id, &source.ancestry);
            }
        }
        let mut their_deletions = source.ancestry.replaced.clone();
        their_deletions.retain(|key, _| key == TREASURY_KEY);
        ancestry.extend(&Ancestry { replaced: their_deletions, ..Ancestry::default() });
        self.ancestry = ancestry;
        self.set_treasury_records(records);
    }

    /// Reverts, latest first, each record of `candidate_ids` that overdraws its treasury. A record whose shares have
    /// been spent or passed on is retained, and the treasury then shows the overdraft.
    fn revert_overdrafts(&mut self, mut candidate_ids: BTreeSet<RecordId>, resolver: &mut Resolver<'_>) -> Result<()> {
        const LABEL: &str = "Treasury: reverted, because the other copy has already paid it out";
        loop {
            let mut treasuries = BTreeMap::new();
            let is_overdraft = |record: &&TreasuryRecord| {
                let group_id = record.group_id();
                candidate_ids.contains(&record.id)
                    && treasuries
                        .entry(group_id)
                        .or_insert_with(|| self.compute_treasury(group_id))
                        .is_overdrawn_by(record)
            };
            let Some(record) = self.treasury_records().iter().rev().find(is_overdraft) else { return Ok(()) };
            candidate_ids.remove(&record.id);
            if let Ok(correction) = self.revert_treasury_record(record)
                && resolve_record(resolver, DifferenceKind::Removed, LABEL, record)
            {
                *self = self.apply(correction.edit)?;
            }
        }
    }

    /// Updates the treasuries after the characters of `source` have merged into `previous_roster` to give `self`. The
    /// ledger of `source` is included only if `should_merge_ledger`.
    pub(super) fn merge_treasuries(
        &mut self,
        previous_roster: &Self,
        source: &Self,
        should_merge_ledger: bool,
        resolver: &mut Resolver<'_>,
    ) -> Result<()> {
        let has_ledger = !source.treasury_records().is_empty() || source.ancestry.replaced.contains_key(TREASURY_KEY);
        let mut one_sided_ids = BTreeSet::new();
        if should_merge_ledger && has_ledger {
            let [our_ids, their_ids] =
                [&*self, source].map(|roster| index_records(roster).into_keys().collect::<BTreeSet<_>>());
            one_sided_ids = &our_ids ^ &their_ids;
            self.merge_ledgers(source, resolver);
        }
        let mut recovered_records = self.recover_treasury_records(previous_roster);
        recovered_records.retain(|record| resolve_record(resolver, DifferenceKind::Incoming, LEDGER_LABEL, record));
        if !recovered_records.is_empty() {
            one_sided_ids.extend(recovered_records.iter().map(|record| record.id));
            self.add_treasury_records(recovered_records)?;
        }
        self.update_treasuries(&[previous_roster, source]);
        if self.treasury_records() == previous_roster.treasury_records() {
            return Ok(());
        }
        self.revert_overdrafts(one_sided_ids, resolver)
    }
}
