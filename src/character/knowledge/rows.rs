//! Display rows for a character's studies, their abilities and subjects, and single abilities.

use std::collections::{BTreeMap, BTreeSet};

use schemars::JsonSchema;
use serde::Serialize;

use crate::base::{FieldName, Points, SageAbilityName, StudyName, is_default, text};
use crate::character::entry::PointsSource;
use crate::character::{CharacterView, Subject};
use crate::dice::Dice;
use crate::rules::{DieTier, SageAbility, Status, SubjectRule};

/// A study's relationship to the character's class.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Serialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum Membership {
    /// One of the class's studies.
    #[default]
    Class,
    Outside,
    /// Removed from the rules. Its points are retained.
    Retired,
}

/// One study as listed on a character sheet.
#[derive(Clone, Debug, PartialEq, Serialize, JsonSchema)]
pub struct StudyRow {
    pub name: StudyName,
    pub field: Option<FieldName>,
    pub points: Points,
    pub status: Status,
    #[serde(rename = "chosen")]
    pub is_chosen: bool,
    /// The die that it rolls at the next level, unless a choice changes it.
    pub die: Option<Dice>,
    #[serde(skip)]
    pub tier: Option<DieTier>,
    #[serde(rename = "dabbled", skip_serializing_if = "is_default")]
    pub is_dabbled: bool,
    #[serde(skip_serializing_if = "is_default")]
    pub membership: Membership,
    /// The unlocked sage abilities. They use the study's points.
    #[serde(skip_serializing_if = "is_default")]
    pub abilities: Vec<SageAbilityName>,
    #[serde(skip_serializing_if = "is_default")]
    pub subjects: Vec<SubjectRow>,
    /// Points not assigned to any subject. Negative if the subjects have more points than the study.
    #[serde(skip_serializing_if = "is_default")]
    pub unassigned: Option<Points>,
}

impl StudyRow {
    /// Returns the heading that the study is listed under.
    pub fn heading(&self) -> &str {
        match self.membership {
            Membership::Class => self.field.as_deref().unwrap_or_default(),
            Membership::Outside => "Outside the class",
            Membership::Retired => "No longer in the rules",
        }
    }

    /// Returns `true` if the study has no points and no die, like most of a bard's studies.
    pub fn is_inactive(&self) -> bool {
        self.die.is_none() && self.points == Points::ZERO
    }

    /// Formats the subjects as `Ancient Asia 12 (amateur), unassigned 3`.
    pub fn format_subjects(&self) -> String {
        let subject_labels =
            self.subjects.iter().map(|subject| format!("{} {} ({})", subject.name, subject.points, subject.status));
        let remainder = self.unassigned.filter(|remainder| *remainder != Points::ZERO).map(|remainder| {
            if remainder > Points::ZERO {
                format!("unassigned {remainder}")
            } else {
                format!("{} too many assigned", -remainder)
            }
        });
        text::join(subject_labels.chain(remainder), ", ")
    }
}

/// One subject with its effective points.
#[derive(Clone, Debug, PartialEq, Serialize, JsonSchema)]
pub struct SubjectRow {
    pub name: String,
    pub points: Points,
    pub status: Status,
}

/// The points in one single sage ability.
#[derive(Clone, Debug, PartialEq, Serialize, JsonSchema)]
pub struct AbilityRow {
    pub name: SageAbilityName,
    /// The higher of the ability's own points and those of a study that unlocks it.
    pub points: Points,
    pub status: Status,
    pub source: PointsSource,
    /// The study that provides the points, if they exceed the ability's own.
    #[serde(rename = "through", skip_serializing_if = "is_default")]
    pub inherited_from: Option<StudyName>,
}

