//! GUI tests of drawn dice, score swapping and the character panel.

use egui::{Event, Key, Modifiers, PointerButton, vec2};
use sagewright::app::{Command, Tab};

use crate::driver::{Driver, get_accessible_name};

fn open_thief_scores() -> Driver {
    let mut app = Driver::new();
    app.click_all(&["Guided character", "Thief", "Next"]);
    app
}

fn open_thief_dice() -> Driver {
    let mut app = open_thief_scores();
    app.click_all(&["Next", "Forgery", "Next"]);
    app
}

/// Returns the score and dice of `ability`, such as `15/11, from 6, 5 and 4, dropping 2`.
fn read_score(app: &Driver, ability: &str) -> String {
    get_accessible_name(&app.find_control(ability)).trim_start_matches(ability).trim().to_owned()
}

#[test]
fn score_is_the_sum_of_its_three_highest_dice() {
    let description = read_score(&open_thief_scores(), "Wisdom");
    let numbers: Vec<u32> = description.split(|ch: char| !ch.is_ascii_digit()).flat_map(str::parse).collect();
    let faces = &numbers[2..];
    assert_eq!(faces.len(), 4);
    assert_eq!(numbers[0], faces.iter().sum::<u32>() - faces.iter().min().unwrap());
}

#[test]
fn keyboard_swaps_two_scores() {
    let mut app = open_thief_scores();
    let expected = [read_score(&app, "Wisdom"), read_score(&app, "Strength")];
    app.tab_to("Strength").press_key(Key::Space).tab_to("Wisdom").press_key(Key::Space);
    assert_eq!([read_score(&app, "Strength"), read_score(&app, "Wisdom")], expected);
}

#[test]
fn dragging_swaps_two_scores() {
    let mut app = open_thief_scores();
    let expected = [read_score(&app, "Charisma"), read_score(&app, "Strength")];
    let [start, end] = ["Strength", "Charisma"].map(|ability| app.find_control(ability).rect().center());
    let build_event = |pos, pressed| Event::PointerButton {
        pos,
        button: PointerButton::Primary,
        pressed,
        modifiers: Modifiers::NONE,
    };
    for event in
        [Event::PointerMoved(start), build_event(start, true), Event::PointerMoved(end), build_event(end, false)]
    {
        app.harness.event(event);
        app.harness.run_steps(2);
    }
    app.wait_until_idle();
    assert_eq!([read_score(&app, "Strength"), read_score(&app, "Charisma")], expected);
}

#[test]
fn typing_button_focuses_the_first_blank_die() {
    let mut app = open_thief_dice();
    app.fill_field("Roll for Thief hit die", "4").click("Type real dice");
    assert_eq!(app.focused_name(), "Roll for Chicanery at level 1, d8−1");
}

#[test]
fn real_dice_are_typed_with_tab_between_them() {
    let mut app = open_thief_dice();
    app.fill_field("Roll for Chicanery", "4").press_key(Key::Tab).type_text("6");
    app.assert_has_text("Chicanery total 3").assert_has_text("Double-dealing total 5");
}

#[test]
fn typing_replaces_a_rolled_face() {
    let mut app = open_thief_dice();
    app.tab_to("Roll for Chicanery").type_text("r").type_text("8").assert_has_text("Chicanery total 7");
}

#[test]
fn two_digit_face_is_typed_one_digit_at_a_time() {
    let mut app = Driver::new();
    app.click_all(&["Guided character", "Fighter", "Next", "Next", "Puissance", "Next"]);
    app.tab_to("Roll for Fighter hit die").type_text("r").type_text("1").type_text("0");
    assert_eq!(app.find_control("Roll for Fighter hit die").value().unwrap(), "10");
}

#[test]
fn crossing_a_threshold_names_the_new_abilities() {
    let mut app = open_thief_dice();
    app.assert_has_text("Forgery total 12, now amateur: ").assert_has_text("FORGERY · AMATEUR");
}

#[test]
fn panel_hides_hit_points_until_they_are_rolled() {
    let mut app = open_thief_dice();
    app.assert_has_text("HP –").click("Roll all");
    assert!(!app.has_text("HP –"));
}

#[test]
fn level_up_panel_shows_the_new_choice() {
    let mut app = Driver::with_sample_party();
    app.open_character("Olivia", Tab::Knowledge).run_command(Command::LevelUp).click("Next");
    app.click("Double-dealing").assert_has_text("Level 5: Double-dealing.");
}

#[test]
fn window_is_idle_after_an_animated_roll() {
    let mut app = open_thief_dice();
    // The harness starts with animations off, and the second toggle switches them on.
    app.run_command(Command::ToggleReducedMotion).run_command(Command::ToggleReducedMotion);
    app.find_control("Roll all").click_accesskit();
    app.harness.run_steps(3);
    // The result is available while the dice are still tumbling.
    assert!(app.has_text("Chicanery total "));
    // A step is 20 ms. Dice land within 0.9 s, and bars grow for a further 0.45 s.
    assert!((40..80).contains(&app.harness.run()));
}

#[test]
fn resizing_keeps_focus_on_the_same_class() {
    let mut app = Driver::new();
    app.click("Guided character").tab_to("Mage");
    for size in [vec2(900.0, 600.0), vec2(1920.0, 1080.0)] {
        app.harness.set_size(size);
        app.wait_until_idle();
        assert_eq!(app.focused_name(), "Mage");
    }
}

#[test]
fn saved_face_is_the_face_that_the_wizard_shows() {
    for clicks in [&[][..], &["Reroll the face"]] {
        let mut app = open_thief_dice();
        app.click_all(&["Roll all", "Next", "Next", "Next", "Next"]).click_all(clicks);
        let visible_names = app.accessible_names();
        let face = app.finish_wizard().find_character("").face.clone().unwrap();
        assert!(visible_names.contains(&face.describe()), "after {clicks:?}");
    }
}

#[test]
fn removed_face_is_not_saved() {
    let mut app = open_thief_dice();
    app.click_all(&["Roll all", "Next", "Next", "Next", "Next", "Remove the face"]).finish_wizard();
    assert!(app.find_character("").face.is_none());
}
