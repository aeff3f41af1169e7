//! The fields and studies chosen at each level.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::base::{FieldName, Level, StudyName, UnknownFields};

/// The field and studies chosen at one level.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct LevelChoices {
    pub level: Level,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub field: Option<FieldName>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub study: Option<StudyName>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub dabbled: Vec<StudyName>,
    #[serde(flatten)]
    pub unknown_fields: UnknownFields,
}

impl LevelChoices {
    /// Creates an empty set of choices for `level`.
    pub fn new(level: Level) -> Self {
        Self { level, ..Self::default() }
    }

    /// Returns `true` if no field, study or dabbled study is chosen.
    pub fn is_empty(&self) -> bool {
        self.field.is_none() && self.study.is_none() && self.dabbled.is_empty()
    }

    /// Iterates over the field name, then the study name.
    pub fn names(&self) -> impl Iterator<Item = &str> {
        self.field.as_deref().into_iter().chain(self.study.as_deref())
    }
}

/// The actual or planned choices for several levels, in ascending level order.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(from = "Vec<LevelChoices>")]
pub struct Choices(Vec<LevelChoices>);

impl From<Vec<LevelChoices>> for Choices {
    fn from(level_choices: Vec<LevelChoices>) -> Self {
        level_choices.into_iter().collect()
    }
}

impl FromIterator<LevelChoices> for Choices {
    fn from_iter<I: IntoIterator<Item = LevelChoices>>(level_choices: I) -> Self {
        let mut choices = Self::default();
        for level_choices in level_choices {
            choices.set_level(level_choices);
        }
        choices
    }
}

impl Choices {
    /// Iterates over the non-empty levels in ascending order.
    pub fn iter(&self) -> impl Iterator<Item = &LevelChoices> {
        self.0.iter()
    }

    /// Returns the choices for `level`, which may be empty.
    pub fn get_level(&self, level: Level) -> LevelChoices {
        self.iter().find(|level_choices| level_choices.level == level).cloned().unwrap_or(LevelChoices::new(level))
    }

    /// Replaces the choices for one level. An empty `level_choices` removes the entry.
    pub fn set_level(&mut self, level_choices: LevelChoices) {
        self.0.retain(|existing_choices| existing_choices.level != level_choices.level);
        if !level_choices.is_empty() {
            self.0.insert(
                self.0.partition_point(|existing_choices| existing_choices.level < level_choices.level),
                level_choices,
            );
        }
    }

    /// Returns a copy with one level replaced by `level_choices`.
    #[must_use]
    pub fn with_level(&self, level_choices: LevelChoices) -> Self {
        let mut choices = self.clone();
        choices.set_level(level_choices);
        choices
    }

    /// Returns the choices for levels up to and including `level`.
    #[must_use]
    pub fn filter_up_to(&self, level: Level) -> Self {
        Self(self.iter().filter(|level_choices| level_choices.level <= level).cloned().collect())
    }

    /// Returns the choices for levels above `level`.
    #[must_use]
    pub fn filter_above(&self, level: Level) -> Self {
        Self(self.iter().filter(|level_choices| level_choices.level > level).cloned().collect())
    }

    /// Iterates over the chosen fields in level order.
    pub fn fields(&self) -> impl Iterator<Item = &FieldName> {
        self.iter().filter_map(|level_choices| level_choices.field.as_ref())
    }

    /// Iterates over the chosen studies in level order.
    pub fn studies(&self) -> impl Iterator<Item = &StudyName> {
        self.iter().filter_map(|level_choices| level_choices.study.as_ref())
    }

    /// Returns `true` if `field` is chosen at any level.
    pub fn has_field(&self, field: &FieldName) -> bool {
        self.fields().any(|chosen| chosen == field)
    }

    /// Returns `true` if `study` is chosen at any level.
    pub fn has_study(&self, study: &StudyName) -> bool {
        self.studies().any(|chosen| chosen == study)
    }

    /// Returns `true` if `study` is a dabbled study.
    pub fn has_dabbled_study(&self, study: &StudyName) -> bool {
        self.iter().any(|level_choices| level_choices.dabbled.contains(study))
    }
}
