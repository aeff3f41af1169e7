//! Tests of knowledge areas, and of test odds against a brute-force reference.

use sagewright::base::{Progress, Result};
use sagewright::character::{Area, AreaBonuses, AreaTest, Solver};
use sagewright::dice::Probability;
use sagewright::rules::{Attribute, Rules};

use crate::support::*;

fn build_area_test(
    pool: i64,
    required_successes: i64,
    rerolls: i64,
    modifiers: i64,
    is_favoured: bool,
) -> Result<AreaTest> {
    AreaTest::new(&Rules::built_in().areas, pool, required_successes, rerolls, modifiers, is_favoured)
}

fn compute_pass_probability(test: Result<AreaTest>) -> Result<Probability> {
    Solver::new(test?, &Progress::default()).compute_pass_probability()
}

#[test]
fn example_probabilities_are_exact() {
    for (pool, required_successes, bonus_count, expected) in [(3, 1, 1, 0.7599), (3, 1, 0, 0.488), (3, 2, 1, 0.316)] {
        let actual =
            compute_pass_probability(build_area_test(pool, required_successes, bonus_count, bonus_count, false))
                .unwrap()
                .get();
        assert!((actual - expected).abs() < 1e-12, "expected {expected}, got {actual}");
    }
}

#[test]
fn solver_rerolls_lowest_die_and_modifies_highest() {
    let (test, progress) = (build_area_test(3, 1, 1, 1, false).unwrap(), Progress::default());
    assert_eq!(Solver::new(test, &progress).find_best_rerolls(&[1, 3, 5]), Ok(vec![0]));
    assert_eq!(test.find_best_modifiers(&[8, 3, 5]), Some(vec![1, 0, 0]));
    assert_eq!(test.find_best_modifiers(&[7, 3, 5]), None);
}

#[test]
fn ranks_grant_rerolls_and_other_areas_grant_modifiers() {
    let mut hunter = CharacterFixture::new("ranger", 1).character().clone();
    for name in ["Woodland flora & fauna", "Land-based fauna", "land based  FAUNA"] {
        Area::add_rank(&mut hunter.areas, name, "", None).unwrap();
    }
    assert_eq!(
        hunter.compute_area_bonuses(&[0, 1], None),
        AreaBonuses { lead_index: Some(1), reroll_count: 2, modifier_count: 1 }
    );
    assert_eq!(
        hunter.compute_area_bonuses(&[0, 1], Some(0)),
        AreaBonuses { lead_index: Some(0), reroll_count: 1, modifier_count: 1 }
    );
}

#[test]
fn secondary_test_requires_bracketed_area() {
    let mut areas = Vec::new();
    for preset in &Rules::built_in().areas.presets {
        Area::add_rank(&mut areas, &preset.name, &preset.origin, preset.bracket).unwrap();
    }
    let check_applies =
        |name: &str, attribute| areas.iter().find(|area| area.name == name).unwrap().check_applicable(attribute);
    assert_error_contains(check_applies("Combat tactics", Attribute::HandToHand), "not bracketed for H2H");
    assert_error_contains(check_applies("Summoning", Attribute::HandToHand), "bracketed for MANI");
    assert_eq!(check_applies("Scimitar mastery", Attribute::HandToHand), Ok(()));
    assert_eq!(check_applies("Combat tactics", Attribute::Cognition), Ok(()));
}

#[test]
fn large_test_is_solved_or_rejected_at_limit() {
    assert_eq!(compute_pass_probability(build_area_test(2, 3, 2, 50, false)), Ok(Probability::IMPOSSIBLE));
    assert_eq!(compute_pass_probability(build_area_test(20, 40, 0, 999_999, true)), Ok(Probability::CERTAIN));
    assert_error_contains(compute_pass_probability(build_area_test(21, 1, 0, 0, false)), "maximum is 20 dice");
    assert_error_contains(compute_pass_probability(build_area_test(20, 38, 19, 80, true)), "size is 20 modifiers");
}

/// Returns the maximum number of successes over every allocation of `modifiers`.
fn compute_max_successes(faces: &[u32], modifiers: u32, is_favoured: bool) -> u32 {
    let [first_face, remaining_faces @ ..] = faces else { return 0 };
    let count_successes = |total: u32| u32::from(total >= 9) + u32::from(is_favoured && total >= 10);
    (0..=modifiers)
        .map(|spent_modifiers| {
            count_successes(first_face + spent_modifiers)
                + compute_max_successes(remaining_faces, modifiers - spent_modifiers, is_favoured)
        })
        .max()
        .unwrap()
}

#[test]
fn odds_match_brute_force() {
    for (pool, modifiers, is_favoured) in
        (1..=3u32).flat_map(|pool| (0..8).map(move |case_index| (pool, case_index / 2, case_index % 2 == 1)))
    {
        // Encode each roll as an integer with one decimal digit per die.
        let roll_count = 10usize.pow(pool);
        let digit_at = |roll: usize, die: u32| roll / 10usize.pow(die) % 10;
        let decode_faces = |roll| (0..pool).map(|die| digit_at(roll, die) as u32 + 1).collect::<Vec<_>>();
        let successes: Vec<u32> =
            (0..roll_count).map(|roll| compute_max_successes(&decode_faces(roll), modifiers, is_favoured)).collect();
        for (required_successes, rerolls) in
            (1..=4).flat_map(|required_successes| (0..=pool).map(move |rerolls| (required_successes, rerolls)))
        {
            let mut best_probabilities = vec![0.0f64; roll_count];
            for reroll_mask in (0..1u32 << pool).filter(|mask| mask.count_ones() <= rerolls) {
                let retained_dice = || (0..pool).filter(|die| reroll_mask & 1 << die == 0);
                let encode_retained =
                    |roll| retained_dice().map(|die| digit_at(roll, die) * 10usize.pow(die)).sum::<usize>();
                let mut pass_counts = vec![0.0; roll_count];
                (0..roll_count)
                    .filter(|roll| successes[*roll] >= required_successes)
                    .for_each(|roll| pass_counts[encode_retained(roll)] += 1.0);
                let outcome_count = 10f64.powi(reroll_mask.count_ones() as i32);
                (0..roll_count).for_each(|roll| {
                    best_probabilities[roll] =
                        best_probabilities[roll].max(pass_counts[encode_retained(roll)] / outcome_count);
                });
            }
            let expected = best_probabilities.iter().sum::<f64>() / roll_count as f64;
            let test =
                build_area_test(pool.into(), required_successes.into(), rerolls.into(), modifiers.into(), is_favoured);
            assert!((compute_pass_probability(test.clone()).unwrap().get() - expected).abs() < 1e-12, "{test:?}");
        }
    }
}
