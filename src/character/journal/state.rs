//! Folds entries into a `State`. This module does not read the rules.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

use crate::base::{
    ClassName, Fame, HitPoints, Honour, Level, Money, Points, SageAbilityName, SkillName, StudyName, Xp,
};
use crate::character::entry::{
    Act, Atonement, Course, Entry, LevelGain, Loss, PointsSource, PointsTarget, Proficiency, SchoolTerm,
};
use crate::rules::{Ability, Alignment, AlignmentDirection, Choices, LevelChoices, Scores};

/// Identifies a total that entries can change.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum TotalKind<'a> {
    Xp,
    HitPoints,
    Honour,
    Fame,
    /// The purse, in copper.
    Gold,
    /// An ability score, in hundredths.
    Score(Ability),
    Study(&'a StudyName),
    Ability(&'a SageAbilityName),
    Skill(&'a SkillName),
}

/// A callback that receives each actual change to a total. Used to build breakdowns.
pub(in crate::character) type Observer<'w> = &'w mut dyn FnMut(TotalKind<'_>, i64);

/// An active or lost level, with the scores before and after it.
#[derive(Clone, Debug, PartialEq)]
pub struct LevelRecord {
    pub gain: Arc<LevelGain>,
    scores_before: Scores,
    scores_after: Scores,
}

/// A lost level and the amounts actually removed, which can be less than its gains because totals are clamped to 0.
#[derive(Clone, Debug, PartialEq)]
struct LostLevel {
    record: LevelRecord,
    hit_points: HitPoints,
    studies: BTreeMap<StudyName, Points>,
    scores_before_loss: Scores,
    scores_after_loss: Scores,
}

/// An alignment loss that has not been atoned for.
#[derive(Clone, Debug, PartialEq)]
pub struct UnatonedLoss {
    pub former_alignment: Alignment,
    /// The level before the loss.
    pub level: Level,
    pub xp: Xp,
    pub honour: Honour,
    lost_level: Option<LostLevel>,
}

/// The character state computed by folding a journal.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct State {
    pub classes: Vec<ClassName>,
    pub is_npc: bool,
    pub starting_level: Level,
    pub level: Level,
    pub(in crate::character) scores: Scores,
    pub xp: Xp,
    pub hit_points: HitPoints,
    pub honour: Honour,
    pub fame_gained: Fame,
    pub purse: Money,
    /// The highest session number on any entry.
    pub latest_session: Option<u32>,
    pub choices: Choices,
    /// Shared between snapshots, because most entries do not modify it.
    pub studies: Arc<BTreeMap<StudyName, Points>>,
    /// Studies that roll at each level although the class gives them no die.
    pub extra_rolled_studies: BTreeSet<StudyName>,
    pub abilities: BTreeMap<SageAbilityName, (Points, PointsSource)>,
    pub skills: BTreeMap<SkillName, Points>,
    pub weapons: BTreeSet<SkillName>,
    pub specialisation: Option<SkillName>,
    pub alignment: Alignment,
    pub original_alignment: Alignment,
    pub law_tally: i8,
    pub good_tally: i8,
    /// The recorded active levels, in ascending order.
    pub level_records: Vec<LevelRecord>,
    /// A stack of unatoned losses, with the most recent last.
    pub unatoned_losses: Vec<UnatonedLoss>,
}

/// Adds `$amount` to a total, clamping at 0, and reports the actual change to the observer.
macro_rules! add_clamped {
    ($observer:expr, $total:expr, $slot:expr, $amount:expr) => {{
        let slot = &mut $slot;
        let before = *slot;
        *slot = (before + $amount).max(Default::default());
        $observer($total, (*slot - before).get());
    }};
}

impl State {
    /// Returns the points in `study`.
    pub fn points(&self, study: &StudyName) -> Points {
        self.studies.get(study).copied().unwrap_or_default()
    }

    /// Returns the tally of the axis of `direction`.
    pub fn tally(&self, direction: AlignmentDirection) -> i8 {
        if direction.is_law_axis() { self.law_tally } else { self.good_tally }
    }

    /// Returns the record of the current level. A character entered from paper may have none.
    pub fn latest_level(&self) -> Option<&Arc<LevelGain>> {
        self.level_records.last().map(|record| &record.gain).filter(|gain| gain.level == self.level)
    }

    /// Returns the level that the character would have after atoning.
    pub fn level_after_atonement(&self) -> Level {
        let lost_level = self
            .unatoned_losses
            .last()
            .and_then(|unatoned_loss| unatoned_loss.lost_level.as_ref())
            .map(|lost_level| lost_level.record.gain.level);
        lost_level.filter(|level| *level == self.level.next()).unwrap_or(self.level)
    }

    /// Applies `entry` to the state.
    pub fn apply(&mut self, entry: &Entry) {
        self.apply_with_observer(entry, &mut |_, _| {});
    }

    /// Returns a copy of the state with `entry` applied.
    #[must_use]
    pub fn with_entry(&self, entry: &Entry) -> Self {
        let mut state = self.clone();
        state.apply(entry);
        state
    }

    /// Returns a copy of the state at `level`, to preview a level before its dice are rolled.
    #[must_use]
    pub fn with_level(&self, level: Level) -> Self {
        Self { level, ..self.clone() }
    }

    /// Returns the state just before the courses of `terms[term_index]`, with that term's payment applied.
    #[must_use]
    pub fn compute_state_before_courses(&self, terms: &[SchoolTerm], term_index: usize) -> Self {
        let mut state = self.clone();
        for term in terms.iter().take(term_index) {
            state.apply_term(term, &mut |_, _| {});
        }
        if let Some(term) = terms.get(term_index) {
            state.apply_term_payment(term, &mut |_, _| {});
        }
        state
    }

    pub(in crate::character) fn apply_with_observer(&mut self, entry: &Entry, observer: Observer<'_>) {
        self.latest_session = self.latest_session.max(entry.session().map(|session| session.number));
        match entry {
            Entry::Created(created) => {
                self.classes.clone_from(&created.classes);
                (self.is_npc, self.starting_level, self.scores) = (created.is_npc, created.level, created.scores);
                (self.alignment, self.original_alignment) = (created.alignment, created.alignment);
                for (ability, score) in self.scores.iter() {
                    observer(TotalKind::Score(ability), score.to_hundredths());
                }
                add_clamped!(observer, TotalKind::Honour, self.honour, created.honour);
            }
            Entry::Paper(totals) => {
                (self.level, self.choices) = (totals.level, totals.choices.clone());
                add_clamped!(observer, TotalKind::Xp, self.xp, totals.xp);
                add_clamped!(observer, TotalKind::HitPoints, self.hit_points, totals.hit_points);
                for (study, points) in &totals.studies {
                    self.add_study_points(study, *points, observer);
                }
            }
            Entry::Level(gain) => self.apply_level_gain(gain, observer),
            Entry::Points(gain) => match &gain.target {
                PointsTarget::Study(study) => {
                    self.add_study_points(study, gain.points, observer);
                    if gain.should_roll_each_level {
                        self.extra_rolled_studies.insert(study.clone());
                    }
                }
                PointsTarget::Ability(name) => {
                    let ability_entry = self.abilities.entry(name.clone()).or_insert((Points::ZERO, gain.source));
                    add_clamped!(observer, TotalKind::Ability(name), ability_entry.0, gain.points);
                }
            },
            Entry::Award(award) => add_clamped!(observer, TotalKind::Xp, self.xp, award.gained),
            Entry::Honour(change) => add_clamped!(observer, TotalKind::Honour, self.honour, change.amount),
            Entry::Fame(change) => {
                let previous_value = self.fame_gained;
                self.fame_gained += change.amount;
                observer(TotalKind::Fame, (self.fame_gained - previous_value).get());
            }
            Entry::Coins(coins) => self.add_coins(coins.to_money(), observer),
            Entry::Items(transaction) => self.add_coins(transaction.to_money(), observer),
            Entry::HitPoints(change) => add_clamped!(observer, TotalKind::HitPoints, self.hit_points, change.amount),
            Entry::School(school) => {
                add_clamped!(observer, TotalKind::Xp, self.xp, -school.xp_traded);
                self.apply_term(&school.term, observer);
            }
            Entry::Skill(change) => self.add_skill_points(&change.name, change.gain, observer),
            Entry::Weapon(weapon) => self.apply_proficiency(weapon),
            Entry::Amended(manual_override) => {
                let mut scores = self.scores;
                for (ability, score) in &manual_override.scores {
                    scores[*ability] = *score;
                }
                self.set_scores(scores, observer);
                self.alignment = manual_override.alignment.unwrap_or(self.alignment);
                if self.unatoned_losses.is_empty() {
                    self.original_alignment = manual_override.alignment.unwrap_or(self.original_alignment);
                }
            }
            Entry::Act(act) => self.apply_act(act, observer),
            Entry::Atonement(atonement) => self.apply_atonement(atonement, observer),
        }
    }

    fn apply_proficiency(&mut self, weapon: &Proficiency) {
        if weapon.is_removed {
            if self.specialisation.as_ref() == Some(&weapon.name) {
                self.specialisation = None;
            }
            if !weapon.is_specialised {
                self.weapons.remove(&weapon.name);
            }
        } else {
            self.weapons.insert(weapon.name.clone());
            if weapon.is_specialised {
                self.specialisation = Some(weapon.name.clone());
            }
        }
    }

    fn add_study_points(&mut self, study: &StudyName, points: Points, observer: Observer<'_>) {
        let studies = Arc::make_mut(&mut self.studies);
        // Most studies are present, and `entry` would clone the name, which is an atomic operation.
        let total = match studies.get_mut(study) {
            Some(total) => total,
            None => studies.entry(study.clone()).or_default(),
        };
        add_clamped!(observer, TotalKind::Study(study), *total, points);
    }

    fn add_skill_points(&mut self, skill: &SkillName, gain: Points, observer: Observer<'_>) {
        add_clamped!(observer, TotalKind::Skill(skill), *self.skills.entry(skill.clone()).or_default(), gain);
        if self.skills.get(skill) == Some(&Points::ZERO) {
            self.skills.remove(skill);
        }
    }

    /// Adds `amount` without clamping, so that a correction that overspends can be detected and rejected.
    fn add_coins(&mut self, amount: Money, observer: Observer<'_>) {
        let previous_value = self.purse;
        self.purse += amount;
        observer(TotalKind::Gold, (self.purse - previous_value).get());
    }

    fn set_scores(&mut self, scores: Scores, observer: Observer<'_>) {
        for (ability, score) in scores.iter().filter(|(ability, score)| *score != self.scores[*ability]) {
            observer(TotalKind::Score(ability), score.to_hundredths() - self.scores[ability].to_hundredths());
        }
        self.scores = scores;
    }

    /// Applies the payment and honour cost of `term`, excluding its courses.
    pub(in crate::character) fn apply_term_payment(&mut self, term: &SchoolTerm, observer: Observer<'_>) {
        self.add_coins(-term.payment.amount_paid(), observer);
        add_clamped!(observer, TotalKind::Honour, self.honour, -term.honour_lost);
    }

    fn apply_term(&mut self, term: &SchoolTerm, observer: Observer<'_>) {
        self.apply_term_payment(term, observer);
        for course in &term.courses {
            self.apply_course(course, observer);
        }
    }

    pub(in crate::character) fn apply_course(&mut self, course: &Course, observer: Observer<'_>) {
        self.add_coins(-course.payment.amount_paid(), observer);
        add_clamped!(observer, TotalKind::Honour, self.honour, -course.honour_lost);
        match (course.is_passed, course.is_weapon) {
            (true, true) => {
                self.weapons.insert(course.name.clone());
            }
            (true, false) => self.add_skill_points(&course.name, course.gain, observer),
            (false, _) => {}
        }
    }

    fn apply_level_gain(&mut self, gain: &Arc<LevelGain>, observer: Observer<'_>) {
        let training = gain.training.iter();
        for term in training.clone().flat_map(|training| &training.terms) {
            self.apply_term(term, observer);
        }
        add_clamped!(observer, TotalKind::Xp, self.xp, gain.xp_raised);
        add_clamped!(observer, TotalKind::Honour, self.honour, gain.honour);
        self.grant_level(
            LevelRecord {
                gain: gain.clone(),
                scores_before: self.scores,
                scores_after: self.compute_adjusted_scores(gain, 1),
            },
            observer,
        );
        for course in training.flat_map(|training| &training.weapon_courses) {
            self.apply_course(course, observer);
        }
    }

    pub(in crate::character) fn compute_adjusted_scores(&self, gain: &LevelGain, sign: i64) -> Scores {
        let mut scores = self.scores;
        for (ability, roll) in &gain.abilities {
            scores[*ability] = scores[*ability].add_hundredths(sign * roll.total());
        }
        scores
    }

    /// Applies the difference between `from` and `to` to the current scores.
    fn apply_score_delta(&mut self, from: Scores, to: Scores, observer: Observer<'_>) {
        let mut scores = self.scores;
        for (ability, score) in self.scores.iter() {
            scores[ability] = score.apply_delta(from[ability], to[ability]);
        }
        self.set_scores(scores, observer);
    }

    /// Adds the hit points and knowledge of `gain`, or subtracts them if `sign` is −1.
    fn apply_level_totals(&mut self, gain: &LevelGain, sign: i64, observer: Observer<'_>) {
        add_clamped!(observer, TotalKind::HitPoints, self.hit_points, gain.hit_points.total().times(sign));
        for (study, roll) in &gain.knowledge {
            self.add_study_points(study, Points::new(sign * roll.value()), observer);
        }
    }

    fn push_level_record(&mut self, record: LevelRecord) {
        self.level = record.gain.level;
        self.choices.set_level(record.gain.to_choices());
        self.level_records.push(record);
    }

    fn grant_level(&mut self, record: LevelRecord, observer: Observer<'_>) {
        self.apply_score_delta(record.scores_before, record.scores_after, observer);
        self.apply_level_totals(&record.gain, 1, observer);
        self.push_level_record(record);
    }

    fn restore_level(&mut self, lost_level: LostLevel, observer: Observer<'_>) {
        self.apply_score_delta(lost_level.scores_after_loss, lost_level.scores_before_loss, observer);
        add_clamped!(observer, TotalKind::HitPoints, self.hit_points, lost_level.hit_points);
        for (study, points) in &lost_level.studies {
            self.add_study_points(study, *points, observer);
        }
        self.push_level_record(lost_level.record);
    }

    fn remove_level(&mut self, loss: &Loss, observer: Observer<'_>) -> Option<LostLevel> {
        if !loss.is_level_lost {
            return None;
        }
        let record = if self.latest_level().is_some() {
            self.level_records.pop()?
        } else {
            let gain = loss.estimate.clone()?;
            LevelRecord { scores_before: self.compute_adjusted_scores(&gain, -1), scores_after: self.scores, gain }
        };
        let (scores_before_loss, hit_points, studies) = (self.scores, self.hit_points, self.studies.clone());
        self.apply_score_delta(record.scores_after, record.scores_before, observer);
        self.apply_level_totals(&record.gain, -1, observer);
        self.choices.set_level(LevelChoices::new(self.level));
        self.level = self.level.previous();
        let compute_points_removed =
            |study: &StudyName| (study.clone(), studies.get(study).copied().unwrap_or_default() - self.points(study));
        Some(LostLevel {
            hit_points: hit_points - self.hit_points,
            studies: record.gain.knowledge.keys().map(compute_points_removed).collect(),
            scores_before_loss,
            scores_after_loss: self.scores,
            record,
        })
    }

    fn apply_act(&mut self, act: &Act, observer: Observer<'_>) {
        if act.direction.is_law_axis() {
            self.law_tally = act.tally;
        } else {
            self.good_tally = act.tally;
        }
        if let Some(loss) = &act.loss {
            let (level, honour) = (self.level, loss.honour.min(self.honour));
            add_clamped!(observer, TotalKind::Xp, self.xp, -loss.xp);
            add_clamped!(observer, TotalKind::Honour, self.honour, -loss.honour);
            let lost_level = self.remove_level(loss, observer);
            self.unatoned_losses.push(UnatonedLoss {
                former_alignment: self.alignment,
                level,
                xp: loss.xp,
                honour,
                lost_level,
            });
        }
        self.alignment = act.shift.unwrap_or(self.alignment);
    }

    fn apply_atonement(&mut self, atonement: &Atonement, observer: Observer<'_>) {
        let should_restore_level = self.level_after_atonement() > self.level;
        let Some(unatoned_loss) = self.unatoned_losses.pop() else { return };
        self.add_coins(
            -atonement.sacrifice.as_ref().map_or(Money::ZERO, |sacrifice| sacrifice.amount_paid()),
            observer,
        );
        add_clamped!(observer, TotalKind::Xp, self.xp, atonement.xp);
        add_clamped!(observer, TotalKind::Honour, self.honour, unatoned_loss.honour);
        match unatoned_loss.lost_level.filter(|_| should_restore_level) {
            Some(lost_level) if atonement.should_restore_exact => self.restore_level(lost_level, observer),
            Some(lost_level) => self.grant_level(lost_level.record, observer),
            None => {}
        }
    }
}
