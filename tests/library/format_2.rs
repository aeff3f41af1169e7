//! Files that 0.2.0 wrote in format 2 open with the stats that it showed.

use sagewright::format;
use sagewright::roster::{Edit, Roster};
use sagewright::rules::{Rules, Status};
use serde_json::{Value, json};

use crate::migrations::assert_includes;
use crate::support::*;

const CAMPAIGN: &str = include_str!("../saved/version-2/campaign.sagewright");
const RULES_PATCH: &str = include_str!("../saved/version-2/rules-patch.json");
const RULES_DUMP: &str = include_str!("../saved/version-2/rules-complete.json");

#[track_caller]
pub fn assert_sheets(roster: &Roster, expected_json: &str) {
    let sheets = json!(roster.views().map(|view| view.build_sheet()).collect::<Vec<_>>());
    assert_includes(&sheets, &serde_json::from_str::<Value>(expected_json).unwrap(), "");
}

#[test]
fn rosters_keep_stats_after_open_and_save() {
    let cases = [
        (CAMPAIGN, include_str!("../saved/version-2/campaign.sheets.json")),
        (
            include_str!("../saved/version-2/diverged-gm.sagewright"),
            include_str!("../saved/version-2/diverged-gm.sheets.json"),
        ),
        (
            include_str!("../saved/version-2/diverged-player.sagewright"),
            include_str!("../saved/version-2/diverged-player.sheets.json"),
        ),
    ];
    for (saved_json, expected_json) in cases {
        let roster = format::from_text(saved_json).unwrap();
        assert_sheets(&roster, expected_json);
        assert_sheets(&format::from_bytes(&format::to_bytes(&roster).unwrap()).unwrap(), expected_json);
    }
}

#[test]
fn rules_patch_and_dump_keep_stats() {
    for rules_json in [RULES_PATCH, RULES_DUMP] {
        let roster = format::from_text(CAMPAIGN).unwrap().apply(Edit::SetRules(parse_house_rules(rules_json))).unwrap();
        assert_sheets(&roster, include_str!("../saved/version-2/campaign-with-house-rules.sheets.json"));
    }
}

#[test]
fn rules_dump_equals_its_patch() {
    assert_eq!(json!(parse_house_rules(RULES_DUMP).house_rules()), json!(parse_house_rules(RULES_PATCH).house_rules()));
}

/// Returns the rules of the frozen dump after `edit`.
fn parse_edited_dump(edit: impl FnOnce(&mut Value)) -> Rules {
    let mut dump: Value = serde_json::from_str(RULES_DUMP).unwrap();
    edit(&mut dump);
    parse_house_rules(&dump.to_string())
}

#[test]
fn edited_dump_keeps_its_edits_and_gains_newer_abilities() {
    let rules = parse_edited_dump(|dump| {
        dump["studies"]["Acting"]["abilities"] = json!({"amateur": ["Stage Whisper"]});
        dump["skills"].as_object_mut().unwrap().remove("Eye Gouge");
    });
    let abilities = rules.iter_sage_abilities(&parse_study("Acting"), true).map(|ability| &**ability.name);
    let expected = ["Stage Whisper", "Actor I", "Foil", "Gift of Memory", "Vocal Range", "Leading Player"];
    assert_eq!(abilities.take(6).collect::<Vec<_>>(), expected);
    assert!(!rules.skills.contains_key("Eye Gouge"));
}

#[test]
fn edited_dump_keeps_its_spell_list_edits_and_gains_newer_spells() {
    let rules = parse_edited_dump(|dump| dump["spell_lists"]["bard"]["levels"][0] = json!(["Alarm"]));
    let mut expected = Rules::built_in().to_json()["spell_lists"]["bard"]["levels"].clone();
    expected[0] = json!(["Alarm"]);
    assert_eq!(rules.to_json()["spell_lists"]["bard"]["levels"], expected);
}

#[test]
fn replaced_ability_list_keeps_its_descriptions() {
    let mut campaign: Value = serde_json::from_str(CAMPAIGN).unwrap();
    campaign["house_rules"] = json!({"studies": {"Hand": {"abilities": {"amateur": ["Correct Form"]}}}});
    let roster = format::from_text(&campaign.to_string()).unwrap();
    let abilities = roster.rules().iter_sage_abilities(&parse_study("Hand"), false);
    let amateur = abilities.filter(|ability| ability.status == Status::Amateur).map(|ability| ability.description);
    assert_eq!(amateur.collect::<Vec<_>>(), ["Make five open-hand attacks in four rounds, even below level 4."]);
}
