//! Tests that the window closes only when its changes are saved or explicitly discarded.

use std::fs;

use sagewright::session::{Answer, Effect, Event, Prompt, Request};
use sagewright::storage::SaveError;

use super::{Driver, read_notes};

#[test]
fn saved_document_closes_immediately() {
    assert!(matches!(Driver::with_open_party().send_request(Request::Close).effects[..], [Effect::CloseWindow]));
}

#[test]
fn closed_session_ignores_events() {
    let mut driver = Driver::with_open_party();
    assert!(matches!(
        driver.send_request(Request::Close).send_request(Request::New).effects[..],
        [Effect::CloseWindow]
    ));
}

#[test]
fn save_or_discard_closes_and_deletes_draft() {
    for answer in [Answer::Save, Answer::Discard] {
        let mut driver = Driver::with_unsaved_edit();
        assert!(driver.send_request(Request::Close).send_answer(answer).session.is_closed());
        assert_eq!(read_notes(&driver.party_path()) == "Edited", answer == Answer::Save);
        assert_eq!(driver.restart().count_draft_files(), 0);
    }
}

/// Returns a driver whose save failed during a close.
fn fail_save_during_close() -> Driver {
    let mut driver = Driver::with_unsaved_edit();
    fs::remove_file(driver.party_path()).unwrap();
    fs::create_dir(driver.party_path()).unwrap();
    assert!(matches!(
        driver.send_request(Request::Close).send_answer(Answer::Save).save_error(),
        SaveError::WriteFailed(_)
    ));
    driver
}

#[test]
fn failed_save_retains_window_and_draft() {
    let mut driver = fail_save_during_close();
    assert!(!driver.send_answer(Answer::Cancel).session.is_closed());
    assert_eq!(driver.restart().count_draft_files(), 1);
}

#[test]
fn save_as_after_failed_save_completes_close() {
    let mut driver = fail_save_during_close();
    let path = driver.resolve_path("copy.json");
    assert!(driver.send_answer(Answer::SaveAs).send_request(Request::SaveTo(path.clone())).session.is_closed());
    assert_eq!(read_notes(&path), "Edited");
}

#[test]
fn cancelled_file_dialog_cancels_close() {
    let mut driver = fail_save_during_close();
    let path = driver.resolve_path("copy.json");
    driver.send_answer(Answer::SaveAs).send(Event::SavePathCancelled);
    assert!(!driver.send_request(Request::SaveTo(path)).session.is_closed());
}

#[test]
fn close_waits_for_pending_save() {
    let mut driver = Driver::with_unsaved_edit();
    driver.send(Event::Requested(Request::Save)).send(Event::Requested(Request::Close));
    assert!(!driver.session.is_closed());
    assert!(driver.run_jobs().session.is_closed());
    assert_eq!(read_notes(&driver.party_path()), "Edited");
}

#[test]
fn close_during_failing_save_shows_error_then_prompts() {
    let mut driver = Driver::with_unsaved_edit();
    fs::remove_file(driver.party_path()).unwrap();
    driver.send(Event::Requested(Request::Save)).send_request(Request::Close);
    assert!(matches!(driver.save_error(), SaveError::Missing));
    assert!(matches!(driver.send_answer(Answer::Cancel).session.prompt(), Some(Prompt::SaveChanges { .. })));
}

#[test]
fn view_work_started_during_save_prompts_before_closing() {
    let mut driver = Driver::with_unsaved_edit();
    driver.send_request(Request::Close).send(Event::Answered(Answer::Save));
    driver.view.loss_warning = Some("The wizard will be lost.".to_owned());
    assert!(matches!(driver.run_jobs().session.prompt(), Some(Prompt::DiscardWork { .. })));
}

#[test]
fn close_does_not_wait_for_pending_load() {
    let mut driver = Driver::new();
    driver.send(Event::Requested(Request::Open(driver.party_path())));
    assert!(driver.send(Event::Requested(Request::Close)).session.is_closed());
}

#[test]
fn close_replaces_earlier_prompt() {
    let mut driver = Driver::with_unsaved_edit();
    assert!(
        driver.send_request(Request::New).send_request(Request::Close).send_answer(Answer::Discard).session.is_closed()
    );
}
