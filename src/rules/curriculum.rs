//! The studies available to a character, validation of choices, and the die for each study.

use std::collections::BTreeMap;

use super::dabble_matching::DabbleMatcher;
use super::{Choices, Class, LevelChoices, Rulebook};
use crate::base::{FieldName, Level, Result, StudyName, text};
use crate::dice::Dice;

/// The tier that determines a study's die.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum DieTier {
    Chosen,
    InField,
    Other,
}

/// The die that a study rolls at each level, and its tier.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct StudyGain {
    pub tier: DieTier,
    pub dice: Dice,
}

/// The choices required at a level.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct RequiredChoices {
    pub needs_field: bool,
    pub needs_study: bool,
    pub dabble_count: usize,
}

impl RequiredChoices {
    /// Returns `true` if any choice is required.
    pub fn has_any(self) -> bool {
        self != Self::default()
    }

    /// Returns the title of the step that makes these choices.
    pub fn label(self) -> &'static str {
        match (self.needs_field, self.needs_study) {
            (true, true) => "Field and study",
            (true, false) => "New field",
            (false, true) => "New study",
            (false, false) => "",
        }
    }
}

/// A field available to one of the classes, without the class's excluded studies.
#[derive(Debug)]
pub struct OfferedField {
    pub name: FieldName,
    pub studies: Vec<StudyName>,
    /// Whether the field gains points only if chosen, which makes it eligible for dabbling.
    pub is_restricted: bool,
}

/// A field through which one class makes a study available.
#[derive(Debug)]
struct StudySource {
    field: FieldName,
    field_die: Dice,
    is_restricted: bool,
}

/// The union of the fields and studies of a character's classes.
#[derive(Debug)]
pub struct Curriculum {
    pub fields: Vec<OfferedField>,
    sources: BTreeMap<StudyName, Vec<StudySource>>,
    field_levels: Vec<Level>,
    study_levels: Vec<Level>,
    dabble_count: usize,
    chosen_die: Dice,
    other_die: Dice,
}

