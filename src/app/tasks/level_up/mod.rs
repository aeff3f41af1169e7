//! The level-up task. Nothing is recorded until the last step, and then as a single entry.

mod steps;
mod summary;

use std::sync::Arc;

use egui::Ui;
use serde::{Deserialize, Serialize};

use super::step_layout::{Footer, FooterAction, StepCursor, StepLabel, StepLayout};
use crate::app::action::{Action, ViewContext};
use crate::app::components::CharacterPanel;
use crate::app::{Route, Tab};
use crate::base::{Honour, Level, Result, text};
use crate::character::entry::LevelGain;
use crate::character::{
    Character, CharacterId, CharacterView, Entry, KnownSpell, LevelUpPhase, LevelUpRequest, State, TrainingRequest,
};
use crate::dice::{DiceTray, RollRequest, SeededRng};
use crate::roster::Edit;
use crate::rules::LevelChoices;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
enum Step {
    School,
    Courses,
    Choose,
    Dice,
    Abilities,
    WeaponCourses,
    Spells,
    Summary,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct LevelUp {
    #[serde(rename = "id")]
    pub(super) id: CharacterId,
    #[serde(rename = "at")]
    cursor: StepCursor,
    /// `false` if the GM grants the level without training.
    #[serde(rename = "trains")]
    is_training: bool,
    #[serde(rename = "training")]
    training: TrainingRequest,
    #[serde(rename = "picks")]
    level_choices: LevelChoices,
    #[serde(rename = "powers")]
    powers: String,
    #[serde(rename = "tray")]
    tray: DiceTray,
    /// The GM's override of the default honour gain for a level.
    #[serde(rename = "honour", default)]
    honour: Option<i64>,
    /// `None` until the player overrides the suggestion.
    #[serde(rename = "spells", default)]
    spells: Option<Vec<KnownSpell>>,
}

impl LevelUp {
    pub fn new(view: &CharacterView<'_>) -> Result<Self> {
        view.next_level()?;
        let level_choices = view.get_planned_choices();
        let is_training = view.toggles.training && view.has_xp_for_next_level();
        Ok(Self {
            id: view.character.id,
            cursor: StepCursor::default(),
            is_training,
            training: TrainingRequest::default(),
            level_choices,
            powers: String::new(),
            tray: DiceTray::default(),
            honour: None,
            spells: None,
        })
    }

    fn level(&self) -> Level {
        self.level_choices.level
    }

    fn count_free_weapon_slots(&self, view: &CharacterView<'_>) -> usize {
        view.class_rules.weapon_slot_count(self.level()).saturating_sub(view.state.weapons.len())
    }

    fn list_steps(&self, view: &CharacterView<'_>) -> Vec<(Step, StepLabel)> {
        let is_training_enabled = view.toggles.training;
        let required_choices = view.class_rules.curriculum.get_required_choices(self.level(), &view.state.choices);
        let school_summary =
            if self.is_training { text::format_plural(self.training.rating, "week") } else { "Granted".to_owned() };
        let course_summary = text::join(self.training.terms.iter().flatten().map(|course| course.name()), ", ");
        // A Wisdom increase can also grant a spell, so include the dice rolled so far.
        let gain =
            view.roll_level_up(&self.build_request(view, Step::Courses), self.tray.clone().clear_requests()).ok();
        let has_spell_choices =
            view.with_state(&self.compute_new_state(view, gain.as_ref())).count_free_spell_slots() > 0;
        let steps = [
            (Step::School, is_training_enabled, "Training", school_summary),
            (Step::Courses, self.is_training, "Courses", course_summary),
            (
                Step::Choose,
                required_choices.has_any(),
                required_choices.label(),
                text::join(self.level_choices.names(), ", "),
            ),
            (Step::Dice, true, "Knowledge dice", String::new()),
            (Step::Abilities, is_training_enabled, "Abilities", String::new()),
            (
                Step::WeaponCourses,
                self.is_training && self.count_free_weapon_slots(view) > 0,
                "Weapon courses",
                String::new(),
            ),
            (Step::Spells, has_spell_choices, "Spells", String::new()),
            (Step::Summary, true, "Summary", String::new()),
        ];
        steps
            .into_iter()
            .filter(|step| step.1)
            .map(|(step, _, name, summary)| (step, (name.to_owned(), summary)))
            .collect()
    }

