//! Writes one sheet as xlsx, xls and ods, with number formats, merged ranges and hidden ranges.

use std::io::{Cursor, Write};

use sagewright::base::text;

use crate::workbooks::{build_ods, build_xlsx_with_parts};

const FIRST_CUSTOM_FORMAT_ID: usize = 164;

#[derive(Clone, Copy)]
pub enum Cell {
    Text(&'static str),
    /// The value, its format code, and the text that a German spreadsheet displays.
    Number(f64, &'static str, &'static str),
    /// The serial number, its format code, and the ods attribute that holds the same value.
    DateTime(f64, &'static str, &'static str),
    ReferenceError,
}

#[derive(Default)]
pub struct Sheet {
    /// Each cell's row index, column index and value.
    cells: Vec<(usize, usize, Cell)>,
    /// The first and last row index, then the first and last column index.
    pub merged_ranges: Vec<[usize; 4]>,
    pub hidden_row: Option<usize>,
    pub hidden_column: Option<usize>,
}

pub fn build_record(record_type: u16, data: &[u8]) -> Vec<u8> {
    [&record_type.to_le_bytes(), &(data.len() as u16).to_le_bytes(), data].concat()
}

pub fn encode_u16s(values: &[usize]) -> Vec<u8> {
    values.iter().flat_map(|value| (*value as u16).to_le_bytes()).collect()
}

fn encode_string(text: &str) -> Vec<u8> {
    let units: Vec<usize> = text.encode_utf16().map(usize::from).collect();
    [encode_u16s(&[units.len()]), vec![1], encode_u16s(&units)].concat()
}

/// Builds a BIFF8 file from the records of its globals and of its visible sheet. A hidden sheet, `Z`, follows.
pub fn build_xls(global_records: &[u8], sheet_records: &[u8]) -> Vec<u8> {
    let build_substream = |kind: usize, records: &[u8]| {
        [&build_record(0x0809, &encode_u16s(&[0x0600, kind, 0, 0, 0, 0, 0, 0])), records, &build_record(0x000a, &[])]
            .concat()
    };
    let sheet = build_substream(0x10, sheet_records);
    let build_globals = |offset: usize| {
        let entries = [(offset, 0, b'A'), (offset + sheet.len(), 1, b'Z')].map(|(offset, state, name)| {
            build_record(0x0085, &[&(offset as u32).to_le_bytes()[..], &[state, 0, 1, 0, name]].concat())
        });
        build_substream(0x05, &[global_records, &entries.concat()].concat())
    };
    let stream = [build_globals(build_globals(0).len()), sheet, build_substream(0x10, &[])].concat();
    let mut file = cfb::CompoundFile::create(Cursor::new(Vec::new())).unwrap();
    file.create_stream("Workbook").unwrap().write_all(&stream).unwrap();
    file.into_inner().into_inner()
}

fn format_reference(row: usize, column: usize) -> String {
    format!("{}{}", char::from(b'A' + column as u8), row + 1)
}

impl Sheet {
    /// `rows` is comma-separated text.
    pub fn new(rows: &'static str) -> Self {
        let mut sheet = Self::default();
        for (row, line) in rows.lines().enumerate() {
            let filled_cells = line.split(',').enumerate().filter(|(_, text)| !text.is_empty());
            sheet.cells.extend(filled_cells.map(|(column, text)| (row, column, Cell::Text(text))));
        }
        sheet
    }

    pub fn with_cell(mut self, row: usize, column: usize, cell: Cell) -> Self {
        self.cells.push((row, column, cell));
        self.cells.sort_by_key(|(row, column, _)| (*row, *column));
        self
    }

    pub fn with_merged_ranges(self, ranges: &[[usize; 4]]) -> Self {
        Self { merged_ranges: ranges.to_vec(), ..self }
    }

    pub fn to_workbooks(&self) -> [Vec<u8>; 3] {
        [self.to_xlsx(), self.to_xls(), self.to_ods()]
    }

    /// Each cell has a style of its own, at the cell's index.
    fn iterate_format_codes(&self) -> impl Iterator<Item = (usize, &'static str)> {
        (FIRST_CUSTOM_FORMAT_ID..).zip(self.cells.iter().map(|(.., cell)| match cell {
            Cell::Number(_, code, _) | Cell::DateTime(_, code, _) => *code,
            _ => "General",
        }))
    }

