//! Lays out the summaries that cards, the compact list and the company sheet share.

use strum::VariantArray;

use super::summaries::{SpellSection, SummaryItem, Uses, list_notes};
use crate::character::{Character, CharacterView};
use crate::print::geometry::Point;
use crate::print::page::{Colour, Role};
use crate::print::row::{self, Row};
use crate::print::styles::{COMPACT, LABEL};
use crate::print::table::{self, Cell};
use crate::print::text_blocks;
use crate::print::typesetting::{self, Face, Span, Style};
use crate::rules::Save;

/// Formats `uses` as checkboxes that flow with text, in groups of five. The spent uses are last, and filled.
pub fn format_checkboxes(uses: Uses) -> String {
    /// A larger total is printed as a number with a write-in blank.
    const MAX_CHECKBOXES: usize = 120;
    if uses.total > MAX_CHECKBOXES {
        return format!("{} left, now ____", uses.remaining);
    }
    let mut checkboxes = String::new();
    for index in 0..uses.total {
        if index > 0 && index % 5 == 0 {
            checkboxes.push(' ');
        }
        checkboxes.push(if index < uses.remaining { '□' } else { '■' });
    }
    checkboxes
}

/// Formats any `uses` as checkboxes that stay on the line of the word after them.
pub fn format_checkbox_prefix(uses: Option<Uses>) -> String {
    uses.map(|uses| format_checkboxes(uses) + "\u{a0}").unwrap_or_default()
}

/// Lays out `items` as one paragraph, each with its checkboxes, its name in bold and its detail.
pub fn layout_items(items: &[SummaryItem], style: Style, width: f32) -> Vec<Row> {
    let mut texts: Vec<(Style, String)> = Vec::new();
    for (index, item) in items.iter().enumerate() {
        let separator = match items[..index].last() {
            None => "",
            Some(previous_item) if item.uses.is_some() || previous_item.detail.ends_with('.') => "  ",
            Some(_) => "\u{a0}· ",
        };
        let checkboxes = format_checkbox_prefix(item.uses);
        texts.extend([(style, format!("{separator}{checkboxes}")), (style.with_face(Face::Strong), item.name.clone())]);
        if !item.detail.is_empty() {
            texts.push((style, if item.name.is_empty() { item.detail.clone() } else { format!(" {}", item.detail) }));
        }
    }
    let spans: Vec<Span<'_>> = texts.iter().map(|(style, text)| (*style, text.as_str())).collect();
    text_blocks::layout_paragraph(&spans, width)
}

/// Lays out `title` in the accent colour, followed by a rule to the end of the line.
fn layout_ruled_title(title: &str, style: Style, width: f32) -> Row {
    const GAP: f32 = 4.0;
    const TOP_MARGIN: f32 = 1.5;
    let mut row = Row::new(TOP_MARGIN + text_blocks::line_height(style)).with_role(Role::Paragraph).keep_with_next();
    let baseline = TOP_MARGIN + text_blocks::baseline_offset(style);
    let line = typesetting::shrink_to_width(style.with_colour(Colour::Accent), title, width - GAP);
    let rule_start = row.draw_line(Point::new(0.0, baseline), line) + GAP;
    row.draw_rule(Point::new(rule_start, baseline - style.size() / 3.0), width - rule_start, Colour::LightGrey);
    row
}

/// Lays out `spell` as a paragraph whose checkbox is in a hanging indent.
fn layout_spell(spell: &SummaryItem, style: Style, width: f32) -> Vec<Row> {
    let (indent, detail) = (style.size() * 1.3, format!(" {}", spell.detail));
    let spans = [(style.with_face(Face::Strong), spell.name.as_str()), (style, &detail)];
    let mut rows: Vec<Row> =
        text_blocks::layout_wrapped(&spans, width - indent).into_iter().map(|row| row.indent(indent)).collect();
    if let Some(first_row) = rows.first_mut() {
        let mut checkbox_row = Row::new(first_row.height).with_role(Role::Paragraph);
        let checkbox = spell.uses.map(format_checkboxes).unwrap_or_default();
        checkbox_row.draw_text(Point::new(0.0, text_blocks::baseline_offset(style)), style, &checkbox);
        checkbox_row.draw_row(Point::ORIGIN, std::mem::take(first_row));
        *first_row = checkbox_row;
    }
    row::keep_together(&mut rows);
    rows
}

/// Lays out each of `sections` as its title and a paragraph for each spell.
pub fn layout_spells(sections: &[SpellSection], style: Style, width: f32) -> Vec<Row> {
    let mut rows = Vec::new();
    for section in sections {
        rows.push(layout_ruled_title(&section.title, style, width));
        rows.extend(section.spells.iter().flat_map(|spell| layout_spell(spell, style, width)));
    }
    rows
}

/// Lays out each of [`list_notes`] after its label.
pub fn layout_notes(character: &Character, style: Style, width: f32) -> Vec<Row> {
    let mut rows = Vec::new();
    for (label, text) in list_notes(character) {
        let (first_line, remaining_text) = text.split_once('\n').unwrap_or((text, ""));
        rows.extend(layout_items(&[SummaryItem::new(label, first_line)], style, width));
        rows.extend(text_blocks::layout_user_text(style, remaining_text, width));
    }
    rows
}

/// Builds a table cell with the labels of the six saves, each truncated to `char_count`.
pub fn build_save_labels_cell(width: f32, char_count: usize) -> Cell {
    let labels = Save::VARIANTS.iter().map(|save| save.label().to_uppercase().chars().take(char_count).collect());
    table::build_spaced_cell(LABEL, &labels.collect::<Vec<String>>(), width)
}

/// Builds a table cell with the six saving throws.
pub fn build_saves_cell(view: &CharacterView<'_>, width: f32) -> Cell {
    table::build_spaced_cell(
        COMPACT,
        &view.saves().iter().map(|save| save.target.to_string()).collect::<Vec<_>>(),
        width,
    )
}
