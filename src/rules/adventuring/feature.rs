//! Racial traits and class powers: a description and the modifiers that each provides.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use strum::VariantArray;

use crate::base::{ItemName, Level, SageAbilityName, is_default, text};
use crate::rules::{Ability, Scores};

/// The six saving throws, in table order.
#[derive(Clone, Copy, Debug, PartialEq, Eq, VariantArray)]
pub enum Save {
    Poison,
    Wand,
    Petrify,
    Breath,
    Apology,
    Spells,
}

impl Save {
    /// Returns the one-word label for a stat box.
    pub fn label(self) -> &'static str {
        match self {
            Self::Poison => "Poison",
            Self::Wand => "Wand",
            Self::Petrify => "Petrify",
            Self::Breath => "Breath",
            Self::Apology => "Apology",
            Self::Spells => "Spells",
        }
    }

    /// Returns the threat that this save resists, as a phrase that completes a sentence.
    pub fn threat_description(self) -> &'static str {
        match self {
            Self::Poison => "paralysis, poison or death",
            Self::Wand => "a rod, staff or wand",
            Self::Petrify => "being turned to stone or changed in shape",
            Self::Breath => "a dragon’s or other creature’s breath",
            Self::Apology => "an apology or plea that would make you relent, when the GM calls for it",
            Self::Spells => "any other spell",
        }
    }

    /// Returns the stat that modifiers to this save target.
    pub fn stat(self) -> Stat {
        match self {
            Self::Poison => Stat::PoisonSave,
            Self::Wand => Stat::WandSave,
            Self::Petrify => Stat::PetrifySave,
            Self::Breath => Stat::BreathSave,
            Self::Apology => Stat::ApologySave,
            Self::Spells => Stat::SpellsSave,
        }
    }
}

/// A stat that a modifier can apply to. Lower is better for AC, THAC0, saves and defence.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema, VariantArray)]
#[serde(rename_all = "snake_case")]
pub enum Stat {
    ArmourClass,
    Thac0,
    ToHit,
    Damage,
    WeaponDamage,
    EverySave,
    PoisonSave,
    WandSave,
    PetrifySave,
    BreathSave,
    ApologySave,
    SpellsSave,
    Move,
    XpBonus,
    MeleeToHit,
    MeleeDamage,
    Missile,
    Reaction,
    Defence,
    Learning,
    HitPointsADie,
    Surprise,
    Strength,
    Intelligence,
    Wisdom,
    Dexterity,
    Constitution,
    Charisma,
    Comeliness,
}

impl Stat {
    /// Returns the stat that raises or lowers the score of `ability`.
    pub fn from_ability(ability: Ability) -> Self {
        match ability {
            Ability::Strength => Self::Strength,
            Ability::Intelligence => Self::Intelligence,
            Ability::Wisdom => Self::Wisdom,
            Ability::Dexterity => Self::Dexterity,
            Ability::Constitution => Self::Constitution,
            Ability::Charisma => Self::Charisma,
            Ability::Comeliness => Self::Comeliness,
        }
    }

    /// Returns a label that is unique among the stats, for use inside a sentence.
    pub fn label(self) -> &'static str {
        match self {
            Self::ArmourClass => "AC",
            Self::Thac0 => "THAC0",
            Self::ToHit => "to hit",
            Self::Damage => "damage",
            Self::WeaponDamage => "weapon damage",
            Self::EverySave => "saves",
            Self::PoisonSave => "poison save",
            Self::WandSave => "wand save",
            Self::PetrifySave => "petrify save",
            Self::BreathSave => "breath save",
            Self::ApologySave => "apology save",
            Self::SpellsSave => "spell save",
            Self::Move => "move",
            Self::XpBonus => "XP bonus",
            Self::MeleeToHit => "melee to hit",
            Self::MeleeDamage => "melee damage",
            Self::Missile => "missile to hit",
            Self::Reaction => "reaction",
            Self::Defence => "defence",
            Self::Learning => "learning",
            Self::HitPointsADie => "HP per die",
            Self::Surprise => "surprise",
            Self::Strength => "Strength",
            Self::Intelligence => "Intelligence",
            Self::Wisdom => "Wisdom",
            Self::Dexterity => "Dexterity",
            Self::Constitution => "Constitution",
            Self::Charisma => "Charisma",
            Self::Comeliness => "Comeliness",
        }
    }

    /// Returns `true` for AC, THAC0, defence, surprise and the saves.
    pub fn is_lower_better(self) -> bool {
        matches!(self, Self::ArmourClass | Self::Thac0 | Self::Defence | Self::Surprise | Self::EverySave)
            || Save::VARIANTS.iter().any(|save| save.stat() == self)
    }

    /// Returns `true` for the stats that add to an attack's rolls.
    pub fn is_attack_stat(self) -> bool {
        matches!(
            self,
            Self::ToHit | Self::Damage | Self::WeaponDamage | Self::MeleeToHit | Self::MeleeDamage | Self::Missile
        )
    }

    /// Negates `amount` if lower is better, so that an improvement is positive. It is its own inverse.
    pub fn to_improvement(self, amount: i64) -> i64 {
        if self.is_lower_better() { -amount } else { amount }
    }

    /// Formats `amount` with this stat's label: `hit +2` or `learning 40%`.
    pub fn format_amount(self, amount: i64) -> String {
        let label = match self {
            Self::Learning => return format!("learning {}%", text::format_number(amount)),
            Self::XpBonus => return format!("XP {}%", text::format_signed(amount)),
            Self::ToHit | Self::MeleeToHit => "hit",
            Self::Damage | Self::WeaponDamage | Self::MeleeDamage => "damage",
            Self::PoisonSave
            | Self::WandSave
            | Self::PetrifySave
            | Self::BreathSave
            | Self::ApologySave
            | Self::SpellsSave => "save",
            Self::Missile => "missile",
            Self::HitPointsADie => "hit points",
            _ => self.label(),
        };
        format!("{label} {}", text::format_signed(amount))
    }
}

