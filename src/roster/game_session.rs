//! Records a game session's rewards for a whole group: awards, treasure, honour and acts.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

use super::treasury::TransferBuilder;
use super::{
    Attendance, Edit, EntryTotals, Group, GroupId, Loot, Roster, SessionMember, SessionRecord, SessionReward,
    SessionRow, TreasuryAction, TreasuryRecord, compute_shares,
};
use crate::base::{Honour, Money, Result, UnknownFields, is_default, text};
use crate::character::entry::SessionLabel;
use crate::character::{Character, CharacterId, CharacterStatus, CharacterView, Entry, ShareFraction, State};
use crate::rules::Rules;

/// The data entered for a game session, before it is recorded.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct GameSession {
    #[serde(rename = "game")]
    pub label: SessionLabel,
    #[serde(rename = "lines")]
    pub rows: Vec<SessionRow>,
    /// The attendance of the members for whom the GM has set it.
    #[serde(default, skip_serializing_if = "is_default")]
    pub attendance: BTreeMap<CharacterId, Attendance>,
    /// The GM's notes on what happened.
    #[serde(default, skip_serializing_if = "is_default")]
    pub notes: String,
    /// The gems and items for the treasury, as typed.
    #[serde(default, skip_serializing_if = "is_default")]
    pub loot: String,
}

/// The result of a session for one member.
#[derive(Clone, Debug, PartialEq)]
pub struct MemberResult {
    pub id: CharacterId,
    pub attendance: Attendance,
    /// The entries, each with the index of its source row.
    pub entries: Vec<(usize, Entry)>,
    /// The member's state after all the entries.
    pub final_state: State,
}

/// The computed result of a session.
#[derive(Clone, Debug, PartialEq)]
pub struct SessionResult {
    /// One result per member, in group order.
    pub member_results: Vec<MemberResult>,
    /// What enters the treasury: the typed loot, and the coins that do not divide.
    pub deposit: Loot,
    /// The changes to the company's honour, each with its reason.
    pub company_honour: Vec<(Honour, String)>,
    record: SessionRecord,
    treasury_records: Vec<TreasuryRecord>,
}

impl GameSession {
    /// Creates the session after the latest one in `roster`, with the default rows.
    pub fn new_next(roster: &Roster, date: String) -> Self {
        let label = SessionLabel {
            number: roster.next_session_number(),
            title: String::new(),
            date,
            unknown_fields: UnknownFields::new(),
        };
        let mut rows = list_default_awards(&roster.rules);
        rows.push(SessionReward::new_treasure());
        if roster.toggles.honour {
            rows.push(SessionReward::new_honour());
        }
        Self {
            label,
            rows: rows.into_iter().map(SessionRow::from).collect(),
            attendance: BTreeMap::new(),
            notes: String::new(),
            loot: String::new(),
        }
    }

    /// Returns `true` if every row, the loot and the notes are empty and no attendance is set, so that closing loses no data.
    pub fn is_empty(&self) -> bool {
        self.rows.iter().all(|row| row.reward.is_empty())
            && self.attendance.is_empty()
            && self.notes.trim().is_empty()
            && self.loot.trim().is_empty()
    }
}

/// Returns the first unrestricted award of each variant: shared, fixed and per-recipient.
fn list_default_awards(rules: &Rules) -> Vec<SessionReward> {
    let iter_unrestricted =
        || rules.experience.awards.iter().filter(|rule| rule.group.is_none()).map(SessionReward::from_rule);
    let defaults = [
        iter_unrestricted().find(|reward| matches!(reward, SessionReward::Shared { .. })),
        iter_unrestricted().find(|reward| matches!(reward, SessionReward::Fixed { .. })),
        iter_unrestricted().find(|reward| matches!(reward, SessionReward::PerRecipient { .. })),
    ];
    defaults.into_iter().flatten().collect()
}

impl Roster {
    /// Returns the highest session number in the roster plus 1.
    pub fn next_session_number(&self) -> u32 {
        let member_sessions = self.characters.iter().filter_map(|character| character.state().latest_session);
        let company_sessions =
            self.company.iter().flat_map(|company| &company.history).filter_map(|change| change.session.as_ref());
        let labels = company_sessions.chain(self.sessions.last().map(|record| &record.label));
        member_sessions.chain(labels.map(|label| label.number)).max().unwrap_or(0).saturating_add(1)
    }

    /// Returns the attendance in `session` of the member in `view`. By default, an active member is present, and a dead
    /// member died in `session` unless the death is known to be earlier.
    pub fn get_attendance(&self, session: &GameSession, view: &CharacterView<'_>) -> Attendance {
        let id = view.character.id;
        let was_present = || {
            let previous_member = self.sessions.last().and_then(|record| record.get_member(id));
            previous_member.is_some_and(|member| member.attendance == Attendance::Present)
        };
        session.attendance.get(&id).copied().unwrap_or_else(|| match view.status() {
            CharacterStatus::Active => Attendance::Present,
            // Recording a session stores every member's death, so fatal wounds alone are more recent.
            CharacterStatus::Dead if view.character.status != CharacterStatus::Dead || was_present() => {
                Attendance::Died
            }
            CharacterStatus::Dead | CharacterStatus::Retired => Attendance::Absent,
        })
    }

