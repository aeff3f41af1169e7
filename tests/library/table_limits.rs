//! Tests that small files which expand beyond the table limits are rejected before expansion.

use serde_json::json;

use crate::support::*;
use crate::tables::{import_sheet_values, import_table};
use crate::workbook_fixtures::{Sheet, build_record, build_xls, encode_u16s};
use crate::workbooks::{build_ods, build_ods_sheet, build_xlsx, build_xlsx_sheet, build_xlsx_with_parts};

const UNPACKED_LIMIT: &str = "uncompressed size of 256 MiB";

#[test]
fn wide_csv_row_reports_column_limit() {
    assert_error_contains(
        import_table(format!("Name,Class,Level{}\nAnn,Thief,1", ",x".repeat(3_998))),
        "maximum of 4,000 columns",
    );
    assert_error_contains(
        import_table(format!("Name,Class,Level\n{}", ",".repeat(1_000_000))),
        "maximum of 4,000 columns",
    );
}

#[test]
fn csv_row_at_column_limit_is_read() {
    assert_eq!(
        import_sheet_values(format!("Name,Class,Level{}\nAnn,Thief,1", ",".repeat(3_997)), &["name"]),
        json!([["Ann"]])
    );
}

#[test]
fn xls_repeating_long_shared_string_is_rejected() {
    // One string of 32,000 characters, over an SST record and three Continue records.
    let fragment = [&[0][..], &[b'x'; 8_000]].concat();
    let table = build_record(0x00fc, &[&encode_u16s(&[1, 0, 1, 0, 32_000]), &fragment[..]].concat());
    let globals = [table, build_record(0x003c, &fragment).repeat(3)].concat();
    let cells: Vec<u8> = (0..65_000).flat_map(|row| build_record(0x00fd, &encode_u16s(&[row, 0, 0, 0, 0]))).collect();
    assert_error_contains(import_table(build_xls(&globals, &cells)), UNPACKED_LIMIT);
}

#[test]
fn merged_range_repeating_long_text_is_rejected() {
    let rows = format!("Notes,Class\n{}{}", "x".repeat(100_000), ",Thief\n".repeat(3_000));
    let merge = r#"</sheetData><mergeCells><mergeCell ref="A2:A3001"/></mergeCells>"#;
    assert_error_contains(
        import_table(build_xlsx(build_xlsx_sheet(&rows).replace("</sheetData>", merge).as_bytes())),
        UNPACKED_LIMIT,
    );
}

#[test]
fn merged_range_is_clipped_to_used_cells() {
    let sheet = Sheet::new("Name,Class,Level\nAnn,Thief,1\nA footnote").with_merged_ranges(&[[2, 65_000, 0, 25]]);
    for workbook in sheet.to_workbooks() {
        assert_eq!(import_sheet_values(workbook, &["name"]), json!([["Ann"]]));
    }
}

#[test]
fn ods_run_of_spaces_is_rejected() {
    let rows = build_ods_sheet("x").replace(">x<", r#">x<text:s text:c="4000000000"/><"#);
    assert_error_contains(import_table(build_ods(rows.as_bytes())), UNPACKED_LIMIT);
}

#[test]
fn xlsx_with_excessive_styles_is_rejected() {
    let styles = format!("<styleSheet><cellXfs>{}</cellXfs></styleSheet>", "<xf/>".repeat(200_001));
    let workbook = build_xlsx_with_parts(build_xlsx_sheet("x").as_bytes(), "", &[("xl/styles.xml", styles.as_bytes())]);
    assert_error_contains(import_table(workbook), "200,000 style records");
}

#[test]
fn xlsx_with_excessive_nesting_is_rejected() {
    assert_error_contains(import_table(build_xlsx("<a>".repeat(201).as_bytes())), "200 nested XML elements");
}
