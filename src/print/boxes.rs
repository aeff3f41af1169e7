//! Graphic elements shared by layouts: stat boxes, checkboxes, knowledge bars and images.

use super::geometry::{Point, Size};
use super::page::{Colour, DrawCommand, Role, StrokeStyle};
use super::portrait;
use super::row::{self, Row};
use super::styles::{COMPACT, LABEL, NOTE, SMALL, STAT_VALUE};
use super::text_blocks;
use super::typesetting::{self, Face, Style};
use crate::base::{EncodedImage, HitPoints, Points, text};
use crate::character::Character;
use crate::rules::{Status, Thresholds};

const CORNER_RADIUS: f32 = 3.5;
/// The gap between two stat boxes.
const BOX_GAP: f32 = 4.0;

/// A labelled value in a box, with notes below it.
#[derive(Clone, Debug, Default)]
pub struct StatBox {
    pub label: String,
    /// The character-specific part of the label, omitted on a blank sheet.
    pub label_suffix: String,
    pub value: String,
    /// Drawn in a smaller size after the value, such as a score's percentile.
    pub suffix: String,
    pub notes: Vec<String>,
    /// Whether the value changes during play. If so, the box is wider and its right side is a write-in area.
    pub has_write_in: bool,
    /// The initial text of the write-in area.
    pub current_value: String,
}

impl StatBox {
    pub fn new(label: &str, value: impl std::fmt::Display) -> Self {
        Self { label: label.to_uppercase(), value: value.to_string(), ..Self::default() }
    }

    /// Appends `note`, unless it is empty.
    #[must_use]
    pub fn with_note(mut self, note: impl Into<String>) -> Self {
        self.notes.extend(Some(note.into()).filter(|note| !note.is_empty()));
        self
    }

    /// Adds a write-in area.
    #[must_use]
    pub fn with_write_in(self) -> Self {
        Self { has_write_in: true, ..self }
    }

    /// Returns the width relative to a box with no write-in area.
    fn relative_width(&self) -> f32 {
        if self.has_write_in { 1.9 } else { 1.0 }
    }

    fn draw(&self, size: Size) -> Row {
        const PADDING: f32 = 2.5;
        /// The fraction of the width that the printed value takes in a box with a write-in area.
        const VALUE_WIDTH_FRACTION: f32 = 0.56;
        let mut row = Row::new(size.height);
        row.push_command(Point::ORIGIN, DrawCommand::Box { size, radius: CORNER_RADIUS, colour: Colour::Black });
        let value_width = if self.has_write_in { size.width * VALUE_WIDTH_FRACTION } else { size.width };
        let (centre, inner_width) = (Point::new(value_width / 2.0, 0.0), value_width - 2.0 * PADDING);
        row.draw_centred_text(
            centre.offset_y(LABEL_BASELINE),
            inner_width,
            LABEL,
            &format!("{}{}", self.label, self.label_suffix),
        );

        let suffix = typesetting::shape_line(COMPACT, &self.suffix);
        let value = typesetting::shrink_to_width(STAT_VALUE, &self.value, inner_width - suffix.width);
        let start = centre.offset_x(-f32::midpoint(value.width, suffix.width)).offset_y(VALUE_BASELINE);
        let end = row.draw_line(start, value);
        row.draw_line(Point::new(end, VALUE_BASELINE), suffix);
        for (index, note) in self.notes.iter().enumerate() {
            row.draw_centred_text(
                centre.offset_y(VALUE_BASELINE + NOTE_LEADING * (index + 1) as f32 + 1.0),
                inner_width,
                NOTE,
                note,
            );
        }
        if self.has_write_in {
            let divider = Point::new(0.0, size.height - 2.0 * PADDING);
            row.push_command(
                Point::new(value_width, PADDING),
                DrawCommand::Rule { delta: divider, colour: Colour::LightGrey, stroke_style: StrokeStyle::Thin },
            );
            row.draw_text(Point::new(value_width + PADDING, LABEL_BASELINE), LABEL, "NOW");
            row.draw_text(Point::new(value_width + PADDING, VALUE_BASELINE), COMPACT, &self.current_value);
        }
        row
    }
}

