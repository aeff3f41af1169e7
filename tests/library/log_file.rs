//! Tests of the log file and the panic hook. Both are global, so each test logs from a child process.

use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;

use sagewright::base::{ErrorKind, Result, catch_panic};
use sagewright::storage::{self, Store};
use tempfile::TempDir;

const DATA_VARIABLE: &str = "SAGEWRIGHT_LOG_TEST_DATA";
const PRIVATE_TEXT: &str = "Olivia the Secret";
const MAX_FILE_BYTES: usize = 256 * 1024;

/// Reruns the current test in a child process, which installs the logger and calls `scenario` with the data directory.
/// Returns that directory.
fn run_with_logger(scenario: fn(&Path)) -> TempDir {
    if let Some(data_directory) = std::env::var_os(DATA_VARIABLE).map(PathBuf::from) {
        Store::new(&data_directory).install_logger();
        scenario(&data_directory);
        std::process::exit(0);
    }
    let data_directory = tempfile::tempdir().unwrap();
    let test_name = std::thread::current().name().unwrap().to_owned();
    let mut child = Command::new(std::env::current_exe().unwrap());
    child.args(["--exact", &test_name]).env(DATA_VARIABLE, data_directory.path()).output().unwrap();
    data_directory
}

fn read_log(data_directory: &TempDir) -> String {
    fs::read_to_string(data_directory.path().join("logs/sagewright.log")).unwrap()
}

#[test]
fn installing_logger_creates_no_file() {
    let data_directory = run_with_logger(|_| log::info!("below the level"));
    assert_eq!(fs::read_dir(data_directory.path()).unwrap().count(), 0);
}

#[test]
fn panic_is_logged_with_location_and_backtrace_but_no_payload() {
    let log = read_log(&run_with_logger(|_| panic!("no character named {PRIVATE_TEXT}")));
    assert!(log.contains(&format!("PANIC at {}:", file!())), "{log}");
    assert!(log.contains("   0: "), "{log}");
    assert!(!log.contains(PRIVATE_TEXT), "{log}");
}

#[test]
fn failed_write_is_logged_with_its_kind_but_no_path() {
    let log = read_log(&run_with_logger(|directory| {
        storage::write_file(&directory.join(PRIVATE_TEXT).join("party.json"), b"").unwrap_err();
    }));
    assert!(log.contains("ERROR in a file write: Io(NotFound) at src"), "{log}");
    assert!(!log.contains(PRIVATE_TEXT), "{log}");
}

#[test]
fn repeated_warning_is_logged_once_without_its_arguments() {
    let log = read_log(&run_with_logger(|_| {
        for index in 0..3 {
            log::warn!("no glyph for {PRIVATE_TEXT} at {index}");
        }
    }));
    assert_eq!(log.matches("WARN in library::log_file").count(), 1, "{log}");
    assert!(!log.contains(PRIVATE_TEXT), "{log}");
}

#[test]
fn log_is_bounded_and_retains_newest_entries() {
    let data_directory = run_with_logger(|_| {
        // About 1 MB of distinct entries.
        for line in 1..=12_000 {
            log::logger().log(&log::Record::builder().level(log::Level::Error).line(Some(line)).build());
        }
    });
    let files = fs::read_dir(data_directory.path().join("logs")).unwrap();
    let sizes: Vec<usize> = files.map(|file| fs::read(file.unwrap().path()).unwrap().len()).collect();
    assert_eq!(sizes.len(), 2);
    assert!(sizes.iter().all(|size| *size <= MAX_FILE_BYTES), "{sizes:?}");
    assert!(read_log(&data_directory).contains("line 12000:"));
}

#[test]
fn panicking_job_returns_error_with_reason() {
    let index = std::hint::black_box(7);
    let error = catch_panic(|| -> Result<()> { panic!("index {index} is out of range") }).unwrap_err();
    assert_eq!(error.kind(), ErrorKind::Panic);
    assert!(error.to_string().contains("index 7 is out of range"), "{error}");
}
