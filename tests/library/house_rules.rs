//! Tests of house rules.

use sagewright::base::PaperSize;
use sagewright::character::{CharacterSpec, Membership};
use sagewright::dice::SeededRng;
use sagewright::format::{self, rules_file};
use sagewright::print::Layout;
use sagewright::roster::Edit;
use sagewright::rules::Rules;

use crate::support::*;

pub const TINKER: &str = include_str!("../../samples/tinker.json");

#[test]
fn custom_class_is_built_levelled_printed_and_reopened() {
    let rules = parse_house_rules(TINKER);
    let tinker = CharacterSpec { classes: rules.parse_classes("Tinker").unwrap(), ..build_spec("thief", 1) };
    let mut tinker = CharacterFixture::with_rules(rules, &with_choices(tinker, &["Clockwork"], &["Springs"]), 1);
    assert_eq!(tinker.get_points("Springs"), 12);
    let rng = &mut SeededRng::from_seed(2);
    (2..=9).for_each(|_| tinker.grant_level(rng));

    let reopened_fixture = CharacterFixture(format::from_bytes(&format::to_export(&tinker.0).unwrap()).unwrap());
    let sheet = reopened_fixture.view().build_sheet();
    assert_eq!(sheet, tinker.view().build_sheet());
    assert_eq!((sheet.xp.get(), sheet.chosen_fields.len(), sheet.chosen_studies.len()), (120_001, 2, 3));
    let page = &extract_pdf_pages(&build_print_job(&reopened_fixture.0, Layout::Sheet, PaperSize::A4))[0];
    assert!(page.contains("Tinker9") && page.contains(&format!("Springs★{}", tinker.get_points("Springs"))));
}

#[test]
fn rule_changes_preserve_and_print_points() {
    let mut thief = CharacterFixture::from_spec(&with_choices(build_spec("thief", 6), &["Fraud"], &["Forgery"]));
    let original_state = thief.state().clone();
    let changed_rules = r#"{"knowledge": {"chosen_die": "d4"}, "studies": {"Forgery": null},
        "fields": {"Fraud": {"studies": ["Chicanery", "Double-dealing"]}}}"#;
    for rules in [changed_rules, r#"{"classes": {"thief": null}}"#] {
        thief.apply_edit(Edit::SetRules(parse_house_rules(rules)));
        let reopened_fixture = CharacterFixture(format::from_bytes(&format::to_bytes(&thief.0).unwrap()).unwrap());
        assert_eq!(reopened_fixture.state(), &original_state);
        let page = &extract_pdf_pages(&build_print_job(&reopened_fixture.0, Layout::Sheet, PaperSize::A4))[0];
        assert!(page.contains(&format!("Forgery★{}", thief.get_points("Forgery"))));
    }
    thief.apply_edit(Edit::SetRules(parse_house_rules(changed_rules)));
    assert_eq!(thief.view().build_study_row(&parse_study("Forgery")).membership, Membership::Retired);
}

#[test]
fn rules_are_stored_as_diff_and_dump_round_trips() {
    let rules = parse_house_rules(r#"{"knowledge": {"thresholds": {"amateur": 10, "sage": 120}}}"#);
    let serialised_rules = serde_json::to_string(rules.house_rules()).unwrap();
    assert_eq!(serialised_rules, r#"{"knowledge":{"thresholds":{"sage":120}}}"#);
    for rules in [rules, parse_house_rules(TINKER), Rules::built_in()] {
        assert_eq!(rules_file::from_bytes(&rules_file::serialize_complete(&rules).unwrap()).unwrap(), rules);
    }
}

#[test]
fn rule_differences_between_rosters_are_listed() {
    let theirs = CharacterFixture::with_rules(
        parse_house_rules(r#"{"creation": {"level_1_hit_point_bonus": 20}}"#),
        &build_spec("mage", 1),
        1,
    );
    assert!(theirs.state().hit_points.get() > 20);
    assert_eq!(
        CharacterFixture::create_olivia().0.describe_rule_differences(&theirs.0),
        ["creation › level 1 hit point bonus: 20 instead of 0"]
    );
}

#[test]
fn invalid_rules_report_path_and_reason() {
    for (rules, expected_error) in [
        (r#"{"knowledge": {"thresholds": {"expert": 30}}}"#, "knowledge.thresholds.expert: The value must be from 31"),
        (r#"{"knowledge": {"chosen_die": "d0"}}"#, "knowledge.chosen_die: A roll requires at least one die"),
        (r#"{"training": {"weekly_costs": 5}}"#, "unknown field `weekly_costs`"),
        (r#"{"classes": {"thief": {"fields": ["Frod"]}}}"#, "classes.thief.fields: Unknown field “Frod”"),
        (r#"{"classes": {"theif": null}}"#, "Did you mean “thief”?"),
        (r#"{"classes": {"Thief": {"hit_die": "d8"}}}"#, "“Thief” must be spelled “thief”"),
        (r#"{"training": {"skill_cap": 5}, "training": {}}"#, "duplicate key “training”"),
    ] {
        assert_error_contains(rules_file::from_bytes(rules.as_bytes()), expected_error);
    }
}
