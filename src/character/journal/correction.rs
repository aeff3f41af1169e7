//! Corrects the choices and rolls of earlier levels.

use std::collections::BTreeSet;
use std::sync::Arc;

use super::recompute::EntryInputs;
use super::replay::{RecordedEntry, Replay};
use crate::base::{Level, Result, StudyName};
use crate::character::advancement::courses::CourseRoller;
use crate::character::entry::{Act, CopiedTotals, LevelGain};
use crate::character::{CharacterView, Entry, Journal, State};
use crate::dice::{DiceSource, DiceTray, RollContext, RollKind};
use crate::rules::Choices;

/// Rewrites the choices and rolls of each entry, ahead of its [`Replay`].
struct Corrector<'a, 'd> {
    /// The current character, before the correction.
    view: &'a CharacterView<'a>,
    choices: &'a Choices,
    dice: &'d mut dyn DiceSource,
    /// A running course index across the journal, which gives each course's rolls a unique key.
    course_count: usize,
}

impl Corrector<'_, '_> {
    /// Returns `true` if the character still has this exact level gain (by pointer identity).
    fn is_level_active(&self, gain: &Arc<LevelGain>) -> bool {
        self.view.state.level_records.iter().any(|record| Arc::ptr_eq(&record.gain, gain))
    }

    /// Corrects `entry`, which was computed from `inputs` and now follows `state`. Returns the inputs of the result.
    fn correct_entry(&mut self, entry: &mut Entry, inputs: EntryInputs, state: &State) -> EntryInputs {
        let current_view = self.view.with_state(state);
        match entry {
            Entry::Paper(totals) => self.recompute_paper(totals),
            Entry::Act(act) => self.recompute_estimate(act),
            Entry::Level(gain) => self.recompute_level(gain, &inputs, &current_view),
            Entry::School(school) => {
                let roller = CourseRoller::for_correction(&current_view, &inputs.skills, self.dice);
                let mut roller = CourseRoller { course_count: self.course_count, ..roller };
                roller.replay_term(&mut school.term);
                self.course_count = roller.course_count;
            }
            _ => {}
        }
        if matches!(entry, Entry::Level(_) | Entry::School(_)) { EntryInputs::new(state, entry) } else { inputs }
    }

    /// Applies the corrected choices to a paper entry. Choices for levels lost since then are unchanged.
    fn recompute_paper(&self, totals: &mut CopiedTotals) {
        if *self.choices != self.view.state.choices {
            let active_level = totals.level.min(self.view.state.level);
            let (lost_choices, active_choices) =
                (totals.choices.filter_above(active_level), self.choices.filter_up_to(active_level));
            totals.choices = lost_choices.iter().chain(active_choices.iter()).cloned().collect();
        }
    }

    /// Applies the corrected choices to a loss estimate, which supplies the choices of a paper level that was lost and
    /// restored.
    fn recompute_estimate(&self, act: &mut Act) {
        if let Some(gain) = act.loss.as_mut().and_then(|loss| loss.estimate.as_mut())
            && self.is_level_active(gain)
        {
            let level_choices = self.choices.get_level(gain.level);
            let gain = Arc::make_mut(gain);
            (gain.field, gain.study) = (level_choices.field, level_choices.study);
        }
    }

    fn recompute_level(&mut self, gain: &mut Arc<LevelGain>, inputs: &EntryInputs, current_view: &CharacterView<'_>) {
        let is_active = self.is_level_active(gain);
        let gain = Arc::make_mut(gain);
        if !is_active {
            // A lost level's dice are not requested again, but its courses still affect skills.
            CourseRoller::for_correction(current_view, &inputs.skills, &mut DiceTray::default()).replay_level(gain);
            return;
        }
        let roller = CourseRoller::for_correction(current_view, &inputs.skills, self.dice);
        let mut roller = CourseRoller { level: gain.level, course_count: self.course_count, ..roller };
        roller.replay_level(gain);
        self.course_count = roller.course_count;
        current_view.replay_knowledge_rolls(gain, &self.view.state.choices, self.choices, self.dice);
    }
}

impl CharacterView<'_> {
    /// Replays the knowledge rolls with the dice that `choices` require. A die unaffected by the change keeps its
    /// recorded type, regardless of the current rules.
    fn replay_knowledge_rolls(
        &self,
        gain: &mut LevelGain,
        recorded_choices: &Choices,
        choices: &Choices,
        dice: &mut dyn DiceSource,
    ) {
        let (level, forecaster) = (gain.level, self.forecaster());
        let (recorded_choices, choices) = (recorded_choices.filter_up_to(level), choices.filter_up_to(level));
        let previous_rolls = std::mem::take(&mut gain.knowledge);
        let studies: BTreeSet<&StudyName> =
            previous_rolls.keys().chain(self.class_rules.curriculum.studies()).collect();
        for study in studies {
            let roll = previous_rolls.get(study).copied();
            let mut die = forecaster.get_die(study, level, &choices);
            if die == forecaster.get_die(study, level, &recorded_choices) {
                die = roll.map(|roll| roll.dice());
            }
            if let Some(die) = die {
                let context = RollContext::new(RollKind::Knowledge, level, study).with_previous(roll);
                gain.knowledge.insert(study.clone(), dice.roll(context, die));
            }
        }
        let level_choices = choices.get_level(level);
        (gain.field, gain.study, gain.dabbled) = (level_choices.field, level_choices.study, level_choices.dabbled);
    }

    /// Returns the journal with `choices` replacing the recorded ones, requesting every roll of the active levels
    /// again.
    pub fn correct_journal(&self, choices: &Choices, dice: &mut dyn DiceSource) -> Result<Journal> {
        if *choices != self.state.choices {
            self.check_classes()?;
            ensure!(
                self.state.unatoned_losses.iter().all(|loss| loss.level <= self.state.level),
                "A lost level depends on these choices. Atone or regain the level before changing them."
            );
            for level in Level::NONE.iter_up_to(self.state.level) {
                self.class_rules.curriculum.validate_complete(&choices.get_level(level), choices)?;
            }
        }
        let mut corrector = Corrector { view: self, choices, dice, course_count: 0 };
        let mut replay = Replay::new(self, self.character.compute_opening_counts());
        for RecordedEntry { stamp, entry, inputs } in self.character.journal.to_recorded_entries() {
            let mut entry = entry.clone();
            let inputs = corrector.correct_entry(&mut entry, inputs, replay.journal.state());
            replay.push_entry(stamp, &RecordedEntry { stamp, entry: &entry, inputs }, None)?;
        }
        Ok(replay.journal)
    }
}
