//! Streams the content of an ods file. Calamine is not used: it expands every repeat in memory, and exposes neither
//! displayed text nor merged or hidden ranges.

use std::collections::HashSet;
use std::ops::Range;

use jiff::SignedDuration;
use quick_xml::escape::unescape;
use quick_xml::events::{BytesStart, Event};

use super::archive::{Archive, get_attribute, parse_attribute, scan_xml};
use super::cell_format::{format_error, format_iso_date_time, format_time, normalise_displayed_number};
use super::sheet::{SheetLayout, WorkbookBuilder};
use super::{check_count, check_uncompressed_size, to_read_error};
use crate::base::{Result, limits};
use crate::exchange::tables::cells::UNCALCULATED;
use crate::exchange::tables::grid::{Grid, MergedRange, check_cell_count};

pub(super) const CONTENT_PATH: &str = "content.xml";
/// Elements whose text belongs to no visible cell.
const SKIPPED_ELEMENTS: [&str; 4] = ["office:annotation", "table:shapes", "table:tracked-changes", "table:dde-links"];

/// A `table:table-cell` whose end tag has not been read yet.
struct OpenCell {
    start_tag: BytesStart<'static>,
    displayed_text: String,
    paragraph_count: usize,
    is_in_paragraph: bool,
}

impl OpenCell {
    fn into_text(self) -> String {
        let get = |name: &str| get_attribute(&self.start_tag, name);
        let value_type = get("office:value-type");
        if [&value_type, &get("calcext:value-type")].iter().any(|name| name.as_deref() == Some("error")) {
            format_error(self.displayed_text)
        } else if let Some(value) = parse_attribute(&self.start_tag, "office:value") {
            normalise_displayed_number(&self.displayed_text, value)
        } else if let Some(date) = get("office:date-value") {
            format_iso_date_time(&date)
        } else if let Some(time) = parse_attribute::<SignedDuration>(&self.start_tag, "office:time-value") {
            format_time(time.as_secs().unsigned_abs())
        } else if let Some(flag) = get("office:boolean-value") {
            flag
        } else if self.paragraph_count > 0 {
            self.displayed_text
        } else if get("table:formula").is_some() && value_type.as_deref() != Some("string") {
            UNCALCULATED.to_owned()
        } else {
            get("office:string-value").unwrap_or_default()
        }
    }
}

#[derive(Default)]
struct OpenSheet {
    name: String,
    layout: SheetLayout,
    /// The index ranges covered by the latest row, column and cell elements.
    rows: Range<usize>,
    declared_columns: Range<usize>,
    cell_columns: Range<usize>,
}

#[derive(Default)]
struct ContentReader {
    builder: WorkbookBuilder,
    style_name: String,
    hidden_style_names: HashSet<String>,
    sheet: OpenSheet,
    cell: Option<OpenCell>,
    /// The depth inside an element that is being skipped, or 0.
    skip_depth: usize,
    /// The total number of spaces expanded from `text:s` elements.
    space_count: usize,
}

fn parse_count(element: &BytesStart<'_>, name: &str) -> usize {
    parse_attribute::<u32>(element, name).unwrap_or(1).max(1) as usize
}

/// Advances `range` to the next `count` indexes.
fn advance_range(range: &mut Range<usize>, count: usize) {
    *range = range.end..range.end.saturating_add(count);
}

fn is_hidden(element: &BytesStart<'_>) -> bool {
    matches!(get_attribute(element, "table:visibility").as_deref(), Some("collapse" | "filter"))
}

impl ContentReader {
    fn push_text(&mut self, text: &str) {
        if let Some(cell) = self.cell.as_mut().filter(|cell| cell.is_in_paragraph) {
            cell.displayed_text.push_str(text);
        }
    }

    fn start_sheet(&mut self, element: &BytesStart<'_>) -> Result<()> {
        self.sheet =
            OpenSheet { name: get_attribute(element, "table:name").unwrap_or_default(), ..OpenSheet::default() };
        if get_attribute(element, "table:style-name").is_some_and(|name| self.hidden_style_names.contains(&name)) {
            self.skip_depth = 1;
            self.builder.add_hidden_sheet(&self.sheet.name)?;
        }
        Ok(())
    }

    fn start_cell(&mut self, element: &BytesStart<'_>) {
        let sheet = &mut self.sheet;
        advance_range(&mut sheet.cell_columns, parse_count(element, "table:number-columns-repeated"));
        let row_span = parse_count(element, "table:number-rows-spanned");
        let column_span = parse_count(element, "table:number-columns-spanned");
        if row_span > 1 || column_span > 1 {
            let (top, left) = (sheet.rows.start, sheet.cell_columns.start);
            let (rows, columns) = (top..top.saturating_add(row_span), left..left.saturating_add(column_span));
            sheet.layout.merged_ranges.push(MergedRange { rows, columns });
        }
        let start_tag = element.clone().into_owned();
        self.cell =
            Some(OpenCell { start_tag, displayed_text: String::new(), paragraph_count: 0, is_in_paragraph: false });
    }

