//! A horizontal strip of a page that is never split, and its drawing methods.

use std::sync::Arc;

use super::geometry::Point;
use super::page::{Bookmark, Colour, DrawCommand, PositionedCommand, Role, StrokeStyle};
use super::typesetting::{self, Line, Style};

#[derive(Clone, Debug, Default)]
pub struct Row {
    pub height: f32,
    /// Keeps this row with the next, so that it never ends a column.
    pub should_keep_with_next: bool,
    pub commands: Vec<PositionedCommand>,
    pub warnings: Vec<String>,
}

/// Returns the total height of `rows` when stacked.
pub fn sum_heights(rows: &[Row]) -> f32 {
    rows.iter().map(|row| row.height).sum()
}

/// Returns rows with the heights and break constraints of `rows` that draw nothing.
pub fn to_placeholders(rows: &[Row]) -> Vec<Row> {
    rows.iter().map(|row| Row { should_keep_with_next: row.should_keep_with_next, ..Row::new(row.height) }).collect()
}

/// Prevents column and page breaks between `rows`.
pub fn keep_together(rows: &mut [Row]) {
    if let [leading @ .., _] = rows {
        for row in leading {
            row.should_keep_with_next = true;
        }
    }
}

impl Row {
    /// Creates an empty row, which can serve as a spacer.
    pub fn new(height: f32) -> Self {
        Self { height, ..Self::default() }
    }

    /// Stacks `rows` into a single row.
    pub fn from_rows(rows: Vec<Self>) -> Self {
        let mut combined_row = Self::default();
        combined_row.height = combined_row.stack_rows(Point::ORIGIN, rows);
        combined_row
    }

    #[must_use]
    pub fn keep_with_next(self) -> Self {
        Self { should_keep_with_next: true, ..self }
    }

    /// Returns this row moved right by `distance`.
    #[must_use]
    pub fn indent(mut self, distance: f32) -> Self {
        for positioned_command in &mut self.commands {
            positioned_command.position.x += distance;
        }
        self
    }

    /// Returns this row as the start of an element with `role`.
    #[must_use]
    pub fn with_role(mut self, role: Role) -> Self {
        self.commands.insert(0, PositionedCommand { position: Point::ORIGIN, command: DrawCommand::BeginRole(role) });
        self
    }

    /// Sets the role of the text drawn next.
    pub fn begin_role(&mut self, role: Role) {
        self.push_command(Point::ORIGIN, DrawCommand::BeginRole(role));
    }

    pub fn add_bookmark(&mut self, bookmark: Bookmark) {
        self.push_command(Point::ORIGIN, DrawCommand::Bookmark(Arc::new(bookmark)));
    }

    pub fn push_command(&mut self, position: Point, command: DrawCommand) {
        self.commands.push(PositionedCommand { position, command });
    }

    /// Draws `line` with its baseline starting at `start`, and returns its end x coordinate.
    pub fn draw_line(&mut self, start: Point, line: Arc<Line>) -> f32 {
        let end = start.x + line.width;
        if !line.runs.is_empty() {
            self.push_command(start, DrawCommand::Text(line));
        }
        end
    }

    /// Draws `line` with its baseline ending at `end`, and returns its start x coordinate.
    pub fn draw_line_right_aligned(&mut self, end: Point, line: Arc<Line>) -> f32 {
        let start = end.offset_x(-line.width);
        self.draw_line(start, line);
        start.x
    }

    /// Draws `text` with its baseline starting at `start`, and returns its end x coordinate.
    pub fn draw_text(&mut self, start: Point, style: Style, text: &str) -> f32 {
        self.draw_line(start, typesetting::shape_line(style, text))
    }

    /// Draws `text` centred on `centre`, shrinking it to `width` if necessary.
    pub fn draw_centred_text(&mut self, centre: Point, width: f32, style: Style, text: &str) {
        let line = typesetting::shrink_to_width(style, text, width);
        self.draw_line(centre.offset_x(-line.width / 2.0), line);
    }

    /// Draws a thin horizontal rule.
    pub fn draw_rule(&mut self, start: Point, length: f32, colour: Colour) {
        self.push_command(
            start,
            DrawCommand::Rule { delta: Point::new(length, 0.0), colour, stroke_style: StrokeStyle::Thin },
        );
    }

    /// Draws a write-in line just below the baseline at `start`.
    pub fn draw_blank(&mut self, start: Point, length: f32) {
        const BASELINE_OFFSET: f32 = 1.2;
        self.draw_rule(start.offset_y(BASELINE_OFFSET), length, Colour::LightGrey);
    }

    /// Draws `row` inside this one at `position`.
    pub fn draw_row(&mut self, position: Point, row: Self) {
        self.commands.extend(row.commands.into_iter().map(|positioned_command| PositionedCommand {
            position: positioned_command.position + position,
            ..positioned_command
        }));
        self.warnings.extend(row.warnings);
    }

    /// Draws `rows` vertically from `position`, and returns the y coordinate of their end.
    pub fn stack_rows(&mut self, mut position: Point, rows: impl IntoIterator<Item = Self>) -> f32 {
        for row in rows {
            let height = row.height;
            self.draw_row(position, row);
            position.y += height;
        }
        position.y
    }
}
