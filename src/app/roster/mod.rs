//! The screens and forms that operate on the whole roster.

pub mod award;
mod bulk_edit_form;
pub mod cells;
pub mod generator;
pub mod group;
pub mod house_rules;
pub mod merge;
pub mod print;
pub mod reroll_menu;
pub mod roster_table;
