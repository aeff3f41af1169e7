//! The compact list, for running combat: one table per group, with one row per character.

use std::collections::HashMap;

use rayon::prelude::*;

use super::summaries::{self, AttackSummary, SummaryItem, collapse_whitespace};
use super::summary_rows;
use crate::base::text;
use crate::character::{Attack, CharacterView};
use crate::print::flow::{self, Flow, Footer};
use crate::print::geometry::Point;
use crate::print::page::{Colour, Page};
use crate::print::row::{self, Row};
use crate::print::styles::{COMPACT, COMPACT_MUTED, COMPACT_STRONG, GROUP_HEADING, LABEL, SMALL};
use crate::print::table::{self, Cell, Column};
use crate::print::text_blocks;
use crate::print::{PrintOptions, boxes};
use crate::roster::{GroupId, Roster};
use crate::rules::{SpellStats, Status};

const TITLE: &str = "Roster";
const SAVES_WIDTH: f32 = 74.0;
const MAX_STUDIES: usize = 3;
/// The indentation of the paragraphs below a character's cells.
const DETAILS_INDENT: f32 = 10.0;
/// The number of a character's rows that stay on one page.
const MAX_UNBROKEN_ROWS: usize = 12;
const MAX_CHECKBOX_LINES: usize = 3;

/// Formats the range and any non-default attack rate, each after a comma.
fn format_range_and_rate(attack: &Attack) -> String {
    let labels = attack.format_range_and_rate();
    text::join(labels.iter().map(|label| format!(", {}", label.replace(' ', "\u{a0}"))), "")
}

struct Columns {
    name: Column,
    armour: Column,
    hit_points: Column,
    attacks: Column,
    saves: Column,
    /// `None` on a narrow page.
    knowledge: Option<Column>,
}

impl Columns {
    fn new(width: f32, is_adventuring: bool) -> Self {
        let is_narrow = flow::is_narrow(width);
        let (name, armour) = (Column::new("Name", if is_narrow { 74.0 } else { 96.0 }), Column::new("AC", 24.0));
        let hit_points = Column::new("Hit points", if is_narrow { 78.0 } else { 126.0 });
        let attacks_label = if is_adventuring { "Attack, and roll for AC 0" } else { "THAC0 and weapons" };
        let remaining_width = width - name.width - armour.width - hit_points.width;
        let attacks = Column::new(attacks_label, if is_narrow { remaining_width - SAVES_WIDTH } else { 124.0 });
        let saves = Column::new("", if is_narrow { SAVES_WIDTH } else { 82.0 });
        let knowledge = (!is_narrow).then(|| Column::new("Knowledge", remaining_width - attacks.width - saves.width));
        Self { name, armour, hit_points, attacks, saves, knowledge }
    }

    /// Lays out the header row. On a continuation page, `continued_group` is the group's name.
    fn layout_header(&self, continued_group: Option<&str>) -> Row {
        let mut cells = [&self.name, &self.armour, &self.hit_points, &self.attacks]
            .map(|column| (column, column.build_header_cell()))
            .to_vec();
        if let Some(group) = continued_group {
            cells[0] = self.name.build_cell(&[(LABEL, &group.to_uppercase())]);
        }
        cells.push((&self.saves, summary_rows::build_save_labels_cell(SAVES_WIDTH, 2)));
        cells.extend(self.knowledge.iter().map(|column| (column, column.build_header_cell())));
        table::layout_header_row(cells)
    }

    fn build_name_cell(&self, view: &CharacterView<'_>) -> Cell {
        let (character, width) = (view.character, self.name.inner_width());
        let mut details = vec![collapse_whitespace(&character.role)];
        if view.is_levelled() || details[0].is_empty() {
            details.push(character.format_class_and_level().replace(' ', "\u{a0}"));
        }
        details.extend([collapse_whitespace(&character.pronouns), view.state.alignment.code()]);
        details.push(summaries::format_conditions(character));
        let mut cell = text_blocks::layout_wrapped(&[(COMPACT_STRONG, &character.display_name())], width);
        cell.extend(text_blocks::layout_wrapped(&[(SMALL, &text::join_with_dots(details))], width));
        cell
    }

