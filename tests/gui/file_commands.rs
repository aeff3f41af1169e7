//! GUI tests of opening, saving and adding files. Unsaved work is never discarded without confirmation.

use std::fs;

use egui::Key;
use sagewright::app::{Command, Tab};
use sagewright::export::Format;
use sagewright::storage;

use crate::driver::Driver;

#[test]
fn focused_field_text_prompts_and_is_saved() {
    let mut app = Driver::with_sample_party();
    app.open_character("Olivia", Tab::Play).fill_field("Notes", "Typed just now");
    for command in [Command::Quit, Command::OpenSample, Command::New] {
        app.run_command(command).assert_has_text("Save your changes?").click("Cancel");
    }
    assert_eq!(app.run_command(Command::New).click("Save").character_count(), 0);
    assert_eq!(
        storage::load_roster(&app.resolve_path("party.json")).unwrap().roster.characters()[0].notes,
        "Typed just now"
    );
    app.wait_until(|app| app.list_drafts().is_empty());
}

#[test]
fn quit_prompts_for_open_form() {
    Driver::with_sample_party()
        .click("Award XP")
        .fill_field("XP", "500")
        .run_command(Command::Quit)
        .assert_has_text("“Award XP” is not finished");
}

#[test]
fn externally_modified_file_prompts_and_can_be_restored() {
    let mut app = Driver::with_sample_party();
    fs::write(app.resolve_path("party.json"), include_str!("../saved/version-1.json")).unwrap();
    app.run_command(Command::QuickCharacter)
        .run_command(Command::Save)
        .assert_has_text("The file has changed on disk")
        .click("Replace it");
    assert_eq!(storage::load_roster(&app.resolve_path("party.json")).unwrap().roster.characters().len(), 5);
    assert_eq!(app.run_command(Command::RestoreBackup).click("Restore").character_count(), 7);
}

#[test]
fn save_prompts_before_recreating_moved_file() {
    let mut app = Driver::with_sample_party();
    fs::rename(app.resolve_path("party.json"), app.resolve_path("moved.json")).unwrap();
    app.run_command(Command::QuickCharacter)
        .run_command(Command::Save)
        .assert_has_text("was moved, renamed or deleted");
    assert!(!app.resolve_path("party.json").exists());
    app.click("Save it there again");
    assert_eq!(storage::load_roster(&app.resolve_path("party.json")).unwrap().roster.characters().len(), 5);
}

#[test]
fn failed_save_leaves_document_unsaved() {
    let mut app = Driver::with_sample_party();
    let invalid_path = app.resolve_path("gone/party.json");
    app.run_command(Command::QuickCharacter)
        .run_command(Command::SaveAs)
        .pick_file(&invalid_path)
        .assert_has_text("The file was not saved");
    app.click("Cancel").assert_has_text("Unsaved changes");
}

#[test]
fn extension_is_appended_and_overwrite_prompts() {
    let mut app = Driver::with_sample_party();
    let (input_path, output_path) = (app.resolve_path("Dr. Who"), app.resolve_path("Dr. Who.pdf"));
    fs::write(&output_path, "mine").unwrap();
    app.run_command(Command::Export(Format::Pdf)).pick_file(&input_path).assert_has_text("Replace the file?");
    assert_eq!(fs::read(&output_path).unwrap(), b"mine");
    app.click("Replace");
    assert!(fs::read(&output_path).unwrap().starts_with(b"%PDF"));
}

#[test]
fn unreadable_file_is_reported_and_roster_is_unchanged() {
    let mut app = Driver::with_sample_party();
    let corrupt_path = app.resolve_path("bad.json");
    fs::write(&corrupt_path, "{\"format\": ").unwrap();
    assert_eq!(
        app.run_command(Command::Open)
            .pick_file(&corrupt_path)
            .assert_has_text("bad.json cannot be opened")
            .character_count(),
        4
    );
}

#[test]
fn invalid_file_is_reported_and_others_are_added() {
    let mut app = Driver::with_file(include_bytes!("../saved/version-1/party.json"));
    fs::write(app.resolve_path("bad.json"), "").unwrap();
    fs::write(app.resolve_path("players.json"), include_str!("../saved/version-1.json")).unwrap();
    app.run_command(Command::AddFiles).wait_until(|app| app.has_text("players.json"));
    app.click_all(&["bad.json", "players.json"])
        .press_shortcut(Key::Enter)
        .assert_has_text("bad.json cannot be opened");
    assert_eq!(app.assert_has_text("Adopt the rules of players.json").click("Add to the roster").character_count(), 7);
}

#[test]
fn quit_prompts_for_pending_npc_batch() {
    let mut app = Driver::new();
    app.click_all(&["Generate NPCs", "Custom", "Generate"]).wait_until(|app| app.has_text("Add and print cards"));
    app.run_command(Command::Quit).assert_has_text("NPCs not yet added will be lost.");
}

#[derive(Debug)]
struct StubDroppedFile(std::path::PathBuf);

impl egui::DroppedFile for StubDroppedFile {
    fn path(&self) -> &std::path::Path {
        &self.0
    }

