//! Templates for NPC groups, as stored in `templates.json`.
//!
//! Names that no longer exist in the rules are skipped during generation, so a house rule can remove a class or study
//! without updating every template.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::validation::{check_bounds, check_text_length};
use super::{Alignment, Rulebook};
use crate::base::{
    BackgroundName, ClassName, KitName, Level, Points, RaceName, Result, StudyName, TemplateName, TradeName,
    is_default, limits, text,
};

/// The class or trade of the NPCs in a template row.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case", deny_unknown_fields)]
pub enum Occupation {
    /// NPCs with a class.
    Class {
        /// The classes to choose from. If empty, any class is allowed.
        #[serde(rename = "any_of")]
        alternatives: Vec<ClassName>,
        #[serde(rename = "from_level")]
        min_level: Level,
        #[serde(rename = "to_level")]
        max_level: Level,
    },
    /// Non-levelled NPCs.
    Trade {
        /// The trades to choose from. If empty, any trade is allowed.
        #[serde(rename = "any_of")]
        alternatives: Vec<TradeName>,
    },
}

/// How strong the NPCs in a template row are for their level.
#[derive(
    Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize, JsonSchema, strum::VariantArray, strum::Display,
)]
#[serde(rename_all = "snake_case")]
pub enum Tier {
    /// Rolls scores as a player character does, and rerolls low hit dice.
    Leader,
    /// Rolls as a player character does.
    #[default]
    Regular,
    /// The rank and file: rolls 3d6 in order, is not specialised, and has no mount or stock.
    Follower,
}

/// A number of NPCs with the same role.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct TemplateRow {
    /// The number of NPCs.
    pub count: u16,
    /// Their role in the group. If empty, a tradesperson's role is the trade.
    #[serde(default)]
    pub role: String,
    /// Their class and level range, or their trade.
    #[serde(rename = "calling")]
    pub occupation: Occupation,
    /// Whether they lead, follow, or neither.
    #[serde(default, skip_serializing_if = "is_default")]
    pub tier: Tier,
    /// A tradesperson's minimum points in the trade, which exclude the lower ranks.
    #[serde(rename = "from_points", default, skip_serializing_if = "is_default")]
    pub min_points: Points,
    /// A tradesperson's maximum points in the trade, which exclude the higher ranks.
    #[serde(rename = "to_points", default, skip_serializing_if = "is_default")]
    pub max_points: Option<Points>,
    /// Overrides the default kit.
    #[serde(default, skip_serializing_if = "is_default")]
    pub kit: Option<KitName>,
    /// The options for each NPC's first chosen study.
    #[serde(default, skip_serializing_if = "is_default")]
    pub studies: Vec<StudyName>,
    /// Overrides the template's alignments.
    #[serde(default, skip_serializing_if = "is_default")]
    pub alignments: Vec<Alignment>,
    /// Overrides the backgrounds of the template and the trade.
    #[serde(default, skip_serializing_if = "is_default")]
    pub backgrounds: Vec<BackgroundName>,
}

impl TemplateRow {
    /// Creates a row of one NPC with `occupation`, no role and no preferences.
    pub fn new(occupation: Occupation) -> Self {
        Self {
            count: 1,
            role: String::new(),
            occupation,
            tier: Tier::default(),
            min_points: Points::ZERO,
            max_points: None,
            kit: None,
            studies: Vec::new(),
            alignments: Vec::new(),
            backgrounds: Vec::new(),
        }
    }
}

/// A nested template, generated as a separate group.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct NestedTemplate {
    /// The name of the template.
    pub template: TemplateName,
    /// Scales each row's count by this percentage, rounded to the nearest whole number. Below 50, a row with a count of
    /// 1 is omitted.
    pub percent: u16,
}

/// A template for a themed group of NPCs.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
pub struct Template {
    /// A one-line description for the GM.
    #[serde(rename = "about")]
    pub description: String,
    /// The allowed alignments. Listing one twice doubles its frequency. If empty, all are allowed.
    #[serde(skip_serializing_if = "is_default")]
    pub alignments: Vec<Alignment>,
    /// All NPCs in the group have the same alignment.
    #[serde(rename = "one_alignment", skip_serializing_if = "is_default")]
    pub has_shared_alignment: bool,
    /// The allowed races. If empty, all are allowed.
    #[serde(skip_serializing_if = "is_default")]
    pub races: Vec<RaceName>,
    /// The studies to choose after each row's own studies.
    #[serde(skip_serializing_if = "is_default")]
    pub studies: Vec<StudyName>,
    /// The backgrounds of its levelled NPCs. If empty, each class's usual backgrounds apply.
    #[serde(skip_serializing_if = "is_default")]
    pub backgrounds: Vec<BackgroundName>,
    /// The NPCs, one row per role.
    #[serde(rename = "lines", skip_serializing_if = "is_default")]
    pub rows: Vec<TemplateRow>,
    /// Other groups generated with this one.
    #[serde(rename = "parts", skip_serializing_if = "is_default")]
    pub nested_templates: Vec<NestedTemplate>,
}

