//! The `import` and `rules import` commands: import characters or house rules from tables and wiki pages.

use std::fmt::Display;

use strum::VariantArray;

use super::args::{self, TableArgs};
use super::{CliContext, join_output_lines, print_warning};
use crate::base::{Error, ErrorKind, Result, text};
use crate::exchange::characters::{self, HeaderMap, ImportResult};
use crate::exchange::house_rules::{self, Column, ColumnDefaults, RuleTableKind};
use crate::exchange::tables::{CellError, ColumnSchema, Table};
use crate::format::rules_file;
use crate::roster::Roster;
use crate::rules::Rules;
use crate::storage;

/// The `--column` value that excludes a column.
const IGNORE: &str = "ignore";
const MAX_WARNINGS: usize = 50;

impl TableArgs {
    /// Returns `true` if `table` passes the `--sheet` filter.
    fn includes_table<C: Clone + Ord + Display>(&self, table: &Table<C>) -> bool {
        self.sheet.is_empty()
            || self.sheet.iter().any(|name| text::normalise_name(name) == text::normalise_name(table.sheet_name()))
    }

    /// Returns an error if a `--sheet` or `--column` value matches nothing in `tables`.
    fn validate_names<'a, C: Clone + Ord + Display + 'a>(
        &self,
        tables: impl Iterator<Item = &'a Table<C>> + Clone,
    ) -> Result<()> {
        for name in &self.sheet {
            text::find_by_name(
                "sheet with a table",
                name,
                tables.clone().map(Table::sheet_name).filter(|candidate| !candidate.is_empty()),
            )?;
        }
        for (header, _) in &self.column {
            text::find_by_name(
                "header",
                header,
                tables.clone().flat_map(|candidate| &candidate.columns).map(|candidate| &candidate.header),
            )?;
        }
        Ok(())
    }

    /// Applies the `--column` mappings to `table`.
    fn apply_mappings<V: ColumnSchema>(&self, table: &mut Table<V::Column>, schema: &V) -> Result<()> {
        for (header, column_name) in &self.column {
            for column in table
                .columns
                .iter_mut()
                .filter(|column| text::normalise_name(&column.header) == text::normalise_name(header))
            {
                column.kind = schema.parse_header(column_name);
                if column.kind.is_none() && !column_name.eq_ignore_ascii_case(IGNORE) {
                    text::find_by_name("column", column_name, schema.columns().iter().map(ToString::to_string))?;
                }
            }
        }
        Ok(())
    }
}

/// Returns an error that lists each of `errors` on its own line, if there are any.
fn check_cell_errors(errors: &[(String, CellError)]) -> Result<()> {
    let details = text::join(errors.iter().map(|(title, error)| format!("{title}: {}", error.message)), "\n");
    ensure!(
        errors.is_empty(),
        "{details}\nNothing was imported. Fix the errors above, or remap a column with --column HEADER=COLUMN."
    );
    Ok(())
}

/// Prints the parse warnings of `table` before an error is reported, since a hidden row or column may have caused the
/// error.
fn print_table_warnings<C>(table: &Table<C>) {
    for warning in &table.warnings {
        super::print_diagnostic("note", warning);
    }
}

fn with_column_hint(error: Error, title: &str) -> Error {
    if error.kind() == ErrorKind::Limit {
        return error.with_context(title);
    }
    error.map_message(|message| {
        format!("{title}: {message} If a column has a different header, add --column HEADER=COLUMN.")
    })
}

