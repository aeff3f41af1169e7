//! A chart of a study's points: the history as a line and the forecast as a band.

use egui::{Mesh, Pos2, Shape, Stroke, Ui, vec2};

use crate::app::theme;
use crate::app::widgets::Canvas;
use crate::base::{Level, Points};
use crate::character::Forecast;
use crate::rules::{Status, Thresholds};

pub struct Chart<'a> {
    pub description: &'a str,
    pub height: f32,
    pub thresholds: &'a Thresholds,
    pub history: &'a [(Level, Points)],
    pub forecast: &'a Forecast,
    /// An alternative forecast, drawn as a dashed line.
    pub baseline: Option<&'a Forecast>,
    /// The levels at which a choice is made.
    pub choice_levels: &'a [Level],
}

impl Chart<'_> {
    pub fn show(&self, ui: &mut Ui) {
        let chart = Canvas::new_graphic(ui, vec2(ui.available_width(), self.height), self.description, false);
        let Some((last_level, distribution)) = self.forecast.levels.last() else { return };
        let colours = chart.colours;
        let (left, right, top, bottom) = (28.0, chart.width() - 8.0, 4.0, self.height - 18.0);
        let max_points = self
            .history
            .iter()
            .map(|(_, points)| points.get())
            .chain([distribution.quantile(0.9), self.thresholds.sage.percent(112).get()])
            .max();
        let level_to_x =
            |level: Level| left + (right - left) * (level.get() - 1) as f32 / (last_level.get() - 1).max(1) as f32;
        let points_to_y =
            |points: f64| (bottom - (bottom - top) * points as f32 / max_points.unwrap_or(1).max(1) as f32).max(top);
        let small_font = || theme::regular_font(theme::EXTRA_SMALL);

        for level in self.choice_levels.iter().filter(|level| *level <= last_level) {
            chart.draw_line((level_to_x(*level), top), (level_to_x(*level), bottom), 1.0, colours.divider);
            chart.draw_text_centred(
                level_to_x(*level),
                bottom + 10.0,
                30.0,
                &level.to_string(),
                small_font(),
                colours.muted_text,
            );
        }
        chart.draw_line((left, bottom), (right, bottom), 1.0, colours.divider);
        for status in Status::EARNED {
            let points = self.thresholds.min_points(status);
            let threshold_y = points_to_y(points.get() as f64);
            chart.draw_line((left, threshold_y), (right, threshold_y), 1.0, colours.status_colour(status));
            chart.draw_text_right(left - 4.0, threshold_y, &points.to_string(), small_font(), colours.muted_text);
            if status >= Status::Expert {
                chart.draw_text(left + 4.0, threshold_y - 7.0, 80.0, &status.title(), small_font(), colours.muted_text);
            } else {
                chart.draw_text_right(
                    right - 2.0,
                    threshold_y - 7.0,
                    &status.title(),
                    small_font(),
                    colours.muted_text,
                );
            }
        }

        let summarise = |forecast: &'_ Forecast| -> Vec<(Level, [f64; 3])> {
            let levels = forecast.levels.iter().filter(|(level, _)| *level >= Level::FIRST);
            levels
                .map(|(level, distribution)| {
                    (
                        *level,
                        [distribution.quantile(0.1) as f64, distribution.mean(), distribution.quantile(0.9) as f64],
                    )
                })
                .collect()
        };
        let mean_positions = |levels: &[(Level, [f64; 3])]| -> Vec<Pos2> {
            levels.iter().map(|(level, [_, mean, _])| chart.to_screen(level_to_x(*level), points_to_y(*mean))).collect()
        };
        let (summary, mut band) = (summarise(self.forecast), Mesh::default());
        for (step, (level, [low, _, high])) in (0u32..).zip(&summary) {
            for points in [low, high] {
                band.colored_vertex(
                    chart.to_screen(level_to_x(*level), points_to_y(*points)),
                    colours.accent.gamma_multiply(0.18),
                );
            }
            if step > 0 {
                band.add_triangle(2 * step - 2, 2 * step - 1, 2 * step);
                band.add_triangle(2 * step - 1, 2 * step, 2 * step + 1);
            }
        }
        chart.painter.add(band);
        if let Some(baseline) = self.baseline {
            chart.painter.extend(Shape::dashed_line(
                &mean_positions(&summarise(baseline)),
                Stroke::new(1.2, colours.muted_text),
                4.0,
                3.0,
            ));
        }
        chart.painter.line(mean_positions(&summary), Stroke::new(2.0, colours.accent));
        let history: Vec<Pos2> = self
            .history
            .iter()
            .map(|(level, points)| chart.to_screen(level_to_x(*level), points_to_y(points.get() as f64)))
            .collect();
        if let Some(current_position) = history.last() {
            chart.painter.circle_filled(*current_position, 3.0, colours.text);
        }
        chart.painter.line(history, Stroke::new(2.0, colours.text));
    }
}
