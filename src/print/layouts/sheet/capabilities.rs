//! The capabilities section of a sheet: each capability with its description.

use std::collections::BTreeSet;

use crate::base::Points;
use crate::character::{CapabilityGroup, CapabilitySource, Character, CharacterView};
use crate::print::flow::{self, Block};
use crate::print::geometry::Point;
use crate::print::layouts::summaries::Uses;
use crate::print::layouts::summary_rows;
use crate::print::page::{Colour, Role};
use crate::print::row::{self, Row};
use crate::print::text_blocks::{self, PARAGRAPH_GAP};
use crate::print::typesetting::{self, Face, Span, Style};
use crate::rules::Status;

const HEADING_NOTE: &str =
    "an ability works at its study’s points, with no roll unless it names one; a check is a d20 at or under your score";
/// The maximum fraction of the column width for a title, leaving space for points and status.
const MAX_TITLE_FRACTION: f32 = 0.75;
/// A paragraph with at most this many lines is not split across columns.
const MAX_UNBROKEN_LINES: usize = 4;
/// A group with at most this many lines is not split across columns.
const MAX_UNBROKEN_GROUP_LINES: usize = 8;

/// Accumulates rows at the width of one column.
pub struct ColumnBuilder {
    style: Style,
    width: f32,
    rows: Vec<Row>,
}

impl ColumnBuilder {
    /// Creates a builder for the text columns of a page body of `body_width`.
    pub fn new(style: Style, body_width: f32) -> Self {
        let width = flow::compute_column_width(body_width, flow::count_text_columns(body_width));
        Self { style, width, rows: Vec::new() }
    }

    /// Returns the rows under a heading, or an empty block if there are none.
    pub fn into_block(self, title: &str, subtitle: &str, body_width: f32) -> Block {
        if self.rows.is_empty() {
            return Block::default();
        }
        let heading = text_blocks::layout_heading(title, subtitle, body_width);
        Block::new(vec![heading], self.rows, flow::count_text_columns(body_width))
    }

