use rand::{RngExt, SeedableRng};
use rand_chacha::ChaCha8Rng;
use serde::{Deserialize, Serialize};

use super::{Dice, Roll};
use crate::base::Level;

/// The purpose of a roll.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub enum RollKind {
    Knowledge,
    HitPoints,
    Ability,
    AbilityHonour,
    Course,
    Mastery,
    MasteryHonour,
    Item,
}

/// Uniquely identifies a roll within one operation, so that a manually entered face maps to the correct roll.
#[derive(Clone, Copy, Debug)]
pub struct RollContext<'a> {
    pub kind: RollKind,
    pub level: Level,
    /// The name of the study, class, ability or course.
    pub name: &'a str,
    /// Distinguishes rolls with the same `kind`, `level` and `name`.
    pub index: usize,
    /// The face of this roll before a correction.
    pub previous_face: Option<u32>,
}

impl<'a> RollContext<'a> {
    /// Creates a context with `index` 0 and no previous face.
    pub fn new(kind: RollKind, level: Level, name: &'a str) -> Self {
        Self { kind, level, name, index: 0, previous_face: None }
    }

    /// Sets the `index` that distinguishes otherwise identical rolls.
    #[must_use]
    pub fn with_index(self, index: usize) -> Self {
        Self { index, ..self }
    }

    /// Sets the face of `previous_roll` as the default for this roll.
    #[must_use]
    pub fn with_previous(self, previous_roll: Option<Roll>) -> Self {
        Self { previous_face: previous_roll.map(Roll::face), ..self }
    }
}

/// A source of dice rolls. Rule functions take one as a parameter and never own an RNG.
pub trait DiceSource {
    fn roll(&mut self, context: RollContext<'_>, dice: Dice) -> Roll;
}

/// A seeded random number generator. ChaCha8 is portable, so a seed gives the same sequence on every platform.
#[derive(Clone, Debug)]
pub struct SeededRng(ChaCha8Rng);

impl SeededRng {
    /// Creates a generator from `seed`, on stream 0.
    pub fn from_seed(seed: u64) -> Self {
        Self::from_stream(seed, 0)
    }

    /// Creates a generator for the independent sequence `stream` of `seed`.
    pub fn from_stream(seed: u64, stream: u64) -> Self {
        let mut generator = ChaCha8Rng::seed_from_u64(seed);
        generator.set_stream(stream);
        Self(generator)
    }

    /// Returns a random `u64`, for an ID or another seed.
    pub fn next_u64(&mut self) -> u64 {
        self.0.random()
    }

    /// Returns a uniform random index in `0..end`.
    pub fn next_index(&mut self, end: usize) -> usize {
        self.0.random_range(0..end.max(1) as u64) as usize
    }

    /// Chooses one of `items` uniformly at random.
    pub fn choose<'a, T>(&mut self, items: &'a [T]) -> Option<&'a T> {
        items.get(self.next_index(items.len()))
    }

    /// Chooses an index with probability proportional to `weights`. Indices of weight 0 are never chosen.
    pub fn choose_weighted_index(&mut self, weights: &[f64]) -> Option<usize> {
        let mut remaining_weight = self.0.random::<f64>() * weights.iter().sum::<f64>();
        let mut last_index = None;
        for (index, weight) in weights.iter().enumerate().filter(|(_, weight)| **weight > 0.0) {
            last_index = Some(index);
            remaining_weight -= weight;
            if remaining_weight < 0.0 {
                break;
            }
        }
        last_index
    }

    /// Rolls the dice.
    pub fn roll_dice(&mut self, dice: Dice) -> Roll {
        let face: u32 = (0..dice.count()).map(|_| self.0.random_range(1..=dice.sides())).sum();
        dice.roll_from_face(face.into()).unwrap_or(dice.min_roll())
    }
}

impl DiceSource for SeededRng {
    fn roll(&mut self, _: RollContext<'_>, dice: Dice) -> Roll {
        self.roll_dice(dice)
    }
}
