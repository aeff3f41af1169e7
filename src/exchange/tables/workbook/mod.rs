//! Reads the sheets of an xlsx, xls or ods workbook. A few bytes of input can expand to millions of cells, so sizes are
//! checked before allocation.

mod archive;
mod cell_format;
mod ods;
mod sheet;
mod xls;
mod xlsx;

use super::grid::Grid;
use crate::base::{Error, ErrorSource, Result, limits, text};

#[derive(Clone, Copy)]
pub(super) enum WorkbookFormat {
    /// xlsx or ods.
    Zipped,
    Xls,
}

pub(super) fn detect_format(bytes: &[u8]) -> Option<WorkbookFormat> {
    match bytes {
        [b'P', b'K', 3, 4, ..] => Some(WorkbookFormat::Zipped),
        [0xd0, 0xcf, 0x11, 0xe0, ..] => Some(WorkbookFormat::Xls),
        _ => None,
    }
}

fn to_read_error(error: impl Into<ErrorSource>) -> Error {
    let error = error.into();
    let detail = text::truncate_for_message(&error.to_string());
    parse_error!("The workbook cannot be read ({detail}). Save it again with no password, or as CSV.")
        .with_source(error)
}

fn check_uncompressed_size(byte_count: u64) -> Result<()> {
    let max = limits::MAX_WORKBOOK_UNCOMPRESSED_BYTES;
    ensure!(
        byte_count <= max,
        limit_error!("The workbook exceeds the maximum uncompressed size of {} MiB.", max >> 20)
    );
    Ok(())
}

/// Rejects a `count` above `max_count`. `label` is the plural noun for what is counted.
fn check_count(count: usize, max_count: usize, label: &str) -> Result<()> {
    ensure!(
        count <= max_count,
        limit_error!("The workbook exceeds the maximum of {} {label}.", text::format_count(max_count))
    );
    Ok(())
}

fn read_by_format(bytes: &[u8], kind: WorkbookFormat) -> Result<Vec<Grid>> {
    if let WorkbookFormat::Xls = kind {
        return xls::read_grids(bytes);
    }
    let mut archive = archive::open_archive(bytes)?;
    if archive.index_for_name(ods::CONTENT_PATH).is_some() {
        ods::read_grids(&mut archive)
    } else {
        xlsx::read_grids(bytes, &mut archive)
    }
}

/// Reads every visible sheet.
pub(super) fn read_sheets(bytes: &[u8], kind: WorkbookFormat) -> Result<Vec<Grid>> {
    // Calamine indexes with lengths read from the file, so a corrupt file can make it panic.
    std::panic::catch_unwind(|| read_by_format(bytes, kind))
        .unwrap_or_else(|_| Err(to_read_error("the file is corrupt")))
}
