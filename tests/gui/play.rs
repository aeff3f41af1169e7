//! GUI tests of the Play tab, and of enabling the adventuring rules.

use egui::Key;
use sagewright::app::{Command, Tab};
use sagewright::character::{CharacterSpec, Gear};
use sagewright::dice::SeededRng;
use sagewright::format::{self, rules_file};
use sagewright::roster::Roster;
use sagewright::rules::Rules;

use crate::driver::Driver;

/// Launches the app with Borin from the rules' example and a level 1 mage, under `house_rules`.
fn launch_with_house_rules(house_rules: &str) -> Driver {
    let rules = rules_file::from_bytes(house_rules.as_bytes()).unwrap();
    let empty_roster = Roster::from_characters(Vec::new(), rules.clone()).unwrap();
    let spec = |name: &str, race: &str, class: &str| CharacterSpec {
        name: name.to_owned(),
        race: race.to_owned(),
        classes: vec![class.parse().unwrap()],
        level: sagewright::base::Level::FIRST,
        scores: [16, 9, 9, 12, 15, 10, 8].map(Some),
        percentiles: [Some(60); 7],
        is_ready_to_play: true,
        ..CharacterSpec::default()
    };
    let gear = ["chain mail", "medium shield", "long sword"]
        .map(|name| Gear::from_input(&Rules::built_in(), name, None))
        .into();
    let borin =
        CharacterSpec { gear, specialised_weapon: "Long sword".parse().ok(), ..spec("Borin", "Dwarf", "fighter") };
    let characters = [borin, spec("Ilse", "Elf", "mage")]
        .map(|spec| spec.roll_character(empty_roster.table_rules(), &mut SeededRng::from_seed(4)).unwrap());
    Driver::with_file(&format::to_bytes(&Roster::from_characters(characters.into(), rules).unwrap()).unwrap())
}

#[test]
fn damage_heal_and_rest_apply_amount_and_cap_at_maximum() {
    let mut app = launch_with_house_rules("{}");
    let get_wounds = |app: &mut Driver| app.find_character("Borin").wounds.get();
    assert_eq!(get_wounds(app.fill_field("Amount", "2*2").click("Damage")), 4);
    assert_eq!(get_wounds(app.click("Heal")), 3);
    assert_eq!(
        get_wounds(app.fill_field("Amount", "2").click("Rest").assert_has_text("2 days of rest healed 2 hit points.")),
        1
    );
    assert_eq!(get_wounds(app.fill_field("Amount", "50").click("Heal")), 0);
    assert!(!app.fill_field("Amount", "six").is_enabled("Damage"));
    app.fill_field("Amount", "40").click("Damage").assert_has_text("dead");
    assert_eq!(get_wounds(app.run_command(Command::Undo)), 0);
}

#[test]
fn click_rolls_attack_or_save_and_shows_terms() {
    let mut app = launch_with_house_rules("{}");
    let original_character = app.find_character("Borin").clone();
    app.click("Long sword: +3 to hit, hits armour class 0 on 17")
        .assert_has_text("on d20, +2 Strength, +1 specialised");
    app.click("Roll damage of Long sword: 1d8+6").assert_has_text("on d8, +4 Strength, +2 specialised");
    app.click("Poison save 11").assert_has_text("on d20, needing 11: Level 1 fighter 15, Stalwart −4");
    assert_eq!(
        app.assert_has_text("Infravision. See in the dark to 60 ft.").find_character("Borin"),
        &original_character
    );
}

#[test]
fn spell_shows_stats_for_caster_level() {
    let mut app = launch_with_house_rules("{}");
    app.open_character("Ilse", Tab::Play).assert_has_text("40 ft · lasts 5 rounds · 15 ft radius · no save");
    app.click("Change spells").assert_has_text("Burning Hands · ").assert_has_text("You fire 1 missile of 1d4+1");
}

