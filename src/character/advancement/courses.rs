//! Schools and courses: during level training, between levels, and self-taught.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

use crate::base::{Gold, Honour, Level, Points, Result, SkillName, UnknownFields, Xp, check_range, limits, text};
use crate::character::entry::{Course, ModifiedRoll, School, SchoolTerm, Training};
use crate::character::{CharacterView, State};
use crate::dice::{Dice, DiceSource, Probability, RollContext, RollKind};
use crate::rules::Skill;

/// A request to take one course.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum CourseRequest {
    Skill(SkillName),
    Weapon { name: SkillName, fee: Gold, difficulty: i16 },
}

impl CourseRequest {
    /// Returns the name of the skill or weapon.
    pub fn name(&self) -> &SkillName {
        let (Self::Skill(name) | Self::Weapon { name, .. }) = self;
        name
    }
}

/// A request to train for the next level.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct TrainingRequest {
    pub rating: i64,
    pub school: String,
    /// Whether the GM waives any payment that exceeds the purse.
    #[serde(rename = "waive")]
    pub should_waive_cost: bool,
    /// The courses of each term: first the weeks set by `rating`, then each extra week.
    #[serde(rename = "stays")]
    pub terms: Vec<Vec<CourseRequest>>,
    pub weapon_courses: Vec<CourseRequest>,
}

impl Default for TrainingRequest {
    fn default() -> Self {
        Self {
            rating: 1,
            school: String::new(),
            should_waive_cost: false,
            terms: vec![Vec::new()],
            weapon_courses: Vec::new(),
        }
    }
}

/// A request for a week of school or self-teaching between levels.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct SchoolRequest {
    pub school: String,
    #[serde(rename = "self_taught")]
    pub is_self_taught: bool,
    #[serde(rename = "waive")]
    pub should_waive_cost: bool,
    pub courses: Vec<CourseRequest>,
}

/// Rolls courses sequentially on a copy of the state, because each can change the purse and honour used by the next.
pub(in crate::character) struct CourseRoller<'a, 'd> {
    pub view: &'a CharacterView<'a>,
    pub state: State,
    pub dice: &'d mut dyn DiceSource,
    pub should_waive_cost: bool,
    /// The level used in roll contexts and for weapon slot limits.
    pub level: Level,
    /// The number of courses rolled so far.
    pub course_count: usize,
    /// During a correction, the skill values originally recorded at this point in the journal.
    pub recorded_skills: Option<BTreeMap<SkillName, Points>>,
}

impl<'a, 'd> CourseRoller<'a, 'd> {
    /// Creates a roller for new courses.
    pub fn new(view: &'a CharacterView<'a>, dice: &'d mut dyn DiceSource, should_waive_cost: bool) -> Self {
        Self {
            view,
            state: view.state.clone(),
            dice,
            should_waive_cost,
            level: view.state.level,
            course_count: 0,
            recorded_skills: None,
        }
    }

    /// Creates a roller that replays recorded courses. `recorded_skills` are the values from which they
    /// originally started.
    pub fn for_correction(
        view: &'a CharacterView<'a>,
        recorded_skills: &BTreeMap<SkillName, Points>,
        dice: &'d mut dyn DiceSource,
    ) -> Self {
        Self { recorded_skills: Some(recorded_skills.clone()), ..Self::new(view, dice, false) }
    }

    /// Pays for `weeks` weeks of school, then rolls `requests`. Returns an error if there are more than `max_courses`.
    pub fn roll_term(
        &mut self,
        weeks: i64,
        honour_lost: Honour,
        max_courses: u8,
        requests: &[CourseRequest],
    ) -> Result<SchoolTerm> {
        ensure!(
            requests.len() <= max_courses.into(),
            "The maximum for this period is {}.",
            text::format_plural(max_courses, "course")
        );
        let current_view = self.view.with_state(&self.state);
        let mut term = SchoolTerm {
            payment: current_view.build_payment(
                "The school",
                current_view.compute_school_cost(weeks),
                self.should_waive_cost,
            )?,
            honour_lost: if current_view.has_honour() { honour_lost } else { Honour::ZERO },
            courses: Vec::new(),
            unknown_fields: UnknownFields::new(),
        };
        self.state.apply_term_payment(&term, &mut |_, _| {});
        term.courses = self.roll_courses(requests)?;
        Ok(term)
    }