    fn to_xlsx(&self) -> Vec<u8> {
        let mut xml = vec!["<worksheet>".to_owned()];
        xml.extend(
            self.hidden_column.map(|index| format!(r#"<cols><col min="{0}" max="{0}" hidden="1"/></cols>"#, index + 1)),
        );
        xml.push("<sheetData><row>".to_owned());
        for (style, (row, column, cell)) in self.cells.iter().enumerate() {
            if style == 0 || self.cells[style - 1].0 != *row {
                xml.push(format!(r#"</row><row r="{}" hidden="{}">"#, row + 1, self.hidden_row == Some(*row)));
            }
            let content = match cell {
                Cell::Text(text) => format!(r#"t="inlineStr"><is><t>{text}</t></is>"#),
                Cell::Number(value, ..) | Cell::DateTime(value, ..) => format!("><v>{value}</v>"),
                Cell::ReferenceError => r#"t="e"><v>#REF!</v>"#.to_owned(),
            };
            xml.push(format!(r#"<c r="{}" s="{style}" {content}</c>"#, format_reference(*row, *column)));
        }
        xml.push("</row></sheetData><mergeCells>".to_owned());
        for [top, bottom, left, right] in &self.merged_ranges {
            xml.push(format!(
                r#"<mergeCell ref="{}:{}"/>"#,
                format_reference(*top, *left),
                format_reference(*bottom, *right)
            ));
        }
        xml.push("</mergeCells></worksheet>".to_owned());
        let formats =
            self.iterate_format_codes().map(|(id, code)| format!("<numFmt numFmtId='{id}' formatCode='{code}'/>"));
        let styles = self.iterate_format_codes().map(|(id, _)| format!("<xf numFmtId='{id}'/>"));
        let (formats, styles) = (text::join(formats, ""), text::join(styles, ""));
        let styles = format!("<styleSheet><numFmts>{formats}</numFmts><cellXfs>{styles}</cellXfs></styleSheet>");
        build_xlsx_with_parts(xml.concat().as_bytes(), "", &[("xl/styles.xml", styles.as_bytes())])
    }

    fn to_xls(&self) -> Vec<u8> {
        let (mut globals, mut records) = (Vec::new(), Vec::new());
        for (id, code) in self.iterate_format_codes() {
            globals.extend(build_record(0x041e, &[encode_u16s(&[id]), encode_string(code)].concat()));
            globals.extend(build_record(0x00e0, &encode_u16s(&[0, id, 0, 0, 0, 0, 0, 0, 0, 0])));
        }
        records
            .extend(self.hidden_column.map(|index| build_record(0x007d, &encode_u16s(&[index, index, 2000, 0, 1, 0]))));
        records.extend(
            self.hidden_row.map(|index| build_record(0x0208, &encode_u16s(&[index, 0, 0, 255, 0, 0, 0x120, 0]))),
        );
        for (style, (row, column, cell)) in self.cells.iter().enumerate() {
            let (record_type, value) = match cell {
                Cell::Text(text) => (0x0204, encode_string(text)),
                Cell::Number(value, ..) | Cell::DateTime(value, ..) => (0x0203, value.to_le_bytes().to_vec()),
                // A Formula record: the stored error, flags, and an expression of one error token.
                Cell::ReferenceError => (0x0006, encode_u16s(&[2, 0x17, 0, 0xffff, 0, 0, 0, 2, 0x171c])),
            };
            records.push(build_record(record_type, &[encode_u16s(&[*row, *column, style]), value].concat()));
        }
        let ranges = [&[self.merged_ranges.len()], self.merged_ranges.as_flattened()].concat();
        records.push(build_record(0x00e5, &encode_u16s(&ranges)));
        build_xls(&globals, &records.concat())
    }

    fn format_ods_cell(&self, row: usize, column: usize) -> String {
        let cell = self.cells.iter().find(|cell| (cell.0, cell.1) == (row, column));
        let (attributes, text) = match cell.map_or(Cell::Text(""), |cell| cell.2) {
            Cell::Text(text) => (r#"office:value-type="string""#.to_owned(), text),
            Cell::Number(value, _, text) => (format!(r#"office:value-type="float" office:value="{value}""#), text),
            Cell::DateTime(_, _, attribute) => (attribute.to_owned(), ""),
            Cell::ReferenceError => (r#"calcext:value-type="error""#.to_owned(), "#REF!"),
        };
        let range = self.merged_ranges.iter().find(|range| (range[0], range[2]) == (row, column));
        let (row_span, column_span) = range.map_or((1, 1), |range| (range[1] - row + 1, range[3] - column + 1));
        let spans = format!(r#"table:number-rows-spanned="{row_span}" table:number-columns-spanned="{column_span}""#);
        format!("<table:table-cell {attributes} {spans}><text:p>{text}</text:p></table:table-cell>")
    }

    fn to_ods(&self) -> Vec<u8> {
        let format_visibility = |is_hidden: bool| if is_hidden { r#"table:visibility="collapse""# } else { "" };
        let columns = 0..=self.cells.iter().map(|cell| cell.1).max().unwrap();
        let mut xml = Vec::new();
        for column in columns.clone() {
            xml.push(format!("<table:table-column {}/>", format_visibility(self.hidden_column == Some(column))));
        }
        for row in 0..=self.cells.last().unwrap().0 {
            let cells = text::join(columns.clone().map(|column| self.format_ods_cell(row, column)), "");
            xml.push(format!(
                "<table:table-row {}>{cells}</table:table-row>",
                format_visibility(self.hidden_row == Some(row))
            ));
        }
        build_ods(xml.concat().as_bytes())
    }
}
