//! Delimited or pasted text, imported as characters.

#![no_main]

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| sagewright_fuzz::check_character_import(bytes));
