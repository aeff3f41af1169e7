//! GUI tests of character creation.

use egui::Key;
use egui::accesskit::Role;
use egui_kittest::kittest::NodeT;
use sagewright::app::Command;
use sagewright::base::Gender;
use sagewright::rules::Rules;

use crate::driver::{Driver, get_accessible_name};

impl Driver {
    /// Accepts the defaults in the wizard's remaining steps.
    pub fn finish_wizard(&mut self) -> &mut Self {
        while self.has_text("Next: ") {
            self.click("Next");
        }
        self.click("Finish")
    }
}

fn open_dice_step() -> Driver {
    let mut app = Driver::new();
    app.click_all(&["Guided character", "Thief", "Next", "Enter my own"]).fill_field("Dexterity score", "17");
    app.click_all(&["Next", "Forgery", "Next"]);
    app
}

#[test]
fn wizard_creates_requested_character() {
    let mut app = open_dice_step();
    app.fill_field("Roll for Chicanery at level 1", "9").assert_has_text("A d8 roll must be from 1 to 8, not 9.");
    assert!(!app.is_enabled("Next"));
    app.fill_field("Roll for Chicanery at level 1", "6").click_all(&["Roll all", "Next"]);
    app.assert_has_text("Dexterity 16+").click_all(&["Experience Bonus talent", "Next", "Next"]);
    app.click("Add an area")
        .fill_field("Area", "Street cant")
        .assert_has_text("Press “Add area”")
        .click_all(&["Add area", "Miner", "Sailor", "Next"]);
    app.fill_field("Name", "Olivia")
        .click_all(&["Chaotic Neutral", "Next"])
        .assert_has_text("Preview of Olivia")
        .click("Finish");

    let olivia = app.find_character("Olivia");
    assert_eq!((olivia.format_class_and_level(), olivia.state().alignment.code()), ("Thief 1".into(), "CN".into()));
    assert!(olivia.has_xp_talent);
    let area_names: Vec<&str> = olivia.areas.iter().map(|area| area.name.as_str()).collect();
    assert_eq!(area_names, ["Roads & customs", "Trade & prices", "Street cant", "Boats & tides", "Ropes & heights"]);
    assert_eq!(["Forgery", "Chicanery"].map(|study| app.get_points("Olivia", study)), [12, 5]);
    assert!(app.harness.state().roster().view(olivia).compute_attacks().len() > 1);
    app.run_command(Command::Undo);
    assert_eq!(app.character_count(), 0);
}

#[test]
fn defaults_create_character_within_twelve_clicks() {
    let mut app = Driver::new();
    let button_names = [
        "Guided character",
        "Next",
        "Next",
        "Choose for me",
        "Next",
        "Roll all",
        "Next",
        "Next",
        "Next",
        "Next",
        "Next",
        "Finish",
    ];
    assert!(button_names.len() <= 12 && app.click_all(&button_names).character_count() == 1);
    assert_eq!(Driver::new().click("Quick character").character_count(), 1);
}

#[test]
fn navigating_back_preserves_rolls_and_later_steps() {
    let mut app = open_dice_step();
    let get_totals =
        |app: &Driver| app.accessible_names().into_iter().filter(|name| name.contains(" total ")).collect::<Vec<_>>();
    let initial_totals = get_totals(app.click("Roll all"));
    assert_eq!(initial_totals.len(), 16);
    app.click_all(&["Step 1", "Mage", "Thief", "Step 4"]);
    assert_eq!(get_totals(&app), initial_totals);
}

#[test]
fn higher_starting_level_prompts_for_each_choice() {
    let mut app = Driver::new();
    app.click_all(&["Guided character", "Thief"]).fill_field("Starting level", "9").click_all(&["Next", "Next"]);
    for choice in ["Forgery", "Chicanery", "Field: Theft", "Burglary"] {
        app.click_all(&[choice, "Next", "Roll all", "Next"]);
    }
    app.finish_wizard();
    let state = app.get_state("");
    let choices: Vec<_> = state
        .choices
        .iter()
        .map(|level_choices| (level_choices.level.get(), level_choices.names().collect::<Vec<_>>().join(", ")))
        .collect();
    assert_eq!(
        choices,
        [(1, "Fraud, Forgery"), (5, "Chicanery"), (7, "Theft"), (9, "Burglary")]
            .map(|(level, names)| (level, names.to_owned()))
    );
    assert_eq!(state.xp.get(), 110_001);
}

#[test]
fn non_levelled_character_has_fewer_steps() {
    let mut app = Driver::new();
    app.click_all(&["Guided character", "Non-levelled", "Next", "Next"])
        .fill_field("Sage ability", "lookout")
        .fill_field("Points", "23");
    app.click_all(&["Add ability", "Roll all"]).finish_wizard();
    assert_eq!(app.get_state("").abilities["Lookout"].0.get(), 23);
}

