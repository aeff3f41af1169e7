//! Fields, studies, statuses and the knowledge dice.

use std::collections::BTreeMap;
use std::fmt;
use std::str::FromStr;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::base::{Error, Level, Points, Result, SageAbilityName, StudyName, text};
use crate::dice::Dice;

/// A character's proficiency rank in a study.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum Status {
    Unskilled,
    Amateur,
    Authority,
    Expert,
    Sage,
}

impl Status {
    /// The statuses that have a threshold.
    pub const EARNED: [Self; 4] = [Self::Amateur, Self::Authority, Self::Expert, Self::Sage];

    /// Returns the lower-case name.
    pub fn as_str(self) -> &'static str {
        match self {
            Self::Unskilled => "unskilled",
            Self::Amateur => "amateur",
            Self::Authority => "authority",
            Self::Expert => "expert",
            Self::Sage => "sage",
        }
    }

    /// Returns the capitalised name.
    pub fn title(self) -> String {
        text::capitalise_first(self.as_str())
    }

    /// Returns the number of filled pips, from 0 to 4.
    pub fn pip_count(self) -> usize {
        self as usize
    }

    /// Returns the next status, or `None` for `Sage`.
    pub fn next(self) -> Option<Self> {
        Self::EARNED.get(self.pip_count()).copied()
    }
}

impl fmt::Display for Status {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(self.as_str())
    }
}

impl AsRef<str> for Status {
    fn as_ref(&self) -> &str {
        self.as_str()
    }
}

impl FromStr for Status {
    type Err = Error;
    fn from_str(text: &str) -> Result<Self> {
        text::find_by_name("status", text, Self::EARNED)
    }
}

/// The minimum points for each status.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Thresholds {
    pub amateur: Points,
    pub authority: Points,
    pub expert: Points,
    pub sage: Points,
}

impl Thresholds {
    /// Returns the minimum points for `status`.
    pub fn min_points(&self, status: Status) -> Points {
        match status {
            Status::Unskilled => Points::ZERO,
            Status::Amateur => self.amateur,
            Status::Authority => self.authority,
            Status::Expert => self.expert,
            Status::Sage => self.sage,
        }
    }

    /// Returns the highest status whose threshold `points` meets.
    pub fn get_status(&self, points: Points) -> Status {
        Status::EARNED.into_iter().rfind(|status| points >= self.min_points(*status)).unwrap_or(Status::Unskilled)
    }

    /// Maps `points` to a progress bar position in `0.0..=1.0`, piecewise linearly so that each status has a legible
    /// segment.
    pub fn compute_bar_position(&self, points: Points) -> f32 {
        const SEGMENT_BOUNDS: [f32; 6] = [0.0, 0.19, 0.45, 0.72, 0.95, 1.0];
        let status = self.get_status(points);
        let segment_start = self.min_points(status);
        let segment_end =
            status.next().map_or(self.sage.percent(130) + Points::new(1), |next_status| self.min_points(next_status));
        let fraction =
            ((points - segment_start).get() as f32 / (segment_end - segment_start).get().max(1) as f32).clamp(0.0, 1.0);
        SEGMENT_BOUNDS[status.pip_count()]
            + fraction * (SEGMENT_BOUNDS[status.pip_count() + 1] - SEGMENT_BOUNDS[status.pip_count()])
    }
}

/// Formats as `amateur 10 · authority 30 · …`.
impl fmt::Display for Thresholds {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&text::join_with_dots(Status::EARNED.map(|status| format!("{status} {}", self.min_points(status)))))
    }
}

/// Knowledge rules: status thresholds, dice and choice levels.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct KnowledgeRules {
    pub thresholds: Thresholds,
    /// A generic description of each status, used when a study lists no ability for it.
    #[serde(rename = "meanings")]
    pub status_descriptions: BTreeMap<Status, String>,
    /// The die that a chosen study rolls at each level.
    pub chosen_die: Dice,
    /// The fixed points for a player character's first study at level 1.
    pub first_study_points: u8,
    /// The die for the other studies in a chosen field.
    pub field_die: Dice,
    /// The die for all other studies.
    pub other_die: Dice,
    /// The levels at which a field is chosen.
    pub field_levels: Vec<Level>,
    /// The levels at which a study is chosen.
    pub study_levels: Vec<Level>,
    /// A teacher should have at least this multiple of the pupil's resulting points.
    pub teacher_multiple: u8,
    /// The recommended maximum points that a pupil can reach through instruction.
    pub pupil_limit: Points,
    /// The points per subject, for studies that use the "one per step" rule.
    #[serde(rename = "points_a_subject")]
    pub points_per_subject: u8,
    /// The percentage of points that the other subjects receive, for studies that use the "one in full" rule.
    pub other_subjects_percent: u8,
    /// The base URL of the studies' wiki pages.
    #[serde(rename = "wiki")]
    pub wiki_base_url: String,
}

impl KnowledgeRules {
    /// Returns the generic description of `status`.
    pub fn get_status_description(&self, status: Status) -> &str {
        self.status_descriptions.get(&status).map_or("", String::as_str)
    }

    /// Returns the URL of the wiki page for `study`.
    pub fn build_wiki_url(&self, study: &StudyName) -> String {
        let page: String = study
            .bytes()
            .map(|byte| match byte {
                b' ' => "_".to_owned(),
                _ if byte.is_ascii_alphanumeric() || b"-,".contains(&byte) => char::from(byte).to_string(),
                _ => format!("%{byte:02X}"),
            })
            .collect();
        format!("{}{page}_(sage_study)", self.wiki_base_url)
    }
}

/// A group of studies that is chosen as a unit.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Field {
    /// A one-line description for new players.
    #[serde(rename = "about", default)]
    pub description: String,
    pub studies: Vec<StudyName>,
}

/// How a study's points are distributed among its subjects.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum SubjectRule {
    Divided,
    OnePerStep,
    OneInFull,
}

/// A study and the sage abilities that it unlocks.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
pub struct Study {
    /// A one-line description for new players.
    #[serde(rename = "about")]
    pub description: String,
    /// The sage abilities that each status unlocks.
    #[serde(skip_serializing_if = "BTreeMap::is_empty")]
    pub abilities: BTreeMap<Status, Vec<SageAbilityName>>,
    /// A one-line description of each ability.
    #[serde(rename = "does", skip_serializing_if = "BTreeMap::is_empty")]
    pub ability_descriptions: BTreeMap<SageAbilityName, String>,
    /// The abilities whose required status is unconfirmed.
    #[serde(rename = "unsure", skip_serializing_if = "Vec::is_empty")]
    pub unconfirmed_abilities: Vec<SageAbilityName>,
    /// Sagewright's own unofficial abilities for each status, with their descriptions. They apply only while
    /// Suggestions is enabled.
    #[serde(rename = "suggested", skip_serializing_if = "BTreeMap::is_empty")]
    pub suggested_abilities: BTreeMap<Status, BTreeMap<SageAbilityName, String>>,
    /// A more detailed description of the study's scope, if available.
    #[serde(rename = "covers", skip_serializing_if = "String::is_empty")]
    pub scope: String,
    /// Rarely useful to an adventurer, so "Choose for me" skips it.
    #[serde(rename = "seldom_useful", skip_serializing_if = "crate::base::is_default")]
    pub is_low_priority: bool,
    /// How points are distributed among subjects, if the study has any.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub subject_rule: Option<SubjectRule>,
    /// Suggested subjects.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub subjects: Vec<String>,
    /// The name used in exported wikitext, if the Zingor tracker spells it differently.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub tracker_name: Option<String>,
}
