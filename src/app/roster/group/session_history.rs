//! The group's sessions, newest first, with each member's totals and the GM's notes.

use egui::Ui;

use crate::app::action::{Action, ViewContext};
use crate::app::form::Form;
use crate::app::prompt_dialog::PromptDialog;
use crate::app::widgets;
use crate::base::{Honour, Money, Result, Xp, text};
use crate::roster::{Attendance, Edit, EntryTotals, Group, Roster, SessionMember, SessionRecord};

const MAX_SESSIONS: usize = 40;
const MAX_MEMBERS: usize = 24;

fn format_totals(totals: EntryTotals) -> String {
    let EntryTotals { base_xp: base, gained_xp: gained, lost_xp: lost, money, honour } = totals;
    let text_parts = [
        (base != Xp::ZERO).then(|| format!("{} XP", text::format_signed(gained))),
        (lost != Xp::ZERO).then(|| format!("{lost} lost to the freeze")),
        (money != Money::ZERO).then(|| money.format_signed()),
        (honour != Honour::ZERO).then(|| format!("honour {}", text::format_signed(honour))),
    ];
    let text = text::join_with_dots(text_parts.iter().flatten());
    if text.is_empty() { "no XP, money or honour".to_owned() } else { text }
}

fn format_member(member: &SessionMember) -> String {
    let note = match member.attendance {
        Attendance::Present => "",
        Attendance::Absent => " (absent)",
        Attendance::Died => " (died)",
    };
    format!("{}{note}: {}", text::truncate_for_message(&member.name), format_totals(member.totals))
}

/// Edits the notes of a past session.
struct NotesForm(SessionRecord);

impl Form for NotesForm {
    fn title(&self) -> String {
        format!("Session {}", self.0.label.number)
    }

    fn button_labels(&self) -> Vec<&'static str> {
        vec!["Save the notes"]
    }

    fn ui(&mut self, ui: &mut Ui, _: &mut ViewContext<'_>) -> Result<Action> {
        widgets::show_labelled(ui, "What happened (not sent to players)", |ui| {
            widgets::show_text_area(ui, "What happened", 5, &mut self.0.notes)
        });
        Ok(Action::edit("Edit a session’s notes", Edit::SetSessions(vec![self.0.clone()])))
    }
}

fn build_delete_prompt(roster: &Roster, group: &Group, record: &SessionRecord) -> Result<Action> {
    let title = format!("Delete session {}", record.label.number);
    let correction =
        roster.delete_session(group, record).map_err(|error| error.with_context("Cannot delete the session"))?;
    let message = format!(
        "This deletes its notes and all that it awarded. It revives nobody.\n\n{}",
        correction.effects.join("\n")
    );
    let prompt = PromptDialog::new(&format!("{title}?"), message);
    Ok(Action::open_form(prompt.with_action("Delete it", Action::edit(&title, correction.edit))))
}

fn show_session(ui: &mut Ui, cx: &mut ViewContext<'_>, group: &Group, record: &SessionRecord) {
    ui.spacing_mut().item_spacing.y = 2.0;
    let show_button = |ui: &mut Ui| {
        if widgets::show_icon_button(ui, "Delete…", &format!("Delete session {}", record.label.number)) {
            cx.send(build_delete_prompt(cx.roster, group, record));
        }
        if widgets::show_icon_button(ui, "Notes…", &format!("Notes on session {}", record.label.number)) {
            cx.open_form(NotesForm(record.clone()));
        }
    };
    widgets::show_split_row(ui, show_button, |ui| widgets::show_heading(ui, &record.label.format_label()));
    if !record.notes.is_empty() {
        ui.label(egui::RichText::new(&record.notes).italics());
        ui.add_space(4.0);
    }
    for member in record.members.iter().take(MAX_MEMBERS) {
        ui.label(format_member(member));
    }
}

pub fn ui(ui: &mut Ui, cx: &mut ViewContext<'_>, group: &Group, sessions: &[SessionRecord]) {
    widgets::show_scroll_area(ui, "games", |ui| {
        if sessions.is_empty() {
            let instructions =
                "Record one under After the session, and it is listed here and in each member’s journal.";
            widgets::show_section(ui, "No sessions yet", instructions, |_| {});
        }
        for record in sessions.iter().take(MAX_SESSIONS) {
            widgets::show_card(ui, |ui| show_session(ui, cx, group, record));
        }
        if sessions.len() > MAX_SESSIONS {
            widgets::show_muted(ui, "Earlier sessions are in each member’s own journal.");
        }
    });
}
