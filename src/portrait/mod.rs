//! Generated portraits: a saved [`Face`] names parts and colours, which the window, PDF and PNG draw as vector paths.
//!
//! `icons/README.md` describes the data.

mod catalogue;
mod colour;
mod display_list;
mod face;
mod generator;

pub use colour::Rgb;
pub use display_list::{DisplayList, Framing, Shape};
pub use face::{Face, Slot, SlotOption};
pub use generator::{AgeGroup, FaceSpec};
