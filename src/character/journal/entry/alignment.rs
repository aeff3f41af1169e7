//! The entries for acts, the losses of an alignment shift, and atonement.

use std::sync::Arc;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::{LevelGain, Payment, SessionLabel};
use crate::base::{Honour, UnknownFields, Xp, is_default};
use crate::rules::{Alignment, AlignmentDirection};

define_saved_structs! {
    Act {
        #[serde(rename = "leaning")]
        direction: AlignmentDirection,
        /// The tally of that axis after the act. Good and lawful are positive.
        tally: i8,
    } optional {
        reason: String,
        shift: Option<Alignment>,
        loss: Option<Loss>,
        #[serde(rename = "game")]
        session: Option<SessionLabel>,
    };

    /// The penalty for an alignment shift.
    Loss {
        xp: Xp,
        honour: Honour,
    } optional {
        /// Whether the character also lost their highest level.
        #[serde(rename = "level")]
        is_level_lost: bool,
        /// The estimated gains of that level, if the journal does not record them.
        estimate: Option<Arc<LevelGain>>,
    };

    /// Reverses the latest loss. Restores its honour, and its level unless that has been regained.
    Atonement {
        xp: Xp,
    } optional {
        /// XP lost to the freeze.
        xp_lost: Xp,
        /// Omitted if a quest replaced the cleric.
        cleric: Option<String>,
        /// Omitted if a quest replaced the sacrifice.
        sacrifice: Option<Payment>,
        /// If true, restores exactly the amounts that the loss removed, which are less than the rolls if a total was
        /// clamped to 0. If false, restores the full rolls.
        #[serde(rename = "as_taken")]
        should_restore_exact: bool,
    };
}
