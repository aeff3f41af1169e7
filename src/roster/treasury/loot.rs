//! Parses a typed list of loot, such as `3 gems 50 gp, Ring of Protection +1, Potion of Healing x2`.

use std::ops::Range;

use crate::base::{Error, Money, Result, check_range, limits, text};
use crate::character::Gear;
use crate::rules::Rules;

const MAX_LOOT_CHARS: usize = 5_000;
/// The most words in an amount of money, which has a number and a unit for each of five coins.
const MAX_MONEY_WORDS: usize = 10;
/// The words that introduce a value, as in `gems worth 50 gp`.
const VALUE_PREFIXES: [&str; 9] = ["worth", "at", "valued", "value", "@", "-", "–", "x", "×"];
const UNIT_VALUE_WORDS: [&str; 3] = ["each", "apiece", "ea"];
const TOTAL_VALUE_WORDS: [&str; 2] = ["total", "altogether"];
const LENGTH_UNITS: [&str; 3] = ["ft", "feet", "foot"];
const ARTICLES: [&str; 2] = ["a", "an"];
const NUMBER_WORDS: [&str; 10] = ["one", "two", "three", "four", "five", "six", "seven", "eight", "nine", "ten"];

/// Coins and items that are not in a treasury yet.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Loot {
    pub coins: Money,
    pub items: Vec<Gear>,
}

/// Returns `word` in lower case, without surrounding brackets or a full stop.
fn normalise_word(word: &str) -> String {
    word.trim_matches(['(', ')', '[', ']', '.', ',']).to_lowercase()
}

fn is_one_of(word: &str, options: &[&str]) -> bool {
    options.contains(&normalise_word(word).as_str())
}

fn parse_count(word: &str) -> Option<i64> {
    word.starts_with(|ch: char| ch.is_ascii_digit()).then(|| text::parse_grouped_integer(word).ok())?
}

/// Parses all of `words` as an amount with a denomination, such as `50 gp` or `100 gold coins`.
fn parse_money(words: &[&str]) -> Option<Money> {
    let words: Vec<String> = words.iter().map(|word| normalise_word(word)).filter(|word| word != "coins").collect();
    let starts_with_digit = |word: &String| word.starts_with(|ch: char| ch.is_ascii_digit());
    // In `2 100 gp gems`, the first number is a count.
    let has_adjacent_numbers =
        words.windows(2).any(|pair| parse_count(&pair[0]).is_some() && starts_with_digit(&pair[1]));
    let has_unit = words.last()?.ends_with(char::is_alphabetic);
    (starts_with_digit(words.first()?) && has_unit && !has_adjacent_numbers).then(|| words.join(" ").parse().ok())?
}

/// Finds the first amount of money in `words`. Before a name it must be abbreviated, because `3 gold rings` has none.
fn find_value(words: &[&str]) -> Option<(Range<usize>, Money)> {
    let list_ranges =
        |start: usize| (start + 1..=words.len().min(start + MAX_MONEY_WORDS)).rev().map(move |end| start..end);
    let ranges = (0..words.len()).flat_map(list_ranges);
    let is_abbreviated = |word: &str| normalise_word(word).ends_with('p');
    ranges
        .filter(|range| range.end == words.len() || is_abbreviated(words[range.end - 1]))
        .find_map(|range| Some((range.clone(), parse_money(&words[range])?)))
}

/// Removes a count such as `3`, `3x`, `three`, `x3` or `(3)` from either end of `words`.
fn take_count(words: &mut Vec<&str>) -> Option<i64> {
    const SIGNS: [char; 2] = ['x', '×'];
    let [first_word, .., last_word] = words[..] else { return None };
    let (first_word, last_word, is_bracketed) =
        (normalise_word(first_word), normalise_word(last_word), last_word.starts_with('('));
    let has_separate_sign = is_one_of(words[words.len() - 2], &["x", "×"]);
    if let Some(count) = parse_count(last_word.trim_start_matches(SIGNS))
        && (last_word.starts_with(SIGNS) || has_separate_sign || is_bracketed)
    {
        words.truncate(words.len() - 1 - usize::from(has_separate_sign));
        return Some(count);
    }
    let spelled_count = (1..).zip(NUMBER_WORDS).find(|(_, word)| *word == first_word).map(|(count, _)| count);
    let article_count = ARTICLES.contains(&first_word.as_str()).then_some(1);
    let count = parse_count(first_word.trim_end_matches(SIGNS)).or(spelled_count).or(article_count);
    let count = count.filter(|_| !is_one_of(words[1], &LENGTH_UNITS))?;
    words.drain(..=usize::from(is_one_of(words[1], &["x", "×"])));
    Some(count)
}

/// Looks up `name`, which may be plural as in `potions of healing`, among the items and magic items of `rules`.
fn lookup_gear(name: &str, count: Option<u32>, rules: &Rules) -> Option<Gear> {
    let singular_names = [name.replacen("s of ", " of ", 1), name.replacen("s +", " +", 1)];
    let names = [name, &singular_names[0], &singular_names[1], name.strip_suffix('s').unwrap_or(name)];
    let mut candidates = names.into_iter().map(|name| Gear::from_input(rules, name, count));
    candidates.find(|gear| gear.magic_item.is_some() || gear.lookup_item(rules).is_some())
}

