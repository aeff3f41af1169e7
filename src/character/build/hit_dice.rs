//! A dice source that sets a minimum for hit dice.

use crate::dice::{Dice, DiceSource, Roll, RollContext, RollKind, SeededRng};

/// Rolls each hit die uniformly among its faces from `min_percent` of the maximum, which equals rerolling lower faces.
pub(super) struct MinimumHitDice<'a> {
    pub min_percent: u8,
    pub rng: &'a mut SeededRng,
}

impl DiceSource for MinimumHitDice<'_> {
    fn roll(&mut self, context: RollContext<'_>, dice: Dice) -> Roll {
        let roll = self.rng.roll_dice(dice);
        let max_face = *dice.face_range().end();
        let min_face = (u64::from(max_face) * u64::from(self.min_percent)).div_ceil(100) as u32;
        if context.kind != RollKind::HitPoints || roll.face() >= min_face {
            return roll;
        }
        let offset = self.rng.next_index(max_face.saturating_sub(min_face) as usize + 1);
        dice.roll_from_face(i64::from(min_face) + offset as i64).unwrap_or(roll)
    }
}
