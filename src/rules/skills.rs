//! The skills that courses teach.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::{Ability, Rulebook};
use crate::base::{Gold, SkillName, is_default};
use crate::dice::Dice;

/// A skill that a course teaches.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Skill {
    /// A new skill starts at this ability's score.
    pub ability: Ability,
    /// The die added to the skill when a course is passed.
    pub mastery_die: Dice,
    /// The cost in gp of one course.
    pub fee: Gold,
    /// The modifier to the chance of passing.
    pub difficulty: i16,
    /// A one-line description of what a successful roll does.
    #[serde(rename = "does", default, skip_serializing_if = "is_default")]
    pub description: String,
    /// An unofficial description, which applies if there is no other and Suggestions is enabled.
    #[serde(default, skip_serializing_if = "is_default")]
    pub suggested_use: String,
}

/// A skill as the course catalogue lists it.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct CatalogueSkill<'a> {
    pub name: &'a SkillName,
    pub skill: &'a Skill,
    /// Whether the skill itself is Sagewright's own content.
    pub is_suggested: bool,
}

impl Rulebook {
    /// Iterates over the published and house skills, then the suggested skills that none of those replaces.
    pub fn iter_skills(&self, should_include_suggestions: bool) -> impl Iterator<Item = CatalogueSkill<'_>> {
        let listed_skills = self.skills.iter().map(|(name, skill)| CatalogueSkill { name, skill, is_suggested: false });
        let suggested_skills = self.suggested_skills.iter().filter(move |(name, _)| {
            should_include_suggestions && !self.skills.keys().any(|listed_name| listed_name.eq_ignore_ascii_case(name))
        });
        listed_skills.chain(suggested_skills.map(|(name, skill)| CatalogueSkill { name, skill, is_suggested: true }))
    }

    /// Returns the skill called exactly `name`. A published or house skill takes precedence over a suggested one.
    pub fn get_skill(&self, name: &str, should_include_suggestions: bool) -> Option<CatalogueSkill<'_>> {
        if let Some((name, skill)) = self.skills.get_key_value(name) {
            return Some(CatalogueSkill { name, skill, is_suggested: false });
        }
        let (name, skill) = self.suggested_skills.get_key_value(name).filter(|_| should_include_suggestions)?;
        Some(CatalogueSkill { name, skill, is_suggested: true })
    }
}
