//! The sidebar: the list of characters beside every screen, in collapsible groups.

use std::sync::Arc;

use egui::{Frame, Margin, Panel, Role, Shape, Stroke, Ui, vec2};

use super::search_results::SearchResultsView;
use super::sidebar_sections::{CollapseState, ListedRow, Section, SidebarRow, build_sections};
use crate::app::action::{Action, ViewContext};
use crate::app::background::{Memo, Snapshot};
use crate::app::roster::cells::{self, AdditionTracker};
use crate::app::roster::roster_table::{CharacterOrder, get_search_field_id};
use crate::app::theme::{self, colours};
use crate::app::widgets::{self, Canvas};
use crate::app::{Command, Route, Tab, components};
use crate::base::{Points, text};
use crate::character::{CharacterView, Health};
use crate::roster::{GroupId, Roster};

pub(super) const ROW_HEIGHT: f32 = 40.0;
/// The indent of the groups inside a town.
const NESTED_INDENT: f32 = 12.0;
const ARROW_WIDTH: f32 = 24.0;

#[derive(Default)]
pub struct Sidebar {
    query: String,
    results: SearchResultsView,
    sections: Memo<(Snapshot, CharacterOrder), Vec<Section>>,
    order: CharacterOrder,
    rows: Memo<(Snapshot, CharacterOrder, CollapseState), Vec<ListedRow>>,
    collapse_state: CollapseState,
    additions: AdditionTracker,
    /// The route that the list last scrolled to.
    last_route: Route,
}

fn get_group_route(group: GroupId) -> Route {
    if group == GroupId::PARTY { Route::Company } else { Route::Group(group) }
}

pub(super) fn show_row_button(ui: &mut Ui, label: &str, height: f32, is_selected: bool) -> Canvas {
    let canvas = Canvas::new_button(ui, vec2(ui.available_width(), height), Role::Button, label, is_selected);
    canvas.draw_highlight(is_selected, canvas.colours.card);
    canvas
}

/// Formats a row's second line: the character's class or role, and any injury or pending level-up.
fn format_subtitle(view: &CharacterView<'_>, topic: Option<(&String, Points)>) -> String {
    let character = view.character;
    let detail = match (topic, view.health(), cells::get_readiness_label(view)) {
        (Some((topic, points)), ..) => {
            text::join_with_dots([format!("{points} in {topic}"), cells::format_wounds(character)])
        }
        (None, ..) if !view.is_active() => view.status().to_string(),
        (None, health @ (Health::Down | Health::Dead), _) => health.to_string(),
        (None, Health::Wounded, _) => cells::format_wounds(character),
        (None, Health::Unhurt, Some(readiness)) => readiness.to_lowercase(),
        (None, Health::Unhurt, None) if view.is_levelled() => text::truncate_for_message(&character.role),
        (None, Health::Unhurt, None) => String::new(),
    };
    let is_known_by_role = !view.is_levelled() && !character.role.trim().is_empty();
    text::join_with_dots([
        if is_known_by_role { text::truncate_for_message(&character.role) } else { character.format_class_and_level() },
        detail,
    ])
}

pub(super) fn show_character_row(
    ui: &mut Ui,
    cx: &mut ViewContext<'_>,
    route: Route,
    index: usize,
    topic: Option<(&String, Points)>,
) {
    const PORTRAIT_SIZE: egui::Vec2 = vec2(28.0, 34.0);
    const TEXT_X: f32 = PORTRAIT_SIZE.x + 11.0;
    let roster = cx.roster;
    let Some(character) = roster.characters().get(index) else { return };
    let (is_selected, tab) = match route {
        Route::Character(id, tab) => (id == character.id, tab),
        _ => (false, Tab::Play),
    };
    let (name, subtitle) =
        (text::truncate_for_message(&character.display_name()), format_subtitle(&roster.view(character), topic));
    let row = show_row_button(ui, &format!("{name}, {subtitle}"), ROW_HEIGHT, is_selected);
    let (width, font) = (
        row.width() - TEXT_X - 4.0,
        if is_selected { theme::bold_font(theme::BODY) } else { theme::regular_font(theme::BODY) },
    );
    components::draw_portrait(&row, 4.0, (ROW_HEIGHT - PORTRAIT_SIZE.y) / 2.0, PORTRAIT_SIZE, character);
    row.draw_text(TEXT_X, 12.0, width, &name, font, row.colours.text);
    row.draw_text(TEXT_X, 28.0, width, &subtitle, theme::regular_font(theme::SMALL), row.colours.muted_text);
    if row.response.clicked() {
        cx.send(Action::Navigate(Route::Character(character.id, tab)));
    }
}

