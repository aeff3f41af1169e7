//! Import and export of spreadsheets and wiki pages.
//!
//! All input is parsed into a [`tables::Table`], whose columns the user can remap. `characters` and `house_rules` both
//! import from such tables, and a wiki page becomes a single-row table.

pub mod characters;
pub mod house_rules;
pub mod tables;
pub mod wiki;
