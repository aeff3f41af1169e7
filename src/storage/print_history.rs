//! Tracks a digest of each character's sheet when it was last printed.
//!
//! It is stored in the data directory instead of the roster, so that printing never marks a file as modified.

use std::collections::HashMap;

use rayon::prelude::*;

use super::{Store, disk};
use crate::base::{Ancestry, Result, limits, stable_hash};
use crate::character::{Character, CharacterId, CharacterView};
use crate::roster::Roster;

const HISTORY_FILE_NAME: &str = "printed.json";

/// Whether a character's sheet has changed since it was last printed on this computer.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum PrintStatus {
    Never,
    Changed,
    Current,
}

/// Hashes the computed stats and every non-journal field that a player's sheet can display.
fn compute_digest(view: &CharacterView<'_>) -> u64 {
    let character = view.character;
    let image_hash = character.portrait.as_ref().map_or(1, |image_hash| stable_hash(1, image_hash.bytes()));
    let fields = Character {
        journal: character.journal.to_initial(),
        gm_notes: String::new(),
        secret: String::new(),
        portrait: None,
        ancestry: Ancestry::default(),
        ..character.clone()
    };
    stable_hash(image_hash, &serde_json::to_vec(&(view.build_sheet(), fields)).unwrap_or_default())
}

/// The digest of each character's last printed sheet.
#[derive(Clone, Debug, Default)]
pub struct PrintHistory(HashMap<CharacterId, u64>);

impl PrintHistory {
    /// Returns the print status of the character in `view`.
    pub fn get_status(&self, view: &CharacterView<'_>) -> PrintStatus {
        match self.0.get(&view.character.id) {
            None => PrintStatus::Never,
            Some(printed_digest) if *printed_digest == compute_digest(view) => PrintStatus::Current,
            Some(_) => PrintStatus::Changed,
        }
    }
}

impl Store {
    /// Reads the history entries, oldest first. A corrupt file is treated as empty, which only causes extra reprints.
    fn read_print_entries(&self) -> Vec<(CharacterId, u64)> {
        let bytes = disk::read_file(&self.get_path(HISTORY_FILE_NAME)).unwrap_or_default();
        serde_json::from_slice(&bytes).unwrap_or_default()
    }

    /// Loads the print history.
    pub fn load_print_history(&self) -> PrintHistory {
        PrintHistory(self.read_print_entries().into_iter().collect())
    }

    /// Records that the sheets of `ids` were printed. The oldest entries are evicted above `MAX_CHARACTERS`.
    pub fn record_printed(&self, roster: &Roster, ids: &[CharacterId]) -> Result<()> {
        let characters_by_id: HashMap<CharacterId, &Character> =
            roster.characters().iter().map(|character| (character.id, &**character)).collect();
        let new_digests: HashMap<CharacterId, u64> = ids
            .par_iter()
            .filter_map(|id| Some((*id, compute_digest(&roster.view(characters_by_id.get(id)?)))))
            .collect();
        let mut entries = self.read_print_entries();
        entries.retain(|(id, _)| !new_digests.contains_key(id));
        entries.extend(new_digests);
        let retained_entries = &entries[entries.len().saturating_sub(limits::MAX_CHARACTERS)..];
        disk::write_file(
            &self.ensure_directory("")?.join(HISTORY_FILE_NAME),
            &serde_json::to_vec(retained_entries).unwrap_or_default(),
        )
    }
}
