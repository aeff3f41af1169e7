//! The knowledge matrix: each member's points in each study.

use egui::{Ui, vec2};

use crate::app::action::{Action, ViewContext};
use crate::app::roster::cells::{self, HEADER_HEIGHT, Row};
use crate::app::widgets::{self, Canvas};
use crate::app::{Route, Tab, theme};
use crate::base::{Points, text};
use crate::roster::{Group, KnowledgeRow, Roster};

const ROW_HEIGHT: f32 = 28.0;
const STUDY_WIDTH: f32 = 180.0;
const MIN_MEMBER_WIDTH: f32 = 62.0;
const MAX_MEMBER_WIDTH: f32 = 150.0;
const MAX_LISTED_MEMBERS: usize = 8;

/// Draws `points` on the colour of their status, in bold if `is_best`.
fn draw_points(cell: &Canvas, roster: &Roster, points: Points, is_best: bool) {
    let status = roster.rules().knowledge.thresholds.get_status(points);
    if status.pip_count() > 0 {
        cell.fill_rect(
            -4.0,
            3.0,
            vec2(cell.width() + 4.0, ROW_HEIGHT - 6.0),
            4.0,
            cell.colours.status_colour(status).gamma_multiply(0.3),
        );
    }
    let font = if is_best { theme::bold_font(theme::LABEL) } else { theme::regular_font(theme::LABEL) };
    let colour = if status.pip_count() > 0 || is_best { cell.colours.text } else { cell.colours.muted_text };
    let points_end_x = cell.draw_text(2.0, ROW_HEIGHT / 2.0, cell.width(), &points.to_string(), font, colour) + 8.0;
    if status.pip_count() > 0 && cell.width() > 84.0 {
        cell.draw_text(
            points_end_x,
            ROW_HEIGHT / 2.0,
            cell.width() - points_end_x,
            status.as_ref(),
            theme::regular_font(theme::EXTRA_SMALL),
            cell.colours.text,
        );
    }
}

fn show_study_cell(row: &mut Row<'_>, knowledge: &KnowledgeRow) {
    let cell = row.add_canvas(STUDY_WIDTH, &knowledge.name);
    cell.draw_text(
        0.0,
        ROW_HEIGHT / 2.0,
        cell.width(),
        &knowledge.name,
        theme::regular_font(theme::LABEL),
        cell.colours.text,
    );
}

fn show_matrix(ui: &mut Ui, cx: &mut ViewContext<'_>, group: &Group, rows: &[KnowledgeRow], width: f32) {
    let roster = cx.roster;
    let mut header_row = Row::new(ui, cells::NAMES_HEADER_HEIGHT);
    header_row.add_header(STUDY_WIDTH, "Study");
    for member in group.characters(roster) {
        let (cell, name) = (&mut header_row.add_cell(width), text::truncate_for_message(&member.display_name()));
        let button =
            Canvas::new_button(cell, cell.available_size(), egui::Role::Button, &format!("Open {name}"), false);
        button.draw_highlight(false, button.colours.selection);
        cells::draw_column_name(&button, &name);
        if button.response.on_hover_text(name).clicked() {
            cx.send(Action::Navigate(Route::Character(member.id, Tab::Knowledge)));
        }
    }
    widgets::show_virtual_list(ui, "studies", ROW_HEIGHT, rows, |ui, knowledge| {
        let (mut row, best_points) =
            (Row::new(ui, ROW_HEIGHT), knowledge.member_points.first().map(|(_, points)| *points));
        show_study_cell(&mut row, knowledge);
        for (index, member) in group.member_indices.iter().zip(group.characters(roster)) {
            match knowledge.member_points.iter().find(|(holder, _)| holder == index) {
                Some((_, member_points)) => {
                    let cell = row.add_canvas(
                        width,
                        &format!(
                            "{}: {member_points} in {}",
                            text::truncate_for_message(&member.display_name()),
                            knowledge.name
                        ),
                    );
                    draw_points(&cell, roster, *member_points, Some(*member_points) == best_points);
                }
                None => {
                    row.add_cell(width);
                }
            }
        }
    });
}

/// Lists the top members for each study, for a group too large for a column per member.
fn show_top_members(ui: &mut Ui, roster: &Roster, rows: &[KnowledgeRow]) {
    let mut header_row = Row::new(ui, HEADER_HEIGHT);
    header_row.add_header(STUDY_WIDTH, "Study");
    header_row.add_header(header_row.remaining_width(), "Who knows it best");
    widgets::show_virtual_list(ui, "studies", ROW_HEIGHT, rows, |ui, knowledge| {
        let mut row = Row::new(ui, ROW_HEIGHT);
        show_study_cell(&mut row, knowledge);
        let format_member = |(index, points): &(usize, Points)| {
            Some(format!("{} {points}", text::truncate_for_message(&roster.characters().get(*index)?.display_name())))
        };
        let text =
            text::join_with_dots(knowledge.member_points.iter().take(MAX_LISTED_MEMBERS).filter_map(format_member));
        let cell = row.add_canvas(row.remaining_width(), &text);
        cell.draw_text(
            0.0,
            ROW_HEIGHT / 2.0,
            cell.width(),
            &text,
            theme::regular_font(theme::LABEL),
            cell.colours.text,
        );
    });
}

pub fn ui(ui: &mut Ui, cx: &mut ViewContext<'_>, group: &Group, rows: &[KnowledgeRow]) {
    widgets::show_card(ui, |ui| {
        if rows.is_empty() {
            return widgets::show_muted(ui, "Nobody here has points in a study yet.");
        }
        widgets::show_hint(ui, "Knowledge points, with what the group knows best at the top.");
        ui.spacing_mut().item_spacing.y = 0.0;
        let width = (ui.available_width() - STUDY_WIDTH) / group.member_indices.len().max(1) as f32;
        if width >= MIN_MEMBER_WIDTH {
            show_matrix(ui, cx, group, rows, width.min(MAX_MEMBER_WIDTH));
        } else {
            show_top_members(ui, cx.roster, rows);
        }
    });
}
