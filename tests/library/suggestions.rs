//! Suggested content: its coverage, its marks and its toggle.

use std::collections::BTreeSet;

use sagewright::base::{PaperSize, Points};
use sagewright::character::entry::{PointsSource, PointsTarget};
use sagewright::character::{Area, CharacterSpec, CourseRequest};
use sagewright::format;
use sagewright::print::Layout;
use sagewright::roster::{Edit, Roster};
use sagewright::rules::{Rules, Status};
use serde_json::json;

use crate::support::*;

fn list_forgery_abilities(fixture: &CharacterFixture) -> Vec<String> {
    fixture.view().iter_unlocked_abilities(&parse_study("Forgery")).map(ToString::to_string).collect()
}

#[test]
fn every_study_status_has_published_or_suggested_ability() {
    let rules = Rules::built_in();
    let mut status_count = 0;
    for study in rules.studies.keys() {
        for status in Status::EARNED {
            let count_abilities = |is_suggested: bool| {
                let abilities = rules.iter_sage_abilities(study, true);
                abilities.filter(|ability| ability.status == status && ability.is_suggested == is_suggested).count()
            };
            let expected_count = match (count_abilities(false), status) {
                (0, Status::Amateur) => 2,
                (0, _) => 1,
                _ => 0,
            };
            assert_eq!(count_abilities(true), expected_count, "{study}, {status}");
            status_count += 1;
        }
    }
    assert_eq!(status_count, 672);
}

#[test]
fn suggested_abilities_have_unique_names_and_at_most_30_words() {
    let rules = Rules::built_in();
    let iter_abilities = || rules.studies.keys().flat_map(|study| rules.iter_sage_abilities(study, true));
    let published_abilities = iter_abilities().filter(|ability| !ability.is_suggested);
    let mut names: BTreeSet<_> = published_abilities.map(|ability| ability.name).collect();
    for ability in iter_abilities().filter(|ability| ability.is_suggested) {
        assert!(names.insert(ability.name), "{}", ability.name);
        assert!((5..=30).contains(&ability.description.split_whitespace().count()), "{}", ability.name);
    }
}

#[test]
fn toggle_controls_suggested_abilities() {
    let mut olivia = CharacterFixture::create_olivia();
    assert_eq!(list_forgery_abilities(&olivia), ["Copy a Hand", "Spot a Forgery", "False Papers"]);
    olivia.update_toggles(|toggles| toggles.suggestions = false);
    assert_eq!(list_forgery_abilities(&olivia), [""; 0]);
}

#[test]
fn older_rosters_open_with_suggestions_disabled() {
    for saved_json in [VERSION_1, include_str!("../saved/version-2/campaign.sagewright")] {
        assert!(!format::from_text(saved_json).unwrap().toggles().suggestions);
    }
}

#[test]
fn house_rules_remove_and_replace_suggested_abilities() {
    let rules = parse_house_rules(
        r#"{"studies": {"Forgery": {
            "suggested": {"amateur": {"Copy a Hand": null}},
            "abilities": {"authority": ["False Papers"]}, "does": {"False Papers": "Ours."}}}}"#,
    );
    let mut olivia = CharacterFixture::create_olivia();
    olivia.apply_edit(Edit::SetRules(rules));
    assert_eq!(list_forgery_abilities(&olivia), ["Spot a Forgery", "False Papers"]);
    assert_eq!(olivia.view().study_capabilities(&parse_study("Forgery"))[1].to_string(), "False Papers. Ours.");
}

#[test]
fn json_sheet_marks_only_suggested_abilities() {
    let thief = CharacterFixture::from_paper(&build_spec("thief", 4), &[("Forgery", 12), ("Burglary", 12)]);
    let abilities = json!(thief.view().build_sheet().sage_abilities);
    let find_mark = |name: &str| {
        abilities.as_array().unwrap().iter().find(|ability| ability["name"] == name).unwrap()["suggested"].clone()
    };
    assert_eq!(find_mark("Spot a Forgery"), true);
    assert_eq!(find_mark("Appraisal I"), false);
}

#[test]
fn printed_sheet_marks_suggested_abilities() {
    let job = build_print_job(&CharacterFixture::create_olivia().0, Layout::Sheet, PaperSize::A4);
    let expected = strip_whitespace("that any routine check accepts. (suggested)");
    assert!(extract_pdf_pages(&job).concat().contains(&expected));
}

#[test]
fn catalogue_has_at_least_40_suggested_skills_with_descriptions() {
    let fighter = CharacterFixture::new("fighter", 1);
    let view = fighter.view();
    assert!(view.rules.iter_skills(true).filter(|entry| entry.is_suggested).count() >= 40);
    for entry in view.rules.iter_skills(true) {
        assert_ne!(view.describe_skill(entry.name).description, "", "{}", entry.name);
    }
}

