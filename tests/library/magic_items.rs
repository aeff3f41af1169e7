//! Tests of magic items: their modifiers, stacking, ammunition, charges and use.

use sagewright::base::{HitPoints, Money};
use sagewright::character::{Attack, CharacterSpec, Gear, GearKind, GearLocation, ItemUse};
use sagewright::roster::Edit;
use sagewright::rules::{Ability, ModifierRule, Rules, Stat};

use crate::adventuring::build_borin_spec;
use crate::inventory::{find_item, list_gear};
use crate::support::*;

const BORIN_SAVES_WITH_RING: [i64; 6] = [10, 12, 15, 18, 17, 13];

fn parse_item(name: &str) -> Gear {
    Gear::from_input(&Rules::built_in(), name, None)
}

/// Records each of `names` as loot, with the lowest roll of every die.
pub fn add_items(fixture: &mut CharacterFixture, names: &[&str]) {
    for name in names {
        fixture.record_entry(|view| {
            let mut gear = Gear::from_input(view.rules, name, None);
            gear.roll_properties(view.rules, &mut stub_dice(|_| None));
            view.build_purchase(gear, Money::ZERO)
        });
    }
}

fn create_character(class: &str, item_names: &[&str]) -> CharacterFixture {
    let mut fixture = CharacterFixture::new(class, 1);
    add_items(&mut fixture, item_names);
    fixture
}

fn create_borin(item_names: &[&str]) -> CharacterFixture {
    let mut borin = CharacterFixture::from_spec(&build_borin_spec());
    add_items(&mut borin, item_names);
    borin
}

/// Returns a fighter who is proficient with the weapons among `item_names`.
fn create_fighter(item_names: &[&str]) -> CharacterFixture {
    let gear = item_names.iter().map(|name| parse_item(name)).collect();
    CharacterFixture::from_spec(&CharacterSpec { gear, ..build_spec("fighter", 1) })
}

fn find_attack(fixture: &CharacterFixture, title: &str) -> Attack {
    fixture.view().compute_attacks().into_iter().find(|attack| attack.title() == title).unwrap()
}

fn format_attack(fixture: &CharacterFixture, title: &str) -> String {
    let attack = find_attack(fixture, title);
    format!("{:+} {}", attack.to_hit.value, attack.format_damage())
}

fn use_item(fixture: &mut CharacterFixture, name: &str, face: i64) -> ItemUse {
    let item_use = fixture.view().use_item(find_item(fixture, name), &mut stub_dice(|_| Some(face))).unwrap();
    fixture.apply_edit(Edit::use_item(fixture.character().id, &item_use));
    item_use
}

#[test]
fn built_in_magic_items_name_only_existing_classes_and_items() {
    let rules = Rules::built_in();
    for (name, magic_item) in &rules.magic_items {
        assert!(magic_item.users.iter().all(|class| rules.classes.contains_key(class)), "{name}");
        let item_names = magic_item.enchanted_items.iter().chain(&magic_item.base_item);
        assert!(
            item_names.chain(&magic_item.granted_proficiencies).all(|item| rules.items.contains_key(item)),
            "{name}"
        );
        assert!(rules.lookup_item(name).is_none(), "{name}");
    }
}

#[test]
fn magic_bonus_parses_in_every_position() {
    for input in ["Long sword +1", "+1 long sword", "long sword+1", "Long sword (+1)", "Sword, long, +1"] {
        let gear = parse_item(input);
        assert_eq!((gear.name.as_str(), gear.magic_bonus), ("Long sword", 1), "{input}");
    }
}

#[test]
fn bonus_in_name_is_not_repeated() {
    let gear = Gear { name: "Long sword +1".into(), magic_bonus: 1, ..Gear::default() };
    assert_eq!(gear.display_name(), "Long sword +1");
}

#[test]
fn magic_item_names_match_in_any_word_order() {
    assert_eq!(parse_item("healing potions").name, "Potion of Healing");
}

