//! The exact probability of passing an area test with optimal play.
//!
//! Two properties bound the state space. A higher face is never worse, so the lowest dice are always the ones to
//! reroll. And only the highest dice that the modifiers can jointly raise to successes affect the result, so each hand
//! is pruned to those.

use std::collections::HashMap;

use crate::base::{Progress, Result, check_range, limits};
use crate::dice::Probability;
use crate::rules::AreaRules;

const SIDES: usize = 10;
/// A test above [`limits::MAX_TEST_MODIFIERS`] is still solved if it takes at most this many steps.
const MAX_STEPS: usize = 1_500_000;

/// A d10 pool test: the pool size, required successes, rerolls and modifiers.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct AreaTest {
    pool_size: usize,
    required_successes: usize,
    reroll_count: usize,
    modifier_count: usize,
    success_threshold: usize,
    /// Set only for a favoured attribute.
    double_success_threshold: Option<usize>,
}

impl AreaTest {
    /// Creates a test. Returns an error if a parameter is out of range.
    pub fn new(
        rules: &AreaRules,
        pool_size: i64,
        required_successes: i64,
        reroll_count: i64,
        modifier_count: i64,
        is_favoured: bool,
    ) -> Result<Self> {
        ensure!(
            pool_size <= limits::MAX_TEST_POOL.into(),
            limit_error!("Pool size is {pool_size}; the maximum is {} dice per test.", limits::MAX_TEST_POOL)
        );
        check_range("Pool size", pool_size, 0..=limits::MAX_TEST_POOL.into())?;
        check_range("Required successes", required_successes, 0..=limits::MAX_AMOUNT)?;
        check_range("Reroll count", reroll_count, 0..=limits::MAX_AMOUNT)?;
        check_range("Modifier count", modifier_count, 0..=limits::MAX_AMOUNT)?;
        Ok(Self {
            pool_size: pool_size as usize,
            required_successes: required_successes as usize,
            reroll_count: reroll_count.min(pool_size) as usize,
            modifier_count: modifier_count as usize,
            success_threshold: rules.success_threshold.into(),
            double_success_threshold: is_favoured.then_some(rules.double_success_threshold.into()),
        })
    }

    /// Returns the number of dice rolled.
    pub fn pool_size(&self) -> usize {
        self.pool_size
    }

    /// Returns the number of dice that can be rerolled.
    pub fn reroll_count(&self) -> usize {
        self.reroll_count
    }

    /// Returns the successes scored by one die whose modified value is `total`.
    pub fn count_successes(&self, total: usize) -> usize {
        usize::from(total >= self.success_threshold)
            + usize::from(self.double_success_threshold.is_some_and(|threshold| total >= threshold))
    }

    /// Returns the minimum modifier cost to pass with `faces` (sorted descending), and the number of dice that count
    /// twice.
    fn find_min_cost(&self, faces: &[usize]) -> Option<(usize, usize)> {
        let max_double_count =
            self.double_success_threshold.map_or(0, |_| self.required_successes.div_ceil(2).min(faces.len()));
        let costs = (0..=max_double_count)
            .filter_map(|double_count| Some((self.compute_increments(faces, double_count)?.sum(), double_count)));
        costs.min().filter(|(cost, _)| *cost <= self.modifier_count)
    }

    /// Returns the increment that each of the highest dice needs when the first `double_count` of them count twice.
    fn compute_increments(&self, faces: &[usize], double_count: usize) -> Option<impl Iterator<Item = usize>> {
        let used_faces = faces.get(..double_count + self.required_successes.saturating_sub(2 * double_count))?;
        let target = move |index| {
            self.double_success_threshold.filter(|_| index < double_count).unwrap_or(self.success_threshold)
        };
        Some(used_faces.iter().enumerate().map(move |(index, face)| target(index).saturating_sub(*face)))
    }

    /// Returns the indices of `faces` sorted by descending value, and the sorted values.
    fn sort_descending(faces: &[usize]) -> (Vec<usize>, Vec<usize>) {
        let mut indexed_faces: Vec<(usize, usize)> = faces.iter().copied().enumerate().collect();
        indexed_faces.sort_by_key(|(_, face)| std::cmp::Reverse(*face));
        indexed_faces.into_iter().unzip()
    }

