//! The controls that sell, use, split or give part of an inventory row.

use egui::{Button, Ui};

use crate::app::widgets::{self, NumberField, show_labelled};
use crate::base::{Money, RecordId};
use crate::character::{CharacterId, CharacterView, Gear, GearKind, GearLocation};

/// With more companions than this, the recipient is selected in a form.
const MAX_RECIPIENT_BUTTONS: usize = 8;

#[derive(Clone, Copy)]
pub enum TransactionKind {
    /// A sale, with the total price of all units.
    Sale(Money),
    Use,
    /// A move to another stack in this location.
    Split(GearLocation),
    /// A gift, with its recipient if one is already selected.
    Gift(Option<CharacterId>),
}

/// A transaction that the user has requested, for the Inventory tab to record.
#[derive(Clone, Copy)]
pub struct TransactionRequest {
    pub kind: TransactionKind,
    pub item_id: RecordId,
    pub count: u32,
}

/// The values of the input fields. An empty count defaults to 1, and an empty price to the item's value.
#[derive(Default)]
pub(super) struct TransactionInput {
    count: Option<i64>,
    price: Option<Money>,
}

/// Shows a button for each of `companions`. Returns the gift if one was clicked.
fn show_gift_buttons(ui: &mut Ui, companions: &[(CharacterId, String)]) -> Option<TransactionKind> {
    if !(1..=MAX_RECIPIENT_BUTTONS).contains(&companions.len()) {
        return ui.button("Give…").clicked().then_some(TransactionKind::Gift(None));
    }
    widgets::show_muted(ui, "Give to");
    let mut recipient_id = None;
    for (id, name) in companions {
        if ui.add(Button::new(name).truncate()).accessible_name(format!("Give to {name}")).clicked() {
            recipient_id = Some(*id);
        }
    }
    recipient_id.map(|id| TransactionKind::Gift(Some(id)))
}

impl TransactionInput {
    fn unit_count(&self) -> u32 {
        self.count.and_then(|unit_count| u32::try_from(unit_count).ok()).unwrap_or(1)
    }

    fn show_fields(&mut self, ui: &mut Ui, view: &CharacterView<'_>, gear: &Gear) {
        if gear.count > 1 {
            let field = NumberField::new("How many", 1..=gear.count.into()).with_placeholder(1).with_live_update();
            show_labelled(ui, "How many", |ui| field.show_optional(ui, &mut self.count));
        } else {
            self.count = None;
        }
        let value = gear.compute_value(view.rules, self.unit_count()).unwrap_or_default();
        let field = NumberField::for_money("Total price").with_placeholder(value).with_live_update();
        show_labelled(ui, "Total price", |ui| field.show_optional(ui, &mut self.price));
    }

    pub(super) fn ui(
        &mut self,
        ui: &mut Ui,
        view: &CharacterView<'_>,
        gear: &Gear,
        companions: &[(CharacterId, String)],
    ) -> Option<TransactionRequest> {
        widgets::take_field_error(ui.ctx()).ok();
        ui.horizontal(|ui| self.show_fields(ui, view, gear));
        let count = self.unit_count();
        let is_valid = widgets::take_field_error(ui.ctx()).is_ok() && count <= gear.count;
        let price = self.price.or(gear.compute_value(view.rules, count)).unwrap_or_default();
        let can_split = count < gear.count && gear.charges.is_none();
        let has_identical_stack = view.character.gear.iter().any(|row| row.id != gear.id && gear.can_stack_with(row));
        let split = TransactionKind::Split(gear.location);
        let is_usable = view.is_supply(gear) || gear.kind(view.rules) == GearKind::Goods;
        let mut buttons = vec![("Sell", TransactionKind::Sale(price), count, price > Money::ZERO)];
        buttons.extend(is_usable.then_some(("Use", TransactionKind::Use, count, gear.charges != Some(0))));
        buttons.extend((gear.count > 1).then_some(("Split", split, count, can_split)));
        buttons.extend(has_identical_stack.then_some(("Join stacks", split, gear.count, true)));
        let mut request = None;
        ui.add_enabled_ui(is_valid, |ui| {
            ui.horizontal_wrapped(|ui| {
                ui.spacing_mut().item_spacing.x = 6.0;
                for (label, kind, count, is_enabled) in buttons {
                    if ui.add_enabled(is_enabled, Button::new(label)).clicked() {
                        request = Some((kind, count));
                    }
                }
                request = show_gift_buttons(ui, companions).map(|kind| (kind, count)).or(request);
            });
        });
        let (kind, count) = request?;
        *self = Self::default();
        Some(TransactionRequest { kind, item_id: gear.id, count })
    }
}
