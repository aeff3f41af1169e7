//! Parses hand-made tables from a workbook, CSV or pasted rows, with one record per row or per column.

pub(super) mod cells;
mod delimited;
mod grid;
mod header;
mod row;
mod table;
mod workbook;

pub use row::CellError;
pub(super) use row::Row;
pub use table::{ColumnSchema, Orientation, Table, TableColumn};

pub(super) use self::delimited::decode_text;
use crate::base::{Result, limits};

/// Returns an error if `bytes` exceeds the size limit for a table or wiki page.
pub(super) fn check_size(bytes: &[u8]) -> Result<()> {
    ensure!(
        bytes.len() <= limits::MAX_TABLE_BYTES,
        limit_error!("The table exceeds the maximum size of {} MiB.", limits::MAX_TABLE_BYTES >> 20)
    );
    Ok(())
}

/// Returns `true` if `bytes` starts with a workbook signature.
pub(super) fn is_workbook(bytes: &[u8]) -> bool {
    workbook::detect_format(bytes).is_some()
}

/// Returns a table for each sheet with recognised headers. If there is none, returns every sheet so that the user can
/// map its columns.
pub fn parse_tables<V: ColumnSchema>(bytes: &[u8], schema: &V) -> Result<Vec<Table<V::Column>>> {
    check_size(bytes)?;
    let grids = match workbook::detect_format(bytes) {
        Some(format) => workbook::read_sheets(bytes, format)?,
        None => vec![delimited::parse_grid(bytes, &|grid| table::score_headers(grid, schema))?],
    };
    let remarks: String =
        grids.iter().take(1).flat_map(|grid| &grid.warnings).flat_map(|warning| [" ", warning]).collect();
    let mut tables = Vec::new();
    for grid in grids.into_iter().filter(|grid| !grid.rows.is_empty()) {
        tables.push(Table::from_grid(grid, schema)?);
    }
    ensure!(!tables.is_empty(), parse_error!("The input contains no data.{remarks}"));
    let is_recognised = |table: &Table<V::Column>| schema.identifies_header(&table.column_kinds().cloned().collect());
    if tables.iter().any(is_recognised) {
        tables.retain(is_recognised);
    }
    Ok(tables)
}
