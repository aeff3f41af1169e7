//! The rolls made during play. Results are not recorded in the journal.

use super::{Attack, CharacterView, SavingThrow, StatValue};
use crate::base::{SkillName, text};
use crate::dice::{Dice, DiceExpression, DieFace, FaceRecorder, Roll, SeededRng};
use crate::rules::{Ability, SpellRoll, Stat};

const SITUATIONAL_LABEL: &str = "situational";

/// The result of one roll, with its explanation.
#[derive(Clone, Debug, PartialEq)]
pub struct RollReport {
    pub faces: Vec<DieFace>,
    pub total: i64,
    /// What was rolled and how it turned out: `Long sword hits AC 3`.
    pub verdict: String,
    /// How the total and the verdict were reached: `14 on d20, +2 Strength`.
    pub explanation: String,
}

/// The size of a foe, which selects a weapon's damage dice.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum FoeSize {
    #[default]
    Ordinary,
    Large,
}

impl Attack {
    /// Returns the damage dice against a foe of `size`.
    pub fn get_damage_dice(&self, size: FoeSize) -> Dice {
        match size {
            FoeSize::Ordinary => self.damage_dice,
            FoeSize::Large => self.damage_dice_large,
        }
    }
}

/// Makes one roll for a character.
pub struct CharacterRoller<'a> {
    view: &'a CharacterView<'a>,
    recorder: FaceRecorder<'a>,
    situational_modifier: i64,
}

/// Formats as `14 on d20, +2 Strength`.
fn format_terms(roll: Roll, bonus: &StatValue) -> String {
    text::join([roll.to_string(), bonus.format_as_modifiers()].into_iter().filter(|part| !part.is_empty()), ", ")
}

impl<'a> CharacterRoller<'a> {
    /// Creates a roller that adds `situational_modifier` to the total or, for a roll-under check, to the target.
    pub fn new(view: &'a CharacterView<'a>, rng: &'a mut SeededRng, situational_modifier: i64) -> Self {
        Self { view, recorder: FaceRecorder::new(rng), situational_modifier }
    }

    fn add_situational_term(&self, mut stat_value: StatValue) -> StatValue {
        stat_value.add_term(SITUATIONAL_LABEL, self.situational_modifier);
        stat_value
    }

    /// Rolls `dice` and adds `bonus` and the situational modifier. Returns the total and its explanation.
    fn roll_with_bonus(&mut self, dice: Dice, bonus: StatValue) -> (i64, String) {
        let (roll, bonus) = (self.recorder.roll_dice(dice), self.add_situational_term(bonus));
        (roll.value() + bonus.value, format_terms(roll, &bonus))
    }

    fn into_report(self, total: i64, verdict: String, explanation: String) -> RollReport {
        RollReport { faces: self.recorder.faces, total, verdict, explanation }
    }

    /// Rolls to hit, and reports the lowest AC that the roll hits.
    pub fn roll_attack(mut self, attack: &Attack) -> RollReport {
        let (total, explanation) = self.roll_with_bonus(Dice::D20, attack.to_hit.clone());
        let lowest_ac_hit = self.view.thac0().value - total;
        let verdict = if lowest_ac_hit > self.view.rules.adventuring.unarmoured_ac.into() {
            format!("{} misses", attack.title())
        } else {
            format!("{} hits AC {}", attack.title(), text::format_number(lowest_ac_hit))
        };
        let verdict = match attack.get_spent_ammunition() {
            Some(ammunition) if ammunition.count == 0 => format!("No {} left! {verdict}", ammunition.name),
            Some(ammunition) if ammunition.count == 1 => format!("{verdict}, with your last shot"),
            _ => verdict,
        };
        self.into_report(total, verdict, explanation)
    }

    /// Rolls the damage of `attack`, which is at least the rules' minimum.
    pub fn roll_damage(mut self, attack: &Attack, size: FoeSize) -> RollReport {
        let (sum, mut explanation) = self.roll_with_bonus(attack.get_damage_dice(size), attack.damage_bonus.clone());
        let min_damage = i64::from(self.view.rules.adventuring.min_damage);
        if sum < min_damage {
            explanation = format!("{explanation}; a hit deals at least {min_damage}");
        }
        let foe = if size == FoeSize::Large { " to a large foe" } else { "" };
        self.into_report(sum.max(min_damage), format!("{}: damage{foe}", attack.title()), explanation)
    }

