//! Builds the edits that change a treasury and its recipients together.

use std::collections::BTreeSet;

use super::{Loot, Treasury, TreasuryAction, TreasuryRecord, TreasuryShare};
use crate::base::{IdAllocator, Money, RecordId, Result, UnknownFields, check_range, stable_hash, text};
use crate::character::entry::{ItemAction, SessionLabel};
use crate::character::{Character, CharacterId, Entry, Gear, ShareFraction};
use crate::dice::SeededRng;
use crate::roster::{Correction, Edit, Group, Roster};

/// The maximum count, in one find, of an item whose properties are rolled.
const MAX_ROLLED_UNITS: i64 = 20;

/// The sale of `count` units of one item in a treasury.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Sale {
    pub item_id: RecordId,
    pub count: u32,
    /// The price of all the units.
    pub price: Money,
}

/// Sales from a treasury, followed by a split of their proceeds and of `coins`.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct SplitRequest {
    pub sales: Vec<Sale>,
    /// The part of the treasury's coins to split.
    pub coins: Money,
    /// If empty, the proceeds stay in the treasury.
    pub recipient_ids: BTreeSet<CharacterId>,
}

impl SplitRequest {
    pub fn compute_total(&self) -> Money {
        self.coins + self.sales.iter().map(|sale| sale.price).sum()
    }
}

/// Divides `total` among `recipients`, rounding each share down. A henchman takes half a share, and a share of 0 is
/// omitted.
pub fn compute_shares(total: Money, recipients: &[&Character]) -> Vec<TreasuryShare> {
    let fraction = ShareFraction::from_recipients(recipients.iter().copied());
    let build_share = |recipient: &&Character| {
        TreasuryShare::new(recipient, Money::new(fraction.for_character(recipient).apply_to(total.get())))
    };
    recipients.iter().map(build_share).filter(|share| share.money > Money::ZERO).collect()
}

impl TreasuryShare {
    pub(super) fn new(recipient: &Character, money: Money) -> Self {
        let name = recipient.display_name();
        Self { character_id: recipient.id, name, money, is_returned: false, unknown_fields: UnknownFields::new() }
    }
}

/// Accumulates the new records of one edit.
pub struct TransferBuilder<'a> {
    roster: &'a Roster,
    group: &'a Group,
    session: Option<SessionLabel>,
    allocator: IdAllocator,
    pub records: Vec<TreasuryRecord>,
}

impl<'a> TransferBuilder<'a> {
    pub fn new(roster: &'a Roster, group: &'a Group, session: Option<SessionLabel>) -> Self {
        let mut allocator = IdAllocator::default();
        for record in roster.treasury_records() {
            allocator.reserve(record.id);
        }
        Self { roster, group, session, allocator, records: Vec::new() }
    }

    /// Adds a record, and returns its ID.
    pub fn add_record(
        &mut self,
        action: TreasuryAction,
        money: Money,
        item: Option<Gear>,
        shares: Vec<TreasuryShare>,
    ) -> Result<RecordId> {
        let previous_record = self.records.last().or(self.roster.treasury_records().last());
        let mut record = TreasuryRecord {
            id: RecordId::default(),
            sequence: previous_record.map_or(1, |record| record.sequence.saturating_add(1)),
            group: self.group.saved_name(),
            action,
            money,
            item,
            shares,
            session: self.session.clone(),
            unknown_fields: UnknownFields::new(),
        };
        let id = self.allocator.allocate(record.compute_content_hash());
        record.id = id;
        if let Some(item) = record.item.as_mut().filter(|_| action == TreasuryAction::Found) {
            item.id = id;
            // The seed is the same in two copies of a campaign, so both roll the same charges for the same find.
            let member_id = self.group.characters(self.roster).map(|member| u64::from(member.id)).min();
            let seed = stable_hash(member_id.unwrap_or(0), id.to_string().as_bytes());
            item.roll_properties(self.roster.rules(), &mut SeededRng::from_seed(seed));
        }
        record.validate()?;
        self.records.push(record);
        Ok(id)
    }

