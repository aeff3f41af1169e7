//! The rolls made during play. Each expected value is calculated from the faces that the roll reports.

use sagewright::character::{CharacterRoller, CharacterSpec, FoeSize, Gear, RollReport};
use sagewright::dice::{DiceExpression, SeededRng};
use sagewright::rules::{Ability, Rules};

use crate::support::*;

/// Makes the same roll 200 times with `modifier`. Returns each report with the sum of its faces.
fn repeat_roll(
    fixture: &CharacterFixture,
    modifier: i64,
    make_roll: impl Fn(CharacterRoller<'_>) -> RollReport,
) -> Vec<(i64, RollReport)> {
    let (view, mut rng) = (fixture.view(), SeededRng::from_seed(7));
    let reports = (0..200).map(|_| make_roll(CharacterRoller::new(&view, &mut rng, modifier)));
    reports.map(|report| (report.faces.iter().map(|die| i64::from(die.face)).sum(), report)).collect()
}

fn create_fighter(weapon: &str) -> CharacterFixture {
    let gear = vec![Gear::from_input(&Rules::built_in(), weapon, None)];
    CharacterFixture::from_spec(&CharacterSpec { gear, ..build_spec("fighter", 1) })
}

#[test]
fn attack_reports_lowest_ac_hit() {
    let fighter = CharacterFixture::new("fighter", 1);
    let attack = &fighter.view().compute_attacks()[0];
    for (face, report) in repeat_roll(&fighter, 2, |roller| roller.roll_attack(attack)) {
        // THAC0 is 20.
        let outcome = if face < 8 { "misses".to_owned() } else { format!("hits AC {}", 18 - face).replace('-', "−") };
        assert_eq!(report.verdict, format!("Fist or kick {outcome}"));
    }
}

#[test]
fn damage_is_at_least_1() {
    let fighter = create_fighter("long sword");
    let attack = &fighter.view().compute_attacks()[0];
    for (face, report) in repeat_roll(&fighter, -4, |roller| roller.roll_damage(attack, FoeSize::Ordinary)) {
        assert_eq!(report.total, (face - 4).max(1));
    }
}

#[test]
fn large_foe_selects_other_damage_dice() {
    let fighter = create_fighter("long sword");
    let attack = &fighter.view().compute_attacks()[0];
    assert_eq!(repeat_roll(&fighter, 0, |roller| roller.roll_damage(attack, FoeSize::Large))[0].1.faces[0].sides, 12);
}

#[test]
fn thrown_melee_weapon_is_used_up_only_if_it_is_an_ordinary_spare() {
    for (weapon, count, expected) in
        [("long bow", 1, true), ("dart", 1, true), ("javelin", 3, true), ("dagger", 1, false), ("dagger +1", 2, false)]
    {
        let gear = vec![Gear { count, ..Gear::from_input(&Rules::built_in(), weapon, None) }];
        let fighter = CharacterFixture::from_spec(&CharacterSpec { gear, ..build_spec("fighter", 1) });
        let attacks = fighter.view().compute_attacks();
        assert_eq!(attacks.iter().any(|attack| attack.get_spent_ammunition().is_some()), expected, "{weapon}");
    }
}

#[test]
fn save_succeeds_at_or_over_target() {
    let fighter = CharacterFixture::new("fighter", 1);
    let poison_save = &fighter.view().saves()[0];
    for (face, report) in repeat_roll(&fighter, 1, |roller| roller.roll_save(poison_save)) {
        assert_eq!(report.verdict == "Poison: saved", face + 1 >= 15);
    }
}

#[test]
fn ability_check_passes_at_or_under_score_plus_modifier() {
    let fighter = CharacterFixture::new("fighter", 1);
    for (face, report) in repeat_roll(&fighter, 2, |roller| roller.roll_ability_check(Ability::Wisdom)) {
        assert_eq!(report.verdict == "Wisdom: passed", face <= 12);
    }
}

#[test]
fn side_is_surprised_on_1_or_2_and_ranger_only_on_1() {
    for (class, threshold) in [("fighter", 2), ("ranger", 1)] {
        for (face, report) in repeat_roll(&CharacterFixture::new(class, 1), 0, |roller| roller.roll_surprise()) {
            assert_eq!(report.verdict.starts_with(&format!("Surprised for {face} segment")), face <= threshold);
        }
    }
}

#[test]
fn initiative_covers_every_face_of_d6() {
    let reports = repeat_roll(&CharacterFixture::new("fighter", 1), 0, |roller| roller.roll_initiative());
    let totals: std::collections::BTreeSet<i64> = reports.iter().map(|(_, report)| report.total).collect();
    assert_eq!(Vec::from_iter(totals), [1, 2, 3, 4, 5, 6]);
}

#[test]
fn expression_adds_and_subtracts_terms() {
    let expression: DiceExpression = " 3D1 + 10 − 2d1 ".parse().unwrap();
    let reports = repeat_roll(&CharacterFixture::new("fighter", 1), 1, |roller| roller.roll_expression(&expression));
    assert_eq!(reports[0].1.total, 3 + 10 - 2 + 1);
}

#[test]
fn invalid_expression_is_rejected_with_its_cause() {
    for (input, expected) in [
        ("2d6+", "after it"),
        ("7", "at least one die"),
        ("60d6+60d6", "100 dice"),
        ("fire", "not valid dice notation"),
    ] {
        assert_error_contains(input.parse::<DiceExpression>(), expected);
    }
}
