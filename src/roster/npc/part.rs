//! Rerolls one part of a character, before or after it is added to a roster.

use std::collections::BTreeSet;

use strum::VariantArray;

use crate::base::Result;
use crate::character::{Character, CharacterId, CharacterView, NameGenerator, RerollPart, random_details};
use crate::dice::SeededRng;
use crate::roster::{Edit, Roster};

/// A part that the Reroll menu offers, in menu order.
#[derive(Clone, Copy, Debug, PartialEq, Eq, VariantArray, strum::Display)]
pub enum NpcPart {
    Name,
    /// The face, and the description that it matches.
    Face,
    /// The manner and, for an NPC, the secret.
    Personality,
    Spells,
    Gear,
}

impl NpcPart {
    fn to_equipment_part(self) -> Option<RerollPart> {
        match self {
            Self::Spells => Some(RerollPart::Spells),
            Self::Gear => Some(RerollPart::Gear),
            Self::Name | Self::Face | Self::Personality => None,
        }
    }

    /// Returns `true` if the character in `view` has this part. An image hides the face.
    pub fn is_available(self, view: &CharacterView<'_>) -> bool {
        (self != Self::Face || view.character.portrait.is_none())
            && self.to_equipment_part().is_none_or(|part| view.can_reroll(&part))
    }
}

impl Roster {
    /// Rerolls `part` of `candidate`, which need not be in the roster. A new name is one that `name_generator` allows.
    pub fn reroll_npc_part(
        &self,
        candidate: &Character,
        part: NpcPart,
        name_generator: &mut NameGenerator,
        rng: &mut SeededRng,
    ) -> Result<Character> {
        let mut character = candidate.clone();
        match part {
            NpcPart::Name => {
                name_generator.reserve_name(&candidate.name);
                name_generator.assign_name(&mut character, self.rules(), rng);
            }
            NpcPart::Face => character.reroll_appearance(self.table_rules(), rng),
            NpcPart::Personality => random_details::reroll_personality(&mut character, rng),
            NpcPart::Spells => return self.reroll_candidate(candidate, &RerollPart::Spells, rng),
            NpcPart::Gear => return self.reroll_candidate(candidate, &RerollPart::Gear, rng),
        }
        Ok(character)
    }

    /// Builds one edit that rerolls `part` of each character in `ids` that has it.
    pub fn build_npc_part_edit(&self, ids: &BTreeSet<CharacterId>, part: NpcPart, rng: &mut SeededRng) -> Result<Edit> {
        if let Some(equipment_part) = part.to_equipment_part() {
            return self.build_reroll_edit(ids, &equipment_part, rng);
        }
        let mut name_generator = self.create_name_generator();
        let views = self.views().filter(|view| ids.contains(&view.character.id) && part.is_available(view));
        let characters = views.map(|view| self.reroll_npc_part(view.character, part, &mut name_generator, rng));
        let characters: Vec<Character> = characters.collect::<Result<_>>()?;
        ensure!(!characters.is_empty(), "Each selected character has an image instead of a face.");
        Ok(Edit::Replace(characters))
    }
}
