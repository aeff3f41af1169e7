//! Tests of the treasury: loot, hand-outs, sales, splits, deletions, merges and exports.

use sagewright::base::{Gold, Money, RecordId};
use sagewright::character::{Character, CharacterId, CharacterStatus, Gear};
use sagewright::format;
use sagewright::roster::{Edit, GameSession, GroupId, Loot, MergeChoices, Roster, Sale, SessionReward, SplitRequest};
use sagewright::rules::Rules;

use crate::support::assert_error_contains;
use crate::tables::import_roster;

const TABLE: &str = "name,class,level,STR,honour,max hp\nAnn,fighter,1,10,12,9\nBo,fighter,1,10,12,9\n\
    Cy,fighter,1,10,12,9\nDi,fighter,1,10,12,9\nEd,fighter,1,10,12,9";

/// Returns a company of five with no money or gear, in which Ed is a henchman.
pub fn create_company() -> Roster {
    let roster = import_roster(TABLE);
    let roster = roster.apply(Edit::set_company(roster.create_company("Boars", roster.party_ids()))).unwrap();
    modify_character(&roster, "Ed", |character| character.is_henchman = true)
}

fn get_id(roster: &Roster, name: &str) -> CharacterId {
    roster.find_by_name(name).unwrap().id
}

fn modify_character(roster: &Roster, name: &str, change: impl FnOnce(&mut Character) + Send + 'static) -> Roster {
    roster.apply(Edit::modify_character(get_id(roster, name), change)).unwrap()
}

fn parse_loot(input: &str) -> Loot {
    Loot::parse(input, &Rules::built_in()).unwrap()
}

fn add_loot(roster: &Roster, input: &str) -> Roster {
    roster.apply(roster.build_loot_edit(&roster.party_group(), parse_loot(input)).unwrap()).unwrap()
}

pub fn record_session(roster: &Roster, copper: i64, loot: &str) -> Roster {
    let reward = SessionReward::Treasure { total: Some(Money::new(copper)), excluded_ids: [].into() };
    let session =
        GameSession { rows: vec![reward.into()], loot: loot.into(), ..GameSession::new_next(roster, String::new()) };
    let result = roster.compute_session(&session, &roster.party_group()).unwrap();
    roster.apply(roster.build_session_edit(&result).unwrap()).unwrap()
}

fn get_first_item_id(roster: &Roster) -> RecordId {
    roster.compute_treasury(GroupId::PARTY).items[0].id
}

fn give_first_item(roster: &Roster, name: &str) -> Roster {
    let edit = roster.build_handout_edit(&roster.party_group(), get_id(roster, name), get_first_item_id(roster), 1);
    roster.apply(edit.unwrap()).unwrap()
}

fn split(roster: &Roster, sales: Vec<Sale>) -> Roster {
    let (group, coins) = (roster.party_group(), roster.compute_treasury(GroupId::PARTY).coins);
    let request = SplitRequest { sales, coins, recipient_ids: roster.collect_default_recipients(&group) };
    roster.apply(roster.build_split_edit(&group, &request).unwrap()).unwrap()
}

fn sell_first_item(roster: &Roster, count: u32, gold: i64) -> Roster {
    split(roster, vec![Sale { item_id: get_first_item_id(roster), count, price: Gold::new(gold).into() }])
}

fn delete_last_entry(roster: &Roster, name: &str) -> Roster {
    let character = roster.find_by_name(name).unwrap();
    let correction = roster.delete_entry(character.id, character.journal.stamps().last().unwrap().id).unwrap();
    roster.apply(correction.edit).unwrap()
}

fn merge(ours: &Roster, theirs: &Roster) -> Roster {
    ours.merge(std::slice::from_ref(theirs), &MergeChoices::default()).result().unwrap().clone()
}

fn list_purses(roster: &Roster) -> Vec<i64> {
    roster.views().map(|view| view.state.purse.get()).collect()
}

fn list_all_gear(roster: &Roster) -> Vec<String> {
    let list_gear = |character: &Character| -> Vec<String> {
        character.gear.iter().map(|row| format!("{}: {} {}", character.name, row.count, row.display_name())).collect()
    };
    roster.characters().iter().flat_map(|character| list_gear(character)).collect()
}

fn describe_treasury(roster: &Roster) -> String {
    roster.compute_treasury(GroupId::PARTY).format_summary()
}

