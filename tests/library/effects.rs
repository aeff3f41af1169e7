//! Temporary effects: spells, potions, conditions and typed modifiers.

use sagewright::base::{HitPoints, PaperSize};
use sagewright::character::{CharacterSpec, Effect, EffectInput, Gear};
use sagewright::dice::SeededRng;
use sagewright::format;
use sagewright::print::Layout;
use sagewright::roster::Edit;
use sagewright::rules::{Ability, Rules};

use crate::merge::merge_with_answer;
use crate::support::*;

/// Creates a level 1 character with every score 10, who has `items`.
fn create_character(class: &str, items: &[&str]) -> CharacterFixture {
    let gear = items.iter().map(|name| Gear::from_input(&Rules::built_in(), name, None)).collect();
    CharacterFixture::from_spec(&CharacterSpec { gear, ..build_spec(class, 1) })
}

fn parse_effect(fixture: &CharacterFixture, input: &str) -> Effect {
    let view = fixture.view();
    match view.parse_effect_input(input).unwrap() {
        EffectInput::Custom(effect) => effect,
        EffectInput::Named(name) => {
            view.roll_effect(&name, view.state.level, &mut SeededRng::from_seed(1)).unwrap().effect
        }
    }
}

fn add_effect(fixture: &mut CharacterFixture, input: &str) {
    let effect = parse_effect(fixture, input);
    fixture.update_character(|character| character.add_effect(effect));
}

fn rest_one_day(fixture: &mut CharacterFixture) {
    let rested_character = fixture.view().apply_rest(1);
    fixture.update_character(|character| *character = rested_character);
}

fn get_ac(fixture: &CharacterFixture) -> i64 {
    fixture.view().with_effects().armour_class().value
}

fn list_effect_names(fixture: &CharacterFixture) -> Vec<&str> {
    let mut names: Vec<&str> = fixture.character().effects.iter().map(|effect| effect.name.as_str()).collect();
    names.sort_unstable();
    names
}

#[test]
fn typed_changes_are_parsed() {
    let fixture = create_character("fighter", &[]);
    for (input, expected) in [
        ("−2 to hit", "to hit −2"),
        ("to-hit -2", "to hit −2"),
        ("+1 saves", "saves 1 better"),
        ("-1 on all saving throws", "saves 1 worse"),
        ("+2 saves vs poison", "poison save 2 better"),
        ("AC 2 better", "AC 2 better"),
        ("2 penalty to armor class", "AC 2 worse"),
        ("AC and saves 2 better", "AC 2 better, saves 2 better"),
        ("move -30ft", "move −30"),
        ("STR +2", "Strength +2"),
        ("drunk: -1 to hit, damage and saves", "Drunk: to hit −1, damage −1, saves 1 worse"),
        ("High ground +1 to hit", "High ground: to hit +1"),
    ] {
        assert_eq!(parse_effect(&fixture, input).format_summary(), expected, "{input}");
    }
}

#[test]
fn bonus_that_depends_on_foe_is_only_text() {
    let fixture = create_character("fighter", &[]);
    for input in [
        "+2 to hit vs orcs",
        "+1 to hit and damage against giants",
        "+4 saves against fear",
        "Vs orcs: +2 to hit",
        "+1 morale",
    ] {
        assert_eq!(parse_effect(&fixture, input), Effect { name: input.to_owned(), ..Effect::default() });
    }
}

#[test]
fn signed_ac_is_rejected_as_ambiguous() {
    assert_error_contains(create_character("fighter", &[]).view().parse_effect_input("-2 AC"), "“AC 2 better”");
}

#[test]
fn oversized_amount_is_rejected() {
    assert_error_contains(create_character("fighter", &[]).view().parse_effect_input("+70000 to hit"), "999");
}

#[test]
fn bless_is_a_term_and_does_not_stack_with_itself() {
    let mut fighter = create_character("fighter", &[]);
    add_effect(&mut fighter, "bless");
    add_effect(&mut fighter, "Bless");
    assert_eq!(fighter.view().with_effects().compute_attacks()[0].to_hit.format_as_modifiers(), "+1 Bless");
}

#[test]
fn shield_spell_does_not_add_to_armour_or_bracers() {
    for (items, expected) in [
        (&[][..], 4),
        (&["leather"], 4),
        (&["plate mail"], 3),
        (&["Bracers of Armour +2"], 4),
        (&["Bracers of Armour +7"], 3),
        (&["Ring of Protection +1"], 3),
        (&["Small shield"], 4),
    ] {
        let mut fighter = create_character("fighter", items);
        add_effect(&mut fighter, "Shield");
        assert_eq!(get_ac(&fighter), expected, "{items:?}");
    }
}

#[test]
fn effect_applies_to_manual_ac() {
    let mut fighter = create_character("fighter", &[]);
    fighter.update_character(|character| character.armour_class_override = Some(2));
    add_effect(&mut fighter, "Blinded");
    assert_eq!(get_ac(&fighter), 6);
}