const LABEL_BASELINE: f32 = 9.0;
const VALUE_BASELINE: f32 = 23.0;
const NOTE_LEADING: f32 = 7.2;

/// Lays out `stat_boxes` horizontally, all at the height of the one with the most notes.
pub fn layout_stat_boxes(stat_boxes: &[StatBox], width: f32) -> Row {
    const BOTTOM_PADDING: f32 = 5.0;
    let max_note_count = stat_boxes.iter().map(|stat_box| stat_box.notes.len()).max().unwrap_or(0);
    let height = VALUE_BASELINE + NOTE_LEADING * max_note_count as f32 + BOTTOM_PADDING;
    let total_gap = BOX_GAP * stat_boxes.len().saturating_sub(1) as f32;
    let unit_width = (width - total_gap) / stat_boxes.iter().map(StatBox::relative_width).sum::<f32>();
    let mut row = Row::new(height + BOX_GAP).with_role(Role::Paragraph);
    let mut origin = Point::new(0.0, BOX_GAP);
    for stat_box in stat_boxes {
        let size = Size::new(unit_width * stat_box.relative_width(), height);
        row.draw_row(origin, stat_box.draw(size));
        origin.x += size.width + BOX_GAP;
    }
    row
}

const CHECKBOX_SIZE: f32 = 5.1;
const CHECKBOX_PITCH: f32 = CHECKBOX_SIZE + 1.5;
/// Extra space after each group of five checkboxes.
const GROUP_GAP: f32 = 2.2;

/// Returns the x offset of the checkbox at `index` from the first on its line.
fn compute_checkbox_offset(index: usize) -> f32 {
    index as f32 * CHECKBOX_PITCH + (index / 5) as f32 * GROUP_GAP
}

