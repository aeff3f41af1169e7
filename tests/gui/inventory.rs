//! GUI tests of loot, magic items and stacks on the Inventory tab.

use egui::Key;
use sagewright::app::{Command, Tab};
use sagewright::base::{HitPoints, Money};
use sagewright::character::Gear;
use sagewright::format;
use sagewright::roster::Edit;

use crate::driver::Driver;

fn list_new_gear(app: &Driver, row_count: usize) -> Vec<String> {
    let gear = &app.find_character("Olivia").gear;
    gear[gear.len() - row_count..].iter().map(Gear::format_summary).collect()
}

fn get_armour_class(app: &Driver) -> i64 {
    app.harness.state().roster().view(app.find_character("Olivia")).armour_class().value
}

/// Opens the Inventory tab of the sample party's Olivia, after applying `change` to her.
fn open_inventory(change: fn(&mut sagewright::character::Character)) -> Driver {
    let sample_app = Driver::with_sample_party();
    let edit = Edit::modify_character(sample_app.find_character("Olivia").id, change);
    let mut app =
        Driver::with_file(&format::to_bytes(&sample_app.harness.state().roster().apply(edit).unwrap()).unwrap());
    app.open_character("Olivia", Tab::Inventory);
    app
}

fn add_loot(app: &mut Driver, names: &[&str]) {
    app.click("Add loot");
    for name in names {
        app.type_text(name).press_key(Key::Enter);
    }
    app.click("Close the shop");
}

#[test]
fn shop_opens_only_on_request() {
    let mut app = open_inventory(|_| {});
    assert!(!app.has_text("Search the shop"));
    assert_eq!(app.click("Shop").focused_name(), "Search the shop");
}

#[test]
fn loot_is_added_by_typing() {
    let mut app = open_inventory(|_| {});
    add_loot(&mut app, &["ring prot +2", "+1 long sword", "ruby (500 gp)"]);
    assert_eq!(list_new_gear(&app, 3), ["Ring of Protection +2 (worn)", "Long sword +1", "Ruby"]);
}

#[test]
fn gem_sells_for_its_value() {
    let mut app = open_inventory(|_| {});
    let initial_purse = app.get_state("Olivia").purse;
    add_loot(&mut app, &["ruby (500 gp)"]);
    assert_eq!(app.click_all(&["Edit Ruby", "Sell"]).get_state("Olivia").purse - initial_purse, Money::new(50_000));
}

#[test]
fn potion_heals_in_one_click_and_one_undo_step() {
    let mut app = open_inventory(|character| character.wounds = HitPoints::new(4));
    add_loot(&mut app, &["healing potion"]);
    let expected = app.find_character("Olivia").clone();
    // The lowest roll of 2d4+2 is 4.
    assert_eq!(app.click("Use Potion of Healing").find_character("Olivia").wounds, HitPoints::ZERO);
    assert_eq!(app.run_command(Command::Undo).find_character("Olivia"), &expected);
}

#[test]
fn stack_is_split_and_joined() {
    let mut app = open_inventory(|_| {});
    add_loot(&mut app, &["arrows +1"]);
    app.click("Edit Arrows +1").fill_field("How many", "5").click("Split");
    assert_eq!(list_new_gear(&app, 2), ["Arrows +1 ×7", "Arrows +1 ×5"]);
    assert_eq!(list_new_gear(app.click_all(&["Edit Arrows +1", "Join stacks"]), 1), ["Arrows +1 ×12"]);
}

#[test]
fn custom_item_with_modifier_is_worn() {
    let mut app = open_inventory(|_| {});
    let initial_armour_class = get_armour_class(&app);
    app.click("Add a custom item").type_text("Torc").press_key(Key::Enter).click("Add a modifier");
    app.fill_field("Bonus of modifier 1", "2").press_key(Key::Enter);
    assert_eq!(get_armour_class(&app), initial_armour_class - 2);
}

#[test]
fn custom_item_named_as_magic_weapon_gives_attack() {
    let mut app = open_inventory(|_| {});
    app.click("Add a custom item")
        .type_text("+1 long sword")
        .press_key(Key::Enter)
        .assert_has_text("Edit Long sword +1");
    let attacks = app.harness.state().roster().view(app.find_character("Olivia")).compute_attacks();
    assert_eq!(attacks.last().unwrap().weapon, "Long sword +1");
}

#[test]
fn legacy_ring_applies_only_after_match_is_accepted() {
    let mut app = open_inventory(|character| {
        character.gear.push(Gear { name: "Ring of protection +1".into(), count: 1, ..Gear::default() });
    });
    let initial_armour_class = get_armour_class(&app);
    assert_eq!(get_armour_class(app.click_all(&["Match to the rules…", "Cancel"])), initial_armour_class);
    assert_eq!(get_armour_class(app.click_all(&["Match to the rules…", "Match"])), initial_armour_class - 1);
}

#[test]
fn play_tab_describes_worn_magic_item() {
    let mut app = open_inventory(|_| {});
    add_loot(&mut app, &["ring of feather falling"]);
    app.open_character("Olivia", Tab::Play).assert_has_text("Any fall of more than 5 ft slows");
}
