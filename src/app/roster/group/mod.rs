//! The screen for the company, and for each NPC group and town.

mod company;
mod game_session;
mod knowledge;
mod members;
pub mod name_form;
mod session_draft;
mod session_history;
mod table;
mod town_form;
mod treasury;

use std::collections::BTreeMap;

use egui::{Button, Ui, vec2};

use self::name_form::GroupForm;
use self::session_draft::SessionDraft;
use self::town_form::TownForm;
use self::treasury::TreasuryView;
use super::award::AwardForm;
use super::print;
use crate::app::action::{Action, ViewContext};
use crate::app::background::{Memo, Snapshot};
use crate::app::desktop::Desktop;
use crate::app::file_action::FileAction;
use crate::app::prompt_dialog::PromptDialog;
use crate::app::theme;
use crate::app::widgets::{self, Canvas};
use crate::base::{Fame, text};
use crate::character::CharacterId;
use crate::export::Scope;
use crate::print::LayoutKind;
use crate::roster::{Edit, Group, GroupId, KnowledgeRow, Roster, SessionRecord};
use crate::storage::{PrintHistory, PrintStatus, Store};

/// The maximum number of members in the session grid.
const MAX_SESSION_MEMBERS: usize = 24;
/// The maximum number of members whose sheets are compared with the print history. The comparison reruns after each
/// edit.
const MAX_COMPARED_SHEETS: usize = 60;

#[derive(Clone, Copy, Default, PartialEq, Eq, Hash, Debug)]
enum GroupTab {
    #[default]
    Table,
    Knowledge,
    Members,
    Company,
    Journal,
}

/// A group's derived state for one roster snapshot.
struct GroupView {
    group: Group,
    scope: Scope,
    /// Whether the group has player characters, and therefore sessions.
    has_players: bool,
    has_npcs: bool,
    next_session_number: u32,
    treasury_view: TreasuryView,
    /// Empty if the group has more than [`MAX_COMPARED_SHEETS`] members.
    print_statuses: BTreeMap<CharacterId, PrintStatus>,
}

impl GroupView {
    fn new(roster: &Roster, group: Group, print_history: &PrintHistory) -> Self {
        let mut print_statuses = BTreeMap::new();
        if group.member_indices.len() <= MAX_COMPARED_SHEETS {
            print_statuses.extend(
                group.characters(roster).map(|member| (member.id, print_history.get_status(&roster.view(member)))),
            );
        }
        let has_players = group.id == GroupId::PARTY
            || !group.is_town && group.characters(roster).any(|member| !member.state().is_npc);
        let has_npcs = group.characters(roster).any(|member| member.state().is_npc);
        Self {
            scope: compute_scope(roster, &group),
            treasury_view: TreasuryView::new(roster, &group),
            group,
            has_players,
            has_npcs,
            next_session_number: roster.next_session_number(),
            print_statuses,
        }
    }

