//! Tests that a class power supersedes the sage ability that duplicates it.

use sagewright::base::PaperSize;
use sagewright::print::Layout;

use crate::support::*;

/// Returns the displayed line of `ability` for a character with 30 points in `study`.
fn describe_ability(class: &str, level: i64, study: &str, ability: &str) -> String {
    let fixture = CharacterFixture::from_paper(&build_spec(class, level), &[(study, 30)]);
    let capabilities = fixture.view().study_capabilities(&parse_study(study));
    capabilities.iter().find(|capability| capability.name == ability).unwrap().display_description().into_owned()
}

#[test]
fn class_powers_cover_their_sage_abilities() {
    for (class, study, ability, power) in [
        ("thief", "Backstabbing", "Backstabbing", "Backstab"),
        ("assassin", "Backstabbing", "Backstabbing", "Backstab"),
        ("cleric", "Dweomercraft", "Turn Undead", "Turn undead"),
        ("paladin", "Dweomercraft", "Turn Undead", "Turn undead"),
        ("ranger", "Scouting", "Tracking", "Tracking"),
        ("monk", "Claw", "Weapon Arts", "Weapon damage"),
        ("monk", "Hand", "Target Strike", "Stunning blow"),
        ("monk", "Wall", "Correct Fall", "Controlled fall"),
        ("monk", "Blood", "Amend Self", "Heal self"),
    ] {
        assert_eq!(describe_ability(class, 7, study, ability), format!("Covered by your class power, {power}."));
    }
}

#[test]
fn ability_applies_until_class_power_is_gained() {
    assert!(describe_ability("monk", 6, "Blood", "Amend Self").starts_with("Once a day, meditate"));
}

#[test]
fn printed_sheet_has_one_backstab() {
    let thief = CharacterFixture::from_paper(&build_spec("thief", 5), &[("Backstabbing", 12)]);
    let text = extract_pdf_pages(&build_print_job(&thief.0, Layout::Sheet, PaperSize::A4)).concat();
    assert!(text.contains("tripledamage"));
    assert!(!text.contains("doubledamage"));
}

#[test]
fn same_name_abilities_are_qualified_by_study() {
    let thief = CharacterFixture::from_paper(&build_spec("thief", 4), &[("Burglary", 14), ("Pickpocketing", 12)]);
    let abilities = thief.view().all_sage_abilities().into_iter().filter(|ability| ability.name == "Appraisal I");
    let mut studies: Vec<_> = abilities.filter_map(|ability| ability.study).map(|study| study.to_string()).collect();
    studies.sort();
    assert_eq!(studies, ["Burglary", "Pickpocketing"]);
}
