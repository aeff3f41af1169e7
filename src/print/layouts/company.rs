//! The company sheet: honour and fame, members' stats, the best member in each study, and the treasury.

use std::collections::BTreeMap;

use super::sheet::knowledge;
use super::summaries::{self, collapse_whitespace};
use super::summary_rows;
use crate::base::collation::SortKey;
use crate::base::{Fame, Points, Result, text};
use crate::character::{CharacterView, HonourAtLevel};
use crate::print::PrintOptions;
use crate::print::boxes::{self, ImageFrame, StatBox};
use crate::print::flow::{self, Block, Flow, Footer};
use crate::print::geometry::Point;
use crate::print::page::{Bookmark, Page, Role};
use crate::print::row::Row;
use crate::print::styles::{BODY, COMPACT, COMPACT_MUTED, COMPACT_STRONG, FLAVOUR, SMALL, STRONG, SUBTITLE};
use crate::print::table::{self, Column};
use crate::print::text_blocks;
use crate::print::typesetting;
use crate::roster::{Company, GroupId, Roster, format_item_value};
use crate::rules::Status;

fn layout_header(
    roster: &Roster,
    company: &Company,
    honour_at_level: HonourAtLevel,
    member_count: usize,
    width: f32,
) -> Vec<Row> {
    let (name, text_width, rules) =
        (company.display_name(), ImageFrame::remaining_width(width), &roster.rules().honour);
    let mut rows = vec![Row::default()];
    rows[0].add_bookmark(Bookmark { group: None, name: name.clone() });
    rows.extend(text_blocks::layout_title(&name, text_width));
    rows.extend(text_blocks::layout_paragraph(&[(SUBTITLE, &company.alignment.to_string())], text_width));
    rows.extend(text_blocks::layout_user_text(FLAVOUR, &company.banner, text_width));
    let mut stat_boxes = vec![StatBox::new("Members", member_count), StatBox::new("Level", honour_at_level.level)];
    if roster.toggles().honour {
        let fame_effects = honour_at_level.compute_fame(rules, Fame::ZERO);
        stat_boxes.push(
            StatBox::new("Honour", honour_at_level.honour)
                .with_note(honour_at_level.band(rules).as_str())
                .with_write_in(),
        );
        stat_boxes.push(StatBox::new("Fame", fame_effects.fame).with_note(fame_effects.format_summary()));
    }
    rows.push(boxes::layout_stat_boxes(&stat_boxes, text_width));
    ImageFrame::Banner { image: company.image.as_ref(), company_name: &name }.layout_beside(rows, width)
}

/// Builds a cell with `value` above a smaller `note`.
fn build_two_line_cell<'a>(column: &'a Column, value: &str, note: &str) -> (&'a Column, table::Cell) {
    let mut cell = text_blocks::layout_wrapped(&[(STRONG, value)], column.inner_width());
    cell.extend(text_blocks::layout_wrapped(&[(SMALL, note)], column.inner_width()));
    (column, cell)
}

