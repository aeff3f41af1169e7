//! Tests of the files that Send to players writes.

use sagewright::base::{Honour, Progress};
use sagewright::export::write_player_files;
use sagewright::roster::{Edit, GameSession, Roster};
use sagewright::storage::{self, LoadedFile};
use tempfile::TempDir;

use crate::support::*;
use crate::tables::import_roster;

const TABLE: &str = "name,class,level,honour,npc,gear,GM notes\nAnn,fighter,1,12,no,Dagger,Secret heir\n\
    Bonifacio,thief,3,20,no,,\nSecret villain,mage,5,9,yes,,";
const HOUSE_RULES: &str = r#"{"version": 2, "experience": {"talent_percent": 7},
    "skills": {"Secret skill": {"ability": "INT", "mastery_die": "d4", "fee": 1, "difficulty": 0}},
    "items": {"Dagger": {"kind": {"weapon": {"damage": "d12"}}}}}"#;

/// Creates a company of two, with house rules and one recorded session.
fn create_campaign() -> Roster {
    let roster = import_roster(TABLE);
    let mut company = roster.create_company("Boars", roster.party_ids());
    company.change_honour(Honour::new(3), "Secret deal", None).unwrap();
    let edits = vec![Edit::set_company(company), Edit::SetRules(parse_house_rules(HOUSE_RULES))];
    let roster = roster.apply(Edit::Batch(edits)).unwrap();
    let session = GameSession { notes: "Secret door".into(), ..GameSession::new_next(&roster, String::new()) };
    let result = roster.compute_session(&session, &roster.party_group()).unwrap();
    roster.apply(roster.build_session_edit(&result).unwrap()).unwrap()
}

fn send_to_players(roster: &Roster, directory: &TempDir) -> Vec<String> {
    let report = write_player_files(roster, &roster.party_group(), directory.path(), &Progress::default()).unwrap();
    report.files.iter().map(|path| path.file_name().unwrap().display().to_string()).collect()
}

fn receive_file(roster: &Roster) -> LoadedFile {
    let directory = tempfile::tempdir().unwrap();
    storage::load_roster(&directory.path().join(&send_to_players(roster, &directory)[0])).unwrap()
}

#[test]
fn one_file_is_written_per_member_without_overwriting() {
    let (roster, directory) = (create_campaign(), tempfile::tempdir().unwrap());
    assert_eq!(send_to_players(&roster, &directory), ["Ann, session 1.sagewright", "Bonifacio, session 1.sagewright"]);
    assert_eq!(send_to_players(&roster, &directory)[0], "Ann, session 1 (2).sagewright");
}

#[test]
fn file_has_no_secret_and_no_other_member() {
    let (roster, directory) = (create_campaign(), tempfile::tempdir().unwrap());
    let text = std::fs::read_to_string(directory.path().join(&send_to_players(&roster, &directory)[0])).unwrap();
    let other_ids = roster.characters()[1..].iter().map(|character| character.id.to_string());
    for excluded_text in other_ids.chain(["Secret", "Bonifacio", "gm_notes"].map(str::to_owned)) {
        assert!(!text.contains(&excluded_text), "{excluded_text}");
    }
}

#[test]
fn file_preserves_sheet_and_company_standing() {
    let roster = create_campaign();
    let received_roster = receive_file(&roster).roster;
    assert_eq!(received_roster.views().next().unwrap().build_sheet(), roster.views().next().unwrap().build_sheet());
    assert_eq!(received_roster.company_honour(), roster.company_honour());
}

#[test]
fn file_has_player_marker_until_saved() {
    let received_file = receive_file(&create_campaign());
    assert!(received_file.is_for_player);
    let saved_bytes = sagewright::format::to_bytes(&received_file.roster).unwrap();
    assert!(!sagewright::format::parse_roster(&saved_bytes).unwrap().is_for_player);
}

#[test]
fn adopted_rules_retain_unrelated_player_house_rules() {
    let received_roster = receive_file(&create_campaign()).roster;
    let own_rules = parse_house_rules(
        r#"{"version": 2, "skills": {"Juggling": {"ability": "DEX", "mastery_die": "d4", "fee": 1, "difficulty": 0}}}"#,
    );
    let own_copy = received_roster.apply(Edit::SetRules(own_rules)).unwrap();
    let updated_roster = own_copy.apply(own_copy.build_adopt_rules_edit(&received_roster).unwrap()).unwrap();
    assert_eq!(updated_roster.describe_rule_differences(&received_roster), Vec::<String>::new());
    assert_eq!(updated_roster.rules().experience.talent_percent, 7);
    assert!(updated_roster.rules().skills.contains_key("Juggling"));
}
