//! Describes the difference between two rosters, for the Undo and Redo notices.

use std::collections::HashMap;
use std::sync::Arc;

use super::Roster;
use crate::base::text;
use crate::character::Character;

impl Roster {
    /// Describes the changes since `previous_roster`, such as `Removed Wren. Changed the company.`
    pub fn describe_changes(&self, previous_roster: &Self) -> String {
        let mut unmatched_characters: HashMap<_, _> =
            previous_roster.characters.iter().map(|character| (character.id, character)).collect();
        let (mut added, mut changed) = (Vec::new(), Vec::new());
        for character in &self.characters {
            match unmatched_characters.remove(&character.id) {
                None => added.push(character),
                Some(old) if Arc::ptr_eq(old, character) || old == character => {}
                Some(_) => changed.push(character),
            }
        }
        let removed_characters = previous_roster
            .characters
            .iter()
            .filter(|character| !unmatched_characters.is_empty() && unmatched_characters.contains_key(&character.id));
        let format_name = |character: &Arc<Character>| text::truncate_for_message(&character.display_name());
        let other_parts = [
            (self.company != previous_roster.company, "the company"),
            (self.sessions != previous_roster.sessions, "the sessions"),
            (self.treasury_records != previous_roster.treasury_records, "the treasury"),
            (self.toggles != previous_roster.toggles, "the rules in use"),
            (self.rules != previous_roster.rules, "the house rules"),
        ];
        let other_parts = other_parts.into_iter().filter(|(is_changed, _)| *is_changed).map(|(_, name)| name.into());
        let lists = [
            ("Removed", text::format_list(removed_characters.map(format_name))),
            ("Added", text::format_list(added.into_iter().map(format_name))),
            ("Changed", text::format_list(other_parts.chain(changed.into_iter().map(format_name)))),
        ];
        let sentences = lists.into_iter().filter(|(_, names)| !names.is_empty());
        text::join(sentences.map(|(verb, names)| format!("{verb} {names}.")), " ")
    }
}
