//! A fraction type for attack rates and movement multipliers.

use std::fmt;
use std::str::FromStr;

use crate::base::{Error, Result, check_range, text};

/// A non-negative rational number: `2`, `3/4`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Fraction {
    numerator: u8,
    denominator: u8,
}

impl Fraction {
    pub const ZERO: Self = Self { numerator: 0, denominator: 1 };
    pub const ONE: Self = Self { numerator: 1, denominator: 1 };

    /// Multiplies `amount` by this fraction, rounding down.
    pub fn mul_floor(self, amount: i64) -> i64 {
        (amount * i64::from(self.numerator)).div_euclid(self.denominator.into())
    }

    /// Returns the larger of `self` and `other`.
    #[must_use]
    pub fn max(self, other: Self) -> Self {
        let [left_product, right_product] =
            [(self, other), (other, self)].map(|(a, b)| u16::from(a.numerator) * u16::from(b.denominator));
        if right_product > left_product { other } else { self }
    }

    /// Formats the fraction as an attack rate, such as 2 per round or 3 in 2 rounds.
    pub fn format_attack_rate(self) -> String {
        match self.denominator {
            1 => format!("{} per round", self.numerator),
            rounds => format!("{} in {rounds} rounds", self.numerator),
        }
    }
}

impl fmt::Display for Fraction {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        if self.denominator == 1 {
            write!(f, "{}", self.numerator)
        } else {
            write!(f, "{}/{}", self.numerator, self.denominator)
        }
    }
}

impl FromStr for Fraction {
    type Err = Error;
    fn from_str(text: &str) -> Result<Self> {
        let (numerator, denominator) = text.split_once('/').unwrap_or((text, "1"));
        let (numerator, denominator) =
            (text::parse_grouped_integer(numerator)?, text::parse_grouped_integer(denominator)?);
        check_range("The numerator", numerator, 0..=u8::MAX.into())?;
        check_range("The denominator", denominator, 1..=u8::MAX.into())?;
        Ok(Self { numerator: numerator as u8, denominator: denominator as u8 })
    }
}

impl_string_serde!(Fraction, "a whole number or a fraction, such as 2 or 3/4", |fraction| fraction);
