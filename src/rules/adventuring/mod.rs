//! The adventuring rule set: races, equipment, combat stats, spells and class powers.

mod class;
mod effect;
mod feature;
mod fraction;
mod item;
mod kit;
mod level_formula;
mod magic_item;
mod multi_class;
mod race;
mod spell_catalogue;
mod spell_definition;
mod spell_stats;
mod spells;
pub(super) mod validation;

use std::collections::BTreeMap;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

pub use class::{ClassAdventuring, MartialArts, StartingMoney};
pub use effect::{EffectDefinition, EffectTarget, RolledBonus};
pub use feature::{Feature, ModifierAmount, ModifierRule, Save, Stat};
pub use fraction::Fraction;
pub use item::{Armour, AttackKind, Item, ItemKind, Shield, Weapon};
pub(super) use item::{ItemIndex, index_names};
pub use kit::{Kit, KitSlot};
pub use level_formula::LevelFormula;
pub(super) use magic_item::parse_built_in_magic_items;
pub use magic_item::{ArmourConflict, MagicCategory, MagicItem};
pub use multi_class::MultiClassRules;
pub use race::Race;
pub use spell_catalogue::SpellCatalogue;
pub use spell_definition::{SpellDefinition, SpellRollDefinition, SpellRollKind, SuggestedPart};
pub use spell_stats::{SpellRoll, SpellStats};
pub use spells::{SpellLevel, SpellList, WisdomSpells};

use super::Score;
use crate::base::{HitPoints, ItemName, KitName, RaceName};
use crate::dice::Dice;

/// General adventuring rules that are not specific to a race, item or class.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct AdventuringRules {
    /// The default race, used for a character whose race is not in the rules.
    #[serde(rename = "plain_race")]
    pub default_race: RaceName,
    /// The item used for unarmed attacks. Every character is proficient with it.
    pub unarmed: ItemName,
    /// Base AC with no armour.
    #[serde(rename = "unarmoured_class")]
    pub unarmoured_ac: i16,
    /// The to-hit bonus for weapon specialisation.
    pub specialised_to_hit: i16,
    /// The damage bonus for weapon specialisation.
    pub specialised_damage: i16,
    /// Minimum damage per hit.
    #[serde(rename = "least_damage")]
    pub min_damage: u8,
    /// Minimum target number for a saving throw.
    #[serde(rename = "least_save")]
    pub min_save: u8,
    /// The to-hit modifier for each range increment after the first.
    #[serde(rename = "to_hit_a_further_range")]
    pub to_hit_per_range_increment: i16,
    /// Maximum number of range increments.
    #[serde(rename = "most_ranges")]
    pub max_range_increments: u8,
    /// The HP at which a character dies.
    #[serde(rename = "dead_at")]
    pub death_threshold: HitPoints,
    /// The HP at which a non-levelled character dies.
    #[serde(rename = "non_levelled_dead_at")]
    pub non_levelled_death_threshold: HitPoints,
    /// HP healed per level by a day's rest.
    #[serde(rename = "rest_a_level")]
    pub rest_healing_per_level: u8,
    /// The maximum number of magic rings worn at once. With more, none of them works.
    #[serde(rename = "most_rings", default = "get_default_max_worn_rings")]
    pub max_worn_rings: u8,
    /// Encumbrance rules.
    pub load: LoadRules,
    /// Action points, an optional measure of encumbrance.
    pub action_points: ActionPointRules,
    /// Bonus spells from Wisdom, for the classes that receive them.
    pub wisdom_spells: Vec<WisdomSpells>,
    /// Basic gear in every travel kit, bought before any armour upgrade.
    #[serde(rename = "basics")]
    pub travel_basics: Vec<KitSlot>,
    /// Supplies added to a travel kit if money and carrying capacity remain.
    #[serde(rename = "supplies")]
    pub travel_supplies: Vec<KitSlot>,
    /// The default kit, for a class that has none.
    #[serde(rename = "plain_kit")]
    pub default_kit: KitName,
    /// Starting money, kits and combat rules for non-levelled characters.
    pub non_levelled: ClassAdventuring,
    /// Suggested condition names.
    pub conditions: Vec<String>,
    /// Temporary effects. A spell, potion or condition brings the effect that has its name.
    pub effects: BTreeMap<String, EffectDefinition>,
    /// The die that each side rolls for initiative. The lower acts first.
    pub initiative_die: Dice,
    /// The die that each side rolls for surprise.
    pub surprise_die: Dice,
    /// The highest roll on which a side is surprised.
    #[serde(rename = "surprised_on")]
    pub surprise_threshold: u8,
}

