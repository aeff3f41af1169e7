//! Matches each dabbled study to a distinct field.
//!
//! A study can belong to several fields, so greedy assignment is insufficient: a study in fields A and B could take A
//! from a later study that is only in A. When all of a study's fields are matched, the matched studies are recursively
//! reassigned. This is bipartite matching by augmenting paths, which finds a complete matching whenever one exists.

use std::collections::{BTreeMap, BTreeSet};

use crate::base::FieldName;

/// An incremental matching of studies to fields.
#[derive(Default)]
pub(super) struct DabbleMatcher<'a> {
    /// The candidate fields of each study, in insertion order.
    candidate_fields: Vec<Vec<&'a FieldName>>,
    /// Maps each matched field to the index of its study.
    assignments: BTreeMap<&'a FieldName, usize>,
}

impl<'a> DabbleMatcher<'a> {
    /// Adds a study with `candidate_fields`. Returns `true` if it was matched.
    pub fn add_study(&mut self, candidate_fields: Vec<&'a FieldName>) -> bool {
        self.candidate_fields.push(candidate_fields);
        self.find_augmenting_path(self.candidate_fields.len() - 1, &mut BTreeSet::new())
    }

    /// Searches for an augmenting path from `study_index`. `visited` holds the fields already tried, which prevents
    /// cycles.
    fn find_augmenting_path(&mut self, study_index: usize, visited_fields: &mut BTreeSet<&'a FieldName>) -> bool {
        for field in self.candidate_fields[study_index].clone() {
            if !visited_fields.insert(field) {
                continue;
            }
            let is_free = match self.assignments.get(field) {
                Some(matched_index) => self.find_augmenting_path(*matched_index, visited_fields),
                None => true,
            };
            if is_free {
                self.assignments.insert(field, study_index);
                return true;
            }
        }
        false
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn matcher_reassigns_study_to_free_field() {
        let [a, b]: [FieldName; 2] = ["A", "B"].map(|name| name.parse().unwrap());
        let mut matcher = DabbleMatcher::default();
        assert!(matcher.add_study(vec![&a, &b]) && matcher.add_study(vec![&a]));
        assert!(!matcher.add_study(vec![&a, &b]));
    }
}
