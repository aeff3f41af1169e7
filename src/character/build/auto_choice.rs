//! "Choose for me": automatic selection of scores, fields and studies.

use std::cmp::Reverse;

use serde::{Deserialize, Serialize};

use crate::base::{FieldName, Level, Points, Result, StudyName, text};
use crate::dice::{Dice, SeededRng};
use crate::rules::{Ability, Choices, ClassRules, Curriculum, LevelChoices, OfferedField, Score, Scores};

/// The method of generating ability scores.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub enum ScoreMethod {
    /// 4d6, dropping the lowest, arranged freely.
    #[default]
    Arranged,
    /// 3d6 in order.
    InOrder,
    Typed,
}

/// An ability score and the dice that gave it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct ScoreRoll {
    /// The faces of the three d6 that count.
    pub faces: [u32; 3],
    /// The face of the fourth d6, if the method has one.
    pub dropped_face: Option<u32>,
    pub percentile: i64,
}

impl ScoreRoll {
    pub fn roll(method: ScoreMethod, rng: &mut SeededRng) -> Self {
        let has_fourth_die = method != ScoreMethod::InOrder;
        let mut faces: [u32; 4] = std::array::from_fn(|_| rng.roll_dice(Dice::D6).face());
        if has_fourth_die {
            faces.sort_unstable();
        }
        let [first, second, third, fourth] = faces;
        let percentile = rng.roll_dice(Dice::D100).value();
        Self { faces: [fourth, third, second], dropped_face: has_fourth_die.then_some(first), percentile }
    }

    pub fn to_score(self) -> Score {
        Score::new_clamped(self.faces.into_iter().map(i64::from).sum(), self.percentile)
    }
}

/// Rolls seven scores with percentiles, in roll order.
pub fn roll_scores(method: ScoreMethod, rng: &mut SeededRng) -> Scores {
    Scores(std::array::from_fn(|_| ScoreRoll::roll(method, rng).to_score()))
}

/// Assigns the highest scores to the XP bonus abilities, unless that would miss an otherwise attainable minimum.
pub fn arrange_scores(scores: Scores, class_rules: &ClassRules) -> Scores {
    let min_scores = class_rules.min_scores();
    let mut sorted_scores = scores.0;
    sorted_scores.sort_by_key(|score| Reverse(*score));
    let assign_scores = |should_prefer_bonus: bool| {
        let mut order = Ability::ALL;
        order.sort_by_key(|ability| {
            let min = min_scores.get(ability).copied().unwrap_or(0);
            let is_bonus_ability = class_rules.bonus_abilities().contains(ability);
            let growth_rate = class_rules.ability_die(*ability).map_or(0, Dice::twice_mean);
            // Nearly any score meets a minimum below 9, so such a minimum gets no priority.
            let priority = if should_prefer_bonus && min < 9 { 0 } else { min };
            Reverse((
                if should_prefer_bonus && is_bonus_ability { priority.max(16) } else { priority },
                is_bonus_ability,
                growth_rate,
            ))
        });
        let mut arranged_scores = scores;
        for (ability, score) in order.into_iter().zip(sorted_scores) {
            arranged_scores[ability] = score;
        }
        arranged_scores
    };
    let meets_minimums = |scores: &Scores| min_scores.iter().all(|(ability, min)| scores[*ability].base() >= *min);
    let (preferred_scores, fallback_scores) = (assign_scores(true), assign_scores(false));
    if class_rules.classes.is_empty() {
        scores
    } else if !meets_minimums(&preferred_scores) && meets_minimums(&fallback_scores) {
        fallback_scores
    } else {
        preferred_scores
    }
}

/// Rerolls up to `MAX_ATTEMPTS` times until the class minimums are met, then raises any remaining low score to its
/// minimum.
pub fn roll_valid_scores(class_rules: &ClassRules, rng: &mut SeededRng) -> Scores {
    const MAX_ATTEMPTS: usize = 200;
    let min_scores = class_rules.min_scores();
    let mut sorted_minimums: Vec<i64> = min_scores.values().copied().collect();
    sorted_minimums.sort_by_key(|min| Reverse(*min));
    let mut rolled_scores = Scores::default();
    for _ in 0..MAX_ATTEMPTS {
        rolled_scores = roll_scores(ScoreMethod::Arranged, rng);
        let mut sorted_scores = rolled_scores.0;
        sorted_scores.sort_by_key(|score| Reverse(*score));
        if sorted_scores.iter().zip(&sorted_minimums).all(|(score, min)| score.base() >= *min) {
            break;
        }
    }
    let mut scores = arrange_scores(rolled_scores, class_rules);
    for (ability, min) in min_scores {
        scores[ability] = Score::new_clamped(scores[ability].base().max(min), scores[ability].percentile());
    }
    scores
}

