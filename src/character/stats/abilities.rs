//! The seven abilities for display: each score with its derived adjustments.

use super::StatValue;
use crate::base::text;
use crate::character::CharacterView;
use crate::rules::{Ability, Adjustments, Score, Scores, Stat};

/// A stat adjustment from an ability, such as the to-hit bonus from Strength.
#[derive(Clone, Debug, PartialEq)]
pub struct Adjustment {
    pub stat: Stat,
    pub stat_value: StatValue,
}

impl Adjustment {
    /// Formats as `hit +2` or `learning 40%`.
    pub fn format_summary(&self) -> String {
        self.stat.format_amount(self.stat_value.value)
    }
}

/// An ability's score and adjustments, for display.
#[derive(Clone, Debug, PartialEq)]
pub struct AbilityStats {
    pub ability: Ability,
    /// The score, including `score_modifier`.
    pub score: Score,
    /// What worn items add to the score.
    pub score_modifier: StatValue,
    pub adjustments: Vec<Adjustment>,
}

impl AbilityStats {
    /// Formats each non-zero adjustment.
    pub fn format_adjustments(&self) -> Vec<String> {
        self.adjustments
            .iter()
            .filter(|adjustment| adjustment.stat_value.value != 0)
            .map(Adjustment::format_summary)
            .collect()
    }
}

/// Formats as `STR 16/47`.
impl std::fmt::Display for AbilityStats {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        write!(f, "{} {}", self.ability, self.score)
    }
}

impl CharacterView<'_> {
    /// Returns the seven abilities in [`Ability::ALL`] order.
    pub fn abilities(&self) -> [AbilityStats; 7] {
        let (modifiers, scores) = (self.collect_modifiers(), self.current_scores());
        let score_modifiers = self.rules.tables.compute_score_modifiers(&scores);
        Ability::ALL.map(|ability| {
            let stats = score_modifiers
                .iter()
                .filter(|(source_ability, ..)| *source_ability == ability)
                .map(|(_, stat, _)| *stat);
            let adjustments = stats.map(|stat| Adjustment { stat, stat_value: modifiers.sum(stat) }).collect();
            let score_modifier = modifiers.sum(Stat::from_ability(ability));
            AbilityStats { ability, score: scores[ability], score_modifier, adjustments }
        })
    }

    /// Returns the raw scores, for edit forms and tables. Stats are derived from them only within `character`.
    pub fn scores(&self) -> Scores {
        self.state.scores
    }

    /// Returns the total of each adjustment.
    pub fn adjustments(&self) -> Adjustments {
        let modifiers = self.collect_modifiers();
        let sum_stat = |stat: Stat| modifiers.sum(stat).value.clamp(i16::MIN.into(), i16::MAX.into()) as i32;
        Adjustments {
            to_hit: sum_stat(Stat::MeleeToHit),
            damage: sum_stat(Stat::MeleeDamage),
            learning: sum_stat(Stat::Learning),
            reaction: sum_stat(Stat::Reaction),
            missile: sum_stat(Stat::Missile),
            defence: sum_stat(Stat::Defence),
            hit_points: sum_stat(Stat::HitPointsADie),
        }
    }

    /// Returns non-blocking warnings for scores below the class minimums, and for a disallowed alignment or race.
    pub fn get_class_warnings(&self) -> Vec<String> {
        let mut warnings = self.class_rules.get_score_warnings(&self.state.scores);
        warnings.extend(self.class_rules.get_alignment_warning(self.state.alignment));
        if self.toggles.adventuring {
            warnings.extend(self.rules.get_race_warning(&self.character.race, &self.state.classes));
        }
        warnings
    }

    /// Returns all class, gear and spell warnings.
    pub fn collect_warnings(&self) -> Vec<String> {
        [self.get_class_warnings(), self.get_gear_warnings(), self.get_spell_warnings()].concat()
    }

    /// Formats the scores as `STR 16/47  INT 9/69 …`.
    pub fn format_scores(&self) -> String {
        text::join(self.abilities(), "  ")
    }
}