fn show_header_row(
    ui: &mut Ui,
    cx: &mut ViewContext<'_>,
    route: Route,
    section: &Section,
    collapse_state: &mut CollapseState,
) {
    const HEIGHT: f32 = 32.0;
    let (name, is_expanded, section_route) = (
        text::truncate_for_message(&section.name),
        collapse_state.is_expanded(section.id),
        section.id.map(get_group_route),
    );
    if section_route == Some(route) {
        ui.painter().rect_filled(ui.max_rect().shrink2(vec2(0.0, (ROW_HEIGHT - HEIGHT) / 2.0)), 6.0, colours(ui).card);
    }
    ui.spacing_mut().item_spacing.x = 0.0;
    let verb = if is_expanded { "Collapse" } else { "Expand" };
    let arrow = Canvas::new_button(ui, vec2(ARROW_WIDTH, HEIGHT), Role::Button, &format!("{verb} {name}"), false);
    arrow.draw_highlight(false, arrow.colours.card);
    let corners =
        if is_expanded { [(8.0, 13.0), (16.0, 13.0), (12.0, 20.0)] } else { [(9.0, 12.0), (16.0, 16.0), (9.0, 20.0)] };
    arrow.painter.add(Shape::convex_polygon(
        corners.map(|(x, y)| arrow.to_screen(x, y)).into(),
        arrow.colours.muted_text,
        Stroke::NONE,
    ));

    let member_count_text = text::format_count(section.total_count);
    let row = show_row_button(ui, &format!("{name}, {member_count_text}"), HEIGHT, section_route == Some(route));
    let count_width = row.draw_text_right(
        row.width() - 10.0,
        HEIGHT / 2.0,
        &member_count_text,
        theme::regular_font(theme::SMALL),
        row.colours.muted_text,
    );
    row.draw_text(
        0.0,
        HEIGHT / 2.0,
        row.width() - count_width - 16.0,
        &name,
        theme::bold_font(if section.town_id.is_some() { theme::LABEL } else { theme::BODY }),
        row.colours.text,
    );
    match section_route {
        Some(section_route) if row.response.clicked() => cx.send(Action::Navigate(section_route)),
        _ if row.response.clicked() || arrow.response.clicked() => {
            collapse_state.toggle_group(section.id);
            ui.ctx().request_repaint();
        }
        _ => {}
    }
}

impl Sidebar {
    pub fn ui(&mut self, ui: &mut Ui, cx: &mut ViewContext<'_>, route: Route, order: CharacterOrder) {
        self.order = order;
        let added_index = self.additions.take_first_added(cx.roster);
        if route == Route::Start {
            return;
        }
        let frame = Frame::new().fill(colours(ui).chrome).inner_margin(Margin::same(10));
        let is_narrow = ui.available_width() < 1100.0;
        Panel::left("side").exact_size(if is_narrow { 186.0 } else { 216.0 }).resizable(false).frame(frame).show(
            ui,
            |ui| {
                ui.spacing_mut().item_spacing = vec2(6.0, 0.0);
                ui.horizontal(|ui| {
                    ui.spacing_mut().button_padding.x = if is_narrow { 5.0 } else { 12.0 };
                    let menu = ui.menu_button("+ Character", |ui| {
                        cx.show_command_buttons(
                            ui,
                            &[Command::GuidedCharacter, Command::QuickCharacter, Command::CharacterFromPaper],
                        );
                    });
                    menu.response.accessible_name("New character");
                    let generate_button = egui::Button::new("+ NPCs").selected(route == Route::Generator);
                    if ui.add(generate_button).accessible_name(Command::Generate.label()).clicked() {
                        cx.run_command(Command::Generate);
                    }
                });
                ui.add_space(8.0);
                widgets::show_search_field(
                    ui,
                    get_search_field_id(false),
                    "Search people and rules",
                    if is_narrow { "People and rules…" } else { "Search people and rules…" },
                    &mut self.query,
                );
                ui.add_space(6.0);
                let roster_row = show_row_button(ui, Command::Roster.label(), 30.0, route == Route::Roster);
                let font = if route == Route::Roster {
                    theme::bold_font(theme::BODY)
                } else {
                    theme::regular_font(theme::BODY)
                };
                roster_row.draw_text(
                    8.0,
                    15.0,
                    roster_row.width(),
                    Command::Roster.label(),
                    font,
                    roster_row.colours.text,
                );
                if roster_row.response.clicked() {
                    cx.run_command(Command::Roster);
                }
                if added_index.is_some() {
                    self.query.clear();
                }
                if self.query.trim().is_empty() {
                    self.show_groups(ui, cx, route, added_index);
                } else {
                    self.results.ui(ui, cx, route, &self.query);
                }
            },
        );
    }

