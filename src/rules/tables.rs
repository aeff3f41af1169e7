//! Ability score lookup tables and the honour die table.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::{Ability, Scores, Stat};
use crate::base::{Honour, Level};
use crate::dice::Dice;

/// A table by ability score, with separate values for low and high percentiles.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct PercentileTable {
    pub low: Vec<i16>,
    pub high: Vec<i16>,
}

/// Lookup tables. Tables by ability score start at score 1.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Tables {
    /// The to-hit modifier, by Strength.
    pub to_hit: Vec<i16>,
    /// The damage modifier, by Strength.
    pub damage: Vec<i16>,
    /// The HP modifier per hit die, by Constitution.
    pub hit_points: Vec<i16>,
    /// Starting honour, by Charisma.
    pub starting_honour: Vec<i16>,
    /// The minimum percentile that uses a table's high values.
    #[serde(rename = "high_percentile_from")]
    pub high_percentile_threshold: u8,
    /// The chance to pass a course, by Intelligence.
    pub learning: PercentileTable,
    /// The reaction modifier, by Dexterity.
    pub reaction: PercentileTable,
    /// The missile to-hit modifier, by Dexterity.
    pub missile: PercentileTable,
    /// The AC modifier, by Dexterity.
    pub defence: PercentileTable,
    /// The range of honour covered by each row of the honour dice table.
    pub honour_per_row: u8,
    /// Honour dice: one row per honour range, starting at 1, and one column per level.
    pub honour_dice: Vec<Vec<Dice>>,
}

/// The stat modifiers from ability scores.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, JsonSchema)]
pub struct Adjustments {
    pub to_hit: i32,
    pub damage: i32,
    pub learning: i32,
    pub reaction: i32,
    pub missile: i32,
    pub defence: i32,
    pub hit_points: i32,
}

impl Tables {
    /// Returns each modifier from `scores`, with its source ability and target stat.
    pub fn compute_score_modifiers(&self, scores: &Scores) -> [(Ability, Stat, i32); 7] {
        let look_up_base =
            |ability: Ability, stat: Stat, table: &[i16]| (ability, stat, scores[ability].look_up(table));
        let look_up_percentile = |ability: Ability, stat: Stat, table: &PercentileTable| {
            let is_high = scores[ability].percentile() >= self.high_percentile_threshold.into();
            look_up_base(ability, stat, if is_high { &table.high } else { &table.low })
        };
        [
            look_up_base(Ability::Strength, Stat::MeleeToHit, &self.to_hit),
            look_up_base(Ability::Strength, Stat::MeleeDamage, &self.damage),
            look_up_percentile(Ability::Intelligence, Stat::Learning, &self.learning),
            look_up_percentile(Ability::Dexterity, Stat::Reaction, &self.reaction),
            look_up_percentile(Ability::Dexterity, Stat::Missile, &self.missile),
            look_up_percentile(Ability::Dexterity, Stat::Defence, &self.defence),
            look_up_base(Ability::Constitution, Stat::HitPointsADie, &self.hit_points),
        ]
    }

    /// Formats the modifiers from the score in `ability`, for a character that is still being created.
    pub fn describe_modifiers(&self, scores: &Scores, ability: Ability) -> Vec<String> {
        let modifiers =
            self.compute_score_modifiers(scores).into_iter().filter(|(source_ability, ..)| *source_ability == ability);
        modifiers.map(|(_, stat, amount)| stat.format_amount(amount.into())).collect()
    }

    /// Returns the honour die for `honour` at `level`, or a flat 1 if `honour` is not positive.
    pub fn get_honour_die(&self, honour: Honour, level: Level) -> Dice {
        let row_index = usize::try_from((honour.get() - 1).div_euclid(self.honour_per_row.max(1).into())).ok();
        let dice = row_index.and_then(|row_index| self.honour_dice.get(row_index).or(self.honour_dice.last()));
        dice.and_then(|dice| level.look_up(dice)).copied().unwrap_or(Dice::flat(1))
    }
}
