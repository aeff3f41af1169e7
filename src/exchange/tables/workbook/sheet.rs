//! Builds grids from the cells, merged ranges and hidden ranges of any workbook format, within the size limits.

use std::collections::BTreeMap;
use std::ops::Range;

use calamine::Dimensions;
use csv::StringRecord;

use super::{check_count, check_uncompressed_size};
use crate::base::{Result, limits, text};
use crate::exchange::tables::grid::{
    Grid, MergedRange, check_cell_count, check_column_count, check_row_count, format_column_letters,
};

/// A sheet's layout metadata. Indexes start at 0.
#[derive(Default)]
pub(super) struct SheetLayout {
    pub hidden_rows: Vec<Range<usize>>,
    pub hidden_columns: Vec<Range<usize>>,
    pub merged_ranges: Vec<MergedRange>,
}

impl From<Dimensions> for MergedRange {
    fn from(Dimensions { start, end }: Dimensions) -> Self {
        Self { rows: start.0 as usize..end.0 as usize + 1, columns: start.1 as usize..end.1 as usize + 1 }
    }
}

/// The non-blank rows of a sheet, by row index.
type Rows = BTreeMap<usize, Vec<String>>;

#[derive(Default)]
pub(super) struct WorkbookBuilder {
    grids: Vec<Grid>,
    hidden_sheet_names: Vec<String>,
    /// The rows of the current sheet.
    rows: Rows,
    column_count: usize,
    /// Totals of the finished sheets.
    cell_count: usize,
    row_count: usize,
    merged_cell_count: usize,
    /// The size of all text so far, including the copies that merged ranges will need.
    text_bytes: u64,
}

fn store_cell(cells: &mut Vec<String>, column_index: usize, text: String) {
    if cells.len() <= column_index {
        cells.resize(column_index + 1, String::new());
    }
    cells[column_index] = text;
}

/// Returns a warning such as `Skipped 1 hidden row: 3 (“Bob”).`, or `None` if `names` is empty.
fn describe_hidden(noun: &str, names: &[String]) -> Option<String> {
    let count_text = text::format_plural(names.len(), &format!("hidden {noun}"));
    (!names.is_empty()).then(|| format!("Skipped {count_text}: {}.", text::format_list(names)))
}

impl WorkbookBuilder {
    /// Sets a cell of the current sheet. Blank `text` is ignored.
    pub fn set_cell(&mut self, row_index: usize, column_index: usize, text: String) -> Result<()> {
        if text.trim().is_empty() {
            return Ok(());
        }
        check_column_count(column_index.saturating_add(1))?;
        self.column_count = self.column_count.max(column_index + 1);
        self.text_bytes += text.len() as u64;
        check_uncompressed_size(self.text_bytes)?;
        store_cell(self.rows.entry(row_index).or_default(), column_index, text);
        check_row_count(self.rows.len())?;
        check_count(self.row_count + self.rows.len(), limits::WORKBOOK_ROWS, "rows")?;
        check_cell_count(self.cell_count + self.rows.len() * self.column_count)
    }

    fn check_sheet_count(&self) -> Result<()> {
        check_count(self.grids.len() + self.hidden_sheet_names.len(), limits::WORKBOOK_SHEETS, "sheets")
    }

    pub fn add_hidden_sheet(&mut self, name: &str) -> Result<()> {
        self.hidden_sheet_names.push(format!("“{}”", text::truncate_for_message(name)));
        self.check_sheet_count()
    }

