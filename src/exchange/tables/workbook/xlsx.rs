//! Reads xlsx. Calamine streams values, number formats and merged ranges; hidden ranges come from the sheet's XML.

use std::collections::HashMap;
use std::io::{Cursor, Read};

use calamine::{DataRef, Reader, SheetType, SheetVisible, Xlsx};
use quick_xml::events::{BytesStart, Event};

use super::archive::{Archive, get_attribute, parse_attribute, scan_xml};
use super::cell_format::format_cell;
use super::sheet::{SheetLayout, WorkbookBuilder};
use super::{check_count, check_uncompressed_size, to_read_error};
use crate::base::{Result, limits};
use crate::exchange::tables::cells::UNCALCULATED;
use crate::exchange::tables::grid::{Grid, check_cell_count};

/// Excel allows 65,490 cell formats. This limit also allows for their fonts, fills and borders.
const MAX_STYLE_RECORDS: usize = 200_000;
/// The longest tag for a font name, number format or relationship. Calamine copies these for each use.
const MAX_SHARED_TAG_BYTES: usize = 1_024;

/// The archive, with a case-insensitive index of its parts.
struct Package<'a, 'b> {
    archive: &'a mut Archive<'b>,
    part_indexes: HashMap<String, usize>,
}

fn normalise_path(path: &str) -> String {
    path.replace('\\', "/").trim_start_matches('/').to_ascii_lowercase()
}

fn is_flag_set(element: &BytesStart<'_>, name: &str) -> bool {
    matches!(get_attribute(element, name).as_deref(), Some("1" | "true"))
}

/// Workbook metadata that calamine does not expose.
#[derive(Default)]
struct WorkbookIndex {
    sheet_paths: HashMap<String, String>,
    /// Libraries that cannot calculate store 0 for each formula, and set this flag.
    needs_recalculation: bool,
}

/// Metadata from a sheet's XML that calamine does not expose with its values.
#[derive(Default)]
struct SheetScan {
    layout: SheetLayout,
    /// Whether each `<c>` element has a formula, in document order.
    formula_flags: Vec<bool>,
    has_merged_ranges: bool,
    byte_count: u64,
}

impl<'a, 'b> Package<'a, 'b> {
    fn new(archive: &'a mut Archive<'b>) -> Result<Self> {
        let mut part_indexes = HashMap::new();
        for index in 0..archive.len() {
            let part = archive.by_index(index).map_err(to_read_error)?;
            part_indexes.insert(normalise_path(&String::from_utf8_lossy(part.name_raw())), index);
        }
        Ok(Self { archive, part_indexes })
    }

    fn open_part(&mut self, path: &str) -> Result<impl Read> {
        let index = self.part_indexes.get(path).ok_or_else(|| to_read_error(format!("{path} is missing")))?;
        self.archive.by_index(*index).map_err(to_read_error)
    }

