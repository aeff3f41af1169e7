//! GUI tests of equipment, spell selection and level-up gains.

use egui::Key;
use sagewright::app::{Command, Route, Tab};
use sagewright::character::{CharacterView, GearLocation};

use crate::driver::Driver;

fn with_view<T>(app: &Driver, callback: impl FnOnce(&CharacterView<'_>) -> T) -> T {
    callback(&app.harness.state().roster().view(app.find_character("")))
}

fn get_purse_copper(app: &Driver) -> i64 {
    app.get_state("").purse.get()
}

/// Opens the wizard's shop step for a dwarf fighter with STR 16, DEX 12/60, CON 15 and 200 gp.
fn open_shop_step() -> Driver {
    let mut app = Driver::new();
    app.click_all(&["Guided character", "Dwarf", "Next", "Enter my own"]);
    app.fill_field("Strength score", "16").fill_field("Dexterity score", "12").fill_field("Dexterity percentile", "60");
    app.fill_field("Constitution score", "15").click_all(&["Next", "Puissance", "Next", "Roll all", "Next"]);
    app.fill_field("Honour", "11").click("Next").fill_field("Starting gold", "200").click("Nothing yet");
    app
}

fn buy_item(app: &mut Driver, name: &str) {
    app.fill_field("Search the shop", name).click(&format!("Buy {name}"));
}

fn create_borin() -> Driver {
    let mut app = open_shop_step();
    for item in ["Chain mail", "Medium shield", "Long sword", "Hand axe"] {
        buy_item(&mut app, item);
    }
    app.click_all(&["Training with Long sword", "Specialised"]);
    app.assert_has_text("AC 4")
        .assert_has_text("Long sword +3")
        .assert_has_text("Hand axe, thrown +1")
        .assert_has_text("Move 90 ft")
        .finish_wizard();
    app.open_character("", Tab::Inventory);
    app
}

#[test]
fn shop_builds_example_fighter() {
    let app = create_borin();
    let (armour, sword) = with_view(&app, |view| (view.armour_class().value, view.compute_attacks()[0].clone()));
    assert_eq!((armour, sword.format_damage(), sword.compute_target_roll(5)), (4, "1d8+6".to_owned(), 12));
    // Chain mail costs 75 gp, the shield 12, the sword 15 and the axe 1.
    assert_eq!((get_purse_copper(&app), app.find_character("").race.as_str()), (9_700, "Dwarf"));
}

#[test]
fn returned_item_is_refunded_and_overspending_is_blocked() {
    let mut app = open_shop_step();
    buy_item(&mut app, "Long sword");
    app.assert_has_text("Left to spend 185 gp")
        .assert_has_text("1 of 4 weapon slots")
        .fill_field("Starting gold", "10");
    assert!(!app.assert_has_text("Overspent 5 gp").is_enabled("Next") && !app.is_enabled("Buy Long sword"));
    app.click("Return Long sword").assert_has_text("Left to spend 10 gp").assert_has_text("0 of 4 weapon slots");
}

#[test]
fn race_adjusts_rolled_scores_once() {
    let roll_scores = |race: &str| {
        let mut app = Driver::new();
        app.click_all(&["Guided character", "Elf", race, "Next", "Next", "Puissance", "Next", "Roll all"])
            .finish_wizard();
        with_view(&app, |view| view.scores().0.map(|score| score.base()))
    };
    let (human, dwarf) = (roll_scores("Human"), roll_scores("Dwarf"));
    assert_eq!(std::array::from_fn(|index| dwarf[index] - human[index]), [0, 0, 0, 0, 1, -1, 0]);
}

#[test]
fn gear_is_renamed_enchanted_stored_and_sold_in_play() {
    let mut app = create_borin();
    app.click("Edit Long sword")
        .fill_field("Item name", "Biter")
        .fill_field("Magic bonus", "2")
        .press_key(Key::Enter)
        .assert_has_text("Biter +2 +5");
    app.click_all(&["Where Chain mail is", "Stored:"]).assert_has_text("AC 9");
    let initial_copper = get_purse_copper(&app);
    app.click("Edit Hand axe").fill_field("Total price", "3 gp 5 sp").click("Sell");
    assert_eq!((get_purse_copper(&app) - initial_copper, app.find_character("").gear.len()), (350, 3));
    assert_eq!(app.run_command(Command::Undo).find_character("").gear.len(), 4);
    app.click("Add loot").fill_field("Search the shop", "plate").click("Add Plate");
    assert_eq!((get_purse_copper(&app), app.find_character("").gear[4].location), (initial_copper, GearLocation::Worn));
}

#[test]
fn custom_item_receives_focus_and_parses_weight() {
    let mut app = create_borin();
    app.click("Add a custom item").type_text("Idol");
    let get_idol = |app: &Driver| app.find_character("").gear.last().cloned().unwrap();
    for (input, expected_pounds) in
        [("0,5", 0.5_f64), ("1,000", 1000.0), ("1/3", 1.0 / 3.0), ("2 oz", 0.125), ("1/3", 1.0 / 3.0)]
    {
        app.fill_field("Weight each", input).press_key(Key::Enter);
        assert_eq!(
            (get_idol(&app).name.as_str(), get_idol(&app).weight.to_bits()),
            ("Idol", expected_pounds.to_bits())
        );
    }
    let expected = get_idol(&app);
    app.fill_field("Item name", "Idol").tab_to("Counts as");
    assert_eq!(get_idol(&app), expected);
}

#[test]
fn mage_selects_spells_at_creation_level_up_and_in_play() {
    let get_spell_names = |app: &Driver| -> Vec<String> {
        app.find_character("").known_spells.iter().map(|spell| spell.name.to_string()).collect()
    };
    let mut app = Driver::new();
    app.click_all(&["Guided character", "Mage", "Elf", "Next", "Next", "Choose for me", "Next", "Roll all"]);
    app.click_all(&["Next", "Next", "Next"])
        .assert_has_text("3 of 3 chosen")
        .click_all(&["Sleep", "Identify"])
        .finish_wizard();
    assert!(
        get_spell_names(&app).len() == 3
            && get_spell_names(&app).contains(&"Identify".into())
            && !get_spell_names(&app).contains(&"Sleep".into())
    );

    let original_character = app.find_character("").clone();
    app.run_command(Command::LevelUp)
        .fill_field("Honour for the level", "5")
        .click("Roll everything")
        .assert_has_text("4 of 4 chosen");
    app.click("Next").assert_has_text("NEW SPELLS").click("Become level 2");
    assert_eq!(
        (get_spell_names(&app).len(), (app.get_state("").honour - original_character.state().honour).get()),
        (4, 5)
    );
    assert_eq!(app.run_command(Command::Undo).find_character(""), &original_character);

    app.open_character("", Tab::Play)
        .click("Change spells")
        .fill_field("Another spell", "Mud Pie")
        .click("Add to 1st-level mage spells");
    assert_eq!(get_spell_names(app.assert_has_text("It is allowed anyway.").click("Save the spells"))[3], "Mud Pie");
}

#[test]
fn level_up_requires_choice_before_rolling() {
    let mut app = Driver::with_sample_party();
    app.open_character("Olivia", Tab::Knowledge)
        .run_command(Command::LevelUp)
        .assert_has_text("Olivia advances to level 5");
    assert!(!app.has_text("Roll everything"));
    app.click_all(&["Next", "Chicanery", "Roll everything"])
        .assert_has_text("What you can do now")
        .click("Become level 5");
}

#[test]
fn rules_editor_changes_only_item_kind() {
    let mut app = Driver::new();
    app.navigate_to(Route::HouseRules);
    for section in ["Characters", "Races", "Spells", "Play", "Combat and load", "Equipment", "Kits", "Items"] {
        app.click(section);
    }
    assert!(app.harness.state().roster().rules().house_rules().0.is_empty());
    app.fill_field("Name of a new item", "Pot lid").click("Add").click("Items: Kind is used");
    app.find_control("Items: Kind").focus();
    app.wait_until_idle();
    app.type_text("shield").fill_field("Items: Kind: Shield: AC", "-2").press_key(Key::Enter);
    assert_eq!(app.harness.state().roster().rules().items["Pot lid"].as_shield().unwrap().armour_class, -2);
}

#[test]
fn v1_wizard_draft_resumes_with_original_rules() {
    let crashed_app = Driver::new();
    std::fs::create_dir_all(crashed_app.resolve_path("data/drafts")).unwrap();
    std::fs::write(crashed_app.resolve_path("data/drafts/old.draft"), include_str!("../saved/version-1/wizard.draft"))
        .unwrap();
    let mut app = crashed_app.restart_after_crash();
    app.click("Recover")
        .assert_has_text("What did you study?")
        .click_all(&["Puissance", "Next", "Roll all"])
        .finish_wizard();
    assert_eq!((app.character_count(), app.get_points("Ada Rushgate", "Puissance")), (5, 12));
    assert!(!app.harness.state().roster().toggles().adventuring);
}
