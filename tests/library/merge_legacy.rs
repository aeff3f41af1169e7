//! Tests of merging copies that diverged in format 2, which has no IDs, times or tombstones.

use sagewright::dice::SeededRng;
use sagewright::format;
use sagewright::roster::{DifferenceKind, Resolution, Roster};
use serde_json::{Value, json};

use crate::inventory::list_gear;
use crate::merge::{list_kinds, merge_with_answer};
use crate::support::*;

fn build_item(name: &str, count: u32) -> Value {
    json!({ "name": name, "count": count })
}

fn build_coins(amount: i64, reason: &str) -> Value {
    json!({ "kind": "coins", "amount": amount, "reason": reason })
}

fn build_award(gained_xp: i64, lost_xp: i64) -> Value {
    json!({ "kind": "award", "reason": "", "base": gained_xp + lost_xp, "gained": gained_xp, "lost": lost_xp })
}

fn add_session(mut entry: Value, number: u32) -> Value {
    entry["game"] = json!({ "number": number });
    entry
}

fn build_level_2() -> Value {
    let mut fighter = CharacterFixture::new("fighter", 1);
    fighter.award_xp(2_001);
    fighter.grant_level(&mut SeededRng::from_seed(1));
    json!(fighter.character().journal.entries().last())
}

/// Opens a format 2 file of a level 1 fighter with 100 gp, followed by `entries`.
fn open_fighter(entries: &[Value], gear: &[Value]) -> Roster {
    let fighter = CharacterFixture::new("fighter", 1);
    let initial_entries = fighter.character().journal.entries().iter().map(|entry| json!(entry));
    let journal: Vec<Value> = initial_entries.chain([build_coins(100, "Savings")]).chain(entries.to_vec()).collect();
    let character = json!({ "id": "00000000000000aa", "name": "Ann", "gear": gear, "journal": journal });
    format::from_text(&json!({ "format": "sagewright", "version": 2, "characters": [character] }).to_string()).unwrap()
}

fn get_xp_and_gold(roster: &Roster) -> (i64, i64) {
    let state = roster.characters()[0].state();
    (state.xp.get(), state.purse.to_gold().get())
}

#[test]
fn derived_ids_never_change() {
    let roster = open_fighter(&[build_award(5, 0), build_award(5, 0)], &[build_item("Tent", 1)]);
    let character = &roster.characters()[0];
    let entry_ids = character.journal.stamps().iter().rev().take(3).map(|stamp| stamp.id);
    assert_eq!(
        entry_ids.chain([character.gear[0].id]).map(|id| id.to_string()).collect::<Vec<_>>(),
        ["572be1a5fa5c8a01", "61b6c062e3eb50cc", "a7d6b7931c4adfae", "e95d037d75883e62"]
    );
}

#[test]
fn custom_keys_that_format_3_defines_are_renamed() {
    let mut entry = build_coins(1, "");
    entry["at"] = json!("the inn");
    let roster = open_fighter(&[entry], &[json!({ "name": "Idol", "count": 1, "id": 7 })]);
    let saved_json: Value = serde_json::from_slice(&format::to_bytes(&roster).unwrap()).unwrap();
    let character = &saved_json["characters"][0];
    let last_entry = character["journal"].as_array().unwrap().last().unwrap();
    assert_eq!([&last_entry["old_at"], &character["gear"][0]["old_id"]], [&json!("the inn"), &json!(7)]);
}

#[test]
fn frozen_diverged_copies_migrate_independently_and_merge() {
    let [gm, player] = [
        include_str!("../saved/version-2/diverged-gm.sagewright"),
        include_str!("../saved/version-2/diverged-player.sagewright"),
    ]
    .map(|file| format::from_bytes(&format::to_bytes(&format::from_text(file).unwrap()).unwrap()).unwrap());
    let id = player.characters()[0].id;
    let original_character = gm.get(id).unwrap();
    let merged_roster = merge_with_answer(&gm, &player, Some((DifferenceKind::Conflict, Resolution::Theirs)));
    let olivia = merged_roster.get(id).unwrap();
    // The player sold an axe for 6 sp and bought a bow for 15 gp. The GM recorded a session and added a club.
    assert_eq!(olivia.state().purse.get(), original_character.state().purse.get() + 60 - 1_500);
    assert_eq!(olivia.state().xp, original_character.state().xp);
    let owns_item = |name: &str| olivia.gear.iter().any(|row| row.name == name);
    assert_eq!(["Hand axe", "Short bow", "Club"].map(owns_item), [false, true, true]);
    assert_eq!(merge_with_answer(&player, &merged_roster, None).get(id), Some(olivia));
}

