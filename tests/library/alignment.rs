//! Tests of alignment tallies, shifts, level losses and atonement.

use sagewright::character::entry::{PointsSource, PointsTarget};
use sagewright::character::{AtonementOptions, CharacterSpec, Entry};
use sagewright::dice::SeededRng;
use sagewright::rules::AlignmentDirection::{self, Chaotic, Evil, Good, Lawful};

use crate::support::*;

/// Records `count` acts in `direction`, and returns the resulting alignment code.
pub fn record_acts(fixture: &mut CharacterFixture, direction: AlignmentDirection, act_count: usize) -> String {
    for _ in 0..act_count {
        fixture.record_entry(|view| view.build_act(direction, "", None).map(Entry::Act));
    }
    fixture.state().alignment.code()
}

pub fn record_atonement(fixture: &mut CharacterFixture) {
    fixture.record_entry(|view| {
        view.build_atonement(&AtonementOptions { has_sacrifice_quest: true, ..AtonementOptions::default() })
            .map(Entry::Atonement)
    });
}

fn get_level_xp_and_honour(fixture: &CharacterFixture) -> [i64; 3] {
    [fixture.state().level.get(), fixture.state().xp.get(), fixture.state().honour.get()]
}

#[test]
fn fifteen_acts_shift_to_chaotic_evil_and_losses_are_atoned_in_order() {
    let mut thief = CharacterFixture::new("thief", 5);
    let original_sheet = thief.view().build_sheet();
    assert_eq!(record_acts(&mut thief, Evil, 4), "LG");
    assert_eq!((record_acts(&mut thief, Evil, 1), get_level_xp_and_honour(&thief)), ("LN".into(), [4, 5_001, 18]));
    assert_eq!(thief.view().build_sheet().chosen_studies.len(), 1);
    assert_eq!((record_acts(&mut thief, Evil, 5), get_level_xp_and_honour(&thief)), ("LE".into(), [3, 2_501, 9]));
    assert_eq!((record_acts(&mut thief, Chaotic, 5), get_level_xp_and_honour(&thief)), ("CE".into(), [2, 1_251, 4]));

    assert_error_contains(thief.view().build_atonement(&AtonementOptions::default()), "must return to Lawful Evil");
    for (direction, restored_level) in [(Lawful, 3), (Good, 4), (Good, 5)] {
        record_acts(&mut thief, direction, 5);
        assert_eq!(thief.view().sacrifice_cost().unwrap().get(), 10_000 * restored_level);
        record_atonement(&mut thief);
        assert_eq!(thief.state().level, make_level(restored_level));
    }
    assert_eq!(thief.view().build_sheet(), original_sheet);
}

#[test]
fn opposite_acts_cancel_and_tally_stops_at_extreme() {
    let mut cleric = CharacterFixture::new("cleric", 2);
    record_acts(&mut cleric, Evil, 3);
    record_acts(&mut cleric, Good, 9);
    assert_eq!(cleric.state().good_tally, 0);
    assert_eq!(record_acts(&mut cleric, Evil, 5), "LN");
}

#[test]
fn law_shift_stops_early_only_at_original_alignment_or_by_house_rule() {
    let mut neutral =
        CharacterFixture::from_spec(&CharacterSpec { alignment: Some("N".parse().unwrap()), ..build_spec("thief", 3) });
    assert_eq!([record_acts(&mut neutral, Chaotic, 5), record_acts(&mut neutral, Lawful, 5)], ["CN", "N"]);
    let mut stepwise = CharacterFixture::with_rules(
        parse_house_rules(r#"{"alignment": {"law_moves_one_step": true}}"#),
        &build_spec("thief", 3),
        1,
    );
    assert_eq!(record_acts(&mut stepwise, Chaotic, 5), "NG");
}

#[test]
fn shift_at_level_1_removes_only_xp_and_honour() {
    let mut fighter = CharacterFixture::new("fighter", 1);
    fighter.award_xp(700);
    let original_state = fighter.state().clone();
    record_acts(&mut fighter, Evil, 5);
    assert_eq!(get_level_xp_and_honour(&fighter), [1, 0, 6]);
    assert_eq!(
        (&fighter.state().studies, fighter.state().hit_points),
        (&original_state.studies, original_state.hit_points)
    );
}

#[test]
fn atonement_does_not_restore_regained_level() {
    let mut thief = CharacterFixture::new("thief", 4);
    record_acts(&mut thief, Evil, 5);
    thief.grant_level(&mut SeededRng::from_seed(9));
    let studies = thief.state().studies.clone();
    record_acts(&mut thief, Good, 5);
    record_atonement(&mut thief);
    assert_eq!((get_level_xp_and_honour(&thief), &thief.state().studies), ([4, 5_001 + 2_500, 30 + 3], &studies));
}

#[test]
fn atonement_deducts_sacrifice_from_purse() {
    let mut thief = CharacterFixture::new("thief", 2);
    record_acts(&mut thief, Evil, 5);
    record_acts(&mut thief, Good, 5);
    assert_error_contains(thief.view().build_atonement(&AtonementOptions::default()), "costs 20,000 gp");
    thief.add_gold(20_005);
    thief.record_entry(|view| view.build_atonement(&AtonementOptions::default()).map(Entry::Atonement));
    assert_eq!(thief.state().purse.to_gold().get(), 5);
}

#[test]
fn losing_paper_level_deducts_mean_rolls() {
    let mut olivia = CharacterFixture::create_olivia();
    let original_sheet = olivia.view().build_sheet();
    record_acts(&mut olivia, Evil, 5);
    assert_eq!(["Forgery", "Chicanery", "Burglary"].map(|name| olivia.get_points(name)), [32 - 6, 13 - 3, 0]);
    record_acts(&mut olivia, Good, 5);
    record_atonement(&mut olivia);
    assert_eq!(olivia.view().build_sheet(), original_sheet);
}

#[test]
fn atonement_restores_at_most_lost_points() {
    let mut thief = CharacterFixture::from_spec(&with_choices(build_spec("thief", 3), &["Fraud"], &["Forgery"]));
    let delta = -thief.state().points(&parse_study("Forgery"));
    thief.record_entry(|view| {
        view.build_points_entry(PointsTarget::Study(parse_study("Forgery")), delta, PointsSource::Correction, "", false)
    });
    record_acts(&mut thief, Evil, 5);
    record_acts(&mut thief, Good, 5);
    record_atonement(&mut thief);
    assert_eq!((thief.state().level, thief.get_points("Forgery")), (make_level(3), 0));
}
