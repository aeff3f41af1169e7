//! The inline form for one inventory row.

use egui::{Ui, vec2};

use super::inventory::Section;
use super::row::ROW_HEIGHT;
use super::transaction::TransactionInput;
use super::{EquipmentEditor, PaymentMode};
use crate::app::components::show_modifiers_editor;
use crate::app::widgets::{self, NumberField, show_labelled};
use crate::base::{ItemName, Money, limits};
use crate::character::{Gear, GearLocation};
use crate::rules::{ItemKind, Rules};

/// Below this width, the form has one column.
const TWO_COLUMN_MIN_WIDTH: f32 = 580.0;

/// The state of the open row editor.
pub struct GearEditState {
    pub(super) index: usize,
    /// The section that the row stays in while it is edited.
    pub(super) section: Section,
    /// The row count when the editor opened. If an undo changes it, `index` refers to a different row.
    row_count: usize,
    /// The catalogue item that the row matched when the editor opened. The row still counts as that item if renamed.
    original_item: Option<ItemName>,
    transaction: TransactionInput,
    should_focus: bool,
    /// Whether this editor created the row. A new row is stored in the loadout only while its name is non-empty.
    is_new: bool,
    /// Whether the new row's initial name is still being edited. In play, its journal entry and ID require the complete
    /// name.
    is_naming: bool,
    /// Whether the name has changed since it was last parsed.
    has_unparsed_name: bool,
    /// The new row, while it is not stored in the loadout.
    pending_gear: Option<Gear>,
}

impl GearEditState {
    /// Creates the edit state for `gear`, which is at `index` among `row_count` rows.
    pub(super) fn for_row(rules: &Rules, index: usize, row_count: usize, gear: &Gear) -> Self {
        Self {
            index,
            section: Section::from_gear(rules, gear),
            row_count,
            original_item: gear.lookup_item(rules).map(|(name, _)| name.clone()),
            transaction: TransactionInput::default(),
            should_focus: false,
            is_new: false,
            is_naming: false,
            has_unparsed_name: false,
            pending_gear: None,
        }
    }

    /// Creates the edit state for `gear`, which will be appended to the loadout at `index`.
    pub(super) fn for_new_row(rules: &Rules, index: usize, gear: Gear) -> Self {
        let state = Self::for_row(rules, index, index + 1, &gear);
        Self { should_focus: true, is_new: true, is_naming: gear.name.is_empty(), pending_gear: Some(gear), ..state }
    }
}

fn show_number_fields(ui: &mut Ui, rules: &Rules, gear: &mut Gear) {
    ui.horizontal(|ui| {
        let (mut count, mut magic_bonus) = (i64::from(gear.count), i64::from(gear.magic_bonus));
        if NumberField::new("Quantity", 0..=9999).show_with_label(ui, &mut count) {
            gear.count = count as u32;
        }
        NumberField::for_weight("Weight each").show_with_label(ui, &mut gear.weight);
        let max_bonus = Gear::MAX_MAGIC_BONUS;
        if NumberField::new("Magic bonus", -max_bonus..=max_bonus).show_with_label(ui, &mut magic_bonus) {
            gear.magic_bonus = magic_bonus as i8;
        }
    });
    ui.horizontal(|ui| {
        let catalogue_value = Gear { value: None, ..gear.clone() }.compute_value(rules, 1).unwrap_or(Money::ZERO);
        let value_field = NumberField::for_money("Value each").with_placeholder(catalogue_value);
        show_labelled(ui, "Value each", |ui| value_field.show_optional(ui, &mut gear.value));
        let mut charges = gear.charges.map(i64::from);
        let charges_field =
            NumberField::new("Charges", 0..=limits::MAX_AMOUNT).with_width(64.0).with_placeholder("none");
        if show_labelled(ui, "Charges", |ui| charges_field.show_optional(ui, &mut charges)) {
            gear.charges = charges.map(|charge_count| charge_count as u32);
        }
    });
}

