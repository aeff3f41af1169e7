//! The table of all characters in the file, with search, sorting and bulk actions.

use std::collections::BTreeSet;
use std::sync::Arc;

use egui::{Role, Ui, vec2};
use strum::IntoEnumIterator;

use super::bulk_edit_form::BulkEditForm;
use super::cells::{self, AdditionTracker};
use super::group::name_form::GroupForm;
use super::{generator, print, reroll_menu};
use crate::app::action::{Action, ViewContext};
use crate::app::background::{Memo, Snapshot};
use crate::app::character::entry_forms::{NameForm, NameKind};
use crate::app::desktop::Desktop;
use crate::app::widgets::{self, Canvas};
use crate::app::{Command, Route, Tab, theme};
use crate::base::collation::SortKey;
use crate::base::text;
use crate::character::{Character, CharacterId, CharacterView, Health};
use crate::export::Scope;
use crate::print::LayoutKind;
use crate::roster::{Roster, SearchHit, SearchIndex, SearchResults};
use crate::rules::ClassRules;

/// A narrower table omits the columns that [`Column::is_essential`] rejects.
const MIN_WIDTH_FOR_ALL_COLUMNS: f32 = 800.0;
const ROW_HEIGHT: f32 = 30.0;

/// Returns the id of the roster screen's search field if `is_roster_screen`, and otherwise of the sidebar's.
pub fn get_search_field_id(is_roster_screen: bool) -> egui::Id {
    egui::Id::unique(("search", is_roster_screen))
}

#[derive(Clone, Copy, PartialEq, Eq, strum::EnumIter)]
enum Column {
    Name,
    Class,
    Level,
    HitPoints,
    Honour,
    Group,
    Tags,
    Knowledge,
}

impl Column {
    fn list_non_empty(roster: &Roster) -> Vec<Self> {
        let any_character =
            |predicate: fn(&Character) -> bool| roster.characters().iter().any(|character| predicate(character));
        let is_visible = |column: &Self| match column {
            Self::Honour => roster.toggles().honour,
            Self::Group => any_character(|character| !character.group.is_empty() || !character.role.is_empty()),
            Self::Tags => any_character(|character| !character.tags.is_empty()),
            Self::Name | Self::Class | Self::Level | Self::HitPoints | Self::Knowledge => true,
        };
        Self::iter().filter(is_visible).collect()
    }

    /// `has_topic` is whether the search is a question about a study.
    fn is_essential(self, has_topic: bool) -> bool {
        match self {
            Self::Name | Self::Class | Self::Level | Self::HitPoints | Self::Tags => true,
            Self::Honour => false,
            Self::Group => !has_topic,
            Self::Knowledge => has_topic,
        }
    }

    /// Returns the `columns` that fit in `width`, each with its fraction of the width.
    fn fit_to_width(columns: &[Self], width: f32, has_topic: bool) -> Vec<(Self, f32)> {
        let columns =
            columns.iter().filter(|column| width >= MIN_WIDTH_FOR_ALL_COLUMNS || column.is_essential(has_topic));
        let total_weight: f32 = columns.clone().map(|column| column.weight()).sum();
        columns.map(|column| (*column, column.weight() / total_weight)).collect()
    }

    fn weight(self) -> f32 {
        match self {
            Self::Name => 4.3,
            Self::Class => 3.0,
            Self::Level => 1.2,
            Self::HitPoints | Self::Tags => 1.6,
            Self::Honour => 1.4,
            Self::Group => 3.9,
            Self::Knowledge => 4.4,
        }
    }

