//! NPC generation: batches with any class mix, groups from templates, and single NPCs from a query.

mod conditioned_dice;
mod generator;
mod identity;
mod part;
mod query;
mod reroll;
mod template_expansion;

pub use crate::character::RerollPart;
pub use generator::{BatchRequest, Generator};
pub use part::NpcPart;
pub use query::NpcQuery;
pub use template_expansion::{TemplateExpansion, TemplateRequest};
