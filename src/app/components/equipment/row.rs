//! One row of the inventory.

use egui::{Button, Popup, Role, Ui, vec2};
use strum::VariantArray;

use super::editor::GearEditState;
use super::{EquipmentEditor, PaymentMode, TransactionKind, TransactionRequest};
use crate::app::theme;
use crate::app::widgets::{self, Canvas, ICON_SIZE, Icon};
use crate::base::text;
use crate::character::{Gear, GearKind, GearLocation};

pub(super) const ROW_HEIGHT: f32 = 29.0;
const WEIGHT_WIDTH: f32 = 50.0;
/// The minimum width in which the text after a name is drawn.
const MIN_NOTE_WIDTH: f32 = 60.0;

pub fn get_gear_icon(kind: GearKind) -> Icon {
    match kind {
        GearKind::Weapon => Icon::Weapon,
        GearKind::Ammunition => Icon::Ammunition,
        GearKind::Armour => Icon::Armour,
        GearKind::Shield => Icon::Shield,
        GearKind::Potion => Icon::Potion,
        GearKind::Scroll => Icon::Scroll,
        GearKind::Wand => Icon::Wand,
        GearKind::Ring => Icon::Ring,
        GearKind::OtherMagic => Icon::Magic,
        GearKind::Valuable => Icon::Gem,
        GearKind::Supply | GearKind::Goods => Icon::Gear,
    }
}

