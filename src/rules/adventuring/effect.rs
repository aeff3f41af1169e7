//! The definitions of temporary effects. A spell, potion or condition brings the effect that has its name.

use std::collections::BTreeMap;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::{Fraction, LevelFormula, ModifierRule, Stat};
use crate::base::{ClassGroupName, is_default};
use crate::dice::Dice;

/// Whom a spell’s effect applies to: only the caster, the caster and allies, or whomever the caster chooses.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum EffectTarget {
    #[default]
    Caster,
    Allies,
    Chosen,
}

/// A bonus that is rolled once, when the effect starts.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct RolledBonus {
    /// The stat that the roll is added to.
    #[serde(rename = "to")]
    pub target_stat: Stat,
    pub dice: Dice,
    /// The dice that a group of classes rolls instead.
    #[serde(default, skip_serializing_if = "is_default")]
    pub dice_by_group: BTreeMap<ClassGroupName, Dice>,
}

/// What a spell, potion or condition changes until it is removed or the character rests.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
pub struct EffectDefinition {
    #[serde(skip_serializing_if = "is_default")]
    pub target: EffectTarget,
    #[serde(skip_serializing_if = "is_default")]
    pub modifiers: Vec<ModifierRule>,
    /// The AC that replaces that of the armour, if it is better.
    #[serde(skip_serializing_if = "is_default")]
    pub base_armour_class: Option<LevelFormula>,
    /// What movement is multiplied by.
    #[serde(skip_serializing_if = "is_default")]
    pub move_multiplier: Option<Fraction>,
    #[serde(skip_serializing_if = "is_default")]
    pub rolled_bonus: Option<RolledBonus>,
    /// What the numbers leave out, such as a bonus that depends on the foe.
    #[serde(skip_serializing_if = "is_default")]
    pub note: String,
    /// Whether it is an unofficial suggestion, which is hidden while suggestions are off.
    #[serde(rename = "suggested", skip_serializing_if = "is_default")]
    pub is_suggested: bool,
}
