//! Parses and formats hand-entered cell text.

use crate::base::{Result, text};

/// Suffixes that are ignored after a number.
const UNITS: [&str; 19] = [
    "xp", "exp", "hp", "pts", "pt", "points", "point", "ac", "%", "gp", "sp", "cp", "ft", "feet", "'", "st", "nd",
    "rd", "th",
];
const MAX_ITEMS: usize = 2_000;
/// The maximum number of commas in one item name.
const MAX_COMMAS_PER_NAME: usize = 2;

/// The text of a formula cell that has no stored result. It has the form of an error value.
pub(super) const UNCALCULATED: &str = "#UNCALCULATED!";

/// Whether `text` is a spreadsheet error value in any language: `#REF!`, `#¿NOMBRE?`, `#N/A` or `Err:502`.
pub(super) fn is_error_value(text: &str) -> bool {
    if let Some(code) = text.strip_prefix("Err:") {
        return code.len() == 3 && code.bytes().all(|byte| byte.is_ascii_digit());
    }
    let Some(name) = text.strip_prefix('#') else { return false };
    let is_name = |name: &str| name.len() > 2 && name.chars().all(|ch| ch.is_uppercase() || "/0_.¡¿".contains(ch));
    ["N/A", "N/B", "N/D", "NV"].contains(&name) || name.strip_suffix(['!', '?']).is_some_and(is_name)
}

/// Rejects an error value, or a formula with no stored result.
pub(super) fn check_no_error_value(text: &str) -> Result<()> {
    ensure!(
        text != UNCALCULATED,
        parse_error!(
            "This formula has no stored value. Recalculate the file in a spreadsheet program and save it, or type the value."
        )
    );
    ensure!(
        !is_error_value(text),
        parse_error!(
            "“{}” is a spreadsheet error. Fix the formula, or type the value.",
            text::truncate_for_message(text)
        )
    );
    Ok(())
}

/// Returns `true` if `cell` is empty or a placeholder such as `-`, `?` or `n/a`.
pub fn is_blank(cell: &str) -> bool {
    cell.chars().all(|ch| ['-', '–', '—', '−', '?'].contains(&ch)) || cell.eq_ignore_ascii_case("n/a")
}

/// Returns `true` if a spreadsheet could evaluate `text` as a formula, ignoring leading apostrophes.
fn is_formula_like(text: &str) -> bool {
    let unescaped_text = text.trim_start_matches('\'');
    is_error_value(unescaped_text.trim())
        || unescaped_text.starts_with(['\t', '\r', '\n'])
        || unescaped_text.trim_start().starts_with(['=', '+', '-', '@', '＝', '＋', '－', '＠'])
}

/// Prefixes `text` with an apostrophe if a spreadsheet could evaluate it as a formula.
pub fn escape_formula(text: &str) -> String {
    if is_formula_like(text) { format!("'{text}") } else { text.to_owned() }
}

pub fn unescape_formula(cell: &str) -> &str {
    cell.strip_prefix('\'').filter(|text| is_formula_like(text)).unwrap_or(cell)
}

/// Splits `History (Old Empires)` into the prefix and the contents of the trailing brackets.
pub fn split_brackets(text: &str) -> (&str, Option<&str>) {
    let text = text.trim();
    let Some(unclosed_text) = text.strip_suffix([')', ']']) else { return (text, None) };
    let mut depth = 0;
    for (index, ch) in unclosed_text.char_indices().rev() {
        match ch {
            ')' | ']' => depth += 1,
            '(' | '[' if depth == 0 => return (unclosed_text[..index].trim(), Some(unclosed_text[index + 1..].trim())),
            '(' | '[' => depth -= 1,
            _ => {}
        }
    }
    (text, None)
}

/// Rewrites each number in `text` with a decimal point and comma thousands separators. A separator followed by exactly
/// three digits is ambiguous, and is resolved by `has_decimal_comma`.
pub fn normalise_decimals(text: &str, has_decimal_comma: bool) -> String {
    let is_digit = |ch: char| ch.is_ascii_digit();
    let normalise_char = |(index, ch): (usize, char)| {
        if !matches!(ch, '.' | ',') {
            return ch;
        }
        let (before, after) = (&text[..index], &text[index + 1..]);
        let integer_digits = &before[before.trim_end_matches(is_digit).len()..];
        match after.len() - after.trim_start_matches(is_digit).len() {
            0 => ch,
            _ if integer_digits.is_empty() => ch,
            3 if integer_digits != "0" && (ch == '.') == has_decimal_comma => ',',
            _ => '.',
        }
    };
    text.char_indices().map(normalise_char).collect()
}

/// Returns `true` if `text` is a common label for a totals row.
pub fn is_total_label(text: &str) -> bool {
    const TOTAL_LABELS: [&str; 9] =
        ["total", "totals", "subtotal", "grandtotal", "partytotal", "sum", "average", "avg", "mean"];
    TOTAL_LABELS.contains(&text::normalise_name(text).as_str())
}

