//! Adds one record of each kind to a rulebook.

use super::{Column, ColumnDefaults, Row};
use crate::base::{Gold, Result, SageAbilityName, SkillName, limits, text};
use crate::rules::{Ability, Rulebook, Skill, Status};

/// Parses the cell in `column`, falling back to `existing` if it is blank. Records an error if there is neither.
pub(super) fn parse_required<T>(
    row: &Row<'_>,
    column: Column,
    existing: Option<T>,
    parse: impl Fn(&str) -> Result<T>,
) -> Option<T> {
    if !row.text(&column).is_empty() {
        return row.parse_value(&column, parse);
    }
    if existing.is_none() {
        row.add_error(&column, user_error!("The {column} is required."));
    }
    existing
}

/// Like [`parse_required`], but falls back to the column's value in `defaults`.
pub(super) fn read_or_default<T>(
    row: &Row<'_>,
    column: Column,
    existing: Option<T>,
    defaults: &ColumnDefaults,
    parse: impl Fn(&str) -> Result<T>,
) -> Option<T> {
    match defaults.get(&column).filter(|_| existing.is_none() && row.text(&column).is_empty()) {
        Some(text) => parse(text).map_err(|error| row.add_error(&column, error)).ok(),
        None => parse_required(row, column, existing, parse),
    }
}

/// Parses the name cell, and returns the matching spelling in `existing`, or the input if none matches.
pub(super) fn parse_canonical_name<'a, N: Clone + AsRef<str> + std::str::FromStr<Err = crate::base::Error> + 'a>(
    row: &Row<'_>,
    existing: impl IntoIterator<Item = &'a N> + Clone,
) -> Option<N> {
    parse_required(row, Column::Name, None, |input| {
        let key = text::normalise_name(input);
        ensure!(!key.is_empty(), "The name must contain at least one letter or digit.");
        existing
            .clone()
            .into_iter()
            .find(|name| text::normalise_name(name.as_ref()) == key)
            .cloned()
            .map_or_else(|| input.parse(), Ok)
    })
}

/// Whether the record was new to the rules, or `None` if it has an error.
pub(super) type IsNew = Option<bool>;

pub(super) fn add_skill(row: &Row<'_>, defaults: &ColumnDefaults, rulebook: &mut Rulebook) -> IsNew {
    let name: Option<SkillName> = parse_canonical_name(row, rulebook.skills.keys());
    let existing_skill = name.as_ref().and_then(|name| rulebook.skills.get(name));
    let ability = read_or_default(row, Column::Ability, existing_skill.map(|value| value.ability), defaults, |text| {
        let key = text::normalise_name(text);
        let matching_ability = Ability::ALL
            .into_iter()
            .find(|value| [value.code(), value.name()].map(text::normalise_name).contains(&key));
        matching_ability.ok_or_else(|| {
            parse_error!(
                "“{}” is not a valid ability: expected a single one, such as DEX.",
                text::truncate_for_message(text)
            )
        })
    });
    let mastery_die =
        read_or_default(row, Column::MasteryDie, existing_skill.map(|value| value.mastery_die), defaults, str::parse);
    let fee = row
        .parse_integer(&Column::Price, 0..=limits::MAX_AMOUNT)
        .map(Gold::new)
        .or(existing_skill.map(|value| value.fee));
    let difficulty = row
        .parse_integer(&Column::Difficulty, -100..=100)
        .map(|value| value as i16)
        .or(existing_skill.map(|value| value.difficulty));
    let skill = Skill {
        ability: ability?,
        mastery_die: mastery_die?,
        fee: fee.unwrap_or_default(),
        difficulty: difficulty.unwrap_or(0),
        description: row
            .parse_text(&Column::Description)
            .or_else(|| existing_skill.map(|value| value.description.clone()))
            .unwrap_or_default(),
        suggested_use: existing_skill.map(|value| value.suggested_use.clone()).unwrap_or_default(),
    };
    let name = name.filter(|_| !row.has_errors())?;
    Some(rulebook.skills.insert(name, skill).is_none())
}

pub(super) fn add_ability(row: &Row<'_>, defaults: &ColumnDefaults, rulebook: &mut Rulebook) -> IsNew {
    let study = read_or_default(row, Column::Study, None, defaults, |text| rulebook.find_study(text));
    let status = read_or_default(row, Column::Status, None, defaults, str::parse::<Status>);
    let description = row.parse_text(&Column::Description);
    let study = rulebook.studies.get_mut(&study?)?;
    let name: SageAbilityName = parse_canonical_name(row, study.abilities.values().flatten())?;
    let status = status.filter(|_| !row.has_errors())?;
    let is_new = !study.abilities.values().flatten().any(|other_name| *other_name == name);
    if !study.abilities.get(&status).is_some_and(|names| names.contains(&name)) {
        for names in study.abilities.values_mut() {
            names.retain(|other_name| *other_name != name);
        }
        study.abilities.entry(status).or_default().push(name.clone());
    }
    // The imported status is authoritative, so it is no longer marked as uncertain.
    study.unconfirmed_abilities.retain(|other_name| *other_name != name);
    if let Some(description) = description {
        study.ability_descriptions.insert(name, description);
    }
    Some(is_new)
}
