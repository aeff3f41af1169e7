//! Text styles, buttons, and stats with explanatory tooltips.

use std::sync::Arc;

use egui::{Button, Color32, Galley, Label, Painter, Popup, PopupKind, Response, RichText, Stroke, Ui, vec2};

use super::Canvas;
use crate::app::theme::{self, colours};
use crate::base::{Money, text};
use crate::character::Term;

fn show_headline(ui: &mut Ui, text: &str, size: f32) {
    let truncated_text: String = text.chars().take(200).collect();
    ui.add(Label::new(theme::layout_text(&truncated_text, theme::heading_font(size), colours(ui).text)).truncate());
}

/// Lays out `name` in the body font. If it is wider than `width`, it is set smaller, and wraps.
pub fn layout_name(painter: &Painter, name: &str, is_bold: bool, width: f32) -> Arc<Galley> {
    let get_font = if is_bold { theme::bold_font } else { theme::regular_font };
    let layout = |size: f32| painter.layout(name.to_owned(), get_font(size), Color32::PLACEHOLDER, width);
    Some(layout(theme::BODY)).filter(|galley| galley.rows.len() == 1).unwrap_or_else(|| layout(theme::SMALL))
}

/// Shows a screen's title.
pub fn show_title(ui: &mut Ui, text: &str) {
    show_headline(ui, text, theme::TITLE);
}

/// Shows the heading of a section or a form.
pub fn show_heading(ui: &mut Ui, text: &str) {
    show_headline(ui, text, theme::HEADING);
}

pub fn show_caption(ui: &mut Ui, text: &str) {
    ui.label(
        RichText::new(text.to_uppercase())
            .font(theme::bold_font(theme::EXTRA_SMALL))
            .color(colours(ui).muted_text)
            .extra_letter_spacing(0.5),
    );
}

pub fn show_bold(ui: &mut Ui, text: impl Into<String>) -> Response {
    ui.label(RichText::new(text).font(theme::bold_font(theme::BODY)))
}

pub fn show_muted(ui: &mut Ui, text: impl Into<String>) {
    ui.label(RichText::new(text).color(colours(ui).muted_text));
}

/// Shows small, muted help text.
pub fn show_hint(ui: &mut Ui, text: impl Into<String>) {
    ui.label(RichText::new(text).font(theme::regular_font(theme::LABEL)).color(colours(ui).muted_text));
}

/// Shows a non-blocking warning.
pub fn show_warning(ui: &mut Ui, text: impl Into<String>) {
    ui.label(RichText::new(text).color(colours(ui).warning));
}

/// Shows an error message, which a screen reader announces when it appears.
pub fn show_error(ui: &mut Ui, text: impl std::fmt::Display) {
    super::announce_on_appear(ui, &text.to_string());
    ui.add(
        Label::new(RichText::new(text.to_string()).font(theme::regular_font(theme::LABEL)).color(colours(ui).accent))
            .wrap(),
    );
}

/// Shows the button for a screen's primary action.
pub fn show_primary_button(ui: &mut Ui, text: &str, is_enabled: bool) -> Response {
    show_wide_primary_button(ui, text, is_enabled, 0.0)
}

/// Shows a primary button at least `min_width` wide, so that adjacent buttons do not move when its label changes.
pub fn show_wide_primary_button(ui: &mut Ui, text: &str, is_enabled: bool, min_width: f32) -> Response {
    let colours = colours(ui);
    let button = Button::new(RichText::new(text).font(theme::bold_font(theme::BODY)).color(colours.on_accent));
    let button = button.min_size(vec2(min_width, 0.0));
    ui.add_enabled(is_enabled, button.fill(colours.accent).stroke(Stroke::new(1.0, colours.accent)))
}

/// Shows a small button that displays `icon`, with `name` as its tooltip and accessible name. Returns whether it was
/// clicked.
pub fn show_icon_button(ui: &mut Ui, icon: &str, name: &str) -> bool {
    let button = ui.scope(|ui| {
        ui.spacing_mut().button_padding = vec2(7.0, 2.0);
        ui.add(Button::new(RichText::new(icon).font(theme::regular_font(theme::LABEL))).frame_when_inactive(false))
    });
    let is_enabled = ui.is_enabled();
    button.inner.widget_info(|| egui::WidgetInfo::labeled(egui::Role::Button, is_enabled, name));
    button.inner.on_hover_text(name).clicked()
}

/// Shows `body` as a tooltip on hover or keyboard focus.
pub fn show_tooltip(response: &Response, body: impl FnOnce(&mut Ui)) {
    let body = |ui: &mut Ui| {
        ui.set_max_width(ui.spacing().tooltip_width);
        ui.spacing_mut().item_spacing.y = 3.0;
        body(ui);
    };
    if super::accessibility::should_show_focus_tooltip(response) {
        let layer = super::accessibility::get_tooltip_layer(response.id);
        Popup::from_response(response).id(layer.id).kind(PopupKind::Tooltip).interactable(false).show(body);
    } else {
        response.clone().on_hover_ui(body);
    }
}

