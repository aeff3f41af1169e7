//! A prompt opens with focus on a button that discards nothing.

use std::fs;

use egui::Key;
use sagewright::app::Command;

use crate::driver::Driver;

#[test]
fn enter_does_not_discard_task() {
    let mut app = Driver::with_sample_party();
    assert_eq!(app.run_command(Command::GuidedCharacter).click("Cancel").focused_name(), "Keep going");
    assert_eq!(app.press_key(Key::Enter).run_command(Command::New).focused_name(), "Cancel");
    app.press_key(Key::Enter).assert_has_text("Next: abilities");
}

#[test]
fn save_has_focus_only_if_it_discards_nothing() {
    let mut app = Driver::with_sample_party();
    assert_eq!(app.run_command(Command::QuickCharacter).run_command(Command::New).focused_name(), "Save");
    app.click("Cancel").run_command(Command::GuidedCharacter);
    assert_eq!(app.run_command(Command::New).focused_name(), "Cancel");
}

#[test]
fn overwrite_prompt_focuses_cancel() {
    let mut app = Driver::with_sample_party();
    let path = app.resolve_path("party.json");
    assert_eq!(app.run_command(Command::SaveAs).pick_file(&path).focused_name(), "Cancel");
}

#[test]
fn discarding_draft_does_not_focus_discard_in_next_prompt() {
    let crashed_app = Driver::new();
    fs::create_dir_all(crashed_app.resolve_path("data/drafts")).unwrap();
    for name in ["data/drafts/1.draft", "data/drafts/2.draft"] {
        fs::write(crashed_app.resolve_path(name), include_str!("../saved/version-2/paper.draft")).unwrap();
    }
    let mut app = crashed_app.restart_after_crash();
    assert_eq!(app.tab_to("Discard").press_key(Key::Enter).focused_name(), "Recover");
}
