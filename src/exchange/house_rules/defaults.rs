//! Default values, supplied by the user, for required columns that are missing from a table.

use std::collections::BTreeMap;

use super::{Column, Row, RuleTableKind};
use crate::base::text;
use crate::exchange::tables::Table;
use crate::rules::{Ability, Rules, SpellLevel, Status};

/// The default value of each required column, for rows that omit it.
pub type ColumnDefaults = BTreeMap<Column, String>;

impl RuleTableKind {
    /// The columns that can have a value in [`ColumnDefaults`].
    pub fn defaultable_columns(self) -> &'static [Column] {
        match self {
            Self::Skills => &[Column::Ability, Column::MasteryDie],
            Self::Spells => &[Column::List, Column::Level],
            Self::Abilities => &[Column::Study, Column::Status],
            Self::Weapons | Self::Gear => &[],
        }
    }
}

impl Column {
    /// Returns the prompt shown when a table lacks this column.
    pub fn format_question(self) -> String {
        format!("The table has no “{self}” column. Which {self} applies to every row?")
    }

    /// Returns the options for the prompt from [`Self::format_question`].
    pub fn list_options(self, rules: &Rules) -> Vec<String> {
        match self {
            Self::List => rules.spell_lists.keys().map(ToString::to_string).collect(),
            Self::Level => SpellLevel::all().map(|level| level.get().to_string()).collect(),
            Self::Study => rules.studies.keys().map(ToString::to_string).collect(),
            Self::Status => Status::EARNED.map(Status::title).into(),
            Self::Ability => Ability::ALL.map(|ability| ability.name().to_owned()).into(),
            Self::MasteryDie => ["d4", "d6", "d8", "d10", "d12", "d20"].map(str::to_owned).into(),
            _ => Vec::new(),
        }
    }
}

/// Returns the required columns that `table` lacks. A table of existing skills needs none, as `rules` has their values.
pub fn find_missing_columns(table: &Table<Column>, kind: RuleTableKind, rules: &Rules) -> Vec<Column> {
    let lookup = table.index_columns();
    let is_existing_skill = |record: usize| {
        let key = text::normalise_name(Row::new(table, &lookup, record).text(&Column::Name));
        rules.skills.keys().any(|name| text::normalise_name(name) == key)
    };
    let mut columns = kind.defaultable_columns().to_vec();
    columns.retain(|column| !lookup.contains_key(column));
    if kind == RuleTableKind::Skills && !columns.is_empty() && (0..table.record_count()).all(is_existing_skill) {
        columns.clear();
    }
    columns
}
