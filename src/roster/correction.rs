//! Journal changes that can involve two characters: gifts, and deleting or editing an entry.

use super::{Edit, Roster};
use crate::base::{RecordId, Result, text};
use crate::character::{Character, CharacterId, CharacterView, CorrectedCharacter, Entry, EntryEdit};

/// A previewed change to a journal.
pub struct Correction {
    pub edit: Edit,
    /// A description of each changed total, item count and later entry.
    pub effects: Vec<String>,
}

impl From<CorrectedCharacter> for Correction {
    fn from(CorrectedCharacter { character, effects }: CorrectedCharacter) -> Self {
        Self { edit: Edit::replace_character(character), effects }
    }
}

impl Roster {
    pub(super) fn find_view(&self, id: CharacterId) -> Result<CharacterView<'_>> {
        let character = self.get(id).ok_or_else(|| user_error!("That character is no longer in the roster."))?;
        Ok(self.view(character))
    }

    /// Builds one edit that moves `count` units of the item `item_id` between two characters.
    pub fn build_gift_edit(
        &self,
        giver_id: CharacterId,
        recipient_id: CharacterId,
        item_id: RecordId,
        count: u32,
    ) -> Result<Edit> {
        let recipient = self.find_view(recipient_id)?.character;
        let [giver_entry, recipient_entry] = self.find_view(giver_id)?.build_gift(recipient, item_id, count)?;
        Ok(Edit::AppendEntries(vec![(giver_id, giver_entry), (recipient_id, recipient_entry)]))
    }

    /// If the entry of `owner` at `index` is half of a gift, returns the other party and the index of their half.
    fn find_other_half(&self, owner: &Character, index: usize) -> Option<(CharacterView<'_>, usize)> {
        let (earlier_entries, later_entries) = owner.journal.entries().split_at_checked(index)?;
        let gift = later_entries.first()?.gift()?;
        let view = self.find_view(gift.character).ok().filter(|_| gift.character != owner.id)?;
        let is_half = |entry: &Entry, other_id: CharacterId| {
            entry.gift().is_some_and(|half| (half.id, half.character) == (gift.id, other_id))
        };
        // A merge can retain the same gift from two copies, under one ID.
        let occurrence_index = earlier_entries.iter().filter(|entry| is_half(entry, gift.character)).count();
        let other_entries = view.character.journal.entries().iter().enumerate();
        let (other_index, _) = other_entries.filter(|(_, entry)| is_half(entry, owner.id)).nth(occurrence_index)?;
        Some((view, other_index))
    }

    /// Previews deleting the entry `entry_id`. Deleting either half of a gift deletes both, and deleting a share
    /// returns it to the treasury.
    pub fn delete_entry(&self, character_id: CharacterId, entry_id: RecordId) -> Result<Correction> {
        let view = self.find_view(character_id)?;
        let index = view.character.journal.find_index(entry_id)?;
        let CorrectedCharacter { character, mut effects } = view.delete_entry(index)?;
        effects.extend(self.describe_returned_share(character_id, &view.character.journal.entries()[index]));
        let Some((other_view, other_index)) = self.find_other_half(view.character, index) else {
            return Ok(Correction { edit: Edit::replace_character(character), effects });
        };
        let name = text::truncate_for_message(&other_view.character.display_name());
        let other_correction = other_view.delete_entry(other_index).map_err(|error| error.with_context(&name))?;
        effects.extend(other_correction.effects.iter().map(|effect| format!("{name}: {effect}")));
        // One edit replaces both, so that their other gifts are reconciled only once both halves are gone.
        Ok(Correction { edit: Edit::Replace(vec![character, other_correction.character]), effects })
    }

    /// Previews applying `change` to the entry `entry_id`.
    pub fn edit_entry(&self, character_id: CharacterId, entry_id: RecordId, change: &EntryEdit) -> Result<Correction> {
        let view = self.find_view(character_id)?;
        Ok(view.edit_entry(view.character.journal.find_index(entry_id)?, change)?.into())
    }
}
