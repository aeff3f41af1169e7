//! A character's known spells. Each can be cast once per day.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::{Character, CharacterView, Effect, Gear};
use crate::base::{Level, Result, SpellListName, SpellName, UnknownFields, is_default, text};
use crate::dice::SeededRng;
use crate::rules::{Ability, SpellLevel, SpellStats};

/// The lowest caster level of a spell scroll (OSRIC).
const MIN_SCROLL_CASTER_LEVEL: i64 = 6;

/// A spell that a character knows.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct KnownSpell {
    pub name: SpellName,
    pub level: SpellLevel,
    /// The spell list that it counts against.
    pub list: SpellListName,
    /// Whether it has been cast since the last rest.
    #[serde(rename = "cast", default, skip_serializing_if = "is_default")]
    pub is_cast: bool,
    #[serde(flatten)]
    pub unknown_fields: UnknownFields,
}

impl KnownSpell {
    /// Creates a spell that has not been cast.
    pub fn new(list: &SpellListName, level: SpellLevel, name: &SpellName) -> Self {
        Self { name: name.clone(), level, list: list.clone(), is_cast: false, unknown_fields: UnknownFields::new() }
    }
}

impl Character {
    /// Marks the known spell at `index` as cast, and adds the `effect` that it has on the caster.
    pub fn cast_spell(&mut self, index: usize, effect: Option<Effect>) {
        let Some(spell) = self.known_spells.get_mut(index) else { return };
        spell.is_cast = true;
        if let Some(effect) = effect {
            self.add_effect(effect);
        }
    }

    /// Marks the known spell at `index` as not cast, and ends its effect.
    pub fn restore_spell(&mut self, index: usize) {
        let Some(spell) = self.known_spells.get_mut(index) else { return };
        spell.is_cast = false;
        self.effects.retain(|effect| effect.name != *spell.name);
    }
}

/// The spells of one spell level in one spell list.
#[derive(Clone, Debug, PartialEq)]
pub struct SpellGroup<'a> {
    pub list: &'a SpellListName,
    pub level: SpellLevel,
    /// The maximum number of spells that the character can know.
    pub max_known: usize,
    /// The known spells, each with its index in `Character::known_spells`.
    pub known: Vec<(usize, &'a KnownSpell)>,
    /// The spells available to choose.
    pub available: &'a [SpellName],
}

impl SpellGroup<'_> {
    /// Returns the number of spells left to choose.
    pub fn free_slot_count(&self) -> usize {
        self.max_known.saturating_sub(self.known.len())
    }

    /// Returns `true` if the spell `name` is known in this group.
    pub fn has_spell(&self, name: &SpellName) -> bool {
        self.known.iter().any(|(_, spell)| spell.name == *name)
    }

    /// Returns the group's heading, naming the list and the spell level.
    pub fn title(&self) -> String {
        format!("{}-level {} spells", text::format_ordinal(self.level.get()), self.list)
    }
}

