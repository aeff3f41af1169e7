//! Tests of exact forecasts, and of the planner against exhaustive search.

use std::collections::BTreeMap;

use proptest::prelude::*;
use sagewright::base::{Level, StudyName};
use sagewright::character::{Forecaster, Goal};
use sagewright::dice::{Probability, SeededRng};
use sagewright::rules::{Choices, LevelChoices, Rules, Status};

use crate::support::*;

fn format_probability(
    fixture: &CharacterFixture,
    name: &str,
    status: Status,
    target_level: i64,
    plan: &[LevelChoices],
) -> String {
    let (view, plan) = (fixture.view(), plan.iter().cloned().collect());
    let forecast = view.forecaster().forecast_study(
        &parse_study(name),
        &view.forecaster().merge_plan(&plan),
        make_level(target_level),
    );
    format!("{:.6}", forecast.compute_probability(status, make_level(target_level)).get())
}

#[test]
fn first_study_probabilities_are_exact() {
    let thief = CharacterFixture::from_spec(&with_choices(build_spec("thief", 1), &["Fraud"], &["Forgery"]));
    assert_eq!(format_probability(&thief, "Forgery", Status::Authority, 4, &[]), "0.623843");
    assert_eq!(format_probability(&thief, "Forgery", Status::Expert, 9, &[]), "0.674659");
    assert_eq!(format_probability(&thief, "Forgery", Status::Sage, 15, &[]), "0.605708");
}

#[test]
fn forecast_depends_on_plan() {
    let plan = [build_choices(5, None, Some("Chicanery"))];
    assert_eq!(
        format_probability(&CharacterFixture::create_olivia(), "Chicanery", Status::Authority, 7, &plan),
        "0.682870"
    );
    assert_eq!(
        format_probability(&CharacterFixture::create_olivia(), "Chicanery", Status::Authority, 7, &[]),
        "0.068359"
    );
}

#[test]
fn invalid_plan_reports_reason() {
    let olivia = CharacterFixture::create_olivia();
    let parse_plan = |target_level, name: &str| {
        olivia.view().forecaster().parse_plan(&[(make_level(target_level), name.to_owned())])
    };
    assert_error_contains(parse_plan(5, "Burglary"), "its field, Theft, has not been chosen");
    assert_error_contains(parse_plan(6, "Chicanery"), "A study cannot be chosen at level 6");
    assert_error_contains(parse_plan(3, "Chicanery"), "already reached");
    assert_error_contains(parse_plan(7, "Skulldugery"), "Did you mean “Skulduggery”?");
}

#[test]
fn unreachable_goal_reports_reason() {
    let goal = Goal { study: parse_study("Burglary"), status: Status::Expert, level: make_level(9) };
    // Two levels of d4−1, two of d8−1 and one of d12.
    assert_error_contains(
        CharacterFixture::create_olivia().view().forecaster().find_best_plan(&[goal]),
        "requires 60 points, and the maximum possible is 32",
    );
}

/// Appends to `plans` every valid sequence of choices from `first_level` to `last_level`.
fn enumerate_plans(
    forecaster: Forecaster<'_>,
    choices: Choices,
    first_level: Level,
    last_level: Level,
    plans: &mut Vec<Choices>,
) {
    if first_level > last_level {
        return plans.push(choices);
    }
    let curriculum = &forecaster.class_rules.curriculum;
    let fields = curriculum.fields.iter().map(|field| Some(field.name.clone())).chain([None]);
    for field in fields.filter(|field| field.is_none() || curriculum.is_choice_level(first_level)) {
        for study in
            curriculum.studies().cloned().map(Some).filter(|_| curriculum.is_choice_level(first_level)).chain([None])
        {
            let level_choices = LevelChoices { field: field.clone(), study, ..LevelChoices::new(first_level) };
            if curriculum.validate_complete(&level_choices, &choices).is_ok() {
                enumerate_plans(forecaster, choices.with_level(level_choices), first_level.next(), last_level, plans);
            }
        }
    }
}

/// Returns the probability of meeting all `goals`, by propagating each total's distribution level by level and
/// discarding totals that miss a goal.
fn compute_joint_probability(forecaster: Forecaster<'_>, choices: &Choices, goals: &[Goal]) -> f64 {
    let studies: std::collections::BTreeSet<&StudyName> = goals.iter().map(|goal| &goal.study).collect();
    let compute_study_probability = |name: &&StudyName| {
        let mut totals = BTreeMap::from([(forecaster.points(name).get(), 1.0)]);
        for current_level in forecaster.level().iter_up_to(goals.iter().map(|goal| goal.level).max().unwrap()) {
            let die = forecaster.get_die(name, current_level, &choices.filter_up_to(current_level)).unwrap();
            for (total, probability) in std::mem::take(&mut totals) {
                for gain in die.min_roll().value()..=die.max_roll().value() {
                    *totals.entry(total + gain).or_default() += probability / f64::from(die.sides());
                }
            }
            for goal in goals.iter().filter(|goal| goal.study == **name && goal.level == current_level) {
                totals.retain(|total, _| *total >= forecaster.rules.knowledge.thresholds.min_points(goal.status).get());
            }
        }
        totals.values().sum::<f64>()
    };
    studies.iter().map(compute_study_probability).product()
}

proptest! {
    #![proptest_config(build_proptest_config(40))]

    #[test]
    fn planner_matches_exhaustive_search(seed: u64, goal_count in 1..=3usize, has_custom_dice: bool) {
        let rng = &mut SeededRng::from_seed(seed);
        // With the custom dice, choosing a study can lower its gain.
        let rules = if has_custom_dice { parse_house_rules(r#"{"knowledge": {"chosen_die": "d2+2"}}"#) } else { Rules::built_in() };
        let class = rng.choose(&["thief", "druid", "monk"]).unwrap();
        let fixture = CharacterFixture::with_rules(rules, &build_spec(class, 4), seed);
        let view = fixture.view();
        let (forecaster, studies) = (view.forecaster(), view.class_rules.curriculum.studies().collect::<Vec<_>>());
        let mut generate_goal = || Goal {
            study: (*rng.choose(&studies).unwrap()).clone(),
            status: *rng.choose(&[Status::Amateur, Status::Authority]).unwrap(),
            level: make_level(8 + rng.next_index(5) as i64),
        };
        let goals: Vec<Goal> = (0..goal_count).map(|_| generate_goal()).collect();
        let mut plans = Vec::new();
        enumerate_plans(forecaster, forecaster.current_choices(), make_level(5), make_level(12), &mut plans);
        let best_probability = plans.iter().map(|plan| compute_joint_probability(forecaster, plan, &goals)).fold(0.0, f64::max);

        let proposal = forecaster.find_best_plan(&goals);
        let reported_probability = proposal.as_ref().map_or(Probability::IMPOSSIBLE, |proposal| proposal.probability).get();
        prop_assert!((reported_probability - best_probability).abs() <= 1e-9 * best_probability, "reported {reported_probability}, expected {best_probability} for {goals:?}");
        if let Ok(proposal) = proposal {
            let actual = compute_joint_probability(forecaster, &forecaster.merge_plan(&proposal.plan), &goals);
            prop_assert!((actual - best_probability).abs() <= 1e-9 * best_probability);
        }
    }
}
