//! Races, as stored in `races.json`.

use std::collections::BTreeMap;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::Feature;
use crate::base::{ClassName, FeatureName, RaceName, text};
use crate::dice::Dice;
use crate::rules::{Ability, Rulebook};

/// A race's adjustments, physical traits and abilities.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Race {
    /// A one-line description for new players.
    #[serde(rename = "about", default)]
    pub description: String,
    /// The relative frequency of this race among generated characters.
    #[serde(rename = "share", default)]
    pub frequency: u8,
    /// Ability score adjustments, applied once to rolled scores.
    #[serde(default)]
    pub adjustments: BTreeMap<Ability, i8>,
    /// The allowed classes. A class that no race lists is allowed for all races.
    #[serde(default)]
    pub classes: Vec<ClassName>,
    /// Base movement in feet, unarmoured and unencumbered.
    pub move_feet: u16,
    /// The roll for height, in inches.
    pub height_inches: Dice,
    /// The roll for body weight, in pounds.
    pub weight_pounds: Dice,
    /// The roll for starting age.
    pub age: Dice,
    /// Starting age rolls that override the default for specific classes.
    #[serde(default)]
    pub age_by_class: BTreeMap<ClassName, Dice>,
    /// Starting languages.
    #[serde(default)]
    pub languages: Vec<String>,
    /// The areas of knowledge that a new character gains while Suggestions is enabled.
    #[serde(default)]
    pub suggested_areas: Vec<String>,
    /// Racial traits.
    #[serde(default)]
    pub traits: BTreeMap<FeatureName, Feature>,
}

impl Race {
    /// Formats the adjustments as `CON +1, CHA −1`, or returns an empty string if there are none.
    pub fn describe_adjustments(&self) -> String {
        text::join(
            self.adjustments.iter().map(|(ability, amount)| format!("{ability} {}", text::format_signed(*amount))),
            ", ",
        )
    }

    /// Returns the starting age dice with the highest mean among `classes`.
    pub fn get_age_dice(&self, classes: &[ClassName]) -> Dice {
        let ages = classes.iter().map(|class| self.age_by_class.get(class).copied().unwrap_or(self.age));
        ages.max_by_key(|dice| dice.twice_mean()).unwrap_or(self.age)
    }
}

impl Rulebook {
    /// Looks up the race named `input`, ignoring case and spacing.
    pub fn lookup_race(&self, input: &str) -> Option<(&RaceName, &Race)> {
        if input.is_empty() {
            return None;
        }
        if let Some(entry) = self.races.iter().find(|(name, _)| name.eq_ignore_ascii_case(input)) {
            return Some(entry);
        }
        let key = text::normalise_name(self.resolve_alias(input));
        self.races.iter().find(|(name, _)| text::normalise_name(name) == key)
    }

    /// Looks up the race named `input`, falling back to the default race.
    pub fn lookup_race_or_default(&self, input: &str) -> Option<(&RaceName, &Race)> {
        self.lookup_race(input).or_else(|| self.races.get_key_value(&self.adventuring.default_race))
    }

    /// Returns `true` if `race` allows `class`. Callers use the result only for warnings.
    pub fn is_class_allowed(&self, race: &Race, class: &ClassName) -> bool {
        race.classes.contains(class) || !self.races.values().any(|other_race| other_race.classes.contains(class))
    }

    /// Iterates over the races that allow all of `classes`.
    pub fn iter_allowed_races<'a>(
        &'a self,
        classes: &'a [ClassName],
    ) -> impl Iterator<Item = (&'a RaceName, &'a Race)> {
        self.races.iter().filter(|(_, race)| classes.iter().all(|class| self.is_class_allowed(race, class)))
    }

    /// Returns a warning if the race named `input` does not allow one of `classes`.
    pub fn get_race_warning(&self, input: &str, classes: &[ClassName]) -> Option<String> {
        let (name, race) = self.lookup_race_or_default(input)?;
        let disallowed_class = classes.iter().find(|class| !self.is_class_allowed(race, class))?;
        Some(format!(
            "{} is not usually {}.",
            text::capitalise_first(&text::with_article(name)),
            text::with_article(disallowed_class)
        ))
    }
}