    /// Returns the minimal modifier per die that passes the test, or `None` if it cannot be passed.
    pub fn find_best_modifiers(&self, faces: &[usize]) -> Option<Vec<usize>> {
        let (indexes, sorted_faces) = Self::sort_descending(faces);
        let mut modifiers = vec![0; faces.len()];
        let (_, double_count) = self.find_min_cost(&sorted_faces)?;
        indexes
            .into_iter()
            .zip(self.compute_increments(&sorted_faces, double_count)?)
            .for_each(|(index, increment)| modifiers[index] = increment);
        Some(modifiers)
    }
}

/// The dice that can still affect the result, sorted descending and packed at 4 bits each.
#[derive(Clone, Copy, Default, PartialEq, Eq, Hash)]
struct Hand(u128);

impl Hand {
    fn unpack_into(self, buffer: &mut [usize; limits::MAX_TEST_POOL as usize + 1]) -> usize {
        let mut dice_count = 0;
        while let Some(slot) = buffer.get_mut(dice_count).filter(|_| self.0 >> (4 * dice_count) != 0) {
            *slot = (self.0 >> (4 * dice_count) & 15) as usize;
            dice_count += 1;
        }
        dice_count
    }
}

/// Computes the probabilities for one test, memoising the hands it has evaluated.
pub struct Solver<'a> {
    test: AreaTest,
    cache: HashMap<(Hand, u8), f64>,
    step_count: usize,
    progress: &'a Progress,
}

impl<'a> Solver<'a> {
    /// Creates a solver for `test`. `progress` is checked for cancellation.
    pub fn new(test: AreaTest, progress: &'a Progress) -> Self {
        Self { test, cache: HashMap::new(), step_count: 0, progress }
    }

    fn should_abort(&self) -> bool {
        self.step_count > MAX_STEPS && self.test.modifier_count > limits::MAX_TEST_MODIFIERS
            || self.progress.is_cancelled()
    }

    /// Inserts `face` into `hand` and prunes the dice that can no longer affect the result.
    fn insert_die(&self, hand: Hand, face: usize) -> Hand {
        let AreaTest { success_threshold, double_success_threshold, required_successes, modifier_count, .. } =
            self.test;
        let mut buffer = [0; limits::MAX_TEST_POOL as usize + 1];
        let dice_count = hand.unpack_into(&mut buffer);
        let face = face.min(double_success_threshold.unwrap_or(success_threshold));
        let (higher_faces, lower_faces) =
            buffer[..dice_count].split_at(buffer[..dice_count].partition_point(|other_face| *other_face >= face));
        let (mut packed, mut cost) = (0, 0);
        for (index, face) in higher_faces.iter().chain([&face]).chain(lower_faces).take(required_successes).enumerate()
        {
            cost += success_threshold.saturating_sub(*face);
            if cost > modifier_count {
                break;
            }
            packed |= (*face as u128) << (4 * index);
        }
        Hand(packed)
    }

    /// Returns `true` if `hand` passes with `extra_count` additional dice that all show `face`.
    fn can_pass(&self, hand: Hand, extra_count: usize, face: usize) -> bool {
        let mut buffer = [0; limits::MAX_TEST_POOL as usize + 1];
        let dice_count = hand.unpack_into(&mut buffer);
        let total_count = (dice_count + extra_count).min(buffer.len());
        buffer[dice_count..total_count].fill(face);
        buffer[..total_count].sort_unstable_by(|a, b| b.cmp(a));
        self.test.find_min_cost(&buffer[..total_count]).is_some()
    }

    /// Returns the probability of passing with `hand` retained and `unrolled_count` dice left to roll.
    fn evaluate_hand(&mut self, hand: Hand, unrolled_count: usize) -> f64 {
        if unrolled_count == 0 {
            return f64::from(self.can_pass(hand, 0, 0));
        }
        if let Some(cached_probability) = self.cache.get(&(hand, unrolled_count as u8)) {
            return *cached_probability;
        }
        self.step_count += 1;
        let probability = if self.can_pass(hand, unrolled_count, 1) {
            1.0
        } else if !self.can_pass(hand, unrolled_count, SIDES) || self.should_abort() {
            0.0
        } else {
            (1..=SIDES).map(|face| self.evaluate_hand(self.insert_die(hand, face), unrolled_count - 1)).sum::<f64>()
                / SIDES as f64
        };
        self.cache.insert((hand, unrolled_count as u8), probability);
        probability
    }

