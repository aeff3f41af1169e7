//! An xls workbook, imported as characters.

#![no_main]

use sagewright_fuzz::{allow_calamine_panics, check_character_import};

libfuzzer_sys::fuzz_target!(init: allow_calamine_panics(), |bytes: &[u8]| check_character_import(bytes));
