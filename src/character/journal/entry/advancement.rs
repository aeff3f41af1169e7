//! The entries for levels, training and school.

use std::collections::BTreeMap;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::base::{
    FieldName, Gold, HitPoints, Honour, Level, Money, Points, SkillName, StudyName, UnknownFields, Xp, is_default,
};
use crate::dice::Roll;
use crate::rules::{Ability, LevelChoices};

define_saved_structs! {
    /// All gains from one level. A non-levelled character's hit die is recorded as level 0.
    LevelGain {
        level: Level,
        hit_points: HitDice,
    } optional {
        field: Option<FieldName>,
        study: Option<StudyName>,
        dabbled: Vec<StudyName>,
        knowledge: BTreeMap<StudyName, Roll>,
        abilities: BTreeMap<Ability, ModifiedRoll>,
        /// XP added to reach the threshold of a granted or starting level.
        xp_raised: Xp,
        /// Honour from a level gained in play. It is retained if an alignment shift removes the level.
        honour: Honour,
        training: Option<Training>,
        powers: String,
    };

    /// Each die gives its roll plus the two adjustments, with a minimum of `least`. Flat amounts are not adjusted. The
    /// per-class sums are averaged, then `bonus` is added.
    HitDice {
        /// The rolls of each class.
        rolls: Vec<Vec<Roll>>,
    } optional {
        constitution: i32,
        honour: i32,
        #[serde(rename = "least")]
        min_per_die: i32,
        bonus: i32,
    };

    /// A roll plus the honour die and the honour modifier, with a minimum total of 0.
    ModifiedRoll {
        roll: Roll,
    } optional {
        honour_die: Option<Roll>,
        modifier: i32,
    };

    Payment {
        cost: Gold,
    } optional {
        #[serde(rename = "waived")]
        is_waived: bool,
    };

    Training {
        rating: u8,
        school: String,
        /// The weeks set by the rating, then each extra week.
        #[serde(rename = "stays")]
        terms: Vec<SchoolTerm>,
    } optional {
        /// Courses taken after the level increased.
        weapon_courses: Vec<Course>,
    };

    /// A term at a school. The payment is applied before its courses.
    SchoolTerm {
        payment: Payment,
    } optional {
        honour_lost: Honour,
        courses: Vec<Course>,
    };

    Course {
        name: SkillName,
        payment: Payment,
        /// The maximum d100 roll that passes the course.
        chance: i32,
        #[serde(rename = "passed")]
        is_passed: bool,
    } optional {
        /// Whether the course teaches a weapon instead of a skill.
        #[serde(rename = "weapon")]
        is_weapon: bool,
        /// Omitted for a class that passes courses automatically.
        roll: Option<Roll>,
        mastery: Option<ModifiedRoll>,
        /// The skill's gain, including a new skill's starting value and limited by the skill cap.
        gain: Points,
        honour_lost: Honour,
    };

    /// A week of school between levels, or self-teaching.
    School {
        #[serde(rename = "stay")]
        term: SchoolTerm,
    } optional {
        school: String,
        xp_traded: Xp,
        #[serde(rename = "self_taught")]
        is_self_taught: bool,
    };
}

impl LevelGain {
    /// Returns the choices made at this level.
    pub fn to_choices(&self) -> LevelChoices {
        LevelChoices {
            field: self.field.clone(),
            study: self.study.clone(),
            dabbled: self.dabbled.clone(),
            ..LevelChoices::new(self.level)
        }
    }

    /// Creates a level gain with `level_choices` and `hit_points`, and all other fields empty.
    pub fn new(level_choices: LevelChoices, hit_points: HitDice) -> Self {
        Self {
            level: level_choices.level,
            hit_points,
            field: level_choices.field,
            study: level_choices.study,
            dabbled: level_choices.dabbled,
            knowledge: BTreeMap::new(),
            abilities: BTreeMap::new(),
            xp_raised: Xp::ZERO,
            honour: Honour::ZERO,
            training: None,
            powers: String::new(),
            unknown_fields: UnknownFields::new(),
        }
    }
}

impl HitDice {
    /// Returns the total hit points from the rolls.
    pub fn total(&self) -> HitPoints {
        let adjustment = i64::from(self.constitution) + i64::from(self.honour);
        let adjust_roll = |roll: &Roll| {
            if roll.dice().is_flat() { roll.value() } else { (roll.value() + adjustment).max(self.min_per_die.into()) }
        };
        let sum: i64 = self.rolls.iter().flatten().map(adjust_roll).sum();
        HitPoints::new(sum.div_euclid(self.rolls.len().max(1) as i64) + i64::from(self.bonus))
    }
}

impl ModifiedRoll {
    /// Returns the roll plus the honour die and modifier, clamped to at least 0.
    pub fn total(&self) -> i64 {
        (self.roll.value() + self.honour_die.map_or(0, Roll::value) + i64::from(self.modifier)).max(0)
    }
}

impl Payment {
    /// Returns the amount deducted from the purse.
    pub fn amount_paid(&self) -> Money {
        if self.is_waived { Money::ZERO } else { self.cost.into() }
    }
}
