//! Starting kits, as stored in `kits.json`. A kit lists alternatives, so that it adapts to any budget and Strength.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::base::{ItemName, is_default};

/// One equipment slot in a kit.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct KitSlot {
    /// The alternatives, from best to cheapest.
    #[serde(rename = "any_of")]
    pub alternatives: Vec<ItemName>,
    /// The quantity. Defaults to one pack.
    #[serde(default, skip_serializing_if = "is_default")]
    pub count: Option<u16>,
}

/// A starting kit: the items to buy, in priority order.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
pub struct Kit {
    /// A one-line description for new players.
    #[serde(rename = "about")]
    pub description: String,
    /// Required items. The cheapest alternative of each is bought first, then upgraded in this order. The first weapon
    /// is the primary weapon.
    #[serde(rename = "needs")]
    pub required_slots: Vec<KitSlot>,
    /// Optional items, bought while money and carrying capacity remain.
    #[serde(rename = "extras", skip_serializing_if = "is_default")]
    pub optional_slots: Vec<KitSlot>,
    /// Also includes the basic travel gear and supplies.
    #[serde(rename = "travels")]
    pub has_travel_gear: bool,
}