    fn noun(&self) -> &'static str {
        if self.group.is_town { "town" } else { "group" }
    }

    fn is_company(&self, roster: &Roster) -> bool {
        self.group.id == GroupId::PARTY && roster.company().is_some()
    }

    /// Formats the subtitle, such as `Company of 4 · level 2 · honour 19, average · fame 3`.
    fn format_subtitle(&self, roster: &Roster) -> String {
        let member_count = self.group.member_indices.len();
        let Some(honour_at_level) = roster.company_honour().filter(|_| self.is_company(roster)) else {
            return text::format_plural(
                member_count,
                match self.group.id {
                    GroupId::PARTY => "player character",
                    _ if self.group.is_town => "resident",
                    _ => "member",
                },
            );
        };
        let mut text_parts = vec![
            format!("Company of {}", text::format_count(member_count)),
            format!("level {}", honour_at_level.level),
        ];
        if roster.toggles().honour {
            let rules = &roster.rules().honour;
            text_parts.push(format!("honour {}, {}", honour_at_level.honour, honour_at_level.band(rules).as_str()));
            text_parts.push(format!("fame {}", honour_at_level.compute_fame(rules, Fame::ZERO).fame));
        }
        text::join_with_dots(text_parts)
    }

    /// Shows a button that opens the Print screen for sheets that changed since they were last printed, or were never
    /// printed.
    fn show_print_changed_button(&self, ui: &mut Ui, cx: &mut ViewContext<'_>) {
        if self.print_statuses.is_empty() {
            return;
        }
        let mut changed_ids: Vec<CharacterId> = self.group.collect_ids(cx.roster);
        changed_ids.retain(|id| self.print_statuses.get(id) != Some(&PrintStatus::Current));
        let button = ui.add_enabled(
            !changed_ids.is_empty(),
            Button::new(format!("Print changed sheets ({})…", changed_ids.len())),
        );
        let button = button
            .on_hover_text("Sheets that changed since they were last printed on this computer, or were never printed.");
        if button.on_disabled_hover_text("No sheet has changed since it was last printed.").clicked() {
            cx.send(FileAction::Print {
                scope: Scope::with_name("changed sheets", changed_ids),
                layout: LayoutKind::Sheet,
            });
        }
    }

    fn build_delete_prompt(&self, roster: &Roster) -> PromptDialog {
        let (name, count_text) = (
            text::truncate_for_message(&self.group.name),
            text::format_plural(self.group.member_indices.len(), "character"),
        );
        let players = self.group.characters(roster).filter(|member| !member.state().is_npc);
        let players = text::format_list(players.map(|player| text::truncate_for_message(&player.display_name())));
        let warning =
            if players.is_empty() { String::new() } else { format!(" Among them are player characters: {players}.") };
        let noun = self.noun();
        let delete_action = Action::Sequence(vec![
            Action::edit(&format!("Delete a {noun}"), Edit::Remove(self.group.collect_ids(roster))),
            Action::toast(format!("Deleted {name} and its {count_text}. Undo restores them.")),
        ]);
        let treasury = &self.treasury_view.treasury;
        let treasury_note = if treasury.is_empty() {
            String::new()
        } else {
            format!(" Its treasury, {}, passes to the party.", treasury.format_summary())
        };
        let text = format!(
            "This deletes its {count_text}.{warning}{treasury_note} To keep them without a {noun}, rename it with an empty name."
        );
        PromptDialog::new(&format!("Delete {name}?"), text).with_action("Delete them", delete_action)
    }

    fn show_buttons(&self, ui: &mut Ui, cx: &mut ViewContext<'_>) {
        let roster = cx.roster;
        ui.spacing_mut().button_padding = vec2(12.0, 7.0);
        ui.menu_button("More", |ui| {
            if ui.add_enabled(!self.group.member_indices.is_empty(), Button::new("Award XP")).clicked() {
                cx.open_form(AwardForm::new(roster, self.group.collect_ids(roster)));
                ui.close();
            }
            if self.is_company(roster)
                && roster.toggles().honour
                && ui
                    .button("End of month")
                    .on_hover_text("Each active member’s honour moves toward the company’s.")
                    .clicked()
            {
                let toast = Action::toast("A month has passed: each member’s honour moved toward the company’s.");
                cx.send(
                    roster
                        .build_monthly_drift_edit()
                        .map(|edit| Action::Sequence(vec![Action::edit("End of month", edit), toast])),
                );
                ui.close();
            }
            self.show_print_changed_button(ui, cx);
            print::show_export_menu(ui, cx, &self.scope);
            if self.group.id != GroupId::PARTY {
                ui.separator();
                if !self.group.is_town && ui.button("Rename the group…").clicked() {
                    cx.open_form(GroupForm::for_rename(roster, &self.group));
                    ui.close();
                }
                if ui.button(if self.group.is_town { "Rename or move the town…" } else { "Move to a town…" }).clicked()
                {
                    cx.open_form(TownForm::new(roster, &self.group));
                    ui.close();
                }
                if ui.button(format!("Delete the {}…", self.noun())).clicked() {
                    cx.open_form(self.build_delete_prompt(roster));
                    ui.close();
                }
            }
        });
        let layout = if self.has_players { LayoutKind::Sheet } else { LayoutKind::Cards };
        print::show_labelled_print_button(ui, cx, &self.scope, layout, "Print…");
        if self.has_players && !self.group.member_indices.is_empty() {
            let tooltip = "Writes a file for each member, without secrets. Opening it updates the player’s own copy.";
            if ui.button("Send to players…").on_hover_text(tooltip).clicked() {
                cx.send(FileAction::SendToPlayers(self.group.clone()));
            }
        }
    }

    fn show_header(&self, ui: &mut Ui, cx: &mut ViewContext<'_>) {
        let (name, subtitle) = (&self.group.name, self.format_subtitle(cx.roster));
        widgets::show_split_row(
            ui,
            |ui| self.show_buttons(ui, cx),
            |ui| {
                let size = vec2(ui.available_width(), 52.0);
                let header =
                    Canvas::new_graphic(ui, size, &format!("{}: {subtitle}", text::truncate_for_message(name)), false);
                header.draw_text(
                    0.0,
                    17.0,
                    header.width(),
                    name,
                    theme::heading_font(theme::TITLE),
                    header.colours.text,
                );
                header.draw_text(
                    0.0,
                    43.0,
                    header.width(),
                    &subtitle,
                    theme::regular_font(theme::LABEL),
                    header.colours.muted_text,
                );
            },
        );
    }

    /// Shows the treasury above a table that fills the screen, or above an empty party, unless it is empty.
    fn show_compact_treasury(&self, ui: &mut Ui, cx: &mut ViewContext<'_>) {
        if !self.treasury_view.treasury.is_empty() {
            widgets::show_card(ui, |ui| {
                widgets::show_bounded_scroll_area(ui, "treasury", 150.0, |ui| {
                    self.treasury_view.ui(ui, cx, &self.group);
                });
            });
        }
    }

    fn list_tabs(&self) -> Vec<(GroupTab, &'static str)> {
        let mut tabs = vec![(GroupTab::Table, "At the table"), (GroupTab::Knowledge, "Who knows what")];
        if !self.group.is_town {
            tabs.push((GroupTab::Members, "Members"));
        }
        if self.group.id == GroupId::PARTY {
            tabs.push((GroupTab::Company, "Company"));
        }
        if self.has_players {
            tabs.push((GroupTab::Journal, "Journal"));
        }
        tabs
    }
}