    pub fn add_loot(&mut self, loot: Loot) -> Result<()> {
        if loot.coins > Money::ZERO {
            self.add_record(TreasuryAction::Found, loot.coins, None, Vec::new())?;
        }
        for item in loot.items {
            // Each unit of an item with charges or a rolled bonus has its own values, and therefore its own record.
            let magic_item = item.lookup_magic_item(self.roster.rules()).map(|(_, magic_item)| magic_item);
            let is_rolled =
                magic_item.is_some_and(|rules| rules.charges.is_some() || !rules.rolled_modifiers.is_empty());
            let (record_count, count) =
                if is_rolled || item.charges.is_some() { (item.count, 1) } else { (1, item.count) };
            check_range(
                &format!("The count of {}", text::truncate_for_message(&item.name)),
                record_count,
                1..=MAX_ROLLED_UNITS,
            )?;
            for _ in 0..record_count {
                self.add_record(TreasuryAction::Found, Money::ZERO, Some(Gear { count, ..item.clone() }), Vec::new())?;
            }
        }
        Ok(())
    }

    fn into_edit(self, entries: Vec<(CharacterId, Entry)>) -> Edit {
        Edit::Batch(vec![Edit::AddTreasuryRecords(self.records), Edit::AppendEntries(entries)])
    }
}

impl Treasury {
    /// Removes and returns `count` units of the item `item_id`.
    fn take_item(&mut self, item_id: RecordId, count: u32) -> Result<Gear> {
        let item = self.items.iter_mut().find(|item| item.id == item_id);
        let item = item.ok_or_else(|| user_error!("That item is no longer in the treasury."))?;
        ensure!(count > 0, "The count must be at least 1.");
        let name = text::truncate_for_message(&item.display_name());
        ensure!(count <= item.count, "The treasury has {} of {name}, not {count}.", item.count);
        item.count -= count;
        Ok(Gear { count, ..item.clone() })
    }

    pub(in crate::roster) fn describe_change(&self, updated: &Self) -> Option<String> {
        (self != updated).then(|| format!("Treasury: {} → {}", self.format_summary(), updated.format_summary()))
    }
}

impl Roster {
    /// Builds an edit that adds `loot` to the treasury of `group`.
    pub fn build_loot_edit(&self, group: &Group, loot: Loot) -> Result<Edit> {
        ensure!(!loot.is_empty(), "Enter coins, gems or items.");
        let mut builder = TransferBuilder::new(self, group, None);
        builder.add_loot(loot)?;
        Ok(builder.into_edit(Vec::new()))
    }

    /// Builds one edit that moves `count` units of the item `item_id` from the treasury of `group` to a character.
    pub fn build_handout_edit(
        &self,
        group: &Group,
        recipient_id: CharacterId,
        item_id: RecordId,
        count: u32,
    ) -> Result<Edit> {
        let item = self.compute_treasury(group.id).take_item(item_id, count)?;
        let recipient = self.find_view(recipient_id)?;
        let mut entry = recipient.build_purchase(item.clone(), Money::ZERO)?;
        if let Entry::Items(transaction) = &mut entry {
            transaction.action = ItemAction::Received;
        }
        let mut builder = TransferBuilder::new(self, group, None);
        let shares = vec![TreasuryShare::new(recipient.character, Money::ZERO)];
        let record_id = builder.add_record(TreasuryAction::Given, Money::ZERO, Some(item), shares)?;
        Ok(builder.into_edit(vec![(recipient_id, entry.with_treasury_record(record_id))]))
    }

    /// Returns the members of `group` who share in a split by default, which excludes the dead and the retired.
    pub fn collect_default_recipients(&self, group: &Group) -> BTreeSet<CharacterId> {
        group.characters(self).filter(|member| self.view(member).is_active()).map(|member| member.id).collect()
    }

