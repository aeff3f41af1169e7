//! A property test that trades, splits, gifts, deletions and merges conserve goods and money.

use std::collections::BTreeMap;

use proptest::prelude::*;
use sagewright::base::{Money, RecordId, RecordTime, Result};
use sagewright::character::entry::ItemAction;
use sagewright::character::{CharacterSpec, Entry, Gear, GearLocation};
use sagewright::dice::SeededRng;
use sagewright::roster::{DifferenceKind, Edit, MergeChoices, Resolution, Roster};

use crate::merge::preview_merge;
use crate::support::*;

const ITEM_NAMES: [&str; 4] = ["Torch", "Dagger +1", "Ruby (5 gp)", "Wand of fear (9 charges)"];
const STARTING_COPPER: i64 = 1_000_000;
/// The price of every unit, so that goods and money can be compared.
const UNIT_COPPER: i64 = 7;

/// Two copies of a roster of two characters.
struct Simulation {
    copies: [Roster; 2],
    rng: SeededRng,
    elapsed_seconds: i64,
}

/// Returns the money, plus the price of every unit that is owned.
fn sum_wealth(roster: &Roster) -> i64 {
    let sum_character = |character: &sagewright::character::Character| {
        character.state().purse.get() + character.gear.iter().map(|row| i64::from(row.count) * UNIT_COPPER).sum::<i64>()
    };
    roster.characters().iter().map(|character| sum_character(character)).sum()
}

/// Returns the units of each item that are owned, less those bought, plus those sold.
fn count_unexplained_units(roster: &Roster) -> BTreeMap<String, i64> {
    let mut counts: BTreeMap<String, i64> = BTreeMap::new();
    for character in roster.characters() {
        character.gear.iter().for_each(|row| *counts.entry(row.name.clone()).or_default() += i64::from(row.count));
        for entry in character.journal.entries() {
            if let Entry::Items(transaction) = entry
                && matches!(transaction.action, ItemAction::Bought | ItemAction::Sold)
            {
                let name = transaction.items[0].name.clone();
                *counts.entry(name).or_default() += transaction.to_money().get() / UNIT_COPPER;
            }
        }
    }
    counts.retain(|_, count| *count != 0);
    counts
}

fn describe_journals(roster: &Roster) -> Vec<Vec<String>> {
    let describe_entry = |entry: &Entry| format!("{}: {:?}", entry.format_heading(), entry.build_description().lines);
    roster
        .characters()
        .iter()
        .map(|character| character.journal.entries().iter().map(describe_entry).collect())
        .collect()
}

impl Simulation {
    fn new(seed: u64) -> Self {
        let characters = ["Ann", "Bea"].map(|name| {
            let mut fighter =
                CharacterFixture::from_spec(&CharacterSpec { name: name.into(), ..build_spec("fighter", 1) });
            fighter.add_gold(STARTING_COPPER / 100);
            fighter.character().clone()
        });
        let roster = Roster::default().apply(Edit::Insert(characters.to_vec())).unwrap();
        Self { copies: [roster.clone(), roster], rng: SeededRng::from_seed(seed), elapsed_seconds: 0 }
    }

    /// Builds a merge of the other copy into the copy at `index`, which retains both entries of each similar pair.
    fn build_merge(&self, index: usize) -> Result<Edit> {
        let (ours, theirs) = (&self.copies[index], &self.copies[1 - index]);
        let preview = preview_merge(ours, theirs);
        let differences = preview.sources[0].characters.iter().flat_map(|character| &character.differences);
        let pairs = differences.filter(|difference| difference.kind == DifferenceKind::Pair);
        let choices = MergeChoices {
            resolutions: pairs.map(|difference| (difference.id, Resolution::Both)).collect(),
            preferred: Some(Resolution::Ours),
            ..MergeChoices::default()
        };
        ours.merge(std::slice::from_ref(theirs), &choices).to_edit()
    }

    fn build_random_edit(&mut self, index: usize) -> Result<Edit> {
        let (roster, rng) = (&self.copies[index], &mut self.rng);
        let owner_index = rng.next_index(2);
        let (owner, other) = (&roster.characters()[owner_index], &roster.characters()[1 - owner_index]);
        let (view, count) = (roster.view(owner), 1 + rng.next_index(3) as u32);
        let item_id: RecordId = rng.choose(&owner.gear).map(|row| row.id).unwrap_or_default();
        let price = Money::new(UNIT_COPPER * i64::from(count));
        let entry = match rng.next_index(9) {
            0 | 1 => {
                view.build_purchase(Gear::from_input(view.rules, rng.choose(&ITEM_NAMES).unwrap(), Some(count)), price)
            }
            2 => view.build_sale(item_id, count, price),
            3 => view.build_split(item_id, count, *rng.choose(&[GearLocation::Carried, GearLocation::Stored]).unwrap()),
            4 | 5 => return roster.build_gift_edit(owner.id, other.id, item_id, count),
            6 => {
                let entries = owner.journal.stamps().iter().zip(owner.journal.entries());
                let ids: Vec<RecordId> =
                    entries.filter(|(_, entry)| matches!(entry, Entry::Items(_))).map(|(stamp, _)| stamp.id).collect();
                return Ok(roster.delete_entry(owner.id, rng.choose(&ids).copied().unwrap_or_default())?.edit);
            }
            _ => return self.build_merge(index),
        };
        Ok(Edit::append_entry(owner.id, entry?))
    }

    /// Applies a random edit to a random copy, unless the edit is rejected, and returns that copy.
    fn run_step(&mut self) -> &Roster {
        let index = self.rng.next_index(2);
        self.elapsed_seconds += 1;
        if let Ok(edit) = self.build_random_edit(index) {
            let time = RecordTime::from_milliseconds(self.elapsed_seconds * 1_000);
            self.copies[index] = self.copies[index].apply(edit.with_time(time)).unwrap();
        }
        &self.copies[index]
    }
}

#[test]
fn deleting_gift_restores_withheld_later_gift() {
    let mut simulation = Simulation::new(4_760_453_707_808_217_177);
    for step in 0..40 {
        assert_eq!(sum_wealth(simulation.run_step()), 2 * STARTING_COPPER, "step {step}");
    }
}

proptest! {
    #![proptest_config(build_proptest_config(60))]

    #[test]
    fn goods_and_money_are_conserved(seed: u64) {
        let mut simulation = Simulation::new(seed);
        for step in 0..60 {
            let roster = simulation.run_step();
            prop_assert_eq!(sum_wealth(roster), 2 * STARTING_COPPER, "step {}: {:#?}", step, describe_journals(roster));
            prop_assert_eq!(count_unexplained_units(roster), BTreeMap::new(), "step {}", step);
        }
    }
}