/// Returns the characters that a group's Print and Export apply to.
pub fn compute_scope(roster: &Roster, group: &Group) -> Scope {
    match (group.id, roster.company()) {
        (GroupId::PARTY, Some(_)) => Scope::from_company(roster),
        (GroupId::PARTY, None) => Scope::with_name("the party", group.collect_ids::<Vec<_>>(roster)),
        _ => Scope::with_name(&group.name, group.collect_ids::<Vec<_>>(roster)),
    }
}

/// Each group's session grid.
pub type SessionGrids = BTreeMap<GroupId, SessionDraft>;

#[derive(Default)]
pub struct GroupScreen {
    tab: GroupTab,
    /// `None` until loaded, and reset to `None` after printing.
    print_history: Option<PrintHistory>,
    group_view: Memo<(Snapshot, GroupId), Option<GroupView>>,
    knowledge: Memo<(Snapshot, GroupId), Vec<KnowledgeRow>>,
    sessions: Memo<(Snapshot, GroupId), Vec<SessionRecord>>,
    /// Each group's unrecorded session input.
    session_drafts: SessionGrids,
    members: members::MembersTab,
    company_tab: company::CompanyTab,
}

impl GroupScreen {
    /// Loads the print history if it is not already cached.
    pub fn load_print_history(&mut self, store: &Store) {
        if self.print_history.is_none() {
            self.print_history = Some(store.load_print_history());
            self.group_view = Memo::default();
        }
    }

    /// Invalidates the cached print history. Call it after printing.
    pub fn invalidate_print_history(&mut self) {
        self.print_history = None;
    }

    /// Clears a group's session grid.
    pub fn clear_session(&mut self, id: GroupId) {
        if let Some(draft) = self.session_drafts.get_mut(&id) {
            draft.start_next_session();
        }
    }

