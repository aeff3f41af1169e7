//! Searches for characters who know, or can teach, a study or sage ability.

use std::cmp::Reverse;
use std::sync::Arc;

use rayon::prelude::*;

use super::{MIN_CHARACTERS_PER_THREAD, SearchHit};
use crate::base::{Points, StudyName};
use crate::character::{Character, CharacterId};
use crate::roster::Roster;
use crate::rules::Status;

impl Roster {
    /// Returns each study that lists `ability`, with the status that unlocks it.
    fn find_unlocking_studies(&self, ability: &str) -> Vec<(&StudyName, Status)> {
        let entries = self.rule_index().entries().iter().filter(|entry| entry.name == ability);
        entries.flat_map(|entry| &entry.unlocking_studies).map(|(study, status)| (study, *status)).collect()
    }

    /// Returns the character's effective points in `topic`: the higher of its direct points and those of a study that
    /// unlocks it.
    fn compute_topic_points(
        &self,
        character: &Character,
        topic: &str,
        unlocking_studies: &[(&StudyName, Status)],
    ) -> Points {
        let state = character.state();
        let study_points = state.studies.get(topic).copied().unwrap_or_default();
        let mut max_points = study_points.max(state.abilities.get(topic).map_or(Points::ZERO, |(points, _)| *points));
        let custom = character
            .custom_abilities
            .iter()
            .filter(|custom| *custom.name == *topic)
            .map(|custom| (&custom.study, custom.status));
        for (study, status) in unlocking_studies.iter().copied().chain(custom) {
            let points = state.points(study);
            if points >= self.rules.knowledge.thresholds.min_points(status) {
                max_points = max_points.max(points);
            }
        }
        max_points
    }

    /// Returns the characters with points in `topic`, by descending points.
    pub(super) fn find_by_topic(&self, topic: &str) -> Vec<SearchHit> {
        let unlocking_studies = self.find_unlocking_studies(topic);
        let characters = self.characters.par_iter().with_min_len(MIN_CHARACTERS_PER_THREAD);
        let to_hit = |(index, character): (usize, &Arc<Character>)| {
            let points = self.compute_topic_points(character, topic, &unlocking_studies);
            (points > Points::ZERO).then_some(SearchHit { index, points: Some(points) })
        };
        let mut hits: Vec<SearchHit> = characters.enumerate().filter_map(to_hit).collect();
        hits.sort_by_key(|hit| Reverse(hit.points));
        hits
    }

    /// Returns the points that a teacher needs to raise a pupil to `target_points`.
    pub(super) fn compute_teacher_minimum(&self, target_points: Points) -> Points {
        target_points.times(self.rules.knowledge.teacher_multiple.into())
    }

    /// Returns the characters who can raise `pupil` to `target_points` in `topic`, by descending points.
    pub fn find_teachers(&self, topic: &str, pupil: CharacterId, target_points: Points) -> Vec<(&Character, Points)> {
        let min_points = self.compute_teacher_minimum(target_points);
        let candidates = self.find_by_topic(topic).into_iter();
        let candidates = candidates.map(|hit| (&*self.characters[hit.index], hit.points.unwrap_or_default()));
        candidates.filter(|(teacher, points)| teacher.id != pupil && *points >= min_points).collect()
    }
}
