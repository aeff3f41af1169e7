//! Reads xls. Calamine loads every cell as it opens the file, so the records are scanned first: for sizes, and for
//! the number formats and hidden ranges that calamine does not expose. Record layouts are those of [MS-XLS] 2.4.

use std::collections::HashMap;
use std::io::{self, Cursor, Read, Seek, Write};
use std::ops::Range;

use calamine::{Reader, SheetType, SheetVisible, Xls, XlsOptions};
use cfb::CompoundFile;

use super::cell_format::format_cell;
use super::sheet::{SheetLayout, WorkbookBuilder};
use super::{check_count, check_uncompressed_size, to_read_error};
use crate::base::{Result, limits};
use crate::exchange::tables::grid::{Grid, check_cell_count};

const FORMULA: usize = 0x0006;
const EOF: usize = 0x000a;
const CONTINUE: usize = 0x003c;
const COL_INFO: usize = 0x007d;
const BOUND_SHEET: usize = 0x0085;
const MUL_RK: usize = 0x00bd;
const XF: usize = 0x00e0;
const SST: usize = 0x00fc;
const LABEL_SST: usize = 0x00fd;
const NUMBER: usize = 0x0203;
const LABEL: usize = 0x0204;
const BOOL_ERR: usize = 0x0205;
const ROW: usize = 0x0208;
const RK: usize = 0x027e;
const FORMAT: usize = 0x041e;
const BOF: usize = 0x0809;
const BIFF5_VERSION: usize = 0x0500;
const HEADER_BYTES: usize = 4;
const MAX_FORMAT_LENGTH: usize = 255;
/// The offset of `cce`, the length of the expression, in a Formula record.
const EXPRESSION_OFFSET: usize = 20;

/// Reads a little-endian `u16` at `offset`. Returns 0 if `offset` is out of bounds; calamine reports the corruption.
fn read_u16(data: &[u8], offset: usize) -> usize {
    data.get(offset..).and_then(<[u8]>::first_chunk).map_or(0, |bytes| u16::from_le_bytes(*bytes).into())
}

fn read_u32(data: &[u8], offset: usize) -> usize {
    read_u16(data, offset) | read_u16(data, offset + 2) << 16
}

/// Yields the type and the data range of each record of `stream`, from `offset` on.
fn iterate_records(stream: &[u8], mut offset: usize) -> impl Iterator<Item = (usize, Range<usize>)> {
    std::iter::from_fn(move || {
        let header = stream.get(offset..)?.get(..HEADER_BYTES)?;
        let start = offset + HEADER_BYTES;
        offset = start + read_u16(header, 2);
        (offset <= stream.len()).then(|| (read_u16(header, 0), start..offset))
    })
}

/// Decodes up to `char_count` characters of `data`, which are UTF-16 if bit 0 of `flags` is set and else Latin-1.
fn decode_chars(data: &[u8], flags: u8, char_count: usize) -> impl Iterator<Item = char> {
    let decode = |unit: &[u8]| unit.iter().rev().fold(0, |code, byte| code << 8 | u32::from(*byte));
    let units = data.chunks_exact(1 + usize::from(flags & 1)).take(char_count);
    units.map(move |unit| char::from_u32(decode(unit)).unwrap_or(char::REPLACEMENT_CHARACTER))
}

/// Returns the UTF-8 size of each shared string. `fragments` are the SST record's data and its Continue records'.
fn measure_shared_strings<'a>(mut fragments: impl Iterator<Item = &'a [u8]>) -> Option<Vec<u32>> {
    let (mut data, mut sizes) = (fragments.next()?.get(8..)?, Vec::new());
    loop {
        while data.is_empty() {
            let Some(next_fragment) = fragments.next() else { return Some(sizes) };
            data = next_fragment;
        }
        let Some(mut flags) = data.get(2).copied() else { return Some(sizes) };
        let (mut char_count, mut offset, mut trailer_bytes, mut size) = (read_u16(data, 0), 3, 0, 0);
        if flags & 0x08 != 0 {
            (trailer_bytes, offset) = (4 * read_u16(data, offset), offset + 2);
        }
        if flags & 0x04 != 0 {
            (trailer_bytes, offset) = (trailer_bytes + read_u32(data, offset), offset + 4);
        }
        data = data.get(offset..)?;
        loop {
            for ch in decode_chars(data, flags, char_count) {
                size += ch.len_utf8() as u32;
                char_count -= 1;
                data = data.get(1 + usize::from(flags & 1)..)?;
            }
            if char_count == 0 {
                break;
            }
            // A string that continues in the next record repeats its flags there.
            (flags, data) = fragments.next()?.split_first().map(|(flags, rest)| (*flags, rest))?;
        }
        while trailer_bytes > data.len() {
            trailer_bytes -= data.len();
            data = fragments.next()?;
        }
        data = &data[trailer_bytes..];
        sizes.push(size);
    }
}

