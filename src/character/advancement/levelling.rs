//! Levelling up.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

use super::courses::CourseRoller;
use crate::base::{Honour, Level, Result, StudyName, UnknownFields, Xp, check_range, limits};
use crate::character::entry::{HitDice, LevelGain};
use crate::character::{CharacterView, TrainingRequest, complete_level_choices};
use crate::dice::{Dice, DiceSource, Roll, RollContext, RollKind, RollRequest, SeededRng};
use crate::rules::{Ability, Choices, Class, LevelChoices};

/// The decisions for a level-up, made before any dice are rolled.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct LevelUpRequest {
    /// `None` if the GM grants the level or the training rules are disabled.
    pub training: Option<TrainingRequest>,
    #[serde(rename = "picks")]
    pub choices: LevelChoices,
    /// New class powers, as free text.
    pub powers: String,
    /// The GM's override for the default honour gain.
    #[serde(rename = "honour")]
    pub honour_override: Option<Honour>,
}

/// The phases of a level-up that roll dice, in execution order.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum LevelUpPhase {
    /// Skill courses, taken before the level increases.
    Courses,
    /// Hit points and knowledge.
    Level,
    Abilities,
    /// Weapon courses, taken after the new level grants its weapon slots.
    WeaponCourses,
}

impl LevelUpRequest {
    /// Returns the phase that `request` belongs to.
    pub fn get_phase(&self, request: &RollRequest) -> LevelUpPhase {
        let skill_course_count: usize = self.training.iter().flat_map(|training| &training.terms).map(Vec::len).sum();
        match request.kind {
            RollKind::Knowledge | RollKind::HitPoints => LevelUpPhase::Level,
            RollKind::Ability | RollKind::AbilityHonour => LevelUpPhase::Abilities,
            RollKind::Course | RollKind::Mastery | RollKind::MasteryHonour | RollKind::Item => {
                if request.index < skill_course_count { LevelUpPhase::Courses } else { LevelUpPhase::WeaponCourses }
            }
        }
    }
}

fn get_hit_dice(class: &Class, level: Level) -> Vec<Dice> {
    if level > class.last_hit_die_level {
        return vec![Dice::flat(class.fixed_hit_points_per_level.into())];
    }
    vec![class.hit_die; if level == Level::FIRST { class.hit_dice_at_level_1.into() } else { 1 }]
}

