//! Removes notes and secrets from a copy of a roster, for export.

use std::sync::Arc;

use super::Roster;
use crate::character::Character;

/// A text field of a character that an export can omit.
#[derive(Clone, Copy, Debug)]
pub enum PrivateField {
    Notes,
    GmNotes,
    Secret,
}

impl PrivateField {
    /// Removes this field and its ancestry from `character`, which is copied only if it has either.
    fn remove_from(self, character: &mut Arc<Character>) {
        let (saved_key, text) = match self {
            Self::Notes => ("notes", &character.notes),
            Self::GmNotes => ("gm_notes", &character.gm_notes),
            Self::Secret => ("secret", &character.secret),
        };
        if text.is_empty() && !character.ancestry.replaced.contains_key(saved_key) {
            return;
        }
        let character = Arc::make_mut(character);
        character.ancestry.replaced.remove(saved_key);
        match self {
            Self::Notes => character.notes.clear(),
            Self::GmNotes => character.gm_notes.clear(),
            Self::Secret => character.secret.clear(),
        }
    }
}

impl Roster {
    /// Removes `field` from every character. Unlike an edit, this leaves no ancestry for it, so merging the exported
    /// copy back deletes nothing.
    pub(crate) fn remove_private_field(&mut self, field: PrivateField) {
        for character in &mut self.characters {
            field.remove_from(character);
        }
    }
}
