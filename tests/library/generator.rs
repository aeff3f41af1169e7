//! Tests of NPC generation, and of searching generated rosters.

use std::collections::BTreeSet;

use sagewright::base::stable_hash;
use sagewright::roster::{BatchRequest, Edit, MergeStatus, SearchIndex};
use sagewright::rules::{Rules, Status};

use crate::merge::list_statuses;
use crate::support::*;

fn build_knowledge_request(name: &str, status: Status, levels: [i64; 2]) -> BatchRequest {
    BatchRequest { required_knowledge: Some((parse_study(name), status)), ..build_batch_request(levels, 3) }
}

#[test]
fn five_thousand_npcs_are_valid_with_unique_names() {
    let roster = generate_roster(&build_batch_request([1, 3], 11), 5_000).unwrap();
    assert_eq!(roster.characters().iter().map(|character| &character.name).collect::<BTreeSet<_>>().len(), 5_000);
    for view in roster.views() {
        assert!(view.state.is_npc && view.state.hit_points.get() > 0 && !view.character.manner.is_empty());
        assert_eq!(view.class_rules.get_score_warnings(&view.scores()), [""; 0]);
        assert_eq!(view.class_rules.get_alignment_warning(view.state.alignment), None);
    }
}

#[test]
fn seed_is_deterministic_across_threads_and_platforms() {
    let generate_with_threads = |thread_count| {
        let pool = rayon::ThreadPoolBuilder::new().num_threads(thread_count).build().unwrap();
        pool.install(|| generate_roster(&build_batch_request([1, 12], 7), 60).unwrap())
    };
    let roster = generate_with_threads(1);
    assert_eq!(roster, generate_with_threads(5));
    // Pin a hash of the rolls, to detect a platform or library version that generates different values.
    let mut rolls = Vec::new();
    for view in roster.views() {
        rolls.extend([view.state.level.get(), view.state.hit_points.get()]);
        rolls.extend(view.scores().iter().flat_map(|(_, score)| [score.base(), score.percentile()]));
        rolls.extend(view.state.studies.values().map(|points| points.get()));
    }
    assert_eq!(
        stable_hash(0, &rolls.iter().flat_map(|roll| roll.to_le_bytes()).collect::<Vec<u8>>()),
        11_557_561_753_484_766_076
    );
}

#[test]
fn required_knowledge_matches_rejection_sampling_distribution() {
    let roster = generate_roster(&build_knowledge_request("Forgery", Status::Amateur, [1, 1]), 900).unwrap();
    let count_with_points =
        |points| roster.views().filter(|view| view.state.points(&parse_study("Forgery")).get() == points).count();
    // Conditioned on at least 10, a d12 yields 10, 11 and 12 equally often: 300 each, within four standard deviations.
    assert_eq!(count_with_points(10) + count_with_points(11) + count_with_points(12), 900);
    assert!([10, 11, 12].into_iter().all(|points| count_with_points(points).abs_diff(300) < 57));

    let experts = generate_roster(&build_knowledge_request("Forgery", Status::Expert, [1, 5]), 20).unwrap();
    assert!(
        experts
            .views()
            .all(|view| view.state.level == make_level(5) && view.state.points(&parse_study("Forgery")).get() == 60)
    );
}

#[test]
fn unsatisfiable_request_reports_reason() {
    assert_error_contains(
        generate_roster(&build_knowledge_request("Forgery", Status::Sage, [1, 8]), 1),
        "maximum possible is 96 by level 8",
    );
    let mages = vec![Rules::built_in().parse_classes("mage").unwrap()];
    assert_error_contains(
        generate_roster(
            &BatchRequest { class_mix: mages, ..build_knowledge_request("Burglary", Status::Amateur, [1, 8]) },
            1,
        ),
        "thief",
    );
    assert_error_contains(generate_roster(&build_batch_request([5, 2], 1), 1), "exceeds maximum level");
    assert_error_contains(generate_roster(&build_batch_request([1, 1], 1), 20_001), "maximum of 20,000");
}

#[test]
fn study_search_sorts_by_points() {
    let roster = generate_roster(&build_batch_request([1, 9], 5), 300).unwrap();
    let mut expected: Vec<i64> =
        roster.views().map(|view| view.state.points(&parse_study("Poisoning")).get()).collect();
    expected.retain(|points| *points > 0);
    expected.sort_by_key(|points| -points);
    let hits = roster.search(&SearchIndex::default(), "Who here knows Poisoning?").hits;
    assert!(expected.len() > 5);
    assert_eq!(hits.iter().map(|hit| hit.points.unwrap().get()).collect::<Vec<_>>(), expected);

    let level_3_thief_count =
        roster.characters().iter().filter(|character| character.format_class_and_level() == "Thief 3").count();
    assert_eq!(roster.search(&SearchIndex::default(), "thief level 3").hits.len(), level_3_thief_count);
}

#[test]
fn existing_character_merges_as_update() {
    let ours = CharacterFixture::create_olivia();
    let mut theirs = ours.clone();
    assert_eq!(list_statuses(&ours.0, &theirs.0), [MergeStatus::Unchanged]);
    theirs.award_xp(50);
    theirs.apply_edit(Edit::Insert(vec![CharacterFixture::new("mage", 1).character().clone()]));
    assert_eq!(list_statuses(&ours.0, &theirs.0), [MergeStatus::Updated, MergeStatus::New]);
}

#[test]
fn manners_are_unique_among_thirty_npcs() {
    let town = generate_roster(&build_batch_request([1, 5], 6), 30).unwrap();
    assert_eq!(town.characters().iter().map(|character| &character.manner).collect::<BTreeSet<_>>().len(), 30);
}
