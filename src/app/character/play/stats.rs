//! Saving throws and ability checks, as rows of stat cells.

use std::fmt::Display;

use egui::{Response, Role, Ui, vec2};

use super::{PanelPart, RollLog, build_small_button, show_panel_with_controls};
use crate::app::action::ViewContext;
use crate::app::theme;
use crate::app::widgets::{self, Canvas};
use crate::base::text;
use crate::character::{AbilityStats, CharacterView, TotalKind};

/// A stat in large type, with a label above and a note below.
pub struct StatCell<'a> {
    label: &'a str,
    value: String,
    /// Shown in small type after the value.
    suffix: &'a str,
    note: &'a str,
    /// How much better effects make the value than its permanent one. It selects the colour.
    temporary_gain: i64,
}

impl<'a> StatCell<'a> {
    pub fn new(label: &'a str, value: impl Display, note: &'a str) -> Self {
        Self { label, value: value.to_string(), suffix: "", note, temporary_gain: 0 }
    }

    pub fn with_suffix(self, suffix: &'a str) -> Self {
        Self { suffix, ..self }
    }

    pub fn with_temporary_gain(self, temporary_gain: i64) -> Self {
        Self { temporary_gain, ..self }
    }

    fn compute_size(&self, width: f32) -> egui::Vec2 {
        vec2(width, if self.note.is_empty() { 44.0 } else { 60.0 })
    }

    /// Draws the value and its suffix, centred together. A value that is too wide is drawn smaller.
    fn draw_value(&self, canvas: &Canvas) {
        let (colours, suffix_font) = (canvas.colours, theme::regular_font(theme::SMALL));
        let measure = |text: &str, font| canvas.painter.layout_no_wrap(text.to_owned(), font, colours.text).size().x;
        let suffix_width = measure(self.suffix, suffix_font.clone());
        let max_width = canvas.width() - suffix_width - 2.0;
        let is_wide = measure(&self.value, theme::bold_font(theme::STAT_VALUE)) > max_width;
        let font = theme::bold_font(if is_wide { theme::BODY } else { theme::STAT_VALUE });
        let value_width = measure(&self.value, font.clone()).min(max_width);
        let x = (canvas.width() - value_width - suffix_width) / 2.0;
        let colour = match self.temporary_gain {
            0 => colours.text,
            1.. => colours.success,
            _ => colours.accent,
        };
        canvas.draw_text(x, 30.0, max_width + 1.0, &self.value, font, colour);
        let suffix_y = if is_wide { 31.0 } else { 33.5 };
        canvas.draw_text(x + value_width, suffix_y, suffix_width + 2.0, self.suffix, suffix_font, colours.muted_text);
    }

    fn paint(&self, canvas: Canvas) -> Response {
        let (centre_x, width, colours) = (canvas.width() / 2.0, canvas.width() - 2.0, canvas.colours);
        canvas.draw_highlight(false, colours.selection);
        let (label_font, note_font) = (theme::bold_font(theme::EXTRA_SMALL), theme::regular_font(theme::EXTRA_SMALL));
        canvas.draw_text_centred(centre_x, 9.0, width, &self.label.to_uppercase(), label_font, colours.muted_text);
        self.draw_value(&canvas);
        canvas.draw_text_centred(centre_x, 51.0, width, self.note, note_font, colours.muted_text);
        canvas.response
    }

    /// Shows the cell as a focusable, non-clickable label.
    pub fn show_label(&self, ui: &mut Ui, width: f32) -> Response {
        let name = format!("{} {}{} {}", self.label, self.value, self.suffix, self.note);
        self.paint(Canvas::new_graphic(ui, self.compute_size(width), name.trim(), true))
    }

    /// Shows the cell as a button.
    pub fn show_button(&self, ui: &mut Ui, width: f32, name: &str) -> Response {
        self.paint(Canvas::new_button(ui, self.compute_size(width), Role::Button, name, false))
    }
}