#[test]
fn loot_parses_as_typed() {
    for (input, expected) in [
        ("3 gems 50 gp", "Gems ×3, 50 gp each"),
        ("3 gems, 50 gp each", "Gems ×3, 50 gp each"),
        ("three gems (50gp each)", "Gems ×3, 50 gp each"),
        ("3 gems worth 150 gp total", "Gems ×3, 50 gp each"),
        ("3 x 50 gp gems", "Gems ×3, 50 gp each"),
        ("2 100 gp pearls", "Pearls ×2, 100 gp each"),
        ("3 gold rings", "Gold rings ×3"),
        ("a gold and silver idol, worth 1,200 gp", "Gold and silver idol, 1,200 gp"),
        ("ring of protection +1", "Ring of Protection +1"),
        ("Ring of Protection +1 2,000 gp", "Ring of Protection +1, 2,000 gp"),
        ("Potion of Healing x2", "Potion of Healing ×2"),
        ("Potion of Healing × 2", "Potion of Healing ×2"),
        ("2 potions of healing and a +1 long sword", "Potion of Healing ×2 · Long sword +1"),
        ("1,000 gp, 5 sp; idol\n2 daggers,", "1,000 gp 5 sp in coins · Idol · Dagger ×2"),
        ("dagger, 100 gold coins", "100 gp in coins · Dagger"),
        ("200 gp and 3 gems 50 gp", "200 gp in coins · Gems ×3, 50 gp each"),
        ("  ", ""),
    ] {
        assert_eq!(parse_loot(input).format_summary(), expected, "{input}");
    }
}

#[test]
fn invalid_loot_names_the_cause() {
    for (input, expected) in [
        ("0 gems", "The count must be from 1"),
        ("3 gems 1 gp total", "1 gp does not divide by 3"),
        ("-5 gp", "must not be negative"),
        ("3 x 50 gp", "An item name is required"),
        (&"x".repeat(5_001), "maximum length"),
    ] {
        assert_error_contains(Loot::parse(input, &Rules::built_in()), expected);
    }
}

#[test]
fn sale_splits_with_half_share_for_henchman() {
    let roster = sell_first_item(&add_loot(&create_company(), "3 gems 300 gp"), 3, 900);
    assert_eq!(list_purses(&roster), [20_000, 20_000, 20_000, 20_000, 10_000]);
    assert_eq!(describe_treasury(&roster), "0 gp");
}

#[test]
fn split_excludes_dead_and_retired_and_retains_remainder() {
    let roster = modify_character(&create_company(), "Ann", |character| character.status = CharacterStatus::Dead);
    let roster = modify_character(&roster, "Bo", |character| character.status = CharacterStatus::Retired);
    let roster = split(&add_loot(&roster, "1 gp 3 cp"), Vec::new());
    assert_eq!(list_purses(&roster), [0, 0, 41, 41, 20]);
    assert_eq!(describe_treasury(&roster), "1 cp");
}

#[test]
fn session_deposits_loot_and_remainder() {
    assert_eq!(describe_treasury(&record_session(&create_company(), 10, "3 gems 50 gp")), "1 cp and 3 items");
}

#[test]
fn handout_moves_part_of_a_stack() {
    let roster = give_first_item(&add_loot(&create_company(), "Potion of Healing x3"), "Bo");
    assert_eq!(list_all_gear(&roster), ["Bo: 1 Potion of Healing"]);
    assert_eq!(describe_treasury(&roster), "2 items");
}

#[test]
fn each_wand_has_its_own_charges() {
    let items = add_loot(&create_company(), "Wand of Fear x2").compute_treasury(GroupId::PARTY).items;
    assert_eq!(items.iter().map(|item| (item.count, item.charges.is_some())).collect::<Vec<_>>(), [(1, true); 2]);
}

#[test]
fn deleted_share_returns_to_treasury() {
    let roster = give_first_item(&record_session(&create_company(), 90_000, "dagger"), "Bo");
    assert_eq!(describe_treasury(&delete_last_entry(&delete_last_entry(&roster, "Bo"), "Ed")), "100 gp and 1 item");
}

