//! The entries that change one value: XP, coins, points, a skill, a proficiency or a score.

use std::collections::BTreeMap;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::base::{
    Gold, Money, Points, RecordId, SageAbilityName, SkillName, StudyName, UnknownFields, Xp, is_default,
};
use crate::rules::{Ability, Alignment, Score};

/// A manual change to a total.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct ManualChange<T> {
    pub amount: T,
    #[serde(default, skip_serializing_if = "is_default")]
    pub reason: String,
    #[serde(rename = "game", default, skip_serializing_if = "is_default")]
    pub session: Option<SessionLabel>,
    #[serde(flatten)]
    pub unknown_fields: UnknownFields,
}

/// The source of knowledge points not gained from level rolls.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum PointsSource {
    Instruction,
    Progenitor,
    Correction,
}

impl PointsSource {
    /// Returns the lower-case name.
    pub fn as_str(self) -> &'static str {
        match self {
            Self::Instruction => "instruction",
            Self::Progenitor => "progenitor",
            Self::Correction => "correction",
        }
    }
}

/// The study or sage ability that receives points.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum PointsTarget {
    Study(StudyName),
    Ability(SageAbilityName),
}

impl PointsTarget {
    /// Returns the name of the study or ability.
    pub fn name(&self) -> &str {
        match self {
            Self::Study(study) => study,
            Self::Ability(ability) => ability,
        }
    }
}

define_saved_structs! {
    /// The game session that an entry belongs to.
    SessionLabel {
        number: u32,
    } optional {
        title: String,
        /// The date, as free text.
        date: String,
    };

    /// Money gained or spent.
    Coins {
        /// Whole gold pieces.
        amount: Gold,
    } optional {
        /// The remainder in copper pieces, added to `amount`.
        copper: i16,
        reason: String,
        #[serde(rename = "game")]
        session: Option<SessionLabel>,
        /// The treasury record that paid these coins.
        #[serde(rename = "treasury")]
        treasury_record_id: Option<RecordId>,
    };

    /// Knowledge points not gained from level rolls.
    PointsGain {
        #[serde(rename = "to")]
        target: PointsTarget,
        points: Points,
        source: PointsSource,
    } optional {
        teacher: String,
        /// Whether the study rolls at every later level, although the class gives it no die.
        #[serde(rename = "grows")]
        should_roll_each_level: bool,
    };

    /// An XP award, or a penalty if `base` is negative.
    Award {
        reason: String,
        base: Xp,
        gained: Xp,
    } optional {
        bonuses: Vec<AwardBonus>,
        /// XP lost to the freeze.
        lost: Xp,
        #[serde(rename = "game")]
        session: Option<SessionLabel>,
    };

    AwardBonus {
        name: String,
        percent: i32,
    };

    /// A manual change to a skill's percentage.
    SkillChange {
        name: SkillName,
        gain: Points,
    };

    /// A weapon proficiency gained without a course, or a specialisation.
    Proficiency {
        name: SkillName,
    } optional {
        #[serde(rename = "specialised")]
        is_specialised: bool,
        /// Whether the proficiency is removed. With `specialised`, only the specialisation is removed.
        #[serde(rename = "dropped")]
        is_removed: bool,
    };

    /// A manual override of scores or alignment.
    ManualOverride {} optional {
        /// The scores that changed.
        scores: BTreeMap<Ability, Score>,
        alignment: Option<Alignment>,
    };
}

impl Coins {
    /// Returns the total of gold and copper.
    pub fn to_money(&self) -> Money {
        Money::from(self.amount) + Money::new(self.copper.into())
    }
}
