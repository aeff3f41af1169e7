//! A form that sets the kit, alignment, role or status of the selected characters.

use std::collections::BTreeSet;
use std::sync::Arc;

use egui::Ui;

use crate::app::action::{Action, ViewContext};
use crate::app::background::Memo;
use crate::app::form::Form;
use crate::app::widgets::{self, show_labelled};
use crate::base::{Result, text};
use crate::character::{CharacterId, CharacterStatus};
use crate::dice::SeededRng;
use crate::roster::{BulkChanges, Roster};
use crate::rules::Alignment;

const UNCHANGED_LABEL: &str = "Unchanged";

/// Holds a snapshot of the roster, which cannot change while the form is open.
pub struct BulkEditForm {
    roster: Arc<Roster>,
    ids: BTreeSet<CharacterId>,
    changes: BulkChanges,
    role_input: String,
    /// The number of characters whose class does not allow the selected alignment.
    conflict_count: Memo<Option<Alignment>, usize>,
    seed: u64,
}

impl BulkEditForm {
    pub fn new(cx: &mut ViewContext<'_>, ids: BTreeSet<CharacterId>) -> Self {
        let (changes, role_input, conflict_count) = Default::default();
        Self { roster: cx.roster.clone(), ids, changes, role_input, conflict_count, seed: cx.rng.next_u64() }
    }

    fn show_alignment_warning(&mut self, ui: &mut Ui) {
        let Some(alignment) = self.changes.alignment else { return };
        let conflict_count = *self.conflict_count.get(Some(alignment), || {
            let views = self.roster.views().filter(|view| self.ids.contains(&view.character.id));
            views.filter(|view| view.class_rules.get_alignment_warning(alignment).is_some()).count()
        });
        if conflict_count > 0 {
            let count_text = text::format_plural(conflict_count, "character");
            widgets::show_warning(ui, format!("{alignment} is unusual for the class of {count_text}."));
        }
    }
}

impl Form for BulkEditForm {
    fn title(&self) -> String {
        format!("Edit {}", text::format_plural(self.ids.len(), "character"))
    }

    fn button_labels(&self) -> Vec<&'static str> {
        vec!["Apply"]
    }

    fn ui(&mut self, ui: &mut Ui, cx: &mut ViewContext<'_>) -> Result<Action> {
        let (changes, none_label) = (&mut self.changes, Some(UNCHANGED_LABEL));
        show_labelled(ui, "Role", |ui| {
            widgets::show_text_input(ui, "Role", UNCHANGED_LABEL, f32::INFINITY, &mut self.role_input)
        });
        changes.role = Some(self.role_input.clone()).filter(|role| !role.trim().is_empty());
        ui.horizontal(|ui| {
            show_labelled(ui, "Alignment", |ui| {
                widgets::show_optional_combo_box(ui, "Alignment", none_label, &mut changes.alignment, Alignment::all())
            });
            let statuses = [CharacterStatus::Active, CharacterStatus::Retired, CharacterStatus::Dead];
            show_labelled(ui, "Status", |ui| {
                widgets::show_optional_combo_box(ui, "Status", none_label, &mut changes.status, statuses)
            });
            if cx.roster.toggles().adventuring {
                let kits = cx.roster.rules().kits.keys().cloned();
                show_labelled(ui, "Kit", |ui| {
                    widgets::show_optional_combo_box(ui, "Kit", none_label, &mut changes.kit, kits)
                });
            }
        });
        if changes.kit.is_some() {
            widgets::show_hint(ui, "The kit replaces their gear, at no cost.");
        }
        self.show_alignment_warning(ui);
        Ok(Action::NO_OP)
    }

    fn handle_submit(&mut self, _: usize, action: Action) -> Action {
        if self.changes == BulkChanges::default() {
            return action;
        }
        let edit = self.roster.build_bulk_edit(&self.ids, &self.changes, &mut SeededRng::from_seed(self.seed));
        edit.map(|edit| Action::edit(&self.title(), edit)).into()
    }
}
