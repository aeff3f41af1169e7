//! New and Open, and the prompts that precede them.

use std::fs;

use sagewright::session::{Answer, Effect, Event, Notification, Prompt, Request};

use super::{Driver, read_notes};

#[test]
fn open_loads_roster_and_reports_path() {
    let mut driver = Driver::new();
    let expected_path = driver.party_path();
    driver.send_request(Request::Open(expected_path.clone()));
    assert_eq!(driver.character_count(), 4);
    assert_eq!(driver.session.path(), Some(expected_path.as_path()));
    assert!(matches!(&driver.effects[..], [Effect::ResetViews, Effect::AddRecentFile(path)] if *path == expected_path));
}

#[test]
fn new_replaces_saved_document_without_prompt() {
    let mut driver = Driver::with_open_party();
    assert_eq!(driver.send_request(Request::New).character_count(), 0);
    assert_eq!(driver.session.path(), None);
}

#[test]
fn each_replacing_request_prompts_for_unsaved_changes() {
    for request in [Request::New, Request::OpenSample, Request::Open("other.json".into()), Request::Close] {
        let mut driver = Driver::with_unsaved_edit();
        assert!(matches!(driver.send_request(request).session.prompt(), Some(Prompt::SaveChanges { .. })));
        assert_eq!(driver.send_answer(Answer::Cancel).notes(), "Edited");
        assert!(matches!(driver.effects[..], [Effect::ShowPrompt]));
    }
}

#[test]
fn save_answer_writes_file_before_replacing_document() {
    let mut driver = Driver::with_unsaved_edit();
    assert_eq!(driver.send_request(Request::New).send_answer(Answer::Save).character_count(), 0);
    assert_eq!(read_notes(&driver.party_path()), "Edited");
}

#[test]
fn discard_answer_leaves_file_unchanged() {
    let mut driver = Driver::with_unsaved_edit();
    assert_eq!(driver.send_request(Request::New).send_answer(Answer::Discard).character_count(), 0);
    assert_ne!(read_notes(&driver.party_path()), "Edited");
}

#[test]
fn unavailable_answer_cancels() {
    let mut driver = Driver::with_unsaved_edit();
    assert_eq!(driver.send_request(Request::New).send_answer(Answer::Overwrite).notes(), "Edited");
    assert!(driver.session.prompt().is_none());
}

#[test]
fn unfinished_view_work_prompts_with_saved_document() {
    let mut driver = Driver::with_open_party();
    driver.view.loss_warning = Some("NPCs not yet added will be lost.".to_owned());
    assert!(matches!(driver.send_request(Request::New).session.prompt(), Some(Prompt::DiscardWork { .. })));
    assert_eq!(driver.send_answer(Answer::Discard).character_count(), 0);
}

#[test]
fn edit_during_load_prompts_before_replacement() {
    let mut driver = Driver::with_open_party();
    driver.send(Event::Requested(Request::Open(driver.party_path()))).set_notes("Edited").run_jobs();
    assert_eq!(driver.notes(), "Edited");
    assert_ne!(driver.send_answer(Answer::Discard).notes(), "Edited");
}

#[test]
fn view_work_started_during_load_prompts() {
    let mut driver = Driver::new();
    driver.send(Event::Requested(Request::Open(driver.party_path())));
    driver.view.loss_warning = Some("The wizard will be lost.".to_owned());
    assert!(matches!(driver.run_jobs().session.prompt(), Some(Prompt::DiscardWork { .. })));
}

#[test]
fn failed_open_retains_document_after_discard() {
    let mut driver = Driver::with_unsaved_edit();
    driver.send_request(Request::Open(driver.resolve_path("missing.json"))).send_answer(Answer::Discard);
    assert!(matches!(driver.effects.last(), Some(Effect::Notify(Notification::OpenFailed(_)))));
    assert_eq!(driver.notes(), "Edited");
}

#[test]
fn corrupt_file_offers_its_backup_and_changes_only_on_save() {
    let mut driver = Driver::with_unsaved_edit();
    let path = driver.party_path();
    driver.send_request(Request::Save).send_request(Request::New);
    fs::write(&path, "{").unwrap();
    assert_eq!(driver.send_request(Request::Open(path.clone())).send_answer(Answer::OpenBackup).notes(), "Edited");
    assert_eq!(fs::read_to_string(&path).unwrap(), "{");
    driver.send_request(Request::Save);
    assert_eq!(read_notes(&path), "Edited");
}

#[test]
fn rules_file_is_offered_and_does_not_become_document_file() {
    let mut driver = Driver::with_open_party();
    let (rules, rules_path) = (driver.session.document().roster().rules(), driver.resolve_path("rules.json"));
    fs::write(&rules_path, sagewright::format::rules_file::serialize_patch(rules).unwrap()).unwrap();
    assert!(matches!(driver.send_request(Request::Open(rules_path)).effects[..], [Effect::OfferRules(Ok(_))]));
    assert_eq!(driver.session.path(), Some(driver.party_path().as_path()));
}
