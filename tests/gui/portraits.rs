//! Tests of the portrait editor and pronouns.

use egui::Key;
use sagewright::app::{Command, Tab};
use sagewright::portrait::{Face, Slot};

use crate::driver::Driver;

fn get_face(app: &Driver) -> Option<Face> {
    app.find_character("Olivia").face.as_deref().cloned()
}

fn open_details() -> Driver {
    let mut app = Driver::with_sample_party();
    app.open_character("Olivia", Tab::Details);
    app
}

#[test]
fn face_can_be_rerolled_removed_and_drawn_again() {
    let mut app = open_details();
    let original_face = get_face(&app);
    assert_ne!(get_face(app.click("Reroll the face")), original_face);
    assert_eq!(get_face(app.click("Remove the face")), None);
    assert_eq!(get_face(app.click("Draw a face")).unwrap().get(Slot::Garment), "leather");
}

#[test]
fn part_can_be_changed_by_keyboard() {
    let mut app = open_details();
    let mut expected_face = get_face(&app).unwrap();
    expected_face.set(Slot::Nose, "button");
    app.tab_to("Part to change").type_text("nose").tab_to("Button").press_key(Key::Space);
    assert_eq!(get_face(&app), Some(expected_face));
}

#[test]
fn changing_a_part_clears_a_contradicted_generated_description() {
    let mut app = open_details();
    app.fill_field("Appearance", "a shaved head").click("Reroll the face");
    assert_eq!(get_face(&app).unwrap().get(Slot::Hair), "shaved");
    app.tab_to("Part to change").type_text("hair").click("Cropped");
    assert_eq!(app.find_character("Olivia").appearance, "");
}

#[test]
fn command_draws_missing_faces_in_one_undo_step() {
    let mut app = Driver::with_file(include_bytes!("../saved/version-1/party.json"));
    assert!(get_face(app.run_command(Command::GenerateMissingFaces)).is_some());
    assert_eq!(get_face(app.run_command(Command::Undo)), None);
}

#[test]
fn header_shows_pronouns() {
    open_details().fill_field("Pronouns", "they/them").assert_has_text("· they/them ·");
}
