use std::fmt;
use std::ops::RangeInclusive;
use std::str::FromStr;

use crate::base::{Error, Result, check_range, limits, number_parser, text};

const MAX_SIDES: i64 = 1000;
const MAX_MODIFIER: i64 = 30_000;

/// A dice expression of identical dice and a constant modifier: `d8-1`, `2d6`, or a flat `12`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Dice {
    count: u8,
    sides: u16,
    modifier: i16,
}

impl Dice {
    pub const D6: Self = Self { count: 1, sides: 6, modifier: 0 };
    pub const D10: Self = Self { count: 1, sides: 10, modifier: 0 };
    pub const D20: Self = Self { count: 1, sides: 20, modifier: 0 };
    pub const THREE_D6: Self = Self { count: 3, sides: 6, modifier: 0 };
    pub const D100: Self = Self { count: 1, sides: 100, modifier: 0 };

    /// Creates a constant expression with no dice.
    pub fn flat(amount: i16) -> Self {
        Self { count: 0, sides: 0, modifier: amount.clamp(-MAX_MODIFIER as i16, MAX_MODIFIER as i16) }
    }

    /// Returns `true` if the expression has no dice.
    pub fn is_flat(self) -> bool {
        self.count == 0
    }

    /// Returns the number of dice.
    pub fn count(self) -> u32 {
        self.count.into()
    }

    /// Returns the number of sides per die.
    pub fn sides(self) -> u32 {
        self.sides.into()
    }

    /// Returns the constant modifier.
    pub fn modifier(self) -> i64 {
        self.modifier.into()
    }

    /// Returns the range of the dice sum, excluding the modifier.
    pub fn face_range(self) -> RangeInclusive<u32> {
        self.count()..=self.count() * self.sides()
    }

    /// Returns the minimum roll.
    pub fn min_roll(self) -> Roll {
        Roll { dice: self, face: *self.face_range().start() }
    }

    /// Returns the maximum roll.
    pub fn max_roll(self) -> Roll {
        Roll { dice: self, face: *self.face_range().end() }
    }

    /// Returns twice the mean, which is an integer and so compares exactly.
    pub fn twice_mean(self) -> i64 {
        self.min_roll().value() + self.max_roll().value()
    }

    /// Returns the roll with dice sum `face`, or an error if `face` is out of range.
    pub fn roll_from_face(self, face: i64) -> Result<Roll> {
        let faces = self.face_range();
        let unmodified_dice = Self { modifier: 0, ..self };
        let face = u32::try_from(face).ok().filter(|face| faces.contains(face)).ok_or_else(|| {
            user_error!(
                "A {unmodified_dice} roll must be from {} to {}, not {}.",
                faces.start(),
                faces.end(),
                text::format_number(face)
            )
        })?;
        Ok(Roll { dice: self, face })
    }

    /// Parses `text` as a face of these dice. As on physical dice, `0` is 10 on a d10 and `00` is 100 on a d100.
    pub fn parse_face(self, text: &str) -> Result<Roll> {
        match (self.count, self.sides, text.trim()) {
            (1, 10, "0") | (1, 100, "00" | "000") => Ok(self.max_roll()),
            _ => self.roll_from_face(number_parser::parse_integer(text)?),
        }
    }

    /// Formats in damage notation, with an explicit count and `bonus` added to the modifier: `1d8+6`.
    pub fn format_damage(self, bonus: i64) -> String {
        match self.modifier().saturating_add(bonus) {
            modifier if self.is_flat() => text::format_number(modifier),
            0 => format!("{}d{}", self.count, self.sides),
            modifier => format!("{}d{}{}", self.count, self.sides, text::format_signed(modifier)),
        }
    }

    /// Writes the notation with `minus` as the minus sign. Saved files use an ASCII hyphen.
    fn write_notation(self, f: &mut fmt::Formatter<'_>, minus: char) -> fmt::Result {
        if self.count > 1 {
            write!(f, "{}", self.count)?;
        }
        if self.count > 0 {
            write!(f, "d{}", self.sides)?;
        }
        match self.modifier {
            modifier if modifier < 0 => write!(f, "{minus}{}", modifier.unsigned_abs()),
            modifier if self.is_flat() => write!(f, "{modifier}"),
            0 => Ok(()),
            modifier => write!(f, "+{modifier}"),
        }
    }
}

impl fmt::Display for Dice {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.write_notation(f, '−')
    }
}