#[test]
fn ring_of_protection_improves_ac_and_saves() {
    let sheet = create_borin(&["Ring of protection +1"]).view().build_sheet();
    assert_eq!((sheet.armour_class, sheet.saves), (3, BORIN_SAVES_WITH_RING.to_vec()));
}

#[test]
fn ring_of_protection_gives_only_saves_with_magic_armour() {
    let borin = create_borin(&["Ring of protection +1", "Chain mail +1"]);
    let sheet = borin.view().build_sheet();
    assert_eq!((sheet.armour_class, sheet.saves), (3, BORIN_SAVES_WITH_RING.to_vec()));
    assert_eq!(
        borin.view().armour_class().format_breakdown(),
        "Chain mail +1: 4, Medium shield −1, Ring of Protection +1 (no AC bonus with magic armour)"
    );
}

#[test]
fn ring_of_protection_improves_saves_by_at_most_3() {
    let sheet = create_borin(&["Ring of protection +5"]).view().build_sheet();
    assert_eq!((sheet.armour_class, sheet.saves[0]), (4 - 5, 11 - 3));
}

#[test]
fn only_stronger_of_two_rings_of_protection_applies() {
    let fighter = create_character("fighter", &["Ring of protection +1", "Ring of protection +2"]);
    assert_eq!(
        fighter.view().armour_class().format_breakdown(),
        "No armour 10, Ring of Protection +1 (does not stack with Ring of Protection +2), Ring of Protection +2: −2"
    );
}

#[test]
fn third_ring_is_carried_and_disables_all_if_worn() {
    let mut fighter = create_character("fighter", &["Ring of protection +1", "Ring of warmth", "Ring of swimming"]);
    assert_eq!(fighter.view().armour_class().value, 9);
    fighter.update_character(|character| character.gear[2].location = GearLocation::Worn);
    assert_eq!(fighter.view().armour_class().value, 10);
}

#[test]
fn bracers_apply_only_without_armour_or_shield() {
    for (item_names, expected) in [
        (&["Bracers of armour +4"][..], 6),
        (&["Small shield", "Bracers of armour +4"], 9),
        (&["Leather", "Bracers of armour +4"], 8),
        (&["Bracers of armour +4", "Amulet of natural armour +1", "Ring of protection +1"], 4),
    ] {
        assert_eq!(create_character("fighter", item_names).view().armour_class().value, expected, "{item_names:?}");
    }
}

#[test]
fn gauntlets_do_not_add_to_belt() {
    let mut fighter = create_fighter(&["Long sword"]);
    add_items(&mut fighter, &["Gauntlets of ogre power", "Belt of giant strength"]);
    assert_eq!(format_attack(&fighter, "Long sword"), "+3 1d8+7");
}

#[test]
fn lasting_bonus_is_rolled_once() {
    let (rules, mut gear) = (Rules::built_in(), parse_item("Gauntlets of ogre power"));
    gear.roll_properties(&rules, &mut stub_dice(|_| Some(2)));
    gear.roll_properties(&rules, &mut stub_dice(|_| Some(3)));
    assert_eq!(gear.modifiers, [Stat::MeleeToHit, Stat::MeleeDamage].map(|stat| ModifierRule::new_flat(&[stat], 2)));
}

#[test]
fn bracers_of_archery_give_proficiency_or_else_bonus() {
    let mut fighter = create_fighter(&["Long bow", "Bracers of archery"]);
    add_items(&mut fighter, &["Short bow"]);
    assert_eq!(["Long bow", "Short bow"].map(|title| format_attack(&fighter, title)), ["+1 1d6", "+0 1d6"]);
}

