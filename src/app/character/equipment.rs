//! The Inventory tab: the inventory, the shop and weapon proficiencies.

use std::sync::{Arc, Weak};

use egui::Ui;

use super::entry_forms::{AmountForm, AmountKind};
use super::freeform_equipment;
use super::gift_form::{GiftForm, list_companions};
use crate::app::action::{Action, ViewContext};
use crate::app::components::{EquipmentEditor, PaymentMode, ShopState, TransactionKind, TransactionRequest};
use crate::app::prompt_dialog::PromptDialog;
use crate::app::widgets;
use crate::base::{Result, text};
use crate::character::{CharacterId, CharacterView, Entry};
use crate::roster::{Edit, Roster};

#[derive(Default)]
pub struct EquipmentTab {
    shop: ShopState,
    /// The possible recipients of a gift, and the roster that they were listed from.
    companions: (Vec<(CharacterId, String)>, Weak<Roster>),
}

/// Shows free-text entries that predate the adventuring rules or are not covered by them.
fn show_manual_entries(ui: &mut Ui, cx: &mut ViewContext<'_>, view: &CharacterView<'_>) {
    let character = view.character;
    if character.armour_class_override.is_some() {
        widgets::show_warning(ui, "AC is set manually, so armour does not change it.");
        if ui.button(format!("Use the calculated AC, {}", view.compute_armour_class())).clicked() {
            cx.edit_character("AC", character.id, |character| character.armour_class_override = None);
        }
    }
    let has_entries = [&character.weapons, &character.spells, &character.powers].iter().any(|list| !list.is_empty());
    egui::CollapsingHeader::new("Custom lists").default_open(has_entries).show(ui, |ui| {
        widgets::show_hint(ui, "They print on the sheet, and affect no stats.");
        cx.edit_fields(ui, "Edit the lists", view, |ui, _, character| freeform_equipment::show_lists(ui, character));
    });
}

/// Offers to match the items that have only the name of one in the rules. Nothing changes until it is accepted.
fn show_match_offer(ui: &mut Ui, cx: &mut ViewContext<'_>, view: &CharacterView<'_>) {
    let unmatched_gear = view.list_unmatched_gear();
    let Some(first_gear) = unmatched_gear.first() else { return };
    let name = text::truncate_for_message(&first_gear.display_name());
    let message = match unmatched_gear.len() - 1 {
        0 => format!("“{name}” is only a name so far, but the rules have that item."),
        other_count => {
            format!("“{name}” and {other_count} more are only names so far, but the rules have those items.")
        }
    };
    ui.horizontal_wrapped(|ui| {
        widgets::show_muted(ui, message);
        if ui.button("Match to the rules…").clicked() {
            let catalogue_match = view.match_gear(cx.rng);
            let action = Action::edit("Match items", Edit::replace_character(catalogue_match.character));
            let dialog = PromptDialog::new("Match items to the rules", catalogue_match.changes.join("\n"));
            cx.open_form(dialog.with_action("Match", action));
        }
    });
}

fn build_transaction_action(
    cx: &mut ViewContext<'_>,
    view: &CharacterView<'_>,
    TransactionRequest { kind, item_id, count }: TransactionRequest,
) -> Result<Action> {
    let id = view.character.id;
    let to_edit = |entry: Entry| (entry.format_heading(), Edit::append_entry(id, entry));
    let (label, edit) = match kind {
        TransactionKind::Sale(price) => to_edit(view.build_sale(item_id, count, price)?),
        TransactionKind::Split(location) => to_edit(view.build_split(item_id, count, location)?),
        TransactionKind::Gift(None) => {
            return Ok(Action::open_form(GiftForm::new(cx.roster, view.character, item_id, count)));
        }
        TransactionKind::Gift(Some(recipient_id)) => {
            let [giver_entry, _] = view.build_gift(cx.view(recipient_id)?.character, item_id, count)?;
            (giver_entry.format_heading(), cx.roster.build_gift_edit(id, recipient_id, item_id, count)?)
        }
        TransactionKind::Use => {
            let item_use = view.use_item_repeatedly(item_id, count, cx.rng)?;
            let action = Action::edit(&item_use.entry.format_heading(), Edit::use_item(id, &item_use));
            return Ok(Action::Sequence(vec![action, Action::toast(item_use.format_summary())]));
        }
    };
    Ok(Action::Sequence(vec![Action::edit(&label, edit), Action::toast(format!("{label}."))]))
}

impl EquipmentTab {
    pub fn ui(&mut self, ui: &mut Ui, cx: &mut ViewContext<'_>, view: &CharacterView<'_>) {
        if !view.toggles.adventuring {
            return widgets::show_scroll_area(ui, "tab", |ui| freeform_equipment::ui(ui, cx, view));
        }
        let (id, original_loadout) = (view.character.id, view.to_loadout());
        let mut loadout = original_loadout.clone();
        show_match_offer(ui, cx, view);
        if self.shop.is_editing() && !std::ptr::eq(self.companions.1.as_ptr(), Arc::as_ptr(cx.roster)) {
            self.companions = (list_companions(cx.roster, view.character), Arc::downgrade(cx.roster));
        }
        let mut rng = cx.rng.clone();
        let editor = EquipmentEditor {
            view,
            loadout: &mut loadout,
            payment_mode: PaymentMode::InPlay,
            state: &mut self.shop,
            rng: &mut rng,
            companions: &self.companions.0,
        };
        let is_purse_clicked = editor.show(ui, |ui| show_manual_entries(ui, cx, view));
        *cx.rng = rng;
        if is_purse_clicked {
            cx.open_form(AmountForm::new(id, AmountKind::Coins));
        }
        if let Some(request) = self.shop.transaction_request.take() {
            let action = build_transaction_action(cx, view, request);
            return cx.send(action);
        }
        if loadout == original_loadout {
            return;
        }
        let equipped_character = match view.apply_loadout(&loadout) {
            Ok(equipped_character) => equipped_character,
            Err(error) => return cx.send(error),
        };
        let is_text_edit = loadout.net_cost == original_loadout.net_cost;
        let edit = Edit::modify_character(id, move |character| {
            character.gear = equipped_character.gear;
            character.journal = equipped_character.journal;
        });
        if is_text_edit {
            cx.send_text_edit(ui, "Change equipment", edit);
        } else {
            cx.send(Action::edit("Change equipment", edit));
        }
    }
}
