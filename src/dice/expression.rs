//! Sums of dice, such as `2d6 + d4 − 1`, and rolls that retain the face of each die.

use std::str::FromStr;

use super::{Dice, DiceSource, Roll, RollContext, SeededRng};
use crate::base::{Error, Result, limits};

const MINUS_SIGNS: [char; 2] = ['−', '–'];

/// One die as it landed.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct DieFace {
    pub sides: u32,
    pub face: u32,
}

/// A dice source that records each die, for display.
pub struct FaceRecorder<'a> {
    rng: &'a mut SeededRng,
    pub faces: Vec<DieFace>,
}

impl<'a> FaceRecorder<'a> {
    pub fn new(rng: &'a mut SeededRng) -> Self {
        Self { rng, faces: Vec::new() }
    }

    /// Rolls `dice` one die at a time.
    pub fn roll_dice(&mut self, dice: Dice) -> Roll {
        let mut sum = 0;
        for _ in 0..dice.count() {
            let face = self.rng.next_index(dice.sides() as usize) as u32 + 1;
            self.faces.push(DieFace { sides: dice.sides(), face });
            sum += face;
        }
        dice.roll_from_face(sum.into()).unwrap_or(dice.min_roll())
    }
}

impl DiceSource for FaceRecorder<'_> {
    fn roll(&mut self, _: RollContext<'_>, dice: Dice) -> Roll {
        self.roll_dice(dice)
    }
}

/// Dice and constants that are added or subtracted.
#[derive(Clone, Debug, PartialEq)]
pub struct DiceExpression {
    /// Each term with its sign, 1 or −1.
    terms: Vec<(i64, Dice)>,
}

impl DiceExpression {
    /// Rolls every term and returns the sum.
    pub fn roll(&self, recorder: &mut FaceRecorder<'_>) -> i64 {
        self.terms.iter().map(|(sign, dice)| sign * recorder.roll_dice(*dice).value()).sum()
    }
}

/// Formats as `2d6+d4−1`.
impl std::fmt::Display for DiceExpression {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        for (index, (sign, dice)) in self.terms.iter().enumerate() {
            match sign {
                ..0 => write!(f, "−{dice}")?,
                _ if index > 0 => write!(f, "+{dice}")?,
                _ => write!(f, "{dice}")?,
            }
        }
        Ok(())
    }
}

impl FromStr for DiceExpression {
    type Err = Error;
    fn from_str(input: &str) -> Result<Self> {
        let input = input.trim().replace('%', "100").replace(MINUS_SIGNS, "-").replace('-', "+-");
        let mut terms = Vec::new();
        for term in input.strip_prefix('+').unwrap_or(&input).split('+') {
            let (sign, notation) = term.strip_prefix('-').map_or((1, term), |notation| (-1, notation));
            ensure!(!notation.trim().is_empty(), parse_error!("Each + or − needs dice or a number after it."));
            terms.push((sign, notation.trim().parse::<Dice>()?));
        }
        let dice_count: u32 = terms.iter().map(|(_, dice)| dice.count()).sum();
        ensure!(dice_count > 0, parse_error!("A roll requires at least one die, such as d20 or 2d6+1."));
        ensure!(
            dice_count <= limits::MAX_DICE_PER_ROLL,
            limit_error!("The maximum is {} dice per roll.", limits::MAX_DICE_PER_ROLL)
        );
        Ok(Self { terms })
    }
}
