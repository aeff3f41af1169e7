//! Formats cell values as a spreadsheet displays them, but independently of its locale: a decimal point, no digit
//! grouping, no currency symbol, and ISO 8601 dates.

use calamine::{Data, ExcelDateTime};

use crate::exchange::tables::cells::is_error_value;

const MAX_DECIMALS: usize = 6;
const MAX_FRACTION_DIGITS: usize = 3;
const SECONDS_PER_DAY: f64 = 86_400.0;

/// Formats `value` with at most `max_decimals` decimals, rounding half away from zero as spreadsheets do.
fn format_decimal(value: f64, max_decimals: usize) -> String {
    let scale = 10_f64.powi(max_decimals.min(MAX_DECIMALS) as i32);
    // Adding 0 turns -0 into 0.
    ((value * scale).round() / scale + 0.0).to_string()
}

/// Formats `value` as a fraction, whose denominator is `denominator_code` or has as many digits as it has placeholders.
fn format_fraction(value: f64, has_integer_part: bool, denominator_code: &str) -> String {
    let integer_part = if has_integer_part { value.trunc() } else { 0.0 };
    let remainder = value - integer_part;
    let compute_error = |denominator: &u32| {
        let denominator = f64::from(*denominator);
        (remainder - (remainder * denominator).round() / denominator).abs()
    };
    let denominator =
        denominator_code.parse().ok().filter(|fixed_denominator| *fixed_denominator > 0).unwrap_or_else(|| {
            let candidates = 1..10_u32.pow(denominator_code.len().min(MAX_FRACTION_DIGITS) as u32);
            candidates.min_by(|left, right| compute_error(left).total_cmp(&compute_error(right))).unwrap_or(1)
        });
    let numerator = (remainder * f64::from(denominator)).round();
    if numerator == 0.0 || denominator == 1 {
        format_decimal(value, 0)
    } else if integer_part == 0.0 {
        format!("{numerator}/{denominator}")
    } else {
        format!("{integer_part} {numerator}/{denominator}")
    }
}

/// One section of a number format code (ECMA-376 part 1, 18.8.31): digit placeholders between literal text.
#[derive(Default)]
struct FormatSection {
    prefix: String,
    placeholders: String,
    suffix: String,
    is_percentage: bool,
}

impl FormatSection {
    fn push_literal(&mut self, literal: impl IntoIterator<Item = char>) {
        if self.placeholders.is_empty() { self.prefix.extend(literal) } else { self.suffix.extend(literal) }
    }

    fn format_magnitude(&self, magnitude: f64) -> String {
        if let Some((numerator_code, denominator_code)) = self.placeholders.split_once('/') {
            return format_fraction(magnitude, numerator_code.contains(' '), denominator_code);
        }
        let (integer_code, decimal_code) = self.placeholders.split_once('.').unwrap_or((&self.placeholders, ""));
        let digits = format_decimal(magnitude * if self.is_percentage { 100.0 } else { 1.0 }, decimal_code.len());
        let integer_length = digits.find('.').unwrap_or(digits.len());
        "0".repeat(integer_code.matches('0').count().saturating_sub(integer_length)) + &digits
    }
}

/// Parses the sections of `code`. Returns `None` for conditions, exponents and literals between the digits.
fn parse_format(code: &str) -> Option<Vec<FormatSection>> {
    let code = code.replace("General", "0.######");
    let (mut sections, mut section, mut chars) = (Vec::new(), FormatSection::default(), code.chars());
    while let Some(ch) = chars.next() {
        match ch {
            ';' => sections.push(std::mem::take(&mut section)),
            '"' => section.push_literal(chars.by_ref().take_while(|ch| *ch != '"')),
            '\\' => section.push_literal(chars.next()),
            // These pad the cell with the next character.
            '_' | '*' => _ = chars.next(),
            '[' => {
                let modifier: String = chars.by_ref().take_while(|ch| *ch != ']').collect();
                if modifier.starts_with(['<', '>', '=']) {
                    return None;
                }
                // `[$sp-409]` is a currency, which may be a coin.
                section
                    .push_literal(modifier.strip_prefix('$').unwrap_or_default().chars().take_while(|ch| *ch != '-'));
            }
            '0'..='9' | '#' | '?' => {
                match std::mem::take(&mut section.suffix).as_str() {
                    separator @ ("" | " " | "/") => section.placeholders.push_str(separator),
                    _ => return None,
                }
                section.placeholders.push(ch);
            }
            '.' if section.suffix.is_empty() => section.placeholders.push(ch),
            ',' if section.suffix.is_empty() && !chars.as_str().starts_with(['0', '#', '?']) => return None,
            ',' => {}
            _ => {
                section.is_percentage |= ch == '%';
                section.push_literal([ch]);
            }
        }
    }
    sections.push(section);
    Some(sections)
}

