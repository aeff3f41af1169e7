//! Parses a search query and matches it against a character.

use memchr::memmem::Finder;

use super::index::{CharacterKeys, SEPARATOR};
use crate::base::collation::fold_accents;
use crate::rules::{Alignment, AlignmentDirection};

/// Stop words, ignored when matching characters.
const STOP_WORDS: &[&str] = &[
    "who", "here", "knows", "know", "level", "about", "could", "can", "me", "is", "in", "the", "of", "a", "an",
    "anyone", "anybody", "someone", "does", "has", "cast", "this", "around",
];
/// Words for the setting as a whole. In a question about knowledge they do not restrict the results, even if a group's
/// name contains one.
const GENERIC_LOCATIONS: [&str; 4] = ["town", "village", "city", "roster"];
const TEACHER_KEYWORDS: [&str; 4] = ["teach", "teaches", "teacher", "teachers"];
const MAX_TERMS: usize = 12;

/// The interpretation of a query term.
#[derive(Clone, Copy, Debug, PartialEq)]
enum TermKind {
    /// Matches a substring of any label.
    Text,
    Level(i64),
    Npc(bool),
    Company,
    Direction(AlignmentDirection),
    /// Neutral on either axis.
    Neutral,
    Alignment(Alignment),
}

/// Finds a term's key in the text of [`CharacterKeys`].
#[derive(Clone, Debug)]
struct Patterns {
    substring: Finder<'static>,
    word_prefix: Finder<'static>,
    whole_word: Finder<'static>,
    /// The singular of a plural key, as a whole label: "guards" matches "guard".
    singular: Option<Finder<'static>>,
}

impl Patterns {
    fn new(key: &str) -> Self {
        let build_finder = |needle: &str| Finder::new(needle).into_owned();
        let build_word_finder = |word: &str| build_finder(&format!("{SEPARATOR}{word}{SEPARATOR}"));
        Self {
            substring: build_finder(key),
            word_prefix: build_finder(&format!("{SEPARATOR}{key}")),
            whole_word: build_word_finder(key),
            singular: key.strip_suffix('s').map(build_word_finder),
        }
    }
}

#[derive(Clone, Debug)]
pub struct QueryTerm {
    /// The term without case, accents or punctuation.
    pub key: String,
    patterns: Patterns,
    kind: TermKind,
    /// Whether the term is ignored when matching characters. It can still be part of a study's name.
    pub is_stop_word: bool,
}

pub struct Query {
    pub terms: Vec<QueryTerm>,
    pub is_teacher_query: bool,
}

impl QueryTerm {
    fn new(input: &str) -> Self {
        let key = fold_accents(input);
        let kind = match key.as_str() {
            "npc" | "npcs" => TermKind::Npc(true),
            "pc" | "pcs" | "player" | "players" => TermKind::Npc(false),
            "company" => TermKind::Company,
            "lawful" => TermKind::Direction(AlignmentDirection::Lawful),
            "chaotic" => TermKind::Direction(AlignmentDirection::Chaotic),
            "good" => TermKind::Direction(AlignmentDirection::Good),
            "evil" => TermKind::Direction(AlignmentDirection::Evil),
            "neutral" => TermKind::Neutral,
            _ => match (key.parse(), key.parse::<Alignment>()) {
                (Ok(level), _) => TermKind::Level(level),
                // Require upper case, because "Le" and "ce" are more often name prefixes.
                (_, Ok(alignment)) if key.len() > 1 && !input.contains(char::is_lowercase) => {
                    TermKind::Alignment(alignment)
                }
                _ => TermKind::Text,
            },
        };
        Self { patterns: Patterns::new(&key), key, kind, is_stop_word: false }
    }

    pub fn is_generic_location(&self) -> bool {
        GENERIC_LOCATIONS.contains(&self.key.as_str())
    }
}

pub fn parse_query(input: &str) -> Query {
    let tokens = input.split(|ch: char| ch.is_whitespace() || matches!(ch, '/' | ','));
    let mut terms: Vec<QueryTerm> =
        tokens.map(QueryTerm::new).filter(|term| !term.key.is_empty()).take(MAX_TERMS).collect();
    if let Some(index) = terms.windows(2).position(|pair| pair[0].key == "true" && pair[1].key == "neutral") {
        terms.remove(index);
        terms[index].kind = TermKind::Alignment(Alignment::default());
    }
    let is_teacher_keyword = |term: &QueryTerm| TEACHER_KEYWORDS.contains(&term.key.as_str());
    let is_teacher_query = terms.len() > 1 && terms.iter().any(is_teacher_keyword);
    if is_teacher_query {
        terms.retain(|term| !is_teacher_keyword(term));
    }
    if terms.len() > 1 {
        for term in &mut terms {
            term.is_stop_word = STOP_WORDS.contains(&term.key.as_str());
        }
    }
    Query { terms, is_teacher_query }
}

/// The quality of a match, in ascending order.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum MatchRank {
    NoMatch,
    InNotes,
    Direct,
}

fn match_term(term: &QueryTerm, keys: &CharacterKeys) -> MatchRank {
    let Patterns { substring, word_prefix, whole_word, singular } = &term.patterns;
    let contains = |text: &str, finder: &Finder<'_>| finder.find(text.as_bytes()).is_some();
    let is_match = match term.kind {
        TermKind::Text => {
            contains(&keys.labels, substring)
                || singular.as_ref().is_some_and(|singular| contains(&keys.labels, singular))
        }
        TermKind::Level(level) => keys.level.get() == level,
        TermKind::Npc(is_npc) => keys.is_npc == is_npc,
        TermKind::Company => keys.is_company_member,
        TermKind::Direction(direction) => keys.alignment.axis_position(direction) == direction.sign(),
        TermKind::Neutral => {
            keys.alignment.axis_position(AlignmentDirection::Lawful) == 0
                || keys.alignment.axis_position(AlignmentDirection::Good) == 0
        }
        TermKind::Alignment(alignment) => keys.alignment == alignment,
    };
    if is_match {
        MatchRank::Direct
    } else if term.kind != TermKind::Text {
        // Match whole words only, or "evil" would match "Neville".
        if contains(&keys.label_words, whole_word) { MatchRank::Direct } else { MatchRank::NoMatch }
    } else if contains(&keys.note_words, word_prefix) {
        MatchRank::InNotes
    } else {
        MatchRank::NoMatch
    }
}

/// Returns the lowest rank among all `terms` for one character.
pub(super) fn match_all_terms(keys: &CharacterKeys, terms: &[QueryTerm]) -> MatchRank {
    let mut min_rank = MatchRank::Direct;
    for term in terms.iter().filter(|term| !term.is_stop_word) {
        min_rank = min_rank.min(match_term(term, keys));
        if min_rank == MatchRank::NoMatch {
            break;
        }
    }
    min_rank
}
