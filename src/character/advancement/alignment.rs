//! Alignment: acts and their tallies, the penalty for a shift, and atonement.

use std::collections::BTreeMap;
use std::sync::Arc;

use crate::base::{Gold, Level, Result, StudyName, UnknownFields, Xp, check_range};
use crate::character::CharacterView;
use crate::character::entry::{Act, Atonement, HitDice, LevelGain, Loss, ModifiedRoll};
use crate::dice::{Dice, DiceSource, Roll, RollContext};
use crate::rules::{Ability, Alignment, AlignmentDirection};

/// The estimated gains of the current level, used when the journal does not record them.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct LevelEstimate {
    pub hit_points: i64,
    pub studies: BTreeMap<StudyName, i64>,
    /// In percentile points.
    pub abilities: BTreeMap<Ability, i64>,
}

/// Options for an atonement. A quest can replace the cleric or the sacrifice.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct AtonementOptions {
    pub cleric: String,
    pub has_cleric_quest: bool,
    pub has_sacrifice_quest: bool,
    pub should_waive_cost: bool,
}

/// A dice source that returns each roll's mean, rounded down.
struct MeanDiceSource;

impl DiceSource for MeanDiceSource {
    fn roll(&mut self, _: RollContext<'_>, dice: Dice) -> Roll {
        dice.roll_from_face(dice.twice_mean().div_euclid(2) - dice.modifier()).unwrap_or(dice.min_roll())
    }
}

