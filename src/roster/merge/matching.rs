//! Matches the entries of two copies of a journal: by ID, then conflicting versions of one event, then probable
//! duplicates.

use std::collections::HashSet;

use crate::base::{Ancestry, KeyMatcher, RecordId, text};
use crate::character::{Character, Entry, RecordedEntry};

/// One copy of a journal.
pub struct JournalCopy<'a> {
    pub entries: Vec<RecordedEntry<'a>>,
    pub ancestry: &'a Ancestry,
    live_ids: foldhash::HashSet<RecordId>,
}

impl<'a> JournalCopy<'a> {
    pub fn new(character: &'a Character) -> Self {
        let live_ids = character.journal.stamps().iter().map(|stamp| stamp.id).collect();
        Self { entries: character.journal.to_recorded_entries(), ancestry: &character.ancestry, live_ids }
    }

    /// Returns `true` if an entry of this copy has, or once had, the ID `id`.
    pub fn has_used_id(&self, id: RecordId) -> bool {
        self.live_ids.contains(&id) || self.ancestry.deleted.contains(&id)
    }

    /// Returns `true` if this copy has a tombstone for any version of `recorded_entry`.
    pub fn has_tombstone(&self, recorded_entry: &RecordedEntry<'_>) -> bool {
        [recorded_entry.stamp.id, recorded_entry.stamp.version_id()].iter().any(|id| self.ancestry.deleted.contains(id))
    }
}

/// Why two entries were matched.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum MatchKind {
    SameId,
    /// An earlier merge counted them as one.
    Paired,
    /// The entries are mutually exclusive, such as two versions of one level.
    MutuallyExclusive,
    /// They have the same kind and amount.
    Duplicate,
}

/// Returns a key shared by mutually exclusive entries, or `None` for additive entries.
fn compute_conflict_key(entry: &Entry) -> Option<String> {
    match entry {
        Entry::Created(_) => Some("start".to_owned()),
        Entry::Paper(_) => Some("paper".to_owned()),
        Entry::Level(gain) => Some(format!("level {}", gain.level)),
        Entry::Atonement(_) => Some("atonement".to_owned()),
        Entry::Skill(change) => Some(format!("skill {}", change.name)),
        Entry::School(school) => {
            Some(format!("school {}", text::join(school.term.courses.iter().map(|course| &course.name), "/")))
        }
        Entry::Weapon(weapon) if weapon.is_specialised && !weapon.is_removed => Some("specialisation".to_owned()),
        Entry::Weapon(weapon) => {
            Some(format!("weapon {} {} {}", weapon.is_specialised, weapon.is_removed, weapon.name))
        }
        Entry::Amended(manual_override) => Some(format!("amended {:?}", manual_override.scores.keys().next())),
        Entry::Points(_)
        | Entry::Award(_)
        | Entry::Honour(_)
        | Entry::Fame(_)
        | Entry::Coins(_)
        | Entry::Items(_)
        | Entry::HitPoints(_)
        | Entry::Act(_) => None,
    }
}

/// Returns the kind and amount of an additive entry.
pub fn compute_amount_key(entry: &Entry) -> Option<String> {
    match entry {
        Entry::Points(gain) => Some(format!("points {} {}", gain.points, gain.target.name())),
        Entry::Award(award) => Some(format!("award {}", award.base)),
        Entry::Honour(change) => Some(format!("honour {}", change.amount)),
        Entry::Fame(change) => Some(format!("fame {}", change.amount)),
        Entry::HitPoints(change) => Some(format!("hit points {}", change.amount)),
        Entry::Coins(coins) => Some(format!("coins {}", coins.to_money())),
        Entry::Act(act) => Some(format!("act {}", act.direction.as_str())),
        Entry::Items(transaction) => {
            let items = text::join(
                transaction.items.iter().map(|item| format!("{} {} {:?}", item.id, item.count, item.charges)),
                " ",
            );
            let other_party = transaction.gift.as_ref().map(|gift| gift.character);
            Some(format!("{:?} {} {other_party:?} {items}", transaction.action, transaction.price()))
        }
        Entry::Created(_)
        | Entry::Paper(_)
        | Entry::Level(_)
        | Entry::School(_)
        | Entry::Skill(_)
        | Entry::Weapon(_)
        | Entry::Amended(_)
        | Entry::Atonement(_) => None,
    }
}

/// The matches found so far. Each array has ours, then theirs.
struct Matcher<'a> {
    copies: &'a [JournalCopy<'a>; 2],
    /// The indexes of the entries that can still be matched.
    unmatched: [Vec<usize>; 2],
    matches: Vec<([usize; 2], MatchKind)>,
}

