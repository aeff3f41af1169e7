//! Counters for the powers and abilities that have a number of uses a day.
//!
//! The limit is read from the description, so that a counter agrees with the text beside it, including in house rules
//! and free-text powers.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::{Capability, Character, CharacterView};
use crate::base::UnknownFields;

const NUMBER_WORDS: [&str; 10] = ["one", "two", "three", "four", "five", "six", "seven", "eight", "nine", "ten"];
/// Words that make a limit apply separately to each target, as in "rescue each person once a day".
const DISTRIBUTIVE_WORDS: [&str; 2] = ["each", "same"];

/// The uses of one power since the last rest.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct UsedPower {
    pub name: String,
    #[serde(rename = "uses")]
    pub use_count: u16,
    #[serde(flatten)]
    pub unknown_fields: UnknownFields,
}

/// A power's daily limit and remaining uses.
#[derive(Clone, Debug, PartialEq, Serialize, JsonSchema)]
pub struct PowerCounter {
    pub name: String,
    #[serde(skip)]
    pub description: String,
    #[serde(rename = "uses_a_day")]
    pub daily_uses: u16,
    #[serde(rename = "uses_left")]
    pub remaining_uses: u16,
}

fn parse_count(word: &str) -> Option<u16> {
    (1..).zip(NUMBER_WORDS).find(|(_, name)| *name == word).map(|(count, _)| count).or_else(|| word.parse().ok())
}

/// Parses `once a day`, `three times per day`, `4 rounds a day` or `3/day` in the lowercase `sentence`.
fn parse_daily_limit(sentence: &str) -> Option<u16> {
    let sentence = sentence.replace("/day", " times a day");
    let words: Vec<&str> = sentence.split(|ch: char| !ch.is_alphanumeric()).filter(|word| !word.is_empty()).collect();
    let period_index = words.windows(2).position(|pair| matches!(pair, ["a" | "per", "day"]))?;
    let preceding_words = words.get(..period_index)?;
    if preceding_words.iter().any(|word| DISTRIBUTIVE_WORDS.contains(word)) {
        return None;
    }
    match preceding_words {
        [.., "once"] => Some(1),
        [.., "twice"] => Some(2),
        [.., count, "times" | "rounds" | "uses"] => parse_count(count).filter(|count| *count > 0),
        _ => None,
    }
}

impl Capability {
    /// Returns the uses a day that the description states. A free-text power has only a name, which is read instead.
    pub fn parse_daily_uses(&self) -> Option<u16> {
        let text = if self.description.is_empty() { &self.name } else { &self.description };
        if self.covering_power.is_some() || !text.contains("day") {
            return None;
        }
        text.to_lowercase().split(['.', ';']).find_map(parse_daily_limit)
    }
}

impl Character {
    /// Records one use of the power `name`.
    pub fn use_power(&mut self, name: &str) {
        match self.used_powers.iter_mut().find(|power| power.name == name) {
            Some(power) => power.use_count = power.use_count.saturating_add(1),
            None => self.used_powers.push(UsedPower {
                name: name.to_owned(),
                use_count: 1,
                unknown_fields: UnknownFields::new(),
            }),
        }
    }
}

impl CharacterView<'_> {
    /// Returns a counter for each class power, racial trait and sage ability that has a number of uses a day.
    pub fn list_power_counters(&self) -> Vec<PowerCounter> {
        let mut counters: Vec<PowerCounter> = Vec::new();
        let capabilities = [self.class_capabilities(), self.race_capabilities(), self.all_sage_abilities()];
        for capability in capabilities.into_iter().flatten() {
            let Some(daily_uses) = capability.parse_daily_uses() else { continue };
            let Capability { name, description, .. } = capability;
            if counters.iter().all(|counter| counter.name != name) {
                let used_power = self.character.used_powers.iter().find(|power| power.name == name);
                let remaining_uses = daily_uses.saturating_sub(used_power.map_or(0, |power| power.use_count));
                counters.push(PowerCounter { name, description, daily_uses, remaining_uses });
            }
        }
        counters
    }
}
