//! Looks up a single character by name.

use std::sync::Arc;

use crate::base::{Result, collation, text};
use crate::character::Character;
use crate::roster::Roster;

impl Roster {
    /// Finds the unique character called `name`. Tries an exact match, then ignores case and punctuation, then also
    /// accents.
    pub fn find_by_name(&self, name: &str) -> Result<&Arc<Character>> {
        let normalisers: [fn(&str) -> String; 3] = [
            collation::normalise_nfc,
            |name| text::normalise_name(&collation::normalise_nfc(name)),
            collation::fold_accents,
        ];
        for normalise in normalisers {
            let search_key = normalise(name.trim());
            let is_match = |character: &&Arc<Character>| {
                !search_key.is_empty() && normalise(&character.display_name()) == search_key
            };
            match self.characters.iter().filter(is_match).collect::<Vec<_>>()[..] {
                [] => {}
                [character] => return Ok(character),
                ref matches => {
                    let (match_count, name) = (matches.len(), text::truncate_for_message(name));
                    return Err(user_error!("{match_count} characters are named “{name}”. Rename one of them."));
                }
            }
        }
        // No character matches, so this lookup fails with the closest name as a suggestion.
        let names = self.characters.iter().map(|character| character.display_name());
        text::find_by_name("character", name, names.filter(|name| !text::normalise_name(name).is_empty()))?;
        Err(user_error!("Unknown character “{}”.", text::truncate_for_message(name)))
    }
}
