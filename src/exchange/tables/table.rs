//! A grid with its header row detected and each column mapped to a column kind.

use std::collections::BTreeSet;
use std::fmt::Display;
use std::sync::Arc;

use csv::StringRecord;

use super::grid::{Grid, GridRow, format_column_letters};
use super::header::{SplitGrid, split_grid};
use crate::base::{Result, text};

/// The number of leading rows searched for the header row, which may follow titles.
const MAX_TITLE_ROWS: usize = 50;
/// The number of leading columns searched for a header column.
const MAX_TITLE_COLUMNS: usize = 5;
pub(super) const MAX_HEADER_LENGTH: usize = 250;

/// Defines the columns of one kind of table, and the headers that map to them.
pub trait ColumnSchema {
    /// The column kind. Its `Display` output is the canonical header.
    type Column: Clone + Ord + Display;

    /// Returns the column that `header` maps to, if any.
    fn parse_header(&self, header: &str) -> Option<Self::Column>;

    /// Whether a row that names these `columns` is the header row, and not a title or a record.
    fn identifies_header(&self, columns: &BTreeSet<Self::Column>) -> bool;

    /// Returns every column, in display order.
    fn columns(&self) -> Vec<Self::Column>;

    /// Remaps columns whose cell contents contradict their header.
    fn refine_mapping(&self, _table: &mut Table<Self::Column>) {}
}

/// Whether records are laid out as rows or as columns.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Orientation {
    /// One record per row, below a header row.
    Rows,
    /// One record per column, to the right of a header column.
    Columns,
    /// Records extracted from wiki page markup.
    WikiPage,
}

/// A header and the column kind that it maps to.
#[derive(Clone, Debug)]
pub struct TableColumn<C> {
    /// The header text as it appears in the input.
    pub header: String,
    /// `None` if the column is ignored.
    pub kind: Option<C>,
    /// The index of this column's cell in each record.
    index: usize,
}

/// Records with mapped columns. Cheap to clone.
#[derive(Clone, Debug)]
pub struct Table<C> {
    /// The source file name, or empty if there is none.
    pub file_name: String,
    pub columns: Vec<TableColumn<C>>,
    /// Warnings from parsing the input.
    pub warnings: Vec<String>,
    grid: Arc<Grid>,
    orientation: Orientation,
    records: Arc<Vec<GridRow>>,
    /// The number of header cells. In delimited text, a record with more cells contains an unquoted delimiter.
    header_count: usize,
}

pub(super) fn map_header<V: ColumnSchema>(header: &str, schema: &V) -> Option<V::Column> {
    Some(header.trim())
        .filter(|header| (1..MAX_HEADER_LENGTH).contains(&header.len()))
        .and_then(|text| schema.parse_header(text))
}

/// Returns the number of distinct columns that `cells` names, or 0 if they are not a header row.
pub(super) fn score_header_cells<'a, V: ColumnSchema>(cells: impl Iterator<Item = &'a str>, schema: &V) -> usize {
    let columns: BTreeSet<V::Column> = cells.filter_map(|cell| map_header(cell, schema)).collect();
    if schema.identifies_header(&columns) { columns.len() } else { 0 }
}

/// Returns the score and index of the most likely header row. The first wins a tie.
fn find_header_row<V: ColumnSchema>(grid: &Grid, schema: &V) -> (usize, usize) {
    let count_non_empty = |row: &GridRow| row.cells.iter().filter(|cell| !cell.trim().is_empty()).count();
    let leading_rows = grid.rows.iter().take(MAX_TITLE_ROWS).enumerate().rev();
    let scored_rows = leading_rows
        .map(|(index, row)| (score_header_cells(row.cells.iter(), schema), count_non_empty(row) > 1, index));
    scored_rows
        .max_by_key(|(score, has_multiple_cells, _)| (*score, *has_multiple_cells))
        .map_or((0, 0), |(score, _, index)| (score, index))
}

fn score_header_columns<V: ColumnSchema>(grid: &Grid, schema: &V) -> usize {
    (0..MAX_TITLE_COLUMNS).map(|index| score_header_cells(grid.column(index), schema)).max().unwrap_or(0)
}

