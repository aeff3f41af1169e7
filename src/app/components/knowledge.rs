//! Knowledge bars, status pips and die chips.

use std::collections::BTreeSet;

use egui::{Role, Shape, Stroke, Ui, vec2};

use crate::app::theme;
use crate::app::widgets::{self, Canvas};
use crate::base::{Points, Result, SageAbilityName, text};
use crate::rules::{DieTier, Rulebook, Status, Thresholds};

pub const RATING_ROW_HEIGHT: f32 = 23.0;
pub const CHIP_WIDTH: f32 = 50.0;

impl Canvas {
    /// Draws four diamond pips starting at `x`, 44 points wide in total.
    pub fn draw_pips(&self, x: f32, y: f32, status: Status) {
        let colour = self.colours.status_colour(status);
        for pip_index in 0..Status::EARNED.len() {
            let centre_x = x + 5.0 + 11.0 * pip_index as f32;
            let corners = [(-4.3, 0.0), (0.0, -4.3), (4.3, 0.0), (0.0, 4.3)]
                .map(|(dx, dy)| self.to_screen(centre_x + dx, y + dy));
            let fill = if pip_index < status.pip_count() { colour } else { egui::Color32::TRANSPARENT };
            self.painter.add(Shape::convex_polygon(corners.to_vec(), fill, Stroke::new(1.0, colour)));
        }
    }

    pub fn draw_bar(&self, x: f32, y: f32, width: f32, points: Points, thresholds: &Thresholds) {
        self.fill_rect(x, y - 5.0, vec2(width, 10.0), 3.0, self.colours.track);
        self.fill_rect(
            x,
            y - 5.0,
            vec2(width * thresholds.compute_bar_position(points), 10.0),
            3.0,
            self.colours.status_colour(thresholds.get_status(points)),
        );
        for status in Status::EARNED {
            let tick_x = (x + width * thresholds.compute_bar_position(thresholds.min_points(status))).round();
            self.draw_line((tick_x, y - 7.0), (tick_x, y + 7.0), 1.0, self.colours.muted_text.gamma_multiply(0.7));
        }
    }

    /// Draws `text` on a chip whose right edge is at `right`. Returns the chip's width.
    pub fn draw_chip(&self, right: f32, y: f32, text: &str, tier: Option<DieTier>) -> f32 {
        let colours = self.colours;
        let (fill, colour) = match tier {
            Some(DieTier::Chosen) => (colours.accent, colours.on_accent),
            Some(DieTier::InField) => (colours.selection.lerp_to_gamma(colours.accent, 0.14), colours.text),
            Some(DieTier::Other) | None => (colours.track, colours.text),
        };
        let width = compute_chip_width(text);
        self.fill_rect(right - width, y - 9.0, vec2(width, 18.0), 4.0, fill);
        self.draw_text_centred(right - width / 2.0, y, width, text, theme::bold_font(theme::EXTRA_SMALL), colour);
        width
    }
}

pub(super) fn compute_chip_width(text: &str) -> f32 {
    (text.chars().count() as f32 * 6.2 + 12.0).max(42.0)
}

/// Returns the start x and the width of the bar in a rating row of `width`.
pub(super) fn compute_bar_span(width: f32) -> (f32, f32) {
    let name_width = (width * 0.32).clamp(104.0, 190.0);
    let status_width = if width < 400.0 { 114.0 } else { 124.0 };
    (name_width + 42.0, (width - name_width - 42.0 - status_width).max(30.0))
}

/// Shows `name`, its `points` as a bar, and its status. `reserved_width` is left free on the right for a chip.
pub fn show_rating_row(
    ui: &mut Ui,
    name: &str,
    points: Points,
    thresholds: &Thresholds,
    is_chosen: bool,
    is_selected: bool,
    reserved_width: f32,
) -> Canvas {
    let (width, status, y) = (ui.available_width(), thresholds.get_status(points), RATING_ROW_HEIGHT / 2.0);
    let row = Canvas::new_button(
        ui,
        vec2(width, RATING_ROW_HEIGHT),
        Role::Button,
        &format!("{name}: {points} points, {status}"),
        is_selected,
    );
    row.draw_highlight(is_selected, row.colours.selection);
    let (bar_x, bar_width) = compute_bar_span(width - reserved_width);
    let font = if is_chosen { theme::bold_font(theme::LABEL) } else { theme::regular_font(theme::LABEL) };
    let points_width =
        row.draw_text_right(bar_x - 10.0, y, &points.to_string(), theme::bold_font(theme::LABEL), row.colours.text);
    row.draw_text(
        6.0,
        y,
        bar_x - 20.0 - points_width,
        &format!("{name}{}", if is_chosen { " ★" } else { "" }),
        font,
        row.colours.text,
    );
    row.draw_bar(bar_x, y, bar_width, points, thresholds);
    if status > Status::Unskilled {
        row.draw_pips(bar_x + bar_width + 8.0, y, status);
        let font = theme::regular_font(theme::LABEL);
        row.draw_text(bar_x + bar_width + 56.0, y, 66.0, &status.title(), font, row.colours.text);
    }
    row
}

