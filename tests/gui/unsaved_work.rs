//! Tests that unsaved changes persist across crashes, keyboard shortcuts and reverted selections.

use std::fs;

use egui::Key;
use sagewright::app::{Command, Route, Tab};
use sagewright::roster::GroupId;

use crate::driver::Driver;

const WIZARD_DRAFT: &str = include_str!("../saved/version-2/wizard.draft");

fn start_with_draft(content: &str) -> Driver {
    let crashed_app = Driver::new();
    fs::create_dir_all(crashed_app.resolve_path("data/drafts")).unwrap();
    fs::write(crashed_app.resolve_path("data/drafts/1.draft"), content).unwrap();
    crashed_app.restart_after_crash()
}

#[test]
fn unreadable_draft_is_reported_at_start() {
    let mut app = start_with_draft(&WIZARD_DRAFT.replace("\"version\":2", "\"version\":99"));
    app.assert_has_text("Unsaved work cannot be read").assert_has_text("1.draft").assert_has_text("format version 99");
}

#[test]
fn partly_readable_draft_is_reported_and_retained_after_recovery() {
    for (content, expected_cause) in [
        (WIZARD_DRAFT.replace("\"Wizard\"", "\"Unknown\""), "unknown variant `Unknown`"),
        (WIZARD_DRAFT.replacen('\n', "\ninvalid\n", 1), "Line 2 of the draft is invalid"),
    ] {
        let mut app = start_with_draft(&content);
        app.click("Recover").assert_has_text("1.draft").assert_has_text(expected_cause).click("Close");
        assert_eq!(app.character_count(), 4);
        app.wait_until(|app| app.list_drafts().len() == 2);
        app.run_command(Command::New).click("Don’t save").wait_until(|app| app.list_drafts().len() == 1);
        assert_eq!(fs::read_to_string(app.resolve_path("data/drafts/1.draft")).unwrap(), content);
    }
}

#[test]
fn session_grid_is_recovered_after_crash() {
    let mut app = Driver::with_sample_party();
    app.navigate_to(Route::Company)
        .fill_field("Creature defeated to share", "8*65")
        .click("Most valuable player for Olivia");
    app.fill_field("Treasure to share", "100.03")
        .fill_field("Honour for Olivia", "-1")
        .fill_field("Session title", "The barrow");
    app.wait_until(|app| app.list_drafts().iter().any(|path| fs::read_to_string(path).unwrap().contains("The barrow")));
    let mut recovered_app = app.restart_after_crash();
    recovered_app
        .assert_has_text("A session that is not recorded yet")
        .click("Recover")
        .assert_has_text("Olivia: +693 XP");
    let expected = app.click("Record session").harness.state().roster();
    // The journals differ in when they were recorded.
    assert_eq!(recovered_app.click("Record session").harness.state().roster().sessions(), expected.sessions());
}

#[test]
fn session_grid_follows_group_through_rename_and_undo() {
    let mut app = Driver::with_sample_party();
    app.navigate_to(Route::Roster).click_all(&["Select Olivia", "Select Tusker", "Group…"]);
    app.fill_field("Name of the group", "Scouts").click("Put in the group").fill_field("Honour for Olivia", "-1");
    app.click_all(&["More", "Rename the group…"]).fill_field("Name of the group", "Spies").click("Rename");
    assert!(app.assert_has_text("Spies: 2 members").is_enabled("Record session"));
    app.run_command(Command::Undo).navigate_to(Route::Group(GroupId::from_name("Scouts").unwrap()));
    assert!(app.is_enabled("Record session"));
}

#[test]
fn quit_prompts_for_title_only_session_grid() {
    let mut app = Driver::with_sample_party();
    app.navigate_to(Route::Company)
        .fill_field("Session title", "The barrow")
        .run_command(Command::Quit)
        .assert_has_text("not yet recorded");
}

#[test]
fn ctrl_enter_does_not_discard_wizard() {
    let mut app = Driver::with_sample_party();
    app.run_command(Command::GuidedCharacter)
        .click("Cancel")
        .press_shortcut(Key::Enter)
        .assert_has_text("Discard unfinished work?");
    app.click("Keep going").assert_has_text("Next: abilities");
    app.run_command(Command::New).press_shortcut(Key::Enter).assert_has_text("Discard unfinished work?");
}

#[test]
fn ctrl_enter_confirms_save_only_if_nothing_is_discarded() {
    let mut app = Driver::with_sample_party();
    app.run_command(Command::QuickCharacter).run_command(Command::GuidedCharacter).run_command(Command::New);
    app.press_shortcut(Key::Enter).assert_has_text("Save your changes?").click_all(&["Cancel", "Cancel", "Discard"]);
    assert_eq!(app.run_command(Command::New).press_shortcut(Key::Enter).character_count(), 0);
}

#[test]
fn ctrl_enter_does_not_replace_file() {
    let mut app = Driver::with_sample_party();
    let path = app.resolve_path("other.json");
    fs::write(&path, "original").unwrap();
    app.run_command(Command::SaveAs).pick_file(&path).press_shortcut(Key::Enter).assert_has_text("Replace the file?");
    assert_eq!(fs::read_to_string(path).unwrap(), "original");
}

