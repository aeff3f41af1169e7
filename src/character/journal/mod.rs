//! A character’s journal: its entries, the state they fold to, and corrections.

mod correction;
pub(super) mod description;
pub(super) mod editing;
pub mod entry;
pub(super) mod explain;
mod manual_entries;
mod recompute;
pub(super) mod replay;
pub(super) mod stamp;
pub(super) mod state;

use std::borrow::Cow;
use std::sync::Arc;

use schemars::{JsonSchema, Schema, SchemaGenerator};
use serde::{Deserialize, Serialize, Serializer};

use self::stamp::SavedEntry;
use super::entry::Created;
use super::{Entry, Stamp, State};
use crate::base::{Error, Result, limits};

/// A character's entries and the state they fold to. Reference-counted, so cloning is cheap.
#[derive(Clone, Debug, Deserialize)]
#[serde(try_from = "Vec<SavedEntry<Entry>>")]
pub struct Journal {
    entries: Arc<Vec<Entry>>,
    /// Parallel to `entries`.
    stamps: Arc<Vec<Stamp>>,
    state: Arc<State>,
}

impl Journal {
    fn new_empty() -> Self {
        Self { entries: Arc::default(), stamps: Arc::default(), state: Arc::default() }
    }

    /// Creates a journal containing only the `created` entry.
    pub fn new(created: Created) -> Self {
        let mut journal = Self::new_empty();
        journal.append_entry(Entry::Created(created));
        journal
    }

    /// Returns a journal containing only the first entry, without its stamp.
    #[must_use]
    pub fn to_initial(&self) -> Self {
        let mut journal = Self::new_empty();
        self.entries.iter().take(1).for_each(|entry| journal.append_entry(entry.clone()));
        journal
    }

    /// Returns the entries, oldest first.
    pub fn entries(&self) -> &[Entry] {
        &self.entries
    }

    /// Returns the state after the last entry.
    pub fn state(&self) -> &State {
        &self.state
    }

    /// Appends `entry` and updates the state. The roster stamps it. An entry with items must go through
    /// [`Character::record_entry`](super::Character::record_entry), which also updates the inventory.
    pub fn append_entry(&mut self, entry: Entry) {
        self.append_stamped_entry(Stamp::default(), entry);
    }

    fn append_stamped_entry(&mut self, stamp: Stamp, entry: Entry) {
        Arc::make_mut(&mut self.state).apply(&entry);
        Arc::make_mut(&mut self.stamps).push(stamp);
        Arc::make_mut(&mut self.entries).push(entry);
    }

    /// Returns an error if `entry` cannot follow the existing entries.
    fn check_next_entry(&self, entry: &Entry) -> Result<()> {
        validate_entry_order(&self.state, self.entries.len(), entry)
    }
}

/// Rejects an invalid entry sequence, such as one produced by editing the file manually.
impl TryFrom<Vec<SavedEntry<Entry>>> for Journal {
    type Error = Error;
    fn try_from(saved_entries: Vec<SavedEntry<Entry>>) -> Result<Self> {
        ensure!(!saved_entries.is_empty(), "a journal must begin with a “created” entry");
        let (stamps, entries): (Vec<Stamp>, Vec<Entry>) = saved_entries.into_iter().map(SavedEntry::into_parts).unzip();
        let mut state = State::default();
        for (index, entry) in entries.iter().enumerate() {
            validate_entry_order(&state, index, entry)
                .map_err(|error| error.with_context(format!("entry {}", index + 1)))?;
            state.apply(entry);
        }
        Ok(Self { entries: Arc::new(entries), stamps: Arc::new(stamps), state: Arc::new(state) })
    }
}

fn validate_entry_order(state: &State, index: usize, entry: &Entry) -> Result<()> {
    ensure!(
        matches!(entry, Entry::Created(_)) == (index == 0),
        "a journal must have exactly one “created” entry, as its first entry"
    );
    match entry {
        Entry::Created(created) => {
            let max = limits::MAX_CLASSES_PER_CHARACTER;
            ensure!(created.classes.len() <= max, limit_error!("the maximum is {max} classes per character"));
        }
        Entry::Paper(_) => ensure!(index == 1, "a “paper” entry must immediately follow “created”"),
        Entry::Level(gain) => {
            let expected = if state.classes.is_empty() { state.level } else { state.level.next() };
            ensure!(gain.level == expected, "level {} cannot follow level {}", gain.level, state.level);
        }
        Entry::Atonement(_) => ensure!(!state.unatoned_losses.is_empty(), "there is no loss to atone for"),
        Entry::Items(transaction) => ensure!(
            transaction.items.iter().all(|item| !item.id.is_unassigned()),
            "each item of an “items” entry must have an “id”"
        ),
        Entry::Points(_)
        | Entry::Award(_)
        | Entry::Honour(_)
        | Entry::Fame(_)
        | Entry::Coins(_)
        | Entry::HitPoints(_)
        | Entry::School(_)
        | Entry::Skill(_)
        | Entry::Weapon(_)
        | Entry::Amended(_)
        | Entry::Act(_) => {}
    }
    Ok(())
}

impl PartialEq for Journal {
    fn eq(&self, other: &Self) -> bool {
        self.stamps == other.stamps && (Arc::ptr_eq(&self.entries, &other.entries) || self.entries == other.entries)
    }
}

impl Serialize for Journal {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let stamped_entries = self.stamps.iter().zip(self.entries());
        serializer.collect_seq(stamped_entries.map(|(stamp, entry)| SavedEntry::new(*stamp, entry)))
    }
}

impl JsonSchema for Journal {
    fn schema_name() -> Cow<'static, str> {
        "Journal".into()
    }

    fn json_schema(generator: &mut SchemaGenerator) -> Schema {
        Vec::<SavedEntry<Entry>>::json_schema(generator)
    }
}
