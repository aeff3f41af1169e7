//! Tests of character knowledge: dice, choices, single abilities and subjects.

use proptest::prelude::*;
use sagewright::base::{Points, Xp};
use sagewright::character::entry::{LevelGain, PointsSource, PointsTarget};
use sagewright::character::{CharacterSpec, Entry, LevelUpRequest, Membership, Subject, compute_starting_honour_terms};
use sagewright::dice::{RollKind, SeededRng};
use sagewright::format;
use sagewright::rules::{Rules, Score, Scores, Status};

use crate::support::*;

fn get_level_gains(fixture: &CharacterFixture) -> impl Iterator<Item = &LevelGain> {
    fixture.state().level_records.iter().map(|record| &*record.gain)
}

fn find_die_at_level(fixture: &CharacterFixture, level_number: i64, name: &str) -> Option<String> {
    get_level_gains(fixture)
        .find(|gain| gain.level == make_level(level_number))?
        .knowledge
        .get(name)
        .map(|roll| roll.dice().to_string())
}

#[test]
fn chosen_study_uses_new_die_immediately() {
    let mut olivia = CharacterFixture::create_olivia();
    let fraud = ["Forgery", "Chicanery", "Double-dealing"];
    let statuses = fraud.map(|name| olivia.view().get_status(&parse_study(name)));
    assert_eq!(statuses, [Status::Authority, Status::Amateur, Status::Amateur]);

    assert_error_contains(
        olivia.view().roll_level_up(&LevelUpRequest::default(), &mut SeededRng::from_seed(1)),
        "Choose a study",
    );
    let request = LevelUpRequest { choices: build_choices(5, None, Some("Chicanery")), ..LevelUpRequest::default() };
    olivia.level_up(&request, &mut stub_dice(|roll| fraud.contains(&roll.name).then_some(7)));
    assert_eq!(fraud.map(|name| find_die_at_level(&olivia, 5, name).unwrap()), ["d12", "d12", "d8−1"]);
    assert_eq!(fraud.map(|name| olivia.get_points(name)), [39, 20, 17]);
    assert_eq!(find_die_at_level(&olivia, 5, "Burglary").unwrap(), "d4−1");
}

#[test]
fn statuses_start_at_thresholds() {
    let thresholds = Rules::built_in().knowledge.thresholds;
    let pips =
        [0, 9, 10, 29, 30, 59, 60, 99, 100, 999].map(|points| thresholds.get_status(Points::new(points)).pip_count());
    assert_eq!(pips, [0, 0, 1, 1, 2, 2, 3, 3, 4, 4]);
}

#[test]
fn only_player_first_study_gets_flat_points() {
    let thief = with_choices(build_spec("thief", 5), &["Fraud"], &["Forgery", "Chicanery"]);
    let (player_character, npc) =
        (CharacterFixture::from_spec(&thief), CharacterFixture::from_spec(&CharacterSpec { is_npc: true, ..thief }));
    assert_eq!(
        [1, 2].map(|level_number| find_die_at_level(&player_character, level_number, "Forgery").unwrap()),
        ["12", "d12"]
    );
    assert_eq!(
        [4, 5].map(|level_number| find_die_at_level(&player_character, level_number, "Chicanery").unwrap()),
        ["d8−1", "d12"]
    );
    assert_eq!(find_die_at_level(&npc, 1, "Forgery").unwrap(), "d12");
}

#[test]
fn druid_field_uses_smaller_die_in_multiclass() {
    let multiclass = CharacterFixture::from_spec(&with_choices(
        build_spec("druid/thief", 7),
        &["Animal Life", "Fraud"],
        &["Birds", "Golems"],
    ));
    assert_eq!(["Mammals", "Forgery"].map(|name| find_die_at_level(&multiclass, 7, name).unwrap()), ["d6−1", "d8−1"]);
}

#[test]
fn bard_gains_only_in_chosen_general_and_dabbled_studies() {
    let (rules, bard) =
        (Rules::built_in(), CharacterFixture::from_spec(&with_choices(build_spec("bard", 26), &["Music"], &[])));
    let first_gain = get_level_gains(&bard).next().unwrap();
    let open_studies = ["Music", "Art World", "Salon"].into_iter().flat_map(|field| &rules.fields[field].studies);
    let expected: std::collections::BTreeSet<_> = open_studies.chain(&first_gain.dabbled).collect();
    assert_eq!(first_gain.dabbled.len(), 3);
    assert!(first_gain.knowledge.keys().eq(expected));
    let field_levels: Vec<i64> =
        get_level_gains(&bard).filter(|gain| gain.field.is_some()).map(|gain| gain.level.get()).collect();
    assert_eq!(field_levels, [1, 7, 13, 19, 25]);
    assert_error_contains(bard.view().next_level(), "maximum level");
}

#[test]
fn level_13_has_four_studies_and_three_fields() {
    let sheet = CharacterFixture::new("mage", 13).view().build_sheet();
    assert_eq!((sheet.chosen_studies.len(), sheet.chosen_fields.len()), (4, 3));
}