#[test]
fn wizard_restores_spells_study_and_equipment_when_class_is_reselected() {
    let finish_wizard = |clicks: &[&str]| {
        let mut app = start_with_draft(WIZARD_DRAFT);
        app.click_all(&["Recover", "Step 6", "Nothing yet"]).click_all(clicks).finish_wizard();
        app.find_character("Unfinished").clone()
    };
    let expected = finish_wizard(&[]);
    let thief_clicks = ["Step 1", "Thief", "Step 3", "Forgery", "Step 6", "Choose for me"];
    let actual = finish_wizard(&[thief_clicks.as_slice(), &["Step 1", "Mage"]].concat());
    let spell_names: Vec<&str> = actual.known_spells.iter().map(|spell| &*spell.name).collect();
    assert_eq!(spell_names, ["Magic Missile", "Shield", "Identify"]);
    // The two journals differ in their timestamps.
    assert_eq!(actual.journal.entries(), expected.journal.entries());
    assert_eq!(sagewright::character::Character { journal: expected.journal.clone(), ..actual }, expected);
}

#[test]
fn undo_and_redo_name_off_screen_character() {
    let mut app = Driver::with_sample_party();
    app.open_character("Olivia", Tab::Play).run_command(Command::Duplicate).navigate_to(Route::HouseRules);
    app.press_shortcut(Key::Z).assert_has_text("Undo: Duplicate. Removed Olivia (copy).");
    app.press_shortcut(Key::Y).assert_has_text("Redo: Duplicate. Added Olivia (copy).");
    app.open_character("Olivia", Tab::Play).run_command(Command::Delete).run_command(Command::Undo);
    app.assert_has_text("Undo: Delete. Added Olivia. Changed the company.");
    app.open_character("Olivia", Tab::Play)
        .fill_field("Notes", "Edited")
        .run_command(Command::Undo)
        .assert_has_text("Changed Olivia.");
}

const RULES_PATCH: &str = include_str!("../saved/version-2/rules-patch.json");

fn has_house_skill(app: &Driver) -> bool {
    app.harness.state().roster().rules().skills.contains_key("Rope Use")
}

#[test]
fn open_loads_rules_file_and_save_does_not_overwrite_it() {
    let mut app = Driver::with_file(RULES_PATCH.as_bytes());
    assert!(has_house_skill(app.assert_has_text("House rules loaded")));
    app.run_command(Command::Save).assert_has_text("Save the roster");
    Driver::with_file(include_bytes!("../saved/version-2/rules-complete.json")).assert_has_text("House rules loaded");
}

#[test]
fn rules_file_prompts_before_changing_open_roster() {
    for command in [Command::Open, Command::AddFiles] {
        let mut app = Driver::with_sample_party();
        let path = app.resolve_path("rules.json");
        fs::write(&path, RULES_PATCH).unwrap();
        app.run_command(command).wait_until(|app| app.has_text("rules.json"));
        assert!(!has_house_skill(app.click("rules.json").press_shortcut(Key::Enter)));
        assert!(has_house_skill(app.click("Load them")));
        assert_eq!(app.character_count(), 4);
    }
}

#[test]
fn open_distinguishes_invalid_rules_file_from_other_json() {
    Driver::with_file(br#"{"classes": {"theif": null}}"#)
        .assert_has_text("The rules were not loaded")
        .assert_has_text("theif");
    Driver::with_file(br#"{"dependencies": {}}"#).assert_has_text("The file was not opened");
}

/// Olivia's Inventory tab with adventuring on and off, with the labels of its add button and new name field.
fn open_equipment_tabs() -> Vec<(Driver, &'static str, String)> {
    let mut catalogue_app = Driver::with_sample_party();
    let mut freeform_app = Driver::with_file(include_bytes!("../saved/version-1/party.json"));
    catalogue_app.open_character("Olivia", Tab::Inventory);
    let row_number = freeform_app.open_character("Olivia", Tab::Inventory).find_character("Olivia").gear.len() + 1;
    vec![
        (catalogue_app, "Add a custom item", "Item name".to_owned()),
        (freeform_app, "Add an item", format!("Item {row_number}")),
    ]
}

#[test]
fn new_item_without_name_never_enters_roster() {
    for (mut app, add_label, field_label) in open_equipment_tabs() {
        let expected = app.find_character("Olivia").clone();
        assert_eq!(app.click(add_label).focused_name(), field_label);
        assert_eq!(app.find_character("Olivia"), &expected);
        assert!(!app.press_key(Key::Escape).has_text(&field_label));
        app.click(add_label).type_text("I").press_key(Key::Backspace).press_key(Key::Escape);
        assert_eq!(app.find_character("Olivia"), &expected);
    }
}

#[test]
fn new_item_is_one_undo_step() {
    for (mut app, add_label, _) in open_equipment_tabs() {
        let expected = app.find_character("Olivia").clone();
        app.click(add_label).type_text("I").type_text("dol").press_key(Key::Enter);
        assert_eq!(app.find_character("Olivia").gear.last().unwrap().name, "Idol");
        assert_eq!(app.run_command(Command::Undo).find_character("Olivia"), &expected);
    }
}

#[test]
fn escape_restores_cleared_item_name() {
    for (mut app, add_label, field_label) in open_equipment_tabs() {
        app.click(add_label).type_text("Idol").press_key(Key::Escape);
        app.fill_field(&field_label, "X").press_key(Key::Backspace).press_key(Key::Escape);
        assert_eq!(app.find_character("Olivia").gear.last().unwrap().name, "Idol");
    }
}

#[test]
fn escape_removes_blank_lines_from_list() {
    let (mut app, ..) = open_equipment_tabs().remove(1);
    app.fill_field("List of weapons", "Dagger").press_key(Key::Enter).press_key(Key::Escape);
    assert_eq!(app.find_character("Olivia").weapons, ["Dagger"]);
}
