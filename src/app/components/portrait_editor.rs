//! The portrait editor: reroll the face, change its parts, use a picture, or have none.

use std::sync::Arc;

use egui::{Button, Role, Stroke, StrokeKind, Ui, Vec2, vec2};

use super::portrait::{draw_face, show_face, show_portrait};
use super::show_image;
use crate::app::action::{Action, ImageTarget, ViewContext};
use crate::app::widgets::{self, Canvas};
use crate::base::text;
use crate::character::{Character, CharacterView};
use crate::portrait::{Face, Framing, Slot};

const PORTRAIT_SIZE: Vec2 = vec2(110.0, 132.0);
const MIN_WIDTH_FOR_LARGE_PORTRAIT: f32 = 540.0;
/// Matches the closed list of parts below the buttons.
const BUTTON_WIDTH: f32 = 153.0;
const OPTION_SIZE: Vec2 = vec2(50.0, 60.0);

/// Shows `face` with each option for `slot`. Returns the one that was clicked.
fn show_options(ui: &mut Ui, face: &Face, slot: Slot) -> Option<Face> {
    const GAP: f32 = 5.0;
    let needs_full_view = matches!(
        slot,
        Slot::Hair | Slot::Beard | Slot::Garment | Slot::GarmentColour | Slot::Headgear | Slot::Accessory
    );
    let framing = if needs_full_view { Framing::Full } else { Framing::CloseUp };
    let column_count = (((ui.available_width() + GAP) / (OPTION_SIZE.x + GAP)) as usize).max(1);
    let mut clicked_face = None;
    widgets::show_focus_group(ui, slot.label(), |ui| {
        ui.spacing_mut().item_spacing = Vec2::splat(GAP);
        for row in slot.list_options().chunks(column_count) {
            ui.horizontal(|ui| {
                for option in row {
                    let (name, is_selected) = (text::capitalise_first(option.name), face.get(slot) == option.value);
                    let cell = Canvas::new_button(ui, OPTION_SIZE, Role::RadioButton, &name, is_selected);
                    let mut candidate = face.clone();
                    candidate.set(slot, option.value);
                    if cell.response.clicked() {
                        clicked_face = Some(candidate.clone());
                    }
                    if matches!(slot, Slot::Hair | Slot::HairColour | Slot::Ears) {
                        candidate.set(Slot::Headgear, "");
                    }
                    draw_face(&cell, cell.response.rect, &candidate, framing);
                    if is_selected {
                        let stroke = Stroke::new(2.5, cell.colours.accent);
                        cell.painter.rect_stroke(cell.response.rect, 6.0, stroke, StrokeKind::Middle);
                    }
                    cell.response.on_hover_text(name);
                }
            });
        }
    });
    clicked_face
}

fn show_buttons(
    ui: &mut Ui,
    cx: &mut ViewContext<'_>,
    view: &CharacterView<'_>,
    character: &mut Character,
    target: ImageTarget,
) {
    let (has_picture, has_face) = (view.character.portrait.is_some(), view.character.face.is_some());
    let mut show_button = |label: &str| ui.add(Button::new(label).min_size(vec2(BUTTON_WIDTH, 0.0))).clicked();
    if !has_picture && show_button(if has_face { "Reroll the face" } else { "Draw a face" }) {
        character.face = Some(view.generate_face(cx.rng));
    }
    if show_button("Select an image…") {
        cx.send(Action::SelectImage(target));
    }
    if has_picture && show_button("Remove the image") {
        character.portrait = None;
    }
    if !has_picture && has_face && show_button("Remove the face") {
        character.face = None;
    }
}

/// Shows the portrait of `view`, and writes changes to `character`. Changing a part also clears a generated description
/// that it contradicts. `target` receives a selected image.
pub fn show_portrait_editor(
    ui: &mut Ui,
    cx: &mut ViewContext<'_>,
    view: &CharacterView<'_>,
    character: &mut Character,
    target: ImageTarget,
) {
    let visible_face = view.character.face.as_ref().filter(|_| view.character.portrait.is_none());
    let memory_id = ui.scope_id().with("face slot");
    let mut open_slot: Option<Slot> = ui.data(|data| data.get_temp(memory_id)).flatten();
    let size = if ui.available_width() < MIN_WIDTH_FOR_LARGE_PORTRAIT { PORTRAIT_SIZE } else { PORTRAIT_SIZE * 2.5 };
    ui.horizontal_top(|ui| {
        if let Some(picture) = &view.character.portrait {
            show_image(ui, "Portrait", size, Some(picture), None);
        } else if let Some(face) = visible_face {
            show_face(ui, face, size);
        } else {
            show_portrait(ui, view.character, size);
        }
        ui.vertical(|ui| {
            ui.spacing_mut().item_spacing.y = 5.0;
            show_buttons(ui, cx, view, character, target);
            if visible_face.is_some() {
                let slots = Slot::ALL.iter().copied();
                widgets::show_optional_combo_box(ui, "Part to change", Some("Change a part…"), &mut open_slot, slots);
            }
        });
    });
    ui.data_mut(|data| data.insert_temp(memory_id, open_slot));
    if let Some(face) = visible_face.zip(open_slot).and_then(|(face, slot)| show_options(ui, face, slot)) {
        if view.is_description_outdated_by(&face) {
            character.appearance.clear();
        }
        character.face = Some(Arc::new(face));
    }
}