impl CharacterView<'_> {
    /// Returns the direction and act count of each axis with a non-zero tally.
    pub fn tallies(&self) -> [Option<(AlignmentDirection, u8)>; 2] {
        [
            [AlignmentDirection::Good, AlignmentDirection::Evil],
            [AlignmentDirection::Lawful, AlignmentDirection::Chaotic],
        ]
        .map(|[positive, negative]| {
            let tally = self.state.tally(positive);
            (tally != 0).then_some((if tally > 0 { positive } else { negative }, tally.unsigned_abs()))
        })
    }

    /// Returns the tally after one more act in `direction`, and the new alignment if the act causes a shift.
    pub fn compute_act_outcome(&self, direction: AlignmentDirection) -> (i8, Option<Alignment>) {
        let (sign, position) = (direction.sign(), self.state.alignment.axis_position(direction));
        let tally = self.state.tally(direction);
        let next_tally = tally.saturating_add(sign);
        if position == sign {
            return (if tally.signum() == -sign { next_tally } else { tally }, None);
        }
        if i16::from(next_tally) * i16::from(sign) < self.rules.alignment.acts_to_shift.into() {
            return (next_tally, None);
        }
        let is_single_step = !direction.is_law_axis()
            || self.rules.alignment.is_law_shift_single_step
            || self.state.original_alignment.axis_position(direction) == position + sign;
        (
            0,
            Some(
                self.state.alignment.with_axis_position(direction, if is_single_step { position + sign } else { sign }),
            ),
        )
    }

    /// Returns `true` if an act in `direction` would cost a level and honour. A shift toward a former alignment has no
    /// penalty.
    pub fn would_incur_loss(&self, direction: AlignmentDirection) -> bool {
        let is_toward = |former_alignment: Alignment| {
            (former_alignment.axis_position(direction) - self.state.alignment.axis_position(direction)).signum()
                == direction.sign()
        };
        self.compute_act_outcome(direction).1.is_some()
            && !self.state.unatoned_losses.iter().any(|unatoned_loss| is_toward(unatoned_loss.former_alignment))
    }

    /// Estimates the current level's gains from the dice means. Returns `None` if losing the level needs no estimate.
    pub fn estimate_level_gains(&self) -> Option<LevelEstimate> {
        let level = self.state.level;
        if level <= Level::FIRST || self.state.latest_level().is_some() {
            return None;
        }
        let mean = |dice: Dice| dice.twice_mean().div_euclid(2);
        let studies = self
            .iter_knowledge_dice(level, &self.state.choices)
            .map(|(study, dice)| (study.clone(), mean(dice).min(self.state.points(study).get())));
        let trained_abilities = Ability::ALL.into_iter().filter(|_| self.toggles.training);
        let abilities = trained_abilities.filter_map(|ability| {
            let twice_mean =
                self.class_rules.ability_die(ability)?.twice_mean() + self.honour_die().map_or(0, Dice::twice_mean);
            Some((ability, twice_mean.div_euclid(2).max(0)))
        });
        let hit_points =
            self.roll_hit_dice(level, 0, &mut MeanDiceSource).total().get().min(self.state.hit_points.get() - 1).max(0);
        Some(LevelEstimate { hit_points, studies: studies.collect(), abilities: abilities.collect() })
    }

    fn build_estimated_gain(&self, estimate: &LevelEstimate) -> Result<LevelGain> {
        let make_flat_roll = |label: &str, amount: i64, available: i64| {
            check_range(label, amount, 0..=available.clamp(0, 30_000)).map(|()| Dice::flat(amount as i16).min_roll())
        };
        let rolls = vec![vec![make_flat_roll("Hit points", estimate.hit_points, self.state.hit_points.get() - 1)?]];
        let hit_points = HitDice {
            rolls,
            constitution: 0,
            honour: 0,
            min_per_die: 0,
            bonus: 0,
            unknown_fields: UnknownFields::new(),
        };
        let mut gain = LevelGain::new(self.state.choices.get_level(self.state.level), hit_points);
        for (study, points) in &estimate.studies {
            gain.knowledge.insert(study.clone(), make_flat_roll(study, *points, self.state.points(study).get())?);
        }
        for (ability, points) in &estimate.abilities {
            let roll = make_flat_roll(ability.name(), *points, 2_500)?;
            gain.abilities.insert(
                *ability,
                ModifiedRoll { roll, honour_die: None, modifier: 0, unknown_fields: UnknownFields::new() },
            );
        }
        Ok(gain)
    }

    fn compute_loss(&self, estimate: Option<&LevelEstimate>) -> Result<Loss> {
        let default_estimate = self.estimate_level_gains();
        let estimate = default_estimate
            .as_ref()
            .map(|default_estimate| self.build_estimated_gain(estimate.unwrap_or(default_estimate)))
            .transpose()?;
        let retained_honour = self.state.honour.percent(100 - i32::from(self.rules.alignment.honour_lost_percent));
        Ok(Loss {
            xp: (self.state.xp - self.class_rules.xp_threshold(self.state.level.previous())).max(Xp::ZERO),
            honour: self.state.honour - retained_honour,
            is_level_lost: self.state.level > Level::FIRST,
            estimate: estimate.map(Arc::new),
            unknown_fields: UnknownFields::new(),
        })
    }

    /// Builds the entry for one act, including any shift and loss. `estimate` overrides [`Self::estimate_level_gains`].
    pub fn build_act(
        &self,
        direction: AlignmentDirection,
        reason: &str,
        estimate: Option<&LevelEstimate>,
    ) -> Result<Act> {
        ensure!(self.toggles.honour, "Cannot record an act: the honour rules are disabled for this file.");
        self.check_classes()?;
        let (tally, shift) = self.compute_act_outcome(direction);
        let loss = self.would_incur_loss(direction).then(|| self.compute_loss(estimate)).transpose()?;
        Ok(Act {
            direction,
            tally,
            reason: reason.trim().to_owned(),
            shift,
            loss,
            session: None,
            unknown_fields: UnknownFields::new(),
        })
    }

    /// Returns the cost of the sacrifice to atone for the latest loss.
    pub fn sacrifice_cost(&self) -> Option<Gold> {
        self.state
            .unatoned_losses
            .last()
            .map(|unatoned_loss| self.rules.alignment.sacrifice_per_level.times(unatoned_loss.level.get()))
    }

    /// Builds the atonement for the latest loss. Returns an error unless the character has returned to the former
    /// alignment.
    pub fn build_atonement(&self, options: &AtonementOptions) -> Result<Atonement> {
        let (unatoned_loss, cost) = self
            .state
            .unatoned_losses
            .last()
            .zip(self.sacrifice_cost())
            .ok_or_else(|| user_error!("There is no loss to atone for."))?;
        ensure!(
            self.state.alignment == unatoned_loss.former_alignment,
            "{} must return to {} before atoning.",
            self.character.display_name(),
            unatoned_loss.former_alignment
        );
        let sacrifice = (!options.has_sacrifice_quest)
            .then(|| self.build_payment("The sacrifice", cost, options.should_waive_cost))
            .transpose()?;
        let xp = self.clamp_to_freeze(unatoned_loss.xp, self.state.level_after_atonement());
        let cleric = (!options.has_cleric_quest).then(|| options.cleric.trim().to_owned());
        Ok(Atonement {
            xp,
            xp_lost: unatoned_loss.xp - xp,
            cleric,
            sacrifice,
            should_restore_exact: true,
            unknown_fields: UnknownFields::new(),
        })
    }
}
