//! Exact forecasts of a study's future points.

use std::collections::BTreeSet;

use serde::Serialize;

use crate::base::{Level, Points, Result, StudyName, text};
use crate::character::{CharacterView, State};
use crate::dice::{Dice, Distribution, Probability};
use crate::rules::{Choices, ClassRules, DieTier, LevelChoices, Rules, Status, StudyGain, Thresholds};

/// Computes forecasts from a character's current state, or from level 0 for a character not yet created.
#[derive(Clone, Copy)]
pub struct Forecaster<'a> {
    pub rules: &'a Rules,
    pub class_rules: &'a ClassRules,
    /// Whether the studies' suggested abilities apply.
    pub has_suggestions: bool,
    is_npc: bool,
    state: Option<&'a State>,
}

/// A study's point distribution at the current level and each later level.
#[derive(Clone, Debug, PartialEq)]
pub struct Forecast {
    pub levels: Vec<(Level, Distribution)>,
    thresholds: Thresholds,
}

/// The probability of reaching at least each status at one level, and the mean points.
#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
pub struct StatusProbabilities {
    pub amateur: Probability,
    pub authority: Probability,
    pub expert: Probability,
    pub sage: Probability,
    pub mean: f64,
}

impl<'a> Forecaster<'a> {
    /// Creates a forecaster for a character who has no levels yet.
    pub fn for_new_character(rules: &'a Rules, class_rules: &'a ClassRules, is_npc: bool) -> Self {
        Self { rules, class_rules, has_suggestions: false, is_npc, state: None }
    }

    /// Returns the level that forecasts start from.
    pub fn level(&self) -> Level {
        self.state.map_or(Level::NONE, |state| state.level)
    }

    /// Returns the current points in `study`.
    pub fn points(&self, study: &StudyName) -> Points {
        self.state.map_or(Points::ZERO, |state| state.points(study))
    }

    /// Returns the choices already made.
    pub fn current_choices(&self) -> Choices {
        self.state.map(|state| state.choices.clone()).unwrap_or_default()
    }

    /// Returns the per-level gain of `study` given `choices`.
    pub fn get_gain(&self, study: &StudyName, choices: &Choices) -> Option<StudyGain> {
        let curriculum = &self.class_rules.curriculum;
        let contains_study =
            |studies: &BTreeSet<StudyName>| studies.contains(study) && self.rules.studies.contains_key(study);
        let is_extra_rolled = || self.state.is_some_and(|state| contains_study(&state.extra_rolled_studies));
        curriculum.get_gain(study, choices).or_else(|| is_extra_rolled().then(|| curriculum.other_gain()))
    }

    /// Returns the die of `study` at `level`. `choices` holds the choices made up to that level.
    pub fn get_die(&self, study: &StudyName, level: Level, choices: &Choices) -> Option<Dice> {
        let gain = self.get_gain(study, choices)?;
        let is_flat = level == Level::FIRST && gain.tier == DieTier::Chosen && !self.is_npc;
        Some(if is_flat { Dice::flat(self.rules.knowledge.first_study_points.into()) } else { gain.dice })
    }

    /// Returns the current choices extended with the valid choices in `plan`.
    pub fn merge_plan(&self, plan: &Choices) -> Choices {
        self.class_rules.curriculum.merge_valid_choices(
            &self.current_choices(),
            plan,
            self.level(),
            self.class_rules.max_level(),
        )
    }

    /// Forecasts `study` up to `last_level`, using the actual and planned `choices`.
    pub fn forecast_study(&self, study: &StudyName, choices: &Choices, last_level: Level) -> Forecast {
        let mut distribution = Distribution::from_constant(self.points(study).get());
        let mut levels = vec![(self.level(), distribution.clone())];
        for level in self.level().iter_up_to(last_level) {
            if let Some(dice) = self.get_die(study, level, &choices.filter_up_to(level)) {
                distribution = distribution.add_dice(dice);
            }
            levels.push((level, distribution.clone()));
        }
        Forecast { levels, thresholds: self.rules.knowledge.thresholds }
    }

