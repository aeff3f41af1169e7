//! Purchases, sales, gifts and uses. Each is one journal entry that holds both its coins and its items.

use std::collections::BTreeMap;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::{Gear, GearLocation};
use crate::base::{Gold, Money, RecordId, Result, UnknownFields, check_range, is_default, limits, text};
use crate::character::entry::SessionLabel;
use crate::character::{Character, CharacterId, CharacterView, Entry};

/// The maximum number of items that a heading names.
const MAX_HEADING_ITEMS: usize = 3;

/// The kind of item transaction.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum ItemAction {
    Bought,
    Found,
    Received,
    Sold,
    Used,
    Removed,
    Given,
    /// Moves units from the first item to the second.
    Split,
}

impl ItemAction {
    /// Returns 1 if the action adds items to the inventory, and −1 if it removes them.
    pub fn sign(self) -> i64 {
        match self {
            Self::Bought | Self::Found | Self::Received => 1,
            Self::Sold | Self::Used | Self::Removed | Self::Given | Self::Split => -1,
        }
    }
}

/// The other party to a gift.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct Gift {
    /// The ID shared by the giver's entry and the recipient's entry.
    pub id: RecordId,
    pub character: CharacterId,
    /// The other character's name at the time.
    pub name: String,
    /// In the recipient's entry: the units, then the charges, that the giver no longer had after a merge.
    #[serde(default, skip_serializing_if = "is_default")]
    pub withheld: Vec<u32>,
}

/// Items gained or lost, with the coins paid or received for them.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct Transaction {
    pub action: ItemAction,
    /// A snapshot of each item, with the units and charges transferred as its `count` and `charges`.
    pub items: Vec<Gear>,
    /// Whole gold pieces: negative for a purchase, and positive for a sale.
    #[serde(default, skip_serializing_if = "is_default")]
    pub amount: Gold,
    /// The remainder in copper pieces, added to `amount`.
    #[serde(default, skip_serializing_if = "is_default")]
    pub copper: i16,
    #[serde(default, skip_serializing_if = "is_default")]
    pub reason: String,
    #[serde(rename = "game", default, skip_serializing_if = "is_default")]
    pub session: Option<SessionLabel>,
    #[serde(default, skip_serializing_if = "is_default")]
    pub gift: Option<Gift>,
    /// The treasury record that gave these items.
    #[serde(rename = "treasury", default, skip_serializing_if = "is_default")]
    pub treasury_record_id: Option<RecordId>,
    /// By item ID, the units that were no longer owned after a deletion or a merge. A sale earns nothing for them.
    #[serde(default, skip_serializing_if = "is_default")]
    pub missing: BTreeMap<RecordId, u32>,
    #[serde(flatten)]
    pub unknown_fields: UnknownFields,
}

fn format_item(item: &Gear, count: u32) -> String {
    let name = if item.name.trim().is_empty() { "an unnamed item" } else { &item.name };
    let gear = Gear { name: name.to_owned(), count, magic_bonus: item.magic_bonus, ..Gear::default() };
    match item.format_charges() {
        Some(charges) if count == 0 => format!("{charges} of {}", gear.display_name()),
        _ => gear.format_summary(),
    }
}

impl Transaction {
    /// Creates a transaction. `price` is for all of `items`, and is not negative.
    pub fn new(action: ItemAction, items: Vec<Gear>, price: Money) -> Self {
        let mut transaction = Self {
            action,
            items,
            amount: Gold::ZERO,
            copper: 0,
            reason: String::new(),
            session: None,
            gift: None,
            treasury_record_id: None,
            missing: BTreeMap::new(),
            unknown_fields: UnknownFields::new(),
        };
        transaction.set_price(price);
        transaction
    }

    /// Returns the agreed price of all the items.
    pub fn price(&self) -> Money {
        (Money::from(self.amount) + Money::new(self.copper.into())).times(-self.action.sign())
    }

    pub(in crate::character) fn set_price(&mut self, price: Money) {
        let money = price.times(-self.action.sign());
        (self.amount, self.copper) = (money.to_gold(), money.copper_remainder());
    }