#[test]
fn raised_score_changes_stats_but_not_xp_bonus() {
    let mut thief = CharacterFixture::from_spec(&CharacterSpec { scores: [Some(15); 7], ..build_spec("thief", 1) });
    let unmodified_sheet = thief.view().build_sheet();
    add_items(&mut thief, &["Gloves of dexterity"]);
    let sheet = thief.view().build_sheet();
    let expected = CharacterFixture::from_spec(&CharacterSpec { scores: [Some(16); 7], ..build_spec("thief", 1) });
    assert_eq!(sheet.scores[&Ability::Dexterity], 16);
    assert_eq!(sheet.armour_class, expected.view().armour_class().value);
    assert_eq!(sheet.xp_bonus_percent, unmodified_sheet.xp_bonus_percent);
}

#[test]
fn own_weapon_modifier_applies_only_to_that_weapon() {
    let mut fighter = create_fighter(&["Long sword", "Short sword"]);
    fighter.update_character(|character| character.gear[0].modifiers = vec![ModifierRule::new_flat(&[Stat::ToHit], 2)]);
    assert_eq!(["Long sword", "Short sword"].map(|title| format_attack(&fighter, title)), ["+2 1d8", "+0 1d6"]);
}

#[test]
fn bow_and_ammunition_bonuses_add() {
    let archer = create_fighter(&["Long bow +1", "Arrows", "Arrows +2"]);
    assert_eq!(
        ["Long bow +1", "Long bow +1, Arrows +2"].map(|title| format_attack(&archer, title)),
        ["+1 1d6+1", "+3 1d6+3"]
    );
}

#[test]
fn attack_counts_its_ammunition_down_to_0() {
    let mut archer = create_fighter(&["Long bow", "Arrows"]);
    for expected in (0..12).rev() {
        let item_id = find_attack(&archer, "Long bow").ammunition.unwrap().item_id.unwrap();
        archer.record_entry(|view| view.build_use(item_id, 1));
        assert_eq!(find_attack(&archer, "Long bow").ammunition.unwrap().count, expected);
    }
    assert_eq!(archer.view().get_gear_warnings(), ["Long bow has no ammunition: it requires arrows."]);
}

#[test]
fn thrown_attack_counts_its_own_stack() {
    let fighter = create_fighter(&["Dagger", "Dagger", "Dagger +1"]);
    assert_eq!(find_attack(&fighter, "Dagger, thrown").ammunition.unwrap().count, 2);
}

#[test]
fn two_handed_attacks_show_ac_without_shield() {
    let fighter = create_fighter(&["Leather", "Small shield", "Long bow", "Two-handed sword", "Long sword"]);
    assert_eq!(
        ["Long bow", "Two-handed sword", "Long sword"]
            .map(|title| find_attack(&fighter, title).armour_class_without_shield),
        [Some(8), Some(8), None]
    );
}

#[test]
fn potion_of_healing_heals_and_is_used_up() {
    let mut fighter = create_character("fighter", &["Potion of healing"]);
    fighter.update_character(|character| character.wounds = HitPoints::new(9));
    use_item(&mut fighter, "Potion of Healing", 5);
    assert_eq!((fighter.character().wounds.get(), list_gear(fighter.character())), (9 - (5 + 2), vec![]));
}

#[test]
fn healing_stops_at_maximum() {
    let mut fighter = create_character("fighter", &["Potion of healing"]);
    fighter.update_character(|character| character.wounds = HitPoints::new(3));
    let summary = use_item(&mut fighter, "Potion of Healing", 5).format_summary();
    assert_eq!(summary, "Used Potion of Healing. Healed 3 HP: 7 on 2d4+2.");
}

#[test]
fn potion_modifiers_apply_only_on_use() {
    let mut fighter = create_character("fighter", &["Potion of invulnerability"]);
    assert_eq!(fighter.view().armour_class().value, 10);
    let expected = [ModifierRule::new_flat(&[Stat::ArmourClass, Stat::EverySave], -2)];
    assert_eq!(use_item(&mut fighter, "Potion of Invulnerability", 1).effect.unwrap().modifiers, expected);
}

