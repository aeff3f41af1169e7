//! The records of past game sessions: attendance, rewards, deaths and the GM's notes.

use std::collections::{BTreeMap, BTreeSet};

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::{Group, GroupId, Roster};
use crate::base::{Honour, Money, Result, UnknownFields, Xp, is_default, limits};
use crate::character::entry::SessionLabel;
use crate::character::{Character, CharacterId, Entry};

/// The totals of a set of journal entries.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(default)]
pub struct EntryTotals {
    /// XP awarded before bonuses.
    #[serde(skip_serializing_if = "is_default")]
    pub base_xp: Xp,
    #[serde(skip_serializing_if = "is_default")]
    pub gained_xp: Xp,
    /// XP lost to the freeze.
    #[serde(skip_serializing_if = "is_default")]
    pub lost_xp: Xp,
    #[serde(rename = "copper", skip_serializing_if = "is_default")]
    pub money: Money,
    #[serde(skip_serializing_if = "is_default")]
    pub honour: Honour,
}

impl EntryTotals {
    pub fn from_entries<'a>(entries: impl IntoIterator<Item = &'a Entry>) -> Self {
        let mut totals = Self::default();
        for entry in entries {
            totals.add_entry(entry);
        }
        totals
    }

    fn add_entry(&mut self, entry: &Entry) {
        if let Entry::Award(award) = entry {
            self.base_xp += award.base;
            self.gained_xp += award.gained;
            self.lost_xp += award.lost;
        } else if let Entry::Coins(coins) = entry {
            self.money += coins.to_money();
        } else if let Entry::Honour(change) = entry {
            self.honour += change.amount;
        }
    }
}

/// A member's attendance at a game session.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum Attendance {
    Absent,
    #[default]
    Present,
    Died,
}

/// One member in a session record. The name and totals are used once the character is no longer in the roster.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct SessionMember {
    pub id: CharacterId,
    pub name: String,
    #[serde(default, skip_serializing_if = "is_default")]
    pub attendance: Attendance,
    #[serde(default, skip_serializing_if = "is_default")]
    pub totals: EntryTotals,
    #[serde(flatten)]
    pub unknown_fields: UnknownFields,
}

impl SessionMember {
    pub(super) fn new(character: &Character, attendance: Attendance, totals: EntryTotals) -> Self {
        Self {
            id: character.id,
            name: character.display_name(),
            attendance,
            totals,
            unknown_fields: UnknownFields::new(),
        }
    }
}

/// One past game session, identified by its number and group.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct SessionRecord {
    #[serde(rename = "game")]
    pub label: SessionLabel,
    /// The name of the group that played. Empty for the company or party.
    #[serde(default, skip_serializing_if = "is_default")]
    pub group: String,
    /// The GM's notes on what happened. Exported only with the whole roster and the GM's notes.
    #[serde(default, skip_serializing_if = "is_default")]
    pub notes: String,
    #[serde(default)]
    pub members: Vec<SessionMember>,
    #[serde(flatten)]
    pub unknown_fields: UnknownFields,
}

impl SessionRecord {
    pub(super) fn new(label: SessionLabel, group: &Group) -> Self {
        Self {
            label,
            group: group.saved_name(),
            notes: String::new(),
            members: Vec::new(),
            unknown_fields: UnknownFields::new(),
        }
    }

    pub(super) fn group_id(&self) -> GroupId {
        GroupId::from_name(&self.group).unwrap_or(GroupId::PARTY)
    }

    pub(super) fn key(&self) -> (u32, GroupId) {
        (self.label.number, self.group_id())
    }

    pub(super) fn validate(&self) -> Result<()> {
        let names = self.members.iter().map(|member| &member.name);
        let mut texts = [&self.notes, &self.group, &self.label.title, &self.label.date].into_iter().chain(names);
        texts.try_for_each(|text| limits::check_text_length("A session’s text", text))
    }

    pub fn get_member(&self, id: CharacterId) -> Option<&SessionMember> {
        self.members.iter().find(|member| member.id == id)
    }

    /// Adds the members and the lines of notes that only `other` has. A death in either record is retained.
    pub(super) fn merge_from(&mut self, other: &Self) {
        let mut index_by_id: BTreeMap<CharacterId, usize> =
            self.members.iter().enumerate().map(|(index, member)| (member.id, index)).collect();
        for member in &other.members {
            let index = *index_by_id.entry(member.id).or_insert_with(|| {
                self.members.push(member.clone());
                self.members.len() - 1
            });
            self.members[index].attendance = self.members[index].attendance.max(member.attendance);
        }
        let existing_lines: BTreeSet<&str> = self.notes.lines().collect();
        let new_lines = other.notes.lines().filter(|line| !existing_lines.contains(line));
        self.notes = self.notes.lines().chain(new_lines).collect::<Vec<_>>().join("\n");
    }
}

