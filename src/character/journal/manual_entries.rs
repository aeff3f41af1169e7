//! Manually recorded entries: taught points, honour, fame, coins, skills and weapons.

use std::collections::BTreeMap;

use crate::base::{
    Fame, HitPoints, Honour, Money, Points, Result, SkillName, UnknownFields, check_range, limits, text,
};
use crate::character::entry::{
    Coins, ManualChange, ManualOverride, PointsGain, PointsSource, PointsTarget, Proficiency, SkillChange,
};
use crate::character::{CharacterView, Entry};
use crate::rules::{Alignment, Scores};

fn build_change<T: Copy + Into<i64>>(amount: T, reason: &str) -> Result<ManualChange<T>> {
    check_range("The amount", amount, -limits::MAX_AMOUNT..=limits::MAX_AMOUNT)?;
    ensure!(amount.into() != 0, "The amount must not be 0.");
    Ok(ManualChange { amount, reason: reason.trim().to_owned(), session: None, unknown_fields: UnknownFields::new() })
}

impl CharacterView<'_> {
    /// Returns the points held directly in `target`, excluding any inherited from a study.
    pub fn get_direct_points(&self, target: &PointsTarget) -> Points {
        match target {
            PointsTarget::Study(study) => self.state.points(study),
            PointsTarget::Ability(name) => self.state.abilities.get(name).map_or(Points::ZERO, |(points, _)| *points),
        }
    }

    /// Builds an entry for points not gained from level rolls. Only a correction can have negative `points`.
    pub fn build_points_entry(
        &self,
        target: PointsTarget,
        points: Points,
        source: PointsSource,
        teacher: &str,
        should_roll_each_level: bool,
    ) -> Result<Entry> {
        let min = if source == PointsSource::Correction { -self.get_direct_points(&target).get() } else { 1 };
        check_range("Points", points, min..=limits::MAX_AMOUNT)?;
        ensure!(points != Points::ZERO, "The amount must not be 0.");
        Ok(Entry::Points(PointsGain {
            target,
            points,
            source,
            teacher: teacher.trim().to_owned(),
            should_roll_each_level,
            unknown_fields: UnknownFields::new(),
        }))
    }

    /// Returns non-blocking warnings for the wiki's limits on instruction.
    pub fn get_instruction_warnings(
        &self,
        target: &PointsTarget,
        points: Points,
        teacher_points: Option<Points>,
    ) -> Vec<String> {
        let rules = &self.rules.knowledge;
        let new_total = self.get_direct_points(target) + points;
        let required_points = new_total.times(rules.teacher_multiple.into());
        let teacher_warning = teacher_points
            .filter(|actual_points| *actual_points < required_points)
            .map(|actual_points| format!("To bring a pupil to {new_total}, a teacher should have {required_points} points, not {actual_points}."));
        let pupil_warning = (new_total > rules.pupil_limit)
            .then(|| format!("Instruction usually stops at {}, and this reaches {new_total}.", rules.pupil_limit));
        teacher_warning.into_iter().chain(pupil_warning).collect()
    }

    fn check_honour_enabled(&self) -> Result<()> {
        ensure!(self.toggles.honour, "The honour rules are disabled for this file.");
        ensure!(self.is_levelled(), "A non-levelled character has no honour.");
        Ok(())
    }

    /// Builds an entry that changes honour by `amount`.
    pub fn build_honour_entry(&self, amount: Honour, reason: &str) -> Result<Entry> {
        self.check_honour_enabled()?;
        build_change(amount, reason).map(Entry::Honour)
    }

    /// Builds an entry that changes fame by `amount`, in addition to the fame derived from honour.
    pub fn build_fame_entry(&self, amount: Fame, reason: &str) -> Result<Entry> {
        self.check_honour_enabled()?;
        build_change(amount, reason).map(Entry::Fame)
    }

    /// Builds an entry that adds `amount` to the purse. Returns an error if a negative `amount` exceeds the balance.
    pub fn build_coins_entry(&self, amount: Money, reason: &str) -> Result<Entry> {
        let purse = self.state.purse;
        ensure!(amount != Money::ZERO, "The amount must not be 0.");
        ensure!(amount > Money::ZERO || purse + amount >= Money::ZERO, "Not enough money: the purse has {purse}.");
        check_range("The amount", amount.to_gold(), -limits::MAX_AMOUNT..=limits::MAX_AMOUNT)?;
        Ok(Entry::Coins(Coins {
            amount: amount.to_gold(),
            copper: amount.copper_remainder(),
            reason: reason.trim().to_owned(),
            session: None,
            treasury_record_id: None,
            unknown_fields: UnknownFields::new(),
        }))
    }

    /// Builds an entry that changes maximum hit points by `amount`. Damage is tracked separately.
    pub fn build_hit_points_entry(&self, amount: HitPoints, reason: &str) -> Result<Entry> {
        ensure!(self.state.hit_points + amount > HitPoints::ZERO, "Max HP must be at least 1.");
        build_change(amount, reason).map(Entry::HitPoints)
    }

    /// Builds an entry that sets a skill to `percent`, for example one learned before the character was entered. 0
    /// removes the skill.
    pub fn build_skill_entry(&self, name: SkillName, percent: Points) -> Result<Entry> {
        check_range("Skill percentage", percent, 0..=self.rules.training.skill_cap.get())?;
        let gain = percent - self.state.skills.get(&name).copied().unwrap_or_default();
        ensure!(gain != Points::ZERO, "{name} is already at {percent}%.");
        Ok(Entry::Skill(SkillChange { name, gain, unknown_fields: UnknownFields::new() }))
    }

    /// Returns `true` if the next proficiency needs no course: it fills a starting slot, or the training rules are
    /// disabled.
    pub fn has_free_proficiency(&self) -> bool {
        !self.toggles.training
            || self.state.weapons.len() < self.class_rules.weapon_slot_count(self.state.starting_level)
    }

    /// Builds an entry for a proficiency that needs no course.
    pub fn build_proficiency_entry(&self, name: SkillName) -> Result<Entry> {
        self.check_weapon_slot(&name, self.state.level)?;
        ensure!(
            self.has_free_proficiency(),
            "Filling a slot gained in play requires a course, in training or at school."
        );
        Ok(Entry::Weapon(Proficiency {
            name,
            is_specialised: false,
            is_removed: false,
            unknown_fields: UnknownFields::new(),
        }))
    }

    /// Builds an entry for the single weapon specialisation. Returns an error if no class allows it.
    pub fn build_specialisation_entry(&self, name: SkillName) -> Result<Entry> {
        let allowed_classes = self
            .rules
            .classes
            .iter()
            .filter(|(_, class)| class.can_specialise)
            .map(|(class, _)| text::with_article(class));
        ensure!(self.class_rules.can_specialise(), "Only {} may specialise.", text::join(allowed_classes, " or "));
        ensure!(self.state.weapons.contains(&name), "Become proficient with {name} first.");
        if let Some(weapon) = &self.state.specialisation {
            return Err(user_error!("Only one specialisation is allowed, and {weapon} is already specialised."));
        }
        Ok(Entry::Weapon(Proficiency {
            name,
            is_specialised: true,
            is_removed: false,
            unknown_fields: UnknownFields::new(),
        }))
    }

    /// Builds an entry that removes the proficiency `name` and any specialisation in it.
    pub fn build_proficiency_removal(&self, name: SkillName) -> Result<Entry> {
        ensure!(self.state.weapons.contains(&name), "{} is not proficient with {name}.", self.character.display_name());
        Ok(Entry::Weapon(Proficiency {
            name,
            is_specialised: false,
            is_removed: true,
            unknown_fields: UnknownFields::new(),
        }))
    }

    /// Builds an entry that removes the specialisation and retains the proficiency.
    pub fn build_specialisation_removal(&self) -> Result<Entry> {
        let name = self.state.specialisation.clone().ok_or_else(|| user_error!("There is no specialisation."))?;
        Ok(Entry::Weapon(Proficiency {
            name,
            is_specialised: true,
            is_removed: true,
            unknown_fields: UnknownFields::new(),
        }))
    }

    /// Builds a manual override containing only the `scores` and `alignment` that differ from the current state.
    pub fn build_override_entry(&self, scores: Scores, alignment: Alignment) -> Result<Entry> {
        let scores: BTreeMap<_, _> =
            scores.iter().filter(|(ability, score)| *score != self.state.scores[*ability]).collect();
        let alignment = Some(alignment).filter(|alignment| *alignment != self.state.alignment);
        ensure!(!scores.is_empty() || alignment.is_some(), "No scores or alignment have been changed.");
        Ok(Entry::Amended(ManualOverride { scores, alignment, unknown_fields: UnknownFields::new() }))
    }
}
