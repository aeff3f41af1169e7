//! Imports skills, weapons, gear, spells and sage abilities from a table into the house rules.

mod armour;
mod columns;
mod defaults;
mod items;
mod records;
mod spells;
mod weapons;

use std::collections::HashMap;

pub use columns::{Column, HeaderMap, RuleTableKind};
pub use defaults::{ColumnDefaults, find_missing_columns};
pub use spells::parse_spell_roll;

use self::armour::ArmourNotation;
use self::items::ItemImporter;
use self::records::{add_ability, add_skill};
use self::spells::{add_spell, parse_spell_lists};
use super::tables::{self, CellError, Table, cells};
use crate::base::{Result, limits, text};
use crate::rules::Rules;

type Row<'a> = tables::Row<'a, Column>;

/// Parses a workbook or delimited text. Pairs each table with `kind`, or with the kind inferred from its headers if
/// `kind` is `None`.
pub fn parse_tables(bytes: &[u8], kind: Option<RuleTableKind>) -> Result<Vec<(RuleTableKind, Table<Column>)>> {
    let reparse_with_kind = |table: Table<Column>| {
        let kind = kind.unwrap_or_else(|| RuleTableKind::from_table(&table));
        Ok((kind, table.reparse(table.orientation(), &HeaderMap(Some(kind)))?))
    };
    tables::parse_tables(bytes, &HeaderMap(None))?.into_iter().map(reparse_with_kind).collect()
}

/// The result of importing one table into the rules.
#[derive(Clone, Debug)]
pub struct ImportResult {
    /// The rules with every valid record applied.
    pub rules: Rules,
    pub errors: Vec<CellError>,
    /// Lists the added and updated names, and how the table was parsed.
    pub messages: Vec<String>,
}

/// Applies `table` to a copy of `rules`. For an existing name, blank cells keep the current values.
pub fn import_table(
    table: &Table<Column>,
    kind: RuleTableKind,
    defaults: &ColumnDefaults,
    rules: &Rules,
) -> Result<ImportResult> {
    ensure!(table.column_kinds().any(|column| *column == Column::Name), "No name column was found.");
    ensure!(table.record_count() > 0, "The table has no data rows.");
    ensure!(
        table.record_count() <= limits::MAX_RULE_ROWS,
        limit_error!("The rules table exceeds the maximum of {} rows.", text::format_count(limits::MAX_RULE_ROWS))
    );
    if let Some(column) = find_missing_columns(table, kind, rules).iter().find(|column| !defaults.contains_key(column))
    {
        return Err(user_error!("{}", column.format_question()));
    }
    if let Some(lists) = defaults.get(&Column::List) {
        parse_spell_lists(lists, rules)?;
    }
    let (column_indexes, mut rulebook, mut errors) = (table.index_columns(), (**rules).clone(), Vec::new());
    let [mut added, mut updated, mut skipped] = <[Vec<String>; 3]>::default();
    let notation = ArmourNotation::infer(
        (0..table.record_count()).map(|record_index| Row::new(table, &column_indexes, record_index)),
        rules,
    );
    let mut items = ItemImporter { rules, kind, notation, remarks: Vec::new() };
    let mut index_by_key = HashMap::new();
    for record_index in 0..table.record_count() {
        let row = Row::new(table, &column_indexes, record_index);
        let name = text::truncate_for_message(row.text(&Column::Name));
        if cells::is_total_label(&name) || (row.count_non_empty_cells() == 1 && table.columns.len() > 1) {
            skipped.push(format!("{} (“{name}”)", table.record_name(record_index)));
            continue;
        }
        let existing_item =
            items.find_existing(&row).filter(|_| matches!(kind, RuleTableKind::Weapons | RuleTableKind::Gear));
        let canonical_name = existing_item.map_or(row.text(&Column::Name), |(name, _)| name);
        let key = [canonical_name, row.text(&Column::List), row.text(&Column::Study)].map(text::normalise_name);
        let name = text::truncate_for_message(canonical_name);
        if let Some(previous_index) = index_by_key.insert(key, record_index).filter(|_| !name.is_empty()) {
            row.add_error(
                &Column::Name,
                user_error!("Duplicate name: {} has the same one.", table.record_name(previous_index)),
            );
        }
        let is_new = match kind {
            _ if row.is_misaligned() => None,
            RuleTableKind::Skills => add_skill(&row, defaults, &mut rulebook),
            RuleTableKind::Weapons | RuleTableKind::Gear => items.add_item(&row, &mut rulebook),
            RuleTableKind::Spells => add_spell(&row, defaults, &mut rulebook),
            RuleTableKind::Abilities => add_ability(&row, defaults, &mut rulebook),
        };
        match is_new {
            Some(true) => added.push(name),
            Some(false) => updated.push(name),
            None => errors.extend(row.into_errors()),
        }
    }
    let mut messages = Vec::new();
    for (label, names) in [
        (format!("New {kind} ({})", text::format_count(added.len())), added),
        (format!("Already in the rules, and updated from the table ({})", text::format_count(updated.len())), updated),
        ("Skipped as a subheading or total".to_owned(), skipped),
    ] {
        if !names.is_empty() {
            messages.push(format!("{label}: {}.", text::format_list(names)));
        }
    }
    if notation.is_relative {
        let unarmoured_ac = rules.adventuring.unarmoured_ac;
        messages
            .push(format!("The armour classes are negative, so they were read as adjustments to AC {unarmoured_ac}."));
    }
    messages.extend(items.remarks);
    messages.extend(table.describe_column_mapping(&HeaderMap(Some(kind))));
    Ok(ImportResult { rules: Rules::from_rulebook(rulebook)?, errors, messages })
}
