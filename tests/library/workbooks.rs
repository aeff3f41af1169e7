//! Tests of character import from xlsx, xls and ods workbooks.

use std::io::{Cursor, Write};

use sagewright::base::text;
use serde_json::json;
use zip::write::{SimpleFileOptions, ZipWriter};

use crate::command_line::CliFixture;
use crate::support::*;
use crate::tables::{assert_report_contains, import_sheet_values, import_table};

/// The second sheet of each test workbook. The first contains only `COVER_TEXT`.
pub const CHARACTER_ROWS: &str =
    "The night watch\n\nName,Class,Level,XP,HP\nHob,Fighter,2,2400,6/14\nZoë,Thief,1,0,4\nTotal,,,2400";
pub const XLS_BYTES: &[u8] = include_bytes!("../tables/watch.xls");
const COVER_TEXT: &str = "The watch is on the next sheet.";

fn build_zip(entries: &[(&str, &[u8])]) -> Vec<u8> {
    let mut archive = ZipWriter::new(Cursor::new(Vec::new()));
    for (name, bytes) in entries {
        archive.start_file(*name, SimpleFileOptions::default()).unwrap();
        archive.write_all(bytes).unwrap();
    }
    archive.finish().unwrap().into_inner()
}

pub fn build_xlsx_sheet(rows: &str) -> String {
    let row = |(row, row_number): (&str, usize)| {
        let format_cell = |(text, column_letter): (&str, char)| match text.parse::<f64>() {
            Ok(_) => format!(r#"<c r="{column_letter}{row_number}"><v>{text}</v></c>"#),
            Err(_) => format!(r#"<c r="{column_letter}{row_number}" t="inlineStr"><is><t>{text}</t></is></c>"#),
        };
        format!("<row>{}</row>\n", text::join(row.split(',').zip('A'..).map(format_cell), ""))
    };
    format!("<worksheet><sheetData>\n{}</sheetData></worksheet>", text::join(rows.lines().zip(1..).map(row), ""))
}

pub fn build_xlsx(second_sheet: &[u8]) -> Vec<u8> {
    build_xlsx_with_parts(second_sheet, "", &[])
}

/// `workbook_elements` is XML that follows the list of sheets.
pub fn build_xlsx_with_parts(second_sheet: &[u8], workbook_elements: &str, extra_parts: &[(&str, &[u8])]) -> Vec<u8> {
    const RELATIONSHIPS_NAMESPACE: &str = "http://schemas.openxmlformats.org/officeDocument/2006/relationships";
    let format_relationship = |id: &str, kind: &str, target: &str| {
        format!(r#"<Relationship Id="{id}" Type="{RELATIONSHIPS_NAMESPACE}/{kind}" Target="{target}"/>"#)
    };
    let root =
        format!("<Relationships>{}</Relationships>", format_relationship("w", "officeDocument", "xl/workbook.xml"));
    let sheets = [
        format_relationship("a", "worksheet", "worksheets/a.xml"),
        format_relationship("b", "worksheet", "worksheets/b.xml"),
    ]
    .concat();
    let workbook = format!(
        r#"<workbook xmlns:r="{RELATIONSHIPS_NAMESPACE}"><sheets><sheet name="Read me" r:id="a"/><sheet name="Watch" r:id="b"/></sheets>{workbook_elements}</workbook>"#
    );
    let (relationships, first_sheet) =
        (format!("<Relationships>{sheets}</Relationships>"), build_xlsx_sheet(COVER_TEXT));
    let parts = [
        ("_rels/.rels", root.as_bytes()),
        ("xl/workbook.xml", workbook.as_bytes()),
        ("xl/_rels/workbook.xml.rels", relationships.as_bytes()),
        ("xl/worksheets/a.xml", first_sheet.as_bytes()),
        ("xl/worksheets/b.xml", second_sheet),
    ];
    build_zip(&[&parts, extra_parts].concat())
}

pub fn build_ods_sheet(rows: &str) -> String {
    let format_cell = |text: &str| match text.parse::<f64>() {
        _ if text.is_empty() => "<table:table-cell/>".to_owned(),
        Ok(_) => format!(r#"<table:table-cell office:value-type="float" office:value="{text}"/>"#),
        Err(_) => format!(r#"<table:table-cell office:value-type="string"><text:p>{text}</text:p></table:table-cell>"#),
    };
    let row =
        |row: &str| format!("<table:table-row>{}</table:table-row>\n", text::join(row.split(',').map(format_cell), ""));
    // Real files end each sheet with a large run of repeated blank cells.
    let blanks = r#"<table:table-row table:number-rows-repeated="1048000"><table:table-cell table:number-columns-repeated="1024"/></table:table-row>"#;
    text::join(rows.lines().map(row), "") + blanks
}

pub fn build_ods(second_sheet: &[u8]) -> Vec<u8> {
    let prefix = format!(
        r#"<office:document-content><office:body><office:spreadsheet><table:table table:name="Read me">{}</table:table><table:table table:name="Watch">"#,
        build_ods_sheet(COVER_TEXT)
    );
    let suffix = b"</table:table></office:spreadsheet></office:body></office:document-content>";
    build_zip(&[
        ("mimetype", b"application/vnd.oasis.opendocument.spreadsheet"),
        ("META-INF/manifest.xml", b"<manifest:manifest/>"),
        ("content.xml", &[prefix.as_bytes(), second_sheet, suffix].concat()),
    ])
}

#[test]
fn every_workbook_format_imports_character_sheet() {
    for workbook in [
        build_xlsx(build_xlsx_sheet(CHARACTER_ROWS).as_bytes()),
        build_ods(build_ods_sheet(CHARACTER_ROWS).as_bytes()),
        XLS_BYTES.to_vec(),
    ] {
        assert_eq!(
            import_sheet_values(&workbook, &["name", "level", "xp", "current_hit_points", "hit_points"]),
            json!([["Hob", 2, 2400, 6, 14], ["Zoë", 1, 0, 4, 4]])
        );
        assert_report_contains(&workbook, &["Skipped because they are not characters: Row 6 (“Total”)"]);
    }
}

#[test]
fn cli_selects_and_reports_sheet() {
    let cli = CliFixture::new();
    std::fs::write(cli.0.path().join("w.xls"), XLS_BYTES).unwrap();
    cli.assert_fails("import w.xls --sheet Witch -o w.json", "Did you mean “Watch”?");
    assert!(
        cli.run_successfully("import w.xls --sheet watch -o w.json")
            .contains("From w.xls, sheet “Watch”: 2 characters.")
    );
}

#[test]
fn decompression_bombs_and_corrupt_workbooks_are_rejected() {
    let repeated_content =
        build_ods_sheet("x").replacen("<table:table-row>", r#"<table:table-row table:number-rows-repeated="9000">"#, 1);
    let repeated_content = repeated_content.replacen(
        "<table:table-cell ",
        r#"<table:table-cell table:number-columns-repeated="9000" "#,
        1,
    );
    assert_error_contains(import_table(build_ods(repeated_content.as_bytes())), "maximum of 5,000,000 cells");
    assert_error_contains(
        import_table(build_xlsx(build_xlsx_sheet("x").replace("A1", "XFD1048576").as_bytes())),
        "maximum of 4,000 columns",
    );
    assert_error_contains(import_table(build_xlsx(&vec![b' '; 257 << 20])), "uncompressed size of 256 MiB");
    assert_error_contains(import_table(build_zip(&[("letter.txt", b"no workbook")])), "cannot be read");
    assert_error_contains(import_table(&XLS_BYTES[..600]), "cannot be read");
}