/// The value for a rulebook that predates magic items: one ring on each hand.
fn get_default_max_worn_rings() -> u8 {
    2
}

/// A weight limit that applies from a minimum Strength.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct PoundsByStrength {
    /// The minimum Strength, including its percentile.
    #[serde(rename = "from")]
    pub min_strength: Score,
    pub pounds: u16,
}

fn look_up_pounds(table: &[PoundsByStrength], strength: Score) -> i64 {
    let matching_row = table.iter().filter(|row| row.min_strength <= strength).max_by_key(|row| row.min_strength);
    matching_row.map_or(0, |row| row.pounds.into())
}

/// One encumbrance tier.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct LoadStep {
    /// The tier's upper limit, in pounds over the unencumbered limit.
    #[serde(rename = "pounds_over")]
    pub max_excess_pounds: u16,
    /// The movement multiplier.
    #[serde(rename = "move")]
    pub move_multiplier: Fraction,
}

/// Encumbrance rules: how carried weight reduces movement.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct LoadRules {
    /// The unencumbered weight limit, by Strength.
    #[serde(rename = "free_by_strength")]
    pub unencumbered_limits: Vec<PoundsByStrength>,
    /// Encumbrance tiers, lightest first. Above the last tier, a character cannot move.
    pub steps: Vec<LoadStep>,
}

impl LoadRules {
    /// Returns the unencumbered weight limit in pounds for `strength`.
    pub fn get_unencumbered_limit(&self, strength: Score) -> i64 {
        look_up_pounds(&self.unencumbered_limits, strength)
    }

    /// Returns the movement multiplier for a load `excess_pounds` over the unencumbered limit.
    pub fn get_move_multiplier(&self, excess_pounds: f64) -> Fraction {
        if excess_pounds <= 0.0 {
            return Fraction::ONE;
        }
        let step = self.steps.iter().find(|step| excess_pounds <= f64::from(step.max_excess_pounds));
        step.map_or(Fraction::ZERO, |step| step.move_multiplier)
    }
}

/// Action points, which decrease as carried weight increases.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct ActionPointRules {
    /// Show action points next to movement.
    #[serde(rename = "shown")]
    pub is_visible: bool,
    /// Action points with no load.
    #[serde(rename = "full")]
    pub max_points: u8,
    /// The reference body weight for the table below, in pounds.
    pub body_pounds: u16,
    /// The maximum load at the reference body weight, by Strength.
    #[serde(rename = "most_by_strength")]
    pub max_load_by_strength: Vec<PoundsByStrength>,
}

impl ActionPointRules {
    /// Returns the remaining action points. The maximum load is divided into `max_points` equal bands, and each band
    /// that `load_pounds` exceeds costs one point.
    pub fn compute_remaining(&self, strength: Score, body_pounds: u16, load_pounds: f64) -> usize {
        let max_load = look_up_pounds(&self.max_load_by_strength, strength) * i64::from(body_pounds)
            / i64::from(self.body_pounds.max(1));
        let band_count = f64::from(self.max_points);
        (1..=self.max_points).filter(|band| load_pounds * band_count <= max_load as f64 * f64::from(*band)).count()
    }
}
