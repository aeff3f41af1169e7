//! Spell lists, as stored in `spells.json`.

use std::fmt;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::base::{Error, Result, SpellName, check_range};

/// The level of a spell, as distinct from the caster's level.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize, JsonSchema)]
#[serde(try_from = "i64")]
pub struct SpellLevel(u8);

impl SpellLevel {
    pub const FIRST: Self = Self(1);
    /// The maximum spell level that house rules can define.
    pub const MAX: u8 = 20;

    /// Iterates over all spell levels, starting at 1.
    pub fn all() -> impl Iterator<Item = Self> {
        (1..=Self::MAX).map(Self)
    }

    /// Returns this level's entry in `table`, which starts at level 1.
    pub fn look_up<T>(self, table: &[T]) -> Option<&T> {
        table.get(usize::from(self.0) - 1)
    }

    /// Returns the raw value.
    pub fn get(self) -> i64 {
        self.0.into()
    }
}

impl TryFrom<i64> for SpellLevel {
    type Error = Error;
    fn try_from(level: i64) -> Result<Self> {
        check_range("Spell level", level, 1..=Self::MAX.into())?;
        Ok(Self(level as u8))
    }
}

impl fmt::Display for SpellLevel {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0.fmt(f)
    }
}

/// The spells available to one type of caster.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
pub struct SpellList {
    /// The spells of each spell level, starting at 1st.
    pub levels: Vec<Vec<SpellName>>,
    /// The spells that "Choose for me" selects first, in priority order.
    #[serde(rename = "useful")]
    pub recommended: Vec<SpellName>,
}

impl SpellList {
    /// Returns the spells of `level`.
    pub fn get_spells(&self, level: SpellLevel) -> &[SpellName] {
        level.look_up(&self.levels).map_or(&[], Vec::as_slice)
    }

    /// Iterates over all spells with their levels.
    pub fn iter_spells(&self) -> impl Iterator<Item = (SpellLevel, &SpellName)> {
        SpellLevel::all().zip(&self.levels).flat_map(|(level, names)| names.iter().map(move |name| (level, name)))
    }
}

/// Bonus spells for a Wisdom score.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct WisdomSpells {
    /// The minimum Wisdom.
    #[serde(rename = "from")]
    pub min_wisdom: u8,
    /// Total bonus spells of each spell level, starting at 1st.
    #[serde(rename = "spells")]
    pub spell_counts: Vec<u8>,
}
