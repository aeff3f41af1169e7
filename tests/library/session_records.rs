//! Tests of character status, henchmen's shares and the records of past sessions.

use std::collections::BTreeSet;

use sagewright::base::{Gold, HitPoints};
use sagewright::character::{Character, CharacterId, CharacterStatus};
use sagewright::exchange::characters::to_csv;
use sagewright::format;
use sagewright::roster::{
    Attendance, AwardRequest, Company, Edit, GameSession, MergeChoices, Roster, SessionReward, SessionRow,
};

use crate::command_line::CliFixture;
use crate::tables::{assert_report_contains, import_roster};

const TABLE: &str = "name,class,level,STR,honour,max hp\nAnn,fighter,1,10,12,9\nBo,fighter,1,10,12,9\n\
    Cy,fighter,1,10,12,9\nDi,fighter,1,10,12,9\nEd,fighter,1,10,12,9";

fn create_company() -> Roster {
    let roster = import_roster(TABLE);
    roster.apply(Edit::set_company(roster.create_company("Boars", roster.party_ids()))).unwrap()
}

fn get_id(roster: &Roster, name: &str) -> CharacterId {
    roster.find_by_name(name).unwrap().id
}

fn modify_character(roster: &Roster, name: &str, change: impl FnOnce(&mut Character) + Send + 'static) -> Roster {
    roster.apply(Edit::modify_character(get_id(roster, name), change)).unwrap()
}

fn apply_fatal_damage(roster: &Roster, name: &str) -> Roster {
    modify_character(roster, name, |character| character.set_hit_points(HitPoints::new(-12)))
}

fn build_treasure_session(roster: &Roster, gold: i64) -> GameSession {
    let reward = SessionReward::Treasure { total: Some(Gold::new(gold).into()), excluded_ids: BTreeSet::new() };
    GameSession { rows: vec![SessionRow::from(reward)], ..GameSession::new_next(roster, "2027-01-04".into()) }
}

fn record_session(roster: &Roster, session: &GameSession) -> Roster {
    let result = roster.compute_session(session, &roster.party_group()).unwrap();
    roster.apply(roster.build_session_edit(&result).unwrap()).unwrap()
}

fn record_treasure(roster: &Roster, gold: i64) -> Roster {
    record_session(roster, &build_treasure_session(roster, gold))
}

fn list_purses(roster: &Roster) -> Vec<i64> {
    roster.views().map(|view| view.state.purse.to_gold().get()).collect()
}

/// Formats each member of the latest session as their name, attendance and gold.
fn describe_latest_session(roster: &Roster) -> Vec<String> {
    let members = roster.list_sessions(&roster.party_group()).remove(0).members.into_iter();
    members.map(|member| format!("{} {:?} {}", member.name, member.attendance, member.totals.money.to_gold())).collect()
}

/// Returns `roster` as a format without session records would have saved it.
fn remove_session_records(roster: &Roster) -> Roster {
    let mut file: serde_json::Value = serde_json::from_slice(&format::to_bytes(roster).unwrap()).unwrap();
    file.as_object_mut().unwrap().remove("sessions").unwrap();
    format::from_text(&file.to_string()).unwrap()
}

#[test]
fn henchman_receives_half_share_of_treasure() {
    let roster = modify_character(&create_company(), "Ed", |character| character.is_henchman = true);
    assert_eq!(list_purses(&record_treasure(&roster, 900)), [200, 200, 200, 200, 100]);
}

#[test]
fn henchman_receives_half_share_of_shared_award() {
    let roster = modify_character(&create_company(), "Ed", |character| character.is_henchman = true);
    let rule = roster.rules().experience.awards.iter().find(|rule| rule.is_shared).unwrap().clone();
    let request = AwardRequest { rule, input: Some(900), note: String::new(), recipient_ids: roster.party_ids() };
    let roster = roster.apply(Edit::Award(Box::new(request))).unwrap();
    assert_eq!(roster.views().map(|view| view.state.xp.get()).collect::<Vec<_>>(), [200, 200, 200, 200, 100]);
}

#[test]
fn dead_retired_and_absent_members_take_no_share() {
    let roster = apply_fatal_damage(&create_company(), "Ann");
    let roster = modify_character(&roster, "Bo", |character| character.status = CharacterStatus::Retired);
    let mut session = build_treasure_session(&roster, 90);
    session.attendance.insert(get_id(&roster, "Cy"), Attendance::Absent);
    let roster = record_session(&roster, &session);
    assert_eq!(list_purses(&roster), [0, 0, 0, 45, 45]);
    assert_eq!(describe_latest_session(&roster), ["Ann Died 0", "Di Present 45", "Ed Present 45"]);
}