    fn label(self) -> &'static str {
        match self {
            Self::Name => "Name",
            Self::Class => "Class",
            Self::Level => "Level",
            Self::HitPoints => "HP",
            Self::Honour => "Honour",
            Self::Group => "Group",
            Self::Tags => "Tags",
            Self::Knowledge => "Top studies",
        }
    }

    fn format_cell(self, view: &CharacterView<'_>, hit: SearchHit) -> String {
        let (character, state) = (view.character, view.state);
        match self {
            Self::Name => character.display_name(),
            Self::Class if cells::has_role_instead_of_class(character) => character.role.clone(),
            Self::Class => ClassRules::format_label(&state.classes),
            Self::Level if view.is_levelled() => state.level.to_string(),
            Self::HitPoints => cells::format_hit_points(character),
            Self::Honour if view.is_levelled() => state.honour.to_string(),
            Self::Level | Self::Honour => String::new(),
            Self::Group if cells::has_role_instead_of_class(character) => character.group.clone(),
            Self::Group => text::join_with_dots([&character.group, &character.role]),
            Self::Tags => character.tags.join(", "),
            Self::Knowledge => match hit.points {
                Some(points) => format!("{points}, {}", view.rules.knowledge.thresholds.get_status(points)),
                None => {
                    text::join(view.list_top_knowledge(2).iter().map(|(name, points)| format!("{name} {points}")), ", ")
                }
            },
        }
    }

    fn compute_sort_key(self, character: &Character, hit: SearchHit) -> (i64, SortKey) {
        let state = character.state();
        let max_points =
            || state.studies.values().chain(state.abilities.values().map(|(points, _)| points)).max().copied();
        let numeric_key = |numeric_key: i64| (numeric_key, SortKey::default());
        let text_key = |text: &str| (text.trim().is_empty().into(), SortKey::new(text));
        match self {
            Self::Name => (0, SortKey::new(&character.display_name())),
            // Tradespeople follow the classes.
            Self::Class if cells::has_role_instead_of_class(character) => (1, SortKey::new(&character.role)),
            Self::Class => text_key(&text::join(&state.classes, "/")),
            Self::Level => numeric_key(state.level.get()),
            Self::HitPoints => numeric_key(character.current_hit_points().get()),
            Self::Honour => numeric_key(state.honour.get()),
            Self::Group => text_key(&character.group),
            Self::Tags => text_key(&character.tags.join(" ")),
            Self::Knowledge => numeric_key(-hit.points.or_else(max_points).unwrap_or_default().get()),
        }
    }
}

/// The sort column, and whether the order is descending.
type Sort = Option<(Column, bool)>;

/// The order chosen in the roster table, which the sidebar follows.
#[derive(Clone, Copy, Default, PartialEq)]
pub struct CharacterOrder(Sort);

impl CharacterOrder {
    /// Returns each character's rank in this order, by roster index.
    pub fn compute_ranks(self, roster: &Roster) -> Vec<usize> {
        let mut ranks = vec![0; roster.characters().len()];
        for (rank, hit) in search_and_sort(roster, &SearchIndex::default(), "", self.0).hits.iter().enumerate() {
            ranks[hit.index] = rank;
        }
        ranks
    }

    /// Returns `true` once a column has been chosen.
    pub fn is_sorted(self) -> bool {
        self.0.is_some()
    }
}

#[derive(Default)]
pub struct RosterScreen {
    query: String,
    sort: Sort,
    search_index: Memo<Snapshot, SearchIndex>,
    results: Memo<(Snapshot, String, Sort), Arc<SearchResults>>,
    /// The last toggled row, from which Shift+click selects a range.
    anchor: Option<usize>,
    columns: Memo<Snapshot, Vec<Column>>,
    additions: AdditionTracker,
    /// The characters that Print and Export apply to.
    pub scope: Scope,
}

fn search_and_sort(roster: &Roster, search_index: &SearchIndex, query: &str, sort: Sort) -> SearchResults {
    let mut results = roster.search(search_index, query);
    if let Some((column, is_descending)) = sort {
        results.hits.sort_by_cached_key(|hit| {
            roster.characters().get(hit.index).map(|character| column.compute_sort_key(character, *hit))
        });
        if is_descending {
            results.hits.reverse();
        }
    }
    results
}

/// Returns the selected characters, or else all characters in the table, in table order.
fn compute_scope(roster: &Roster, results: &SearchResults, selected_ids: &BTreeSet<CharacterId>) -> Scope {
    let visible_ids =
        results.hits.iter().filter_map(|hit| roster.characters().get(hit.index)).map(|character| character.id);
    if !selected_ids.is_empty() {
        Scope::from_selection(visible_ids.filter(|id| selected_ids.contains(id)))
    } else if results.hits.len() < roster.characters().len() {
        Scope::from_search_results(visible_ids)
    } else {
        Scope::all_in_order(visible_ids)
    }
}

fn show_selection_actions(ui: &mut Ui, cx: &mut ViewContext<'_>, selected_ids: &BTreeSet<CharacterId>) {
    if ui.button("Group…").clicked() {
        cx.open_form(GroupForm::new(cx.roster, selected_ids.clone()));
    }
    if ui.button("Edit…").on_hover_text("Kit, alignment, role or status").clicked() {
        let form = BulkEditForm::new(cx, selected_ids.clone());
        cx.open_form(form);
    }
    let button = reroll_menu::build_compact_button(ui);
    if let Some(part) = reroll_menu::show(ui, button, "Reroll part of the selected", |_| true) {
        reroll_menu::send_reroll(cx, selected_ids, part);
    }
    ui.menu_button("More", |ui| {
        if ui.button("Tag…").clicked() {
            cx.open_form(NameForm::new(NameKind::Tag(selected_ids.clone())));
            ui.close();
        }
        if ui.button("Grant a level").clicked() {
            cx.send(Action::GrantLevels(selected_ids.clone()));
            ui.close();
        }
        ui.separator();
        cx.show_command_buttons(ui, &[Command::AwardXp, Command::Duplicate, Command::Delete]);
    });
}

