//! The session grid: awards by member, fully previewed and recorded as a single undo step.

mod cells;
mod grid;

use std::collections::BTreeMap;

use egui::{Ui, vec2};

use self::cells::MemberColumn;
use self::grid::GridLayout;
use super::GroupView;
use super::session_draft::SessionDraft;
use super::treasury::{LOOT_HINT, LOOT_PLACEHOLDER};
use crate::app::action::{Action, ViewContext};
use crate::app::widgets::{self, NumberField};
use crate::base::{Result, Xp, text};
use crate::character::Entry;
use crate::roster::{EntryTotals, GameSession, Roster, SessionResult, SessionReward, SessionRow};

fn show_title(ui: &mut Ui, session: &mut GameSession) {
    let info = &mut session.label;
    let show_fields = |ui: &mut Ui| {
        // Allocated as a single left-to-right region, so that Tab moves through it from the left.
        ui.allocate_ui_with_layout(vec2(420.0, 30.0), egui::Layout::left_to_right(egui::Align::Center), |ui| {
            widgets::show_muted(ui, "Session");
            let mut number = info.number.into();
            NumberField::new("Session number", 1..=9999).with_live_update().show(ui, &mut number);
            info.number = number as u32;
            widgets::show_text_input(ui, "Session title", "Title", 196.0, &mut info.title);
            widgets::show_text_input(ui, "Session date", "Date", ui.available_width(), &mut info.date);
        });
    };
    widgets::show_split_row(ui, show_fields, |ui| widgets::show_heading(ui, "After the session"));
}

/// Shows the field for loot, and what `session_result` adds to the treasury.
fn show_loot_field(ui: &mut Ui, input: &mut String, session_result: Option<&SessionResult>) {
    widgets::show_labelled(ui, "Gems and items, for the treasury", |ui| {
        widgets::show_text_input(ui, "Gems and items", LOOT_PLACEHOLDER, f32::INFINITY, input).on_hover_text(LOOT_HINT);
        if let Some(deposit) = session_result.map(|result| &result.deposit).filter(|deposit| !deposit.is_empty()) {
            widgets::show_hint(ui, format!("To the treasury: {}", deposit.format_summary()));
        }
    });
}

fn show_add_row_menu(ui: &mut Ui, roster: &Roster, session_rows: &mut Vec<SessionRow>) {
    ui.menu_button("+ Add a row", |ui| {
        let mut options = vec![SessionReward::new_treasure()];
        if roster.toggles().honour {
            options.extend([SessionReward::new_honour(), SessionReward::Acts(BTreeMap::new())]);
        }
        options.extend(roster.rules().experience.awards.iter().map(SessionReward::from_rule));
        ui.set_max_width(260.0);
        ui.spacing_mut().item_spacing.y = 0.0;
        widgets::show_bounded_scroll_area(ui, "lines", 480.0, |ui| {
            for reward in options {
                if ui.button(text::truncate_for_message(reward.name())).clicked() {
                    session_rows.push(reward.into());
                    ui.close();
                }
            }
        });
    });
}