    fn build_armour_cell(&self, view: &CharacterView<'_>) -> Cell {
        let mut cell =
            text_blocks::layout_wrapped(&[(COMPACT_STRONG, &view.armour_class().to_string())], self.armour.width);
        if let Some(feet) = view.move_feet() {
            cell.extend(text_blocks::layout_wrapped(&[(SMALL, &format!("{feet}\u{a0}ft"))], self.armour.width));
        }
        cell
    }

    /// Builds the attacks cell, such as `Spear 19, 1d6+2`, followed by the free-text weapons.
    fn build_attacks_cell(&self, view: &CharacterView<'_>) -> Cell {
        let (attacks, width) = (summaries::summarise_attacks(view), self.attacks.inner_width());
        let mut cell = Vec::new();
        if attacks.is_empty() {
            cell.extend(text_blocks::layout_wrapped(&[(COMPACT_STRONG, &view.thac0().to_string())], width));
        }
        for AttackSummary { attack, thrown } in attacks {
            let (title, roll) = (attack.title() + " ", attack.compute_target_roll(0).to_string());
            let damage = format!(",\u{a0}{}", attack.format_damage());
            let thrown = thrown.map(|thrown_attack| {
                format!(
                    "; thrown\u{a0}{}{}",
                    thrown_attack.compute_target_roll(0),
                    format_range_and_rate(&thrown_attack)
                )
            });
            let armour = attack.format_armour_class_without_shield().map(|label| format!(", {label}"));
            let notes =
                [format_range_and_rate(&attack), thrown.unwrap_or_default(), armour.unwrap_or_default()].concat();
            let spans = [(COMPACT, &*title), (COMPACT_STRONG, &roll), (COMPACT, &damage), (COMPACT_MUTED, &notes)];
            cell.extend(text_blocks::layout_wrapped(&spans, width));
        }
        for freeform_weapon in summaries::filter_non_blank(&view.character.weapons) {
            cell.extend(text_blocks::layout_wrapped(&[(COMPACT, freeform_weapon)], width));
        }
        cell
    }

    /// Lays out a character's cells, followed by paragraphs that can continue on the next page.
    fn layout_rows(&self, roster: &Roster, view: &CharacterView<'_>, width: f32) -> Vec<Row> {
        let (max_hit_points, current_hit_points) = (view.state.hit_points, view.current_hit_points());
        let prefix = boxes::format_hit_points(current_hit_points, max_hit_points, "");
        let hit_points = boxes::layout_hit_point_boxes(
            &prefix,
            [max_hit_points, current_hit_points],
            COMPACT,
            self.hit_points.inner_width(),
            MAX_CHECKBOX_LINES,
        );
        let mut cells = vec![
            (&self.name, self.build_name_cell(view)),
            (&self.armour, self.build_armour_cell(view)),
            (&self.hit_points, hit_points),
            (&self.attacks, self.build_attacks_cell(view)),
            (&self.saves, summary_rows::build_saves_cell(view, SAVES_WIDTH)),
        ];
        cells
            .extend(self.knowledge.iter().map(|column| column.build_cell(&[(COMPACT, &format_notable_studies(view))])));
        let mut rows = vec![table::layout_cells(cells, false)];
        rows[0].add_bookmark(summaries::build_bookmark(roster, view.character));
        rows.extend(layout_details(view, width - DETAILS_INDENT).into_iter().map(|line| line.indent(DETAILS_INDENT)));
        if let Some(last_row) = rows.last_mut() {
            last_row.height += text_blocks::PARAGRAPH_GAP;
            last_row.draw_rule(Point::new(0.0, last_row.height), width, Colour::LightGrey);
        }
        let unbroken_count = rows.len().min(MAX_UNBROKEN_ROWS);
        row::keep_together(&mut rows[..unbroken_count]);
        rows
    }
}

