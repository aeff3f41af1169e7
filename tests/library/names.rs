//! Tests of generated names.

use std::collections::BTreeSet;

use sagewright::base::Gender;
use sagewright::character::NameGenerator;
use sagewright::dice::SeededRng;
use sagewright::roster::BatchRequest;
use sagewright::rules::{HouseRules, Rules};

use crate::support::*;

fn generate_names(
    generator: &mut NameGenerator,
    rules: &Rules,
    race: &str,
    pronouns: &str,
    count: usize,
) -> Vec<String> {
    let mut rng = SeededRng::from_seed(1);
    (0..count).map(|_| generator.generate_name(rules, race, pronouns, &mut rng).0).collect()
}

fn count_given_names<'a>(names: impl IntoIterator<Item = &'a String>) -> usize {
    names.into_iter().map(|name| name.split(' ').next()).collect::<BTreeSet<_>>().len()
}

#[test]
fn every_race_has_200_given_names_of_its_own() {
    let rules = Rules::built_in();
    let mut seen_names = BTreeSet::new();
    for race in rules.races.keys() {
        let names = rules.get_race_names(race);
        let new_names = names.female.iter().chain(&names.male).filter(|name| seen_names.insert(*name));
        assert!(new_names.count() >= 200, "{race}");
    }
}

#[test]
fn built_in_names_are_valid_and_are_not_house_rules() {
    assert_eq!(Rules::from_json(&Rules::built_in().to_json()).unwrap().house_rules(), &HouseRules::default());
}

#[test]
fn npc_name_suits_race_and_pronouns() {
    let roster = generate_roster(&build_batch_request([1, 1], 5), 60).unwrap();
    for character in roster.characters() {
        let gender = Gender::from_pronouns(&character.pronouns).unwrap();
        let names = roster.rules().get_race_names(&character.race);
        assert!(names.has_given_name(&character.name, gender), "{} {}", character.name, character.race);
    }
}

#[test]
fn given_names_do_not_repeat_in_a_batch() {
    let request = BatchRequest { race: "dwarf".parse().ok(), ..build_batch_request([1, 1], 5) };
    let roster = generate_roster(&request, 150).unwrap();
    assert_eq!(count_given_names(roster.characters().iter().map(|character| &character.name)), 150);
}

#[test]
fn given_names_do_not_repeat_when_the_roster_uses_them_all() {
    let rules = Rules::built_in();
    let existing_names = generate_names(&mut NameGenerator::default(), &rules, "elf", "she", 500);
    let mut generator = NameGenerator::with_existing_names(existing_names.iter().map(String::as_str));
    assert_eq!(count_given_names(&generate_names(&mut generator, &rules, "elf", "she", 100)), 100);
}

#[test]
fn house_rules_replace_the_names_of_a_race() {
    let rules = parse_house_rules(r#"{"names": {"elf": {"male": ["Tam"], "family_parts": [["Reed"]]}}}"#);
    assert_eq!(generate_names(&mut NameGenerator::default(), &rules, "Elf", "he/him", 1), ["Tam Reed"]);
}

#[test]
fn race_without_names_uses_the_default_race() {
    let rules = parse_house_rules(r#"{"names": {"human": {"female": ["Jo"], "family_parts": []}}}"#);
    assert_eq!(generate_names(&mut NameGenerator::default(), &rules, "Kobold", "she/her", 1), ["Jo"]);
}

#[test]
fn race_without_given_names_is_rejected() {
    let house_rules = serde_json::from_str(r#"{"names": {"elf": {"female": [], "male": []}}}"#).unwrap();
    assert_error_contains(Rules::with_house_rules(&house_rules), "At least one given name is required");
}
