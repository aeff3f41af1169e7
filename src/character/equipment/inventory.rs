//! The inventory as a fold: each item's count is its opening count plus the journal's transactions.
//!
//! A character stores the result in `gear`, so the opening count is the stored count minus all transactions. It comes
//! from a free kit, the gear of an older file, or a manual edit. An item's charges are a second count of the same fold.

use std::collections::BTreeMap;

use crate::base::{IdAllocator, RecordId, text};
use crate::character::entry::{ItemAction, Transaction};
use crate::character::{Character, Entry, Gear, GearLocation, Journal, Loadout};
use crate::rules::Rules;

/// A count for each item ID.
pub type ItemCounts = BTreeMap<RecordId, i64>;

impl Gear {
    /// Returns the ID under which its charges are counted.
    pub(crate) fn charges_id(&self) -> RecordId {
        self.id.derive("charges")
    }

    /// Iterates over its count and its charges, if it has any, each with its ID.
    pub(crate) fn iter_counts(&self) -> impl Iterator<Item = (RecordId, u32)> {
        [(self.id, self.count)].into_iter().chain(self.charges.map(|charge_count| (self.charges_id(), charge_count)))
    }
}

fn collect_counts(rows: &[Gear]) -> ItemCounts {
    rows.iter().flat_map(Gear::iter_counts).map(|(id, count)| (id, count.into())).collect()
}

/// The counts of a fold in progress.
pub struct Inventory {
    counts: ItemCounts,
    /// The negative opening counts, from items that were bought and then removed manually. They apply last.
    manual_removals: ItemCounts,
}

impl Inventory {
    pub fn new(opening_counts: ItemCounts) -> Self {
        let (counts, manual_removals) = opening_counts.into_iter().partition(|(_, count)| *count > 0);
        Self { counts, manual_removals }
    }

    /// Applies `transaction`, and records in its `missing` map the units that exceed the available count.
    pub fn apply_transaction(&mut self, transaction: &mut Transaction) {
        transaction.missing.clear();
        self.update_emptied_rows(transaction);
        let mut shortfall = 0;
        for (index, (id, change)) in transaction.list_requested_changes().into_iter().enumerate() {
            let item_count = self.counts.entry(id).or_default();
            if change < 0 {
                shortfall = (-change - *item_count).max(0);
                *item_count += change + shortfall;
            } else {
                // A recipient lacks what the giver lacked, and the new stack of a split what its source lacked.
                if let Some(gift) = &transaction.gift {
                    shortfall = gift.withheld.get(index).copied().unwrap_or(0).into();
                }
                shortfall = shortfall.min(change);
                *item_count += change - shortfall;
            }
            if shortfall > 0 {
                transaction.missing.insert(id, shortfall as u32);
            }
        }
    }

    /// Adjusts each item of `transaction` that takes the last unit of a row with charges, which a deletion or a merge
    /// can have changed. The row is dropped, so any charges that it left behind would be lost.
    fn update_emptied_rows(&self, transaction: &mut Transaction) {
        for item in transaction.items.iter_mut().filter(|item| item.count > 0) {
            let Some(charge_count) = item.charges.filter(|_| item.count == self.get_count(item.id)) else { continue };
            let available_count = self.get_count(item.charges_id());
            match transaction.action {
                ItemAction::Sold | ItemAction::Removed => item.charges = Some(available_count),
                // A decrease is recorded as a shortfall, so that a merge can tell which version of a gift is later.
                ItemAction::Given => item.charges = Some(available_count.max(charge_count)),
                // The dose is no longer the last, so one unit remains.
                ItemAction::Used if charge_count < available_count => item.count -= 1,
                ItemAction::Used
                | ItemAction::Bought
                | ItemAction::Found
                | ItemAction::Received
                | ItemAction::Split => {}
            }
        }
    }

    /// Returns `row` with its current count and charges.
    fn update_row(&self, row: Gear) -> Gear {
        Gear { count: self.get_count(row.id), charges: row.charges.map(|_| self.get_count(row.charges_id())), ..row }
    }

