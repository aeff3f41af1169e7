//! The Advancement tab: XP, its bonus and school between levels, beside honour, fame and alignment.

use egui::Ui;

use super::honour;
use super::school::SchoolForm;
use crate::app::action::ViewContext;
use crate::app::widgets::{self, show_section};
use crate::app::{Command, components};
use crate::base::text;
use crate::character::{CharacterView, TotalKind};

fn show_xp_progress(ui: &mut Ui, view: &CharacterView<'_>) {
    let (level, xp) = (view.state.level, view.state.xp);
    let Some(next_threshold) = view.next_xp_threshold() else {
        ui.label(format!("{xp} XP at the highest level. It now accrues freely."));
        return;
    };
    let current_threshold = view.class_rules.xp_threshold(level);
    let markers = [
        (0.0, format!("Level {level}: {current_threshold}")),
        (1.0, format!("Level {}: {next_threshold}", level.next())),
    ];
    widgets::show_bold(ui, view.format_xp());
    components::show_progress_bar(
        ui,
        &view.format_xp(),
        (xp - current_threshold).get() as f32 / (next_threshold - current_threshold).get().max(1) as f32,
        &markers,
    );
    match (view.has_xp_for_next_level(), view.toggles.training) {
        _ if !view.is_active() => {
            widgets::show_muted(ui, format!("{}.", text::capitalise_first(&view.format_status())));
        }
        (true, true) => {
            widgets::show_warning(ui, "XP is frozen: any more is lost until training ends. Level up to train.");
        }
        (true, false) => drop(ui.label("That is enough for the next level.")),
        (false, _) => widgets::show_muted(ui, format!("{} XP to go.", next_threshold - xp)),
    }
    if view.toggles.training && !view.has_xp_for_next_level() {
        widgets::show_hint(
            ui,
            format!(
                "The freeze: XP stops at {next_threshold} until you have trained for level {}, and what is awarded past that is lost.",
                level.next()
            ),
        );
    }
    if let Some(warning) = view.get_band_warning() {
        widgets::show_hint(ui, warning);
    }
}

fn show_school_section(ui: &mut Ui, cx: &mut ViewContext<'_>, view: &CharacterView<'_>) {
    let description = format!(
        "Trade in {} XP for a week of courses, at {} gp.",
        view.compute_trade_in_xp(),
        view.compute_school_cost(1)
    );
    show_section(ui, "School between levels", &description, |ui| {
        ui.horizontal_wrapped(|ui| {
            if ui.button("Go to school…").clicked() {
                cx.open_form(SchoolForm::new(view.character.id, false));
            }
            if view.can_self_teach() && ui.button("Teach yourself…").clicked() {
                cx.open_form(SchoolForm::new(view.character.id, true));
            }
        });
        if let Some(level) = view.class_rules.self_taught_min_level() {
            widgets::show_hint(ui, format!("From level {level}, a known skill needs no school."));
        }
    });
}

fn show_xp_sources(ui: &mut Ui, cx: &mut ViewContext<'_>, view: &CharacterView<'_>) {
    ui.collapsing("Where the XP came from", |ui| {
        widgets::show_terms(ui, &view.character.journal.explain_total(TotalKind::Xp));
        if view.find_last_level_index().is_ok() {
            cx.show_command_buttons(ui, &[Command::RevertLevel]);
        }
    });
}

fn show_bonus_section(ui: &mut Ui, cx: &mut ViewContext<'_>, view: &CharacterView<'_>) {
    let description = "The bonuses stack, and apply to each award as it is made.";
    let has_talent = show_section(ui, "XP bonus", description, |ui| components::show_bonus_terms(ui, view));
    if let Some(has_talent) = has_talent {
        cx.edit_character("Talent", view.character.id, move |character| character.has_xp_talent = has_talent);
    }
}

pub fn ui(ui: &mut Ui, cx: &mut ViewContext<'_>, view: &CharacterView<'_>) {
    if view.has_honour() {
        honour::show_unatoned_losses(ui, cx, view);
    }
    widgets::show_column_pair(ui, |ui, is_first| {
        if is_first {
            show_section(ui, "Experience", "", |ui| {
                show_xp_progress(ui, view);
                show_xp_sources(ui, cx, view);
            });
        }
        // Without honour, the second column takes these sections.
        if is_first == view.has_honour() {
            show_bonus_section(ui, cx, view);
            if view.toggles.training {
                show_school_section(ui, cx, view);
            }
        }
        if !is_first {
            honour::show_honour_sections(ui, cx, view);
        }
    });
}
