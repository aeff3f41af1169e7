//! A cell is read as the spreadsheet displays it, or reported, in every workbook format.

use sagewright::exchange::{characters, house_rules};
use sagewright::rules::Rules;
use serde_json::{Value, json};

use crate::command_line::CliFixture;
use crate::support::*;
use crate::tables::{assert_report_contains, import_roster, import_sheet_values, import_table};
use crate::workbook_fixtures::{Cell, Sheet};
use crate::workbooks::{build_ods, build_ods_sheet, build_xlsx, build_xlsx_sheet, build_xlsx_with_parts};

const DATE: Cell = Cell::DateTime(46_389.0, "d-mmm", r#"office:date-value="2027-01-02""#);
const TIME: Cell = Cell::DateTime(0.8125, "h:mm", r#"office:time-value="PT19H30M00S""#);

#[track_caller]
fn assert_imports(sheet: &Sheet, keys: &[&str], expected: &Value) {
    for (index, workbook) in sheet.to_workbooks().iter().enumerate() {
        assert_eq!(&import_sheet_values(workbook, keys), expected, "workbook {index}");
    }
}

#[track_caller]
fn assert_cell_text(cell: Cell, expected: &str) {
    let sheet = Sheet::new("Name,Class,Notes\nAnn,Thief").with_cell(1, 2, cell);
    for (index, workbook) in sheet.to_workbooks().iter().enumerate() {
        let tables = characters::parse_tables(workbook, &Rules::built_in()).unwrap();
        assert_eq!(tables[0].cell(0, 2), expected, "workbook {index}");
    }
}

fn import_groups(workbook: &[u8]) -> Vec<String> {
    let table = characters::parse_tables(workbook, &Rules::built_in()).unwrap().remove(0);
    (0..table.record_count()).map(|record| table.cell(record, 0).to_owned()).collect()
}

#[test]
fn number_formats_apply_without_locale() {
    for (value, code, displayed, expected) in [
        (0.0, "00", "00", "00"),
        (1.0, "0 %", "100 %", "100 %"),
        (0.355, "0.0%", "35,5%", "35.5%"),
        (12_450.0, "#,##0", "12.450", "12450"),
        (1_234.5, "#,##0", "1.235", "1235"),
        (1.25, "0.000", "1,250", "1.25"),
        (12.5, "[$€-407]#,##0.00", "12,50 €", "12.5"),
        (5.0, r#"0" sp""#, "5 sp", "5 sp"),
        (5.0, r#""18/"00"#, "18/05", "18/05"),
        (-3.0, r"0_);[Red]\(0\)", "(3)", "-3"),
        (1.5, "# ?/?", "1 1/2", "1 1/2"),
        (5.0 / 9.0, "?/?", "5/9", "5/9"),
        (12_000.0, "0.00E+00", "1,20E+04", "12000"),
        (0.1 + 0.2, "General", "0,3", "0.3"),
    ] {
        assert_cell_text(Cell::Number(value, code, displayed), expected);
    }
}

#[test]
fn formatted_percentile_gives_exceptional_strength() {
    for cell in [Cell::Number(0.0, "00", "00"), Cell::Number(1.0, "0%", "100%")] {
        let sheet = Sheet::new("Name,Class,Level,STR,STR %\nAnn,Fighter,3,18").with_cell(1, 4, cell);
        assert_imports(&sheet, &["percentiles/STR"], &json!([[100]]));
    }
}

#[test]
fn dates_and_times_are_iso_text() {
    assert_cell_text(TIME, "19:30");
    assert_cell_text(DATE, "2027-01-02");
    let date_time_cell = Cell::DateTime(46_389.812_5, "m/d/yy h:mm", r#"office:date-value="2027-01-02T19:30:00""#);
    assert_cell_text(date_time_cell, "2027-01-02 19:30");
}

#[test]
fn date_or_time_in_numeric_column_is_error() {
    for rows in ["Name,Class,Level,Gold\nAnn,Thief,1", "Name,Class,Level,HP\nAnn,Thief,1"] {
        for (cell, expected) in [(DATE, "“2027-01-02” is a date"), (TIME, "“19:30” is a time")] {
            for workbook in Sheet::new(rows).with_cell(1, 3, cell).to_workbooks() {
                assert_error_contains(import_table(workbook), expected);
            }
        }
    }
}

#[test]
fn date_in_rules_table_is_error() {
    let workbooks = Sheet::new("Name,Price,Weight\nFeather,1").with_cell(1, 2, DATE).to_workbooks();
    let text_files = ["02-Jan", "1/2/2027"].map(|date| format!("Name,Price,Weight\nFeather,1,{date}").into_bytes());
    for bytes in workbooks.iter().chain(&text_files) {
        let (kind, table) = house_rules::parse_tables(bytes, None).unwrap().remove(0);
        let import_result =
            house_rules::import_table(&table, kind, &house_rules::ColumnDefaults::new(), &Rules::built_in()).unwrap();
        assert!(import_result.errors[0].message.contains("is a date"), "{:?}", import_result.errors);
    }
}

#[test]
fn error_value_is_reported_once() {
    for workbook in Sheet::new("Name,Class,Level\nAnn,Thief").with_cell(1, 2, Cell::ReferenceError).to_workbooks() {
        assert_eq!(
            import_table(workbook).unwrap_err().to_string(),
            "Row 2, column “Level”: “#REF!” is a spreadsheet error. Fix the formula, or type the value."
        );
    }
}

#[test]
fn error_value_in_csv_text_column_is_reported() {
    for error in ["#N/A", "#DIV/0!", "#NAME?", "#BEZUG!", "Err:502"] {
        assert_error_contains(import_table(format!("Name,Class,Level\n{error},Thief,1")), "is a spreadsheet error");
    }
}

#[test]
fn error_value_in_ignored_column_is_accepted() {
    assert_eq!(import_sheet_values("Name,Class,Level,Ratio\n#1 Fan,Thief,1,#DIV/0!", &["name"]), json!([["#1 Fan"]]));
}

#[test]
fn name_resembling_error_value_survives_export() {
    let mut player = CharacterFixture::create_olivia();
    player.update_character(|character| character.name = "#REF!".into());
    assert_eq!(import_roster(characters::to_csv(&player.0).unwrap()).characters()[0].name, "#REF!");
}

#[test]
fn formula_without_stored_value_is_reported() {
    const ROWS: &str = "Name,Class,Level,Gold\nAnn,Thief,1,77";
    let build_sheet = |content: &str| build_xlsx_sheet(ROWS).replace("<v>77</v>", content);
    let ods_rows =
        build_ods_sheet(ROWS).replace(r#"office:value-type="float" office:value="77""#, r#"table:formula="of:=7""#);
    for workbook in [
        build_xlsx(build_sheet("<f>7</f><v/>").as_bytes()),
        build_xlsx_with_parts(build_sheet("<f>7</f><v>0</v>").as_bytes(), r#"<calcPr fullCalcOnLoad="1"/>"#, &[]),
        build_ods(ods_rows.as_bytes()),
    ] {
        assert_error_contains(import_table(workbook), "Row 2, column “Gold”: This formula has no stored value");
    }
}

#[test]
fn formula_with_stored_value_is_read() {
    let sheet = build_xlsx_sheet("Name,Class,Level,Gold,Notes\nAnn,Thief,1,77,88")
        .replace("<v>77</v>", "<f>7</f><v>7</v>")
        .replace("><v>88</v>", r#" t="str"><f>""</f><v></v>"#);
    assert_eq!(import_sheet_values(build_xlsx(sheet.as_bytes()), &["purse_cp"]), json!([[700]]));
}

fn build_sheet_with_hidden_ranges() -> Sheet {
    let mut sheet = Sheet::new("Name,Class,Level,Notes\nAnn,Thief,3,Is the traitor\nBob,Thief,3");
    (sheet.hidden_row, sheet.hidden_column) = (Some(2), Some(3));
    sheet
}

#[test]
fn hidden_rows_and_columns_are_skipped() {
    for workbook in build_sheet_with_hidden_ranges().to_workbooks() {
        assert!(import_roster(workbook) == import_roster("Name,Class,Level\nAnn,Thief,3"));
    }
}

#[test]
fn hidden_rows_and_columns_are_named() {
    for workbook in build_sheet_with_hidden_ranges().to_workbooks() {
        assert_report_contains(
            workbook,
            &["Skipped 1 hidden row: 3 (“Bob”).", "Skipped 1 hidden column: D (“Notes”)."],
        );
    }
}

#[test]
fn hidden_sheet_is_named() {
    let [_, xls, _] = Sheet::new("Name,Class,Level\nAnn,Thief,3").to_workbooks();
    assert_report_contains(xls, &["Skipped 1 hidden sheet: “Z”."]);
}

#[test]
fn cli_reports_hidden_column_causing_error() {
    for (column_index, expected) in [(1, "hidden column: B (“Class”)"), (2, "hidden column: C (“Level”)")] {
        let (shell, mut sheet) = (CliFixture::new(), Sheet::new("Name,Class,Level\nAnn,Thief,3"));
        sheet.hidden_column = Some(column_index);
        std::fs::write(shell.0.path().join("w.xls"), &sheet.to_workbooks()[1]).unwrap();
        shell.assert_fails("import w.xls -o w.json", expected);
    }
}

#[test]
fn merged_cell_applies_to_each_record() {
    let across = Sheet::new("Group,Name,Class,Level\nWatch,Ann,Thief,1\n,Bo,Thief,1\n,Cy,Thief,1");
    let down = Sheet::new("Group,Watch\nName,Ann,Bo,Cy\n\nClass,Thief,Thief,Thief\nLevel,1,1,1");
    for sheet in [across.with_merged_ranges(&[[1, 2, 0, 0]]), down.with_merged_ranges(&[[0, 0, 1, 2]])] {
        for workbook in sheet.to_workbooks() {
            assert_eq!(import_groups(&workbook), ["Watch", "Watch", ""]);
        }
    }
}

#[test]
fn merged_cell_starting_in_hidden_row_applies() {
    let mut sheet = Sheet::new("Group,Name,Class,Level\nWatch,Ann,Thief,1\n,Bo,Thief,1\n,Cy,Thief,1");
    (sheet.merged_ranges, sheet.hidden_row) = (vec![[1, 3, 0, 0]], Some(1));
    for workbook in sheet.to_workbooks() {
        assert_eq!(import_groups(&workbook), ["Watch", "Watch"]);
    }
}

#[test]
fn rows_with_merged_name_form_one_record() {
    let sheet = Sheet::new("Name,Class,Level,Weapons\nAnn,Thief,1,Dagger\n,,,Club");
    for workbook in sheet.with_merged_ranges(&[[1, 2, 0, 0], [1, 2, 1, 1]]).to_workbooks() {
        assert!(import_roster(workbook) == import_roster("Name,Class,Level,Weapons\nAnn,Thief,1,Dagger; Club"));
    }
}

#[test]
fn merged_title_and_subheading_are_not_records() {
    let sheet = Sheet::new("Max\nName,Class,Level,HP\nThe watch\nAnn,Thief,1,4");
    assert_imports(&sheet.with_merged_ranges(&[[0, 0, 0, 3], [2, 2, 0, 3]]), &["name"], &json!([["Ann"]]));
}

#[test]
fn two_header_rows_are_joined() {
    const KEYS: [&str; 3] = ["current_hit_points", "hit_points", "percentiles/STR"];
    const LABELS_BELOW: &str = "Name,Class,Level,HP,,Strength\n,,,Current,Max,Score,%\nAnn,Fighter,3,5,22,18,51";
    const GROUPS_ABOVE: &str = ",,,HP,,Abilities\nName,Class,Level,Current,Max,STR,STR %\nAnn,Fighter,3,5,22,18,51";
    for rows in [LABELS_BELOW, GROUPS_ABOVE] {
        let expected = json!([[5, 22, 51]]);
        assert_imports(&Sheet::new(rows).with_merged_ranges(&[[0, 0, 3, 4], [0, 0, 5, 6]]), &KEYS, &expected);
        assert_eq!(import_sheet_values(rows, &KEYS), expected);
    }
}

#[test]
fn group_label_keeps_notes_secret() {
    for group in ["GM", "Do not print"] {
        let roster = import_roster(format!(",,,{group}\nName,Class,Level,Notes\nAnn,Thief,1,Is the traitor"));
        assert_eq!(roster.characters()[0].notes, "", "{group}");
    }
}

#[test]
fn ods_comment_is_not_cell_text() {
    let comment = "<office:annotation><text:p>Secret</text:p></office:annotation>";
    let rows = build_ods_sheet("Name,Class,Level\nAnn,Thief,1")
        .replace("<text:p>Ann", &format!("{comment}<text:p>A<text:s/>&amp; B"));
    assert_eq!(import_sheet_values(build_ods(rows.as_bytes()), &["name"]), json!([["A & B"]]));
}

#[test]
fn title_of_equals_signs_is_not_wikitext() {
    assert_eq!(import_sheet_values("=== THE PARTY ===,,\nName,Class,Level\nAnn,Thief,3", &["name"]), json!([["Ann"]]));
}

/// Only on these systems does the locale come from the environment.
#[cfg(not(any(windows, target_os = "macos")))]
#[test]
fn region_resolves_ambiguous_encoding() {
    for (locale, expected) in [("en_GB.UTF-8", "Hélène"), ("cs_CZ.UTF-8", "Hélčne")] {
        let directory = tempfile::tempdir().unwrap();
        std::fs::write(directory.path().join("t.csv"), b"Name,Class,Level\nH\xe9l\xe8ne,Mage,2\n").unwrap();
        let mut command = std::process::Command::new(env!("CARGO_BIN_EXE_sagewright-cli"));
        command.current_dir(&directory).env("SAGEWRIGHT_DATA", directory.path().join("data"));
        command.env_remove("LANGUAGE").env("LC_ALL", locale).args(["import", "t.csv", "-o", "t.json"]);
        assert!(String::from_utf8(command.output().unwrap().stdout).unwrap().contains(expected), "{locale}");
    }
}
