//! Rerolls the spells or the gear of characters, before or after they are added to a roster.

use std::collections::BTreeSet;

use rayon::prelude::*;

use crate::base::Result;
use crate::character::{Character, CharacterId, RerollPart};
use crate::dice::SeededRng;
use crate::roster::{Edit, Roster};

impl Roster {
    /// Rerolls `part` of `candidate`, which is not in the roster yet. Its journal has no record of the earlier roll.
    pub fn reroll_candidate(&self, candidate: &Character, part: &RerollPart, rng: &mut SeededRng) -> Result<Character> {
        let character = self.view(candidate).reroll_part(part, rng)?;
        if character.journal == candidate.journal {
            return Ok(character);
        }
        self.view(&character).compact_proficiencies()
    }

    /// Builds one edit that rerolls `part` of each character in `ids` that has it. Returns an error if none has.
    pub fn build_reroll_edit(
        &self,
        ids: &BTreeSet<CharacterId>,
        part: &RerollPart,
        rng: &mut SeededRng,
    ) -> Result<Edit> {
        let seed = rng.next_u64();
        let (eligible_characters, skipped_characters): (Vec<&Character>, Vec<&Character>) =
            self.par_iter_selected(ids).partition(|character| self.view(character).can_reroll(part));
        if eligible_characters.is_empty() {
            let character = skipped_characters.first().ok_or_else(|| user_error!("No character is selected."))?;
            self.view(character).check_reroll(part)?;
        }
        let reroll_character = |character: &Character| {
            self.view(character).reroll_part(part, &mut SeededRng::from_stream(seed, character.id.into()))
        };
        eligible_characters.into_par_iter().map(reroll_character).collect::<Result<_>>().map(Edit::Replace)
    }
}
