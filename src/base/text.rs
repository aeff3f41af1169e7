//! Formatting, parsing and fuzzy matching of numbers, lists and names.

use std::fmt::Display;

use super::Result;

/// Formats `value` with thousands separators and a Unicode minus sign: `12,450`.
pub fn format_number(value: i64) -> String {
    let digits = value.unsigned_abs().to_string();
    let mut text = String::from(if value < 0 { "−" } else { "" });
    for (index, digit) in digits.chars().enumerate() {
        if index > 0 && (digits.len() - index).is_multiple_of(3) {
            text.push(',');
        }
        text.push(digit);
    }
    text
}

/// Formats a count with thousands separators.
pub fn format_count(value: usize) -> String {
    format_number(i64::try_from(value).unwrap_or(i64::MAX))
}

/// Formats `value` as an ordinal: 1st, 2nd, 11th.
pub fn format_ordinal(value: i64) -> String {
    let suffix = match (value % 100, value % 10) {
        (11..=13, _) => "th",
        (_, 1) => "st",
        (_, 2) => "nd",
        (_, 3) => "rd",
        _ => "th",
    };
    format!("{value}{suffix}")
}

/// Formats `value` with an explicit sign: `+2`, `−1` or `+0`.
pub fn format_signed(value: impl Into<i64>) -> String {
    let value = value.into();
    if value < 0 { format_number(value) } else { format!("+{}", format_number(value)) }
}

/// Formats `amount` with `noun` pluralised to agree: `1 page`, `3 pages`.
pub fn format_plural(amount: impl TryInto<i64>, noun: &str) -> String {
    let amount = amount.try_into().unwrap_or(i64::MAX);
    match noun.strip_suffix("dy") {
        _ if amount == 1 => format!("1 {noun}"),
        Some(stem) => format!("{} {stem}dies", format_number(amount)),
        None => format!("{} {noun}s", format_number(amount)),
    }
}

/// Formats `weight` in pounds, to at most two decimal places: `2.5 lb`.
pub fn format_pounds(weight: f64) -> String {
    format!("{} lb", (weight * 100.0).round() / 100.0)
}

/// Joins `items` with `separator`.
pub fn join<T: Display>(items: impl IntoIterator<Item = T>, separator: &str) -> String {
    items.into_iter().map(|item| item.to_string()).collect::<Vec<_>>().join(separator)
}

/// Joins the non-empty `parts` with a middle dot.
pub fn join_with_dots<T: AsRef<str>>(parts: impl IntoIterator<Item = T>) -> String {
    join(parts.into_iter().map(|part| part.as_ref().to_owned()).filter(|part| !part.is_empty()), " · ")
}

/// Formats `items` as `a, b and c`. A list longer than `MAX_ITEMS` is truncated and ends with the omitted count.
pub fn format_list<T: Display>(items: impl IntoIterator<Item = T>) -> String {
    const MAX_ITEMS: usize = 12;
    let mut items = items.into_iter();
    let mut labels: Vec<String> = items.by_ref().take(MAX_ITEMS).map(|item| item.to_string()).collect();
    match items.count() {
        0 => {}
        omitted_count => labels.push(format!("{} more", format_count(omitted_count))),
    }
    match labels.split_last() {
        Some((last, rest)) if !rest.is_empty() => format!("{} and {last}", rest.join(", ")),
        _ => labels.concat(),
    }
}

/// Returns `text` with its first character in upper case.
pub fn capitalise_first(text: &str) -> String {
    let mut chars = text.chars();
    chars.next().map(|first| first.to_uppercase().chain(chars).collect()).unwrap_or_default()
}

/// Prefixes `noun` with its indefinite article: `a thief`, `an expert`.
pub fn with_article(noun: &str) -> String {
    format!("{} {noun}", if noun.starts_with(['a', 'e', 'i', 'o', 'u']) { "an" } else { "a" })
}

/// Truncates `text` to 60 characters and replaces control characters, for quoting in a message.
pub fn truncate_for_message(text: &str) -> String {
    let mut chars = text.chars().map(|ch| if ch.is_control() { ' ' } else { ch });
    let prefix: String = chars.by_ref().take(60).collect();
    if chars.next().is_some() { prefix + "…" } else { prefix }
}

/// Normalises `name` for comparison: converts it to lower case, strips spacing and punctuation, and replaces "&" with
/// "and".
pub fn normalise_name(name: &str) -> String {
    let mut key = String::with_capacity(name.len());
    append_normalised_name(&mut key, name);
    key
}

/// Appends the result of [`normalise_name`] to `key`.
pub fn append_normalised_name(key: &mut String, name: &str) {
    for ch in name.chars() {
        if ch == '&' {
            key.push_str("and");
        } else if ch.is_ascii_alphanumeric() {
            key.push(ch.to_ascii_lowercase());
        } else if ch.is_alphanumeric() {
            key.extend(ch.to_lowercase());
        }
    }
}

/// The edit distance tolerance for fuzzy name matching.
#[derive(Clone, Copy)]
pub enum MatchTolerance {
    /// For input that must be one of the names: a prefix, or edits to about a third of the characters.
    Loose,
    /// For input that may be valid although it is none of the names: at most two edits, and fewer in a short name.
    Strict,
}

