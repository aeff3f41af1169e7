//! Equipment editing. The wizard, the Inventory tab and the generator each edit a [`Loadout`], and
//! [`CharacterView::apply_loadout`] converts the difference into journal entries.

use serde::{Deserialize, Serialize};

use super::{Gear, GearLocation, ProficiencyLevel, matches_weapon};
use crate::base::{ItemName, Money, Result, SkillName, UnknownFields};
use crate::character::entry::Proficiency;
use crate::character::{Character, CharacterView, Entry};
use crate::rules::{Item, Rules};

/// The target gear and proficiencies, and the net cost of the change.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Loadout {
    pub gear: Vec<Gear>,
    #[serde(rename = "proficient")]
    pub proficiencies: Vec<SkillName>,
    #[serde(rename = "specialised")]
    pub specialisation: Option<SkillName>,
    /// The net cost. Negative if sales exceed purchases.
    #[serde(rename = "spent")]
    pub net_cost: Money,
}

/// Returns `true` if both items are armour or both are shields, which cannot be worn together.
fn is_same_wear_slot(item: &Item, other_item: &Item) -> bool {
    item.as_armour().is_some() && other_item.as_armour().is_some()
        || item.as_shield().is_some() && other_item.as_shield().is_some()
}

impl Loadout {
    /// Adds `gear` at no cost and returns its index. A non-wearable item stacks with an identical entry, and a wearable
    /// item is worn if [`Self::should_wear`] accepts it.
    pub fn add_gear(&mut self, rules: &Rules, gear: Gear) -> usize {
        let is_wearable = gear.is_wearable(rules);
        if !is_wearable && let Some(index) = self.gear.iter().position(|row| gear.can_stack_with(row)) {
            self.gear[index].count = self.gear[index].count.saturating_add(gear.count);
            return index;
        }
        let (index, should_wear) = (self.gear.len(), is_wearable && self.should_wear(rules, &gear));
        self.gear.push(gear);
        if should_wear {
            self.set_location(rules, index, GearLocation::Worn);
        }
        index
    }

    /// Wears the entry at `index` if it is carried and wearable, and [`Self::should_wear`] accepts it.
    pub fn wear_if_useful(&mut self, rules: &Rules, index: usize) {
        let is_useful = |gear: &Gear| gear.is_wearable(rules) && self.should_wear(rules, gear);
        if self.gear.get(index).is_some_and(|gear| gear.location == GearLocation::Carried && is_useful(gear)) {
            self.set_location(rules, index, GearLocation::Worn);
        }
    }

    /// Returns `false` if `gear` would exceed the ring limit, or if armour or a shield at least as good is worn.
    fn should_wear(&self, rules: &Rules, gear: &Gear) -> bool {
        if gear.is_ring(rules) {
            let ring_count = Gear::count_worn_rings(&self.gear, rules) + u64::from(gear.count);
            return ring_count <= rules.adventuring.max_worn_rings.into();
        }
        let Some((_, item)) = gear.lookup_item(rules) else { return true };
        let compute_ac = |gear: &Gear, item: &Item| {
            let armour_class =
                item.as_armour().map(|stats| stats.armour_class).or(item.as_shield().map(|stats| stats.armour_class));
            i64::from(armour_class.unwrap_or(0)) - i64::from(gear.magic_bonus)
        };
        !self.gear.iter().filter(|row| row.location == GearLocation::Worn).any(|row| {
            row.lookup_item(rules).is_some_and(|(_, worn_item)| {
                is_same_wear_slot(item, worn_item) && compute_ac(row, worn_item) <= compute_ac(gear, item)
            })
        })
    }

    /// Buys `gear` for its value, and returns its index.
    pub fn buy_gear(&mut self, rules: &Rules, gear: Gear) -> Result<usize> {
        let price = gear.compute_value(rules, gear.count);
        self.net_cost += price.ok_or_else(|| user_error!("{} is not for sale.", gear.display_name()))?;
        Ok(self.add_gear(rules, gear))
    }

    /// Returns the shop price of the entry at `index`, or 0 for a custom item.
    pub fn get_price(&self, rules: &Rules, index: usize) -> Money {
        let price = self.gear.get(index).and_then(|gear| gear.lookup_item(rules)?.1.compute_price(gear.count));
        price.unwrap_or_default()
    }

    /// Removes the entry at `index` and credits `price`.
    pub fn sell_item(&mut self, index: usize, price: Money) {
        if index < self.gear.len() {
            self.gear.remove(index);
            self.net_cost += -price;
        }
    }

    /// Removes the entry at `index` during character creation, refunding its full price and freeing its weapon slot.
    pub fn refund_item(&mut self, rules: &Rules, index: usize) {
        let name = self.gear.get(index).and_then(|gear| gear.lookup_item(rules)).map(|(name, _)| name);
        self.sell_item(index, self.get_price(rules, index).min(self.net_cost));
        if let Some(name) = name
            && !self.gear.iter().any(|gear| gear.lookup_item(rules).is_some_and(|(other_name, _)| other_name == name))
        {
            self.set_proficiency(rules, name, ProficiencyLevel::NotProficient);
        }
    }

