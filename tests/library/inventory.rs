//! Tests of purchases, sales, gifts and uses as journal entries.

use sagewright::base::{Money, RecordId, RecordTime};
use sagewright::character::{Character, CharacterSpec, EntryEdit, Gear};
use sagewright::format;
use sagewright::roster::{Edit, Roster};

use crate::support::*;

pub fn list_gear(character: &Character) -> Vec<String> {
    character.gear.iter().map(Gear::format_summary).collect()
}

pub fn find_item(fixture: &CharacterFixture, name: &str) -> RecordId {
    fixture.character().gear.iter().find(|row| row.name == name).unwrap().id
}

pub fn buy_item(fixture: &mut CharacterFixture, name: &str, count: u32, gold: i64) {
    fixture.record_entry(|view| {
        view.build_purchase(Gear::from_input(view.rules, name, Some(count)), Money::new(gold * 100))
    });
}

pub fn sell_item(fixture: &mut CharacterFixture, name: &str, count: u32, gold: i64) {
    let item_id = find_item(fixture, name);
    fixture.record_entry(|view| view.build_sale(item_id, count, Money::new(gold * 100)));
}

/// Returns a fighter with 100 gp and nothing else.
pub fn create_shopper() -> CharacterFixture {
    let mut fighter = CharacterFixture::new("fighter", 1);
    fighter.add_gold(100);
    fighter
}

fn summarise_inventory(fixture: &CharacterFixture) -> (Vec<String>, i64) {
    (list_gear(fixture.character()), fixture.state().purse.to_gold().get())
}

/// Returns a roster in which the first character bought three daggers and gave one to the second.
fn create_gift() -> CharacterFixture {
    let mut giver = create_shopper();
    let recipient = CharacterFixture::from_spec(&CharacterSpec { name: "Bea".into(), ..build_spec("thief", 1) });
    giver.apply_edit(Edit::Insert(vec![recipient.character().clone()]));
    buy_item(&mut giver, "Dagger", 3, 6);
    let [giver_id, recipient_id] = [0, 1].map(|index| giver.0.characters()[index].id);
    giver.apply_edit(giver.0.build_gift_edit(giver_id, recipient_id, find_item(&giver, "Dagger"), 1).unwrap());
    giver
}

fn list_all_gear(fixture: &CharacterFixture) -> Vec<String> {
    fixture.0.characters().iter().map(|character| list_gear(character).join("; ")).collect()
}

#[test]
fn purchases_stack_and_part_of_stack_can_be_sold() {
    let mut fighter = create_shopper();
    buy_item(&mut fighter, "Dagger", 2, 4);
    buy_item(&mut fighter, "Dagger", 1, 2);
    sell_item(&mut fighter, "Dagger", 1, 1);
    assert_eq!(summarise_inventory(&fighter), (vec!["Dagger ×2".into()], 95));
}

#[test]
fn better_armour_replaces_worn_armour() {
    let mut fighter = create_shopper();
    buy_item(&mut fighter, "Leather", 1, 5);
    buy_item(&mut fighter, "Chain mail", 1, 75);
    assert_eq!(list_gear(fighter.character()), ["Leather", "Chain mail (worn)"]);
}

#[test]
fn selling_more_than_owned_is_rejected() {
    let mut fighter = create_shopper();
    buy_item(&mut fighter, "Dagger", 2, 4);
    assert_error_contains(fighter.view().build_sale(find_item(&fighter, "Dagger"), 3, Money::ZERO), "has 2 of Dagger");
}

#[test]
fn deleting_purchase_removes_items_and_returns_coins() {
    let mut fighter = create_shopper();
    buy_item(&mut fighter, "Tent", 1, 10);
    fighter.delete_entry(fighter.get_entry_id_from_end(0));
    assert_eq!(summarise_inventory(&fighter), (vec![], 100));
}

