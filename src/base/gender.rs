//! The gender from which a generated name, face and pronouns are chosen.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

/// The gender from which a generated name, face and pronouns are chosen. It affects no stat.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
pub enum Gender {
    Female,
    Male,
}

impl Gender {
    pub const ALL: [Self; 2] = [Self::Female, Self::Male];

    /// Returns the pronouns that a generated character receives.
    pub fn default_pronouns(self) -> &'static str {
        match self {
            Self::Female => "she/her",
            Self::Male => "he/him",
        }
    }

    /// Returns the gender that the first word of the free-text `pronouns` implies, if any.
    pub fn from_pronouns(pronouns: &str) -> Option<Self> {
        let first_word = pronouns.split(|c: char| !c.is_alphabetic()).find(|word| !word.is_empty())?;
        match first_word.to_lowercase().as_str() {
            "she" | "her" => Some(Self::Female),
            "he" | "him" => Some(Self::Male),
            _ => None,
        }
    }
}
