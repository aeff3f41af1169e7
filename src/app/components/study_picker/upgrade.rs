//! Shows the value of an upgrade before it is chosen.

use egui::{Ui, vec2};

use super::StudyPicker;
use crate::app::components::forecast::format_likely_level;
use crate::app::theme;
use crate::app::widgets::{Canvas, Die, show_hint};
use crate::base::StudyName;
use crate::rules::{LevelChoices, Status, StudyGain};

fn format_gain(gain: Option<StudyGain>) -> String {
    gain.map_or_else(|| "none".to_owned(), |gain| gain.dice.to_string())
}

/// Shows the old die against the new, each with its highest face and its mean gain.
fn show_die_comparison(ui: &mut Ui, gains: [Option<StudyGain>; 2]) {
    let [old_die, new_die] = gains.map(format_gain);
    let row = Canvas::new_graphic(
        ui,
        vec2(ui.available_width(), 56.0),
        &format!("Die: {new_die} instead of {old_die}"),
        false,
    );
    let (half_width, colours) = (row.width() / 2.0, row.colours);
    row.draw_text_centred(half_width - 8.0, 26.0, 20.0, "→", theme::regular_font(theme::HEADING), colours.muted_text);
    for (gain, x, size) in [(gains[0], 0.0, 38.0), (gains[1], half_width + 6.0, 46.0)] {
        let text_x = x + size + 7.0;
        row.draw_text(text_x, 18.0, 70.0, &format_gain(gain), theme::bold_font(theme::SUBHEADING), colours.text);
        let Some(StudyGain { tier, dice }) = gain else { continue };
        Die::new(dice.sides(), Some(dice.sides()).filter(|_| !dice.is_flat()))
            .with_size(size)
            .with_emphasis(tier.into())
            .draw(&row, x + size / 2.0, 26.0);
        let mean = format!("{} a level", dice.twice_mean() as f32 / 2.0);
        row.draw_text(text_x, 36.0, 80.0, &mean, theme::regular_font(theme::SMALL), colours.muted_text);
    }
}

/// Allocates a row of the upgrade table. Returns it with the right edges of its "before" and "after" columns.
fn allocate_upgrade_row(ui: &mut Ui, description: &str) -> (Canvas, f32, f32) {
    let row = Canvas::new_graphic(ui, vec2(ui.available_width(), 22.0), description, false);
    let width = row.width();
    row.draw_text_centred(width - 64.0, 11.0, 20.0, "→", theme::regular_font(theme::LABEL), row.colours.muted_text);
    (row, width - 76.0, width - 2.0)
}

impl StudyPicker<'_> {
    /// Shows the die of `study` and the likely level of each unreached status, without and with `level_choices`.
    pub(super) fn show_upgrade(&self, ui: &mut Ui, study: &StudyName, level_choices: &LevelChoices) {
        let forecaster = self.forecaster;
        let [(old_gain, old_forecast), (new_gain, new_forecast)] =
            [LevelChoices::new(level_choices.level), level_choices.clone()].map(|level_choices| {
                let level = level_choices.level;
                let choices = forecaster.merge_plan(&self.other_choices.with_level(level_choices));
                (
                    forecaster.get_gain(study, &choices.filter_up_to(level)),
                    forecaster.forecast_study(study, &choices, forecaster.class_rules.max_level()),
                )
            });
        let font = || theme::regular_font(theme::LABEL);
        ui.scope(|ui| {
            ui.spacing_mut().item_spacing.y = 1.0;
            show_die_comparison(ui, [old_gain, new_gain]);
            let reached_status = forecaster.rules.knowledge.thresholds.get_status(forecaster.points(study));
            for status in Status::EARNED.into_iter().filter(|status| *status > reached_status) {
                let [old_level, new_level] = [&old_forecast, &new_forecast]
                    .map(|forecast| format_likely_level(forecaster, study, forecast, status));
                let (row, before_x, after_x) =
                    allocate_upgrade_row(ui, &format!("{}: {new_level} instead of {old_level}", status.title()));
                row.draw_pips(0.0, 11.0, status);
                row.draw_text(48.0, 11.0, before_x - 98.0, &status.title(), font(), row.colours.text);
                row.draw_text_right(before_x, 11.0, &old_level, font(), row.colours.muted_text);
                let colour = if new_level == old_level { row.colours.muted_text } else { row.colours.success };
                row.draw_text_right(after_x, 11.0, &new_level, theme::bold_font(theme::LABEL), colour);
            }
        });
        show_hint(ui, "When each status becomes more likely than not.");
    }
}
