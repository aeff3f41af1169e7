//! A short text summary of the rules, with house rule values applied. Used by Help and the printed reference.

use strum::VariantArray;

use super::{HonourBand, Rulebook, Save, Status};
use crate::base::{Level, text};

/// The optional rule set that a section belongs to.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum RuleSet {
    Always,
    Training,
    Honour,
    Areas,
    Adventuring,
}

/// A section of the summary: a title and its entries.
#[derive(Clone, Debug)]
pub struct SummarySection {
    pub title: &'static str,
    pub rule_set: RuleSet,
    /// Pairs of a term and its definition, which may span several lines.
    pub entries: Vec<(&'static str, String)>,
}

impl Rulebook {
    /// Builds all sections, including those of disabled rule sets.
    pub fn build_summary(&self) -> Vec<SummarySection> {
        let build_section = |title, rule_set, entries| SummarySection { title, rule_set, entries };
        vec![
            build_section("Knowledge", RuleSet::Always, self.summarise_knowledge()),
            build_section("Experience", RuleSet::Always, self.summarise_experience()),
            build_section("Stats", RuleSet::Always, Self::summarise_stats()),
            build_section("Combat", RuleSet::Adventuring, self.summarise_combat()),
            build_section("Encumbrance and spells", RuleSet::Adventuring, self.summarise_load_and_spells()),
            build_section("Training", RuleSet::Training, self.summarise_training()),
            build_section("Honour and fame", RuleSet::Honour, self.summarise_honour()),
            build_section("Alignment", RuleSet::Honour, self.summarise_alignment()),
            build_section("Areas of knowledge", RuleSet::Areas, self.summarise_areas()),
        ]
    }

    fn summarise_knowledge(&self) -> Vec<(&'static str, String)> {
        let rules = &self.knowledge;
        let statuses = text::format_list(
            Status::EARNED.map(|status| format!("{status} at {}", rules.thresholds.min_points(status))),
        );
        let class_dice = self.classes.iter().filter_map(|(name, class)| {
            Some(format!(" {} rolls {}.", text::capitalise_first(&text::with_article(name)), class.field_die?))
        });
        let specialists: Vec<String> = self
            .classes
            .iter()
            .filter(|(_, class)| class.is_specialist)
            .map(|(name, _)| text::with_article(name))
            .collect();
        let mut entries = vec![
            (
                "Fields and studies.",
                "A class has a few broad fields, and each holds several studies. Every study has its own points."
                    .to_owned(),
            ),
            (
                "Status.",
                format!(
                    "Points make you {statuses}. Each status unlocks sage abilities, which work at the study’s points."
                ),
            ),
            (
                "A chosen study",
                format!(
                    "gains {} at every level. A player’s first study gets a flat {} at level 1.",
                    rules.chosen_die, rules.first_study_points
                ),
            ),
            ("The rest of a chosen field", format!("gains {}.{}", rules.field_die, class_dice.collect::<String>())),
            ("Every other study", format!("gains {}.", rules.other_die)),
            (
                "Choices.",
                format!(
                    "Pick a field at levels {}, and a study from any chosen field at levels {}. Choose first, then roll.",
                    text::format_list(&rules.field_levels),
                    text::format_list(&rules.study_levels)
                ),
            ),
            (
                "Instruction",
                format!(
                    "adds points to a study or one ability. A teacher should hold {} times the result, and take no pupil past {}.",
                    rules.teacher_multiple, rules.pupil_limit
                ),
            ),
        ];
        if !specialists.is_empty() {
            let specialist_names = text::capitalise_first(&text::join(specialists, " or "));
            entries.push((
                "Specialists.",
                format!("{specialist_names} gains points only in chosen fields, general fields and dabbled studies."),
            ));
        }
        entries
    }

