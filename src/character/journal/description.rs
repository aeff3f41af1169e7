//! Human-readable descriptions of journal entries, detailed enough for a GM to audit.

use crate::base::{Honour, Level, Xp, text};
use crate::character::Entry;
use crate::character::entry::{
    Act, Atonement, Award, Course, HitDice, LevelGain, ModifiedRoll, Payment, SchoolTerm, SessionLabel,
};
use crate::rules::{Ability, ClassRules, LevelChoices, Score};

/// A category for filtering the journal.
#[derive(Clone, Copy, Debug, PartialEq, Eq, strum::EnumIter, strum::IntoStaticStr)]
pub enum EntryCategory {
    Levels,
    Knowledge,
    Experience,
    Training,
    Honour,
    Alignment,
    Coins,
    Items,
}

/// The full description of an entry.
#[derive(Clone, Debug, PartialEq)]
pub struct EntryDescription {
    pub heading: String,
    pub lines: Vec<String>,
}

fn non_empty_or<'a>(text: &'a str, fallback: &'a str) -> &'a str {
    if text.is_empty() { fallback } else { text }
}

fn format_adjustment(name: &str, amount: i32) -> Option<String> {
    (amount != 0).then(|| format!("{name} {}", text::format_signed(amount)))
}

fn format_scores(scores: impl Iterator<Item = (Ability, Score)>) -> String {
    text::join(scores.map(|(ability, score)| format!("{ability} {score}")), ", ") + "."
}

fn format_choices(level_choices: &LevelChoices) -> Option<String> {
    let field = level_choices.field.as_ref().map(|field| format!("the field {field}"));
    let study = level_choices.study.as_ref().map(|study| format!("the study {study}"));
    let dabbled_text = (!level_choices.dabbled.is_empty())
        .then(|| format!("to dabble in {}", text::join(&level_choices.dabbled, ", ")));
    (!level_choices.is_empty()).then(|| {
        format!(
            "Chose {} at level {}.",
            text::format_list([field, study, dabbled_text].into_iter().flatten()),
            level_choices.level
        )
    })
}

impl HitDice {
    /// Formats the rolls and their adjustments.
    pub fn format_breakdown(&self) -> String {
        let rolls = text::join(self.rolls.iter().flatten(), " and ");
        let rolls = if self.rolls.len() > 1 { format!("the average of {rolls}") } else { rolls };
        let has_dice = self.rolls.iter().flatten().any(|roll| !roll.dice().is_flat());
        let per_die_adjustments =
            [format_adjustment("Constitution", self.constitution), format_adjustment("honour", self.honour)]
                .map(|term| term.filter(|_| has_dice));
        text::join(
            [Some(rolls)]
                .into_iter()
                .chain(per_die_adjustments)
                .chain([format_adjustment("house bonus", self.bonus)])
                .flatten(),
            ", ",
        )
    }
}

impl ModifiedRoll {
    /// Formats the roll, the honour die and the modifier.
    pub fn format_breakdown(&self) -> String {
        let honour_die = self.honour_die.map(|roll| format!("honour die {roll}"));
        text::join(
            [Some(self.roll.to_string()), honour_die, format_adjustment("honour", self.modifier)].into_iter().flatten(),
            ", ",
        )
    }
}

impl Payment {
    fn format_cost(&self) -> String {
        format!("{} gp{}", self.cost, if self.is_waived { ", waived" } else { "" })
    }
}

fn format_honour_lost(lost_honour: Honour) -> String {
    if lost_honour > Honour::ZERO { format!(" Lost {lost_honour} honour.") } else { String::new() }
}

impl Course {
    /// Formats the fee, the roll and the outcome.
    pub fn format_result(&self) -> String {
        let roll = self
            .roll
            .map_or("with no roll".to_owned(), |roll| format!("with {} against {}", roll.value(), self.chance));
        let outcome = match &self.mastery {
            _ if !self.is_passed => format!("failed {roll}.{}", format_honour_lost(self.honour_lost)),
            Some(mastery) => {
                let suffix = match self.gain.get() - mastery.total() {
                    0 => String::new(),
                    initial_points @ 1.. => format!(", and {initial_points} from the ability of a new skill"),
                    _ => ", limited by the cap".to_owned(),
                };
                format!("passed {roll}, and gained {}% ({}{suffix}).", self.gain, mastery.format_breakdown())
            }
            None => format!("passed {roll}."),
        };
        format!("{} course ({}): {outcome}", self.name, self.payment.format_cost())
    }
}

impl SchoolTerm {
    fn format_lines(&self, prefix: &str) -> impl Iterator<Item = String> {
        let payment_line = format!("{prefix}: {}.{}", self.payment.format_cost(), format_honour_lost(self.honour_lost));
        [payment_line].into_iter().chain(self.courses.iter().map(Course::format_result))
    }
}