    /// Parses `entries` of a level and a field or study name into a plan. Returns an error if the plan is invalid.
    pub fn parse_plan(&self, entries: &[(Level, String)]) -> Result<Choices> {
        let curriculum = &self.class_rules.curriculum;
        let mut plan = Choices::default();
        for (level, name) in entries {
            self.class_rules.check_level(*level)?;
            ensure!(*level > self.level(), "Level {level} is already reached, so it cannot be planned.");
            let mut level_choices = plan.get_level(*level);
            let required_choices = curriculum.get_required_choices(*level, &self.current_choices());
            // A name that is both a field and a study is parsed as the field if the level still requires one.
            let field = self.rules.find_field(name);
            match self.rules.find_study(name) {
                Ok(study) if field.is_err() || !required_choices.needs_field || level_choices.field.is_some() => {
                    ensure!(level_choices.study.replace(study).is_none(), "Two studies are planned for level {level}.");
                }
                _ => {
                    let names =
                        self.rules.fields.keys().map(|key| &**key).chain(self.rules.studies.keys().map(|key| &**key));
                    let field = field
                        .map_err(|error| text::find_by_name("field or study", name, names).err().unwrap_or(error))?;
                    ensure!(level_choices.field.replace(field).is_none(), "Two fields are planned for level {level}.");
                }
            }
            plan.set_level(level_choices);
        }
        let all_choices: Choices = self.current_choices().iter().chain(plan.iter()).cloned().collect();
        plan.iter().try_for_each(|level_choices| curriculum.validate_partial(level_choices, &all_choices))?;
        Ok(plan)
    }

    /// Returns each future level that requires a choice, with the choices that `plan` has for it.
    pub fn list_upcoming_choices(&self, plan: &Choices) -> Vec<(crate::rules::RequiredChoices, LevelChoices)> {
        let (curriculum, choices) = (&self.class_rules.curriculum, self.merge_plan(plan));
        let levels =
            self.level().iter_up_to(self.class_rules.max_level()).filter(|level| curriculum.is_choice_level(*level));
        levels
            .map(|level| (curriculum.get_required_choices(level, &choices), choices.get_level(level)))
            .filter(|(required, _)| required.has_any())
            .collect()
    }
}

impl Forecast {
    /// Returns the distribution of points at `level`.
    pub fn get_distribution(&self, level: Level) -> Option<&Distribution> {
        self.levels.iter().find(|(entry_level, _)| *entry_level == level).map(|(_, distribution)| distribution)
    }

    /// Returns the probability of at least `status` by `level`.
    pub fn compute_probability(&self, status: Status, level: Level) -> Probability {
        self.get_distribution(level).map_or(Probability::IMPOSSIBLE, |distribution| {
            distribution.probability_at_least(self.thresholds.min_points(status).get())
        })
    }

    /// Returns the first level at which the probability of `status` exceeds 50%.
    pub fn find_likely_level(&self, status: Status) -> Option<Level> {
        self.levels
            .iter()
            .map(|(level, _)| *level)
            .find(|level| self.compute_probability(status, *level).get() > 0.5 + 1e-12)
    }

    /// Returns the probability of each status at `level`, and the mean points.
    pub fn compute_status_probabilities(&self, level: Level) -> StatusProbabilities {
        let [amateur, authority, expert, sage] = Status::EARNED.map(|status| self.compute_probability(status, level));
        StatusProbabilities {
            amateur,
            authority,
            expert,
            sage,
            mean: self.get_distribution(level).map_or(0.0, Distribution::mean),
        }
    }
}

impl CharacterView<'_> {
    /// Returns a forecaster that starts from the character's current state.
    pub fn forecaster(&self) -> Forecaster<'_> {
        Forecaster {
            rules: self.rules,
            class_rules: &self.class_rules,
            is_npc: self.state.is_npc,
            state: Some(self.state),
            has_suggestions: self.toggles.suggestions,
        }
    }

    /// Returns an error if `study` cannot be forecast to `level`.
    pub fn check_forecast(&self, study: &StudyName, level: Level) -> Result<()> {
        self.check_classes()?;
        self.class_rules.check_level(level)?;
        let name = self.character.display_name();
        ensure!(
            level >= self.state.level,
            "{name} is already level {}, which is above level {level}.",
            self.state.level
        );
        let has_study = self.class_rules.curriculum.has_study(study) || self.state.studies.contains_key(study);
        ensure!(has_study, "{study} is not one of {name}’s studies.");
        Ok(())
    }
}
