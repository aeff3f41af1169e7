//! Delimited or pasted text, imported as house rules.

#![no_main]

use sagewright::exchange::house_rules::{self, ColumnDefaults};
use sagewright::format::rules_file;
use sagewright::rules::Rules;

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    for (kind, table) in house_rules::parse_tables(bytes, None).unwrap_or_default() {
        if let Ok(result) = house_rules::import_table(&table, kind, &ColumnDefaults::new(), &Rules::built_in()) {
            let patch = rules_file::serialize_patch(&result.rules).unwrap();
            assert!(rules_file::from_bytes(&patch).unwrap() == result.rules);
        }
    }
});
