//! A form that corrects past choices and rolls.

use std::collections::BTreeSet;

use egui::Ui;

use crate::app::action::{Action, ViewContext};
use crate::app::background::Memo;
use crate::app::form::Form;
use crate::app::{components, widgets};
use crate::base::{Level, Result, text};
use crate::character::{CharacterId, CharacterView, Journal};
use crate::dice::DiceTray;
use crate::roster::Edit;
use crate::rules::Choices;

pub struct CorrectionForm {
    id: CharacterId,
    /// The level whose dice are shown.
    level: Level,
    /// `None` until a choice is edited, so that choices made under different rules are preserved.
    requested_choices: Option<Choices>,
    tray: DiceTray,
    /// `None` if it equals the current journal.
    corrected_journal: Memo<(Choices, DiceTray), Result<Option<Journal>>>,
}

impl CorrectionForm {
    pub fn new(view: &CharacterView<'_>, level: Level) -> Self {
        Self {
            id: view.character.id,
            level,
            requested_choices: None,
            tray: DiceTray::default(),
            corrected_journal: Memo::default(),
        }
    }
}

impl Form for CorrectionForm {
    fn title(&self) -> String {
        "Correct past levels".to_owned()
    }

    fn button_labels(&self) -> Vec<&'static str> {
        vec!["Save the correction"]
    }

    fn width(&self) -> f32 {
        840.0
    }

    fn ui(&mut self, ui: &mut Ui, cx: &mut ViewContext<'_>) -> Result<Action> {
        let view = cx.view(self.id)?;
        widgets::show_hint(
            ui,
            "Change a choice or a roll. Rolls that are still valid for their die are kept, and the rest must be re-entered. For a total copied from paper, use “Add points” with a correction.",
        );
        let displayed_choices = self.requested_choices.clone().unwrap_or(view.state.choices.clone());
        let mut requested_choices = displayed_choices.clone();
        let valid_choices =
            components::show_choices_editor(ui, &view.class_rules.curriculum, &mut requested_choices, view.state.level);
        if requested_choices != displayed_choices {
            self.requested_choices = Some(requested_choices);
        }
        let choices = if self.requested_choices.is_some() { valid_choices } else { displayed_choices };
        let corrected_journal = self
            .corrected_journal
            .get((choices.clone(), self.tray.clone()), || {
                let journal = view.correct_journal(&choices, self.tray.clear_requests())?;
                Ok((journal != view.character.journal).then_some(journal))
            })
            .clone();

        let levels: BTreeSet<Level> = self.tray.requests().iter().map(|request| request.level).collect();
        let incomplete_levels: BTreeSet<Level> = self.tray.pending_requests().map(|request| request.level).collect();
        if !levels.is_empty() {
            ui.separator();
            ui.horizontal(|ui| {
                ui.label("Rolls for level");
                widgets::show_combo_box(ui, "Rolls for level", &mut self.level, levels);
                if !incomplete_levels.is_empty() && ui.button("Roll the missing dice").clicked() {
                    self.tray.roll_pending(cx.rng, |_| true, |tray| drop(view.correct_journal(&choices, tray)));
                }
            });
            components::show_dice_rows(ui, &mut self.tray, cx.rng, |request| request.level == self.level);
        }
        let journal = corrected_journal?;
        ensure!(
            incomplete_levels.is_empty(),
            "Rolls are missing at level {}. Enter or roll them.",
            text::format_list(&incomplete_levels)
        );
        let journal = journal.ok_or_else(|| user_error!("There are no changes to save."))?;
        Ok(Action::edit(
            "Correct past levels",
            Edit::modify_character(self.id, |character| character.journal = journal),
        ))
    }
}
