//! A form that edits a character's known spells between levels.

use egui::Ui;

use crate::app::action::{Action, ViewContext};
use crate::app::form::Form;
use crate::app::{components, widgets};
use crate::base::Result;
use crate::character::{Character, CharacterId, CharacterView, KnownSpell};
use crate::roster::Edit;

pub struct SpellsForm {
    id: CharacterId,
    spells: Vec<KnownSpell>,
}

impl SpellsForm {
    pub fn new(view: &CharacterView<'_>) -> Self {
        Self { id: view.character.id, spells: view.character.known_spells.clone() }
    }
}

impl Form for SpellsForm {
    fn title(&self) -> String {
        "Choose spells".to_owned()
    }

    fn button_labels(&self) -> Vec<&'static str> {
        vec!["Save the spells"]
    }

    fn width(&self) -> f32 {
        960.0
    }

    fn has_scroll_area(&self) -> bool {
        true
    }

    fn ui(&mut self, ui: &mut Ui, cx: &mut ViewContext<'_>) -> Result<Action> {
        let view = cx.view(self.id)?;
        let character = Character { known_spells: self.spells.clone(), ..view.character.clone() };
        let view = view.with_character(&character);
        widgets::show_split_row(
            ui,
            |ui| {
                if ui
                    .add_enabled(view.count_free_spell_slots() > 0, egui::Button::new("Choose the rest for me"))
                    .clicked()
                {
                    self.spells.extend(view.suggest_spells(cx.rng));
                }
            },
            |ui| widgets::show_hint(ui, "Each spell that is known can be cast once a day."),
        );
        components::show_spell_picker(ui, &view, &mut self.spells);
        let spells = self.spells.clone();
        Ok(Action::edit("Choose spells", Edit::modify_character(self.id, |character| character.known_spells = spells)))
    }
}
