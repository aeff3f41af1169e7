//! Parsers for arithmetic expressions and weights entered in input fields.

use super::{Result, text};

const OUNCES_PER_POUND: f64 = 16.0;
const POUNDS_PER_KILOGRAM: f64 = 2.204_622_6;
/// Maximum expression length in bytes. It exceeds any realistic input and bounds the recursion depth.
const MAX_INPUT_LENGTH: usize = 200;

/// An exact fraction in lowest terms, so that `100/3*3` is 100.
#[derive(Clone, Copy)]
struct Fraction {
    numerator: i64,
    denominator: i64,
}

impl Fraction {
    fn new(numerator: i128, denominator: i128) -> Result<Self> {
        ensure!(denominator != 0, "Cannot divide by zero.");
        let (mut divisor, mut remainder) = (numerator.abs(), denominator.abs());
        while remainder != 0 {
            (divisor, remainder) = (remainder, divisor % remainder);
        }
        let reduce = |part: i128| {
            i64::try_from(part / divisor * denominator.signum())
                .map_err(|_| limit_error!("The result is too large for a 64-bit integer."))
        };
        Ok(Self { numerator: reduce(numerator)?, denominator: reduce(denominator)? })
    }

    fn apply_operator(self, operator: char, other: Self) -> Result<Self> {
        let [a, b, c, d] = [self.numerator, self.denominator, other.numerator, other.denominator].map(i128::from);
        match operator {
            '+' => Self::new(a * d + c * b, b * d),
            '-' => Self::new(a * d - c * b, b * d),
            '*' => Self::new(a * c, b * d),
            _ => Self::new(a * d, b * c),
        }
    }
}

/// A recursive-descent parser for left-associative arithmetic, where `*` and `/` take precedence over `+` and `-`.
struct ExpressionParser<'a> {
    remaining: &'a str,
    /// Parses one numeric literal.
    parse_literal: fn(&str) -> Result<Fraction>,
}

impl ExpressionParser<'_> {
    fn evaluate(input: &str, parse_literal: fn(&str) -> Result<Fraction>) -> Result<Fraction> {
        ensure!(
            input.len() <= MAX_INPUT_LENGTH,
            limit_error!("The expression exceeds the maximum length of {MAX_INPUT_LENGTH} bytes.")
        );
        let text = input.replace(['−', '–'], "-").replace(['×', 'x', 'X'], "*").replace('÷', "/");
        let mut parser = ExpressionParser { remaining: text.trim().trim_start_matches('='), parse_literal };
        let total = parser.parse_sum()?;
        ensure!(
            parser.remaining.trim().is_empty(),
            parse_error!("Mismatched parentheses in “{}”.", text::truncate_for_message(input))
        );
        Ok(total)
    }

    fn consume_operator(&mut self, operators: &[char]) -> Option<char> {
        let remaining_input = self.remaining.trim_start();
        let operator = remaining_input.chars().next().filter(|operator| operators.contains(operator))?;
        self.remaining = remaining_input.strip_prefix(operator)?;
        Some(operator)
    }

    fn parse_sum(&mut self) -> Result<Fraction> {
        let unary_operator = self.consume_operator(&['+', '-']).unwrap_or('+');
        let mut total = Fraction::new(0, 1)?.apply_operator(unary_operator, self.parse_product()?)?;
        while let Some(operator) = self.consume_operator(&['+', '-']) {
            total = total.apply_operator(operator, self.parse_product()?)?;
        }
        Ok(total)
    }

    fn parse_product(&mut self) -> Result<Fraction> {
        let mut product = self.parse_operand()?;
        while let Some(operator) = self.consume_operator(&['*', '/']) {
            product = product.apply_operator(operator, self.parse_operand()?)?;
        }
        Ok(product)
    }

    fn parse_operand(&mut self) -> Result<Fraction> {
        if self.consume_operator(&['(']).is_some() {
            let inner = self.parse_sum()?;
            ensure!(self.consume_operator(&[')']).is_some(), parse_error!("A closing parenthesis is missing."));
            return Ok(inner);
        }
        let end = self.remaining.find(['+', '-', '*', '/', '(', ')']).unwrap_or(self.remaining.len());
        let (digits, remaining_input) = self.remaining.split_at(end);
        self.remaining = remaining_input;
        (self.parse_literal)(digits.trim())
    }
}

fn parse_integer_literal(digits: &str) -> Result<Fraction> {
    Fraction::new(text::parse_grouped_integer(digits)?.into(), 1)
}

/// Parses a decimal literal. A comma is a thousands separator where valid (`1,000`), and otherwise a decimal separator
/// (`0,5`, `0,125`).
fn parse_decimal_literal(digits: &str) -> Result<Fraction> {
    let parse_error = || parse_error!("“{}” is not a number.", text::truncate_for_message(digits));
    let has_thousands_separator = !digits.starts_with('0') && text::parse_grouped_integer(digits).is_ok();
    let decimal_split =
        digits.rsplit_once('.').or_else(|| digits.rsplit_once(',').filter(|_| !has_thousands_separator));
    let Some((integer_part, decimals)) = decimal_split else {
        return if digits.is_empty() {
            parse_integer_literal(digits)
        } else {
            parse_integer_literal(digits).map_err(|_| parse_error())
        };
    };
    let integer_part = if integer_part.is_empty() {
        0
    } else {
        text::parse_grouped_integer(integer_part).map_err(|_| parse_error())?
    };
    let fractional_part: u32 = decimals.parse().ok().filter(|_| decimals.len() <= 9).ok_or_else(parse_error)?;
    let scale = 10_i128.pow(decimals.len() as u32);
    Fraction::new(i128::from(integer_part) * scale + i128::from(fractional_part), scale)
}