    /// Builds one edit that makes the sales of `request` and pays its shares. The remainder stays in the treasury.
    pub fn build_split_edit(&self, group: &Group, request: &SplitRequest) -> Result<Edit> {
        let (mut treasury, mut builder) = (self.compute_treasury(group.id), TransferBuilder::new(self, group, None));
        for sale in &request.sales {
            let item = treasury.take_item(sale.item_id, sale.count)?;
            builder.add_record(TreasuryAction::Sold, sale.price, Some(item), Vec::new())?;
        }
        let (coins, available_coins) = (request.coins, treasury.coins.max(Money::ZERO));
        ensure!(coins >= Money::ZERO, "The coins to split must not be negative.");
        ensure!(coins <= available_coins, "The treasury has {available_coins}, not {coins}.");
        let recipients: Vec<&Character> =
            group.characters(self).filter(|member| request.recipient_ids.contains(&member.id)).collect();
        let (shares, mut entries) = (compute_shares(request.compute_total(), &recipients), Vec::new());
        if !shares.is_empty() {
            let record_id = builder.add_record(TreasuryAction::Split, Money::ZERO, None, shares.clone())?;
            for share in shares {
                let entry =
                    self.find_view(share.character_id)?.build_coins_entry(share.money, "Share of the treasury")?;
                entries.push((share.character_id, entry.with_treasury_record(record_id)));
            }
        }
        ensure!(!builder.records.is_empty(), "There is nothing to sell or split.");
        Ok(builder.into_edit(entries))
    }

    /// Previews deleting `record` and each recipient's entry, even if that overdraws the treasury.
    pub(in crate::roster) fn revert_treasury_record(&self, record: &TreasuryRecord) -> Result<Correction> {
        let (mut edits, mut effects) = (vec![Edit::RemoveTreasuryRecord(record.id)], Vec::new());
        for share in record.iter_paid_shares() {
            let name = text::truncate_for_message(&share.name);
            let view = self.find_view(share.character_id).map_err(|error| error.with_context(&name))?;
            let is_share_entry = |entry: &Entry| entry.treasury_record_id() == Some(record.id);
            let Some(index) = view.character.journal.entries().iter().position(is_share_entry) else { continue };
            let correction = Correction::from(view.delete_entry(index).map_err(|error| error.with_context(&name))?);
            edits.push(correction.edit);
            effects.extend(correction.effects.iter().map(|effect| format!("{name}: {effect}")));
        }
        Ok(Correction { edit: Edit::Batch(edits), effects })
    }

    /// Previews deleting the record `id` and each recipient's entry. Returns an error if a later record depends on it.
    pub fn delete_treasury_record(&self, id: RecordId) -> Result<Correction> {
        let record = self.treasury_records.iter().find(|record| record.id == id);
        let record = record.ok_or_else(|| user_error!("That record is no longer in the treasury."))?;
        let treasury = self.compute_treasury(record.group_id());
        let new_treasury =
            Treasury::from_records(self.iter_treasury_records(record.group_id()).filter(|other| other.id != id));
        ensure!(
            new_treasury.coins >= treasury.coins.min(Money::ZERO),
            "Its coins have since been split. Delete that split first."
        );
        ensure!(
            record.compute_count_change() <= 0 || new_treasury.overdrawn_items.iter().all(|item| item.id != id),
            "Its item has since been given or sold. Delete that record first."
        );
        let mut correction = self.revert_treasury_record(record)?;
        correction.effects.extend(treasury.describe_change(&new_treasury));
        Ok(correction)
    }

    /// Describes how deleting `entry`, of the character `owner_id`, changes a treasury.
    pub(in crate::roster) fn describe_returned_share(&self, owner_id: CharacterId, entry: &Entry) -> Option<String> {
        let record_id = entry.treasury_record_id()?;
        let record = self.treasury_records.iter().find(|record| record.id == record_id)?;
        let share = record.iter_paid_shares().find(|share| share.character_id == owner_id)?;
        let goods = record.item.as_ref().map_or_else(|| share.money.to_string(), Gear::format_summary);
        Some(format!("Returned to the treasury: {}", text::truncate_for_message(&goods)))
    }
}