pub fn run_import(args: &args::ImportArgs, context: &CliContext) -> Result<Vec<u8>> {
    let mut report = Vec::new();
    for file in &args.files {
        ensure!(
            !storage::is_same_file(file, &args.destination.output),
            conflict_error!(FileProtected, "The output file is also an input file. Choose another output name.")
        );
    }
    let roster = args.destination.build_and_save(context, |table_rules| {
        let (rules, mut tables) = (table_rules.rules, Vec::new());
        for file in &args.files {
            tables.extend(characters::load_tables(file, rules)?);
        }
        args.table_args.validate_names(tables.iter())?;
        tables.retain(|table| args.table_args.includes_table(table));
        let (header_map, empty_roster, seed) = (
            HeaderMap::new(rules),
            Roster::from_characters(Vec::new(), rules.clone())?,
            args.destination.resolve_seed(),
        );
        let (mut results, mut errors, mut warnings): (Vec<ImportResult>, _, _) = (Vec::new(), Vec::new(), Vec::new());
        let has_multiple_tables = tables.len() > 1;
        for (table, table_index) in tables.iter_mut().zip(0..) {
            args.table_args.apply_mappings(table, &header_map)?;
            let title = table.title();
            let result = characters::import_table(table, &empty_roster, seed.wrapping_add(table_index));
            if !result.as_ref().is_ok_and(|result| result.errors.is_empty()) {
                print_table_warnings(table);
            }
            let result = result.map_err(|error| with_column_hint(error, &title))?;
            errors.extend(result.errors.iter().map(|error| (title.clone(), error.clone())));
            if has_multiple_tables || !table.sheet_name().is_empty() {
                report.push(format!("From {title}: {}.", text::format_plural(result.characters.len(), "character")));
            }
            report.extend(result.table_warnings.iter().cloned().chain(result.describe_rolls()));
            warnings.extend(result.format_warnings(table));
            results.push(result);
        }
        check_cell_errors(&errors)?;
        ensure!(results.iter().any(|result| !result.characters.is_empty()), "There are no characters to import.");
        for warning in characters::describe_duplicate_names(&results).iter().chain(warnings.iter().take(MAX_WARNINGS)) {
            print_warning(warning);
        }
        if warnings.len() > MAX_WARNINGS {
            print_warning(&format!(
                "Additional warnings not shown: {}.",
                text::format_count(warnings.len() - MAX_WARNINGS)
            ));
        }
        Ok(results
            .into_iter()
            .flat_map(|result| result.characters)
            .map(|imported_character| imported_character.character)
            .collect())
    })?;
    Ok(join_output_lines([args.destination.format_summary(&roster)].into_iter().chain(report)))
}

/// Returns the values of `--list` and `--fill`. Returns an error if `table` lacks a required column that neither flag
/// supplies.
fn collect_defaults(
    args: &args::ImportRulesArgs,
    table: &Table<Column>,
    kind: RuleTableKind,
    rules: &Rules,
) -> Result<ColumnDefaults> {
    let mut defaults = ColumnDefaults::new();
    if let Some(list) = &args.list {
        defaults.insert(Column::List, list.clone());
    }
    for assignment in &args.fill {
        let parsed_assignment = assignment.split_once('=').and_then(|(header, value)| {
            let column = house_rules::HeaderMap(None).parse_header(header)?;
            RuleTableKind::VARIANTS
                .iter()
                .any(|kind| kind.defaultable_columns().contains(&column))
                .then_some((column, value))
        });
        let Some((column, value)) = parsed_assignment else {
            return Err(parse_error!(
                "--fill takes a required column and its value, such as level=2, not “{}”.",
                text::truncate_for_message(assignment)
            ));
        };
        defaults.insert(column, value.trim().to_owned());
    }
    let missing_columns = house_rules::find_missing_columns(table, kind, rules);
    let Some(column) = missing_columns.into_iter().find(|column| !defaults.contains_key(column)) else {
        return Ok(defaults);
    };
    let flag = if column == Column::List { "--list NAME".to_owned() } else { format!("--fill \"{column}=VALUE\"") };
    Err(user_error!(
        "{} Add {flag}. The choices are {}.",
        column.format_question(),
        text::format_list(column.list_options(rules))
    ))
}

/// Imports the table into the house rules, and returns them as `rules dump --changes` would print them.
pub fn run_rules_import(args: &args::ImportRulesArgs, context: &CliContext) -> Result<Vec<u8>> {
    let file = args.file.display();
    let tables = house_rules::parse_tables(&storage::read_file(&args.file)?, args.kind)
        .map_err(|error| error.with_context(&file))?;
    args.table_args.validate_names(tables.iter().map(|(_, table)| table))?;
    let (mut rules, mut errors, mut messages) = (context.get_rules(), Vec::new(), Vec::new());
    for (kind, mut table) in tables.into_iter().filter(|(_, table)| args.table_args.includes_table(table)) {
        args.table_args.apply_mappings(&mut table, &house_rules::HeaderMap(Some(kind)))?;
        table.file_name = file.to_string();
        let result = collect_defaults(args, &table, kind, &rules)
            .and_then(|defaults| house_rules::import_table(&table, kind, &defaults, &rules));
        if !result.as_ref().is_ok_and(|result| result.errors.is_empty()) {
            print_table_warnings(&table);
        }
        let result = result.map_err(|error| error.with_context(table.title()))?;
        errors.extend(result.errors.into_iter().map(|error| (table.title(), error)));
        messages.extend(result.messages);
        rules = result.rules;
    }
    check_cell_errors(&errors)?;
    for message in messages {
        super::print_diagnostic("note", &message);
    }
    rules_file::serialize_patch(&rules)
}