/// Evaluates `input` as an expression with an integer result: `12,450`, `61-7`, `7*65` or `(120+80)/4`.
pub fn parse_integer(input: &str) -> Result<i64> {
    let Fraction { numerator, denominator } = ExpressionParser::evaluate(input, parse_integer_literal)?;
    ensure!(denominator == 1, parse_error!("“{}” does not evaluate to an integer.", text::truncate_for_message(input)));
    Ok(numerator)
}

/// Evaluates `input` as a decimal, fraction or expression: `0.5`, `0,5`, `1/2`, `1 1/2` or `1½`.
pub fn parse_decimal(input: &str) -> Result<f64> {
    let mut text = input.replace('½', " 1/2").replace('¼', " 1/4").replace('¾', " 3/4").trim().to_owned();
    let is_digits = |part: &str| !part.is_empty() && part.bytes().all(|digit| digit.is_ascii_digit());
    if let [integer_part, fraction] = text.split_whitespace().collect::<Vec<_>>()[..]
        && is_digits(integer_part)
        && fraction
            .split_once('/')
            .is_some_and(|(numerator, denominator)| is_digits(numerator) && is_digits(denominator))
    {
        text = format!("{integer_part}+{fraction}");
    }
    let Fraction { numerator, denominator } = ExpressionParser::evaluate(&text, parse_decimal_literal)?;
    Ok(numerator as f64 / denominator as f64)
}

/// Parses a weight in pounds from a [`parse_decimal`] value with an optional unit: `2 oz`, `1 lb 4 oz`, `3 kg`.
pub fn parse_weight(input: &str) -> Result<f64> {
    let text = input.to_lowercase();
    let is_unit = |ch: char| ch.is_ascii_alphabetic() && ch != 'x';
    if !text.contains(is_unit) {
        return parse_decimal(&text);
    }
    let (mut total, mut rest) = (0.0, text.trim());
    while !rest.is_empty() {
        let (amount, suffix) = rest.split_at(rest.find(is_unit).unwrap_or(rest.len()));
        let (unit, suffix) = suffix.split_at(suffix.find(|ch| !is_unit(ch)).unwrap_or(suffix.len()));
        let pounds_per_unit = match unit {
            "lb" | "lbs" | "pound" | "pounds" => 1.0,
            "oz" | "ounce" | "ounces" => 1.0 / OUNCES_PER_POUND,
            "kg" => POUNDS_PER_KILOGRAM,
            "g" => POUNDS_PER_KILOGRAM / 1000.0,
            _ => {
                return Err(parse_error!(
                    "“{}” is not a valid weight. Use the format 2.5, 1/2 or 4 oz.",
                    text::truncate_for_message(input)
                ));
            }
        };
        total += parse_decimal(amount)? * pounds_per_unit;
        rest = suffix.trim_start_matches(['.', ',', ' ']);
    }
    Ok(total)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn expressions_evaluate_exactly() {
        for (text, value) in [
            ("61-7", 54),
            ("7*65", 455),
            ("7 x 65", 455),
            ("1,000 + 2*3", 1006),
            ("(120+80)/4", 50),
            ("100/3*3", 100),
            ("−3", -3),
            ("+3", 3),
            ("9223372036854775807", i64::MAX),
        ] {
            assert_eq!(parse_integer(text), Ok(value), "{text}");
        }
        for invalid_input in
            ["", "61-", "7/2", "1/0", "1.5", "1,5", "(1", "1)", "2(3)", "--1", "9223372036854775807*2", "d6"]
        {
            assert!(parse_integer(invalid_input).is_err(), "{invalid_input}");
        }
        assert!(parse_integer(&"(".repeat(100_000)).is_err());
    }

    #[test]
    fn weight_parser_accepts_fractions_and_units() {
        for (text, weight) in [
            ("0,5", 0.5),
            ("0,125", 0.125),
            (".5", 0.5),
            ("1/2", 0.5),
            ("1 1/2", 1.5),
            ("1½ lbs.", 1.5),
            ("2 oz", 0.125),
            ("1 lb 4 oz", 1.25),
            ("1,000", 1000.0),
            ("1,000.25", 1000.25),
            ("3x2.5 lb", 7.5),
        ] {
            assert_eq!(parse_weight(text), Ok(weight), "{text}");
        }
        for invalid_input in ["", "heavy", "1 lb 4", "1.2.3", "1,2,3", "lb"] {
            assert!(parse_weight(invalid_input).is_err(), "{invalid_input}");
        }
    }
}
