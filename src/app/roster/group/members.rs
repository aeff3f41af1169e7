//! The Members tab: membership, with each member's role and player.

use std::collections::BTreeSet;

use egui::Ui;

use crate::app::action::{Action, ViewContext};
use crate::app::background::{Memo, Snapshot};
use crate::app::roster::cells::{self, HEADER_HEIGHT, ROW_HEIGHT, Row};
use crate::app::{theme, widgets};
use crate::base::text;
use crate::character::Character;
use crate::roster::{Company, Edit, Group, GroupId, Roster};

const CHECKBOX_WIDTH: f32 = 30.0;

#[derive(Default)]
pub struct MembersTab {
    should_show_non_members: bool,
    /// Roster indexes. The order is stable while checkboxes are toggled, so that no row moves under the pointer.
    row_order: Memo<(GroupId, bool, usize), Vec<usize>>,
    members: Memo<(Snapshot, GroupId), BTreeSet<usize>>,
}

/// Returns roster indexes: members first, then, if `should_include_others`, the other player characters and then NPCs.
fn compute_row_order(roster: &Roster, members: &BTreeSet<usize>, should_include_others: bool) -> Vec<usize> {
    let mut indexes: Vec<usize> =
        (0..roster.characters().len()).filter(|index| should_include_others || members.contains(index)).collect();
    indexes.sort_by_key(|index| {
        (!members.contains(index), !members.contains(index) && roster.characters()[*index].state().is_npc)
    });
    indexes
}

fn build_membership_action(roster: &Roster, group: &Group, character: &Character, is_joining: bool) -> Action {
    if let Some(company) = roster.company().filter(|_| group.id == GroupId::PARTY) {
        let mut members = company.members.clone();
        if is_joining {
            members.insert(character.id);
        } else {
            members.remove(&character.id);
        }
        return Action::edit("Change the company", Edit::set_company(Company { members, ..company.clone() }));
    }
    let edit = Edit::set_group(&[character.id].into(), if is_joining { &group.name } else { "" });
    edit.map(|edit| Action::edit("Change a group", edit)).into()
}

fn show_member_row(
    ui: &mut Ui,
    cx: &mut ViewContext<'_>,
    group: &Group,
    character: &Character,
    mut is_member: bool,
    column_width: f32,
) {
    let (roster, id, name) = (cx.roster, character.id, text::truncate_for_message(&character.display_name()));
    let company = roster.company().filter(|_| group.id == GroupId::PARTY);
    let mut row = Row::new(ui, ROW_HEIGHT);
    let checkbox_cell = &mut row.add_cell(CHECKBOX_WIDTH);
    let can_change = group.id != GroupId::PARTY || company.is_some();
    if can_change && checkbox_cell.checkbox(&mut is_member, "").accessible_name(format!("{name} is a member")).changed()
    {
        cx.send(build_membership_action(roster, group, character, is_member));
    }
    row.add_name(
        column_width * 1.5,
        cx,
        character,
        &text::join_with_dots([character.format_class_and_level(), cells::format_wounds(character)]),
    );

    let (mut role, mut player) = (character.role.clone(), character.player.clone());
    let cell = &mut row.add_cell(column_width);
    if widgets::show_text_input(cell, &format!("Role of {name}"), "", column_width - 8.0, &mut role).changed() {
        cx.send_text_edit(cell, "Edit a role", Edit::modify_character(id, |character| character.role = role));
    }
    let cell = &mut row.add_cell(column_width);
    if widgets::show_text_input(cell, &format!("Player of {name}"), "", column_width - 8.0, &mut player).changed() {
        cx.send_text_edit(
            cell,
            "Edit a player’s name",
            Edit::modify_character(id, |character| character.player = player),
        );
    }

    let alignment = character.state().alignment;
    let is_opposed = is_member && company.is_some_and(|company| company.alignment.is_opposed_to(alignment));
    let text = match GroupId::from_name(&character.group) {
        _ if is_opposed => format!("Opposed: {alignment}"),
        Some(_) if !is_member => format!("In {}", text::truncate_for_message(&character.group)),
        _ => alignment.to_string(),
    };
    let cell = row.add_canvas(row.remaining_width(), &text);
    let colour = if is_opposed { cell.colours.warning } else { cell.colours.muted_text };
    cell.draw_text(0.0, ROW_HEIGHT / 2.0, cell.width(), &text, theme::regular_font(theme::LABEL), colour);
}

impl MembersTab {
    pub fn ui(&mut self, ui: &mut Ui, cx: &mut ViewContext<'_>, group: &Group) {
        let roster = cx.roster;
        widgets::show_card(ui, |ui| {
            if group.id == GroupId::PARTY && roster.company().is_none() {
                self.should_show_non_members = false;
                widgets::show_hint(
                    ui,
                    "The party is all the player characters. Found a company, under Company, to choose who belongs.",
                );
            } else {
                ui.checkbox(&mut self.should_show_non_members, "Show everyone else, to add members");
            }
            let members =
                self.members.get((Snapshot::new(roster), group.id), || group.member_indices.iter().copied().collect());
            let key = (group.id, self.should_show_non_members, roster.characters().len());
            let compute_order = || compute_row_order(roster, members, self.should_show_non_members);
            let row_indexes = self.row_order.get(key, compute_order);
            if !self.should_show_non_members
                && row_indexes.iter().filter(|index| members.contains(index)).count() < members.len()
            {
                self.row_order = Memo::default();
            }
            ui.spacing_mut().item_spacing.y = 0.0;
            let column_width = (ui.available_width() - CHECKBOX_WIDTH) / 4.6;
            let mut header_row = Row::new(ui, HEADER_HEIGHT);
            for (width, text) in [
                (CHECKBOX_WIDTH, ""),
                (column_width * 1.5, "Name"),
                (column_width, "Role"),
                (column_width, "Player"),
                (column_width, "Alignment"),
            ] {
                header_row.add_header(width, text);
            }
            widgets::show_virtual_list(
                ui,
                "members",
                ROW_HEIGHT,
                self.row_order.get(key, compute_order),
                |ui, index| {
                    if let Some(character) = roster.characters().get(*index) {
                        show_member_row(ui, cx, group, character, members.contains(index), column_width);
                    }
                },
            );
        });
    }
}
