//! Rules for creation, experience, training, honour and alignment, as stored in `play.json`.

use std::ops::{Add, RangeInclusive};

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::base::{ClassGroupName, Fame, Gold, Honour, Level, Points, Xp, is_default, limits, text};
use crate::dice::Dice;

/// Hit point rules for character creation.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct CreationRules {
    /// Bonus HP at level 1. HackMaster groups use 20.
    pub level_1_hit_point_bonus: u8,
    /// Minimum HP per hit die.
    #[serde(rename = "least_hit_points_a_die")]
    pub min_hit_points_per_die: u8,
}

/// The stats of non-levelled characters.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct NonLevelledRules {
    /// The die rolled once for hit points.
    pub hit_die: Dice,
    /// THAC0: the roll needed to hit AC 0.
    pub thac0: i16,
    /// Saving throws: poison, wand, petrification, breath, apology and spells.
    pub saves: [i16; 6],
    /// The roll for a generated character's number of sage abilities.
    pub ability_count: Dice,
    /// The roll for the points in each sage ability.
    pub ability_points: Dice,
}

/// XP bonuses and preset awards.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct ExperienceRules {
    /// The minimum score in each of a class's bonus abilities for the class XP bonus.
    pub bonus_score: u8,
    /// The class XP bonus, as a percentage.
    pub class_bonus_percent: i16,
    /// The XP bonus of the Experience Bonus talent, as a percentage.
    pub talent_percent: i16,
    /// The presets in the award dialog.
    pub awards: Vec<AwardRule>,
}

/// A preset XP award.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct AwardRule {
    pub name: String,
    /// The XP awarded, or the XP per unit if the award has an input.
    pub xp: Xp,
    /// The label of the award's numeric input, if it has one.
    #[serde(rename = "asks", default, skip_serializing_if = "Option::is_none")]
    pub input_label: Option<String>,
    /// The minimum input value.
    #[serde(rename = "least", default, skip_serializing_if = "Option::is_none")]
    pub min: Option<u32>,
    /// The maximum input value.
    #[serde(rename = "most", default, skip_serializing_if = "Option::is_none")]
    pub max: Option<u32>,
    /// The input amount per unit. Partial units are ignored.
    #[serde(rename = "per", default, skip_serializing_if = "Option::is_none")]
    pub unit_size: Option<u32>,
    /// Restricts the award to this class group.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub group: Option<ClassGroupName>,
    /// Split equally among the recipients.
    #[serde(rename = "shared", default, skip_serializing_if = "is_default")]
    pub is_shared: bool,
    /// The input defaults to another character's XP.
    #[serde(rename = "from_a_character", default, skip_serializing_if = "is_default")]
    pub is_from_character: bool,
}

/// Rules for schools and courses.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct TrainingRules {
    /// The cost in gp per week at a school.
    pub weekly_cost: Gold,
    /// The worst rating, which is also the maximum weeks of training.
    #[serde(rename = "highest_rating")]
    pub max_rating: u8,
    /// The maximum courses during level training.
    #[serde(rename = "courses_in_training")]
    pub max_training_courses: u8,
    /// The maximum courses per extra week.
    #[serde(rename = "courses_a_week")]
    pub courses_per_week: u8,
    /// The honour cost of each extra week.
    #[serde(rename = "honour_a_week")]
    pub honour_cost_per_week: Honour,
    /// The honour cost of a failed course.
    #[serde(rename = "honour_a_failure")]
    pub honour_cost_per_failure: Honour,
    /// The maximum skill percentage.
    pub skill_cap: Points,
    /// The percentage of a level's XP that buys one week of school between levels.
    pub trade_in_percent: u8,
}

/// An honour value that scales linearly with level.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct LinearHonour {
    pub per_level: u16,
    #[serde(rename = "plus")]
    pub offset: i16,
}

impl LinearHonour {
    /// Evaluates `per_level * level + offset`.
    pub fn evaluate(self, level: Level) -> Honour {
        Honour::new(i64::from(self.per_level) * level.get() + i64::from(self.offset))
    }
}

/// The effects of an honour band.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct HonourEffects {
    /// The modifier to the XP bonus, as a percentage.
    pub xp_percent: i16,
    /// The modifier to course chances and to mastery, hit point and ability rolls.
    #[serde(rename = "rolls")]
    pub roll_modifier: i16,
    /// The modifier to the weekly training cost, as a percentage.
    pub cost_percent: i16,
    /// Rerolls per session.
    #[serde(rename = "rerolls")]
    pub reroll_count: u8,
}

impl Add for HonourEffects {
    type Output = Self;
    fn add(self, other: Self) -> Self {
        Self {
            xp_percent: self.xp_percent.saturating_add(other.xp_percent),
            roll_modifier: self.roll_modifier.saturating_add(other.roll_modifier),
            cost_percent: self.cost_percent.saturating_add(other.cost_percent),
            reroll_count: self.reroll_count.saturating_add(other.reroll_count),
        }
    }
}