/// Shows one row of buttons, so that the table does not move when `selected_ids` changes.
fn show_bulk_actions(ui: &mut Ui, cx: &mut ViewContext<'_>, selected_ids: &BTreeSet<CharacterId>, scope: &Scope) {
    ui.horizontal(|ui| {
        ui.spacing_mut().item_spacing.x = 5.0;
        ui.spacing_mut().button_padding.x = 9.0;
        print::show_print_button(ui, cx, scope, LayoutKind::Sheet);
        print::show_export_menu(ui, cx, scope);
        ui.add_space(8.0);
        if selected_ids.is_empty() {
            widgets::show_hint(ui, "Select characters to group or edit them.");
        } else {
            show_selection_actions(ui, cx, selected_ids);
        }
    });
}

fn show_no_matches(ui: &mut Ui, cx: &mut ViewContext<'_>, query: &str) {
    widgets::show_muted(ui, "No matches. Try a name, a class, a level, a tag, a study or an ability.");
    if let Some(label) = generator::format_npc_label(cx.roster, query)
        && ui.add(widgets::Icon::AddCharacter.build_button(ui, &format!("Generate someone: {label}"))).clicked()
    {
        cx.send(Action::GenerateNpc(query.to_owned()));
    }
}

/// Returns the total width of the columns, which leaves room for a scroll bar.
fn show_header_row(ui: &mut Ui, columns: &[(Column, f32)], topic: Option<&String>, sort: &mut Sort) -> f32 {
    ui.spacing_mut().item_spacing.x = 0.0;
    let width = ui.available_width() - ui.spacing().scroll.allocated_width();
    for (column, fraction) in columns {
        let label = topic.filter(|_| *column == Column::Knowledge).map_or(column.label(), String::as_str);
        let is_descending =
            sort.filter(|(sort_column, _)| sort_column == column).map(|(_, is_descending)| is_descending);
        let cell =
            Canvas::new_button(ui, vec2(width * fraction, 26.0), Role::Button, &format!("Sort by {label}"), false);
        cell.draw_highlight(false, cell.colours.selection);
        let arrow = is_descending.map_or("", |is_descending| if is_descending { " ↓" } else { " ↑" });
        cell.draw_text(
            4.0,
            13.0,
            cell.width(),
            &format!("{label}{arrow}"),
            theme::bold_font(theme::SMALL),
            cell.colours.muted_text,
        );
        cell.draw_line((0.0, 26.0), (cell.width(), 26.0), 1.0, cell.colours.divider);
        if cell.response.clicked() {
            *sort =
                is_descending.is_none_or(|is_descending| !is_descending).then_some((*column, is_descending.is_some()));
        }
    }
    width
}

impl RosterScreen {
    pub fn order(&self) -> CharacterOrder {
        CharacterOrder(self.sort)
    }

