//! Wikitext or HTML, imported as a character.

#![no_main]

/// Makes the importer detect any input as a wiki page.
const PREFIX: &[u8] = b"<span class=\"zingor-name\">Ann</span>\n";

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| sagewright_fuzz::check_character_import(&[PREFIX, bytes].concat()));