    /// Builds the request as far as `step`. Later steps are omitted or filled with placeholders, so that they cannot
    /// invalidate this step.
    fn build_request(&self, view: &CharacterView<'_>, step: Step) -> LevelUpRequest {
        let mut training = self.training.clone();
        if step < Step::Courses {
            training.terms.clear();
        }
        if step < Step::WeaponCourses {
            training.weapon_courses.clear();
        }
        let mut level_choices = self.level_choices.clone();
        if step < Step::Choose {
            level_choices = view.complete_choices(level_choices, &mut SeededRng::from_seed(0));
        }
        LevelUpRequest {
            training: self.is_training.then_some(training),
            choices: level_choices,
            powers: self.powers.clone(),
            honour_override: self.honour.map(Honour::new),
        }
    }

    /// Returns a predicate that tests whether a die is shown in `step`.
    fn build_step_filter(&self, step: Step) -> impl Fn(&RollRequest) -> bool + use<> {
        let request = LevelUpRequest { training: Some(self.training.clone()), ..LevelUpRequest::default() };
        move |roll_request| {
            step == match request.get_phase(roll_request) {
                LevelUpPhase::Courses => Step::Courses,
                LevelUpPhase::Level => Step::Dice,
                LevelUpPhase::Abilities => Step::Abilities,
                LevelUpPhase::WeaponCourses => Step::WeaponCourses,
            }
        }
    }

    /// Returns the state after the level-up, or with only the level raised if `gain` is `None` because the request is
    /// invalid.
    fn compute_new_state(&self, view: &CharacterView<'_>, gain: Option<&LevelGain>) -> State {
        match gain {
            Some(gain) => view.state.with_entry(&Entry::Level(Arc::new(gain.clone()))),
            None => view.state.with_level(self.level()),
        }
    }

    /// Returns the character after the level-up, with the selected spells or else the suggested ones.
    fn build_levelled_character(&self, view: &CharacterView<'_>, gain: &LevelGain) -> Character {
        let mut character = view.character.clone();
        character.journal.append_entry(Entry::Level(Arc::new(gain.clone())));
        if let Some(spells) = &self.spells {
            character.known_spells.clone_from(spells);
        } else {
            let suggested_spells =
                view.with_character(&character).suggest_spells(&mut SeededRng::from_seed(self.id.into()));
            character.known_spells.extend(suggested_spells);
        }
        character
    }

    fn show_step(
        &mut self,
        ui: &mut Ui,
        cx: &mut ViewContext<'_>,
        view: &CharacterView<'_>,
        step: Step,
        gain: &Result<LevelGain>,
    ) {
        let gain = gain.as_ref().ok();
        match step {
            Step::School => self.show_school_step(ui, cx, view),
            Step::Courses => self.show_courses_step(ui, cx, view, gain),
            Step::Choose => self.show_choice_step(ui, view),
            Step::Dice => self.show_dice_step(ui, cx, view, gain),
            Step::Abilities => self.show_abilities_step(ui, cx, view, gain),
            Step::WeaponCourses => self.show_weapon_courses_step(ui, cx, view, gain),
            Step::Spells | Step::Summary => {
                let Some(levelled_character) = gain.map(|gain| self.build_levelled_character(view, gain)) else {
                    return;
                };
                if step == Step::Spells {
                    self.show_spells_step(ui, view, &view.with_character(&levelled_character));
                } else {
                    summary::ui(ui, [view, &view.with_character(&levelled_character)], &mut self.powers);
                }
            }
        }
    }