impl Curriculum {
    pub(super) fn new<'a>(rulebook: &Rulebook, classes: impl Iterator<Item = &'a Class>) -> Self {
        let rules = &rulebook.knowledge;
        let mut curriculum = Self {
            fields: Vec::new(),
            sources: BTreeMap::new(),
            field_levels: rules.field_levels.clone(),
            study_levels: rules.study_levels.clone(),
            dabble_count: 0,
            chosen_die: rules.chosen_die,
            other_die: rules.other_die,
        };
        let mut fields: BTreeMap<&FieldName, OfferedField> = BTreeMap::new();
        for class in classes {
            curriculum.field_levels.extend(&class.extra_field_levels);
            curriculum.dabble_count = curriculum.dabble_count.max(class.dabble_count.into());
            for (name, field) in class.fields.iter().filter_map(|name| Some((name, rulebook.fields.get(name)?))) {
                let is_restricted = class.is_specialist && !class.general_fields.contains(name);
                let offered_field = fields.entry(name).or_insert(OfferedField {
                    name: name.clone(),
                    studies: Vec::new(),
                    is_restricted,
                });
                offered_field.is_restricted &= is_restricted;
                let excluded_studies = class.excluded_studies.get(name);
                for study in field
                    .studies
                    .iter()
                    .filter(|study| !excluded_studies.is_some_and(|excluded_studies| excluded_studies.contains(study)))
                {
                    let field_die = class.field_die.unwrap_or(rules.field_die);
                    curriculum.sources.entry(study.clone()).or_default().push(StudySource {
                        field: name.clone(),
                        field_die,
                        is_restricted,
                    });
                    offered_field.studies.push(study.clone());
                }
                offered_field.studies.sort();
                offered_field.studies.dedup();
            }
        }
        curriculum.fields = fields.into_values().collect();
        curriculum
    }

    /// Iterates over the distinct studies in alphabetical order.
    pub fn studies(&self) -> impl Iterator<Item = &StudyName> + Clone {
        self.sources.keys()
    }

    /// Returns `true` if `study` is available to any of the classes.
    pub fn has_study(&self, study: &StudyName) -> bool {
        self.sources.contains_key(study)
    }

    fn get_sources(&self, study: &StudyName) -> &[StudySource] {
        self.sources.get(study).map_or(&[], Vec::as_slice)
    }

    /// Iterates over the fields that contain `study`.
    pub fn iter_study_fields(&self, study: &StudyName) -> impl Iterator<Item = &FieldName> {
        self.get_sources(study).iter().map(|source| &source.field)
    }

    /// Returns the field to list `study` under, preferring one in `chosen`.
    pub fn get_primary_field(&self, study: &StudyName, chosen: &Choices) -> Option<&FieldName> {
        self.iter_study_fields(study)
            .find(|field| chosen.has_field(field))
            .or_else(|| self.iter_study_fields(study).next())
    }

    /// Returns the best die for `study` given `chosen`, or `None` if it gains no points.
    pub fn get_gain(&self, study: &StudyName, chosen: &Choices) -> Option<StudyGain> {
        let sources = self.get_sources(study);
        if !sources.is_empty() && chosen.has_study(study) {
            return Some(StudyGain { tier: DieTier::Chosen, dice: self.chosen_die });
        }
        let gains = sources.iter().filter_map(|source| {
            if chosen.has_field(&source.field) {
                Some(StudyGain { tier: DieTier::InField, dice: source.field_die })
            } else {
                (!source.is_restricted || chosen.has_dabbled_study(study)).then(|| self.other_gain())
            }
        });
        gains.max_by_key(|gain| gain.dice.twice_mean())
    }

    /// Returns the gain for a study outside the chosen fields.
    pub fn other_gain(&self) -> StudyGain {
        StudyGain { tier: DieTier::Other, dice: self.other_die }
    }

    /// Iterates over the fields not in `chosen`.
    pub fn iter_available_fields<'a>(&'a self, chosen: &Choices) -> impl Iterator<Item = &'a OfferedField> {
        self.fields.iter().filter(|field| !chosen.has_field(&field.name))
    }

    /// Iterates over the unchosen studies of the chosen fields.
    pub fn iter_available_studies<'a>(&'a self, chosen: &Choices) -> impl Iterator<Item = &'a StudyName> {
        self.studies().filter(|study| self.is_available(study, chosen))
    }

    /// Returns `true` if one of the fields of `study` is chosen and `study` is not.
    pub fn is_available(&self, study: &StudyName, chosen: &Choices) -> bool {
        self.iter_study_fields(study).any(|field| chosen.has_field(field)) && !chosen.has_study(study)
    }

    /// Returns the choices required at `level`, given the `choices` of lower levels. A choice is skipped if no option
    /// remains.
    pub fn get_required_choices(&self, level: Level, choices: &Choices) -> RequiredChoices {
        let prior_field_count = self.count_field_levels_below(level);
        let chosen = || choices.filter_up_to(level.previous());
        let needs_field = self.field_levels.contains(&level)
            && prior_field_count < self.fields.len()
            && self.iter_available_fields(&chosen()).next().is_some();
        let needs_study = self.study_levels.contains(&level) && {
            let chosen = chosen();
            // A plan may leave a field unchosen, and that field will provide more studies.
            needs_field
                || chosen.fields().count() < prior_field_count.min(self.fields.len())
                || self.iter_available_studies(&chosen).next().is_some()
        };
        let dabble_count = if level == Level::FIRST && self.dabble_count > 0 {
            self.dabble_count.min(self.iter_dabble_fields(&choices.get_level(level)).count())
        } else {
            0
        };
        RequiredChoices { needs_field, needs_study, dabble_count }
    }

    /// Returns `true` if a field or study can be chosen at `level`.
    pub fn is_choice_level(&self, level: Level) -> bool {
        self.field_levels.contains(&level) || self.study_levels.contains(&level)
    }

    fn count_field_levels_below(&self, level: Level) -> usize {
        Level::NONE.iter_up_to(level.previous()).filter(|lower_level| self.field_levels.contains(lower_level)).count()
    }

    /// Iterates over the fields eligible for dabbling, excluding the field in `level_choices`.
    pub fn iter_dabble_fields<'a>(&'a self, level_choices: &LevelChoices) -> impl Iterator<Item = &'a OfferedField> {
        self.fields.iter().filter(|field| field.is_restricted && level_choices.field.as_ref() != Some(&field.name))
    }

    /// Returns `true` if the dabbled studies are distinct, are outside the chosen field, and can each be matched to a
    /// different field.
    pub fn has_valid_dabbles(&self, level_choices: &LevelChoices) -> bool {
        let mut matcher = DabbleMatcher::default();
        for (index, study) in level_choices.dabbled.iter().enumerate() {
            let is_in_chosen_field =
                self.iter_study_fields(study).any(|field| level_choices.field.as_ref() == Some(field));
            let candidate_fields = self.iter_dabble_fields(level_choices).filter(|field| field.studies.contains(study));
            if is_in_chosen_field
                || level_choices.dabbled[..index].contains(study)
                || !matcher.add_study(candidate_fields.map(|field| &field.name).collect())
            {
                return false;
            }
        }
        true
    }

    /// Returns an error if `level_choices` contains an invalid choice. Required choices may be missing, as in a plan.
    pub fn validate_partial(&self, level_choices: &LevelChoices, choices: &Choices) -> Result<()> {
        let level = level_choices.level;
        let chosen = choices.filter_up_to(level.previous());
        let required_choices = self.get_required_choices(level, &chosen.with_level(level_choices.clone()));
        if let Some(field) = &level_choices.field {
            ensure!(
                self.fields.iter().any(|offered_field| offered_field.name == *field),
                "{field} is not a field of this class."
            );
            ensure!(required_choices.needs_field, "A field cannot be chosen at level {level}.");
            ensure!(!chosen.has_field(field), "{field} is already chosen before level {level}.");
        }
        if let Some(study) = &level_choices.study {
            ensure!(self.has_study(study), "{study} is not a study of this class.");
            ensure!(required_choices.needs_study, "A study cannot be chosen at level {level}.");
            ensure!(!chosen.has_study(study), "{study} is already chosen before level {level}.");
            ensure!(
                self.is_available(study, &chosen.with_level(LevelChoices { study: None, ..level_choices.clone() })),
                "{study} cannot be chosen at level {level}: its field, {}, has not been chosen by that level.",
                self.get_primary_field(study, &chosen).map_or("", |field| field)
            );
        }
        ensure!(
            level_choices.dabbled.len() <= required_choices.dabble_count,
            "At most {} can be dabbled in.",
            text::format_plural(required_choices.dabble_count, "study")
        );
        ensure!(
            self.has_valid_dabbles(level_choices),
            "Each dabbled study must come from a different field, and not from the chosen one."
        );
        Ok(())
    }

    /// Returns an error if `level_choices` contains an invalid choice or omits a required one.
    pub fn validate_complete(&self, level_choices: &LevelChoices, choices: &Choices) -> Result<()> {
        self.validate_partial(level_choices, choices)?;
        let level = level_choices.level;
        let chosen = choices.filter_up_to(level.previous()).with_level(level_choices.clone());
        let required_choices = self.get_required_choices(level, &chosen);
        ensure!(!required_choices.needs_field || level_choices.field.is_some(), "Choose a field for level {level}.");
        let is_exhausted = || self.iter_available_studies(&chosen).next().is_none();
        ensure!(
            !required_choices.needs_study || level_choices.study.is_some() || is_exhausted(),
            "Choose a study for level {level}."
        );
        let dabble_count_text = text::format_plural(required_choices.dabble_count, "study");
        ensure!(
            level_choices.dabbled.len() == required_choices.dabble_count,
            "Choose {dabble_count_text} to dabble in, each from a different field."
        );
        Ok(())
    }

    /// Returns `chosen` up to level `from`, extended with the valid choices in `requested` above `from` and up to `to`.
    pub fn merge_valid_choices(&self, chosen: &Choices, requested: &Choices, from: Level, to: Level) -> Choices {
        let mut merged_choices = chosen.filter_up_to(from);
        for request in requested.iter().filter(|request| request.level > from && request.level <= to) {
            let mut level_choices =
                LevelChoices { unknown_fields: request.unknown_fields.clone(), ..LevelChoices::new(request.level) };
            let mut try_apply = |change: &dyn Fn(&mut LevelChoices)| {
                let mut candidate_choices = level_choices.clone();
                change(&mut candidate_choices);
                if self.validate_partial(&candidate_choices, &merged_choices).is_ok() {
                    level_choices = candidate_choices;
                }
            };
            try_apply(&|level_choices| level_choices.field.clone_from(&request.field));
            try_apply(&|level_choices| level_choices.study.clone_from(&request.study));
            for study in &request.dabbled {
                try_apply(&|level_choices| level_choices.dabbled.push(study.clone()));
            }
            merged_choices.set_level(level_choices);
        }
        merged_choices
    }
}
