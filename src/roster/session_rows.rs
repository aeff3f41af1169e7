//! The rows of a game session: each reward, and who receives it.

use std::collections::{BTreeMap, BTreeSet};

use serde::{Deserialize, Serialize};

use super::Attendance;
use crate::base::{Honour, Money, Result, is_default};
use crate::character::{CharacterId, CharacterView, Entry, ShareFraction, compute_base_award};
use crate::rules::{AlignmentDirection, AwardRule};

/// A value and the expression that it was entered as, such as `8 × 65`.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct EvaluatedExpression {
    pub value: i64,
    #[serde(rename = "typed")]
    pub expression: String,
}

/// The reward in one session row, and its recipients.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum SessionReward {
    /// An award whose total is divided among the participants.
    Shared {
        rule: AwardRule,
        #[serde(rename = "whole")]
        total: Option<EvaluatedExpression>,
        #[serde(rename = "left_out")]
        excluded_ids: BTreeSet<CharacterId>,
    },
    /// An award of a fixed amount.
    Fixed {
        rule: AwardRule,
        #[serde(rename = "earners")]
        recipient_ids: BTreeSet<CharacterId>,
    },
    /// An award with a numeric input per recipient.
    #[serde(rename = "Counted")]
    PerRecipient {
        rule: AwardRule,
        #[serde(rename = "asked")]
        inputs: BTreeMap<CharacterId, i64>,
    },
    Treasure {
        #[serde(rename = "whole")]
        total: Option<Money>,
        #[serde(rename = "left_out")]
        excluded_ids: BTreeSet<CharacterId>,
    },
    /// Honour changes for each member and for the company.
    Honour {
        amounts: BTreeMap<CharacterId, i64>,
        company: Option<i64>,
    },
    Acts(BTreeMap<CharacterId, AlignmentDirection>),
}

impl SessionReward {
    /// Creates an empty reward of the variant that matches `rule`.
    pub fn from_rule(rule: &AwardRule) -> Self {
        let rule = rule.clone();
        match (&rule.input_label, rule.is_shared) {
            (Some(_), true) => Self::Shared { rule, total: None, excluded_ids: BTreeSet::new() },
            (Some(_), false) => Self::PerRecipient { rule, inputs: BTreeMap::new() },
            (None, _) => Self::Fixed { rule, recipient_ids: BTreeSet::new() },
        }
    }

    /// Creates an empty treasure reward.
    pub fn new_treasure() -> Self {
        Self::Treasure { total: None, excluded_ids: BTreeSet::new() }
    }

    /// Creates an empty honour reward.
    pub fn new_honour() -> Self {
        Self::Honour { amounts: BTreeMap::new(), company: None }
    }

    /// Returns the award rule, or `None` if the reward is not an XP award.
    pub fn rule(&self) -> Option<&AwardRule> {
        match self {
            Self::Shared { rule, .. } | Self::Fixed { rule, .. } | Self::PerRecipient { rule, .. } => Some(rule),
            Self::Treasure { .. } | Self::Honour { .. } | Self::Acts(_) => None,
        }
    }

    /// Returns the reward's name, as displayed and as recorded in the journal.
    pub fn name(&self) -> &str {
        match self {
            Self::Shared { rule, .. } | Self::Fixed { rule, .. } | Self::PerRecipient { rule, .. } => &rule.name,
            Self::Treasure { .. } => "Treasure",
            Self::Honour { .. } => "Honour",
            Self::Acts(_) => "Act",
        }
    }

    /// Returns `true` if no value or recipient has been entered.
    pub fn is_empty(&self) -> bool {
        match self {
            Self::Shared { total, .. } => total.is_none(),
            Self::Fixed { recipient_ids, .. } => recipient_ids.is_empty(),
            Self::PerRecipient { inputs, .. } => inputs.is_empty(),
            Self::Treasure { total, .. } => total.is_none(),
            Self::Honour { amounts, company } => amounts.is_empty() && company.is_none(),
            Self::Acts(acts) => acts.is_empty(),
        }
    }

    /// Returns `true` if the character in `view` is eligible for this reward.
    pub fn is_eligible(&self, view: &CharacterView<'_>) -> bool {
        match self {
            Self::Shared { rule, .. } | Self::Fixed { rule, .. } | Self::PerRecipient { rule, .. } => {
                view.check_award(rule).is_ok()
            }
            Self::Treasure { .. } => true,
            Self::Honour { .. } | Self::Acts(_) => view.has_honour(),
        }
    }
}

