//! Parses a typed effect, such as `−2 to hit`, `AC 2 better` or `Drunk: −1 to hit and saves`.

use super::Effect;
use crate::base::{Result, check_range, text};
use crate::rules::{ModifierRule, Stat};

const MAX_AMOUNT: i64 = 999;
const MAX_NAME_WORDS: usize = 6;
const MINUS_SIGNS: [char; 4] = ['-', '−', '–', '—'];
const IGNORED_WORDS: [&str; 18] = [
    "a", "to", "on", "all", "the", "my", "of", "by", "is", "are", "roll", "rolls", "throw", "throws", "ft", "feet",
    "score", "every",
];
const POSITIVE_WORDS: [&str; 2] = ["better", "bonus"];
const NEGATIVE_WORDS: [&str; 2] = ["worse", "penalty"];
/// Words that introduce a foe or a threat.
const QUALIFIER_WORDS: [&str; 3] = ["vs", "versus", "against"];
const SAVE_WORDS: [&str; 3] = ["save", "saves", "saving"];

/// Returns the stat that the lowercase `words` name.
fn parse_stat(words: &[&str]) -> Option<Stat> {
    if words.iter().any(|word| SAVE_WORDS.contains(word)) {
        let threats: Vec<&str> = words.iter().copied().filter(|word| !SAVE_WORDS.contains(word)).collect();
        return match threats[..] {
            [] => Some(Stat::EverySave),
            ["poison"] => Some(Stat::PoisonSave),
            ["wand" | "wands"] => Some(Stat::WandSave),
            ["petrify" | "petrification"] => Some(Stat::PetrifySave),
            ["breath"] => Some(Stat::BreathSave),
            ["apology"] => Some(Stat::ApologySave),
            ["spell" | "spells"] => Some(Stat::SpellsSave),
            _ => None,
        };
    }
    match words {
        ["hit" | "attack" | "attacks"] => Some(Stat::ToHit),
        ["missile" | "missiles"] | ["missile", "hit" | "attacks"] => Some(Stat::Missile),
        ["damage" | "dmg"] => Some(Stat::Damage),
        ["ac"] | ["armour" | "armor", "class"] => Some(Stat::ArmourClass),
        ["move" | "movement" | "speed"] => Some(Stat::Move),
        ["str" | "strength"] => Some(Stat::Strength),
        ["int" | "intelligence"] => Some(Stat::Intelligence),
        ["wis" | "wisdom"] => Some(Stat::Wisdom),
        ["dex" | "dexterity"] => Some(Stat::Dexterity),
        ["con" | "constitution"] => Some(Stat::Constitution),
        ["cha" | "charisma"] => Some(Stat::Charisma),
        _ => None,
    }
}

/// An amount as it was typed.
#[derive(Clone, Copy)]
struct Amount {
    /// Positive if it benefits the character.
    benefit: i64,
    /// Whether a word such as "better" gave the direction. A sign alone is ambiguous for a descending AC.
    is_worded: bool,
}

/// One change in a list of changes. In `+1 to hit and damage`, the second clause has no amount.
struct Clause {
    stat: Stat,
    amount: Option<Amount>,
}

/// Parses `input` as one stat with an optional amount. Returns `None` if it has any other word.
fn parse_clause(input: &str) -> Option<Clause> {
    let spaced_input = input.to_lowercase().replace("to-hit", "hit").replace('+', " + ").replace(MINUS_SIGNS, " - ");
    let (mut number, mut has_minus_sign, mut is_worded_negative, mut words) = (None, false, None, Vec::new());
    for word in spaced_input.trim_end_matches([' ', '.']).split_whitespace() {
        match word.trim_end_matches("ft").parse::<i64>() {
            Ok(_) if number.is_some() => return None,
            Ok(value) => number = Some(value),
            Err(_) if word == "-" || word == "minus" => has_minus_sign = true,
            Err(_) if word == "+" || word == "plus" || IGNORED_WORDS.contains(&word) => {}
            Err(_) if QUALIFIER_WORDS.contains(&word.trim_end_matches('.')) => {}
            Err(_) if POSITIVE_WORDS.contains(&word) => is_worded_negative = Some(false),
            Err(_) if NEGATIVE_WORDS.contains(&word) => is_worded_negative = Some(true),
            Err(_) => words.push(word),
        }
    }
    let amount = number.map(|value| Amount {
        benefit: if is_worded_negative.unwrap_or(has_minus_sign) { -value } else { value },
        is_worded: is_worded_negative.is_some(),
    });
    Some(Clause { stat: parse_stat(&words)?, amount })
}

