//! Drafts that released versions wrote resume with the same choices and dice.

use egui::Key;
use sagewright::app::Route;
use sagewright::format;
use serde_json::json;

use crate::driver::Driver;

pub fn recover_draft(draft: &str) -> Driver {
    let crashed_app = Driver::new();
    std::fs::create_dir_all(crashed_app.resolve_path("data/drafts")).unwrap();
    std::fs::write(crashed_app.resolve_path("data/drafts/1.draft"), draft).unwrap();
    let mut app = crashed_app.restart_after_crash();
    app.click("Recover");
    app
}

/// Asserts that the character `name` has the same sheet as the one in `expected_json`, which the released version finished.
#[track_caller]
fn assert_same_sheet(app: &Driver, name: &str, expected_json: &str) {
    let expected_roster = format::from_text(expected_json).unwrap();
    let mut expected = json!(expected_roster.views().next().unwrap().build_sheet());
    let mut actual = json!(app.harness.state().roster().view(app.find_character(name)).build_sheet());
    for sheet in [&mut expected, &mut actual] {
        sheet["id"].take();
    }
    assert_eq!(actual, expected);
}

#[test]
fn wizard_draft_resumes() {
    let mut app = recover_draft(include_str!("../saved/version-2/wizard.draft"));
    assert_eq!(app.find_character("Olivia").wounds.get(), 3);
    assert_same_sheet(app.finish_wizard(), "Unfinished", include_str!("../saved/version-2/wizard.finished.json"));
}

#[test]
fn level_up_draft_resumes() {
    let mut app = recover_draft(include_str!("../saved/version-2/level-up.draft"));
    assert_same_sheet(app.click("Become level 2"), "Tusker", include_str!("../saved/version-2/level-up.finished.json"));
}

#[test]
fn paper_entry_draft_resumes() {
    let mut app = recover_draft(include_str!("../saved/version-2/paper.draft"));
    assert_same_sheet(app.press_shortcut(Key::Enter), "Olivia", include_str!("../saved/version-2/paper.finished.json"));
}

#[test]
fn format_3_wizard_draft_resumes() {
    let mut app = recover_draft(include_str!("../saved/version-3/wizard.draft"));
    assert_same_sheet(app.finish_wizard(), "Unfinished", include_str!("../saved/version-3/wizard.finished.json"));
}

#[test]
fn format_3_level_up_draft_resumes() {
    let mut app = recover_draft(include_str!("../saved/version-3/level-up.draft"));
    assert_same_sheet(app.click("Become level 5"), "Olivia", include_str!("../saved/version-3/level-up.finished.json"));
}

#[test]
fn format_3_paper_entry_draft_resumes() {
    let mut app = recover_draft(include_str!("../saved/version-3/paper.draft"));
    assert_same_sheet(app.press_shortcut(Key::Enter), "Olivia", include_str!("../saved/version-3/paper.finished.json"));
}

#[test]
fn format_3_session_draft_resumes() {
    let mut app = recover_draft(include_str!("../saved/version-3/session.draft"));
    let original_purse = app.get_state("Wren").purse;
    app.navigate_to(Route::Company).click("Record session").assert_has_text("Opals");
    // 500 gp among five members.
    assert_eq!((app.get_state("Wren").purse - original_purse).to_string(), "100 gp");
}
