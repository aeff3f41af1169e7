//! Parses one record. Each error is recorded with its cell, and parsing continues.

use std::cell::RefCell;
use std::collections::BTreeMap;
use std::fmt::Display;
use std::ops::RangeInclusive;

use super::{Orientation, Table, cells};
use crate::base::{Error, Money, Result, check_range, limits, text};

/// An error in a record.
#[derive(Clone, Debug, PartialEq)]
pub struct CellError {
    pub record_index: usize,
    /// The index of the invalid cell's column, if the error is in a single cell.
    pub column_index: Option<usize>,
    /// The error message, prefixed with its location.
    pub message: String,
}

/// The column indexes for each column kind.
pub type ColumnIndexes<'a, C> = BTreeMap<&'a C, Vec<usize>>;

impl<C: Clone + Ord + Display> Table<C> {
    pub(in crate::exchange) fn index_columns(&self) -> ColumnIndexes<'_, C> {
        let mut column_indexes = ColumnIndexes::new();
        for (index, column) in self.columns.iter().enumerate() {
            if let Some(column_kind) = &column.kind {
                column_indexes.entry(column_kind).or_default().push(index);
            }
        }
        column_indexes
    }
}

pub struct Row<'a, C> {
    pub table: &'a Table<C>,
    column_indexes: &'a ColumnIndexes<'a, C>,
    pub record_index: usize,
    errors: RefCell<Vec<CellError>>,
}

impl<'a, C: Clone + Ord + Display> Row<'a, C> {
    pub fn new(table: &'a Table<C>, column_indexes: &'a ColumnIndexes<'a, C>, record_index: usize) -> Self {
        let row = Self { table, column_indexes, record_index, errors: RefCell::default() };
        let mut errors: Vec<_> = column_indexes
            .values()
            .flatten()
            .filter_map(|column| Some((*column, row.check_cell(*column).err()?)))
            .collect();
        errors.sort_by_key(|(column, _)| *column);
        for (column, error) in errors {
            row.push_error(Some(column), error);
        }
        row
    }

    /// Rejects the cell in `column` if the spreadsheet has no value for it.
    fn check_cell(&self, column: usize) -> Result<()> {
        if self.table.orientation() == Orientation::WikiPage {
            return Ok(());
        }
        cells::check_no_error_value(self.table.cell(self.record_index, column).trim())
    }

    /// Returns `true` and records a `CellError` if this row's cells are misaligned with the header row.
    pub fn is_misaligned(&self) -> bool {
        let Some(delimiter) = self.table.find_unquoted_delimiter(self.record_index) else { return false };
        let message = format!(
            "{} has more cells than the header row. A cell that contains “{}” must be enclosed in quotation marks.",
            self.table.record_name(self.record_index),
            delimiter.escape_default()
        );
        self.errors.borrow_mut().push(CellError { record_index: self.record_index, column_index: None, message });
        true
    }

    /// Returns the distinct column kinds in the table.
    pub fn column_kinds(&self) -> impl Iterator<Item = &'a C> + use<'a, C> {
        self.column_indexes.keys().copied()
    }

    pub fn has_column(&self, column_kind: &C) -> bool {
        self.column_indexes.contains_key(column_kind)
    }

    /// Returns each non-blank cell of `column_kind`, with its column index.
    pub fn cells(&self, column_kind: &C) -> impl Iterator<Item = (usize, &'a str)> + use<'a, C> {
        let (table, record_index) = (self.table, self.record_index);
        let columns = self.column_indexes.get(column_kind).into_iter().flatten();
        let raw_cells = columns.map(move |column| (*column, table.cell(record_index, *column).trim()));
        raw_cells
            .filter(|(_, text)| !cells::is_blank(text))
            .map(|(column, text)| (column, cells::unescape_formula(text)))
    }

    /// Returns the first non-blank cell of `column_kind`, or an empty string.
    pub fn text(&self, column_kind: &C) -> &'a str {
        self.cells(column_kind).next().map_or("", |(_, text)| text)
    }

    /// Returns the number of non-empty cells in the record.
    pub fn count_non_empty_cells(&self) -> usize {
        (0..self.table.columns.len())
            .filter(|column| !self.table.cell(self.record_index, *column).trim().is_empty())
            .count()
    }

    /// Formats a cell for use in a message, such as `“STR” (18/10)`.
    pub fn describe_cell(&self, column_kind: &C) -> String {
        match self.cells(column_kind).next() {
            Some((column, text)) => {
                format!("{} ({})", self.table.column_name(column), text::truncate_for_message(text))
            }
            None => format!("“{column_kind}”"),
        }
    }

