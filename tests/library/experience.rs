//! Tests of honour bands, the company, XP bonuses, awards and the XP freeze.

use sagewright::base::{Fame, Honour, Xp};
use sagewright::character::{CharacterSpec, HonourAtLevel, ShareFraction, compute_base_award};
use sagewright::roster::{Company, Edit};
use sagewright::rules::{HonourBand, HonourEffects, Rules};

use crate::support::*;

fn create_fighter(strength: i64, honour: i64) -> CharacterFixture {
    let mut scores = [Some(10); 7];
    scores[0] = Some(strength);
    CharacterFixture::from_spec(&CharacterSpec {
        scores,
        honour: Some(Honour::new(honour)),
        ..build_spec("fighter", 1)
    })
}

fn join_company(fixture: &mut CharacterFixture, honour: i64) {
    let members = [fixture.character().id].into();
    fixture.apply_edit(Edit::set_company(Company { honour: Honour::new(honour), members, ..Company::default() }));
}

fn build_honour_at_level(honour: i64, level_number: i64) -> HonourAtLevel {
    HonourAtLevel { honour: Honour::new(honour), level: make_level(level_number) }
}

#[test]
fn honour_bands_scale_with_level() {
    use HonourBand::{AboveGreat, Average, Dishonourable, Great};
    let rules = Rules::built_in();
    for (level_number, boundaries) in [(1, [5, 6, 16, 17, 20, 21]), (5, [17, 18, 48, 49, 60, 61])] {
        let bands = boundaries.map(|honour| build_honour_at_level(honour, level_number).band(&rules.honour));
        assert_eq!(bands, [Dishonourable, Average, Average, Great, Great, AboveGreat]);
    }
    assert!(
        create_fighter(10, 18)
            .view()
            .get_band_warning()
            .unwrap()
            .contains("great now. At level 2 it will be 21, which is average")
    );
    assert_eq!(create_fighter(10, 12).view().get_band_warning(), None);
}

#[test]
fn personal_and_company_honour_effects_stack() {
    let mut member = create_fighter(10, 18);
    join_company(&mut member, 17);
    assert_eq!(
        member.view().honour_effects(),
        HonourEffects { roll_modifier: 2, xp_percent: 10, cost_percent: -20, reroll_count: 2 }
    );
    member.update_toggles(|toggles| toggles.honour = false);
    assert_eq!((member.view().honour_effects(), member.view().build_sheet().honour), (HonourEffects::default(), None));
}

#[test]
fn honour_clamps_at_0_with_constant_die() {
    let mut fighter = create_fighter(10, 4);
    fighter.record_entry(|view| view.build_honour_entry(Honour::new(-9), ""));
    assert_eq!((fighter.state().honour.get(), fighter.view().honour_die().unwrap().to_string()), (0, "1".into()));
}

#[test]
fn fame_determines_morale_and_milestone() {
    let fame_effects = |honour, level_number, gained| {
        let fame_effects =
            build_honour_at_level(honour, level_number).compute_fame(&Rules::built_in().honour, Fame::new(gained));
        (fame_effects.fame.get(), fame_effects.morale_modifier, fame_effects.milestone)
    };
    assert_eq!(fame_effects(10, 1, 0), (1, 0, None));
    assert_eq!(fame_effects(19, 1, 5), (6, 0, Some("Notable")));
    assert_eq!(fame_effects(60, 10, 0), (60, -1, Some("Sung of")));
    assert_eq!(fame_effects(150, 14, 0), (210, -3, Some("Great Hero")));
}

#[test]
fn xp_bonuses_are_additive() {
    let compute_gained_xp =
        |fixture: &CharacterFixture| fixture.view().build_award("", Xp::new(1_000)).unwrap().gained.get();
    let mut strong_fighter = create_fighter(16, 18);
    strong_fighter.update_character(|character| character.has_xp_talent = true);
    assert_eq!(
        [
            compute_gained_xp(&strong_fighter),
            compute_gained_xp(&create_fighter(15, 12)),
            compute_gained_xp(&create_fighter(15, 5))
        ],
        [1_200, 1_000, 900]
    );

    let create_ranger = |wisdom| {
        CharacterFixture::from_spec(&CharacterSpec {
            scores: [16, 10, wisdom, 16, 10, 10, 10].map(Some),
            ..build_spec("ranger", 1)
        })
    };
    assert_eq!([compute_gained_xp(&create_ranger(16)), compute_gained_xp(&create_ranger(15))], [1_100, 1_000]);
}