/// Shows the terms of a total and their sum. In a long list, the earlier terms are merged into one row.
pub fn show_terms(ui: &mut Ui, terms: &[Term]) {
    show_terms_with(ui, terms, text::format_signed, text::format_number);
}

/// Like [`show_terms`], for amounts in copper.
pub fn show_money_terms(ui: &mut Ui, terms: &[Term]) {
    show_terms_with(ui, terms, |copper| Money::new(copper).format_signed(), |copper| Money::new(copper).to_string());
}

fn show_terms_with(ui: &mut Ui, terms: &[Term], format_term: fn(i64) -> String, format_total: fn(i64) -> String) {
    const MAX_TERMS: usize = 14;
    let (earlier_terms, latest_terms) = terms.split_at(terms.len().saturating_sub(MAX_TERMS));
    let sum = |terms: &[Term]| terms.iter().fold(0i64, |sum, term| sum.saturating_add(term.amount));
    let earlier_terms = (!earlier_terms.is_empty())
        .then(|| Term::new(text::format_plural(earlier_terms.len(), "earlier term"), sum(earlier_terms)));
    let width = ui.available_width().min(640.0);
    let mut row = |label: &str, amount: String, font: egui::FontId| {
        let row = Canvas::new_graphic(ui, vec2(width, 16.0), &format!("{label}: {amount}"), false);
        let amount_width = row.draw_text_right(width, 8.0, &amount, font.clone(), row.colours.text);
        row.draw_text(0.0, 8.0, width - amount_width - 10.0, label, font, row.colours.text);
    };
    for term in earlier_terms.iter().chain(latest_terms) {
        row(&term.label, format_term(term.amount), theme::regular_font(theme::LABEL));
    }
    row("Total", format_total(sum(terms)), theme::bold_font(theme::LABEL));
}

/// A labelled stat.
pub struct StatTile<'a> {
    pub label: &'a str,
    pub value: String,
    /// Shown in small type after the value.
    pub suffix: String,
    pub notes: Vec<String>,
    pub tooltip: Box<dyn Fn(&mut Ui) + 'a>,
}

impl<'a> StatTile<'a> {
    pub fn new(label: &'a str, value: impl std::fmt::Display, note: &str, tooltip: impl Fn(&mut Ui) + 'a) -> Self {
        Self {
            label,
            value: value.to_string(),
            suffix: String::new(),
            notes: vec![note.to_owned()],
            tooltip: Box::new(tooltip),
        }
    }

    /// Creates a tile whose tooltip is `tooltip_text`.
    pub fn with_text_tooltip(label: &'a str, value: impl std::fmt::Display, note: &str, tooltip_text: String) -> Self {
        Self::new(label, value, note, move |ui| drop(ui.label(&tooltip_text)))
    }

    pub fn show_row(ui: &mut Ui, tiles: &[Self]) {
        let height = 54.0 + 14.0 * tiles.iter().map(|tile| tile.notes.len()).max().unwrap_or(0) as f32;
        let width = (ui.available_width() + 6.0) / tiles.len() as f32 - 6.0;
        ui.horizontal(|ui| {
            ui.spacing_mut().item_spacing.x = 6.0;
            for Self { label, value, suffix, notes, tooltip } in tiles {
                let tile = Canvas::new_graphic(
                    ui,
                    vec2(width.floor(), height),
                    &format!("{label} {value}{suffix} {}", notes.join(", ")),
                    true,
                );
                let (centre_x, inner_width, colours) = (width / 2.0, width - 6.0, tile.colours);
                tile.draw_card_frame(false);
                tile.draw_text_centred(
                    centre_x,
                    14.0,
                    inner_width,
                    &label.to_uppercase(),
                    theme::bold_font(theme::CAPTION),
                    colours.muted_text,
                );
                let shift = 3.2 * suffix.len() as f32;
                let value_width = tile.draw_text_centred(
                    centre_x - shift,
                    36.0,
                    inner_width,
                    value,
                    theme::bold_font(theme::STAT_VALUE),
                    colours.text,
                );
                tile.draw_text(
                    centre_x - shift + value_width / 2.0 + 1.0,
                    39.5,
                    inner_width,
                    suffix,
                    theme::regular_font(theme::SMALL),
                    colours.muted_text,
                );
                for (line_index, note) in notes.iter().enumerate() {
                    tile.draw_text_centred(
                        centre_x,
                        56.0 + 14.0 * line_index as f32,
                        inner_width,
                        note,
                        theme::regular_font(theme::EXTRA_SMALL),
                        colours.muted_text,
                    );
                }
                show_tooltip(&tile.response, tooltip);
            }
        });
    }
}
