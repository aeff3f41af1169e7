//! A plain list of dice, each with its name and value.

use egui::{Ui, vec2};

use super::input::{DiceInput, DieStyle, format_roll_name};
use crate::app::theme;
use crate::app::widgets::{Canvas, DieEmphasis, show_columns};
use crate::base::text;
use crate::dice::{DiceTray, RollRequest, SeededRng};

const ROW_HEIGHT: f32 = 34.0;
const MAX_COLUMN_WIDTH: f32 = 420.0;

fn show_die_row(ui: &mut Ui, input: &mut DiceInput<'_>, request: &RollRequest) {
    let name = format_roll_name(request);
    let value = request.roll.map(|roll| format!("= {}", text::format_number(roll.value())));
    // A blank die takes its accessible name from its field.
    let description = value.as_ref().map(|value| format!("{name} {value}")).unwrap_or_default();
    let row = Canvas::new_graphic(ui, vec2(ui.available_width(), ROW_HEIGHT), &description, false);
    let (width, y, colours) = (row.width(), ROW_HEIGHT / 2.0, row.colours);
    row.draw_text(0.0, y, width - 146.0, &name, theme::regular_font(theme::BODY), colours.text);
    input.show_die(ui, &row, width - 122.0, request, DieStyle { size: 30.0, emphasis: DieEmphasis::Medium });
    if !request.dice.is_flat() {
        let font = theme::regular_font(theme::SMALL);
        row.draw_text(width - 100.0, y, 56.0, &request.dice.to_string(), font, colours.muted_text);
    }
    if let Some(value) = value.filter(|_| super::is_revealed(ui.ctx(), request)) {
        row.draw_text_right(width, y, &value, theme::bold_font(theme::BODY), colours.text);
    }
}

/// Shows the dice from the tray's last run that match `filter`.
pub fn show_dice_rows(ui: &mut Ui, tray: &mut DiceTray, rng: &mut SeededRng, filter: impl Fn(&RollRequest) -> bool) {
    let requests: Vec<RollRequest> = tray.requests().iter().filter(|request| filter(request)).cloned().collect();
    if requests.is_empty() {
        return;
    }
    let mut input = DiceInput::new(ui, tray, rng, &Vec::from_iter(&requests));
    let header = Canvas::new_graphic(ui, vec2(ui.available_width(), 24.0), "", false);
    let hint = if requests.iter().any(|request| request.roll.is_none()) {
        input.show_typing_button(ui, &header);
        (118.0, "or click a die to roll it.")
    } else {
        (0.0, "To change a die, click it, then type the roll or press R.")
    };
    let font = theme::regular_font(theme::LABEL);
    header.draw_text(hint.0, 12.0, header.width() - hint.0, hint.1, font, header.colours.muted_text);
    let column_count = if ui.available_width() >= 640.0 && requests.len() > 6 { 2 } else { 1 };
    let width = if column_count == 1 { ui.available_width().min(MAX_COLUMN_WIDTH) } else { 0.0 };
    show_columns(ui, &vec![width; column_count], |ui, column_index| {
        ui.spacing_mut().item_spacing.y = 0.0;
        for request in requests.chunks(requests.len().div_ceil(column_count)).nth(column_index).unwrap_or_default() {
            show_die_row(ui, &mut input, request);
        }
    });
}
