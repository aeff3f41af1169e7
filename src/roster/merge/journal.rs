//! Builds the merged journal from the selected entries, in chronological order.

use std::collections::HashMap;

use super::difference::{Difference, DifferenceKind, Resolution, Resolver};
use super::matching::JournalCopy;
use super::order::merge_order;
use super::selection::{OURS, Selection, Slot, THEIRS, describe_entry};
use crate::base::{RecordId, Result, text};
use crate::character::{CharacterView, Entry, ItemCounts, Journal, RecordedEntry, Replay, Stamp};

/// An entry of the merged journal.
struct RetainedEntry<'a> {
    stamp: Stamp,
    recorded: &'a RecordedEntry<'a>,
    /// The same version of the entry in their copy.
    other_copy: Option<&'a RecordedEntry<'a>>,
    /// The index that the event has on each side where it has no time.
    untimed_indexes: [Option<usize>; 2],
}

/// Retains the entry of `side`, in the earlier position of the entries at `indexes`.
fn retain_entry<'a>(
    copies: &'a [JournalCopy<'a>; 2],
    indexes: [Option<usize>; 2],
    side: usize,
) -> Option<RetainedEntry<'a>> {
    let entries = [OURS, THEIRS].map(|side| indexes[side].map(|index| &copies[side].entries[index]));
    let (recorded_entry, other_entry) = (entries[side]?, entries[1 - side]);
    let mut stamp = recorded_entry.stamp;
    stamp.time = other_entry.map_or(stamp.time, |other_entry| stamp.time.min(other_entry.stamp.time));

    // A tombstone is permanent, so an entry that is retained despite one needs a new ID.
    let is_deleted = |id: RecordId| copies.iter().any(|journal_copy| journal_copy.ancestry.deleted.contains(&id));
    let derive_live_id = |id: RecordId| {
        let first_id = RecordId::from_content(&(id, recorded_entry.entry.to_decisions()));
        std::iter::successors(Some(first_id), |id| Some(id.derive("restored")))
            .find(|id| !copies.iter().any(|journal_copy| journal_copy.has_used_id(*id)))
    };
    let mut other_copy = other_entry.filter(|other_entry| other_entry.stamp.version_id() == stamp.version_id());
    let is_edited_by_hand =
        other_copy.take_if(|other_entry| other_entry.entry.is_edited_in(recorded_entry.entry)).is_some();
    if other_entry.is_some_and(|other_entry| other_entry.stamp.id == stamp.id) {
        if is_edited_by_hand || is_deleted(stamp.version_id()) {
            stamp.revision = derive_live_id(stamp.version_id());
        }
    } else if copies[1 - side].has_tombstone(recorded_entry) {
        (stamp.id, stamp.revision) = (derive_live_id(stamp.version_id())?, None);
    }
    let untimed_indexes = [OURS, THEIRS]
        .map(|side| indexes[side].filter(|_| entries[side].is_some_and(|entry| entry.stamp.time.is_none())));
    Some(RetainedEntry { stamp, recorded: recorded_entry, other_copy, untimed_indexes })
}

fn list_retained_entries<'a>(copies: &'a [JournalCopy<'a>; 2], selection: &Selection<'_>) -> Vec<RetainedEntry<'a>> {
    let mut retained_entries = Vec::new();
    for &Slot { indexes, resolution } in &selection.slots {
        match resolution {
            Resolution::Ours => retained_entries.extend(retain_entry(copies, indexes, OURS)),
            Resolution::Theirs => retained_entries.extend(retain_entry(copies, indexes, THEIRS)),
            Resolution::Both => {
                retained_entries.extend(retain_entry(copies, [indexes[OURS], None], OURS));
                retained_entries.extend(retain_entry(copies, [None, indexes[THEIRS]], THEIRS));
            }
        }
    }
    if let Some((index, id)) = selection.repeated_entry {
        let entry = retain_entry(copies, [Some(index), None], OURS);
        retained_entries.extend(entry.map(|entry| RetainedEntry { stamp: Stamp { id, ..Stamp::default() }, ..entry }));
    }
    retained_entries
}

