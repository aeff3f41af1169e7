//! GUI tests of pasting tables and wiki pages into the roster or the rules.

use egui::{Event, Key};
use sagewright::app::{Command, Route};

use crate::driver::Driver;

fn paste_and_wait(app: &mut Driver, text: &str, expected_text: &str) {
    app.harness.event(Event::Paste(text.to_owned()));
    app.wait_until(|app| app.has_text(expected_text));
}

#[test]
fn pasted_rows_are_previewed_and_column_can_be_remapped() {
    let mut app = Driver::with_sample_party();
    app.navigate_to(Route::Roster);
    paste_and_wait(&mut app, "Name\tClass\tLevel\tVigour\nHob\tFighter\t2\t13", "1 character to add");
    app.assert_has_text("Ignored 1 column: “Vigour”").assert_has_text("; the hit points.");
    app.tab_to("Import “Vigour” as").type_text("hit").wait_until(|app| app.has_text("13 of 13 hp"));
    assert!(!app.has_text("; the hit points."));
    assert_eq!(app.click("Import").get_state("Hob").hit_points.get(), 13);
    assert_eq!(app.run_command(Command::Undo).character_count(), 4);
}

#[test]
fn cell_error_blocks_import_until_fixed_or_skipped() {
    let mut app = Driver::new();
    app.run_command(Command::PasteTable);
    paste_and_wait(&mut app, "name,class,level\nHob,fihgter,2\nWat,thief,x\nAl,mage,1", "Preview");
    app.click("Preview").wait_until(|app| app.has_text("Did you mean “fighter”?"));
    assert!(!app.assert_has_text("Row 3, column “level”").is_enabled("Import"));
    app.fill_field("Fix Row 2", "fighter").wait_until(|app| app.has_text("2 characters to add"));
    assert_eq!(app.click_all(&["Skip the 1 with errors", "Import"]).character_count(), 2);
}

#[test]
fn existing_name_updates_unless_added_as_new() {
    let (mut app, row) = (Driver::with_sample_party(), "name\tclass\tlevel\tgold\nOlivia\tthief\t4\t3");
    app.navigate_to(Route::Roster);
    paste_and_wait(&mut app, row, "1 to update");
    assert_eq!(app.assert_has_text("→ 3").click("Import").character_count(), 4);
    assert_eq!(app.get_state("Olivia").purse.get(), 300);
    paste_and_wait(&mut app, row, "No changes.");
    assert_eq!(app.click_all(&["Add as new", "Import"]).character_count(), 5);
}

#[test]
fn missing_class_in_pasted_page_can_be_entered() {
    let mut app = Driver::new();
    paste_and_wait(
        &mut app,
        r#"<span class="zingor-name">Wat</span> <span class="zingor-level">2</span>"#,
        "A class is required",
    );
    app.fill_field("Fix The page", "thief")
        .wait_until(|app| app.has_text("1 character to add") && app.is_enabled("Import"));
    assert_eq!(app.click("Import").find_character("Wat").format_class_and_level(), "Thief 2");
}

#[test]
fn weapon_table_is_added_to_house_rules() {
    let mut app = Driver::with_sample_party();
    app.run_command(Command::ImportRulesTable);
    paste_and_wait(&mut app, "Weapon\tDamage\tCost\nCosh\td3\t3 sp", "Preview");
    app.press_shortcut(Key::Enter).wait_until(|app| app.has_text("New weapons (1): Cosh."));
    assert!(app.click("Add to the rules").harness.state().roster().rules().find_weapon("cosh").is_ok());
}

#[test]
fn spell_table_without_list_prompts_for_list() {
    let mut app = Driver::with_sample_party();
    app.run_command(Command::ImportRulesTable);
    paste_and_wait(&mut app, "Spell\tLevel\nMend Nets\t1", "Preview");
    app.press_shortcut(Key::Enter).wait_until(|app| app.has_text("Which list applies to every row?"));
    app.tab_to("The list of every row").type_text("dru").wait_until(|app| app.has_text("New spells (1): Mend Nets."));
    let rules = app.click("Add to the rules").harness.state().roster().rules().clone();
    assert!(rules.spell_lists["druid"].iter_spells().any(|(_, name)| &**name == "Mend Nets"));
}