    pub fn ui(&mut self, ui: &mut Ui, cx: &mut ViewContext<'_>) {
        let view = match cx.view(self.id).and_then(|view| view.next_level().map(|_| view)) {
            Ok(view) => view,
            Err(error) => return cx.send(Action::Sequence(vec![Action::EndTask, error.into()])),
        };
        let (steps, labels): (Vec<Step>, Vec<StepLabel>) = self.list_steps(&view).into_iter().unzip();
        let mut cursor = self.cursor.clamp_to(steps.len());
        let step = steps[cursor.step()];
        let (request, is_in_step) = (self.build_request(&view, step), self.build_step_filter(step));
        let gain = view.roll_level_up(&request, self.tray.clear_requests());
        let is_due = |roll_request: &RollRequest| step == Step::Summary || is_in_step(roll_request);
        let has_pending_rolls = gain.is_ok() && self.tray.pending_requests().any(is_due);
        let finish_label = format!("Become level {}", self.level());
        let are_choices_complete = !steps[cursor.step() + 1..].contains(&Step::Choose)
            && view.class_rules.curriculum.validate_complete(&self.level_choices, &view.state.choices).is_ok();
        let can_roll_everything =
            are_choices_complete && step != Step::Summary && self.tray.pending_requests().next().is_some();
        // Before the choice step, `gain` has placeholder choices, which the panel must not show.
        let (new_state, requests) = match gain.as_ref().ok().filter(|_| step >= Step::Choose) {
            Some(gain) => (self.compute_new_state(&view, Some(gain)), self.tray.requests().to_vec()),
            None => (view.state.clone(), Vec::new()),
        };
        let panel = CharacterPanel {
            view: view.with_state(&new_state),
            old_view: (step != Step::Summary).then(|| view.clone()),
            requests: &requests,
            current_level: self.level(),
        };
        let layout = StepLayout {
            steps: &labels,
            cursor: &mut cursor,
            first_incomplete_step: None,
            finish_label: &finish_label,
            panel: Some(panel),
        };
        let footer_action = layout.show(ui, cx, |ui, cx| {
            self.show_step(ui, cx, &view, step, &gain);
            let validation = gain.as_ref().map(drop).map_err(Clone::clone);
            let can_auto_choose = matches!(step, Step::Choose | Step::Spells);
            Footer { validation, has_pending_rolls, can_auto_choose, can_roll_everything }
        });
        self.cursor = cursor;
        match (footer_action, gain) {
            (Some(FooterAction::RollStep), _) if step != Step::Summary => {
                self.tray.roll_pending(cx.rng, is_in_step, |tray| drop(view.roll_level_up(&request, tray)));
            }
            (Some(FooterAction::RollStep | FooterAction::RollEverything), _) => self.roll_remaining_dice(&view, cx.rng),
            (Some(FooterAction::AutoChoose), _) if step == Step::Spells => self.spells = None,
            (Some(FooterAction::AutoChoose), _) => self.level_choices = view.suggest_choices(cx.rng),
            (Some(FooterAction::Finish), Ok(gain)) => {
                let spells = self.build_levelled_character(&view, &gain).known_spells;
                let spell_edit = Edit::modify_character(self.id, |character| character.known_spells = spells);
                let edit = Edit::Batch(vec![Edit::append_entry(self.id, Entry::Level(Arc::new(gain))), spell_edit]);
                cx.send(Action::Sequence(vec![
                    Action::edit(&format!("Level {}", self.level()), edit),
                    Action::EndTask,
                    Action::Navigate(Route::Character(self.id, Tab::Play)),
                ]));
            }
            _ => {}
        }
    }

    /// Rolls all remaining dice, then advances to the Spells step if there is one, or else to the summary.
    fn roll_remaining_dice(&mut self, view: &CharacterView<'_>, rng: &mut SeededRng) {
        let request = self.build_request(view, Step::Summary);
        self.tray.roll_pending(rng, |_| true, |tray| drop(view.roll_level_up(&request, tray)));
        if let Some(index) = self.list_steps(view).iter().position(|(step, _)| *step >= Step::Spells) {
            self.cursor = self.cursor.with_step(index.max(self.cursor.step()));
        }
    }
}
