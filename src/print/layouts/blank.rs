//! A blank sheet to fill in by hand. It omits every value that depends on a roll or a choice.

use super::sheet::combat::AttackTable;
use super::sheet::lower_columns::{LowerColumns, Section};
use super::sheet::{header, knowledge};
use crate::base::{Level, Result, text};
use crate::character::{Blueprint, Character, CharacterId, CharacterView};
use crate::print::PrintOptions;
use crate::print::boxes::{self, ImageFrame, StatBox};
use crate::print::flow::{self, Block, Flow, Footer};
use crate::print::geometry::Point;
use crate::print::page::{Page, Role};
use crate::print::row::Row;
use crate::print::styles::{COMPACT, COMPACT_MUTED, MUTED};
use crate::print::text_blocks::{self, WRITE_IN_LINE_HEIGHT};
use crate::roster::Roster;
use crate::rules::{Choices, ClassRules, LevelChoices, OfferedField};

const ATTACK_LINE_COUNT: usize = 3;

/// Lays out `labels` horizontally, each followed by a write-in line.
fn layout_labelled_blanks(labels: &[&str], width: f32) -> Row {
    const GAP: f32 = 4.0;
    let mut row = Row::new(WRITE_IN_LINE_HEIGHT + 2.0).with_role(Role::Paragraph);
    let cell_width = width / labels.len() as f32;
    for (index, label) in labels.iter().enumerate() {
        let start = Point::new(index as f32 * cell_width, WRITE_IN_LINE_HEIGHT - 1.0);
        let label_width = row.draw_text(start, MUTED, label) - start.x + GAP;
        row.draw_blank(start.offset_x(label_width), cell_width - label_width - GAP);
    }
    row
}

/// Lays out `stat_boxes` with labels but no values.
fn layout_empty_boxes(stat_boxes: &[StatBox], width: f32) -> Row {
    let clear_values = |stat_box: &StatBox| StatBox {
        label: stat_box.label.clone(),
        has_write_in: stat_box.has_write_in,
        notes: vec![String::new()],
        ..StatBox::default()
    };
    boxes::layout_stat_boxes(&stat_boxes.iter().map(clear_values).collect::<Vec<_>>(), width)
}

fn layout_header(view: &CharacterView<'_>, title: &str, width: f32) -> Vec<Row> {
    let text_width = ImageFrame::remaining_width(width);
    let mut rows = text_blocks::layout_title(title, text_width);
    rows.push(layout_labelled_blanks(&["Name", "Player"], text_width));
    let labels: &[&str] =
        if view.is_levelled() { &["Race", "Alignment", "Level", "XP bonus"] } else { &["Race", "Alignment", "Trade"] };
    rows.push(layout_labelled_blanks(labels, text_width));
    let frame = ImageFrame::Portrait(None);
    let mut rows = header::append_stat_boxes(rows, Some(&frame), view, width, layout_empty_boxes);
    if view.toggles.adventuring {
        rows.extend(AttackTable::new(width).layout_header("", width));
        rows.extend(text_blocks::layout_write_in_lines(ATTACK_LINE_COUNT, width));
    }
    rows
}

/// Lays out a field's studies, each with blanks for its points and die. The heading shows the die gained by choosing
/// the field, which depends on the class that offers it.
fn layout_field(view: &CharacterView<'_>, field: &OfferedField, width: f32) -> Vec<Row> {
    const GAP: f32 = 3.0;
    let choices =
        Choices::from(vec![LevelChoices { field: Some(field.name.clone()), ..LevelChoices::new(Level::FIRST) }]);
    let gain = field.studies.first().and_then(|study| view.class_rules.curriculum.get_gain(study, &choices));
    let mut rows = Vec::new();
    for study in &field.studies {
        let mut lines = knowledge::layout_named_row(
            study,
            COMPACT,
            width - 2.0 * (GAP + knowledge::BLANK_WIDTH),
            |row, position| {
                row.draw_blank(position.offset_x(GAP), knowledge::BLANK_WIDTH);
                row.draw_blank(position.offset_x(2.0 * GAP + knowledge::BLANK_WIDTH), knowledge::BLANK_WIDTH);
            },
        );
        rows.append(&mut lines);
    }
    knowledge::layout_field(&field.name, &gain.map(|gain| format!("({})", gain.dice)).unwrap_or_default(), rows, width)
}

fn format_dice_legend(view: &CharacterView<'_>) -> String {
    let rules = &view.rules.knowledge;
    let open_fields: Vec<_> = view
        .class_rules
        .curriculum
        .fields
        .iter()
        .filter(|field| !field.is_restricted)
        .map(|field| &field.name)
        .collect();
    let other_fields = if open_fields.len() == view.class_rules.curriculum.fields.len() {
        "Every other study gains".to_owned()
    } else {
        format!("Dabbled studies, and those of {}, gain", text::format_list(open_fields))
    };
    format!(
        "Write each study’s points, and then its die. Star a chosen study: it gains {} per level (a player’s first gets a \
         flat {} at level 1). The rest of a chosen field gains the die in brackets. {other_fields} {}.",
        rules.chosen_die, rules.first_study_points, rules.other_die
    )
}

fn add_studies(flow: &mut Flow, view: &CharacterView<'_>) {
    let (width, column_count) = (flow.width(), flow::count_text_columns(flow.width()) + 2);
    let study_width = flow::compute_column_width(width, column_count);
    let rows = view
        .class_rules
        .curriculum
        .fields
        .iter()
        .flat_map(|offered_field| layout_field(view, offered_field, study_width))
        .collect();
    let header = text_blocks::layout_heading("Knowledge", &view.rules.knowledge.thresholds.to_string(), width);
    flow.add_block(Block::new(vec![header], rows, column_count));
    flow.add_rows(text_blocks::layout_paragraph(&[(COMPACT_MUTED, &format_dice_legend(view))], width));
    flow.add_rows(knowledge::layout_upcoming_choices(view, width));
}

pub fn layout_pages(roster: &Roster, options: &PrintOptions) -> Result<Vec<Page>> {
    let classes = options.layout.classes();
    let level = if classes.is_empty() { Level::NONE } else { Level::FIRST };
    let journal =
        Blueprint { classes: classes.to_vec(), level, ..Blueprint::default() }.create_journal(roster.rules())?;
    let placeholder = Character::new(CharacterId::default(), String::new(), journal);
    let (view, title) = (roster.table_rules().view(&placeholder), ClassRules::format_label(classes));
    let mut flow = Flow::new(options);
    flow.add_rows(layout_header(&view, &title, flow.width()));
    if view.is_levelled() {
        add_studies(&mut flow, &view);
    }

    let build_ruled_section = |title: &'static str, weight: usize| Section::new(title, Vec::new(), weight);
    let mut left_sections = vec![build_ruled_section("What you can do", 2)];
    if view.toggles.adventuring
        && view.class_rules.classes.iter().any(|(_, class)| !class.adventuring.spells_known.is_empty())
    {
        left_sections.push(build_ruled_section("Spells", 1));
    }
    left_sections.push(build_ruled_section(if view.toggles.areas { "Skills and areas" } else { "Skills" }, 1));
    let right = vec![build_ruled_section("Equipment", 3), build_ruled_section("Notes", 2)];
    let columns = LowerColumns { left: left_sections, right };
    if columns.compute_min_height(flow.width()) > flow.available_height() {
        flow.ensure_new_page();
    }
    let [left_rows, right_rows] = columns.into_rows(flow.available_height(), flow.width());
    flow.add_two_columns(left_rows, right_rows);
    Ok(flow.finish(&Footer::with_title(&title)))
}