    fn add_error_at(&self, column_index: Option<usize>, error: Error) {
        // `new` has already recorded the cause for a cell with an error value.
        if column_index.is_none_or(|column_index| self.check_cell(column_index).is_ok()) {
            self.push_error(column_index, error);
        }
    }

    fn push_error(&self, column: Option<usize>, error: Error) {
        let location = match column {
            Some(column) => self.table.cell_name(self.record_index, column),
            None => self.table.record_name(self.record_index),
        };
        self.errors.borrow_mut().push(CellError {
            record_index: self.record_index,
            column_index: column,
            message: error.with_context(location).to_string(),
        });
    }

    /// Records `error` against the cell of `column_kind`, or against the whole record if the table has no such column.
    pub fn add_error(&self, column_kind: &C, error: Error) {
        let non_blank_column = self.cells(column_kind).next().map(|(column, _)| column);
        self.add_error_at(non_blank_column.or_else(|| self.column_indexes.get(column_kind)?.first().copied()), error);
    }

    /// Records `error` against the whole record.
    pub fn add_record_error(&self, error: Error) {
        self.add_error_at(None, error);
    }

    pub fn has_errors(&self) -> bool {
        !self.errors.borrow().is_empty()
    }

    pub fn into_errors(self) -> Vec<CellError> {
        self.errors.into_inner()
    }

    fn parse_cell_text<T>(&self, column_index: usize, text: &str, parse: impl Fn(&str) -> Result<T>) -> Option<T> {
        match limits::check_text_length("The cell", text).and_then(|()| parse(text)) {
            Ok(value) => Some(value),
            Err(error) => {
                self.add_error_at(Some(column_index), error);
                None
            }
        }
    }

    /// Parses the single value of `column_kind`. Duplicate columns must have equal values. Returns `None` if the cell
    /// is blank or invalid.
    /// A date or a time is an error; [`Self::words`] accepts one.
    pub fn parse_value<T>(&self, column_kind: &C, parse: impl Fn(&str) -> Result<T>) -> Option<T> {
        self.read_single_cell(column_kind, |text| cells::check_no_date_or_time(text).and_then(|()| parse(text)))
    }

    fn read_single_cell<T>(&self, column_kind: &C, parse: impl Fn(&str) -> Result<T>) -> Option<T> {
        let mut cells = self.cells(column_kind);
        let (column, text) = cells.next()?;
        if let Some((other, _)) = cells.find(|(_, other)| *other != text) {
            self.add_error_at(
                Some(other),
                user_error!(
                    "This value conflicts with {}, which is also mapped to {column_kind}.",
                    self.describe_cell(column_kind)
                ),
            );
            return None;
        }
        self.parse_cell_text(column, text, parse)
    }

    /// Parses and concatenates the lists in every column of `column_kind`.
    pub fn parse_list<T>(&self, column_kind: &C, parse: impl Fn(&str) -> Result<Vec<T>>) -> Vec<T> {
        self.cells(column_kind)
            .filter_map(|(column, text)| self.parse_cell_text(column, text, &parse))
            .flatten()
            .collect()
    }

    /// Parses `text` as an integer within `range`, using this table's decimal separator.
    pub fn parse_integer_text(&self, text: &str, range: RangeInclusive<i64>) -> Result<i64> {
        let number = cells::parse_integer(text, self.table.has_decimal_comma())?;
        check_range("The value", number, range)?;
        Ok(number)
    }

    pub fn parse_integer(&self, column_kind: &C, range: RangeInclusive<i64>) -> Option<i64> {
        self.parse_value(column_kind, |text| self.parse_integer_text(text, range.clone()))
    }

    /// Rewrites `text` from this table's decimal separator, or from scientific notation, to a decimal point.
    pub fn normalise_decimals(&self, text: &str) -> String {
        match cells::parse_scientific(text) {
            Ok(Some(value)) => value.to_string(),
            Ok(None) | Err(_) => cells::normalise_decimals(text, self.table.has_decimal_comma()),
        }
    }

    pub fn parse_money(&self, column_kind: &C) -> Option<Money> {
        self.parse_value(column_kind, |text| {
            cells::check_not_date(text)?;
            cells::parse_scientific(text)?;
            let money: Money = self.normalise_decimals(text).trim_end_matches('.').parse()?;
            check_range("The amount", money.to_gold(), 0..=limits::MAX_AMOUNT)?;
            ensure!(money >= Money::ZERO, "The amount must not be negative.");
            Ok(money)
        })
    }

    pub fn parse_bool(&self, column_kind: &C) -> Option<bool> {
        self.parse_value(column_kind, cells::parse_bool)
    }

    pub fn parse_text(&self, column_kind: &C) -> Option<String> {
        self.read_single_cell(column_kind, |text| Ok(text.to_owned()))
    }
}