/// Sorts `entries` by timestamp. Entries without one come first, in each side's order. On a tie, a level precedes the
/// other side's entries, whose awards it may unfreeze, and then sessions are ordered by number.
fn sort_entries(entries: &mut [RetainedEntry<'_>]) {
    let [our_order, their_order] = [OURS, THEIRS].map(|side| {
        let mut order: Vec<_> =
            entries.iter().filter_map(|entry| Some((entry.untimed_indexes[side]?, entry.stamp.id))).collect();
        order.sort_by_key(|(index, _)| *index);
        order.into_iter().map(|(_, id)| id).collect::<Vec<_>>()
    });
    let entries_by_id: HashMap<RecordId, &Entry> =
        entries.iter().map(|entry| (entry.stamp.id, entry.recorded.entry)).collect();
    let rank_run = |run: &[RecordId]| {
        let run_entries = || run.iter().filter_map(|id| entries_by_id.get(id));
        let first_session = run_entries().find_map(|entry| entry.session()).map_or(u32::MAX, |session| session.number);
        (!run_entries().any(|entry| matches!(entry, Entry::Level(_))), first_session)
    };
    let order = merge_order(&our_order, &their_order, |ours, theirs| rank_run(ours).cmp(&rank_run(theirs)));
    let untimed_ranks: HashMap<RecordId, usize> = order.into_iter().zip(0..).collect();
    entries.sort_by_cached_key(|entry| (entry.stamp.time, untimed_ranks.get(&entry.stamp.id).copied(), entry.stamp.id));
}

fn replay_selection<'v>(
    view: &'v CharacterView<'v>,
    copies: &[JournalCopy<'_>; 2],
    selection: &Selection<'_>,
    opening_counts: &ItemCounts,
) -> Result<Replay<'v>> {
    let mut entries = list_retained_entries(copies, selection);
    sort_entries(&mut entries);
    let mut replay = Replay::new(view, opening_counts.clone());
    for entry in entries {
        replay.push_entry(entry.stamp, entry.recorded, entry.other_copy)?;
    }
    ensure!(!replay.journal.entries().is_empty(), "The character creation entry cannot be excluded.");
    Ok(replay)
}

/// Returns `true` if other entries can be valid or invalid because of `entry`.
fn is_structural(entry: &Entry) -> bool {
    matches!(
        entry,
        Entry::Created(_) | Entry::Paper(_) | Entry::Level(_) | Entry::School(_) | Entry::Act(_) | Entry::Atonement(_)
    )
}

/// Replays the selected entries. If they contradict each other, as when one side gains a level that the other side's
/// acts have made unreachable, the user chooses one side's levels, schooling and acts, and the rest still merges.
pub fn build_journal<'v>(
    view: &'v CharacterView<'v>,
    copies: &[JournalCopy<'_>; 2],
    selection: &mut Selection<'_>,
    opening_counts: &ItemCounts,
    resolver: &mut Resolver<'_>,
) -> Result<Replay<'v>> {
    let error = match replay_selection(view, copies, selection, opening_counts) {
        Ok(replay) => return Ok(replay),
        Err(error) => error,
    };
    let [our_text, their_text] = [OURS, THEIRS].map(|side| {
        let is_unique = |recorded_entry: &&RecordedEntry<'_>| is_structural(recorded_entry.entry);
        let one_sided = selection.slots.iter().filter(|slot| slot.indexes[1 - side].is_none());
        let entries = one_sided.filter_map(|slot| Some(&copies[side].entries[slot.indexes[side]?])).filter(is_unique);
        text::join(entries.map(|recorded_entry| recorded_entry.entry.format_heading()), "\n")
    });
    let (id, label) = (RecordId::from_content(&"levels"), format!("Levels and acts. {error}"));
    let resolution = resolver.resolve(Difference::new(id, DifferenceKind::Conflict, label, our_text, their_text));
    for slot in &mut selection.slots {
        let mut entries =
            [OURS, THEIRS].into_iter().filter_map(|side| Some(copies[side].entries[slot.indexes[side]?].entry));
        if entries.any(is_structural) {
            slot.resolution = resolution;
        }
    }
    replay_selection(view, copies, selection, opening_counts)
}

/// Prompts the user to select one entire journal if `journals` are incompatible, because their classes differ or only
/// one is from paper. Returns `None` if they are compatible.
pub fn select_whole_journal<'a>(journals: [&Journal; 2], resolver: &mut Resolver<'_>) -> Option<Selection<'a>> {
    let [our_origin, their_origin] =
        journals.map(|journal| (&journal.state().classes, matches!(journal.entries().get(1), Some(Entry::Paper(_)))));
    if our_origin == their_origin {
        return None;
    }
    let [our_text, their_text] =
        journals.map(|journal| text::join(journal.entries().iter().take(2).map(describe_entry), "\n"));
    let label = "The whole journal".to_owned();
    let difference =
        Difference::new(RecordId::from_content(&label), DifferenceKind::Conflict, label, our_text, their_text);
    let resolution = resolver.resolve(difference);
    let side = if resolution == Resolution::Theirs { THEIRS } else { OURS };
    let build_slot =
        |index| Slot { indexes: [OURS, THEIRS].map(|slot_side| (slot_side == side).then_some(index)), resolution };
    Some(Selection { slots: (0..journals[side].entries().len()).map(build_slot).collect(), ..Selection::default() })
}
