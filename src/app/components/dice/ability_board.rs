//! The ability dice of a level-up, with a bar for each percentile that grows as they are rolled.

use egui::{Ui, vec2};

use super::growth::{BarSpan, draw_change, draw_row_highlight};
use super::input::{DiceInput, DieStyle, get_animated_value, is_revealed};
use crate::app::theme;
use crate::app::widgets::{self, Canvas, DieEmphasis};
use crate::character::CharacterView;
use crate::dice::{DiceTray, RollKind, RollRequest, SeededRng};
use crate::rules::{Ability, Score};

const ROW_HEIGHT: f32 = 50.0;
const NAME_WIDTH: f32 = 128.0;
/// The width of a die and its notation.
const DIE_PITCH: f32 = 88.0;
const RESULT_WIDTH: f32 = 200.0;

fn show_ability_row(
    ui: &mut Ui,
    input: &mut DiceInput<'_>,
    requests: &[&RollRequest],
    [old, new]: [Score; 2],
    bar: BarSpan,
) {
    let Some(name) = requests.first().map(|request| &request.name) else { return };
    let is_rolled = requests.iter().all(|request| request.roll.is_some());
    let description = if is_rolled { format!("{name}: from {old} to {new}") } else { String::new() };
    let row = Canvas::new_graphic(ui, vec2(ui.available_width(), ROW_HEIGHT), &description, false);
    let (y, colours, result_x) = (ROW_HEIGHT / 2.0, row.colours, bar.get_x(1.0) + 122.0);
    let is_visible = requests.iter().all(|request| is_revealed(ui.ctx(), request));
    if is_visible && new.base() > old.base() {
        draw_row_highlight(&row);
        let (title, font) = (format!("▲ Now {}", new.base()), theme::bold_font(theme::SMALL));
        row.draw_text(result_x + 10.0, y, 80.0, &title, font, colours.warning);
    }
    row.draw_text(0.0, y, NAME_WIDTH, name, theme::bold_font(theme::BODY), colours.text);
    if is_visible {
        bar.draw_percentile(&row, [old, new]);
    } else {
        let (old_percentile, context) = (old.percentile() as f32, ui.ctx());
        let gain: f32 = requests.iter().map(|request| get_animated_value(context, request)).sum();
        bar.draw_fill(&row, [old_percentile / 100.0, (old_percentile + gain) / 100.0], colours.success);
    }
    draw_change(&row, result_x, Some(old.to_string()), is_visible.then(|| new.to_string()));
    for request in requests {
        let (x, emphasis) = match request.kind {
            RollKind::Ability => (NAME_WIDTH + 18.0, DieEmphasis::Medium),
            _ => (NAME_WIDTH + DIE_PITCH + 18.0, DieEmphasis::Low),
        };
        input.show_die(ui, &row, x, request, DieStyle { size: 40.0, emphasis });
        row.draw_text(
            x + 25.0,
            y,
            44.0,
            &request.dice.to_string(),
            theme::regular_font(theme::SMALL),
            colours.muted_text,
        );
    }
}

/// Shows the ability dice in `tray` as a card. `views` is the character before and after the level-up.
pub fn show_ability_board(ui: &mut Ui, tray: &mut DiceTray, rng: &mut SeededRng, views: [&CharacterView<'_>; 2]) {
    let mut requests = tray.requests().to_vec();
    requests.retain(|request| matches!(request.kind, RollKind::Ability | RollKind::AbilityHonour));
    let mut input = DiceInput::new(ui, tray, rng, &Vec::from_iter(&requests));
    let has_honour_die = requests.iter().any(|request| request.kind == RollKind::AbilityHonour);
    widgets::show_card(ui, |ui| {
        ui.spacing_mut().item_spacing.y = 0.0;
        let header = Canvas::new_graphic(ui, vec2(ui.available_width(), 28.0), "", false);
        let bar_x = NAME_WIDTH + DIE_PITCH * if has_honour_die { 2.0 } else { 1.0 };
        let bar = BarSpan { x: bar_x, width: header.width() - bar_x - RESULT_WIDTH };
        let honour_caption = if has_honour_die { "HONOUR" } else { "" };
        for (x, caption) in
            [(NAME_WIDTH, "CLASS"), (NAME_WIDTH + DIE_PITCH, honour_caption), (bar_x, "TO THE NEXT SCORE")]
        {
            header.draw_text(x, 14.0, 200.0, caption, theme::bold_font(theme::CAPTION), header.colours.muted_text);
        }
        if requests.iter().any(|request| request.roll.is_none()) {
            input.show_typing_button(ui, &header);
        }
        for ability in Ability::ALL {
            let row_requests: Vec<&RollRequest> =
                requests.iter().filter(|request| request.name == ability.name()).collect();
            show_ability_row(ui, &mut input, &row_requests, views.map(|view| view.scores()[ability]), bar);
        }
    });
}