fn layout_members(roster: &Roster, views: &[CharacterView<'_>], width: f32) -> Vec<Row> {
    if views.is_empty() {
        return Vec::new();
    }
    let (xp, hit_points, armour) = (Column::new("XP", 66.0), Column::new("Hit points", 46.0), Column::new("AC", 28.0));
    let honour = roster.toggles().honour.then(|| Column::new("Honour", 50.0));
    let (saves_width, label_length) = if flow::is_narrow(width) { (74.0, 2) } else { (216.0, usize::MAX) };
    let saves = Column::new("", saves_width);
    let stats_width = xp.width + hit_points.width + armour.width + honour.as_ref().map_or(0.0, |column| column.width);
    let name_column = Column::new("Name", width - stats_width - saves.width);

    let labelled_columns = [&name_column, &xp, &hit_points, &armour].into_iter().chain(&honour);
    let mut labels: Vec<_> = labelled_columns.map(|column| (column, column.build_header_cell())).collect();
    labels.push((&saves, summary_rows::build_save_labels_cell(saves.width, label_length)));
    let mut rows = vec![
        text_blocks::layout_heading("Members", "a save succeeds on a d20 roll of this or higher", width),
        table::layout_header_row(labels),
    ];
    for view in views {
        let character = view.character;
        let description = text::join_with_dots([
            character.format_class_and_level(),
            view.state.alignment.code(),
            collapse_whitespace(&character.player),
        ]);
        let next_threshold =
            view.next_xp_threshold().map(|next_threshold| format!("next at {next_threshold}")).unwrap_or_default();
        let feet = view.move_feet().map(|feet| format!("{feet} ft")).unwrap_or_default();
        let mut cells = vec![
            build_two_line_cell(&name_column, &character.display_name(), &description),
            build_two_line_cell(
                &xp,
                &if view.is_levelled() { view.state.xp.to_string() } else { String::new() },
                &next_threshold,
            ),
            build_two_line_cell(
                &hit_points,
                &boxes::format_hit_points(view.current_hit_points(), view.state.hit_points, ""),
                "",
            ),
            build_two_line_cell(&armour, &view.armour_class().to_string(), &feet),
        ];
        if let Some(column) = &honour {
            cells.push(match view.honour_at_level() {
                Some(honour_at_level) => build_two_line_cell(
                    column,
                    &honour_at_level.honour.to_string(),
                    honour_at_level.band(&view.rules.honour).as_str(),
                ),
                None => (column, Vec::new()),
            });
        }
        cells.push((&saves, summary_rows::build_saves_cell(view, saves.width)));
        let mut row = table::layout_row(cells);
        row.add_bookmark(summaries::build_bookmark(roster, character));
        rows.push(row);
    }
    rows
}

/// Lays out each study and single ability in which any member has points, with the highest-scoring member.
fn layout_top_knowledge(roster: &Roster, views: &[CharacterView<'_>], width: f32) -> Block {
    const MEMBER_WIDTH: f32 = 66.0;
    const GAP: f32 = 3.0;
    const POINTS_WIDTH: f32 = 13.0;
    let mut best_by_study: BTreeMap<&str, (Points, &CharacterView<'_>)> = BTreeMap::new();
    for view in views {
        for (topic, points) in view.list_top_knowledge(usize::MAX) {
            if best_by_study.get(topic).is_none_or(|(max_points, _)| points > *max_points) {
                best_by_study.insert(topic, (points, view));
            }
        }
    }
    let mut best_by_study = Vec::from_iter(best_by_study);
    best_by_study.sort_by_cached_key(|(topic, _)| SortKey::new(topic));

    let column_count = flow::count_text_columns(width) + 1;
    let cell_width = flow::compute_column_width(width, column_count);
    let mut rows = Vec::new();
    for (topic, (points, view)) in best_by_study {
        let is_skilled = roster.rules().knowledge.thresholds.get_status(points) > Status::Unskilled;
        let (style, name_style) = if is_skilled { (COMPACT_STRONG, COMPACT) } else { (COMPACT_MUTED, COMPACT_MUTED) };
        let name = text::truncate_for_message(&view.character.display_name());
        rows.extend(knowledge::layout_named_row(
            topic,
            style,
            cell_width - MEMBER_WIDTH - POINTS_WIDTH,
            |row, position| {
                row.draw_line(
                    position.offset_x(GAP),
                    typesetting::shrink_to_width(name_style, &name, MEMBER_WIDTH - GAP),
                );
                row.draw_line_right_aligned(
                    Point::new(cell_width, position.y),
                    typesetting::shrink_to_width(style, &points.to_string(), POINTS_WIDTH),
                );
            },
        ));
    }
    if rows.is_empty() {
        return Block::default();
    }
    let header = text_blocks::layout_heading("Who knows most", "in bold at amateur or better", width);
    Block::new(vec![header], text_blocks::apply_role(Role::Paragraph, rows), column_count)
}

fn describe_honour_and_alignment(
    roster: &Roster,
    company: &Company,
    honour_at_level: HonourAtLevel,
    views: &[CharacterView<'_>],
) -> String {
    let mut lines = Vec::new();
    if roster.toggles().honour {
        let effects = honour_at_level.effects(&roster.rules().honour).format_summary();
        lines.push(format!("What the company’s honour gives each member: {effects}."));
    }
    let opposed_members = views.iter().filter(|member| member.state.alignment.is_opposed_to(company.alignment));
    let opposed_members = text::join(
        opposed_members.map(|member| format!("{} ({})", member.character.display_name(), member.state.alignment)),
        ", ",
    );
    if !opposed_members.is_empty() {
        lines.push(format!("Opposed to the company’s alignment: {opposed_members}."));
    }
    lines.join("\n")
}

/// Lays out the treasury's coins and items. It is empty if the treasury is.
fn layout_treasury(roster: &Roster, width: f32) -> Block {
    let column_count = flow::count_text_columns(width);
    let treasury = roster.compute_treasury(GroupId::PARTY);
    if treasury.is_empty() {
        return Block::default();
    }
    let column_width = flow::compute_column_width(width, column_count);
    let mut rows =
        text_blocks::layout_paragraph(&[(STRONG, "Coins"), (BODY, &format!("  {}", treasury.coins))], column_width);
    for item in &treasury.items {
        let value = format!("  {}", format_item_value(item, roster.rules()));
        rows.extend(text_blocks::layout_paragraph(&[(STRONG, &item.format_summary()), (BODY, &value)], column_width));
    }
    let overdraft = treasury.describe_overdraft().unwrap_or_default();
    rows.extend(text_blocks::layout_user_text(BODY, &overdraft, column_width));
    Block::new(vec![text_blocks::layout_heading("Treasury", "", width)], rows, column_count)
}

pub fn layout_pages(roster: &Roster, options: &PrintOptions) -> Result<Vec<Page>> {
    let (company, honour_at_level) =
        roster.company().zip(roster.company_honour()).ok_or_else(|| user_error!("This file has no company."))?;
    let mut flow = Flow::new(options);
    let width = flow.width();
    let views: Vec<CharacterView<'_>> = roster.members().map(|member| roster.view(member)).collect();
    flow.add_rows(layout_header(roster, company, honour_at_level, views.len(), width));
    flow.add_rows(layout_members(roster, &views, width));
    let lines = text_blocks::layout_user_text(
        BODY,
        &describe_honour_and_alignment(roster, company, honour_at_level, &views),
        width,
    );
    flow.add_rows(text_blocks::layout_section("Standing", "", lines, width));
    flow.add_block(layout_treasury(roster, width));
    flow.add_block(layout_top_knowledge(roster, &views, width));
    flow.add_rows(text_blocks::layout_write_in_section("Deeds and new treasure", flow.available_height(), width));
    Ok(flow.finish(&Footer::with_title(&company.display_name())))
}