/// One row of a game session.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct SessionRow {
    #[serde(rename = "gains")]
    pub reward: SessionReward,
    /// A free-text note, such as "bandits".
    pub note: String,
    /// The absent or inactive members who share in a divided reward, which they do not by default.
    #[serde(default, skip_serializing_if = "is_default")]
    pub included_ids: BTreeSet<CharacterId>,
}

impl From<SessionReward> for SessionRow {
    fn from(reward: SessionReward) -> Self {
        Self { reward, note: String::new(), included_ids: BTreeSet::new() }
    }
}

impl SessionRow {
    /// Returns `true` if the character in `view`, who has `attendance`, is selected for a divided or fixed reward.
    pub fn is_selected(&self, view: &CharacterView<'_>, attendance: Attendance) -> bool {
        let id = &view.character.id;
        let is_participant = match &self.reward {
            SessionReward::Shared { excluded_ids, .. } | SessionReward::Treasure { excluded_ids, .. } => {
                let is_default = attendance == Attendance::Present && view.is_active();
                (is_default || self.included_ids.contains(id)) && !excluded_ids.contains(id)
            }
            SessionReward::Fixed { recipient_ids, .. } => recipient_ids.contains(id),
            SessionReward::PerRecipient { .. } | SessionReward::Honour { .. } | SessionReward::Acts(_) => false,
        };
        is_participant && self.reward.is_eligible(view)
    }

    /// Selects or deselects the member `id` for a divided or fixed reward.
    pub fn set_selected(&mut self, id: CharacterId, is_selected: bool) {
        let set_membership = |ids: &mut BTreeSet<CharacterId>, is_member: bool| {
            if is_member {
                ids.insert(id);
            } else {
                ids.remove(&id);
            }
        };
        match &mut self.reward {
            SessionReward::Shared { excluded_ids, .. } | SessionReward::Treasure { excluded_ids, .. } => {
                set_membership(&mut self.included_ids, is_selected);
                set_membership(excluded_ids, !is_selected);
            }
            SessionReward::Fixed { recipient_ids, .. } => set_membership(recipient_ids, is_selected),
            SessionReward::PerRecipient { .. } | SessionReward::Honour { .. } | SessionReward::Acts(_) => {}
        }
    }

    /// Returns the reason to record in the journal.
    pub(super) fn reason(&self) -> String {
        let (name, note) = (self.reward.name(), self.note.trim());
        let reason = match &self.reward {
            SessionReward::Honour { .. } | SessionReward::Acts(_) => return note.to_owned(),
            _ if note.is_empty() => name.to_owned(),
            _ => format!("{name}: {note}"),
        };
        match &self.reward {
            SessionReward::Shared { total: Some(total), .. } => format!("{reason} ({})", total.expression),
            _ => reason,
        }
    }

    /// Builds this row's entry for the character in `view`, or `None` if they receive nothing.
    pub(super) fn build_entry(
        &self,
        view: &CharacterView<'_>,
        attendance: Attendance,
        share: ShareFraction,
    ) -> Result<Option<Entry>> {
        let (id, reason, is_recipient) = (&view.character.id, self.reason(), self.is_selected(view, attendance));
        let build_award = |rule: &AwardRule, input: i64| {
            view.build_award(&reason, compute_base_award(rule, input, share)?).map(Entry::Award)
        };
        let entry = match &self.reward {
            _ if !self.reward.is_eligible(view) => None,
            SessionReward::Shared { rule, total, .. } => {
                total.as_ref().filter(|_| is_recipient).map(|total| build_award(rule, total.value))
            }
            SessionReward::Fixed { rule, .. } => is_recipient.then(|| build_award(rule, 0)),
            SessionReward::PerRecipient { rule, inputs: input } => input.get(id).map(|input| build_award(rule, *input)),
            SessionReward::Treasure { total, .. } => {
                let coins = total.filter(|_| is_recipient).map(|total| Money::new(share.apply_to(total.get())));
                coins.filter(|coins| *coins != Money::ZERO).map(|coins| view.build_coins_entry(coins, &reason))
            }
            SessionReward::Honour { amounts, .. } => {
                let amount = amounts.get(id).filter(|amount| **amount != 0);
                amount.map(|amount| view.build_honour_entry(Honour::new(*amount), &reason))
            }
            SessionReward::Acts(acts) => {
                acts.get(id).map(|direction| view.build_act(*direction, &reason, None).map(Entry::Act))
            }
        };
        entry.transpose()
    }
}
