//! Draws a generated caster's spells by weight.

use crate::base::SpellName;
use crate::character::{CharacterView, KnownSpell, SpellGroup};
use crate::dice::SeededRng;
use crate::rules::AlignmentDirection;

/// The weight of a spell that conflicts with the caster's alignment. It is positive so that every slot can be filled.
const AVOIDED_WEIGHT: f64 = 1e-9;

impl CharacterView<'_> {
    /// Draws spells for all free slots. Each spell level first gets one spell from each essential set of its list.
    pub fn draw_spells(&self, rng: &mut SeededRng) -> Vec<KnownSpell> {
        self.build_spell_groups().iter().flat_map(|group| self.draw_group_spells(group, rng)).collect()
    }

    fn draw_group_spells(&self, group: &SpellGroup<'_>, rng: &mut SeededRng) -> Vec<KnownSpell> {
        let essential_sets = self.rules.generation.spells.essential_sets.get(group.list).map_or(&[][..], Vec::as_slice);
        let mut candidates: Vec<(&SpellName, f64)> = group
            .available
            .iter()
            .filter(|name| !group.has_spell(name))
            .map(|name| (name, self.compute_spell_weight(group, name)))
            .collect();
        let mut drawn_names: Vec<&SpellName> = Vec::new();
        for _ in 0..group.free_slot_count() {
            let missing_set = essential_sets.iter().find(|set| {
                !set.iter().any(|name| group.has_spell(name) || drawn_names.contains(&name))
                    && candidates.iter().any(|(name, _)| set.contains(name))
            });
            let weights: Vec<f64> = candidates
                .iter()
                .map(|(name, weight)| if missing_set.is_none_or(|set| set.contains(name)) { *weight } else { 0.0 })
                .collect();
            let Some(index) = rng.choose_weighted_index(&weights) else { break };
            drawn_names.push(candidates.remove(index).0);
        }
        drawn_names.into_iter().map(|name| KnownSpell::new(group.list, group.level, name)).collect()
    }

    /// Returns `true` if the spell `name` conflicts with the character's alignment.
    pub(super) fn is_spell_avoided(&self, name: &SpellName) -> bool {
        let (rules, alignment) = (&self.rules.generation.spells, self.state.alignment);
        alignment.is_towards(AlignmentDirection::Good) && rules.evil_spells.contains(name)
            || alignment.is_towards(AlignmentDirection::Evil) && rules.good_spells.contains(name)
    }

    fn compute_spell_weight(&self, group: &SpellGroup<'_>, name: &SpellName) -> f64 {
        let rules = &self.rules.generation.spells;
        let is_recommended = self.rules.spell_lists.get(group.list).is_some_and(|list| list.recommended.contains(name));
        let suits_alignment =
            self.state.alignment.is_towards(AlignmentDirection::Evil) && rules.evil_spells.contains(name);
        if self.is_spell_avoided(name) {
            AVOIDED_WEIGHT
        } else if is_recommended || suits_alignment {
            rules.useful_weight.into()
        } else {
            1.0
        }
    }
}