    /// Moves the text of `range` to its first visible cell, and returns the subrange that starts at that cell.
    fn resolve_merged_range(
        &mut self,
        range: &MergedRange,
        hidden_rows: &mut Rows,
        is_column_hidden: &[bool],
    ) -> Result<Option<MergedRange>> {
        let columns = range.columns.start..range.columns.end.min(self.column_count);
        if range.rows.is_empty() || columns.is_empty() {
            return Ok(None);
        }
        let row_count = self.rows.range(range.rows.clone()).count();
        self.merged_cell_count += row_count.max(1) * columns.len();
        check_cell_count(self.merged_cell_count)?;
        let first_row = self.rows.range(range.rows.clone()).next().map(|(index, _)| *index);
        let first_column = columns.clone().find(|index| !is_column_hidden[*index]);
        let (Some(first_row), Some(first_column)) = (first_row, first_column) else { return Ok(None) };
        let origin_row = self.rows.get_mut(&range.rows.start).or(hidden_rows.get_mut(&range.rows.start));
        let text = origin_row.and_then(|cells| cells.get_mut(columns.start)).map(std::mem::take).unwrap_or_default();
        // A covered cell can keep a value that the spreadsheet does not show.
        for (_, cells) in self.rows.range_mut(range.rows.clone()) {
            cells.iter_mut().take(columns.end).skip(columns.start).for_each(String::clear);
        }
        self.text_bytes += text.len() as u64 * (row_count + columns.len() - 2) as u64;
        check_uncompressed_size(self.text_bytes)?;
        store_cell(self.rows.entry(first_row).or_default(), first_column, text);
        Ok(Some(MergedRange { rows: first_row..range.rows.end, columns: first_column..columns.end }))
    }

    /// Clears the hidden columns, and returns the name of each that had text in a visible row.
    fn clear_hidden_columns(&mut self, is_column_hidden: &[bool]) -> Vec<String> {
        let mut names = BTreeMap::new();
        for cells in self.rows.values_mut() {
            for (index, cell) in cells.iter_mut().enumerate() {
                if is_column_hidden[index] && !cell.is_empty() {
                    let text = std::mem::take(cell);
                    let format_name =
                        || format!("{} (“{}”)", format_column_letters(index + 1), text::truncate_for_message(&text));
                    names.entry(index).or_insert_with(format_name);
                }
            }
        }
        names.into_values().collect()
    }

    /// Builds a grid from the cells set since the previous sheet, excluding the ranges hidden by `layout`.
    pub fn finish_sheet(&mut self, name: String, layout: &SheetLayout) -> Result<()> {
        self.row_count += self.rows.len();
        self.cell_count += self.rows.len() * self.column_count;
        let mut hidden_rows = Rows::new();
        for range in layout.hidden_rows.iter().filter(|range| !range.is_empty()) {
            hidden_rows.extend(self.rows.extract_if(range.clone(), |_, _| true));
        }
        let mut is_column_hidden = vec![false; self.column_count];
        for range in &layout.hidden_columns {
            if let Some(flags) = is_column_hidden.get_mut(range.start..range.end.min(self.column_count)) {
                flags.fill(true);
            }
        }
        let mut grid = Grid { sheet_name: name, ..Grid::default() };
        for range in &layout.merged_ranges {
            grid.merged_ranges.extend(self.resolve_merged_range(range, &mut hidden_rows, &is_column_hidden)?);
        }
        let format_row_name = |(index, cells): (&usize, &Vec<String>)| {
            let text = cells.iter().find(|cell| !cell.is_empty())?;
            Some(format!("{} (“{}”)", index + 1, text::truncate_for_message(text)))
        };
        let hidden_row_names: Vec<String> = hidden_rows.iter().filter_map(format_row_name).collect();
        grid.warnings.extend(describe_hidden("row", &hidden_row_names));
        grid.warnings.extend(describe_hidden("column", &self.clear_hidden_columns(&is_column_hidden)));
        for (index, cells) in std::mem::take(&mut self.rows) {
            let mut record = StringRecord::with_capacity(cells.iter().map(String::len).sum(), cells.len());
            record.extend(cells);
            grid.push(index + 1, record)?;
        }
        self.column_count = 0;
        self.grids.push(grid);
        self.check_sheet_count()
    }

    /// Returns the visible sheets. Each has a warning that lists the hidden sheets, because any sheet may be imported
    /// alone.
    pub fn into_grids(mut self) -> Vec<Grid> {
        let warning = describe_hidden("sheet", &self.hidden_sheet_names);
        for grid in &mut self.grids {
            grid.warnings.extend(warning.clone());
        }
        self.grids
    }
}
