//! An input field commits only complete, valid values, and a double click triggers one action.

use egui::{Event, Key, Modifiers, PointerButton, pos2};
use sagewright::app::{Command, Route, Tab};
use sagewright::character::Entry;

use crate::driver::Driver;

fn get_amateur_threshold(app: &Driver) -> i64 {
    app.harness.state().roster().rules().knowledge.thresholds.amateur.get()
}

fn open_threshold_editor() -> Driver {
    let mut app = Driver::with_sample_party();
    app.navigate_to(Route::HouseRules).click("Knowledge");
    app
}

const AMATEUR_FIELD: &str = "Knowledge: Thresholds: Amateur";

#[test]
fn expression_is_evaluated_only_on_commit() {
    let mut app = open_threshold_editor();
    app.fill_field(AMATEUR_FIELD, "2").type_text("1").type_text("-").type_text("7");
    assert_eq!(get_amateur_threshold(&app), 10);
    assert_eq!(get_amateur_threshold(app.press_key(Key::Enter)), 14);
    assert_eq!(app.find_control(AMATEUR_FIELD).value().unwrap(), "14");
    assert_eq!(get_amateur_threshold(app.fill_field(AMATEUR_FIELD, "3*4").press_key(Key::Tab)), 12);
    assert_eq!(get_amateur_threshold(app.fill_field(AMATEUR_FIELD, "15").press_key(Key::Escape)), 12);
}

#[test]
fn save_commits_pending_input() {
    let mut app = open_threshold_editor();
    app.fill_field(AMATEUR_FIELD, "17").press_shortcut(Key::S);
    assert_eq!(
        sagewright::storage::load_roster(&app.resolve_path("party.json"))
            .unwrap()
            .roster
            .rules()
            .knowledge
            .thresholds
            .amateur
            .get(),
        17
    );
}

#[test]
fn invalid_input_keeps_value_and_shows_error() {
    let mut app = open_threshold_editor();
    app.fill_field(AMATEUR_FIELD, "9").type_text("0").press_key(Key::Enter).assert_has_text("until this is fixed");
    assert_eq!(get_amateur_threshold(&app), 10);
    app.fill_field(AMATEUR_FIELD, "9")
        .type_text("q")
        .press_key(Key::Tab)
        .assert_has_text("“9q” is not an integer. The value was not changed.");
    assert_eq!(get_amateur_threshold(&app), 10);
}

#[test]
fn form_keeps_focus_on_invalid_field() {
    let mut app = Driver::with_sample_party();
    let initial_honour = app.get_state("Olivia").honour.get();
    app.open_character("Olivia", Tab::Advancement)
        .click("Change honour…")
        .press_key(Key::Enter)
        .type_text("2*2")
        .press_key(Key::Enter);
    assert_eq!(app.get_state("Olivia").honour.get(), initial_honour + 4);
}

#[test]
fn zero_on_d10_means_ten() {
    let mut app = Driver::with_sample_party();
    app.open_character("Wren", Tab::Skills)
        .fill_field("Die 1", "0")
        .fill_field("Die 2", "1")
        .fill_field("Die 3", "1")
        .assert_has_text("Passed");
}

#[test]
fn double_click_deletes_one_entry() {
    let mut app = Driver::with_sample_party();
    app.open_character("Olivia", Tab::Advancement);
    for amount in ["1", "2"] {
        app.click("Change honour…").fill_field("Amount", amount).click("Record");
    }
    let get_entries = |app: &Driver| -> Vec<Entry> { app.find_character("Olivia").journal.entries().to_vec() };
    let initial_entries = get_entries(app.open_character("Olivia", Tab::Journal));
    let button = app.find_control(&format!("Delete entry {}", initial_entries.len()));
    button.click();
    button.click();
    app.wait_until_idle();
    assert_eq!(get_entries(&app), initial_entries[..initial_entries.len() - 1]);
}

#[test]
fn toast_does_not_shift_layout() {
    let mut app = Driver::with_sample_party();
    app.open_character("Olivia", Tab::Journal)
        .run_command(Command::Duplicate)
        .run_command(Command::Delete)
        .assert_has_text("Deleted");
    let get_button_rect = |app: &mut Driver| app.navigate_to(Route::Generator).find_control("Custom").rect();
    let rect_with_toast = get_button_rect(&mut app);
    assert_eq!(get_button_rect(app.click("Dismiss")), rect_with_toast);
}

#[test]
fn type_ahead_matches_full_input() {
    let mut app = Driver::new();
    app.click("Character from paper")
        .tab_to("Alignment")
        .press_key(Key::ArrowDown)
        .press_key(Key::ArrowDown)
        .type_text("chaotic e");
    assert_eq!(app.find_control("Alignment").value().unwrap(), "Chaotic Evil");

    let mut app = Driver::new();
    app.click("Character from paper").tab_to("Class 2").type_text("m").type_text("o").type_text("x");
    assert_eq!(app.find_control("Class 2").value().unwrap(), "No other");
}

#[test]
fn click_reaches_field_under_tooltip() {
    let mut app = Driver::with_sample_party();
    app.navigate_to(Route::Company).fill_field("Treasure to share", "1000*400").assert_has_text("= 400,000 gp");
    app.find_control("Honour for the company").click();
    app.wait_until_idle();
    assert_eq!(app.focused_name(), "Honour for the company");
}

#[test]
fn focus_returns_to_clicked_button_after_form_closes() {
    let mut app = Driver::with_sample_party();
    app.open_character("Olivia", Tab::Advancement).find_control("Change honour…").click();
    app.wait_until_idle();
    assert_eq!(app.press_key(Key::Escape).focused_name(), "Change honour…");
}

#[test]
fn typing_after_click_on_background_changes_no_field() {
    let mut app = Driver::with_sample_party();
    app.open_character("Olivia", Tab::Details).fill_field("Manner", "Hums");
    // The right margin of the window has no control.
    let (pos, button) = (pos2(1275.0, 400.0), PointerButton::Primary);
    app.harness.event(Event::PointerMoved(pos));
    for pressed in [true, false] {
        app.harness.event(Event::PointerButton { pos, button, pressed, modifiers: Modifiers::NONE });
        app.wait_until_idle();
    }
    app.press_key(Key::Num1).type_text("1");
    assert_eq!(app.find_control("Manner").value().unwrap(), "Hums");
}