type KeyFunction<'f, K> = &'f dyn Fn(&RecordedEntry<'_>) -> Option<K>;

impl Matcher<'_> {
    /// Matches each of our entries to their earliest entry with the same key.
    fn match_by_key<K: std::hash::Hash + Eq>(
        &mut self,
        kind: MatchKind,
        [our_key, their_key]: [KeyFunction<'_, K>; 2],
    ) {
        let ([ours, theirs], [our_unmatched, their_unmatched]) = (self.copies, &mut self.unmatched);
        if our_unmatched.is_empty() || their_unmatched.is_empty() {
            return;
        }
        let mut their_indexes: KeyMatcher<K, usize> =
            their_unmatched.iter().filter_map(|index| Some((their_key(&theirs.entries[*index])?, *index))).collect();
        let mut matched_indexes = HashSet::new();
        our_unmatched.retain(|our_index| {
            let their_index = our_key(&ours.entries[*our_index]).and_then(|key| their_indexes.take_match(&key));
            self.matches.extend(their_index.map(|their_index| ([*our_index, their_index], kind)));
            matched_indexes.extend(their_index);
            their_index.is_none()
        });
        their_unmatched.retain(|index| !matched_indexes.contains(index));
    }
}

/// Returns the index in our copy and in theirs of each match. Swapping the copies gives the same matches.
pub fn match_entries(copies: &[JournalCopy<'_>; 2]) -> Vec<([usize; 2], MatchKind)> {
    let unmatched = copies.each_ref().map(|journal_copy| (0..journal_copy.entries.len()).collect());
    let mut matcher = Matcher { copies, unmatched, matches: Vec::new() };
    let get_id = |recorded_entry: &RecordedEntry<'_>| Some(recorded_entry.stamp.id);
    matcher.match_by_key(MatchKind::SameId, [&get_id, &get_id]);

    let get_retained_id = |side: usize, recorded_entry: &RecordedEntry<'_>| -> Option<RecordId> {
        copies[1 - side].ancestry.paired.get(&recorded_entry.stamp.version_id()).copied()
    };
    matcher.match_by_key(MatchKind::Paired, [&|recorded_entry| get_retained_id(0, recorded_entry), &get_id]);
    matcher.match_by_key(MatchKind::Paired, [&get_id, &|recorded_entry| get_retained_id(1, recorded_entry)]);

    // The remaining passes apply only to entries that were added after the copies diverged.
    for (side, indexes) in matcher.unmatched.iter_mut().enumerate() {
        indexes.retain(|index| !copies[1 - side].has_tombstone(&copies[side].entries[*index]));
    }
    let get_treasury_id = |recorded_entry: &RecordedEntry<'_>| recorded_entry.entry.treasury_record_id();
    matcher.match_by_key(MatchKind::Duplicate, [&get_treasury_id, &get_treasury_id]);
    let get_conflict_key = |recorded_entry: &RecordedEntry<'_>| compute_conflict_key(recorded_entry.entry);
    matcher.match_by_key(MatchKind::MutuallyExclusive, [&get_conflict_key, &get_conflict_key]);

    // The closest matches come first, and entries of different sessions never match.
    let get_session_key = |recorded_entry: &RecordedEntry<'_>| {
        Some((compute_amount_key(recorded_entry.entry)?, recorded_entry.entry.session().map(|session| session.number)))
    };
    let get_reason_key = |recorded_entry: &RecordedEntry<'_>| {
        Some((get_session_key(recorded_entry)?, recorded_entry.entry.editable_values().reason))
    };
    let get_key_if_in_session = |recorded_entry: &RecordedEntry<'_>| {
        recorded_entry.entry.session().and(compute_amount_key(recorded_entry.entry))
    };
    let get_key_if_no_session = |recorded_entry: &RecordedEntry<'_>| {
        compute_amount_key(recorded_entry.entry).filter(|_| recorded_entry.entry.session().is_none())
    };
    matcher.match_by_key(MatchKind::Duplicate, [&get_reason_key, &get_reason_key]);
    matcher.match_by_key(MatchKind::Duplicate, [&get_session_key, &get_session_key]);
    matcher.match_by_key(MatchKind::Duplicate, [&get_key_if_in_session, &get_key_if_no_session]);
    matcher.match_by_key(MatchKind::Duplicate, [&get_key_if_no_session, &get_key_if_in_session]);
    matcher.matches
}
