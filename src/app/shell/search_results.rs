//! The sidebar's search results: characters, then rules. Selecting a rule opens a popup with its text and its holders.

use egui::{Popup, PopupCloseBehavior, RectAlign, RichText, Ui};

use super::sidebar::{ROW_HEIGHT, show_character_row, show_row_button};
use crate::app::action::{Action, ViewContext};
use crate::app::background::{AsyncMemo, Memo, Snapshot};
use crate::app::roster::generator::format_npc_label;
use crate::app::{Route, Tab, theme, widgets};
use crate::base::text;
use crate::roster::{Holder, HolderIndex, Roster, SearchHit, SearchIndex};
use crate::rules::RuleEntry;

/// The number of characters listed above the rules until the user expands the list.
const COLLAPSED_CHARACTER_COUNT: usize = 5;
const TEXT_X: f32 = 8.0;
const POPUP_WIDTH: f32 = 440.0;
const MAX_DETAILS_HEIGHT: f32 = 260.0;
const HOLDER_ROW_HEIGHT: f32 = 26.0;
const MAX_VISIBLE_HOLDERS: usize = 6;

#[derive(Clone, Copy)]
enum ResultRow {
    /// The header of the rules, with their count.
    Header(usize),
    /// Generates an NPC from the query.
    NewNpc,
    Character(SearchHit),
    /// Expands the list to this many characters.
    Expander(usize),
    /// An index among the entries of `Roster::rule_index`.
    Rule(usize),
}

struct ResultList {
    topic: Option<String>,
    /// The description of the NPC that the query generates, such as `Dwarf cleric 5`.
    npc_label: String,
    rows: Vec<ResultRow>,
}

fn build_result_list(roster: &Roster, search_index: &SearchIndex, query: &str, is_expanded: bool) -> ResultList {
    let (characters, rules) = (roster.search(search_index, query), roster.search_rules(search_index, query));
    let (character_count, mut rows) = (characters.hits.len(), Vec::new());
    let is_collapsed = !is_expanded && !rules.is_empty() && character_count > COLLAPSED_CHARACTER_COUNT + 1;
    let visible_count = if is_collapsed { COLLAPSED_CHARACTER_COUNT } else { character_count };
    let npc_label = format_npc_label(roster, query);
    rows.extend(npc_label.is_some().then_some(ResultRow::NewNpc));
    rows.extend(characters.hits.into_iter().take(visible_count).map(ResultRow::Character));
    if is_collapsed {
        rows.push(ResultRow::Expander(character_count));
    }
    if !rules.is_empty() {
        rows.push(ResultRow::Header(rules.len()));
        rows.extend(rules.into_iter().map(ResultRow::Rule));
    }
    ResultList { topic: characters.topic, npc_label: npc_label.unwrap_or_default(), rows }
}

fn show_new_npc_row(ui: &mut Ui, cx: &mut ViewContext<'_>, label: &str, query: &str) {
    let row = show_row_button(ui, &format!("Generate someone: {label}"), ROW_HEIGHT, false);
    let text_x = TEXT_X + widgets::ICON_SIZE + 8.0;
    let (width, colours) = (row.width() - text_x - 4.0, row.colours);
    widgets::Icon::AddCharacter.draw(&row, TEXT_X, ROW_HEIGHT / 2.0, colours.accent);
    row.draw_text(text_x, 12.0, width, label, theme::regular_font(theme::BODY), colours.text);
    row.draw_text(text_x, 28.0, width, "Generate someone", theme::regular_font(theme::SMALL), colours.muted_text);
    if row.response.clicked() {
        cx.send(Action::GenerateNpc(query.to_owned()));
    }
}

fn get_holder_name(roster: &Roster, holder: &Holder) -> String {
    roster
        .characters()
        .get(holder.index)
        .map(|character| text::truncate_for_message(&character.display_name()))
        .unwrap_or_default()
}

/// Formats a rule's second line: `Spell · Ilvara +2`.
fn format_rule_subtitle(roster: &Roster, entry: &RuleEntry, holders: &[Holder]) -> String {
    let kind = if entry.is_suggested { format!("suggested {}", entry.kind) } else { entry.kind.to_string() };
    let names = match holders {
        [] => String::new(),
        [holder] => get_holder_name(roster, holder),
        [holder, others @ ..] => format!("{} +{}", get_holder_name(roster, holder), text::format_count(others.len())),
    };
    text::join_with_dots([text::capitalise_first(&kind), names])
}

