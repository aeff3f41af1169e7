//! Formatting and parsing of money amounts such as `16 gp 7 sp 7 cp`.

use std::fmt;
use std::str::FromStr;

use super::{Error, Gold, Money, Result, text};

const COPPER_PER_GOLD: i64 = 100;
const COPPER_PER_SILVER: i64 = 10;
/// Each denomination and its value in copper, in descending order.
const COINS: [(&str, i64); 3] = [("gp", COPPER_PER_GOLD), ("sp", COPPER_PER_SILVER), ("cp", 1)];
/// The abbreviation, metal and value in copper of each coin that is parsed. Only [`COINS`] are written.
const DENOMINATIONS: [(&str, &str, i64); 5] = [
    ("pp", "platinum", 5 * COPPER_PER_GOLD),
    ("gp", "gold", COPPER_PER_GOLD),
    ("ep", "electrum", COPPER_PER_GOLD / 2),
    ("sp", "silver", COPPER_PER_SILVER),
    ("cp", "copper", 1),
];

impl Money {
    /// Returns the amount in gold pieces, truncated toward zero.
    pub fn to_gold(self) -> Gold {
        Gold::new(self.get() / COPPER_PER_GOLD)
    }

    /// Returns the remainder in copper after [`Self::to_gold`], with the same sign.
    pub fn copper_remainder(self) -> i16 {
        (self.get() % COPPER_PER_GOLD) as i16
    }

    /// Formats the amount with an explicit sign: `+3 gp 5 sp` or `−2 cp`.
    pub fn format_signed(self) -> String {
        if self < Self::ZERO { self.to_string() } else { format!("+{self}") }
    }
}

impl From<Gold> for Money {
    fn from(gold: Gold) -> Self {
        Self::new(gold.get()).times(COPPER_PER_GOLD)
    }
}

impl fmt::Display for Money {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let (mut remainder, mut parts) = (self.get().abs(), Vec::new());
        for (coin, coin_value) in COINS {
            if remainder >= coin_value {
                parts.push(format!("{} {coin}", text::format_number(remainder / coin_value)));
                remainder %= coin_value;
            }
        }
        if parts.is_empty() {
            return f.pad("0 gp");
        }
        let sign = if *self < Self::ZERO { "−" } else { "" };
        f.pad(&format!("{sign}{}", parts.join(" ")))
    }
}

/// Parses `count` (such as `1,200` or `12.5`) as a number of coins worth `coin_value` copper each.
fn parse_coin_amount(count_text: &str, coin_value: i64) -> Option<Money> {
    let count_text = count_text.trim_matches(|ch: char| ch.is_whitespace() || ch == ',');
    let (integer_part, fraction) = count_text.split_once('.').unwrap_or((count_text, ""));
    let is_valid = integer_part.starts_with(|ch: char| ch.is_ascii_digit())
        && fraction.len() <= 2
        && fraction.bytes().all(|digit| digit.is_ascii_digit());
    if !is_valid {
        return None;
    }
    let hundredths: i64 = format!("{fraction:0<2}").parse().ok()?;
    if hundredths * coin_value % 100 != 0 {
        return None;
    }
    Some(
        Money::new(text::parse_grouped_integer(integer_part).ok()?).times(coin_value)
            + Money::new(hundredths * coin_value / 100),
    )
}

/// Sums lower-case `text`, in which each denomination may occur once. A number with no denomination is gold.
fn parse_coins(text: &str) -> Option<Money> {
    if !text.contains(char::is_alphabetic) {
        return parse_coin_amount(text, COPPER_PER_GOLD);
    }
    let text = text.replace(" pieces", "").replace(" piece", "").replace(" and ", " ");
    let (mut rest, mut total, mut unused) = (text.as_str(), Money::ZERO, DENOMINATIONS.to_vec());
    while !rest.is_empty() {
        let (count_text, tail) = rest.split_at(rest.find(char::is_alphabetic)?);
        let (unit, tail) = tail.split_at(tail.find(|ch: char| !ch.is_alphabetic()).unwrap_or(tail.len()));
        let index = unused.iter().position(|(abbreviation, metal, _)| unit == *abbreviation || unit == *metal)?;
        let (_, _, value) = unused.swap_remove(index);
        total += parse_coin_amount(count_text, value)?;
        rest = tail;
    }
    Some(total)
}

/// Reads `16 gp 7 sp 7 cp`, `2 platinum`, `-5sp` or `12.5`. A number alone is gold, and a sign covers the whole amount.
impl FromStr for Money {
    type Err = Error;
    fn from_str(input: &str) -> Result<Self> {
        let parse_error = || {
            parse_error!(
                "“{}” is not a valid amount of money. Use the format 12, 12.5 or 12 gp 5 sp.",
                text::truncate_for_message(input)
            )
        };
        let text = input.trim().to_lowercase();
        ensure!(!text.is_empty(), parse_error!("An amount is required."));
        let unsigned_text = text.strip_prefix(['-', '−', '+']).unwrap_or(&text);
        let total = parse_coins(unsigned_text).ok_or_else(parse_error)?;
        Ok(if text.starts_with(['-', '−']) { -total } else { total })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn all_denominations_parse_in_any_order() {
        for (text, copper) in [("2 pp", 1_000), ("3ep", 150), ("4 sp, 1 pp", 540), ("2 gold pieces and 1 silver", 210)]
        {
            assert_eq!(text.parse(), Ok(Money::new(copper)), "{text}");
        }
    }

    #[test]
    fn money_round_trips_through_string() {
        for (copper, text) in [(0, "0 gp"), (1_677, "16 gp 7 sp 7 cp"), (-305, "−3 gp 5 cp"), (120_000, "1,200 gp")] {
            assert_eq!(Money::new(copper).to_string(), text);
            assert_eq!(text.parse(), Ok(Money::new(copper)));
        }
        for (text, copper) in [("12", 1_200), ("12.5", 1_250), ("-5SP", -50), ("2 gp, 30 cp", 230)] {
            assert_eq!(text.parse(), Ok(Money::new(copper)));
        }
        for invalid_input in ["", "gp", "1.200", "0,5", "3 gp 5", "0.5 cp", "5 xp", "1 gp 2 gp", "--1", "1 gp -2 sp"] {
            assert!(invalid_input.parse::<Money>().is_err(), "{invalid_input}");
        }
    }
}