    fn bytes(&self) -> Result<Vec<u8>, String> {
        fs::read(&self.0).map_err(|error| error.to_string())
    }
}

#[test]
fn dropped_spreadsheet_is_imported() {
    let mut app = Driver::with_sample_party();
    let table_path = app.resolve_path("town.csv");
    fs::write(&table_path, "name;class;level\nAl;thief;2").unwrap();
    app.harness.input_mut().dropped_files.push(std::sync::Arc::new(StubDroppedFile(table_path)));
    app.wait_until(|app| app.has_text("1 character to add"));
    assert_eq!(
        app.assert_has_text("Rolled for Al: every ability")
            .click("Import")
            .find_character("Al")
            .format_class_and_level(),
        "Thief 2"
    );
}

#[test]
fn spreadsheet_argument_is_imported() {
    let mut app = Driver::with_named_file("town.csv", b"name;class;level\nAl;thief;2");
    app.wait_until(|app| app.has_text("1 character to add"));
    assert_eq!(app.click("Import").find_character("Al").format_class_and_level(), "Thief 2");
}

#[test]
fn corrupt_file_offers_newest_valid_backup() {
    let mut app = Driver::with_sample_party();
    let file = app.resolve_path("party.json");
    app.run_command(Command::QuickCharacter).run_command(Command::Save).run_command(Command::New);
    fs::write(&file, "{\"format\": ").unwrap();
    app.run_command(Command::Open)
        .pick_file(&file)
        .assert_has_text("party.json cannot be opened")
        .click("Open the backup");
    app.assert_has_text("Unsaved changes").run_command(Command::Save);
    assert_eq!(storage::load_roster(&file).unwrap().roster.characters().len(), 5);
}

#[test]
fn save_prompts_when_backup_fails() {
    let mut app = Driver::with_sample_party();
    let count_saved_characters =
        |app: &Driver| storage::load_roster(&app.resolve_path("party.json")).unwrap().roster.characters().len();
    fs::write(app.resolve_path("data/versions"), "a file where the folder should be").unwrap();
    app.run_command(Command::QuickCharacter).run_command(Command::Save).assert_has_text("The backup failed");
    assert_eq!(count_saved_characters(&app), 4);
    assert_eq!(count_saved_characters(app.click("Replace it anyway")), 5);
}

#[test]
fn key_typo_is_reported_on_open() {
    let mut app = Driver::new();
    let file = app.resolve_path("typed.json");
    fs::write(&file, include_str!("../fixtures/party.json").replacen("\"knowledge\":", "\"knowlege\":", 1)).unwrap();
    assert_eq!(
        app.run_command(Command::Open).pick_file(&file).assert_has_text("Did you mean “knowledge”?").character_count(),
        4
    );
}

#[test]
fn v1_draft_recovers_roster_and_reports_unresumable_task() {
    let wizard_draft = include_str!("../saved/version-1/wizard.draft");
    let unknown_task_draft = wizard_draft.replacen("\"Wizard\"", "\"Seance\"", 1);
    for draft in [wizard_draft, include_str!("../saved/version-1/level-up.draft"), &unknown_task_draft] {
        let crashed_app = Driver::new();
        fs::create_dir_all(crashed_app.resolve_path("data/drafts")).unwrap();
        fs::write(crashed_app.resolve_path("data/drafts/1.draft"), draft).unwrap();
        let mut app = crashed_app.restart_after_crash();
        assert_eq!(app.click("Recover").character_count(), 4);
        // A resumed task fills the window and hides the sidebar.
        let is_resumed = !app.has_text("Search people and rules");
        assert!(is_resumed != app.has_text("cannot be resumed"), "{:#?}", app.accessible_names());
        assert!(draft != unknown_task_draft || !is_resumed);
    }
}

/// Sends a close request to a minimised window, for which eframe renders no frames. Returns the viewport commands that
/// the app emits.
fn request_close_while_minimised(app: &mut Driver) -> Vec<egui::ViewportCommand> {
    let (context, mut commands) = (app.harness.ctx.clone(), Vec::new());
    for events in [vec![egui::ViewportEvent::Close], Vec::new()] {
        let mut input = egui::RawInput::default();
        input.viewports.entry(egui::ViewportId::ROOT).or_default().events = events;
        let output = context.run_logic(&input, |context| {
            eframe::App::logic(app.harness.state_mut(), context, &mut eframe::Frame::_new_kittest());
        });
        commands.extend(output.viewport_commands.into_values().flatten());
    }
    commands
}

#[test]
fn minimised_window_restores_to_prompt_or_closes_if_saved() {
    use egui::ViewportCommand::{CancelClose, Close, Minimized};
    let mut app = Driver::with_sample_party();
    let commands = request_close_while_minimised(app.run_command(Command::QuickCharacter));
    assert!(
        commands.contains(&CancelClose) && commands.contains(&Minimized(false)) && !commands.contains(&Close),
        "{commands:?}"
    );
    app.wait_until_idle();
    app.assert_has_text("Save your changes?");
    assert!(request_close_while_minimised(&mut Driver::with_sample_party()).contains(&Close));
}
