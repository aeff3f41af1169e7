//! A number that scales with level.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::base::{Level, Result, is_default};

/// A value that applies from a given level.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct LevelStep {
    pub level: Level,
    pub value: i32,
}

/// (Level × times + offset) ÷ divided by, rounded down, with plus added, and then limited by min and max.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
pub struct LevelFormula {
    /// The amount per level.
    #[serde(rename = "times", skip_serializing_if = "is_default")]
    pub multiplier: i32,
    /// Added before the division.
    #[serde(skip_serializing_if = "is_default")]
    pub offset: i32,
    #[serde(rename = "divided_by", skip_serializing_if = "is_default")]
    pub divisor: Option<u8>,
    /// Added after the division.
    #[serde(rename = "plus", skip_serializing_if = "is_default")]
    pub constant: i32,
    #[serde(skip_serializing_if = "is_default")]
    pub min: Option<i32>,
    #[serde(skip_serializing_if = "is_default")]
    pub max: Option<i32>,
    /// Fixed values, each of which replaces the formula from its level.
    #[serde(skip_serializing_if = "is_default")]
    pub steps: Vec<LevelStep>,
}

impl LevelFormula {
    /// Returns the value at `level`.
    pub fn evaluate(&self, level: Level) -> i64 {
        if let Some(step) = self.steps.iter().rfind(|step| step.level <= level) {
            return step.value.into();
        }
        let dividend = level.get() * i64::from(self.multiplier) + i64::from(self.offset);
        let value = dividend.div_euclid(self.divisor.unwrap_or(1).max(1).into()) + i64::from(self.constant);
        value.max(self.min.map_or(i64::MIN, i64::from)).min(self.max.map_or(i64::MAX, i64::from))
    }

    pub(super) fn validate(&self) -> Result<()> {
        ensure!(self.divisor != Some(0), "divided_by must not be 0.");
        ensure!(self.min.zip(self.max).is_none_or(|(min, max)| min <= max), "min must not exceed max.");
        ensure!(
            self.steps.is_sorted_by(|a, b| a.level < b.level),
            user_error!("The levels must be strictly increasing.").at_key("steps")
        );
        Ok(())
    }
}
