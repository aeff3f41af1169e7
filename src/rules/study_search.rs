//! Searches studies by what they let a character do.

use super::{Rulebook, SageAbility};
use crate::base::{StudyName, collation};

/// The part of a study that matches a query.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum StudyMatch<'a> {
    /// The name or the description. An empty query matches this way.
    Study,
    /// The matching ability of the lowest status.
    Ability(SageAbility<'a>),
}

fn split_words(text: &str) -> impl Iterator<Item = String> {
    text.split(|ch: char| !ch.is_alphanumeric()).filter(|word| !word.is_empty()).map(collation::fold_accents)
}

/// Returns `true` if each word of `query` is a prefix of a word in `texts`.
fn matches_query(query: &str, texts: [&str; 2]) -> bool {
    split_words(query).all(|prefix| texts.into_iter().flat_map(split_words).any(|word| word.starts_with(&prefix)))
}

impl Rulebook {
    /// Returns the part of `study` that matches every word of `query`, if any does.
    pub fn match_study(
        &self,
        study: &StudyName,
        query: &str,
        should_include_suggestions: bool,
    ) -> Option<StudyMatch<'_>> {
        if matches_query(query, [study, self.get_study_description(study)]) {
            return Some(StudyMatch::Study);
        }
        self.iter_sage_abilities(study, should_include_suggestions)
            .find(|ability| matches_query(query, [ability.name, ability.description]))
            .map(StudyMatch::Ability)
    }
}
