//! Tests of importing and exporting magic items, and of matching those of an older roster.

use sagewright::base::Money;
use sagewright::character::{Gear, GearLocation};
use sagewright::exchange::characters::to_csv;
use sagewright::roster::Edit;
use sagewright::rules::{ModifierRule, Stat};

use crate::inventory::{list_gear, sell_item};
use crate::magic_items::add_items;
use crate::support::*;
use crate::tables::import_roster;

/// Imports a level 1 fighter to whom no score or honour modifier applies.
fn import_fighter(weapons: &str, armour: &str, gear: &str) -> CharacterFixture {
    CharacterFixture(import_roster(format!(
        "Name,Class,Level,Race,STR,DEX,CON,INT,WIS,CHA,Honour,Weapons,Armour,Gear\n\
         Hal,fighter,1,human,10,10,10,10,10,10,10,\"{weapons}\",\"{armour}\",\"{gear}\""
    )))
}

/// Returns a fighter whose items have only names, as in a file that predates magic items.
fn create_legacy_fighter() -> CharacterFixture {
    let mut fighter = CharacterFixture::new("fighter", 1);
    fighter.update_character(|character| {
        let names = ["ring of protection +1", "Long sword +1", "Wand of fear (7 charges)", "Lucky pebble"];
        character.gear = names.map(|name| Gear { name: name.into(), count: 1, ..Gear::default() }).to_vec();
    });
    fighter
}

#[test]
fn imported_magic_arrows_add_to_attack() {
    let attack = import_fighter("Short bow", "", "Arrows +2 (20)").view().compute_attacks().remove(0);
    assert_eq!((attack.to_hit.value, attack.format_damage()), (2, "1d6+2".to_owned()));
}

#[test]
fn imported_ring_is_worn() {
    let plain_saves = import_fighter("", "", "").view().build_sheet().saves;
    let sheet = import_fighter("", "Leather; Small shield; Ring of protection +1", "").view().build_sheet();
    assert_eq!((sheet.armour_class, sheet.saves), (6, plain_saves.iter().map(|target| target - 1).collect()));
}

#[test]
fn imported_two_handed_weapons_show_ac_without_shield() {
    for weapon in ["Long bow", "Two-handed sword"] {
        let sheet = import_fighter(weapon, "Leather; Small shield", "Arrows (12)").view().build_sheet();
        assert_eq!((sheet.armour_class, sheet.attacks[0].armour_class_without_shield), (7, Some(8)), "{weapon}");
    }
}

#[test]
fn one_of_imported_stack_can_be_sold() {
    let mut fighter = import_fighter("3 daggers", "", "");
    sell_item(&mut fighter, "Dagger", 1, 2);
    assert_eq!(list_gear(fighter.character()), ["Dagger ×2"]);
}

#[test]
fn magic_items_import_with_counts_and_charges() {
    for (cell, expected) in [
        ("Wand of fire (31)", "Wand of Fire (31 charges)"),
        ("wand of fear (12 charges)", "Wand of Fear (12 charges)"),
        ("Horn of fog (3 uses)", "Horn of fog (3 charges)"),
        ("4 healing potions", "Potion of Healing ×4"),
        ("Potion of speed (2)", "Potion of Speed ×2"),
        ("+2 cloak of resistance", "Cloak of Resistance +2 (worn)"),
        ("Bracers of armor +3", "Bracers of Armour +3 (worn)"),
        ("Bracers of Archery, Greater", "Bracers of Archery, Greater (worn)"),
        ("Ring of warmth (stored)", "Ring of Warmth (stored)"),
        ("+1 long sword", "Long sword +1"),
    ] {
        assert_eq!(list_gear(import_fighter("", "", cell).character()), [expected]);
    }
}

#[test]
fn imported_wand_without_number_rolls_charges() {
    let charges = import_fighter("", "", "Wand of ice").character().gear[0].charges;
    assert!(charges.is_some_and(|charge_count| (81..=100).contains(&charge_count)), "{charges:?}");
}

#[test]
fn imported_gem_has_value() {
    assert_eq!(import_fighter("", "", "Opal ×2 (1,200 gp)").character().gear[0].value, Some(Money::new(120_000)));
}

#[test]
fn item_properties_survive_csv_round_trip() {
    let mut fighter = CharacterFixture::new("fighter", 1);
    let names = ["Frost Brand", "Giantbane", "Idol (30 gp 5 sp)", "Ring of protection +2", "Wand of fear"];
    add_items(&mut fighter, &names);
    add_items(&mut fighter, &["Belt of giant strength", "Bag of holding", "Cloak of resistance +1"]);
    fighter.update_character(|character| {
        character.gear[1].base_item = Some("Short sword".parse().unwrap());
        character.gear[2].description = "It hums, and its eyes follow you.".into();
        character.gear[2].modifiers =
            vec![ModifierRule::new_flat(&[Stat::ArmourClass], -2), ModifierRule::new_flat(&[Stat::ToHit], -1)];
        character.gear[3].name = "Mother’s ring".into();
        character.gear[7].location = GearLocation::Carried;
    });
    let remove_ids = |fixture: &CharacterFixture| -> Vec<Gear> {
        fixture.character().gear.iter().map(|gear| Gear { id: 0.into(), ..gear.clone() }).collect()
    };
    assert_eq!(remove_ids(&CharacterFixture(import_roster(to_csv(&fighter.0).unwrap()))), remove_ids(&fighter));
}

#[test]
fn name_alone_changes_no_stats() {
    let mut fighter = create_legacy_fighter();
    fighter.update_character(|character| character.gear[0].location = GearLocation::Worn);
    assert_eq!(fighter.view().armour_class().value, 10);
}

#[test]
fn accepted_match_links_items_and_wears_ring() {
    let mut fighter = create_legacy_fighter();
    fighter.apply_edit(Edit::replace_character(fighter.view().match_gear(&mut stub_dice(|_| None)).character));
    assert_eq!(
        list_gear(fighter.character()),
        ["Ring of Protection +1 (worn)", "Long sword +1", "Wand of Fear (7 charges)", "Lucky pebble"]
    );
    assert_eq!(fighter.view().armour_class().value, 9);
    assert_eq!(fighter.view().compute_attacks()[0].format_damage(), "1d8+1");
    assert!(fighter.view().list_unmatched_gear().is_empty());
}
