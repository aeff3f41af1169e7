//! Selects which entries of two journals to retain, and reports a difference for each decision that the user can
//! override.

use std::collections::BTreeSet;

use super::difference::{Difference, DifferenceKind, Resolution, Resolver};
use super::inventory::LegacyReasons;
use super::matching::{JournalCopy, MatchKind, compute_amount_key, match_entries};
use crate::base::{Ancestry, RecordId, text};
use crate::character::{Entry, RecordedEntry};

/// The indexes of the two sides in each pair of values.
pub const OURS: usize = 0;
pub const THEIRS: usize = 1;

/// One event, and the decision about it.
pub struct Slot {
    /// The index of its entry in our copy and in theirs.
    pub indexes: [Option<usize>; 2],
    /// The side whose entry is retained. If that side has none, the event is dropped.
    pub resolution: Resolution,
}

/// The decisions about every entry of two journals.
#[derive(Default)]
pub struct Selection<'a> {
    pub slots: Vec<Slot>,
    /// The resolutions that tombstones do not record.
    pub answers: Ancestry,
    /// The index of our entry that represents two events, and the ID for the second.
    pub repeated_entry: Option<(usize, RecordId)>,
    pub legacy_reasons: [LegacyReasons<'a>; 2],
}

pub fn describe_entry(entry: &Entry) -> String {
    entry.build_description().lines.join("\n")
}

/// Describes only the parts of `entry` that differ from `other`, so that one changed roll is visible among many.
fn describe_difference(entry: &Entry, other: &Entry) -> String {
    let (description, other) = (entry.build_description(), other.build_description());
    let other_parts: Vec<&str> = other.lines.iter().flat_map(|line| line.split("; ")).collect();
    let remove_shared_parts =
        |line: &String| text::join(line.split("; ").filter(|part| !other_parts.contains(part)), "; ");
    let heading = (description.heading != other.heading).then(|| description.heading.clone());
    let lines = heading.into_iter().chain(description.lines.iter().map(remove_shared_parts));
    let difference = text::join(lines.filter(|line| !line.is_empty()), "\n");
    if difference.is_empty() { description.lines.join("\n") } else { difference }
}

/// Describes one half of a pair, with the heading and session that distinguish it.
fn describe_duplicate(entry: &Entry) -> String {
    let session = entry.session().map(|session| session.format_label()).unwrap_or_default();
    format!("{}\n{}", text::join_with_dots([entry.format_heading(), session]), describe_entry(entry))
}

fn to_resolution(side: usize) -> Resolution {
    if side == OURS { Resolution::Ours } else { Resolution::Theirs }
}

/// The entries common to both copies. They are the only ancestry information for entries that predate tombstones.
#[derive(Default)]
struct SharedHistory {
    /// For each side, the index of its last shared entry without a time.
    last_indexes: [usize; 2],
    session_numbers: BTreeSet<u32>,
}

struct Selector<'a, 's, 'r> {
    copies: &'s [JournalCopy<'a>; 2],
    resolver: &'s mut Resolver<'r>,
    selection: Selection<'a>,
    shared: SharedHistory,
}

impl<'a> Selector<'a, '_, '_> {
    fn resolve_versions(
        &mut self,
        kind: DifferenceKind,
        ours: &RecordedEntry<'_>,
        theirs: &RecordedEntry<'_>,
    ) -> Resolution {
        let (our_text, their_text) =
            (describe_difference(ours.entry, theirs.entry), describe_difference(theirs.entry, ours.entry));
        self.resolver.resolve(Difference::new(ours.stamp.id, kind, ours.entry.format_heading(), our_text, their_text))
    }