/// The workbook's first substream.
#[derive(Default)]
struct Globals {
    sheet_offsets: Vec<usize>,
    string_sizes: Vec<u32>,
    /// The number format id of each XF (cell style) record.
    format_ids: Vec<usize>,
    custom_formats: HashMap<usize, String>,
}

impl Globals {
    fn parse(stream: &[u8]) -> Result<Self> {
        let (mut globals, is_biff5) = (Self::default(), read_u16(stream, HEADER_BYTES) == BIFF5_VERSION);
        for (record_type, range) in iterate_records(stream, 0).take_while(|(record_type, _)| *record_type != EOF) {
            let data = &stream[range.clone()];
            match record_type {
                BOUND_SHEET => globals.sheet_offsets.push(read_u32(data, 0)),
                XF => globals.format_ids.push(read_u16(data, 2)),
                FORMAT => {
                    let code = match data {
                        [_, _, length, text @ ..] if is_biff5 => decode_chars(text, 0, (*length).into()),
                        [_, _, _, _, flags, text @ ..] => decode_chars(text, *flags, read_u16(data, 2)),
                        _ => continue,
                    };
                    globals.custom_formats.insert(read_u16(data, 0), code.take(MAX_FORMAT_LENGTH).collect());
                }
                SST => {
                    let continuations = iterate_records(stream, range.end).take_while(|(next, _)| *next == CONTINUE);
                    let fragments = std::iter::once(data).chain(continuations.map(|(_, range)| &stream[range]));
                    globals.string_sizes = measure_shared_strings(fragments)
                        .ok_or_else(|| to_read_error("its shared strings are truncated or encrypted"))?;
                    check_cell_count(globals.string_sizes.len())?;
                }
                _ => {}
            }
        }
        check_count(globals.sheet_offsets.len(), limits::WORKBOOK_SHEETS, "sheets")?;
        Ok(globals)
    }

    /// Returns the code of a style's number format. Built-in ids are those of ECMA-376 part 1, 18.8.30.
    fn get_format_code(&self, style_index: usize) -> &str {
        let Some(id) = self.format_ids.get(style_index) else { return "" };
        match (self.custom_formats.get(id), id) {
            (Some(code), _) => code,
            (None, 1 | 3 | 5 | 6 | 37 | 38 | 41 | 42) => "0",
            (None, 2 | 4 | 7 | 8 | 39 | 40 | 43 | 44) => "0.00",
            (None, 9) => "0%",
            (None, 10) => "0.00%",
            (None, 12) => "# ?/?",
            (None, 13) => "# ??/??",
            (None, _) => "",
        }
    }
}

#[derive(Default)]
struct SheetScan {
    layout: SheetLayout,
    /// The XF index of each cell, by row and column index.
    style_indexes: HashMap<(u16, u16), u16>,
}

/// Scans sheets, with running totals for the workbook.
#[derive(Default)]
struct Scanner {
    cell_count: usize,
    text_bytes: u64,
    scanned_bytes: usize,
    /// The start offset of each formula's expression in the stream.
    expression_offsets: Vec<usize>,
}

