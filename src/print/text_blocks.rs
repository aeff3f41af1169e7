//! Text elements shared by layouts: titles, headings, paragraphs and write-in lines.

use super::bidi;
use super::geometry::Point;
use super::page::{Colour, Role};
use super::row::Row;
use super::styles::{BODY, CARD_NAME, HEADING, SMALL, TITLE};
use super::typesetting::{self, Lines, Span, Style};

pub const HEADING_HEIGHT: f32 = 22.5;
/// The distance between write-in lines.
pub const WRITE_IN_LINE_HEIGHT: f32 = 15.0;
/// The gap between paragraphs.
pub const PARAGRAPH_GAP: f32 = 3.0;

/// An inline write-in blank.
pub const BLANK: &str = "______________";

/// Returns the line height of `style`.
pub fn line_height(style: Style) -> f32 {
    style.size() * 1.32
}

/// Returns the offset of the baseline from the top of its row.
pub fn baseline_offset(style: Style) -> f32 {
    style.size() * 1.02
}

/// Returns one row for each of `lines`.
pub fn layout_lines(style: Style, lines: &Lines) -> Vec<Row> {
    let mut rows = Vec::new();
    for line in lines.iter() {
        let mut row = Row::new(line_height(style));
        row.draw_line(Point::new(0.0, baseline_offset(style)), line.clone());
        rows.push(row);
    }
    rows
}

/// Wraps `spans` to `width` without starting a new role, as inside a cell. The first span sets the line height.
pub fn layout_wrapped(spans: &[Span<'_>], width: f32) -> Vec<Row> {
    layout_lines(spans.first().map_or(BODY, |(style, _)| *style), &typesetting::wrap_paragraph(spans, width))
}

/// Makes the first of `rows` begin `role`.
pub fn apply_role(role: Role, mut rows: Vec<Row>) -> Vec<Row> {
    if let Some(first_row) = rows.first_mut() {
        *first_row = std::mem::take(first_row).with_role(role);
    }
    rows
}

/// Lays out `spans` as one paragraph.
pub fn layout_paragraph(spans: &[Span<'_>], width: f32) -> Vec<Row> {
    apply_role(Role::Paragraph, layout_wrapped(spans, width))
}

/// Lays out user-entered `text`, preserving line breaks. Each paragraph takes the direction of most of its letters.
pub fn layout_user_text(style: Style, text: &str, width: f32) -> Vec<Row> {
    let mut rows = Vec::new();
    for line in text.trim().lines() {
        if line.trim().is_empty() {
            rows.push(Row::new(line_height(style) / 2.0));
        } else if bidi::is_mostly_right_to_left(line) {
            rows.extend(layout_paragraph(&[(style.with_right_to_left(), line)], width));
        } else {
            rows.extend(layout_paragraph(&[(style, line)], width));
        }
    }
    rows
}

/// Lays out a sheet title, shrinking it to `MIN_SCALE` to stay on one line before it wraps.
pub fn layout_title(text: &str, width: f32) -> Vec<Row> {
    const MIN_SCALE: f32 = 0.6;
    let (style, lines) = typesetting::shrink_or_wrap(TITLE, text, width, MIN_SCALE);
    let mut rows = Vec::new();
    for line in lines.iter() {
        let mut row = Row::new(style.size() * 1.1);
        row.draw_line(Point::new(0.0, style.size() * 0.8), line.clone());
        rows.push(row);
    }
    apply_role(Role::Title, rows)
}

/// Lays out the title of a card within `text_width`, above an accent rule of `rule_width`.
pub fn layout_card_title(text: &str, text_width: f32, rule_width: f32) -> Vec<Row> {
    const MIN_SCALE: f32 = 0.75;
    let (style, lines) = typesetting::shrink_or_wrap(CARD_NAME, text, text_width, MIN_SCALE);
    let mut rows = layout_lines(style, &lines);
    let mut rule = Row::new(PARAGRAPH_GAP);
    rule.draw_rule(Point::ORIGIN, rule_width, Colour::Accent);
    rows.push(rule);
    apply_role(Role::Title, rows)
}

/// Lays out a section heading above an accent rule, with `subtitle` right-aligned or, if too long, below it.
pub fn layout_heading(title: &str, subtitle: &str, width: f32) -> Row {
    layout_styled_heading(HEADING, title, subtitle, width)
}

/// Like [`layout_heading`], but in `style`.
pub fn layout_styled_heading(style: Style, title: &str, subtitle: &str, width: f32) -> Row {
    const BASELINE_TO_RULE: f32 = 4.0;
    const BOTTOM_PADDING: f32 = 2.5;
    const SUBTITLE_GAP: f32 = 10.0;
    let mut row = Row::new(HEADING_HEIGHT + style.size() - HEADING.size()).keep_with_next().with_role(Role::Heading);
    let start = Point::new(0.0, row.height - BOTTOM_PADDING - BASELINE_TO_RULE);
    let end = row.draw_line(start, typesetting::shrink_to_width(style, title, width));
    row.draw_rule(start.offset_y(BASELINE_TO_RULE), width, Colour::Accent);
    row.begin_role(Role::Paragraph);
    let subtitle_line = typesetting::shape_line(SMALL, subtitle);
    if end + SUBTITLE_GAP + subtitle_line.width <= width {
        row.draw_line_right_aligned(start.offset_x(width), subtitle_line);
    } else {
        row.height = row.stack_rows(Point::new(0.0, row.height), layout_wrapped(&[(SMALL, subtitle)], width));
    }
    row
}

/// Returns a heading followed by `rows`, or no rows if `rows` is empty.
pub fn layout_section(title: &str, subtitle: &str, rows: Vec<Row>, width: f32) -> Vec<Row> {
    if rows.is_empty() {
        return rows;
    }
    [layout_heading(title, subtitle, width)].into_iter().chain(rows).collect()
}

/// Returns `line_count` write-in lines.
pub fn layout_write_in_lines(line_count: usize, width: f32) -> Vec<Row> {
    let mut row = Row::new(WRITE_IN_LINE_HEIGHT);
    row.draw_rule(Point::new(0.0, WRITE_IN_LINE_HEIGHT - 1.0), width, Colour::LightGrey);
    vec![row; line_count]
}

/// Returns a section of write-in lines that fills `available_height`, or no rows if none fits.
pub fn layout_write_in_section(title: &str, available_height: f32, width: f32) -> Vec<Row> {
    let line_count = ((available_height - HEADING_HEIGHT) / WRITE_IN_LINE_HEIGHT).max(0.0) as usize;
    layout_section(title, "", layout_write_in_lines(line_count, width), width)
}
