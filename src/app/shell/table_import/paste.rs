//! A form for pasting rows or a wiki page.

use egui::Ui;

use crate::app::action::{Action, ViewContext};
use crate::app::file_action::{FileAction, ImportKind};
use crate::app::form::Form;
use crate::app::widgets;
use crate::base::Result;

const TEXT_AREA_ROWS: usize = 10;

pub struct PasteForm {
    import_kind: ImportKind,
    text: String,
}

impl PasteForm {
    pub fn new(import_kind: ImportKind) -> Self {
        Self { import_kind, text: String::new() }
    }

    fn is_empty(&self) -> bool {
        self.text.trim().is_empty()
    }
}

impl Form for PasteForm {
    fn title(&self) -> String {
        match self.import_kind {
            ImportKind::Characters => "Paste characters",
            ImportKind::HouseRules => "Add a table to the house rules",
        }
        .to_owned()
    }

    fn button_labels(&self) -> Vec<&'static str> {
        vec![if self.is_empty() { "Select a file instead…" } else { "Preview" }]
    }

    fn width(&self) -> f32 {
        680.0
    }

    fn ui(&mut self, ui: &mut Ui, _: &mut ViewContext<'_>) -> Result<Action> {
        let instructions: &[&str] = match self.import_kind {
            ImportKind::Characters => &[
                "Copy rows from a spreadsheet with their headers, or a wiki page’s wikitext or HTML source, and paste them here.",
            ],
            ImportKind::HouseRules => &[
                "Copy rows from a spreadsheet with their headers, and paste them here. A table lists one kind of thing:",
                "Skills: name, ability, mastery die, fee, difficulty",
                "Weapons: name, damage, damage to large, price, weight, range",
                "Gear: name, price, weight, and for armour its armour class",
                "Spells: name, list, level, what it does",
                "Sage abilities: name, study, status, what it does",
            ],
        };
        widgets::show_hint(ui, instructions.join("\n"));
        widgets::show_text_area(ui, "Pasted text", TEXT_AREA_ROWS, &mut self.text);
        Ok(Action::NO_OP)
    }

    fn handle_submit(&mut self, _: usize, _: Action) -> Action {
        if self.is_empty() {
            return FileAction::SelectTableFile(self.import_kind).into();
        }
        FileAction::PreviewText(self.import_kind, std::mem::take(&mut self.text)).into()
    }
}
