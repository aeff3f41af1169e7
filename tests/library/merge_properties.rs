//! Property tests of merging: random edits on three copies, with merges in random order.

use std::collections::{BTreeMap, BTreeSet};

use proptest::prelude::*;
use sagewright::base::{HitPoints, Money, RecordId, RecordTime, Result};
use sagewright::character::{Entry, EntryEdit, Gear};
use sagewright::dice::SeededRng;
use sagewright::roster::{Difference, DifferenceKind, Edit, MergeChoices, Resolution, Roster};

use crate::journal_properties::{generate_event, generate_history};
use crate::merge::{list_kinds, preview_merge};
use crate::support::*;

const ITEM_NAMES: [&str; 3] = ["Torch", "Dagger", "Leather"];
const STARTING_COPPER: i64 = 100_000_000;

/// Three copies of one character, with an independent ledger of their changes.
struct Simulation {
    copies: [CharacterFixture; 3],
    rng: SeededRng,
    elapsed_seconds: i64,
    /// The percentage probability that a merge rejects an incoming change or removal.
    rejection_percent: usize,
    /// The change in copper, and in the number of each item, for each entry that was ever recorded.
    ledger: BTreeMap<RecordId, (i64, Option<(String, i64)>)>,
    deleted_ids: BTreeSet<RecordId>,
}

impl Simulation {
    fn new(seed: u64) -> Self {
        let mut fighter = CharacterFixture::new("fighter", 1 + (seed % 4) as i64);
        fighter.add_gold(STARTING_COPPER / 100);
        let (copies, rng) = ([fighter.clone(), fighter.clone(), fighter], SeededRng::from_seed(seed));
        Self {
            copies,
            rng,
            elapsed_seconds: 0,
            rejection_percent: 0,
            ledger: BTreeMap::new(),
            deleted_ids: BTreeSet::new(),
        }
    }

    fn apply_edit(&mut self, index: usize, edit: Edit) {
        self.elapsed_seconds += 1;
        self.copies[index].apply_edit(edit.with_time(RecordTime::from_milliseconds(self.elapsed_seconds * 1_000)));
    }

    /// Merges one copy into another. Pairs get `pair_resolution`, and conflicts a random side.
    fn merge(&mut self, target_index: usize, source_index: usize, pair_resolution: Resolution) {
        let (ours, sources) = (&self.copies[target_index].0, [self.copies[source_index].0.clone()]);
        let preview = preview_merge(ours, &sources[0]);
        let choose_resolution = |difference: &Difference| match difference.kind {
            DifferenceKind::Pair => Some((difference.id, pair_resolution)),
            DifferenceKind::Conflict | DifferenceKind::Overlap => None,
            DifferenceKind::Incoming | DifferenceKind::Removed => {
                (self.rng.next_index(100) < self.rejection_percent).then_some((difference.id, Resolution::Ours))
            }
        };
        let choices = MergeChoices {
            resolutions: preview.sources[0].characters[0].differences.iter().filter_map(choose_resolution).collect(),
            preferred: self.rng.choose(&[Resolution::Ours, Resolution::Theirs]).copied(),
            ..MergeChoices::default()
        };
        self.apply_edit(target_index, ours.merge(&sources, &choices).to_edit().unwrap());
        let merged_roster = &self.copies[target_index].0;
        assert_eq!(list_kinds(merged_roster, &sources[0]), [], "the repeated merge has differences");
        assert_eq!(
            preview_merge(merged_roster, &sources[0]).result().unwrap().characters(),
            merged_roster.characters()
        );
    }

    /// Runs `step_count` steps, each a call of `change_copy` or a merge, and then passes every change to every copy.
    fn run(&mut self, step_count: usize, pair_resolution: Resolution, change_copy: fn(&mut Self, usize) -> Result<()>) {
        for _ in 0..step_count {
            let index = self.rng.next_index(3);
            if self.rng.next_index(4) == 0 {
                let source_index = (index + 1 + self.rng.next_index(2)) % 3;
                self.merge(index, source_index, pair_resolution);
            } else {
                change_copy(self, index).ok();
            }
        }
        let hub_index = self.rng.next_index(3);
        let other_indexes = [1, 2].map(|offset| (hub_index + offset) % 3);
        // Two copies can hold a list in different orders, which takes a second round to reconcile.
        for _ in 0..2 {
            for index in other_indexes {
                self.merge(hub_index, index, pair_resolution);
            }
            for index in other_indexes {
                self.merge(index, hub_index, pair_resolution);
            }
        }
    }

