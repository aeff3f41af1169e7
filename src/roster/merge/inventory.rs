//! Merges the opening counts and the rows of two inventories. The merged journal supplies the rest of each count.

use std::cmp::Ordering;
use std::collections::{BTreeMap, BTreeSet};

use serde_json::Value;

use super::difference::{Difference, Resolution};
use super::fields::{FieldMerger, Version};
use super::order::merge_order;
use crate::base::{RecordId, text};
use crate::character::{Character, CharacterView, Gear, ItemCounts, Replay};
use crate::roster::fields::{GEAR_KEY, format_count_key, hash_items, to_row_value};

/// The reasons of one side's new entries that predate format 3, when a trade recorded only its coins: `Sold Tent`.
pub type LegacyReasons<'a> = BTreeSet<&'a str>;

fn is_traded(row: &Gear, reasons: &LegacyReasons<'_>) -> bool {
    let name = text::truncate_for_message(&row.name);
    let mut item_lists =
        reasons.iter().filter_map(|reason| reason.strip_prefix("Sold ").or(reason.strip_prefix("Bought ")));
    item_lists.any(|list| {
        format!(", {}, ", list.replace(" and ", ", ")).contains(&format!(", {}, ", name.replace(" and ", ", ")))
    })
}

fn index_rows(character: &Character) -> BTreeMap<RecordId, &Gear> {
    character.gear.iter().map(|row| (row.id, row)).collect()
}

/// Maps the ID of each item count and charge count to its row.
fn index_rows_by_count_id(character: &Character) -> BTreeMap<RecordId, &Gear> {
    character.gear.iter().flat_map(|row| row.iter_counts().map(move |(id, _)| (id, row))).collect()
}

impl FieldMerger<'_, '_> {
    /// Merges the opening counts, which no journal transaction accounts for. `legacy_reasons` has ours, then theirs.
    pub fn merge_opening_counts(
        &mut self,
        view: &CharacterView<'_>,
        theirs: &Character,
        legacy_reasons: &[LegacyReasons<'_>; 2],
    ) -> ItemCounts {
        let [mut counts, their_counts] = [view.character, theirs].map(Character::compute_opening_counts);
        if counts == their_counts {
            return counts;
        }
        let rows = [view.character, theirs].map(index_rows_by_count_id);
        let ids: BTreeSet<RecordId> = counts.keys().chain(their_counts.keys()).copied().collect();
        for id in ids {
            let (our_count, their_count) = (counts.get(&id).copied(), their_counts.get(&id).copied());
            if our_count == their_count {
                continue;
            }
            let (key, row) = (format_count_key(id), rows.iter().find_map(|rows| rows.get(&id).copied()));
            let values = [our_count, their_count].map(Value::from);
            let kind = match legacy_reasons.each_ref().map(|reasons| row.is_some_and(|row| is_traded(row, reasons))) {
                [true, false] => None,
                // The item follows the resolution of its coin entry, for which the user was already prompted.
                [false, true] => {
                    counts.insert(id, their_count.unwrap_or(0));
                    None
                }
                _ => self.classify_values(&key, Version::new(&values[0]), Version::new(&values[1])),
            };
            let Some(kind) = kind else { continue };
            let label = row.map_or_else(|| "An item".to_owned(), |row| row.display_name());
            let [our_text, their_text] =
                rows.each_ref().map(|rows| rows.get(&id).map(|row| row.format_summary()).unwrap_or_default());
            let mut difference = Difference::new(id.derive("count"), kind, label, our_text, their_text);
            // Before format 3, using up supplies left no record, and it is the usual cause of a lower count.
            let has_ancestry =
                [self.our_ancestry, self.their_ancestry].iter().any(|side| side.replaced.contains_key(&key));
            if kind.is_conflict() && !has_ancestry && row.is_some_and(|row| view.is_consumable(row)) {
                difference = difference.with_default(if our_count < their_count {
                    Resolution::Ours
                } else {
                    Resolution::Theirs
                });
            }
            if self.resolver.resolve(difference) == Resolution::Theirs {
                counts.insert(id, their_count.unwrap_or(0));
            }
        }
        counts
    }

    fn merge_row(&mut self, ours: &Gear, theirs: &Gear) -> Gear {
        let mut row = ours.clone();
        if (Gear { count: ours.count, charges: theirs.charges.map(|_| ours.charges.unwrap_or(0)), ..theirs.clone() })
            != *ours
        {
            let values = [ours, theirs].map(to_row_value);
            let [our_version, their_version] = values.each_ref().map(to_row_version);
            if self.should_take_theirs(GEAR_KEY, our_version, their_version) {
                row.clone_from(theirs);
            }
            row.unknown_fields = theirs.unknown_fields.clone().into_iter().chain(ours.unknown_fields.clone()).collect();
        }
        Gear { count: ours.count.min(theirs.count), ..row }
    }

    /// Merges the inventory rows, and sets their counts from `replay`.
    pub fn merge_gear(&mut self, ours: &Character, theirs: &Character, replay: &Replay<'_>) -> Vec<Gear> {
        let (our_rows, their_rows) = (index_rows(ours), index_rows(theirs));
        let mut rows = BTreeMap::new();
        for id in our_rows.keys().chain(their_rows.keys().filter(|id| !our_rows.contains_key(id))) {
            let is_owned = replay.inventory.get_count(*id) > 0;
            let compute_hash = |row: &Gear| to_row_version(&to_row_value(row)).hash;
            // A row for an unowned item is retained only if one side stores it with a count of 0.
            let row = match (our_rows.get(id), their_rows.get(id)) {
                (Some(ours), Some(theirs)) if is_owned || ours.count.min(theirs.count) == 0 => {
                    self.merge_row(ours, theirs)
                }
                (Some(&row), None)
                    if is_owned || row.count == 0 && !self.is_ours_stale(GEAR_KEY, compute_hash(row)) =>
                {
                    row.clone()
                }
                (None, Some(&row))
                    if is_owned || row.count == 0 && !self.is_theirs_stale(GEAR_KEY, compute_hash(row)) =>
                {
                    row.clone()
                }
                _ => continue,
            };
            rows.insert(*id, row);
        }
        let [our_order, their_order] = [ours, theirs]
            .map(|side| side.gear.iter().map(|row| row.id).filter(|id| rows.contains_key(id)).collect::<Vec<_>>());
        let order = merge_order(&our_order, &their_order, |_, _| Ordering::Equal);
        replay.inventory.build_gear(
            order.iter().filter_map(|id| rows.remove(id)),
            &[&replay.journal, &ours.journal, &theirs.journal],
        )
    }
}

/// Returns the row `value` with the hash that it has as an item of a list.
fn to_row_version(value: &Value) -> Version<'_> {
    Version { value, hash: hash_items(std::slice::from_ref(value))[0] }
}
