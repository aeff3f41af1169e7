//! The help dialog: a summary of the rules and of keyboard usage.

use egui::Ui;
use egui::text::{LayoutJob, TextFormat};

use crate::app::action::{Action, ViewContext};
use crate::app::form::Form;
use crate::app::theme::{self, colours};
use crate::app::widgets;
use crate::base::Result;
use crate::rules::{RuleSet, SummarySection};

#[derive(Default)]
pub struct HelpForm {
    section_index: usize,
}

fn build_keyboard_section() -> SummarySection {
    let entries = [
        (
            "Tab",
            "moves between controls, and the arrow keys within a list. Space or Enter presses one, and typing selects from a drop-down list.",
        ),
        ("F6", "moves between the parts of the window, and F10 goes to the menus. Page Up and Page Down scroll."),
        (
            "Ctrl+Enter",
            "presses the main button of a wizard, a level-up or a dialog (⌘ on a Mac). Esc closes a dialog.",
        ),
        (
            "A number field",
            "accepts an expression such as 61-7 or 7*65. It applies when you press Enter or leave the field, and Esc cancels it.",
        ),
        ("Any stat", "shows its breakdown when you hover over it or Tab to it."),
        ("The menus", "show every other shortcut."),
    ];
    SummarySection {
        title: "Keyboard",
        rule_set: RuleSet::Always,
        entries: entries.map(|(term, definition)| (term, definition.to_owned())).into(),
    }
}

impl Form for HelpForm {
    fn title(&self) -> String {
        "How the rules work".to_owned()
    }

    fn button_labels(&self) -> Vec<&'static str> {
        Vec::new()
    }

    fn width(&self) -> f32 {
        780.0
    }

    fn has_scroll_area(&self) -> bool {
        true
    }

    fn ui(&mut self, ui: &mut Ui, cx: &mut ViewContext<'_>) -> Result<Action> {
        let mut sections = cx.roster.toggles().build_summary(cx.roster.rules());
        sections.push(build_keyboard_section());
        widgets::show_segmented_control(
            ui,
            &mut self.section_index,
            &sections.iter().map(|section| section.title).enumerate().collect::<Vec<_>>(),
        );
        widgets::show_card(ui, |ui| {
            ui.set_min_height(ui.available_height());
            widgets::show_scroll_area(ui, ("chapter", self.section_index), |ui| {
                for (term, definition) in sections.get(self.section_index).iter().flat_map(|section| &section.entries) {
                    let mut job = LayoutJob::default();
                    job.append(term, 0.0, TextFormat::simple(theme::bold_font(theme::LEAD), colours(ui).text));
                    job.append(
                        &format!(" {definition}"),
                        0.0,
                        TextFormat::simple(theme::regular_font(theme::LEAD), colours(ui).text),
                    );
                    ui.label(job);
                    ui.add_space(5.0);
                }
            });
        });
        Ok(Action::NO_OP)
    }
}