#[test]
fn award_and_coins_recorded_by_both_count_once() {
    let gm = open_fighter(&[add_session(build_award(104, 0), 1), add_session(build_coins(246, "Treasure"), 1)], &[]);
    let player = open_fighter(&[build_award(104, 0), build_coins(-2, "Ale"), build_coins(246, "")], &[]);
    assert_eq!(get_xp_and_gold(&merge_with_answer(&gm, &player, None)), (104, 344));
}

#[test]
fn sold_items_and_consumed_supplies_are_removed() {
    let gm = open_fighter(
        &[],
        &[build_item("Dagger", 3), build_item("Arrows", 12), build_item("Torch", 6), build_item("Tent", 1)],
    );
    let trades = [build_coins(-2, "Bought Arrows"), build_coins(2, "Sold Dagger"), build_coins(10, "Sold Tent")];
    let merged_roster =
        merge_with_answer(&gm, &open_fighter(&trades, &[build_item("Arrows", 18), build_item("Torch", 2)]), None);
    assert_eq!(list_gear(&merged_roster.characters()[0]), ["Arrows ×18", "Torch ×2"]);
    assert_eq!(get_xp_and_gold(&merged_roster), (0, 110));
}

#[test]
fn rejected_sale_keeps_item() {
    let (gm, player) =
        (open_fighter(&[], &[build_item("Tent", 1)]), open_fighter(&[build_coins(10, "Sold Tent")], &[]));
    let merged_roster = merge_with_answer(&gm, &player, Some((DifferenceKind::Incoming, Resolution::Ours)));
    assert_eq!(list_gear(&merged_roster.characters()[0]), ["Tent"]);
}

#[test]
fn level_precedes_awards_that_it_unfreezes() {
    let gm = open_fighter(&[build_award(2_001, 0), add_session(build_award(0, 500), 3)], &[]);
    let player = open_fighter(&[build_award(2_001, 0), build_level_2()], &[]);
    for (ours, theirs) in [(&gm, &player), (&player, &gm)] {
        assert_eq!(get_xp_and_gold(&merge_with_answer(ours, theirs, None)), (2_501, 100));
    }
}

#[test]
fn entry_missing_from_shared_session_was_deleted() {
    let (award, later_entry) = (add_session(build_award(10, 0), 2), build_coins(-1, "Ale"));
    let player =
        open_fighter(&[award.clone(), add_session(build_coins(2_500, "Treasure"), 2), later_entry.clone()], &[]);
    let gm = open_fighter(&[award, later_entry, build_coins(2_000, "Corrected share")], &[]);
    for (ours, theirs) in [(&gm, &player), (&player, &gm)] {
        assert_eq!(get_xp_and_gold(&merge_with_answer(ours, theirs, None)), (10, 2_099));
    }
}

#[test]
fn skipped_entry_prompts_once() {
    let gm = open_fighter(&[build_coins(-1, "Ale")], &[]);
    let player = open_fighter(&[build_award(500, 0), build_coins(-1, "Ale")], &[]);
    assert_eq!(list_kinds(&gm, &player), [DifferenceKind::Conflict]);
    for (resolution, expected_xp) in [(Resolution::Ours, 0), (Resolution::Theirs, 500)] {
        let merged_roster = merge_with_answer(&gm, &player, Some((DifferenceKind::Conflict, resolution)));
        assert_eq!(get_xp_and_gold(&merged_roster), (expected_xp, 99));
    }
}

#[test]
fn identical_last_payment_is_pair() {
    let gm = open_fighter(&[build_coins(-10, ""), build_award(5, 0)], &[]);
    let player = open_fighter(&[build_coins(-10, "")], &[]);
    for (answer, expected_gold) in [(None, 90), (Some((DifferenceKind::Pair, Resolution::Both)), 80)] {
        assert_eq!(get_xp_and_gold(&merge_with_answer(&gm, &player, answer)), (5, expected_gold));
    }
}