    /// Returns the change to the purse, which excludes the share of any missing units.
    pub fn to_money(&self) -> Money {
        let unit_count: i128 = self.items.iter().map(|item| i128::from(item.count)).sum();
        let count_moved = |item: &Gear| i128::from(item.count.saturating_sub(self.get_missing_count(item.id)));
        let moved_count: i128 = self.items.iter().map(count_moved).sum();
        let price = i128::from(self.price().get());
        let paid = (price * moved_count).checked_div(unit_count).unwrap_or(price);
        Money::new(paid as i64).times(-self.action.sign())
    }

    fn get_missing_count(&self, id: RecordId) -> u32 {
        self.missing.get(&id).copied().unwrap_or(0)
    }

    /// Returns the change to each item count and charge count, by ID, if nothing is missing.
    pub(in crate::character) fn list_requested_changes(&self) -> Vec<(RecordId, i64)> {
        let mut changes = Vec::new();
        for (index, item) in self.items.iter().enumerate() {
            let sign = if self.action == ItemAction::Split && index > 0 { 1 } else { self.action.sign() };
            changes.extend(item.iter_counts().map(|(id, count)| (id, sign * i64::from(count))));
        }
        changes
    }

    /// Returns the change to each item count and charge count, by ID, excluding the missing units.
    pub fn list_actual_changes(&self) -> Vec<(RecordId, i64)> {
        let mut changes = self.list_requested_changes();
        for (id, change) in &mut changes {
            *change = change.signum() * (change.abs() - i64::from(self.get_missing_count(*id))).max(0);
        }
        changes
    }

    /// Returns the missing amount of each of [`Self::list_requested_changes`], or an empty list if nothing is missing.
    pub(crate) fn list_shortfall(&self) -> Vec<u32> {
        let changes = if self.missing.is_empty() { Vec::new() } else { self.list_requested_changes() };
        changes.into_iter().map(|(id, _)| self.get_missing_count(id)).collect()
    }

    /// Returns the transaction without the amounts that a replay recalculates for an item with charges.
    pub(in crate::character) fn without_recalculated_amounts(&self) -> Self {
        let mut transaction = self.clone();
        for item in transaction.items.iter_mut().filter(|item| item.charges.is_some()) {
            match self.action {
                ItemAction::Sold | ItemAction::Removed | ItemAction::Given | ItemAction::Received => {
                    item.charges = None;
                }
                ItemAction::Used => item.count = 0,
                ItemAction::Bought | ItemAction::Found | ItemAction::Split => {}
            }
        }
        transaction
    }

    /// Returns the items that descriptions name. A split names only its source.
    fn described_items(&self) -> &[Gear] {
        if self.action == ItemAction::Split { self.items.get(..1).unwrap_or_default() } else { &self.items }
    }

    fn format_items(&self) -> impl Iterator<Item = String> {
        self.described_items().iter().map(|item| format_item(item, item.count))
    }

    /// Formats as `Bought Torch ×3` or `Gave Dagger to Ann`.
    pub(in crate::character) fn format_heading(&self) -> String {
        let items = if self.items.len() > MAX_HEADING_ITEMS {
            "equipment".to_owned()
        } else {
            text::format_list(self.format_items().map(|item| text::truncate_for_message(&item)))
        };
        let default_party = if self.treasury_record_id.is_some() { "the treasury" } else { "someone" };
        let other_party = self.gift.as_ref().map_or(default_party, |gift| &gift.name);
        match self.action {
            ItemAction::Bought => format!("Bought {items}"),
            ItemAction::Found => format!("Found {items}"),
            ItemAction::Received => format!("Received {items} from {other_party}"),
            ItemAction::Sold => format!("Sold {items}"),
            ItemAction::Used => format!("Used {items}"),
            ItemAction::Removed => format!("Removed {items}"),
            ItemAction::Given => format!("Gave {items} to {other_party}"),
            ItemAction::Split => format!("Split off {items}"),
        }
    }

