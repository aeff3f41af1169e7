//! Tests of rule search, and of listing the characters that hold each result.

use sagewright::character::{Character, CharacterSpec, Gear, RuleToggles};
use sagewright::roster::{Edit, HolderIndex, Roster, SearchIndex};
use sagewright::rules::{RuleEntry, RuleKind, Rules};
use serde_json::json;

use crate::command_line::CliFixture;
use crate::support::*;

fn search_rules<'a>(roster: &'a Roster, query: &str) -> Vec<&'a RuleEntry> {
    roster
        .search_rules(&SearchIndex::default(), query)
        .into_iter()
        .map(|index| &roster.rule_index().entries()[index])
        .collect()
}

fn has_result(roster: &Roster, query: &str, name: &str) -> bool {
    search_rules(roster, query).iter().any(|entry| entry.name == name)
}

/// Returns the name and amount of each holder of the best match for `query`.
fn list_holders(roster: &Roster, query: &str) -> Vec<String> {
    let holders = HolderIndex::new(roster).find_holders(search_rules(roster, query)[0]);
    holders.iter().map(|holder| format!("{} {}", roster.characters()[holder.index].name, holder.amount)).collect()
}

fn create_cleric(name: &str, group: &str, medicine: i64) -> Character {
    let spec = CharacterSpec { name: name.to_owned(), ..build_spec("cleric", 9) };
    Character {
        group: group.to_owned(),
        ..CharacterFixture::from_paper(&spec, &[("Medicine", medicine)]).character().clone()
    }
}

fn create_town(rules: Rules) -> Roster {
    let characters = vec![
        create_cleric("Guard", "Town watch", 9),
        create_cleric("Sage", "Library", 100),
        create_cleric("Nurse", "Temple", 10),
    ];
    Roster::from_characters(characters, rules).unwrap()
}

#[test]
fn best_match_is_named_rule() {
    let roster = Roster::default();
    for (query, kind, name) in [
        ("forgery", RuleKind::Study, "Forgery"),
        ("FIREBALL", RuleKind::Spell, "Fireball"),
        ("fools gold", RuleKind::Spell, "Fool's Gold"),
        ("know alignment", RuleKind::Spell, "Know Alignment"),
        ("who can cast magic missile?", RuleKind::Spell, "Magic Missile"),
        ("longsword", RuleKind::Item, "Long sword"),
        ("eye gou", RuleKind::Skill, "Eye Gouge"),
        ("aid rest", RuleKind::Ability, "Aid Rest"),
        ("who in town knows Medicine", RuleKind::Study, "Medicine"),
        ("who in the watch could teach lockp", RuleKind::Study, "Lockpicking"),
    ] {
        let best_match = search_rules(&roster, query)[0];
        assert_eq!((best_match.kind, best_match.name.replace('’', "'").as_str()), (kind, name), "{query}");
    }
}

#[test]
fn query_matches_words_in_descriptions() {
    assert!(has_result(&Roster::default(), "poisons", "Purify Food and Drink"));
}

#[test]
fn blank_or_unknown_query_has_no_results() {
    for query in ["", " ?", "zzzz"] {
        assert_eq!(Roster::default().search_rules(&SearchIndex::default(), query), [0; 0], "{query}");
    }
}

#[test]
fn spell_is_shown_at_minimum_caster_level() {
    let roster = Roster::default();
    let detail = &search_rules(&roster, "fireball")[0].details[0];
    assert_eq!(detail.title, "3rd-level mage spell, at caster level 5");
    assert!(detail.text.starts_with("150 ft"), "{}", detail.text);
}

#[test]
fn disabled_rules_are_not_found() {
    let with_toggles = |toggles| Roster::default().apply(Edit::SetToggles(toggles)).unwrap();
    assert!(has_result(&Roster::default(), "brisk tune", "Allegro"));
    let roster = with_toggles(RuleToggles { suggestions: false, ..RuleToggles::default() });
    assert!(!has_result(&roster, "brisk tune", "Allegro"));
    assert!(roster.rule_index().entries().iter().all(|entry| !entry.is_suggested));
    assert!(!has_result(
        &with_toggles(RuleToggles { adventuring: false, ..RuleToggles::default() }),
        "fireball",
        "Fireball"
    ));
}

#[test]
fn town_in_query_does_not_restrict_results_to_group() {
    let town = create_town(Rules::built_in());
    let list_names = |query| -> Vec<&str> {
        town.search(&SearchIndex::default(), query)
            .hits
            .iter()
            .map(|hit| town.characters()[hit.index].name.as_str())
            .collect()
    };
    assert_eq!(list_names("who in town knows Medicine"), ["Sage", "Nurse", "Guard"]);
    assert_eq!(list_names("does anyone in this village know medicine?"), ["Sage", "Nurse", "Guard"]);
    assert_eq!(list_names("who in the town watch knows Medicine"), ["Guard"]);
    assert_eq!(list_names("town"), ["Guard"]);
}

#[test]
fn study_holders_are_sorted_by_points() {
    assert_eq!(list_holders(&create_town(Rules::built_in()), "medicine"), ["Sage 100", "Nurse 10", "Guard 9"]);
}

#[test]
fn ability_holders_have_required_status() {
    let rules = parse_house_rules(r#"{"studies": {"Medicine": {"abilities": {"amateur": ["Zap Warts"]}}}}"#);
    assert_eq!(list_holders(&create_town(rules), "zap warts"), ["Sage 100", "Nurse 10"]);
}

#[test]
fn item_holder_count_sums_all_stacks() {
    let gear =
        [("Torch", 2), ("torches", 3)].map(|(name, count)| Gear::from_input(&Rules::built_in(), name, Some(count)));
    let character = Character { gear: gear.into(), ..create_cleric("Ann", "", 0) };
    assert_eq!(list_holders(&Roster::from_characters(vec![character], Rules::built_in()).unwrap(), "torch"), ["Ann 5"]);
}

#[test]
fn lookup_command_prints_rules_and_holders() {
    let shell = CliFixture::new();
    shell.run_successfully("new --class mage --name Ilvara --level 6 --spell Fireball --seed 1 -o p.json");
    let results = shell.run_for_json("lookup fireball --file p.json --json");
    assert_eq!(results[0]["kind"], "spell");
    assert_eq!(results[0]["holders"], json!([{"name": "Ilvara", "amount": 6}]));
    assert_eq!(shell.run_for_json("lookup zzzz --json"), json!([]));
    assert!(
        shell.run_successfully("lookup magic missile").starts_with("Magic Missile (spell)\n  1st-level mage spell")
    );
}
