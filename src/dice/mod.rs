//! Dice notation, roll sources (random, seeded or manual) and exact probabilities.

mod distribution;
mod expression;
mod notation;
mod source;
mod tray;

pub use distribution::{Distribution, Probability};
pub use expression::{DiceExpression, DieFace, FaceRecorder};
pub use notation::{Dice, Roll};
pub use source::{DiceSource, RollContext, RollKind, SeededRng};
pub use tray::{DiceTray, RollRequest};
