//! Generates one NPC from a description, as it is typed.

use egui::containers::menu::MenuButton;
use egui::{Key, Ui};

use super::npc_card;
use crate::app::action::{Action, ViewContext};
use crate::app::roster::reroll_menu;
use crate::app::widgets::{self, Icon};
use crate::app::{Route, Tab};
use crate::base::{Progress, Result};
use crate::character::Character;
use crate::export::{TextFormat, format_stat_block};
use crate::roster::{Edit, NpcQuery};

#[derive(Default)]
pub struct SingleNpc {
    input: String,
    /// The NPC or the error for `input`, or `None` if neither has been generated yet.
    result: Option<Result<Character>>,
    /// Whether the next frame moves focus to the Add button.
    should_focus_add_button: bool,
}

fn generate_npc(input: &str, cx: &mut ViewContext<'_>) -> Result<Character> {
    let (roster, seed) = (cx.roster, cx.rng.next_u64());
    let query = NpcQuery::parse(roster.rules(), input)?;
    let mut npcs = query.generate(roster, seed, 0..1, &mut roster.create_name_generator(), &Progress::default())?;
    npcs.pop().ok_or_else(|| user_error!("That description generates no NPC."))
}

fn build_add_action(cx: &ViewContext<'_>, npc: &Character) -> Action {
    let npcs = cx.roster.assign_unique_ids(vec![npc.clone()]);
    let route = npcs.first().map_or(Route::Roster, |npc| Route::Character(npc.id, Tab::Play));
    Action::Sequence(vec![Action::edit("Add an NPC", Edit::Insert(npcs)), Action::Navigate(route)])
}

/// Shows the Copy menu. As for a character in the roster, the copy has the secret unless notes are omitted.
fn show_copy_menu(ui: &mut Ui, cx: &mut ViewContext<'_>, npc: &Character) {
    MenuButton::from_button(Icon::Copy.build_button(ui, "Copy")).ui(ui, |ui| {
        for (text_format, label) in [(TextFormat::Plain, "As text"), (TextFormat::Markdown, "As Markdown")] {
            if ui.button(label).clicked() {
                let (secret, suffix) =
                    if cx.settings.should_omit_notes { ("", "") } else { (npc.secret.as_str(), ", with the secret") };
                let copy = Character { secret: secret.to_owned(), ..npc.clone() };
                ui.ctx().copy_text(format_stat_block(cx.roster, &cx.roster.view(&copy), text_format));
                cx.send(Action::toast(format!("Copied {}{suffix}.", npc.name)));
                ui.close();
            }
        }
    });
}

impl SingleNpc {
    /// Creates the state for a description that was typed on another screen.
    pub fn from_input(input: String) -> Self {
        Self { input, result: None, should_focus_add_button: true }
    }

    pub fn is_blank(&self) -> bool {
        self.input.trim().is_empty()
    }

    /// Shows the description field. Returns whether its text changed.
    pub fn show_field(&mut self, ui: &mut Ui) -> bool {
        let previous_input = self.input.clone();
        let placeholder = "Who do you need? Try shopkeeper, or dwarf cleric 5";
        let field = widgets::show_text_input(ui, "Who do you need?", placeholder, f32::INFINITY, &mut self.input);
        if self.input.trim() != previous_input.trim() {
            self.result = None;
        }
        self.should_focus_add_button |= field.lost_focus() && ui.input(|input| input.key_pressed(Key::Enter));
        field.changed()
    }

    fn show_buttons(&mut self, ui: &mut Ui, cx: &mut ViewContext<'_>, npc: &Character, is_submit_key_pressed: bool) {
        let add_button = widgets::show_primary_button(ui, "Add to the roster", true);
        if std::mem::take(&mut self.should_focus_add_button) {
            add_button.request_focus();
        }
        if add_button.clicked() || is_submit_key_pressed {
            cx.send(build_add_action(cx, npc));
            *self = Self::default();
        }
        if ui.add(Icon::AddCharacter.build_button(ui, "Someone else")).clicked() {
            self.result = Some(generate_npc(&self.input, cx));
        }
        let (roster, button) = (cx.roster, Icon::Reroll.build_button(ui, "Reroll"));
        if let Some(part) = reroll_menu::show(ui, button, "Reroll", |part| part.is_available(&roster.view(npc))) {
            match roster.reroll_npc_part(npc, part, &mut roster.create_name_generator(), cx.rng) {
                Ok(rerolled_npc) => self.result = Some(Ok(rerolled_npc)),
                Err(error) => cx.send(error),
            }
        }
        show_copy_menu(ui, cx, npc);
    }

    /// Shows the NPC for the description, or the reason that there is none.
    pub fn ui(&mut self, ui: &mut Ui, cx: &mut ViewContext<'_>, is_submit_key_pressed: bool) {
        let npc = match self.result.get_or_insert_with(|| generate_npc(&self.input, cx)) {
            Ok(npc) => npc.clone(),
            Err(error) => {
                self.should_focus_add_button = false;
                // The word may be only half typed, so this is not styled as an error.
                return widgets::show_muted(ui, error.to_string());
            }
        };
        widgets::announce_on_change(ui, "generated NPC", &format!("Rolled {}", npc.name));
        ui.horizontal(|ui| self.show_buttons(ui, cx, &npc, is_submit_key_pressed));
        widgets::show_scroll_area(ui, "npc", |ui| {
            widgets::show_card(ui, |ui| npc_card::show_details(ui, &cx.roster.view(&npc)));
        });
    }
}
