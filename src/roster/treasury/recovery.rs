//! Rebuilds the record of a payment from a recipient's entry. A player's file has the entry and no ledger, so without the
//! record a merge would leave the goods in the treasury too.
//!
//! A record's ID is a hash of its content, so a candidate is accepted only if it reproduces the entry's `treasury`.

use std::collections::{BTreeMap, BTreeSet};

use super::{TreasuryAction, TreasuryRecord, TreasuryShare};
use crate::base::{Money, RecordId, UnknownFields};
use crate::character::{Character, Entry, Gear};
use crate::roster::{Group, Roster};

/// The number of identical payments, which differ only in their occurrence index, that can be recognised.
const MAX_OCCURRENCE_COUNT: usize = 20;

/// One treasury, with the values that its candidate records need.
struct Payer<'a> {
    group: Group,
    /// Every item that it has found, by display name.
    found_items: BTreeMap<String, Vec<&'a Gear>>,
    default_recipients: Vec<&'a Character>,
}

impl Payer<'_> {
    fn build_record(&self, action: TreasuryAction, item: Option<Gear>, shares: Vec<TreasuryShare>) -> TreasuryRecord {
        TreasuryRecord {
            id: RecordId::default(),
            sequence: 0,
            group: self.group.saved_name(),
            action,
            money: Money::ZERO,
            item,
            shares,
            session: None,
            unknown_fields: UnknownFields::new(),
        }
    }

    /// Returns each hand-out that could have given `received_item` to `recipient`.
    fn list_handouts(&self, recipient: &Character, received_item: &Gear) -> Vec<TreasuryRecord> {
        let build_handout = |item: &&Gear| {
            let item = Gear { count: received_item.count, ..(*item).clone() };
            self.build_record(TreasuryAction::Given, Some(item), vec![TreasuryShare::new(recipient, Money::ZERO)])
        };
        self.found_items.get(&received_item.display_name()).into_iter().flatten().map(build_handout).collect()
    }

    /// Returns each split of this treasury's coins that could have paid `money` to `recipient`, either alone or among the
    /// default recipients.
    fn list_splits(&self, recipient: &Character, money: Money) -> Vec<TreasuryRecord> {
        // A henchman's share is half of a full share, rounded down.
        let full_shares =
            if recipient.is_henchman { vec![money.times(2), money.times(2) + Money::new(1)] } else { vec![money] };
        let mut share_lists = vec![vec![TreasuryShare::new(recipient, money)]];
        for full_share in full_shares {
            let shares = self.default_recipients.iter().map(|member| {
                TreasuryShare::new(
                    member,
                    if member.is_henchman { Money::new(full_share.get() / 2) } else { full_share },
                )
            });
            share_lists.push(shares.filter(|share| share.money > Money::ZERO).collect());
        }
        share_lists.into_iter().map(|shares| self.build_record(TreasuryAction::Split, None, shares)).collect()
    }

    /// Returns the record `record_id`, if this treasury paid `entry` to `recipient`.
    fn find_record(&self, record_id: RecordId, recipient: &Character, entry: &Entry) -> Option<TreasuryRecord> {
        let candidates = match entry {
            Entry::Items(transaction) => self.list_handouts(recipient, transaction.items.first()?),
            Entry::Coins(coins) => self.list_splits(recipient, coins.to_money()),
            _ => return None,
        };
        let is_match = |record: &TreasuryRecord| {
            let content_hash = record.compute_content_hash();
            (0..MAX_OCCURRENCE_COUNT).any(|index| content_hash.derive_occurrence(index) == record_id)
        };
        candidates.into_iter().find(is_match).map(|record| TreasuryRecord { id: record_id, ..record })
    }
}

impl Roster {
    fn build_payer(&self, group: Group) -> Payer<'_> {
        let mut found_items: BTreeMap<String, Vec<&Gear>> = BTreeMap::new();
        let finds = self.iter_treasury_records(group.id).filter(|record| record.action == TreasuryAction::Found);
        for item in finds.filter_map(|record| record.item.as_ref()) {
            found_items.entry(item.display_name()).or_default().push(item);
        }
        let recipient_ids = self.collect_default_recipients(&group);
        let characters = self.characters.iter().filter(|character| recipient_ids.contains(&character.id));
        let default_recipients = characters.map(|character| &**character).collect();
        Payer { group, found_items, default_recipients }
    }

    /// Returns the record of each payment that a character has gained since `previous_roster`, and that the ledger lacks.
    /// A character who is new to the roster was paid by another campaign, whose records can have the same IDs.
    pub(in crate::roster) fn recover_treasury_records(&self, previous_roster: &Self) -> Vec<TreasuryRecord> {
        let Some(mut sequence) = self.treasury_records.last().map(|record| record.sequence) else { return Vec::new() };
        let mut known_ids: BTreeSet<RecordId> = self.treasury_records.iter().map(|record| record.id).collect();
        let (mut records, mut payers) = (Vec::new(), None);
        // A merge appends new characters, and keeps the others in order.
        for (recipient, previous_recipient) in self.characters.iter().zip(&previous_roster.characters) {
            let previous_ids: BTreeSet<RecordId> =
                previous_recipient.journal.entries().iter().filter_map(Entry::treasury_record_id).collect();
            for entry in recipient.journal.entries() {
                let is_unknown = |id: &RecordId| !known_ids.contains(id) && !previous_ids.contains(id);
                let Some(record_id) = entry.treasury_record_id().filter(is_unknown) else { continue };
                let payers = payers.get_or_insert_with(|| self.list_payers());
                if let Some(record) = payers.iter().find_map(|payer| payer.find_record(record_id, recipient, entry)) {
                    sequence = sequence.saturating_add(1);
                    known_ids.insert(record_id);
                    records.push(TreasuryRecord { sequence, ..record });
                }
            }
        }
        records
    }

    fn list_payers(&self) -> Vec<Payer<'_>> {
        let group_ids: BTreeSet<_> = self.treasury_records.iter().map(TreasuryRecord::group_id).collect();
        group_ids.into_iter().filter_map(|id| self.get_group(id)).map(|group| self.build_payer(group)).collect()
    }
}