/// Shows the details that do not fit in the grid: each bonus by name, XP lost to the freeze and alignment shifts.
fn show_details(ui: &mut Ui, members: &[MemberColumn<'_>]) {
    for member in members {
        let name = text::truncate_for_message(&member.view.character.display_name());
        let EntryTotals { base_xp: base, gained_xp: gained, lost_xp: lost, .. } =
            EntryTotals::from_entries(member.entries());
        let active_bonuses = member.view.compute_xp_bonuses().into_iter().filter(|bonus| bonus.percent != 0);
        let bonuses = text::format_list(
            active_bonuses.map(|bonus| format!("{}% for {}", text::format_signed(bonus.percent), bonus.name)),
        );
        if base > Xp::ZERO && !bonuses.is_empty() {
            widgets::show_hint(ui, format!("{name}: {base} XP with {bonuses} is {}.", gained + lost));
        }
        if lost > Xp::ZERO {
            widgets::show_warning(ui, format!("{name} loses {lost} XP to the freeze, and must train to gain more."));
        }
        for entry in member.entries() {
            if matches!(entry, Entry::Act(act) if act.shift.is_some()) {
                let description = entry.build_description().lines.into_iter().take(2);
                widgets::show_warning(
                    ui,
                    format!("{name}’s act shifts the alignment: {}", text::join(description, " ")),
                );
            }
        }
    }
}

fn show_footer(
    ui: &mut Ui,
    cx: &mut ViewContext<'_>,
    group_view: &GroupView,
    session: &mut GameSession,
    computed: Result<&SessionResult>,
) {
    let (roster, is_blank) = (cx.roster, session.is_empty());
    let show_buttons = |ui: &mut Ui| {
        let button = widgets::show_primary_button(ui, "Record session", computed.is_ok() && !is_blank);
        if let (true, Ok(session_result)) = (button.clicked(), &computed) {
            let number = session.label.number;
            cx.send(roster.build_session_edit(session_result).map(|edit| {
                Action::Sequence(vec![
                    Action::edit(&format!("Session {number}"), edit),
                    Action::ClearSession(group_view.group.id),
                    Action::toast(format!(
                        "Session {number} is recorded, and rerolls are reset. One Undo reverts it all."
                    )),
                ])
            }));
        }
        group_view.show_print_changed_button(ui, cx);
    };
    widgets::show_split_row(ui, show_buttons, |ui| show_add_row_menu(ui, roster, &mut session.rows));
    if let Err(error) = computed {
        widgets::show_error(ui, error);
    }
}

pub fn ui(ui: &mut Ui, cx: &mut ViewContext<'_>, group_view: &GroupView, draft: &mut SessionDraft) {
    draft.sync_session_number(group_view.next_session_number);
    let (roster, previous_session, session) = (cx.roster, draft.session.clone(), &mut draft.session);
    let grid =
        GridLayout::new(ui.available_width(), group_view.group.member_indices.len(), group_view.is_company(roster));
    let session_result = roster.compute_session(session, &group_view.group);
    let mut members = Vec::new();
    for (index, character) in group_view.group.characters(roster).enumerate() {
        let member_result =
            session_result.as_ref().ok().and_then(|session_result| session_result.member_results.get(index));
        let (view, name) = (roster.view(character), text::truncate_for_message(&character.display_name()));
        members.push(MemberColumn { attendance: roster.get_attendance(session, &view), view, name, member_result });
    }

    // Discard any validation error from the member table above, which does not apply to this grid.
    widgets::take_field_error(ui.ctx()).ok();
    show_title(ui, session);
    for (section_index, members) in members.chunks(grid.members_per_section).enumerate() {
        ui.push_id(section_index, |ui| {
            ui.spacing_mut().item_spacing.y = 0.0;
            grid.show_section(ui, session, members, section_index == 0);
        });
    }
    show_loot_field(ui, &mut session.loot, session_result.as_ref().ok());
    widgets::show_labelled(ui, "What happened (not sent to players)", |ui| {
        widgets::show_text_area(ui, "What happened", 1, &mut session.notes)
    });
    let validation = widgets::take_field_error(ui.ctx());
    // Include input from this frame, in case the button is pressed in the same frame.
    let recomputed_result = (*session != previous_session).then(|| roster.compute_session(session, &group_view.group));
    if recomputed_result.is_some() {
        ui.ctx().request_repaint();
    }
    show_footer(
        ui,
        cx,
        group_view,
        session,
        validation.and(recomputed_result.as_ref().unwrap_or(&session_result).as_ref().map_err(Clone::clone)),
    );
    if session_result.is_ok() {
        ui.spacing_mut().item_spacing.y = 2.0;
        show_details(ui, &members);
    }
}