#[test]
fn deleted_record_takes_back_every_share() {
    let roster = split(&add_loot(&create_company(), "900 gp"), Vec::new());
    let [find_id, split_id] = [0, 1].map(|index| roster.treasury_records()[index].id);
    assert_error_contains(roster.delete_treasury_record(find_id), "Delete that split first");
    let roster = roster.apply(roster.delete_treasury_record(split_id).unwrap().edit).unwrap();
    assert_eq!((list_purses(&roster), describe_treasury(&roster)), (vec![0; 5], "900 gp".to_owned()));
}

#[test]
fn deleted_character_leaves_with_their_share() {
    let roster = record_session(&create_company(), 90_000, "");
    assert_eq!(describe_treasury(&roster.apply(Edit::Remove([get_id(&roster, "Ed")].into())).unwrap()), "0 gp");
}

#[test]
fn session_recorded_in_both_copies_counts_once() {
    let base = create_company();
    let merged =
        merge(&record_session(&base, 90_001, "3 gems 50 gp"), &record_session(&base, 90_001, "3 gems 50 gp, idol"));
    assert_eq!(list_purses(&merged), [20_000, 20_000, 20_000, 20_000, 10_000]);
    assert_eq!(describe_treasury(&merged), "1 cp and 4 items");
}

#[test]
fn item_given_in_both_copies_has_one_owner() {
    let base = add_loot(&create_company(), "Ring of Protection +1");
    let (ours, theirs) = (give_first_item(&base, "Ann"), give_first_item(&base, "Bo"));
    assert_eq!(list_all_gear(&merge(&ours, &theirs)).len(), 1);
    assert_eq!(list_all_gear(&merge(&ours, &theirs)), list_all_gear(&merge(&theirs, &ours)));
}

#[test]
fn item_given_twice_and_passed_on_is_reported_as_overdraft() {
    let base = add_loot(&create_company(), "dagger");
    let [ours, theirs] = [("Ann", "Cy"), ("Bo", "Di")].map(|(giver, recipient)| {
        let roster = give_first_item(&base, giver);
        let item_id = roster.find_by_name(giver).unwrap().gear[0].id;
        roster
            .apply(roster.build_gift_edit(get_id(&roster, giver), get_id(&roster, recipient), item_id, 1).unwrap())
            .unwrap()
    });
    let overdrawn_items = merge(&ours, &theirs).compute_treasury(GroupId::PARTY).overdrawn_items;
    assert_eq!(overdrawn_items.iter().map(Gear::format_summary).collect::<Vec<_>>(), ["Dagger"]);
}

#[test]
fn treasury_follows_renamed_group_and_passes_to_party() {
    let roster = create_company();
    let ids = [get_id(&roster, "Ann"), get_id(&roster, "Bo")].into();
    let roster = roster.apply(Edit::set_group(&ids, "Scouts").unwrap()).unwrap();
    let roster = roster
        .apply(roster.build_loot_edit(&roster.find_group("Scouts").unwrap(), parse_loot("7 gp")).unwrap())
        .unwrap();
    let renamed_roster = roster.apply(Edit::set_group(&ids, "Rangers").unwrap()).unwrap();
    for roster in [&renamed_roster, &merge(&roster, &renamed_roster), &merge(&renamed_roster, &roster)] {
        assert_eq!(roster.compute_treasury(GroupId::from_name("Rangers").unwrap()).format_summary(), "7 gp");
    }
    assert_eq!(describe_treasury(&renamed_roster.apply(Edit::Remove(ids)).unwrap()), "7 gp");
}

#[test]
fn treasury_round_trips_through_a_file() {
    let roster = give_first_item(&record_session(&create_company(), 10, "Wand of Fear, 3 gems 50 gp"), "Bo");
    assert_eq!(format::from_bytes(&format::to_bytes(&roster).unwrap()).unwrap(), roster);
}

#[test]
fn player_file_omits_treasury_and_merges_back_unchanged() {
    let roster = record_session(&create_company(), 90_000, "Cursed idol");
    let output_directory = tempfile::tempdir().unwrap();
    let report = sagewright::export::write_player_files(
        &roster,
        &roster.party_group(),
        output_directory.path(),
        &sagewright::base::Progress::default(),
    );
    let file_text = std::fs::read_to_string(&report.unwrap().files[0]).unwrap();
    assert!(!file_text.contains("idol"));
    let merged = merge(&roster, &format::from_text(&file_text).unwrap());
    assert_eq!((list_purses(&merged), merged.treasury_records()), (list_purses(&roster), roster.treasury_records()));
}

