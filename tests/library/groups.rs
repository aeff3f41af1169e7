//! Tests of groups, company history and session records.

use std::collections::BTreeSet;

use sagewright::base::{Honour, Money};
use sagewright::character::{CharacterId, CharacterSpec};
use sagewright::roster::{Edit, EvaluatedExpression, GameSession, Roster, SessionReward};
use sagewright::rules::{AlignmentDirection, Rules};

use crate::support::*;

/// Creates a level 1 fighter with the +10% XP bonus, a cleric and a thief, in a company of average honour.
fn create_company() -> (Roster, Vec<CharacterId>) {
    let mut strong_spec = build_spec("fighter", 1);
    strong_spec.scores[0] = Some(16);
    let create_named = |(name, spec): (&str, CharacterSpec)| {
        CharacterFixture::from_spec(&CharacterSpec { name: name.to_owned(), ..spec }).character().clone()
    };
    let characters =
        [("Ann", strong_spec), ("Bo", build_spec("cleric", 1)), ("Cy", build_spec("thief", 1))].map(create_named);
    let roster = Roster::from_characters(characters.into(), Rules::built_in()).unwrap();
    let ids: Vec<CharacterId> = roster.characters().iter().map(|character| character.id).collect();
    let company = roster.create_company("Boars", ids.iter().copied().collect());
    (roster.apply(Edit::set_company(company)).unwrap(), ids)
}

fn find_award_rule(name: &str) -> sagewright::rules::AwardRule {
    Rules::built_in().experience.awards.iter().find(|rule| rule.name == name).unwrap().clone()
}

fn record_session(roster: &Roster, rewards: Vec<SessionReward>) -> Roster {
    let session = GameSession {
        rows: rewards.into_iter().map(Into::into).collect(),
        ..GameSession::new_next(roster, "2027-01-04".into())
    };
    let session_result = roster.compute_session(&session, &roster.party_group()).unwrap();
    roster.apply(roster.build_session_edit(&session_result).unwrap()).unwrap()
}

#[test]
fn groups_are_case_insensitive_sorted_and_renamable() {
    let (mut roster, ids) = create_company();
    for (id, name) in ids.iter().zip(["Watch 10", "watch 2", " WATCH  2"]) {
        roster = roster.apply(Edit::set_group(&[*id].into(), name).unwrap()).unwrap();
    }
    let list_groups = |roster: &Roster| {
        roster.list_groups().into_iter().map(|group| (group.name, group.member_indices)).collect::<Vec<_>>()
    };
    assert_eq!(list_groups(&roster), [("watch 2".into(), vec![1, 2]), ("Watch 10".into(), vec![0])]);
    let member_ids: BTreeSet<_> = roster.find_group("Watch-2").unwrap().collect_ids(&roster);
    roster = roster.apply(Edit::set_group(&member_ids, "Gate").unwrap()).unwrap();
    assert_eq!(list_groups(&roster)[0], ("Gate".into(), vec![1, 2]));
    assert_eq!(roster.find_group("boars").unwrap().member_indices, [0, 1, 2]);
    assert_error_contains(roster.find_group("Gates"), "Did you mean “Gate”?");
}

#[test]
fn session_splits_awards_and_treasure_and_labels_entries() {
    let (roster, ids) = create_company();
    let roster = roster.apply(Edit::modify_character(ids[0], |member| member.rerolls_used = 1)).unwrap();
    let creature_xp = Some(EvaluatedExpression { value: 8 * 65, expression: "8 × 65".into() });
    let updated_roster = record_session(
        &roster,
        vec![
            // This makes Ann's honour great, but does not raise this session's XP bonus.
            SessionReward::Honour { amounts: [(ids[0], 6)].into(), company: Some(2) },
            SessionReward::Shared {
                rule: find_award_rule("Creature defeated"),
                total: creature_xp,
                excluded_ids: [ids[2]].into(),
            },
            SessionReward::Fixed { rule: find_award_rule("Most valuable player"), recipient_ids: [ids[0]].into() },
            SessionReward::PerRecipient {
                rule: find_award_rule("Wounds cured"),
                inputs: [(ids[1], 2_000), (ids[2], 5)].into(),
            },
            SessionReward::Treasure { total: Some(Money::new(10_000)), excluded_ids: BTreeSet::new() },
            SessionReward::Acts([(ids[2], AlignmentDirection::Evil)].into()),
        ],
    );
    let totals: Vec<_> = updated_roster
        .views()
        .map(|member| (member.state.xp.get(), member.state.purse.get(), member.state.latest_session))
        .collect();
    // The cleric's XP is capped by the freeze, and the thief is not eligible for the healing award.
    assert_eq!(totals, [(286 + 550, 3_333, Some(1)), (1_501, 3_333, Some(1)), (0, 3_333, Some(1))]);
    let ann = &updated_roster.characters()[0];
    assert_eq!(
        (ann.state().honour.get(), ann.rerolls_used, updated_roster.characters()[2].state().good_tally),
        (18, 0, -1)
    );
    assert_eq!(ann.journal.entries()[2].format_heading(), "Creature defeated (8 × 65)");
    assert!(
        ann.journal.entries()[2..]
            .iter()
            .all(|entry| entry.session().is_some_and(|session_label| session_label.date == "2027-01-04"))
    );
    let company = updated_roster.company().unwrap();
    assert_eq!((company.honour, company.history.len()), (Honour::new(14), 1));
    assert_eq!(GameSession::new_next(&updated_roster, String::new()).label.number, 2);
    assert_eq!(
        updated_roster.list_sessions(&updated_roster.party_group())[0].members[1].totals.lost_xp.get(),
        260 + 2_000 - 1_501
    );
}

#[test]
fn session_reports_remainder_and_out_of_range_value() {
    let (roster, ids) = create_company();
    let mut session = GameSession::new_next(&roster, String::new());
    session.rows =
        vec![SessionReward::Treasure { total: Some(Money::new(10_001)), excluded_ids: BTreeSet::new() }.into()];
    assert_eq!(roster.compute_session(&session, &roster.party_group()).unwrap().deposit.coins, Money::new(2));
    session.rows.push(
        SessionReward::PerRecipient { rule: find_award_rule("Good idea"), inputs: [(ids[1], 500)].into() }.into(),
    );
    assert_error_contains(
        roster.compute_session(&session, &roster.party_group()),
        "Good idea, Bo: XP must be from 10 to 100",
    );
}

#[test]
fn company_honour_clamps_at_0_and_history_records_actual_change() {
    let mut company = create_company().0.company().unwrap().clone();
    company.change_honour(Honour::new(-50), "Fled", None).unwrap();
    assert_eq!((company.honour, company.history[0].amount), (Honour::ZERO, Honour::new(-12)));
}