    fn summarise_experience(&self) -> Vec<(&'static str, String)> {
        let rules = &self.experience;
        let awards = rules
            .awards
            .iter()
            .filter(|award| award.min != Some(1) || award.xp.get() > 1 || award.is_shared || award.group.is_some());
        let awards = awards.map(|award| format!("\n• {}: {}", award.name, award.format_value()));
        vec![
            ("XP", "is experience: enough of it brings the next level.".to_owned()),
            (
                "Bonuses",
                format!(
                    "add, and apply to each award: {}% if all the class’s listed scores are {} or more, and {}% for the Experience Bonus talent.",
                    text::format_signed(rules.class_bonus_percent),
                    rules.bonus_score,
                    text::format_signed(rules.talent_percent)
                ),
            ),
            ("Awards", format!("are any amount set by the GM, or one of these.{}", awards.collect::<String>())),
        ]
    }

    fn summarise_stats() -> Vec<(&'static str, String)> {
        vec![(
            "THAC0",
            "is the d20 roll that hits AC 0. A save is the d20 roll that resists a danger. Lower is better in both."
                .to_owned(),
        )]
    }

    fn summarise_combat(&self) -> Vec<(&'static str, String)> {
        let rules = &self.adventuring;
        let [to_hit, damage, range_penalty] =
            [rules.specialised_to_hit, rules.specialised_damage, rules.to_hit_per_range_increment]
                .map(text::format_signed);
        let saves = text::join(
            Save::VARIANTS.iter().map(|save| format!("\n• {}: {}", save.label(), save.threat_description())),
            "",
        );
        vec![
            ("Armour class (AC)", format!("is how hard you are to hit, and lower is better. It is your armour’s, or {} with none. A shield and a good Dexterity lower it.", rules.unarmoured_ac)),
            ("Surprise.", format!("A side that rolls {} or less on a {} is surprised for that many segments.", rules.surprise_threshold, rules.surprise_die)),
            ("Initiative", format!("is a {} for each side, and the lower acts first. A tie is simultaneous. A round is 10 segments, and a turn 10 rounds.", rules.initiative_die)),
            ("An attack", "hits when a d20 plus your bonus to hit reaches THAC0 minus the target’s AC. Your sheet lists the roll for each AC.".to_owned()),
            ("Bonuses.", format!("Strength adds to hit in melee, and to the damage of what you swing or throw. Dexterity adds to hit with what you throw or shoot. Race, magic and honour add too. A hit does at least {} damage.", rules.min_damage)),
            ("Proficiency.", format!("A weapon that you are not proficient with takes your class’s penalty to hit. A specialisation gives {to_hit} to hit and {damage} damage.")),
            ("Range.", format!("A weapon’s range is one increment. Each extra increment is {range_penalty} to hit, up to {} increments.", rules.max_range_increments)),
            ("Wounds.", format!("At 0 hit points you are down, and at {} dead ({} with no class). A day’s rest heals {} per level.", rules.death_threshold, rules.non_levelled_death_threshold, rules.rest_healing_per_level)),
            ("A save", format!("resists a danger on a d20 of its number or more.{saves}")),
        ]
    }

    fn summarise_load_and_spells(&self) -> Vec<(&'static str, String)> {
        let steps = self
            .adventuring
            .load
            .steps
            .iter()
            .map(|step| format!("{} up to {} lb", step.move_multiplier, step.max_excess_pounds));
        vec![
            ("Move", format!("is your race’s, or your armour’s limit if that is lower. Weight over your Strength’s unencumbered limit reduces it to {}, and then to 0.", text::format_list(steps))),
            ("Money.", "1 gp is 10 sp, or 100 cp. Coins weigh nothing.".to_owned()),
            ("Spells.", "A caster knows a fixed list, which grows with level, and casts each spell once per day. A day’s rest restores them.".to_owned()),
        ]
    }

