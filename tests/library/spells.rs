//! Tests of spell statistics. Expected values come from the rules' examples and OSRIC's formulas.

use std::collections::BTreeSet;

use sagewright::base::{PaperSize, limits};
use sagewright::character::CharacterSpec;
use sagewright::dice::SeededRng;
use sagewright::exchange::house_rules::{self, ColumnDefaults, ImportResult};
use sagewright::format::rules_file;
use sagewright::print::Layout;
use sagewright::rules::{Rules, SpellStats};
use serde_json::json;

use crate::command_line::CliFixture;
use crate::support::*;

fn compute_stats(rules: &Rules, list: &str, name: &str, level: i64) -> SpellStats {
    rules.compute_spell_stats(list, name, make_level(level), true)
}

fn compute_mage_stats(name: &str, level: i64) -> SpellStats {
    compute_stats(&Rules::built_in(), "mage", name, level)
}

fn create_caster(class: &str, level: i64, spell: &str) -> CharacterFixture {
    CharacterFixture::from_spec(&CharacterSpec { spells: vec![spell.to_owned()], ..build_spec(class, level) })
}

fn import_spells(text: &str, rules: &Rules) -> ImportResult {
    let (kind, table) = house_rules::parse_tables(text.as_bytes(), None).unwrap().remove(0);
    house_rules::import_table(&table, kind, &ColumnDefaults::new(), rules).unwrap()
}

#[test]
fn built_in_definitions_are_valid_and_match_spell_lists() {
    let (rules, json) = (Rules::built_in(), Rules::built_in().to_json());
    assert_eq!(Rules::from_json(&json).unwrap(), rules);
    for (name, list) in &rules.spell_lists {
        let listed_spells: BTreeSet<&str> = list.iter_spells().map(|(_, spell)| &**spell).collect();
        let defined_spells: BTreeSet<&str> =
            json["spells"][&**name].as_object().unwrap().keys().map(String::as_str).collect();
        assert_eq!(listed_spells, defined_spells, "{name}");
    }
}

#[test]
fn every_spell_has_numbers_at_every_caster_level() {
    let rules = Rules::built_in();
    for (list, spells) in &rules.spell_lists {
        for (_, name) in spells.iter_spells() {
            let has_roll = rules.spells.find(list, name).unwrap().roll.is_some();
            for level in 1..=limits::MAX_LEVEL.into() {
                let stats = compute_stats(&rules, list, name, level);
                assert_eq!(stats.roll.is_some(), has_roll, "{list} {name} {level}");
                for text in
                    [&stats.range, &stats.duration, &stats.area, &stats.casting_time, &stats.save, &stats.effect]
                {
                    assert!(!text.is_empty(), "{list} {name} {level}: {stats:?}");
                    assert!(!text.contains(['{', '}']), "{list} {name} {level}: {text}");
                    assert!(!text.starts_with("0 ") && !text.starts_with('−'), "{list} {name} {level}: {text}");
                }
            }
        }
    }
}

#[test]
fn level_5_magic_missile_matches_example() {
    let stats = compute_mage_stats("Magic Missile", 5);
    assert!(stats.effect.contains("3 missiles of 1d4+1"), "{}", stats.effect);
    assert_eq!(stats.range, "110 ft");
    assert_eq!(stats.roll.unwrap().to_string(), "3 × 1d4+1");
}

#[test]
fn level_5_fireball_matches_example() {
    let stats = compute_mage_stats("Fireball", 5);
    assert_eq!(stats.format_summary(), "150 ft · instant · 20 ft radius · save for half · cast in 3 segments");
    assert_eq!(stats.roll.unwrap().to_string(), "5d6");
}

#[test]
fn level_5_sleep_matches_example() {
    let stats = compute_mage_stats("Sleep", 5);
    assert_eq!(stats.range, "80 ft");
    assert_eq!(stats.duration, "25 rounds");
}

#[test]
fn placeholder_uses_singular_noun_for_one() {
    assert!(compute_mage_stats("Magic Missile", 2).effect.contains("1 missile of"));
}

