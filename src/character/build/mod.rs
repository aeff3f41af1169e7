//! Character creation.

mod appearance;
pub(super) mod auto_choice;
pub(super) mod blueprint;
mod generated_gear;
mod hit_dice;
mod magic_draw;
pub(super) mod name_generator;
pub mod random_details;
pub(super) mod reroll;
pub(super) mod spec;
mod spell_draw;
pub(super) mod starting_equipment;
mod trade;
