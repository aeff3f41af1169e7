//! Page layouts, one per file. All use the shared computed stats, never raw scores.

pub mod blank;
pub mod cards;
pub mod company;
pub mod deck;
pub mod handout;
pub mod list;
pub mod reference;
pub mod sheet;
pub mod summaries;
mod summary_rows;
