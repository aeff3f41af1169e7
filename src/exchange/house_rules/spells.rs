//! Adds a spell, with its statistics, to a rulebook.

use super::records::{IsNew, parse_canonical_name, read_or_default};
use super::{Column, ColumnDefaults, Row};
use crate::base::{Result, SpellListName, SpellName, text};
use crate::dice::Dice;
use crate::rules::{Rulebook, SpellDefinition, SpellLevel, SpellRollDefinition, SpellRollKind};

/// Parses dice such as `2d8+1`, `{level}d6` or `1d6 per level` into a roll of `kind`. Returns `None` for `none`.
pub fn parse_spell_roll(input: &str, kind: SpellRollKind) -> Result<Option<SpellRollDefinition>> {
    if ["", "none", "na"].contains(&text::normalise_name(input).as_str()) {
        return Ok(None);
    }
    let lowercase = input.to_lowercase();
    let per_level = ["/level", "/ level", "per level"].into_iter().find_map(|suffix| lowercase.strip_suffix(suffix));
    let (dice, count) = match per_level {
        None => (input.to_owned(), String::new()),
        Some(dice) => match dice.trim().parse::<Dice>()? {
            dice if dice.count() == 1 && dice.modifier() == 0 => (format!("{{level}}d{}", dice.sides()), String::new()),
            dice => (dice.format_damage(0), "{level}".to_owned()),
        },
    };
    Ok(Some(SpellRollDefinition { kind, dice, count, label: String::new() }))
}

/// Overwrites the fields of `definition` whose cells in `row` are not blank, and records any error in `row`.
fn apply_cells(row: &Row<'_>, definition: &mut SpellDefinition) {
    let fields = [
        (Column::Range, &mut definition.range),
        (Column::Duration, &mut definition.duration),
        (Column::Area, &mut definition.area),
        (Column::CastingTime, &mut definition.casting_time),
        (Column::Save, &mut definition.save),
        (Column::Description, &mut definition.effect),
        (Column::Reverse, &mut definition.reverse),
    ];
    for (column, field) in fields {
        if let Some(value) = row.parse_text(&column) {
            *field = value;
        }
    }
    if !row.text(&Column::Description).is_empty() {
        definition.suggested = None;
    }
    let rolls = [(Column::Damage, SpellRollKind::Damage), (Column::Healing, SpellRollKind::Healing)]
        .map(|(column, kind)| row.parse_value(&column, |input| parse_spell_roll(input, kind)).flatten());
    match rolls {
        [Some(_), Some(_)] => {
            row.add_error(&Column::Healing, user_error!("A spell has one roll: give its damage or its healing."));
        }
        [damage, healing] => definition.roll = damage.or(healing).or(definition.roll.take()),
    }
    if let Err(error) = definition.validate() {
        row.add_record_error(error);
    }
}

/// Returns the definition of `name` with `row` applied, for each of `lists` in which it changes.
fn read_definitions<'a>(
    row: &Row<'_>,
    name: &SpellName,
    lists: &'a [SpellListName],
    rulebook: &Rulebook,
) -> Vec<(&'a SpellListName, SpellDefinition)> {
    let mut definitions = Vec::new();
    for list in lists {
        let existing_definition = rulebook.spells.find(list, name).cloned().unwrap_or_default();
        let mut definition = existing_definition.clone();
        apply_cells(row, &mut definition);
        if row.has_errors() {
            break;
        }
        if definition != existing_definition {
            definitions.push((list, definition));
        }
    }
    definitions
}

pub(super) fn parse_spell_lists(text: &str, rulebook: &Rulebook) -> Result<Vec<SpellListName>> {
    let find = |name: &str| {
        text::find_by_name("spell list", rulebook.resolve_alias(name.trim()), rulebook.spell_lists.keys()).cloned()
    };
    text.split([',', ';', '/']).map(find).collect()
}

pub(super) fn add_spell(row: &Row<'_>, defaults: &ColumnDefaults, rulebook: &mut Rulebook) -> IsNew {
    let existing_names: Vec<&SpellName> =
        rulebook.spell_lists.values().flat_map(|list| list.levels.iter().flatten()).collect();
    let name: Option<SpellName> = parse_canonical_name(row, existing_names.iter().copied());
    let lists = read_or_default(row, Column::List, None, defaults, |text| parse_spell_lists(text, rulebook));
    let level = read_or_default(row, Column::Level, None, defaults, |text| {
        SpellLevel::try_from(row.parse_integer_text(text, 0..=i64::MAX)?)
    });
    let (name, lists) = (name?, lists?);
    let definitions = read_definitions(row, &name, &lists, rulebook);
    let level = level.filter(|_| !row.has_errors())?;
    let mut is_new = false;
    for (_, list) in rulebook.spell_lists.iter_mut().filter(|(list, _)| lists.contains(list)) {
        is_new |= !list.iter_spells().any(|(_, spell)| *spell == name);
        if !list.get_spells(level).contains(&name) {
            for names in &mut list.levels {
                names.retain(|other_name| *other_name != name);
            }
            let index = level.get() as usize - 1;
            list.levels.resize(list.levels.len().max(index + 1), Vec::new());
            list.levels[index].push(name.clone());
        }
    }
    for (list, definition) in definitions {
        rulebook.spells.insert(list, &name, definition);
    }
    if !row.text(&Column::Description).is_empty() {
        // An existing description would override the imported effect.
        rulebook.spell_descriptions.remove(&name);
    }
    Some(is_new)
}
