//! Rerolls the spells or the gear of an existing character.

use std::collections::BTreeSet;

use super::generated_gear::GearRequest;
use super::trade::RolledTrade;
use crate::base::{KitName, RecordId, Result, SkillName, text};
use crate::character::entry::{ItemAction, Transaction};
use crate::character::{Character, CharacterView, Entry, Gear, GearLocation, Loadout, RuleToggles};
use crate::dice::SeededRng;
use crate::rules::{Occupation, TemplateRow};

/// The number of rolls after which a result equal to the current one is accepted.
const MAX_ATTEMPTS: usize = 8;

/// The part of a character to reroll.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum RerollPart {
    Spells,
    /// The gear, from the kit of the character's role, trade or class.
    Gear,
    /// The gear, from this kit.
    Kit(KitName),
}

impl CharacterView<'_> {
    /// Returns `true` if the character has `part`.
    pub fn can_reroll(&self, part: &RerollPart) -> bool {
        match part {
            RerollPart::Spells => self.build_spell_groups().iter().any(|group| group.max_known > 0),
            RerollPart::Gear | RerollPart::Kit(_) => self.toggles.adventuring,
        }
    }

    /// Returns an error that names the cause if the character does not have `part`.
    pub fn check_reroll(&self, part: &RerollPart) -> Result<()> {
        ensure!(self.toggles.adventuring, "Gear and spells require the adventuring rules, which are switched off.");
        ensure!(self.can_reroll(part), "{} has no spells.", text::truncate_for_message(&self.character.display_name()));
        Ok(())
    }

    /// Returns the character with `part` rolled again. The purse is unchanged.
    pub fn reroll_part(&self, part: &RerollPart, rng: &mut SeededRng) -> Result<Character> {
        self.check_reroll(part)?;
        let mut roll_part = || match part {
            RerollPart::Spells => Ok(self.reroll_spells(rng)),
            RerollPart::Gear => self.reroll_gear(None, rng),
            RerollPart::Kit(kit) => self.reroll_gear(Some(kit), rng),
        };
        for _ in 1..MAX_ATTEMPTS {
            let character = roll_part()?;
            if (&character.gear, &character.known_spells) != (&self.character.gear, &self.character.known_spells) {
                return Ok(character);
            }
        }
        roll_part()
    }

    /// Replaces the spells that are on the character's lists. A spell from elsewhere was entered by hand, and stays.
    fn reroll_spells(&self, rng: &mut SeededRng) -> Character {
        let mut character = self.character.clone();
        character.known_spells.retain(|spell| {
            self.rules
                .spell_lists
                .get(&spell.list)
                .is_none_or(|list| !list.get_spells(spell.level).contains(&spell.name))
        });
        let spells = self.with_character(&character).draw_spells(rng);
        character.known_spells.extend(spells);
        character
    }

    /// Replaces the starting gear. Items that were gained in play or entered by hand stay, as do a player
    /// character's magic items.
    fn reroll_gear(&self, kit: Option<&KitName>, rng: &mut SeededRng) -> Result<Character> {
        if let Some(kit) = kit {
            text::find_by_name("kit", kit, self.rules.kits.keys())?;
        }
        let row = self.find_template_row();
        let trade = RolledTrade::from_character(self, row);
        let request = GearRequest {
            kit: kit.or(row.and_then(|row| row.kit.as_ref())),
            trade: trade.as_ref(),
            tier: row.map(|row| row.tier).unwrap_or_default(),
            should_vary_weapons: kit.is_none(),
            has_magic: self.state.is_npc,
        };
        let new_loadout = self.roll_gear(request, rng);
        let (retained_gear, purchased_gear) = self.partition_gear();
        let mut loadout = Loadout { gear: retained_gear, ..self.merge_proficiencies(&new_loadout) };
        let retained_names: BTreeSet<String> = loadout.gear.iter().map(Gear::display_name).collect();
        for gear in new_loadout.gear.into_iter().filter(|gear| !retained_names.contains(&gear.display_name())) {
            if gear.is_worn() && gear.lookup_item(self.rules).is_some_and(|(_, item)| item.is_wearable()) {
                // A retained armour or shield may be the better one to wear.
                loadout.add_gear(self.rules, Gear { location: GearLocation::Carried, ..gear });
            } else {
                loadout.gear.push(gear);
            }
        }
        // The new gear is opening inventory, which has no entry. A purchased kit leaves through an entry.
        self.character.journal.assign_item_ids(&mut loadout.gear, None);
        let character = Character { gear: [&loadout.gear[..], &purchased_gear].concat(), ..self.character.clone() };
        let toggles = RuleToggles { training: false, ..self.toggles.clone() };
        CharacterView { toggles: &toggles, ..self.with_character(&character) }.apply_loadout(&loadout)
    }

    /// Returns the template row with the character's role and class, preferring the template that names its group.
    fn find_template_row(&self) -> Option<&TemplateRow> {
        let (role, group) = (text::normalise_name(&self.character.role), text::normalise_name(&self.character.group));
        let is_match = |row: &TemplateRow| {
            let has_occupation = match &row.occupation {
                Occupation::Class { alternatives, .. } => {
                    self.state.classes.iter().any(|class| alternatives.is_empty() || alternatives.contains(class))
                }
                Occupation::Trade { .. } => !self.is_levelled(),
            };
            has_occupation && !role.is_empty() && text::normalise_name(&row.role) == role
        };
        let templates = self.rules.templates.iter();
        let matches =
            templates.filter_map(|(name, template)| Some((name, template.rows.iter().find(|row| is_match(row))?)));
        matches.min_by_key(|(name, _)| !group.contains(&text::normalise_name(name))).map(|(_, row)| row)
    }

    /// Returns the gear that a reroll retains, and the rest of the gear that was bought with the starting money.
    fn partition_gear(&self) -> (Vec<Gear>, Vec<Gear>) {
        let list_ids =
            |transaction: &Transaction| transaction.items.iter().map(|item| item.id).collect::<Vec<RecordId>>();
        let mut gains = self.character.journal.iter_transactions().filter(|gain| gain.action.sign() > 0).peekable();
        let starting_purchase = gains.next_if(|gain| self.must_pay_for_kit() && gain.action == ItemAction::Bought);
        let purchased_ids = starting_purchase.map(list_ids).unwrap_or_default();
        let gained_ids: BTreeSet<RecordId> = gains.flat_map(list_ids).collect();
        let gear = self.character.gear.iter().cloned();
        let (retained_gear, mut replaced_gear): (Vec<Gear>, Vec<Gear>) =
            gear.partition(|gear| gained_ids.contains(&gear.id) || !self.is_replaceable(gear));
        replaced_gear.retain(|gear| purchased_ids.contains(&gear.id));
        (retained_gear, replaced_gear)
    }

    /// Returns `true` if `gear` has a name that the generator produces, and is neither customised nor a player
    /// character's magic item.
    fn is_replaceable(&self, gear: &Gear) -> bool {
        let (rules, name) = (self.rules, gear.name.as_str());
        let is_customised = !gear.description.is_empty() && !gear.is_consumable(rules)
            || !gear.modifiers.is_empty() && gear.magic_item.is_none();
        if is_customised || gear.is_magic(rules) && !self.state.is_npc {
            return false;
        }
        rules.items.contains_key(name)
            || gear.magic_item.as_ref().is_some_and(|magic_name| name.starts_with(&**magic_name))
            || rules.generation.spell_book.name == name
            || rules.trades.values().flat_map(|trade| &trade.stock).any(|ware| ware.name == name)
    }

    /// Returns a loadout with no gear and the proficiencies of `new_loadout`. Free slots retain the current ones,
    /// except for an NPC who has not advanced in play.
    fn merge_proficiencies(&self, new_loadout: &Loadout) -> Loadout {
        let mut proficiencies: Vec<SkillName> = new_loadout.proficiencies.clone();
        if !self.state.is_npc || self.state.level > self.state.starting_level {
            proficiencies
                .extend(self.state.weapons.iter().filter(|name| !new_loadout.proficiencies.contains(name)).cloned());
        }
        proficiencies.truncate(self.weapon_slot_count().unwrap_or(usize::MAX));
        let specialisation = new_loadout.specialisation.clone().filter(|_| self.state.specialisation.is_some());
        Loadout { proficiencies, specialisation, ..Loadout::default() }
    }

    /// Returns the character with one journal entry for each current proficiency, and none for earlier ones. It
    /// discards entry IDs, so it is only for a character that is not in a roster.
    pub(crate) fn compact_proficiencies(&self) -> Result<Character> {
        let mut character = Character { journal: self.character.journal.to_initial(), ..self.character.clone() };
        for entry in self.character.journal.entries().iter().skip(1).filter(|entry| !matches!(entry, Entry::Weapon(_)))
        {
            character.journal.append_entry(entry.clone());
        }
        self.with_character(&character).apply_loadout(&self.to_loadout())
    }
}
