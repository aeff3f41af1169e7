//! Lists magic items and supplies, and uses one.

use super::properties::GearKind;
use super::transaction::{ItemAction, Transaction};
use super::{Gear, GearLocation};
use crate::base::{HitPoints, Level, Money, RecordId, Result, text};
use crate::character::{CharacterView, Effect, Entry, Health, RollReport};
use crate::dice::{DiceSource, DieFace, Roll, RollContext, RollKind};

/// An inventory row, for display.
#[derive(Clone, Debug, PartialEq)]
pub struct ItemSummary {
    pub item_id: RecordId,
    /// The name with any magic bonus.
    pub name: String,
    pub kind: GearKind,
    pub location: GearLocation,
    pub count: u32,
    pub charges: Option<u32>,
    /// The description and the item's own modifiers. It can be empty.
    pub description: String,
}

impl ItemSummary {
    /// Returns the charges left or, for an item without charges, the count.
    pub fn remaining_use_count(&self) -> u32 {
        self.charges.unwrap_or(self.count)
    }
}

/// The outcome of using an item once. `Edit::use_item` applies it.
#[derive(Clone, Debug, PartialEq)]
pub struct ItemUse {
    pub entry: Entry,
    /// The item's name with any magic bonus.
    pub name: String,
    pub healing_roll: Option<Roll>,
    /// The HP restored, which is less than the roll if it reaches the maximum.
    pub healed_hit_points: HitPoints,
    /// The effect that the use starts.
    pub effect: Option<Effect>,
    /// A non-blocking warning if the class cannot use the item.
    pub warning: Option<String>,
}

impl ItemUse {
    /// Returns the healing roll for the roll log, if there is one. `faces` are its dice.
    pub fn to_roll_report(&self, faces: Vec<DieFace>) -> Option<RollReport> {
        let roll = self.healing_roll?;
        let verdict = format!("{} heals {} HP", self.name, self.healed_hit_points);
        let limit = if self.healed_hit_points.get() < roll.value() { ", up to full health" } else { "" };
        Some(RollReport { faces, total: roll.value(), verdict, explanation: format!("{roll}{limit}") })
    }

    /// Formats as `Used Potion of Healing. Healed 5 HP: 7 on 2d4+2.`, followed by any warning.
    pub fn format_summary(&self) -> String {
        let heading = format!("{}.", self.entry.format_heading());
        let healing = self.healing_roll.map(|roll| format_healing(self.healed_hit_points, roll));
        text::join([Some(heading), healing, self.warning.clone()].into_iter().flatten(), " ")
    }
}

fn format_healing(healed_hit_points: HitPoints, roll: Roll) -> String {
    format!("Healed {healed_hit_points} HP: {roll}.")
}

