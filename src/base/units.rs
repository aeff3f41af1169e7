//! Newtypes that keep quantities of different units distinct.

use std::fmt;
use std::iter::Sum;
use std::ops::{Add, AddAssign, Neg, Sub};

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::{Error, Result, check_range, limits, text};

/// Maximum magnitude of a quantity. It prevents arithmetic overflow and ensures that every saved value can be loaded.
const MAX_MAGNITUDE: i64 = 1_000_000_000_000_000;

macro_rules! define_quantities {
    ($(#[$doc:meta] $name:ident),*) => {$(
        #[$doc]
        #[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize, JsonSchema)]
        #[serde(try_from = "i64")]
        pub struct $name(i64);

        impl $name {
            pub const ZERO: Self = Self(0);

            /// Creates a quantity from `amount`, clamped to ±`MAX_MAGNITUDE`.
            pub fn new(amount: i64) -> Self {
                Self(amount.clamp(-MAX_MAGNITUDE, MAX_MAGNITUDE))
            }

            /// Returns the raw value.
            pub fn get(self) -> i64 {
                self.0
            }

            /// Multiplies by `factor`, saturating.
            #[must_use]
            pub fn times(self, factor: i64) -> Self {
                Self::new(self.0.saturating_mul(factor))
            }

            /// Returns `percent`% of the amount, rounded down.
            #[must_use]
            pub fn percent(self, percent: i32) -> Self {
                Self::new(self.0.saturating_mul(percent.into()).div_euclid(100))
            }
        }

        impl TryFrom<i64> for $name {
            type Error = Error;
            fn try_from(amount: i64) -> Result<Self> {
                ensure!((-MAX_MAGNITUDE..=MAX_MAGNITUDE).contains(&amount), limit_error!("the number {amount} is too large"));
                Ok(Self(amount))
            }
        }

        impl From<$name> for i64 {
            fn from(amount: $name) -> i64 {
                amount.0
            }
        }

        impl Add for $name {
            type Output = Self;
            fn add(self, other: Self) -> Self {
                Self::new(self.0 + other.0)
            }
        }

        impl AddAssign for $name {
            fn add_assign(&mut self, other: Self) {
                *self = *self + other;
            }
        }

        impl Sub for $name {
            type Output = Self;
            fn sub(self, other: Self) -> Self {
                Self::new(self.0 - other.0)
            }
        }

        impl Neg for $name {
            type Output = Self;
            fn neg(self) -> Self {
                Self(-self.0)
            }
        }

        impl Sum for $name {
            fn sum<I: Iterator<Item = Self>>(amounts: I) -> Self {
                amounts.fold(Self::ZERO, Add::add)
            }
        }
    )*};
}

macro_rules! impl_numeric_display {
    ($($name:ident),*) => {$(
        impl fmt::Display for $name {
            fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
                f.pad(&text::format_number(self.0))
            }
        }
    )*};
}

impl_numeric_display!(Xp, Gold, Honour, Fame, Points, HitPoints);

define_quantities! {
    /// Experience points.
    Xp,
    /// Gold pieces.
    Gold,
    /// Money, in copper pieces.
    Money,
    /// Points of honour.
    Honour,
    /// Points of fame.
    Fame,
    /// Knowledge points, or the percentage of a skill.
    Points,
    /// Hit points.
    HitPoints
}

/// An experience level. A non-levelled character is level 0.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize, JsonSchema)]
#[serde(try_from = "i64")]
pub struct Level(u8);

impl Level {
    pub const NONE: Self = Self(0);
    pub const FIRST: Self = Self(1);

    /// Creates a level from `level`, clamped to `0..=MAX_LEVEL`.
    pub fn new(level: i64) -> Self {
        Self(level.clamp(0, limits::MAX_LEVEL.into()) as u8)
    }

    /// Returns the raw value.
    pub fn get(self) -> i64 {
        self.0.into()
    }

    /// Returns the next level, saturating at `MAX_LEVEL`.
    #[must_use]
    pub fn next(self) -> Self {
        Self::new(self.get() + 1)
    }

    /// Returns the previous level, saturating at 0.
    #[must_use]
    pub fn previous(self) -> Self {
        Self::new(self.get() - 1)
    }

    /// Iterates from the next level to `last`, inclusive.
    pub fn iter_up_to(self, last: Self) -> impl DoubleEndedIterator<Item = Self> + Clone {
        (self.0 + 1..=last.0).map(Self)
    }

    /// Returns this level's entry in `table`, which starts at level 1, or the last entry if the level is out of bounds.
    pub fn look_up<T>(self, table: &[T]) -> Option<&T> {
        table.get(usize::from(self.0.saturating_sub(1))).or(table.last())
    }
}

impl TryFrom<i64> for Level {
    type Error = Error;
    fn try_from(level: i64) -> Result<Self> {
        check_range("A level", level, 0..=limits::MAX_LEVEL.into())?;
        Ok(Self::new(level))
    }
}

impl fmt::Display for Level {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0.fmt(f)
    }
}