impl EquipmentEditor<'_> {
    /// Draws the icon of `gear`, in the accent colour if it is magic. Returns the x at which its name starts.
    pub(super) fn draw_gear_icon(&self, canvas: &Canvas, centre_y: f32, gear: &Gear) -> f32 {
        let rules = self.view.rules;
        let has_ammunition =
            gear.lookup_item(rules).and_then(|(_, item)| item.as_weapon()?.ammunition.as_ref()).is_some();
        let icon = if has_ammunition { Icon::Bow } else { get_gear_icon(gear.kind(rules)) };
        icon.draw(
            canvas,
            3.0,
            centre_y,
            if gear.is_magic(rules) { canvas.colours.accent } else { canvas.colours.muted_text },
        );
        ICON_SIZE + 10.0
    }

    fn show_location_pill(&mut self, ui: &mut Ui, index: usize, gear: &Gear) {
        let accessible_name = format!("Where {} is: {}", gear.display_name(), gear.location);
        let pill =
            widgets::show_pill(ui, &gear.location.to_string(), &accessible_name, gear.location == GearLocation::Worn);
        Popup::menu(&pill).show(|ui| {
            for location in GearLocation::VARIANTS.iter().copied() {
                let label = match location {
                    GearLocation::Worn => "Worn: its bonuses count",
                    GearLocation::Carried => "Carried: at hand, and part of the load",
                    GearLocation::Stored => "Stored: left somewhere, and weighs nothing",
                };
                if ui.add(Button::new(label).selected(location == gear.location)).clicked() {
                    self.loadout.set_location(self.view.rules, index, location);
                    ui.close();
                }
            }
        });
    }

    fn show_use_button(&mut self, ui: &mut Ui, title: &str, gear: &Gear) {
        ui.spacing_mut().button_padding = vec2(9.0, 2.0);
        ui.spacing_mut().interact_size.y = 22.0;
        let button = Button::new(egui::RichText::new("Use").font(theme::regular_font(theme::LABEL)));
        let button = ui.add_enabled(gear.charges != Some(0), button).accessible_name(format!("Use {title}"));
        if widgets::is_clicked_allowing_repeats(&button) {
            self.state.transaction_request =
                Some(TransactionRequest { kind: TransactionKind::Use, item_id: gear.id, count: 1 });
        }
    }

    /// Shows the name of `gear` as the button that opens its editor, followed by a warning or a summary.
    fn show_name_button(&mut self, ui: &mut Ui, index: usize, title: &str, gear: &Gear) {
        let (view, kind) = (self.view, gear.kind(self.view.rules));
        let is_open = self.state.edit_state.as_ref().is_some_and(|edit_state| edit_state.index == index);
        let size = vec2(ui.available_width(), ROW_HEIGHT - 4.0);
        let button = Canvas::new_button(ui, size, Role::Button, &format!("Edit {title}"), is_open);
        let (colours, y, width) = (button.colours, size.y / 2.0, button.width() - 3.0);
        button.draw_highlight(is_open, colours.selection);
        let is_bold =
            matches!(kind, GearKind::Weapon | GearKind::Armour | GearKind::Shield) || gear.is_magic(view.rules);
        let font = if is_bold { theme::bold_font(theme::BODY) } else { theme::regular_font(theme::BODY) };
        let name = if gear.count == 1 { title.to_owned() } else { format!("{title} × {}", gear.count) };
        let name_x = self.draw_gear_icon(&button, y, gear);
        let note_x = name_x + button.draw_text(name_x, y, width - name_x, &name, font, colours.text) + 8.0;

        let value = gear.compute_value(view.rules, gear.count).filter(|_| kind == GearKind::Valuable);
        let suppression =
            (gear.is_worn() && gear.magic_item.is_some()).then(|| view.explain_suppression(gear)).flatten();
        let colour = if suppression.is_some() { colours.warning } else { colours.muted_text };
        // The open editor has the whole description.
        let description = suppression.or_else(|| (!is_open).then(|| gear.format_description(view.rules)));
        let parts = [gear.format_charges(), value.map(|value| value.to_string()), description];
        let note = text::join_with_dots(parts.into_iter().flatten());
        if width - note_x >= MIN_NOTE_WIDTH {
            button.draw_text(note_x, y + 1.0, width - note_x, &note, theme::regular_font(theme::SMALL), colour);
        }
        if !note.is_empty() && !is_open {
            widgets::show_tooltip(&button.response, |ui| drop(ui.label(&note)));
        }
        if button.response.clicked() {
            self.state.edit_state =
                (!is_open).then(|| GearEditState::for_row(view.rules, index, self.loadout.gear.len(), gear));
        }
    }

    /// Shows one inventory row. Returns whether its remove button was clicked.
    pub(super) fn show_gear_row(&mut self, ui: &mut Ui, index: usize, gear: &Gear) -> bool {
        let name = gear.display_name();
        let title = if name.is_empty() { "Unnamed".to_owned() } else { text::truncate_for_message(&name) };
        let verb = if matches!(self.payment_mode, PaymentMode::Starting(_)) { "Return" } else { "Remove" };
        ui.spacing_mut().item_spacing.x = 2.0;
        let should_remove = widgets::show_icon_button(ui, "×", &format!("{verb} {title}"));
        let pounds = if gear.weight > 0.0 { text::format_pounds(gear.total_weight()) } else { String::new() };
        let weight = Canvas::new_graphic(ui, vec2(WEIGHT_WIDTH, ROW_HEIGHT), &pounds, false);
        let font = theme::regular_font(theme::LABEL);
        weight.draw_text_right(WEIGHT_WIDTH, ROW_HEIGHT / 2.0, &pounds, font, weight.colours.muted_text);

        if self.payment_mode == PaymentMode::InPlay && gear.is_on_person() && self.view.is_supply(gear) {
            ui.scope(|ui| self.show_use_button(ui, &title, gear));
        }
        let item = gear.lookup_item(self.view.rules);
        if let Some((weapon, _)) = item.filter(|(_, item)| item.as_weapon().is_some_and(|weapon| !weapon.is_improvised))
        {
            self.show_proficiency_pill(ui, weapon);
        }
        if gear.location != GearLocation::Carried || gear.is_wearable(self.view.rules) {
            self.show_location_pill(ui, index, gear);
        }
        self.show_name_button(ui, index, &title, gear);
        should_remove
    }
}
