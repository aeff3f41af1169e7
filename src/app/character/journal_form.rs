//! Forms that edit or delete a journal entry, and preview the effects before confirmation.

use egui::Ui;

use crate::app::action::{Action, ViewContext};
use crate::app::background::{Memo, Snapshot};
use crate::app::form::Form;
use crate::app::widgets::{self, NumberField};
use crate::base::{Money, RecordId, Result, limits, text};
use crate::character::{CharacterId, Entry, EntryEdit};
use crate::roster::{Correction, Roster};

const MAX_EFFECTS: usize = 30;

pub struct EntryForm {
    character_id: CharacterId,
    entry_id: RecordId,
    entry: Entry,
    /// The new values, or `None` if the form deletes the entry.
    values: Option<EntryEdit>,
    effects: Memo<(Snapshot, Option<EntryEdit>), Result<Vec<String>>>,
    /// The roster that the effects were computed for.
    roster: Snapshot,
}

fn show_amount_field(ui: &mut Ui, entry: &Entry, amount: &mut i64) {
    let label = match entry {
        Entry::Award(_) => "XP before bonuses",
        Entry::Items(_) => "Price",
        _ => "Amount",
    };
    widgets::show_labelled(ui, label, |ui| {
        if matches!(entry, Entry::Coins(_) | Entry::Items(_)) {
            let mut money = Money::new(*amount);
            NumberField::for_money(label).with_live_update().show(ui, &mut money);
            *amount = money.get();
        } else {
            NumberField::new(label, -limits::MAX_AMOUNT..=limits::MAX_AMOUNT).with_live_update().show(ui, amount);
        }
    });
}

fn build_correction(
    roster: &Roster,
    character_id: CharacterId,
    entry_id: RecordId,
    values: Option<&EntryEdit>,
) -> Result<Correction> {
    match values {
        Some(values) => roster.edit_entry(character_id, entry_id, values),
        None => roster.delete_entry(character_id, entry_id),
    }
}

impl EntryForm {
    pub fn for_deletion(cx: &ViewContext<'_>, character_id: CharacterId, entry_id: RecordId, entry: &Entry) -> Self {
        let roster = Snapshot::new(cx.roster);
        Self { character_id, entry_id, entry: entry.clone(), values: None, effects: Memo::default(), roster }
    }

    pub fn for_edit(cx: &ViewContext<'_>, character_id: CharacterId, entry_id: RecordId, entry: &Entry) -> Self {
        Self { values: Some(entry.editable_values()), ..Self::for_deletion(cx, character_id, entry_id, entry) }
    }

    fn get_verb(&self) -> &'static str {
        match (&self.values, &self.entry) {
            (Some(_), _) => "Edit",
            (None, Entry::Level(_)) => "Revert",
            (None, _) => "Delete",
        }
    }
}

impl Form for EntryForm {
    fn title(&self) -> String {
        format!("{} “{}”", self.get_verb(), text::truncate_for_message(&self.entry.format_heading()))
    }

    fn button_labels(&self) -> Vec<&'static str> {
        vec![if self.values.is_some() { "Change the entry" } else { self.get_verb() }]
    }

    fn has_default_button(&self) -> bool {
        self.values.is_some()
    }

    fn is_prompt(&self) -> bool {
        self.values.is_none()
    }

    fn ui(&mut self, ui: &mut Ui, cx: &mut ViewContext<'_>) -> Result<Action> {
        if let Some(EntryEdit { amount, reason }) = &mut self.values {
            ui.horizontal(|ui| {
                if let Some(amount) = amount {
                    show_amount_field(ui, &self.entry, amount);
                }
                if let Some(reason) = reason {
                    widgets::show_labelled(ui, "Reason", |ui| {
                        widgets::show_text_input(ui, "Reason", "", f32::INFINITY, reason)
                    });
                }
            });
        }
        self.roster = Snapshot::new(cx.roster);
        let effects = self.effects.get((self.roster.clone(), self.values.clone()), || {
            Ok(build_correction(cx.roster, self.character_id, self.entry_id, self.values.as_ref())?.effects)
        });
        let effects = effects.as_ref().map_err(Clone::clone)?;
        if effects.is_empty() {
            widgets::show_hint(ui, "No total changes.");
        } else {
            widgets::show_caption(ui, "What follows");
        }
        ui.spacing_mut().item_spacing.y = 3.0;
        for effect in effects.iter().take(MAX_EFFECTS) {
            ui.label(effect);
        }
        if effects.len() > MAX_EFFECTS {
            widgets::show_hint(ui, format!("And {} more.", effects.len() - MAX_EFFECTS));
        }
        Ok(Action::NO_OP)
    }

    fn handle_submit(&mut self, _: usize, _: Action) -> Action {
        let correction = build_correction(&self.roster.0, self.character_id, self.entry_id, self.values.as_ref());
        correction.map(|correction| Action::edit(&format!("{} an entry", self.get_verb()), correction.edit)).into()
    }
}
