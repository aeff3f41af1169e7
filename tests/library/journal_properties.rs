//! Property tests of invariants over randomly generated journals.

use std::sync::Arc;

use proptest::prelude::*;
use sagewright::base::{Fame, HitPoints, Honour, Money, Points, Result, StudyName, Xp};
use sagewright::character::entry::{PointsSource, PointsTarget};
use sagewright::character::{
    AtonementOptions, CharacterView, Entry, Journal, LevelUpRequest, SchoolRequest, TotalKind, TrainingRequest,
};
use sagewright::dice::SeededRng;
use sagewright::format;
use sagewright::roster::{Document, Edit};
use sagewright::rules::{Ability, AlignmentDirection, Rules, Score};

use crate::alignment::{record_acts, record_atonement};
use crate::support::*;
use crate::training::build_course;

const CLASSES: [&str; 6] = ["fighter", "thief", "bard", "druid", "assassin", "cleric/mage"];

/// A manual override of a rolled value. Each pushes a total towards its minimum or maximum.
#[derive(Clone, Debug)]
enum ManualEdit {
    Score(Ability, Score),
    HitPoints(i64),
    Points(StudyName, i64),
}

impl ManualEdit {
    fn generate_random(view: &CharacterView<'_>, rng: &mut SeededRng) -> Self {
        let studies: Vec<_> = view.state.studies.iter().collect();
        match (rng.next_index(3), rng.choose(&studies)) {
            (0, Some((study, points))) => Self::Points((*study).clone(), -points.get()),
            (1, _) => Self::HitPoints(if rng.next_index(2) == 0 { 3 } else { 1 - view.state.hit_points.get() }),
            _ => {
                let score = rng.choose(&["1/03", "25/99", "16/00", "15/100"]).unwrap().parse().unwrap();
                Self::Score(*rng.choose(&Ability::ALL).unwrap(), score)
            }
        }
    }

    fn to_entry(&self, view: &CharacterView<'_>) -> Result<Entry> {
        match self {
            Self::Score(ability, score) => {
                let mut scores = view.scores();
                scores[*ability] = *score;
                view.build_override_entry(scores, view.state.alignment)
            }
            Self::HitPoints(amount) => view.build_hit_points_entry(HitPoints::new(*amount), ""),
            Self::Points(study, amount) => view.build_points_entry(
                PointsTarget::Study(study.clone()),
                Points::new(*amount),
                PointsSource::Correction,
                "",
                false,
            ),
        }
    }
}

/// Deletes a random entry or rerolls every die. The rules may reject the correction.
fn generate_correction(view: &CharacterView<'_>, rng: &mut SeededRng) -> Result<Journal> {
    match rng.next_index(3) {
        0 => view.correct_journal(&view.state.choices, rng),
        _ => view
            .delete_entry(rng.next_index(view.character.journal.entries().len()))
            .map(|correction| correction.character.journal),
    }
}

/// Generates a random gameplay event. The rules may reject it.
pub fn generate_event(view: &CharacterView<'_>, rng: &mut SeededRng, should_include_acts: bool) -> Result<Entry> {
    let amount = rng.next_index(41) as i64 - 15;
    let courses = vec![build_course(rng.choose(&["Eye Gouge", "Ballroom Dancing"]).unwrap())];
    if rng.next_index(5) == 0 {
        return ManualEdit::generate_random(view, rng).to_entry(view);
    }
    match rng.next_index(if should_include_acts { 16 } else { 9 }) {
        0 | 1 => view.build_award("", Xp::new(rng.next_index(30_000) as i64 - 3_000)).map(Entry::Award),
        2 => view.build_honour_entry(Honour::new(amount), ""),
        3 => view.build_coins_entry(Money::new(amount * 40_007), ""),
        4 => view.build_fame_entry(Fame::new(amount), ""),
        5 => view.build_points_entry(
            PointsTarget::Study(parse_study("Birds")),
            Points::new(amount),
            PointsSource::Instruction,
            "",
            true,
        ),
        6 => view
            .build_school_entry(&SchoolRequest { should_waive_cost: true, courses, ..SchoolRequest::default() }, rng)
            .map(Entry::School),
        7 | 8 => {
            let level_choices = roll_level_choices(view, view.next_level()?, rng);
            let training =
                TrainingRequest { should_waive_cost: true, terms: vec![courses; 2], ..TrainingRequest::default() };
            let request = LevelUpRequest {
                choices: level_choices,
                training: view.has_xp_for_next_level().then_some(training),
                ..LevelUpRequest::default()
            };
            view.roll_level_up(&request, rng).map(|gain| Entry::Level(Arc::new(gain)))
        }
        9 => view
            .build_atonement(&AtonementOptions { should_waive_cost: true, ..AtonementOptions::default() })
            .map(Entry::Atonement),
        _ => view
            .build_act(
                if view.state.unatoned_losses.is_empty() { AlignmentDirection::Evil } else { AlignmentDirection::Good },
                "",
                None,
            )
            .map(Entry::Act),
    }
}

