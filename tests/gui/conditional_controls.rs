//! A control, column or step is shown only when it is relevant.

use egui::{Key, vec2};
use sagewright::app::{Command, Route, Tab};

use crate::driver::Driver;

fn generate_townsfolk() -> Driver {
    let mut app = Driver::new();
    app.click_all(&["Generate NPCs", "Townsfolk"]).wait_until(|app| app.has_text("Add 20 to the roster"));
    app
}

fn open_thief_dice() -> Driver {
    let mut app = Driver::new();
    app.click_all(&["Guided character", "Thief", "Next", "Next", "Forgery", "Next"]);
    app
}

#[test]
fn roster_actions_require_a_selection() {
    let mut app = Driver::with_sample_party();
    assert!(!app.navigate_to(Route::Roster).has_text("Group…"));
    app.click("Select Olivia").assert_has_text("Group…");
}

#[test]
fn roster_actions_fit_the_smallest_window_without_moving_the_table() {
    let mut app = Driver::with_sample_party();
    app.harness.set_size(vec2(900.0, 600.0));
    let expected_rect = app.navigate_to(Route::Roster).find_control("Select Olivia").rect();
    assert_eq!(app.click("Select all").find_control("Select Olivia").rect(), expected_rect);
    assert!(app.find_control("More").rect().right() <= 900.0);
}

#[test]
fn narrow_roster_shows_studies_only_for_a_question() {
    let mut app = Driver::with_sample_party();
    app.harness.set_size(vec2(900.0, 600.0));
    assert!(!app.navigate_to(Route::Roster).has_text("Top studies"));
    app.fill_field("Search the roster", "who knows Forgery?").assert_has_text("Sort by Forgery");
}

#[test]
fn roster_shows_a_trade_in_place_of_a_class() {
    let mut app = generate_townsfolk();
    app.click("Add 20 to the roster").press_shortcut(Key::R);
    let character = app.find_character("").clone();
    app.assert_has_text(&format!("Open {}: {} ·", character.name, character.role));
}

#[test]
fn only_a_group_with_players_has_an_xp_column() {
    let has_xp_column = |app: &Driver| app.accessible_names().contains(&"XP".to_owned());
    assert!(has_xp_column(Driver::with_sample_party().navigate_to(Route::Company)));
    assert!(!has_xp_column(generate_townsfolk().click("Add 20 to the roster").assert_has_text("Gold")));
}

#[test]
fn generator_hides_reroll_while_all_are_selected() {
    assert!(!generate_townsfolk().has_text("Reroll unselected"));
}

#[test]
fn company_layout_requires_a_company() {
    assert!(!Driver::new().click("Quick character").press_shortcut(Key::P).has_text("Company sheet"));
    Driver::with_sample_party().open_character("Olivia", Tab::Sheet).assert_has_text("Company sheet");
}

#[test]
fn wizard_dice_step_has_one_roll_button() {
    assert!(!open_thief_dice().assert_has_text("Roll all").has_text("Choose for me"));
}

#[test]
fn dice_pools_are_summarised_until_expanded() {
    let mut app = open_thief_dice();
    app.click_all(&["Roll all", "Next", "Next", "Next"]);
    assert!(!app.has_text("COG dice"));
    app.click("Change the pools").fill_field("COG dice", "7").press_key(Key::Enter).assert_has_text("COG\u{a0}7");
}

#[test]
fn level_up_dice_step_has_one_roll_button() {
    let mut app = Driver::with_sample_party();
    app.open_character("Tusker", Tab::Play).run_command(Command::LevelUp).click_all(&["Next", "Next"]);
    assert!(!app.assert_has_text("Roll all").has_text("Roll everything"));
}

#[test]
fn granted_level_has_no_weapon_step() {
    let mut app = Driver::with_sample_party();
    app.open_character("Tusker", Tab::Play).run_command(Command::LevelUp).assert_has_text("Weapon courses");
    assert!(!app.click("The GM grants").has_text("Weapon courses"));
}

#[test]
fn level_up_summary_records_a_custom_power() {
    let mut app = Driver::with_sample_party();
    app.open_character("Tusker", Tab::Play).run_command(Command::LevelUp).click("Roll everything");
    app.click("Add a power").fill_field("New class powers", "Iron stomach").click("Become level 2");
    app.assert_has_text("Iron stomach");
}

#[test]
fn average_honour_shows_no_reroll_controls() {
    let mut app = Driver::with_sample_party();
    app.open_character("Olivia", Tab::Advancement).assert_has_text("Change honour…");
    assert!(!app.has_text("Use a reroll"));
}
