//! Damage, healing and rest.

use super::{Character, CharacterStatus, CharacterView};
use crate::base::{HitPoints, limits};

/// A character's health status.
#[derive(Clone, Copy, Debug, PartialEq, Eq, strum::Display)]
#[strum(serialize_all = "lowercase")]
pub enum Health {
    Unhurt,
    Wounded,
    Down,
    Dead,
}

impl Character {
    /// Returns the current hit points, which can be negative.
    pub fn current_hit_points(&self) -> HitPoints {
        self.state().hit_points - self.wounds
    }

    /// Sets the current hit points, clamped to the maximum.
    pub fn set_hit_points(&mut self, current_hp: HitPoints) {
        self.wounds = (self.state().hit_points - current_hp).clamp(HitPoints::ZERO, HitPoints::new(limits::MAX_AMOUNT));
    }

    /// Subtracts `damage` from the current hit points.
    pub fn take_damage(&mut self, damage: HitPoints) {
        self.set_hit_points(self.current_hit_points() - damage);
    }

    /// Adds `amount` to the current hit points, up to the maximum.
    pub fn heal(&mut self, amount: HitPoints) {
        self.set_hit_points(self.current_hit_points() + amount);
    }
}

impl CharacterView<'_> {
    /// Returns the current hit points.
    pub fn current_hit_points(&self) -> HitPoints {
        self.state.hit_points - self.character.wounds
    }

    /// Returns the hit points at or below which the character is dead.
    pub fn death_threshold(&self) -> HitPoints {
        let rules = &self.rules.adventuring;
        if self.is_levelled() { rules.death_threshold } else { rules.non_levelled_death_threshold }
    }

    /// Returns `true` if the adventuring rules are enabled and the hit points are at or below the death threshold.
    pub(super) fn has_fatal_wounds(&self) -> bool {
        self.toggles.adventuring && self.current_hit_points() <= self.death_threshold()
    }

    /// Returns the health status: `Down` at 0 hit points or less, and `Dead` by fatal wounds or by the stored status.
    pub fn health(&self) -> Health {
        let current_hp = self.current_hit_points();
        if self.has_fatal_wounds() || self.character.status == CharacterStatus::Dead {
            Health::Dead
        } else if current_hp <= HitPoints::ZERO {
            Health::Down
        } else if current_hp < self.state.hit_points {
            Health::Wounded
        } else {
            Health::Unhurt
        }
    }

    /// Returns the hit points healed by one day of rest.
    pub fn healing_per_day(&self) -> HitPoints {
        HitPoints::new((self.state.level.get() * i64::from(self.rules.adventuring.rest_healing_per_level)).max(1))
    }

    /// Returns `true` if a rest would change anything.
    pub fn can_rest(&self) -> bool {
        let Character { wounds, known_spells, used_powers, effects, .. } = self.character;
        let has_spent_resources = known_spells.iter().any(|spell| spell.is_cast) || !used_powers.is_empty();
        (*wounds > HitPoints::ZERO || has_spent_resources || !effects.is_empty()) && self.health() != Health::Dead
    }

    /// Returns the character after `day_count` days of rest, with all spells and daily powers restored and all
    /// effects ended. A dead character is unchanged.
    pub fn apply_rest(&self, day_count: i64) -> Character {
        let mut character = self.character.clone();
        if self.health() != Health::Dead {
            character.heal(self.healing_per_day().times(day_count.max(0)));
            character.used_powers.clear();
            character.effects.clear();
            for spell in &mut character.known_spells {
                spell.is_cast = false;
            }
        }
        character
    }
}