impl MatchTolerance {
    /// Returns the maximum edit distance between `input_key` and `name_key`, the normalised form of `name`.
    fn compute_max_distance(self, input_key: &str, name_key: &str, name: &str) -> usize {
        const MIN_PREFIX_LENGTH: usize = 3;
        let input_length = input_key.chars().count();
        match self {
            Self::Loose if input_length >= MIN_PREFIX_LENGTH && name_key.starts_with(input_key) => usize::MAX,
            Self::Loose => (input_length.max(name_key.chars().count()) + 1) / 3,
            Self::Strict => (name.len() / 4).min(2),
        }
    }
}

/// Returns the closest of `names` that is within `tolerance` of `input`, or `None` if there is none.
pub fn find_closest_match<T: AsRef<str>>(
    input: &str,
    names: impl IntoIterator<Item = T>,
    tolerance: MatchTolerance,
) -> Option<T> {
    let input_key = normalise_name(&truncate_for_message(input));
    let distance = |name: &str| {
        let name_key = normalise_name(&truncate_for_message(name));
        let max_distance = tolerance.compute_max_distance(&input_key, &name_key, name);
        // The difference in length is a lower bound that is much cheaper than the distance.
        if input_key.chars().count().abs_diff(name_key.chars().count()) > max_distance {
            return None;
        }
        Some(strsim::osa_distance(&input_key, &name_key)).filter(|edit_distance| *edit_distance <= max_distance)
    };
    let candidates = names.into_iter().filter_map(|name| Some((distance(name.as_ref())?, name)));
    candidates.min_by_key(|(edit_distance, _)| *edit_distance).map(|(_, name)| name)
}

/// Finds `input` in `names`, comparing by [`normalise_name`]. On failure, the error suggests the closest match.
pub fn find_by_name<T: AsRef<str>>(label: &str, input: &str, names: impl IntoIterator<Item = T>) -> Result<T> {
    const MAX_SUGGESTIONS: usize = 12;
    let (search_key, mut candidates) = (normalise_name(input), Vec::new());
    for name in names {
        if normalise_name(name.as_ref()) == search_key {
            return Ok(name);
        }
        candidates.push(name);
    }
    let hint = match find_closest_match(input, &candidates, MatchTolerance::Loose) {
        Some(name) => format!(" Did you mean “{}”?", truncate_for_message(name.as_ref())),
        None if (1..=MAX_SUGGESTIONS).contains(&candidates.len()) => {
            format!(
                " Valid values: {}.",
                format_list(candidates.iter().map(|name| truncate_for_message(name.as_ref())))
            )
        }
        None => String::new(),
    };
    Err(user_error!("Unknown {label} “{}”.{hint}", truncate_for_message(input)))
}

/// Parses an integer with an optional sign and thousands separators: `12450`, `12,450`, `12 450`, `+3` or `−3`.
pub fn parse_grouped_integer(input: &str) -> Result<i64> {
    let text = input.trim().replace('−', "-");
    let digits = text.strip_prefix(['-', '+']).unwrap_or(&text);
    let groups: Vec<&str> = digits.split([',', ' ', '\u{a0}', '\u{202f}', '\'', '’']).collect();
    let has_valid_groups = groups.iter().enumerate().all(|(index, group)| {
        let has_valid_length = groups.len() == 1 || group.len() == 3 || (index == 0 && group.len() < 3);
        has_valid_length && !group.is_empty() && group.bytes().all(|digit| digit.is_ascii_digit())
    });
    ensure!(!text.is_empty(), parse_error!("A number is required."));
    ensure!(has_valid_groups, parse_error!("“{}” is not an integer.", truncate_for_message(input)));
    let magnitude: i64 =
        groups.concat().parse().map_err(|_| limit_error!("“{}” is too large.", truncate_for_message(input)))?;
    Ok(if text.starts_with('-') { -magnitude } else { magnitude })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn numbers_round_trip_through_string() {
        for (value, text) in [(0, "0"), (999, "999"), (12_450, "12,450"), (-1_000_000, "−1,000,000")] {
            assert_eq!(format_number(value), text);
            assert_eq!(parse_grouped_integer(text), Ok(value));
        }
        for invalid_input in ["", "1,5", "12,45", "1.5", "1e3", "--1", "99999999999999999999", ",100"] {
            assert!(parse_grouped_integer(invalid_input).is_err(), "{invalid_input}");
        }
    }

    #[test]
    fn name_lookup_ignores_case_spacing_and_ampersands() {
        let names = ["Law & Policy", "Forgery"];
        assert_eq!(find_by_name("study", " law AND policy", names), Ok("Law & Policy"));
        assert!(find_by_name("study", "Forgry", names).unwrap_err().to_string().contains("Did you mean “Forgery”?"));
    }

    #[test]
    fn strict_match_rejects_prefixes_and_short_name_edits() {
        let find = |input, tolerance| find_closest_match(input, ["age", "notes", "knowledge"], tolerance);
        assert_eq!(find("know", MatchTolerance::Loose), Some("knowledge"));
        assert_eq!(find("know", MatchTolerance::Strict), None);
        assert_eq!(find("ago", MatchTolerance::Strict), None);
        assert_eq!(find("ntoes", MatchTolerance::Strict), Some("notes"));
        assert_eq!(find("nowlege", MatchTolerance::Strict), Some("knowledge"));
    }
}