    /// Returns the row to scroll into view: that of a new route, or else of a newly added character.
    fn find_scroll_target(
        &mut self,
        roster: &Arc<Roster>,
        route: Route,
        added_index: Option<usize>,
    ) -> Option<SidebarRow> {
        let sections = self.sections.get((Snapshot::new(roster), self.order), || build_sections(roster, self.order));
        let find_sections_with =
            |index: usize| sections.iter().enumerate().filter(move |(_, section)| section.members.contains(&index));
        let has_route_changed = std::mem::replace(&mut self.last_route, route) != route;
        match route {
            Route::Character(id, _) if has_route_changed => {
                let index = roster.characters().iter().position(|character| character.id == id)?;
                if !find_sections_with(index).any(|(_, section)| self.collapse_state.are_members_visible(section)) {
                    let (_, section) = find_sections_with(index).next()?;
                    self.collapse_state.reveal_header(section);
                    self.collapse_state.expand_group(section.id);
                }
                Some(SidebarRow::Character(index))
            }
            Route::Company | Route::Group(_) if has_route_changed => {
                let index = sections.iter().position(|section| section.id.map(get_group_route) == Some(route))?;
                // A town opens to show its groups, and a group shows its own header.
                let is_town = sections.get(index + 1).is_some_and(|next| next.town_id == sections[index].id);
                self.collapse_state.reveal_header(&sections[index + usize::from(is_town)]);
                Some(SidebarRow::Header(index))
            }
            _ => {
                let (index, section) = find_sections_with(added_index?).next()?;
                self.collapse_state.reveal_header(section);
                Some(if self.collapse_state.is_expanded(section.id) {
                    SidebarRow::Character(added_index?)
                } else {
                    SidebarRow::Header(index)
                })
            }
        }
    }

    fn show_groups(&mut self, ui: &mut Ui, cx: &mut ViewContext<'_>, route: Route, added_index: Option<usize>) {
        let roster = cx.roster;
        let target = self.find_scroll_target(roster, route, added_index);
        let sections = self.sections.get((Snapshot::new(roster), self.order), || build_sections(roster, self.order));
        let rows = self.rows.get((Snapshot::new(roster), self.order, self.collapse_state.clone()), || {
            self.collapse_state.list_rows(sections)
        });
        let mut target = target.and_then(|target| rows.iter().position(|listed| listed.row == target));
        widgets::show_virtual_list(ui, "characters", ROW_HEIGHT, rows, |ui, listed| {
            if let Some(target) = target.take() {
                cells::scroll_to_row(ui, listed.index, target);
            }
            if listed.is_nested {
                ui.add_space(NESTED_INDENT);
            }
            match listed.row {
                SidebarRow::Header(index) => show_header_row(ui, cx, route, &sections[index], &mut self.collapse_state),
                SidebarRow::Character(index) => show_character_row(ui, cx, route, index, None),
            }
        });
    }
}
