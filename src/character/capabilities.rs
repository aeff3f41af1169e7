//! A character's capabilities with their descriptions: sage abilities, racial traits and class powers.

use std::borrow::Cow;
use std::cmp::Reverse;
use std::collections::{HashMap, HashSet};

use schemars::JsonSchema;
use serde::Serialize;

use super::CharacterView;
use crate::base::{FeatureName, Level, Points, SageAbilityName, StudyName, is_default, text};
use crate::rules::{CatalogueSkill, ClassRules, Feature, MartialArts, SageAbility, Status};

/// A sage ability, racial trait or class power.
#[derive(Clone, Debug, PartialEq, Serialize, JsonSchema)]
pub struct Capability {
    pub name: String,
    /// A one-line description, or empty if unavailable.
    #[serde(rename = "does")]
    pub description: String,
    /// Whether the status required to unlock it is unconfirmed.
    #[serde(rename = "unsure", skip_serializing_if = "is_default")]
    pub is_unconfirmed: bool,
    /// Whether it is Sagewright's own unofficial content.
    #[serde(rename = "suggested")]
    pub is_suggested: bool,
    /// The class power that applies instead of this sage ability.
    #[serde(rename = "covered_by", skip_serializing_if = "is_default")]
    pub covering_power: Option<FeatureName>,
    /// The study that gives this sage ability, if the character has another ability of the same name.
    #[serde(skip_serializing_if = "is_default")]
    pub study: Option<StudyName>,
}

impl Capability {
    /// Creates a capability with no flags set.
    pub fn new(name: impl Into<String>, description: impl Into<String>) -> Self {
        Self {
            name: name.into(),
            description: description.into(),
            is_unconfirmed: false,
            is_suggested: false,
            covering_power: None,
            study: None,
        }
    }

    /// Returns the description to show, which only names the covering power if there is one.
    pub fn display_description(&self) -> Cow<'_, str> {
        match &self.covering_power {
            Some(power) => format!("Covered by your class power, {power}.").into(),
            None => self.description.as_str().into(),
        }
    }
}

/// Formats as `Tumbling. Roll two d20s…`.
impl std::fmt::Display for Capability {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.write_str(&self.name)?;
        if !self.description.is_empty() {
            write!(f, ". {}", self.display_description())?;
        }
        if self.is_suggested {
            f.write_str(" (suggested)")?;
        }
        Ok(())
    }
}

impl From<SageAbility<'_>> for Capability {
    fn from(ability: SageAbility<'_>) -> Self {
        Self {
            is_unconfirmed: ability.is_unconfirmed,
            is_suggested: ability.is_suggested,
            covering_power: ability.covering_power.cloned(),
            ..Self::new(&**ability.name, ability.description)
        }
    }
}

/// The source of a group of capabilities.
#[derive(Clone, Debug, PartialEq)]
pub enum CapabilitySource {
    Study { name: StudyName, points: Points, status: Status },
    SingleAbilities,
    Skills,
    Race,
    Class,
    Equipment,
}

/// The capabilities from one source.
#[derive(Clone, Debug, PartialEq)]
pub struct CapabilityGroup {
    pub source: CapabilitySource,
    /// `Puissance 12`, `Dwarf` or `Paladin`.
    pub title: String,
    pub capabilities: Vec<Capability>,
}

