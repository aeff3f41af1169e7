//! Matches free text, entered without the adventuring rules or before magic items, to the races, items and spells in
//! the rules.

use super::parsing::split_magic_bonus;
use super::{Gear, GearLocation};
use crate::base::text;
use crate::character::{Character, CharacterView, TableRules};
use crate::dice::{Dice, DiceSource, SeededRng};
use crate::rules::Rules;

/// A character after catalogue matching, with a one-line description of each change.
#[derive(Clone, Debug, PartialEq)]
pub struct CatalogueMatch {
    pub character: Character,
    pub changes: Vec<String>,
}

/// Parses a weapon name with optional damage dice, as in `Dagger, d4` or `Spear (1d6)`. If the dice differ from the
/// catalogue's, it is treated as a custom weapon.
fn parse_weapon(rules: &Rules, input: &str) -> Gear {
    if let Some((name, dice)) = input.trim().trim_end_matches(')').rsplit_once([',', '(', ' '])
        && let Ok(dice) = dice.parse::<Dice>()
    {
        let gear = Gear::from_input(rules, name.trim_end_matches([',', ' ']), None);
        if gear.lookup_item(rules).and_then(|(_, item)| item.as_weapon()).is_some_and(|weapon| weapon.damage == dice) {
            return gear;
        }
    }
    Gear::from_input(rules, input, None)
}

impl Gear {
    /// Returns this row as the item or magic item that its name denotes, if it is not that already. Its own values are
    /// retained. The result needs [`Self::roll_properties`].
    pub fn find_match(&self, rules: &Rules) -> Option<Self> {
        if self.magic_item.is_some() || self.base_item.is_none() && self.lookup_item(rules).is_some() {
            return None;
        }
        let parsed_gear = Self::from_input(rules, &self.name, Some(self.count));
        let name_bonus = split_magic_bonus(self.name.trim()).1;
        if self.base_item.is_some() && parsed_gear.magic_item.is_none() {
            let mut gear = self.clone();
            gear.set_name(&self.name);
            return (self.magic_bonus == 0 && name_bonus != 0).then_some(gear);
        }
        parsed_gear.is_in_rules(rules).then(|| Self {
            name: parsed_gear.name,
            weight: if self.weight > 0.0 { self.weight } else { parsed_gear.weight },
            magic_bonus: if self.magic_bonus == 0 { parsed_gear.magic_bonus } else { self.magic_bonus },
            base_item: self.base_item.clone().or(parsed_gear.base_item),
            magic_item: parsed_gear.magic_item,
            value: self.value.or(parsed_gear.value),
            charges: self.charges.or(parsed_gear.charges),
            ..self.clone()
        })
    }
}