/// Calls `body` with each item and its share of the width.
fn distribute_evenly<T>(ui: &mut Ui, items: impl ExactSizeIterator<Item = T>, mut body: impl FnMut(&mut Ui, T, f32)) {
    let width = (ui.available_width() / items.len().max(1) as f32).floor();
    ui.horizontal(|ui| {
        ui.spacing_mut().item_spacing.x = 0.0;
        for item in items {
            body(ui, item, width);
        }
    });
}

pub fn show_saves(ui: &mut Ui, cx: &mut ViewContext<'_>, view: &CharacterView<'_>, log: &mut RollLog) {
    let saves = view.saves().into_iter().zip(view.without_effects().saves());
    distribute_evenly(ui, saves, |ui, (save, permanent_save), width| {
        let (label, target) = (save.save.label(), &save.target);
        let cell = StatCell::new(label, target, "").with_temporary_gain(permanent_save.target.value - target.value);
        let button = cell.show_button(ui, width, &format!("{label} save {target}"));
        widgets::show_tooltip(&button, |ui| {
            ui.label(format!("Roll this or more on a d20 to resist {}.", save.save.threat_description()));
            widgets::show_terms(ui, &target.terms);
        });
        if button.clicked() {
            log.roll(ui, cx, view, |roller| roller.roll_save(&save));
        }
    });
}

fn show_ability_tooltip(ui: &mut Ui, view: &CharacterView<'_>, stats: &AbilityStats) {
    widgets::show_bold(ui, format!("{} {}", stats.ability.name(), stats.score));
    ui.label(format!("A check passes on a d20 of {} or less.", stats.score.base()));
    if !stats.score_modifier.terms.is_empty() {
        ui.label(format!("It includes {}.", stats.score_modifier.format_as_modifiers()));
    }
    for adjustment in &stats.adjustments {
        let stat_value = &adjustment.stat_value;
        let terms = if stat_value.terms.len() > 1 { stat_value.format_breakdown() } else { String::new() };
        ui.label(text::capitalise_first(&text::join_with_dots([adjustment.format_summary(), terms])));
    }
    widgets::show_hint(ui, "The number after the slash is the percentile: over 100, the score rises. In hundredths:");
    widgets::show_terms(ui, &view.character.journal.explain_total(TotalKind::Score(stats.ability)));
}

fn show_abilities(ui: &mut Ui, cx: &mut ViewContext<'_>, view: &CharacterView<'_>, log: &mut RollLog) {
    let abilities = view.abilities().into_iter().zip(view.without_effects().abilities());
    distribute_evenly(ui, abilities, |ui, (stats, permanent_stats), width| {
        let percentile = format!("/{:02}", stats.score.percentile());
        let temporary_gain = stats.score.base() - permanent_stats.score.base();
        let cell = StatCell::new(stats.ability.code(), stats.score.base(), "").with_suffix(&percentile);
        let name = format!("{} check {}", stats.ability.name(), stats.score);
        let button = cell.with_temporary_gain(temporary_gain).show_button(ui, width, &name);
        widgets::show_tooltip(&button, |ui| show_ability_tooltip(ui, view, &stats));
        if button.clicked() {
            log.roll(ui, cx, view, |roller| roller.roll_ability_check(stats.ability));
        }
    });
}

pub fn show_checks(ui: &mut Ui, cx: &mut ViewContext<'_>, view: &CharacterView<'_>, log: &mut RollLog) {
    const BUTTON_WIDTH: f32 = 72.0;
    show_panel_with_controls(ui, "Checks", 2.0 * BUTTON_WIDTH + 6.0, |ui, part| match part {
        PanelPart::Body => show_abilities(ui, cx, view, log),
        PanelPart::Controls => {
            let show_button = |ui: &mut Ui, label: &str, tooltip: &str| {
                ui.add(build_small_button(label).min_size(vec2(BUTTON_WIDTH, 0.0))).on_hover_text(tooltip).clicked()
            };
            if show_button(ui, "Initiative", "Roll for your side. The lower side acts first.") {
                log.roll(ui, cx, view, |roller| roller.roll_initiative());
            }
            if show_button(ui, "Surprise", "Roll to see whether your side is surprised.") {
                log.roll(ui, cx, view, |roller| roller.roll_surprise());
            }
        }
    });
}
