//! The searchable text of every character, accent-folded once for all the queries of one roster.

use std::collections::BTreeSet;
use std::sync::OnceLock;

use rayon::prelude::*;

use super::MIN_CHARACTERS_PER_THREAD;
use crate::base::collation::{append_folded, fold_accents};
use crate::base::{Level, SageAbilityName};
use crate::character::{Character, State};
use crate::roster::{Company, Roster};
use crate::rules::Alignment;

/// Precedes and follows each label and word in [`CharacterKeys`]. Folded text never contains it.
pub(super) const SEPARATOR: char = ' ';

/// All that a query term can match in one character. The text is accent-folded.
pub(super) struct CharacterKeys {
    /// The short fields, such as the name and role, each without its spaces.
    pub labels: String,
    pub label_words: String,
    pub note_words: String,
    pub level: Level,
    pub alignment: Alignment,
    pub is_npc: bool,
    pub is_company_member: bool,
}

fn split_words(text: &str) -> impl Iterator<Item = &str> {
    text.split(|ch: char| ch.is_whitespace() || matches!(ch, '-' | '/' | '—'))
}

fn join_folded<'a>(texts: impl Iterator<Item = &'a str>) -> String {
    let mut joined_text = String::from(SEPARATOR);
    for text in texts.filter(|text| !text.is_empty()) {
        append_folded(&mut joined_text, text);
        joined_text.push(SEPARATOR);
    }
    joined_text
}

impl CharacterKeys {
    fn new(character: &Character, company: Option<&Company>) -> Self {
        let company = company.filter(|company| company.members.contains(&character.id));
        let Character { name, race, group, town, role, player, tags, notes, gm_notes, secret, .. } = character;
        let State { classes, level, alignment, is_npc, .. } = character.state();
        let class_labels = classes.iter().map(|class| &**class).chain(classes.is_empty().then_some("non-levelled"));
        let fields =
            [name, race, group, town, role, player].into_iter().chain(tags).chain(company.map(|company| &company.name));
        let labels = fields.map(String::as_str).chain(class_labels);
        Self {
            labels: join_folded(labels.clone()),
            label_words: join_folded(labels.flat_map(split_words)),
            note_words: join_folded([notes, gm_notes, secret].into_iter().flat_map(|text| split_words(text))),
            level: *level,
            alignment: *alignment,
            is_npc: *is_npc,
            is_company_member: company.is_some(),
        }
    }
}

/// The cache for searches of one roster. It is filled on first use, so it must not be used with any other roster.
#[derive(Default)]
pub struct SearchIndex {
    character_keys: OnceLock<Vec<CharacterKeys>>,
    custom_topics: OnceLock<Vec<(String, SageAbilityName)>>,
}

impl SearchIndex {
    /// Returns the keys of each character, in roster order.
    pub(super) fn get_character_keys(&self, roster: &Roster) -> &[CharacterKeys] {
        self.character_keys.get_or_init(|| {
            let characters = roster.characters.par_iter().with_min_len(MIN_CHARACTERS_PER_THREAD);
            characters.map(|character| CharacterKeys::new(character, roster.company())).collect()
        })
    }

    /// Returns the characters' single and custom abilities, which need not be in the rules, each after its folded name.
    pub(super) fn get_custom_topics(&self, roster: &Roster) -> &[(String, SageAbilityName)] {
        self.custom_topics.get_or_init(|| {
            let mut topics = BTreeSet::new();
            for character in &roster.characters {
                topics.extend(character.state().abilities.keys());
                topics.extend(character.custom_abilities.iter().map(|custom| &custom.name));
            }
            topics.into_iter().map(|topic| (fold_accents(topic), topic.clone())).collect()
        })
    }
}
