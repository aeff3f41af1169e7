//! The new character's face, which follows the race, class and armour until the player edits it.

use egui::Ui;

use super::Wizard;
use crate::app::action::{ImageTarget, ViewContext};
use crate::app::components;
use crate::character::{Character, CharacterView, TableRules};
use crate::dice::SeededRng;

impl Wizard {
    /// Returns `character` with a generated face, unless the player has removed it, or edited it for this race.
    pub(super) fn add_face(&self, mut character: Character, table_rules: TableRules<'_>) -> Character {
        let is_edited =
            self.edited_face_race.as_ref().is_some_and(|race| *race == character.race || character.face.is_none());
        if !is_edited {
            character.roll_face(table_rules, &mut SeededRng::from_seed(character.id.into()));
        }
        character
    }

    /// Shows the portrait editor for `view`, which must have the face from [`Self::add_face`].
    pub(super) fn show_portrait_editor(&mut self, ui: &mut Ui, cx: &mut ViewContext<'_>, view: &CharacterView<'_>) {
        let mut character = view.character.clone();
        components::show_portrait_editor(ui, cx, view, &mut character, ImageTarget::NewCharacter);
        if character.face != view.character.face {
            (self.details.face, self.edited_face_race) = (character.face, Some(character.race));
        }
        if character.portrait != view.character.portrait {
            self.details.portrait = character.portrait;
        }
    }
}
