//! The controls that set weapon proficiencies.

use egui::{Button, Popup, Ui, vec2};
use strum::VariantArray;

use super::EquipmentEditor;
use super::row::ROW_HEIGHT;
use crate::app::theme;
use crate::app::widgets::{self, Canvas};
use crate::base::{ItemName, Money, Result, text};
use crate::character::{Loadout, ProficiencyLevel};

impl EquipmentEditor<'_> {
    /// Returns the loadout with `weapon` set to `proficiency`, or an error if the rules do not allow it.
    pub(super) fn try_set_proficiency(&self, weapon: &ItemName, proficiency: ProficiencyLevel) -> Result<Loadout> {
        let mut loadout = self.loadout.clone();
        loadout.set_proficiency(self.view.rules, weapon, proficiency);
        self.view.apply_loadout(&Loadout { net_cost: Money::ZERO, ..loadout.clone() })?;
        Ok(loadout)
    }

    pub(super) fn show_proficiency_pill(&mut self, ui: &mut Ui, weapon: &ItemName) {
        let (current_proficiency, rules) = (self.view.get_proficiency(weapon), &self.view.rules.adventuring);
        let accessible_name = format!("Training with {weapon}: {}", current_proficiency.as_str());
        let pill = widgets::show_pill(
            ui,
            current_proficiency.as_str(),
            &accessible_name,
            current_proficiency != ProficiencyLevel::NotProficient,
        );
        Popup::menu(&pill).show(|ui| {
            for proficiency in ProficiencyLevel::VARIANTS.iter().copied() {
                let effect = match proficiency {
                    ProficiencyLevel::NotProficient => {
                        format!(
                            "{} to hit",
                            text::format_signed(self.view.class_rules.adventuring.non_proficiency_penalty())
                        )
                    }
                    ProficiencyLevel::Proficient => "takes a weapon slot".to_owned(),
                    ProficiencyLevel::Specialised => format!(
                        "{} to hit, {} damage; one weapon only",
                        text::format_signed(rules.specialised_to_hit),
                        text::format_signed(rules.specialised_damage)
                    ),
                };
                let result = self.try_set_proficiency(weapon, proficiency);
                let label = format!("{}: {effect}", text::capitalise_first(proficiency.as_str()));
                let is_clicked = ui
                    .add_enabled(result.is_ok(), Button::new(label).selected(proficiency == current_proficiency))
                    .clicked();
                match result {
                    Ok(loadout) if is_clicked => {
                        *self.loadout = loadout;
                        ui.close();
                    }
                    Ok(_) => {}
                    Err(error) => widgets::show_hint(ui, error.to_string()),
                }
            }
        });
    }

    /// Shows proficiencies with weapons that are not in the inventory.
    pub(super) fn show_other_proficiencies(&mut self, ui: &mut Ui) {
        let rules = self.view.rules;
        let owned_items: Vec<&ItemName> =
            self.view.character.gear.iter().filter_map(|gear| Some(gear.lookup_item(rules)?.0)).collect();
        for name in self.loadout.proficiencies.clone() {
            let catalogue_item = rules.lookup_item(&name);
            let has_inventory_row = |(name, item): (&ItemName, &crate::rules::Item)| {
                owned_items.contains(&name) && item.as_weapon().is_some_and(|weapon| !weapon.is_improvised)
            };
            if catalogue_item.is_some_and(has_inventory_row) {
                continue;
            }
            ui.push_id(&name, |ui| {
                widgets::show_ruled_row(ui, ROW_HEIGHT, |ui| {
                    if widgets::show_icon_button(ui, "×", &format!("Give up the proficiency with {name}")) {
                        self.loadout.proficiencies.retain(|weapon_name| *weapon_name != name);
                        self.loadout.specialisation =
                            self.loadout.specialisation.take().filter(|weapon_name| *weapon_name != name);
                    }
                    match catalogue_item {
                        Some((weapon, _)) => self.show_proficiency_pill(ui, weapon),
                        None if self.loadout.specialisation.as_ref() == Some(&name) => {
                            widgets::show_hint(ui, "specialised");
                        }
                        None => widgets::show_hint(ui, "proficient"),
                    }
                    let canvas = Canvas::new_graphic(ui, vec2(ui.available_width(), ROW_HEIGHT), &name, false);
                    canvas.draw_text(
                        3.0,
                        ROW_HEIGHT / 2.0,
                        canvas.width() - 6.0,
                        &name,
                        theme::regular_font(theme::BODY),
                        canvas.colours.muted_text,
                    );
                });
            });
        }
    }

    pub(super) fn show_free_slots(&mut self, ui: &mut Ui) {
        let rules = self.view.rules;
        if self.view.weapon_slot_count().is_some_and(|slot_count| self.loadout.proficiencies.len() >= slot_count) {
            return;
        }
        if self.view.is_levelled() && !self.view.has_free_proficiency() {
            return widgets::show_hint(
                ui,
                "Filling a new weapon slot takes a course: at school, or at the next level.",
            );
        }
        ui.menu_button("Fill a weapon slot…", |ui| {
            widgets::show_bounded_scroll_area(ui, "weapons", 300.0, |ui| {
                for (weapon, item) in &rules.items {
                    let is_available = item.as_weapon().is_some()
                        && self.view.get_proficiency(weapon) == ProficiencyLevel::NotProficient;
                    if is_available && ui.button(&**weapon).clicked() {
                        self.loadout.set_proficiency(rules, weapon, ProficiencyLevel::Proficient);
                        ui.close();
                    }
                }
            });
        });
    }
}
