//! Import and export of character tables. `docs/spreadsheets.md` lists the columns.

mod build;
mod columns;
mod item_lists;
mod knowledge;
mod parsed_record;
mod plausibility;
mod qualifiers;
mod quantity;
mod update;
mod write;

use std::collections::{HashMap, HashSet};
use std::hash::Hash;
use std::path::Path;

use rayon::prelude::*;

pub use columns::{Column, HeaderMap};
pub use update::CharacterUpdate;
pub use write::to_csv;
pub(super) use write::{format_cell, format_subject};

use self::build::BuildResult;
use self::parsed_record::{ParsedRecord, Row};
use super::tables::cells::is_total_label;
use super::tables::{self, CellError, ColumnSchema, Table};
use super::wiki;
use crate::base::{Result, collation, limits, text};
use crate::character::Character;
use crate::dice::SeededRng;
use crate::roster::Roster;
use crate::rules::Rules;
use crate::storage;

/// Parses `bytes` as a workbook, delimited text or a wiki page, and returns its tables.
pub fn parse_tables(bytes: &[u8], rules: &Rules) -> Result<Vec<Table<Column>>> {
    let header_map = HeaderMap::new(rules);
    tables::check_size(bytes)?;
    ensure!(!crate::format::is_roster(bytes), "This is already a Sagewright roster, and needs no import.");
    if !tables::is_workbook(bytes) && wiki::is_page(bytes) {
        return Ok(vec![wiki::parse_page(bytes, &header_map, rules)?]);
    }
    tables::parse_tables(bytes, &header_map)
}

/// Reads the tables in the file at `path`, and sets the file name on each.
pub fn load_tables(path: &Path, rules: &Rules) -> Result<Vec<Table<Column>>> {
    let mut tables =
        parse_tables(&storage::read_file(path)?, rules).map_err(|error| error.with_context(path.display()))?;
    for table in &mut tables {
        table.file_name = path.file_name().unwrap_or_default().display().to_string();
    }
    Ok(tables)
}

/// The character imported from one record.
#[derive(Clone, Debug)]
pub struct ImportedCharacter {
    pub record_index: usize,
    pub character: Character,
    /// Descriptions of the rolled values, phrased to follow "Rolled for Ann:".
    pub rolled: Vec<String>,
    pub warnings: Vec<String>,
    /// Set if the roster has a character with the same name: the update that the record would apply, or the error that
    /// prevents it.
    pub update: Option<Result<CharacterUpdate>>,
}

/// The result of importing one table.
#[derive(Clone, Debug, Default)]
pub struct ImportResult {
    pub characters: Vec<ImportedCharacter>,
    /// All cell errors. A record with an error produces no character.
    pub errors: Vec<CellError>,
    /// Table-level warnings: renamed or ignored columns, and skipped records.
    pub table_warnings: Vec<String>,
}

enum RecordResult {
    Character(Box<ImportedCharacter>),
    Errors(Vec<CellError>),
}

/// Returns a description of `row` if it is a totals row, a subheading or a footnote rather than a character.
fn describe_skipped_row(row: &Row<'_>) -> Option<String> {
    let (name, class) = (row.text(&Column::Name), row.text(&Column::Class));
    let has_occupation = !row.text(&Column::Role).is_empty() && !row.text(&Column::Level).is_empty();
    let is_unidentified = name.is_empty() && !has_occupation;
    let should_skip = is_total_label(class)
        || (class.is_empty() && (is_unidentified || is_total_label(name) || row.count_non_empty_cells() == 1));
    if !should_skip || row.table.orientation() == tables::Orientation::WikiPage {
        return None;
    }
    let first_cell = (0..row.table.columns.len())
        .map(|column| row.table.cell(row.record_index, column).trim())
        .find(|cell| !cell.is_empty());
    Some(format!(
        "{} (“{}”)",
        row.table.record_name(row.record_index),
        text::truncate_for_message(first_cell.unwrap_or_default())
    ))
}

struct Importer<'a> {
    roster: &'a Roster,
    header_map: HeaderMap,
    /// The roster's characters, keyed by [`alphabet::folded`] name.
    characters_by_name: HashMap<String, Vec<&'a Character>>,
}

impl Importer<'_> {
    fn compute_update(&self, record: &ParsedRecord, rng: &mut SeededRng) -> Option<Result<CharacterUpdate>> {
        Some(match self.characters_by_name.get(&collation::fold_accents(&record.name))?.as_slice() {
            [existing] => update::update_character(record, &self.roster.view(existing), rng),
            duplicates => Err(user_error!("The roster has {} characters with this name.", duplicates.len())),
        })
    }

    fn import_row(&self, row: Row<'_>, rng: &mut SeededRng) -> RecordResult {
        if row.is_misaligned() {
            return RecordResult::Errors(row.into_errors());
        }
        let record = ParsedRecord::parse(&row, &self.header_map, self.roster.rules());
        if row.has_errors() {
            return RecordResult::Errors(row.into_errors());
        }
        match build::build_character(&record, self.roster.table_rules(), rng) {
            Ok(BuildResult { character, rolled, warnings }) => {
                let character_update = self.compute_update(&record, rng);
                return RecordResult::Character(Box::new(ImportedCharacter {
                    record_index: row.record_index,
                    character,
                    rolled,
                    warnings,
                    update: character_update,
                }));
            }
            Err((Some(column), error)) => row.add_error(&column, error),
            Err((None, error)) => row.add_record_error(error),
        }
        RecordResult::Errors(row.into_errors())
    }
}

