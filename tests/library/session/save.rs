//! Save, Save as, and each way in which a save can fail.

use std::fs;

use sagewright::session::{Answer, Effect, Event, Notification, Request};
use sagewright::storage::SaveError;

use super::{Driver, read_notes};
use crate::support::PARTY;

#[test]
fn consecutive_saves_need_no_prompt() {
    let mut driver = Driver::with_unsaved_edit();
    assert!(!driver.send_request(Request::Save).set_notes("Edited again").send_request(Request::Save).is_unsaved());
    assert_eq!(read_notes(&driver.party_path()), "Edited again");
}

#[test]
fn first_save_selects_path() {
    let mut driver = Driver::new();
    let path = driver.resolve_path("new.sagewright");
    driver.send_request(Request::OpenSample).set_notes("Edited").send_request(Request::Save);
    assert!(matches!(driver.effects.last(), Some(Effect::SelectSavePath { .. })));
    assert_eq!(driver.send_request(Request::SaveTo(path.clone())).session.path(), Some(path.as_path()));
    assert_eq!(read_notes(&path), "Edited");
}

#[test]
fn save_as_suggests_current_extension() {
    let mut driver = Driver::with_open_party();
    let [Effect::SelectSavePath { extensions, .. }] = &driver.send_request(Request::SaveAs).effects[..] else {
        panic!("expected Effect::SelectSavePath");
    };
    assert_eq!(extensions, &["json", "sagewright"]);
}

#[test]
fn changed_file_is_overwritten_only_after_prompt() {
    let mut driver = Driver::with_unsaved_edit();
    let (path, external_content) = (driver.party_path(), format!("{PARTY}\n"));
    fs::write(&path, &external_content).unwrap();
    assert!(matches!(driver.send_request(Request::Save).save_error(), SaveError::PreconditionFailed));
    assert_eq!(fs::read_to_string(&path).unwrap(), external_content);
    driver.send_answer(Answer::Overwrite);
    assert_eq!(read_notes(&path), "Edited");
}

#[test]
fn moved_file_is_recreated_only_after_prompt() {
    let mut driver = Driver::with_unsaved_edit();
    let path = driver.party_path();
    fs::rename(&path, driver.resolve_path("moved.json")).unwrap();
    assert!(matches!(driver.send_request(Request::Save).save_error(), SaveError::Missing));
    assert!(!path.exists());
    driver.send_answer(Answer::Overwrite);
    assert_eq!(read_notes(&path), "Edited");
}

#[test]
fn file_recreated_during_prompt_is_not_overwritten() {
    let mut driver = Driver::with_unsaved_edit();
    fs::remove_file(driver.party_path()).unwrap();
    driver.send_request(Request::Save);
    fs::write(driver.party_path(), PARTY).unwrap();
    assert!(matches!(driver.send_answer(Answer::Overwrite).save_error(), SaveError::PreconditionFailed));
}

/// Returns a driver with an unsaved edit, whose backups cannot be written.
fn start_without_backups() -> Driver {
    let driver = Driver::with_unsaved_edit();
    fs::create_dir_all(driver.resolve_path("data")).unwrap();
    fs::write(driver.resolve_path("data/versions"), "a file in place of the directory").unwrap();
    driver
}

#[test]
fn failed_backup_blocks_each_save_until_skipped() {
    let mut driver = start_without_backups();
    for notes in ["First", "Second"] {
        assert!(matches!(driver.set_notes(notes).send_request(Request::Save).save_error(), SaveError::BackupFailed(_)));
        assert_ne!(read_notes(&driver.party_path()), notes);
        driver.send_answer(Answer::Overwrite);
        assert_eq!(read_notes(&driver.party_path()), notes);
    }
}

#[test]
fn skipping_backup_still_detects_changed_file() {
    let mut driver = start_without_backups();
    driver.send_request(Request::Save);
    fs::write(driver.party_path(), format!("{PARTY}\n")).unwrap();
    assert!(matches!(driver.send_answer(Answer::Overwrite).save_error(), SaveError::PreconditionFailed));
}

#[test]
fn failed_save_as_retains_path_and_unsaved_state() {
    let mut driver = Driver::with_unsaved_edit();
    let invalid_path = driver.resolve_path("missing/party.json");
    driver.send_request(Request::SaveAs).send_request(Request::SaveTo(invalid_path));
    assert!(matches!(driver.save_error(), SaveError::WriteFailed(_)));
    assert!(driver.send_answer(Answer::Cancel).is_unsaved());
    assert_eq!(driver.session.path(), Some(driver.party_path().as_path()));
}

#[test]
fn edit_during_save_stays_unsaved_and_cancels_operation() {
    let mut driver = Driver::with_unsaved_edit();
    driver.send_request(Request::New).send(Event::Answered(Answer::Save)).set_notes("Newer").run_jobs();
    assert!(matches!(driver.effects.last(), Some(Effect::Notify(Notification::EditedDuringSave))));
    assert_eq!(read_notes(&driver.party_path()), "Edited");
    assert_eq!(driver.notes(), "Newer");
    assert!(driver.is_unsaved());
}
