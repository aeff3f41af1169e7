//! The honour gauge and a generic progress bar.

use egui::{Shape, Stroke, Ui, vec2};

use crate::app::theme;
use crate::app::widgets::{Canvas, show_hint};
use crate::base::{Honour, text};
use crate::character::{CharacterView, HonourAtLevel, compute_band_thresholds};
use crate::rules::{HonourBand, HonourRules};

/// Describes how honour is gained and lost under the current rules.
pub fn describe_honour_rules(view: &CharacterView<'_>) -> String {
    let training = &view.rules.training;
    let school_text = if view.toggles.training {
        format!(
            " A failed course costs {}, and a further week at school {}.",
            training.honour_cost_per_failure, training.honour_cost_per_week
        )
    } else {
        String::new()
    };
    format!(
        "The GM gives honour for brave and worthy deeds, and takes it for shameful ones. Each new level brings some, so levelling up never lowers your band.{school_text} A shift of alignment costs a large part of it."
    )
}

/// Shows honour on a scale of its bands, with the effects of the great and dishonourable bands.
pub fn show_honour_gauge(ui: &mut Ui, rules: &HonourRules, honour_at_level: HonourAtLevel) {
    const BAND_EDGE_FRACTIONS: [f32; 5] = [0.0, 0.26, 0.58, 0.78, 1.0];
    let ([average, great, above_great], band) =
        (compute_band_thresholds(rules, honour_at_level.level), honour_at_level.band(rules));
    let band_starts =
        [Honour::ZERO, average, great, above_great, above_great.max(honour_at_level.honour) + Honour::new(5)];
    let bands = [HonourBand::Dishonourable, HonourBand::Average, HonourBand::Great, HonourBand::AboveGreat];
    let format_range = |index: usize| {
        if index == 3 {
            format!("{above_great} and up")
        } else {
            format!("{} to {}", band_starts[index], band_starts[index + 1] - Honour::new(1))
        }
    };
    let ranges = text::join(
        bands.iter().enumerate().map(|(index, band)| format!("{} {}", band.as_str(), format_range(index))),
        "; ",
    );
    let gauge = Canvas::new_graphic(
        ui,
        vec2(ui.available_width(), 72.0),
        &format!("Honour {}, {}. Bands: {ranges}.", honour_at_level.honour, band.as_str()),
        false,
    );
    let (colours, width) = (gauge.colours, gauge.width());
    for (index, scale_band) in bands.into_iter().enumerate() {
        let (start_x, end_x) = (BAND_EDGE_FRACTIONS[index] * width, BAND_EDGE_FRACTIONS[index + 1] * width);
        let fill = match scale_band {
            HonourBand::Dishonourable => colours.accent.gamma_multiply(0.55),
            HonourBand::Great => colours.success,
            HonourBand::Average | HonourBand::AboveGreat => colours.track,
        };
        gauge.fill_rect(start_x + 1.0, 24.0, vec2(end_x - start_x - 2.0, 12.0), 3.0, fill);
        let (font, colour) = if scale_band == band {
            (theme::bold_font(theme::SMALL), colours.text)
        } else {
            (theme::regular_font(theme::SMALL), colours.muted_text)
        };
        gauge.draw_text_centred(
            f32::midpoint(start_x, end_x),
            47.0,
            end_x - start_x + 8.0,
            &text::capitalise_first(scale_band.as_str()),
            font,
            colour,
        );
        gauge.draw_text_centred(
            f32::midpoint(start_x, end_x),
            62.0,
            end_x - start_x,
            &format_range(index),
            theme::regular_font(theme::EXTRA_SMALL),
            colours.muted_text,
        );
        if scale_band == band {
            let fraction = ((honour_at_level.honour - band_starts[index]).get() as f32 + 0.5)
                / (band_starts[index + 1] - band_starts[index]).get().max(1) as f32;
            let x = (start_x + fraction * (end_x - start_x)).clamp(10.0, (width - 10.0).max(10.0));
            gauge.painter.add(Shape::convex_polygon(
                vec![gauge.to_screen(x - 5.0, 17.0), gauge.to_screen(x + 5.0, 17.0), gauge.to_screen(x, 25.0)],
                colours.text,
                Stroke::NONE,
            ));
            gauge.draw_text_centred(
                x,
                8.0,
                90.0,
                &honour_at_level.honour.to_string(),
                theme::bold_font(theme::BODY),
                colours.text,
            );
        }
    }
    for band in [HonourBand::Great, HonourBand::Dishonourable] {
        show_hint(
            ui,
            format!("{}: {}.", text::capitalise_first(band.as_str()), rules.get_effects(band).format_summary()),
        );
    }
}

/// Shows a bar filled to `fraction` (0 to 1), with labelled `markers` along it.
pub fn show_progress_bar(ui: &mut Ui, description: &str, fraction: f32, markers: &[(f32, String)]) {
    let bar = Canvas::new_graphic(ui, vec2(ui.available_width(), 34.0), description, false);
    let width = bar.width();
    bar.fill_rect(0.0, 2.0, vec2(width, 12.0), 4.0, bar.colours.track);
    bar.fill_rect(0.0, 2.0, vec2(width * fraction.clamp(0.0, 1.0), 12.0), 4.0, bar.colours.success);
    for (position, label) in markers {
        let (font, colour) = (theme::regular_font(theme::SMALL), bar.colours.muted_text);
        match position {
            ..=0.0 => bar.draw_text(0.0, 26.0, width / 2.0, label, font, colour),
            1.0.. => bar.draw_text_right(width, 26.0, label, font, colour),
            _ => {
                bar.draw_line((position * width, 0.0), (position * width, 16.0), 1.0, colour);
                bar.draw_text_centred(position * width, 26.0, width / 2.0, label, font, colour)
            }
        };
    }
}