    pub fn get_count(&self, id: RecordId) -> u32 {
        let item_count: i64 = [&self.counts, &self.manual_removals].iter().filter_map(|counts| counts.get(&id)).sum();
        item_count.clamp(0, u32::MAX.into()) as u32
    }

    /// Returns `rows` with their final counts, followed by the owned items that only `journals` describe. A row whose
    /// count falls to 0 is dropped.
    pub fn build_gear(&self, rows: impl IntoIterator<Item = Gear>, journals: &[&Journal]) -> Vec<Gear> {
        let mut seen_ids = IdAllocator::default();
        let recorded_items = journals
            .iter()
            .flat_map(|journal| journal.iter_transactions().rev())
            .flat_map(|transaction| &transaction.items);
        let restored_rows = recorded_items.filter(|item| self.get_count(item.id) > 0).cloned();
        let update_count = |row: Gear| {
            let item_count = self.get_count(row.id);
            (seen_ids.reserve(row.id) && (item_count > 0 || row.count == 0)).then(|| self.update_row(row))
        };
        rows.into_iter().chain(restored_rows).filter_map(update_count).collect()
    }
}

impl Journal {
    pub(crate) fn iter_transactions(&self) -> impl DoubleEndedIterator<Item = &Transaction> {
        self.entries().iter().filter_map(|entry| if let Entry::Items(items) = entry { Some(items) } else { None })
    }

    /// Assigns an ID to each row of `gear` whose ID is unassigned or a duplicate. The ID is derived from the name, so
    /// two copies that acquire the same item assign the same ID. An unnamed row derives its ID from `unnamed_hash`, if
    /// set.
    pub(crate) fn assign_item_ids(&self, gear: &mut [Gear], unnamed_hash: Option<RecordId>) {
        let mut allocator = IdAllocator::default();
        let mut new_rows: Vec<&mut Gear> = gear.iter_mut().filter(|row| !allocator.reserve(row.id)).collect();
        if new_rows.is_empty() {
            return;
        }
        for item in self.iter_transactions().flat_map(|transaction| &transaction.items) {
            allocator.reserve(item.id);
        }
        for row in &mut new_rows {
            let name = text::normalise_name(&row.name);
            let name_hash = RecordId::default().derive(&name).derive(row.magic_bonus.to_le_bytes());
            let hash = if row.name.trim().is_empty() { unnamed_hash } else { Some(name_hash) };
            row.id = hash.map(|hash| allocator.allocate(hash)).unwrap_or_default();
        }
    }
}

impl Character {
    /// Returns the non-zero opening counts.
    pub(crate) fn compute_opening_counts(&self) -> ItemCounts {
        let mut counts: ItemCounts = collect_counts(&self.gear);
        for transaction in self.journal.iter_transactions() {
            for (id, change) in transaction.list_actual_changes() {
                *counts.entry(id).or_default() -= change;
            }
        }
        counts.retain(|_, count| *count != 0);
        counts
    }

    /// Appends `entry` to the journal, and applies its items to `gear`.
    pub fn record_entry(&mut self, mut entry: Entry, rules: &Rules) {
        if let Entry::Items(transaction) = &mut entry {
            let mut inventory = Inventory::new(collect_counts(&self.gear));
            inventory.apply_transaction(transaction);
            let mut loadout = Loadout { gear: std::mem::take(&mut self.gear), ..Loadout::default() };
            for item in &transaction.items {
                let item_count = inventory.get_count(item.id);
                match loadout.gear.iter().position(|row| row.id == item.id) {
                    Some(index) if item_count == 0 => drop(loadout.gear.remove(index)),
                    Some(index) => loadout.gear[index] = inventory.update_row(std::mem::take(&mut loadout.gear[index])),
                    None if item_count == 0 => {}
                    None => {
                        loadout.gear.push(inventory.update_row(item.clone()));
                        if item.location == GearLocation::Worn {
                            loadout.set_location(rules, loadout.gear.len() - 1, GearLocation::Worn);
                        }
                    }
                }
            }
            self.gear = loadout.gear;
        }
        self.journal.append_entry(entry);
    }
}
