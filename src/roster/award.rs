//! Distribution of an XP award among its recipients.

use std::collections::BTreeSet;

use rayon::prelude::*;

use super::Roster;
use crate::base::{Result, Xp, text};
use crate::character::{Character, CharacterId, Entry, ShareFraction, compute_base_award};
use crate::rules::AwardRule;

/// A request to give an XP award to a set of characters.
#[derive(Clone, Debug, PartialEq)]
pub struct AwardRequest {
    pub rule: AwardRule,
    /// The value of the rule's numeric input, if it has one. A negative value is a penalty.
    pub input: Option<i64>,
    /// A note appended to the rule's name in the journal.
    pub note: String,
    /// The selected characters. Ineligible ones are skipped and do not count toward the split.
    pub recipient_ids: BTreeSet<CharacterId>,
}

impl AwardRequest {
    /// Returns the XP before bonuses of a recipient who has `share`.
    pub fn compute_base(&self, share: ShareFraction) -> Result<Xp> {
        compute_base_award(&self.rule, self.input.unwrap_or(0), share)
    }

    /// Returns the reason to record in the journal.
    pub fn reason(&self) -> String {
        let note = self.note.trim();
        match (self.input.is_some_and(i64::is_negative), note.is_empty()) {
            (true, true) => "Penalty".to_owned(),
            (true, false) => format!("Penalty: {note}"),
            (false, true) => self.rule.name.clone(),
            (false, false) => format!("{}: {note}", self.rule.name),
        }
    }
}

/// The XP per recipient and the recipient count of a request.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct AwardSplit {
    /// The XP of a full share, before bonuses.
    pub base: Xp,
    pub share: ShareFraction,
    pub recipient_count: usize,
}

impl AwardSplit {
    /// Formats the confirmation message for a recorded award.
    pub fn format_confirmation(self) -> String {
        let recipients = text::format_plural(self.recipient_count, "character");
        if self.base < Xp::ZERO {
            format!("Recorded a penalty of {} XP for {recipients}.", -self.base)
        } else {
            format!("Awarded {} XP, before bonuses, to {recipients}.", self.base)
        }
    }
}

impl Roster {
    /// Returns the IDs of the company's members, or of all player characters and henchmen if there is no company.
    pub fn party_ids(&self) -> BTreeSet<CharacterId> {
        match &self.company {
            Some(company) => company.members.clone(),
            None => self
                .characters
                .iter()
                .filter(|character| !character.state().is_npc || character.is_henchman)
                .map(|character| character.id)
                .collect(),
        }
    }

    /// Returns the IDs in `ids` whose characters are active, and therefore share in awards by default.
    pub fn filter_active(&self, ids: &BTreeSet<CharacterId>) -> BTreeSet<CharacterId> {
        let active = self.par_iter_selected(ids).filter(|character| self.view(character).is_active());
        active.map(|character| character.id).collect()
    }

    /// Computes the split for `request`. Returns an error if no recipient is eligible.
    pub fn compute_award_split(&self, request: &AwardRequest) -> Result<AwardSplit> {
        ensure!(request.input.is_some() || request.rule.input_label.is_none(), "Enter a value for this award.");
        let recipients: Vec<&Character> = self
            .par_iter_selected(&request.recipient_ids)
            .filter(|character| self.view(character).check_award(&request.rule).is_ok())
            .collect();
        let (recipient_count, share) = (recipients.len(), ShareFraction::from_recipients(recipients));
        let base = request.compute_base(share)?;
        ensure!(recipient_count > 0, "Select at least one character who is eligible for this award.");
        Ok(AwardSplit { base, share, recipient_count })
    }

    /// Builds an award entry for each eligible recipient.
    pub fn build_award_entries(&self, request: &AwardRequest) -> Result<Vec<(CharacterId, Entry)>> {
        let (share, reason) = (self.compute_award_split(request)?.share, request.reason());
        let views = self.par_iter_selected(&request.recipient_ids).map(|character| self.view(character));
        let recipients = views.filter(|view| view.check_award(&request.rule).is_ok());
        recipients
            .map(|view| {
                let base = request.compute_base(share.for_character(view.character))?;
                Ok((view.character.id, Entry::Award(view.build_award(&reason, base)?)))
            })
            .collect()
    }
}