impl CharacterView<'_> {
    /// Returns the inventory rows whose names denote an item that they are not yet.
    pub fn list_unmatched_gear(&self) -> Vec<&Gear> {
        self.character.gear.iter().filter(|gear| gear.count > 0 && gear.find_match(self.rules).is_some()).collect()
    }

    /// Matches each row of [`Self::list_unmatched_gear`], wears what is carried and wearable, and describes the changes.
    pub fn match_gear(&self, dice_source: &mut dyn DiceSource) -> CatalogueMatch {
        let (rules, mut loadout, mut changes) = (self.rules, self.to_loadout(), Vec::new());
        for (index, existing_gear) in self.character.gear.iter().enumerate().filter(|(_, gear)| gear.count > 0) {
            let Some(mut gear) = existing_gear.find_match(rules) else { continue };
            gear.roll_properties(rules, dice_source);
            loadout.gear[index] = gear;
            loadout.wear_if_useful(rules, index);
            let name = text::truncate_for_message(&existing_gear.display_name());
            changes.push(format!("“{name}” becomes {}.", loadout.gear[index].format_summary()));
        }
        let character = Character { gear: loadout.gear, ..self.character.clone() };
        changes.extend(self.describe_defence_changes(&self.with_character(&character)));
        CatalogueMatch { character, changes }
    }

    /// Matches free-text weapons, gear and spells that have unambiguous names. The rest remain custom entries.
    fn match_free_text(&self) -> Character {
        let (rules, mut loadout) = (self.rules, self.to_loadout());
        // The preview and the edit must roll the same charges.
        let rng = &mut SeededRng::from_seed(self.character.id.into());
        for existing_gear in std::mem::take(&mut loadout.gear) {
            if let Some(mut gear) =
                existing_gear.find_match(rules).filter(|_| existing_gear.location == GearLocation::Carried)
            {
                gear.roll_properties(rules, rng);
                loadout.add_gear(rules, gear);
                continue;
            }
            let entered_name = Gear::from_input(rules, &existing_gear.name, Some(existing_gear.count));
            if entered_name.lookup_item(rules).is_none()
                || existing_gear.base_item.is_some()
                || existing_gear.location != GearLocation::Carried
            {
                loadout.gear.push(existing_gear);
                continue;
            }
            let weight = if existing_gear.weight > 0.0 { existing_gear.weight } else { entered_name.weight };
            let magic_bonus =
                if existing_gear.magic_bonus == 0 { entered_name.magic_bonus } else { existing_gear.magic_bonus };
            loadout.add_gear(rules, Gear { name: entered_name.name, weight, magic_bonus, ..existing_gear });
        }
        let mut character = self.character.clone();
        character.weapons.retain(|entered_name| {
            let gear = parse_weapon(rules, entered_name);
            let is_known = gear.lookup_item(rules).is_some();
            if is_known && !loadout.gear.iter().any(|existing_gear| existing_gear.display_name() == gear.display_name())
            {
                loadout.add_gear(rules, gear);
            }
            !is_known
        });
        character.gear = loadout.gear;
        for entered_name in std::mem::take(&mut character.spells) {
            match self.with_character(&character).lookup_class_spell(&entered_name) {
                Some(spell) => character.known_spells.push(spell),
                None => character.spells.push(entered_name),
            }
        }
        character
    }

    /// Matches the character to the catalogue under `table_rules`, which have adventuring enabled, and describes the
    /// changes.
    pub fn match_to_catalogue(&self, table_rules: TableRules<'_>) -> CatalogueMatch {
        let table_rules = TableRules { company: self.company, ..table_rules };
        let character = table_rules.view(self.character).match_free_text();
        let (matched_view, mut changes) = (table_rules.view(&character), Vec::new());
        match self.rules.lookup_race(&character.race) {
            Some((name, race)) if !race.traits.is_empty() => {
                changes.push(format!(
                    "Plays as {}: {}.",
                    text::with_article(name),
                    text::format_list(race.traits.keys())
                ));
            }
            None if !character.race.trim().is_empty() => {
                let default_race = text::with_article(&self.rules.adventuring.default_race);
                changes.push(format!(
                    "“{}” is kept as entered, and plays as {default_race}.",
                    text::truncate_for_message(&character.race)
                ));
            }
            _ => {}
        }
        let (catalogue_gear, custom): (Vec<&Gear>, Vec<&Gear>) =
            character.gear.iter().partition(|gear| gear.is_in_rules(self.rules));
        let catalogue_gear = catalogue_gear.into_iter().map(Gear::format_summary);
        let spells = character.known_spells.iter().skip(self.character.known_spells.len());
        let matched_names: Vec<String> = catalogue_gear.chain(spells.map(|spell| spell.name.to_string())).collect();
        if !matched_names.is_empty() {
            changes.push(format!("Matched: {}.", text::format_list(matched_names)));
        }
        let custom = custom.iter().map(|gear| &gear.name).chain(&character.weapons).chain(&character.spells);
        let custom: Vec<String> = custom.map(|name| text::truncate_for_message(name)).collect();
        if !custom.is_empty() {
            changes.push(format!("Kept as entered: {}.", text::format_list(custom)));
        }
        changes.extend(self.describe_defence_changes(&matched_view));
        CatalogueMatch { character, changes }
    }

    /// Describes how the AC and saves of `matched_view` differ.
    fn describe_defence_changes(&self, matched_view: &CharacterView<'_>) -> Vec<String> {
        let mut changes = Vec::new();
        let (old_armour_class, new_armour_class) = (self.armour_class(), matched_view.armour_class());
        if old_armour_class.value != new_armour_class.value {
            changes
                .push(format!("AC {old_armour_class} → {new_armour_class} ({}).", new_armour_class.format_breakdown()));
        } else if matched_view.compute_armour_class().value != new_armour_class.value {
            changes.push(format!(
                "The AC override of {new_armour_class} is kept. The calculated AC is {}.",
                matched_view.compute_armour_class()
            ));
        }
        let saves = self.saves().into_iter().zip(matched_view.saves());
        let saves: Vec<String> = saves
            .filter(|(old_save, new_save)| old_save.target.value != new_save.target.value)
            .map(|(old_save, new_save)| {
                format!("{} {} → {}", old_save.save.label().to_lowercase(), old_save.target, new_save.target)
            })
            .collect();
        if !saves.is_empty() {
            changes.push(format!("Saves: {}.", saves.join(", ")));
        }
        changes
    }
}
