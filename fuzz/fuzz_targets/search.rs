//! Search queries, and names that are looked up in the roster or the rules.

#![no_main]

use std::collections::BTreeSet;

use sagewright::roster::SearchIndex;
use sagewright_fuzz::PARTY;

libfuzzer_sys::fuzz_target!(|query: &str| {
    let hits = PARTY.search(&SearchIndex::default(), query).hits;
    let indexes: BTreeSet<usize> = hits.iter().map(|hit| hit.index).collect();
    assert_eq!(indexes.len(), hits.len(), "a character is listed twice");
    assert!(indexes.iter().all(|index| *index < PARTY.characters().len()));
    PARTY.find_by_name(query).ok();
    PARTY.rules().parse_classes(query).ok();
});
