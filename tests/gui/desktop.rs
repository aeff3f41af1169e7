//! Tests of desktop integration: file extensions and the log directory.

use egui::Key;
use sagewright::app::Command;
use sagewright::storage;

use crate::driver::Driver;

#[test]
fn new_roster_gets_sagewright_extension_and_json_keeps_json() {
    let mut app = Driver::new();
    app.run_command(Command::OpenSample);
    for (input, expected_path) in
        [("Dr. Who", "Dr. Who.sagewright"), ("typed.json", "typed.json"), ("copy", "copy.json")]
    {
        let (input, expected_path) = (app.resolve_path(input), app.resolve_path(expected_path));
        app.run_command(Command::SaveAs).pick_file(&input);
        assert_eq!(storage::load_roster(&expected_path).unwrap().roster.characters().len(), 5);
    }
    app.run_command(Command::New).run_command(Command::Open).wait_until(|app| app.has_text("Dr. Who.sagewright"));
    assert_eq!(
        app.assert_has_text("typed.json").click("Dr. Who.sagewright").press_shortcut(Key::Enter).character_count(),
        5
    );
}

#[test]
fn log_directory_command_reports_creation_error() {
    let mut app = Driver::new();
    std::fs::write(app.resolve_path("data/logs"), "a file, not a directory").unwrap();
    app.click_all(&["Help", "Open the log folder"]).wait_until(|app| app.has_text("The log folder was not opened"));
    app.assert_has_text("logs cannot be written");
}
