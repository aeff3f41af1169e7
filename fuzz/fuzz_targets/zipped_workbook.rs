//! An xlsx or ods workbook, imported as characters.
//!
//! A mutated zip file would fail its checksums, so the input is a NUL-separated list of part names and contents.

#![no_main]

use std::io::{Cursor, Write};

use sagewright_fuzz::{allow_calamine_panics, check_character_import};
use zip::CompressionMethod;
use zip::write::{SimpleFileOptions, ZipWriter};

/// Returns `None` if a part name is invalid or occurs twice.
fn build_archive(input: &[u8]) -> Option<Vec<u8>> {
    let mut archive = ZipWriter::new(Cursor::new(Vec::new()));
    let options = SimpleFileOptions::default().compression_method(CompressionMethod::Stored);
    let mut fields = input.split(|byte| *byte == 0);
    while let (Some(name), Some(content)) = (fields.next(), fields.next()) {
        archive.start_file(str::from_utf8(name).ok()?, options).ok()?;
        archive.write_all(content).ok()?;
    }
    Some(archive.finish().ok()?.into_inner())
}

libfuzzer_sys::fuzz_target!(init: allow_calamine_panics(), |input: &[u8]| {
    if let Some(archive) = build_archive(input) {
        check_character_import(&archive);
    }
});
