//! GUI tests of the help in choosing a class and a study.

use sagewright::app::{Command, Tab};

use crate::driver::Driver;

fn open_study_step(class: &str) -> Driver {
    let mut app = Driver::new();
    app.click_all(&["Guided character", class, "Next", "Next"]);
    app
}

#[test]
fn class_step_shows_min_scores_and_upgrades() {
    let mut app = Driver::new();
    app.click_all(&["Guided character", "Paladin"]).assert_has_text("CHA\u{a0}17");
    app.assert_has_text("Level 5. New study").assert_has_text("Level 7. New field");
    app.assert_has_text("Level 9. New study");
}

#[test]
fn search_finds_study_by_ability_text() {
    let mut app = open_study_step("Thief");
    app.fill_field("Search the studies", "Divination genuine").assert_has_text("True Forgery (sage)");
    assert!(!app.has_text("Lockpicking"));
    app.fill_field("Search the studies", "zzz").assert_has_text("No study that you can pick here matches");
}

#[test]
fn comparison_shows_odds_and_selects_study() {
    let mut app = open_study_step("Thief");
    // A player's first study reaches authority by level 4 with probability 0.623843.
    app.click_all(&["Forgery", "Compare"]).assert_has_text("level 4 (62%)").assert_has_text("False Papers");
    assert!(app.has_text("Compared study 3"));

    let mut app = Driver::with_sample_party();
    app.open_character("Olivia", Tab::Knowledge).run_command(Command::LevelUp).click("Next");
    app.fill_field("Search the studies", "chicanery").click_all(&["Compare", "Choose Chicanery"]);
    app.click_all(&["Roll everything", "Become level 5"]);
    assert!(app.get_state("Olivia").choices.has_study(&"Chicanery".parse().unwrap()));
}

#[test]
fn bard_dabbles_in_one_study_per_field() {
    let mut app = open_study_step("Bard");
    app.click("Acting").assert_has_text("0 of 3 selected").click("Dabble in Acrobatics");
    app.assert_has_text("1 of 3 selected");
    assert!(!app.is_enabled("Dabble in Animal Performance"));
    app.click("Remove Acrobatics").assert_has_text("0 of 3 selected");
}

#[test]
fn clicked_field_keeps_focus_while_typing() {
    let mut app = open_study_step("Thief");
    app.find_control("Search the studies").click();
    app.wait_until_idle();
    app.press_key(egui::Key::P);
    assert_eq!(app.focused_name(), "Search the studies");
}

#[test]
fn upgrade_shows_old_and_new_die_and_likely_levels() {
    let mut app = Driver::new();
    app.click_all(&["Guided character", "Thief"]).fill_field("Starting level", "5");
    app.click_all(&["Next", "Next", "Forgery", "Next"]);
    for level in 1..=4 {
        app.fill_field(&format!("Roll for Chicanery at level {level}"), "4");
    }
    // From 12 points, 18 more take three d12 (mean 19.5) or six d8−1 (five have a mean of 17.5, so exactly 50%).
    app.click_all(&["Roll all", "Next", "Chicanery"]).assert_has_text("Die: d12 instead of d8−1");
    app.assert_has_text("Authority: level 7 instead of level 10");
}