    pub fn add_paragraph(&mut self, spans: &[Span<'_>]) {
        let mut rows = text_blocks::layout_wrapped(spans, self.width);
        if rows.len() <= MAX_UNBROKEN_LINES {
            row::keep_together(&mut rows);
        }
        self.rows.extend(rows);
    }

    /// Adds an entry such as `Shield as a Weapon. Bash with a shield.`, after a checkbox for each of `uses` and before a
    /// muted `note`.
    pub fn add_entry(&mut self, name: &str, description: &str, uses: Option<Uses>, note: &str) {
        let checkboxes = summary_rows::format_checkbox_prefix(uses);
        let (name_style, name_suffix) =
            if description.is_empty() { (self.style, "") } else { (self.style.with_face(Face::Strong), ". ") };
        self.add_paragraph(&[
            (self.style, &checkboxes),
            (name_style, &format!("{name}{name_suffix}")),
            (self.style, description),
            (self.style.with_colour(Colour::Grey), note),
        ]);
    }

    /// Starts a group with a title that is kept with the next row. Returns the x coordinate of the title's end.
    ///
    /// A study's name, points and status are shaped separately, because each recurs on many sheets and their
    /// combination rarely does.
    fn add_title(&mut self, name: &str, points_and_status: Option<(Points, Status)>) -> f32 {
        if !self.rows.is_empty() {
            self.rows.push(Row::new(PARAGRAPH_GAP));
        }
        let accent = self.style.with_colour(Colour::Accent);
        let (strong_style, space) = (accent.with_face(Face::Strong), typesetting::space_width(self.style));
        let mut row = Row::new(text_blocks::line_height(self.style)).keep_with_next().with_role(Role::Paragraph);
        let start = Point::new(0.0, text_blocks::baseline_offset(self.style));
        let mut end =
            row.draw_line(start, typesetting::shrink_to_width(strong_style, name, self.width * MAX_TITLE_FRACTION));
        if let Some((points, status)) = points_and_status {
            end = row.draw_text(start.offset_x(end + space), strong_style, &points.to_string());
            end = row.draw_text(start.offset_x(end + space), accent, status.as_str());
        }
        self.rows.push(row);
        end
    }

    /// Draws a rule from `x` to the end of the last row, which distinguishes a title when printed in greyscale.
    fn draw_rule_from(&mut self, x: f32) {
        if let Some(row) = self.rows.last_mut().filter(|_| x < self.width) {
            row.draw_rule(Point::new(x, row.height * 0.55), self.width - x, Colour::LightGrey);
        }
    }

    pub fn add_ruled_title(&mut self, name: &str, points_and_status: Option<(Points, Status)>) {
        let end = self.add_title(name, points_and_status);
        self.draw_rule_from(end + 2.0 * typesetting::space_width(self.style));
    }

    /// Adds a study's title and `description`, on one line if they fit.
    fn add_study_summary(&mut self, name: &str, points_and_status: (Points, Status), description: &str) {
        let start = Point::new(
            self.add_title(name, Some(points_and_status)) + 2.0 * typesetting::space_width(self.style),
            text_blocks::baseline_offset(self.style),
        );
        let line = typesetting::shape_line(self.style, description);
        match self.rows.last_mut() {
            Some(row) if start.x + line.width <= self.width => {
                row.draw_line(start, line);
                row.should_keep_with_next = false;
            }
            _ => {
                self.draw_rule_from(start.x);
                self.add_paragraph(&[(self.style, description)]);
            }
        }
    }

    fn add_group(&mut self, character: &Character, group: &CapabilityGroup) {
        match &group.source {
            CapabilitySource::Study { name, points, status } => self.add_ruled_title(name, Some((*points, *status))),
            CapabilitySource::SingleAbilities
            | CapabilitySource::Skills
            | CapabilitySource::Race
            | CapabilitySource::Class
            | CapabilitySource::Equipment => {
                self.add_ruled_title(&group.title, None);
            }
        }
        let start = self.rows.len();
        for capability in &group.capabilities {
            let note = if capability.is_suggested { " (suggested)" } else { "" };
            let uses = Uses::for_capability(character, capability);
            self.add_entry(&capability.name, &capability.display_description(), uses, note);
        }
        if self.rows.len() - start <= MAX_UNBROKEN_GROUP_LINES {
            row::keep_together(&mut self.rows[start..]);
        }
    }
}

/// Lays out `groups` under the heading `title`.
pub fn layout_block(
    view: &CharacterView<'_>,
    title: &str,
    groups: &[CapabilityGroup],
    style: Style,
    width: f32,
) -> Block {
    let mut builder = ColumnBuilder::new(style, width);
    // A study with no unlocked ability shows only its description. Each such study's status is explained once, at the
    // end.
    let mut statuses = BTreeSet::new();
    for group in groups {
        match &group.source {
            CapabilitySource::Study { name, points, status } if view.iter_unlocked_abilities(name).next().is_none() => {
                builder.add_study_summary(name, (*points, *status), view.rules.get_study_description(name));
                statuses.insert(*status);
            }
            _ => builder.add_group(view.character, group),
        }
    }
    if !statuses.is_empty() {
        builder.add_ruled_title("In any study", None);
    }
    for status in statuses {
        builder.add_entry(&status.title(), view.rules.knowledge.get_status_description(status), None, "");
    }
    builder.into_block(title, HEADING_NOTE, width)
}

/// Splits off the trailing `groups` that are single abilities or studies that the character has not chosen.
pub fn split_off_other_studies(view: &CharacterView<'_>, groups: &mut Vec<CapabilityGroup>) -> Vec<CapabilityGroup> {
    let is_other_study = |group: &&CapabilityGroup| match &group.source {
        CapabilitySource::Study { name, .. } => !view.state.choices.has_study(name),
        source => *source == CapabilitySource::SingleAbilities,
    };
    let other_count = groups.iter().rev().take_while(is_other_study).count();
    groups.split_off(groups.len() - other_count)
}