impl Award {
    /// Formats as `1,000 XP with +10% for Strength 16+ is 1,100. Gained 1,100 XP.`
    pub fn format_result(&self) -> String {
        if self.base < Xp::ZERO { self.format_penalty("Lost") } else { self.format_award("Gained") }
    }

    /// Like [`Self::format_result`], but in the future tense, for an award not yet recorded.
    pub fn format_preview(&self) -> String {
        if self.base < Xp::ZERO { self.format_penalty("Will lose") } else { self.format_award("Will gain") }
    }

    fn format_penalty(&self, verb: &str) -> String {
        let clamp_note =
            if self.gained == self.base { "" } else { ", since XP cannot fall below the level’s threshold" };
        format!("A penalty of {} XP. {verb} {} XP{clamp_note}.", -self.base, -self.gained)
    }

    fn format_award(&self, verb: &str) -> String {
        let bonuses = text::join(
            self.bonuses.iter().map(|bonus| format!("{}% for {}", text::format_signed(bonus.percent), bonus.name)),
            ", ",
        );
        let sum =
            if bonuses.is_empty() { String::new() } else { format!(" with {bonuses} is {}", self.gained + self.lost) };
        format!("{} XP{sum}. {}", self.base, format_xp_gain(verb, self.gained, self.lost))
    }
}

fn format_xp_gain(verb: &str, xp: Xp, lost_xp: Xp) -> String {
    if lost_xp > Xp::ZERO {
        format!("{verb} {xp} XP; {lost_xp} lost to the freeze.")
    } else {
        format!("{verb} {xp} XP.")
    }
}

impl SessionLabel {
    /// Formats as `Session 12 · The barrow ambush · 2027-01-04`.
    pub fn format_label(&self) -> String {
        text::join_with_dots([&format!("Session {}", self.number), self.title.trim(), self.date.trim()])
    }
}

impl LevelGain {
    /// Formats a short summary of the level, without its rolls.
    pub fn format_summary(&self) -> String {
        let knowledge: i64 = self.knowledge.values().map(|roll| roll.value()).sum();
        let mut gains = vec![format!("Hit points {}", text::format_signed(self.hit_points.total()))];
        if !self.knowledge.is_empty() {
            gains.push(format!(
                "knowledge {} over {}",
                text::format_signed(knowledge),
                text::format_plural(self.knowledge.len(), "study")
            ));
        }
        if self.honour != Honour::ZERO {
            gains.push(format!("honour {}", text::format_signed(self.honour)));
        }
        let mut sentences = vec![gains.join(", ") + "."];
        sentences.extend(format_choices(&self.to_choices()));
        if let Some(training) = &self.training {
            sentences.push(format!("Trained at {}.", non_empty_or(&training.school, "a school")));
            for course in training.terms.iter().flat_map(|term| &term.courses).chain(&training.weapon_courses) {
                sentences.push(format!("{} {}.", if course.is_passed { "Passed" } else { "Failed" }, course.name));
            }
        }
        if !self.powers.is_empty() {
            sentences.push(format!("New powers: {}", self.powers));
        }
        sentences.join(" ")
    }

    fn format_lines(&self) -> Vec<String> {
        let mut lines = Vec::new();
        if let Some(training) = &self.training {
            let school = non_empty_or(&training.school, "a school");
            let first_term_label =
                format!("Rated {}, so {} at {school}", training.rating, text::format_plural(training.rating, "week"));
            for (index, term) in training.terms.iter().enumerate() {
                lines.extend(term.format_lines(if index == 0 { &first_term_label } else { "An extra week" }));
            }
        }
        if self.xp_raised > Xp::ZERO {
            lines.push(format!("XP raised by {} to reach the level.", self.xp_raised));
        }
        if self.honour != Honour::ZERO {
            lines.push(format!("Honour {} for the level.", text::format_signed(self.honour)));
        }
        lines.push(format!(
            "Hit points {} ({}).",
            text::format_signed(self.hit_points.total()),
            self.hit_points.format_breakdown()
        ));
        lines.extend(format_choices(&self.to_choices()));
        if !self.knowledge.is_empty() {
            lines.push(text::join(self.knowledge.iter().map(|(study, roll)| format!("{study} {roll}")), "; ") + ".");
        }
        if !self.abilities.is_empty() {
            let gains = self
                .abilities
                .iter()
                .map(|(ability, roll)| format!("{ability} +{} ({})", roll.total(), roll.format_breakdown()));
            lines.push(format!("Percentiles: {}.", text::join(gains, "; ")));
        }
        lines.extend(self.training.iter().flat_map(|training| &training.weapon_courses).map(Course::format_result));
        if !self.powers.is_empty() {
            lines.push(format!("New powers: {}", self.powers));
        }
        lines
    }
}

