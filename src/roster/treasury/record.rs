//! The saved records of a treasury's ledger.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::base::{Money, RecordId, Result, UnknownFields, check_range, is_default, limits, text};
use crate::character::entry::SessionLabel;
use crate::character::{CharacterId, Gear};
use crate::roster::GroupId;

/// The kind of event that a treasury record holds.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum TreasuryAction {
    /// The coins or the item entered the treasury. Any shares were paid from those coins.
    Found,
    /// The item left the treasury, and its price entered it.
    Sold,
    /// The shares were paid from the treasury's coins.
    Split,
    /// The item went to the character of the only share.
    Given,
}

/// What one character received. Their journal has an entry whose `treasury` is the ID of the record.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct TreasuryShare {
    #[serde(rename = "character")]
    pub character_id: CharacterId,
    /// The character's name at the time.
    pub name: String,
    #[serde(rename = "copper", default, skip_serializing_if = "is_default")]
    pub money: Money,
    /// Whether that entry was deleted or rejected, which returns the share to the treasury.
    #[serde(rename = "returned", default, skip_serializing_if = "is_default")]
    pub is_returned: bool,
    #[serde(flatten)]
    pub unknown_fields: UnknownFields,
}

/// One change to a treasury.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct TreasuryRecord {
    /// Derived from the content, so that an event recorded in two copies counts once when they merge.
    pub id: RecordId,
    /// Records ascend by this number, and then by ID.
    pub sequence: u32,
    /// The name of the group that owns the treasury. Empty for the company or party.
    #[serde(default, skip_serializing_if = "is_default")]
    pub group: String,
    pub action: TreasuryAction,
    /// The coins that entered the treasury, in copper pieces.
    #[serde(rename = "copper", default, skip_serializing_if = "is_default")]
    pub money: Money,
    /// The item, with the number of units moved as its `count`. Its `id` is that of the record that found it.
    #[serde(default, skip_serializing_if = "is_default")]
    pub item: Option<Gear>,
    #[serde(default, skip_serializing_if = "is_default")]
    pub shares: Vec<TreasuryShare>,
    #[serde(rename = "game", default, skip_serializing_if = "is_default")]
    pub session: Option<SessionLabel>,
    #[serde(flatten)]
    pub unknown_fields: UnknownFields,
}

impl TreasuryRecord {
    pub fn group_id(&self) -> GroupId {
        GroupId::from_name(&self.group).unwrap_or(GroupId::PARTY)
    }

    /// Iterates over the shares that have not been returned.
    pub fn iter_paid_shares(&self) -> impl Iterator<Item = &TreasuryShare> {
        self.shares.iter().filter(|share| !share.is_returned)
    }

    /// Returns the change to the treasury's coins.
    pub fn compute_money_change(&self) -> Money {
        self.money - self.iter_paid_shares().map(|share| share.money).sum()
    }

    /// Returns the change to the treasury's count of `self.item`.
    pub fn compute_count_change(&self) -> i64 {
        let count = self.item.as_ref().map_or(0, |item| i64::from(item.count));
        match self.action {
            TreasuryAction::Found => count,
            TreasuryAction::Sold => -count,
            TreasuryAction::Given if self.iter_paid_shares().next().is_some() => -count,
            TreasuryAction::Given | TreasuryAction::Split => 0,
        }
    }

    /// Hashes the values that identify the event. Names of characters and rolled properties are excluded, because they
    /// can differ between copies.
    pub(super) fn compute_content_hash(&self) -> RecordId {
        let item = self.item.as_ref().map(|item| (item.id, item.display_name(), item.count, item.value));
        let mut shares: Vec<_> = self.shares.iter().map(|share| (share.character_id, share.money)).collect();
        shares.sort();
        let session_number = self.session.as_ref().map(|session| session.number);
        RecordId::from_content(&(self.group_id(), self.action, self.money, item, shares, session_number))
    }

    pub(super) fn validate(&self) -> Result<()> {
        ensure!(!self.id.is_unassigned(), "Each treasury record must have an “id”.");
        for money in self.shares.iter().map(|share| share.money).chain([self.money]) {
            ensure!(money >= Money::ZERO, "An amount in the treasury must not be negative: {money}.");
            check_range("An amount in the treasury", money.to_gold(), 0..=limits::MAX_AMOUNT)?;
        }
        let session_texts = self.session.iter().flat_map(|session| [&session.title, &session.date]);
        let mut texts = self.shares.iter().map(|share| &share.name).chain([&self.group]).chain(session_texts);
        texts.try_for_each(|text| limits::check_text_length("A treasury record’s text", text))?;
        self.item.as_ref().map_or(Ok(()), Gear::validate)
    }

    /// Formats as `Sold Gems ×3 for 150 gp` or `Split 300 gp: Ann 200 gp, Bo 100 gp`.
    pub fn format_description(&self) -> String {
        let item = self.item.as_ref().map(|item| text::truncate_for_message(&item.format_summary()));
        let format_share = |share: &TreasuryShare| {
            let amount = if share.money == Money::ZERO { String::new() } else { format!(" {}", share.money) };
            let note = if share.is_returned { " (returned)" } else { "" };
            format!("{}{amount}{note}", text::truncate_for_message(&share.name))
        };
        let (money, shares) = (self.money, text::join(self.shares.iter().map(format_share), ", "));
        let description = match self.action {
            TreasuryAction::Found if shares.is_empty() => {
                format!("Found {}", item.unwrap_or_else(|| money.to_string()))
            }
            TreasuryAction::Found => format!("Found and split {money}: {shares}"),
            TreasuryAction::Sold => format!("Sold {} for {money}", item.unwrap_or_default()),
            TreasuryAction::Split => {
                format!("Split {}: {shares}", self.shares.iter().map(|share| share.money).sum::<Money>())
            }
            TreasuryAction::Given => format!("Gave {} to {shares}", item.unwrap_or_default()),
        };
        let session = self.session.as_ref().map(|session| format!("Session {}", session.number));
        text::join_with_dots([session.unwrap_or_default(), description])
    }
}