/// The honour band, relative to the character's level.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum HonourBand {
    Dishonourable,
    Average,
    Great,
    AboveGreat,
}

impl HonourBand {
    /// Returns the lower-case name.
    pub fn as_str(self) -> &'static str {
        match self {
            Self::Dishonourable => "dishonourable",
            Self::Average => "average",
            Self::Great => "great",
            Self::AboveGreat => "above great",
        }
    }
}

/// Rules for honour bands and fame.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct HonourRules {
    /// Honour below this value is dishonourable.
    pub dishonourable_below: LinearHonour,
    /// The minimum for great honour.
    #[serde(rename = "great_from")]
    pub great_min: LinearHonour,
    /// The maximum for great honour.
    #[serde(rename = "great_to")]
    pub great_max: LinearHonour,
    /// The effects of being dishonourable.
    pub dishonourable: HonourEffects,
    /// The effects of great honour.
    pub great: HonourEffects,
    /// The default honour for each level gained in play. The GM can override it.
    #[serde(rename = "gained_a_level")]
    pub gain_per_level: Honour,
    /// How far a member's honour moves toward the company's honour each month.
    pub monthly_drift: u8,
    /// Fame is honour × level, divided by this value.
    pub fame_divisor: u16,
    /// The fame needed for each −1 to the morale of intelligent enemies.
    #[serde(rename = "fame_a_morale_point")]
    pub fame_per_morale_point: u16,
    /// The minimum fame for Notable at level 1.
    #[serde(rename = "notable_from")]
    pub notable_min: Fame,
    /// The maximum fame for Notable at level 1.
    #[serde(rename = "notable_to")]
    pub notable_max: Fame,
    /// The minimum fame for songs about the character.
    #[serde(rename = "songs_from")]
    pub songs_min: Fame,
    /// The minimum fame for Great Hero.
    #[serde(rename = "great_hero_from")]
    pub great_hero_min: Fame,
}

/// Rules for alignment shifts and atonement.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct AlignmentRules {
    /// The tally of acts that triggers an alignment shift.
    pub acts_to_shift: u8,
    /// Law and chaos shift by one step, like good and evil, instead of to the opposite end.
    #[serde(rename = "law_moves_one_step")]
    pub is_law_shift_single_step: bool,
    /// The percentage of honour lost in a shift.
    pub honour_lost_percent: u8,
    /// The cost of atonement, in gp per level.
    #[serde(rename = "sacrifice_a_level")]
    pub sacrifice_per_level: Gold,
}

impl AwardRule {
    /// Formats the award's value (`500 XP`, `10 to 100 XP` or `10 XP × severity`) and any group restriction.
    pub fn format_value(&self) -> String {
        let amount = match (&self.input_label, self.unit_size.unwrap_or(1), self.xp.get()) {
            (None, ..) => format!("{} XP", self.xp),
            (Some(_), 1, 1) if *self.input_range().start() > 1 => {
                format!("{} to {} XP", self.input_range().start(), self.input_range().end())
            }
            (Some(input_label), 1, 1) if input_label == "XP" => "set by the GM".to_owned(),
            (Some(input_label), 1, 1) => input_label.to_lowercase().replace("xp", "XP"),
            (Some(input_label), 1, _) => format!("{} XP × {}", self.xp, input_label.to_lowercase()),
            (Some(input_label), unit_size, _) => {
                format!("{} XP for each full {unit_size} of {}", self.xp, input_label.to_lowercase())
            }
        };
        let group = self.group.as_ref().map(|group| format!(" ({group} group)")).unwrap_or_default();
        format!("{amount}{}{group}", if self.is_shared { ", shared equally" } else { "" })
    }

    /// Returns the valid range of the numeric input.
    pub fn input_range(&self) -> RangeInclusive<i64> {
        self.min.unwrap_or(0).into()..=self.max.map_or(limits::MAX_AMOUNT, i64::from)
    }
}

impl HonourRules {
    /// Returns the effects of `band`.
    pub fn get_effects(&self, band: HonourBand) -> HonourEffects {
        match band {
            HonourBand::Dishonourable => self.dishonourable,
            HonourBand::Great => self.great,
            HonourBand::Average | HonourBand::AboveGreat => HonourEffects::default(),
        }
    }
}

impl HonourEffects {
    /// Formats the effects as `XP +5% · rolls +1 · …`, or `nothing`.
    pub fn format_summary(self) -> String {
        let format_term = |name: &str, amount: i16, unit: &str| {
            (amount != 0).then(|| format!("{name} {}{unit}", text::format_signed(amount)))
        };
        let rerolls = (self.reroll_count > 0)
            .then(|| format!("{} per session", text::format_plural(self.reroll_count, "reroll")));
        let terms = [
            format_term("XP", self.xp_percent, "%"),
            format_term("rolls", self.roll_modifier, ""),
            format_term("training cost", self.cost_percent, "%"),
            rerolls,
        ];
        if self == Self::default() { "nothing".to_owned() } else { text::join_with_dots(terms.iter().flatten()) }
    }
}