/// Returns the number of headers recognised in `grid`, in the better of the two orientations.
pub(super) fn score_headers<V: ColumnSchema>(grid: &Grid, schema: &V) -> usize {
    find_header_row(grid, schema).0.max(score_header_columns(grid, schema))
}

impl<C: Clone + Ord + Display> Table<C> {
    pub(super) fn from_grid<V: ColumnSchema<Column = C>>(grid: Grid, schema: &V) -> Result<Self> {
        let is_transposed = score_header_columns(&grid, schema) > find_header_row(&grid, schema).0;
        Self::with_orientation(
            Arc::new(grid),
            if is_transposed { Orientation::Columns } else { Orientation::Rows },
            schema,
        )
    }

    fn with_orientation<V: ColumnSchema<Column = C>>(
        grid: Arc<Grid>,
        orientation: Orientation,
        schema: &V,
    ) -> Result<Self> {
        let oriented_grid = if orientation == Orientation::Columns { grid.transpose()? } else { (*grid).clone() };
        let (_, header_index) = find_header_row(&oriented_grid, schema);
        let SplitGrid { headers, header_length, records } = split_grid(&oriented_grid, header_index, schema);
        let mut columns = Vec::new();
        for (index, header) in headers.iter().enumerate() {
            let is_used = || records.iter().any(|row| row.cells.get(index).is_some_and(|cell| !cell.trim().is_empty()));
            if !header.is_empty() || is_used() {
                columns.push(TableColumn { header: header.clone(), kind: map_header(header, schema), index });
            }
        }
        let (warnings, records, headers) = (grid.warnings.clone(), Arc::new(records), header_length);
        let mut table =
            Self { file_name: String::new(), columns, warnings, grid, orientation, records, header_count: headers };
        schema.refine_mapping(&mut table);
        Ok(table)
    }

    /// Builds a table from a wiki page, whose columns are already mapped.
    pub(in crate::exchange) fn from_wiki_page(headers: Vec<(String, Option<C>)>, records: Vec<Vec<String>>) -> Self {
        let build_column = |(index, (header, column_kind))| TableColumn { header, kind: column_kind, index };
        let build_row = |(cells, number): (Vec<String>, usize)| GridRow { number, cells: Arc::new(cells.into()) };
        Self {
            file_name: String::new(),
            header_count: headers.len(),
            columns: headers.into_iter().enumerate().map(build_column).collect(),
            warnings: Vec::new(),
            grid: Arc::default(),
            orientation: Orientation::WikiPage,
            records: Arc::new(records.into_iter().zip(1..).map(build_row).collect()),
        }
    }

    /// Parses the same grid again with a different `orientation` or `schema`.
    pub fn reparse<V: ColumnSchema<Column = C>>(&self, orientation: Orientation, schema: &V) -> Result<Self> {
        Ok(Self {
            file_name: self.file_name.clone(),
            ..Self::with_orientation(self.grid.clone(), orientation, schema)?
        })
    }

    pub fn orientation(&self) -> Orientation {
        self.orientation
    }

    /// Returns the sheet name, or an empty string if the source is not a workbook.
    pub fn sheet_name(&self) -> &str {
        &self.grid.sheet_name
    }

    /// Returns a title such as `party.xlsx, sheet “NPCs”`, omitting any part that is empty.
    pub fn title(&self) -> String {
        match (self.file_name.as_str(), self.sheet_name()) {
            (file, "") => file.to_owned(),
            ("", sheet) => format!("Sheet “{}”", text::truncate_for_message(sheet)),
            (file, sheet) => format!("{file}, sheet “{}”", text::truncate_for_message(sheet)),
        }
    }

    /// Returns the number of records, excluding the header row.
    pub fn record_count(&self) -> usize {
        self.records.len()
    }

    /// Returns the kind of each column that is not ignored.
    pub fn column_kinds(&self) -> impl Iterator<Item = &C> {
        self.columns.iter().filter_map(|column| column.kind.as_ref())
    }

    /// Returns the raw text of the cell at `record_index` and `column`.
    pub fn cell(&self, record_index: usize, column: usize) -> &str {
        let record_and_column = self.records.get(record_index).zip(self.columns.get(column));
        record_and_column.and_then(|(row, column)| row.cells.get(column.index)).unwrap_or_default()
    }

