//! The detail pane for one study: its abilities, subjects and forecast.

use egui::Ui;

use super::knowledge_forms::{CustomAbilityForm, SubjectsForm};
use super::planning::GoalForm;
use crate::app::action::ViewContext;
use crate::app::components::{self, ForecastView};
use crate::app::file_action::FileAction;
use crate::app::widgets;
use crate::base::{Level, Points, StudyName, text};
use crate::character::{CharacterView, Journal, Membership, StudyRow, Term, TotalKind, format_sum};
use crate::rules::Status;

fn show_abilities(ui: &mut Ui, cx: &mut ViewContext<'_>, view: &CharacterView<'_>, study_row: &StudyRow) {
    let (id, study) = (view.character.id, &study_row.name);
    let abilities: Vec<_> = view.iter_sage_abilities(study).collect();
    components::show_study_abilities(ui, view.rules, study, study_row.status, &abilities);
    let mut custom: Vec<_> =
        view.character.custom_abilities.iter().filter(|custom| custom.study == *study).cloned().collect();
    if !custom.is_empty() && widgets::show_removable_chips(ui, &mut custom, |custom| custom.name.to_string()) {
        let study = study.clone();
        cx.edit_character("Remove an ability", id, move |character| {
            character.custom_abilities.retain(|ability| ability.study != study || custom.contains(ability));
        });
    }
    if ui.button("Add an ability…").clicked() {
        cx.open_form(CustomAbilityForm {
            id,
            study: study.clone(),
            status: study_row.status.max(Status::Amateur),
            name: String::new(),
            description: String::new(),
        });
    }
}

/// The parts of the pane that replay the whole journal.
pub struct StudyHistory {
    terms: Vec<Term>,
    points_by_level: Vec<(Level, Points)>,
}

impl StudyHistory {
    pub fn new(journal: &Journal, study: &StudyName) -> Self {
        Self {
            terms: journal.explain_total(TotalKind::Study(study)),
            points_by_level: journal.compute_points_history(study),
        }
    }
}

pub fn ui(
    ui: &mut Ui,
    cx: &mut ViewContext<'_>,
    view: &CharacterView<'_>,
    study_row: &StudyRow,
    history: &StudyHistory,
) {
    let (study, character, thresholds) = (&study_row.name, view.character, &view.rules.knowledge.thresholds);
    widgets::show_heading(ui, study);
    match study_row.membership {
        Membership::Retired => widgets::show_warning(ui, "The rules no longer have this study. Its points stay."),
        _ => widgets::show_hint(ui, view.rules.get_study_description(study)),
    }
    let unit = if study_row.points.get() == 1 { "point" } else { "points" };
    let shortfall = study_row
        .status
        .next()
        .map(|next_status| format!("{} short of {next_status}", thresholds.min_points(next_status) - study_row.points));
    let total_label = ui.add(
        egui::Label::new(text::join_with_dots([
            format!("{} {unit}", format_sum(&history.terms)),
            shortfall.unwrap_or_default(),
        ]))
        .sense(egui::Sense::focusable_noninteractive()),
    );
    widgets::show_tooltip(&total_label, |ui| widgets::show_terms(ui, &history.terms));
    show_abilities(ui, cx, view, study_row);
    if view.subject_rule(study).is_some() || !study_row.subjects.is_empty() {
        ui.label(format!(
            "Subjects: {}",
            Some(study_row.format_subjects()).filter(|text| !text.is_empty()).unwrap_or("none yet".to_owned())
        ));
        if ui.button("Name the subjects…").clicked() {
            cx.open_form(SubjectsForm {
                id: character.id,
                study: study.clone(),
                subjects: character.subjects.get(study).cloned().unwrap_or_default(),
            });
        }
    }
    ui.separator();
    let forecaster = view.forecaster();
    let chart_height = (ui.ctx().content_rect().height() * 0.25).clamp(150.0, 340.0);
    ForecastView {
        forecaster,
        study,
        choices: &forecaster.merge_plan(&character.plan),
        history: &history.points_by_level,
        chart_height,
    }
    .show(ui);
    ui.horizontal_wrapped(|ui| {
        let can_plan = study_row.membership == Membership::Class && view.next_level().is_ok();
        if can_plan && ui.button("Plan for a goal…").clicked() {
            cx.open_form(GoalForm::new(view, study.clone()));
        }
        let wiki_url = view.rules.knowledge.build_wiki_url(study);
        if ui.button("Wiki page ↗").on_hover_text(&wiki_url).clicked() {
            cx.send(FileAction::OpenWebPage(wiki_url));
        }
    });
}