#[test]
fn shared_study_has_one_total_and_best_die() {
    let multiclass =
        CharacterFixture::from_spec(&with_choices(build_spec("fighter/thief", 1), &["Training"], &["Athletics"]));
    assert_eq!(multiclass.view().build_sheet().studies.len(), 34);
    assert_eq!(find_die_at_level(&multiclass, 1, "Empowerment").unwrap(), "d8−1");
}

#[test]
fn multiclass_sums_xp_thresholds_and_has_no_class_bonus() {
    let multiclass =
        CharacterFixture::from_spec(&CharacterSpec { scores: [Some(18); 7], ..build_spec("cleric/fighter", 1) });
    assert_eq!(
        [2, 3, 4].map(|level_number| multiclass.view().class_rules.xp_threshold(make_level(level_number)).get()),
        [3_501, 7_001, 14_001]
    );
    assert_eq!(multiclass.view().xp_bonus_percent(), 0);
    assert_eq!(CharacterFixture::new("fighter/assassin", 1).view().class_rules.max_level(), make_level(15));
}

#[test]
fn hit_points_are_at_least_one_per_die_and_averaged_over_classes() {
    let compute_gain = |classes: &str, level_number: i64, constitution: i64, face: fn(&str) -> i64| {
        let mut scores = [Some(10); 7];
        scores[4] = Some(constitution);
        let mut fixture = CharacterFixture::from_spec(&CharacterSpec { scores, ..build_spec(classes, level_number) });
        let initial_hit_points = fixture.state().hit_points;
        fixture.level_up(
            &LevelUpRequest::default(),
            &mut stub_dice(|roll| (roll.kind == RollKind::HitPoints).then(|| face(roll.name))),
        );
        (fixture.state().hit_points - initial_hit_points).get()
    };
    assert_eq!(compute_gain("thief", 1, 16, |_| 4), 4 + 3);
    assert_eq!(compute_gain("thief", 1, 3, |_| 2), 1);
    assert_eq!(compute_gain("thief", 10, 16, |_| 6), 2);
    assert_eq!(compute_gain("fighter/thief", 1, 10, |class| if class == "thief" { 2 } else { 9 }), 5);
}

#[test]
fn higher_starting_level_has_minimum_xp_and_midpoint_honour() {
    let thief = CharacterFixture::from_spec(&CharacterSpec { honour: None, ..build_spec("thief", 4) });
    // At level 4, the average band spans 15 to 40.
    assert_eq!((thief.state().xp, thief.state().honour.get()), (Xp::new(5_001), 27));
}

#[test]
fn starting_honour_is_rounded_mean_plus_charisma_modifier() {
    let scores = Scores([12, 12, 12, 12, 12, 16, 12].map(|integer| Score::new_clamped(integer, 0)));
    let terms = compute_starting_honour_terms(&Rules::built_in(), &scores, make_level(1));
    assert_eq!(terms.iter().map(|term| term.amount).collect::<Vec<_>>(), [13, 5]);
}

#[test]
fn study_unlocks_all_abilities_but_single_ability_does_not() {
    let riding = parse_study("Horseback Riding");
    let rask = CharacterFixture::from_paper(&build_spec("fighter", 3), &[("Horseback Riding", 23)]);
    let row = rask.view().build_study_row(&riding);
    assert_eq!((row.points.get(), row.abilities.len()), (23, 4));

    let teach_ability = |fixture: &mut CharacterFixture, points: i64| {
        let target = PointsTarget::Ability("Horse Handling I".parse().unwrap());
        fixture.record_entry(|view| {
            view.build_points_entry(target, Points::new(points), PointsSource::Progenitor, "", false)
        });
        fixture.view().build_ability_rows().iter().map(|row| row.points.get()).collect::<Vec<_>>()
    };
    let mut jared = CharacterFixture::from_paper(&build_spec("fighter", 3), &[]);
    assert_eq!(teach_ability(&mut jared, 23), [23]);
    assert_eq!(jared.view().iter_unlocked_abilities(&riding).count(), 0);
    assert_eq!(teach_ability(&mut rask.clone(), 11), [23], "the higher value takes precedence");
}

#[test]
fn amateur_burglary_unlocks_five_abilities() {
    let count_unlocked = |points| {
        CharacterFixture::from_paper(&build_spec("thief", 4), &[("Burglary", points)])
            .view()
            .iter_unlocked_abilities(&parse_study("Burglary"))
            .count()
    };
    assert_eq!([count_unlocked(9), count_unlocked(10)], [0, 5]);
}

#[test]
fn non_levelled_character_has_only_single_abilities() {
    let commoner = CharacterFixture::new("non-levelled", 0);
    let sheet = commoner.view().build_sheet();
    assert_eq!((sheet.thac0, sheet.studies.len(), sheet.honour_band), (21, 0, None));
    assert!((1..=6).contains(&sheet.hit_points.get()) && (1..=3).contains(&sheet.single_abilities.len()));
    assert!(sheet.single_abilities.iter().all(|ability| (10..=29).contains(&ability.points.get())));
    assert_error_contains(commoner.view().build_award("", Xp::new(5)), "non-levelled");
}