impl FromStr for Dice {
    type Err = Error;
    fn from_str(input: &str) -> Result<Self> {
        let parse_error = || {
            parse_error!(
                "“{}” is not valid dice notation. Use the format d12, d8-1, 2d6+1 or 3.",
                text::truncate_for_message(input)
            )
        };
        let parse_number = |text: &str| -> Result<i64> {
            let text = text.trim();
            let is_digits = text.bytes().all(|digit| digit.is_ascii_digit());
            text.parse().ok().filter(|_| is_digits).ok_or_else(parse_error)
        };
        let (dice, modifier) = match input.char_indices().find(|(_, sign)| matches!(sign, '+' | '-' | '−' | '–')) {
            Some((index, sign)) => {
                let (dice, amount) = input.split_at(index);
                (dice, parse_number(amount.split_at(sign.len_utf8()).1)? * if sign == '+' { 1 } else { -1 })
            }
            None if input.contains(['d', 'D']) => (input, 0),
            None => ("", parse_number(input)?),
        };
        if modifier.abs() > MAX_MODIFIER {
            check_range("The roll modifier", modifier, -MAX_MODIFIER..=MAX_MODIFIER)?;
        }
        if dice.trim().is_empty() {
            return Ok(Self::flat(modifier as i16));
        }
        let (count, sides) = dice.split_once(['d', 'D']).ok_or_else(parse_error)?;
        let count = if count.trim().is_empty() { 1 } else { parse_number(count)? };
        let sides = parse_number(sides)?;
        ensure!(
            count <= limits::MAX_DICE_PER_ROLL.into(),
            limit_error!("The maximum is {} dice per roll.", limits::MAX_DICE_PER_ROLL)
        );
        ensure!(
            count > 0 && (1..=MAX_SIDES).contains(&sides),
            "A roll requires at least one die with 1 to {MAX_SIDES} sides."
        );
        Ok(Self { count: count as u8, sides: sides as u16, modifier: modifier as i16 })
    }
}

impl_string_serde!(Dice, "dice such as d12, d8-1, 2d6+1 or a flat 3", |dice| fmt::from_fn(
    |f| dice.write_notation(f, '-')
));

/// The result of rolling a dice expression.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Roll {
    dice: Dice,
    face: u32,
}

impl Roll {
    /// Returns the dice expression.
    pub fn dice(self) -> Dice {
        self.dice
    }

    /// Returns the dice sum, excluding the modifier.
    pub fn face(self) -> u32 {
        self.face
    }

    /// Returns the dice sum plus the modifier.
    pub fn value(self) -> i64 {
        i64::from(self.face) + self.dice.modifier()
    }
}

/// Formats as `4 on d8−1`, or a flat `12`.
impl fmt::Display for Roll {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        if self.dice.is_flat() {
            self.dice.fmt(f)
        } else {
            write!(f, "{} on {}", text::format_number(self.value()), self.dice)
        }
    }
}

impl FromStr for Roll {
    type Err = Error;
    fn from_str(text: &str) -> Result<Self> {
        let Some((dice, face)) = text.split_once(':') else {
            let dice: Dice = text.parse()?;
            ensure!(dice.is_flat(), parse_error!("the roll “{text}” has no result; expected the format d8-1:5"));
            return Ok(dice.min_roll());
        };
        dice.parse::<Dice>()?.roll_from_face(face.trim().parse().or_else(|_| text::parse_grouped_integer(face))?)
    }
}

impl_string_serde!(Roll, "dice and the face they showed, such as d8-1:5, or a flat 12", |roll| fmt::from_fn(|f| {
    roll.dice.write_notation(f, '-')?;
    if roll.dice.is_flat() { Ok(()) } else { write!(f, ":{}", roll.face) }
}));

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn notation_parses_to_expected_range() {
        for (text, min, max) in [("d8-1", 0, 7), (" 2D6 + 1 ", 3, 13), ("d4−1", 0, 3), ("12", 12, 12), ("-2", -2, -2)]
        {
            let dice: Dice = text.parse().unwrap();
            assert_eq!((dice.min_roll().value(), dice.max_roll().value()), (min, max), "{text}");
        }
    }

    #[test]
    fn parse_face_accepts_zero_on_d10_and_d100() {
        let parse_face = |dice: &str, text| dice.parse::<Dice>().unwrap().parse_face(text).map(Roll::face).ok();
        assert_eq!(
            [parse_face("d10", "0"), parse_face("d100", "00"), parse_face("d100", "07")],
            [Some(10), Some(100), Some(7)]
        );
        assert_eq!([parse_face("d8", "0"), parse_face("2d10", "0"), parse_face("2d6", "3+5")], [None, None, Some(8)]);
    }

    #[test]
    fn out_of_range_face_is_rejected() {
        let dice: Dice = "d8-1".parse().unwrap();
        assert_eq!(dice.roll_from_face(8).unwrap().value(), 7);
        assert_eq!(dice.roll_from_face(0).unwrap_err().to_string(), "A d8 roll must be from 1 to 8, not 0.");
        assert!("101d6".parse::<Dice>().unwrap_err().to_string().contains("100 dice"));
    }
}