/// Returns `true` for text such as `2027-05-09`, `09-May` or `9/5/2027`.
fn is_date_like(text: &str) -> bool {
    let parts: Vec<&str> = text.split(['-', '/']).collect();
    let is_number = |part: &&str| part.starts_with(|ch: char| ch.is_ascii_digit());
    let is_month = |part: &&str| part.len() == 3 && part.chars().all(char::is_alphabetic);
    match parts[..] {
        [_, _, _] => parts.iter().all(is_number),
        [_, _] => parts.iter().any(is_number) && parts.iter().any(is_month),
        _ => false,
    }
}

/// Returns `true` if `text` can only be a date. `10/20/30` is ambiguous, because it can be a weapon's ranges.
fn is_unambiguous_date(text: &str) -> bool {
    let date = text.split_once(' ').filter(|(_, time)| is_time(time)).map_or(text, |(date, _)| date);
    let is_number_up_to = |part: &str, max: u8| part.parse::<u8>().is_ok_and(|number| (1..=max).contains(&number));
    let is_year = |part: &str| part.len() == 4 && part.parse::<u16>().is_ok_and(|year| year >= 1899);
    let is_month = |part: &str| {
        let months = ["jan", "feb", "mar", "apr", "may", "jun", "jul", "aug", "sep", "oct", "nov", "dec"];
        months.iter().any(|month| part.eq_ignore_ascii_case(month))
    };
    match date.splitn(4, ['-', '/', '.']).collect::<Vec<_>>()[..] {
        [first, middle, last] if is_number_up_to(middle, 31) || is_month(middle) => {
            (is_year(first) && is_number_up_to(last, 31)) || (is_number_up_to(first, 31) && is_year(last))
        }
        [first, last] => {
            (is_number_up_to(first, 31) && is_month(last)) || (is_month(first) && is_number_up_to(last, 99))
        }
        _ => false,
    }
}

/// Whether `text` is a time such as `19:30` or `3:02:00`.
fn is_time(text: &str) -> bool {
    let is_digits = |part: &str| !part.is_empty() && part.bytes().all(|byte| byte.is_ascii_digit());
    let Some((hours, rest)) = text.split_once(':') else { return false };
    is_digits(hours) && rest.split(':').all(|part| part.len() == 2 && is_digits(part))
}

/// Returns an error if `text` is unambiguously a date or a time, which only free-text columns accept.
pub(super) fn check_no_date_or_time(text: &str) -> Result<()> {
    ensure!(
        !is_time(text),
        parse_error!(
            "“{}” is a time. Format the cell as text, and type the value again.",
            text::truncate_for_message(text)
        )
    );
    ensure!(
        !is_unambiguous_date(text),
        parse_error!(
            "“{}” is a date. A spreadsheet makes one of a value such as 5/9: type it as 5 of 9, or format the cell as text.",
            text::truncate_for_message(text)
        )
    );
    Ok(())
}

/// Returns an error if `text` is a date. Spreadsheets convert `5/9` to a date by default.
pub fn check_not_date(text: &str) -> Result<()> {
    ensure!(
        !is_date_like(text),
        parse_error!(
            "“{}” is a date. Spreadsheets convert values such as 5/9 to dates: enter it as 5 of 9.",
            text::truncate_for_message(text)
        )
    );
    Ok(())
}

/// Returns the value of `input` if it is in a spreadsheet's scientific format, such as `1.20E+01`. Returns an error if
/// that format has rounded away the units digit.
pub fn parse_scientific(input: &str) -> Result<Option<f64>> {
    let text = input.trim().to_lowercase().replace(',', ".");
    let Some((mantissa, exponent)) = text.split_once('e').filter(|(_, exponent)| exponent.starts_with(['+', '-']))
    else {
        return Ok(None);
    };
    let (Ok(value), Ok(exponent)) = (text.parse::<f64>(), exponent.parse::<i8>()) else { return Ok(None) };
    let decimal_count = mantissa.split_once('.').map_or(0, |(_, decimals)| decimals.len());
    ensure!(
        usize::try_from(exponent).unwrap_or(0) <= decimal_count,
        parse_error!(
            "“{}” may have been rounded by the scientific format. Format the cell as a number, and save it again.",
            text::truncate_for_message(input)
        )
    );
    Ok(Some(value))
}

