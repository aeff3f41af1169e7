//! Tables with labelled columns and wrapping cells.

use super::geometry::Point;
use super::page::{Colour, DrawCommand, Role};
use super::row::Row;
use super::styles::{COMPACT, LABEL};
use super::text_blocks;
use super::typesetting::{self, Span, Style};

/// The right padding of each cell.
const CELL_GAP: f32 = 5.0;
/// The top and bottom padding of a row.
const ROW_PADDING: f32 = 1.6;
/// Rows are never split, so a cell must be much shorter than a page.
const MAX_CELL_LINES: usize = 30;

/// The lines of one cell.
pub type Cell = Vec<Row>;

#[derive(Clone, Debug)]
pub struct Column {
    pub label: String,
    /// The width, including `CELL_GAP`.
    pub width: f32,
}

impl Column {
    pub fn new(label: &str, width: f32) -> Self {
        Self { label: label.to_uppercase(), width }
    }

    /// Returns the width available to cell content.
    pub fn inner_width(&self) -> f32 {
        self.width - CELL_GAP
    }

    /// Builds a cell of this column from one paragraph.
    pub fn build_cell(&self, spans: &[Span<'_>]) -> (&Self, Cell) {
        (self, text_blocks::layout_wrapped(spans, self.inner_width()))
    }

    /// Builds the header cell from the label.
    pub fn build_header_cell(&self) -> Cell {
        text_blocks::layout_wrapped(&[(LABEL, &self.label)], self.width)
    }
}

/// Builds a cell of evenly spaced `values`, each right-aligned in an equal part of `width`.
pub fn build_spaced_cell(style: Style, values: &[String], width: f32) -> Cell {
    let pitch = width / values.len().max(1) as f32;
    let mut row = Row::new(text_blocks::line_height(style));
    for (index, value) in values.iter().enumerate() {
        row.draw_line_right_aligned(
            Point::new(pitch * (index + 1) as f32, text_blocks::baseline_offset(style)),
            typesetting::shape_line(style, value),
        );
    }
    vec![row]
}

fn draw_cell(row: &mut Row, origin: Point, role: Role, mut cell: Cell) {
    if cell.len() > MAX_CELL_LINES {
        cell.truncate(MAX_CELL_LINES);
        cell.extend(text_blocks::layout_wrapped(&[(COMPACT, "…")], f32::MAX));
        row.warnings.push("A table cell exceeds 30 lines and was truncated.".to_owned());
    }
    row.begin_role(role);
    for line in &mut cell {
        // A cell is a single tagged element, so drop any nested roles.
        line.commands.retain(|positioned_command| !matches!(positioned_command.command, DrawCommand::BeginRole(_)));
    }
    let end = row.stack_rows(origin, cell);
    row.height = row.height.max(end + ROW_PADDING);
}

/// Lays out one row with no rule.
pub fn layout_cells(cells: Vec<(&Column, Cell)>, is_header: bool) -> Row {
    let (mut row, mut origin) = (Row::default(), Point::new(0.0, ROW_PADDING));
    for (index, (column, cell)) in cells.into_iter().enumerate() {
        draw_cell(&mut row, origin, Role::Cell { is_row_start: index == 0, is_header }, cell);
        origin.x += column.width;
    }
    row
}

fn layout_ruled_row(cells: Vec<(&Column, Cell)>, is_header: bool) -> Row {
    let width = cells.iter().map(|(column, _)| column.width).sum();
    let mut row = layout_cells(cells, is_header);
    row.draw_rule(Point::new(0.0, row.height), width, Colour::LightGrey);
    row
}

/// Lays out the header row.
pub fn layout_header_row(cells: Vec<(&Column, Cell)>) -> Row {
    layout_ruled_row(cells, true).keep_with_next()
}

/// Lays out one row with a rule below it.
pub fn layout_row(cells: Vec<(&Column, Cell)>) -> Row {
    layout_ruled_row(cells, false)
}