#[test]
fn step_applies_from_its_level() {
    let get_duration = |level| compute_stats(&Rules::built_in(), "cleric", "Speak with Dead", level).duration;
    assert_eq!([6, 7, 8, 9].map(get_duration), ["1 round", "3 rounds", "3 rounds", "10 rounds"]);
}

#[test]
fn paladin_and_ranger_cast_at_reduced_level() {
    let get_level = |classes, list, level| {
        let rules = Rules::built_in();
        let class_rules = rules.class_rules(&rules.parse_classes(classes).unwrap());
        class_rules.adventuring.compute_caster_level(list, make_level(level)).get()
    };
    assert_eq!([9, 12, 16, 20].map(|level| get_level("paladin", "cleric", level)), [1, 4, 8, 8]);
    assert_eq!([8, 9, 10, 17, 18, 20].map(|level| get_level("ranger", "druid", level)), [1, 1, 2, 5, 6, 6]);
    assert_eq!(["mage", "druid"].map(|list| get_level("ranger/mage", list, 10)), [10, 2]);
}

#[test]
fn sheet_uses_caster_level() {
    // 3 rounds per caster level.
    let paladin = create_caster("paladin", 10, "Protection from Evil");
    assert_eq!(paladin.view().build_sheet().spells[0].stats.duration, "6 rounds");
}

#[test]
fn spell_from_another_list_keeps_its_statistics() {
    assert_eq!(create_caster("cleric", 5, "Fireball").view().build_sheet().spells[0].stats.range, "150 ft");
}

#[test]
fn show_json_has_computed_statistics() {
    let shell = CliFixture::new();
    shell.run_successfully("new --class mage --level 5 --spell Fireball --seed 1 -o p.json");
    let sheets = shell.run_for_json("show p.json --json");
    let spell = sheets[0]["spells"].as_array().unwrap().iter().find(|spell| spell["name"] == "Fireball").unwrap();
    let values = json!(["range", "duration", "area", "save"].map(|key| &spell[key]));
    assert_eq!(values, json!(["150 ft", "instant", "20 ft radius", "half"]));
    assert!(spell["effect"].as_str().unwrap().contains("5d6 damage"));
}

#[test]
fn printed_sheet_has_computed_statistics() {
    let mage = create_caster("mage", 5, "Fireball");
    let text = extract_pdf_pages(&build_print_job(&mage.0, Layout::Sheet, PaperSize::A4)).concat();
    assert!(text.contains(&strip_whitespace("Fireball. 150 ft · instant · 20 ft radius · save for half")), "{text}");
}

#[test]
fn suggested_effect_is_marked() {
    assert!(compute_stats(&Rules::built_in(), "bard", "Alarm", 2).format_description().ends_with("(suggested)"));
}

#[test]
fn disabling_suggestions_keeps_only_published_statistics() {
    let mut bard = CharacterFixture::new("bard", 2);
    bard.update_toggles(|toggles| toggles.suggestions = false);
    let alarm = bard.view().compute_spell_stats("bard", "Alarm");
    assert_eq!(alarm.area, "40 ft across");
    assert_eq!(alarm.format_description(), "");
    assert_eq!(bard.view().compute_spell_stats("bard", "Adagio"), SpellStats::default());
}

