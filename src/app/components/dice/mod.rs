//! The dice that the rules request. Each can be rolled, or entered from a physical die.

mod ability_board;
mod growth;
mod input;
mod rows;
mod study_board;

pub use ability_board::show_ability_board;
pub use growth::{show_ability_growth, show_knowledge_growth};
pub use input::is_revealed;
pub use rows::show_dice_rows;
pub use study_board::StudyBoard;

use crate::app::widgets::DieEmphasis;
use crate::rules::DieTier;

impl From<DieTier> for DieEmphasis {
    fn from(tier: DieTier) -> Self {
        match tier {
            DieTier::Chosen => Self::High,
            DieTier::InField => Self::Medium,
            DieTier::Other => Self::Low,
        }
    }
}
