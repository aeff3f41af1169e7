//! The knowledge section of a sheet. Studies in a chosen field, or at amateur status or above, have a bar. The rest are
//! compact.

use crate::base::{Points, text};
use crate::character::{CharacterView, StudyRow};
use crate::dice::Dice;
use crate::print::flow::{self, Block, GUTTER};
use crate::print::geometry::Point;
use crate::print::page::{Colour, Role};
use crate::print::row::{self, Row};
use crate::print::styles::{BODY, COMPACT, COMPACT_STRONG, NOTE, PIPS, SMALL, STRONG};
use crate::print::text_blocks::{self, PARAGRAPH_GAP};
use crate::print::typesetting::{self, Style};
use crate::rules::{Status, Thresholds};

/// The minimum scale to which a name shrinks before it wraps.
const MIN_NAME_SCALE: f32 = 0.85;
/// A field with at most this many rows is not split across columns.
const MAX_UNBROKEN_ROWS: usize = 10;
/// The widths of the cells after a name.
const POINTS_WIDTH: f32 = 15.0;
const BAR_WIDTH: f32 = 40.0;
const STATUS_WIDTH: f32 = 24.0;
const DIE_WIDTH: f32 = 22.0;
pub const BLANK_WIDTH: f32 = 15.0;
const GAP: f32 = 3.0;
/// The width of the bar column when the compact studies are placed beside it.
const BAR_COLUMN_WIDTH: f32 = 218.0;

/// Lays out `name`, wrapping it if necessary. `draw_values` draws on the last line, so that the name stays contiguous
/// when copied from a PDF.
pub fn layout_named_row(name: &str, style: Style, width: f32, draw_values: impl FnOnce(&mut Row, Point)) -> Vec<Row> {
    let (_, lines) = typesetting::shrink_or_wrap(style, name, width, MIN_NAME_SCALE);
    let mut rows = text_blocks::layout_lines(style, &lines);
    row::keep_together(&mut rows);
    if let Some(last_row) = rows.last_mut() {
        draw_values(last_row, Point::new(width, text_blocks::baseline_offset(style)));
    }
    rows
}

/// Lays out a field's `heading`, with a right-aligned `note`, above `studies`.
pub fn layout_field(title: &str, note: &str, studies: Vec<Row>, width: f32) -> Vec<Row> {
    let note = typesetting::shape_line(SMALL, note);
    let mut rows = layout_named_row(title, COMPACT_STRONG, width - note.width - GAP, |row, end| {
        row.draw_line_right_aligned(Point::new(width, end.y), note);
    });
    for row in &mut rows {
        row.should_keep_with_next = true;
    }
    rows.extend(studies);
    if rows.len() <= MAX_UNBROKEN_ROWS {
        row::keep_together(&mut rows);
    }
    if let Some(last_row) = rows.last_mut() {
        last_row.height += PARAGRAPH_GAP;
    }
    text_blocks::apply_role(Role::Paragraph, rows)
}

fn format_pips(status: Status) -> String {
    "◆".repeat(status.pip_count()) + &"◇".repeat(Status::EARNED.len() - status.pip_count())
}

fn format_die(die: Option<Dice>) -> String {
    die.map(|die| die.to_string()).unwrap_or_default()
}

/// Lays out `name` with its points, bar, status and die, and a blank for the next total.
fn layout_bar_row(
    name: &str,
    style: Style,
    points: Points,
    die: &str,
    thresholds: &Thresholds,
    width: f32,
) -> Vec<Row> {
    const BAR_ABOVE_BASELINE: f32 = 2.9;
    let values_width = POINTS_WIDTH + GAP + BAR_WIDTH + GAP + STATUS_WIDTH + DIE_WIDTH + BLANK_WIDTH;
    layout_named_row(name, style, width - values_width, |row, mut position| {
        position.x += POINTS_WIDTH;
        row.draw_line_right_aligned(position, typesetting::shrink_to_width(STRONG, &points.to_string(), POINTS_WIDTH));
        position.x += GAP;
        row.draw_knowledge_bar(position.offset_y(-BAR_ABOVE_BASELINE), BAR_WIDTH, points, thresholds);
        position.x += BAR_WIDTH + GAP;
        row.draw_line(
            position,
            typesetting::shrink_to_width(PIPS, &format_pips(thresholds.get_status(points)), STATUS_WIDTH - GAP),
        );
        position.x += STATUS_WIDTH;
        row.draw_line(position, typesetting::shrink_to_width(COMPACT, die, DIE_WIDTH - 1.0));
        row.draw_blank(position.offset_x(DIE_WIDTH), BLANK_WIDTH);
    })
}

