//! Tests of level training, courses, school between levels and weapon proficiencies.

use sagewright::base::{Gold, Honour, Points};
use sagewright::character::{CharacterSpec, CourseRequest, Entry, LevelUpRequest, SchoolRequest, TrainingRequest};
use sagewright::dice::{DiceSource, RollKind, SeededRng};
use sagewright::rules::Ability;

use crate::support::*;

pub fn build_course(name: &str) -> CourseRequest {
    CourseRequest::Skill(name.parse().unwrap())
}

pub fn build_training_request(rating: i64, terms: Vec<Vec<CourseRequest>>) -> LevelUpRequest {
    LevelUpRequest {
        training: Some(TrainingRequest { rating, terms, ..TrainingRequest::default() }),
        ..LevelUpRequest::default()
    }
}

/// Returns dice that roll `d100` for courses, 5 for mastery and 2 for mastery honour.
pub fn stub_course_dice(d100: i64) -> impl DiceSource {
    stub_dice(move |roll| match roll.kind {
        RollKind::Course => Some(d100),
        RollKind::Mastery => Some(5),
        RollKind::MasteryHonour => Some(2),
        _ => None,
    })
}

/// Creates a fighter with learning ability 40, a d3 honour die, and enough XP and gold to train.
pub fn create_tusker() -> CharacterFixture {
    let mut tusker =
        CharacterFixture::from_spec(&CharacterSpec { honour: Some(Honour::new(15)), ..build_spec("fighter", 1) });
    tusker.record_entry(|view| view.build_skill_entry("Eye Gouge".parse().unwrap(), Points::new(33)));
    tusker.award_xp(5_000);
    tusker.add_gold(10_000);
    tusker
}

#[test]
fn course_passes_at_threshold_and_fails_above() {
    for (name, d100, skill, gold, honour) in [
        ("Eye Gouge", 45, Some(33 + 5 + 2), 6_875, 15),
        ("Eye Gouge", 46, Some(33), 6_875, 14),
        ("Ballroom Dancing", 50, Some(10 + 5 + 2), 6_600, 15),
        ("Ballroom Dancing", 51, None, 6_600, 14),
    ] {
        let mut tusker = create_tusker();
        tusker.level_up(&build_training_request(2, vec![vec![build_course(name)]]), &mut stub_course_dice(d100));
        let state = tusker.state();
        assert_eq!(
            (tusker.get_skill(name), state.purse.to_gold().get(), state.honour.get()),
            (skill, gold, honour + 3),
            "{name} {d100}"
        );
        assert_eq!((state.level, state.xp.get()), (make_level(2), 2_001));
    }
}

#[test]
fn extra_week_costs_gold_and_honour_and_allows_two_courses() {
    let (mut tusker, repeat_course) = (create_tusker(), |course_count| vec![build_course("Eye Gouge"); course_count]);
    let try_level_up = |request| tusker.view().roll_level_up(&request, &mut stub_course_dice(1));
    assert_error_contains(try_level_up(build_training_request(1, vec![repeat_course(2)])), "is 1 course");
    assert_error_contains(
        try_level_up(build_training_request(1, vec![repeat_course(0), repeat_course(3)])),
        "is 2 courses",
    );
    assert_error_contains(try_level_up(build_training_request(5, Vec::new())), "from 1 to 4");
    tusker.level_up(&build_training_request(1, vec![repeat_course(1), repeat_course(2)]), &mut stub_course_dice(1));
    let state = tusker.state();
    assert_eq!(
        (tusker.get_skill("Eye Gouge"), state.purse.to_gold().get(), state.honour.get()),
        (Some(54), 6_625, 14 + 3)
    );
}

