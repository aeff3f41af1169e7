use std::fmt;
use std::str::FromStr;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::base::{Error, Result, text};

/// The direction of an act on one of the two alignment axes.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema, strum::EnumIter)]
#[serde(rename_all = "snake_case")]
pub enum AlignmentDirection {
    Good,
    Evil,
    Lawful,
    Chaotic,
}

impl AlignmentDirection {
    /// Returns `true` for a direction on the law–chaos axis.
    pub fn is_law_axis(self) -> bool {
        matches!(self, Self::Lawful | Self::Chaotic)
    }

    /// Returns +1 for good or lawful, and −1 for evil or chaotic.
    pub fn sign(self) -> i8 {
        if matches!(self, Self::Good | Self::Lawful) { 1 } else { -1 }
    }

    /// Returns the lower-case name.
    pub fn as_str(self) -> &'static str {
        match self {
            Self::Good => "good",
            Self::Evil => "evil",
            Self::Lawful => "lawful",
            Self::Chaotic => "chaotic",
        }
    }
}

/// A position on the alignment grid. Each axis is −1, 0 or +1.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub struct Alignment {
    law: i8,
    good: i8,
}

impl Alignment {
    /// Returns `true` if this alignment is at the `direction` end of that axis.
    pub fn is_towards(self, direction: AlignmentDirection) -> bool {
        self.axis_position(direction) == direction.sign()
    }

    /// Returns all nine alignments in row-major order, from Lawful Good to Chaotic Evil.
    pub fn all() -> [Self; 9] {
        std::array::from_fn(|index| Self { law: 1 - index as i8 % 3, good: 1 - index as i8 / 3 })
    }

    /// Returns the position on the axis of `direction`.
    pub fn axis_position(self, direction: AlignmentDirection) -> i8 {
        if direction.is_law_axis() { self.law } else { self.good }
    }

    /// Returns this alignment with the axis of `direction` set to `position`.
    #[must_use]
    pub fn with_axis_position(self, direction: AlignmentDirection, position: i8) -> Self {
        let position = position.signum();
        if direction.is_law_axis() { Self { law: position, ..self } } else { Self { good: position, ..self } }
    }

    /// Returns `true` if `other` is at the opposite end of either axis.
    pub fn is_opposed_to(self, other: Self) -> bool {
        self.law * other.law < 0 || self.good * other.good < 0
    }

    /// Returns the abbreviation, such as `LG` or `N`.
    pub fn code(self) -> String {
        self.to_string().chars().filter(char::is_ascii_uppercase).collect()
    }
}

impl fmt::Display for Alignment {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let axis_label = |position: i8, positive_label, negative_label| match position {
            0 => "Neutral",
            1.. => positive_label,
            _ => negative_label,
        };
        if *self == Self::default() {
            return f.write_str("Neutral");
        }
        write!(f, "{} {}", axis_label(self.law, "Lawful", "Chaotic"), axis_label(self.good, "Good", "Evil"))
    }
}

impl FromStr for Alignment {
    type Err = Error;
    fn from_str(text: &str) -> Result<Self> {
        let key = text::normalise_name(text);
        let key = if ["tn", "trueneutral"].contains(&key.as_str()) { "n" } else { &key };
        let matching_alignment = Self::all().into_iter().find(|alignment| {
            alignment.code().eq_ignore_ascii_case(key) || text::normalise_name(&alignment.to_string()) == key
        });
        matching_alignment.ok_or_else(|| {
            parse_error!(
                "“{}” is not a valid alignment. Use a value such as LG or Neutral Evil.",
                text::truncate_for_message(text)
            )
        })
    }
}

impl_string_serde!(Alignment, "an alignment: LG, NG, CG, LN, N, CN, LE, NE or CE", |alignment| alignment.code());
