//! A recovery draft of any format version.

#![no_main]

use std::fs;

use sagewright::storage::Store;
use serde_json::Value;

/// Returns `true` if the first line of `draft` is an object that names no original file.
fn has_null_origin(draft: &[u8]) -> bool {
    let first_line = draft.split(|byte| *byte == b'\n').next().unwrap_or_default();
    serde_json::from_slice::<Value>(first_line).is_ok_and(|record| record.is_object() && record["origin"].is_null())
}

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    // Recovery reads the original file, and a fuzzer must not open arbitrary paths.
    if !has_null_origin(bytes) {
        return;
    }
    let data_directory = tempfile::tempdir().unwrap();
    fs::create_dir(data_directory.path().join("drafts")).unwrap();
    fs::write(data_directory.path().join("drafts/fuzz.draft"), bytes).unwrap();
    let scan = Store::new(data_directory.path()).scan_drafts();
    assert_eq!(scan.orphans.len() + scan.errors.len(), 1, "a draft must be either recovered or reported");
    for orphan in scan.orphans {
        sagewright_fuzz::assert_roster_usable(&orphan.draft.roster);
    }
});