#[test]
fn insufficient_funds_block_training_unless_waived() {
    let mut thief = CharacterFixture::new("thief", 1);
    let mut request = build_training_request(1, Vec::new());
    assert_error_contains(thief.view().roll_level_up(&request, &mut stub_course_dice(1)), "requires 1,251 XP");
    thief.award_xp(2_000);
    assert_error_contains(
        thief.view().roll_level_up(&request, &mut stub_course_dice(1)),
        "costs 1,500 gp, but the purse has only 0",
    );
    request.training.as_mut().unwrap().should_waive_cost = true;
    thief.level_up(&request, &mut stub_course_dice(1));
    assert_eq!((thief.state().level, thief.state().purse.to_gold()), (make_level(2), Gold::ZERO));
}

#[test]
fn honour_modifies_training_cost_and_course_chance() {
    for (honour, expected_cost, expected_chance) in [(5, 3_300, 44), (12, 3_000, 45), (18, 2_700, 46)] {
        let fighter = CharacterFixture::from_spec(&CharacterSpec {
            honour: Some(Honour::new(honour)),
            ..build_spec("fighter", 1)
        });
        assert_eq!(fighter.view().compute_school_cost(2).get(), expected_cost);
        assert_eq!(fighter.view().compute_fee_and_target(&build_course("Eye Gouge")).unwrap().1, expected_chance);
    }
}

#[test]
fn skill_caps_at_125_and_bard_always_passes() {
    let mut bard = CharacterFixture::new("bard", 1);
    bard.record_entry(|view| view.build_skill_entry("Eye Gouge".parse().unwrap(), Points::new(123)));
    bard.award_xp(1_000);
    let request =
        SchoolRequest { should_waive_cost: true, courses: vec![build_course("Eye Gouge")], ..SchoolRequest::default() };
    bard.record_entry(|view| view.build_school_entry(&request, &mut stub_course_dice(100)).map(Entry::School));
    assert_eq!(bard.get_skill("Eye Gouge"), Some(125));
}

#[test]
fn percentile_overflow_raises_score_after_hit_point_roll() {
    let scores = [10, 10, 10, 10, 11, 10, 10].map(Some);
    let mut fighter =
        CharacterFixture::from_spec(&CharacterSpec { scores, percentiles: [Some(99); 7], ..build_spec("fighter", 1) });
    let initial_hit_points = fighter.state().hit_points.get();
    let mut dice = stub_dice(|roll| matches!(roll.kind, RollKind::HitPoints | RollKind::AbilityHonour).then_some(3));
    fighter.level_up(&LevelUpRequest::default(), &mut dice);
    assert_eq!(fighter.view().scores()[Ability::Constitution].to_string(), "12/03");
    assert_eq!(
        (fighter.state().hit_points.get(), fighter.view().build_sheet().adjustments.hit_points),
        (initial_hit_points + 3, 1)
    );
}

#[test]
fn level_up_without_training_preserves_scores() {
    let mut fighter = CharacterFixture::new("fighter", 1);
    fighter.update_toggles(|toggles| toggles.training = false);
    let initial_scores = fighter.view().scores();
    fighter.level_up(&build_training_request(4, Vec::new()), &mut SeededRng::from_seed(1));
    assert_eq!((fighter.view().scores(), fighter.state().purse.to_gold()), (initial_scores, Gold::ZERO));
}

#[test]
fn school_costs_one_tenth_of_level_xp_range() {
    for (class, expected) in [
        ("fighter", [200, 200, 400]),
        ("cleric", [150, 150, 300]),
        ("thief", [125, 125, 250]),
        ("ranger", [225, 225, 550]),
    ] {
        assert_eq!(
            [1, 2, 3].map(|level_number| CharacterFixture::new(class, level_number).view().compute_trade_in_xp().get()),
            expected,
            "{class}"
        );
    }
    assert_eq!(CharacterFixture::new("thief", 29).view().compute_trade_in_xp().get(), 22_000);

    let request = SchoolRequest { courses: vec![build_course("Eye Gouge")], ..SchoolRequest::default() };
    assert_error_contains(
        CharacterFixture::new("fighter", 2).view().build_school_entry(&request, &mut stub_course_dice(1)),
        "XP below the level",
    );
    let mut tusker = create_tusker();
    tusker.record_entry(|view| view.build_school_entry(&request, &mut stub_course_dice(1)).map(Entry::School));
    let state = tusker.state();
    assert_eq!((state.xp.get(), state.purse.to_gold().get(), state.honour.get()), (1_801, 8_375, 14));
}

