//! The inventory, in sections by kind of item.

use egui::Ui;
use strum::VariantArray;

use super::row::ROW_HEIGHT;
use super::{EquipmentEditor, PaymentMode, ShopMode};
use crate::app::widgets::{self, Icon};
use crate::base::{Money, text};
use crate::character::{Gear, GearKind};
use crate::rules::Rules;

/// From this width, the sections are in two columns.
const TWO_COLUMN_MIN_WIDTH: f32 = 1100.0;

#[derive(Clone, Copy, PartialEq, Eq, VariantArray)]
pub(super) enum Section {
    Combat,
    Magic,
    Supplies,
    Valuables,
    Gear,
}

impl Section {
    pub(super) fn from_gear(rules: &Rules, gear: &Gear) -> Self {
        match gear.kind(rules) {
            GearKind::Weapon | GearKind::Ammunition | GearKind::Armour | GearKind::Shield => Self::Combat,
            GearKind::Potion | GearKind::Scroll | GearKind::Wand | GearKind::Ring | GearKind::OtherMagic => Self::Magic,
            GearKind::Supply => Self::Supplies,
            GearKind::Valuable => Self::Valuables,
            GearKind::Goods => Self::Gear,
        }
    }

    fn title(self) -> &'static str {
        match self {
            Self::Combat => "Weapons and armour",
            Self::Magic => "Magic items",
            Self::Supplies => "Supplies",
            Self::Valuables => "Valuables",
            Self::Gear => "Gear",
        }
    }
}

impl EquipmentEditor<'_> {
    fn remove_gear(&mut self, index: usize) {
        if self.payment_mode == PaymentMode::InPlay {
            self.loadout.sell_item(index, Money::ZERO);
        } else {
            self.loadout.refund_item(self.view.rules, index);
        }
        self.state.edit_state = None;
    }

    fn show_header(&mut self, ui: &mut Ui) {
        let show_buttons = |ui: &mut Ui| {
            if self.payment_mode != PaymentMode::InPlay || self.state.shop_mode.is_some() {
                return;
            }
            if ui.add(Icon::Shop.build_button(ui, "Shop")).clicked() {
                self.state.open_shop(ShopMode::Buy);
            }
            if ui.add(Icon::Gem.build_button(ui, "Add loot")).clicked() {
                self.state.open_shop(ShopMode::Loot);
            }
        };
        widgets::show_split_row(ui, show_buttons, |ui| widgets::show_heading(ui, "Inventory"));
    }

    /// Shows the rows of each of `sections`. Returns the index of a row whose remove button was clicked.
    fn show_sections(&mut self, ui: &mut Ui, sections: &[Section], rows: &[(Section, Gear)]) -> Option<usize> {
        let mut removed_index = None;
        for section in sections {
            let mut section_rows = rows.iter().enumerate().filter(|(_, row)| row.0 == *section).peekable();
            if section_rows.peek().is_some() {
                ui.add_space(8.0);
                widgets::show_caption(ui, section.title());
                ui.add_space(3.0);
            }
            for (index, (_, gear)) in section_rows {
                ui.push_id(index, |ui| {
                    let area = widgets::show_ruled_row(ui, ROW_HEIGHT, |ui| {
                        if self.show_gear_row(ui, index, gear) {
                            removed_index = Some(index);
                        }
                    });
                    if self.state.scroll_to_index.take_if(|added_index| *added_index == index).is_some() {
                        ui.scroll_to_rect(area, None);
                    }
                    if self.state.edit_state.as_ref().is_some_and(|edit_state| edit_state.index == index) {
                        self.show_gear_editor(ui);
                    }
                });
            }
        }
        removed_index
    }

    fn show_rows(&mut self, ui: &mut Ui) {
        let new_index = self.attach_new_gear();
        let get_section = |index: usize, gear: &Gear| match &self.state.edit_state {
            Some(edit_state) if edit_state.index == index => edit_state.section,
            _ => Section::from_gear(self.view.rules, gear),
        };
        let rows: Vec<(Section, Gear)> = self
            .loadout
            .gear
            .iter()
            .enumerate()
            .map(|(index, gear)| (get_section(index, gear), gear.clone()))
            .collect();
        let mut removed_index = None;
        widgets::show_focus_group(ui, "Inventory", |ui| {
            if ui.available_width() < TWO_COLUMN_MIN_WIDTH {
                removed_index = self.show_sections(ui, Section::VARIANTS, &rows);
                return;
            }
            let (left_sections, right_sections) = Section::VARIANTS.split_at(2);
            widgets::show_columns(ui, &[0.0, 0.0], |ui, column_index| {
                let sections = if column_index == 0 { left_sections } else { right_sections };
                removed_index = self.show_sections(ui, sections, &rows).or(removed_index);
            });
        });
        if let Some(index) = new_index {
            self.detach_unnamed_gear(ui, index);
        }
        if let Some(index) = removed_index {
            self.remove_gear(index);
        }
    }

    fn format_hint(&self) -> String {
        let slots = self.view.weapon_slot_count().map(|slot_count| {
            format!("{} of {}", self.loadout.proficiencies.len(), text::format_plural(slot_count, "weapon slot"))
        });
        let instruction = match self.payment_mode {
            _ if self.loadout.gear.is_empty() => "Nothing yet.",
            PaymentMode::InPlay => "Click an item to edit, sell, split or give it.",
            PaymentMode::Starting(_) | PaymentMode::FreeKit => "Click an item to edit it.",
        };
        text::join_with_dots([slots.as_deref().unwrap_or_default(), instruction])
    }

    pub(super) fn show_inventory(&mut self, ui: &mut Ui, show_footer: impl FnOnce(&mut Ui)) {
        self.show_header(ui);
        widgets::show_hint(ui, self.format_hint());
        widgets::show_scroll_area(ui, "owned", |ui| {
            let spacing = std::mem::take(&mut ui.spacing_mut().item_spacing.y);
            self.show_rows(ui);
            self.show_other_proficiencies(ui);
            ui.spacing_mut().item_spacing.y = spacing;
            ui.add_space(spacing);
            ui.horizontal_wrapped(|ui| {
                if ui.button("Add a custom item").clicked() {
                    self.add_custom_item(Gear { count: 1, ..Gear::default() });
                    ui.ctx().request_repaint();
                }
                self.show_free_slots(ui);
            });
            show_footer(ui);
        });
    }
}
