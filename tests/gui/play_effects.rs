//! GUI tests of effects, supplies and the roll log on the Play tab.

use egui::Key;
use sagewright::app::Command;
use sagewright::base::{HitPoints, Level};
use sagewright::character::{Character, CharacterSpec, Gear};
use sagewright::dice::SeededRng;
use sagewright::format;
use sagewright::roster::Roster;
use sagewright::rules::Rules;

use crate::driver::Driver;

/// Launches the app with Ann, of level 5 and with every score 10, who has `items` and `spells`.
fn launch_with_character(class: &str, items: &[(&str, u32)], spells: &[&str]) -> Driver {
    let rules = Rules::built_in();
    let spec = CharacterSpec {
        name: "Ann".to_owned(),
        classes: vec![class.parse().unwrap()],
        level: Level::new(5),
        scores: [Some(10); 7],
        gear: items
            .iter()
            .map(|(name, count)| Gear { count: *count, ..Gear::from_input(&rules, name, None) })
            .collect(),
        ..CharacterSpec::default()
    };
    let empty_roster = Roster::default();
    let character = spec.roll_character(empty_roster.table_rules(), &mut SeededRng::from_seed(4)).unwrap();
    let known_spells = spells.iter().map(|name| empty_roster.view(&character).parse_spell(name).unwrap()).collect();
    let character = Character { known_spells, wounds: HitPoints::new(3), ..character };
    Driver::with_file(&format::to_bytes(&Roster::from_characters(vec![character], rules).unwrap()).unwrap())
}

fn count_item(app: &Driver, name: &str) -> u32 {
    app.find_character("Ann").gear.iter().filter(|gear| gear.name == name).map(|gear| gear.count).sum()
}

#[test]
fn cast_shield_changes_ac_until_rest_and_undo_restores_it() {
    let mut app = launch_with_character("mage", &[], &["Shield"]);
    app.click("Cast Shield").assert_has_text("AC 4 usually 10");
    app.click("Rest").assert_has_text("Ended: Shield.").assert_has_text("AC 10");
    app.run_command(Command::Undo).assert_has_text("AC 4");
    app.click("Remove Shield").assert_has_text("AC 10");
}

#[test]
fn touch_spell_affects_caster_only_if_chosen() {
    let mut app = launch_with_character("druid", &[], &["Barkskin"]);
    assert_eq!(app.click_all(&["Cast Barkskin", "On someone else"]).find_character("Ann").effects, []);
    app.run_command(Command::Undo).click_all(&["Cast Barkskin", "On myself"]).assert_has_text("AC 9");
}

#[test]
fn typed_effect_is_explained_and_then_applied() {
    let mut app = launch_with_character("fighter", &[], &[]);
    app.click("Add an effect").fill_field("New effect", "ac 2 worse").assert_has_text("AC 2 worse, until you end it");
    app.press_key(Key::Enter).assert_has_text("AC 12 usually 10");
}

#[test]
fn healing_potion_heals_and_logs_in_one_undo_step() {
    let mut app = launch_with_character("fighter", &[("Potion of Healing", 2)], &[]);
    let get_state = |app: &Driver| (app.find_character("Ann").wounds.get(), count_item(app, "Potion of Healing"));
    app.click("Use Potion of Healing").assert_has_text("Potion of Healing heals 3 HP");
    assert_eq!(get_state(&app), (0, 1));
    assert_eq!(get_state(app.run_command(Command::Undo)), (3, 2));
}

#[test]
fn supply_is_used_without_a_toast() {
    let mut app = launch_with_character("fighter", &[("Torch", 3)], &[]);
    assert!(!app.click("Use Torch: × 3").assert_has_text("Use Torch: × 2").has_text("Dismiss"));
}

#[test]
fn shot_uses_one_arrow_and_warns_when_none_is_left() {
    let mut app = launch_with_character("fighter", &[("Long bow", 1), ("Arrows", 2)], &[]);
    assert_eq!(count_item(app.click("Long bow:").click("Roll damage of Long bow"), "Arrows"), 1);
    app.click("Long bow:").assert_has_text("with your last shot").assert_has_text("none left");
    app.click("Long bow:").assert_has_text("No Arrows left!");
}

#[test]
fn two_handed_attack_shows_ac_without_shield() {
    let mut app = launch_with_character("fighter", &[("Two-handed sword", 1), ("Medium shield", 1)], &[]);
    app.assert_has_text("AC 9").assert_has_text("two-handed, AC 10 without shield");
}

#[test]
fn daily_power_is_unavailable_until_rest() {
    let mut app = launch_with_character("paladin", &[], &[]);
    assert!(!app.click("Use Lay on hands: 1 of 1").is_enabled("Use Lay on hands: 0 of 1"));
    assert!(app.click("Rest").is_enabled("Use Lay on hands: 1 of 1"));
}

#[test]
fn situational_modifier_applies_to_one_roll() {
    let mut app = launch_with_character("fighter", &[], &[]);
    app.fill_field("Modifier for the next roll", "-2").fill_field("Dice to roll", "5d1+1");
    app.press_key(Key::Enter).assert_has_text("5d1+1. Total 4. −2 situational");
    app.press_key(Key::Enter).assert_has_text("5d1+1. Total 6.");
}

#[test]
fn checks_and_initiative_are_logged() {
    let mut app = launch_with_character("fighter", &[], &[]);
    app.click_all(&["Wisdom check", "Initiative"]);
    app.assert_has_text("on d20, needing 10 or less").assert_has_text("the lower side acts first");
}

#[test]
fn roll_is_announced_once() {
    let mut app = launch_with_character("fighter", &[], &[]);
    app.harness.ctx.options_mut(|options| options.screen_reader = true);
    app.click("Initiative");
    let is_announcement = |node: &egui_kittest::Node<'_>| {
        egui_kittest::kittest::NodeT::accesskit_node(node).role() == egui::accesskit::Role::Status
    };
    let announcements: String =
        app.nodes().filter(is_announcement).map(|node| crate::driver::get_accessible_name(&node)).collect();
    assert_eq!(announcements.matches("the lower side acts first").count(), 1);
}
