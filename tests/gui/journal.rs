//! Editing and deleting journal entries, and the entries that the Inventory tab records.

use egui::Key;
use sagewright::app::{Command, Tab};

use crate::driver::Driver;

fn count_items(app: &Driver, owner: &str, item_name: &str) -> u32 {
    app.find_character(owner).gear.iter().filter(|gear| gear.name == item_name).map(|gear| gear.count).sum()
}

/// Opens Olivia's journal, and clicks `verb` on the entry that is `offset` before the last.
fn click_entry(app: &mut Driver, verb: &str, offset: usize) {
    let entry_number = app.find_character("Olivia").journal.entries().len() - offset;
    app.open_character("Olivia", Tab::Journal).click(&format!("{verb} entry {entry_number}"));
}

/// Opens the sample party, in which Olivia has found three idols and has their row editor open.
fn open_with_three_idols() -> Driver {
    let mut app = Driver::with_sample_party();
    app.open_character("Olivia", Tab::Inventory)
        .click("Add a custom item")
        .type_text("I")
        .type_text("dol")
        .press_key(Key::Tab);
    app.fill_field("Quantity", "3").press_key(Key::Enter);
    app
}

#[test]
fn edited_award_retains_bonus_and_shows_new_total() {
    let mut app = Driver::with_sample_party();
    app.open_character("Olivia", Tab::Play).run_command(Command::AwardXp).type_text("100").press_key(Key::Enter);
    click_entry(&mut app, "Edit", 0);
    // Olivia had 7,201 XP, and has a bonus of 10%.
    app.fill_field("XP before bonuses", "300").assert_has_text("7,311 → 7,531").fill_field("Reason", "Found the map");
    assert_eq!(app.click("Change the entry").assert_has_text("Found the map").get_state("Olivia").xp.get(), 7_531);
}

#[test]
fn custom_item_is_recorded_with_full_name() {
    let names = open_with_three_idols().open_character("Olivia", Tab::Journal).accessible_names();
    assert_eq!(
        names.iter().filter(|name| name.starts_with("Found")).collect::<Vec<_>>(),
        ["Found Idol ×2", "Found Idol"]
    );
}

#[test]
fn partial_stack_sale_has_editable_price() {
    let mut app = open_with_three_idols();
    app.fill_field("Total price", "10").click("Sell");
    assert_eq!(count_items(&app, "Olivia", "Idol"), 2);
    click_entry(&mut app, "Edit", 0);
    app.assert_has_text("Sold Idol").fill_field("Price", "25").click("Change the entry");
    assert_eq!(app.get_state("Olivia").purse.to_gold().get(), 825);
}

#[test]
fn deleting_earlier_entry_previews_effects() {
    let mut app = open_with_three_idols();
    app.fill_field("Total price", "10").click_all(&["Sell", "Use"]);
    click_entry(&mut app, "Delete", 1);
    app.assert_has_text("810 gp → 800 gp").assert_has_text("Idol 1 → 2");
    assert_eq!(count_items(app.click("Delete"), "Olivia", "Idol"), 2);
}

#[test]
fn gift_appears_in_both_journals() {
    let mut app = open_with_three_idols();
    app.fill_field("How many", "2").click("Give to Wren Ashby");
    assert_eq!([count_items(&app, "Olivia", "Idol"), count_items(&app, "Wren", "Idol")], [1, 2]);
    app.open_character("Wren", Tab::Journal).assert_has_text("Received Idol ×2 from Olivia");
}
