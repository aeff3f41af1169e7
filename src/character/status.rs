//! A character's status (active, retired or dead) and share of party rewards.

use std::str::FromStr;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::{Character, CharacterView, Health};
use crate::base::{Error, HitPoints, Result, text};

/// Whether a character is still in play.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize, JsonSchema, strum::Display)]
#[serde(rename_all = "snake_case")]
#[strum(serialize_all = "lowercase")]
pub enum CharacterStatus {
    #[default]
    Active,
    Dead,
    Retired,
}

impl FromStr for CharacterStatus {
    type Err = Error;
    fn from_str(input: &str) -> Result<Self> {
        match text::normalise_name(input).as_str() {
            "active" | "alive" | "living" | "ok" | "playing" => Ok(Self::Active),
            "dead" | "deceased" | "died" | "killed" | "slain" | "kia" | "rip" => Ok(Self::Dead),
            "retired" | "inactive" => Ok(Self::Retired),
            _ => Err(user_error!(
                "“{}” is not a status: expected active, dead or retired.",
                text::truncate_for_message(input)
            )),
        }
    }
}

/// One recipient's fraction of a divided amount, counted in half shares.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct ShareFraction {
    weight: i64,
    total_weight: i64,
}

impl ShareFraction {
    const FULL_WEIGHT: i64 = 2;
    const HENCHMAN_WEIGHT: i64 = 1;

    fn get_weight(character: &Character) -> i64 {
        if character.is_henchman { Self::HENCHMAN_WEIGHT } else { Self::FULL_WEIGHT }
    }

    /// Returns one of `recipient_count` equal shares.
    pub fn from_count(recipient_count: usize) -> Self {
        Self { weight: Self::FULL_WEIGHT, total_weight: Self::FULL_WEIGHT * recipient_count as i64 }
    }

    /// Returns a full share of an amount that is divided among `recipients`.
    pub fn from_recipients<'a>(recipients: impl IntoIterator<Item = &'a Character>) -> Self {
        Self { weight: Self::FULL_WEIGHT, total_weight: recipients.into_iter().map(Self::get_weight).sum() }
    }

    /// Returns the share of `character` in the same division.
    #[must_use]
    pub fn for_character(self, character: &Character) -> Self {
        Self { weight: Self::get_weight(character), ..self }
    }

    /// Returns this share of `total`, rounded down. It never exceeds `total`.
    pub fn apply_to(self, total: i64) -> i64 {
        total.saturating_mul(self.weight) / self.total_weight.max(self.weight)
    }
}

impl CharacterView<'_> {
    /// Returns the stored status, or `Dead` if the hit points are at the death threshold.
    pub fn status(&self) -> CharacterStatus {
        if self.health() == Health::Dead { CharacterStatus::Dead } else { self.character.status }
    }

    pub fn is_active(&self) -> bool {
        self.status() == CharacterStatus::Active
    }

    /// Returns `true` if the character is active and has enough XP for the next level.
    pub fn is_ready_for_next_level(&self) -> bool {
        self.is_active() && self.has_xp_for_next_level()
    }

    /// Sets the status of `character`, a copy of this one. A character revived from fatal wounds is set to 1 hit point.
    pub fn set_status(&self, character: &mut Character, status: CharacterStatus) {
        character.status = status;
        if status != CharacterStatus::Dead && self.has_fatal_wounds() {
            character.set_hit_points(HitPoints::new(1));
        }
    }

    /// Formats as `dead`, `henchman` or `retired henchman`. Empty for an active character who is not a henchman.
    pub fn format_status(&self) -> String {
        let status = (!self.is_active()).then(|| self.status().to_string());
        text::join(status.into_iter().chain(self.character.is_henchman.then(|| "henchman".to_owned())), " ")
    }
}