/// Returns the label and totals of each session in the journal of `character`, by session number.
fn sum_by_session(character: &Character) -> BTreeMap<u32, (&SessionLabel, EntryTotals)> {
    let mut sessions = BTreeMap::new();
    for entry in character.journal.entries() {
        if let Some(label) = entry.session() {
            sessions.entry(label.number).or_insert((label, EntryTotals::default())).1.add_entry(entry);
        }
    }
    sessions
}

impl Roster {
    /// Returns the stored session records, in ascending order of number.
    pub fn sessions(&self) -> &[SessionRecord] {
        &self.sessions
    }

    /// Returns the roster with `records` stored, as by [`Edit::SetSessions`](super::Edit::SetSessions).
    pub fn with_sessions(mut self, records: Vec<SessionRecord>) -> Result<Self> {
        self.store_sessions(records)?;
        Ok(self)
    }

    pub(super) fn store_sessions(&mut self, records: Vec<SessionRecord>) -> Result<()> {
        records.iter().try_for_each(SessionRecord::validate)?;
        let all_records = self.sessions.iter().cloned().chain(records);
        let records_by_key: BTreeMap<_, _> = all_records.map(|record| (record.key(), record)).collect();
        self.sessions = records_by_key.into_values().collect::<Vec<_>>().into();
        Ok(())
    }

    /// Returns `record` merged into the stored record of the same session, if there is one.
    pub(super) fn merge_with_stored_session(&self, record: &SessionRecord) -> SessionRecord {
        let Ok(index) = self.sessions.binary_search_by_key(&record.key(), SessionRecord::key) else {
            return record.clone();
        };
        let mut merged_record = self.sessions[index].clone();
        merged_record.merge_from(record);
        merged_record
    }

    /// Returns the sessions of `group`, most recent first. They include those that only its members' journals record,
    /// and the totals of every character in the roster come from the journal, so that corrections show.
    pub fn list_sessions(&self, group: &Group) -> Vec<SessionRecord> {
        let member_ids: BTreeSet<CharacterId> = group.collect_ids(self);
        let (own_records, other_records): (Vec<_>, Vec<_>) =
            self.sessions.iter().partition(|record| record.group_id() == group.id);
        let attended_records = other_records
            .into_iter()
            .filter(|record| record.members.iter().any(|member| member_ids.contains(&member.id)));
        let mut records: BTreeMap<u32, SessionRecord> =
            attended_records.chain(own_records).map(|record| (record.label.number, record.clone())).collect();

        let recorded_ids = records.values().flat_map(|record| &record.members).map(|member| member.id);
        let mut journal_totals = BTreeMap::new();
        let relevant_ids: BTreeSet<CharacterId> = recorded_ids.chain(member_ids.iter().copied()).collect();
        for character in self.characters.iter().filter(|character| relevant_ids.contains(&character.id)) {
            journal_totals.insert(character.id, (character, sum_by_session(character)));
        }
        let mut listed_members = BTreeSet::new();
        for (number, record) in &mut records {
            for member in &mut record.members {
                listed_members.insert((*number, member.id));
                if let Some((character, sessions)) = journal_totals.get(&member.id) {
                    member.name = character.display_name();
                    member.totals = sessions.get(number).map(|(_, totals)| *totals).unwrap_or_default();
                }
            }
        }
        for (character, sessions) in group.characters(self).filter_map(|member| journal_totals.get(&member.id)) {
            for (number, (label, totals)) in sessions {
                if !listed_members.contains(&(*number, character.id)) {
                    let record = records.entry(*number).or_insert_with(|| SessionRecord::new((*label).clone(), group));
                    record.members.push(SessionMember::new(character, Attendance::Present, *totals));
                }
            }
        }
        records.into_values().rev().collect()
    }

    /// Stores the current records of the party's sessions that `departing_ids` attended, before they leave it.
    pub(super) fn archive_sessions(&mut self, departing_ids: &BTreeSet<CharacterId>) -> Result<()> {
        if departing_ids.is_empty() {
            return Ok(());
        }
        let mut records = self.list_sessions(&self.party_group());
        records.retain(|record| record.members.iter().any(|member| departing_ids.contains(&member.id)));
        self.store_sessions(records)
    }
}