    pub(in crate::character) fn format_lines(&self) -> Vec<String> {
        let items = text::join(self.format_items(), "; ");
        let mut lines = vec![if self.price() == Money::ZERO {
            format!("{items}.")
        } else if self.items.len() <= MAX_HEADING_ITEMS {
            format!("{}.", self.to_money().format_signed())
        } else {
            format!("{items}: {}.", self.to_money().format_signed())
        }];
        for item in self.described_items() {
            if let Some(missing_count) = self.missing.get(&item.id) {
                lines.push(format!("No longer owned by then: {}.", format_item(item, *missing_count)));
            }
        }
        lines.extend((!self.reason.is_empty()).then(|| self.reason.clone()));
        lines
    }
}

/// Returns an error if `price` is negative or exceeds the limit.
pub(in crate::character) fn check_price(price: Money) -> Result<()> {
    ensure!(price >= Money::ZERO, "The price must not be negative.");
    check_range("The price", price.to_gold(), 0..=limits::MAX_AMOUNT)
}

impl CharacterView<'_> {
    pub(super) fn check_funds(&self, cost: Money) -> Result<()> {
        let purse = self.state.purse;
        ensure!(cost <= purse.max(Money::ZERO), "Not enough money: the cost is {cost}, and the purse has {purse}.");
        Ok(())
    }

    /// Builds a transaction that adds `gear`, stacking or wearing it as the shop does.
    fn build_acquisition(&self, action: ItemAction, gear: Gear, price: Money) -> Result<Transaction> {
        ensure!(!gear.name.trim().is_empty(), "An item name is required.");
        ensure!(gear.count > 0, "The count must be at least 1.");
        gear.validate()?;
        let (mut loadout, count) = (self.to_loadout(), gear.count);
        let index = loadout.add_gear(self.rules, Gear { id: RecordId::default(), ..gear });
        self.character.journal.assign_item_ids(&mut loadout.gear, None);
        let mut row = Gear { count, ..loadout.gear[index].clone() };
        if row.is_worn() && !self.can_wear_without_penalty(&row, loadout.gear) {
            row.location = GearLocation::Carried;
        }
        Ok(Transaction::new(action, vec![row], price))
    }

    /// Returns `false` if the class disallows `row`, or if `new_gear`, in which it is worn, gives a worse AC.
    fn can_wear_without_penalty(&self, row: &Gear, new_gear: Vec<Gear>) -> bool {
        let character = Character { gear: new_gear, ..self.character.clone() };
        row.lookup_item(self.rules).is_none_or(|(name, item)| self.get_item_warning(name, item).is_none())
            && self.with_character(&character).compute_armour_class().value <= self.compute_armour_class().value
    }

    pub(super) fn find_gear(&self, item_id: RecordId) -> Result<&Gear> {
        let row = self.character.gear.iter().find(|row| row.id == item_id);
        row.ok_or_else(|| user_error!("That item is no longer in the inventory."))
    }

    /// Builds a transaction that removes `count` units of the owned item `item_id`.
    pub(super) fn build_disposal(
        &self,
        action: ItemAction,
        item_id: RecordId,
        count: u32,
        price: Money,
    ) -> Result<Transaction> {
        let row = self.find_gear(item_id)?;
        ensure!(count > 0, "The count must be at least 1.");
        ensure!(
            count <= row.count,
            "{} has {} of {}, not {count}.",
            text::truncate_for_message(&self.character.display_name()),
            row.count,
            text::truncate_for_message(&row.display_name())
        );
        Ok(Transaction::new(action, vec![row.to_portion(count)], price))
    }

    /// Builds an entry that buys `gear` for `price` in total. A `price` of 0 makes it loot.
    pub fn build_purchase(&self, gear: Gear, price: Money) -> Result<Entry> {
        check_price(price)?;
        self.check_funds(price)?;
        let action = if price == Money::ZERO { ItemAction::Found } else { ItemAction::Bought };
        self.build_acquisition(action, gear, price).map(Entry::Items)
    }

    /// Builds an entry that sells `count` units of the item `item_id` for `price` in total.
    pub fn build_sale(&self, item_id: RecordId, count: u32, price: Money) -> Result<Entry> {
        check_price(price)?;
        self.build_disposal(ItemAction::Sold, item_id, count, price).map(Entry::Items)
    }

    /// Builds an entry that discards `count` units of the item `item_id`.
    pub fn build_removal(&self, item_id: RecordId, count: u32) -> Result<Entry> {
        self.build_disposal(ItemAction::Removed, item_id, count, Money::ZERO).map(Entry::Items)
    }

    /// Builds an entry that moves `count` units of the item `item_id` to `location`. They join an identical stack
    /// there, or else form a new one.
    pub fn build_split(&self, item_id: RecordId, count: u32, location: GearLocation) -> Result<Entry> {
        let mut transaction = self.build_disposal(ItemAction::Split, item_id, count, Money::ZERO)?;
        let mut portion = Gear { id: RecordId::default(), location, ..transaction.items[0].clone() };
        ensure!(portion.charges.is_none(), "An item with charges cannot be split.");
        let mut rows = self.character.gear.clone();
        if let Some(stack) = rows.iter().find(|row| row.id != item_id && portion.can_stack_with(row)) {
            portion.id = stack.id;
        } else {
            rows.push(portion);
            self.character.journal.assign_item_ids(&mut rows, Some(item_id));
            portion = rows.swap_remove(rows.len() - 1);
        }
        transaction.items.push(portion);
        Ok(Entry::Items(transaction))
    }

    /// Builds the giver's entry and the recipient's for a gift of `count` units of the item `item_id`.
    pub fn build_gift(&self, recipient: &Character, item_id: RecordId, count: u32) -> Result<[Entry; 2]> {
        ensure!(recipient.id != self.character.id, "The giver and the recipient must be different characters.");
        let giver_transaction = self.build_disposal(ItemAction::Given, item_id, count, Money::ZERO)?;
        let gear = Gear { location: GearLocation::Carried, ..giver_transaction.items[0].clone() };
        let recipient_transaction =
            self.with_character(recipient).build_acquisition(ItemAction::Received, gear, Money::ZERO)?;
        let latest_entry_id = self.character.journal.stamps().last().map(|stamp| stamp.id);
        let id = RecordId::from_content(&(latest_entry_id, recipient.id, &giver_transaction));
        Ok([(giver_transaction, recipient), (recipient_transaction, self.character)].map(
            |(transaction, other_party)| {
                let gift =
                    Gift { id, character: other_party.id, name: other_party.display_name(), withheld: Vec::new() };
                Entry::Items(Transaction { gift: Some(gift), ..transaction })
            },
        ))
    }

    /// Builds the entries that turn the current counts into those of `gear`, for `net_cost` in total. A row without an
    /// ID gets no entry.
    pub(super) fn build_transactions(&self, gear: &[Gear], net_cost: Money) -> Result<Vec<Entry>> {
        let list_excess = |rows: &[Gear], other_rows: &[Gear]| -> Vec<Gear> {
            let other_counts: BTreeMap<RecordId, u32> = other_rows.iter().map(|row| (row.id, row.count)).collect();
            let to_excess = |row: &Gear| {
                let excess_count = row.count.saturating_sub(other_counts.get(&row.id).copied().unwrap_or(0));
                (excess_count > 0 && !row.id.is_unassigned()).then(|| row.to_portion(excess_count))
            };
            rows.iter().filter_map(to_excess).collect()
        };
        let (gained_items, lost_items) =
            (list_excess(gear, &self.character.gear), list_excess(&self.character.gear, gear));
        let (cost, proceeds) = (net_cost.max(Money::ZERO), (-net_cost).max(Money::ZERO));
        let gain_action = if cost > Money::ZERO { ItemAction::Bought } else { ItemAction::Found };
        let loss_action = if proceeds > Money::ZERO {
            ItemAction::Sold
        } else if lost_items.iter().all(|item| self.is_consumable(item)) {
            ItemAction::Used
        } else {
            ItemAction::Removed
        };
        let mut entries = Vec::new();
        for (action, items, price) in [(loss_action, lost_items, proceeds), (gain_action, gained_items, cost)] {
            check_price(price)?;
            if !items.is_empty() {
                entries.push(Entry::Items(Transaction::new(action, items, price)));
            } else if price > Money::ZERO {
                entries.push(self.build_coins_entry(price.times(-action.sign()), "Equipment")?);
            }
        }
        Ok(entries)
    }
}
