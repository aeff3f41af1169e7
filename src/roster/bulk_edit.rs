//! Sets the kit, alignment, role or status of many characters in one edit.

use std::collections::BTreeSet;

use rayon::prelude::*;

use super::{Edit, Roster};
use crate::base::{KitName, Result};
use crate::character::{Character, CharacterId, CharacterStatus, RerollPart};
use crate::dice::SeededRng;
use crate::rules::Alignment;

/// The values to set. `None` leaves a value unchanged.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct BulkChanges {
    /// The kit whose gear replaces the current gear.
    pub kit: Option<KitName>,
    pub alignment: Option<Alignment>,
    pub role: Option<String>,
    pub status: Option<CharacterStatus>,
}

impl Roster {
    fn apply_bulk_changes(&self, original: &Character, changes: &BulkChanges, seed: u64) -> Result<Character> {
        let view = self.view(original);
        let mut character = match &changes.kit {
            Some(kit) => {
                view.reroll_part(&RerollPart::Kit(kit.clone()), &mut SeededRng::from_stream(seed, original.id.into()))?
            }
            None => original.clone(),
        };
        if let Some(alignment) = changes.alignment.filter(|alignment| *alignment != view.state.alignment) {
            character.record_entry(view.build_override_entry(view.scores(), alignment)?, self.rules());
        }
        if let Some(role) = &changes.role {
            role.trim().clone_into(&mut character.role);
        }
        if let Some(status) = changes.status {
            view.set_status(&mut character, status);
        }
        Ok(character)
    }

    /// Builds one edit that applies `changes` to each character in `ids`. A new alignment is recorded as a manual
    /// override, which has no penalty.
    pub fn build_bulk_edit(
        &self,
        ids: &BTreeSet<CharacterId>,
        changes: &BulkChanges,
        rng: &mut SeededRng,
    ) -> Result<Edit> {
        let seed = rng.next_u64();
        let characters = self.par_iter_selected(ids).map(|character| self.apply_bulk_changes(character, changes, seed));
        characters.collect::<Result<_>>().map(Edit::Replace)
    }
}
