//! A dice source conditioned on an NPC reaching a required status in a study.
//!
//! Rejection sampling of whole NPCs could take unbounded time. This samples the study's faces directly from the same
//! conditional distribution, so every face is valid for the die and no total is overridden.

use crate::base::{Level, StudyName};
use crate::dice::{Dice, DiceSource, Distribution, Roll, RollContext, RollKind, SeededRng};

/// The distribution of one study's points by level, and the required total.
#[derive(Debug)]
pub(super) struct StudyDistribution {
    study: StudyName,
    required_points: i64,
    die: Dice,
    /// `sums[n]` is the distribution of the sum of `n` dice.
    sums: Vec<Distribution>,
}

impl StudyDistribution {
    pub fn new(study: StudyName, required_points: i64, die: Dice, max_level: Level) -> Self {
        let sums = std::iter::successors(Some(Distribution::from_constant(0)), |sum| Some(sum.add_dice(die)));
        Self { study, required_points, die, sums: sums.take(max_level.get() as usize + 1).collect() }
    }

    /// Returns the probability that `level_count` more levels give at least `points`.
    fn compute_gain_probability(&self, level_count: i64, points: i64) -> f64 {
        self.sums.get(level_count as usize).map_or(0.0, |sum| sum.probability_at_least(points).get())
    }

    pub fn compute_success_probability(&self, level: Level) -> f64 {
        self.compute_gain_probability(level.get(), self.required_points)
    }
}

pub(super) struct ConditionedDice<'a> {
    pub distribution: &'a StudyDistribution,
    pub last_level: Level,
    pub points: i64,
    pub rng: &'a mut SeededRng,
}

impl DiceSource for ConditionedDice<'_> {
    fn roll(&mut self, context: RollContext<'_>, dice: Dice) -> Roll {
        let distribution = self.distribution;
        if context.kind != RollKind::Knowledge || context.name != &*distribution.study || dice != distribution.die {
            return self.rng.roll_dice(dice);
        }
        let single_roll = Distribution::from_constant(0).add_dice(dice);
        let (remaining_levels, shortfall) =
            (self.last_level.get() - context.level.get(), distribution.required_points - self.points);
        let weights: Vec<f64> = (single_roll.min()..=single_roll.max())
            .map(|gain| {
                single_roll.probability_of(gain)
                    * distribution.compute_gain_probability(remaining_levels, shortfall - gain)
            })
            .collect();
        let face =
            self.rng.choose_weighted_index(&weights).map(|offset| i64::from(dice.min_roll().face()) + offset as i64);
        let roll = face.and_then(|face| dice.roll_from_face(face).ok()).unwrap_or(dice.max_roll());
        self.points += roll.value();
        roll
    }
}