/// Returns the item with the maximum `get_key`, breaking ties at random.
fn choose_max_by_key<T: Copy, W: Ord>(
    items: impl Iterator<Item = T>,
    get_key: impl Fn(T) -> W,
    rng: &mut SeededRng,
) -> Option<T> {
    let mut items: Vec<T> = items.collect();
    let max_key = items.iter().copied().map(&get_key).max()?;
    items.retain(|item| get_key(*item) == max_key);
    rng.choose(&items).copied()
}

/// Fills the missing required choices in `level_choices`, selecting the study with the highest `get_points` and its
/// field.
pub fn complete_level_choices(
    curriculum: &Curriculum,
    chosen: &Choices,
    mut level_choices: LevelChoices,
    get_points: &dyn Fn(&StudyName) -> Points,
    rng: &mut SeededRng,
) -> LevelChoices {
    let chosen = chosen.filter_up_to(level_choices.level.previous());
    if curriculum.get_required_choices(level_choices.level, &chosen).needs_field && level_choices.field.is_none() {
        let requested_study = level_choices.study.as_ref().filter(|study| !curriculum.is_available(study, &chosen));
        let candidates = curriculum
            .iter_available_fields(&chosen)
            .filter(|field| requested_study.is_none_or(|study| field.studies.contains(study)));
        let get_field_score =
            |field: &OfferedField| field.studies.iter().filter(|study| !chosen.has_study(study)).map(get_points).max();
        level_choices.field = choose_max_by_key(candidates, get_field_score, rng).map(|field| field.name.clone());
    }
    let current_choices = chosen.with_level(level_choices.clone());
    let required_choices = curriculum.get_required_choices(level_choices.level, &current_choices);
    if required_choices.needs_study && level_choices.study.is_none() {
        level_choices.study =
            choose_max_by_key(curriculum.iter_available_studies(&current_choices), get_points, rng).cloned();
    }
    if level_choices.dabbled.len() < required_choices.dabble_count {
        let mut candidates: Vec<StudyName> =
            curriculum.iter_dabble_fields(&level_choices).flat_map(|field| field.studies.clone()).collect();
        while level_choices.dabbled.len() < required_choices.dabble_count && !candidates.is_empty() {
            level_choices.dabbled.push(candidates.swap_remove(rng.next_index(candidates.len())));
            if !curriculum.has_valid_dabbles(&level_choices) {
                level_choices.dabbled.pop();
            }
        }
    }
    level_choices
}

/// Retains the valid choices in `requested` and fills all missing choices up to `last_level`.
pub fn complete_choices_up_to(
    curriculum: &Curriculum,
    requested: &Choices,
    last_level: Level,
    rng: &mut SeededRng,
) -> Choices {
    let mut chosen = Choices::default();
    for level in Level::NONE.iter_up_to(last_level).filter(|level| curriculum.is_choice_level(*level)) {
        let retained_choices =
            curriculum.merge_valid_choices(&chosen, requested, level.previous(), level).get_level(level);
        chosen.set_level(complete_level_choices(curriculum, &chosen, retained_choices, &|_| Points::ZERO, rng));
    }
    chosen
}

/// Assigns `fields` and `studies`, each in level order, to the levels up to `last_level`. An omitted field is inferred
/// from a listed study if possible; other omitted choices are selected by `get_points`.
pub fn assign_choices_in_order(
    curriculum: &Curriculum,
    fields: &[FieldName],
    studies: &[StudyName],
    get_points: &dyn Fn(&StudyName) -> Points,
    last_level: Level,
    rng: &mut SeededRng,
) -> Result<Choices> {
    let (mut remaining_fields, mut remaining_studies) = (fields.iter(), studies.iter());
    let mut chosen = Choices::default();
    for level in Level::NONE.iter_up_to(last_level).filter(|level| curriculum.is_choice_level(*level)) {
        let required_choices = curriculum.get_required_choices(level, &chosen);
        let mut level_choices = LevelChoices::new(level);
        if required_choices.needs_field {
            let pending_study = remaining_studies.clone().find(|study| !curriculum.is_available(study, &chosen));
            level_choices.field =
                remaining_fields.next().or_else(|| curriculum.get_primary_field(pending_study?, &chosen)).cloned();
        }
        if required_choices.needs_study {
            level_choices.study = remaining_studies.next().cloned();
        }
        let level_choices = complete_level_choices(curriculum, &chosen, level_choices, get_points, rng);
        curriculum.validate_complete(&level_choices, &chosen)?;
        chosen.set_level(level_choices);
    }
    for (noun, provided_count, used_count) in
        [("field", fields.len(), chosen.fields().count()), ("study", studies.len(), chosen.studies().count())]
    {
        ensure!(
            provided_count <= used_count,
            "Level {last_level} allows {}, but {provided_count} were specified.",
            text::format_plural(used_count, noun)
        );
    }
    Ok(chosen)
}
