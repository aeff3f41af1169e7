//! Wiki pages in the markup that the Zingor tracker reads. See `docs/wiki-pages.md`.
//!
//! Zingor locates each value by a token in a `class` attribute. Values that have no Zingor token use `sagewright-`
//! followed by the header of the equivalent spreadsheet column.

mod read;
mod tags;
mod wikitext;
mod write;

pub(super) use read::{is_page, parse_page};
pub use write::{WikiPage, to_page};

use super::characters::Column;
use crate::rules::Ability;

const ZINGOR_PREFIX: &str = "zingor-";
const SAGEWRIGHT_PREFIX: &str = "sagewright-";

/// Zingor's token for each scalar value, without [`ZINGOR_PREFIX`].
const SCALAR_TOKENS: [(&str, Column); 16] = [
    ("name", Column::Name),
    ("race", Column::Race),
    ("class", Column::Class),
    ("level", Column::Level),
    ("xp", Column::Xp),
    ("strength", Column::Score(Ability::Strength)),
    ("percentile-strength", Column::Percentile(Ability::Strength)),
    ("intelligence", Column::Score(Ability::Intelligence)),
    ("wisdom", Column::Score(Ability::Wisdom)),
    ("dexterity", Column::Score(Ability::Dexterity)),
    ("constitution", Column::Score(Ability::Constitution)),
    ("charisma", Column::Score(Ability::Charisma)),
    ("current-hp", Column::CurrentHitPoints),
    ("armor-class", Column::ArmourClass),
    ("appearance", Column::Looks),
    ("notes", Column::Notes),
];
