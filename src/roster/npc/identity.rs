//! Setup shared by all generated NPCs: an RNG stream, a name, pronouns, a mannerism, a secret, looks and a face.

use std::ops::Range;

use rayon::prelude::*;

use crate::base::{Progress, Result, limits};
use crate::character::{Character, CharacterId, CharacterSpec, NameGenerator, TableRules, random_details};
use crate::dice::SeededRng;
use crate::roster::Roster;

/// Generates the NPCs in `indices` in parallel. `build_npc` receives each index, a spec to complete and a dedicated RNG
/// stream, so the result is independent of thread scheduling.
pub(super) fn generate_batch(
    table_rules: TableRules<'_>,
    seed: u64,
    indices: Range<usize>,
    name_generator: &mut NameGenerator,
    progress: &Progress,
    build_npc: impl Fn(usize, CharacterSpec, &mut SeededRng) -> Result<Character> + Sync,
) -> Result<Vec<Character>> {
    ensure!(!indices.is_empty(), "The NPC count must be at least 1.");
    limits::check_character_count(indices.len())?;
    progress.start(indices.len());
    let generate_npc = |npc_index: usize| {
        progress.advance(1)?;
        let mut rng = SeededRng::from_stream(seed, npc_index as u64);
        let spec = CharacterSpec { is_npc: true, is_ready_to_play: true, ..CharacterSpec::default() };
        let mut character = build_npc(npc_index, spec, &mut rng)?;
        character.manner = random_details::generate_manner(seed, npc_index);
        character.secret = random_details::generate_secret(&character, seed, npc_index);
        // Replace the trade's appearance half of the time, so that NPCs with the same trade differ.
        if character.appearance.is_empty() || rng.next_index(2) == 0 {
            random_details::generate_appearance(seed, npc_index).clone_into(&mut character.appearance);
        }
        Ok((character, rng))
    };
    let unnamed_npcs: Vec<(Character, SeededRng)> = indices.into_par_iter().map(generate_npc).collect::<Result<_>>()?;
    // A name depends on the race and on every earlier name, so naming is sequential.
    let name_npc = |(mut character, mut rng): (Character, SeededRng)| {
        name_generator.assign_name(&mut character, table_rules.rules, &mut rng);
        // The name salts the ID, so that a seed that is used twice in one roster gives distinct IDs.
        character.id = CharacterId::new(&mut rng, &character.name);
        (character, rng)
    };
    let named_npcs: Vec<(Character, SeededRng)> = unnamed_npcs.into_iter().map(name_npc).collect();
    let add_face = |(mut character, mut rng): (Character, SeededRng)| {
        character.roll_face(table_rules, &mut rng);
        character
    };
    Ok(named_npcs.into_par_iter().map(add_face).collect())
}

impl Roster {
    /// Creates a generator that avoids the names in this roster.
    pub fn create_name_generator(&self) -> NameGenerator {
        NameGenerator::with_existing_names(self.characters().iter().map(|character| character.name.as_str()))
    }
}
