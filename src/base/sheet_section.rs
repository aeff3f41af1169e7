//! The optional sections of a printed sheet.

use serde::{Deserialize, Serialize};

/// A section that can be omitted from a full sheet.
#[derive(
    Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize, clap::ValueEnum, strum::VariantArray,
)]
#[serde(rename_all = "snake_case")]
pub enum SheetSection {
    Portrait,
    Attacks,
    Spells,
    MagicItems,
    Abilities,
    Knowledge,
    Equipment,
    Skills,
    HowToPlay,
}

impl SheetSection {
    /// Returns the name shown in the GUI, which is also the section's heading.
    pub fn label(self) -> &'static str {
        match self {
            Self::Portrait => "Portrait",
            Self::Attacks => "Attacks",
            Self::Spells => "Spells",
            Self::MagicItems => "Magic items",
            Self::Abilities => "What you can do",
            Self::Knowledge => "Knowledge",
            Self::Equipment => "Equipment",
            Self::Skills => "Skills and areas",
            Self::HowToPlay => "How to play",
        }
    }
}
