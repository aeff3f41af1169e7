//! Rules that derive area attributes from ability scores.

use std::collections::BTreeMap;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::{Ability, Attribute};

/// The default value of each attribute, used until a player enters one.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct AttributeRules {
    /// The ability that each core attribute is derived from.
    #[serde(rename = "from_ability")]
    pub source_abilities: BTreeMap<Attribute, Ability>,
    /// A constant added to the ability score.
    #[serde(rename = "plus")]
    pub offset: u8,
    /// The divisor applied to the sum. The minimum result is 1.
    #[serde(rename = "divided_by")]
    pub divisor: u8,
    /// The two core attributes that are averaged for each secondary attribute.
    #[serde(rename = "mean_of")]
    pub secondary_sources: BTreeMap<Attribute, [Attribute; 2]>,
}
