//! Per-class adventuring rules.

use std::collections::BTreeMap;
use std::fmt;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::{Feature, Fraction, Item, ItemKind, LevelFormula};
use crate::base::{FeatureName, Gold, ItemName, KitName, SpellListName, is_default};
use crate::dice::{Dice, Roll};

/// The gold that a character starts with.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct StartingMoney {
    pub dice: Dice,
    /// Gold pieces per point rolled.
    #[serde(rename = "times")]
    pub multiplier: u16,
}

impl StartingMoney {
    /// Returns the starting gold for `roll`.
    pub fn compute_gold(self, roll: Roll) -> Gold {
        Gold::new(roll.value().max(0)).times(self.multiplier.into())
    }

    /// Returns the mean starting gold, rounded down.
    pub fn mean_gold(self) -> Gold {
        Gold::new(self.dice.twice_mean().max(0) * i64::from(self.multiplier) / 2)
    }
}

/// Formats as `5d4 × 10`.
impl fmt::Display for StartingMoney {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        if self.multiplier == 1 { self.dice.fmt(f) } else { write!(f, "{} × {}", self.dice, self.multiplier) }
    }
}

/// Martial arts rules: Strength gives no bonus to attacks. Each table starts at level 1.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct MartialArts {
    /// The name of the unarmed attack.
    #[serde(rename = "attack")]
    pub attack_name: String,
    /// Unarmed damage by level.
    pub damage_by_level: Vec<Dice>,
    /// Unarmed attacks per round by level.
    pub attacks_by_level: Vec<Fraction>,
    /// Unarmoured AC by level. Dexterity gives no AC bonus.
    pub armour_class_by_level: Vec<i16>,
    /// Movement in feet by level. Overrides the race's movement.
    pub move_by_level: Vec<u16>,
}

/// A class's starting money, allowed equipment, spells and powers.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
pub struct ClassAdventuring {
    /// A one-line summary of the class's role.
    #[serde(rename = "in_play")]
    pub role_summary: String,
    /// The roll for starting money.
    pub money: StartingMoney,
    /// The class's starting kits. The first is the default.
    pub kits: Vec<KitName>,
    /// The allowed weapons. If unset, all weapons are allowed.
    #[serde(rename = "only_weapons", skip_serializing_if = "is_default")]
    pub allowed_weapons: Option<Vec<ItemName>>,
    /// The allowed armour. If unset, all armour is allowed.
    #[serde(rename = "only_armour", skip_serializing_if = "is_default")]
    pub allowed_armour: Option<Vec<ItemName>>,
    /// Whether the class can use a shield.
    #[serde(rename = "shields")]
    pub can_use_shields: bool,
    /// The to-hit modifier for a weapon that the character is not proficient with.
    #[serde(rename = "not_proficient")]
    pub non_proficiency_penalty: i16,
    /// Melee attacks per round, starting at level 1. Defaults to 1 if empty.
    #[serde(skip_serializing_if = "is_default")]
    pub attacks_by_level: Vec<Fraction>,
    /// Martial arts rules, for a class that uses them.
    #[serde(skip_serializing_if = "is_default")]
    pub martial_arts: Option<MartialArts>,
    /// Spells known for each spell list: one row per class level, one column per spell level.
    #[serde(skip_serializing_if = "is_default")]
    pub spells_known: BTreeMap<SpellListName, Vec<Vec<u8>>>,
    /// The level at which the class casts spells. If unset, it is the character’s level.
    #[serde(skip_serializing_if = "is_default")]
    pub caster_level: Option<LevelFormula>,
    /// The number of bonus 1st-level spells.
    #[serde(rename = "extra_first_spells")]
    pub bonus_first_level_spells: u8,
    /// Whether high Wisdom grants bonus spells.
    #[serde(rename = "wisdom_spells")]
    pub has_wisdom_bonus_spells: bool,
    /// The class's powers, each with the level at which it is gained.
    pub powers: BTreeMap<FeatureName, Feature>,
}

/// By default a class can use all equipment and has no spells or powers.
impl Default for ClassAdventuring {
    fn default() -> Self {
        Self {
            role_summary: String::new(),
            money: StartingMoney { dice: Dice::THREE_D6, multiplier: 10 },
            kits: Vec::new(),
            allowed_weapons: None,
            allowed_armour: None,
            can_use_shields: true,
            non_proficiency_penalty: -3,
            attacks_by_level: Vec::new(),
            martial_arts: None,
            spells_known: BTreeMap::new(),
            caster_level: None,
            bonus_first_level_spells: 0,
            has_wisdom_bonus_spells: false,
            powers: BTreeMap::new(),
        }
    }
}

impl ClassAdventuring {
    /// Returns `true` if the class can use `item`. Callers use the result only for warnings.
    pub fn can_use(&self, name: &ItemName, item: &Item) -> bool {
        let is_allowed =
            |allow_list: &Option<Vec<ItemName>>| allow_list.as_ref().is_none_or(|names| names.contains(name));
        match item.kind {
            ItemKind::Goods => true,
            ItemKind::Weapon(_) => is_allowed(&self.allowed_weapons),
            ItemKind::Armour(_) => is_allowed(&self.allowed_armour),
            ItemKind::Shield(_) => self.can_use_shields,
        }
    }
}
