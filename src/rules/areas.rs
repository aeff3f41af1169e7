//! Areas of knowledge, and the backgrounds that grant them.

use std::collections::BTreeMap;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::Attribute;

/// Rules for d10 dice pool tests.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct AreaRules {
    /// The minimum d10 roll that counts as a success.
    #[serde(rename = "success_from")]
    pub success_threshold: u8,
    /// The minimum roll that counts as two successes on a favoured attribute.
    #[serde(rename = "double_from")]
    pub double_success_threshold: u8,
    /// Preset areas.
    #[serde(rename = "offered")]
    pub presets: Vec<AreaPreset>,
    /// A one-line description of each area.
    #[serde(rename = "about", default)]
    pub descriptions: BTreeMap<String, String>,
    /// Sagewright's own unofficial areas, with their descriptions. They apply only while Suggestions is enabled.
    #[serde(rename = "suggested", default)]
    pub suggested_descriptions: BTreeMap<String, String>,
}

/// A preset area of knowledge.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct AreaPreset {
    pub name: String,
    /// The source of the area.
    pub origin: String,
    /// The secondary attribute that it also applies to.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub bracket: Option<Attribute>,
}

/// What a character did before adventuring. Backgrounds are offered only while Suggestions is enabled.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
pub struct Background {
    /// A one-line description for new players.
    #[serde(rename = "about")]
    pub description: String,
    /// The areas of knowledge that it grants a rank in.
    pub areas: Vec<String>,
}