impl CharacterView<'_> {
    /// Iterates over the built-in and custom abilities of `study`, in ascending status order.
    pub fn iter_sage_abilities(&self, study: &StudyName) -> impl Iterator<Item = SageAbility<'_>> + use<'_> {
        let mut abilities: Vec<SageAbility<'_>> =
            self.rules.iter_sage_abilities(study, self.toggles.suggestions).collect();
        for ability in &mut abilities {
            ability.covering_power = self.find_covering_power(ability.name);
        }
        for custom in self.character.custom_abilities.iter().filter(|custom| custom.study == *study) {
            let mut ability = SageAbility {
                status: custom.status,
                name: &custom.name,
                description: &custom.description,
                is_unconfirmed: false,
                is_suggested: false,
                covering_power: None,
            };
            // A custom ability takes precedence over a built-in ability of the same name.
            if let Some(index) = abilities.iter().position(|listed_ability| {
                text::normalise_name(listed_ability.name) == text::normalise_name(&custom.name)
            }) {
                let built_in = abilities.remove(index);
                if ability.description.is_empty() {
                    ability =
                        SageAbility { status: custom.status, name: &custom.name, is_unconfirmed: false, ..built_in };
                }
            }
            abilities.push(ability);
        }
        abilities.sort_by_key(|ability| ability.status);
        abilities.into_iter()
    }

    /// Returns the points in each single ability, merging aliases under the canonical name.
    pub fn single_abilities(&self) -> BTreeMap<SageAbilityName, (Points, PointsSource)> {
        let mut abilities = BTreeMap::new();
        for (name, (points, source)) in &self.state.abilities {
            let canonical_name = self.rules.resolve_alias(name).parse().unwrap_or_else(|_| name.clone());
            abilities.entry(canonical_name).or_insert((Points::ZERO, *source)).0 += *points;
        }
        abilities
    }

    /// Returns the status for the points in `study`.
    pub fn get_status(&self, study: &StudyName) -> Status {
        self.rules.knowledge.thresholds.get_status(self.state.points(study))
    }

    /// Iterates over the unlocked abilities of `study`.
    pub fn iter_unlocked_abilities(&self, study: &StudyName) -> impl Iterator<Item = &SageAbilityName> {
        let status = self.get_status(study);
        self.iter_sage_abilities(study).filter(move |ability| ability.status <= status).map(|ability| ability.name)
    }

    /// Returns the rule that distributes the points of `study` among subjects, if any.
    pub fn subject_rule(&self, study: &StudyName) -> Option<SubjectRule> {
        self.rules.studies.get(study)?.subject_rule
    }

    /// Returns the effective points of each of `subjects`, and the unassigned remainder if the rule has one.
    pub fn allocate_subject_points(
        &self,
        study: &StudyName,
        subjects: &[Subject],
    ) -> (Vec<SubjectRow>, Option<Points>) {
        let (rules, total, rule) = (&self.rules.knowledge, self.state.points(study), self.subject_rule(study));
        let build_row = |(index, subject): (usize, &Subject)| {
            let points = match rule {
                Some(SubjectRule::Divided) | None => subject.points,
                Some(SubjectRule::OneInFull) if index > 0 => total.percent(rules.other_subjects_percent.into()),
                Some(SubjectRule::OneInFull | SubjectRule::OnePerStep) => total,
            };
            SubjectRow { name: subject.name.clone(), points, status: rules.thresholds.get_status(points) }
        };
        let assigned_points = rule.and_then(|rule| match rule {
            SubjectRule::Divided => Some(subjects.iter().map(|subject| subject.points).sum()),
            SubjectRule::OnePerStep => Some(Points::new(rules.points_per_subject.into()).times(subjects.len() as i64)),
            SubjectRule::OneInFull => subjects.is_empty().then_some(Points::ZERO),
        });
        (
            subjects.iter().enumerate().map(build_row).collect(),
            assigned_points.map(|assigned_points| total - assigned_points),
        )
    }

    /// Builds the sheet row for `study`.
    pub fn build_study_row(&self, study: &StudyName) -> StudyRow {
        let (curriculum, choices) = (&self.class_rules.curriculum, &self.state.choices);
        let gain = self.forecaster().get_gain(study, choices);
        let membership = match (curriculum.has_study(study), self.rules.studies.contains_key(study)) {
            (true, _) => Membership::Class,
            // A non-levelled character's trade study counts as a class study, although there is no class.
            (false, true) if !self.is_levelled() => Membership::Class,
            (false, true) => Membership::Outside,
            (false, false) => Membership::Retired,
        };
        let find_any_field =
            || self.rules.fields.iter().find(|(_, field)| field.studies.contains(study)).map(|(name, _)| name);
        let (subjects, unassigned_points) =
            self.allocate_subject_points(study, self.character.subjects.get(study).map_or(&[], Vec::as_slice));
        StudyRow {
            name: study.clone(),
            field: curriculum.get_primary_field(study, choices).or_else(find_any_field).cloned(),
            points: self.state.points(study),
            status: self.get_status(study),
            is_chosen: choices.has_study(study),
            die: gain.map(|gain| gain.dice),
            tier: gain.map(|gain| gain.tier),
            is_dabbled: choices.has_dabbled_study(study),
            membership,
            abilities: self.iter_unlocked_abilities(study).cloned().collect(),
            subjects,
            unassigned: unassigned_points,
        }
    }

    /// Builds a row for every study, ordered by field: chosen fields first, and non-class studies last.
    pub fn build_study_rows(&self) -> Vec<StudyRow> {
        let active_studies = self
            .state
            .studies
            .iter()
            .filter(|(study, points)| **points > Points::ZERO || self.state.extra_rolled_studies.contains(*study));
        let names: BTreeSet<&StudyName> = self
            .class_rules
            .curriculum
            .studies()
            .chain(active_studies.map(|(study, _)| study))
            .chain(self.state.choices.studies())
            .collect();
        let mut rows: Vec<StudyRow> = names.into_iter().map(|study| self.build_study_row(study)).collect();
        rows.sort_by_cached_key(|row| {
            let field = row.field.clone().filter(|_| row.membership == Membership::Class);
            let chosen_field =
                self.state.choices.fields().position(|chosen_field| Some(chosen_field) == field.as_ref());
            (row.membership, chosen_field.unwrap_or(usize::MAX), field)
        });
        rows
    }

    /// Returns `true` if `study` is listed under a chosen field.
    pub fn is_in_chosen_field(&self, study: &StudyRow) -> bool {
        study.membership == Membership::Class
            && study.field.as_ref().is_some_and(|field| self.state.choices.has_field(field))
    }

    /// Formats the field heading of `study`, such as `Fraud (chosen)`.
    pub fn format_field_heading(&self, study: &StudyRow) -> String {
        format!("{}{}", study.heading(), if self.is_in_chosen_field(study) { " (chosen)" } else { "" })
    }

    /// Builds a row for each single ability, using the higher of its own points and those of a study that unlocks it.
    pub fn build_ability_rows(&self) -> Vec<AbilityRow> {
        let build_row = |(name, (direct_points, source)): (&SageAbilityName, &(Points, PointsSource))| {
            let unlocking_studies = self.state.studies.iter().filter(|(study, points)| {
                *points > direct_points && self.iter_unlocked_abilities(study).any(|ability_name| ability_name == name)
            });
            let best_study = unlocking_studies.max_by_key(|(_, points)| **points);
            let points = best_study.map_or(*direct_points, |(_, points)| *points);
            let status = self.rules.knowledge.thresholds.get_status(points);
            AbilityRow {
                name: name.clone(),
                points,
                status,
                source: *source,
                inherited_from: best_study.map(|(study, _)| study.clone()),
            }
        };
        self.single_abilities().iter().filter(|(_, (points, _))| *points > Points::ZERO).map(build_row).collect()
    }

    /// Returns up to `max_count` studies and single abilities, by descending points.
    pub fn list_top_knowledge(&self, max_count: usize) -> Vec<(&str, Points)> {
        let studies = self.state.studies.iter().map(|(study, points)| (&**study, *points));
        let mut entries: Vec<(&str, Points)> =
            studies.chain(self.state.abilities.iter().map(|(name, (points, _))| (&**name, *points))).collect();
        entries.retain(|(_, points)| *points > Points::ZERO);
        entries.sort_by_key(|(_, points)| -*points);
        entries.truncate(max_count);
        entries
    }
}
