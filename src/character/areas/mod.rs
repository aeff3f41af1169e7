//! Areas of knowledge, and their bonuses to tests.

mod attributes;
mod grants;
pub(super) mod odds;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

pub use grants::AreaGrant;

use super::Character;
use crate::base::{Result, UnknownFields, is_default, text};
use crate::rules::Attribute;

/// An attribute's dice pool.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct AttributePool {
    #[serde(rename = "dice")]
    pub dice_count: u8,
    #[serde(rename = "favoured", default, skip_serializing_if = "is_default")]
    pub is_favoured: bool,
    #[serde(flatten)]
    pub unknown_fields: UnknownFields,
}

/// An area of knowledge from a character's background, which gives bonuses to tests.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct Area {
    pub name: String,
    /// The source of each rank.
    pub origins: Vec<String>,
    /// The secondary attribute whose tests it also applies to.
    #[serde(default, skip_serializing_if = "is_default")]
    pub bracket: Option<Attribute>,
    #[serde(flatten)]
    pub unknown_fields: UnknownFields,
}

impl Area {
    /// Returns the number of times the area has been gained, at least 1.
    pub fn rank(&self) -> usize {
        self.origins.len().max(1)
    }

    /// Returns the name, enclosed in square brackets if `bracket` is set.
    pub fn display_name(&self) -> String {
        if self.bracket.is_some() { format!("[{}]", self.name) } else { self.name.clone() }
    }

    /// Returns a suffix such as ` ×2`, or an empty string at rank 1.
    pub fn format_rank_suffix(&self) -> String {
        if self.rank() > 1 { format!(" ×{}", self.rank()) } else { String::new() }
    }

    /// Returns an error if the area does not apply to tests of `attribute`. The GM can override this.
    pub fn check_applicable(&self, attribute: Attribute) -> Result<()> {
        let name = &self.name;
        match self.bracket {
            _ if attribute.is_core() => Ok(()),
            Some(bracket) if bracket == attribute => Ok(()),
            Some(bracket) => {
                Err(user_error!("{name} is bracketed for {bracket}, so it does not apply to a test of {attribute}."))
            }
            None => Err(user_error!("{name} is not bracketed for {attribute}, so it applies only to core tests.")),
        }
    }

    /// Appends an area to `areas`, or adds a rank if one with the same name exists.
    pub fn add_rank(areas: &mut Vec<Self>, name: &str, origin: &str, bracket: Option<Attribute>) -> Result<()> {
        let key = text::normalise_name(name);
        ensure!(!key.is_empty(), "An area name is required.");
        ensure!(bracket.is_none_or(|bracket| !bracket.is_core()), "The superscript must be a secondary attribute.");
        let origin = origin.trim().to_owned();
        match areas.iter_mut().find(|area| text::normalise_name(&area.name) == key) {
            Some(area) => {
                area.origins.push(origin);
                area.bracket = area.bracket.or(bracket);
            }
            None => {
                areas.push(Self {
                    name: name.trim().to_owned(),
                    origins: vec![origin],
                    bracket,
                    unknown_fields: UnknownFields::new(),
                });
            }
        }
        Ok(())
    }
}

/// The bonuses that the applicable areas give to a test.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct AreaBonuses {
    /// The index of the leading area in `Character::areas`.
    pub lead_index: Option<usize>,
    pub reroll_count: usize,
    pub modifier_count: usize,
}

impl Character {
    /// Computes the bonuses from the areas at `area_indices`. If `lead_index` is `None`, the highest-ranked area leads.
    pub fn compute_area_bonuses(&self, area_indices: &[usize], lead_index: Option<usize>) -> AreaBonuses {
        let areas = || self.areas.iter().enumerate().filter(|(index, _)| area_indices.contains(index));
        let explicit_lead = areas().find(|(index, _)| Some(*index) == lead_index);
        explicit_lead.or_else(|| areas().rev().max_by_key(|(_, area)| area.rank())).map_or(
            AreaBonuses::default(),
            |(index, area)| AreaBonuses {
                lead_index: Some(index),
                reroll_count: area.rank(),
                modifier_count: areas().count() - 1,
            },
        )
    }
}
