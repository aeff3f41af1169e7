//! A JSON export for players holds the characters and the rules that they need, and nothing else.

use sagewright::format;
use sagewright::roster::Roster;
use serde_json::{Value, json};

use crate::command_line::CliFixture;
use crate::house_rules::TINKER;
use crate::support::*;

fn read_json(cli: &CliFixture, name: &str) -> Value {
    serde_json::from_slice(&cli.read_file(name).unwrap()).unwrap()
}

fn read_roster(cli: &CliFixture, name: &str) -> Roster {
    format::from_bytes(&cli.read_file(name).unwrap()).unwrap()
}

fn export_text(cli: &CliFixture, flags: &str) -> String {
    cli.run_successfully(format!("export p.json --force -o x.json {flags}").trim_end());
    String::from_utf8(cli.read_file("x.json").unwrap()).unwrap().to_lowercase()
}

/// Returns house rules with a "secret" entry in every collection, beside entries that Ann uses.
fn build_house_rules() -> Value {
    let built_in = parse_house_rules("{}").to_json();
    let append = |list: &Value, item: Value| json!([list.as_array().unwrap().clone(), vec![item]].concat());
    let mut rules: Value = serde_json::from_str(TINKER).unwrap();
    let mut secret_class = rules["classes"]["tinker"].clone();
    secret_class["fields"] = json!(["Secret field"]);
    secret_class["group"] = json!("secret group");
    let mut kobold = built_in["races"]["dwarf"].clone();
    kobold["classes"] = json!(["tinker", "secret class"]);
    let spanner = json!({"kind": {"weapon": {"uses": ["melee"], "damage": "d10", "damage_large": "d6"}}});
    let additions = json!({
        "version": 2,
        "classes": {
            "secret class": secret_class,
            "tinker": {"adventuring": {"only_weapons": ["Spanner", "Dagger", "Secret blade"], "kits": ["secret kit"]}},
        },
        "groups": {"secret group": built_in["groups"]["thief"]},
        "fields": {"Secret field": {"studies": ["Secret study"]}},
        "studies": {"Secret study": {}},
        "skills": {"Secret skill": {"ability": "INT", "mastery_die": "d4", "fee": 1, "difficulty": 0}},
        "races": {"kobold": kobold, "secret race": built_in["races"]["elf"]},
        "items": {"Spanner": spanner, "Secret blade": spanner, "Dagger": {"kind": {"weapon": {"damage": "d12"}}}},
        "kits": {"secret kit": {"needs": [{"any_of": ["Secret blade"]}]}},
        "spell_lists": {"secret list": {"levels": [["Secret spell"]]}},
        "spells": {"mage": {"Secret spell": {"range": "Secret range"}}},
        "spell_lines": {"Secret spell": "Opens the vault."},
        "trades": {"secret trade": {"study": "Secret study", "share": 1}},
        "templates": {"secret template": built_in["templates"]["bandits"]},
        "spellings": {"secret alias": "secret race"},
        "experience": {"awards": append(&built_in["experience"]["awards"], json!({"name": "Secret goal", "xp": 5}))},
        "adventuring": {"conditions": ["Secret curse"]},
        "knowledge": {"thresholds": {"amateur": 11}},
    });
    json_patch::merge(&mut rules, &additions);
    rules
}

/// Writes `p.json`: Ann under those rules, with a "secret" unknown key at every depth.
fn create_campaign() -> CliFixture {
    let cli = CliFixture::new();
    cli.write_file("rules.json", &build_house_rules().to_string());
    cli.run_successfully("--rules rules.json new --class tinker --name Ann --race kobold --gear Spanner --gear Dagger --seed 1 -o p.json");
    let mut file = read_json(&cli, "p.json");
    file["company"] = json!({"members": [file["characters"][0]["id"]], "history": [{"amount": 1}]});
    let character = "/characters/0";
    let nested_paths = ["", "/gear/0", "/journal/0", "/journal/1"].map(|path| format!("{character}{path}"));
    for pointer in
        ["", "/switches", "/company", "/company/history/0"].into_iter().chain(nested_paths.iter().map(String::as_str))
    {
        file.pointer_mut(pointer).unwrap()["plot"] = json!("Secret key");
    }
    cli.write_file("p.json", &file.to_string());
    cli
}

#[test]
fn export_omits_unknown_keys_and_unused_rules() {
    let cli = create_campaign();
    for flags in ["--who Ann", "--company", ""] {
        let text = export_text(&cli, flags);
        assert_eq!(text.lines().find(|line| line.contains("secret")), None, "{flags}");
    }
}