#[test]
fn format_2_description_replaces_effect_and_keeps_statistics() {
    let rules = parse_house_rules(r#"{"spell_lines": {"Sleep": "Lulls {all}.", "Alarm": "Rings.", "Bless": null}}"#);
    assert_eq!(compute_stats(&rules, "mage", "Sleep", 5).effect, "Lulls {all}.");
    assert_eq!(compute_stats(&rules, "mage", "Sleep", 5).range, "80 ft");
    assert_eq!(compute_stats(&rules, "bard", "Alarm", 5).format_description(), "Rings.");
}

#[test]
fn house_rule_saves_only_changed_field() {
    let patch = json!({"spells": {"mage": {"Fireball": {"scaling": {"dice": {"max": 10}}}}}});
    let rules = parse_house_rules(&patch.to_string());
    assert_eq!(json!(rules.house_rules()), patch);
    assert_eq!(compute_stats(&rules, "mage", "Fireball", 14).roll.unwrap().to_string(), "10d6");
}

#[test]
fn invalid_definition_is_rejected_with_its_path() {
    for (definition, expected) in [
        (json!({"range": "{feet} ft"}), "spells.mage.Zap.range: Unknown placeholder {feet}"),
        (json!({"area": "{level"}), "spells.mage.Zap.area: A “{” has no matching"),
        (json!({"duration": "{level:round}"}), "expected {name:singular/plural}"),
        (json!({"roll": {"dice": "lots"}}), "spells.mage.Zap.roll: “lots” is not valid dice"),
        (json!({"roll": {"count": "0"}}), "spells.mage.Zap.roll: The count"),
        (json!({"scaling": {"n": {"divided_by": 0}}}), "scaling.n: divided_by must not be 0"),
        (json!({"scaling": {"n": {"min": 2, "max": 1}}}), "min must not exceed max"),
        (json!({"rnage": "1 ft"}), "rnage"),
    ] {
        let patch = json!({"spells": {"mage": {"Zap": definition}}});
        assert_error_contains(rules_file::from_bytes(patch.to_string().as_bytes()), expected);
    }
}

#[test]
fn imported_table_gives_statistics_and_rolls() {
    let table = "Name,Class,Level,Range,Duration,Area of effect,Saving throw,Damage,Healing,Effect\n\
        Zap,mage,1,30 ft,{level:round/rounds},1 foe,Half,1d6 per level,-,Sparks fly.\n\
        Balm,cleric,1,touch,,,,none,2d4+1,\n";
    let import_result = import_spells(table, &Rules::built_in());
    assert_eq!(import_result.errors, []);
    let zap = compute_stats(&import_result.rules, "mage", "Zap", 4);
    assert_eq!(zap.format_summary(), "30 ft · lasts 4 rounds · 1 foe · save for half");
    assert_eq!(zap.roll.unwrap().to_string(), "4d6");
    assert_eq!(compute_stats(&import_result.rules, "cleric", "Balm", 4).roll.unwrap().label, "HP healed");
}

#[test]
fn imported_effect_replaces_format_2_description() {
    let rules = parse_house_rules(r#"{"spell_lines": {"Sleep": "Old."}}"#);
    let import_result = import_spells("Spell,Class,Level,Effect\nSleep,mage,1,New.\n", &rules);
    assert_eq!(compute_stats(&import_result.rules, "mage", "Sleep", 1).effect, "New.");
}

#[test]
fn imported_invalid_dice_are_reported_once() {
    let import_result = import_spells("Spell,Class,Level,Damage\nZap,mage/cleric,1,lots\n", &Rules::built_in());
    assert_eq!(import_result.errors.len(), 1);
}

#[test]
fn granted_level_adds_spells() {
    let mut mage = create_caster("mage", 4, "Identify");
    let ids = BTreeSet::from([mage.character().id]);
    let (edit, _) = mage.0.build_level_grant_edit(&ids, &mut SeededRng::from_seed(1));
    mage.apply_edit(edit);
    let counts: Vec<usize> = mage.view().build_spell_groups().iter().map(|group| group.known.len()).collect();
    assert_eq!(counts, [6, 2, 1]);
    assert_eq!(&*mage.character().known_spells[0].name, "Identify");
}

#[test]
fn rules_override_retains_custom_roster_spells() {
    let roster_rules =
        parse_house_rules(r#"{"spells": {"mage": {"Zap": {"range": "5 ft"}, "Sleep": {"range": "1 ft"}}}}"#);
    let merged_rules = rules_file::merge_custom_entries(&Rules::built_in(), &roster_rules);
    assert_eq!(["Zap", "Sleep"].map(|name| compute_stats(&merged_rules, "mage", name, 1).range), ["5 ft", "40 ft"]);
}
