//! Random races, and mannerisms, secrets and appearances from the word lists in `people.json`.

use std::sync::LazyLock;

use serde::Deserialize;

pub use super::trade::RolledTrade;
use crate::base::{ClassName, RaceName, text};
use crate::character::Character;
use crate::dice::SeededRng;
use crate::rules::{AlignmentDirection, Rulebook};

#[derive(Default, Deserialize)]
struct WordLists {
    manners: Vec<String>,
    motives: Vec<String>,
    evil_motives: Vec<String>,
    #[serde(rename = "looks")]
    appearances: Vec<String>,
}

static WORD_LISTS: LazyLock<WordLists> =
    LazyLock::new(|| serde_json::from_str(include_str!("../../../rules-data/people.json")).unwrap_or_default());

/// Chooses a race that allows `classes`, weighted by frequency, and returns its capitalised name.
pub fn roll_race(rules: &Rulebook, classes: &[ClassName], rng: &mut SeededRng) -> String {
    roll_preferred_race(rules, classes, &[], rng)
}

/// Like [`roll_race`], but restricted to `preferred` if any of those allows `classes`.
pub fn roll_preferred_race(
    rules: &Rulebook,
    classes: &[ClassName],
    preferred: &[RaceName],
    rng: &mut SeededRng,
) -> String {
    let mut candidates: Vec<_> = rules.iter_allowed_races(classes).collect();
    if candidates.iter().any(|(name, _)| preferred.contains(name)) {
        candidates.retain(|(name, _)| preferred.contains(name));
    }
    let weights: Vec<f64> = candidates.iter().map(|(_, race)| f64::from(race.frequency)).collect();
    let selected_candidate =
        rng.choose_weighted_index(&weights).and_then(|index| candidates.get(index)).or(candidates.first());
    text::capitalise_first(selected_candidate.map_or(&rules.adventuring.default_race, |(name, _)| name))
}

/// Returns the entry for `npc_index` from a seeded shuffle of `words`, so that no word repeats until the list is
/// exhausted.
fn sample_without_replacement(words: &'static [String], list_id: u64, seed: u64, npc_index: usize) -> &'static str {
    const LIST_COUNT: u64 = 3;
    let (cycle, index) = (npc_index / words.len().max(1), npc_index % words.len().max(1));
    // Stream IDs count down from `u64::MAX`, because the per-NPC streams count up from 0.
    let mut rng = SeededRng::from_stream(seed, u64::MAX - LIST_COUNT * cycle as u64 - list_id);
    let mut remaining_words: Vec<&str> = words.iter().map(String::as_str).collect();
    let mut take_next =
        || (!remaining_words.is_empty()).then(|| remaining_words.swap_remove(rng.next_index(remaining_words.len())));
    std::iter::from_fn(&mut take_next).nth(index).unwrap_or_default()
}

fn format_sentence(phrase: &str) -> String {
    format!("{}.", text::capitalise_first(phrase))
}

/// Generates a one-line mannerism for `npc_index`.
pub fn generate_manner(seed: u64, npc_index: usize) -> String {
    format_sentence(sample_without_replacement(&WORD_LISTS.manners, 0, seed, npc_index))
}

/// Returns the motives that suit the alignment of `character`.
fn get_motives(character: &Character) -> &'static [String] {
    let is_evil = character.state().alignment.axis_position(AlignmentDirection::Good) < 0;
    if is_evil { &WORD_LISTS.evil_motives } else { &WORD_LISTS.motives }
}

/// Generates a one-line secret or motive for `character`, who has `npc_index`.
pub fn generate_secret(character: &Character, seed: u64, npc_index: usize) -> String {
    format_sentence(sample_without_replacement(get_motives(character), 1, seed, npc_index))
}

/// Replaces the manner with a different one, and also an NPC's secret unless the user entered it.
pub fn reroll_personality(character: &mut Character, rng: &mut SeededRng) {
    let mut replace_sentence = |sentence: &mut String, phrases: &[String]| {
        let others: Vec<String> =
            phrases.iter().map(|phrase| format_sentence(phrase)).filter(|other| other != sentence).collect();
        *sentence = rng.choose(&others).cloned().unwrap_or_default();
    };
    replace_sentence(&mut character.manner, &WORD_LISTS.manners);
    let mut listed_secrets =
        WORD_LISTS.motives.iter().chain(&WORD_LISTS.evil_motives).map(|motive| format_sentence(motive));
    let is_generated = character.secret.is_empty() || listed_secrets.any(|secret| secret == character.secret);
    if character.state().is_npc && is_generated {
        let motives = get_motives(character);
        replace_sentence(&mut character.secret, motives);
    }
}

/// Returns every description that the generator uses.
pub(super) fn get_appearances() -> &'static [String] {
    &WORD_LISTS.appearances
}

/// Generates a short appearance description for `npc_index`.
pub fn generate_appearance(seed: u64, npc_index: usize) -> &'static str {
    sample_without_replacement(&WORD_LISTS.appearances, 2, seed, npc_index)
}

/// Moves the motive out of a manner such as `Hums while thinking; spies for a guild.` into the secret. Sagewright 0.1.0
/// and 0.2.0 generated that form, from lists that `people.json` must therefore retain.
///
/// An NPC's manner is split if either half is from the lists, because a GM may have edited the other. A player
/// character's is split only if both are.
pub fn extract_secret_from_manner(character: &mut Character) {
    let is_npc = character.state().is_npc;
    let is_generated = |(manner, motive): &(&str, &str)| {
        let is_listed_manner = WORD_LISTS.manners.iter().any(|listed| listed == manner.trim());
        let is_listed_motive = WORD_LISTS.motives.iter().any(|listed| motive.trim_start().starts_with(listed.as_str()));
        if is_npc { is_listed_manner || is_listed_motive } else { is_listed_manner && is_listed_motive }
    };
    let text = &character.manner;
    let mut splits = text.match_indices(';').map(|(index, _)| (&text[..index], &text[index + 1..]));
    let Some((manner, motive)) = splits.find(is_generated) else { return };
    let secret = text::capitalise_first(motive.trim());
    character.manner = format!("{}.", manner.trim_end());
    if !character.secret.contains(&secret) {
        character.secret = format!("{} {secret}", character.secret).trim_start().into();
    }
}