    /// Enumerates the first roll by descending face. `remaining_count` dice are unassigned, each showing at most
    /// `face`; `best` is the highest probability among the reroll options seen so far.
    fn enumerate_first_roll(&mut self, hand: Hand, remaining_count: usize, face: usize, best_probability: f64) -> f64 {
        self.step_count += 1;
        let reroll_count = self.test.reroll_count;
        let best_probability = if remaining_count <= reroll_count {
            best_probability.max(self.evaluate_hand(hand, remaining_count))
        } else {
            best_probability
        };
        if remaining_count == 0 || face == 0 || self.insert_die(hand, face) == hand {
            return best_probability.max(self.evaluate_hand(hand, remaining_count.min(reroll_count)));
        }
        if self.can_pass(hand, remaining_count, 1) {
            return 1.0;
        }
        if !self.can_pass(hand, remaining_count, SIDES) || self.should_abort() {
            return best_probability;
        }
        let (face_probability, mut binomial_coefficient) = (1.0 / face as f64, 1.0);
        let (mut hand, mut best_probability, mut sum) = (hand, best_probability, 0.0);
        for match_count in 0..=remaining_count {
            let weight = binomial_coefficient
                * face_probability.powi(match_count as i32)
                * (1.0 - face_probability).powi((remaining_count - match_count) as i32);
            if weight > 0.0 {
                sum +=
                    weight * self.enumerate_first_roll(hand, remaining_count - match_count, face - 1, best_probability);
            }
            if remaining_count - match_count <= reroll_count {
                best_probability = best_probability.max(self.evaluate_hand(hand, remaining_count - match_count));
            }
            hand = self.insert_die(hand, face);
            binomial_coefficient *= (remaining_count - match_count) as f64 / (match_count + 1) as f64;
        }
        sum
    }

    fn finalise_probability(&self, hand: Hand, unrolled_count: usize, probability: f64) -> Result<Probability> {
        self.progress.advance(0)?;
        let max = limits::MAX_TEST_MODIFIERS;
        ensure!(!self.should_abort(), limit_error!("The maximum for a test of this size is {max} modifiers."));
        Ok(match (self.can_pass(hand, unrolled_count, 1), self.can_pass(hand, unrolled_count, SIDES)) {
            (true, _) => Probability::CERTAIN,
            (_, false) => Probability::IMPOSSIBLE,
            _ => Probability::new_uncertain(probability),
        })
    }

    /// Returns the probability of passing before any die is rolled.
    pub fn compute_pass_probability(&mut self) -> Result<Probability> {
        let probability = self.enumerate_first_roll(Hand::default(), self.test.pool_size, SIDES, 0.0);
        self.finalise_probability(Hand::default(), self.test.pool_size, probability)
    }

    /// Returns the probability of passing after a first roll of `faces`, if the dice at `reroll_indices` are rerolled.
    pub fn compute_reroll_probability(&mut self, faces: &[usize], reroll_indices: &[usize]) -> Result<Probability> {
        let retained_faces = faces.iter().enumerate().filter(|(index, _)| !reroll_indices.contains(index));
        let hand = retained_faces.fold(Hand::default(), |hand, (_, face)| self.insert_die(hand, *face));
        let probability = self.evaluate_hand(hand, reroll_indices.len());
        self.finalise_probability(hand, reroll_indices.len(), probability)
    }

    /// Returns the indices of the fewest dice to reroll that maximise the probability of passing.
    pub fn find_best_rerolls(&mut self, faces: &[usize]) -> Result<Vec<usize>> {
        let (mut ascending_indices, _) = AreaTest::sort_descending(faces);
        ascending_indices.reverse();
        let mut best_reroll = (self.compute_reroll_probability(faces, &[])?, 0);
        for reroll_count in 1..=self.test.reroll_count.min(faces.len()) {
            let probability = self.compute_reroll_probability(faces, &ascending_indices[..reroll_count])?;
            if probability.get() > best_reroll.0.get() * (1.0 + 1e-12) {
                best_reroll = (probability, reroll_count);
            }
        }
        ascending_indices.truncate(best_reroll.1);
        Ok(ascending_indices)
    }
}
