//! The trades of non-levelled characters, as stored in `trades.json`.

use std::collections::BTreeMap;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::{Ability, Rulebook};
use crate::base::{BackgroundName, KitName, SageAbilityName, StudyName, TradeName, is_default, text};
use crate::dice::Dice;

fn get_default_percent() -> u16 {
    100
}

/// An item that a trade has for sale.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Ware {
    /// An item in the rules, or any other name.
    #[serde(rename = "item")]
    pub name: String,
    /// The quantity, before the rank's percentage applies.
    pub count: u16,
    /// The value of one unit in gold pieces, for an item that is not in the rules.
    #[serde(rename = "gp", default, skip_serializing_if = "is_default")]
    pub unit_gold: Option<u16>,
}

/// The occupation of a non-levelled character.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Trade {
    /// The study in which the trade grants points.
    pub study: StudyName,
    /// The relative frequency of this trade among generated characters.
    #[serde(rename = "share")]
    pub frequency: u8,
    /// A short description of the typical appearance.
    #[serde(rename = "looks", default, skip_serializing_if = "is_default")]
    pub appearance: String,
    /// Overrides the default kit.
    #[serde(default, skip_serializing_if = "is_default")]
    pub kit: Option<KitName>,
    /// Minimum ability scores. A lower roll is raised.
    #[serde(rename = "minimums", default, skip_serializing_if = "is_default")]
    pub min_scores: BTreeMap<Ability, u8>,
    /// The purse, as a percentage of a non-levelled character's starting roll.
    #[serde(default = "get_default_percent")]
    pub wealth_percent: u16,
    /// The backgrounds to draw from. If empty, all are used.
    #[serde(default, skip_serializing_if = "is_default")]
    pub backgrounds: Vec<BackgroundName>,
    /// The items for sale.
    #[serde(default, skip_serializing_if = "is_default")]
    pub stock: Vec<Ware>,
}

/// A level of seniority in a trade.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Rank {
    /// The character's role. {trade} is replaced by the name of the trade.
    pub title: String,
    /// The relative frequency of this rank among generated characters.
    #[serde(rename = "share")]
    pub frequency: u8,
    /// The roll for points in the trade's study.
    pub points: Dice,
    /// The roll for years added to the race's starting age.
    pub years: Dice,
    /// The purse, as a percentage of the trade's.
    #[serde(default = "get_default_percent")]
    pub wealth_percent: u16,
    /// The quantity of stock, as a percentage of the trade's.
    #[serde(default = "get_default_percent")]
    pub stock_percent: u16,
}

impl Rank {
    /// Returns the title without the trade, such as `Master`.
    pub fn qualifier(&self) -> String {
        self.title.replace("{trade}", "").trim().to_owned()
    }

    /// Formats the role for `trade`, such as `Master baker`.
    pub fn format_role(&self, trade: &TradeName) -> String {
        text::capitalise_first(&self.title.replace("{trade}", trade))
    }
}

/// Rules for generating NPCs.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct TownsfolkRules {
    /// The ranks, shared by all trades.
    pub ranks: Vec<Rank>,
    /// One in this many tradespeople also has an everyday ability. 0 disables this.
    #[serde(rename = "everyday_one_in")]
    pub everyday_ability_odds: u8,
    /// The sage abilities available to any tradesperson.
    pub everyday_abilities: Vec<SageAbilityName>,
    /// The roll for years added to an NPC's age per class level.
    #[serde(rename = "years_a_level")]
    pub years_per_level: Dice,
}

impl Rulebook {
    /// Iterates over the trades whose study exists. House rules may have removed a study.
    pub fn iter_available_trades(&self) -> impl Iterator<Item = (&TradeName, &Trade)> {
        self.trades.iter().filter(|(_, trade)| self.studies.contains_key(&trade.study))
    }
}