/// Joins `digits` to their literal text, such as a unit. A negative number always gets a plain minus sign.
fn join_affixes(prefix: &str, digits: &str, suffix: &str, is_negative: bool) -> String {
    let is_dropped = |ch: char| "$£€¥¤₹₽₩".contains(ch) || (is_negative && "()-−+".contains(ch));
    let sign = if is_negative && digits.contains(|ch| matches!(ch, '1'..='9')) { "-" } else { "" };
    let [prefix, suffix] = [prefix, suffix].map(|affix| affix.replace(is_dropped, ""));
    format!("{prefix}{sign}{digits}{suffix}").trim().to_owned()
}

fn format_number(value: f64, format_code: &str) -> String {
    let sections = parse_format(format_code).unwrap_or_default();
    let section = sections.get(usize::from(value < 0.0)).or(sections.first());
    match section.filter(|section| !section.placeholders.is_empty()) {
        Some(section) => {
            join_affixes(&section.prefix, &section.format_magnitude(value.abs()), &section.suffix, value < 0.0)
        }
        None => format_decimal(value, MAX_DECIMALS),
    }
}

/// Normalises `displayed_text`, the localised text of the number `value`. The decimal separator is inferred by
/// comparing the two.
pub(super) fn normalise_displayed_number(displayed_text: &str, value: f64) -> String {
    let is_digit = |ch: char| ch.is_ascii_digit();
    let (Some(start), Some(last)) = (displayed_text.find(is_digit), displayed_text.rfind(is_digit)) else {
        return format_decimal(value, MAX_DECIMALS);
    };
    let (prefix, number, suffix) =
        (&displayed_text[..start], &displayed_text[start..=last], &displayed_text[last + 1..]);
    if number.contains('/') {
        return join_affixes(prefix, number, suffix, value < 0.0);
    }
    let magnitude = value.abs() * if displayed_text.contains('%') { 100.0 } else { 1.0 };
    let digits: String = number.matches(is_digit).collect();
    let unscaled_value: f64 = digits.parse().unwrap_or_default();
    let decimal_count = number.len() - number.trim_end_matches(is_digit).len();
    if (unscaled_value - magnitude).abs() <= 0.5 {
        join_affixes(prefix, &digits, suffix, value < 0.0)
    } else if (unscaled_value - magnitude * 10_f64.powi(decimal_count as i32)).abs() < 1.0 {
        let prefix = prefix.trim_end_matches(['.', ',']);
        join_affixes(prefix, &format_decimal(magnitude, decimal_count), suffix, value < 0.0)
    } else {
        format_decimal(value, MAX_DECIMALS)
    }
}

/// Formats a time of day or a duration as `19:30` or `19:30:15`.
pub(super) fn format_time(total_seconds: u64) -> String {
    let (hours, minutes) = (total_seconds / 3_600, total_seconds / 60 % 60);
    match total_seconds % 60 {
        0 => format!("{hours:02}:{minutes:02}"),
        seconds => format!("{hours:02}:{minutes:02}:{seconds:02}"),
    }
}

/// Shortens `2027-01-02T19:30:00` to `2027-01-02 19:30`, and omits a time of midnight.
pub(super) fn format_iso_date_time(text: &str) -> String {
    let Some((date, time)) = text.split_once('T') else { return text.to_owned() };
    let time = time.get(..8).unwrap_or(time);
    match time.strip_suffix(":00").unwrap_or(time) {
        "00:00" => date.to_owned(),
        time => format!("{date} {time}"),
    }
}

fn format_date_time(value: &ExcelDateTime) -> String {
    if value.is_duration() || value.as_f64() < 1.0 {
        return format_time((value.as_f64().abs() * SECONDS_PER_DAY).round() as u64);
    }
    let (year, month, day, hour, minute, second, _) = value.to_ymd_hms_milli();
    format_iso_date_time(&format!("{year}-{month:02}-{day:02}T{hour:02}:{minute:02}:{second:02}"))
}

/// Returns the text of an error cell, in a form that [`is_error_value`] accepts.
pub(super) fn format_error(text: String) -> String {
    if is_error_value(&text) { text } else { "#VALUE!".to_owned() }
}

/// Formats an xlsx or xls `value` whose number format is `format_code`.
pub(super) fn format_cell(value: Data, format_code: &str) -> String {
    match value {
        // `;;;` is the conventional format code for hiding a cell.
        _ if format_code == ";;;" => String::new(),
        Data::String(text) => text,
        Data::Float(number) => format_number(number, format_code),
        Data::Int(number) => format_number(number as f64, format_code),
        Data::DateTime(date_time) => format_date_time(&date_time),
        Data::DateTimeIso(text) => format_iso_date_time(&text),
        Data::Error(error) => format_error(error.to_string()),
        other => other.to_string(),
    }
}
