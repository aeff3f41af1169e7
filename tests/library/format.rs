//! Tests of the file format: stability, tolerance of manual edits, and error reporting.

use sagewright::format::{self, json_text};
use serde_json::{Value, json};

use crate::support::*;

fn parse_json(text: impl AsRef<[u8]>) -> Value {
    serde_json::from_slice(text.as_ref()).unwrap()
}

#[test]
fn published_schema_matches_generated_schema() {
    let published_schema = parse_json(include_str!("../../docs/sagewright.schema.json"));
    assert!(published_schema == format::generate_schema(), "run: sagewright-cli schema > docs/sagewright.schema.json");
}

#[test]
fn formatting_and_case_changes_parse_identically() {
    let mut sorted_json = parse_json(VERSION_1);
    sorted_json.sort_all_objects();
    let recased_text = VERSION_1.replace("\"thief\"", "\"Thief\"").replacen("\"Forgery\":", "\"forgery\":", 2);
    for variant in [
        format!("\u{feff}{}", VERSION_1.replace('\n', "\r\n")),
        serde_json::to_string_pretty(&sorted_json).unwrap(),
        recased_text.replace("\"field\": \"Fraud\"", "\"field\": \"FRAUD\""),
    ] {
        assert!(format::from_bytes(variant.as_bytes()).unwrap() == format::from_text(VERSION_1).unwrap());
    }
}

#[test]
fn unknown_fields_survive_save() {
    let pointers = [
        "",
        "/switches",
        "/company",
        "/characters/0",
        "/characters/0/gear/0",
        "/characters/0/journal/1",
        "/characters/0/journal/1/hit_points",
    ];
    let mut file = parse_json(VERSION_1);
    for pointer in &pointers {
        file.pointer_mut(pointer).unwrap()["mine"] = json!({ "at": [pointer] });
    }
    let mut fixture = CharacterFixture(format::from_bytes(&json_text(&file, 9).unwrap()).unwrap());
    fixture.award_xp(10);
    let saved_json = parse_json(format::to_bytes(&fixture.0).unwrap());
    for pointer in &pointers {
        assert_eq!(saved_json.pointer(pointer).unwrap()["mine"], json!({ "at": [pointer] }));
    }
}

#[test]
fn newer_version_and_foreign_files_are_rejected() {
    assert_error_contains(
        format::from_text(r#"{"format": "sagewright", "version": 7, "people": 3}"#),
        "format version 7",
    );
    assert_error_contains(format::from_text(r#"{"name": "something else"}"#), "not a Sagewright roster");
}

#[test]
fn parse_error_includes_location() {
    let line = VERSION_1.lines().position(|line| line.contains("\"d6:3\"")).unwrap() + 1;
    let error = format::from_text(&VERSION_1.replacen("\"d6:3\"", "\"d6:7\"", 1)).unwrap_err().to_string();
    assert!(error.starts_with(&format!("Line {line},")), "{error}");
    assert!(error.contains("characters[0].journal[2]") && error.contains("not 7"), "{error}");
    assert_error_contains(
        format::from_text(&VERSION_1[..VERSION_1.floor_char_boundary(5_000)]),
        "unexpected end of file",
    );
}

#[test]
fn saves_and_exports_conform_to_schema() {
    let schema = jsonschema::validator_for(&format::generate_schema()).unwrap();
    let town = generate_roster(&build_batch_request([1, 12], 4), 40).unwrap();
    for roster in [format::from_text(VERSION_1).unwrap(), format::from_text(PARTY).unwrap(), town] {
        for file in [format::to_bytes(&roster), format::to_export(&roster)] {
            schema
                .validate(&parse_json(file.unwrap()))
                .unwrap_or_else(|error| panic!("{}: {error}", error.instance_path()));
        }
    }
    assert!(!schema.is_valid(&json!({ "format": "sagewright", "version": 2, "characters": [{ "name": "No id" }] })));
}

/// Returns the sample with every entry kind, serialised in the current format.
fn serialise_sample() -> String {
    String::from_utf8(format::to_bytes(&format::from_text(VERSION_1).unwrap()).unwrap()).unwrap()
}

#[test]
fn misspelt_key_is_reported_and_preserved() {
    let original_text = serialise_sample();
    for (key, typo, path) in [
        ("knowledge", "knowlege", "characters[0].journal["),
        ("race", "Race", "(characters[0])"),
        ("house_rules", "house rules", ""),
        ("training", "trainnig", "(switches)"),
    ] {
        let edited_text = original_text.replacen(&format!("\"{key}\":"), &format!("\"{typo}\":"), 1);
        let line = edited_text.lines().position(|line| line.contains(&format!("\"{typo}\":"))).unwrap() + 1;
        let parsed_roster = format::parse_roster(edited_text.as_bytes()).unwrap();
        let [warning] = &parsed_roster.typo_warnings[..] else { panic!("{typo}: {:?}", parsed_roster.typo_warnings) };
        assert!(warning.starts_with(&format!("Line {line},")) && warning.contains(path), "{warning}");
        assert!(warning.contains(&format!("“{typo}”")) && warning.ends_with(&format!("“{key}”?")), "{warning}");
        assert!(String::from_utf8(format::to_bytes(&parsed_roster.roster).unwrap()).unwrap().contains(typo));
    }
    let with_custom_key = original_text.replacen("\"race\":", "\"favourite_tavern\": {\"rase\": 1}, \"race\":", 1);
    let mut sorted_json = parse_json(&original_text);
    sorted_json.sort_all_objects();
    for valid_input in [&with_custom_key, &original_text, &sorted_json.to_string(), VERSION_1] {
        assert_eq!(format::parse_roster(valid_input.as_bytes()).unwrap().typo_warnings, [""; 0]);
    }
}

#[test]
fn duplicate_key_is_rejected_with_location() {
    let original_text = serialise_sample();
    for (anchor, duplicate, location) in [
        ("\"Forgery\": \"", "\"Forgery\": \"12\", ", ".knowledge): duplicate key “Forgery”"),
        ("\"race\":", "\"mine\": 1, \"mine\": 2, ", "(characters[0]): duplicate key “mine”"),
        ("\"switches\":", "\"version\": 2, ", ": duplicate key “version”"),
        ("\"Rope Use\":", "\"Rope Use\": null, ", "(house_rules.skills): duplicate key “Rope Use”"),
    ] {
        let line = original_text.lines().position(|line| line.contains(anchor)).unwrap() + 1;
        let error = format::from_text(&original_text.replacen(anchor, &format!("{duplicate}{anchor}"), 1))
            .unwrap_err()
            .to_string();
        assert!(error.starts_with(&format!("Line {line},")), "{error}");
        assert!(error.contains(location), "{error}");
    }
}

#[test]
fn unknown_data_limit_applies_to_whole_file() {
    let parse_with_unknown = |value_count: usize, occurrence_count: usize| {
        let replacement = format!("\"mine\": [{}0], \"journal\":", "0,".repeat(value_count));
        format::from_text(&PARTY.replacen("\"journal\":", &replacement, occurrence_count))
    };
    assert!(parse_with_unknown(200_000, 2).is_ok());
    assert_error_contains(parse_with_unknown(200_000, 3), "maximum of 500,000 values under unknown keys");
    assert_error_contains(parse_with_unknown(500_000, 1), "(characters[0].mine)");
}
