//! The Skills tab: skills, and areas of knowledge with their test roller.

use egui::Ui;

use super::entry_forms::{NameForm, NameKind};
use super::test_roller::TestRoller;
use crate::app::action::ViewContext;
use crate::app::components;
use crate::app::widgets::{self, show_section};

use crate::character::{CharacterView, TotalKind};

fn show_skills(ui: &mut Ui, cx: &mut ViewContext<'_>, view: &CharacterView<'_>) {
    let id = view.character.id;
    for (name, percent) in &view.state.skills {
        widgets::show_split_row(
            ui,
            |ui| {
                let percent_button = ui
                    .add(egui::Button::new(format!("{percent}%")).frame_when_inactive(false))
                    .accessible_name(format!("{name}: {percent}%"));
                widgets::show_tooltip(&percent_button, |ui| {
                    widgets::show_terms(ui, &view.character.journal.explain_total(TotalKind::Skill(name)));
                });
                if percent_button.clicked() {
                    cx.open_form(NameForm { kind: NameKind::Skill(id, percent.get()), name: name.to_string() });
                }
            },
            |ui| drop(widgets::show_bold(ui, &**name)),
        );
        components::show_capability_description(ui, view.describe_skill(name));
    }
    if ui.button("Set a skill manually…").clicked() {
        cx.open_form(NameForm::new(NameKind::Skill(id, 1)));
    }
}

pub fn ui(ui: &mut Ui, cx: &mut ViewContext<'_>, view: &CharacterView<'_>, roller: &mut TestRoller) {
    let description = if view.toggles.training {
        "A skill is a percentage chance. Courses raise it, in training or at school."
    } else {
        "A skill is a percentage chance."
    };
    show_section(ui, "Skills", description, |ui| show_skills(ui, cx, view));
    if view.toggles.areas {
        ui.push_id("areas", |ui| {
            widgets::show_column_pair(ui, |ui, is_first| {
                if is_first {
                    cx.edit_fields(ui, "Edit areas", view, |ui, _, character| {
                        components::show_background_field(ui, view, character);
                        components::show_areas_editor(ui, view, character);
                    });
                } else {
                    roller.ui(ui, cx, view);
                }
            });
        });
    }
}