    /// Pays for and rolls each course in `requests`, in order.
    pub fn roll_courses(&mut self, requests: &[CourseRequest]) -> Result<Vec<Course>> {
        requests.iter().map(|request| self.roll_course(request)).collect()
    }

    fn roll_course(&mut self, request: &CourseRequest) -> Result<Course> {
        let current_view = self.view.with_state(&self.state);
        let name = request.name();
        let (fee, chance) = current_view.compute_fee_and_target(request)?;
        let is_weapon = matches!(request, CourseRequest::Weapon { .. });
        if is_weapon {
            current_view.check_weapon_slot(name, self.level)?;
        } else {
            let cap = current_view.rules.training.skill_cap;
            ensure!(
                current_view.state.skills.get(name).is_none_or(|skill| *skill < cap),
                "{name} is already at the skill cap of {cap}%."
            );
        }
        let unrolled_course = Course {
            name: name.clone(),
            payment: current_view.build_payment(&format!("The {name} course"), fee, self.should_waive_cost)?,
            chance,
            is_passed: true,
            is_weapon,
            roll: (!current_view.class_rules.can_auto_pass_courses()).then(|| Dice::D100.max_roll()),
            mastery: None,
            gain: Points::ZERO,
            honour_lost: Honour::ZERO,
            unknown_fields: UnknownFields::new(),
        };
        Ok(self.resolve_course(&unrolled_course))
    }

    /// Rolls `course`, whose fee and pass chance are already set.
    ///
    /// During a correction, the recorded faces are the defaults, and the gain and cost are recomputed only if their
    /// inputs changed. A later rule change therefore does not alter a recorded course.
    pub fn resolve_course(&mut self, course: &Course) -> Course {
        let is_correction = self.recorded_skills.is_some();
        let current_view = self.view.with_state(&self.state);
        let make_context = |kind| RollContext::new(kind, self.level, &course.name).with_index(self.course_count);
        let roll = course.roll.map(|roll| {
            self.dice.roll(make_context(RollKind::Course).with_previous(is_correction.then_some(roll)), roll.dice())
        });
        let is_passed = roll.is_none_or(|roll| roll.value() <= course.chance.into());
        // A recorded course keeps its skill even if suggestions have since been disabled.
        let skill =
            current_view.rules.get_skill(&course.name, true).filter(|_| !course.is_weapon).map(|entry| entry.skill);
        let contexts = [make_context(RollKind::Mastery), make_context(RollKind::MasteryHonour)];
        let mastery = match &course.mastery {
            _ if !is_passed => None,
            Some(previous) => Some(previous.reroll(contexts, self.dice)),
            None => skill.map(|skill| current_view.roll_with_honour(skill.mastery_die, contexts, self.dice)),
        };
        let mut resolved_course = Course { is_passed, roll, mastery, ..course.clone() };

        let mut should_keep_gain = false;
        if let Some(recorded_skills) = &mut self.recorded_skills {
            let has_same_start = recorded_skills.get(&course.name) == current_view.state.skills.get(&course.name);
            should_keep_gain = has_same_start
                && (resolved_course.is_passed, &resolved_course.mastery) == (course.is_passed, &course.mastery);
            // The next course in this entry originally started from this course's result.
            if course.gain != Points::ZERO {
                *recorded_skills.entry(course.name.clone()).or_default() += course.gain;
            }
        }
        if !should_keep_gain {
            resolved_course.gain = resolved_course
                .mastery
                .as_ref()
                .map_or(Points::ZERO, |roll| current_view.compute_skill_gain(&course.name, skill, roll));
        }
        if !is_correction || is_passed != course.is_passed {
            resolved_course.honour_lost = if is_passed || !current_view.has_honour() {
                Honour::ZERO
            } else {
                current_view.rules.training.honour_cost_per_failure
            };
        }
        self.state.apply_course(&resolved_course, &mut |_, _| {});
        self.course_count += 1;
        resolved_course
    }

