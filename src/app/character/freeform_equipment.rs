//! The Inventory tab with the adventuring rules disabled: coins, and free-text gear and proficiencies.

use egui::Ui;

use super::entry_forms::{AmountForm, AmountKind, NameForm, NameKind};
use crate::app::action::{Action, ViewContext};
use crate::app::widgets::{self, NumberField, show_section};
use crate::base::{SkillName, text};
use crate::character::{Character, CharacterView, Gear, TotalKind};

/// The row created by "Add an item". It is stored in the character only while its name is non-empty.
#[derive(Clone, Default)]
struct NewRow {
    index: usize,
    /// The row, while it has no name.
    pending_gear: Option<Gear>,
    requests_focus: bool,
}

/// Returns whether the row's remove button was clicked.
fn show_gear_row(ui: &mut Ui, row_number: usize, gear: &mut Gear, requests_focus: bool) -> bool {
    let width = ui.available_width() - 206.0;
    let row = ui.horizontal(|ui| {
        let name =
            widgets::show_required_line(ui, &format!("Item {row_number}"), "Rope, 50 feet", width, &mut gear.name);
        if requests_focus {
            name.request_focus();
        }
        let mut item_count = gear.count.into();
        NumberField::new(&format!("Count of item {row_number}"), 0..=9999).show(ui, &mut item_count);
        gear.count = item_count as u32;
        NumberField::for_weight(&format!("Weight of each of item {row_number}")).show(ui, &mut gear.weight);
        widgets::show_icon_button(ui, "×", &format!("Remove item {row_number}"))
    });
    row.inner
}

fn show_gear_list(ui: &mut Ui, view: &CharacterView<'_>, character: &mut Character) {
    let (key, items) = (ui.scope_id().with(("new gear row", character.id)), &mut character.gear);
    let mut new_row = ui.data_mut(|data| data.remove_temp::<NewRow>(key));
    // An undo can change the row count, which makes `index` stale.
    new_row = new_row.filter(|row| row.index + usize::from(row.pending_gear.is_none()) == items.len());
    items.extend(new_row.as_mut().and_then(|row| row.pending_gear.take()));
    let mut removed_index = None;
    for (index, gear) in items.iter_mut().enumerate() {
        let requests_focus = new_row.as_ref().is_some_and(|row| row.index == index && row.requests_focus);
        if show_gear_row(ui, index + 1, gear, requests_focus) {
            removed_index = Some(index);
        }
    }
    if let Some(row) = &mut new_row {
        row.pending_gear = items.pop_if(|gear| gear.name.trim().is_empty());
        row.requests_focus = false;
    }
    if let Some(index) = removed_index.filter(|index| *index < items.len()) {
        items.remove(index);
    }
    if removed_index.is_some() || ui.input(|input| input.key_pressed(egui::Key::Escape)) {
        new_row = None;
    }
    let load = text::format_pounds(view.load().pounds);
    widgets::show_split_row(
        ui,
        |ui| drop(widgets::show_bold(ui, format!("{load} in all"))),
        |ui| {
            if ui.button("Add an item").clicked() {
                let pending_gear = Some(Gear { count: 1, ..Gear::default() });
                new_row = Some(NewRow { index: items.len(), pending_gear, requests_focus: true });
            }
        },
    );
    if let Some(row) = new_row {
        ui.data_mut(|data| data.insert_temp(key, row));
    }
}

/// Shows multi-line text fields for weapons, spells and powers.
pub fn show_lists(ui: &mut Ui, character: &mut Character) {
    for (title, items) in [
        ("Weapons", &mut character.weapons),
        ("Spells", &mut character.spells),
        ("Class powers", &mut character.powers),
    ] {
        let label = format!("List of {}", title.to_lowercase());
        if let Some(lines) = widgets::show_labelled(ui, title, |ui| widgets::show_lines_editor(ui, &label, items)) {
            *items = lines;
        }
    }
}

fn show_proficiency_buttons(ui: &mut Ui, cx: &mut ViewContext<'_>, view: &CharacterView<'_>, weapon: &SkillName) {
    let id = view.character.id;
    if widgets::show_icon_button(ui, "×", &format!("Give up the proficiency with {weapon}")) {
        cx.send(
            view.build_proficiency_removal(weapon.clone()).map(|entry| Action::record("Give up a weapon", id, entry)),
        );
    }
    if view.state.specialisation.as_ref() == Some(weapon) {
        widgets::show_muted(ui, "specialised");
    } else if let Ok(entry) = view.build_specialisation_entry(weapon.clone())
        && ui.button("Specialise").accessible_name(format!("Specialise in {weapon}")).clicked()
    {
        cx.send(Action::record("Specialise", id, entry));
    }
}

fn show_proficiencies(ui: &mut Ui, cx: &mut ViewContext<'_>, view: &CharacterView<'_>, slot_count: usize) {
    let weapons = &view.state.weapons;
    let description = format!("{} of {} filled.", weapons.len(), text::format_plural(slot_count, "slot"));
    show_section(ui, "Weapon proficiencies", &description, |ui| {
        for weapon in weapons {
            widgets::show_split_row(
                ui,
                |ui| show_proficiency_buttons(ui, cx, view, weapon),
                |ui| drop(ui.label(&**weapon)),
            );
        }
        if weapons.len() >= slot_count {
            return;
        }
        if !view.has_free_proficiency() {
            widgets::show_hint(ui, "Filling a new slot takes a course: at school, or at the next level.");
        } else if ui.button("Add a weapon…").clicked() {
            cx.open_form(NameForm::new(NameKind::Weapon(view.character.id)));
        }
    });
}

pub fn ui(ui: &mut Ui, cx: &mut ViewContext<'_>, view: &CharacterView<'_>) {
    cx.edit_fields(ui, "Edit gear", view, |ui, cx, character| {
        widgets::show_column_pair(ui, |ui, is_first| {
            if is_first {
                show_section(ui, "Coins", "", |ui| {
                    widgets::show_money_terms(ui, &character.journal.explain_total(TotalKind::Gold));
                    if ui.button("Gain or spend…").clicked() {
                        cx.open_form(AmountForm::new(character.id, AmountKind::Coins));
                    }
                });
                show_section(ui, "Gear", "Each item, how many, and the weight of one.", |ui| {
                    show_gear_list(ui, view, character);
                });
                return;
            }
            if let Some(slot_count) = view.weapon_slot_count() {
                show_proficiencies(ui, cx, view, slot_count);
            }
            show_section(ui, "Lists", "One per line.", |ui| {
                show_lists(ui, character);
                for level_record in
                    view.state.level_records.iter().filter(|level_record| !level_record.gain.powers.is_empty())
                {
                    ui.label(format!("Level {}: {}", level_record.gain.level, level_record.gain.powers));
                }
            });
        });
    });
}