fn group_by_field<'a>(studies: &'a [&'a StudyRow]) -> impl Iterator<Item = &'a [&'a StudyRow]> {
    studies.chunk_by(|a, b| a.membership == b.membership && a.heading() == b.heading())
}

fn layout_bars(view: &CharacterView<'_>, studies: &[&StudyRow], width: f32) -> Vec<Row> {
    let thresholds = &view.rules.knowledge.thresholds;
    let mut rows = Vec::new();
    for studies in group_by_field(studies) {
        let mut lines = Vec::new();
        let mut sorted_studies = studies.to_vec();
        sorted_studies.sort_by_key(|study| !study.is_chosen);
        for study in sorted_studies {
            let (name, style) =
                if study.is_chosen { (format!("{} ★", study.name), STRONG) } else { (study.name.to_string(), BODY) };
            lines.extend(layout_bar_row(&name, style, study.points, &format_die(study.die), thresholds, width));
        }
        rows.extend(layout_field(&view.format_field_heading(studies[0]), "", lines, width));
    }
    let mut ability_rows = Vec::new();
    for ability in view.build_ability_rows() {
        ability_rows.extend(layout_bar_row(&ability.name, BODY, ability.points, "", thresholds, width));
    }
    if !ability_rows.is_empty() {
        rows.extend(layout_field("Single abilities", "", ability_rows, width));
    }
    rows
}

/// Lays out names and points only. A die shared by a whole field is printed once, beside its heading.
fn layout_compact_rows(studies: &[&StudyRow], width: f32) -> Vec<Row> {
    const DIGIT_WIDTH: f32 = 8.0;
    let mut rows = Vec::new();
    for studies in group_by_field(studies) {
        let has_shared_die = studies.iter().all(|study| study.die == studies[0].die);
        let die_width = if has_shared_die { 0.0 } else { DIE_WIDTH };
        let mut lines = Vec::new();
        for study in studies {
            lines.extend(layout_named_row(
                &study.name,
                COMPACT,
                width - DIGIT_WIDTH - die_width - GAP - BLANK_WIDTH,
                |row, position| {
                    row.draw_line_right_aligned(
                        position.offset_x(DIGIT_WIDTH),
                        typesetting::shrink_to_width(COMPACT_STRONG, &study.points.to_string(), DIGIT_WIDTH),
                    );
                    if !has_shared_die {
                        row.draw_line_right_aligned(
                            position.offset_x(DIGIT_WIDTH + DIE_WIDTH),
                            typesetting::shrink_to_width(NOTE, &format_die(study.die), DIE_WIDTH),
                        );
                    }
                    row.draw_blank(position.offset_x(DIGIT_WIDTH + die_width + GAP), BLANK_WIDTH);
                },
            ));
        }
        let die = if has_shared_die { format_die(studies[0].die) } else { String::new() };
        rows.extend(layout_field(studies[0].heading(), &die, lines, width));
    }
    rows
}

/// Lays out the compact studies in as many columns as most of their names fit.
fn layout_compact_block(studies: &[&StudyRow], width: f32) -> Block {
    const VALUES_WIDTH: f32 = 26.0;
    const MAX_NAME_WIDTH: f32 = 78.0;
    let names = studies.iter().flat_map(|study| [(COMPACT, &*study.name), (COMPACT_STRONG, study.heading())]);
    let max_width = names.map(|(style, name)| typesetting::shape_line(style, name).width).fold(0.0, f32::max);
    let min_column_width = (max_width * MIN_NAME_SCALE).min(MAX_NAME_WIDTH) + VALUES_WIDTH;
    let column_count = (((width + GUTTER) / (min_column_width + GUTTER)) as usize).clamp(1, 4);
    Block::new(Vec::new(), layout_compact_rows(studies, flow::compute_column_width(width, column_count)), column_count)
}

/// Lays out the bars and the compact studies: horizontally if that is shorter, and otherwise stacked.
fn layout_studies(view: &CharacterView<'_>, study_rows: &[StudyRow], width: f32) -> Vec<Block> {
    /// The horizontal layout cannot break across pages, so it must be much shorter than a page.
    const MAX_HORIZONTAL_HEIGHT: f32 = 240.0;
    let (bar_studies, compact_studies): (Vec<&StudyRow>, Vec<&StudyRow>) =
        (study_rows.iter().filter(|study| !study.is_inactive()))
            .partition(|study| view.is_in_chosen_field(study) || study.status > Status::Unskilled);
    let header_rows =
        vec![text_blocks::layout_heading("Knowledge", &view.rules.knowledge.thresholds.to_string(), width)];
    let column_count = flow::count_text_columns(width);
    let wide_bars = layout_bars(view, &bar_studies, flow::compute_column_width(width, column_count));
    if wide_bars.is_empty() && compact_studies.is_empty() {
        return Vec::new();
    }
    let can_be_horizontal =
        column_count > 1 && !compact_studies.is_empty() && row::sum_heights(&wide_bars) < MAX_HORIZONTAL_HEIGHT;
    let stacked_blocks =
        vec![Block::new(header_rows.clone(), wide_bars, column_count), layout_compact_block(&compact_studies, width)];
    if !can_be_horizontal {
        return stacked_blocks;
    }
    let mut horizontal = Row::from_rows(layout_bars(view, &bar_studies, BAR_COLUMN_WIDTH));
    let rest_width = width - BAR_COLUMN_WIDTH - GUTTER;
    let compact_studies = layout_compact_block(&compact_studies, rest_width).into_row(rest_width);
    horizontal.height = horizontal.height.max(compact_studies.height);
    horizontal.draw_row(Point::new(BAR_COLUMN_WIDTH + GUTTER, 0.0), compact_studies);
    let horizontal = Block::new(header_rows, vec![horizontal], 1);
    if horizontal.height() <= MAX_HORIZONTAL_HEIGHT.min(stacked_blocks.iter().map(Block::height).sum()) {
        vec![horizontal]
    } else {
        stacked_blocks
    }
}

/// Lays out the upcoming choices, each with its planned value or a blank.
pub fn layout_upcoming_choices(view: &CharacterView<'_>, width: f32) -> Vec<Row> {
    const MIN_VISIBLE_CHOICES: usize = 3;
    let mut choices = Vec::new();
    for (index, (required, planned)) in
        view.forecaster().list_upcoming_choices(&view.character.plan).into_iter().enumerate()
    {
        if index >= MIN_VISIBLE_CHOICES && planned.is_empty() {
            continue;
        }
        let mut kinds = Vec::new();
        if required.needs_field {
            kinds.push(format!("field\u{a0}{}", planned.field.as_deref().unwrap_or(text_blocks::BLANK)));
        }
        if required.needs_study {
            kinds.push(format!("study\u{a0}{}", planned.study.as_deref().unwrap_or(text_blocks::BLANK)));
        }
        choices.push(format!("level\u{a0}{}\u{a0}{}", planned.level, kinds.join(", ")));
    }
    if choices.is_empty() {
        return Vec::new();
    }
    text_blocks::layout_paragraph(&[(COMPACT_STRONG, "Upcoming choices  "), (COMPACT, &choices.join("  ·  "))], width)
}

/// Lays out how each study's points are divided among subjects. Unassigned points are omitted for an unskilled study.
fn layout_subjects(study_rows: &[StudyRow], width: f32) -> Vec<Row> {
    let mut rows = Vec::new();
    for study in study_rows {
        let subjects = if study.status == Status::Unskilled {
            text::join(study.subjects.iter().map(|subject| format!("{} {}", subject.name, subject.points)), ", ")
        } else {
            study.format_subjects()
        };
        if !subjects.is_empty() {
            let prefix = format!("{} subjects  ", study.name);
            rows.extend(text_blocks::layout_paragraph(&[(COMPACT_STRONG, &prefix), (COMPACT, &subjects)], width));
        }
    }
    rows
}

pub fn layout_blocks(view: &CharacterView<'_>, width: f32) -> Vec<Block> {
    let study_rows = view.build_study_rows();
    let mut rows = layout_subjects(&study_rows, width);
    let dormant = text::join_with_dots(study_rows.iter().filter(|study| study.is_inactive()).map(|study| &study.name));
    if !dormant.is_empty() {
        rows.extend(text_blocks::layout_paragraph(
            &[(NOTE.with_colour(Colour::Grey), &format!("Not studied, at 0 points: {dormant}"))],
            width,
        ));
    }
    rows.extend(layout_upcoming_choices(view, width));
    let mut blocks = layout_studies(view, &study_rows, width);
    blocks.push(rows.into());
    blocks
}
