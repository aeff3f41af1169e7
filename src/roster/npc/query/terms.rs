//! Splits the text of an NPC query into terms.

use crate::base::text::{self, MatchTolerance};
use crate::base::{ClassName, Error, Gender, RaceName, Result, TemplateName, TradeName};
use crate::rules::{Alignment, Rank, Rules};

/// The maximum number of words in one term.
const MAX_TERM_WORDS: usize = 4;
const MAX_QUERY_WORDS: usize = 12;
const LEVEL_WORDS: [&str; 4] = ["level", "lvl", "lv", "l"];
const FILLER_WORDS: [&str; 5] = ["a", "an", "the", "of", "npc"];

/// The occupation that a query names.
#[derive(Clone, Debug, PartialEq)]
pub(super) enum QueryOccupation {
    Classes(Vec<ClassName>),
    Trade(TradeName),
    /// A template, and the index of one of its rows.
    Role(TemplateName, usize),
}

/// One or more words of a query with a single meaning.
pub(super) enum Term {
    /// An occupation and its name.
    Occupation(QueryOccupation, String),
    Race(RaceName),
    Gender(Gender),
    Level(i64),
    Rank(Rank),
    /// The alignments that the words allow.
    Alignments(Vec<Alignment>),
    Filler,
}

/// Parses `input`, matching the longest phrase first. Returns an error for the first unknown word.
pub(super) fn parse_terms(rules: &Rules, input: &str) -> Result<Vec<Term>> {
    parse_phrases(rules, input, &|phrase| {
        let key = text::normalise_name(phrase);
        let synonym = rules.generation.synonyms.iter().find(|(synonym, _)| text::normalise_name(synonym) == key);
        // A name in the rules takes precedence over a synonym, but an alternative spelling does not.
        let is_spelling = rules.resolve_alias(phrase) != phrase;
        match (parse_term(rules, phrase), synonym) {
            (Some(term), _) if synonym.is_none() || !is_spelling => Some(vec![term]),
            (_, synonym) => parse_phrases(rules, synonym?.1, &|phrase| Some(vec![parse_term(rules, phrase)?])).ok(),
        }
    })
}

/// Splits `input` into the longest phrases that `parse_phrase` accepts, and returns their terms.
fn parse_phrases(rules: &Rules, input: &str, parse_phrase: &dyn Fn(&str) -> Option<Vec<Term>>) -> Result<Vec<Term>> {
    let words = input.split(|ch: char| ch.is_whitespace() || ch == ',');
    let words: Vec<&str> = words
        .filter(|word| *word == "/" || word.chars().any(char::is_alphanumeric))
        .take(MAX_QUERY_WORDS + 1)
        .collect();
    ensure!(words.len() <= MAX_QUERY_WORDS, limit_error!("The maximum is {MAX_QUERY_WORDS} words."));
    let (mut remaining_words, mut terms) = (&words[..], Vec::new());
    while let Some(first_word) = remaining_words.first() {
        let mut word_counts = (1..=MAX_TERM_WORDS.min(remaining_words.len())).rev();
        let longest_match = word_counts
            .find_map(|word_count| Some((parse_phrase(&remaining_words[..word_count].join(" "))?, word_count)));
        let (phrase_terms, word_count) = longest_match.ok_or_else(|| build_unknown_word_error(rules, first_word))?;
        terms.extend(phrase_terms);
        remaining_words = &remaining_words[word_count..];
    }
    Ok(terms)
}

fn parse_term(rules: &Rules, phrase: &str) -> Option<Term> {
    let key = text::normalise_name(phrase);
    match key.as_str() {
        "" => return None,
        "female" | "woman" => return Some(Term::Gender(Gender::Female)),
        "male" | "man" => return Some(Term::Gender(Gender::Male)),
        word if FILLER_WORDS.contains(&word) || LEVEL_WORDS.contains(&word) => return Some(Term::Filler),
        _ => {}
    }
    let parse_rank = || rules.townsfolk.ranks.iter().find(|rank| text::normalise_name(&rank.qualifier()) == key);
    parse_level(phrase)
        .map(Term::Level)
        .or_else(|| parse_name(rules, phrase))
        .or_else(|| parse_rank().cloned().map(Term::Rank))
        .or_else(|| parse_alignments(phrase).map(Term::Alignments))
}

/// Parses `5`, `5th`, `5th-level`, `level5` or `L5`.
fn parse_level(word: &str) -> Option<i64> {
    let word = word.to_lowercase();
    let word = word.trim_end_matches('.').trim_end_matches("-level");
    let word = LEVEL_WORDS.iter().find_map(|prefix| word.strip_prefix(prefix)).unwrap_or(word);
    ["st", "nd", "rd", "th"].iter().find_map(|suffix| word.strip_suffix(suffix)).unwrap_or(word).parse().ok()
}

/// Parses an alignment, or a direction such as `evil`.
fn parse_alignments(phrase: &str) -> Option<Vec<Alignment>> {
    if let Ok(alignment) = phrase.parse::<Alignment>() {
        return Some(vec![alignment]);
    }
    let has_word =
        |alignment: &Alignment| alignment.to_string().split(' ').any(|word| word.eq_ignore_ascii_case(phrase));
    Some(Alignment::all().into_iter().filter(has_word).collect::<Vec<_>>()).filter(|alignments| !alignments.is_empty())
}

/// Parses the name of a class, trade, race or template role, in that order of precedence.
fn parse_name(rules: &Rules, phrase: &str) -> Option<Term> {
    let key = text::normalise_name(phrase);
    let find_class = |input: &str| {
        let class_key = text::normalise_name(rules.resolve_alias(input));
        rules.classes.keys().find(|class| text::normalise_name(class) == class_key).cloned()
    };
    if let Some(classes) = phrase.split(['/', '+']).map(str::trim).map(find_class).collect::<Option<Vec<_>>>() {
        let name = text::join(&classes, "/");
        return Some(Term::Occupation(QueryOccupation::Classes(classes), name));
    }
    if let Some((name, _)) = rules.iter_available_trades().find(|(name, _)| text::normalise_name(name) == key) {
        return Some(Term::Occupation(QueryOccupation::Trade(name.clone()), name.to_string()));
    }
    if let Some((name, _)) = rules.lookup_race(phrase) {
        return Some(Term::Race(name.clone()));
    }
    rules.templates.iter().find_map(|(name, template)| {
        let (row_index, row) =
            template.rows.iter().enumerate().find(|(_, row)| text::normalise_name(&row.role) == key)?;
        Some(Term::Occupation(QueryOccupation::Role(name.clone(), row_index), row.role.to_lowercase()))
    })
}

fn build_unknown_word_error(rules: &Rules, word: &str) -> Error {
    let roles = rules.templates.values().flat_map(|template| &template.rows).map(|row| row.role.as_str());
    let names = (rules.iter_available_trades().map(|(name, _)| &**name))
        .chain(rules.classes.keys().map(|name| &**name))
        .chain(rules.races.keys().map(|name| &**name))
        .chain(rules.generation.synonyms.keys().map(String::as_str))
        .chain(roles.filter(|role| !role.is_empty()));
    let hint = text::find_closest_match(word, names, MatchTolerance::Loose)
        .map(|name| format!(" Did you mean “{}”?", text::truncate_for_message(&name.to_lowercase())));
    user_error!(
        "“{}” is not a trade, role, class or race.{}",
        text::truncate_for_message(word),
        hint.unwrap_or_default()
    )
}