/// Formats the best study, and the next few that are chosen or above amateur status.
fn format_notable_studies(view: &CharacterView<'_>) -> String {
    let is_chosen =
        |name: &str| view.state.studies.keys().any(|study| **study == *name && view.state.choices.has_study(study));
    let studies = summaries::list_skilled_knowledge(view).into_iter().enumerate();
    let notable_studies =
        studies.filter(|(index, (name, _, status))| *index == 0 || *status > Status::Amateur || is_chosen(name));
    text::join(notable_studies.take(MAX_STUDIES).map(|(_, (name, points, _))| format!("{name}\u{a0}{points}")), ", ")
}

/// Lays out the powers, possessions, best study, spells and notes.
fn layout_details(view: &CharacterView<'_>, width: f32) -> Vec<Row> {
    let carried = summaries::format_carried(view, false);
    let paragraphs: [Vec<SummaryItem>; 4] = [
        summaries::list_powers(view),
        Vec::from_iter((!carried.is_empty()).then(|| SummaryItem::new("Carries", carried))),
        summaries::list_item_effects(view),
        Vec::from_iter(summaries::describe_best_study(view)),
    ];
    let mut rows: Vec<Row> =
        paragraphs.iter().flat_map(|items| summary_rows::layout_items(items, COMPACT, width)).collect();
    let spell_sections = summaries::list_spell_sections(view, SpellStats::format_for_casting);
    rows.extend(summary_rows::layout_spells(&spell_sections, COMPACT, width));
    rows.extend(summary_rows::layout_notes(view.character, COMPACT, width));
    rows
}

/// The characters listed under one heading.
struct Group<'a> {
    name: Option<String>,
    views: Vec<&'a CharacterView<'a>>,
}

/// Groups `views`, ordering the groups by their first member and preserving the order within each.
fn group_characters<'a>(roster: &Roster, views: &'a [CharacterView<'a>]) -> Vec<Group<'a>> {
    let (mut groups, mut indexes) = (Vec::new(), HashMap::new());
    for view in views {
        let name = summaries::find_group_name(roster, view.character);
        let index = *indexes.entry(name.as_deref().and_then(GroupId::from_name)).or_insert(groups.len());
        if index == groups.len() {
            groups.push(Group { name, views: Vec::new() });
        }
        groups[index].views.push(view);
    }
    groups
}

pub fn layout_pages(roster: &Roster, views: &[CharacterView<'_>], options: &PrintOptions) -> Vec<Page> {
    let mut flow = Flow::new(options);
    let width = flow.width();
    let (columns, groups) = (Columns::new(width, roster.toggles().adventuring), group_characters(roster, views));
    let default_name = if groups.len() == 1 { TITLE } else { "Ungrouped" };
    flow.add_rows(text_blocks::layout_paragraph(&[(SMALL, &summaries::format_combat_legend(roster))], width));
    for group in &groups {
        let rows: Vec<Vec<Row>> = group.views.par_iter().map(|view| columns.layout_rows(roster, view, width)).collect();
        let name = text::truncate_for_message(group.name.as_deref().unwrap_or(default_name));
        let subtitle =
            format!("{} total · the six saves are {}", text::format_count(rows.len()), summaries::format_save_legend());
        let header_rows = vec![
            text_blocks::layout_styled_heading(GROUP_HEADING, &name, &subtitle, width),
            columns.layout_header(None),
        ];
        flow.running_header = None;
        let first_rows = &rows[0][..rows[0].len().min(MAX_UNBROKEN_ROWS)];
        if row::sum_heights(&header_rows) + row::sum_heights(first_rows) > flow.available_height() {
            flow.ensure_new_page();
        }
        flow.add_rows(header_rows);
        flow.running_header = Some(columns.layout_header(group.name.as_ref().map(|_| &*name)));
        flow.add_rows(rows.into_iter().flatten().collect());
    }
    flow.finish(&Footer::with_title(TITLE))
}
