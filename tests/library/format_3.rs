//! Files that 0.3.0 wrote in format 3 open with the stats that it showed.

use sagewright::format;
use sagewright::roster::Edit;
use sagewright::storage::Settings;
use serde_json::{Value, json};

use crate::format_2::assert_sheets;
use crate::migrations::assert_includes;
use crate::support::*;

const CAMPAIGN: &str = include_str!("../saved/version-3/campaign.sagewright");

#[test]
fn roster_keeps_stats() {
    assert_sheets(&format::from_text(CAMPAIGN).unwrap(), include_str!("../saved/version-3/campaign.sheets.json"));
}

#[test]
fn saving_keeps_every_value() {
    let saved_bytes = format::to_bytes(&format::from_text(CAMPAIGN).unwrap()).unwrap();
    let mut expected: Value = serde_json::from_str(CAMPAIGN).unwrap();
    expected["version"] = format::VERSION.into();
    assert_includes(&serde_json::from_slice(&saved_bytes).unwrap(), &expected, "");
}

#[test]
fn rules_file_keeps_stats() {
    let rules = parse_house_rules(include_str!("../saved/version-3/rules-complete.json"));
    let roster = format::from_text(CAMPAIGN).unwrap().apply(Edit::SetRules(rules)).unwrap();
    assert_sheets(&roster, include_str!("../saved/version-3/campaign.sheets.json"));
}

#[test]
fn settings_keep_every_value() {
    let settings_json = include_str!("../saved/version-3/settings.json");
    let settings: Settings = serde_json::from_str(settings_json).unwrap();
    assert_includes(&json!(settings), &serde_json::from_str(settings_json).unwrap(), "");
}
