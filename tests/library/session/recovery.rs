//! Autosave, and recovery after a crash.

use std::fs;
use std::sync::Arc;

use sagewright::session::{Answer, Effect, Event, Notification, Prompt, Request, ViewDraft};
use sagewright::storage::SaveError;
use serde_json::json;

use super::{Driver, read_notes};
use crate::support::PARTY;

impl Driver {
    /// Scans until every draft file is accounted for, because a child process of another test can briefly inherit a
    /// draft's lock.
    fn scan_drafts(&mut self) -> &mut Self {
        let mut scans = (0..3_000).map(|_| self.store.scan_drafts());
        let scan = scans.find(|scan| scan.orphans.len() + scan.errors.len() == self.count_draft_files()).unwrap();
        self.send(Event::DraftsScanned(scan))
    }

    fn recover_draft(&mut self) -> &mut Self {
        self.scan_drafts().send_answer(Answer::Recover).send(Event::ViewRestored(Vec::new()))
    }
}

#[test]
fn recovered_edit_saves_to_its_original_file() {
    let mut driver = Driver::with_unsaved_edit().restart();
    assert!(driver.recover_draft().is_unsaved());
    driver.send_request(Request::Save);
    assert_eq!(read_notes(&driver.party_path()), "Edited");
    assert_eq!(driver.restart().count_draft_files(), 0);
}

#[test]
fn recovered_edit_does_not_overwrite_file_changed_since_crash() {
    let mut driver = Driver::with_unsaved_edit().restart();
    fs::write(driver.party_path(), format!("{PARTY}\n")).unwrap();
    assert!(matches!(driver.recover_draft().send_request(Request::Save).save_error(), SaveError::PreconditionFailed));
}

#[test]
fn recovered_edit_survives_second_crash() {
    let mut driver = Driver::with_unsaved_edit().restart();
    driver.recover_draft();
    let mut driver = driver.restart();
    assert_eq!(driver.count_draft_files(), 1);
    assert_eq!(driver.recover_draft().notes(), "Edited");
}

#[test]
fn view_draft_is_restored_with_saved_document() {
    let expected = ViewDraft { task: json!({"step": 2}), session_grids: json!([7]) };
    let mut driver = Driver::new();
    driver.session.update_draft(&Arc::new(expected.clone()));
    let mut driver = driver.restart();
    driver.scan_drafts().send_answer(Answer::Recover);
    assert!(matches!(driver.effects.last(), Some(Effect::RestoreView(draft)) if *draft == expected));
}

#[test]
fn cancel_retains_draft_for_next_start() {
    let mut driver = Driver::with_unsaved_edit().restart();
    driver.scan_drafts().send_answer(Answer::Cancel).send_request(Request::Close);
    assert_eq!(driver.restart().recover_draft().notes(), "Edited");
}

#[test]
fn discard_deletes_one_draft_and_offers_next() {
    let mut driver = Driver::with_unsaved_edit().restart();
    driver.send_request(Request::OpenSample).set_notes("Second draft");
    let mut driver = driver.restart();
    assert!(matches!(
        driver.scan_drafts().send_answer(Answer::Discard).session.prompt(),
        Some(Prompt::RecoverDraft { .. })
    ));
    assert_eq!(driver.count_draft_files(), 1);
}

#[test]
fn draft_found_during_load_is_offered_after_load() {
    let mut driver = Driver::with_unsaved_edit().restart();
    driver.send(Event::Requested(Request::Open(driver.party_path())));
    assert!(driver.scan_drafts().session.prompt().is_none());
    assert_eq!(driver.run_jobs().send_answer(Answer::Recover).notes(), "Edited");
}

#[test]
fn recovery_prompts_before_replacing_unfinished_work() {
    let mut driver = Driver::with_unsaved_edit().restart();
    driver.view.loss_warning = Some("The wizard will be lost.".to_owned());
    assert!(matches!(
        driver.scan_drafts().send_answer(Answer::Recover).session.prompt(),
        Some(Prompt::DiscardWork { .. })
    ));
}

#[test]
fn partly_restored_draft_is_retained_after_save() {
    let mut driver = Driver::with_unsaved_edit().restart();
    let error = sagewright::format::from_text("{").unwrap_err();
    driver.scan_drafts().send_answer(Answer::Recover).send(Event::ViewRestored(vec![error]));
    assert!(matches!(driver.effects.last(), Some(Effect::Notify(Notification::PartlyRecovered { .. }))));
    driver.send_request(Request::Save);
    assert_eq!(driver.restart().count_draft_files(), 1);
}

#[test]
fn unreadable_draft_is_reported_and_kept() {
    let mut driver = Driver::new();
    fs::create_dir_all(driver.resolve_path("data/drafts")).unwrap();
    fs::write(driver.resolve_path("data/drafts/1.draft"), "{\n").unwrap();
    assert!(matches!(driver.scan_drafts().effects[..], [Effect::Notify(Notification::DraftsUnreadable(_))]));
    assert_eq!(driver.count_draft_files(), 1);
}
