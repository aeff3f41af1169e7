//! Encumbrance, movement and action points.

use super::StatValue;
use crate::base::text;
use crate::character::{CharacterView, Gear, GearLocation};
use crate::rules::{Ability, Fraction, Stat};

/// A character's carried weight and unencumbered limit.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Load {
    pub pounds: f64,
    pub unencumbered_limit: i64,
}

impl Load {
    /// Returns the pounds over the unencumbered limit. Negative if the load is below it.
    pub fn excess_pounds(self) -> f64 {
        self.pounds - self.unencumbered_limit as f64
    }
}

/// Formats as `66 of 70 lb`.
impl std::fmt::Display for Load {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        write!(f, "{} of {} lb", (self.pounds * 10.0).ceil() / 10.0, text::format_number(self.unencumbered_limit))
    }
}

/// Sums `weights` and rounds to 6 decimal places to remove floating-point error.
pub(in crate::character) fn sum_weights(weights: impl Iterator<Item = f64>) -> f64 {
    const ROUNDING_SCALE: f64 = 1e6;
    (weights.fold(0.0, |sum, pounds| sum + pounds) * ROUNDING_SCALE).round() / ROUNDING_SCALE
}

impl CharacterView<'_> {
    /// Returns the weight of worn and carried gear. Coins are weightless.
    pub fn load(&self) -> Load {
        let on_person = self.character.gear.iter().filter(|gear| gear.location != GearLocation::Stored);
        self.build_load(sum_weights(on_person.map(Gear::total_weight)))
    }

    pub(in crate::character) fn build_load(&self, pounds: f64) -> Load {
        Load {
            pounds,
            unencumbered_limit: self
                .rules
                .adventuring
                .load
                .get_unencumbered_limit(self.current_scores()[Ability::Strength]),
        }
    }

    /// Computes the movement with no armour and no load.
    pub(in crate::character) fn compute_base_move(&self) -> StatValue {
        let martial_arts_move =
            self.martial_arts().and_then(|martial_arts| self.state.level.look_up(&martial_arts.move_by_level));
        let stat_value = match (martial_arts_move, self.rules.lookup_race_or_default(&self.character.race)) {
            (Some(feet), _) => StatValue::from_base(self.format_class_term_label(), *feet),
            (None, Some((name, race))) => StatValue::from_base(text::capitalise_first(name), race.move_feet),
            (None, None) => StatValue::default(),
        };
        self.collect_modifiers().apply_to(stat_value, &[Stat::Move])
    }

    /// Returns the movement multiplier for `load`.
    pub(in crate::character) fn get_move_multiplier(&self, load: Load) -> Fraction {
        self.rules.adventuring.load.get_move_multiplier(load.excess_pounds())
    }

    /// Returns the movement in feet after armour, load and effects, or `None` if the adventuring rules are disabled.
    pub fn move_feet(&self) -> Option<StatValue> {
        if !self.toggles.adventuring {
            return None;
        }
        let mut feet = self.compute_base_move();
        if let Some((gear, armour)) = self.worn_armour() {
            feet.add_term(gear.display_name(), (i64::from(armour.move_cap_feet) - feet.value).min(0));
        }
        let load = self.load();
        let encumbered_move = self.get_move_multiplier(load).mul_floor(feet.value.max(0));
        feet.add_term(format_args!("Load ({load})"), encumbered_move - feet.value);
        for effect in self.applied_effects {
            let multiplier = effect.move_multiplier.unwrap_or(Fraction::ONE);
            let clamped_feet = feet.value.clamp(0, i32::MAX.into());
            feet.add_term(effect.get_term_label(), multiplier.mul_floor(clamped_feet) - clamped_feet);
        }
        Some(feet)
    }

    /// Returns the remaining action points, or `None` if they are disabled or the body weight is unset.
    pub fn action_points(&self) -> Option<usize> {
        let rules = &self.rules.adventuring.action_points;
        let body_pounds = self.character.weight_pounds.filter(|_| self.toggles.adventuring && rules.is_visible)?;
        Some(rules.compute_remaining(self.current_scores()[Ability::Strength], body_pounds, self.load().pounds))
    }
}