impl CharacterView<'_> {
    /// Returns the next level, or an error at the level cap.
    pub fn next_level(&self) -> Result<Level> {
        self.check_classes()?;
        let max_level = self.class_rules.max_level();
        ensure!(
            self.state.level < max_level,
            "{} is already at the class’s maximum level, {max_level}.",
            self.character.display_name()
        );
        Ok(self.state.level.next())
    }

    /// Returns the still-valid planned choices for the next level.
    pub fn get_planned_choices(&self) -> LevelChoices {
        self.forecaster().merge_plan(&self.character.plan).get_level(self.state.level.next())
    }

    /// Fills the missing choices in `level_choices`, preferring the studies with the most points.
    pub fn complete_choices(&self, level_choices: LevelChoices, rng: &mut SeededRng) -> LevelChoices {
        let get_points = |study: &StudyName| self.state.points(study);
        complete_level_choices(&self.class_rules.curriculum, &self.state.choices, level_choices, &get_points, rng)
    }

    /// Returns the planned choices for the next level, with missing ones filled automatically.
    pub fn suggest_choices(&self, rng: &mut SeededRng) -> LevelChoices {
        self.complete_choices(self.get_planned_choices(), rng)
    }

    /// Returns the honour gained per level: `honour_override` if set, otherwise the rule's value. Returns 0 if honour
    /// is disabled.
    pub fn get_level_honour(&self, honour_override: Option<Honour>) -> Honour {
        if self.has_honour() { honour_override.unwrap_or(self.rules.honour.gain_per_level) } else { Honour::ZERO }
    }

    /// Iterates over each study and its die at `level`, given `choices`.
    pub(in crate::character) fn iter_knowledge_dice(
        &self,
        level: Level,
        choices: &Choices,
    ) -> impl Iterator<Item = (&StudyName, Dice)> {
        let curriculum = &self.class_rules.curriculum;
        let non_class_studies = self.state.extra_rolled_studies.iter().filter(|study| !curriculum.has_study(study));
        let forecaster = self.forecaster();
        curriculum
            .studies()
            .chain(non_class_studies)
            .filter_map(move |study| Some((study, forecaster.get_die(study, level, choices)?)))
    }

    pub(in crate::character) fn roll_hit_dice(&self, level: Level, honour: i32, dice: &mut dyn DiceSource) -> HitDice {
        let mut rolls: Vec<Vec<Roll>> = Vec::new();
        for (name, class) in &self.class_rules.classes {
            let context = RollContext::new(RollKind::HitPoints, level, name);
            rolls.push(
                get_hit_dice(class, level)
                    .into_iter()
                    .enumerate()
                    .map(|(index, die)| dice.roll(context.with_index(index), die))
                    .collect(),
            );
        }
        if rolls.is_empty() {
            rolls.push(vec![
                dice.roll(RollContext::new(RollKind::HitPoints, level, ""), self.rules.non_levelled.hit_die),
            ]);
        }
        let creation = &self.rules.creation;
        HitDice {
            rolls,
            constitution: self.adjustments().hit_points,
            honour,
            min_per_die: creation.min_hit_points_per_die.into(),
            bonus: if level == Level::FIRST { creation.level_1_hit_point_bonus.into() } else { 0 },
            unknown_fields: UnknownFields::new(),
        }
    }

    /// Rolls the basic gains of a level: hit points, choices and knowledge dice. Used for step 5 of training and for
    /// character creation.
    pub(in crate::character) fn roll_base_level(
        &self,
        level_choices: LevelChoices,
        honour: i32,
        dice: &mut dyn DiceSource,
    ) -> Result<LevelGain> {
        let level = level_choices.level;
        let hit_points = self.roll_hit_dice(level, honour, dice);
        self.class_rules.curriculum.validate_complete(&level_choices, &self.state.choices)?;
        let choices = self.state.choices.with_level(level_choices.clone());
        let knowledge: BTreeMap<StudyName, Roll> = self
            .iter_knowledge_dice(level, &choices)
            .map(|(study, die)| (study.clone(), dice.roll(RollContext::new(RollKind::Knowledge, level, study), die)))
            .collect();
        let xp_raised = (self.class_rules.xp_threshold(level) - self.state.xp).max(Xp::ZERO);
        Ok(LevelGain { knowledge, xp_raised, ..LevelGain::new(level_choices, hit_points) })
    }

    /// Builds the entry for a level gained in play, including any training.
    pub fn roll_level_up(&self, request: &LevelUpRequest, dice: &mut dyn DiceSource) -> Result<LevelGain> {
        let level = self.next_level()?;
        let training_request = request.training.as_ref().filter(|_| self.toggles.training);
        let should_waive_cost = training_request.is_some_and(|training| training.should_waive_cost);
        let mut roller = CourseRoller { level, ..CourseRoller::new(self, dice, should_waive_cost) };
        let mut training = None;
        if let Some(request) = training_request {
            self.check_xp_to_train()?;
            training = Some(roller.roll_training(request)?);
        }

        // The level and its honour gain are applied here, so later rolls use the new band and honour die.
        let honour = self.get_level_honour(request.honour_override);
        check_range("Honour gained per level", honour, 0..=limits::MAX_AMOUNT)?;
        roller.state.honour += honour;
        roller.state.level = level;
        let new_level_view = self.with_state(&roller.state);
        let mut gain = new_level_view.roll_base_level(
            LevelChoices { level, ..request.choices.clone() },
            new_level_view.honour_effects().roll_modifier.into(),
            roller.dice,
        )?;
        for ability in Ability::ALL.into_iter().filter(|_| self.toggles.training) {
            let contexts =
                [RollKind::Ability, RollKind::AbilityHonour].map(|kind| RollContext::new(kind, level, ability.name()));
            if let Some(die) = self.class_rules.ability_die(ability) {
                gain.abilities.insert(ability, new_level_view.roll_with_honour(die, contexts, roller.dice));
            }
        }
        if let Some((training, request)) = training.as_mut().zip(training_request) {
            roller.state.scores = roller.state.compute_adjusted_scores(&gain, 1);
            training.weapon_courses = roller.roll_courses(&request.weapon_courses)?;
        }
        Ok(LevelGain { training, honour, powers: request.powers.trim().to_owned(), ..gain })
    }

    /// Returns an error if the character lacks the XP for the next level.
    pub fn check_xp_to_train(&self) -> Result<()> {
        let (xp, required_xp) = (self.state.xp, self.class_rules.xp_threshold(self.state.level.next()));
        ensure!(
            xp >= required_xp,
            "Training requires {required_xp} XP, and {} has {xp}.",
            self.character.display_name()
        );
        Ok(())
    }
}