#[test]
fn wand_spends_charge_and_deleting_entry_restores_it() {
    let mut mage = create_character("mage", &["Wand of fear"]);
    assert_eq!(use_item(&mut mage, "Wand of Fear", 1).format_summary(), "Used 1 charge of Wand of Fear.");
    assert_eq!(list_gear(mage.character()), ["Wand of Fear (80 charges)"]);
    mage.delete_entry(mage.get_entry_id_from_end(0));
    assert_eq!(list_gear(mage.character()), ["Wand of Fear (81 charges)"]);
}

#[test]
fn wand_without_charges_cannot_be_used() {
    let mut mage = create_character("mage", &["Wand of fear"]);
    let item_id = find_item(&mage, "Wand of Fear");
    mage.record_entry(|view| view.build_use(item_id, 81));
    assert_error_contains(mage.view().build_use(item_id, 1), "has 0 charges left");
}

#[test]
fn permanent_magic_item_cannot_be_used_up() {
    let mage = create_character("mage", &["Ring of invisibility"]);
    let result = mage.view().use_item(find_item(&mage, "Ring of Invisibility"), &mut stub_dice(|_| None));
    assert_error_contains(result, "is not used up");
}

#[test]
fn use_by_wrong_class_warns() {
    for (class, has_warning) in [("fighter", true), ("monk", true), ("bard", false), ("mage", false)] {
        let mut fixture = create_character(class, &["Wand of magic missiles"]);
        assert_eq!(use_item(&mut fixture, "Wand of Magic Missiles", 1).warning.is_some(), has_warning, "{class}");
    }
}

#[test]
fn supplies_are_listed_by_kind_with_uses_left() {
    let mage = create_character("mage", &["Torch", "Wand of fear", "Rope", "Potion of speed", "Arrows"]);
    let supplies = mage.view().list_supplies();
    assert_eq!(
        supplies.iter().map(|supply| (supply.kind, supply.remaining_use_count())).collect::<Vec<_>>(),
        [(GearKind::Ammunition, 12), (GearKind::Potion, 1), (GearKind::Wand, 81), (GearKind::Supply, 1)]
    );
}

#[test]
fn values_follow_magic_bonus() {
    for (name, gold) in [
        ("Ring of protection +2", 8_000),
        ("Long sword +3", 7_000),
        ("Dagger +2", 8_000),
        ("Chain mail +2", 7_000),
        ("Long sword", 15),
    ] {
        assert_eq!(parse_item(name).compute_value(&Rules::built_in(), 1), Some(Money::new(gold * 100)), "{name}");
    }
}

#[test]
fn sheet_marks_magic_items() {
    let sheet = create_character("fighter", &["Potion of healing", "Dagger +1", "Rope"]).view().build_sheet();
    assert_eq!(sheet.inventory.iter().map(|row| row.is_magic).collect::<Vec<_>>(), [true, true, false]);
}

#[test]
fn house_rules_add_magic_item() {
    let rules = parse_house_rules(
        r#"{"magic_items": {"Torc of Iron": {"worn": true, "modifiers": [{"to": ["armour_class"], "amount": {"flat": -3}}]}}}"#,
    );
    let mut fighter = CharacterFixture::with_rules(rules, &build_spec("fighter", 1), 1);
    add_items(&mut fighter, &["iron torc"]);
    assert_eq!(fighter.view().armour_class().value, 7);
}

#[test]
fn loot_that_worsens_ac_or_is_disallowed_is_not_worn() {
    for (class, items) in [("fighter", &["Bracers of Armour +6", "Small shield"][..]), ("mage", &["Leather"])] {
        let fixture = create_character(class, items);
        assert_eq!(fixture.character().gear.last().unwrap().location, GearLocation::Carried, "{class}");
    }
}

