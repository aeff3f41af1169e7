//! Searches for the valid choices that maximise the probability of meeting a set of goals.

use std::collections::BTreeMap;
use std::fmt;

use crate::base::{FieldName, Level, Result, StudyName, text};
use crate::character::Forecaster;
use crate::dice::{Dice, Distribution, Probability};
use crate::rules::{Choices, LevelChoices, Status};

/// Maximum plans evaluated. Only unusual house rules, with many choices and dice that are not stochastically ordered,
/// approach it.
const MAX_PLANS: usize = 50_000;

/// A target status in a study, to be reached by a given level.
#[derive(Clone, Debug, PartialEq)]
pub struct Goal {
    pub study: StudyName,
    pub status: Status,
    pub level: Level,
}

impl fmt::Display for Goal {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{} in {} by level {}", self.status, self.study, self.level)
    }
}

/// The best plan for a set of goals, and its success probabilities.
#[derive(Clone, Debug, PartialEq)]
pub struct Proposal {
    /// Only the choices relevant to the goals. The others are unset.
    pub plan: Choices,
    /// The probability of meeting all the goals.
    pub probability: Probability,
    /// The probability of meeting each goal.
    pub goal_probabilities: Vec<Probability>,
}

impl Proposal {
    /// Returns `plan` with this proposal's choices applied. Choices that the proposal leaves unset are unchanged.
    pub fn merge_into(&self, plan: &Choices) -> Choices {
        let mut merged_plan = plan.clone();
        for proposed_choices in self.plan.iter() {
            let existing_choices = plan.get_level(proposed_choices.level);
            let (field, study) = (
                proposed_choices.field.clone().or(existing_choices.field),
                proposed_choices.study.clone().or(existing_choices.study),
            );
            merged_plan.set_level(LevelChoices { field, study, ..proposed_choices.clone() });
        }
        merged_plan
    }
}

struct PlanSearch<'a> {
    forecaster: Forecaster<'a>,
    goals: &'a [Goal],
    studies: Vec<&'a StudyName>,
    last_level: Level,
    /// Whether skipping a goal-relevant choice can improve the result.
    should_try_skipping: bool,
    cache: BTreeMap<(usize, Vec<Option<Dice>>), Probability>,
    plan_count: usize,
    best: Option<(Probability, Choices)>,
}

impl Forecaster<'_> {
    pub const MAX_GOALS: usize = 3;

    /// Finds the valid choices that maximise the probability of meeting all `goals`.
    pub fn find_best_plan(&self, goals: &[Goal]) -> Result<Proposal> {
        ensure!(
            (1..=Self::MAX_GOALS).contains(&goals.len()),
            "The number of goals must be from 1 to {}.",
            Self::MAX_GOALS
        );
        for goal in goals {
            self.class_rules.check_level(goal.level)?;
            ensure!(goal.level >= self.level(), "Goal level {} is below the current level.", goal.level);
        }
        let (probability, choices) = self.search_plans(goals)?;
        if probability == Probability::IMPOSSIBLE {
            return Err(self.build_infeasible_error(goals));
        }
        let goal_probabilities = goals.iter().map(|goal| {
            self.forecast_study(&goal.study, &choices, goal.level).compute_probability(goal.status, goal.level)
        });
        Ok(Proposal {
            goal_probabilities: goal_probabilities.collect(),
            plan: choices.filter_above(self.level()),
            probability,
        })
    }

    fn search_plans(&self, goals: &[Goal]) -> Result<(Probability, Choices)> {
        let mut studies: Vec<&StudyName> = goals.iter().map(|goal| &goal.study).collect();
        studies.sort();
        studies.dedup();
        let last_level = goals.iter().map(|goal| goal.level).max().unwrap_or_default();
        let should_try_skipping = !self.has_monotonic_dice();
        let mut search = PlanSearch {
            forecaster: *self,
            goals,
            studies,
            last_level,
            should_try_skipping,
            cache: BTreeMap::new(),
            plan_count: 0,
            best: None,
        };
        search.explore_choices(self.level(), &self.current_choices())?;
        Ok(search.best.unwrap_or((Probability::IMPOSSIBLE, self.current_choices())))
    }

    /// Returns `true` if each die tier (other, in-field, chosen) stochastically dominates the tier below it.
    fn has_monotonic_dice(&self) -> bool {
        let rules = &self.rules.knowledge;
        let dominates = |high: Dice, low: Dice| {
            let [high, low] = [high, low].map(|dice| Distribution::from_constant(0).add_dice(dice));
            (low.min()..=low.max())
                .all(|total| high.probability_at_least(total).get() >= low.probability_at_least(total).get() - 1e-12)
        };
        let field_dice: Vec<Dice> =
            self.class_rules.classes.iter().map(|(_, class)| class.field_die.unwrap_or(rules.field_die)).collect();
        let is_comparable = |a: &Dice| field_dice.iter().all(|b| dominates(*a, *b) || dominates(*b, *a));
        field_dice
            .iter()
            .all(|dice| dominates(rules.chosen_die, *dice) && dominates(*dice, rules.other_die) && is_comparable(dice))
    }

    fn build_infeasible_error(&self, goals: &[Goal]) -> crate::base::Error {
        for goal in goals {
            if let Ok((Probability::IMPOSSIBLE, choices)) = self.search_plans(std::slice::from_ref(goal)) {
                let max_points = self
                    .forecast_study(&goal.study, &choices, goal.level)
                    .get_distribution(goal.level)
                    .map_or(0, Distribution::max);
                let required_points = self.rules.knowledge.thresholds.min_points(goal.status);
                return user_error!(
                    "No plan can reach {goal}: it requires {required_points} points, and the maximum possible is {max_points}."
                );
            }
        }
        user_error!(
            "Each goal can be met alone, but there are too few choices in time to reach {}.",
            text::format_list(goals)
        )
    }
}

