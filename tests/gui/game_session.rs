//! GUI tests of a game session with the sample party.

use sagewright::app::{Command, Route, Tab};
use sagewright::character::CharacterStatus;

use crate::driver::Driver;

#[test]
fn training_with_course_is_one_undo_step() {
    let mut app = Driver::with_sample_party();
    let original_character = app.open_character("Tusker", Tab::Play).find_character("Tusker").clone();
    app.click("Level up")
        .fill_field("Rating", "5")
        .assert_has_text("Rating must be from 1 to 4, not 5.")
        .click_all(&["Cancel", "Discard"]);
    assert_eq!(app.find_character("Tusker"), &original_character);

    app.click_all(&["Level up", "Next", "Take Eye Gouge"]).fill_field("Roll for Eye Gouge: course roll", "1");
    app.click_all(&["Roll all", "Next", "Roll all", "Next", "Roll all", "Next", "Next"])
        .assert_has_text("Before and after");
    let updated_state = app.click("Become level 2").get_state("Tusker");
    assert!(
        updated_state.level.get() == 2
            && updated_state.skills["Eye Gouge"].get() > 33
            && updated_state.purse < original_character.state().purse
    );
    assert_eq!(app.run_command(Command::Undo).find_character("Tusker"), &original_character);
}

#[test]
fn party_splits_creature_xp_and_ends_month() {
    let mut app = Driver::with_sample_party();
    let olivia = app.get_state("Olivia").clone();
    app.navigate_to(Route::Company)
        .click_all(&["More", "Award XP"])
        .tab_to("XP")
        .press_key(egui::Key::Tab)
        .type_text("creature");
    app.fill_field("Creature", "400")
        .assert_has_text("Will gain")
        .click("Award")
        .assert_has_text("Awarded 100 XP, before bonuses, to 4 characters.");
    // Olivia has Dexterity 17, and the company has average honour.
    assert_eq!((app.get_state("Olivia").xp - olivia.xp).get(), 110);
    assert_eq!((app.click_all(&["More", "End of month"]).get_state("Olivia").honour - olivia.honour).get(), -1);
}

#[test]
fn area_test_passes_after_reroll() {
    let mut app = Driver::with_sample_party();
    app.open_character("Wren", Tab::Skills).click_all(&["Woodland flora", "Land-based fauna"]);
    app.wait_until(|app| app.has_text("1COG: 76.0% to pass"));
    app.fill_field("Die 1", "1")
        .fill_field("Die 2", "3")
        .fill_field("Die 3", "5")
        .wait_until(|app| app.has_text("Reroll these"));
    app.click("Reroll these").fill_field("New roll of die 1", "8").assert_has_text("Passed");
}

#[test]
fn goal_plan_is_suggested_at_level_up() {
    let mut app = Driver::with_sample_party();
    app.open_character("Olivia", Tab::Knowledge)
        .click_all(&["Double-dealing:", "Plan for a goal…"])
        .wait_until(|app| app.has_text("to meet it"));
    app.click("Use this plan")
        .assert_has_text("plan: Double-dealing")
        .click_all(&["Level up", "Next"])
        .assert_has_text("Your plan says Double-dealing.");
}

#[test]
fn alignment_shift_warns_and_atonement_restores_state() {
    let mut app = Driver::with_sample_party();
    let original_state = app.open_character("Sister", Tab::Advancement).get_state("Sister").clone();
    while !app.has_text("One more evil act") {
        app.click_all(&["Evil act…", "Record"]);
    }
    app.click("Evil act…").assert_has_text("level 3 and all that it gave").click("Record and take the loss");
    assert_eq!(app.get_state("Sister").level.get(), 2);
    for _ in 0..5 {
        app.click_all(&["Good act…", "Record"]);
    }
    let restored_state =
        app.click_all(&["Atone…", "A quest replaces the sacrifice", "Restore what was lost"]).get_state("Sister");
    assert_eq!(
        (restored_state.level, restored_state.xp, restored_state.honour, &restored_state.studies),
        (original_state.level, original_state.xp, original_state.honour, &original_state.studies)
    );
}

