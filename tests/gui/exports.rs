//! Each Print and Export button is labelled with its scope, and exports only that scope.

use std::fs;

use sagewright::app::{Command, Route, Tab};
use sagewright::export::{Format, TextFormat};
use sagewright::storage;

use crate::driver::Driver;

/// Confirms the file picker with `name`, and returns the character names in the exported file.
fn export_and_read_names(app: &mut Driver, name: &str) -> Vec<String> {
    let path = app.resolve_path(name);
    app.pick_file(&path);
    storage::load_roster(&path).unwrap().roster.characters().iter().map(|character| character.name.clone()).collect()
}

#[test]
fn export_respects_search_selection_and_sort_order() {
    let mut app = Driver::with_sample_party();
    app.navigate_to(Route::Roster).click_all(&["Sort by Name", "Sort by Name", "Export everyone (4)", "As JSON…"]);
    let all_names = export_and_read_names(&mut app, "all.json");
    assert!(all_names.len() == 4 && all_names.is_sorted_by(|a, b| a > b), "{all_names:?}");

    app.fill_field("Search the roster", "Olivia").click_all(&["Export 1 shown", "As JSON…"]);
    assert_eq!(export_and_read_names(&mut app, "shown.json"), ["Olivia"]);
    app.assert_has_text("Wrote 1 shown to").click_all(&[
        "Select Olivia",
        "Print 1 selected…",
        "Save 1 selected as…",
        "JSON",
    ]);
    assert_eq!(export_and_read_names(&mut app, "ticked.json"), ["Olivia"]);
}

#[test]
fn character_export_ignores_sheet_tab_layout() {
    let mut app = Driver::with_sample_party();
    app.open_character("Olivia", Tab::Sheet).click("Rules reference").assert_has_text("Print the rules reference");
    app.click_all(&["Export Olivia", "As JSON…"]);
    assert_eq!(export_and_read_names(&mut app, "button.json"), ["Olivia"]);
    assert_eq!(export_and_read_names(app.run_command(Command::Export(Format::Json)), "menu.json"), ["Olivia"]);
}

#[test]
fn company_print_uses_company_scope() {
    let mut app = Driver::with_sample_party();
    app.run_command(Command::QuickCharacter)
        .run_command(Command::Company)
        .click_all(&["Print the company (4)…", "Full sheet"]);
    assert_eq!(export_and_read_names(app.click_all(&["Save the company (4) as…", "JSON"]), "company.json").len(), 4);
    assert_eq!(
        export_and_read_names(app.click_all(&["Everyone (5)", "Save everyone (5) as…", "JSON"]), "all.json").len(),
        5
    );
}

#[test]
fn gm_notes_are_exported_only_on_request_and_option_resets() {
    let mut app = Driver::new();
    let file = app.resolve_path("secret.json");
    let party = include_str!("../fixtures/party.json");
    fs::write(&file, party.replacen("\"race\":", "\"gm_notes\": \"Hushhush\", \"race\":", 1)).unwrap();
    app.run_command(Command::Open).pick_file(&file).open_character("Olivia", Tab::Sheet);
    for (name, should_include) in [("a.json", false), ("b.json", true), ("c.json", false)] {
        if should_include {
            app.click("With GM’s notes");
        }
        export_and_read_names(app.click_all(&["Save Olivia as…", "JSON"]), name);
        assert_eq!(fs::read_to_string(app.resolve_path(name)).unwrap().contains("Hushhush"), should_include, "{name}");
    }
    app.navigate_to(Route::Print).click("With GM’s notes");
    for (name, has_gm_notes) in [("d.json", true), ("e.json", false)] {
        export_and_read_names(app.run_command(Command::Export(Format::Json)), name);
        assert_eq!(fs::read_to_string(app.resolve_path(name)).unwrap().contains("Hushhush"), has_gm_notes, "{name}");
    }
}

#[test]
fn existing_numbered_page_prompts_before_export() {
    let mut app = Driver::with_sample_party();
    let (target, page) = (app.resolve_path("p.png"), app.resolve_path("p-4.png"));
    fs::write(&page, "mine").unwrap();
    app.navigate_to(Route::Roster)
        .run_command(Command::Export(Format::Png))
        .pick_file(&target)
        .assert_has_text("p-4.png")
        .click("Cancel");
    assert!(fs::read(&page).unwrap() == b"mine" && !app.resolve_path("p-1.png").exists());
}

#[test]
fn copy_puts_stat_block_of_current_character_on_clipboard() {
    let mut app = Driver::with_sample_party();
    app.open_character("Olivia", Tab::Play).harness.state_mut().run_command(Command::Copy(TextFormat::Markdown));
    app.harness.step();
    let commands = &app.harness.output().platform_output.commands;
    let [egui::OutputCommand::CopyText(text)] = &commands[..] else { panic!("{commands:?}") };
    assert_eq!(text.lines().filter(|line| line.starts_with("## ")).collect::<Vec<_>>(), ["## Olivia"]);
}