#[test]
fn deleting_sale_returns_items_from_opening_inventory() {
    let mut fighter = create_shopper();
    fighter
        .update_character(|character| character.gear.push(Gear { name: "Idol".into(), count: 2, ..Gear::default() }));
    sell_item(&mut fighter, "Idol", 2, 50);
    fighter.0 = format::from_bytes(&format::to_bytes(&fighter.0).unwrap()).unwrap();
    fighter.delete_entry(fighter.get_entry_id_from_end(0));
    assert_eq!(summarise_inventory(&fighter), (vec!["Idol ×2".into()], 100));
}

#[test]
fn deleting_purchase_cancels_later_sale_and_reports_it() {
    let mut fighter = create_shopper();
    buy_item(&mut fighter, "Tent", 1, 10);
    sell_item(&mut fighter, "Tent", 1, 4);
    let correction = fighter.0.delete_entry(fighter.character().id, fighter.get_entry_id_from_end(1)).unwrap();
    assert_eq!(
        correction.effects,
        ["Purse 94 gp → 100 gp", "Recalculated “Sold Tent”: +0 gp. No longer owned by then: Tent."]
    );
}

#[test]
fn editing_sale_price_changes_only_purse() {
    let mut fighter = create_shopper();
    buy_item(&mut fighter, "Dagger", 2, 4);
    sell_item(&mut fighter, "Dagger", 1, 1);
    let change = EntryEdit { amount: Some(250), reason: None };
    let correction = fighter.0.edit_entry(fighter.character().id, fighter.get_entry_id_from_end(0), &change).unwrap();
    assert_eq!(correction.effects, ["Purse 97 gp → 98 gp 5 sp"]);
}

#[test]
fn loadout_change_is_recorded_with_its_items() {
    let fighter = create_shopper();
    let (view, mut loadout) = (fighter.view(), fighter.view().to_loadout());
    loadout.buy_gear(view.rules, Gear::from_input(view.rules, "Dagger", None)).unwrap();
    let equipped_character = view.apply_loadout(&loadout).unwrap();
    assert_eq!(equipped_character.journal.entries().last().unwrap().build_description().lines, ["−2 gp."]);
}

#[test]
fn gift_changes_both_characters() {
    assert_eq!(list_all_gear(&create_gift()), ["Dagger ×2", "Dagger"]);
}

#[test]
fn deleting_gift_changes_both_characters() {
    let mut giver = create_gift();
    giver.delete_entry(giver.get_entry_id_from_end(0));
    assert_eq!(list_all_gear(&giver), ["Dagger ×3", ""]);
}

#[test]
fn merged_gift_of_sold_item_is_withheld() {
    let mut seller = create_gift();
    let [giver_id, recipient_id] = [0, 1].map(|index| seller.0.characters()[index].id);
    let gift_edit = seller.0.build_gift_edit(giver_id, recipient_id, find_item(&seller, "Dagger"), 2).unwrap();
    let other_copy = seller.0.apply(gift_edit.with_time(RecordTime::from_milliseconds(2_000_000_000_000))).unwrap();
    sell_item(&mut seller, "Dagger", 1, 2);
    seller.apply_edit(crate::merge::preview_merge(&seller.0, &other_copy).to_edit().unwrap());
    assert_eq!(list_all_gear(&seller), ["", "Dagger ×2"]);
}

#[test]
fn charges_spent_in_two_copies_both_count() {
    let mut mage = CharacterFixture::new("mage", 1);
    buy_item(&mut mage, "Wand of fear (20 charges)", 1, 0);
    let (item_id, mut other_copy) = (find_item(&mage, "Wand of Fear"), mage.clone());
    mage.record_entry(|view| view.build_use(item_id, 2));
    other_copy.record_entry(|view| view.build_use(item_id, 3));
    mage.apply_edit(crate::merge::preview_merge(&mage.0, &other_copy.0).to_edit().unwrap());
    assert_eq!(list_gear(mage.character()), ["Wand of Fear (15 charges)"]);
}

