//! Rolls the magic items of a character who starts above level 1.

use crate::base::{Gold, ItemName, Money, SpellName};
use crate::character::stats::movement::sum_weights;
use crate::character::{CharacterView, Gear, Loadout};
use crate::dice::{Dice, SeededRng};
use crate::rules::{ArmourConflict, MagicCategory, MagicItem};

/// A magic item that the character can use.
struct Candidate<'a> {
    name: &'a ItemName,
    magic_item: &'a MagicItem,
    /// The index of the ordinary weapon, armour or shield that it replaces.
    replaced_index: Option<usize>,
}

/// Returns the highest bonus of `magic_item` whose value is at most `max_value`, which is 0 for an item with no bonus.
/// Returns `None` if it always exceeds `max_value`.
fn find_max_bonus(magic_item: &MagicItem, max_value: Money) -> Option<i8> {
    let bonuses = magic_item.iter_bonuses().chain(magic_item.bonus_weights.is_empty().then_some(0));
    bonuses.filter(|bonus| magic_item.get_value(*bonus).unwrap_or_default() <= max_value).max()
}

impl CharacterView<'_> {
    /// Rolls once for each magic item category of the character's class groups, and equips the results in `loadout`.
    pub fn roll_magic_items(&self, loadout: &mut Loadout, rng: &mut SeededRng) {
        let rules = &self.rules.generation.magic;
        if !self.is_levelled() || self.state.level < rules.min_level {
            return;
        }
        self.add_protection(loadout, rng);
        let percent = i64::from(rules.percent_per_level) * self.state.level.get();
        let mut rolled_categories = Vec::new();
        for (_, group) in rules.groups.iter().filter(|(name, _)| self.class_rules.is_in_group(name)) {
            for category in &group.categories {
                if rolled_categories.contains(category) {
                    continue;
                }
                rolled_categories.push(*category);
                for category in std::iter::once(category).chain(group.fallbacks.get(category)) {
                    if rng.roll_dice(Dice::D100).value() <= percent && self.add_magic_item(*category, loadout, rng) {
                        break;
                    }
                }
            }
        }
    }

    fn compute_max_item_value(&self) -> Money {
        let level = self.state.level.get();
        Gold::new(i64::from(self.rules.generation.magic.max_gold_factor) * level * level).into()
    }

    /// Gives a high-level NPC with no armour or martial arts the protective item of the rules.
    fn add_protection(&self, loadout: &mut Loadout, rng: &mut SeededRng) {
        let protection = &self.rules.generation.magic.protection;
        let is_eligible = self.state.is_npc
            && self.state.level >= protection.min_level
            && self.class_rules.adventuring.martial_arts().is_none()
            && !self.has_worn_armour(loadout);
        let entry = self.rules.magic_items.get_key_value(&protection.item).filter(|_| is_eligible);
        let max_value = self.compute_max_item_value().percent(protection.value_percent.into());
        if let Some(candidate) = entry.and_then(|(name, magic_item)| self.build_candidate(name, magic_item, loadout))
            && let Some(bonus) = find_max_bonus(candidate.magic_item, max_value)
        {
            self.equip_candidate(&candidate, bonus, loadout, rng);
        }
    }

    fn has_worn_armour(&self, loadout: &Loadout) -> bool {
        let worn_items = loadout.gear.iter().filter(|gear| gear.is_worn());
        worn_items.filter_map(|gear| gear.lookup_item(self.rules)).any(|(_, item)| item.is_wearable())
    }

    /// Draws one usable item of `category` into `loadout`. Returns `false` if there is none.
    fn add_magic_item(&self, category: MagicCategory, loadout: &mut Loadout, rng: &mut SeededRng) -> bool {
        let (item_weights, max_value) = (&self.rules.generation.magic.item_weights, self.compute_max_item_value());
        let candidates: Vec<(Candidate<'_>, i8)> = (self.rules.magic_items.iter())
            .filter(|(_, magic_item)| magic_item.category == category)
            .filter_map(|(name, magic_item)| {
                self.build_candidate(name, magic_item, loadout).zip(find_max_bonus(magic_item, max_value))
            })
            .collect();
        let weights: Vec<f64> = candidates
            .iter()
            .map(|(candidate, _)| item_weights.get(candidate.name).copied().unwrap_or(1).into())
            .collect();
        let Some((candidate, max_bonus)) = rng.choose_weighted_index(&weights).and_then(|index| candidates.get(index))
        else {
            return false;
        };
        let bonus = candidate.magic_item.roll_bonus(rng).min(*max_bonus);
        self.equip_candidate(candidate, bonus, loadout, rng);
        true
    }

    /// Returns `None` unless the class can use `magic_item`, and it is of use with the gear in `loadout`.
    fn build_candidate<'a>(
        &self,
        name: &'a ItemName,
        magic_item: &'a MagicItem,
        loadout: &Loadout,
    ) -> Option<Candidate<'a>> {
        let find_row = |names: &[ItemName]| {
            loadout.gear.iter().position(|gear| {
                gear.is_on_person()
                    && names.iter().any(|name| **name == gear.name)
                    && !gear.is_magic(self.rules)
                    && !gear.is_consumable(self.rules)
            })
        };
        let is_redundant = loadout.gear.iter().filter_map(|gear| gear.lookup_magic_item(self.rules)).any(
            |(owned_name, owned_item)| {
                owned_name == name
                    || !magic_item.stacking_group.is_empty() && owned_item.stacking_group == magic_item.stacking_group
            },
        );
        let is_cancelled =
            magic_item.armour_conflict == Some(ArmourConflict::ArmourOrShield) && self.has_worn_armour(loadout);
        let lacks_weapon =
            !magic_item.granted_proficiencies.is_empty() && find_row(&magic_item.granted_proficiencies).is_none();
        let lacks_spells = *name == self.rules.generation.magic.spell_scroll && self.build_spell_groups().is_empty();
        if !magic_item.is_usable_by(&self.state.classes)
            || is_redundant
            || is_cancelled
            || lacks_weapon
            || lacks_spells
            || self.would_encumber(loadout, magic_item.weight_pounds)
        {
            return None;
        }
        let base_items =
            if magic_item.is_enchantment() { &magic_item.enchanted_items } else { magic_item.base_item.as_slice() };
        let replaced_index = if base_items.is_empty() { None } else { Some(find_row(base_items)?) };
        Some(Candidate { name, magic_item, replaced_index })
    }

    /// Returns `true` if adding `pounds` to `loadout` would reduce movement.
    fn would_encumber(&self, loadout: &Loadout, pounds: u16) -> bool {
        let get_multiplier = |extra_pounds: f64| {
            let weights = loadout.gear.iter().filter(|gear| gear.is_on_person()).map(Gear::total_weight);
            self.get_move_multiplier(self.build_load(sum_weights(weights.chain([extra_pounds]))))
        };
        pounds > 0 && get_multiplier(pounds.into()) != get_multiplier(0.0)
    }

    fn equip_candidate(&self, candidate: &Candidate<'_>, magic_bonus: i8, loadout: &mut Loadout, rng: &mut SeededRng) {
        let mut gear = Gear { magic_bonus, ..Gear::from_magic_item(self.rules, candidate.name, candidate.magic_item) };
        gear.roll_properties(self.rules, rng);
        if *candidate.name == self.rules.generation.magic.spell_scroll {
            self.assign_scroll_spell(&mut gear, rng);
        }
        match candidate.replaced_index.and_then(|index| loadout.gear.get_mut(index)) {
            Some(row) if candidate.magic_item.is_enchantment() => (row.magic_bonus, row.count) = (magic_bonus, 1),
            Some(row) => *row = Gear { location: row.location, ..gear },
            None => {
                loadout.add_gear(self.rules, gear);
            }
        }
    }

    /// Names on `scroll` one recommended spell that the character can cast, and values it by the spell's level.
    fn assign_scroll_spell(&self, scroll: &mut Gear, rng: &mut SeededRng) {
        let groups = self.build_spell_groups();
        let Some(group) = rng.choose(&groups) else { return };
        let recommended_spells = self.rules.spell_lists.get(group.list).map_or(&[][..], |list| &list.recommended);
        let spells: Vec<&SpellName> = group
            .available
            .iter()
            .filter(|name| recommended_spells.contains(name) && !self.is_spell_avoided(name))
            .collect();
        let Some(spell) = rng.choose(&spells).copied().or(group.available.first()) else { return };
        scroll.value = scroll.compute_value(self.rules, 1).map(|value| value.times(group.level.get()));
        scroll.description = format!("Casts {spell}, a level {} {} spell, once.", group.level, group.list);
        scroll.name = format!("{} ({spell})", scroll.name);
    }
}
