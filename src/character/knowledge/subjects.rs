//! Validation and automatic selection of a study's subjects.

use std::collections::BTreeMap;

use crate::base::{Points, Result, StudyName};
use crate::character::{CharacterView, Subject};
use crate::dice::SeededRng;
use crate::rules::SubjectRule;

impl CharacterView<'_> {
    /// Returns an error if a subject has no name, or if `subjects` use more points than `study` has.
    pub fn validate_subjects(&self, study: &StudyName, subjects: &[Subject]) -> Result<()> {
        ensure!(subjects.iter().all(|subject| !subject.name.trim().is_empty()), "Each subject requires a name.");
        let (_, unassigned_points) = self.allocate_subject_points(study, subjects);
        let is_within_total = unassigned_points.is_none_or(|remainder| remainder >= Points::ZERO);
        ensure!(is_within_total, "The subjects exceed the study’s total of {} points.", self.state.points(study));
        Ok(())
    }

    /// Chooses random subjects from the rules for each study at amateur status or higher that lists any.
    pub fn suggest_subjects(&self, rng: &mut SeededRng) -> BTreeMap<StudyName, Vec<Subject>> {
        let mut subjects_by_study = BTreeMap::new();
        for name in self.skilled_studies() {
            let Some(study) = self.rules.studies.get(name).filter(|study| !study.subjects.is_empty()) else { continue };
            let points = self.state.points(name);
            let step_count = points.get() / i64::from(self.rules.knowledge.points_per_subject.max(1));
            let (subject_count, points_per_subject) = match study.subject_rule {
                Some(SubjectRule::Divided) => (1, points),
                Some(SubjectRule::OneInFull) => (1, Points::ZERO),
                Some(SubjectRule::OnePerStep) => (step_count as usize, Points::ZERO),
                None => continue,
            };
            let (mut candidates, mut subjects) = (study.subjects.clone(), Vec::new());
            for _ in 0..subject_count.min(candidates.len()) {
                let name = candidates.swap_remove(rng.next_index(candidates.len()));
                subjects.push(Subject { name, points: points_per_subject, ..Subject::default() });
            }
            subjects_by_study.insert(name.clone(), subjects);
        }
        subjects_by_study
    }
}