impl EquipmentEditor<'_> {
    /// Applies the committed name. A bonus in it becomes the magic bonus, and a new row becomes the item that it names.
    fn parse_name(&mut self, edit_state: &GearEditState) {
        let (rules, gear) = (self.view.rules, &mut self.loadout.gear[edit_state.index]);
        if let Some(matched_gear) = gear.find_match(rules).filter(|_| edit_state.is_new) {
            *gear = matched_gear;
            gear.roll_properties(rules, self.rng);
            self.loadout.wear_if_useful(rules, edit_state.index);
        } else {
            gear.set_name(&gear.name.clone());
        }
    }

    fn show_name_field(&mut self, ui: &mut Ui, edit_state: &mut GearEditState) {
        let gear = &mut self.loadout.gear[edit_state.index];
        let field = show_labelled(ui, "Name", |ui| {
            widgets::show_required_line(ui, "Item name", "", f32::INFINITY, &mut gear.name)
        });
        if std::mem::take(&mut edit_state.should_focus) {
            field.request_focus();
        }
        if field.changed() && gear.base_item.is_none() {
            gear.base_item.clone_from(&edit_state.original_item);
        }
        edit_state.has_unparsed_name |= field.changed();
        if gear.name.trim().is_empty() {
            return;
        }
        let is_committed = widgets::should_commit(ui, &field);
        edit_state.is_naming &= self.payment_mode == PaymentMode::InPlay && !is_committed;
        if is_committed && std::mem::take(&mut edit_state.has_unparsed_name) {
            self.parse_name(edit_state);
        }
    }

    fn show_basic_fields(&mut self, ui: &mut Ui, edit_state: &mut GearEditState) {
        self.show_name_field(ui, edit_state);
        let (rules, gear) = (self.view.rules, &mut self.loadout.gear[edit_state.index]);
        show_number_fields(ui, rules, gear);
        let mut location = gear.location;
        let locations =
            [(GearLocation::Worn, "Worn"), (GearLocation::Carried, "Carried"), (GearLocation::Stored, "Stored")];
        if widgets::show_segmented_control(ui, &mut location, &locations) {
            self.loadout.set_location(rules, edit_state.index, location);
        }
    }

    fn show_effect_fields(&mut self, ui: &mut Ui, edit_state: &GearEditState) {
        let (rules, gear) = (self.view.rules, &mut self.loadout.gear[edit_state.index]);
        show_labelled(ui, "Description", |ui| widgets::show_text_area(ui, "Description", 2, &mut gear.description));
        if edit_state.original_item.is_none() && gear.magic_item.is_none() || gear.base_item.is_some() {
            let combat_items = rules.items.iter().filter(|(name, item)| {
                item.kind != ItemKind::Goods || item.pack_size.is_some() && rules.is_ammunition(name)
            });
            let names = combat_items.map(|(name, _)| name.clone());
            show_labelled(ui, "In combat it counts as", |ui| {
                widgets::show_optional_combo_box(ui, "Counts as", Some("Match by name"), &mut gear.base_item, names)
            });
        }
        let was_wearable = gear.is_wearable(rules);
        let label = if gear.is_consumable(rules) { "Modifiers, when it is used" } else { "Modifiers" };
        if show_labelled(ui, label, |ui| show_modifiers_editor(ui, &mut gear.modifiers)) && !was_wearable {
            self.loadout.wear_if_useful(rules, edit_state.index);
        }
    }

    fn show_editor_contents(&mut self, ui: &mut Ui, edit_state: &mut GearEditState) {
        ui.spacing_mut().item_spacing.y = 6.0;
        let (rules, gear) = (self.view.rules, &self.loadout.gear[edit_state.index]);
        let catalogue_description = gear.get_description(rules);
        if gear.description.is_empty() && !catalogue_description.is_empty() {
            ui.label(catalogue_description);
        }
        if let Some(warning) = self.view.get_magic_item_warning(gear) {
            widgets::show_warning(ui, warning);
        }
        // A new row gains these controls when it is named, which must not move its fields.
        if !edit_state.is_new {
            self.show_transaction_controls(ui, edit_state);
        }
        if ui.available_width() >= TWO_COLUMN_MIN_WIDTH {
            widgets::show_columns(ui, &[0.0, 0.0], |ui, column_index| match column_index {
                0 => self.show_basic_fields(ui, edit_state),
                _ => self.show_effect_fields(ui, edit_state),
            });
        } else {
            self.show_basic_fields(ui, edit_state);
            self.show_effect_fields(ui, edit_state);
        }
        if edit_state.is_new {
            self.show_transaction_controls(ui, edit_state);
        }
    }

    fn show_transaction_controls(&mut self, ui: &mut Ui, edit_state: &mut GearEditState) {
        let gear = &self.loadout.gear[edit_state.index];
        if self.payment_mode == PaymentMode::InPlay && !gear.id.is_unassigned() {
            let request = edit_state.transaction.ui(ui, self.view, gear, self.companions);
            self.state.transaction_request = self.state.transaction_request.or(request);
            ui.separator();
        }
    }

    pub(super) fn show_gear_editor(&mut self, ui: &mut Ui) {
        let Some(mut edit_state) = self.state.edit_state.take() else { return };
        let frame = egui::Frame::new().inner_margin(egui::Margin { left: 8, right: 4, top: 2, bottom: 10 });
        let area = frame.show(ui, |ui| self.show_editor_contents(ui, &mut edit_state)).response.rect;
        if widgets::detect_change(ui, "editor", edit_state.index) {
            ui.scroll_to_rect(area.expand2(vec2(0.0, ROW_HEIGHT)), None);
        }
        self.state.edit_state = Some(edit_state);
    }

    /// Appends the pending row to the loadout for rendering, and closes an editor whose index is stale. Returns the
    /// index of the edited row if it is new.
    pub(super) fn attach_new_gear(&mut self) -> Option<usize> {
        let mut edit_state = self.state.edit_state.take()?;
        if let Some(gear) = edit_state.pending_gear.take() {
            if edit_state.index != self.loadout.gear.len() {
                return None;
            }
            self.loadout.gear.push(gear);
        }
        self.state.edit_state = (edit_state.row_count == self.loadout.gear.len()).then_some(edit_state);
        self.state.edit_state.as_ref().filter(|edit_state| edit_state.is_new).map(|edit_state| edit_state.index)
    }

    /// Removes the new row at `index` from the loadout while its name is empty. Esc discards the row.
    pub(super) fn detach_unnamed_gear(&mut self, ui: &Ui, index: usize) {
        let is_naming = self.state.edit_state.as_ref().is_some_and(|edit_state| edit_state.is_naming);
        let Some(gear) = self.loadout.gear.pop_if(|gear| is_naming || gear.name.trim().is_empty()) else { return };
        if ui.input(|input| input.key_pressed(egui::Key::Escape)) {
            self.state.edit_state = None;
            ui.ctx().request_repaint();
        }
        if let Some(edit_state) = self.state.edit_state.as_mut().filter(|edit_state| edit_state.index == index) {
            edit_state.pending_gear = Some(gear);
        }
    }
}