#[test]
fn spell_button_rolls_each_missile() {
    let mut app = launch_with_house_rules(
        r#"{"spells": {"mage": {"Sleep": {"roll": {"kind": "damage", "dice": "1d1+1", "count": "3", "label": null}}}}}"#,
    );
    app.open_character("Ilse", Tab::Play)
        .click("Roll Sleep")
        .assert_has_text("Sleep: damage. Total 6. 2 + 2 + 2 on 3 × 1d1+1");
}

#[test]
fn sidebar_search_shows_rule_and_opens_holder() {
    let mut app = launch_with_house_rules("{}");
    app.open_character("Borin", Tab::Play).fill_field("Search people and rules", "sleep");
    app.wait_until(|app| app.has_text("Sleep, Spell · Ilse"));
    app.click("Sleep, Spell").assert_has_text("1st-level mage spell, at caster level 1");
    app.click("Ilse: caster level 1").assert_has_text("Cast Sleep");
}

#[test]
fn rest_restores_cast_spell() {
    let mut app = launch_with_house_rules("{}");
    app.open_character("Ilse", Tab::Play).click("Cast Sleep");
    assert!(app.find_character("Ilse").known_spells[0].is_cast);
    assert!(!app.click("Rest").assert_has_text("every spell is ready").find_character("Ilse").known_spells[0].is_cast);
}

#[test]
fn conditions_are_selected_typed_and_removed() {
    let mut app = launch_with_house_rules("{}");
    app.click_all(&["Add an effect", "Poisoned", "Add an effect"])
        .fill_field("New effect", "Tipsy")
        .press_key(Key::Enter);
    assert_eq!(app.find_character("Borin").conditions, ["Poisoned", "Tipsy"]);
    assert_eq!(app.click("Remove Poisoned").find_character("Borin").conditions, ["Tipsy"]);
}

#[test]
fn house_rule_modifier_is_shown_with_source() {
    let stone_skin = r#"{"modifiers": [{"to": ["armour_class"], "amount": {"flat": -3}}]}"#;
    let mut app =
        launch_with_house_rules(&format!(r#"{{"races": {{"dwarf": {{"traits": {{"Stone skin": {stone_skin}}}}}}}}}"#));
    app.tab_to("AC 1").assert_has_text("Chain mail: +5").assert_has_text("Stone skin: −3").assert_has_text("Total: 1");
}

#[test]
fn v1_roster_is_offered_adventuring_rules_once() {
    let v1_bytes = include_bytes!("../saved/version-1/party.json");
    let mut app = Driver::with_file(v1_bytes);
    assert!(!app.click("No thanks").has_text("See what would change") && !app.has_text("Attacks"));
    let saved_bytes = std::fs::read(app.run_command(Command::Save).resolve_path("party.json")).unwrap();
    assert!(!Driver::with_file(&saved_bytes).has_text("See what would change"));

    let mut app = Driver::with_file(v1_bytes);
    let original_roster = app.harness.state().roster().clone();
    app.click("See what would change").assert_has_text("Matched: ");
    assert_eq!(app.harness.state().roster(), &original_roster);
    assert!(!app.click("Turn them on").assert_has_text("Click an attack").has_text("See what would change"));
    assert_eq!(app.run_command(Command::Undo).harness.state().roster(), &original_roster);
}

#[test]
fn v2_roster_is_offered_suggestions_once() {
    let v2_bytes = include_bytes!("../saved/version-2/campaign.sagewright");
    let mut app = Driver::with_file(v2_bytes);
    assert!(!app.harness.state().roster().toggles().suggestions);
    assert!(!app.click("Turn on suggestions").has_text("New since this file"));
    assert!(app.harness.state().roster().toggles().suggestions);

    let mut app = Driver::with_file(v2_bytes);
    let saved_bytes = format::to_bytes(app.click("No thanks").harness.state().roster()).unwrap();
    assert!(!Driver::with_file(&saved_bytes).has_text("New since this file"));
}