#[test]
fn self_teaching_requires_level_and_known_skill_and_costs_only_fee() {
    let request =
        SchoolRequest { is_self_taught: true, courses: vec![build_course("Eye Gouge")], ..SchoolRequest::default() };
    assert_error_contains(
        CharacterFixture::new("thief", 9).view().build_school_entry(&request, &mut SeededRng::from_seed(1)),
        "requires level 10",
    );
    let mut fighter = CharacterFixture::new("fighter", 9);
    assert_error_contains(fighter.view().build_school_entry(&request, &mut SeededRng::from_seed(1)), "known skill");
    fighter.record_entry(|view| view.build_skill_entry("Eye Gouge".parse().unwrap(), Points::new(33)));
    fighter.add_gold(200);
    let xp = fighter.state().xp;
    fighter.record_entry(|view| view.build_school_entry(&request, &mut stub_dice(|_| None)).map(Entry::School));
    assert_eq!((fighter.state().purse.to_gold().get(), fighter.state().xp), (75, xp));
}

#[test]
fn new_weapon_slot_requires_course_and_only_fighter_specialises_once() {
    let name = |name: &str| name.parse().unwrap();
    let mut thief = CharacterFixture::new("thief", 5);
    for weapon in ["Dagger", "Sling"] {
        thief.record_entry(|view| view.build_proficiency_entry(name(weapon)));
    }
    assert_error_contains(thief.view().build_specialisation_entry(name("Dagger")), "Only a fighter");
    assert_error_contains(thief.view().build_proficiency_entry(name("Club")), "No free weapon slot");
    thief.award_xp(99_000);
    let weapon_courses = vec![CourseRequest::Weapon { name: name("Club"), fee: Gold::ZERO, difficulty: 0 }];
    let request = TrainingRequest { should_waive_cost: true, weapon_courses, ..TrainingRequest::default() };
    thief.level_up(&LevelUpRequest { training: Some(request), ..LevelUpRequest::default() }, &mut stub_dice(|_| None));
    assert!(thief.state().weapons.contains("Club"));

    let mut fighter = create_tusker();
    for weapon in ["Axe", "Bow"] {
        fighter.record_entry(|view| view.build_proficiency_entry(name(weapon)));
    }
    fighter.record_entry(|view| view.build_specialisation_entry(name("Axe")));
    assert_error_contains(fighter.view().build_specialisation_entry(name("Bow")), "Axe is already specialised");
}

#[test]
fn level_up_grants_honour_and_revert_removes_it() {
    let mut fighter =
        CharacterFixture::from_spec(&CharacterSpec { honour: Some(Honour::new(11)), ..build_spec("fighter", 1) });
    for _ in 0..2 {
        assert_eq!(fighter.view().get_band_warning(), None);
        fighter.grant_level(&mut SeededRng::from_seed(1));
    }
    assert_eq!((fighter.state().honour.get(), fighter.view().honour_effects().xp_percent), (17, 0));
    assert_eq!(fighter.view().revert_last_level().unwrap().state().honour.get(), 14);

    // 17 + 24 is great honour at level 4, and applies to that level's rolls.
    let request = LevelUpRequest { honour_override: Some(Honour::new(24)), ..LevelUpRequest::default() };
    assert!(
        fighter
            .view()
            .get_band_warning_with(request.honour_override)
            .unwrap()
            .contains("it will be 41, which is great")
    );
    assert_eq!(fighter.view().roll_level_up(&request, &mut SeededRng::from_seed(1)).unwrap().hit_points.honour, 1);
}
