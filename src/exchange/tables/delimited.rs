//! Parses CSV, TSV and pasted rows.

use std::sync::Arc;

use chardetng::{EncodingDetector, Iso2022JpDetection, Utf8Detection};
use csv::StringRecord;
use csv_core::ReadFieldResult;

use super::grid::{Grid, GridRow, check_column_count};
use crate::base::{Result, limits};

/// Candidate delimiters, in order of preference when the header scores tie.
const DELIMITERS: [u8; 3] = *b",;\t";
/// The number of bytes sampled to detect the delimiter.
const SAMPLE_BYTES: usize = 1 << 18;

/// Returns the system locale's region in lower case, as chardetng expects of a top-level domain: `fr` for `fr-FR`.
fn get_region() -> Option<String> {
    let locale = crate::base::region::read_region_locale().or_else(sys_locale::get_locale)?;
    let is_region = |subtag: &&str| subtag.len() == 2 && subtag.bytes().all(|byte| byte.is_ascii_uppercase());
    locale.split(['-', '_', '@']).find(is_region).map(str::to_ascii_lowercase)
}

/// Decodes `bytes` and normalises line endings. Also returns a warning if the detected encoding is not Unicode.
pub fn decode_text(bytes: &[u8]) -> Result<(String, Option<String>)> {
    let mut detector = EncodingDetector::new(Iso2022JpDetection::Deny);
    detector.feed(bytes, true);
    let (text, encoding, has_errors) =
        detector.guess(get_region().as_deref().map(str::as_bytes), Utf8Detection::Allow).decode(bytes);
    let (text, name) = (text.replace("\r\n", "\n").replace('\r', "\n"), encoding.name());
    if has_errors {
        let row_number = text.split('\u{fffd}').next().unwrap_or_default().split('\n').count();
        return Err(parse_error!(
            "Row {row_number} is not valid {name}, the file’s encoding. Re-enter its accented characters and save the file again."
        ));
    }
    ensure!(!text.trim().is_empty(), parse_error!("The file is empty."));
    if let Some((before, _)) = text.split_once('\0') {
        let row_number = before.split('\n').count();
        return Err(parse_error!(
            "Row {row_number} contains a NUL byte, so the file is neither plain text nor an xlsx, xls or ods workbook."
        ));
    }
    Ok((text, (!name.starts_with("UTF")).then(|| format!("The text is not UTF-8, so it was decoded as {name}."))))
}

/// Reads records field by field, so that the column limit applies before a whole record is in memory.
struct RecordReader<'a> {
    parser: csv_core::Reader,
    remaining: &'a str,
    field_buffer: Vec<u8>,
    row_number: usize,
}

impl<'a> RecordReader<'a> {
    fn new(text: &'a str, delimiter: u8) -> Self {
        let parser = csv_core::ReaderBuilder::new().delimiter(delimiter).build();
        // No field is longer than `text`, and pages that are never written cost no memory.
        Self { parser, remaining: text, field_buffer: vec![0; text.len() + 1], row_number: 0 }
    }

    /// Appends the next field to `record`. Returns `true` if the record has more fields.
    fn read_field(&mut self, record: &mut StringRecord) -> Result<bool> {
        let (source, mut field_length) = (self.remaining, 0);
        let has_more_fields = loop {
            let (result, read_count, written_count) =
                self.parser.read_field(self.remaining.as_bytes(), &mut self.field_buffer[field_length..]);
            self.remaining = self.remaining.get(read_count..).unwrap_or_default();
            field_length += written_count;
            match result {
                ReadFieldResult::InputEmpty => {}
                ReadFieldResult::Field { record_end } => break !record_end,
                ReadFieldResult::OutputFull | ReadFieldResult::End => break false,
            }
        };
        let field = String::from_utf8_lossy(&self.field_buffer[..field_length]);
        // An unclosed quote consumes line endings, producing a cell whose quoted form does not occur in the text.
        let is_closed = !field.contains('\n') || source.starts_with(&format!("\"{}\"", field.replace('"', "\"\"")));
        ensure!(is_closed, parse_error!("Row {}: Unclosed quotation mark.", self.row_number));
        record.push_field(&field);
        Ok(has_more_fields)
    }

    /// Returns the next row number and record. A record is cut off one field past the column limit.
    fn read_record(&mut self) -> Result<Option<(usize, StringRecord)>> {
        let after_empty_lines = self.remaining.trim_start_matches('\n');
        self.row_number += 1 + self.remaining.len() - after_empty_lines.len();
        self.remaining = after_empty_lines;
        if self.remaining.is_empty() {
            return Ok(None);
        }
        let mut record = StringRecord::new();
        while self.read_field(&mut record)? && record.len() <= limits::MAX_TABLE_COLUMNS {}
        Ok(Some((self.row_number, record)))
    }
}

/// Parses the first `SAMPLE_BYTES` of `text` with `delimiter`, stopping at the first error.
fn parse_sample(text: &str, delimiter: u8) -> Grid {
    let mut grid = Grid::default();
    let mut reader = RecordReader::new(&text[..text.floor_char_boundary(SAMPLE_BYTES)], delimiter);
    while let Ok(Some((number, cells))) = reader.read_record() {
        if grid.push(number, cells.clone()).is_err() {
            // A row that exceeds a limit still counts towards delimiter detection, so that the limit error is reported.
            grid.rows.push(GridRow { number, cells: Arc::new(cells) });
            break;
        }
    }
    grid
}

/// Parses delimited text, choosing the delimiter for which `score_headers` counts the most headers.
pub(super) fn parse_grid(bytes: &[u8], score_headers: &dyn Fn(&Grid) -> usize) -> Result<Grid> {
    let (text, warning) = decode_text(bytes)?;
    let score_delimiter = |delimiter: &u8| {
        let grid = parse_sample(&text, *delimiter);
        (score_headers(&grid), grid.rows.first().map(|row| row.cells.len()))
    };
    // `max_by_key` returns the last maximum, so iterate in reverse.
    let delimiter = DELIMITERS.into_iter().rev().max_by_key(score_delimiter).unwrap_or(b',');
    let mut grid = Grid { delimiter: Some(delimiter), warnings: warning.into_iter().collect(), ..Grid::default() };
    let mut reader = RecordReader::new(&text, delimiter);
    while let Some((number, cells)) = reader.read_record()? {
        check_column_count(cells.len())?;
        grid.push(number, cells)?;
    }
    Ok(grid)
}
