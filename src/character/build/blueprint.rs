//! The single code path for building a character. A [`Blueprint`] produces a journal, rolled level by level or copied
//! from a paper sheet, and [`Blueprint::assemble_character`] builds the character from it.
//! [`StartingEquipment`](crate::character::StartingEquipment) is applied afterwards.

use std::collections::BTreeMap;
use std::sync::Arc;

use serde::{Deserialize, Serialize};

use crate::base::SageAbilityName;
use crate::base::{
    ClassName, HitPoints, Honour, Level, Points, Result, StudyName, UnknownFields, Xp, check_range, limits,
};
use crate::character::entry::{CopiedTotals, Created, LevelGain};
use crate::character::entry::{PointsSource, PointsTarget};
use crate::character::{Character, CharacterId, Entry, Forecaster, Journal, TableRules, compute_starting_honour_terms};
use crate::dice::DiceSource;
use crate::rules::{Ability, Alignment, Choices, LevelChoices, Rules, Score, Scores};

/// The character creation decisions made before the level dice are rolled.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Blueprint {
    /// Empty for a non-levelled character.
    pub classes: Vec<ClassName>,
    #[serde(rename = "npc")]
    pub is_npc: bool,
    pub level: Level,
    pub scores: Scores,
    pub alignment: Alignment,
    /// Overrides the computed starting honour.
    #[serde(rename = "honour")]
    pub honour_override: Option<Honour>,
    pub choices: Choices,
    #[serde(default)]
    pub race: String,
    /// The racial adjustments applied to rolled scores. Already included in `scores`.
    #[serde(default)]
    pub race_adjustments: BTreeMap<Ability, i8>,
    /// Points in individual sage abilities, the only knowledge that a non-levelled character has.
    #[serde(default)]
    pub single_abilities: Vec<(SageAbilityName, Points, PointsSource)>,
}

/// The totals on a paper sheet.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct PaperTotals {
    pub xp: Xp,
    pub hit_points: HitPoints,
    pub studies: BTreeMap<StudyName, Points>,
}

impl Blueprint {
    /// Returns `honour_override` if set, and otherwise the honour computed from the scores and level.
    pub fn compute_starting_honour(&self, rules: &Rules) -> Honour {
        if self.classes.is_empty() {
            return Honour::ZERO;
        }
        let compute_default = || {
            compute_starting_honour_terms(rules, &self.scores, self.level).iter().map(|term| term.amount).sum::<i64>()
        };
        self.honour_override.unwrap_or_else(|| Honour::new(compute_default().max(0)))
    }

    /// Validates the blueprint and creates a journal containing only the creation entry.
    pub fn create_journal(&self, rules: &Rules) -> Result<Journal> {
        rules.check_classes(&self.classes)?;
        rules.class_rules(&self.classes).check_level(self.level)?;
        let honour = self.compute_starting_honour(rules);
        check_range("Honour", honour, 0..=limits::MAX_AMOUNT)?;
        Ok(Journal::new(self.build_created_entry(honour)))
    }

    pub(in crate::character) fn build_created_entry(&self, honour: Honour) -> Created {
        Created {
            classes: self.classes.clone(),
            level: self.level,
            scores: self.scores,
            alignment: self.alignment,
            honour,
            is_npc: self.is_npc,
            race: self.race.trim().to_owned(),
            race_adjustments: self.race_adjustments.clone(),
            unknown_fields: UnknownFields::new(),
        }
    }

    /// Applies the racial adjustments, at most once, to the scores for which `is_rolled` is `true`. Manually entered
    /// scores are not adjusted.
    pub fn adjust_for_race(&mut self, table_rules: TableRules<'_>, is_rolled: impl Fn(Ability) -> bool) {
        let race = table_rules.rules.lookup_race_or_default(&self.race).filter(|_| table_rules.toggles.adventuring);
        for (ability, amount) in race.into_iter().flat_map(|(_, race)| &race.adjustments) {
            if is_rolled(*ability) && !self.race_adjustments.contains_key(ability) {
                let previous_score = self.scores[*ability];
                self.scores[*ability] =
                    Score::new_clamped(previous_score.base() + i64::from(*amount), previous_score.percentile());
                self.race_adjustments.insert(*ability, (self.scores[*ability].base() - previous_score.base()) as i8);
            }
        }
    }

