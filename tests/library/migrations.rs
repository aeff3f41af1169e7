//! Files saved by released versions load without data loss, and produce the same stats.

use sagewright::format::{self, rules_file};
use sagewright::roster::{Edit, Roster};
use sagewright::rules::{HouseRules, Rules};
use serde_json::{Value, json};

use crate::support::*;

const CUSTOM_ROSTER: &str = include_str!("../saved/version-1/home-made.json");
const CUSTOM_ROSTER_STATS: &str = include_str!("../saved/version-1/home-made.figures.json");
const V1_PARTY: &str = include_str!("../saved/version-1/party.json");
const V1_RULES_PATCH: &str = include_str!("../saved/version-1/rules-patch.json");
const V1_RULES_DUMP: &str = include_str!("../saved/version-1/rules-complete.json");

fn parse_json(text: impl AsRef<[u8]>) -> Value {
    serde_json::from_slice(text.as_ref()).unwrap()
}

/// Asserts that `actual` contains all of `expected`. It may have additional keys, and a study may unlock additional
/// abilities.
#[track_caller]
pub fn assert_includes(actual: &Value, expected: &Value, path: &str) {
    match (actual, expected) {
        (_, Value::Object(expected)) => {
            for (key, expected) in expected {
                assert_includes(&actual[key], expected, &format!("{path}.{key}"));
            }
        }
        (Value::Array(actual), Value::Array(expected)) if path.ends_with("].abilities") => {
            assert!(
                expected.iter().all(|ability| actual.contains(ability)),
                "{path}: {actual:?} does not contain all of {expected:?}"
            );
        }
        (Value::Array(actual), Value::Array(expected)) => {
            assert_eq!(actual.len(), expected.len(), "{path}");
            for (index, (actual, expected)) in actual.iter().zip(expected).enumerate() {
                assert_includes(actual, expected, &format!("{path}[{index}]"));
            }
        }
        _ => assert_eq!(actual, expected, "{path}"),
    }
}

fn collect_sheets(roster: &Roster) -> Value {
    json!(roster.views().map(|view| view.build_sheet()).collect::<Vec<_>>())
}

#[test]
fn v1_sample_loads_with_all_entries_and_totals() {
    let (expected, actual) =
        (parse_json(VERSION_1), parse_json(format::to_export(&format::from_text(VERSION_1).unwrap()).unwrap()));
    assert!(expected["characters"][0]["sheet"].is_object());
    for key in ["characters", "company", "house_rules", "switches"] {
        assert_includes(&actual[key], &expected[key], key);
    }
}

#[test]
fn v2_sample_loads_with_all_entries_and_stats() {
    let saved_text = include_str!("../saved/version-2.json");
    let (mut expected, actual) =
        (parse_json(saved_text), parse_json(format::to_export(&format::from_text(saved_text).unwrap()).unwrap()));
    // 0.2.0 listed these two abilities under both Hand and Fist. The monk now has them from Fist alone.
    let monk_sheet = &mut expected["characters"][9]["sheet"];
    monk_sheet["studies"][3]["abilities"].as_array_mut().unwrap().drain(..2);
    let abilities = monk_sheet["sage_abilities"].as_array_mut().unwrap();
    abilities.drain(2..4);
    abilities.splice(8..8, ["Correct Form", "Hammer Strike"].map(|name| serde_json::json!({ "name": name })));
    assert!(expected["characters"][0]["sheet"]["attacks"][0].is_object());
    for key in ["characters", "company", "house_rules", "switches"] {
        assert_includes(&actual[key], &expected[key], key);
    }
}

#[test]
fn v1_rosters_keep_stats_and_round_trip() {
    for (file, expected) in
        [(CUSTOM_ROSTER, CUSTOM_ROSTER_STATS), (V1_PARTY, include_str!("../saved/version-1/party.figures.json"))]
    {
        let roster = format::from_text(file).unwrap();
        assert_includes(&collect_sheets(&roster), &parse_json(expected), "");
        let saved_bytes = format::to_bytes(&roster).unwrap();
        assert_eq!(parse_json(&saved_bytes)["version"], 3);
        assert!(format::from_bytes(&saved_bytes).unwrap() == roster);
    }
}