#[test]
fn haste_doubles_move() {
    let mut fighter = create_character("fighter", &[]);
    add_effect(&mut fighter, "Haste");
    assert_eq!(fighter.view().with_effects().move_feet().unwrap().value, 240);
}

#[test]
fn strength_spell_adds_its_roll_to_score() {
    let mut fighter = create_character("fighter", &[]);
    let rolled = fighter.view().roll_effect("Strength", make_level(3), &mut SeededRng::from_seed(5)).unwrap();
    let face = i64::from(rolled.roll.unwrap().faces[0].face);
    fighter.update_character(|character| character.add_effect(rolled.effect));
    assert_eq!(fighter.view().with_effects().current_scores()[Ability::Strength].base(), 10 + face + 1);
}

#[test]
fn every_built_in_effect_has_a_source() {
    let rules = Rules::built_in();
    for name in rules.adventuring.effects.keys() {
        let is_spell = rules.spells.find("mage", name).is_some();
        let is_potion = rules.magic_items.contains_key(name.as_str());
        assert!(is_spell || is_potion || rules.adventuring.conditions.contains(name), "{name}");
    }
}

#[test]
fn house_rules_can_remove_weapon_that_effect_names() {
    let rules = parse_house_rules(
        r#"{"adventuring": {"effects": {"Keen": {"modifiers": [{"to": ["to_hit"], "amount": {"flat": 1}, "with": ["Gone"]}]}}}}"#,
    );
    assert!(rules.adventuring.effects.contains_key("Keen"));
}

#[test]
fn free_text_condition_changes_no_stat() {
    let mut fighter = create_character("fighter", &[]);
    fighter.update_character(|character| character.conditions.push("Blinded".to_owned()));
    assert_eq!(get_ac(&fighter), 10);
}

#[test]
fn potion_starts_its_effect() {
    let mut fighter = create_character("fighter", &["Potion of Invulnerability"]);
    let item_use = fighter.view().use_item(fighter.character().gear[0].id, &mut SeededRng::from_seed(1)).unwrap();
    fighter.apply_edit(Edit::use_item(fighter.character().id, &item_use));
    assert_eq!(get_ac(&fighter), 8);
}

#[test]
fn rest_ends_effects_but_not_plain_conditions() {
    let mut fighter = create_character("fighter", &[]);
    add_effect(&mut fighter, "Bless");
    fighter.update_character(|character| character.add_condition("Cursed".to_owned()));
    rest_one_day(&mut fighter);
    assert_eq!(fighter.character().iter_conditions_and_effects().collect::<Vec<_>>(), ["Cursed"]);
}

#[test]
fn dead_character_cannot_rest() {
    let mut fighter = create_character("fighter", &[]);
    fighter.update_character(|character| character.take_damage(HitPoints::new(99)));
    assert!(!fighter.view().can_rest());
}

#[test]
fn effects_survive_save_and_load() {
    let mut mage = create_character("mage", &[]);
    for input in ["Shield", "Haste", "Strength", "-2 to hit"] {
        add_effect(&mut mage, input);
    }
    let reopened_roster = format::from_bytes(&format::to_bytes(&mage.0).unwrap()).unwrap();
    assert_eq!(reopened_roster.characters()[0].effects, mage.character().effects);
}

#[test]
fn merge_combines_additions_and_removals() {
    let mut ours = create_character("fighter", &[]);
    add_effect(&mut ours, "Bless");
    let mut theirs = ours.clone();
    add_effect(&mut ours, "Blinded");
    rest_one_day(&mut theirs);
    add_effect(&mut theirs, "Haste");
    let merged = CharacterFixture(merge_with_answer(&ours.0, &theirs.0, None));
    assert_eq!(list_effect_names(&merged), ["Blinded", "Haste"]);
}

#[test]
fn merge_retains_effect_that_was_added_again() {
    let mut ours = create_character("fighter", &[]);
    add_effect(&mut ours, "Bless");
    rest_one_day(&mut ours);
    let mut theirs = ours.clone();
    add_effect(&mut theirs, "Bless");
    assert_eq!(list_effect_names(&CharacterFixture(merge_with_answer(&ours.0, &theirs.0, None))), ["Bless"]);
}

#[test]
fn json_sheet_has_permanent_ac() {
    let mut mage = create_character("mage", &[]);
    add_effect(&mut mage, "Shield");
    assert_eq!(serde_json::json!(mage.view().build_sheet())["armour_class"], 10);
}

#[test]
fn printed_sheet_lists_effect_as_not_included() {
    let mut mage = create_character("mage", &[]);
    add_effect(&mut mage, "Bless");
    let pages = extract_pdf_pages(&build_print_job(&mage.0, Layout::Sheet, PaperSize::A4));
    let expected = strip_whitespace("Bless: to hit +1 (temporary, and not included in these numbers)");
    assert!(pages[0].contains(&expected), "{}", pages[0]);
}