impl Scanner {
    fn scan_sheet(&mut self, stream: &[u8], offset: usize, globals: &Globals) -> Result<SheetScan> {
        let (mut scan, mut depth) = (SheetScan::default(), 0);
        for (record_type, range) in iterate_records(stream, offset) {
            self.scanned_bytes += HEADER_BYTES + range.len();
            if self.scanned_bytes > stream.len() {
                return Err(to_read_error("its sheets overlap"));
            }
            let data = &stream[range.clone()];
            let (first_field, second_field) = (read_u16(data, 0), read_u16(data, 2));
            let mut cell_count = 0;
            match record_type {
                BOF => depth += 1,
                EOF if depth <= 1 => break,
                EOF => depth -= 1,
                // An embedded chart is a nested substream.
                _ if depth > 1 => {}
                ROW if read_u16(data, 12) & 0x20 != 0 => scan.layout.hidden_rows.push(first_field..first_field + 1),
                COL_INFO if read_u16(data, 8) & 1 != 0 || read_u16(data, 4) == 0 => {
                    scan.layout.hidden_columns.push(first_field..second_field + 1);
                }
                MUL_RK => cell_count = data.len().saturating_sub(6) / 6,
                NUMBER | RK | LABEL | BOOL_ERR => cell_count = 1,
                LABEL_SST => {
                    cell_count = 1;
                    self.text_bytes += u64::from(globals.string_sizes.get(read_u32(data, 6)).copied().unwrap_or(0));
                    check_uncompressed_size(self.text_bytes)?;
                }
                FORMULA if data.len() >= EXPRESSION_OFFSET + 2 => {
                    cell_count = 1;
                    self.expression_offsets.push(range.start + EXPRESSION_OFFSET);
                }
                _ => {}
            }
            self.cell_count += cell_count;
            check_cell_count(self.cell_count)?;
            for index in 0..cell_count {
                scan.style_indexes
                    .insert((first_field as u16, (second_field + index) as u16), read_u16(data, 4 + 6 * index) as u16);
            }
        }
        Ok(scan)
    }
}

/// Returns the workbook stream of the compound file `bytes`.
fn read_stream(bytes: &[u8]) -> io::Result<Vec<u8>> {
    let (mut file, mut stream) = (CompoundFile::open(Cursor::new(bytes))?, Vec::new());
    file.open_stream("Workbook").or_else(|_| file.open_stream("Book"))?.read_to_end(&mut stream)?;
    Ok(stream)
}

/// Returns a compound file that holds only the workbook `stream`.
fn wrap_stream(stream: &[u8]) -> io::Result<Cursor<Vec<u8>>> {
    let mut file = CompoundFile::create(Cursor::new(Vec::new()))?;
    let mut writer = file.create_stream("Workbook")?;
    writer.write_all(stream)?;
    writer.flush()?;
    drop(writer);
    let mut cursor = file.into_inner();
    cursor.rewind()?;
    Ok(cursor)
}

pub(super) fn read_grids(bytes: &[u8]) -> Result<Vec<Grid>> {
    let mut stream = read_stream(bytes).map_err(to_read_error)?;
    let (globals, mut scanner) = (Globals::parse(&stream)?, Scanner::default());
    let scans = globals.sheet_offsets.iter().map(|offset| scanner.scan_sheet(&stream, *offset, &globals));
    let scans = scans.collect::<Result<Vec<SheetScan>>>()?;
    // Calamine would expand a shared formula for each cell that uses it. Only the stored results are needed.
    for offset in scanner.expression_offsets {
        stream[offset..offset + 2].fill(0);
    }
    let mut options = XlsOptions::default();
    options.max_cells = limits::MAX_TABLE_CELLS;
    let mut workbook =
        Xls::new_with_options(wrap_stream(&stream).map_err(to_read_error)?, options).map_err(to_read_error)?;
    let mut builder = WorkbookBuilder::default();
    for (sheet, mut scan) in workbook.sheets_metadata().to_vec().into_iter().zip(scans) {
        if sheet.typ != SheetType::WorkSheet {
            continue;
        }
        if sheet.visible != SheetVisible::Visible {
            builder.add_hidden_sheet(&sheet.name)?;
            continue;
        }
        let range = workbook.worksheet_range(&sheet.name).map_err(to_read_error)?;
        let (top, left) = range.start().unwrap_or_default();
        for (values, row_index) in range.into_rows().zip(top as usize..) {
            for (value, column_index) in values.into_iter().zip(left as usize..) {
                let style_index = scan.style_indexes.get(&(row_index as u16, column_index as u16));
                let format_code = style_index.map_or("", |index| globals.get_format_code((*index).into()));
                builder.set_cell(row_index, column_index, format_cell(value, format_code))?;
            }
        }
        let merged_ranges = workbook.merge_cells_by_sheet_name(&sheet.name).map_err(to_read_error)?;
        scan.layout.merged_ranges = merged_ranges.into_iter().map(Into::into).collect();
        builder.finish_sheet(sheet.name, &scan.layout)?;
    }
    Ok(builder.into_grids())
}
