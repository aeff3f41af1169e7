//! The company: the party's shared record.

use std::collections::BTreeSet;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::{Edit, Roster};
use crate::base::{
    Ancestry, EncodedImage, Honour, Level, Result, UnknownFields, check_range, is_default, limits, text,
};
use crate::character::entry::{ManualChange, SessionLabel};
use crate::character::{Character, CharacterId, HonourAtLevel};
use crate::rules::Alignment;

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(default)]
pub struct Company {
    pub name: String,
    /// A text description of the banner.
    pub banner: String,
    pub alignment: Alignment,
    pub honour: Honour,
    /// The history of honour changes, oldest first.
    #[serde(skip_serializing_if = "is_default")]
    pub history: Vec<ManualChange<Honour>>,
    /// A manual override, for when some members are not in this file. Defaults to the average of the members' levels.
    #[serde(rename = "level", skip_serializing_if = "is_default")]
    pub level_override: Option<Level>,
    pub members: BTreeSet<CharacterId>,
    #[serde(rename = "picture", skip_serializing_if = "is_default")]
    pub image: Option<EncodedImage>,
    #[serde(skip_serializing_if = "is_default")]
    pub ancestry: Ancestry,
    #[serde(flatten)]
    pub unknown_fields: UnknownFields,
}

impl Company {
    pub(super) fn validate(&self) -> Result<()> {
        limits::check_text_length("The company’s name", &self.name)?;
        limits::check_text_length("The company’s banner", &self.banner)?;
        for change in &self.history {
            limits::check_text_length("A reason in the company’s history", &change.reason)?;
        }
        ensure!(self.level_override != Some(Level::NONE), "The company’s level must be 1 or more.");
        check_range("The company’s honour", self.honour, 0..=limits::MAX_AMOUNT)
    }

    /// Changes the company's honour by `amount`, clamping at 0, and records `reason` in the history.
    pub fn change_honour(&mut self, amount: Honour, reason: &str, session: Option<SessionLabel>) -> Result<()> {
        ensure!(amount != Honour::ZERO, "The amount must not be 0.");
        let amount = amount.max(-self.honour);
        self.honour += amount;
        self.history.push(ManualChange {
            amount,
            reason: reason.trim().to_owned(),
            session,
            unknown_fields: UnknownFields::new(),
        });
        self.validate()
    }

    /// Returns the company's honour before any recorded change.
    pub fn starting_honour(&self) -> Honour {
        self.honour - self.history.iter().map(|change| change.amount).sum()
    }

    /// Returns the name with whitespace collapsed, or "The company" if it is empty.
    pub fn display_name(&self) -> String {
        if self.name.trim().is_empty() {
            "The company".to_owned()
        } else {
            text::join(self.name.split_whitespace(), " ")
        }
    }
}

/// Returns the mean of `get_stat` over the levelled `members`, rounded down.
fn compute_mean<'a>(members: impl Iterator<Item = &'a Character>, get_stat: impl Fn(&Character) -> i64) -> i64 {
    let levelled_members = members.filter(|member| !member.state().classes.is_empty());
    let (sum, member_count) = levelled_members
        .fold((0i64, 0), |(sum, member_count), member| (sum.saturating_add(get_stat(member)), member_count + 1));
    sum / member_count.max(1)
}

impl Roster {
    /// Iterates over the company's members in roster order.
    pub fn members(&self) -> impl Iterator<Item = &Character> {
        let members = self.company.as_ref().map(|company| &company.members);
        self.characters
            .iter()
            .map(|character| &**character)
            .filter(move |character| members.is_some_and(|members| members.contains(&character.id)))
    }

    /// Returns the company's honour and level, or `None` if there is no company.
    pub fn company_honour(&self) -> Option<HonourAtLevel> {
        self.company_honour
    }

    pub(super) fn compute_company_honour(&self) -> Option<HonourAtLevel> {
        let company = self.company.as_ref()?;
        let level = company.level_override.unwrap_or_else(|| {
            Level::new(compute_mean(self.members(), |character| character.state().level.get()).max(1))
        });
        Some(HonourAtLevel { honour: company.honour, level })
    }

    /// Creates a company whose initial honour is the mean of its members' honour.
    pub fn create_company(&self, name: &str, members: BTreeSet<CharacterId>) -> Company {
        let founders =
            || self.characters.iter().map(|character| &**character).filter(|character| members.contains(&character.id));
        let honour =
            Honour::new(compute_mean(founders(), |character| character.state().honour.get()).min(limits::MAX_AMOUNT));
        let alignment = founders().next().map(|founder| founder.state().alignment).unwrap_or_default();
        Company { name: name.trim().to_owned(), alignment, honour, members, ..Company::default() }
    }

    /// Builds the monthly edit that moves each active member's honour toward the company's.
    pub fn build_monthly_drift_edit(&self) -> Result<Edit> {
        let company = self.company.as_ref().ok_or_else(|| user_error!("There is no company."))?;
        let drift = Honour::new(self.rules.honour.monthly_drift.into());
        let reason = format!("A month with {}", text::truncate_for_message(&company.display_name()));
        let mut entries = Vec::new();
        for view in self.members().map(|member| self.view(member)).filter(|view| view.is_levelled() && view.is_active())
        {
            let delta = (company.honour - view.state.honour).clamp(-drift, drift);
            if delta != Honour::ZERO {
                entries.push((view.character.id, view.build_honour_entry(delta, &reason)?));
            }
        }
        ensure!(!entries.is_empty(), "Every member’s honour already equals the company’s.");
        Ok(Edit::AppendEntries(entries))
    }
}
