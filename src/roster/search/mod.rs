//! Search of characters, by attributes, knowledge and name, and of the rules.

mod by_knowledge;
mod by_name;
mod holders;
mod index;
mod query;

use std::collections::HashMap;
use std::ops::Range;

pub use self::holders::{Holder, HolderIndex};
pub use self::index::SearchIndex;
use self::query::{MatchRank, QueryTerm};
use super::Roster;
use crate::base::{Points, collation};
use crate::character::CharacterId;
use crate::rules::{RuleIndex, RuleKind};

/// The minimum length of a prefix that can match a topic.
const MIN_PREFIX_LENGTH: usize = 3;

/// One character in the search results.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct SearchHit {
    /// The character's index in the roster.
    pub index: usize,
    /// The character's points in the topic, if the query has one.
    pub points: Option<Points>,
}

/// Fewer characters than this are searched faster than another thread wakes.
const MIN_CHARACTERS_PER_THREAD: usize = 500;

/// The results of a search.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct SearchResults {
    /// The study or ability named in the query. Characters who know it come first, by descending points.
    pub topic: Option<String>,
    pub hits: Vec<SearchHit>,
}

impl Roster {
    /// Returns the characters that match all `terms`. Matches found only in notes come last.
    fn find_by_terms(&self, search_index: &SearchIndex, terms: &[QueryTerm]) -> Vec<SearchHit> {
        let (mut hits, mut note_hits) = (Vec::new(), Vec::new());
        for (index, keys) in search_index.get_character_keys(self).iter().enumerate() {
            match query::match_all_terms(keys, terms) {
                MatchRank::Direct => hits.push(SearchHit { index, points: None }),
                MatchRank::InNotes => note_hits.push(SearchHit { index, points: None }),
                MatchRank::NoMatch => {}
            }
        }
        hits.append(&mut note_hits);
        hits
    }

    /// Finds the longest sequence of `terms` that names a study or ability. If `should_match_prefix` is set, the final
    /// terms can match a prefix of the name.
    fn find_topic<'a>(
        &'a self,
        search_index: &'a SearchIndex,
        terms: &[QueryTerm],
        should_match_prefix: bool,
    ) -> Option<(&'a str, Range<usize>)> {
        let custom_topics = search_index.get_custom_topics(self);
        let topics: Vec<(&str, &str)> = self.rule_index().iter_topics().collect();
        for length in (1..=terms.len()).rev() {
            for start in 0..=terms.len() - length {
                let term_range = start..start + length;
                let input: String = terms[term_range.clone()].iter().map(|term| term.key.as_str()).collect();
                let canonical_key = collation::fold_accents(self.rules.resolve_alias(&input));
                let find_first = |predicate: &dyn Fn(&str) -> bool| {
                    let custom = custom_topics.iter().map(|(key, topic)| (key.as_str(), &**topic));
                    topics.iter().copied().chain(custom).find(|(key, _)| predicate(key)).map(|(_, topic)| topic)
                };
                let mut matched_name = find_first(&|key| key == canonical_key);
                if matched_name.is_none()
                    && should_match_prefix
                    && term_range.end == terms.len()
                    && input.len() >= MIN_PREFIX_LENGTH
                {
                    matched_name = find_first(&|key| key.starts_with(&input));
                }
                if let Some(topic) = matched_name {
                    return Some((topic, term_range));
                }
            }
        }
        None
    }

    /// Runs a search query such as `evil guard` or `who could teach Lockpicking`.
    pub fn search(&self, search_index: &SearchIndex, input: &str) -> SearchResults {
        let query::Query { mut terms, is_teacher_query } = query::parse_query(input);
        if terms.is_empty() {
            let hits = (0..self.characters.len()).map(|index| SearchHit { index, points: None }).collect();
            return SearchResults { topic: None, hits };
        }
        let mut term_hits = self.find_by_terms(search_index, &terms);
        let Some((topic, term_range)) = self.find_topic(search_index, &terms, term_hits.is_empty() || is_teacher_query)
        else {
            return SearchResults { topic: None, hits: term_hits };
        };
        terms.drain(term_range);
        terms.retain(|term| !term.is_generic_location());
        let mut hits = self.find_by_topic(topic);
        let keys = search_index.get_character_keys(self);
        hits.retain(|hit| query::match_all_terms(&keys[hit.index], &terms) != MatchRank::NoMatch);
        if is_teacher_query {
            let min_points = self.compute_teacher_minimum(Points::new(1));
            hits.retain(|hit| hit.points >= Some(min_points));
        } else {
            let hit_indices: foldhash::HashSet<usize> = hits.iter().map(|hit| hit.index).collect();
            term_hits.retain(|hit| !hit_indices.contains(&hit.index));
            hits.append(&mut term_hits);
        }
        SearchResults { topic: Some(topic.to_owned()), hits }
    }

    /// Returns the search index of this roster's rules.
    pub fn rule_index(&self) -> &RuleIndex {
        self.rules.search_index(self.toggles.suggestions)
    }

    /// Returns the indexes in [`Self::rule_index`] of the rules that match `input`, best match first.
    pub fn search_rules(&self, search_index: &SearchIndex, input: &str) -> Vec<usize> {
        let terms = query::parse_query(input).terms;
        let is_question = terms.iter().any(|term| term.is_stop_word);
        let words = terms.iter().filter(|term| !(term.is_stop_word || is_question && term.is_generic_location()));
        let words: Vec<&str> = words.map(|term| term.key.as_str()).collect();
        let rule_index = self.rule_index();
        let mut matches = rule_index.search(&collation::fold_accents(input), &words);
        // A question such as "who in the watch knows Medicine" has words that only describe characters.
        if matches.is_empty()
            && is_question
            && let Some((topic, _)) = self.find_topic(search_index, &terms, true)
        {
            matches.extend(rule_index.entries().iter().position(|entry| entry.name == topic));
        }
        if !self.toggles.adventuring {
            matches.retain(|index| !matches!(rule_index.entries()[*index].kind, RuleKind::Spell | RuleKind::Item));
        }
        matches
    }

    /// Returns a roster of the characters in `ids`, in that order, so that pages print in display order.
    #[must_use]
    pub fn extract_ordered(&self, ids: &[CharacterId]) -> Self {
        let ranks: HashMap<CharacterId, usize> = ids.iter().enumerate().map(|(rank, id)| (*id, rank)).collect();
        let mut roster = self.extract_subset(&ids.iter().copied().collect());
        roster.characters.sort_by_cached_key(|character| ranks.get(&character.id).copied());
        roster
    }
}
