//! Assertions shared by the fuzz targets. Any input may be rejected; input that is accepted must be usable.

use std::fmt::{Debug, Display};
use std::panic;
use std::str::FromStr;
use std::sync::LazyLock;

use sagewright::exchange::characters;
use sagewright::format;
use sagewright::roster::Roster;

/// The roster that tables are imported into, so that a row with a matching name is also parsed as an update.
pub static PARTY: LazyLock<Roster> =
    LazyLock::new(|| format::from_text(include_str!("../../samples/party.json")).unwrap());

/// If `input` parses as a `T`, asserts that the formatted value parses to the same value.
pub fn assert_round_trip<T: FromStr<Err: Debug> + Display + PartialEq + Debug>(input: &str) {
    if let Ok(value) = input.parse::<T>() {
        assert_eq!(value.to_string().parse::<T>().unwrap(), value);
    }
}

/// Asserts that every sheet of `roster` can be computed, and that the saved file reads back unchanged.
pub fn assert_roster_usable(roster: &Roster) {
    let export = format::to_export(roster).unwrap();
    assert!(format::from_bytes(&export).unwrap() == *roster, "the roster changed when it was saved and read");
}

/// Imports `bytes`, a table or wiki page, and asserts that the resulting characters are usable.
pub fn check_character_import(bytes: &[u8]) {
    for table in characters::parse_tables(bytes, PARTY.rules()).unwrap_or_default() {
        let Ok(result) = characters::import_table(&table, &PARTY, 1) else { continue };
        result.format_warnings(&table);
        let characters = result.characters.into_iter().map(|imported| imported.character).collect();
        assert_roster_usable(&Roster::from_characters(characters, PARTY.rules().clone()).unwrap());
    }
}

/// Lets a panic inside calamine unwind to the workbook reader, which returns it as an error. libFuzzer's panic hook
/// still aborts on any other panic.
pub fn allow_calamine_panics() {
    let abort_hook = panic::take_hook();
    panic::set_hook(Box::new(move |info| {
        if !info.location().is_some_and(|location| location.file().contains("calamine-")) {
            abort_hook(info);
        }
    }));
}