impl CharacterView<'_> {
    fn summarise_item(&self, gear: &Gear) -> ItemSummary {
        ItemSummary {
            item_id: gear.id,
            name: gear.display_name(),
            kind: gear.kind(self.rules),
            location: gear.location,
            count: gear.count,
            charges: gear.charges,
            description: gear.format_description(self.rules),
        }
    }

    /// Returns the owned magic items, including stored ones. Empty if the adventuring rules are disabled.
    pub fn list_magic_items(&self) -> Vec<ItemSummary> {
        let is_listed = |gear: &&Gear| self.toggles.adventuring && gear.count > 0 && gear.is_magic(self.rules);
        self.character.gear.iter().filter(is_listed).map(|gear| self.summarise_item(gear)).collect()
    }

    /// Returns `true` if `gear` is a consumable or has charges.
    pub fn is_supply(&self, gear: &Gear) -> bool {
        self.toggles.adventuring && (gear.charges.is_some() || gear.is_consumable(self.rules))
    }

    /// Returns the worn and carried supplies, ordered by kind.
    pub fn list_supplies(&self) -> Vec<ItemSummary> {
        let gear = self.character.gear.iter().filter(|gear| gear.is_on_person() && self.is_supply(gear));
        let mut supplies: Vec<ItemSummary> = gear.map(|gear| self.summarise_item(gear)).collect();
        supplies.sort_by_key(|supply| supply.kind);
        supplies
    }

    /// Builds a transaction that spends `charge_count` charges of `gear`. Each potion is destroyed with its last dose.
    fn build_charge_use(&self, gear: &Gear, charge_count: u32) -> Result<Transaction> {
        let remaining_count = gear.charges.unwrap_or(0);
        ensure!(
            charge_count <= remaining_count,
            "{} has {} left.",
            text::truncate_for_message(&gear.display_name()),
            text::format_plural(remaining_count, "charge")
        );
        let dose_dice = gear.lookup_magic_item(self.rules).and_then(|(_, magic_item)| magic_item.charges);
        let doses_per_unit = dose_dice.map_or(1, |dice| u32::try_from(dice.min_roll().value()).unwrap_or(1).max(1));
        let non_empty_count = (remaining_count - charge_count).div_ceil(doses_per_unit);
        let count = if gear.is_consumable(self.rules) { gear.count.saturating_sub(non_empty_count) } else { 0 };
        let item = Gear { count, charges: Some(charge_count), ..gear.clone() };
        Ok(Transaction::new(ItemAction::Used, vec![item], Money::ZERO))
    }

    /// Builds an entry that uses up `count` charges of the item `item_id`, or `count` units if it has no charges. It
    /// heals nothing: see [`Self::use_item`].
    pub fn build_use(&self, item_id: RecordId, count: u32) -> Result<Entry> {
        self.build_use_transaction(item_id, count).map(Entry::Items)
    }

    fn build_use_transaction(&self, item_id: RecordId, count: u32) -> Result<Transaction> {
        let gear = self.find_gear(item_id)?;
        if gear.charges.is_some() && count > 0 {
            self.build_charge_use(gear, count)
        } else {
            self.build_disposal(ItemAction::Used, item_id, count, Money::ZERO)
        }
    }

    /// Builds the effect of using `gear`: the one that the rules define, or else one with its modifiers. A potion that
    /// neither heals nor has modifiers gives a reminder.
    fn build_item_effect(&self, gear: &Gear, is_healing: bool) -> Option<Effect> {
        let name = gear.display_name();
        if let Some(effect) = gear.magic_item.as_ref().and_then(|item| self.preview_effect(item, self.state.level)) {
            let modifiers = effect.modifiers.into_iter().chain(gear.modifiers.iter().cloned()).collect();
            return Some(Effect { name, modifiers, ..effect });
        }
        // The modifiers of these already apply to a stat or an attack.
        let is_applied = self.is_active_item(gear) || gear.kind(self.rules) == GearKind::Ammunition;
        let modifiers = if is_applied { Vec::new() } else { gear.list_modifiers(self.rules) };
        let is_lasting = !modifiers.is_empty() || gear.kind(self.rules) == GearKind::Potion && !is_healing;
        is_lasting.then(|| Effect {
            name,
            modifiers: modifiers.into_iter().map(std::borrow::Cow::into_owned).collect(),
            note: gear.get_description(self.rules).to_owned(),
            ..Effect::default()
        })
    }

    /// Uses one charge or unit of the item `item_id`, and rolls any healing with `dice_source`.
    pub fn use_item(&self, item_id: RecordId, dice_source: &mut dyn DiceSource) -> Result<ItemUse> {
        self.use_item_repeatedly(item_id, 1, dice_source)
    }

    /// Like [`Self::use_item`], for `count` charges or units. Returns an error if the item heals and `count` exceeds 1.
    pub fn use_item_repeatedly(
        &self,
        item_id: RecordId,
        count: u32,
        dice_source: &mut dyn DiceSource,
    ) -> Result<ItemUse> {
        let (gear, mut transaction) = (self.find_gear(item_id)?, self.build_use_transaction(item_id, count)?);
        let name = gear.display_name();
        ensure!(
            !gear.is_magic(self.rules) || gear.charges.is_some() || gear.is_consumable(self.rules),
            "{} has no charges, and is not used up.",
            text::truncate_for_message(&name)
        );
        let healing_dice = gear.lookup_magic_item(self.rules).and_then(|(_, magic_item)| magic_item.healing);
        let mut healed_hit_points = HitPoints::ZERO;
        let healing_roll =
            healing_dice.map(|dice| dice_source.roll(RollContext::new(RollKind::Item, Level::NONE, &name), dice));
        if let Some(roll) = healing_roll {
            ensure!(count == 1, "{} heals, so it is used one at a time.", text::truncate_for_message(&name));
            ensure!(
                self.health() != Health::Dead,
                "{} is dead, and cannot be healed.",
                text::truncate_for_message(&self.character.display_name())
            );
            healed_hit_points = HitPoints::new(roll.value().max(0)).min(self.character.wounds);
            transaction.reason = format_healing(healed_hit_points, roll);
        }
        Ok(ItemUse {
            entry: Entry::Items(transaction),
            name,
            healing_roll,
            healed_hit_points,
            effect: self.build_item_effect(gear, healing_roll.is_some()),
            warning: self.get_magic_item_warning(gear),
        })
    }
}