impl Template {
    /// The maximum length of each list in a template.
    pub const MAX_LIST_LENGTH: usize = 100;

    /// Returns an error if a size limit is exceeded or a level range is invalid. Row errors include the row number.
    pub fn validate(&self) -> Result<()> {
        let list_lengths = [
            self.rows.len(),
            self.nested_templates.len(),
            self.alignments.len(),
            self.races.len(),
            self.studies.len(),
            self.backgrounds.len(),
        ];
        let row_list_lengths =
            self.rows.iter().flat_map(|row| [row.studies.len(), row.alignments.len(), row.backgrounds.len()]);
        let max_length = list_lengths.into_iter().chain(row_list_lengths).max().unwrap_or(0);
        ensure!(
            max_length <= Self::MAX_LIST_LENGTH,
            limit_error!("Each list in a template is limited to {} entries.", Self::MAX_LIST_LENGTH)
        );
        limits::check_text_length("The template description", &self.description)?;
        for (row_number, row) in (1..).zip(&self.rows) {
            let max = limits::MAX_NAME_CHARS;
            ensure!(
                row.role.chars().count() <= max,
                limit_error!("Row {row_number}: The role exceeds the maximum length of {max} characters.")
            );
            if let Occupation::Class { min_level: from_level, max_level: to_level, .. } = row.occupation {
                ensure!(from_level >= Level::FIRST, "Row {row_number}: The minimum level must be at least 1.");
                ensure!(
                    from_level <= to_level,
                    "Row {row_number}: Minimum level {from_level} exceeds maximum level {to_level}."
                );
            }
        }
        Ok(())
    }
}

impl Rulebook {
    /// Resolves `input` to a template. On failure, the error suggests the closest match.
    pub fn find_template(&self, input: &str) -> Result<(&TemplateName, &Template)> {
        let name = text::find_by_name("template", input, self.templates.keys())?;
        Ok((name, &self.templates[name]))
    }
}

/// Validates the templates, trades and townsfolk rules.
pub(super) fn validate_templates(rulebook: &Rulebook) -> Result<()> {
    /// Bounds the time taken to sample a rank's points.
    const MAX_ROLL: i64 = 1000;
    for (name, template) in &rulebook.templates {
        template.validate().map_err(|error| error.at_key(format_args!("templates.{name}")))?;
    }
    for (name, trade) in &rulebook.trades {
        check_text_length(&format!("trades.{name}.looks"), &trade.appearance)?;
        let path = format!("trades.{name}.stock");
        check_bounds(&format!("{path} (count)"), trade.stock.len() as i64, 0, Template::MAX_LIST_LENGTH as i64)?;
        trade.stock.iter().try_for_each(|ware| check_text_length(&path, &ware.name))?;
        for (ability, min_score) in &trade.min_scores {
            check_bounds(&format!("trades.{name}.minimums.{ability}"), *min_score, 1, 18)?;
        }
    }
    let townsfolk = &rulebook.townsfolk;
    check_bounds("townsfolk.ranks (count)", townsfolk.ranks.len() as i64, 1, 20)?;
    check_bounds("townsfolk.years_a_level (maximum roll)", townsfolk.years_per_level.max_roll().value(), 0, MAX_ROLL)?;
    for rank in &townsfolk.ranks {
        check_text_length("townsfolk.ranks.title", &rank.title)?;
        check_bounds("townsfolk.ranks.points (minimum roll)", rank.points.min_roll().value(), 1, MAX_ROLL)?;
        check_bounds("townsfolk.ranks.points (maximum roll)", rank.points.max_roll().value(), 1, MAX_ROLL)?;
        check_bounds("townsfolk.ranks.years (maximum roll)", rank.years.max_roll().value(), 0, MAX_ROLL)?;
    }
    Ok(())
}