    /// Counts two entries as one. A treasury's share is retained, or else the one with a session, or else the earlier.
    fn collapse_pair(&mut self, ours: &RecordedEntry<'_>, theirs: &RecordedEntry<'_>) -> Resolution {
        let rank = |recorded_entry: &RecordedEntry<'_>| {
            let RecordedEntry { entry, stamp, .. } = recorded_entry;
            (entry.treasury_record_id().is_none(), entry.session().is_none(), stamp.time, stamp.id)
        };
        let (resolution, retained_entry, duplicate_entry) = if rank(ours) < rank(theirs) {
            (Resolution::Ours, ours, theirs)
        } else {
            (Resolution::Theirs, theirs, ours)
        };
        self.selection.answers.paired.insert(duplicate_entry.stamp.version_id(), retained_entry.stamp.id);
        resolution
    }

    fn select_matched(&mut self, [our_index, their_index]: [usize; 2], kind: MatchKind) -> Resolution {
        let [our_copy, their_copy] = self.copies;
        let (ours, theirs) = (&our_copy.entries[our_index], &their_copy.entries[their_index]);
        let [our_version, their_version] = [ours, theirs].map(|recorded_entry| recorded_entry.stamp.version_id());
        let is_ours_stale = their_copy.ancestry.deleted.contains(&our_version);
        let is_theirs_stale = our_copy.ancestry.deleted.contains(&their_version);
        // Both copies select the same version, whichever of them is ours.
        let is_ours_canonical = (is_ours_stale, our_version) < (is_theirs_stale, their_version);
        let canonical_resolution = to_resolution(if is_ours_canonical { OURS } else { THEIRS });
        match kind {
            MatchKind::SameId if our_version == their_version && !ours.entry.is_edited_in(theirs.entry) => {
                Resolution::Ours
            }
            MatchKind::SameId if is_theirs_stale && !is_ours_stale => Resolution::Ours,
            MatchKind::SameId if !ours.entry.is_edited_in(theirs.entry) => canonical_resolution,
            MatchKind::SameId if is_ours_stale && !is_theirs_stale => {
                self.resolve_versions(DifferenceKind::Incoming, ours, theirs)
            }
            MatchKind::Paired => canonical_resolution,
            MatchKind::MutuallyExclusive
                if !matches!(ours.entry, Entry::School(_))
                    && ours.entry.to_decisions() == theirs.entry.to_decisions() =>
            {
                self.collapse_pair(ours, theirs)
            }
            MatchKind::MutuallyExclusive if matches!(ours.entry, Entry::School(_) | Entry::Amended(_)) => {
                self.resolve_versions(DifferenceKind::Overlap, ours, theirs)
            }
            MatchKind::SameId | MatchKind::MutuallyExclusive => {
                self.resolve_versions(DifferenceKind::Conflict, ours, theirs)
            }
            MatchKind::Duplicate => {
                let (label, [our_text, their_text]) =
                    (ours.entry.format_heading(), [ours.entry, theirs.entry].map(describe_duplicate));
                match self.resolver.resolve(Difference::new(
                    ours.stamp.id,
                    DifferenceKind::Pair,
                    label,
                    our_text,
                    their_text,
                )) {
                    Resolution::Both => Resolution::Both,
                    Resolution::Ours | Resolution::Theirs => self.collapse_pair(ours, theirs),
                }
            }
        }
    }

    /// Returns `true` if `recorded_entry` has no timestamp, and no merge has retained it yet.
    fn is_unconfirmed(&self, recorded_entry: &RecordedEntry<'_>) -> bool {
        recorded_entry.stamp.time.is_none()
            && self
                .copies
                .iter()
                .all(|journal_copy| !journal_copy.ancestry.confirmed.contains(&recorded_entry.stamp.id))
    }

    /// Resolves the entry at `index` of `side`, which the other side does not have.
    fn select_one_sided(&mut self, side: usize, index: usize) -> Resolution {
        let (recorded_entry, other_copy) = (&self.copies[side].entries[index], &self.copies[1 - side]);
        let build_difference = |kind, other_text: &str| {
            let (mut our_text, mut their_text) = (describe_entry(recorded_entry.entry), other_text.to_owned());
            if side == THEIRS {
                std::mem::swap(&mut our_text, &mut their_text);
            }
            Difference::new(recorded_entry.stamp.id, kind, recorded_entry.entry.format_heading(), our_text, their_text)
        };
        // Before format 3 a deletion left no tombstone, but the other side has entries that came after this one.
        let is_skipped = index < self.shared.last_indexes[side] && self.is_unconfirmed(recorded_entry);
        let is_session_shared =
            recorded_entry.entry.session().map(|session| self.shared.session_numbers.contains(&session.number));
        let difference = if other_copy.ancestry.deleted.contains(&recorded_entry.stamp.version_id()) {
            (side == OURS).then(|| build_difference(DifferenceKind::Removed, "")).ok_or(Resolution::Ours)
        } else if other_copy.has_tombstone(recorded_entry) {
            Ok(build_difference(DifferenceKind::Conflict, "Deleted."))
        } else {
            const UNSURE: &str = "Not in the journal. It may have been deleted.";
            match (side, is_skipped, is_session_shared) {
                (OURS, true, Some(true)) => Ok(build_difference(DifferenceKind::Removed, "")),
                (OURS, true, None) => {
                    Ok(build_difference(DifferenceKind::Conflict, UNSURE).with_default(Resolution::Ours))
                }
                (OURS, ..) => Err(Resolution::Ours),
                (_, true, Some(true)) => {
                    Ok(build_difference(DifferenceKind::Incoming, UNSURE).with_default(Resolution::Ours))
                }
                (_, true, None) => Ok(build_difference(DifferenceKind::Conflict, UNSURE)),
                _ => Ok(build_difference(DifferenceKind::Incoming, "")),
            }
        };
        difference.map_or_else(|resolution| resolution, |difference| self.resolver.resolve(difference))
    }

    /// Marks as confirmed the retained entries that predate format 3 and that only one side had.
    fn confirm_legacy_entries(&mut self) {
        let mut entries: [Vec<(usize, &RecordedEntry<'a>)>; 2] = Default::default();
        for slot in &self.selection.slots {
            let is_shared = slot.indexes.iter().all(Option::is_some) && slot.resolution != Resolution::Both;
            for side in [OURS, THEIRS] {
                let index = slot.indexes[side].filter(|_| !is_shared && slot.resolution != to_resolution(1 - side));
                let entry = index.map(|index| (index, &self.copies[side].entries[index]));
                entries[side].extend(entry.filter(|(_, recorded_entry)| self.is_unconfirmed(recorded_entry)));
            }
        }
        for side in [OURS, THEIRS] {
            for (index, recorded_entry) in &entries[side] {
                if let Entry::Coins(coins) = recorded_entry.entry {
                    self.selection.legacy_reasons[side].insert(&coins.reason);
                }
                // In the merged journal, entries of the other side may follow this one.
                if *index < self.shared.last_indexes[side] || !entries[1 - side].is_empty() {
                    self.selection.answers.confirmed.insert(recorded_entry.stamp.id);
                }
            }
        }
    }

    /// Before format 3, two sides that each recorded the same amount with no reason made identical entries. If such an
    /// entry ends one journal and the other continues, it is shown as a pair.
    fn select_repeated_entry(&mut self) {
        let [our_count, their_count] = self.copies.each_ref().map(|journal_copy| journal_copy.entries.len());
        let [our_index, their_index] = self.shared.last_indexes;
        let ours = &self.copies[OURS].entries[our_index];
        let second_id = ours.stamp.id.derive("repeated");
        let is_ambiguous = (our_index + 1 == our_count) != (their_index + 1 == their_count)
            && self.copies.iter().all(|journal_copy| {
                journal_copy.entries.iter().all(|recorded_entry| recorded_entry.stamp.time.is_none())
            })
            && self.copies.iter().all(|journal_copy| !journal_copy.ancestry.confirmed.contains(&second_id))
            && ours.entry.session().is_none()
            && !matches!(ours.entry, Entry::Items(_))
            && compute_amount_key(ours.entry).is_some()
            && ours.entry.editable_values().reason.is_some_and(|reason| reason.is_empty());
        if is_ambiguous {
            let text = describe_duplicate(ours.entry);
            let difference =
                Difference::new(second_id, DifferenceKind::Pair, ours.entry.format_heading(), text.clone(), text);
            self.selection.answers.confirmed.insert(second_id);
            if self.resolver.resolve(difference) == Resolution::Both {
                self.selection.repeated_entry = Some((our_index, second_id));
            }
        }
    }
}

/// Selects a resolution for every entry of `copies`.
pub fn select_entries<'a>(copies: &[JournalCopy<'a>; 2], resolver: &mut Resolver<'_>) -> Selection<'a> {
    let mut selector = Selector { copies, resolver, selection: Selection::default(), shared: SharedHistory::default() };
    let mut is_matched = copies.each_ref().map(|journal_copy| vec![false; journal_copy.entries.len()]);
    for (indexes, kind) in match_entries(copies) {
        let entries = [OURS, THEIRS].map(|side| &copies[side].entries[indexes[side]]);
        let is_shared_legacy =
            kind == MatchKind::SameId && entries.iter().all(|recorded_entry| recorded_entry.stamp.time.is_none());
        for side in [OURS, THEIRS] {
            is_matched[side][indexes[side]] = true;
            if is_shared_legacy {
                selector.shared.last_indexes[side] = selector.shared.last_indexes[side].max(indexes[side]);
                selector.shared.session_numbers.extend(entries[side].entry.session().map(|session| session.number));
            }
        }
        let resolution = selector.select_matched(indexes, kind);
        selector.selection.slots.push(Slot { indexes: indexes.map(Some), resolution });
    }
    for side in [OURS, THEIRS] {
        for index in (0..is_matched[side].len()).filter(|index| !is_matched[side][*index]) {
            let resolution = selector.select_one_sided(side, index);
            let indexes = [OURS, THEIRS].map(|slot_side| (slot_side == side).then_some(index));
            selector.selection.slots.push(Slot { indexes, resolution });
        }
    }
    selector.confirm_legacy_entries();
    selector.select_repeated_entry();
    selector.selection
}