fn build_modifier(stat: Stat, amount: Amount) -> Result<ModifierRule> {
    let size = amount.benefit.abs();
    check_range("The amount", size, 1..=MAX_AMOUNT)?;
    ensure!(
        amount.is_worded || stat != Stat::ArmourClass,
        "A lower AC is better, so a sign is ambiguous. Type “AC {size} better” or “AC {size} worse”."
    );
    Ok(ModifierRule::new_flat(&[stat], stat.to_improvement(amount.benefit) as i16))
}

/// Parses a list of changes. Returns its modifiers, and the clauses that are only text.
fn parse_changes(input: &str) -> Result<(Vec<ModifierRule>, Vec<&str>)> {
    let (mut modifiers, mut notes) = (Vec::new(), Vec::new());
    for sentence in input.split(';') {
        let parts = sentence.split([',', '&']).flat_map(|part| part.split(" and ")).map(str::trim);
        let clauses: Vec<_> = parts.filter(|part| !part.is_empty()).map(|part| (part, parse_clause(part))).collect();
        // A qualifier, as in "+1 to hit and damage against orcs", may apply to every clause of its sentence.
        let has_qualifier = clauses.iter().any(|(part, clause)| {
            clause.is_none() && part.split_whitespace().count() > 1 && !part.contains(|ch: char| ch.is_ascii_digit())
        });
        let first_amount = clauses.iter().find_map(|(_, clause)| clause.as_ref()?.amount);
        let Some(mut amount) = first_amount.filter(|_| !has_qualifier) else {
            notes.push(sentence.trim());
            continue;
        };
        for (part, clause) in clauses {
            match clause {
                Some(clause) => {
                    amount = clause.amount.unwrap_or(amount);
                    modifiers.push(build_modifier(clause.stat, amount)?);
                }
                None => notes.push(part),
            }
        }
    }
    notes.retain(|note| !note.is_empty());
    Ok((modifiers, notes))
}

/// Splits `input` into a name and its changes: at a colon, or else before the first clause, as in `Bless +1 to hit`.
fn split_name(input: &str) -> (&str, &str) {
    if let Some(parts) = input.split_once(':') {
        return parts;
    }
    let first_part = input.split([',', ';', '&']).flat_map(|part| part.split(" and ")).next().unwrap_or_default();
    let word_starts = [0].into_iter().chain(first_part.match_indices(' ').map(|(index, _)| index));
    let mut splits = word_starts.take(MAX_NAME_WORDS + 1).map(|index| first_part.split_at(index));
    let split = splits.find(|(name, clause)| {
        !name.contains(|ch: char| ch.is_ascii_digit() || ch == '+') && parse_clause(clause).is_some()
    });
    input.split_at(split.map_or(0, |(name, _)| name.len()))
}

/// Parses `input` as an effect. Text that is not a change to a stat is retained as its note, or else as its name.
pub(super) fn parse_effect(input: &str) -> Result<Effect> {
    let (name, changes) = split_name(input);
    let (modifiers, notes) = parse_changes(changes)?;
    let (name, note) = (text::capitalise_first(name.trim()), notes.join(", "));
    let is_qualified = name.to_lowercase().split([' ', '.']).any(|word| QUALIFIER_WORDS.contains(&word));
    if is_qualified || modifiers.is_empty() && (name.is_empty() || !input.contains(':')) {
        return Ok(Effect { name: input.to_owned(), ..Effect::default() });
    }
    let effect = Effect { name, modifiers, note, ..Effect::default() };
    Ok(if effect.name.is_empty() { Effect { name: effect.format_changes(), ..effect } } else { effect })
}
