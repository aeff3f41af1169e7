//! Random names that suit a race and a gender.

use std::collections::{HashMap, HashSet};

use crate::base::Gender;
use crate::character::Character;
use crate::dice::SeededRng;
use crate::rules::Rulebook;

/// Bounds the search for an unused full name, which short lists in the house rules can exhaust.
const MAX_ATTEMPTS: usize = 100;

/// How often a given name is used. The derived order puts the preferred name first.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
struct Usage {
    batch_count: usize,
    is_in_roster: bool,
}

/// Generates unique names. No given name repeats in a batch while its list has an unused one.
#[derive(Debug, Default)]
pub struct NameGenerator {
    full_names: HashSet<String>,
    usage_by_given_name: HashMap<String, Usage>,
}

fn extract_given_name(full_name: &str) -> &str {
    full_name.split_whitespace().next().unwrap_or_default()
}

/// Joins one entry from each of `part_lists`. Returns `None` if a part repeats the previous part or its last letter.
fn roll_family_name(part_lists: &[Vec<String>], rng: &mut SeededRng) -> Option<String> {
    let parts: Vec<&str> = part_lists.iter().filter_map(|parts| rng.choose(parts)).map(String::as_str).collect();
    let is_repetition =
        |pair: &[&str]| pair[0].eq_ignore_ascii_case(pair[1]) || pair[0].chars().last() == pair[1].chars().next();
    (!parts.windows(2).any(is_repetition)).then(|| parts.concat())
}

impl NameGenerator {
    /// Creates a generator that avoids `existing_names`, and their given names while others remain.
    pub fn with_existing_names<'a>(existing_names: impl IntoIterator<Item = &'a str>) -> Self {
        let mut generator = Self::default();
        for name in existing_names {
            generator.usage_by_given_name.entry(extract_given_name(name).to_owned()).or_default().is_in_roster = true;
            generator.full_names.insert(name.to_owned());
        }
        generator
    }

    /// Records `full_name` as part of the current batch.
    pub fn reserve_name(&mut self, full_name: &str) {
        self.record_usage(extract_given_name(full_name), full_name);
    }

    fn record_usage(&mut self, given_name: &str, full_name: &str) {
        self.usage_by_given_name.entry(given_name.to_owned()).or_default().batch_count += 1;
        self.full_names.insert(full_name.to_owned());
    }

    /// Chooses uniformly among the least used of `given_names`.
    fn choose_given_name<'a>(&self, given_names: &'a [String], rng: &mut SeededRng) -> &'a str {
        let usages: Vec<Usage> =
            given_names.iter().map(|name| self.usage_by_given_name.get(name).copied().unwrap_or_default()).collect();
        let min_usage = usages.iter().min();
        let candidates = given_names.iter().zip(&usages).filter(|(_, usage)| Some(*usage) == min_usage);
        rng.choose(&candidates.collect::<Vec<_>>()).map_or("", |(name, _)| name.as_str())
    }

    /// Generates an unused name for the free-text `race` and `pronouns`, and returns it with its gender. The gender is
    /// random if `pronouns` implies none.
    pub fn generate_name(
        &mut self,
        rules: &Rulebook,
        race: &str,
        pronouns: &str,
        rng: &mut SeededRng,
    ) -> (String, Gender) {
        let gender = Gender::from_pronouns(pronouns).unwrap_or_else(|| Gender::ALL[rng.next_index(Gender::ALL.len())]);
        let names = rules.get_race_names(race);
        let given_name = self.choose_given_name(names.get_given_names(gender), rng);
        let mut full_name = given_name.to_owned();
        for _ in 0..MAX_ATTEMPTS {
            let Some(family_name) = roll_family_name(&names.family_parts, rng) else { continue };
            full_name =
                if family_name.is_empty() { given_name.to_owned() } else { format!("{given_name} {family_name}") };
            if !self.full_names.contains(&full_name) {
                break;
            }
        }
        self.record_usage(given_name, &full_name);
        (full_name, gender)
    }

    /// Gives `character` a new name that suits its race and pronouns, and pronouns to match if it has none.
    pub fn assign_name(&mut self, character: &mut Character, rules: &Rulebook, rng: &mut SeededRng) {
        let (name, gender) = self.generate_name(rules, &character.race, &character.pronouns, rng);
        character.name = name;
        if character.pronouns.trim().is_empty() {
            gender.default_pronouns().clone_into(&mut character.pronouns);
        }
    }
}