    /// Returns whether any session grid has unrecorded input.
    pub fn has_unrecorded_session(&self) -> bool {
        self.session_drafts.values().any(|draft| !draft.is_blank())
    }

    /// Copies the grids that hold unrecorded input, for the recovery draft.
    pub fn clone_unrecorded_grids(&self) -> SessionGrids {
        self.session_drafts.iter().filter(|(_, grid)| !grid.is_blank()).map(|(id, grid)| (*id, grid.clone())).collect()
    }

    /// Moves the grid of each group that was renamed between `previous_roster` and `roster`, by an edit or an undo. If
    /// the new name already has unrecorded input, neither grid changes.
    pub fn move_renamed_grids(&mut self, previous_roster: &Roster, roster: &Roster) {
        for old_id in self.clone_unrecorded_grids().into_keys() {
            if let Some(new_id) = roster.find_renamed_group(previous_roster, old_id)
                && self.session_drafts.get(&new_id).is_none_or(|grid| grid.is_blank())
                && let Some(grid) = self.session_drafts.remove(&old_id)
            {
                self.session_drafts.insert(new_id, grid);
            }
        }
    }

    /// Replaces all grids with `grids` from a recovery draft.
    pub fn restore_grids(&mut self, grids: SessionGrids) {
        self.session_drafts = grids;
    }

    pub fn ui(&mut self, ui: &mut Ui, cx: &mut ViewContext<'_>, id: GroupId) {
        let roster = cx.roster;
        let key = (Snapshot::new(roster), id);
        let print_history = self.print_history.get_or_insert_default();
        let Some(group_view) =
            self.group_view.get(key.clone(), || Some(GroupView::new(roster, roster.get_group(id)?, print_history)))
        else {
            return;
        };
        group_view.show_header(ui, cx);
        let tabs = group_view.list_tabs();
        if !tabs.iter().any(|(tab, _)| *tab == self.tab) {
            self.tab = GroupTab::Table;
        }
        widgets::show_tabs(ui, &mut self.tab, &tabs);
        let group = &group_view.group;
        ui.push_id((id, self.tab), |ui| match self.tab {
            GroupTab::Table if group.member_indices.is_empty() => {
                group_view.show_compact_treasury(ui, cx);
                let add_files_hint = Desktop::from_context(ui.ctx()).get_add_files_hint();
                let instructions = format!("Player characters are listed here. Create one, or {add_files_hint}.");
                widgets::show_section(ui, "No characters yet", &instructions, |_| {});
            }
            GroupTab::Table if group_view.has_players && group.member_indices.len() <= MAX_SESSION_MEMBERS => {
                // Reserve the scroll bar's width, so that no column moves when a preview makes it appear.
                let width = ui.available_width() - ui.spacing().scroll.allocated_width();
                widgets::show_scroll_area(ui, "table", |ui| {
                    ui.set_max_width(width);
                    widgets::show_card(ui, |ui| table::show_all_rows(ui, cx, group_view));
                    ui.add_space(4.0);
                    let draft = self.session_drafts.entry(id).or_insert_with(|| SessionDraft::new(roster));
                    widgets::show_card(ui, |ui| game_session::ui(ui, cx, group_view, draft));
                    ui.add_space(4.0);
                    widgets::show_card(ui, |ui| group_view.treasury_view.ui(ui, cx, group));
                });
            }
            GroupTab::Table => {
                group_view.show_compact_treasury(ui, cx);
                widgets::show_card(ui, |ui| table::show_virtualised(ui, cx, group_view));
            }
            GroupTab::Knowledge => {
                knowledge::ui(ui, cx, group, self.knowledge.get(key, || group.build_knowledge_rows(roster)));
            }
            GroupTab::Members => self.members.ui(ui, cx, group),
            GroupTab::Company => widgets::show_scroll_area(ui, "standing", |ui| self.company_tab.ui(ui, cx)),
            GroupTab::Journal => {
                session_history::ui(ui, cx, group, self.sessions.get(key, || roster.list_sessions(group)));
            }
        });
    }
}