/// A constant, or a value that scales with level or an ability score.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case", deny_unknown_fields)]
pub enum ModifierAmount {
    /// A constant value.
    Flat(i16),
    /// Level × multiplier ÷ divisor, plus a constant.
    ByLevel {
        #[serde(rename = "times")]
        multiplier: i16,
        #[serde(rename = "divided_by")]
        divisor: u8,
        #[serde(rename = "plus")]
        offset: i16,
    },
    /// A lookup table by ability score, starting at 1.
    ByScore { ability: Ability, amounts: Vec<i16> },
}

impl ModifierAmount {
    /// Evaluates the amount for a character's `level` and `scores`.
    pub fn evaluate(&self, level: Level, scores: &Scores) -> i64 {
        match self {
            Self::Flat(amount) => i64::from(*amount),
            Self::ByLevel { multiplier, divisor, offset } => {
                (level.get() * i64::from(*multiplier)).div_euclid(i64::from(*divisor).max(1)) + i64::from(*offset)
            }
            Self::ByScore { ability, amounts } => scores[*ability].look_up(amounts).into(),
        }
    }
}

/// A modifier to one or more stats.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct ModifierRule {
    /// The stats that it modifies.
    #[serde(rename = "to")]
    pub target_stats: Vec<Stat>,
    /// The amount added. A negative amount improves AC and saves.
    pub amount: ModifierAmount,
    /// The weapons that it applies to. If empty, it applies to all weapons.
    #[serde(rename = "with", default, skip_serializing_if = "is_default")]
    pub weapons: Vec<ItemName>,
}

impl ModifierRule {
    /// Creates a modifier that adds the constant `amount` to each of `target_stats`.
    pub fn new_flat(target_stats: &[Stat], amount: i16) -> Self {
        Self { target_stats: target_stats.to_vec(), amount: ModifierAmount::Flat(amount), weapons: Vec::new() }
    }

    /// Returns the amount if it is a constant.
    pub fn flat_amount(&self) -> Option<i16> {
        if let ModifierAmount::Flat(amount) = self.amount { Some(amount) } else { None }
    }

    /// Formats as `to hit +1`, `AC 2 better` or `damage by level`.
    pub fn format_summary(&self) -> String {
        let format_stat = |stat: &Stat| match self.amount {
            ModifierAmount::Flat(amount) if stat.is_lower_better() => {
                format!("{} {} {}", stat.label(), amount.unsigned_abs(), if amount > 0 { "worse" } else { "better" })
            }
            ModifierAmount::Flat(amount) => format!("{} {}", stat.label(), text::format_signed(amount)),
            ModifierAmount::ByLevel { .. } => format!("{} by level", stat.label()),
            ModifierAmount::ByScore { ability, .. } => format!("{} by {}", stat.label(), ability.name()),
        };
        let summary = text::join(self.target_stats.iter().map(format_stat), ", ");
        if self.weapons.is_empty() { summary } else { format!("{summary} with {}", text::join(&self.weapons, " or ")) }
    }
}

/// The description that a feature uses from a given level.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct LevelDescription {
    pub level: Level,
    #[serde(rename = "does")]
    pub description: String,
}

/// A racial trait or a class power.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
pub struct Feature {
    /// The level at which it is gained.
    pub level: Level,
    /// A one-line description. {n} is replaced by the value below or, if that is unset, by the absolute value of the
    /// first modifier.
    #[serde(rename = "does")]
    pub description: String,
    /// Descriptions that replace it at higher levels.
    #[serde(rename = "later", skip_serializing_if = "is_default")]
    pub level_descriptions: Vec<LevelDescription>,
    /// The value substituted for {n} in the description.
    #[serde(rename = "number", skip_serializing_if = "is_default")]
    pub placeholder_value: Option<ModifierAmount>,
    /// The stat modifiers that it grants.
    #[serde(skip_serializing_if = "is_default")]
    pub modifiers: Vec<ModifierRule>,
    /// The sage abilities that this class power supersedes. A character with both uses only the power.
    #[serde(rename = "covers", skip_serializing_if = "is_default")]
    pub covered_abilities: Vec<SageAbilityName>,
}

impl Feature {
    /// Returns the description for `level` and `scores`, with `{n}` substituted.
    pub fn format_description(&self, level: Level, scores: &Scores) -> String {
        let latest_description =
            self.level_descriptions.iter().filter(|line| line.level <= level).max_by_key(|line| line.level);
        let description = latest_description.map_or(&self.description, |line| &line.description);
        let value = match (&self.placeholder_value, self.modifiers.first()) {
            (Some(value), _) => value.evaluate(level, scores),
            (None, Some(modifier)) => modifier.amount.evaluate(level, scores).abs(),
            (None, None) => return description.clone(),
        };
        description.replace("{n}", &text::format_number(value))
    }
}
