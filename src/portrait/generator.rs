//! Chooses a face's parts and colours by the style rules in `icons/portrait-styles.json`.

use std::collections::BTreeMap;
use std::sync::LazyLock;

use serde::Deserialize;

use super::catalogue::CATALOGUE;
use super::{Face, Slot};
use crate::base::Gender;
use crate::dice::SeededRng;

/// A stage of life, which determines wrinkles, grey hair and baldness.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum AgeGroup {
    Young,
    #[default]
    Adult,
    MiddleAged,
    Old,
}

impl AgeGroup {
    /// Classifies `age` relative to the race's mean `starting_age`, so that it applies to any lifespan. For a starting
    /// age of 17.5, the later groups begin at 23, 42 and 58.
    pub fn from_age(age: u16, starting_age: f64) -> Self {
        match f64::from(age) / starting_age.max(1.0) {
            ..1.3 => Self::Young,
            ..2.4 => Self::Adult,
            ..3.3 => Self::MiddleAged,
            _ => Self::Old,
        }
    }
}

/// The facts about a character from which a face is generated.
#[derive(Clone, Debug, Default)]
pub struct FaceSpec<'a> {
    pub race: &'a str,
    /// If `None`, it is chosen at random.
    pub gender: Option<Gender>,
    pub age_group: AgeGroup,
    pub classes: Vec<&'a str>,
    /// The catalogue name and base AC of the worn armour.
    pub armour: Option<(&'a str, i64)>,
    /// Free text that may name a trade, such as "Master baker".
    pub role: &'a str,
    /// Free text that may name features, such as "a long braid".
    pub description: &'a str,
}

/// The conditions of a style rule. Each non-empty list must contain a match.
#[derive(Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
struct Conditions {
    race: Vec<String>,
    gender: Vec<Gender>,
    age: Vec<AgeGroup>,
    /// Skin colour names. Tested after the skin has been chosen.
    skin: Vec<String>,
    class: Vec<String>,
    armour: Vec<String>,
    /// An upper bound on the worn armour's AC, which also covers armour from house rules.
    max_armour_class: Option<i64>,
    role: Vec<String>,
    looks: Vec<String>,
}

/// The relative weight of each part or colour name.
type Weights = BTreeMap<String, f64>;

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct StyleRule {
    #[serde(rename = "when", default)]
    conditions: Conditions,
    /// Replaces the weights that earlier rules gave these slots.
    #[serde(rename = "choose")]
    weights: BTreeMap<Slot, Weights>,
}

static STYLE_RULES: LazyLock<Vec<StyleRule>> =
    LazyLock::new(|| serde_json::from_str(include_str!("../../icons/portrait-styles.json")).unwrap_or_default());

/// Returns `true` if `text` contains `phrase` as whole words.
fn contains_phrase(text: &str, phrase: &str) -> bool {
    text.len() >= phrase.len()
        && text.match_indices(phrase).any(|(start, _)| {
            !text[..start].ends_with(char::is_alphabetic)
                && !text[start + phrase.len()..].starts_with(char::is_alphabetic)
        })
}

fn is_satisfied<T>(alternatives: &[T], is_match: impl Fn(&T) -> bool) -> bool {
    alternatives.is_empty() || alternatives.iter().any(is_match)
}

impl FaceSpec<'_> {
    /// Iterates over the rules that apply to this character with `gender`, in increasing precedence.
    fn iter_matching_rules(&self, gender: Gender) -> impl Iterator<Item = &'static StyleRule> {
        let (role, description) = (self.role.to_lowercase(), self.description.to_lowercase());
        STYLE_RULES.iter().filter(move |StyleRule { conditions, .. }| {
            is_satisfied(&conditions.race, |race| race.eq_ignore_ascii_case(self.race))
                && is_satisfied(&conditions.gender, |candidate| *candidate == gender)
                && is_satisfied(&conditions.age, |age_group| *age_group == self.age_group)
                && is_satisfied(&conditions.class, |class| self.classes.contains(&class.as_str()))
                && is_satisfied(&conditions.armour, |armour| self.armour.is_some_and(|(name, _)| name == armour))
                && is_satisfied(conditions.max_armour_class.as_slice(), |max| {
                    self.armour.is_some_and(|(_, armour_class)| armour_class <= *max)
                })
                && is_satisfied(&conditions.role, |phrase| contains_phrase(&role, phrase))
                && is_satisfied(&conditions.looks, |phrase| contains_phrase(&description, phrase))
        })
    }

    /// Generates a face. Each slot takes one value from `rng`, so with the same seed a change of class or armour
    /// alters only the slots that depend on it.
    pub fn generate_face(&self, rng: &mut SeededRng) -> Face {
        let random_gender = Gender::ALL[rng.next_index(Gender::ALL.len())];
        let mut rules: Vec<&StyleRule> = self.iter_matching_rules(self.gender.unwrap_or(random_gender)).collect();
        let skin_weights = rules.iter().rev().find_map(|rule| rule.weights.get(&Slot::Skin));
        let skin_name = skin_weights.map_or("", |weights| choose_name(weights, rng));
        rules.retain(|rule| is_satisfied(&rule.conditions.skin, |name| name == skin_name));
        let mut face = Face::default();
        for (slot, weights) in resolve_weights(rules.into_iter()) {
            let name = if slot == Slot::Skin { skin_name } else { choose_name(weights, rng) };
            let option = CATALOGUE.iter_options(slot).find(|option| option.name == name);
            face.set(slot, option.map_or("", |option| option.value));
        }
        face
    }

    /// Returns `true` if `face` has every feature that the description names.
    pub fn matches_description(&self, face: &Face) -> bool {
        Gender::ALL.into_iter().any(|gender| {
            let rules = self.iter_matching_rules(gender).filter(|rule| !rule.conditions.looks.is_empty());
            resolve_weights(rules).into_iter().all(|(slot, weights)| {
                let mut options = CATALOGUE.iter_options(slot);
                options.any(|option| option.value == face.get(slot) && weights.contains_key(option.name))
            })
        })
    }
}

/// Returns each slot's weights from the last of `rules` that sets them.
fn resolve_weights(rules: impl Iterator<Item = &'static StyleRule>) -> BTreeMap<Slot, &'static Weights> {
    let mut resolved_weights = BTreeMap::new();
    resolved_weights.extend(rules.flat_map(|rule| &rule.weights).map(|(slot, weights)| (*slot, weights)));
    resolved_weights
}

fn choose_name(weights: &'static Weights, rng: &mut SeededRng) -> &'static str {
    let index = rng.choose_weighted_index(&weights.values().copied().collect::<Vec<_>>());
    index.and_then(|index| weights.keys().nth(index)).map_or("", String::as_str)
}
