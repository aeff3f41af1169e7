//! Classes and class groups, as stored in `classes.json` and `groups.json`.

use std::collections::BTreeMap;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::{Ability, Alignment, ClassAdventuring};
use crate::base::{ClassGroupName, FieldName, Level, StudyName, Xp};
use crate::dice::Dice;

/// A class's rules and level progression.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Class {
    /// A one-line description for new players.
    #[serde(rename = "about", default)]
    pub description: String,
    /// The class group, which determines saves, ability dice and XP awards.
    pub group: ClassGroupName,
    /// The fields that the class can choose.
    pub fields: Vec<FieldName>,
    /// Studies in those fields that are excluded for this class.
    #[serde(rename = "lacks", default)]
    pub excluded_studies: BTreeMap<FieldName, Vec<StudyName>>,
    /// The die for the other studies in a chosen field. Overrides the default.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub field_die: Option<Dice>,
    /// Additional levels at which this class chooses a field.
    #[serde(default)]
    pub extra_field_levels: Vec<Level>,
    /// Gains points only in chosen fields, general fields and dabbled studies.
    #[serde(rename = "specialist", default)]
    pub is_specialist: bool,
    /// Fields in which a specialist gains points without choosing them.
    #[serde(default)]
    pub general_fields: Vec<FieldName>,
    /// The number of studies from other fields to dabble in, chosen at level 1.
    #[serde(rename = "dabbles", default)]
    pub dabble_count: u8,
    /// Passes courses automatically, without a roll.
    #[serde(rename = "passes_every_course", default)]
    pub can_auto_pass_courses: bool,
    /// Can specialise in one weapon.
    #[serde(rename = "may_specialise", default)]
    pub can_specialise: bool,
    /// The minimum XP for each level, starting at level 1. The last entry is the level cap.
    pub xp_by_level: Vec<Xp>,
    /// The abilities that all require a high score for the XP bonus.
    #[serde(default)]
    pub bonus_abilities: Vec<Ability>,
    /// Minimum ability scores for the class.
    #[serde(rename = "minimums", default)]
    pub min_scores: BTreeMap<Ability, u8>,
    /// Additional minimum scores for a multiclass character.
    #[serde(rename = "multi_class_minimums", default)]
    pub multi_class_min_scores: BTreeMap<Ability, u8>,
    /// The allowed alignments. If empty, all are allowed.
    #[serde(default)]
    pub alignments: Vec<Alignment>,
    /// The die rolled for hit points at each level.
    pub hit_die: Dice,
    /// The number of hit dice at level 1.
    pub hit_dice_at_level_1: u8,
    /// The last level that rolls a hit die.
    #[serde(rename = "last_level_with_a_die")]
    pub last_hit_die_level: Level,
    /// The fixed HP gained at each later level.
    #[serde(rename = "hit_points_after")]
    pub fixed_hit_points_per_level: u8,
    /// THAC0 by level, starting at level 1.
    pub thac0_by_level: Vec<i16>,
    /// Titles by level, starting at level 1.
    #[serde(default)]
    pub titles: Vec<String>,
    /// The level from which a known skill can be improved without a school.
    #[serde(rename = "self_taught_from")]
    pub self_taught_min_level: Level,
    /// Weapon slots at level 1.
    pub weapon_slots: u8,
    /// The levels that grant an additional weapon slot.
    #[serde(default)]
    pub weapon_slot_levels: Vec<Level>,
    /// Starting money, allowed equipment, spells and powers.
    #[serde(default)]
    pub adventuring: ClassAdventuring,
}

/// Rules shared by a group of classes.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct ClassGroup {
    /// The die added to each ability's percentile on level-up.
    pub ability_dice: BTreeMap<Ability, Dice>,
    /// Saving throws by level, starting at level 1: poison, wand, petrification, breath, apology and spells.
    pub saves_by_level: Vec<[i16; 6]>,
}