/// Parses one item. A value is for each unit, unless `total` follows it.
fn parse_item(input: &str, rules: &Rules) -> Result<Gear> {
    if let Some(gear) = lookup_gear(input, None, rules).filter(|gear| gear.display_name().eq_ignore_ascii_case(input)) {
        return Ok(gear);
    }
    let mut words: Vec<&str> = input.split_whitespace().collect();
    let is_total = words.iter().any(|word| is_one_of(word, &TOTAL_VALUE_WORDS));
    words.retain(|word| !is_one_of(word, &UNIT_VALUE_WORDS) && !is_one_of(word, &TOTAL_VALUE_WORDS));
    let value = find_value(&words).map(|(range, value)| {
        let prefix_count =
            words[..range.start].iter().rev().take_while(|word| is_one_of(word, &VALUE_PREFIXES)).count();
        words.drain(range.start - prefix_count..range.end);
        value
    });
    let count = take_count(&mut words);
    check_range("The count", count.unwrap_or(1), 1..=limits::MAX_AMOUNT)?;
    let (count, name) = (count.map(|count| count as u32), words.join(" "));
    let name = name.trim_end_matches([',', ':']);
    ensure!(name.contains(char::is_alphabetic), "An item name is required.");
    let gear = lookup_gear(name, count, rules)
        .unwrap_or_else(|| Gear::from_input(rules, &text::capitalise_first(name), count));
    let Some(value) = value else { return Ok(gear) };
    check_range("The value", value.to_gold(), 0..=limits::MAX_AMOUNT)?;
    // The value of an item that is sold in packs is for the pack, if no count is given.
    let divisor = if is_total || count.is_none() { i64::from(gear.count) } else { 1 };
    ensure!(value.get() % divisor == 0, "{value} does not divide by {divisor}. Enter the value of each.");
    Ok(Gear { value: Some(Money::new(value.get() / divisor)), ..gear })
}

/// Splits `line` at each comma that is not between digits, as in `1,000 gp`, or inside brackets.
fn split_at_commas(line: &str) -> Vec<&str> {
    let (mut parts, mut start, mut bracket_depth) = (Vec::new(), 0, 0);
    let is_digit = |ch: char| ch.is_ascii_digit();
    for (index, ch) in line.char_indices() {
        match ch {
            '(' => bracket_depth += 1,
            ')' => bracket_depth -= 1,
            ',' if bracket_depth <= 0 => {
                let is_group = line[index + 1..].chars().take_while(|ch| is_digit(*ch)).count() == 3;
                if !(is_group && line[..index].ends_with(is_digit)) {
                    parts.push(line[start..index].trim());
                    start = index + 1;
                }
            }
            _ => {}
        }
    }
    parts.push(line[start..].trim());
    parts
}

/// Splits `line` into one string for each item or amount of coins.
fn split_line(line: &str, rules: &Rules) -> Vec<String> {
    let is_known = |input: &str| {
        input.len() <= limits::MAX_NAME_CHARS
            && parse_item(input, rules).is_ok_and(|gear| gear.magic_item.is_some() || gear.lookup_item(rules).is_some())
    };
    // `gold and silver chain` is one item, whereas `a chain and 2 gems` is two.
    let starts_item =
        |input: &str| take_count(&mut input.split_whitespace().take(2).collect()).is_some() || is_known(input);
    let mut parts: Vec<String> = Vec::new();
    for part in split_at_commas(line) {
        let part = part.strip_prefix("and ").unwrap_or(part);
        let words: Vec<&str> = part.split_whitespace().collect();
        let is_value = words.first().is_some_and(|word| is_one_of(word, &VALUE_PREFIXES[..4]))
            || words.split_last().is_some_and(|(word, rest)| {
                (is_one_of(word, &UNIT_VALUE_WORDS) || is_one_of(word, &TOTAL_VALUE_WORDS))
                    && parse_money(rest).is_some()
            });
        for (index, piece) in part.split(" and ").enumerate() {
            let joined =
                parts.last().map(|previous| format!("{previous}{}{piece}", if index == 0 { ", " } else { " and " }));
            let is_continuation = if index == 0 { is_value } else { !starts_item(piece) };
            match joined.filter(|joined| is_continuation || is_known(joined) && parse_money(&words).is_none()) {
                Some(joined) => drop(parts.splice(parts.len() - 1.., [joined])),
                None if piece.is_empty() => {}
                None => parts.push(piece.to_owned()),
            }
        }
    }
    parts
}

impl Loot {
    /// Parses items and coins that are separated by commas, semicolons or line breaks.
    pub fn parse(input: &str, rules: &Rules) -> Result<Self> {
        ensure!(
            input.chars().count() <= MAX_LOOT_CHARS,
            limit_error!("The loot exceeds the maximum length of {} characters.", text::format_count(MAX_LOOT_CHARS))
        );
        let mut loot = Self::default();
        for part in input.split([';', '\n']).flat_map(|line| split_line(line, rules)) {
            let words: Vec<&str> = part.split_whitespace().collect();
            if let Some(coins) = parse_money(&words).or_else(|| part.parse().ok()) {
                ensure!(coins >= Money::ZERO, "Loot must not be negative: {coins}.");
                loot.coins += coins;
            } else {
                let add_context = |error: Error| error.with_context(format!("“{}”", text::truncate_for_message(&part)));
                loot.items.push(parse_item(&part, rules).map_err(add_context)?);
            }
        }
        Ok(loot)
    }

    pub fn is_empty(&self) -> bool {
        *self == Self::default()
    }

    /// Formats as `12 gp · Gems ×3, 50 gp each · Ring of Protection +1`.
    pub fn format_summary(&self) -> String {
        let format_item = |item: &Gear| {
            let value = item.value.map(|value| format!(", {value}{}", if item.count > 1 { " each" } else { "" }));
            text::truncate_for_message(&item.format_summary()) + &value.unwrap_or_default()
        };
        let coins = (self.coins != Money::ZERO).then(|| format!("{} in coins", self.coins));
        text::join_with_dots(coins.into_iter().chain(self.items.iter().map(format_item)))
    }
}