    /// Builds a character from `journal`, taking the ID, name and other non-journal fields from `details`.
    pub fn assemble_character(
        &self,
        table_rules: TableRules<'_>,
        details: Character,
        journal: Journal,
    ) -> Result<Character> {
        let mut character = Character { journal, race: self.race.trim().to_owned(), ..details };
        for (name, points, source) in &self.single_abilities {
            let entry = table_rules.view(&character).build_points_entry(
                PointsTarget::Ability(name.clone()),
                *points,
                *source,
                "",
                false,
            )?;
            character.journal.append_entry(entry);
        }
        Ok(character)
    }

    /// Rolls every level and returns the journal.
    pub fn roll_journal(&self, table_rules: TableRules<'_>, dice: &mut dyn DiceSource) -> Result<Journal> {
        self.roll_journal_up_to(self.level, table_rules, dice)
    }

    /// Rolls the levels up to `last_level`. Used by the wizard while later choices are incomplete.
    pub fn roll_journal_up_to(
        &self,
        last_level: Level,
        table_rules: TableRules<'_>,
        dice: &mut dyn DiceSource,
    ) -> Result<Journal> {
        let mut journal = self.create_journal(table_rules.rules)?;
        let placeholder = Character::new(CharacterId::default(), String::new(), journal.clone());
        let view = table_rules.view(&placeholder);
        if self.classes.is_empty() {
            let hit_points = view.roll_hit_dice(Level::NONE, 0, dice);
            journal.append_entry(Entry::Level(Arc::new(LevelGain::new(LevelChoices::new(Level::NONE), hit_points))));
        }
        for level in Level::NONE.iter_up_to(last_level.min(self.level)) {
            let gain = view.with_state(journal.state()).roll_base_level(self.choices.get_level(level), 0, dice)?;
            journal.append_entry(Entry::Level(Arc::new(gain)));
        }
        Ok(journal)
    }

    /// Builds the journal of a character with known `totals` and no recorded rolls.
    pub fn build_journal_from_totals(&self, rules: &Rules, totals: &PaperTotals) -> Result<Journal> {
        let mut journal = self.create_journal(rules)?;
        let class_rules = rules.class_rules(&self.classes);
        for level in Level::NONE.iter_up_to(self.level) {
            class_rules.curriculum.validate_complete(&self.choices.get_level(level), &self.choices)?;
        }
        let min_xp = class_rules.xp_threshold(self.level);
        ensure!(totals.xp >= min_xp, "Level {} requires at least {min_xp} XP, not {}.", self.level, totals.xp);
        check_range("Hit points", totals.hit_points, 1..=limits::MAX_AMOUNT)?;
        for (study, points) in &totals.studies {
            check_range(study, *points, 0..=limits::MAX_AMOUNT)?;
        }
        journal.append_entry(Entry::Paper(CopiedTotals {
            level: self.level,
            xp: totals.xp,
            hit_points: totals.hit_points,
            choices: self.choices.filter_up_to(self.level),
            studies: totals
                .studies
                .iter()
                .filter(|(_, points)| **points > Points::ZERO)
                .map(|(study, points)| (study.clone(), *points))
                .collect(),
            unknown_fields: UnknownFields::new(),
        }));
        Ok(journal)
    }

    /// Returns a non-blocking warning for each total outside the range that the dice can produce.
    pub fn get_total_warnings(
        &self,
        rules: &Rules,
        totals: &BTreeMap<StudyName, Points>,
    ) -> BTreeMap<StudyName, String> {
        let class_rules = rules.class_rules(&self.classes);
        let forecaster = Forecaster::for_new_character(rules, &class_rules, self.is_npc);
        let levels: Vec<(Level, Choices)> =
            Level::NONE.iter_up_to(self.level).map(|level| (level, self.choices.filter_up_to(level))).collect();
        let build_warning = |(study, points): (&StudyName, &Points)| {
            let dice = levels.iter().filter_map(|(level, choices)| forecaster.get_die(study, *level, choices));
            let (min, max) =
                dice.fold((0, 0), |(min, max), dice| (min + dice.min_roll().value(), max + dice.max_roll().value()));
            let format_message =
                || format!("The dice give {study} {min} to {max} points by level {}, not {points}.", self.level);
            (!(min..=max).contains(&points.get())).then(|| (study.clone(), format_message()))
        };
        totals.iter().filter(|(study, _)| class_rules.curriculum.has_study(study)).filter_map(build_warning).collect()
    }
}
