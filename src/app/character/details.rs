//! The Details tab: the character's identity, notes and manual overrides.

use egui::Ui;

use super::entry_forms::{AmountForm, AmountKind, ManualOverrideForm};
use crate::app::action::{ImageTarget, ViewContext};
use crate::app::components;
use crate::app::widgets::{self, NumberField, show_labelled, show_section};
use crate::base::{HitPoints, text};
use crate::character::{Character, CharacterStatus, CharacterView};

const PRONOUNS_WIDTH: f32 = 112.0;

fn show_text_field(ui: &mut Ui, label: &str, placeholder: &str, text: &mut String) {
    show_labelled(ui, label, |ui| widgets::show_text_input(ui, label, placeholder, f32::INFINITY, text));
}

/// Shows a free-text race field, with a menu of the races in the rules.
fn show_race_field(ui: &mut Ui, view: &CharacterView<'_>, race: &mut String) {
    if !view.toggles.adventuring {
        return show_text_field(ui, "Race", "", race);
    }
    show_labelled(ui, "Race", |ui| {
        ui.horizontal(|ui| {
            widgets::show_text_input(ui, "Race", "", ui.available_width() - 110.0, race);
            ui.menu_button("Choose…", |ui| {
                for (name, rules) in &view.rules.races {
                    if ui.button(text::capitalise_first(name)).on_hover_text(&rules.description).clicked() {
                        *race = text::capitalise_first(name);
                    }
                }
            });
        });
    });
    let default_race = text::with_article(&view.rules.adventuring.default_race);
    let is_known = view.rules.lookup_race(race).is_some();
    widgets::show_hint(
        ui,
        if is_known {
            "A new race changes traits, and no score.".to_owned()
        } else {
            format!("Plays as {default_race}.")
        },
    );
}

fn show_body_fields(ui: &mut Ui, cx: &mut ViewContext<'_>, view: &CharacterView<'_>, character: &mut Character) {
    ui.horizontal(|ui| {
        for (label, measurement) in [
            ("Age", &mut character.age),
            ("Height, in", &mut character.height_inches),
            ("Weight, lb", &mut character.weight_pounds),
        ] {
            let mut input = measurement.map(i64::from);
            show_labelled(ui, label, |ui| NumberField::new(label, 1..=u16::MAX.into()).show_optional(ui, &mut input));
            *measurement = input.and_then(|amount| amount.try_into().ok());
        }
        if show_labelled(ui, " ", |ui| ui.button("Roll them"))
            .on_hover_text("Age, height and weight, for the race")
            .clicked()
        {
            character.roll_physical_traits(view.rules, cx.rng);
        }
    });
}

fn show_status_fields(ui: &mut Ui, view: &CharacterView<'_>, character: &mut Character) {
    let options =
        [(CharacterStatus::Active, "Active"), (CharacterStatus::Retired, "Retired"), (CharacterStatus::Dead, "Dead")];
    let mut status = view.status();
    if show_labelled(ui, "Status", |ui| widgets::show_segmented_control(ui, &mut status, &options)) {
        view.set_status(character, status);
    }
    ui.checkbox(&mut character.is_henchman, "Henchman: takes half a share");
}

fn show_identity_fields(ui: &mut Ui, cx: &mut ViewContext<'_>, view: &CharacterView<'_>, character: &mut Character) {
    widgets::show_columns(ui, &[0.0, PRONOUNS_WIDTH], |ui, column_index| match column_index {
        0 => show_text_field(ui, "Name", "", &mut character.name),
        _ => show_text_field(ui, "Pronouns", "Optional", &mut character.pronouns),
    });
    show_race_field(ui, view, &mut character.race);
    if view.toggles.adventuring {
        show_body_fields(ui, cx, view, character);
    }
    show_text_field(ui, "Appearance", "Grey braid, a burn on one hand", &mut character.appearance);
    show_text_field(ui, "Manner", "Hums while thinking", &mut character.manner);
    widgets::show_columns(ui, &[0.0, 0.0, 0.0], |ui, column_index| match column_index {
        0 => show_text_field(ui, "Played by", "", &mut character.player),
        1 => show_text_field(ui, "Group", "Town watch", &mut character.group),
        _ => show_text_field(ui, "Role", "Sergeant", &mut character.role),
    });
    show_status_fields(ui, view, character);
    if !character.tags.is_empty() {
        widgets::show_removable_chips(ui, &mut character.tags, Clone::clone);
    }
}

fn show_manual_overrides(ui: &mut Ui, cx: &mut ViewContext<'_>, view: &CharacterView<'_>, character: &mut Character) {
    let (id, state) = (character.id, view.state);
    ui.horizontal(|ui| {
        let (mut current_hit_points, mut armour_class) =
            (view.current_hit_points().get(), character.armour_class_override.map(i64::from));
        if NumberField::new("Current HP", -9_999..=state.hit_points.get()).show_with_label(ui, &mut current_hit_points)
        {
            character.set_hit_points(HitPoints::new(current_hit_points));
        }
        let field = NumberField::new("AC", -30..=30).with_placeholder(view.compute_armour_class());
        if show_labelled(ui, "AC", |ui| field.show_optional(ui, &mut armour_class)) {
            character.armour_class_override = armour_class.map(|armour_class| armour_class as i32);
        }
    });
    widgets::show_hint(ui, "A manual AC overrides the calculated AC. Clear it to revert.");
    ui.horizontal_wrapped(|ui| {
        if ui.button("Set scores or alignment…").clicked() {
            cx.open_form(ManualOverrideForm { id, scores: view.scores(), alignment: state.alignment });
        }
        if ui.button("Change max HP…").clicked() {
            cx.open_form(AmountForm::new(id, AmountKind::HitPoints));
        }
    });
    let class_error = view.rules.check_classes(&state.classes).err().map(|error| error.to_string());
    for warning in view.get_class_warnings().into_iter().chain(class_error) {
        widgets::show_warning(ui, warning);
    }
}

pub fn ui(ui: &mut Ui, cx: &mut ViewContext<'_>, view: &CharacterView<'_>) {
    cx.edit_fields(ui, "Edit details", view, |ui, cx, character| {
        widgets::show_column_pair(ui, |ui, is_first| {
            if is_first {
                return show_section(ui, "Identity", &view.state.alignment.to_string(), |ui| {
                    show_identity_fields(ui, cx, view, character);
                });
            }
            show_section(ui, "Portrait", "", |ui| {
                components::show_portrait_editor(ui, cx, view, character, ImageTarget::Portrait(view.character.id));
            });
            show_section(ui, "Notes", "", |ui| widgets::show_text_area(ui, "Notes", 3, &mut character.notes));
            let description = "They stay in this file. No export or printed page has them unless you ask.";
            show_section(ui, "GM’s notes", description, |ui| {
                widgets::show_text_area(ui, "GM’s notes", 3, &mut character.gm_notes);
                show_text_field(ui, "Secret or motive", "Spies for a guild", &mut character.secret);
                widgets::show_hint(ui, "The GM’s cards and list print the secret. No handout does.");
            });
            show_section(ui, "Manual overrides", "", |ui| show_manual_overrides(ui, cx, view, character));
        });
    });
}