    /// Records a purchase, a gain of coins, or the deletion of an earlier one, in a copy and in the ledger.
    fn change_ledger(&mut self, index: usize) -> Result<()> {
        let (copy, amount) = (&self.copies[index], 1 + self.rng.next_index(3) as i64);
        let (view, name) = (copy.view(), *self.rng.choose(&ITEM_NAMES).unwrap());
        let (entry, ledger_entry) = match self.rng.next_index(4) {
            0 => {
                let id = self.rng.choose(copy.character().journal.stamps()).unwrap().id;
                if self.ledger.contains_key(&id) {
                    self.apply_edit(index, copy.0.delete_entry(view.character.id, id)?.edit);
                    self.deleted_ids.insert(id);
                }
                return Ok(());
            }
            1 => (view.build_coins_entry(Money::new(amount), "")?, (amount, None)),
            _ => {
                let gear = Gear::from_input(view.rules, name, Some(amount as u32));
                (view.build_purchase(gear, Money::new(amount))?, (-amount, Some((name.to_owned(), amount))))
            }
        };
        self.apply_edit(index, Edit::append_entry(view.character.id, entry));
        self.ledger.insert(self.copies[index].get_entry_id_from_end(0), ledger_entry);
        Ok(())
    }

    /// Makes a random change of any kind to a copy.
    fn apply_random_change(&mut self, index: usize) -> Result<()> {
        let (copy, rng) = (&self.copies[index], &mut self.rng);
        let (view, id, amount) = (copy.view(), copy.character().id, 1 + rng.next_index(3) as i64);
        let entry_id = rng.choose(copy.character().journal.stamps()).unwrap().id;
        let item_id = rng.choose(&copy.character().gear).map(|row| row.id).unwrap_or_default();
        let append_entry = |entry: Result<Entry>| entry.map(|entry| Edit::append_entry(id, entry));
        let edit = match rng.next_index(12) {
            0 => copy.0.delete_entry(id, entry_id)?.edit,
            1 => copy.0.edit_entry(id, entry_id, &EntryEdit { amount: Some(amount * 100), reason: None })?.edit,
            2 => append_entry(view.build_sale(item_id, 1, Money::new(amount)))?,
            3 => append_entry(view.build_use(item_id, 1))?,
            4 => return self.change_ledger(index),
            5 => Edit::modify_character(id, move |character| character.wounds = HitPoints::new(amount - 1)),
            6 => Edit::modify_character(id, move |character| character.notes = "Note\n".repeat(amount as usize - 1)),
            7 => Edit::modify_character(id, move |character| {
                match character.tags.iter().position(|tag| *tag == amount.to_string()) {
                    Some(index) => drop(character.tags.remove(index)),
                    None => character.tags.push(amount.to_string()),
                }
            }),
            8 => Edit::modify_character(id, move |character| {
                character.gear.iter_mut().filter(|row| row.id == item_id).for_each(|row| row.weight = amount as f64);
            }),
            _ => append_entry(generate_event(&view, rng, true))?,
        };
        self.apply_edit(index, edit);
        Ok(())
    }
}

fn merge_with_defaults(ours: &Roster, theirs: &Roster) -> Roster {
    preview_merge(ours, theirs).result().unwrap().clone()
}

proptest! {
    #![proptest_config(build_proptest_config(60))]

    #[test]
    fn three_copies_converge(seed: u64) {
        let mut simulation = Simulation::new(seed);
        simulation.run(60, Resolution::Theirs, Simulation::apply_random_change);
        let [first_copy, second_copy, third_copy] = simulation.copies.each_ref().map(CharacterFixture::character);
        prop_assert_eq!(first_copy, second_copy);
        prop_assert_eq!(first_copy, third_copy);
    }

    #[test]
    fn rejections_do_not_prompt_again(seed: u64) {
        let mut simulation = Simulation::new(seed);
        simulation.rejection_percent = 30;
        simulation.run(60, Resolution::Theirs, Simulation::apply_random_change);
    }

    #[test]
    fn no_coin_or_item_is_lost_or_duplicated(seed: u64) {
        let mut simulation = Simulation::new(seed);
        simulation.run(60, Resolution::Both, Simulation::change_ledger);
        let (mut expected_copper, mut expected_counts) = (STARTING_COPPER, BTreeMap::new());
        for (_, (copper, item)) in simulation.ledger.iter().filter(|(id, _)| !simulation.deleted_ids.contains(id)) {
            expected_copper += copper;
            if let Some((name, count)) = item { *expected_counts.entry(name).or_default() += count; }
        }
        for copy in &simulation.copies {
            let mut counts: BTreeMap<&String, i64> = BTreeMap::new();
            copy.character().gear.iter().for_each(|row| *counts.entry(&row.name).or_default() += i64::from(row.count));
            prop_assert_eq!((copy.state().purse.get(), &counts), (expected_copper, &expected_counts));
        }
    }

    #[test]
    fn merge_with_older_copy_yields_newer_copy(seed: u64) {
        let (document, snapshots) = generate_history(seed, true);
        let (older, newer) = (&snapshots[snapshots.len() / 2].0, &**document.roster());
        prop_assert_eq!(&merge_with_defaults(newer, older), newer);
        prop_assert_eq!(&merge_with_defaults(older, newer), newer);
    }
}