#[test]
fn editor_changes_rule_and_toggle_hides_screens() {
    let mut app = Driver::with_sample_party();
    app.navigate_to(Route::HouseRules).click("Play").click("Training").click("Overview").click("Honour");
    assert!(!app.open_character("Olivia", Tab::Advancement).has_text("Change honour…"));
    app.navigate_to(Route::HouseRules)
        .click("Knowledge")
        .fill_field("Knowledge: Thresholds: Amateur", "40")
        .press_key(egui::Key::Enter)
        .assert_has_text("until this is fixed. Knowledge › Thresholds");
    app.run_command(Command::Save)
        .run_command(Command::Quit)
        .assert_has_text("House rules not yet applied will be lost.")
        .click("Cancel");
    app.fill_field("Knowledge: Thresholds: Amateur", "5").click("Overview").assert_has_text("Amateur: 5 instead of 10");
}

#[test]
fn command_skips_characters_hidden_by_search() {
    let mut app = Driver::with_sample_party();
    app.navigate_to(Route::Roster)
        .click("Select all")
        .fill_field("Search the roster", "cleric")
        .click_all(&["More", "Delete"]);
    assert_eq!(app.character_count(), 3);
}

#[test]
fn editor_creates_class_with_new_field_and_study() {
    let mut app = Driver::new();
    app.navigate_to(Route::HouseRules)
        .click("Knowledge")
        .click("Studies")
        .fill_field("Name of a new study", "Brewing")
        .click("Add");
    app.click("Fields")
        .fill_field("Name of a new field", "Taverncraft")
        .click("Add")
        .assert_has_text("requires at least one study");
    app.tab_to("Add to Fields: Studies").type_text("brewing").click("Add to Fields: Studies now");
    app.click("Characters").fill_field("Name of a new class", "Brewer").click("Add as a copy");
    app.tab_to("Add to Classes: Fields").type_text("tav").click("Add to Classes: Fields now");
    app.run_command(Command::GuidedCharacter).click_all(&["Brewer", "Next", "Next", "Brewing", "Next", "Roll all"]);
    app.finish_wizard();
    assert_eq!(
        (app.find_character("").format_class_and_level(), app.get_points("", "Brewing")),
        ("Brewer 1".into(), 12)
    );
}

#[test]
fn session_records_absence_death_and_editable_notes() {
    let mut app = Driver::with_sample_party();
    let purse = app.get_state("Wren").purse;
    app.navigate_to(Route::Company).click_all(&["Attendance of Olivia", "Absent", "Attendance of Tusker", "Died"]);
    app.fill_field("Treasure to share", "90").fill_field("What happened", "The bridge fell.").click("Record session");
    assert_eq!((app.get_state("Wren").purse - purse).get(), 4_500);
    assert_eq!(app.find_character("Tusker").status, CharacterStatus::Dead);
    assert!(!app.has_text("Ready to train"));
    app.click("Journal").assert_has_text("The bridge fell.").assert_has_text("(died)");
    app.click("Notes on session").fill_field("What happened", "It held.").click("Save the notes");
    app.assert_has_text("It held.");
}

#[test]
fn award_form_excludes_retired_members_and_halves_henchman_share() {
    let mut app = Driver::with_sample_party();
    app.open_character("Tusker", Tab::Details).click("Retired");
    app.open_character("Wren", Tab::Details).click("Henchman");
    app.navigate_to(Route::Company).click_all(&["More", "Award XP"]);
    app.tab_to("XP").press_key(egui::Key::Tab).type_text("creature");
    app.fill_field("Creature", "500")
        .click("Award")
        .assert_has_text("Awarded 200 XP, before bonuses, to 3 characters.");
}
