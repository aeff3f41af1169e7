//! The one-time prompt to enable the rule sets that were added after a roster was created.

use egui::Ui;

use crate::app::action::{Action, ViewContext};
use crate::app::character::adventuring::AdventuringForm;
use crate::app::widgets;
use crate::character::RuleToggles;
use crate::roster::Edit;

/// Shows one card for all unanswered offers, or nothing if there are none.
pub fn ui(ui: &mut Ui, cx: &mut ViewContext<'_>) {
    let toggles = cx.roster.toggles();
    if !toggles.should_offer_adventuring && !toggles.should_offer_suggestions {
        return;
    }
    let description = "It plays just as it did until you turn something on.";
    widgets::show_section(ui, "New since this file was made", description, |ui| {
        if toggles.should_offer_adventuring {
            ui.label("Races, weapons, armour and spells now have stats.");
            if ui.button("See what would change…").clicked() {
                cx.open_form(AdventuringForm::default());
            }
        }
        if toggles.should_offer_suggestions {
            ui.label("Suggestions give every study something to do, and add skills and backgrounds. They are unofficial, and marked wherever they appear.");
        }
        ui.horizontal(|ui| {
            if toggles.should_offer_suggestions && ui.button("Turn on suggestions").clicked() {
                let enabled_toggles =
                    RuleToggles { suggestions: true, should_offer_suggestions: false, ..toggles.clone() };
                cx.send(Action::edit("Turn on suggestions", Edit::SetToggles(enabled_toggles)));
            }
            if ui.button("No thanks").clicked() {
                let declined_toggles =
                    RuleToggles { should_offer_adventuring: false, should_offer_suggestions: false, ..toggles.clone() };
                cx.send(Action::Sequence(vec![
                    Action::edit("Leave the new rules off", Edit::SetToggles(declined_toggles)),
                    Action::toast("You can turn them on later, under House rules."),
                ]));
            }
        });
    });
}
