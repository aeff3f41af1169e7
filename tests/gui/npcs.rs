//! GUI tests of generating a town, editing a template and finding a teacher.

use egui::Key;
use sagewright::app::{Command, Tab};
use sagewright::character::Character;

use crate::driver::Driver;

#[test]
fn market_town_reaches_print_screen_in_three_clicks() {
    let mut app = Driver::new();
    app.click_all(&["Generate NPCs", "Market town"]).wait_until(|app| app.has_text("Add and print cards"));
    app.fill_field("Town", "Dunmow").assert_has_text("Dunmow townsfolk");
    app.click("Add and print cards").assert_has_text("Print the new NPCs (50)");
    assert_eq!(app.character_count(), 50);
}

#[test]
fn edited_template_is_saved_to_house_rules() {
    let mut app = Driver::new();
    app.click_all(&["Generate NPCs", "Town watch"]).wait_until(|app| app.has_text("Add 11 to the roster"));
    app.click("Edit").fill_field("Count of line 1", "3").press_key(Key::Tab).assert_has_text("13 NPCs");
    app.fill_field("Name of the template", "Temple").click("Save to the house rules").assert_has_text("already exists");
    app.fill_field("Name of the template", "city guard").click("Save to the house rules").assert_has_text("City guard");
    app.click("Town watch").wait_until(|app| app.has_text("Add 11 to the roster"));
    app.click("City guard").wait_until(|app| app.has_text("Add 13 to the roster"));
}

#[test]
fn add_points_lists_eligible_teachers() {
    let mut app = Driver::with_sample_party();
    let points = app.get_points("Olivia", "Forgery");
    app.open_character("Wren Ashby", Tab::Knowledge).click("Add points…").tab_to("Study").type_text("forgery");
    app.fill_field("Points", "5").click(&format!("Olivia ({points})"));
    assert_eq!(app.find_control("From whom").value().unwrap(), "Olivia");
    app.fill_field("Points", "40").assert_has_text("Nobody in this roster knows enough");
}

#[test]
fn switching_templates_preserves_generated_npcs() {
    let mut app = Driver::new();
    let list_generated =
        |app: &Driver| app.accessible_names().into_iter().filter(|name| name.starts_with("Keep ")).collect::<Vec<_>>();
    app.click_all(&["Generate NPCs", "Town watch"]).wait_until(|app| app.has_text("Add 11 to the roster"));
    let watch_npcs = list_generated(&app);
    app.click(&watch_npcs[0]).click("Market town").wait_until(|app| app.has_text("Add 50 to the roster"));
    app.click("Town watch").assert_has_text("Add 10 to the roster");
    assert_eq!(list_generated(&app), watch_npcs);
}

#[test]
fn selected_characters_level_up_in_one_undo_step() {
    let mut app = Driver::with_sample_party();
    let get_levels = |app: &Driver| ["Olivia", "Wren Ashby"].map(|name| app.get_state(name).level.get());
    let initial_levels = get_levels(&app);
    app.press_shortcut(Key::R).click_all(&["Select all", "More", "Grant a level"]).assert_has_text("gained a level");
    assert_eq!(get_levels(&app), initial_levels.map(|level| level + 1));
    assert_eq!(get_levels(app.press_shortcut(Key::Z)), initial_levels);
}

/// Generates a market town named Dunmow, and adds it to the roster.
fn create_app_with_town() -> Driver {
    let mut app = Driver::new();
    app.click_all(&["Generate NPCs", "Market town"]).wait_until(|app| app.has_text("Add and print cards"));
    app.fill_field("Town", "Dunmow").click("Add 50 to the roster");
    app
}

#[test]
fn sidebar_lists_groups_inside_their_town() {
    let mut app = create_app_with_town();
    app.assert_has_text("Dunmow: 50 residents").assert_has_text("Temple, 7").click("Collapse Dunmow");
    assert!(!app.has_text("Temple, 7"));
}

#[test]
fn town_is_renamed_and_deleted_as_one() {
    let mut app = create_app_with_town();
    app.click_all(&["More", "Rename or move the town…"]).fill_field("Name of the town", "Ely").click("Rename");
    app.assert_has_text("Ely: 50 residents").click_all(&["More", "Delete the town…", "Delete them"]);
    assert_eq!(app.character_count(), 0);
}

#[test]
fn print_screen_of_a_group_offers_its_town() {
    let mut app = create_app_with_town();
    app.click_all(&["Temple, 7", "Print Dunmow temple (7)…", "Dunmow (50)"]).assert_has_text("Print Dunmow (50)");
}

fn get_last_character(app: &Driver) -> Character {
    Character::clone(app.harness.state().roster().characters().last().unwrap())
}

#[test]
fn typed_description_gives_one_npc_to_add() {
    let mut app = Driver::new();
    app.click("Generate NPCs").type_text("dwarf cleric 5").click("Add to the roster");
    let npc = get_last_character(&app);
    assert_eq!((app.character_count(), &*npc.race, &*npc.format_class_and_level()), (1, "Dwarf", "Cleric 5"));
}

#[test]
fn sidebar_search_offers_to_generate_a_trade() {
    let mut app = Driver::with_sample_party();
    app.fill_field("Search people and rules", "blacksmith");
    app.click_all(&["Generate someone: Blacksmith", "Add to the roster"]);
    assert!(get_last_character(&app).role.to_lowercase().contains("blacksmith"));
}

#[test]
fn batch_row_rerolls_its_name() {
    let mut app = Driver::new();
    app.click_all(&["Generate NPCs", "Town watch"]).wait_until(|app| app.has_text("Add 11 to the roster"));
    let menu_name = app.accessible_names().into_iter().find(|name| name.starts_with("Reroll part of ")).unwrap();
    app.click_all(&[&menu_name, "Reroll name"]);
    assert!(!app.has_text(&menu_name));
}

#[test]
fn added_npc_rerolls_its_personality_in_one_undo_step() {
    let mut app = Driver::new();
    app.click("Generate NPCs").fill_field("Who do you need?", "baker").click("Add to the roster");
    let original = get_last_character(&app);
    app.click_all(&["Reroll one part", "Reroll personality"]);
    assert_ne!(get_last_character(&app).secret, original.secret);
    assert_eq!(get_last_character(app.run_command(Command::Undo)), original);
}

#[test]
fn selected_characters_change_role_in_one_undo_step() {
    let mut app = Driver::with_sample_party();
    let get_roles = |app: &Driver| ["Olivia", "Wren Ashby"].map(|name| app.find_character(name).role.clone());
    let initial_roles = get_roles(&app);
    app.press_shortcut(Key::R).click_all(&["Select all", "Edit…"]).fill_field("Role", "Guard").click("Apply");
    assert_eq!(get_roles(&app), ["Guard", "Guard"]);
    assert_eq!(get_roles(app.run_command(Command::Undo)), initial_roles);
}

#[test]
fn generated_npc_is_copied_before_it_is_added() {
    let mut app = Driver::new();
    app.click("Generate NPCs").type_text("baker").click_all(&["Copy", "As Markdown"]);
    app.assert_has_text(", with the secret.");
}
