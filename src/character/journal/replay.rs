//! The engine that replays recorded entries in a changed history, for deletions, edits, corrections and merges.

use crate::base::{Result, Xp, text};
use crate::character::entry::Transaction;
use crate::character::equipment::inventory::{Inventory, ItemCounts};
use crate::character::journal::recompute::EntryInputs;
use crate::character::{CharacterView, Entry, Journal, Stamp, State};

/// An entry, with the values that its outcome was computed from.
#[derive(Clone, Debug)]
pub struct RecordedEntry<'a> {
    pub stamp: Stamp,
    pub entry: &'a Entry,
    pub(super) inputs: EntryInputs,
}

impl Journal {
    /// Returns each entry with its inputs, oldest first.
    pub(crate) fn to_recorded_entries(&self) -> Vec<RecordedEntry<'_>> {
        let mut state = State::default();
        let record_entry = |(stamp, entry): (&Stamp, _)| {
            let inputs = EntryInputs::new(&state, entry);
            state.apply(entry);
            RecordedEntry { stamp: *stamp, entry, inputs }
        };
        self.stamps().iter().zip(self.entries()).map(record_entry).collect()
    }
}

/// A journal that is being rebuilt, entry by entry.
pub struct Replay<'a> {
    view: &'a CharacterView<'a>,
    pub journal: Journal,
    pub inventory: Inventory,
    /// A description of each entry whose outcome changed.
    pub notes: Vec<String>,
    /// The XP that the changed outcomes lose to the freeze.
    pub xp_lost: Xp,
}

impl<'a> Replay<'a> {
    /// Starts an empty journal under the rules of `view`.
    pub fn new(view: &'a CharacterView<'a>, opening_counts: ItemCounts) -> Self {
        let inventory = Inventory::new(opening_counts);
        Self { view, journal: Journal::new_empty(), inventory, notes: Vec::new(), xp_lost: Xp::ZERO }
    }

    /// Returns the outcome of `recorded_entry` in the current state, and whether its inputs are unchanged.
    fn recompute(&self, recorded_entry: &RecordedEntry<'_>) -> Result<(Entry, bool)> {
        let state = self.journal.state();
        let mut entry = recorded_entry.entry.clone();
        let has_same_inputs = EntryInputs::new(state, &entry) == recorded_entry.inputs;
        if !has_same_inputs {
            self.view.with_state(state).recompute_entry(&mut entry, &recorded_entry.inputs)?;
        }
        Ok((entry, has_same_inputs))
    }

    /// Returns the outcome of an entry that two copies have. The choice does not depend on the order of the arguments,
    /// so both copies reach the same result: an outcome computed from the current inputs wins, then the greater JSON.
    fn recompute_shared(&self, first_entry: &RecordedEntry<'_>, second_entry: &RecordedEntry<'_>) -> Result<Entry> {
        if first_entry.entry == second_entry.entry && first_entry.inputs == second_entry.inputs {
            return Ok(self.recompute(first_entry)?.0);
        }
        let mut outcomes = match [self.recompute(first_entry), self.recompute(second_entry)] {
            [Ok(first_entry), Ok(second_entry)] => [first_entry, second_entry],
            [Ok((entry, _)), Err(_)] | [Err(_), Ok((entry, _))] => return Ok(entry),
            [Err(error), Err(_)] => return Err(error),
        };
        // A gift with more charges, or from which more is withheld, reflects more of the giver's entries.
        let rank_gift = |entry: &Entry| {
            let Entry::Items(Transaction { items, gift: Some(gift), .. }) = entry else { return None };
            Some((items.iter().map(|item| item.charges).collect::<Vec<_>>(), gift.withheld.clone()))
        };
        outcomes.sort_by_cached_key(|(entry, has_same_inputs)| {
            (*has_same_inputs, rank_gift(entry), serde_json::to_vec(entry).ok())
        });
        let [(mut other, _), (mut entry, _)] = outcomes;
        other.unknown_keys_mut().append(entry.unknown_keys_mut());
        std::mem::swap(entry.unknown_keys_mut(), other.unknown_keys_mut());
        Ok(entry)
    }

    /// Appends `recorded_entry` with `stamp`, recomputing its outcome if its inputs have changed. `other_copy` is the
    /// same entry in another copy of the journal. Returns an error if the entry is invalid in the current state.
    pub fn push_entry(
        &mut self,
        stamp: Stamp,
        recorded_entry: &RecordedEntry<'_>,
        other_copy: Option<&RecordedEntry<'_>>,
    ) -> Result<()> {
        let outcome = self.journal.check_next_entry(recorded_entry.entry).and_then(|()| match other_copy {
            Some(other_copy) => self.recompute_shared(recorded_entry, other_copy),
            None => Ok(self.recompute(recorded_entry)?.0),
        });
        let mut entry = outcome.map_err(|error| {
            let heading = text::truncate_for_message(&recorded_entry.entry.format_heading());
            user_error!("“{heading}” conflicts with the other entries: {error}")
        })?;
        if let Entry::Items(transaction) = &mut entry {
            self.inventory.apply_transaction(transaction);
        }
        if entry != *recorded_entry.entry {
            self.record_recalculation(recorded_entry.entry, &entry);
        }
        self.journal.append_stamped_entry(stamp, entry);
        Ok(())
    }

    fn record_recalculation(&mut self, recorded_entry: &Entry, entry: &Entry) {
        if let (Entry::Award(recorded_entry), Entry::Award(award)) = (recorded_entry, entry) {
            self.xp_lost += (award.lost - recorded_entry.lost).max(Xp::ZERO);
        }
        let recorded_lines = recorded_entry.build_description().lines;
        let mut lines = entry.build_description().lines;
        if lines == recorded_lines {
            return;
        }
        if lines.iter().any(|line| !recorded_lines.contains(line)) {
            lines.retain(|line| !recorded_lines.contains(line));
        }
        let heading = text::truncate_for_message(&entry.format_heading());
        self.notes.push(format!("Recalculated “{heading}”: {}", lines.join(" ")));
    }
}