impl PlanSearch<'_> {
    fn explore_choices(&mut self, current_level: Level, chosen: &Choices) -> Result<()> {
        let curriculum = &self.forecaster.class_rules.curriculum;
        let Some(level) = current_level
            .iter_up_to(self.last_level)
            .find(|level| curriculum.get_required_choices(*level, chosen).has_any())
        else {
            return self.evaluate_plan(chosen);
        };
        let required_choices = curriculum.get_required_choices(level, chosen);
        let contains_goal_study = |studies: &[StudyName]| self.studies.iter().any(|study| studies.contains(study));
        let (relevant_options, irrelevant_options): (Vec<_>, Vec<_>) = curriculum
            .iter_available_fields(chosen)
            .filter(|_| required_choices.needs_field)
            .partition(|field| contains_goal_study(&field.studies));
        let relevant_options: Vec<FieldName> = relevant_options.iter().map(|field| field.name.clone()).collect();
        for field in self.list_options(relevant_options, irrelevant_options.first().map(|field| field.name.clone())) {
            let level_choices = LevelChoices { field, ..LevelChoices::new(level) };
            let current_choices = chosen.with_level(level_choices.clone());
            let (relevant_options, irrelevant_options): (Vec<_>, Vec<_>) = curriculum
                .iter_available_studies(&current_choices)
                .filter(|_| required_choices.needs_study)
                .cloned()
                .partition(|study| self.studies.contains(&study));
            for study in self.list_options(relevant_options, irrelevant_options.first().cloned()) {
                self.explore_choices(level, &chosen.with_level(LevelChoices { study, ..level_choices.clone() }))?;
            }
        }
        Ok(())
    }

    /// Returns the options to try for one choice. All irrelevant options are equivalent, so one represents them; if the
    /// dice are monotonic, the choice is left unset instead.
    fn list_options<T>(&self, relevant_options: Vec<T>, irrelevant_option: Option<T>) -> Vec<Option<T>> {
        let mut options: Vec<Option<T>> = relevant_options.into_iter().map(Some).collect();
        options.extend(irrelevant_option.filter(|_| self.should_try_skipping).map(Some));
        if options.is_empty() {
            options.push(None);
        }
        options
    }

    fn evaluate_plan(&mut self, choices: &Choices) -> Result<()> {
        self.plan_count += 1;
        ensure!(
            self.plan_count <= MAX_PLANS,
            limit_error!("These house rules allow too many plans to compare. Try fewer goals.")
        );
        let probability = (0..self.studies.len()).fold(Probability::CERTAIN, |joint, study_index| {
            joint.and(self.compute_study_probability(study_index, choices))
        });
        if self.best.as_ref().is_none_or(|(best, _)| probability > *best) {
            self.best = Some((probability, choices.clone()));
        }
        Ok(())
    }

    /// Goals on the same study share its dice, so each is conditioned on the earlier goals being met.
    fn compute_study_probability(&mut self, study_index: usize, choices: &Choices) -> Probability {
        let (forecaster, goals, study) = (self.forecaster, self.goals, self.studies[study_index]);
        let levels = forecaster.level().iter_up_to(self.last_level);
        let dice: Vec<Option<Dice>> =
            levels.clone().map(|level| forecaster.get_die(study, level, &choices.filter_up_to(level))).collect();
        *self.cache.entry((study_index, dice)).or_insert_with_key(|(_, dice)| {
            let (mut distribution, mut probability) =
                (Distribution::from_constant(forecaster.points(study).get()), Probability::CERTAIN);
            for (level, die) in [(forecaster.level(), &None)].into_iter().chain(levels.zip(dice)) {
                if let Some(die) = die {
                    distribution = distribution.add_dice(*die);
                }
                for goal in goals.iter().filter(|goal| goal.study == *study && goal.level == level) {
                    let required_points = forecaster.rules.knowledge.thresholds.min_points(goal.status).get();
                    probability = probability.and(distribution.probability_at_least(required_points));
                    distribution = distribution.condition_on_min(required_points);
                }
            }
            probability
        })
    }
}
