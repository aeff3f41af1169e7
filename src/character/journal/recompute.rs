//! Recomputes the outcome of one recorded entry from changed inputs, with every die face preserved.

use std::collections::BTreeMap;
use std::sync::Arc;

use crate::base::{Honour, Level, Points, Result, SkillName, Xp};
use crate::character::advancement::courses::CourseRoller;
use crate::character::entry::{Act, Award, LevelGain, ManualOverride, SchoolTerm};
use crate::character::{CharacterView, Entry, State};
use crate::dice::{DiceTray, RollContext, RollKind};
use crate::rules::{Alignment, Choices, Score, Scores};

/// The part of the state that one entry's outcome was computed from. Fields that the entry does not read have their
/// default values, so the size does not grow with the journal. While the inputs stay the same, the outcome stays the
/// same, regardless of the current rules.
#[derive(Clone, Debug, Default, PartialEq)]
pub(super) struct EntryInputs {
    level: Level,
    xp: Xp,
    honour: Honour,
    scores: Scores,
    alignment: Alignment,
    tally: i8,
    loss_count: usize,
    latest_loss_xp: Xp,
    choices: Choices,
    pub skills: BTreeMap<SkillName, Points>,
}

fn select_skills<'a>(state: &State, terms: impl IntoIterator<Item = &'a SchoolTerm>) -> BTreeMap<SkillName, Points> {
    let names = terms.into_iter().flat_map(|term| &term.courses).map(|course| &course.name);
    names.filter_map(|name| Some((name.clone(), *state.skills.get(name)?))).collect()
}

impl EntryInputs {
    /// Selects the inputs of `entry` from `state`, the state before it.
    pub fn new(state: &State, entry: &Entry) -> Self {
        let (level, xp, loss_count) = (state.level, state.xp, state.unatoned_losses.len());
        let none = Self::default();
        match entry {
            Entry::Award(_) => Self { level, xp, loss_count, ..none },
            Entry::Level(gain) => {
                let skills = select_skills(state, gain.training.iter().flat_map(|training| &training.terms));
                Self { xp, choices: state.choices.clone(), skills, ..none }
            }
            Entry::School(school) => Self { xp, skills: select_skills(state, [&school.term]), ..none },
            Entry::Skill(change) => {
                let skill = state.skills.get(&change.name).map(|points| (change.name.clone(), *points));
                Self { skills: skill.into_iter().collect(), ..none }
            }
            Entry::Amended(_) => Self { scores: state.scores, ..none },
            Entry::Act(act) => {
                let tallies =
                    Self { alignment: state.alignment, tally: state.tally(act.direction), loss_count, ..none };
                if act.loss.is_some() { Self { level, xp, honour: state.honour, ..tallies } } else { tallies }
            }
            Entry::Atonement(_) => {
                let latest_loss_xp = state.unatoned_losses.last().map_or(Xp::ZERO, |loss| loss.xp);
                Self { level: state.level_after_atonement(), xp, latest_loss_xp, ..none }
            }
            Entry::Created(_)
            | Entry::Paper(_)
            | Entry::Points(_)
            | Entry::Honour(_)
            | Entry::Fame(_)
            | Entry::Coins(_)
            | Entry::Items(_)
            | Entry::HitPoints(_)
            | Entry::Weapon(_) => none,
        }
    }
}

impl CourseRoller<'_, '_> {
    /// Applies the recorded payment for `term` and replays its courses.
    pub(super) fn replay_term(&mut self, term: &mut SchoolTerm) {
        self.state.apply_term_payment(term, &mut |_, _| {});
        for course in &mut term.courses {
            *course = self.resolve_course(course);
        }
    }

    /// Requests every roll of a level again except the knowledge rolls, with the recorded faces as defaults.
    pub(super) fn replay_level(&mut self, gain: &mut LevelGain) {
        let level = gain.level;
        for term in gain.training.iter_mut().flat_map(|training| &mut training.terms) {
            self.replay_term(term);
        }
        for (class_index, rolls) in gain.hit_points.rolls.iter_mut().enumerate() {
            let name = self.state.classes.get(class_index).map_or("", |name| name);
            for (roll_index, roll) in rolls.iter_mut().enumerate() {
                let context = RollContext::new(RollKind::HitPoints, level, name)
                    .with_index(roll_index)
                    .with_previous(Some(*roll));
                *roll = self.dice.roll(context, roll.dice());
            }
        }
        for (ability, roll) in &mut gain.abilities {
            let kinds = [RollKind::Ability, RollKind::AbilityHonour];
            *roll = roll.reroll(kinds.map(|kind| RollContext::new(kind, level, ability.name())), self.dice);
        }
        for course in gain.training.iter_mut().flat_map(|training| &mut training.weapon_courses) {
            *course = self.resolve_course(course);
        }
    }
}