#[test]
fn xp_freezes_at_next_threshold_unless_training_off_or_level_capped() {
    let compute_award = |fixture: &CharacterFixture| {
        let award = fixture.view().build_award("", Xp::new(3_000)).unwrap();
        (award.gained.get(), award.lost.get())
    };
    let mut thief = CharacterFixture::new("thief", 1);
    assert_eq!(compute_award(&thief), (1_251, 1_749));
    thief.update_toggles(|switches| switches.training = false);
    assert_eq!(compute_award(&thief), (3_000, 0));
    assert_eq!(compute_award(&CharacterFixture::new("assassin", 15)), (3_000, 0));
}

#[test]
fn predefined_awards_yield_expected_xp() {
    let rules = Rules::built_in();
    let find_rule = |name: &str| rules.experience.awards.iter().find(|award| award.name == name).unwrap();
    for (name, input_amount, recipient_count, expected_xp) in [
        ("Creature defeated", 1_000, 3, 333),
        ("Most valuable player", 0, 2, 500),
        ("Most awesome death", 0, 1, 300),
        ("Most damage in one blow", 17, 1, 170),
        ("Three melee critical hits", 0, 1, 100),
        ("Three missile critical hits", 0, 1, 100),
        ("Critical hit suffered", 24, 1, 240),
        ("Wounds cured", 13, 1, 13),
        ("Heroic spell", 0, 1, 100),
        ("Ingenious use of an ability", 0, 1, 200),
        ("Treasure taken unnoticed", 104, 1, 40),
    ] {
        assert_eq!(
            compute_base_award(find_rule(name), input_amount, ShareFraction::from_count(recipient_count)),
            Ok(Xp::new(expected_xp)),
            "{name}"
        );
    }
    assert_error_contains(
        compute_base_award(find_rule("Critical hit suffered"), 25, ShareFraction::from_count(1)),
        "from 1 to 24",
    );
    assert_error_contains(
        compute_base_award(find_rule("Good idea"), 101, ShareFraction::from_count(1)),
        "from 10 to 100",
    );
    assert_error_contains(
        compute_base_award(find_rule("Saving the party"), 99, ShareFraction::from_count(1)),
        "from 100 to 500",
    );
    assert_eq!(CharacterFixture::new("paladin", 1).view().check_award(find_rule("Critical hit suffered")), Ok(()));
    assert_error_contains(
        CharacterFixture::new("mage", 1).view().check_award(find_rule("Heroic spell")),
        "cleric group",
    );
}

#[test]
fn company_starts_at_member_mean_and_honour_converges_monthly() {
    let mut party = create_fighter(10, 10);
    let other_members = [("thief", 4, 31), ("mage", 2, 20)].map(|(class, level_number, honour)| {
        CharacterFixture::from_spec(&CharacterSpec {
            honour: Some(Honour::new(honour)),
            ..build_spec(class, level_number)
        })
        .character()
        .clone()
    });
    party.apply_edit(Edit::Insert(other_members.into()));
    let member_ids = party.0.characters().iter().map(|character| character.id).collect();
    party.apply_edit(Edit::set_company(party.0.create_company("", member_ids)));
    assert_eq!(party.0.company_honour(), Some(build_honour_at_level(20, 2)));
    party.apply_edit(party.0.build_monthly_drift_edit().unwrap());
    assert_eq!(party.0.members().map(|member| member.state().honour.get()).collect::<Vec<_>>(), [11, 30, 20]);

    let extracted_roster = party.0.extract_subset(&[party.character().id].into());
    assert_eq!(CharacterFixture(extracted_roster).view().build_sheet(), party.view().build_sheet());
    assert_eq!(party.0.company_honour(), Some(build_honour_at_level(20, 2)));
}

#[test]
fn xp_penalty_ignores_bonus_and_clamps_at_level_threshold() {
    let mut thief = CharacterFixture::new("thief", 2);
    thief.update_character(|character| character.has_xp_talent = true);
    thief.award_xp(400);
    thief.award_xp(-100);
    assert_eq!(thief.state().xp.get(), 1_251 + 420 - 100);
    thief.award_xp(-5_000);
    assert_eq!((thief.state().xp.get(), thief.state().level), (1_251, make_level(2)));
}
