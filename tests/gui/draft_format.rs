//! Pins the keys of tasks and session grids in a recovery draft: each one that is read is written back unchanged.
//!
//! Adding a key is allowed, if it has a default. `frozen_drafts` pins the dice keys, by resuming with every `RollKind`.

use std::fs;

use serde_json::{Value, json};

use crate::frozen_drafts::recover_draft;

const WIZARD_DRAFT: &str = include_str!("../saved/version-2/wizard.draft");

fn parse_last_line(draft: &str) -> Value {
    serde_json::from_str(draft.lines().last().unwrap()).unwrap()
}

/// Recovers `draft`, and returns the last line of the draft that the app then writes.
fn rewrite_draft(draft: &str) -> Value {
    let mut app = recover_draft(draft);
    let path = app.resolve_path("data/drafts/1.draft");
    app.wait_until(|_| fs::read_to_string(&path).is_ok_and(|content| content != draft && content.ends_with('\n')));
    parse_last_line(&fs::read_to_string(path).unwrap())
}

/// Returns the wizard draft, with `key` in its last line set to `value`.
fn edit_wizard_draft(key: &str, value: &Value) -> String {
    let mut line = parse_last_line(WIZARD_DRAFT);
    line[key] = value.clone();
    WIZARD_DRAFT.replace(WIZARD_DRAFT.lines().last().unwrap(), &line.to_string())
}

/// Asserts that every key and value in `expected` is also in `actual`.
fn assert_contains(actual: Option<&Value>, expected: &Value, path: &str) {
    let actual = actual.unwrap_or_else(|| panic!("{path} is missing from the rewritten draft"));
    match expected {
        Value::Object(fields) => {
            for (key, value) in fields {
                assert_contains(actual.get(key), value, &format!("{path}/{key}"));
            }
        }
        Value::Array(items) => {
            for (index, value) in items.iter().enumerate() {
                assert_contains(actual.get(index), value, &format!("{path}/{index}"));
            }
        }
        _ => assert_eq!(actual, expected, "at {path}"),
    }
}

#[test]
fn frozen_task_keys_round_trip() {
    for draft in [
        WIZARD_DRAFT,
        include_str!("../saved/version-2/level-up.draft"),
        include_str!("../saved/version-2/paper.draft"),
    ] {
        assert_contains(rewrite_draft(draft).get("task"), &parse_last_line(draft)["task"], "task");
    }
}

#[test]
fn class_choice_keys_round_trip() {
    let loadout = json!({"gear": [], "proficient": ["Dagger"], "specialised": null, "spent": 0});
    let mut task = parse_last_line(WIZARD_DRAFT)["task"].take();
    task["Wizard"]["class_picks"] = json!([
        {"classes": ["thief"], "choices": null, "provisions": {"spells": null, "equipment": ["Own", loadout]}},
        {"classes": ["fighter"], "choices": null, "provisions": {"spells": [], "equipment": [{"Kit": "Archer"}, loadout]}},
    ]);
    assert_contains(rewrite_draft(&edit_wizard_draft("task", &task)).get("task"), &task, "task");
}

#[test]
fn session_grid_keys_round_trip() {
    let (id, rule) = ("1206ed8438555ac3", json!({"name": "Bravery", "xp": 50}));
    let rewards = [
        json!({"Shared": {"rule": rule, "whole": {"value": 520, "typed": "8 × 65"}, "left_out": [id]}}),
        json!({"Fixed": {"rule": rule, "earners": [id]}}),
        json!({"Counted": {"rule": rule, "asked": {id: 3}}}),
        json!({"Treasure": {"whole": null, "left_out": [id]}}),
        json!({"Honour": {"amounts": {id: -1}, "company": 2}}),
        json!({"Acts": {id: "good"}}),
    ];
    let label = json!({"number": 4, "title": "The barrow", "date": "Midwinter"});
    let rows = rewards.map(|reward| json!({"gains": reward, "note": "Bandits"}));
    let grids = json!({"0": {
        "evening": {"game": label, "lines": rows, "loot": "3 gems 50 gp"},
        "blank": {"game": label, "lines": []},
        "recorded": null,
        "next_game": 4,
    }});
    assert_contains(rewrite_draft(&edit_wizard_draft("sessions", &grids)).get("sessions"), &grids, "sessions");
}
