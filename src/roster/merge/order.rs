//! Merges the orders of two sequences.

use std::cmp::Ordering;
use std::collections::HashSet;

use crate::base::RecordId;

/// Returns every ID of `ours` and `theirs` once, in an order that respects both where they agree.
///
/// `compare_runs` orders two runs of IDs that each side added at the same position. Ties go to the lower first ID, so
/// swapping the sides gives the same result, and so does merging the result with either side again.
pub fn merge_order<'a>(
    mut ours: &'a [RecordId],
    mut theirs: &'a [RecordId],
    compare_runs: impl Fn(&[RecordId], &[RecordId]) -> Ordering,
) -> Vec<RecordId> {
    if ours == theirs {
        return ours.to_vec();
    }
    let their_ids: HashSet<RecordId> = theirs.iter().copied().collect();
    let shared_ids: HashSet<RecordId> = ours.iter().copied().filter(|id| their_ids.contains(id)).collect();
    let (mut merged, mut merged_shared_ids) = (Vec::new(), HashSet::new());
    loop {
        // Take each side's IDs up to its next shared ID that is not merged yet.
        let [our_run, their_run] = [&mut ours, &mut theirs].map(|side| {
            let is_pending = |id: &RecordId| shared_ids.contains(id) && !merged_shared_ids.contains(id);
            let (run, remaining_ids) = side.split_at(side.iter().position(is_pending).unwrap_or(side.len()));
            *side = remaining_ids;
            run.iter().copied().filter(|id| !shared_ids.contains(id)).collect::<Vec<_>>()
        });
        let is_ours_first = compare_runs(&our_run, &their_run).then(our_run.cmp(&their_run)).is_le();
        merged.extend(if is_ours_first { [our_run, their_run] } else { [their_run, our_run] }.concat());
        let Some(shared_id) = ours.first().min(theirs.first()) else { return merged };
        merged_shared_ids.insert(*shared_id);
        merged.push(*shared_id);
    }
}