/// Returns a giver whose last two entries use 2 of a wand's 20 charges, and give the wand away.
fn create_wand_gift() -> CharacterFixture {
    let mut giver = create_gift();
    buy_item(&mut giver, "Wand of fear (20 charges)", 1, 0);
    let (item_id, [giver_id, recipient_id]) =
        (find_item(&giver, "Wand of Fear"), [0, 1].map(|index| giver.0.characters()[index].id));
    giver.record_entry(|view| view.build_use(item_id, 2));
    giver.apply_edit(giver.0.build_gift_edit(giver_id, recipient_id, item_id, 1).unwrap());
    giver
}

#[test]
fn given_wand_retains_remaining_charges() {
    assert_eq!(list_all_gear(&create_wand_gift()), ["Dagger ×2", "Dagger; Wand of Fear (18 charges)"]);
}

#[test]
fn deleted_use_returns_charges_to_recipient() {
    let mut giver = create_wand_gift();
    giver.delete_entry(giver.get_entry_id_from_end(1));
    assert_eq!(list_all_gear(&giver), ["Dagger ×2", "Dagger; Wand of Fear (20 charges)"]);
}

#[test]
fn deleting_a_use_and_then_a_gift_restores_every_charge() {
    let mut giver = create_wand_gift();
    giver.delete_entry(giver.get_entry_id_from_end(1));
    giver.delete_entry(giver.get_entry_id_from_end(0));
    assert_eq!(list_all_gear(&giver), ["Dagger ×2; Wand of Fear (20 charges)", "Dagger"]);
}

#[test]
fn charges_used_before_gift_in_another_copy_are_withheld_in_recipient_file() {
    let mut gm = create_gift();
    buy_item(&mut gm, "Wand of fear (20 charges)", 1, 0);
    let (item_id, [giver_id, recipient_id]) =
        (find_item(&gm, "Wand of Fear"), [0, 1].map(|index| gm.0.characters()[index].id));
    let merge = |ours: &Roster, theirs: &Roster| crate::merge::preview_merge(ours, theirs).result().unwrap().clone();
    let apply_at = |roster: &Roster, edit: Edit, year: i64| {
        roster.apply(edit.with_time(RecordTime::from_milliseconds((year - 1970) * 365 * 86_400_000))).unwrap()
    };
    let wand_use = gm.view().build_use(item_id, 5).unwrap();
    let giver_file = apply_at(&gm.0, Edit::AppendEntries(vec![(giver_id, wand_use)]), 2100);
    let gm_file = apply_at(&gm.0, gm.0.build_gift_edit(giver_id, recipient_id, item_id, 1).unwrap(), 2101);
    let extract_recipient = |roster: &Roster| roster.extract_subset(&[recipient_id].into());
    let recipient_file = merge(&extract_recipient(&gm_file), &extract_recipient(&merge(&gm_file, &giver_file)));
    assert_eq!(list_all_gear(&CharacterFixture(recipient_file)), ["Dagger; Wand of Fear (15 charges)"]);
}

#[test]
fn recalculated_gift_merges_without_conflict() {
    let original = create_wand_gift();
    let mut corrected = original.clone();
    corrected.delete_entry(corrected.get_entry_id_from_end(1));
    for (ours, theirs) in [(&original, &corrected), (&corrected, &original)] {
        let merged = CharacterFixture(crate::merge::preview_merge(&ours.0, &theirs.0).result().unwrap().clone());
        assert_eq!(list_all_gear(&merged), ["Dagger ×2", "Dagger; Wand of Fear (20 charges)"]);
    }
}

#[test]
fn purchase_of_gifted_item_cannot_be_deleted() {
    let giver = create_gift();
    assert_error_contains(giver.0.delete_entry(giver.character().id, giver.get_entry_id_from_end(1)), "given away");
}
