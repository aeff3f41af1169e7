//! The menu that rerolls one part of a character.

use std::collections::BTreeSet;

use egui::containers::menu::MenuButton;
use egui::{Button, Ui};
use strum::VariantArray;

use crate::app::action::{Action, ViewContext};
use crate::app::widgets::Icon;
use crate::character::CharacterId;
use crate::roster::NpcPart;

/// Builds the menu's button as an icon alone, for a row with no room for a label.
pub fn build_compact_button(ui: &Ui) -> Button<'static> {
    Button::new(Icon::Reroll.to_image(ui)).image_tint_follows_text_color(true)
}

/// Shows `button`, which opens a menu of the parts that `is_available` accepts. Returns the clicked part.
pub fn show(
    ui: &mut Ui,
    button: Button<'_>,
    accessible_name: &str,
    is_available: impl Fn(NpcPart) -> bool,
) -> Option<NpcPart> {
    let mut clicked_part = None;
    let (response, _) = MenuButton::from_button(button).ui(ui, |ui| {
        for &part in NpcPart::VARIANTS.iter().filter(|part| is_available(**part)) {
            if ui.button(format!("Reroll {}", part.to_string().to_lowercase())).clicked() {
                clicked_part = Some(part);
                ui.close();
            }
        }
    });
    response.on_hover_text(accessible_name).accessible_name(accessible_name);
    clicked_part
}

/// Rerolls `part` of the characters `ids` in the roster, as one undo step.
pub fn send_reroll(cx: &mut ViewContext<'_>, ids: &BTreeSet<CharacterId>, part: NpcPart) {
    let part_name = part.to_string().to_lowercase();
    let toast = Action::toast(format!("Rerolled the {part_name}. Undo reverts it."));
    let edit = cx.roster.build_npc_part_edit(ids, part, cx.rng);
    cx.send(edit.map(|edit| Action::Sequence(vec![Action::edit(&format!("Reroll {part_name}"), edit), toast])));
}