impl CharacterView<'_> {
    /// An edit that left the percentile unchanged is a delta, independent of any level gain. Any other is absolute.
    fn recompute_scores(&self, manual_override: &mut ManualOverride, recorded_inputs: &EntryInputs) {
        for (ability, score) in &mut manual_override.scores {
            let (recorded_score, current_score) = (recorded_inputs.scores[*ability], self.state.scores[*ability]);
            if score.percentile() == recorded_score.percentile() {
                let delta = score.base() - recorded_score.base();
                *score = Score::new_clamped(current_score.base() + delta, current_score.percentile());
            }
        }
    }

    /// Splits the `total` XP of `award` at the freeze, or clamps a penalty to the level threshold.
    pub(super) fn clamp_award(&self, award: &mut Award, total: Xp) {
        if award.base < Xp::ZERO {
            (award.gained, award.lost) = (self.clamp_xp_penalty(award.base), Xp::ZERO);
        } else {
            award.gained = self.clamp_to_freeze(total, self.state.level);
            award.lost = total - award.gained;
        }
    }

    fn recompute_award(&self, award: &mut Award, recorded_inputs: &EntryInputs) {
        // XP earned after a reverted level is retained, because that level is usually gained again immediately.
        let is_level_reverted =
            self.state.level < recorded_inputs.level && self.state.unatoned_losses.len() <= recorded_inputs.loss_count;
        let total = award.gained + award.lost;
        let recorded_state = State { xp: recorded_inputs.xp, ..State::default() };
        let was_freeze_applied =
            self.with_state(&recorded_state).clamp_to_freeze(total, recorded_inputs.level) == award.gained;
        if !is_level_reverted && (was_freeze_applied || award.base < Xp::ZERO) {
            self.clamp_award(award, total);
        }
    }

    /// Recomputes `act` from the current tally, which may cause a shift that was not originally recorded.
    fn recompute_act(&self, act: &mut Act, recorded_inputs: &EntryInputs) {
        if let Ok(Act { tally, shift, mut loss, .. }) = self.build_act(act.direction, &act.reason, None) {
            if let (Some(loss), Some(recorded_loss)) = (&mut loss, &act.loss)
                && self.state.level == recorded_inputs.level
            {
                loss.estimate.clone_from(&recorded_loss.estimate);
            }
            (act.tally, act.shift, act.loss) = (tally, shift, loss);
        }
    }

    fn recompute_level(&self, gain: &mut Arc<LevelGain>, recorded_inputs: &EntryInputs) -> Result<()> {
        if self.state.choices != recorded_inputs.choices && gain.level > Level::FIRST {
            self.class_rules.curriculum.validate_complete(&gain.to_choices(), &self.state.choices)?;
        }
        let gain = Arc::make_mut(gain);
        CourseRoller::for_correction(self, &recorded_inputs.skills, &mut DiceTray::default()).replay_level(gain);
        if gain.xp_raised > Xp::ZERO && self.state.xp != recorded_inputs.xp {
            gain.xp_raised = (self.class_rules.xp_threshold(gain.level) - self.state.xp).max(Xp::ZERO);
        }
        Ok(())
    }

    /// Updates `entry`, which was computed from `recorded_inputs`, for the current state. Returns an error if it was
    /// valid for `recorded_inputs` but is invalid for the current state.
    pub(super) fn recompute_entry(&self, entry: &mut Entry, recorded_inputs: &EntryInputs) -> Result<()> {
        match entry {
            Entry::Level(gain) => self.recompute_level(gain, recorded_inputs)?,
            Entry::School(school) => {
                ensure!(
                    self.state.xp >= recorded_inputs.xp
                        || self.state.xp - school.xp_traded >= self.class_rules.xp_threshold(self.state.level),
                    "not enough XP remains for the trade-in."
                );
                if select_skills(self.state, [&school.term]) != recorded_inputs.skills {
                    CourseRoller::for_correction(self, &recorded_inputs.skills, &mut DiceTray::default())
                        .replay_term(&mut school.term);
                }
            }
            // A manually set skill retains its absolute value.
            Entry::Skill(change) => {
                let [recorded_points, current_points] = [&recorded_inputs.skills, &self.state.skills]
                    .map(|skills| skills.get(&change.name).copied().unwrap_or_default());
                change.gain = change.gain + recorded_points - current_points;
            }
            Entry::Award(award) => self.recompute_award(award, recorded_inputs),
            Entry::Amended(manual_override) => self.recompute_scores(manual_override, recorded_inputs),
            Entry::Act(act) => self.recompute_act(act, recorded_inputs),
            Entry::Atonement(atonement) => {
                let loss_xp = self.state.unatoned_losses.last().map_or(Xp::ZERO, |loss| loss.xp);
                atonement.xp = self.clamp_to_freeze(loss_xp, self.state.level_after_atonement());
                atonement.xp_lost = loss_xp - atonement.xp;
            }
            Entry::Created(_)
            | Entry::Paper(_)
            | Entry::Points(_)
            | Entry::Honour(_)
            | Entry::Fame(_)
            | Entry::Coins(_)
            | Entry::Items(_)
            | Entry::HitPoints(_)
            | Entry::Weapon(_) => {}
        }
        Ok(())
    }
}
