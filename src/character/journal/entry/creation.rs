//! The entries that start a journal.

use std::collections::BTreeMap;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::base::{ClassName, HitPoints, Honour, Level, Points, StudyName, UnknownFields, Xp, is_default};
use crate::rules::{Ability, Alignment, Choices, Scores};

define_saved_structs! {
    /// The first entry of every journal.
    Created {
        /// Empty for a non-levelled character.
        classes: Vec<ClassName>,
        /// The character's starting level.
        level: Level,
        scores: Scores,
        alignment: Alignment,
        honour: Honour,
    } optional {
        #[serde(rename = "npc")]
        is_npc: bool,
        race: String,
        /// The racial adjustments applied to the rolled scores. Already included in `scores`.
        race_adjustments: BTreeMap<Ability, i8>,
    };

    /// The totals of a character entered without roll history.
    CopiedTotals {
        level: Level,
        xp: Xp,
        hit_points: HitPoints,
        choices: Choices,
        studies: BTreeMap<StudyName, Points>,
    };
}
