//! The raw cells of one sheet, before header detection.

use std::ops::Range;
use std::sync::Arc;

use csv::StringRecord;

use crate::base::{Result, limits, text};

/// Allows for title and totals rows in addition to a full roster.
const MAX_ROWS: usize = limits::MAX_CHARACTERS + 1_000;

/// A non-blank row.
#[derive(Clone, Debug)]
pub(super) struct GridRow {
    /// The 1-based row number, as shown in a spreadsheet.
    pub number: usize,
    pub cells: Arc<StringRecord>,
}

/// A merged cell range. Indexes start at 0, and only the first cell contains the text.
#[derive(Clone, Debug)]
pub(super) struct MergedRange {
    pub rows: Range<usize>,
    pub columns: Range<usize>,
}

#[derive(Clone, Debug, Default)]
pub(super) struct Grid {
    /// The sheet's name in a workbook.
    pub sheet_name: String,
    pub rows: Vec<GridRow>,
    pub merged_ranges: Vec<MergedRange>,
    /// The cell delimiter, if the source was delimited text.
    pub delimiter: Option<u8>,
    /// Warnings from parsing the input.
    pub warnings: Vec<String>,
}

pub(super) fn check_column_count(column_count: usize) -> Result<()> {
    ensure!(
        column_count <= limits::MAX_TABLE_COLUMNS,
        limit_error!("The table exceeds the maximum of {} columns.", text::format_count(limits::MAX_TABLE_COLUMNS))
    );
    Ok(())
}

pub(super) fn check_cell_count(cell_count: usize) -> Result<()> {
    ensure!(
        cell_count <= limits::MAX_TABLE_CELLS,
        limit_error!("The table exceeds the maximum of {} cells.", text::format_count(limits::MAX_TABLE_CELLS))
    );
    Ok(())
}

pub(super) fn check_row_count(row_count: usize) -> Result<()> {
    ensure!(
        row_count <= MAX_ROWS,
        limit_error!("The table exceeds the maximum of {} rows.", text::format_count(limits::MAX_CHARACTERS))
    );
    Ok(())
}

/// Formats a 1-based column number: `A` for 1, `AB` for 28.
pub(super) fn format_column_letters(column_number: usize) -> String {
    let (mut letters, mut rest) = (String::new(), column_number);
    while rest > 0 {
        letters.insert(0, char::from(b'A' + ((rest - 1) % 26) as u8));
        rest = (rest - 1) / 26;
    }
    letters
}

impl Grid {
    /// Appends a row, unless it is blank.
    pub fn push(&mut self, number: usize, cells: StringRecord) -> Result<()> {
        if cells.iter().all(|cell| cell.trim().is_empty()) {
            return Ok(());
        }
        check_column_count(cells.len())?;
        check_row_count(self.rows.len() + 1)?;
        self.rows.push(GridRow { number, cells: Arc::new(cells) });
        Ok(())
    }

    pub fn width(&self) -> usize {
        self.rows.iter().map(|row| row.cells.len()).max().unwrap_or(0)
    }

    /// Returns the cells of column `index`, top to bottom.
    pub fn column(&self, index: usize) -> impl Iterator<Item = &str> {
        self.rows.iter().map(move |row| row.cells.get(index).unwrap_or_default())
    }

    /// Returns a copy with rows and columns swapped.
    pub fn transpose(&self) -> Result<Self> {
        check_cell_count(self.width().saturating_mul(self.rows.len()))?;
        let mut transposed_grid = Self { sheet_name: self.sheet_name.clone(), ..Self::default() };
        for index in 0..self.width() {
            transposed_grid.push(index + 1, self.column(index).collect())?;
        }
        for range in &self.merged_ranges {
            // Blank rows are not stored, so a range's rows map to columns by their index in `self.rows`.
            let [start, end] =
                [range.rows.start, range.rows.end].map(|index| self.rows.partition_point(|row| row.number <= index));
            transposed_grid.merged_ranges.push(MergedRange { rows: range.columns.clone(), columns: start..end });
        }
        Ok(transposed_grid)
    }
}