#[test]
fn share_outranks_players_own_entry_of_same_amount() {
    let base = add_loot(&create_company(), "900 gp");
    let id = get_id(&base, "Ann");
    let entry = base.view(base.get(id).unwrap()).build_coins_entry(Gold::new(200).into(), "").unwrap();
    let player_copy = base.apply(Edit::append_entry(id, entry)).unwrap().extract_subset(&[id].into());
    let merged = merge(&split(&base, Vec::new()), &player_copy);
    assert_eq!((list_purses(&merged)[0], describe_treasury(&merged)), (20_000, "0 gp".to_owned()));
}

#[test]
fn coins_split_differently_in_both_copies_are_paid_once() {
    let base = add_loot(&create_company(), "900 gp");
    let retired_base = modify_character(&base, "Ann", |character| character.status = CharacterStatus::Retired);
    let merged = merge(&split(&base, Vec::new()), &split(&retired_base, Vec::new()));
    let treasury = merged.compute_treasury(GroupId::PARTY);
    assert_eq!(treasury.describe_overdraft(), None);
    assert_eq!(list_purses(&merged).iter().sum::<i64>() + treasury.coins.get(), 90_000);
}

#[test]
fn each_unit_has_the_typed_charges() {
    let items = add_loot(&create_company(), "2 glowstones (5 charges)").compute_treasury(GroupId::PARTY).items;
    assert_eq!(items.iter().map(|item| (item.count, item.charges)).collect::<Vec<_>>(), [(1, Some(5)); 2]);
}

fn extract_player_file(roster: &Roster, name: &str) -> Roster {
    roster.extract_subset(&[get_id(roster, name)].into())
}

#[test]
fn unrecorded_handout_in_player_file_leaves_treasury() {
    let base = add_loot(&create_company(), "Potion of Healing");
    let merged = merge(&base, &extract_player_file(&give_first_item(&base, "Ann"), "Ann"));
    assert_eq!(list_all_gear(&merged), ["Ann: 1 Potion of Healing"]);
    assert_eq!(describe_treasury(&merged), "0 gp");
}

#[test]
fn unrecorded_handout_of_item_given_to_another_is_reverted() {
    let base = add_loot(&create_company(), "Potion of Healing");
    let player_file = extract_player_file(&give_first_item(&base, "Ann"), "Ann");
    let merged = merge(&give_first_item(&base, "Bo"), &player_file);
    assert_eq!(list_all_gear(&merged), ["Bo: 1 Potion of Healing"]);
    assert_eq!(merge(&merged, &player_file), merged);
}

#[test]
fn unrecorded_split_is_paid_as_each_player_file_arrives() {
    let base = add_loot(&create_company(), "900 gp");
    let other_copy = split(&base, Vec::new());
    let merged = merge(&base, &extract_player_file(&other_copy, "Ed"));
    assert_eq!(describe_treasury(&merged), "800 gp");
    let merged = merge(&merged, &extract_player_file(&other_copy, "Ann"));
    assert_eq!(describe_treasury(&merged), "600 gp");
    assert_eq!(describe_treasury(&merge(&merged, &other_copy)), "0 gp");
}

#[test]
fn character_from_another_campaign_takes_nothing_from_treasury() {
    let other_campaign = give_first_item(&add_loot(&create_company(), "Potion of Healing"), "Ann");
    let ours = create_company();
    let ours = add_loot(&ours.extract_subset(&[get_id(&ours, "Bo")].into()), "Potion of Healing");
    let guest_file = extract_player_file(&other_campaign, "Ann");
    let merged = merge(&merge(&ours, &guest_file), &guest_file);
    assert_eq!(list_all_gear(&merged), ["Ann: 1 Potion of Healing"]);
    assert_eq!(merged.compute_treasury(GroupId::PARTY), ours.compute_treasury(GroupId::PARTY));
}

#[test]
fn unrecorded_split_of_coins_paid_to_another_is_reverted() {
    let base = add_loot(&create_company(), "900 gp");
    let player_file = extract_player_file(&split(&base, Vec::new()), "Ann");
    let request =
        SplitRequest { sales: Vec::new(), coins: Gold::new(900).into(), recipient_ids: [get_id(&base, "Bo")].into() };
    let ours = base.apply(base.build_split_edit(&base.party_group(), &request).unwrap()).unwrap();
    assert_eq!(list_purses(&merge(&ours, &player_file)), list_purses(&ours));
}