#[test]
fn instruction_warns_above_limits_and_allows_off_class_study() {
    let (mut olivia, birds) = (CharacterFixture::create_olivia(), PointsTarget::Study(parse_study("Birds")));
    let count_warnings = |points, teacher_points| {
        olivia.view().get_instruction_warnings(&birds, Points::new(points), Some(Points::new(teacher_points))).len()
    };
    assert_eq!(
        [count_warnings(12, 36), count_warnings(12, 35), count_warnings(13, 39), count_warnings(13, 1)],
        [0, 1, 1, 2]
    );
    olivia.record_entry(|view| view.build_points_entry(birds, Points::new(13), PointsSource::Instruction, "", false));
    olivia.grant_level(&mut SeededRng::from_seed(1));
    let row = olivia.view().build_study_row(&parse_study("Birds"));
    assert_eq!((row.points.get(), row.membership), (13, Membership::Outside));
}

#[test]
fn subjects_divide_study_points_and_report_remainder() {
    let cleric = CharacterFixture::from_paper(&build_spec("cleric", 6), &[("History", 35)]);
    let asia = Subject { name: "Ancient Asia".to_owned(), points: Points::new(12), ..Subject::default() };
    let (rows, remainder) = cleric.view().allocate_subject_points(&parse_study("History"), &[asia]);
    assert_eq!((rows[0].status, remainder), (Status::Amateur, Some(Points::new(23))));
}

#[test]
fn total_outside_dice_range_warns() {
    let (rules, thief) = (Rules::built_in(), with_choices(build_spec("thief", 4), &["Fraud"], &["Forgery"]));
    let blueprint = thief
        .build_blueprint(sagewright::roster::Roster::default().table_rules(), &mut SeededRng::from_seed(1))
        .unwrap();
    let has_warning = |points| {
        !blueprint.get_total_warnings(&rules, &[(parse_study("Forgery"), Points::new(points))].into()).is_empty()
    };
    assert_eq!([14, 15, 48, 49].map(has_warning), [true, false, false, true]);
}

/// Returns the expected die, computed only from the class and field tables.
fn compute_expected_die(
    rules: &Rules,
    class: &str,
    gains: &[&LevelGain],
    name: &str,
    is_npc: bool,
) -> Option<&'static str> {
    let contains_study = |field: &str| rules.fields[field].studies.iter().any(|study_name| **study_name == *name);
    let excludes_study = |field: &str| {
        rules.classes[class]
            .excluded_studies
            .get(field)
            .is_some_and(|study_name| study_name.iter().any(|study_name| **study_name == *name))
    };
    if gains.iter().any(|gain| gain.study.as_deref() == Some(name)) {
        Some(if gains.len() == 1 && !is_npc { "12" } else { "d12" })
    } else if gains
        .iter()
        .filter_map(|gain| gain.field.as_deref())
        .any(|field| contains_study(field) && !excludes_study(field))
    {
        Some(if class == "druid" { "d6−1" } else { "d8−1" })
    } else {
        let is_dabbled = gains[0].dabbled.iter().any(|study_name| **study_name == *name);
        (class != "bard" || is_dabbled || contains_study("Art World") || contains_study("Salon")).then_some("d4−1")
    }
}

proptest! {
    #![proptest_config(build_proptest_config(6))]

    #[test]
    fn every_class_and_level_rolls_expected_dice_and_round_trips(seed: u64, is_npc: bool) {
        let rules = Rules::built_in();
        for (class, class_definition) in &rules.classes {
            let fixture = CharacterFixture::with_rules(rules.clone(), &CharacterSpec { is_npc, ..build_spec(class, class_definition.xp_by_level.len() as i64) }, seed);
            let gains: Vec<&LevelGain> = get_level_gains(&fixture).collect();
            for (index, gain) in gains.iter().enumerate() {
                let (level_number, prior_field_count) = (index + 1, gains[..index].iter().filter(|element| element.field.is_some()).count());
                let is_field_level = [1, 7, 13, 19].contains(&level_number) || level_number == 25 && **class == *"bard";
                prop_assert_eq!(gain.field.is_some(), is_field_level && prior_field_count < class_definition.fields.len());
                prop_assert_eq!(gain.study.is_some(), level_number % 4 == 1);
                for name in fixture.view().class_rules.curriculum.studies() {
                    let roll = gain.knowledge.get(name);
                    let die = roll.map(|roll| roll.dice().to_string());
                    prop_assert_eq!(die.as_deref(), compute_expected_die(&rules, class, &gains[..=index], name, is_npc));
                    prop_assert!(roll.is_none_or(|roll| roll.dice().face_range().contains(&roll.face())));
                }
            }
            for (name, points) in fixture.state().studies.iter() {
                let roll_sum: i64 = gains.iter().filter_map(|gain| gain.knowledge.get(name)).map(|roll| roll.value()).sum();
                prop_assert_eq!(points.get(), roll_sum);
            }
            prop_assert!(fixture.character().journal.entries()[1..].iter().all(|element| matches!(element, Entry::Level(_))));
            prop_assert_eq!(&format::from_bytes(&format::to_bytes(&fixture.0).unwrap()).unwrap(), &fixture.0);
        }
    }
}
