//! Tests of NPCs generated from a short query.

use sagewright::base::{Gold, Progress};
use sagewright::character::{Character, GearLocation, NameGenerator};
use sagewright::roster::{NpcQuery, Roster};
use sagewright::rules::Rules;

use crate::support::*;

pub fn generate_from_query(input: &str, count: usize) -> Vec<Character> {
    let roster = Roster::default();
    let query = NpcQuery::parse(roster.rules(), input).unwrap();
    query.generate(&roster, 3, 0..count, &mut NameGenerator::default(), &Progress::default()).unwrap()
}

#[test]
fn query_words_are_accepted_in_any_order_and_spelling() {
    for (input, expected_label) in [
        ("blacksmith", "Blacksmith"),
        ("  a SMITH ", "Blacksmith"),
        ("tavern keeper", "Innkeeper"),
        ("master town crier", "Master town crier"),
        ("dwarf cleric 5", "Dwarf cleric 5"),
        ("5th-level dwarven priest", "Dwarf cleric 5"),
        ("level 3 half-orc thief", "Half-orc thief 3"),
        ("Half Orc, thief, L3", "Half-orc thief 3"),
        ("elf fighter/magic-user 4", "Elf fighter/mage 4"),
        ("fighter / thief 3", "Fighter/thief 3"),
        ("high priest", "High priest"),
        ("gnome", "Gnome"),
    ] {
        assert_eq!(NpcQuery::parse(&Rules::built_in(), input).unwrap().format_label(), expected_label, "{input}");
    }
}

#[test]
fn impossible_or_unknown_query_reports_the_cause() {
    for (input, expected_message) in [
        ("blaksmith", "Did you mean “blacksmith”?"),
        ("dwarf astronaut", "“astronaut” is not a trade, role, class or race."),
        ("dwarf paladin", "A dwarf cannot be a paladin. Races that can: human."),
        ("evil paladin", "A paladin cannot have that alignment."),
        ("baker 5", "A baker has a trade and no level."),
        ("assassin 16", "15"),
        ("thief 9999", "The level"),
        ("master thief", "is a rank in a trade"),
        ("baker thief", "only one trade, role or class"),
        ("/", "“/” is not a trade"),
        ("elf dwarf", "only one race"),
        ("", "Enter a trade"),
    ] {
        assert_error_contains(NpcQuery::parse(&Rules::built_in(), input), expected_message);
    }
}

#[test]
fn unknown_word_with_no_similar_name_has_no_suggestion() {
    let error = NpcQuery::parse(&Rules::built_in(), "/").unwrap_err();
    assert_eq!(error.to_string(), "“/” is not a trade, role, class or race.");
}

#[test]
fn class_query_sets_race_class_level_and_alignment() {
    for character in generate_from_query("lawful evil dwarf cleric 5", 5) {
        let description =
            format!("{} {} {}", character.state().alignment.code(), character.race, character.format_class_and_level());
        assert_eq!(description, "LE Dwarf Cleric 5");
    }
}

#[test]
fn trade_query_excludes_apprentices_unless_requested() {
    assert!(generate_from_query("blacksmith", 30).iter().all(|smith| smith.role == "Blacksmith"));
    assert!(generate_from_query("apprentice blacksmith", 10).iter().all(|smith| smith.role == "Apprentice blacksmith"));
}

#[test]
fn gender_word_or_gendered_synonym_sets_pronouns() {
    for (input, expected_pronouns) in
        [("female dwarf fighter", "she/her"), ("priestess", "she/her"), ("lord", "he/him")]
    {
        assert!(generate_from_query(input, 8).iter().all(|npc| npc.pronouns == expected_pronouns), "{input}");
    }
}

#[test]
fn roster_command_generates_count_npcs_for_each_trade() {
    let cli = crate::command_line::CliFixture::new();
    cli.run_successfully("roster --trade smith grocer --count 2 --race dwarf -o town.json");
    let sheets = cli.run_for_json("show town.json --json");
    let descriptions: Vec<String> = sheets
        .as_array()
        .unwrap()
        .iter()
        .map(|sheet| format!("{} {}", sheet["race"], sheet["role"]).replace('"', ""))
        .collect();
    assert_eq!(descriptions, ["Dwarf Blacksmith", "Dwarf Blacksmith", "Dwarf Shopkeeper", "Dwarf Shopkeeper"]);
    cli.assert_fails("roster --trade blaksmith -o other.json", "Did you mean");
}

#[test]
fn role_query_generates_an_ungrouped_member_of_the_template() {
    for guard in generate_from_query("half-orc watchman 3", 5) {
        let description = [guard.format_class_and_level(), guard.race, guard.role, guard.group];
        assert_eq!(description, ["Fighter 3", "Half-orc", "Guard", ""]);
    }
}

#[test]
fn every_trade_role_and_synonym_generates_one_npc() {
    let rules = Rules::built_in();
    let roles = rules.templates.values().flat_map(|template| &template.rows).map(|row| row.role.as_str());
    let names = rules.trades.keys().map(|name| &**name).chain(rules.generation.synonyms.keys().map(String::as_str));
    for name in names.chain(roles.filter(|role| !role.is_empty())) {
        assert_eq!(generate_from_query(name, 1).len(), 1, "{name}");
    }
}

#[test]
fn merchant_has_stock_and_money_to_match() {
    // 2d6 gp, times 3,000% for the trade and 400% for the rank.
    for merchant in generate_from_query("master merchant", 10) {
        assert!((Gold::new(240).into()..=Gold::new(1440).into()).contains(&merchant.state().purse));
        assert!(merchant.gear.iter().filter(|gear| gear.location == GearLocation::Stored).count() >= 3);
    }
}
