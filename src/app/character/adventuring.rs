//! Previews the changes that enabling the adventuring rules makes to a roster that predates them.

use egui::Ui;

use crate::app::action::{Action, ViewContext};
use crate::app::background::{Memo, Snapshot};
use crate::app::form::Form;
use crate::app::widgets;
use crate::base::{Result, text};
use crate::character::CatalogueMatch;

const MAX_LISTED_MATCHES: usize = 60;

#[derive(Default)]
pub struct AdventuringForm {
    matches: Memo<Snapshot, Vec<CatalogueMatch>>,
}

impl Form for AdventuringForm {
    fn title(&self) -> String {
        "Turn on the adventuring rules".to_owned()
    }

    fn button_labels(&self) -> Vec<&'static str> {
        vec!["Turn them on"]
    }

    fn width(&self) -> f32 {
        640.0
    }

    fn is_prompt(&self) -> bool {
        true
    }

    fn ui(&mut self, ui: &mut Ui, cx: &mut ViewContext<'_>) -> Result<Action> {
        let matches = self.matches.get(Snapshot::new(cx.roster), || cx.roster.preview_catalogue_matches());
        ui.label("Everyone gets attacks, a move and class powers. Free-text races, weapons, gear and spells are matched where the name is unambiguous, and the rest stay as entered. No score changes, and Undo reverts it all.");
        for catalogue_match in matches.iter().take(MAX_LISTED_MATCHES) {
            ui.add_space(4.0);
            widgets::show_bold(ui, text::truncate_for_message(&catalogue_match.character.display_name()));
            widgets::show_hint(ui, catalogue_match.changes.join("\n"));
        }
        if matches.len() > MAX_LISTED_MATCHES {
            ui.label(format!("And {} more.", text::format_count(matches.len() - MAX_LISTED_MATCHES)));
        }
        Ok(Action::EnableAdventuring)
    }
}
