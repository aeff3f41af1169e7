//! The sage abilities unlocked by each study.

use super::{Rulebook, Status, Study};
use crate::base::{FeatureName, Points, SageAbilityName, StudyName};

/// One ability of a study.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct SageAbility<'a> {
    /// The status that unlocks it.
    pub status: Status,
    pub name: &'a SageAbilityName,
    /// A one-line description, or empty if unavailable.
    pub description: &'a str,
    /// Whether `status` was inferred and may be incorrect.
    pub is_unconfirmed: bool,
    /// Whether it is Sagewright's own content instead of a published or house rule.
    pub is_suggested: bool,
    /// The class power that supersedes this ability. Set only by a character's view of the ability.
    pub covering_power: Option<&'a FeatureName>,
}

impl Study {
    /// Iterates over the published and house abilities in ascending status order.
    fn iter_listed_abilities(&self) -> impl Iterator<Item = SageAbility<'_>> {
        let entries = self.abilities.iter().flat_map(|(status, names)| names.iter().map(|name| (*status, name)));
        entries.map(|(status, name)| SageAbility {
            status,
            name,
            description: self.ability_descriptions.get(name).map_or("", String::as_str),
            is_unconfirmed: self.unconfirmed_abilities.contains(name),
            is_suggested: false,
            covering_power: None,
        })
    }

    /// Iterates over the suggested abilities, except those that a house ability of the same name replaces.
    fn iter_suggested_abilities(&self) -> impl Iterator<Item = SageAbility<'_>> {
        let abilities = self.suggested_abilities.iter().flat_map(|(status, descriptions)| {
            descriptions.iter().map(|(name, description)| SageAbility {
                status: *status,
                name,
                description,
                is_unconfirmed: false,
                is_suggested: true,
                covering_power: None,
            })
        });
        abilities
            .filter(|ability| !self.abilities.values().flatten().any(|name| name.eq_ignore_ascii_case(ability.name)))
    }

    /// Returns the description of the suggested ability `name`.
    fn get_suggested_description(&self, name: &str) -> Option<&String> {
        self.suggested_abilities.values().find_map(|descriptions| descriptions.get(name))
    }

    /// Returns `true` if this study has a description of the ability `name`, whether it is listed or suggested.
    pub fn has_ability_description(&self, name: &str) -> bool {
        self.ability_descriptions.contains_key(name) || self.get_suggested_description(name).is_some()
    }
}

impl Rulebook {
    /// Iterates over the abilities of `study` in ascending status order.
    pub fn iter_sage_abilities(
        &self,
        study: &StudyName,
        should_include_suggestions: bool,
    ) -> impl Iterator<Item = SageAbility<'_>> + use<'_> {
        let mut abilities = Vec::new();
        if let Some(study) = self.studies.get(study) {
            abilities.extend(study.iter_listed_abilities());
            if should_include_suggestions {
                abilities.extend(study.iter_suggested_abilities());
                abilities.sort_by_key(|ability| ability.status);
            }
        }
        abilities.into_iter()
    }

    /// Returns the description of the listed ability `name` from the first study that has one.
    pub fn find_ability_description(&self, name: &str) -> Option<&String> {
        self.studies.values().find_map(|study| study.ability_descriptions.get(name))
    }

    /// Returns the description of the suggested ability `name` from the first study that has one.
    pub fn find_suggested_ability_description(&self, name: &str) -> Option<&String> {
        self.studies.values().find_map(|study| study.get_suggested_description(name))
    }

    /// Returns the scope of `study`, falling back to its description.
    pub fn get_study_description(&self, study: &StudyName) -> &str {
        self.studies
            .get(study)
            .map_or("", |study| if study.scope.is_empty() { &study.description } else { &study.scope })
    }

    /// Returns the priority of `study` for "Choose for me", as points. Low-priority studies score −1; for a player
    /// character, studies with published amateur abilities score higher.
    pub fn compute_study_priority(&self, study: &StudyName, is_player: bool) -> Points {
        const MAX_COUNTED_ABILITIES: usize = 2;
        if self.studies.get(study).is_some_and(|study| study.is_low_priority) {
            return Points::new(-1);
        }
        if !is_player {
            return Points::ZERO;
        }
        let described_abilities = self
            .iter_sage_abilities(study, false)
            .filter(|ability| ability.status == Status::Amateur && !ability.description.is_empty());
        Points::new(described_abilities.take(MAX_COUNTED_ABILITIES).count() as i64)
    }
}
