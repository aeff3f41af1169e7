//! The breakdown of a total into terms. The terms come from the same fold as the total, so they always sum to it.

use crate::base::{Level, Points, StudyName, text};
use crate::character::{Entry, Journal, State, TotalKind};

/// One labelled term of a sum.
#[derive(Clone, Debug, PartialEq, serde::Serialize, schemars::JsonSchema)]
pub struct Term {
    pub label: String,
    pub amount: i64,
}

impl Term {
    /// Creates a term. `amount` can be 0.
    pub fn new(label: impl Into<String>, amount: impl Into<i64>) -> Self {
        Self { label: label.into(), amount: amount.into() }
    }
}

/// Formats `terms` as `2 + 5 − 1 = 6`.
pub fn format_sum(terms: &[Term]) -> String {
    let total = text::format_number(terms.iter().map(|term| term.amount).sum());
    let [first_term, remaining_terms @ ..] = terms else { return total };
    if remaining_terms.is_empty() {
        return total;
    }
    let format_term = |term: &Term| format!(" {} {}", if term.amount < 0 { '−' } else { '+' }, term.amount.abs());
    let remaining_terms = text::join(remaining_terms.iter().map(format_term), "");
    format!("{}{remaining_terms} = {total}", text::format_number(first_term.amount))
}

impl Journal {
    /// Returns each entry's contribution to the total `kind`.
    pub fn explain_total(&self, kind: TotalKind<'_>) -> Vec<Term> {
        let mut state = State::default();
        let mut terms = Vec::new();
        for entry in self.entries() {
            let mut delta = None;
            state.apply_with_observer(entry, &mut |changed_kind, amount| {
                if changed_kind == kind {
                    *delta.get_or_insert(0) += amount;
                }
            });
            let detail = match (entry, kind) {
                (Entry::Level(gain), TotalKind::Study(study)) => gain.knowledge.get(study).map(|roll| {
                    if roll.dice().is_flat() {
                        "no roll".to_owned()
                    } else {
                        format!("{} rolled {}", roll.dice(), roll.face())
                    }
                }),
                (Entry::Level(gain), TotalKind::HitPoints) => Some(gain.hit_points.format_breakdown()),
                (Entry::Level(gain), TotalKind::Score(ability)) => {
                    gain.abilities.get(&ability).map(|roll| roll.format_breakdown())
                }
                _ => None,
            };
            if let Some(amount) = delta.filter(|amount| *amount != 0 || detail.is_some()) {
                let label = entry.format_heading();
                terms.push(Term::new(detail.map_or(label.clone(), |detail| format!("{label}: {detail}")), amount));
            }
        }
        terms
    }

    /// Returns the points in `study` at the end of each level, up to the current level.
    pub fn compute_points_history(&self, study: &StudyName) -> Vec<(Level, Points)> {
        let mut state = State::default();
        let mut history: Vec<(Level, Points)> = Vec::new();
        for entry in self.entries() {
            state.apply(entry);
            history.retain(|(level, _)| *level < state.level);
            if state.level > Level::NONE {
                history.push((state.level, state.points(study)));
            }
        }
        history
    }
}