    /// Rolls a save, which succeeds if the total is at least its target.
    pub fn roll_save(mut self, save: &SavingThrow) -> RollReport {
        let (total, terms) = self.roll_with_bonus(Dice::D20, StatValue::default());
        let outcome = if total >= save.target.value { "saved" } else { "failed" };
        let explanation = format!("{terms}, needing {}: {}", save.target, save.target.format_breakdown());
        self.into_report(total, format!("{}: {outcome}", save.save.label()), explanation)
    }

    fn roll_under(mut self, name: &str, dice: Dice, target: i64) -> RollReport {
        let (roll, target) =
            (self.recorder.roll_dice(dice), self.add_situational_term(StatValue::from_base(name, target)));
        let outcome = if roll.value() <= target.value { "passed" } else { "failed" };
        let breakdown = if target.terms.len() > 1 { format!(": {}", target.format_breakdown()) } else { String::new() };
        let explanation = format!("{roll}, needing {target} or less{breakdown}");
        self.into_report(roll.value(), format!("{name}: {outcome}"), explanation)
    }

    /// Rolls an ability check, which passes on a d20 at or under the score.
    pub fn roll_ability_check(self, ability: Ability) -> RollReport {
        let score = self.view.current_scores()[ability].base();
        self.roll_under(ability.name(), Dice::D20, score)
    }

    /// Rolls a check of `skill`, which passes on a d100 at or under its percentage.
    pub fn roll_skill(self, skill: &SkillName) -> RollReport {
        let percent = self.view.state.skills.get(skill).map_or(0, |percent| percent.get());
        self.roll_under(skill, Dice::D100, percent)
    }

    /// Rolls initiative for the character's side.
    pub fn roll_initiative(mut self) -> RollReport {
        let (total, terms) = self.roll_with_bonus(self.view.rules.adventuring.initiative_die, StatValue::default());
        self.into_report(total, "Initiative".to_owned(), format!("{terms}; the lower side acts first"))
    }

    /// Rolls surprise for the character's side. A side that is surprised loses as many segments as it rolled.
    pub fn roll_surprise(mut self) -> RollReport {
        let rules = &self.view.rules.adventuring;
        let base_threshold = StatValue::from_base("usually", rules.surprise_threshold);
        let threshold = self.view.collect_modifiers().apply_to(base_threshold, &[Stat::Surprise]);
        let (total, terms) = self.roll_with_bonus(rules.surprise_die, StatValue::default());
        let verdict = if total <= threshold.value {
            format!("Surprised for {}", text::format_plural(total.max(1), "segment"))
        } else {
            "Not surprised".to_owned()
        };
        self.into_report(total, verdict, format!("{terms}; surprised on {threshold} or less"))
    }

    /// Rolls the dice of the spell `name`, once for each missile or target.
    pub fn roll_spell(mut self, name: &str, roll: &SpellRoll) -> RollReport {
        let values: Vec<i64> = (0..roll.count).map(|_| self.recorder.roll_dice(roll.dice).value()).collect();
        let bonus = self.add_situational_term(StatValue::default());
        let total = values.iter().sum::<i64>() + bonus.value;
        let terms = [format!("{} on {roll}", text::join(values, " + ")), bonus.format_as_modifiers()];
        let explanation = text::join(terms.into_iter().filter(|part| !part.is_empty()), ", ");

        let verdict = if roll.label.is_empty() { name.to_owned() } else { format!("{name}: {}", roll.label) };
        self.into_report(total, verdict, explanation)
    }

    /// Rolls a typed expression.
    pub fn roll_expression(mut self, expression: &DiceExpression) -> RollReport {
        let (sum, bonus) = (expression.roll(&mut self.recorder), self.add_situational_term(StatValue::default()));
        self.into_report(sum + bonus.value, expression.to_string(), bonus.format_as_modifiers())
    }
}