#[test]
fn suggested_course_requires_toggle() {
    let mut fighter = CharacterFixture::new("fighter", 1);
    let request = CourseRequest::Skill("Hold the Door".parse().unwrap());
    let (fee, target) = fighter.view().compute_fee_and_target(&request).unwrap();
    // Intelligence 10 gives a learning ability of 40, and the course adds 20.
    assert_eq!((fee.get(), target), (100, 60));
    fighter.update_toggles(|toggles| toggles.suggestions = false);
    assert_error_contains(fighter.view().compute_fee_and_target(&request), "Unknown skill");
    assert_eq!(fighter.view().describe_skill("Eye Gouge").description, "");
}

#[test]
fn house_skill_replaces_same_name_suggested_skill() {
    let rules = parse_house_rules(
        r#"{"skills": {"Lasso": {"ability": "STR", "mastery_die": "d4", "fee": 7, "difficulty": 0}}}"#,
    );
    let matches = rules.iter_skills(true).filter(|entry| **entry.name == *"Lasso");
    assert_eq!(matches.map(|entry| (entry.skill.fee.get(), entry.is_suggested)).collect::<Vec<_>>(), [(7, false)]);
}

#[test]
fn every_background_and_race_grants_two_described_areas() {
    let fighter = CharacterFixture::new("fighter", 1);
    let view = fighter.view();
    assert!(view.rules.backgrounds.len() >= 24);
    let background_areas = view.rules.backgrounds.values().map(|background| &background.areas);
    for names in background_areas.chain(view.rules.races.values().map(|race| &race.suggested_areas)) {
        let mut areas = Vec::new();
        for name in names {
            Area::add_rank(&mut areas, name, "", None).unwrap();
        }
        assert_eq!(
            areas.iter().filter(|area| !view.describe_area(area).description.is_empty()).count(),
            2,
            "{names:?}"
        );
    }
}

#[test]
fn changing_background_retains_racial_ranks() {
    let (roster, mut areas) = (Roster::default(), Vec::new());
    let list_ranks = |areas: &[Area]| {
        areas.iter().map(|area| format!("{} {}", area.display_name(), area.rank())).collect::<Vec<_>>()
    };
    roster.table_rules().build_race_grant("Dwarf").unwrap().apply_to(&mut areas, &roster.rules().areas);
    Area::set_background(&mut areas, roster.rules(), Some(&"Miner".parse().unwrap()));
    assert_eq!(list_ranks(&areas), ["Stone & tunnels 2", "Fire & forge 1", "Hauling & heaving 1"]);
    Area::set_background(&mut areas, roster.rules(), Some(&"Street Brawler".parse().unwrap()));
    let expected = ["Stone & tunnels 1", "Fire & forge 1", "[Unarmed fighting] 1", "Streets & underworld 1"];
    assert_eq!(list_ranks(&areas), expected);
}

#[test]
fn level_1_sheet_with_background_fits_one_page() {
    let rules = Rules::built_in();
    for (class, seed) in rules.classes.keys().flat_map(|class| (0..4).map(move |seed| (class, seed))) {
        let spec = CharacterSpec { is_ready_to_play: true, race: "Human".to_owned(), ..build_spec(class, 1) };
        let mut fixture = CharacterFixture::with_rules(rules.clone(), &spec, seed);
        let mut areas = Vec::new();
        fixture.0.table_rules().build_race_grant("Human").unwrap().apply_to(&mut areas, &rules.areas);
        Area::set_background(&mut areas, &rules, Some(&"Sailor".parse().unwrap()));
        fixture.update_character(|character| character.areas = areas);
        let job = build_print_job(&fixture.0, Layout::Sheet, PaperSize::Letter);
        assert_eq!(extract_pdf_pages(&job).len(), 1, "{class} {seed}");
    }
}

#[test]
fn wiki_page_omits_suggestions() {
    let mut olivia = CharacterFixture::create_olivia();
    for skill in ["Lasso", "Eye Gouge"] {
        olivia.record_entry(|view| view.build_skill_entry(skill.parse().unwrap(), Points::new(30)));
    }
    let target = PointsTarget::Ability("Paper Trail".parse().unwrap());
    olivia.record_entry(|view| view.build_points_entry(target, Points::new(11), PointsSource::Instruction, "", false));
    let page = sagewright::exchange::wiki::to_page(&olivia.0).text;
    for name in ["Lasso", "Paper Trail", "Spot a Forgery"] {
        assert!(!page.contains(name), "{name}");
    }
    assert!(page.contains("Eye Gouge 30"));
}