    fn start_element(&mut self, element: &BytesStart<'_>) -> Result<()> {
        let sheet = &mut self.sheet;
        match element.name().as_ref() {
            name if SKIPPED_ELEMENTS.contains(&name) || name.starts_with("draw:") => self.skip_depth = 1,
            "style:style" => self.style_name = get_attribute(element, "style:name").unwrap_or_default(),
            "style:table-properties" if get_attribute(element, "table:display").as_deref() == Some("false") => {
                self.hidden_style_names.insert(std::mem::take(&mut self.style_name));
                check_count(self.hidden_style_names.len(), limits::WORKBOOK_SHEETS, "sheets")?;
            }
            "table:table" => self.start_sheet(element)?,
            "table:table-column" => {
                advance_range(&mut sheet.declared_columns, parse_count(element, "table:number-columns-repeated"));
                sheet.layout.hidden_columns.extend(is_hidden(element).then(|| sheet.declared_columns.clone()));
            }
            "table:table-row" => {
                advance_range(&mut sheet.rows, parse_count(element, "table:number-rows-repeated"));
                sheet.layout.hidden_rows.extend(is_hidden(element).then(|| sheet.rows.clone()));
                sheet.cell_columns = 0..0;
            }
            "table:table-cell" | "table:covered-table-cell" => self.start_cell(element),
            "text:p" | "text:h" => {
                if let Some(cell) = &mut self.cell {
                    cell.displayed_text.extend((cell.paragraph_count > 0).then_some('\n'));
                    cell.paragraph_count += 1;
                    cell.is_in_paragraph = true;
                }
            }
            "text:s" => {
                let repeat_count = parse_count(element, "text:c");
                self.space_count += repeat_count;
                check_uncompressed_size(self.space_count as u64)?;
                self.push_text(&" ".repeat(repeat_count));
            }
            "text:tab" => self.push_text("\t"),
            "text:line-break" => self.push_text("\n"),
            _ => {}
        }
        check_cell_count(self.sheet.layout.merged_ranges.len())
    }

    fn end_cell(&mut self) -> Result<()> {
        let text = self.cell.take().map(OpenCell::into_text).unwrap_or_default();
        // Each sheet ends with a blank cell that repeats about a billion times.
        if text.trim().is_empty() {
            return Ok(());
        }
        check_cell_count(self.sheet.rows.len().saturating_mul(self.sheet.cell_columns.len()))?;
        for row_index in self.sheet.rows.clone() {
            for column_index in self.sheet.cell_columns.clone() {
                self.builder.set_cell(row_index, column_index, text.clone())?;
            }
        }
        Ok(())
    }

    fn end_element(&mut self, name: &str) -> Result<()> {
        match (name, &mut self.cell) {
            ("text:p" | "text:h", Some(cell)) => cell.is_in_paragraph = false,
            ("table:table-cell" | "table:covered-table-cell", _) => self.end_cell()?,
            ("table:table", _) => {
                let sheet = std::mem::take(&mut self.sheet);
                self.builder.finish_sheet(sheet.name, &sheet.layout)?;
            }
            _ => {}
        }
        Ok(())
    }

    fn handle_event(&mut self, event: &Event<'_>) -> Result<()> {
        match event {
            Event::Start(_) if self.skip_depth > 0 => self.skip_depth += 1,
            Event::End(_) if self.skip_depth > 0 => self.skip_depth -= 1,
            _ if self.skip_depth > 0 => {}
            Event::Start(element) => self.start_element(element)?,
            Event::End(element) => self.end_element(element.name().as_ref())?,
            Event::Text(text) => self.push_text(&text.xml10_content()),
            Event::CData(text) => self.push_text(&text.xml10_content()),
            Event::GeneralRef(name) => self.push_text(&unescape(&format!("&{};", &**name)).map_err(to_read_error)?),
            _ => {}
        }
        Ok(())
    }
}

pub(super) fn read_grids(archive: &mut Archive<'_>) -> Result<Vec<Grid>> {
    let mut reader = ContentReader::default();
    scan_xml(archive.by_name(CONTENT_PATH).map_err(to_read_error)?, |event| reader.handle_event(event))?;
    let grids = reader.builder.into_grids();
    // Encrypted content parses, at best, as XML without tables.
    if grids.is_empty() { Err(to_read_error("it has no visible sheet")) } else { Ok(grids) }
}