/// Imports every record of `table` under the rules of `roster`, which is not modified.
pub fn import_table(table: &Table<Column>, roster: &Roster, seed: u64) -> Result<ImportResult> {
    let header_map = HeaderMap::new(roster.rules());
    ensure!(
        header_map.identifies_header(&table.column_kinds().cloned().collect()),
        "No class column was found. A table requires at least name, class and level columns."
    );
    ensure!(table.record_count() > 0, "The table has no data rows.");
    let mut importer = Importer { roster, header_map, characters_by_name: HashMap::new() };
    for character in roster.characters() {
        importer.characters_by_name.entry(collation::fold_accents(&character.name)).or_default().push(character);
    }
    importer.characters_by_name.remove("");

    let column_indexes = table.index_columns();
    let (mut record_indexes, mut skipped_rows) = (Vec::new(), Vec::new());
    for record_index in 0..table.record_count() {
        match describe_skipped_row(&Row::new(table, &column_indexes, record_index)) {
            Some(description) => skipped_rows.push(description),
            None => record_indexes.push(record_index),
        }
    }
    limits::check_character_count(record_indexes.len())?;
    // Seed each RNG stream by character index rather than row index, so that titles and blank rows do not affect the
    // rolls.
    let record_results = record_indexes.par_iter().enumerate().map(|(character_index, record_index)| {
        importer.import_row(
            Row::new(table, &column_indexes, *record_index),
            &mut SeededRng::from_stream(seed, character_index as u64),
        )
    });
    let mut result =
        ImportResult { table_warnings: table.describe_column_mapping(&importer.header_map), ..ImportResult::default() };
    for record_result in record_results.collect::<Vec<_>>() {
        match record_result {
            RecordResult::Character(imported_character) => result.characters.push(*imported_character),
            RecordResult::Errors(errors) => result.errors.extend(errors),
        }
    }
    if !column_indexes.contains_key(&Column::Name) {
        result.table_warnings.push("No name column was found, so all characters are unnamed.".to_owned());
    }
    if !skipped_rows.is_empty() {
        result
            .table_warnings
            .push(format!("Skipped because they are not characters: {}.", text::format_list(skipped_rows)));
    }
    result.reject_duplicate_updates();
    Ok(result)
}

/// Returns a warning that lists the names occurring more than once in `results`, if any.
pub fn describe_duplicate_names<'a>(results: impl IntoIterator<Item = &'a ImportResult>) -> Option<String> {
    let (mut name_counts, mut duplicates) = (HashMap::new(), Vec::new());
    let names = results
        .into_iter()
        .flat_map(|result| &result.characters)
        .map(|imported_character| &imported_character.character.name);
    for name in names.filter(|name| !name.is_empty()) {
        let occurrence_count = name_counts.entry(collation::fold_accents(name)).or_insert(0);
        *occurrence_count += 1;
        if *occurrence_count == 2 {
            duplicates.push(text::truncate_for_message(name));
        }
    }
    (!duplicates.is_empty())
        .then(|| format!("Duplicate names, each imported as a separate character: {}.", text::format_list(duplicates)))
}

/// Groups values by key, with the keys in order of first occurrence.
fn group_by_key<K: Clone + Eq + Hash, V>(pairs: impl Iterator<Item = (K, V)>) -> Vec<(K, Vec<V>)> {
    let (mut groups, mut indexes) = (Vec::new(), HashMap::new());
    for (key, value) in pairs {
        let index = *indexes.entry(key.clone()).or_insert(groups.len());
        if index == groups.len() {
            groups.push((key, Vec::new()));
        }
        groups[index].1.push(value);
    }
    groups
}

impl ImportResult {
    /// Allows only the first of several records with the same name to update the existing character.
    fn reject_duplicate_updates(&mut self) {
        let mut updated_ids = HashSet::new();
        for imported_character in &mut self.characters {
            if matches!(&imported_character.update, Some(Ok(update)) if !updated_ids.insert(update.character.id)) {
                imported_character.update = Some(Err(user_error!("An earlier record in the table has the same name.")));
            }
        }
    }

    /// Describes the values rolled for characters that are new to the roster. Values rolled for the same set of
    /// characters share a line.
    pub fn describe_rolls(&self) -> Vec<String> {
        const MAX_LISTED_NAMES: usize = 4;
        let new_characters =
            self.characters.iter().enumerate().filter(|(_, imported_character)| imported_character.update.is_none());
        let indexes_by_label = group_by_key(
            new_characters.flat_map(|(index, entry)| entry.rolled.iter().map(move |label| (label.as_str(), index))),
        );
        let format_line = |(indexes, labels): (Vec<usize>, Vec<&str>)| {
            let names = if indexes.len() > MAX_LISTED_NAMES && indexes.len() == self.characters.len() {
                format!("all {}", text::format_count(indexes.len()))
            } else {
                text::format_list(
                    indexes
                        .iter()
                        .map(|index| text::truncate_for_message(&self.characters[*index].character.display_name())),
                )
            };
            format!("Rolled for {names}: {}.", labels.join("; "))
        };
        group_by_key(indexes_by_label.into_iter().map(|(label, indexes)| (indexes, label)))
            .into_iter()
            .map(format_line)
            .collect()
    }

    /// Returns every warning, prefixed with its record and character name.
    pub fn format_warnings(&self, table: &Table<Column>) -> Vec<String> {
        let mut lines = Vec::new();
        for imported_character in &self.characters {
            let prefix = format!(
                "{} ({})",
                table.record_name(imported_character.record_index),
                text::truncate_for_message(&imported_character.character.display_name())
            );
            lines.extend(imported_character.warnings.iter().map(|warning| format!("{prefix}: {warning}")));
        }
        lines
    }
}
