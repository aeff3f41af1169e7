//! The Journal tab: all entries, newest first, grouped by session.

use std::collections::BTreeSet;

use egui::{RichText, Ui};
use strum::IntoEnumIterator;

use super::correction::CorrectionForm;
use super::journal_form::EntryForm;
use crate::app::action::{Action, ViewContext};
use crate::app::{theme, widgets};
use crate::base::{Level, text};
use crate::character::entry::SessionLabel;
use crate::character::{CharacterId, CharacterView, Entry, EntryCategory, EntryEdit};

const PAGE_SIZE: usize = 40;
const LINE_HEIGHT: f32 = 19.0;

#[derive(Default)]
pub struct JournalTab {
    category: Option<EntryCategory>,
    /// The number of additional pages of earlier entries requested.
    extra_page_count: usize,
    /// The levels whose rolls are expanded.
    expanded_levels: BTreeSet<(CharacterId, Level)>,
}

/// Deletes the last entry immediately. Any other entry may have dependents, so the effects are previewed first.
fn request_deletion(cx: &mut ViewContext<'_>, view: &CharacterView<'_>, index: usize, verb: &str) {
    let journal = &view.character.journal;
    let (entry, entry_id) = (&journal.entries()[index], journal.stamps()[index].id);
    if index + 1 < journal.entries().len() {
        return cx.open_form(EntryForm::for_deletion(cx, view.character.id, entry_id, entry));
    }
    cx.send(cx.roster.delete_entry(view.character.id, entry_id).map(|correction| {
        let entry_title = text::truncate_for_message(&entry.format_heading());
        let effects = text::join_with_dots(&correction.effects);
        let toast = Action::toast(format!("“{entry_title}” was deleted. Undo restores it. {effects}").trim_end());
        Action::Sequence(vec![Action::edit(verb, correction.edit), toast])
    }));
}

fn show_entry_buttons(ui: &mut Ui, cx: &mut ViewContext<'_>, view: &CharacterView<'_>, index: usize, entry: &Entry) {
    let is_level = matches!(entry, Entry::Level(_));
    let is_permanent =
        matches!(entry, Entry::Created(_) | Entry::Paper(_)) || is_level && view.check_deletable(index).is_err();
    let verb = if is_level { "Revert" } else { "Delete" };
    if !is_permanent && widgets::show_icon_button(ui, verb, &format!("{verb} entry {}", index + 1)) {
        request_deletion(cx, view, index, verb);
    }
    if entry.editable_values() != EntryEdit::default()
        && widgets::show_icon_button(ui, "Edit…", &format!("Edit entry {}", index + 1))
    {
        cx.open_form(EntryForm::for_edit(cx, view.character.id, view.character.journal.stamps()[index].id, entry));
    }
}

fn show_session_heading(ui: &mut Ui, session: Option<&SessionLabel>) {
    ui.add_space(4.0);
    match session {
        Some(session) => widgets::show_heading(ui, &session.format_label()),
        None => widgets::show_caption(ui, "Between sessions"),
    }
}

impl JournalTab {
    fn show_entry(
        &mut self,
        ui: &mut Ui,
        cx: &mut ViewContext<'_>,
        view: &CharacterView<'_>,
        index: usize,
        entry: &Entry,
    ) {
        let (entry_title, entry_number) = (entry.format_heading(), index + 1);
        let gain = if let Entry::Level(gain) = entry { Some(gain) } else { None };
        let is_expanded = gain.is_some_and(|gain| self.expanded_levels.contains(&(view.character.id, gain.level)));
        let show_buttons = |ui: &mut Ui| {
            if let Some(gain) = gain {
                let verb = if is_expanded { "Hide rolls" } else { "Show rolls" };
                let key = (view.character.id, gain.level);
                if widgets::show_icon_button(ui, verb, &format!("{verb} of entry {entry_number}"))
                    && !self.expanded_levels.remove(&key)
                {
                    self.expanded_levels.insert(key);
                }
                if gain.level <= view.state.level
                    && widgets::show_icon_button(ui, "Correct…", &format!("Correct entry {entry_number}"))
                {
                    cx.open_form(CorrectionForm::new(view, gain.level));
                }
            }
            show_entry_buttons(ui, cx, view, index, entry);
        };
        let truncated_heading = text::truncate_for_message(&entry_title);
        widgets::show_split_row(ui, show_buttons, |ui| {
            widgets::show_hint(ui, format!("{entry_number}."));
            ui.add(egui::Label::new(RichText::new(&truncated_heading).font(theme::bold_font(theme::BODY))).truncate());
        });
        if truncated_heading != entry_title {
            ui.label(&entry_title);
        }
        let text = match gain {
            Some(gain) if !is_expanded => gain.format_summary(),
            _ => entry.build_description().lines.join("\n"),
        };
        ui.label(RichText::new(text).size(theme::LABEL).line_height(Some(LINE_HEIGHT)));
    }

    pub fn ui(&mut self, ui: &mut Ui, cx: &mut ViewContext<'_>, view: &CharacterView<'_>) {
        let mut categories: Vec<(Option<EntryCategory>, &str)> = vec![(None, "Everything")];
        categories.extend(EntryCategory::iter().map(|category| (Some(category), category.into())));
        widgets::show_segmented_control(ui, &mut self.category, &categories);
        let (category, visible_count) = (self.category, PAGE_SIZE * (self.extra_page_count + 1));
        let entries = view.character.journal.entries().iter().enumerate().rev();
        let mut entries =
            entries.filter(|(_, entry)| category.is_none_or(|category| entry.is_in_category(category))).peekable();
        widgets::show_card(ui, |ui| {
            widgets::show_scroll_area(ui, "journal", |ui| {
                ui.spacing_mut().item_spacing.y = 2.0;
                if entries.peek().is_none() {
                    widgets::show_muted(ui, "No entries in this category yet.");
                }
                let mut session = None;
                for (index, entry) in entries.by_ref().take(visible_count) {
                    if entry.session() != session {
                        session = entry.session();
                        show_session_heading(ui, session);
                    }
                    ui.push_id(index, |ui| self.show_entry(ui, cx, view, index, entry));
                    ui.add_space(6.0);
                    ui.separator();
                }
                if entries.peek().is_some() && ui.button("Show earlier entries").clicked() {
                    self.extra_page_count += 1;
                }
            });
        });
    }
}