/// Parses an integer with an optional unit, ordinal suffix or zero fraction: `2,400 XP`, `3rd`, `12.00`.
pub fn parse_integer(input: &str, has_decimal_comma: bool) -> Result<i64> {
    check_not_date(input)?;
    if let Some(Ok(integer)) = parse_scientific(input)?.map(|value| value.to_string().parse()) {
        return Ok(integer);
    }
    let lowercase_text = input.trim().to_lowercase();
    let lowercase_text = lowercase_text.trim_end_matches('.');
    let text = UNITS.iter().find_map(|unit| lowercase_text.strip_suffix(unit)).unwrap_or(lowercase_text).trim();
    // Three zeros would be a thousands group, so strip only one or two.
    let text = match text.rsplit_once(['.', ',']) {
        Some((integer, "0" | "00")) => integer,
        _ => text,
    };
    let grouped_text = if has_decimal_comma { text.replace('.', ",") } else { text.to_owned() };
    text::parse_grouped_integer(&grouped_text).map_err(|_| {
        let hint = if text.contains('.') { " Remove the decimal point." } else { "" };
        parse_error!("“{}” is not an integer.{hint}", text::truncate_for_message(input))
    })
}

/// Splits `5/9`, `5 of 9` or `5 (9)` into its two values.
pub fn split_pair(text: &str) -> Option<(&str, &str)> {
    match split_brackets(text) {
        (first, Some(second)) => Some((first, second)),
        _ => text.split_once('/').or_else(|| text.split_once(" of ")),
    }
}

pub fn parse_bool(text: &str) -> Result<bool> {
    match text.to_lowercase().as_str() {
        "yes" | "y" | "true" | "1" | "x" | "✓" | "✔" | "npc" => Ok(true),
        "no" | "n" | "false" | "0" | "pc" | "player" => Ok(false),
        _ => Err(parse_error!("“{}” is not valid: expected yes or no.", text::truncate_for_message(text))),
    }
}

/// Splits `text` at each of `separators` that is outside brackets and is not a thousands separator.
fn split_outside_brackets<'a>(text: &'a str, separators: &[char]) -> Vec<&'a str> {
    let (mut parts, mut start, mut depth) = (Vec::new(), 0, 0_usize);
    let is_digit = |ch: char| ch.is_ascii_digit();
    for (index, ch) in text.char_indices() {
        match ch {
            '(' | '[' => depth += 1,
            ')' | ']' => depth = depth.saturating_sub(1),
            ',' if text[..index].ends_with(is_digit) && text[index + 1..].starts_with(is_digit) => {}
            _ if separators.contains(&ch) && (depth == 0 || ch == '\n') => {
                parts.push(&text[start..index]);
                (start, depth) = (index + ch.len_utf8(), 0);
            }
            _ => {}
        }
    }
    parts.push(&text[start..]);
    parts.into_iter().map(str::trim).filter(|part| !is_blank(part)).collect()
}

/// Splits `text` into list items at semicolons, newlines or `|` if it has any, and otherwise at commas. A name may
/// contain commas, so consecutive parts that `is_known` accepts stay joined.
pub fn split_list(text: &str, is_known: impl Fn(&str) -> bool) -> Result<Vec<String>> {
    const PRIMARY_SEPARATORS: [char; 3] = [';', '\n', '|'];
    let has_primary_separator = text.contains(PRIMARY_SEPARATORS);
    let parts = split_outside_brackets(text, if has_primary_separator { &PRIMARY_SEPARATORS } else { &[','] });
    ensure!(
        parts.len() <= MAX_ITEMS,
        limit_error!("The cell exceeds the maximum of {} items.", text::format_count(MAX_ITEMS))
    );
    let (mut items, mut rest) = (Vec::new(), parts.as_slice());
    while !rest.is_empty() {
        let max_part_count = if has_primary_separator { 1 } else { rest.len().min(MAX_COMMAS_PER_NAME + 1) };
        let part_count =
            (2..=max_part_count).rev().find(|part_count| is_known(&rest[..*part_count].join(", "))).unwrap_or(1);
        items.push(rest[..part_count].join(", "));
        rest = &rest[part_count..];
    }
    Ok(items)
}

/// Joins `items` in the syntax that [`split_list`] accepts.
pub fn join_list<T: AsRef<str>>(items: impl IntoIterator<Item = T>) -> String {
    let items: Vec<String> = items.into_iter().map(|item| item.as_ref().replace([';', '\n', '|'], ",")).collect();
    match items.as_slice() {
        [item] if item.contains(',') => format!("{item};"),
        _ => items.join("; "),
    }
}

/// Splits `Lookout 23`, `Lookout: 23`, `Lookout (23)` or `Eye Gouge 33%` into a name and a number.
pub fn split_name_and_number(item: &str) -> (&str, Option<i64>) {
    let (name, number) = match split_brackets(item) {
        (name, Some(annotation)) => (name, annotation),
        _ => item.rsplit_once([' ', ':', '=']).unwrap_or((item, "")),
    };
    match parse_integer(number, false) {
        Ok(number) => (name.trim_end_matches([' ', ':', '=', '-']), Some(number)),
        Err(_) => (item, None),
    }
}