    fn show_table(
        &mut self,
        ui: &mut Ui,
        cx: &mut ViewContext<'_>,
        results: &SearchResults,
        selected: &mut BTreeSet<CharacterId>,
        mut added_index: Option<usize>,
    ) {
        let roster = cx.roster;
        let columns = self.columns.get(Snapshot::new(roster), || Column::list_non_empty(roster));
        let columns = &Column::fit_to_width(columns, ui.available_width(), results.topic.is_some());
        let collect_ids = |hits: &[SearchHit]| -> Vec<CharacterId> {
            hits.iter().filter_map(|hit| roster.characters().get(hit.index)).map(|character| character.id).collect()
        };
        // Commands apply to the selection, so deselect characters that the search filters out.
        if results.hits.len() < roster.characters().len() && !selected.is_empty() {
            *selected = collect_ids(&results.hits).into_iter().filter(|id| selected.contains(id)).collect();
        }
        let header = ui.horizontal(|ui| {
            let (mut has_selection, is_partial_selection) =
                (!selected.is_empty(), (1..results.hits.len()).contains(&selected.len()));
            let is_select_all_pressed = !ui.ctx().text_edit_focused()
                && ui.input_mut(|input| input.consume_key(egui::Modifiers::COMMAND, egui::Key::A));
            if ui
                .add(egui::Checkbox::new(&mut has_selection, "").indeterminate(is_partial_selection))
                .accessible_name("Select all")
                .changed()
                || is_select_all_pressed
            {
                *selected = collect_ids(if has_selection || is_select_all_pressed { &results.hits } else { &[] })
                    .into_iter()
                    .collect();
            }
            show_header_row(ui, columns, results.topic.as_ref(), &mut self.sort)
        });
        let table_width = header.inner;
        if results.hits.is_empty() {
            show_no_matches(ui, cx, &self.query);
        }
        widgets::show_virtual_list(ui, "roster", ROW_HEIGHT, &results.hits, |ui, hit| {
            let find_row_index =
                |index: usize| results.hits.iter().position(|other_hit| other_hit.index == index).unwrap_or(0);
            if let Some(added_index) = added_index.take() {
                cells::scroll_to_row(ui, find_row_index(hit.index), find_row_index(added_index));
            }
            let Some(view) = roster.characters().get(hit.index).map(|character| roster.view(character)) else { return };
            let (id, name, mut is_selected) = (
                view.character.id,
                text::truncate_for_message(&view.character.display_name()),
                selected.contains(&view.character.id),
            );
            if ui.checkbox(&mut is_selected, "").accessible_name(format!("Select {name}")).changed() {
                let row = find_row_index(hit.index);
                let anchor_row =
                    self.anchor.replace(row).filter(|_| ui.input(|input| input.modifiers.shift)).unwrap_or(row);
                for id in collect_ids(results.hits.get(anchor_row.min(row)..=anchor_row.max(row)).unwrap_or_default()) {
                    if is_selected {
                        selected.insert(id);
                    } else {
                        selected.remove(&id);
                    }
                }
            }
            let texts: Vec<String> = columns.iter().map(|(column, _)| column.format_cell(&view, *hit)).collect();
            let row = Canvas::new_button(
                ui,
                vec2(ui.available_width(), ROW_HEIGHT),
                Role::Button,
                &format!("Open {name}: {}", text::join_with_dots(&texts[1..])),
                is_selected,
            );
            row.draw_highlight(is_selected, row.colours.selection);
            let mut x = 4.0;
            for ((column, fraction), text) in columns.iter().zip(&texts) {
                let font = if *column == Column::Name {
                    theme::bold_font(theme::LABEL)
                } else {
                    theme::regular_font(theme::LABEL)
                };
                let is_wounded = *column == Column::HitPoints && view.health() != Health::Unhurt;
                let colour = if is_wounded { row.colours.accent } else { row.colours.text };
                let indent =
                    if *column == Column::Name { cells::draw_row_portrait(&row, x, view.character) } else { 0.0 };
                row.draw_text(x + indent, ROW_HEIGHT / 2.0, table_width * fraction - indent - 8.0, text, font, colour);
                x += table_width * fraction;
            }
            if row.response.clicked() {
                cx.send(Action::Navigate(Route::Character(id, Tab::Play)));
            }
        });
    }

    pub fn ui(&mut self, ui: &mut Ui, cx: &mut ViewContext<'_>, selected_ids: &mut BTreeSet<CharacterId>) {
        let character_count = cx.roster.characters().len();
        // On the first frame there is no baseline, but newly added characters are already selected.
        let find_first_selected =
            || cx.roster.characters().iter().position(|character| selected_ids.contains(&character.id));
        let initial_index = if self.additions.has_baseline() { None } else { find_first_selected() };
        let added_index = self.additions.take_first_added(cx.roster).or(initial_index);
        if added_index.is_some() {
            self.query.clear();
        }
        widgets::show_split_row(
            ui,
            |ui| cx.show_command_buttons(ui, &[Command::ImportTable, Command::AddFiles]),
            |ui| {
                widgets::show_title(ui, "All characters");
                let count_text = if selected_ids.is_empty() {
                    text::format_plural(character_count, "character")
                } else {
                    format!("{} selected", text::format_count(selected_ids.len()))
                };
                ui.add(
                    egui::Label::new(egui::RichText::new(count_text).color(theme::colours(ui).muted_text)).truncate(),
                );
            },
        );
        if character_count == 0 {
            let add_files_hint = Desktop::from_context(ui.ctx()).get_add_files_hint();
            return widgets::show_section(
                ui,
                "No characters yet",
                &format!("Create a character, generate some NPCs, or {add_files_hint}."),
                |ui| {
                    ui.horizontal(|ui| {
                        cx.show_command_buttons(ui, &[Command::GuidedCharacter, Command::QuickCharacter]);
                    });
                },
            );
        }
        widgets::show_search_field(
            ui,
            get_search_field_id(true),
            "Search the roster",
            "Search by name, class, group, role or notes, or ask who knows or could teach a study",
            &mut self.query,
        );
        let roster = cx.roster;
        let search_index = self.search_index.get(Snapshot::new(roster), SearchIndex::default);
        let search = || Arc::new(search_and_sort(roster, search_index, &self.query, self.sort));
        let results = self.results.get((Snapshot::new(roster), self.query.clone(), self.sort), search).clone();
        self.scope = compute_scope(roster, &results, selected_ids);
        show_bulk_actions(ui, cx, selected_ids, &self.scope);
        widgets::show_card(ui, |ui| self.show_table(ui, cx, &results, selected_ids, added_index));
    }
}