    /// Returns the non-empty cells of `column`, trimmed.
    pub fn non_empty_cells(&self, column_index: usize) -> impl Iterator<Item = &str> {
        (0..self.record_count())
            .map(move |record_index| self.cell(record_index, column_index).trim())
            .filter(|cell| !cell.is_empty())
    }

    /// Replaces the text of a cell in memory. The source file is not modified.
    pub fn set_cell(&mut self, record_index: usize, column: usize, text: &str) {
        let (Some(row), Some(column)) =
            (Arc::make_mut(&mut self.records).get_mut(record_index), self.columns.get(column))
        else {
            return;
        };
        let cell = |index: usize| if index == column.index { text } else { row.cells.get(index).unwrap_or_default() };
        let updated_cells: StringRecord = (0..row.cells.len().max(column.index + 1)).map(cell).collect();
        row.cells = Arc::new(updated_cells);
    }

    /// Returns a label such as `Row 3`, or `Column C` if records are columns.
    pub fn record_name(&self, record_index: usize) -> String {
        let number = self.records.get(record_index).map_or(0, |row| row.number);
        match self.orientation {
            Orientation::Rows => format!("Row {number}"),
            Orientation::Columns => format!("Column {}", format_column_letters(number)),
            Orientation::WikiPage if self.record_count() == 1 => "The page".to_owned(),
            Orientation::WikiPage => format!("Character {number}"),
        }
    }

    /// Returns a label such as `“Max HP”` or `F (no header)`.
    pub fn column_name(&self, column: usize) -> String {
        match self.columns.get(column) {
            Some(column) if !column.header.is_empty() => format!("“{}”", text::truncate_for_message(&column.header)),
            Some(column) if self.orientation == Orientation::Rows => {
                format!("{} (no header)", format_column_letters(column.index + 1))
            }
            _ => "(no header)".to_owned(),
        }
    }

    /// Returns a label such as `Row 3, column “class”`.
    pub(super) fn cell_name(&self, record_index: usize, column: usize) -> String {
        let kind = match self.orientation {
            Orientation::Rows => "column ",
            Orientation::Columns => "row ",
            Orientation::WikiPage => "",
        };
        format!("{}, {kind}{}", self.record_name(record_index), self.column_name(column))
    }

    /// Semicolon-delimited text implies a locale whose decimal separator is a comma.
    pub(super) fn has_decimal_comma(&self) -> bool {
        self.grid.delimiter == Some(b';')
    }

    /// Returns the delimiter if the record has more cells than the header row, which indicates an unquoted delimiter.
    pub(super) fn find_unquoted_delimiter(&self, record_index: usize) -> Option<char> {
        let delimiter = self.grid.delimiter.filter(|_| self.orientation == Orientation::Rows)?;
        let mut extra_cells = self.records.get(record_index)?.cells.iter().skip(self.header_count);
        extra_cells.any(|cell| !cell.trim().is_empty()).then_some(delimiter.into())
    }

    /// Returns the table's warnings, plus messages listing the renamed and ignored columns.
    pub fn describe_column_mapping<V: ColumnSchema<Column = C>>(&self, schema: &V) -> Vec<String> {
        let canonical_headers: Vec<String> = schema.columns().iter().map(ToString::to_string).collect();
        let (mut renamed, mut ignored) = (Vec::new(), Vec::new());
        for (index, column) in self.columns.iter().enumerate() {
            let name = self.column_name(index);
            match &column.kind {
                Some(column_kind)
                    if text::normalise_name(&column_kind.to_string()) == text::normalise_name(&column.header) => {}
                Some(column_kind) => renamed.push(format!("{name} as {column_kind}")),
                None => match text::find_closest_match(&column.header, &canonical_headers, text::MatchTolerance::Loose)
                {
                    Some(suggestion) => ignored.push(format!("{name} (did you mean “{suggestion}”?)")),
                    None => ignored.push(name),
                },
            }
        }
        let mut lines = self.warnings.clone();
        if !renamed.is_empty() && self.orientation != Orientation::WikiPage {
            lines.push(format!("Imported {}.", text::format_list(renamed)));
        }
        if !ignored.is_empty() {
            lines.push(format!("Ignored {}: {}.", text::format_plural(ignored.len(), "column"), ignored.join(", ")));
        }
        lines
    }
}
