//! Tests of error kinds, sources and key paths, and of the advice that the command line adds for a kind.

use std::error::Error as _;
use std::{fs, io};

use sagewright::base::{Conflict, Error, ErrorKind, PaperSize, Progress, limits};
use sagewright::export::{Export, ExportRequest, Format, Scope};
use sagewright::format::{self, rules_file};
use sagewright::storage::{self, Store};

use crate::command_line::CliFixture;
use crate::support::{CharacterFixture, PARTY};

fn load_file_containing(text: &str) -> Error {
    let directory = tempfile::tempdir().unwrap();
    let path = directory.path().join("party.json");
    fs::write(&path, text).unwrap();
    storage::load_roster(&path).unwrap_err()
}

#[test]
fn missing_file_is_io_error_with_source() {
    let directory = tempfile::tempdir().unwrap();
    let error = storage::load_roster(&directory.path().join("missing.json")).unwrap_err();
    assert_eq!(error.kind(), ErrorKind::Io(io::ErrorKind::NotFound));
    assert!(error.source().unwrap().is::<io::Error>());
}

#[test]
fn truncated_file_is_parse_error_with_source() {
    let error = load_file_containing(&PARTY[..PARTY.floor_char_boundary(500)]);
    assert_eq!(error.kind(), ErrorKind::Parse);
    assert!(error.source().unwrap().is::<serde_json::Error>());
}

#[test]
fn oversized_file_is_limit_error() {
    let file = tempfile::NamedTempFile::new().unwrap();
    file.as_file().set_len(limits::MAX_FILE_BYTES + 1).unwrap();
    assert_eq!(storage::read_file(file.path()).unwrap_err().kind(), ErrorKind::Limit);
}

#[test]
fn limit_exceeded_in_json_parser_is_limit_error() {
    let characters = vec!["{}"; limits::MAX_CHARACTERS + 1].join(",");
    let text = format!(r#"{{"format": "sagewright", "version": {}, "characters": [{characters}]}}"#, format::VERSION);
    assert_eq!(load_file_containing(&text).kind(), ErrorKind::Limit);
}

#[test]
fn cancelled_job_has_distinct_error_kind() {
    let progress = Progress::default();
    progress.cancel();
    assert_eq!(progress.advance(1).unwrap_err().kind(), ErrorKind::Cancelled);
}

#[test]
fn export_over_foreign_file_is_conflict_without_flag_hint() {
    let directory = tempfile::tempdir().unwrap();
    let path = directory.path().join("taxes.csv");
    fs::write(&path, "receipts").unwrap();
    let request = ExportRequest::for_sheets(Scope::default(), PaperSize::A4);
    let roster = CharacterFixture::create_olivia().0;
    let export = Export::new(&roster, &request, Format::Csv, Store::new(directory.path())).unwrap();
    let error = export.write(&path, &Progress::default()).unwrap_err();
    assert_eq!(error.kind(), ErrorKind::Conflict(Conflict::FileExists));
    assert!(!error.to_string().contains("--"), "{error}");
}

#[test]
fn protected_file_error_does_not_suggest_force() {
    let output = CliFixture::with_olivia().run_for_output("export o.json -o o.json");
    let stderr = String::from_utf8(output.stderr).unwrap();
    assert_eq!(
        stderr,
        "error: o.json is an input file, which an export cannot overwrite. Choose another output name.\n"
    );
}

#[test]
fn invalid_rule_error_separates_key_path_from_message() {
    let error = rules_file::from_bytes(br#"{"classes": {"thief": {"thac0_by_level": []}}}"#).unwrap_err();
    assert_eq!(error.key_path(), Some("classes.thief.thac0_by_level"));
    assert_eq!(error.to_string(), "classes.thief.thac0_by_level: At least one level is required.");
}