impl Act {
    fn format_lines(&self) -> Vec<String> {
        let outcome =
            self.shift.map_or(format!("That axis’s tally is now {}.", self.tally.unsigned_abs()), |new_alignment| {
                format!("Became {new_alignment}.")
            });
        let loss = self.loss.as_ref().map(|loss| {
            format!(
                "Lost {}{} XP and {} honour.",
                if loss.is_level_lost { "a level, " } else { "" },
                loss.xp,
                loss.honour
            )
        });
        let estimate =
            self.loss.iter().flat_map(|loss| &loss.estimate).flat_map(|gain| {
                ["Estimated gains of the lost level:".to_owned()].into_iter().chain(gain.format_lines())
            });
        [outcome].into_iter().chain(loss).chain(estimate).collect()
    }
}

impl Atonement {
    fn format_lines(&self) -> Vec<String> {
        let cleric = self.cleric.as_ref().map_or("A quest replaced the cleric.".to_owned(), |name| {
            format!("Atoned before {}.", non_empty_or(name, "a cleric"))
        });
        let sacrifice = self.sacrifice.as_ref().map_or("A quest replaced the sacrifice.".to_owned(), |payment| {
            format!("Sacrifice: {}.", payment.format_cost())
        });
        vec![
            format!("{cleric} {sacrifice}"),
            format!(
                "The lost honour is restored, with any level not since regained. {}",
                format_xp_gain("Regained", self.xp, self.xp_lost)
            ),
        ]
    }
}

impl Entry {
    /// Returns a short heading for the entry.
    pub fn format_heading(&self) -> String {
        match self {
            Self::Created(_) => "Character creation".to_owned(),
            Self::Paper(totals) => format!("Entered from paper at level {}", totals.level),
            Self::Level(gain) if gain.level == Level::NONE => "Hit die".to_owned(),
            Self::Level(gain) => format!("Level {}", gain.level),
            Self::Points(gain) if gain.teacher.is_empty() => text::capitalise_first(gain.source.as_str()),
            Self::Points(gain) => format!("{} ({})", text::capitalise_first(gain.source.as_str()), gain.teacher),
            Self::Award(award) => non_empty_or(&award.reason, "Award").to_owned(),
            Self::Honour(change) => non_empty_or(&change.reason, "Honour").to_owned(),
            Self::Fame(change) => non_empty_or(&change.reason, "Fame").to_owned(),
            Self::Coins(change) => non_empty_or(&change.reason, "Coins").to_owned(),
            Self::Items(transaction) => transaction.format_heading(),
            Self::HitPoints(change) => non_empty_or(&change.reason, "Hit points").to_owned(),
            Self::School(school) if school.is_self_taught => "Self-teaching".to_owned(),
            Self::School(school) => format!("A week at {}", non_empty_or(&school.school, "school")),
            Self::Skill(_) | Self::Amended(_) => "Manual edit".to_owned(),
            Self::Weapon(_) => "Weapon".to_owned(),
            Self::Act(act) if act.reason.is_empty() => {
                format!("{} act", text::capitalise_first(act.direction.as_str()))
            }
            Self::Act(act) => format!("{} act: {}", text::capitalise_first(act.direction.as_str()), act.reason),
            Self::Atonement(_) => "Atonement".to_owned(),
        }
    }

