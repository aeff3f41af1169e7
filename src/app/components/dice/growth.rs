//! Bars that show a value before and after a gain.

use egui::{Color32, Ui, vec2};

use crate::app::theme;
use crate::app::widgets::{self, Canvas};
use crate::base::Points;
use crate::character::CharacterView;
use crate::rules::{Ability, Score, Status, Thresholds};

/// The width that [`draw_change`] needs.
pub const CHANGE_WIDTH: f32 = 78.0;

/// The horizontal extent of a bar within its row.
#[derive(Clone, Copy)]
pub struct BarSpan {
    pub x: f32,
    pub width: f32,
}

impl BarSpan {
    pub fn get_x(self, fraction: f32) -> f32 {
        self.x + self.width * fraction
    }

    /// Draws a bar that is `colour` up to `old_fraction`, and the gain colour from there to `new_fraction`.
    pub fn draw_fill(self, row: &Canvas, [old_fraction, new_fraction]: [f32; 2], colour: Color32) {
        let top = row.response.rect.height() / 2.0 - 5.0;
        for (fraction, colour) in [(1.0, row.colours.track), (new_fraction, row.colours.gain), (old_fraction, colour)] {
            if fraction > 0.0 {
                row.fill_rect(self.x, top, vec2(self.width * fraction.min(1.0), 10.0), 5.0, colour);
            }
        }
    }

    /// Draws the percentile of a score that grew from `old` to `new`. Past 100, it starts again at the next score.
    pub fn draw_percentile(self, row: &Canvas, [old, new]: [Score; 2]) {
        let old_percentile = if new.base() == old.base() { old.percentile().min(new.percentile()) } else { 0 };
        let fractions = [old_percentile, new.percentile()].map(|percentile| percentile as f32 / 100.0);
        self.draw_fill(row, fractions, row.colours.success);
    }

    /// Draws a study's bar against its thresholds. `gain` is fractional while the bar grows.
    pub fn draw_study(self, row: &Canvas, thresholds: &Thresholds, old_points: Points, gain: f32) {
        let get_fraction = |gain: f32| thresholds.compute_bar_position(old_points + Points::new(gain as i64));
        let new_fraction = egui::lerp(get_fraction(gain.floor())..=get_fraction(gain.ceil()), gain - gain.floor());
        let colour = row.colours.status_colour(thresholds.get_status(old_points));
        self.draw_fill(row, [get_fraction(0.0).min(new_fraction), new_fraction], colour);
        let y = row.response.rect.height() / 2.0;
        for status in Status::EARNED {
            let x = self.get_x(thresholds.compute_bar_position(thresholds.min_points(status))).round();
            row.draw_line((x, y - 8.0), (x, y + 8.0), 1.0, row.colours.muted_text.gamma_multiply(0.7));
        }
    }
}

/// Draws `old → new` with its right edge at `right`. A missing value is omitted, with the arrow.
pub fn draw_change(row: &Canvas, right: f32, old_value: Option<String>, new_value: Option<String>) {
    let (y, colours) = (row.response.rect.height() / 2.0, row.colours);
    let draw_old =
        |x: f32, text: &str| row.draw_text_right(x, y, text, theme::regular_font(theme::SMALL), colours.muted_text);
    let Some(new_value) = new_value else {
        draw_old(right, &old_value.unwrap_or_default());
        return;
    };
    let width = row.draw_text_right(right, y, &new_value, theme::bold_font(theme::LEAD), colours.text);
    if let Some(old_value) = old_value {
        draw_old(right - width - 4.0, &format!("{old_value} →"));
    }
}

/// Lights up the background of a row that has crossed a threshold.
pub fn draw_row_highlight(row: &Canvas) {
    row.painter.rect_filled(row.response.rect.expand2(vec2(7.0, -0.5)), 6.0, row.colours.gain_background);
}

/// Shows a bar for each study whose points differ between `old_view` and `new_view`, highest first.
pub fn show_knowledge_growth(ui: &mut Ui, old_view: &CharacterView<'_>, new_view: &CharacterView<'_>) {
    let mut studies: Vec<_> = new_view.state.studies.keys().collect();
    studies.retain(|study| new_view.state.points(study) != old_view.state.points(study));
    studies.sort_by_key(|study| std::cmp::Reverse(new_view.state.points(study)));
    if studies.is_empty() {
        return widgets::show_muted(ui, "No points were gained.");
    }
    ui.spacing_mut().item_spacing.y = 0.0;
    for study in studies {
        let [old_points, new_points] = [old_view, new_view].map(|view| view.state.points(study));
        let description = format!("{study}: from {old_points} to {new_points}");
        let row = Canvas::new_graphic(ui, vec2(ui.available_width(), 24.0), &description, false);
        if new_view.get_status(study) > old_view.get_status(study) {
            draw_row_highlight(&row);
        }
        let name_width = (row.width() * 0.42).min(190.0);
        row.draw_text(0.0, 12.0, name_width - 4.0, study, theme::regular_font(theme::LABEL), row.colours.text);
        let bar = BarSpan { x: name_width, width: row.width() - name_width - CHANGE_WIDTH };
        bar.draw_study(&row, &new_view.rules.knowledge.thresholds, old_points, (new_points - old_points).get() as f32);
        draw_change(&row, row.width(), Some(old_points.to_string()), Some(new_points.to_string()));
    }
}

/// Shows a bar for the percentile of each ability. `views` is the character before and after a level-up.
pub fn show_ability_growth(ui: &mut Ui, views: [&CharacterView<'_>; 2]) {
    const NAME_WIDTH: f32 = 96.0;
    const SCORES_WIDTH: f32 = 116.0;
    ui.spacing_mut().item_spacing.y = 0.0;
    for ability in Ability::ALL {
        let [old, new] = views.map(|view| view.scores()[ability]);
        let description = format!("{}: from {old} to {new}", ability.name());
        let row = Canvas::new_graphic(ui, vec2(ui.available_width(), 24.0), &description, false);
        if new.base() > old.base() {
            draw_row_highlight(&row);
        }
        row.draw_text(0.0, 12.0, NAME_WIDTH, ability.name(), theme::regular_font(theme::LABEL), row.colours.text);
        BarSpan { x: NAME_WIDTH, width: row.width() - NAME_WIDTH - SCORES_WIDTH }.draw_percentile(&row, [old, new]);
        draw_change(&row, row.width(), Some(old.to_string()), Some(new.to_string()));
    }
}