/// Shows the threshold values, aligned with the bars of the rows below.
pub fn show_rating_scale(ui: &mut Ui, thresholds: &Thresholds) {
    let scale = Canvas::new_graphic(ui, vec2(ui.available_width(), 16.0), &format!("Thresholds: {thresholds}"), false);
    let (bar_x, bar_width) = compute_bar_span(scale.width() - CHIP_WIDTH);
    let (font, colour) = (theme::regular_font(theme::EXTRA_SMALL), scale.colours.muted_text);
    // Each label is centred on its tick, unless it must move right to clear the previous label.
    let mut min_x = 0.0f32;
    for points in Status::EARNED.map(|status| thresholds.min_points(status)) {
        let label = points.to_string();
        let width = ui.painter().layout_no_wrap(label.clone(), font.clone(), colour).size().x;
        let x = min_x.max(bar_x + bar_width * thresholds.compute_bar_position(points) - width / 2.0);
        scale.draw_text(x, 8.0, 60.0, &label, font.clone(), colour);
        min_x = x + width + 5.0;
    }
}

/// Shows the pips and name of `status`, then `suffix`, with `note` right-aligned.
pub fn show_status_badge(ui: &mut Ui, status: Status, suffix: &str, note: &str) {
    let text = format!("{} {suffix}", status.title());
    let row = Canvas::new_graphic(ui, vec2(ui.available_width(), 20.0), &format!("{text} {note}"), false);
    row.draw_pips(0.0, 10.0, status);
    let note_width = row.draw_text_right(row.width(), 10.0, note, theme::bold_font(theme::LABEL), row.colours.text);
    row.draw_text(
        52.0,
        10.0,
        row.width() - 60.0 - note_width,
        &text,
        theme::regular_font(theme::LABEL),
        row.colours.text,
    );
}

/// Shows a free-text sage ability field with a list of known abilities. A known name is normalised to its canonical
/// spelling.
pub fn show_ability_field<'a>(
    ui: &mut Ui,
    rules: &'a Rulebook,
    existing: impl Iterator<Item = &'a SageAbilityName>,
    input: &mut String,
) -> Result<SageAbilityName> {
    let known_names: BTreeSet<&SageAbilityName> =
        rules.studies.values().flat_map(|study| study.abilities.values().flatten()).chain(existing).collect();
    ui.horizontal(|ui| {
        let (label, mut selected) = ("Sage ability", None);
        widgets::show_text_input(ui, label, "Type any ability, or choose one", 240.0, input);
        if widgets::show_optional_combo_box(ui, "Listed ability", None, &mut selected, known_names.iter().copied()) {
            *input = selected.map(ToString::to_string).unwrap_or_default();
        }
    });
    let key = text::normalise_name(input);
    let suggestions = rules.studies.values().flat_map(|study| study.suggested_abilities.values());
    let mut names = known_names.into_iter().chain(suggestions.flat_map(|descriptions| descriptions.keys()));
    names.find(|name| text::normalise_name(name) == key).cloned().map_or_else(|| input.parse(), Ok)
}

/// Returns whether the pointer is over a rating row's points. A tooltip for the whole row would cover the adjacent
/// rows.
pub fn is_points_value_hovered(row: &Canvas) -> bool {
    let bar_x = row.to_screen(compute_bar_span(row.width() - CHIP_WIDTH).0, 0.0).x;
    row.response.hover_pos().is_some_and(|pointer| (bar_x - 44.0..bar_x).contains(&pointer.x))
}
