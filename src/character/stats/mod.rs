//! Derived stats. Each stat is a sum of labelled terms.
//!
//! [`modifiers`] collects all modifiers from scores, honour, race, powers and worn gear. The other modules define each
//! stat's base value and which modifiers apply. The GUI, print and table code read only the results.

pub(super) mod abilities;
pub(super) mod ammunition;
pub(super) mod attacks;
pub(super) mod defence;
mod modifiers;
pub(super) mod movement;
pub(super) mod sheet;
mod stacking;

use super::Term;
use crate::base::text;

/// A stat's value and the terms that sum to it.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct StatValue {
    pub value: i64,
    pub terms: Vec<Term>,
}

impl StatValue {
    /// Creates a stat with one base term, which is retained even if it is 0.
    pub fn from_base(label: impl Into<String>, amount: impl Into<i64>) -> Self {
        let term = Term::new(label, amount);
        Self { value: term.amount, terms: vec![term] }
    }

    /// Adds a term, unless `amount` is 0.
    pub fn add_term(&mut self, label: impl std::fmt::Display, amount: impl Into<i64>) {
        let amount = amount.into();
        if amount != 0 {
            self.value = self.value.saturating_add(amount);
            self.terms.push(Term::new(label.to_string(), amount));
        }
    }

    /// Adds a term of 0 for a modifier from `label` that does not apply because of `reason`.
    pub fn add_suppressed_term(&mut self, label: impl std::fmt::Display, reason: impl std::fmt::Display) {
        self.terms.push(Term::new(format!("{label} ({reason})"), 0));
    }

    /// Formats the terms as `Chain mail 5, Medium shield −1`.
    pub fn format_breakdown(&self) -> String {
        let term = |(index, term): (usize, &Term)| {
            // A colon separates a magic bonus from the amount.
            let separator = if super::split_magic_bonus(&term.label).1 == 0 { " " } else { ": " };
            match (index, term.amount) {
                (0, amount) => format!("{}{separator}{}", term.label, text::format_number(amount)),
                (_, 0) => term.label.clone(),
                (_, amount) => format!("{}{separator}{}", term.label, text::format_signed(amount)),
            }
        };
        text::join(self.terms.iter().enumerate().map(term), ", ")
    }

    /// Formats the terms as roll modifiers: `+2 Strength, +1 specialised`.
    pub fn format_as_modifiers(&self) -> String {
        let format_term = |term: &Term| match term.amount {
            0 => term.label.clone(),
            amount => format!("{} {}", text::format_signed(amount), term.label),
        };
        text::join(self.terms.iter().map(format_term), ", ")
    }
}

/// Formats only the value, with a Unicode minus sign.
impl std::fmt::Display for StatValue {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.pad(&text::format_number(self.value))
    }
}