#[test]
fn selected_dead_member_receives_share() {
    let roster = apply_fatal_damage(&create_company(), "Ann");
    let mut session = build_treasure_session(&roster, 100);
    session.rows[0].set_selected(get_id(&roster, "Ann"), true);
    assert_eq!(list_purses(&record_session(&roster, &session)), [20; 5]);
}

#[test]
fn death_is_recorded_in_one_session_only() {
    let roster = record_treasure(&create_company(), 5);
    let roster = modify_character(&roster, "Ann", |character| character.status = CharacterStatus::Dead);
    let roster = record_treasure(&record_treasure(&roster, 4), 4);
    let ann = get_id(&roster, "Ann");
    let attendance = roster.sessions().iter().map(|record| record.get_member(ann).map(|member| member.attendance));
    assert_eq!(attendance.collect::<Vec<_>>(), [Some(Attendance::Present), Some(Attendance::Died), None]);
}

#[test]
fn dead_character_is_not_ready_for_next_level() {
    let roster = import_roster("name,class,level,xp,status\nAnn,fighter,1,2001,\nBo,fighter,1,2001,killed");
    assert_eq!(roster.views().map(|view| view.is_ready_for_next_level()).collect::<Vec<_>>(), [true, false]);
}

#[test]
fn raised_character_has_1_hit_point() {
    let roster = apply_fatal_damage(&create_company(), "Ann");
    let view = roster.views().next().unwrap();
    let mut raised_character = view.character.clone();
    view.set_status(&mut raised_character, CharacterStatus::Active);
    assert_eq!(raised_character.current_hit_points(), HitPoints::new(1));
}

#[test]
fn departed_and_deleted_members_stay_in_past_sessions() {
    let recorded_roster = record_treasure(&create_company(), 100);
    for roster in [remove_session_records(&recorded_roster), recorded_roster] {
        let expected = describe_latest_session(&roster);
        let mut members = roster.party_ids();
        members.remove(&get_id(&roster, "Ann"));
        let edits = vec![
            Edit::set_company(Company { members, ..roster.company().unwrap().clone() }),
            Edit::Remove([get_id(&roster, "Bo")].into()),
        ];
        assert_eq!(describe_latest_session(&roster.apply(Edit::Batch(edits)).unwrap()), expected);
    }
}

#[test]
fn session_with_only_notes_is_saved_and_numbered() {
    let roster = create_company();
    let session = GameSession { notes: "They talked.".into(), ..GameSession::new_next(&roster, String::new()) };
    let reopened_roster = format::from_bytes(&format::to_bytes(&record_session(&roster, &session)).unwrap()).unwrap();
    assert_eq!(reopened_roster.sessions()[0].notes, "They talked.");
    assert_eq!(reopened_roster.next_session_number(), 2);
}

#[test]
fn status_and_henchman_survive_csv_round_trip() {
    let table = "name,class,level,Status,Dead?,Role\nA,thief,1,Retired,,\nB,thief,1,,yes,\nC,thief,1,alive,,Henchman";
    let roster = import_roster(to_csv(&import_roster(table)).unwrap());
    assert_eq!(roster.views().map(|view| view.format_status()).collect::<Vec<_>>(), ["retired", "dead", "henchman"]);
}

#[test]
fn unknown_status_is_reported() {
    assert_report_contains("name,class,level,status\nAnn,thief,1,Poisoned", &["“Poisoned” is not a status"]);
}

#[test]
fn award_command_skips_dead_characters() {
    let cli = CliFixture::new();
    cli.write_file("p.csv", "name,class,level,STR,honour,hp\nAnn,fighter,1,9,12,9/9\nCy,fighter,1,9,12,-12/5");
    cli.run_successfully("import p.csv --seed 1 -o p.json");
    cli.run_successfully("award p.json --xp 300");
    let sheets = cli.run_for_json("show p.json --json");
    let values = sheets.as_array().unwrap().iter().map(|sheet| format!("{} {}", sheet["status"], sheet["xp"]));
    assert_eq!(values.collect::<Vec<_>>(), ["\"active\" 300", "\"dead\" 0"]);
}

#[test]
fn deleted_session_takes_back_its_awards_in_every_copy() {
    let original_roster = record_treasure(&record_treasure(&create_company(), 50), 500);
    let group = original_roster.party_group();
    let correction = original_roster.delete_session(&group, &original_roster.list_sessions(&group)[0]).unwrap();
    let roster = original_roster.apply(correction.edit).unwrap();
    let merge = |ours: &Roster, theirs: &Roster| {
        ours.merge(std::slice::from_ref(theirs), &MergeChoices::default()).result().unwrap().clone()
    };
    for roster in [&roster, &merge(&roster, &original_roster), &merge(&original_roster, &roster)] {
        assert_eq!(list_purses(roster), [10; 5]);
        assert_eq!(roster.list_sessions(&group).len(), 1);
        assert_eq!(roster.treasury_records().len(), 1);
    }
}
