//! The Rolls panel: the most recent rolls, a field for any dice, and a modifier for the next roll.

use std::collections::VecDeque;

use egui::{Context, Key, Ui, vec2};

use crate::app::action::ViewContext;
use crate::app::theme;
use crate::app::widgets::{self, Animation, Canvas, Die, DieEmphasis, NumberField};
use crate::base::text;
use crate::character::{CharacterRoller, CharacterView, RollReport};
use crate::dice::DiceExpression;

const MAX_ENTRIES: usize = 30;
const MAX_MODIFIER: i64 = 999;
const TUMBLE_STAGGER_SECONDS: f32 = 0.03;
/// The height of the most recent roll, and so the least height of the list.
pub const LATEST_ROW_HEIGHT: f32 = 42.0;
pub const EARLIER_ROW_HEIGHT: f32 = 26.0;

/// One character's recent rolls. They are not saved.
#[derive(Default)]
pub struct RollLog {
    /// The most recent first.
    entries: VecDeque<RollReport>,
    roll_count: u64,
    expression: String,
    /// Applies to the next roll only. A lasting modifier is an effect.
    situational_modifier: Option<i64>,
}

fn get_animation() -> Animation {
    Animation::new("latest roll")
}

fn format_report(report: &RollReport) -> String {
    let total = text::format_number(report.total);
    format!("{}. Total {total}. {}", report.verdict, report.explanation).trim_end().to_owned()
}

/// Draws as many of the dice as fit in half of `row`, then a count of the others. Returns the x of the right edge.
fn draw_dice(row: &Canvas, report: &RollReport, is_latest: bool) -> f32 {
    let (size, emphasis) = if is_latest { (32.0, DieEmphasis::High) } else { (22.0, DieEmphasis::Low) };
    let (pitch, centre_y) = (size + 3.0, row.response.rect.height() / 2.0);
    let visible_count = ((row.width() * 0.45 / pitch) as usize).min(report.faces.len());
    for (index, die_face) in report.faces.iter().take(visible_count).enumerate() {
        let die = Die::new(die_face.sides, Some(die_face.face)).with_size(size).with_emphasis(emphasis);
        let animation = get_animation().with_delay(TUMBLE_STAGGER_SECONDS * index as f32);
        let die = if is_latest { die.with_tumble(animation) } else { die };
        die.draw(row, pitch * index as f32 + size / 2.0, centre_y);
    }
    let right_x = pitch * visible_count as f32;
    match report.faces.len() - visible_count {
        0 => right_x,
        hidden_count => {
            let (label, font) = (format!("{hidden_count} more"), theme::regular_font(theme::EXTRA_SMALL));
            right_x + row.draw_text(right_x, centre_y, 60.0, &label, font, row.colours.muted_text)
        }
    }
}

fn show_entry(ui: &mut Ui, report: &RollReport, is_latest: bool) {
    let (height, description) = (if is_latest { LATEST_ROW_HEIGHT } else { EARLIER_ROW_HEIGHT }, format_report(report));
    let row = Canvas::new_graphic(ui, vec2(ui.available_width(), height), &description, false);
    let (colours, centre_y, total) = (row.colours, height / 2.0, text::format_number(report.total));
    let total_x = draw_dice(&row, report, is_latest) + 6.0;
    let total_font = theme::bold_font(if is_latest { theme::STAT_VALUE } else { theme::LABEL });
    let x = total_x + row.draw_text(total_x, centre_y, 90.0, &total, total_font, colours.text) + 9.0;
    let (width, detail_font) = (row.width() - x, theme::regular_font(theme::SMALL));
    if is_latest {
        let verdict_y = if report.explanation.is_empty() { centre_y } else { centre_y - 8.0 };
        row.draw_text(x, verdict_y, width, &report.verdict, theme::bold_font(theme::BODY), colours.text);
        row.draw_text(x, centre_y + 9.0, width, &report.explanation, detail_font, colours.muted_text);
    } else {
        row.draw_text(x, centre_y, width, &report.verdict, detail_font, colours.muted_text);
    }
    row.response.on_hover_text(description);
}

impl RollLog {
    /// Adds `report`, tumbles its dice and announces it.
    pub fn push(&mut self, context: &Context, report: RollReport) {
        widgets::announce(context, format_report(&report));
        get_animation().start(context);
        context.request_repaint();
        self.entries.push_front(report);
        self.entries.truncate(MAX_ENTRIES);
        self.roll_count += 1;
    }

    /// Makes a roll with `make_roll`, which consumes the situational modifier, and adds the result.
    pub fn roll(
        &mut self,
        ui: &Ui,
        cx: &mut ViewContext<'_>,
        view: &CharacterView<'_>,
        make_roll: impl FnOnce(CharacterRoller<'_>) -> RollReport,
    ) {
        let report = make_roll(CharacterRoller::new(view, cx.rng, self.situational_modifier.take().unwrap_or(0)));
        self.push(ui.ctx(), report);
    }

    /// Shows the fields for the situational modifier and for a free roll.
    fn show_inputs(&mut self, ui: &mut Ui, cx: &mut ViewContext<'_>, view: &CharacterView<'_>) {
        widgets::show_hint(ui, "Next roll");
        let modifier_field = ui.scope(|ui| {
            NumberField::new("Modifier for the next roll", -MAX_MODIFIER..=MAX_MODIFIER)
                .with_live_update()
                .with_placeholder("±0")
                .with_width(44.0)
                .show_optional(ui, &mut self.situational_modifier);
        });
        modifier_field
            .response
            .on_hover_text("Added to your next roll. For a check, it is added to the score instead.");
        // The field shows its own error, which must not disable the hit point buttons.
        drop(widgets::take_field_error(ui.ctx()));
        let field = widgets::show_text_input(ui, "Dice to roll", "2d6+1…", 88.0, &mut self.expression);
        let is_submitted = field.lost_focus() && ui.input(|input| input.key_pressed(Key::Enter));
        if is_submitted {
            field.request_focus();
        }
        let button = ui.add_enabled(!self.expression.trim().is_empty(), egui::Button::new("Roll"));
        if button.clicked() || is_submitted && !self.expression.trim().is_empty() {
            match self.expression.parse::<DiceExpression>() {
                Ok(expression) => self.roll(ui, cx, view, |roller| roller.roll_expression(&expression)),
                Err(error) => cx.send(error),
            }
        }
    }

    /// Shows the panel with a list `list_height` high, so that a roll causes no layout shift.
    pub fn ui(&mut self, ui: &mut Ui, cx: &mut ViewContext<'_>, view: &CharacterView<'_>, list_height: f32) {
        const INPUTS_WIDTH: f32 = 246.0;
        super::show_panel_with_controls(ui, "Rolls", INPUTS_WIDTH, |ui, part| match part {
            super::PanelPart::Controls => self.show_inputs(ui, cx, view),
            super::PanelPart::Body => {
                let top = ui.cursor().top();
                // A new ID scrolls back to the most recent roll.
                widgets::show_bounded_scroll_area(ui, ("rolls", self.roll_count), list_height, |ui| {
                    ui.spacing_mut().item_spacing.y = 0.0;
                    if self.entries.is_empty() {
                        ui.add_space(10.0);
                        widgets::show_hint(ui, "Click an attack, its damage, a save or a score to roll it.");
                    }
                    for (index, report) in self.entries.iter().enumerate() {
                        show_entry(ui, report, index == 0);
                    }
                });
                ui.expand_to_include_y(top + list_height);
            }
        });
    }
}
