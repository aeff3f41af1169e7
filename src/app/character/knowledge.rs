//! The Knowledge tab: the level track, and each study's points against the thresholds.

use std::sync::Arc;

use egui::{Ui, vec2};

use super::correction::CorrectionForm;
use super::knowledge_forms::PointsForm;
use super::planning::PlanForm;
use super::study::{self, StudyHistory};
use crate::app::action::ViewContext;
use crate::app::background::{Memo, Snapshot};
use crate::app::components::{self, CHIP_WIDTH, RATING_ROW_HEIGHT};
use crate::app::theme;
use crate::app::widgets::{self, Canvas};
use crate::base::{StudyName, text};
use crate::character::{CharacterView, StudyRow, TotalKind};

#[derive(Default)]
pub struct KnowledgeTab {
    selected_study: Option<StudyName>,
    should_show_dormant: bool,
    study_rows: Memo<Snapshot, Arc<[StudyRow]>>,
    history: Memo<(Snapshot, StudyName), StudyHistory>,
}

fn show_group_heading(ui: &mut Ui, name: &str, is_chosen: bool) {
    let row = Canvas::new_graphic(
        ui,
        vec2(ui.available_width(), 27.0),
        &format!("{name}{}", if is_chosen { ", chosen" } else { "" }),
        false,
    );
    let end_x =
        row.draw_text(6.0, 16.0, row.width() - 80.0, name, theme::heading_font(theme::SUBHEADING), row.colours.text);
    row.draw_text(
        end_x + 14.0,
        16.5,
        70.0,
        if is_chosen { "CHOSEN" } else { "" },
        theme::bold_font(theme::CAPTION),
        row.colours.accent,
    );
}

impl KnowledgeTab {
    fn show_study_list(
        &mut self,
        ui: &mut Ui,
        cx: &mut ViewContext<'_>,
        view: &CharacterView<'_>,
        study_rows: &[StudyRow],
    ) {
        let (thresholds, journal) = (&view.rules.knowledge.thresholds, &view.character.journal);
        ui.spacing_mut().item_spacing.y = 0.0;
        widgets::show_scroll_area(ui, "studies", |ui| {
            components::show_rating_scale(ui, thresholds);
            let visible_rows: Vec<&StudyRow> =
                study_rows.iter().filter(|study_row| self.should_show_dormant || !study_row.is_inactive()).collect();
            widgets::show_focus_group(ui, "Studies", |ui| {
                for field_rows in visible_rows.chunk_by(|a, b| a.heading() == b.heading()) {
                    if let Some(first_row) = field_rows.first() {
                        show_group_heading(ui, first_row.heading(), view.is_in_chosen_field(first_row));
                    }
                    for study_row in field_rows {
                        let is_selected = self.selected_study.as_ref() == Some(&study_row.name);
                        let row = components::show_rating_row(
                            ui,
                            &study_row.name,
                            study_row.points,
                            thresholds,
                            study_row.is_chosen,
                            is_selected,
                            CHIP_WIDTH,
                        );
                        if let Some(die) = study_row.die {
                            row.draw_chip(row.width() - 6.0, RATING_ROW_HEIGHT / 2.0, &die.to_string(), study_row.tier);
                        }
                        if row.response.clicked() || row.response.gained_focus() {
                            self.selected_study = Some(study_row.name.clone());
                        }
                        if components::is_points_value_hovered(&row) {
                            widgets::show_tooltip(&row.response, |ui| {
                                widgets::show_terms(ui, &journal.explain_total(TotalKind::Study(&study_row.name)));
                            });
                        }
                    }
                }
            });
            let abilities = view.build_ability_rows();
            if !abilities.is_empty() {
                show_group_heading(ui, "Single abilities", false);
            }
            for ability in &abilities {
                let row = components::show_rating_row(
                    ui,
                    &ability.name,
                    ability.points,
                    thresholds,
                    false,
                    false,
                    CHIP_WIDTH,
                );
                widgets::show_tooltip(&row.response, |ui| {
                    widgets::show_terms(ui, &journal.explain_total(TotalKind::Ability(&ability.name)));
                    if let Some(study) = &ability.inherited_from {
                        ui.label(format!("{study} unlocks it too, and the higher total applies."));
                    }
                });
                let capability = view.describe_single_ability(&ability.name);
                if !capability.description.is_empty() {
                    ui.indent(&*ability.name, |ui| components::show_capability_description(ui, capability));
                    ui.add_space(4.0);
                }
            }
            ui.add_space(10.0);
            ui.horizontal_wrapped(|ui| {
                if ui
                    .button("Add points…")
                    .on_hover_text("Instruction, a single ability, a study from outside the class, or a correction")
                    .clicked()
                {
                    cx.open_form(PointsForm::new(view, self.selected_study.clone()));
                }
                let dormant_count = study_rows.iter().filter(|study_row| study_row.is_inactive()).count();
                if dormant_count > 0 {
                    ui.checkbox(
                        &mut self.should_show_dormant,
                        format!("Show the {} that gain nothing", text::format_plural(dormant_count, "study")),
                    );
                }
            });
        });
    }

    pub fn ui(&mut self, ui: &mut Ui, cx: &mut ViewContext<'_>, view: &CharacterView<'_>) {
        let snapshot = Snapshot::new(cx.roster);
        let study_rows = self.study_rows.get(snapshot.clone(), || view.build_study_rows().into()).clone();
        if !view.is_levelled() {
            widgets::show_hint(ui, "A non-levelled person has no studies, only points in single sage abilities.");
            return widgets::show_card(ui, |ui| self.show_study_list(ui, cx, view, &study_rows));
        }
        let frame = egui::Frame::group(ui.style())
            .fill(theme::colours(ui).card)
            .corner_radius(8)
            .inner_margin(egui::Margin::symmetric(8, 6));
        match frame.show(ui, |ui| components::show_level_track(ui, view)).inner {
            Some(level) if level <= view.state.level => cx.open_form(CorrectionForm::new(view, level)),
            Some(level) => cx.open_form(PlanForm::new(view, level)),
            None => {}
        }
        ui.add_space(4.0);
        let selected_row = study_rows.iter().find(|study_row| Some(&study_row.name) == self.selected_study.as_ref());
        let selected_row =
            selected_row.or_else(|| study_rows.iter().max_by_key(|study_row| (study_row.is_chosen, study_row.points)));
        self.selected_study = selected_row.map(|study_row| study_row.name.clone());
        widgets::show_columns(
            ui,
            &[0.0, (ui.available_width() * 0.44 - 60.0).clamp(240.0, 560.0)],
            |ui, column_index| {
                widgets::begin_region(ui);
                widgets::show_card(ui, |ui| {
                    ui.set_min_height(ui.available_height());
                    if column_index == 0 {
                        self.show_study_list(ui, cx, view, &study_rows);
                    } else if let Some(study_row) = selected_row {
                        let build_history = || StudyHistory::new(&view.character.journal, &study_row.name);
                        let history = self.history.get((snapshot.clone(), study_row.name.clone()), build_history);
                        widgets::show_scroll_area(ui, "study", |ui| study::ui(ui, cx, view, study_row, history));
                    }
                });
            },
        );
    }
}
