//! A study's forecast: the chart, the probability table, and the level at which each status becomes likely.

use egui::{Ui, vec2};

use super::chart::Chart;
use super::show_status_badge;
use crate::app::theme;
use crate::app::widgets::{Canvas, show_caption, show_hint, show_tooltip};
use crate::base::{Level, Points, StudyName, text};
use crate::character::{Forecast, Forecaster};
use crate::dice::Probability;
use crate::rules::{Choices, Status};

pub struct ForecastView<'a> {
    pub forecaster: Forecaster<'a>,
    pub study: &'a StudyName,
    /// The choices already made, followed by the planned ones.
    pub choices: &'a Choices,
    pub history: &'a [(Level, Points)],
    pub chart_height: f32,
}

/// Returns the last level drawn for a character at `current_level`.
pub(super) fn compute_horizon(current_level: Level) -> Level {
    Level::new((current_level.get() + 10).max(19))
}

/// Formats the first level of `forecast` at which `status` is more likely than not in `study`.
pub(super) fn format_likely_level(
    forecaster: Forecaster<'_>,
    study: &StudyName,
    forecast: &Forecast,
    status: Status,
) -> String {
    match forecast.find_likely_level(status) {
        _ if forecaster.points(study) >= forecaster.rules.knowledge.thresholds.min_points(status) => {
            "reached".to_owned()
        }
        Some(level) => format!("level {level}"),
        None => "unlikely".to_owned(),
    }
}

impl ForecastView<'_> {
    pub fn show(&self, ui: &mut Ui) {
        self.show_sections(ui, true);
    }

    /// Shows the chart and the probability table, with the likely levels between them if `should_list_likely_levels`.
    pub(super) fn show_sections(&self, ui: &mut Ui, should_list_likely_levels: bool) {
        let Self { forecaster, study, choices, history: past, chart_height } = *self;
        let (cap, thresholds) = (forecaster.class_rules.max_level(), &forecaster.rules.knowledge.thresholds);
        if forecaster.level() >= cap {
            return show_hint(ui, "Already at the maximum level.");
        }
        let full_forecast = forecaster.forecast_study(study, choices, cap);
        let last_level = compute_horizon(forecaster.level()).min(cap);
        let [forecast, unplanned_forecast] = [choices, &forecaster.current_choices()]
            .map(|choices| forecaster.forecast_study(study, choices, last_level));
        let baseline = Some(&unplanned_forecast).filter(|unplanned_forecast| **unplanned_forecast != forecast);
        let choice_levels: Vec<Level> = Level::NONE
            .iter_up_to(cap)
            .filter(|level| forecaster.class_rules.curriculum.is_choice_level(*level))
            .collect();
        let likely_levels = Status::EARNED.map(|status| format_likely_level(forecaster, study, &full_forecast, status));
        let descriptions =
            Status::EARNED.iter().zip(&likely_levels).map(|(status, likely_level)| format!("{status}: {likely_level}"));
        let description = format!("Chart of {study}. More likely than not by: {}.", text::join(descriptions, "; "));
        Chart {
            description: &description,
            height: chart_height,
            thresholds,
            history: past,
            forecast: &forecast,
            baseline,
            choice_levels: &choice_levels,
        }
        .show(ui);
        show_hint(
            ui,
            format!("Band: 8 in 10 outcomes.{}", if baseline.is_some() { " Dashes: no new choice." } else { "" }),
        );

        let unreached_statuses: Vec<Status> = Status::EARNED
            .into_iter()
            .filter(|status| forecaster.points(study) < thresholds.min_points(*status))
            .collect();
        if unreached_statuses.is_empty() {
            return;
        }
        ui.scope(|ui| {
            ui.spacing_mut().item_spacing.y = 2.0;
            if should_list_likely_levels {
                show_caption(ui, "More likely than not by");
                for (status, likely_level) in
                    Status::EARNED.iter().zip(&likely_levels).filter(|(status, _)| unreached_statuses.contains(status))
                {
                    show_status_badge(ui, *status, &thresholds.min_points(*status).to_string(), likely_level);
                }
                ui.add_space(8.0);
            }
            let future_levels = || forecaster.level().iter_up_to(cap);
            let column_count = ((ui.available_width() - 70.0) / 42.0).max(1.0) as usize;
            let should_show_all =
                ui.data_mut(|data| *data.get_persisted_mut_or_default::<bool>(egui::Id::unique("every level")));
            let mut levels: Vec<Level> = future_levels()
                .filter(|level| should_show_all || choice_levels.contains(level) && *level > Level::FIRST)
                .collect();
            if !should_show_all {
                levels.extend(future_levels().next_back());
                levels.dedup();
                levels.truncate(column_count);
            }
            for levels in levels.chunks(column_count) {
                show_probability_table(ui, &full_forecast, &unreached_statuses, levels, column_count);
            }
            let mut should_show_all = should_show_all;
            if ui
                .checkbox(
                    &mut should_show_all,
                    egui::RichText::new("Show every level").font(theme::regular_font(theme::LABEL)),
                )
                .changed()
            {
                ui.data_mut(|data| data.insert_persisted(egui::Id::unique("every level"), should_show_all));
            }
        });
    }
}

fn show_probability_table(
    ui: &mut Ui,
    forecast: &Forecast,
    statuses: &[Status],
    levels: &[Level],
    column_count: usize,
) {
    let mut row = |label: &str,
                   format_cell: &dyn Fn(Level) -> String,
                   format_exact: &dyn Fn(Level) -> String,
                   is_header: bool| {
        let description = format!("{label}: {}", text::join(levels.iter().map(|level| format_exact(*level)), ", "));
        let row = Canvas::new_graphic(ui, vec2(ui.available_width(), 19.0), &description, !is_header);
        let colour = if is_header { row.colours.muted_text } else { row.colours.text };
        row.draw_text(0.0, 9.5, 78.0, label, theme::regular_font(theme::LABEL), colour);
        for (index, level) in levels.iter().enumerate() {
            row.draw_text_right(
                70.0 + (row.width() - 70.0) * (index + 1) as f32 / column_count as f32,
                9.5,
                &format_cell(*level),
                theme::regular_font(theme::SMALL),
                colour,
            );
        }
        if is_header {
            row.draw_line((0.0, 19.0), (row.width(), 19.0), 1.0, row.colours.divider);
        } else {
            show_tooltip(&row.response, |ui| drop(ui.label(description)));
        }
    };
    row("Chance by", &|level| level.to_string(), &|level| level.to_string(), true);
    for &status in statuses {
        let get_probability = |level| forecast.compute_probability(status, level);
        let format_cell = |level| {
            if get_probability(level) == Probability::IMPOSSIBLE {
                "—".to_owned()
            } else {
                get_probability(level).to_string()
            }
        };
        row(&status.title(), &format_cell, &|level| format!("{:.2} by level {level}", get_probability(level)), false);
    }
    ui.add_space(4.0);
}