    /// Passes each start tag of the part at `path` to `visit`, and returns the size of the part.
    fn scan_elements(&mut self, path: &str, mut visit: impl FnMut(&BytesStart<'_>) -> Result<()>) -> Result<u64> {
        scan_xml(self.open_part(path)?, |event| if let Event::Start(element) = event { visit(element) } else { Ok(()) })
    }

    /// Returns the target of each relationship whose type ends in `type_suffix`, by id.
    fn read_relationships(&mut self, path: &str, type_suffix: &str) -> Result<HashMap<String, String>> {
        let (mut targets, mut element_count) = (HashMap::new(), 0);
        self.scan_elements(path, |element| {
            element_count += 1;
            check_count(element_count, MAX_STYLE_RECORDS, "relationships")?;
            check_count(element.len(), MAX_SHARED_TAG_BYTES, "bytes for a relationship")?;
            if get_attribute(element, "Type").is_some_and(|name| name.ends_with(type_suffix)) {
                targets.extend(get_attribute(element, "Id").zip(get_attribute(element, "Target")));
            }
            Ok(())
        })?;
        Ok(targets)
    }

    /// Checks the parts that calamine loads whole when it opens the workbook.
    fn check_shared_parts(&mut self, directory: &str) -> Result<()> {
        let (mut string_count, mut style_count) = (0, 0);
        for name in ["sharedstrings.xml", "styles.xml", "theme/theme1.xml"] {
            let path = format!("{directory}{name}");
            if !self.part_indexes.contains_key(&path) {
                continue;
            }
            self.scan_elements(&path, |element| match element.local_name().as_ref() {
                "si" => {
                    string_count += 1;
                    check_cell_count(string_count)
                }
                "xf" | "font" | "fill" | "border" | "name" | "numFmt" => {
                    style_count += 1;
                    check_count(style_count, MAX_STYLE_RECORDS, "style records")?;
                    check_count(element.len(), MAX_SHARED_TAG_BYTES, "bytes for a style record")
                }
                _ => Ok(()),
            })?;
        }
        Ok(())
    }

    fn read_index(&mut self) -> Result<WorkbookIndex> {
        let documents = self.read_relationships("_rels/.rels", "/officeDocument")?;
        let path = normalise_path(documents.values().next().ok_or_else(|| to_read_error("it has no workbook part"))?);
        let (directory, file_name) = path.split_at(path.rfind('/').map_or(0, |index| index + 1));
        ensure!(
            file_name != "workbook.bin",
            parse_error!("The xlsb format is not supported. Save the workbook as xlsx.")
        );
        self.check_shared_parts(directory)?;
        let targets = self.read_relationships(&format!("{directory}_rels/{file_name}.rels"), "/worksheet")?;
        let (mut index, mut sheet_count, mut name_count) = (WorkbookIndex::default(), 0, 0);
        self.scan_elements(&path, |element| {
            match element.local_name().as_ref() {
                "sheet" => {
                    sheet_count += 1;
                    if let Some(target) = get_attribute(element, "id").and_then(|id| targets.get(&id)) {
                        let base = if target.starts_with('/') { "" } else { directory };
                        let name = get_attribute(element, "name").unwrap_or_default();
                        index.sheet_paths.entry(name).or_insert(normalise_path(&format!("{base}{target}")));
                    }
                }
                "definedName" => name_count += 1,
                "calcPr" => index.needs_recalculation = is_flag_set(element, "fullCalcOnLoad"),
                _ => {}
            }
            check_count(name_count, MAX_STYLE_RECORDS, "defined names")?;
            check_count(sheet_count, limits::WORKBOOK_SHEETS, "sheets")
        })?;
        Ok(index)
    }

    fn scan_sheet(&mut self, path: &str) -> Result<SheetScan> {
        let (mut scan, mut row_number, mut range_count) = (SheetScan::default(), 0_usize, 0);
        let is_hidden = |element: &BytesStart<'_>, size_attribute: &str| {
            is_flag_set(element, "hidden") || parse_attribute(element, size_attribute) == Some(0.0)
        };
        scan.byte_count = self.scan_elements(path, |element| {
            match element.local_name().as_ref() {
                "c" => scan.formula_flags.push(false),
                "f" => {
                    // Extensions after the cells have prefixed `xm:f` elements.
                    if let Some(flag) = scan.formula_flags.last_mut().filter(|_| element.name().as_ref() != "xm:f") {
                        *flag = true;
                    }
                }
                "row" => {
                    row_number = parse_attribute(element, "r").unwrap_or(row_number.saturating_add(1));
                    if is_hidden(element, "ht") {
                        range_count += 1;
                        scan.layout.hidden_rows.push(row_number.saturating_sub(1)..row_number);
                    }
                }
                "col" if is_hidden(element, "width") => {
                    let [first_column, last_column] =
                        ["min", "max"].map(|name| parse_attribute(element, name).unwrap_or(0_usize));
                    range_count += 1;
                    scan.layout.hidden_columns.push(first_column.saturating_sub(1)..last_column);
                }
                "mergeCell" => {
                    range_count += 1;
                    scan.has_merged_ranges = true;
                }
                _ => {}
            }
            check_cell_count(range_count)
        })?;
        Ok(scan)
    }
}

pub(super) fn read_grids(bytes: &[u8], archive: &mut Archive<'_>) -> Result<Vec<Grid>> {
    let mut package = Package::new(archive)?;
    let index = package.read_index()?;
    let mut workbook = Xlsx::new(Cursor::new(bytes)).map_err(to_read_error)?;
    let (mut builder, mut scanned_bytes) = (WorkbookBuilder::default(), 0);
    for sheet in workbook.sheets_metadata().to_vec().into_iter().filter(|sheet| sheet.typ == SheetType::WorkSheet) {
        if sheet.visible != SheetVisible::Visible {
            builder.add_hidden_sheet(&sheet.name)?;
            continue;
        }
        let path = index.sheet_paths.get(&sheet.name).ok_or_else(|| to_read_error("a sheet is missing"))?;
        let mut scan = package.scan_sheet(path)?;
        // Several sheets can refer to one part.
        scanned_bytes += scan.byte_count;
        check_uncompressed_size(scanned_bytes)?;
        if scan.has_merged_ranges {
            let ranges = workbook.merge_cells_by_sheet_name(&sheet.name).map_err(to_read_error)?;
            scan.layout.merged_ranges = ranges.into_iter().map(Into::into).collect();
        }
        let mut reader = workbook.worksheet_cells_reader(&sheet.name).map_err(to_read_error)?;
        let mut formula_flags = scan.formula_flags.into_iter();
        while let Some((cell, style_index)) = reader.next_cell_with_style_id().map_err(to_read_error)? {
            let has_formula = formula_flags.next().unwrap_or_default();
            let number_format = reader.styles().get(style_index).and_then(|style| style.number_format.as_ref());
            let text = match cell.get_value() {
                DataRef::Empty if has_formula => UNCALCULATED.to_owned(),
                DataRef::Float(0.0) if has_formula && index.needs_recalculation => UNCALCULATED.to_owned(),
                value => format_cell(value.clone().into(), number_format.map_or("", |format| &format.format_code)),
            };
            let (row_index, column_index) = cell.get_position();
            builder.set_cell(row_index as usize, column_index as usize, text)?;
        }
        builder.finish_sheet(sheet.name, &scan.layout)?;
    }
    Ok(builder.into_grids())
}