/// Applies random events, and returns the document and a snapshot of the roster before each change.
pub fn generate_history(seed: u64, should_include_acts: bool) -> (Document, Vec<CharacterFixture>) {
    let rng = &mut SeededRng::from_seed(seed);
    let initial_spec = build_spec(rng.choose(&CLASSES).unwrap(), 1 + rng.next_index(6) as i64);
    let fixture = if seed.is_multiple_of(3) {
        CharacterFixture::from_paper(&initial_spec, &[])
    } else {
        CharacterFixture::with_rules(Rules::built_in(), &initial_spec, seed)
    };
    let (mut document, mut snapshots) = (Document::from_saved(fixture.0), Vec::new());
    for _ in 0..70 {
        let current_state = CharacterFixture((**document.roster()).clone());
        let id = current_state.character().id;
        let edit = if rng.next_index(10) == 0 {
            generate_correction(&current_state.view(), rng)
                .map(|journal| Edit::modify_character(id, |character| character.journal = journal))
        } else {
            generate_event(&current_state.view(), rng, should_include_acts).map(|entry| Edit::append_entry(id, entry))
        };
        if let Ok(edit) = edit {
            document.apply_edit("", edit, None).unwrap();
        }
        if **document.roster() != current_state.0 {
            snapshots.push(current_state);
        }
    }
    (document, snapshots)
}

proptest! {
    #![proptest_config(build_proptest_config(40))]

    #[test]
    fn undo_and_redo_restore_each_state_exactly(seed: u64) {
        let (mut document, snapshots) = generate_history(seed, true);
        let final_roster = document.roster().clone();
        for expected in snapshots.iter().rev() {
            prop_assert_eq!(document.is_unsaved(), **document.roster() != snapshots[0].0);
            document.undo();
            prop_assert_eq!(&**document.roster(), &expected.0);
        }
        prop_assert!(!document.is_unsaved());
        for _ in &snapshots { document.redo(); }
        prop_assert_eq!(document.roster(), &final_roster);
    }

    #[test]
    fn terms_sum_to_totals_and_round_trips_preserve_state(seed: u64) {
        let fixture = CharacterFixture((**generate_history(seed, true).0.roster()).clone());
        let (state, journal) = (fixture.state(), &fixture.character().journal);
        let mut totals = vec![
            (TotalKind::Xp, state.xp.get()),
            (TotalKind::HitPoints, state.hit_points.get()),
            (TotalKind::Honour, state.honour.get()),
            (TotalKind::Fame, state.fame_gained.get()),
            (TotalKind::Gold, state.purse.get()),
        ];
        totals.extend(Ability::ALL.map(|ability| (TotalKind::Score(ability), fixture.view().scores()[ability].to_hundredths())));
        totals.extend(state.studies.iter().map(|(name, points)| (TotalKind::Study(name), points.get())));
        totals.extend(state.skills.iter().map(|(name, points)| (TotalKind::Skill(name), points.get())));
        for (total, expected) in totals {
            prop_assert_eq!(journal.explain_total(total).iter().map(|term| term.amount).sum::<i64>(), expected, "{:?}", total);
        }
        let reopened_fixture = CharacterFixture(format::from_bytes(&format::to_export(&fixture.0).unwrap()).unwrap());
        prop_assert_eq!((&reopened_fixture, reopened_fixture.state()), (&fixture, state));
        prop_assert_eq!(&fixture.view().correct_journal(&state.choices, &mut stub_dice(|_| None)).unwrap(), journal);
    }

    #[test]
    fn reverting_level_preserves_only_later_manual_edits(seed: u64) {
        let mut baseline = CharacterFixture((**generate_history(seed, false).0.roster()).clone());
        prop_assume!(baseline.view().next_level().is_ok());
        let (mut fixture, rng) = (baseline.clone(), &mut SeededRng::from_seed(seed));
        fixture.grant_level(rng);
        for _ in 0..3 {
            let edit = ManualEdit::generate_random(&baseline.view(), rng);
            // An edit that leaves the percentile unchanged is applied as a relative change, and has its own test.
            let is_relative = matches!(edit, ManualEdit::Score(ability, new_score) if new_score.percentile() == fixture.view().scores()[ability].percentile());
            if !is_relative && edit.to_entry(&baseline.view()).is_ok() {
                baseline.record_entry(|view| edit.to_entry(view));
                fixture.record_entry(|view| edit.to_entry(view));
            }
        }
        let journal = fixture.view().revert_last_level().unwrap();
        fixture.update_character(|character| character.journal = journal);
        prop_assert_eq!(fixture.view().build_sheet(), baseline.view().build_sheet());
    }

    #[test]
    fn atonement_reverses_alignment_loss(seed: u64) {
        let mut fixture = CharacterFixture((**generate_history(seed, false).0.roster()).clone());
        let expected = fixture.view().build_sheet();
        record_acts(&mut fixture, AlignmentDirection::Chaotic, 5);
        prop_assert_eq!(fixture.state().level.get(), (expected.level.get() - 1).max(1));
        prop_assert_eq!(&fixture.state().skills, &expected.skills);
        record_acts(&mut fixture, AlignmentDirection::Lawful, 5);
        record_atonement(&mut fixture);
        prop_assert_eq!(fixture.view().build_sheet(), expected);
    }
}
