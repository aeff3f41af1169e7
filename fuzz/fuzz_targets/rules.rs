//! A rules file of any format version.

#![no_main]

use sagewright::format::{self, rules_file};
use sagewright::roster::Roster;
use sagewright_fuzz::PARTY;

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let Ok(rules) = rules_file::from_bytes(bytes) else { return };
    assert!(rules_file::from_bytes(&rules_file::serialize_patch(&rules).unwrap()).unwrap() == rules);
    // An export computes every sheet under the new rules.
    let characters = PARTY.characters().iter().map(|character| (**character).clone()).collect();
    format::to_export(&Roster::from_characters(characters, rules).unwrap()).unwrap();
});