impl CharacterView<'_> {
    /// Builds a group for each list and spell level with allowed or known spells. Empty if the adventuring rules are
    /// disabled.
    pub fn build_spell_groups(&self) -> Vec<SpellGroup<'_>> {
        if !self.toggles.adventuring {
            return Vec::new();
        }
        let spells = &self.character.known_spells;
        let mut max_known =
            self.class_rules.adventuring.count_spells_known(self.state.level, self.state.scores[Ability::Wisdom]);
        let mut known_spells: std::collections::BTreeMap<_, Vec<_>> = std::collections::BTreeMap::new();
        for (index, spell) in spells.iter().enumerate() {
            max_known.entry((&spell.list, spell.level)).or_default();
            known_spells.entry((&spell.list, spell.level)).or_default().push((index, spell));
        }
        let mut groups = Vec::new();
        for ((list, level), max_known) in max_known {
            let available_spells = self.rules.spell_lists.get(list).map_or(&[][..], |list| list.get_spells(level));
            groups.push(SpellGroup {
                list,
                level,
                max_known,
                known: known_spells.remove(&(list, level)).unwrap_or_default(),
                available: available_spells,
            });
        }
        groups
    }

    /// Returns the level at which the character casts the spells of `list`.
    pub fn compute_caster_level(&self, list: &str) -> Level {
        self.class_rules.adventuring.compute_caster_level(list, self.state.level)
    }

    /// Computes the statistics of the spell `name` of `list` for this caster.
    pub fn compute_spell_stats(&self, list: &str, name: &str) -> SpellStats {
        self.rules.compute_spell_stats(list, name, self.compute_caster_level(list), self.toggles.suggestions)
    }

    /// Returns the caster level and statistics of the spell that `gear` names in brackets, if it is a spell scroll that
    /// this character can read. A scroll is cast at one level above the lowest that can cast its spell.
    pub fn compute_scroll_spell_stats(&self, gear: &Gear) -> Option<(Level, SpellStats)> {
        if gear.magic_item.as_ref() != Some(&self.rules.generation.magic.spell_scroll) {
            return None;
        }
        let spell = self.lookup_class_spell(gear.name.split_once('(')?.1.strip_suffix(')')?)?;
        let (class_rules, wisdom) = (&self.class_rules.adventuring, self.state.scores[Ability::Wisdom]);
        let can_cast =
            |level: &Level| class_rules.count_spells_known(*level, wisdom).contains_key(&(&spell.list, spell.level));
        let lowest_level = Level::NONE.iter_up_to(self.class_rules.max_level()).find(can_cast)?;
        let caster_level =
            class_rules.compute_caster_level(&spell.list, lowest_level).next().max(Level::new(MIN_SCROLL_CASTER_LEVEL));
        let stats = self.rules.compute_spell_stats(&spell.list, &spell.name, caster_level, self.toggles.suggestions);
        Some((caster_level, stats))
    }

    /// Formats the caster level for a heading, such as `caster level 5`. Distinct levels of several lists are all listed.
    pub fn format_caster_level(&self) -> String {
        let groups = self.build_spell_groups();
        let mut levels: Vec<Level> = groups.iter().map(|group| self.compute_caster_level(group.list)).collect();
        levels.sort();
        levels.dedup();
        format!("caster level {}", text::format_list(levels))
    }

    /// Returns the total number of spells left to choose.
    pub fn count_free_spell_slots(&self) -> usize {
        self.build_spell_groups().iter().map(SpellGroup::free_slot_count).sum()
    }

    /// Returns non-blocking warnings for too many known spells and for spells not on their list.
    pub fn get_spell_warnings(&self) -> Vec<String> {
        let mut warnings = Vec::new();
        for group in self.build_spell_groups() {
            if group.known.len() > group.max_known {
                let known_count_text = text::format_plural(group.known.len(), "spell");
                warnings.push(format!(
                    "{}: {known_count_text} known, but the maximum is {}.",
                    group.title(),
                    group.max_known
                ));
            }
            for (_, spell) in group.known.iter().filter(|(_, spell)| !group.available.contains(&spell.name)) {
                warnings.push(format!("{} is not on the {} list at level {}.", spell.name, group.list, group.level));
            }
        }
        warnings
    }

    /// Looks up `input` in the character's spell lists. If several contain it, prefers one with a free slot.
    pub fn lookup_class_spell(&self, input: &str) -> Option<KnownSpell> {
        let (key, groups) = (text::normalise_name(input), self.build_spell_groups());
        let mut matches = Vec::new();
        for (name, list) in &self.rules.spell_lists {
            if groups.iter().any(|group| group.list == name) {
                let spells = list.iter_spells().filter(|(_, spell)| text::normalise_name(spell) == key);
                matches.extend(spells.map(|(level, spell)| KnownSpell::new(name, level, spell)));
            }
        }
        let has_free_slot = |spell: &KnownSpell| {
            let group = groups.iter().find(|group| *group.list == spell.list && group.level == spell.level);
            group.is_some_and(|group| group.free_slot_count() > 0 && !group.has_spell(&spell.name))
        };
        matches.into_iter().min_by_key(|spell| !has_free_slot(spell))
    }

    /// Parses `input` as a spell. A spell outside the character's lists is accepted at its level in another list, or
    /// otherwise at level 1.
    pub fn parse_spell(&self, input: &str) -> Result<KnownSpell> {
        if let Some(spell) = self.lookup_class_spell(input) {
            return Ok(spell);
        }
        let (key, lists) = (text::normalise_name(input), &self.rules.spell_lists);
        let other_list_spell = lists.iter().find_map(|(name, list)| {
            let (level, spell) = list.iter_spells().find(|(_, spell)| text::normalise_name(spell) == key)?;
            Some(KnownSpell::new(name, level, spell))
        });
        let class_list = self.build_spell_groups().first().map(|group| group.list.clone());
        let list =
            class_list.or(other_list_spell.as_ref().map(|spell| spell.list.clone())).or(lists.keys().next().cloned());
        let list = list.ok_or_else(|| user_error!("These rules have no spell list."))?;
        match other_list_spell {
            Some(spell) => Ok(KnownSpell { list, ..spell }),
            None => Ok(KnownSpell::new(&list, SpellLevel::FIRST, &input.parse()?)),
        }
    }

    /// Chooses spells for all free slots: recommended spells first, then random ones. An NPC's are drawn by weight.
    pub fn suggest_spells(&self, rng: &mut SeededRng) -> Vec<KnownSpell> {
        if self.state.is_npc {
            return self.draw_spells(rng);
        }
        let mut spells = Vec::new();
        for group in self.build_spell_groups() {
            let recommended_spells = self.rules.spell_lists.get(group.list).map_or(&[][..], |list| &list.recommended);
            let mut candidates: Vec<&SpellName> =
                group.available.iter().filter(|name| !group.has_spell(name)).collect();
            for _ in 0..group.free_slot_count().min(candidates.len()) {
                let recommended_index = recommended_spells
                    .iter()
                    .find_map(|name| candidates.iter().position(|spell_name| *spell_name == name));
                let index = recommended_index.unwrap_or_else(|| rng.next_index(candidates.len()));
                spells.push(KnownSpell::new(group.list, group.level, candidates.remove(index)));
            }
        }
        spells
    }
}
