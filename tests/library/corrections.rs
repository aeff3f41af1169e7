//! Tests of corrections to earlier journal entries.

use sagewright::base::{Money, Points, Result};
use sagewright::character::{CharacterView, Entry, EntryEdit, Journal, LevelUpRequest, SchoolRequest};
use sagewright::dice::{DiceTray, RollKind, SeededRng};
use sagewright::format;
use sagewright::roster::Correction;
use sagewright::rules::{Ability, AlignmentDirection, Score};

use crate::alignment::record_acts;
use crate::support::*;
use crate::training::{build_course, create_tusker, stub_course_dice};

fn rewrite_journal(fixture: &mut CharacterFixture, build_journal: impl FnOnce(&CharacterView<'_>) -> Result<Journal>) {
    let journal = build_journal(&fixture.view()).unwrap();
    fixture.update_character(|character| character.journal = journal);
}

fn create_thief() -> CharacterFixture {
    CharacterFixture::from_spec(&with_choices(build_spec("thief", 6), &["Fraud"], &["Forgery", "Chicanery"]))
}

/// Returns Tusker after two weeks of dancing courses: 10 + 7, then 7 more.
fn create_dancer() -> CharacterFixture {
    let mut tusker = create_tusker();
    let request = SchoolRequest { courses: vec![build_course("Ballroom Dancing")], ..SchoolRequest::default() };
    for _ in 0..2 {
        tusker.record_entry(|view| view.build_school_entry(&request, &mut stub_course_dice(1)).map(Entry::School));
    }
    assert_eq!(tusker.get_skill("Ballroom Dancing"), Some(24));
    tusker
}

#[test]
fn changed_choice_reuses_valid_rolls_and_requests_others() {
    let mut thief = create_thief();
    let mut fixed_dice =
        stub_dice(|roll| (roll.name == "Chicanery" && roll.level >= make_level(5)).then(|| roll.level.get() + 3));
    rewrite_journal(&mut thief, |view| view.correct_journal(&view.state.choices, &mut fixed_dice));
    let (choices, mut tray) =
        (thief.state().choices.with_level(build_choices(5, None, Some("Double-dealing"))), DiceTray::default());
    thief.view().correct_journal(&choices, &mut tray).unwrap();
    // Chicanery reverts to a d8, so level 5's roll of 8 is valid but level 6's roll of 9 is not.
    assert_eq!(
        tray.pending_requests().map(|request| (&*request.name, request.level.get())).collect::<Vec<_>>(),
        [("Chicanery", 6)]
    );
}

#[test]
fn correction_rejects_invalidating_later_choices() {
    let thief = create_thief();
    let choices = thief.state().choices.with_level(build_choices(1, Some("Theft"), Some("Burglary")));
    assert_error_contains(
        thief.view().correct_journal(&choices, &mut SeededRng::from_seed(1)),
        "Chicanery cannot be chosen at level 5",
    );
}

#[test]
fn correction_rejects_choices_required_by_lost_level() {
    let mut thief =
        CharacterFixture::from_spec(&with_choices(build_spec("thief", 5), &["Fraud"], &["Forgery", "Chicanery"]));
    record_acts(&mut thief, AlignmentDirection::Evil, 5);
    let choices = thief.state().choices.with_level(build_choices(1, Some("Theft"), Some("Burglary")));
    assert_error_contains(thief.view().correct_journal(&choices, &mut SeededRng::from_seed(1)), "A lost level");
}

#[test]
fn reverting_last_level_restores_previous_state() {
    let mut olivia = CharacterFixture::create_olivia();
    assert_error_contains(olivia.view().revert_last_level(), "entered from paper");
    olivia.grant_level(&mut SeededRng::from_seed(1));
    rewrite_journal(&mut olivia, |view| view.revert_last_level());
    assert_eq!(olivia.character().journal, CharacterFixture::create_olivia().character().journal);
}

#[test]
fn later_courses_recompute_after_earlier_course_fails_or_is_deleted() {
    let mut failed_fixture = create_dancer();
    let mut failing_dice = stub_dice(|roll| (roll.kind == RollKind::Course && roll.index == 0).then_some(100));
    rewrite_journal(&mut failed_fixture, |view| view.correct_journal(&view.state.choices, &mut failing_dice));
    assert_eq!((failed_fixture.get_skill("Ballroom Dancing"), failed_fixture.state().honour.get()), (Some(17), 12));

    let mut with_deletion = create_dancer();
    with_deletion.delete_entry(with_deletion.get_entry_id_from_end(1));
    assert_eq!(with_deletion.get_skill("Ballroom Dancing"), Some(17));
}

#[test]
fn manual_skill_value_survives_earlier_course_change() {
    let mut dancer = create_dancer();
    dancer.record_entry(|view| view.build_skill_entry("Ballroom Dancing".parse().unwrap(), Points::new(125)));
    let mut improved_dice = stub_dice(|roll| (roll.kind == RollKind::Mastery).then_some(6));
    rewrite_journal(&mut dancer, |view| view.correct_journal(&view.state.choices, &mut improved_dice));
    assert_eq!(dancer.get_skill("Ballroom Dancing"), Some(125));
}

#[test]
fn deleting_award_recomputes_later_loss() {
    let mut fighter = CharacterFixture::new("fighter", 1);
    fighter.award_xp(900);
    fighter.award_xp(100);
    let award_id = fighter.get_entry_id_from_end(1);
    record_acts(&mut fighter, AlignmentDirection::Evil, 5);
    fighter.delete_entry(award_id);
    assert_eq!(fighter.state().unatoned_losses[0].xp.get(), 100);
}

#[test]
fn deleting_entry_preserves_paper_choices() {
    let mut thief =
        CharacterFixture::from_paper(&with_choices(build_spec("thief", 5), &["Fraud"], &["Forgery", "Chicanery"]), &[]);
    record_acts(&mut thief, AlignmentDirection::Evil, 5);
    let request =
        LevelUpRequest { choices: build_choices(5, None, Some("Double-dealing")), ..LevelUpRequest::default() };
    thief.level_up(&request, &mut SeededRng::from_seed(1));
    let expected = thief.clone();
    thief.add_gold(5);
    thief.delete_entry(thief.get_entry_id_from_end(0));
    assert_eq!(thief.character().journal, expected.character().journal);
}

#[test]
fn manual_edit_drops_gains_of_reverted_level() {
    let mut fighter = CharacterFixture::new("fighter", 1);
    let mut expected = fighter.view().scores();
    fighter.grant_level(&mut SeededRng::from_seed(1));
    let mut scores = fighter.view().scores();
    assert_ne!(scores[Ability::Strength], expected[Ability::Strength]);
    scores[Ability::Strength] = Score::new_clamped(13, scores[Ability::Strength].percentile());
    fighter.record_entry(|view| view.build_override_entry(scores, view.state.alignment));
    rewrite_journal(&mut fighter, |view| view.revert_last_level());
    expected[Ability::Strength] = Score::new_clamped(13, 0);
    assert_eq!(fighter.view().scores(), expected);
}

#[test]
fn deleting_earlier_award_restores_xp_lost_to_freeze() {
    let mut fighter = CharacterFixture::new("fighter", 1);
    fighter.award_xp(1_500);
    fighter.award_xp(1_000);
    fighter.delete_entry(fighter.get_entry_id_from_end(1));
    assert_eq!(fighter.state().xp.get(), 1_000);
}

fn preview_edit(fixture: &CharacterFixture, index_from_end: usize, amount: i64) -> Result<Correction> {
    let change = EntryEdit { amount: Some(amount), reason: None };
    fixture.0.edit_entry(fixture.character().id, fixture.get_entry_id_from_end(index_from_end), &change)
}

#[test]
fn editing_award_reapplies_its_bonus() {
    let mut fighter = CharacterFixture::new("fighter", 1);
    fighter.update_character(|character| character.has_xp_talent = true);
    fighter.award_xp(100);
    assert_eq!(preview_edit(&fighter, 0, 1_000).unwrap().effects, ["XP 105 → 1,050"]);
}

#[test]
fn editing_award_reports_later_loss_to_freeze() {
    let mut fighter = CharacterFixture::new("fighter", 1);
    fighter.award_xp(100);
    fighter.award_xp(1_000);
    assert_eq!(
        preview_edit(&fighter, 1, 1_500).unwrap().effects,
        ["XP 1,100 → 2,001", "Recalculated “Award”: 1,000 XP. Gained 501 XP; 499 lost to the freeze."]
    );
}

#[test]
fn editing_entry_keeps_its_id() {
    let mut fighter = CharacterFixture::new("fighter", 1);
    fighter.award_xp(100);
    let id = fighter.get_entry_id_from_end(0);
    fighter.apply_edit(preview_edit(&fighter, 0, 200).unwrap().edit);
    assert_eq!(fighter.get_entry_id_from_end(0), id);
}

#[test]
fn editing_coins_below_spent_amount_is_rejected() {
    let mut fighter = CharacterFixture::new("fighter", 1);
    fighter.add_gold(10);
    fighter.add_gold(-8);
    assert_error_contains(preview_edit(&fighter, 1, 500), "already been spent");
}

#[test]
fn tombstone_holds_no_content() {
    let mut fighter = CharacterFixture::new("fighter", 1);
    fighter.record_entry(|view| view.build_coins_entry(Money::new(500), "A bribe"));
    fighter.delete_entry(fighter.get_entry_id_from_end(0));
    assert!(!String::from_utf8(format::to_bytes(&fighter.0).unwrap()).unwrap().contains("bribe"));
}
