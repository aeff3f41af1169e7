//! The seven abilities, and the twelve attributes that areas of knowledge use.

use std::collections::BTreeMap;
use std::fmt;
use std::ops::{Index, IndexMut};
use std::str::FromStr;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::base::{Error, Result, check_range, text};

macro_rules! define_coded_enum {
    ($(#[$doc:meta])* $type:ident[$count:literal] { $($variant:ident $code:literal $name:literal),* }) => {
        $(#[$doc])*
        #[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize, JsonSchema)]
        pub enum $type { $(#[serde(rename = $code)] $variant),* }

        impl $type {
            pub const ALL: [Self; $count] = [$(Self::$variant),*];

            /// Returns the upper-case abbreviation used in sheets and files.
            pub fn code(self) -> &'static str {
                match self { $(Self::$variant => $code),* }
            }

            /// Returns the full name.
            pub fn name(self) -> &'static str {
                match self { $(Self::$variant => $name),* }
            }
        }

        impl fmt::Display for $type {
            fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
                f.pad(self.code())
            }
        }
    };
}

define_coded_enum! {
    Ability[7] {
        Strength "STR" "Strength",
        Intelligence "INT" "Intelligence",
        Wisdom "WIS" "Wisdom",
        Dexterity "DEX" "Dexterity",
        Constitution "CON" "Constitution",
        Charisma "CHA" "Charisma",
        Comeliness "COM" "Comeliness"
    }
}

define_coded_enum! {
    /// The six core attributes, then the six secondary ones.
    Attribute[12] {
        Strength "STR" "Strength",
        Agility "AGI" "Agility",
        Endurance "END" "Endurance",
        Cognition "COG" "Cognition",
        Personality "PER" "Personality",
        Occult "OCC" "Occult",
        HandToHand "H2H" "Hand-to-hand",
        Ranged "RANG" "Ranged",
        Thrown "THRO" "Thrown",
        Manifesting "MANI" "Manifesting",
        Handling "HNDL" "Handling",
        Crafting "CRFT" "Crafting"
    }
}

impl Attribute {
    /// Returns `true` for a core attribute, to whose tests any area can apply.
    pub fn is_core(self) -> bool {
        self <= Self::Occult
    }
}

/// An ability score: a base of 1 to 25 and a percentile of 0 to 100.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Score {
    base: u8,
    percentile: u8,
}

impl Score {
    pub const MAX: i64 = 25;

    /// Creates a score. Returns an error if `base` or `percentile` is out of range.
    pub fn new(base: i64, percentile: i64) -> Result<Self> {
        check_range("A score", base, 1..=Self::MAX)?;
        check_range("A percentile", percentile, 0..=100)?;
        Ok(Self::new_clamped(base, percentile))
    }

    /// Creates a score, clamping `base` and `percentile` to their ranges.
    pub fn new_clamped(base: i64, percentile: i64) -> Self {
        Self { base: base.clamp(1, Self::MAX) as u8, percentile: percentile.clamp(0, 100) as u8 }
    }

    /// Returns the score without its percentile. Requirements such as "16 or more" compare only this.
    pub fn base(self) -> i64 {
        self.base.into()
    }

    /// Returns the percentile, written after the slash.
    pub fn percentile(self) -> i64 {
        self.percentile.into()
    }

    /// Returns `base * 100 + percentile`.
    pub fn to_hundredths(self) -> i64 {
        self.base() * 100 + self.percentile()
    }

    /// Adds `hundredths` to the percentile. Above 100, it carries 1 into the base and subtracts 100.
    #[must_use]
    pub fn add_hundredths(self, hundredths: i64) -> Self {
        let percentile = self.percentile() + hundredths;
        let carry = if (0..=100).contains(&percentile) { 0 } else { (percentile - 1).div_euclid(100) };
        let base = (self.base() + carry).clamp(1, Self::MAX);
        Self::new_clamped(base, percentile - (base - self.base()) * 100)
    }

    /// Applies the difference between `from` and `to`. Returns exactly `to` if `self` equals `from`.
    #[must_use]
    pub fn apply_delta(self, from: Self, to: Self) -> Self {
        if self == from { to } else { self.add_hundredths(to.to_hundredths() - from.to_hundredths()) }
    }

    /// Returns this score's entry in `table`, which starts at score 1.
    pub fn look_up(self, table: &[i16]) -> i32 {
        table.get(usize::from(self.base) - 1).or(table.last()).map_or(0, |entry| i32::from(*entry))
    }
}

impl Default for Score {
    fn default() -> Self {
        Self::new_clamped(10, 0)
    }
}

impl fmt::Display for Score {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}/{:02}", self.base, self.percentile)
    }
}

impl FromStr for Score {
    type Err = Error;
    fn from_str(text: &str) -> Result<Self> {
        let (base, percentile) = text.split_once('/').unwrap_or((text, "0"));
        Self::new(text::parse_grouped_integer(base)?, text::parse_grouped_integer(percentile)?)
    }
}

impl_string_serde!(Score, "a score and its percentile, such as 17/35", |score| score);

/// A score for each ability.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(try_from = "BTreeMap<Ability, Score>", into = "BTreeMap<Ability, Score>")]
pub struct Scores(pub [Score; 7]);

impl Scores {
    /// Iterates over abilities and their scores, in [`Ability::ALL`] order.
    pub fn iter(&self) -> impl Iterator<Item = (Ability, Score)> + use<> {
        Ability::ALL.into_iter().zip(self.0)
    }
}

impl Index<Ability> for Scores {
    type Output = Score;
    fn index(&self, ability: Ability) -> &Score {
        &self.0[ability as usize]
    }
}

impl IndexMut<Ability> for Scores {
    fn index_mut(&mut self, ability: Ability) -> &mut Score {
        &mut self.0[ability as usize]
    }
}

impl From<Scores> for BTreeMap<Ability, Score> {
    fn from(scores: Scores) -> Self {
        scores.iter().collect()
    }
}

impl TryFrom<BTreeMap<Ability, Score>> for Scores {
    type Error = Error;
    fn try_from(score_map: BTreeMap<Ability, Score>) -> Result<Self> {
        let mut scores = Self::default();
        for ability in Ability::ALL {
            scores[ability] =
                *score_map.get(&ability).ok_or_else(|| parse_error!("the score for {ability} is missing"))?;
        }
        Ok(scores)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn score_carries_only_above_100() {
        let add_hundredths = |score: &str, gain| score.parse::<Score>().unwrap().add_hundredths(gain).to_string();
        assert_eq!(add_hundredths("15/90", 10), "15/100");
        assert_eq!(add_hundredths("15/90", 11), "16/01");
        assert_eq!(add_hundredths("25/90", 30), "25/100");
        assert_eq!(add_hundredths("16/01", -11), "15/90");
        assert_eq!(add_hundredths("1/05", -30), "1/00");
    }
}