#[test]
fn export_reopens_with_same_stats() {
    let cli = create_campaign();
    export_text(&cli, "--who Ann");
    assert_eq!(cli.run_for_json("show x.json --json"), cli.run_for_json("show p.json --json"));
    assert_eq!(cli.run_successfully("show x.json"), cli.run_successfully("show p.json"));
}

#[test]
fn gm_notes_add_only_unknown_character_keys() {
    let cli = create_campaign();
    assert_eq!(export_text(&cli, "--who Ann --gm-notes").matches("secret").count(), 4);
}

#[test]
fn full_export_with_gm_notes_equals_roster() {
    let cli = create_campaign();
    export_text(&cli, "--gm-notes");
    assert!(read_roster(&cli, "x.json") == read_roster(&cli, "p.json"));
}

#[test]
fn returned_export_reports_no_rule_differences() {
    let cli = create_campaign();
    export_text(&cli, "--who Ann");
    assert_eq!(read_roster(&cli, "p.json").describe_rule_differences(&read_roster(&cli, "x.json")), [""; 0]);
}

#[test]
fn returned_export_does_not_duplicate_entry_with_unknown_key() {
    let cli = CliFixture::with_olivia();
    let mut file = read_json(&cli, "o.json");
    let entry = json!({"kind": "coins", "amount": 7, "plot": "Secret key"});
    file["characters"][0]["journal"].as_array_mut().unwrap().push(entry);
    cli.write_file("p.json", &file.to_string());
    export_text(&cli, "--who Olivia");
    let [ours, theirs] = ["p.json", "x.json"].map(|name| CharacterFixture(read_roster(&cli, name)));
    assert!(!crate::merge::preview_merge(&ours.0, &theirs.0).has_changes());
}

#[test]
fn export_preserves_removal_of_referenced_rule() {
    let cli = CliFixture::new();
    let mut rulebook = parse_house_rules("{}").to_json();
    rulebook["studies"].as_object_mut().unwrap().remove("Forgery");
    rulebook["races"].as_object_mut().unwrap().remove("dwarf");
    rulebook["classes"].as_object_mut().unwrap().remove("thief");
    for field in rulebook["fields"].as_object_mut().unwrap().values_mut() {
        field["studies"].as_array_mut().unwrap().retain(|study| study != "Forgery");
    }
    cli.run_successfully("new --class thief --race dwarf --field Fraud --study Forgery --seed 1 -o p.json");
    let mut file = read_json(&cli, "p.json");
    file["house_rules"] = json!(sagewright::rules::Rules::from_json(&rulebook).unwrap().house_rules());
    cli.write_file("p.json", &file.to_string());
    export_text(&cli, "");
    assert_eq!(cli.run_for_json("show x.json --json"), cli.run_for_json("show p.json --json"));
}

#[test]
fn every_generated_character_keeps_its_stats_when_all_rules_are_changed() {
    let mut rulebook = parse_house_rules("{}").to_json();
    let mut change_all = |collection: &str, change: fn(&mut Value)| {
        rulebook[collection].as_object_mut().unwrap().values_mut().for_each(change);
    };
    change_all("classes", |class| class["thac0_by_level"] = json!([3]));
    change_all("groups", |group| group["saves_by_level"] = json!([[7, 7, 7, 7, 7, 7]]));
    change_all("races", |race| race["move_feet"] = json!(5));
    change_all("studies", |study| study["abilities"] = json!({"amateur": ["Changed"]}));
    change_all("spells", |list| {
        list.as_object_mut().unwrap().values_mut().for_each(|spell| spell["effect"] = json!("Changed."));
    });
    change_all("items", |item| item["modifiers"] = json!([{"to": ["every_save"], "amount": {"flat": -1}}]));
    change_all("items", |item| {
        if let Some(damage) = item.pointer_mut("/kind/weapon/damage") {
            *damage = json!("d20");
        }
    });
    rulebook["complete"] = json!(true);
    rulebook["version"] = json!(sagewright::format::VERSION);
    let cli = CliFixture::new();
    cli.write_file("rules.json", &rulebook.to_string());
    for (directory, flags) in [("levelled", "--count 24 --level 1-9"), ("townsfolk", "--count 8 --class non-levelled")]
    {
        cli.run_successfully(&format!("--rules rules.json roster {flags} --seed 1 --force -o p.json"));
        cli.run_successfully(&format!("export p.json --each json -o {directory}"));
        for view in read_roster(&cli, "p.json").views() {
            let reopened_fixture =
                CharacterFixture(read_roster(&cli, &format!("{directory}/{}.json", view.character.name)));
            assert_eq!(json!(reopened_fixture.view().build_sheet()), json!(view.build_sheet()));
            assert_eq!(reopened_fixture.view().capabilities(), view.capabilities());
        }
    }
}