    /// Builds the full description of the entry, including every roll.
    pub fn build_description(&self) -> EntryDescription {
        let lines = match self {
            Self::Created(created) => {
                let (class, character_kind) = (
                    ClassRules::format_label(&created.classes),
                    if created.is_npc { "NPC" } else { "player character" },
                );
                let honour =
                    if created.classes.is_empty() { String::new() } else { format!(", honour {}", created.honour) };
                let mut lines = vec![
                    format!("{class} {character_kind}, {}{honour}.", created.alignment),
                    format_scores(created.scores.iter()),
                ];
                if !created.race_adjustments.is_empty() {
                    let adjustments = created
                        .race_adjustments
                        .iter()
                        .map(|(ability, amount)| format!("{ability} {}", text::format_signed(*amount)));
                    lines.push(format!(
                        "Those include {} for the race ({}).",
                        text::format_list(adjustments),
                        created.race
                    ));
                }
                lines
            }
            Self::Paper(totals) => [format!("{} XP and {} hit points.", totals.xp, totals.hit_points)]
                .into_iter()
                .chain(totals.choices.iter().filter_map(format_choices))
                .chain((!totals.studies.is_empty()).then(|| {
                    text::join(totals.studies.iter().map(|(study, points)| format!("{study} {points}")), "; ") + "."
                }))
                .collect(),
            Self::Level(gain) => gain.format_lines(),
            Self::Points(gain) => {
                let growth_note = if gain.should_roll_each_level { " It now grows at each level." } else { "" };
                vec![format!("{} {}.{growth_note}", gain.target.name(), text::format_signed(gain.points))]
            }
            Self::Award(award) => vec![award.format_result()],
            Self::Honour(change) => vec![format!("Honour {}.", text::format_signed(change.amount))],
            Self::Fame(change) => vec![format!("Fame {}.", text::format_signed(change.amount))],
            Self::Coins(coins) => vec![format!("{}.", coins.to_money().format_signed())],
            Self::Items(transaction) => transaction.format_lines(),
            Self::HitPoints(change) => vec![format!("Hit points {}.", text::format_signed(change.amount))],
            Self::School(school) if school.is_self_taught => {
                school.term.courses.iter().map(Course::format_result).collect()
            }
            Self::School(school) => {
                school.term.format_lines(&format!("Traded in {} XP. The week", school.xp_traded)).collect()
            }
            Self::Skill(change) => vec![format!("{} {}%.", change.name, text::format_signed(change.gain))],
            Self::Weapon(weapon) => vec![format!(
                "{} {}.",
                match (weapon.is_removed, weapon.is_specialised) {
                    (false, false) => "Proficient with",
                    (false, true) => "Specialised in",
                    (true, false) => "No longer proficient with",
                    (true, true) => "No longer specialised in",
                },
                weapon.name
            )],
            Self::Amended(manual_override) => {
                let scores_line = (!manual_override.scores.is_empty())
                    .then(|| format_scores(manual_override.scores.clone().into_iter()));
                scores_line
                    .into_iter()
                    .chain(manual_override.alignment.map(|new_alignment| format!("Now {new_alignment}.")))
                    .collect()
            }
            Self::Act(act) => act.format_lines(),
            Self::Atonement(atonement) => atonement.format_lines(),
        };
        EntryDescription { heading: self.format_heading(), lines }
    }

    /// Returns `true` if the entry belongs to `category`.
    pub fn is_in_category(&self, category: EntryCategory) -> bool {
        use EntryCategory::{Alignment, Coins, Experience, Honour, Items, Knowledge, Levels, Training};
        let categories: &[EntryCategory] = match self {
            Self::Created(_) | Self::HitPoints(_) => &[Levels],
            Self::Level(gain) if gain.training.is_some() => &[Levels, Knowledge, Training, Coins, Honour],
            Self::Level(gain) if gain.honour.get() != 0 => &[Levels, Knowledge, Honour],
            Self::Level(_) | Self::Paper(_) => &[Levels, Knowledge],
            Self::Points(_) => &[Knowledge],
            Self::Award(_) => &[Experience],
            Self::Honour(_) | Self::Fame(_) => &[Honour],
            Self::Coins(_) => &[Coins],
            Self::Items(transaction) if transaction.price().get() != 0 => &[Items, Coins],
            Self::Items(_) => &[Items],
            Self::School(_) => &[Training, Experience, Coins, Honour],
            Self::Skill(_) | Self::Weapon(_) => &[Training],
            Self::Amended(_) => &[Levels, Alignment],
            Self::Act(Act { loss: None, .. }) => &[Alignment],
            Self::Act(_) => &[Alignment, Levels, Experience, Honour],
            Self::Atonement(_) => &[Alignment, Levels, Experience, Honour, Coins],
        };
        categories.contains(&category)
    }

    /// Iterates over the entry's free-text fields.
    pub(in crate::character) fn iter_text_fields(&self) -> impl Iterator<Item = &String> {
        let (primary_text, secondary_text) = match self {
            Self::Level(gain) => (Some(&gain.powers), gain.training.as_ref().map(|training| &training.school)),
            Self::Points(gain) => (Some(&gain.teacher), None),
            Self::Award(award) => (Some(&award.reason), None),
            Self::Honour(change) => (Some(&change.reason), None),
            Self::Fame(change) => (Some(&change.reason), None),
            Self::Coins(change) => (Some(&change.reason), None),
            Self::Items(transaction) => (Some(&transaction.reason), transaction.gift.as_ref().map(|gift| &gift.name)),
            Self::HitPoints(change) => (Some(&change.reason), None),
            Self::School(school) => (Some(&school.school), None),
            Self::Act(act) => (Some(&act.reason), None),
            Self::Atonement(atonement) => (atonement.cleric.as_ref(), None),
            Self::Created(_) | Self::Paper(_) | Self::Skill(_) | Self::Weapon(_) | Self::Amended(_) => (None, None),
        };
        let session_texts = self.session().into_iter().flat_map(|session| [&session.title, &session.date]);
        primary_text.into_iter().chain(secondary_text).chain(session_texts)
    }
}