#[test]
fn wizard_recovers_same_rolls_after_crash() {
    let mut app = open_dice_step();
    app.click_all(&["Roll all", "Next", "Next", "Next", "Next"]).fill_field("Name", "Unfinished");
    app.wait_until(|app| {
        app.list_drafts().iter().any(|draft| std::fs::read_to_string(draft).unwrap().contains("Unfinished"))
    });
    let mut restarted_app = app.restart_after_crash();
    restarted_app.assert_has_text("“New character”, unfinished").click_all(&["Recover", "Next", "Finish"]);
    app.click_all(&["Next", "Finish"]);
    // The two characters were recorded at different times, and an entry's time and ID are all that may differ.
    let [recovered_json, expected_json] = [&restarted_app, &app].map(|app| {
        let mut json = serde_json::to_value(app.find_character("Unfinished")).unwrap();
        for entry in json["journal"].as_array_mut().unwrap() {
            entry["at"].take();
            entry["id"].take();
        }
        json
    });
    assert_eq!(recovered_json, expected_json);
}

#[test]
fn paper_character_is_entered_and_levels_up() {
    let mut app = Driver::new();
    app.click("Character from paper")
        .type_text("Olivia")
        .tab_to("Class")
        .type_text("thi")
        .tab_to("Level")
        .type_text("4");
    app.tab_to("Hit points")
        .type_text("15")
        .tab_to("Field at level 1")
        .type_text("fr")
        .tab_to("Study at")
        .type_text("fo");
    app.assert_has_text("The dice give Forgery 15 to 48 points by level 4, not 0.");
    app.tab_to("Forgery points")
        .type_text("60")
        .assert_has_text("The dice give Forgery 15 to 48 points by level 4, not 60.");
    app.press_shortcut(Key::Enter).run_command(Command::LevelUp).click_all(&["Next", "Chicanery", "Next"]);
    app.fill_field("Roll for Forgery at level 5", "7").click_all(&[
        "Roll all",
        "Next",
        "Roll all",
        "Next",
        "Become level 5",
    ]);
    assert_eq!(app.get_points("Olivia", "Forgery"), 67);
}

#[test]
fn space_during_type_ahead_does_not_open_list() {
    let mut app = Driver::new();
    app.click("Character from paper").tab_to("Alignment").type_text("chaotic").press_key(Key::Space).type_text("e");
    assert_eq!(app.find_control("Alignment").value().unwrap(), "Chaotic Evil");
    assert!(!app.has_text("Lawful Good"));
}

#[test]
fn pending_choice_blocks_later_steps_and_review_rolls_missing_dice() {
    let mut app = open_dice_step();
    app.click_all(&["Roll all", "Next", "Next", "Next", "Next", "Next"]);
    assert!(!app.has_text("Choose for me"));
    app.click_all(&["Step 1", "Mage"]);
    let is_step_reachable = |step: &str| {
        app.nodes()
            .any(|node| get_accessible_name(&node).starts_with(step) && node.accesskit_node().role() == Role::Button)
    };
    assert_eq!(["Step 3", "Step 4", "Step 8"].map(is_step_reachable), [true, false, false]);
    app.click_all(&["Step 3", "Choose for me", "Step 9", "Next"]).assert_has_text("Some dice are not rolled yet");
    assert_eq!(app.click_all(&["Choose for me", "Finish"]).find_character("").format_class_and_level(), "Mage 1");
}

#[test]
fn bonus_step_shows_score_shortfall() {
    for (score, expected) in [("14", "Dexterity 14: 2 short of 16"), ("16", "Dexterity 16: high enough")] {
        let mut app = Driver::new();
        app.click_all(&["Guided character", "Thief", "Next", "Enter my own"]).fill_field("Dexterity score", score);
        app.click_all(&["Next", "Forgery", "Next", "Roll all", "Next"]).assert_has_text(expected);
    }
}

#[test]
fn suggested_name_follows_race_and_pronouns() {
    for (pronouns, gender) in [("she/her", Gender::Female), ("he/him", Gender::Male)] {
        let mut app = Driver::new();
        app.click_all(&["Guided character", "Dwarf"]);
        while !app.has_text("Who are you?") {
            let is_blocked = !app.has_text("Roll all") && !app.is_enabled("Next");
            if is_blocked {
                app.click("Choose for me");
            }
            app.press_shortcut(Key::Enter);
        }
        app.fill_field("Pronouns", pronouns).finish_wizard();
        let name = &app.find_character("").name;
        assert!(Rules::built_in().get_race_names("dwarf").has_given_name(name, gender), "{name}");
    }
}
