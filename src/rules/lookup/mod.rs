//! A search index of the studies, sage abilities, spells, items and skills in the rules.

mod entries;

use serde::Serialize;

use super::{Rulebook, Status};
use crate::base::StudyName;
use crate::base::collation::{append_folded, fold_accents};

/// The minimum length of a word that is searched for in descriptions as well as names.
const MIN_DESCRIPTION_WORD_LENGTH: usize = 3;

/// The kind of a [`RuleEntry`], in the order in which equally good matches are listed.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, strum::Display)]
#[serde(rename_all = "snake_case")]
#[strum(serialize_all = "lowercase")]
pub enum RuleKind {
    Study,
    Spell,
    Skill,
    Item,
    Ability,
}

/// One paragraph of a rule's description, such as a spell's version on one list.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct RuleDetail {
    pub title: String,
    pub text: String,
}

/// A named rule and its description.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct RuleEntry {
    pub kind: RuleKind,
    pub name: String,
    /// Whether every version of the rule is an unofficial suggestion. A suggested detail is also marked in its text.
    #[serde(rename = "suggested")]
    pub is_suggested: bool,
    /// Never empty.
    pub details: Vec<RuleDetail>,
    /// For an ability, each study that unlocks it, with the required status.
    #[serde(skip)]
    pub unlocking_studies: Vec<(StudyName, Status)>,
}

/// The quality of a match, best first.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
enum MatchRank {
    ExactName,
    NamePrefix,
    InName,
    InDescription,
}

/// The accent-folded text of one entry. In the word lists, a space precedes each word.
#[derive(Debug)]
struct SearchKeys {
    name: String,
    name_words: String,
    description_words: String,
}

fn append_words(words: &mut String, text: &str) {
    for word in text.split(|ch: char| ch.is_whitespace() || matches!(ch, '-' | '/' | '—' | '–')) {
        words.push(' ');
        append_folded(words, word);
    }
}

impl SearchKeys {
    fn new(entry: &RuleEntry) -> Self {
        let (mut name_words, mut description_words) = (String::new(), String::new());
        append_words(&mut name_words, &entry.name);
        // A study's other details are its abilities, which have entries of their own.
        let detail_count = if entry.kind == RuleKind::Study { 1 } else { usize::MAX };
        for detail in entry.details.iter().take(detail_count) {
            append_words(&mut description_words, &detail.text);
        }
        Self { name: fold_accents(&entry.name), name_words, description_words }
    }

    /// Ranks the match with the whole query `phrase`, or else with each of `word_prefixes`, which start with a space.
    fn rank_match(&self, phrase: &str, word_prefixes: &[String]) -> Option<MatchRank> {
        let is_in_name = |prefix: &String| self.name_words.contains(prefix);
        let is_in_description =
            |prefix: &String| prefix.len() > MIN_DESCRIPTION_WORD_LENGTH && self.description_words.contains(prefix);
        if self.name == phrase {
            Some(MatchRank::ExactName)
        } else if self.name.starts_with(phrase) {
            Some(MatchRank::NamePrefix)
        } else if word_prefixes.is_empty() {
            None
        } else if word_prefixes.iter().all(is_in_name) {
            Some(MatchRank::InName)
        } else {
            let is_match = word_prefixes.iter().all(|prefix| is_in_name(prefix) || is_in_description(prefix));
            is_match.then_some(MatchRank::InDescription)
        }
    }
}

/// The entries of one rulebook, with their search keys.
#[derive(Debug)]
pub struct RuleIndex {
    /// Sorted by kind and name.
    entries: Vec<RuleEntry>,
    /// The keys of each of `entries`.
    keys: Vec<SearchKeys>,
}

impl RuleIndex {
    pub(super) fn new(rulebook: &Rulebook, has_suggestions: bool) -> Self {
        let entries = entries::build_entries(rulebook, has_suggestions);
        Self { keys: entries.iter().map(SearchKeys::new).collect(), entries }
    }

    pub fn entries(&self) -> &[RuleEntry] {
        &self.entries
    }

    /// Iterates over the studies and then the abilities, as pairs of accent-folded name and name.
    pub fn iter_topics(&self) -> impl Iterator<Item = (&str, &str)> {
        let entries = self.keys.iter().zip(&self.entries);
        let topics = entries.filter(|(_, entry)| matches!(entry.kind, RuleKind::Study | RuleKind::Ability));
        topics.map(|(keys, entry)| (keys.name.as_str(), entry.name.as_str()))
    }

    /// Returns the indexes of the entries whose name starts with `phrase`, or whose text has a word that starts with
    /// each of `words`, best match first. Both arguments are accent-folded. A plural word also matches its singular.
    pub fn search(&self, phrase: &str, words: &[&str]) -> Vec<usize> {
        if phrase.is_empty() {
            return Vec::new();
        }
        let build_prefix = |word: &&str| {
            let singular = word.strip_suffix('s').filter(|stem| stem.len() > MIN_DESCRIPTION_WORD_LENGTH);
            format!(" {}", singular.unwrap_or(word))
        };
        let (word_prefixes, joined_words): (Vec<String>, String) =
            (words.iter().map(build_prefix).collect(), words.concat());
        let rank_entry = |(index, keys): (usize, &SearchKeys)| {
            let rank =
                if keys.name == joined_words { MatchRank::ExactName } else { keys.rank_match(phrase, &word_prefixes)? };
            Some((rank, index))
        };
        let mut matches: Vec<(MatchRank, usize)> = self.keys.iter().enumerate().filter_map(rank_entry).collect();
        matches.sort_unstable();
        matches.into_iter().map(|(_, index)| index).collect()
    }
}
