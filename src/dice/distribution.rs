//! Exact probability distributions, computed by convolution.

use std::fmt;

use serde::Serialize;

use super::Dice;

/// A probability that is exactly 0 or 1 only for an impossible or certain event.
#[derive(Clone, Copy, Debug, PartialEq, PartialOrd, Serialize)]
pub struct Probability(f64);

impl Probability {
    pub const IMPOSSIBLE: Self = Self(0.0);
    pub const CERTAIN: Self = Self(1.0);

    /// Clamps `probability` to the open interval (0, 1), so that rounding cannot make an event impossible or certain.
    pub fn new_uncertain(probability: f64) -> Self {
        Self(probability.clamp(f64::MIN_POSITIVE, 1.0f64.next_down()))
    }

    /// Returns the value, in `0.0..=1.0`.
    pub fn get(self) -> f64 {
        self.0
    }

    /// Returns the joint probability of this event and the independent event `other`.
    #[must_use]
    pub fn and(self, other: Self) -> Self {
        match (self, other) {
            (Self::IMPOSSIBLE, _) | (_, Self::IMPOSSIBLE) => Self::IMPOSSIBLE,
            (Self::CERTAIN, Self::CERTAIN) => Self::CERTAIN,
            _ => Self::new_uncertain(self.0 * other.0),
        }
    }
}

/// Formats as a percentage with the formatter's precision: `68%`, `<1%`, `>99.9%`.
impl fmt::Display for Probability {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let precision = f.precision().unwrap_or(0);
        let step = 0.1f64.powi(precision as i32);
        match self.0 * 100.0 {
            _ if *self == Self::IMPOSSIBLE => f.write_str("0%"),
            _ if *self == Self::CERTAIN => f.write_str("100%"),
            percent if percent < step => write!(f, "<{step:.precision$}%"),
            percent if percent > 100.0 - step => write!(f, ">{:.precision$}%", 100.0 - step),
            percent => write!(f, "{percent:.precision$}%"),
        }
    }
}

/// A probability mass function over consecutive integer totals, starting at `min`.
#[derive(Clone, Debug, PartialEq)]
pub struct Distribution {
    min: i64,
    mass: Vec<f64>,
}

impl Distribution {
    /// Creates a distribution in which `total` has probability 1.
    pub fn from_constant(total: i64) -> Self {
        Self { min: total, mass: vec![1.0] }
    }

    /// Returns the convolution of this distribution with a roll of `dice`.
    #[must_use]
    pub fn add_dice(&self, dice: Dice) -> Self {
        let sides = dice.sides() as usize;
        let mut mass = self.mass.clone();
        for _ in 0..dice.count() {
            let mut next_mass = vec![0.0; mass.len() + sides - 1];
            for (offset, probability) in mass.iter().enumerate() {
                let probability = probability / sides as f64;
                next_mass.iter_mut().skip(offset).take(sides).for_each(|target| *target += probability);
            }
            mass = next_mass;
        }
        Self { min: self.min + dice.min_roll().value(), mass }
    }

    /// Returns the minimum possible total.
    pub fn min(&self) -> i64 {
        self.min
    }

    /// Returns the maximum possible total.
    pub fn max(&self) -> i64 {
        self.min + self.mass.len() as i64 - 1
    }

    fn iter_masses(&self) -> impl Iterator<Item = (i64, f64)> {
        (self.min..).zip(self.mass.iter().copied())
    }

    /// Returns the probability of exactly `total`.
    pub fn probability_of(&self, total: i64) -> f64 {
        usize::try_from(total - self.min).ok().and_then(|index| self.mass.get(index)).copied().unwrap_or(0.0)
    }

    /// Returns the probability of `total` or more.
    pub fn probability_at_least(&self, total: i64) -> Probability {
        if total <= self.min {
            Probability::CERTAIN
        } else if total > self.max() {
            Probability::IMPOSSIBLE
        } else {
            Probability::new_uncertain(self.mass.iter().skip((total - self.min) as usize).rev().sum())
        }
    }

    /// Returns the distribution conditioned on a result of at least `total`, which must be possible.
    #[must_use]
    pub fn condition_on_min(&self, total: i64) -> Self {
        let min = total.clamp(self.min, self.max());
        let tail_probability = self.probability_at_least(min).get();
        Self {
            min,
            mass: self
                .iter_masses()
                .filter(|(outcome, _)| *outcome >= min)
                .map(|(_, probability)| probability / tail_probability)
                .collect(),
        }
    }

    /// Returns the expected value.
    pub fn mean(&self) -> f64 {
        self.min as f64
            + self.iter_masses().map(|(total, probability)| (total - self.min) as f64 * probability).sum::<f64>()
    }

    /// Returns the smallest total whose cumulative probability is at least `probability`.
    pub fn quantile(&self, probability: f64) -> i64 {
        let mut cumulative = 0.0;
        let quantile_entry = self.iter_masses().find(|(_, mass)| {
            cumulative += mass;
            cumulative >= probability
        });
        quantile_entry.map_or(self.max(), |(total, _)| total)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn distribution_of_2d6_matches_enumeration() {
        let sum = Distribution::from_constant(0).add_dice("2d6".parse().unwrap());
        assert!((sum.probability_at_least(10).get() - 6.0 / 36.0).abs() < 1e-15);
        assert_eq!(
            (sum.probability_at_least(2), sum.probability_at_least(13)),
            (Probability::CERTAIN, Probability::IMPOSSIBLE)
        );
    }

    #[test]
    fn probability_never_rounds_to_zero_or_one() {
        let sum = Distribution::from_constant(0).add_dice("100d12".parse().unwrap());
        assert_eq!(sum.probability_at_least(101).to_string(), ">99%");
        assert_eq!(format!("{:.1}", sum.probability_at_least(1200)), "<0.1%");
        assert!(sum.probability_at_least(101).get() < 1.0 && sum.probability_at_least(1200).get() > 0.0);
    }
}