fn show_holders(ui: &mut Ui, cx: &mut ViewContext<'_>, entry: &RuleEntry, holders: &[Holder]) {
    if holders.is_empty() {
        return widgets::show_hint(ui, "No one in the roster has it.");
    }
    widgets::show_caption(ui, &format!("Who has it: {}", text::format_count(holders.len())));
    let size = egui::vec2(POPUP_WIDTH, HOLDER_ROW_HEIGHT * holders.len().min(MAX_VISIBLE_HOLDERS) as f32);
    ui.allocate_ui(size, |ui| {
        widgets::show_virtual_list(ui, "holders", HOLDER_ROW_HEIGHT, holders, |ui, holder| {
            let Some(character) = cx.roster.characters().get(holder.index) else { return };
            let (name, amount) = (get_holder_name(cx.roster, holder), holder.format_amount(entry.kind));
            let row = show_row_button(ui, &format!("{name}: {amount}"), HOLDER_ROW_HEIGHT, false);
            let (y, font) = (HOLDER_ROW_HEIGHT / 2.0, theme::regular_font(theme::LABEL));
            let amount_width =
                row.draw_text_right(row.width() - 14.0, y, &amount, font.clone(), row.colours.muted_text);
            row.draw_text(0.0, y, row.width() - amount_width - 22.0, &name, font, row.colours.text);
            if row.response.clicked() {
                cx.send(Action::Navigate(Route::Character(character.id, Tab::Play)));
                Popup::close_all(ui.ctx());
            }
        });
    });
}

fn show_rule_details(ui: &mut Ui, entry: &RuleEntry) {
    widgets::show_heading(ui, &entry.name);
    widgets::show_bounded_scroll_area(ui, "details", MAX_DETAILS_HEIGHT, |ui| {
        ui.spacing_mut().item_spacing.y = 1.0;
        for detail in &entry.details {
            ui.label(RichText::new(&detail.title).font(theme::bold_font(theme::LABEL)));
            if !detail.text.is_empty() {
                ui.label(RichText::new(&detail.text).font(theme::regular_font(theme::LABEL)));
            }
            ui.add_space(6.0);
        }
    });
}

/// Shows the row of `entry`, and its popup if it is open. `holders` is `None` while they are being indexed.
fn show_rule_row(ui: &mut Ui, cx: &mut ViewContext<'_>, entry: &RuleEntry, holders: Option<Vec<Holder>>) {
    let subtitle = format_rule_subtitle(cx.roster, entry, holders.as_deref().unwrap_or_default());
    let popup_id = egui::Id::unique(("rule details", entry.kind, &entry.name));
    let is_open = Popup::is_id_open(ui.ctx(), popup_id);
    let row = show_row_button(ui, &format!("{}, {subtitle}", entry.name), ROW_HEIGHT, is_open);
    let (width, colours) = (row.width() - 2.0 * TEXT_X, row.colours);
    row.draw_text(TEXT_X, 12.0, width, &entry.name, theme::regular_font(theme::BODY), colours.text);
    row.draw_text(TEXT_X, 28.0, width, &subtitle, theme::regular_font(theme::SMALL), colours.muted_text);
    Popup::from_toggle_button_response(&row.response)
        .id(popup_id)
        .align(RectAlign::RIGHT_START)
        .gap(12.0)
        .close_behavior(PopupCloseBehavior::CloseOnClickOutside)
        .frame(egui::Frame::popup(ui.style()).inner_margin(14))
        .show(|ui| {
            ui.set_width(POPUP_WIDTH);
            show_rule_details(ui, entry);
            if let Some(holders) = &holders {
                show_holders(ui, cx, entry, holders);
            }
        });
}

#[derive(Default)]
pub struct SearchResultsView {
    list: Memo<(Snapshot, String, bool), ResultList>,
    search_index: Memo<Snapshot, SearchIndex>,
    holder_index: AsyncMemo<Snapshot, HolderIndex>,
    /// The query for which all characters are listed.
    expanded_query: String,
}

impl SearchResultsView {
    pub fn ui(&mut self, ui: &mut Ui, cx: &mut ViewContext<'_>, route: Route, query: &str) {
        let (roster, is_expanded) = (cx.roster, self.expanded_query == query);
        let snapshot = Snapshot::new(roster);
        let search_index = self.search_index.get(snapshot.clone(), SearchIndex::default);
        let list = self.list.get((snapshot.clone(), query.to_owned(), is_expanded), || {
            build_result_list(roster, search_index, query, is_expanded)
        });
        if list.rows.is_empty() {
            widgets::show_muted(ui, "No matches.");
        }
        widgets::show_virtual_list(ui, "hits", ROW_HEIGHT, &list.rows, |ui, row| match *row {
            ResultRow::Header(count) => {
                ui.add_space(TEXT_X);
                widgets::show_caption(ui, &format!("In the rules: {}", text::format_count(count)));
            }
            ResultRow::NewNpc => show_new_npc_row(ui, cx, &list.npc_label, query),
            ResultRow::Character(hit) => {
                show_character_row(ui, cx, route, hit.index, list.topic.as_ref().zip(hit.points));
            }
            ResultRow::Expander(count) => {
                ui.add_space(TEXT_X);
                if ui.button(format!("Show all {}", text::format_count(count))).clicked() {
                    query.clone_into(&mut self.expanded_query);
                }
            }
            ResultRow::Rule(index) => {
                let entry = &roster.rule_index().entries()[index];
                let holder_index =
                    self.holder_index.get(ui.ctx(), &snapshot, |roster, _| Ok(HolderIndex::new(&roster.0)));
                let holders =
                    holder_index.and_then(|result| result.as_ref().ok()).map(|index| index.find_holders(entry));
                show_rule_row(ui, cx, entry, holders);
            }
        });
    }
}