    /// Performs steps 1 to 4 of training.
    pub fn roll_training(&mut self, request: &TrainingRequest) -> Result<Training> {
        let rules = &self.view.rules.training;
        check_range("The rating", request.rating, 1..=rules.max_rating.into())?;
        let mut terms = vec![self.roll_term(
            request.rating,
            Honour::ZERO,
            rules.max_training_courses,
            request.terms.first().map_or(&[], Vec::as_slice),
        )?];
        for week in request.terms.iter().skip(1) {
            terms.push(self.roll_term(1, rules.honour_cost_per_week, rules.courses_per_week, week)?);
        }
        let school = request.school.trim().to_owned();
        Ok(Training {
            rating: request.rating as u8,
            school,
            terms,
            weapon_courses: Vec::new(),
            unknown_fields: UnknownFields::new(),
        })
    }
}

impl ModifiedRoll {
    pub(in crate::character) fn reroll(
        &self,
        [die_context, honour_context]: [RollContext<'_>; 2],
        dice: &mut dyn DiceSource,
    ) -> Self {
        let roll = dice.roll(die_context.with_previous(Some(self.roll)), self.roll.dice());
        let honour_die = self
            .honour_die
            .map(|previous_roll| dice.roll(honour_context.with_previous(Some(previous_roll)), previous_roll.dice()));
        Self { roll, honour_die, ..self.clone() }
    }
}

impl CharacterView<'_> {
    pub(in crate::character) fn roll_with_honour(
        &self,
        die: Dice,
        contexts: [RollContext<'_>; 2],
        dice: &mut dyn DiceSource,
    ) -> ModifiedRoll {
        ModifiedRoll {
            roll: dice.roll(contexts[0], die),
            honour_die: self.honour_die().map(|honour_die| dice.roll(contexts[1], honour_die)),
            modifier: self.honour_effects().roll_modifier.into(),
            unknown_fields: UnknownFields::new(),
        }
    }

    /// Returns the points that a passed course adds. A new skill starts at its ability score, and the result is clamped
    /// to the skill cap.
    fn compute_skill_gain(&self, name: &SkillName, skill: Option<&Skill>, mastery: &ModifiedRoll) -> Points {
        let current_points = self.state.skills.get(name).copied();
        let initial_points = skill.map(|skill| Points::new(self.state.scores[skill.ability].base()));
        let start = current_points.or(initial_points).unwrap_or_default();
        let cap = self.rules.training.skill_cap.max(start);
        (start + Points::new(mastery.total())).min(cap) - current_points.unwrap_or_default()
    }

    /// Returns the cost of `weeks` weeks, including the honour discount or surcharge.
    pub fn compute_school_cost(&self, weeks: i64) -> Gold {
        self.rules
            .training
            .weekly_cost
            .times(weeks)
            .percent(100 + i32::from(self.honour_effects().cost_percent))
            .max(Gold::ZERO)
    }

    /// Returns the course's fee and the maximum d100 roll that passes.
    pub fn compute_fee_and_target(&self, request: &CourseRequest) -> Result<(Gold, i32)> {
        let (fee, difficulty) = match request {
            CourseRequest::Weapon { fee, difficulty, .. } => (*fee, *difficulty),
            CourseRequest::Skill(name) => {
                let entry = self.rules.get_skill(name, self.toggles.suggestions);
                let skill = entry.ok_or_else(|| user_error!("Unknown skill “{name}”."))?.skill;
                (skill.fee, skill.difficulty)
            }
        };
        check_range("A fee", fee, 0..=limits::MAX_AMOUNT)?;
        let learning = self.adjustments().learning;
        Ok((fee, learning + i32::from(difficulty) + i32::from(self.honour_effects().roll_modifier)))
    }

    /// Returns the probability of passing a course that requires `target` or less on d100.
    pub fn compute_pass_probability(&self, target: i32) -> Probability {
        match target {
            _ if self.class_rules.can_auto_pass_courses() => Probability::CERTAIN,
            100.. => Probability::CERTAIN,
            ..=0 => Probability::IMPOSSIBLE,
            _ => Probability::new_uncertain(f64::from(target) / 100.0),
        }
    }

    pub(in crate::character) fn check_weapon_slot(&self, weapon: &SkillName, level: Level) -> Result<()> {
        let is_proficient = self
            .state
            .weapons
            .iter()
            .any(|is_proficient| text::normalise_name(is_proficient) == text::normalise_name(weapon));
        ensure!(!is_proficient, "{} is already proficient with {weapon}.", self.character.display_name());
        let slot_count = self.class_rules.weapon_slot_count(level);
        ensure!(
            self.state.weapons.len() < slot_count,
            "No free weapon slot: the maximum at level {level} is {slot_count}."
        );
        Ok(())
    }

    /// Returns the XP cost of a week of school. At the level cap, it uses the XP interval of the last level.
    pub fn compute_trade_in_xp(&self) -> Xp {
        let level = self.state.level.min(self.class_rules.max_level().previous());
        let xp_interval = self.class_rules.xp_threshold(level.next()) - self.class_rules.xp_threshold(level);
        // Level 1 starts at 0 and later levels at a round number plus 1, so the first interval is 1 too large; rounding
        // down removes it.
        xp_interval.percent(self.rules.training.trade_in_percent.into())
    }

    /// Returns `true` if known skills can be improved without a school at the current level.
    pub fn can_self_teach(&self) -> bool {
        self.class_rules.self_taught_min_level().is_some_and(|min_level| self.state.level >= min_level)
    }

    /// Builds the entry for a week of school or self-teaching between levels.
    pub fn build_school_entry(&self, request: &SchoolRequest, dice: &mut dyn DiceSource) -> Result<School> {
        self.check_classes()?;
        ensure!(self.toggles.training, "The training rules are disabled for this file.");
        let (State { level, xp, skills, .. }, rules) = (self.state, &self.rules.training);
        let mut roller = CourseRoller::new(self, dice, request.should_waive_cost);
        let mut xp_traded = Xp::ZERO;
        let term = if request.is_self_taught {
            let min_level = self.class_rules.self_taught_min_level().unwrap_or_default();
            ensure!(self.can_self_teach(), "Self-teaching requires level {min_level}.");
            for course in &request.courses {
                let is_known_skill = matches!(course, CourseRequest::Skill(name) if skills.contains_key(name));
                ensure!(is_known_skill, "Only a known skill can be self-taught, and {} is not one.", course.name());
            }
            roller.roll_term(0, Honour::ZERO, rules.courses_per_week, &request.courses)?
        } else {
            xp_traded = self.compute_trade_in_xp();
            let level_min_xp = self.class_rules.xp_threshold(*level);
            ensure!(
                *xp - xp_traded >= level_min_xp,
                "A week costs {xp_traded} XP, which would take {xp} XP below the level {level} minimum of {level_min_xp}."
            );
            roller.roll_term(1, rules.honour_cost_per_week, rules.courses_per_week, &request.courses)?
        };
        ensure!(!term.courses.is_empty(), "Add at least one course.");
        let school = if request.is_self_taught { String::new() } else { request.school.trim().to_owned() };
        Ok(School {
            term,
            school,
            xp_traded,
            is_self_taught: request.is_self_taught,
            unknown_fields: UnknownFields::new(),
        })
    }
}
