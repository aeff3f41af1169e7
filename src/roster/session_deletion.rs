//! Deletes a recorded session: its record, its journal entries, its treasure and the company's honour from it.

use super::{Correction, Edit, Group, Roster, SessionRecord};
use crate::base::{Honour, RecordId, Result, text};
use crate::character::CharacterId;
use crate::character::entry::SessionLabel;

fn has_number(session: Option<&SessionLabel>, number: u32) -> bool {
    session.is_some_and(|session| session.number == number)
}

impl Roster {
    /// Returns the roster without the treasury records that `record` added for `group`.
    fn delete_session_treasure(&self, group: &Group, record: &SessionRecord) -> Result<Self> {
        let mut roster = self.clone();
        for treasury_record in self.treasury_records.iter().rev() {
            if has_number(treasury_record.session.as_ref(), record.label.number)
                && [group.id, record.group_id()].contains(&treasury_record.group_id())
            {
                let correction = roster.delete_treasury_record(treasury_record.id);
                let context = text::truncate_for_message(&treasury_record.format_description());
                roster = roster.apply(correction.map_err(|error| error.with_context(context))?.edit)?;
            }
        }
        Ok(roster)
    }

    /// Returns the roster without the entries of session `number` in the journal of `character_id`.
    fn delete_session_entries(&self, character_id: CharacterId, number: u32) -> Result<Self> {
        let mut roster = self.clone();
        let Some(character) = self.get(character_id) else { return Ok(roster) };
        let entries = character.journal.stamps().iter().zip(character.journal.entries());
        let entry_ids: Vec<RecordId> =
            entries.filter(|(_, entry)| has_number(entry.session(), number)).map(|(stamp, _)| stamp.id).collect();
        for entry_id in entry_ids.into_iter().rev() {
            let name = text::truncate_for_message(&character.display_name());
            let correction = roster.delete_entry(character_id, entry_id).map_err(|error| error.with_context(name))?;
            roster = roster.apply(correction.edit)?;
        }
        Ok(roster)
    }

    /// Previews deleting `record`, one of the sessions of `group`, with everything that it awarded. Deaths are not
    /// reverted. Returns an error if later entries depend on its XP or treasure.
    pub fn delete_session(&self, group: &Group, record: &SessionRecord) -> Result<Correction> {
        let number = record.label.number;
        let mut roster = self.delete_session_treasure(group, record)?;
        for member in &record.members {
            roster = roster.delete_session_entries(member.id, number)?;
        }
        if let Some(mut company) = roster.company.clone().filter(|_| record.group.is_empty()) {
            let starting_honour = company.starting_honour();
            company.history.retain(|change| !has_number(change.session.as_ref(), number));
            let change: Honour = company.history.iter().map(|change| change.amount).sum();
            company.honour = (starting_honour + change).max(Honour::ZERO);
            roster = roster.apply(Edit::set_company(company))?;
        }
        let previous_roster = roster.clone();
        roster.sessions = roster.sessions.iter().filter(|stored| stored.key() != record.key()).cloned().collect();
        roster.record_replaced_sessions(&previous_roster);

        let mut effects = Vec::new();
        for (old, new) in record.members.iter().filter_map(|member| self.get(member.id).zip(roster.get(member.id))) {
            let changes = old.describe_changed_totals(new).join(", ");
            let name = text::truncate_for_message(&old.display_name());
            effects.extend((!changes.is_empty()).then(|| format!("{name}: {changes}")));
        }
        effects.extend(self.compute_treasury(group.id).describe_change(&roster.compute_treasury(group.id)));
        Ok(Correction { edit: Edit::SetRoster(Box::new(roster)), effects })
    }
}