#[test]
fn v1_rules_patch_and_dump_yield_same_stats() {
    let roster = format::from_text(CUSTOM_ROSTER).unwrap();
    for file in [V1_RULES_PATCH, V1_RULES_DUMP] {
        let with_rules = roster.apply(Edit::SetRules(parse_house_rules(file))).unwrap();
        assert_includes(&collect_sheets(&with_rules), &parse_json(CUSTOM_ROSTER_STATS), "");
    }
}

#[test]
fn v1_rules_dump_migrates_to_its_differences_only() {
    let (rules, roster) = (parse_house_rules(V1_RULES_DUMP), format::from_text(CUSTOM_ROSTER).unwrap());
    assert_eq!(&rules, roster.rules());
    let removed_paths = Rules::built_in().diff(&rules).into_iter().filter(|difference| difference.theirs.is_none());
    let removed_paths: Vec<String> = removed_paths.map(|difference| difference.path.join(".")).collect();
    assert_eq!(
        removed_paths.iter().filter(|path| !path.starts_with("spellings")).collect::<Vec<_>>(),
        ["classes.assassin"]
    );

    let get_burglary_abilities = |rules: &Rules| rules.to_json()["studies"]["Burglary"]["abilities"]["amateur"].clone();
    let (migrated_abilities, built_in_abilities) =
        (get_burglary_abilities(&rules), get_burglary_abilities(&Rules::built_in()));
    assert_eq!(migrated_abilities.as_array().unwrap().len(), built_in_abilities.as_array().unwrap().len());
    assert!(
        migrated_abilities.to_string().contains("Muffle a Clapper")
            && !migrated_abilities.to_string().contains("Appraisal I\"")
    );
}

#[test]
fn current_dump_treats_missing_entries_as_removed() {
    let mut dump = parse_json(rules_file::serialize_complete(&Rules::built_in()).unwrap());
    dump["skills"].as_object_mut().unwrap().remove("Eye Gouge");
    assert_eq!(json!(parse_house_rules(&dump.to_string()).house_rules()), json!({ "skills": { "Eye Gouge": null } }));
    dump["version"] = json!(9);
    assert_error_contains(rules_file::from_bytes(dump.to_string().as_bytes()), "format version 9");
}

#[test]
fn rules_with_removed_classes_fields_or_studies_load() {
    let built_in = Rules::built_in();
    let thief = &built_in.classes["thief"];
    let is_retained = |study| thief.fields.iter().any(|field| built_in.fields[field].studies.contains(study));
    let build_removal_patch = |names: Vec<String>| names.into_iter().map(|name| (name, Value::Null)).collect::<Value>();
    let patch = json!({
        "classes": build_removal_patch(built_in.classes.keys().filter(|key| &***key != "thief").map(ToString::to_string).collect()),
        "fields": build_removal_patch(built_in.fields.keys().filter(|key| !thief.fields.contains(key)).map(ToString::to_string).collect()),
        "studies": build_removal_patch(built_in.studies.keys().filter(|key| !is_retained(key)).map(ToString::to_string).collect()),
    });
    let rules = Rules::with_house_rules(&HouseRules(patch.as_object().unwrap().clone())).unwrap();
    assert_eq!((rules.classes.len(), rules.studies.len()), (1, 16));
}

#[test]
fn custom_key_survives_collision_with_new_field() {
    let saved_text = parse_json(format::to_bytes(&format::from_text(CUSTOM_ROSTER).unwrap()).unwrap()).to_string();
    assert!(saved_text.contains(r#"group":{"guild":"Low Street"}"#) && saved_text.contains("over one shoulder"));
    assert!(saved_text.contains(r#""player":"Sam""#));
}

#[test]
fn overhealing_is_clamped_on_load() {
    let monk = CharacterFixture(format::from_text(include_str!("../saved/version-1/overhealed.json")).unwrap());
    let sheet = monk.view().build_sheet();
    assert_eq!(sheet.current_hit_points, sheet.hit_points);
}