impl CharacterView<'_> {
    /// Iterates over the racial traits. Empty if the adventuring rules are disabled.
    pub(super) fn traits(&self) -> impl Iterator<Item = (&FeatureName, &Feature)> {
        let race = self.rules.lookup_race_or_default(&self.character.race).filter(|_| self.toggles.adventuring);
        race.into_iter().flat_map(|(_, race)| &race.traits).filter(|(_, feature)| feature.level <= self.state.level)
    }

    /// Iterates over the class powers unlocked at the current level. Empty if the adventuring rules are disabled.
    pub(super) fn powers(&self) -> impl Iterator<Item = (&FeatureName, &Feature)> {
        let powers = self.class_rules.adventuring.powers.iter().filter(|_| self.toggles.adventuring);
        powers.filter(|(_, power)| power.level <= self.state.level).map(|(name, power)| (name, power))
    }

    /// Returns the unlocked class power that supersedes `ability`, if any.
    pub(super) fn find_covering_power(&self, ability: &SageAbilityName) -> Option<&FeatureName> {
        self.powers().find(|(_, power)| power.covered_abilities.contains(ability)).map(|(name, _)| name)
    }

    pub(super) fn martial_arts(&self) -> Option<&MartialArts> {
        self.class_rules.adventuring.martial_arts().filter(|_| self.toggles.adventuring)
    }

    fn build_capability(&self, (name, feature): (&FeatureName, &Feature)) -> Capability {
        Capability::new(&**name, feature.format_description(self.state.level, &self.state.scores))
    }

    /// Returns the racial traits and languages.
    pub fn race_capabilities(&self) -> Vec<Capability> {
        let mut capabilities: Vec<Capability> = self.traits().map(|feature| self.build_capability(feature)).collect();
        let race = self.rules.lookup_race(&self.character.race).filter(|_| self.toggles.adventuring);
        if let Some((_, race)) = race.filter(|(_, race)| race.languages.len() > 1) {
            capabilities.push(Capability::new("Languages", race.languages.join(", ") + "."));
        }
        capabilities
    }

    /// Returns the class powers with their values substituted, followed by the custom powers.
    pub fn class_capabilities(&self) -> Vec<Capability> {
        let custom = self.iter_custom_powers().map(|power| Capability::new(power.trim(), ""));
        self.powers().map(|power| self.build_capability(power)).chain(custom).collect()
    }

    /// Iterates over the free-text powers recorded at each level, then those in `Character::powers`.
    pub(super) fn iter_custom_powers(&self) -> impl Iterator<Item = &String> {
        let level_powers = self.state.level_records.iter().map(|record| &record.gain.powers);
        level_powers.chain(&self.character.powers).filter(|power| !power.trim().is_empty())
    }

    /// Returns the next class power to be unlocked, and its level.
    pub fn next_power(&self) -> Option<(Level, &FeatureName)> {
        let mut powers = self.class_rules.adventuring.powers.iter().filter(|_| self.toggles.adventuring);
        powers.find(|(_, power)| power.level > self.state.level).map(|(name, power)| (power.level, name))
    }

    /// Returns the unlocked abilities of `study`. If none is listed, returns the generic description of its status.
    pub fn study_capabilities(&self, study: &StudyName) -> Vec<Capability> {
        let status = self.get_status(study);
        let unlocked_abilities = self.iter_sage_abilities(study).filter(|ability| ability.status <= status);
        let mut capabilities: Vec<Capability> = unlocked_abilities.map(Capability::from).collect();
        if capabilities.is_empty() && status != Status::Unskilled {
            let description = format!(
                "{} {}",
                self.rules.get_study_description(study),
                self.rules.knowledge.get_status_description(status)
            );
            capabilities.push(Capability::new(status.title(), description.trim()));
        }
        capabilities
    }

    /// Returns the single ability `name` with its custom description, or else the one in the rules.
    pub fn describe_single_ability(&self, name: &SageAbilityName) -> Capability {
        let mut custom_abilities = self.character.custom_abilities.iter();
        if let Some(custom) = custom_abilities.find(|custom| custom.name == *name && !custom.description.is_empty()) {
            return Capability::new(&**name, &custom.description);
        }
        if let Some(description) = self.rules.find_ability_description(name) {
            let covering_power = self.find_covering_power(name).cloned();
            return Capability { covering_power, ..Capability::new(&**name, description) };
        }
        match self.rules.find_suggested_ability_description(name).filter(|_| self.toggles.suggestions) {
            Some(description) => Capability { is_suggested: true, ..Capability::new(&**name, description) },
            None => Capability::new(&**name, ""),
        }
    }

    /// Returns the skill `name` with its description, flagged as suggested if either is a suggestion.
    pub fn describe_skill(&self, name: &str) -> Capability {
        let Some(CatalogueSkill { skill, is_suggested, .. }) = self.rules.get_skill(name, self.toggles.suggestions)
        else {
            return Capability::new(name, "");
        };
        if self.toggles.suggestions && skill.description.is_empty() && !skill.suggested_use.is_empty() {
            return Capability { is_suggested: true, ..Capability::new(name, &skill.suggested_use) };
        }
        Capability { is_suggested, ..Capability::new(name, &skill.description) }
    }

    /// Returns each known skill that has a description or is suggested, with its percentage in its name.
    fn skill_capabilities(&self) -> Vec<Capability> {
        let skills = self.state.skills.iter();
        skills
            .map(|(name, percent)| Capability { name: format!("{name} {percent}%"), ..self.describe_skill(name) })
            .filter(|capability| capability.is_suggested || !capability.description.is_empty())
            .collect()
    }

    /// Returns the studies at amateur status or higher: chosen studies first, then by descending points.
    pub fn skilled_studies(&self) -> Vec<&StudyName> {
        let mut studies: Vec<_> =
            self.state.studies.keys().filter(|study| self.get_status(study) > Status::Unskilled).collect();
        studies.sort_by_key(|study| Reverse((self.state.choices.has_study(study), self.state.points(study))));
        studies
    }

    /// Returns all sage abilities, from studies and single abilities, without duplicates. Different abilities of one
    /// name each carry their study.
    pub fn all_sage_abilities(&self) -> Vec<Capability> {
        let mut capabilities: Vec<Capability> = Vec::new();
        for study in self.skilled_studies() {
            let status = self.get_status(study);
            for ability in self.iter_sage_abilities(study).filter(|ability| ability.status <= status) {
                capabilities.push(Capability { study: Some(study.clone()), ..ability.into() });
            }
        }
        let mut descriptions_by_name: HashMap<String, HashSet<String>> = HashMap::new();
        capabilities.retain(|capability| {
            descriptions_by_name.entry(capability.name.clone()).or_default().insert(capability.description.clone())
        });
        for capability in &mut capabilities {
            if descriptions_by_name.get(&capability.name).is_some_and(|descriptions| descriptions.len() == 1) {
                capability.study = None;
            }
        }
        let single_abilities = self.build_ability_rows().into_iter().map(|ability| ability.name);
        let unlisted_abilities = single_abilities.filter(|name| !descriptions_by_name.contains_key(&**name));
        capabilities.extend(unlisted_abilities.map(|name| self.describe_single_ability(&name)));
        capabilities
    }

    /// The description of each non-magic item that the character owns, once per item name.
    fn equipment_capabilities(&self) -> Vec<Capability> {
        let owned_gear = self.character.gear.iter().filter(|gear| gear.count > 0 && self.toggles.adventuring);
        let mut seen_names = HashSet::new();
        owned_gear
            .filter(|gear| !gear.is_magic(self.rules))
            .map(|gear| (&gear.name, gear.get_description(self.rules)))
            .filter(|(name, description)| !description.is_empty() && seen_names.insert(*name))
            .map(|(name, description)| Capability::new(name, description))
            .collect()
    }

    /// Returns all capability groups in order: chosen studies, class, race, equipment, then the remaining knowledge.
    pub fn capabilities(&self) -> Vec<CapabilityGroup> {
        let build_study_group = |study: &StudyName| {
            let (points, status) = (self.state.points(study), self.get_status(study));
            let source = CapabilitySource::Study { name: study.clone(), points, status };
            CapabilityGroup { source, title: format!("{study} {points}"), capabilities: self.study_capabilities(study) }
        };
        let single_abilities =
            self.build_ability_rows().into_iter().filter(|ability| ability.inherited_from.is_none()).map(|ability| {
                Capability {
                    name: format!("{} {}", ability.name, ability.points),
                    ..self.describe_single_ability(&ability.name)
                }
            });
        let race = self
            .rules
            .lookup_race_or_default(&self.character.race)
            .map(|(name, _)| text::capitalise_first(name))
            .unwrap_or_default();
        let (chosen, other_studies): (Vec<_>, Vec<_>) =
            self.skilled_studies().into_iter().partition(|study| self.state.choices.has_study(study));
        let mut groups: Vec<CapabilityGroup> = chosen.into_iter().map(build_study_group).collect();
        for (source, title, capabilities) in [
            (CapabilitySource::Class, ClassRules::format_label(&self.state.classes), self.class_capabilities()),
            (CapabilitySource::Race, race, self.race_capabilities()),
            (CapabilitySource::Skills, "Skills".to_owned(), self.skill_capabilities()),
            (CapabilitySource::Equipment, "Equipment".to_owned(), self.equipment_capabilities()),
        ] {
            groups.push(CapabilityGroup { source, title, capabilities });
        }
        groups.extend(other_studies.into_iter().map(build_study_group));
        let (source, title) = (CapabilitySource::SingleAbilities, "Single abilities".to_owned());
        groups.push(CapabilityGroup { source, title, capabilities: single_abilities.collect() });
        groups.retain(|group| !group.capabilities.is_empty());
        groups
    }
}