    fn summarise_training(&self) -> Vec<(&'static str, String)> {
        let rules = &self.training;
        vec![
            ("The freeze.", "XP stops at the next level’s threshold until training ends. The rest is lost.".to_owned()),
            (
                "Training",
                format!(
                    "takes as many weeks as the GM’s rating, 1 to {}, at {} gp per week, with {}. An extra week costs the same plus {} honour, and allows {}.",
                    rules.max_rating,
                    rules.weekly_cost,
                    text::format_plural(rules.max_training_courses, "course"),
                    rules.honour_cost_per_week,
                    text::format_plural(rules.courses_per_week, "course")
                ),
            ),
            (
                "A course",
                format!(
                    "is passed on a d100 up to learning ability plus its difficulty. A pass adds the mastery die and the honour die, up to {}%. A failure costs the fee and {} honour.",
                    rules.skill_cap, rules.honour_cost_per_failure
                ),
            ),
            (
                "A new level",
                "adds the class die and the honour die to each ability’s percentile. Over 100, the score rises by 1."
                    .to_owned(),
            ),
            ("Between levels,", format!("{}% of the level’s XP buys one extra week.", rules.trade_in_percent)),
        ]
    }

    fn summarise_honour(&self) -> Vec<(&'static str, String)> {
        let rules = &self.honour;
        let format_formula = |threshold: super::gameplay::LinearHonour| {
            format!("{} × level {}", threshold.per_level, text::format_signed(threshold.offset))
        };
        let first_level_range = format!(
            "{} to {} at level 1",
            rules.great_min.evaluate(Level::FIRST),
            rules.great_max.evaluate(Level::FIRST)
        );
        vec![
            (
                "Dishonourable",
                format!(
                    "is below {}: {}.",
                    format_formula(rules.dishonourable_below),
                    rules.get_effects(HonourBand::Dishonourable).format_summary()
                ),
            ),
            (
                "Great honour",
                format!(
                    "is {} to {} ({first_level_range}): {}.",
                    format_formula(rules.great_min),
                    format_formula(rules.great_max),
                    rules.get_effects(HonourBand::Great).format_summary()
                ),
            ),
            (
                "A company",
                format!(
                    "has honour too, and its effects add. A month together moves each member {} toward it.",
                    rules.monthly_drift
                ),
            ),
            (
                "Fame",
                format!(
                    "is honour × level ÷ {}, plus gains. Each full {} costs intelligent enemies 1 morale. Songs begin at {}, and a Great Hero has {}.",
                    rules.fame_divisor, rules.fame_per_morale_point, rules.songs_min, rules.great_hero_min
                ),
            ),
        ]
    }

    fn summarise_alignment(&self) -> Vec<(&'static str, String)> {
        let rules = &self.alignment;
        let law_rule = if rules.is_law_shift_single_step {
            "so do law and chaos"
        } else {
            "law and chaos go to the far end, unless they pass your original position"
        };
        vec![
            (
                "Acts",
                format!(
                    "are tallied on each axis, and opposite acts cancel. At {} the alignment shifts: good and evil move one step; {law_rule}.",
                    rules.acts_to_shift
                ),
            ),
            (
                "A shift",
                format!(
                    "costs a level, all that it gave, and {}% of honour. A shift back is free.",
                    rules.honour_lost_percent
                ),
            ),
            (
                "Atonement",
                format!(
                    "restores it all: return to the former alignment, see a cleric of it, and pay {} gp per level. A quest may replace either of those two.",
                    rules.sacrifice_per_level
                ),
            ),
        ]
    }

    fn summarise_areas(&self) -> Vec<(&'static str, String)> {
        let rules = &self.areas;
        vec![
            (
                "A test",
                format!(
                    "such as 1COG rolls a d10 for each point of the attribute, and needs that many dice of {} or more. On a favoured attribute, {} or more counts twice.",
                    rules.success_threshold, rules.double_success_threshold
                ),
            ),
            (
                "The leading area",
                "gives a reroll for each rank. Every other area that applies then adds 1 to one die.".to_owned(),
            ),
            (
                "Brackets.",
                "An area applies to core tests. It applies to a secondary test only if it is bracketed for it."
                    .to_owned(),
            ),
        ]
    }
}