    /// Computes the result of `session` for `group`. XP awards are applied first, so their bonuses use the honour at
    /// the start of the session.
    pub fn compute_session(&self, session: &GameSession, group: &Group) -> Result<SessionResult> {
        let views: Vec<CharacterView<'_>> = group.characters(self).map(|character| self.view(character)).collect();
        let init_result = |view: &CharacterView<'_>| MemberResult {
            id: view.character.id,
            attendance: self.get_attendance(session, view),
            entries: Vec::new(),
            final_state: view.state.clone(),
        };
        let loot = Loot::parse(&session.loot, &self.rules)?;
        let mut transfer = TransferBuilder::new(self, group, Some(session.label.clone()));
        let mut result = SessionResult {
            member_results: views.iter().map(init_result).collect(),
            deposit: loot.clone(),
            treasury_records: Vec::new(),
            company_honour: Vec::new(),
            record: SessionRecord {
                notes: session.notes.trim().to_owned(),
                ..SessionRecord::new(session.label.clone(), group)
            },
        };
        let mut rows: Vec<(usize, &SessionRow)> =
            session.rows.iter().enumerate().filter(|(_, row)| !row.reward.is_empty()).collect();
        rows.sort_by_key(|(_, row)| row.reward.rule().is_none());
        for (index, row) in rows {
            let members = views.iter().zip(&result.member_results);
            let recipients: Vec<&Character> = members
                .filter(|(view, member_result)| row.is_selected(view, member_result.attendance))
                .map(|(view, _)| view.character)
                .collect();
            let share = ShareFraction::from_recipients(recipients.iter().copied());
            let is_divided = matches!(row.reward, SessionReward::Shared { .. } | SessionReward::Treasure { .. });
            ensure!(
                !recipients.is_empty() || !is_divided,
                "{}: select at least one character to share it.",
                row.reward.name()
            );
            let mut treasury_record_id = None;
            if let SessionReward::Treasure { total: Some(total), .. } = row.reward
                && total != Money::ZERO
            {
                let shares = compute_shares(total, &recipients);
                result.deposit.coins += total - shares.iter().map(|share| share.money).sum();
                treasury_record_id = Some(transfer.add_record(TreasuryAction::Found, total, None, shares)?);
            }
            for (view, member_result) in views.iter().zip(&mut result.member_results) {
                let error_context =
                    || format!("{}, {}", row.reward.name(), text::truncate_for_message(&view.character.display_name()));
                if let Some(entry) = row
                    .build_entry(
                        &view.with_state(&member_result.final_state),
                        member_result.attendance,
                        share.for_character(view.character),
                    )
                    .map_err(|error| error.with_context(error_context()))?
                {
                    let mut entry = entry.with_session(&session.label);
                    if let Some(record_id) = treasury_record_id {
                        entry = entry.with_treasury_record(record_id);
                    }
                    member_result.final_state.apply(&entry);
                    member_result.entries.push((index, entry));
                }
            }
            if let SessionReward::Honour { company: Some(amount), .. } = row.reward
                && amount != 0
                && group.id == GroupId::PARTY
                && self.company.is_some()
            {
                result.company_honour.push((Honour::new(amount), row.reason()));
            }
        }
        transfer.add_loot(loot)?;
        result.treasury_records = transfer.records;
        Ok(result)
    }

    /// Builds one edit that records `result`, stores each member's death and resets their rerolls.
    pub fn build_session_edit(&self, result: &SessionResult) -> Result<Edit> {
        let (mut entries, mut edits, mut record) = (Vec::new(), Vec::new(), result.record.clone());
        for MemberResult { id, attendance, entries: row_entries, .. } in &result.member_results {
            let character = self.get(*id).ok_or_else(|| user_error!("That character is no longer in the roster."))?;
            entries.extend(row_entries.iter().map(|(_, entry)| (*id, entry.clone())));
            if *attendance != Attendance::Absent || !row_entries.is_empty() {
                let totals = EntryTotals::from_entries(row_entries.iter().map(|(_, entry)| entry));
                record.members.push(SessionMember::new(character, *attendance, totals));
            }
            let status =
                if *attendance == Attendance::Died { CharacterStatus::Dead } else { self.view(character).status() };
            edits.push(Edit::modify_character(*id, move |character| {
                character.rerolls_used = 0;
                character.status = status;
            }));
        }
        edits.push(Edit::AppendEntries(entries));
        edits.push(Edit::AddTreasuryRecords(result.treasury_records.clone()));
        edits.push(Edit::SetSessions(vec![self.merge_with_stored_session(&record)]));
        if let Some(mut company) = self.company.clone() {
            for (amount, reason) in &result.company_honour {
                company.change_honour(*amount, reason, Some(record.label.clone()))?;
            }
            edits.push(Edit::set_company(company));
        }
        Ok(Edit::Batch(edits))
    }
}