#[test]
fn each_flask_of_a_stack_is_removed_with_its_last_dose() {
    let flasks = Gear { count: 3, charges: Some(12), ..parse_item("Potion of Water Breathing") };
    let mut fighter = CharacterFixture::new("fighter", 1);
    fighter.record_entry(|view| view.build_purchase(flasks, Money::ZERO));
    fighter.record_entry(|view| view.build_use(view.character.gear[0].id, 9));
    let row = &fighter.character().gear[0];
    assert_eq!((row.count, row.charges), (1, Some(3)));
}

#[test]
fn magic_weapon_is_not_used_up() {
    let fighter = create_character("fighter", &["Long sword +3"]);
    let result = fighter.view().use_item(fighter.character().gear[0].id, &mut stub_dice(|_| None));
    assert_error_contains(result, "is not used up");
}

#[test]
fn weapon_with_own_modifier_has_its_own_attack() {
    let attacks = create_character("fighter", &["Long sword", "Long sword (to hit +2)"]).view().compute_attacks();
    assert_eq!(attacks[1].to_hit.value - attacks[0].to_hit.value, 2);
}

#[test]
fn ammunition_modifier_applies_to_its_shots_only() {
    let mut archer = create_character("fighter", &["Short bow", "Arrows", "Arrows (damage +2)"]);
    let attacks = archer.view().compute_attacks();
    assert_eq!(attacks[1].damage_bonus.value - attacks[0].damage_bonus.value, 2);
    archer.update_character(|character| drop(character.gear.remove(1)));
    assert!(use_item(&mut archer, "Arrows", 1).effect.is_none());
}

#[test]
fn deleting_a_use_and_then_a_sale_restores_every_charge() {
    let mut mage = create_character("mage", &["Wand of Fear (5 charges)"]);
    let wand_id = mage.character().gear[0].id;
    mage.record_entry(|view| view.build_use(wand_id, 2));
    mage.record_entry(|view| view.build_sale(wand_id, 1, Money::new(100)));
    mage.delete_entry(mage.get_entry_id_from_end(1));
    mage.delete_entry(mage.get_entry_id_from_end(0));
    assert_eq!(mage.character().gear[0].charges, Some(5));
}

#[test]
fn only_strongest_weapon_modifies_its_wielder() {
    let borin = create_borin(&["Dagger (AC 1 better)", "Long sword (AC 2 better)", "Spear (AC 1 better)"]);
    assert_eq!(borin.view().armour_class().value, 4 - 2);
}

#[test]
fn weaker_weapon_retains_its_attack_modifier() {
    let fighter =
        create_character("fighter", &["Dagger (AC 2 better)", "Long sword", "Long sword (AC 1 better) (to hit +2)"]);
    let attacks = fighter.view().compute_attacks();
    assert_eq!(attacks[3].to_hit.value - attacks[2].to_hit.value, 2);
}

#[test]
fn attack_count_is_linear_in_named_bows_and_arrows() {
    let mut archer = CharacterFixture::new("fighter", 1);
    let name_item = |base_name: &str, index: usize| Gear {
        name: format!("{base_name} {index}"),
        base_item: Some(base_name.parse().unwrap()),
        ..parse_item(base_name)
    };
    let gear = (0..20).flat_map(|index| [name_item("Long bow", index), name_item("Arrows", index)]).collect();
    archer.update_character(|character| character.gear = gear);
    let shot_count = archer.view().compute_attacks().iter().filter(|attack| attack.ammunition.is_some()).count();
    assert_eq!(shot_count, 5 * 20 + 15 * 5);
}

#[test]
fn deleting_first_dose_leaves_potion_with_one_dose() {
    let mut mage = create_character("mage", &["Potion of Water Breathing (2 charges)"]);
    let potion_id = mage.character().gear[0].id;
    mage.record_entry(|view| view.build_use(potion_id, 1));
    mage.record_entry(|view| view.build_use(potion_id, 1));
    mage.delete_entry(mage.get_entry_id_from_end(1));
    assert_eq!(mage.character().gear.first().map(|potion| (potion.count, potion.charges)), Some((1, Some(1))));
}