    /// Sets the `location` of the entry at `index`. Wearing armour or a shield unequips the previous one.
    pub fn set_location(&mut self, rules: &Rules, index: usize, location: GearLocation) {
        let item =
            self.gear.get(index).and_then(|gear| gear.lookup_item(rules)).filter(|_| location == GearLocation::Worn);
        for (other_index, other_gear) in self.gear.iter_mut().enumerate() {
            if other_index == index {
                other_gear.location = location;
            } else if other_gear.location == GearLocation::Worn
                && item
                    .zip(other_gear.lookup_item(rules))
                    .is_some_and(|((_, item), (_, other_item))| is_same_wear_slot(item, other_item))
            {
                other_gear.location = GearLocation::Carried;
            }
        }
    }

    /// Sets the `proficiency` for `weapon`. A new specialisation replaces the existing one.
    pub fn set_proficiency(&mut self, rules: &Rules, weapon: &ItemName, proficiency: ProficiencyLevel) {
        let existing_proficiency = self
            .proficiencies
            .iter()
            .find(|existing_proficiency| matches_weapon(existing_proficiency, weapon, rules))
            .cloned();
        let Some(name) = existing_proficiency.or_else(|| weapon.parse().ok()) else { return };
        if self.specialisation.as_ref() == Some(&name) {
            self.specialisation = None;
        }
        if proficiency == ProficiencyLevel::NotProficient {
            self.proficiencies.retain(|other| *other != name);
        } else if !self.proficiencies.contains(&name) {
            self.proficiencies.push(name.clone());
        }
        if proficiency == ProficiencyLevel::Specialised {
            self.specialisation = Some(name);
        }
    }
}

impl CharacterView<'_> {
    /// Returns the current equipment as an editable loadout.
    pub fn to_loadout(&self) -> Loadout {
        Loadout {
            gear: self.character.gear.clone(),
            proficiencies: self.state.weapons.iter().cloned().collect(),
            specialisation: self.state.specialisation.clone(),
            net_cost: Money::ZERO,
        }
    }

    /// Returns the number of weapon proficiency slots, or `None` (unlimited) for a non-levelled character.
    pub fn weapon_slot_count(&self) -> Option<usize> {
        self.is_levelled().then(|| self.class_rules.weapon_slot_count(self.state.level))
    }

    /// Assigns free proficiency slots to the weapons in `loadout`, in order, skipping stored and improvised weapons.
    pub fn fill_weapon_slots(&self, loadout: &mut Loadout) {
        let gear = loadout.gear.iter().filter(|gear| gear.location != GearLocation::Stored);
        let items: Vec<_> = gear.filter_map(|gear| gear.lookup_item(self.rules)).collect();
        for (name, item) in items {
            let is_new = !loadout
                .proficiencies
                .iter()
                .any(|existing_proficiency| matches_weapon(existing_proficiency, name, self.rules));
            let has_free_slot =
                self.weapon_slot_count().is_none_or(|slot_count| loadout.proficiencies.len() < slot_count);
            let needs_slot = item.as_weapon().is_some_and(|weapon| !weapon.is_improvised);
            if is_new && has_free_slot && needs_slot && *name != self.rules.adventuring.unarmed {
                loadout.set_proficiency(self.rules, name, ProficiencyLevel::Proficient);
            }
        }
    }

    /// Returns the character with the gear of `loadout`, and journal entries for the item and proficiency changes.
    /// Returns an error if funds are insufficient, or if a proficiency has no slot or requires a course.
    pub fn apply_loadout(&self, loadout: &Loadout) -> Result<Character> {
        self.check_funds(loadout.net_cost)?;
        let mut character = Character { gear: loadout.gear.clone(), ..self.character.clone() };
        character.journal.assign_item_ids(&mut character.gear, None);
        for entry in self.build_transactions(&character.gear, loadout.net_cost)? {
            character.journal.append_entry(entry);
        }
        let mut record_entry = |build_entry: &dyn Fn(&CharacterView<'_>) -> Result<Entry>| {
            build_entry(&self.with_character(&character)).map(|entry| character.journal.append_entry(entry))
        };
        let has_new_specialisation = loadout.specialisation != self.state.specialisation;
        if has_new_specialisation && self.state.specialisation.is_some() {
            record_entry(&|view| view.build_specialisation_removal())?;
        }
        for name in self.state.weapons.iter().filter(|name| !loadout.proficiencies.contains(name)) {
            record_entry(&|view| view.build_proficiency_removal(name.clone()))?;
        }
        for name in loadout.proficiencies.iter().filter(|name| !self.state.weapons.contains(*name)) {
            let proficiency_entry = Proficiency {
                name: name.clone(),
                is_specialised: false,
                is_removed: false,
                unknown_fields: UnknownFields::new(),
            };
            record_entry(&|view| {
                if view.is_levelled() {
                    view.build_proficiency_entry(name.clone())
                } else {
                    Ok(Entry::Weapon(proficiency_entry.clone()))
                }
            })?;
        }
        if let Some(name) = loadout.specialisation.as_ref().filter(|_| has_new_specialisation) {
            record_entry(&|view| view.build_specialisation_entry(name.clone()))?;
        }
        character.validate().map(|()| character)
    }
}