/// A name with checkboxes: one before a spell, or one per unit after a supply.
#[derive(Clone, Copy, Debug)]
pub enum CheckboxItem<'a> {
    Spell { name: &'a str, is_cast: bool },
    Supply { name: &'a str, count: usize },
}

/// Lays out `prefix` followed by `items` with their checkboxes, wrapped to `width`.
pub fn layout_checkbox_items(prefix: &str, items: &[CheckboxItem<'_>], style: Style, width: f32) -> Vec<Row> {
    const ITEM_GAP: f32 = 6.0;
    const NAME_OFFSET: f32 = CHECKBOX_PITCH + 1.0;
    let (leading, baseline) = (text_blocks::line_height(style), text_blocks::baseline_offset(style));
    let mut rows = Vec::new();
    let mut row = Row::new(leading).with_role(Role::Paragraph);
    let mut x = row.draw_text(Point::new(0.0, baseline), style.with_face(Face::Strong), prefix);
    for item in items {
        let (name, leading_width, trailing_width) = match *item {
            CheckboxItem::Spell { name, .. } => (name, NAME_OFFSET, 0.0),
            CheckboxItem::Supply { name, count } => (name, 0.0, compute_checkbox_offset(count) + GROUP_GAP),
        };
        let lines = typesetting::wrap_paragraph(&[(style, name)], width - leading_width - trailing_width);
        let Some(first_line) = lines.first() else { continue };
        if x > 0.0 {
            x += ITEM_GAP;
        }
        if x > 0.0 && x + leading_width + first_line.width + trailing_width > width {
            rows.push(std::mem::replace(&mut row, Row::new(leading)));
            x = 0.0;
        }
        if let CheckboxItem::Spell { is_cast, .. } = *item {
            row.draw_checkbox(Point::new(x, baseline), is_cast);
        }
        x = row.draw_line(Point::new(x + leading_width, baseline), first_line.clone());
        for line in lines.iter().skip(1) {
            rows.push(std::mem::replace(&mut row, Row::new(leading)));
            x = row.draw_line(Point::new(leading_width, baseline), line.clone());
        }
        if let CheckboxItem::Supply { count, .. } = *item {
            for index in 0..count {
                row.draw_checkbox(Point::new(x + GROUP_GAP + compute_checkbox_offset(index), baseline), false);
            }
        }
        x += trailing_width;
    }
    rows.push(row);
    rows
}

/// Formats `label` followed by `28`, or by `7 of 28` if `current` differs from `max`.
pub fn format_hit_points(current_hit_points: HitPoints, max_hit_points: HitPoints, label: &str) -> String {
    if current_hit_points == max_hit_points {
        format!("{label}{max_hit_points}")
    } else {
        format!("{label}{current_hit_points} of {max_hit_points}")
    }
}

/// Lays out `prefix` and one checkbox per hit point, with damage crossed off from the end.
///
/// If the boxes would exceed `max_lines`, each represents several points, and the scale is printed after `prefix`.
pub fn layout_hit_point_boxes(
    prefix: &str,
    [maximum, current]: [HitPoints; 2],
    style: Style,
    width: f32,
    max_lines: usize,
) -> Vec<Row> {
    const PREFIX_GAP: f32 = 4.0;
    const POINTS_PER_BOX: [usize; 4] = [1, 2, 5, 10];
    let (strong_style, baseline) = (style.with_face(Face::Strong), text_blocks::baseline_offset(style));
    let count_fitting_boxes =
        |available_width: f32| 5 * ((available_width + GROUP_GAP) / compute_checkbox_offset(5)) as usize;
    for points in POINTS_PER_BOX {
        let [box_count, unchecked_count] =
            [maximum, current].map(|amount| (amount.get().max(0) as usize).div_ceil(points));
        let mut first_row = Row::new(text_blocks::line_height(style));
        let mut prefix_end = first_row.draw_text(Point::new(0.0, baseline), strong_style, prefix) + PREFIX_GAP;
        if points > 1 {
            prefix_end =
                first_row.draw_text(Point::new(prefix_end, baseline), NOTE, &format!("{points} per box")) + PREFIX_GAP;
        }
        // Start the boxes after the prefix, or on the next line if they do not fit there.
        let is_inline = box_count <= count_fitting_boxes(width - prefix_end) * max_lines;
        let (indent, first_line) = if is_inline { (prefix_end, 0) } else { (0.0, 1) };
        let boxes_per_line = count_fitting_boxes(width - indent);
        if prefix_end > width || box_count > boxes_per_line * max_lines {
            continue;
        }
        let mut rows = vec![first_row];
        for index in 0..box_count {
            let (line_index, column_index) = (first_line + index / boxes_per_line, index % boxes_per_line);
            if line_index == rows.len() {
                rows.push(Row::new(CHECKBOX_PITCH + GROUP_GAP));
            }
            let box_baseline = if line_index == 0 { baseline } else { CHECKBOX_PITCH };
            rows[line_index].draw_checkbox(
                Point::new(indent + compute_checkbox_offset(column_index), box_baseline),
                index >= unchecked_count,
            );
        }
        return rows;
    }
    text_blocks::layout_wrapped(&[(strong_style, prefix)], width)
}

impl Row {
    /// Draws a checkbox on the baseline at `start`.
    pub fn draw_checkbox(&mut self, start: Point, is_checked: bool) {
        let corner = start.offset_y(-CHECKBOX_SIZE);
        self.push_command(
            corner,
            DrawCommand::Box { size: Size::new(CHECKBOX_SIZE, CHECKBOX_SIZE), radius: 0.0, colour: Colour::Black },
        );
        if is_checked {
            self.push_command(
                corner,
                DrawCommand::Rule {
                    delta: Point::new(CHECKBOX_SIZE, CHECKBOX_SIZE),
                    colour: Colour::Black,
                    stroke_style: StrokeStyle::Thin,
                },
            );
            self.push_command(
                start,
                DrawCommand::Rule {
                    delta: Point::new(CHECKBOX_SIZE, -CHECKBOX_SIZE),
                    colour: Colour::Black,
                    stroke_style: StrokeStyle::Thin,
                },
            );
        }
    }

    /// Draws a knowledge bar with a tick mark at each threshold. `start` is the midpoint of its left edge.
    pub fn draw_knowledge_bar(&mut self, start: Point, width: f32, points: Points, thresholds: &Thresholds) {
        const CAP_RADIUS: f32 = StrokeStyle::Bar.width() / 2.0;
        const TICK_HEIGHT: f32 = 7.2;
        /// A zero-length stroke is not rendered, whereas this length renders as a dot.
        const MIN_STROKE_LENGTH: f32 = 0.01;
        let build_stroke = |length: f32, colour: Colour| DrawCommand::Rule {
            delta: Point::new((length - 2.0 * CAP_RADIUS).max(MIN_STROKE_LENGTH), 0.0),
            colour,
            stroke_style: StrokeStyle::Bar,
        };
        self.push_command(start.offset_x(CAP_RADIUS), build_stroke(width, Colour::PaleGrey));
        if points > Points::ZERO {
            self.push_command(
                start.offset_x(CAP_RADIUS),
                build_stroke(thresholds.compute_bar_position(points) * width, Colour::DarkGrey),
            );
        }
        for status in Status::EARNED {
            let top = start
                .offset_x(thresholds.compute_bar_position(thresholds.min_points(status)) * width)
                .offset_y(-TICK_HEIGHT / 2.0);
            self.push_command(
                top,
                DrawCommand::Rule {
                    delta: Point::new(0.0, TICK_HEIGHT),
                    colour: Colour::LightGrey,
                    stroke_style: StrokeStyle::Thin,
                },
            );
        }
    }
}

/// A frame for a portrait or banner, placed beside a title.
pub enum ImageFrame<'a> {
    /// A character's portrait. `None` on a blank sheet.
    Portrait(Option<&'a Character>),
    Banner {
        image: Option<&'a EncodedImage>,
        company_name: &'a str,
    },
}

impl ImageFrame<'_> {
    const WIDTH: f32 = 76.0;
    const HEIGHT_RANGE: std::ops::Range<f32> = 76.0..130.0;

    /// Returns the part of `width` that the frame does not occupy.
    pub fn remaining_width(width: f32) -> f32 {
        width - Self::WIDTH - BOX_GAP
    }

    /// Draws the image or face in `frame`. Without one, draws an empty frame.
    fn draw(&self, frame: Size) -> Row {
        let (label, content) = match *self {
            Self::Portrait(character) => {
                ("portrait", character.and_then(|character| portrait::layout_portrait(character, frame)))
            }
            Self::Banner { image, company_name } => {
                let description = format!("The banner of {}", text::truncate_for_message(company_name));
                ("banner", image.map(|image| portrait::layout_image(image, frame, &description)))
            }
        };
        let mut row = content.unwrap_or_else(|| Row::new(frame.height));
        if !row.commands.is_empty() {
            return row;
        }
        row.push_command(Point::ORIGIN, DrawCommand::Box { size: frame, radius: CORNER_RADIUS, colour: Colour::Black });
        row.begin_role(Role::Artifact);
        row.draw_centred_text(
            Size::default().centre_in(frame),
            frame.width,
            SMALL.with_colour(Colour::LightGrey),
            label,
        );
        row
    }

    /// Lays out `rows` beside the frame, or above it if they are at least twice its maximum height.
    pub fn layout_beside(&self, mut rows: Vec<Row>, width: f32) -> Vec<Row> {
        let is_short = row::sum_heights(&rows) < 2.0 * Self::HEIGHT_RANGE.end;
        let mut header = if is_short { Row::from_rows(std::mem::take(&mut rows)) } else { Row::default() };
        header.height = header.height.max(Self::HEIGHT_RANGE.start);
        let frame = Size::new(Self::WIDTH, header.height.min(Self::HEIGHT_RANGE.end));
        header.draw_row(Point::new(width - Self::WIDTH, 0.0), self.draw(frame));
        rows.push(header);
        rows
    }
}
