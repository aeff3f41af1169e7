//! GUI tests of the house rules' short forms, labels and units.

use egui::Key;
use sagewright::app::{Command, Route};
use sagewright::base::Level;
use sagewright::rules::{MagicCategory, Rules, SpellLevel, Status};

use crate::driver::Driver;

fn open_house_rules() -> Driver {
    let mut app = Driver::new();
    app.navigate_to(Route::HouseRules);
    app
}

fn get_rules(app: &Driver) -> Rules {
    app.harness.state().roster().rules().clone()
}

#[test]
fn ring_is_added_in_one_form_and_one_undo_step() {
    let mut app = open_house_rules();
    app.click("New magic item").fill_field("Name", "Ring of the Badger").fill_field("Value, in gp", "800");
    let ring = get_rules(app.click("Add to the rules")).magic_items["Ring of the Badger"].clone();
    assert_eq!((ring.category, ring.is_worn, ring.gold_values), (MagicCategory::Ring, true, vec![800]));
    assert_eq!(get_rules(app.run_command(Command::Undo)), Rules::built_in());
}

#[test]
fn weapon_is_added_with_pounds_and_gold() {
    let mut app = open_house_rules();
    app.click("New item").fill_field("Name", "Boarding axe").click("Melee weapon").fill_field("Price", "2 gp 5 sp");
    app.fill_field("Weight", "3.5").fill_field("Damage", "1d6+1").click("Add to the rules");
    let axe = get_rules(&app).items["Boarding axe"].clone();
    assert_eq!((axe.price_cp, axe.format_summary()), (Some(250), "1d6+1 · 3.5 lb".to_owned()));
}

#[test]
fn existing_name_is_rejected() {
    open_house_rules()
        .click("New item")
        .fill_field("Name", "dagger")
        .assert_has_text("Dagger is already in the rules.");
}

#[test]
fn spell_is_added_to_its_list_with_its_effect() {
    let mut app = open_house_rules();
    app.click("New spell").fill_field("Name", "Frost Lance").fill_field("Spell level", "2").click("Mage");
    let rules = get_rules(app.fill_field("What it does", "Chills {level} foes.").click("Add to the rules"));
    assert_eq!(
        &**rules.spell_lists["mage"].get_spells(SpellLevel::try_from(2).unwrap()).last().unwrap(),
        "Frost Lance"
    );
    assert_eq!(rules.compute_spell_stats("mage", "Frost Lance", Level::new(3), false).effect, "Chills 3 foes.");
    app.assert_has_text("Spell lists › Mage › Levels: added Frost Lance");
}

#[test]
fn ability_is_added_to_its_study() {
    let mut app = open_house_rules();
    app.click("New sage ability").fill_field("Name", "Age Paper").tab_to("Study").type_text("forgery");
    let rules = get_rules(app.click_all(&["Expert", "Add to the rules"]));
    assert_eq!(&**rules.studies["Forgery"].abilities[&Status::Expert].last().unwrap(), "Age Paper");
}

#[test]
fn editor_takes_weight_in_pounds() {
    let mut app = open_house_rules();
    app.click("Equipment").fill_field("Items: Weight", "12.5").press_key(Key::Enter);
    assert_eq!(get_rules(&app).items.values().next().unwrap().weight_tenths_lb, 125);
}

#[test]
fn editor_labels_values_by_level() {
    let mut app = open_house_rules();
    app.click("Characters").fill_field("Classes: XP by level: Level 2", "999").press_key(Key::Enter);
    assert_eq!(get_rules(&app).classes.values().next().unwrap().xp_by_level[1].get(), 999);
}

#[test]
fn new_ring_improves_armour_class_once_given() {
    let mut app = Driver::with_sample_party();
    let get_armour_class =
        |app: &Driver| app.harness.state().roster().view(app.find_character("Wren")).armour_class().value;
    let original_armour_class = get_armour_class(&app);
    app.navigate_to(Route::HouseRules).click("New magic item").fill_field("Name", "Ring of the Badger");
    app.click_all(&["Add a modifier", "Add to the rules"]).navigate_to(Route::Company).click("Add loot");
    app.fill_field("Coins, gems and items", "ring of the badger");
    app.click_all(&["Add to the treasury", "Give Ring of the Badger", "Give to Wren"]);
    assert_eq!(get_armour_class(&app), original_armour_class - 1);
}
