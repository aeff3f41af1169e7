//! Tests of merging a player's returned copy with the GM's.

use sagewright::base::{HitPoints, Honour, Money, PaperSize, RecordTime, Result, Xp};
use sagewright::character::entry::SessionLabel;
use sagewright::character::{Character, CharacterView, Entry, EntryEdit};
use sagewright::dice::{RollKind, SeededRng};
use sagewright::export::{ExportRequest, Scope};
use sagewright::format;
use sagewright::roster::{
    CharacterChoice, DifferenceKind, Document, Edit, Merge, MergeChoices, MergeStatus, Resolution, Roster, UndoGroup,
};
use sagewright::rules::AlignmentDirection;

use crate::alignment::record_acts;
use crate::inventory::{buy_item, create_shopper, list_gear, sell_item};
use crate::support::*;

fn clone_pair(player: CharacterFixture) -> (CharacterFixture, CharacterFixture) {
    (player.clone(), player)
}

pub fn preview_merge(ours: &Roster, theirs: &Roster) -> Merge {
    ours.merge(std::slice::from_ref(theirs), &MergeChoices::default())
}

pub fn list_statuses(ours: &Roster, theirs: &Roster) -> Vec<MergeStatus> {
    preview_merge(ours, theirs).sources[0].characters.iter().map(|report| report.status).collect()
}

pub fn list_kinds(ours: &Roster, theirs: &Roster) -> Vec<DifferenceKind> {
    let source = &preview_merge(ours, theirs).sources[0];
    let differences = source.characters.iter().flat_map(|report| &report.differences).chain(&source.company);
    differences.map(|difference| difference.kind).collect()
}

/// Merges `theirs` into `ours`, applying `answer` to every difference of its kind. Asserts that repeating the merge
/// produces no prompts or changes.
#[track_caller]
pub fn merge_with_answer(ours: &Roster, theirs: &Roster, answer: Option<(DifferenceKind, Resolution)>) -> Roster {
    let source = &preview_merge(ours, theirs).sources[0];
    let differences = source.characters.iter().flat_map(|report| &report.differences).chain(&source.company);
    let resolutions = differences.filter_map(|difference| {
        answer.filter(|(kind, _)| *kind == difference.kind).map(|(_, resolution)| (difference.id, resolution))
    });
    let choices = MergeChoices { resolutions: resolutions.collect(), ..MergeChoices::default() };
    let merged_roster = ours.apply(ours.merge(std::slice::from_ref(theirs), &choices).to_edit().unwrap()).unwrap();
    let reopened_roster = format::from_bytes(&format::to_bytes(&merged_roster).unwrap()).unwrap();
    assert_eq!(list_kinds(&reopened_roster, theirs), [], "the repeated merge has differences");
    assert!(!preview_merge(&reopened_roster, theirs).has_changes(), "the repeated merge changes the roster");
    reopened_roster
}

impl CharacterFixture {
    #[track_caller]
    fn merge_from(&mut self, theirs: &Self) {
        self.0 = merge_with_answer(&self.0, &theirs.0, None);
    }

    #[track_caller]
    fn merge_and_answer(&mut self, theirs: &Self, kind: DifferenceKind, resolution: Resolution) {
        self.0 = merge_with_answer(&self.0, &theirs.0, Some((kind, resolution)));
    }

    fn record_on_day(&mut self, day: i64, build_entry: impl FnOnce(&CharacterView<'_>) -> Result<Entry>) {
        let edit = Edit::append_entry(self.character().id, build_entry(&self.view()).unwrap());
        self.apply_edit(edit.with_time(RecordTime::from_milliseconds(day * 86_400_000)));
    }

    fn award_on_day(&mut self, day: i64, xp: i64, session_number: Option<u32>) {
        self.record_on_day(day, |view| {
            let entry = Entry::Award(view.build_award("", Xp::new(xp))?);
            Ok(match session_number {
                Some(number) => entry.with_session(&build_session_label(number)),
                None => entry,
            })
        });
    }

    fn level_up_on_day(&mut self, day: i64) {
        let mut levelled_fixture = self.clone();
        levelled_fixture.grant_level(&mut SeededRng::from_seed(day as u64));
        self.record_on_day(day, |_| Ok(levelled_fixture.character().journal.entries().last().unwrap().clone()));
    }

    fn edit_last_amount(&mut self, amount: i64) {
        let change = EntryEdit { amount: Some(amount), reason: None };
        self.apply_edit(self.0.edit_entry(self.character().id, self.get_entry_id_from_end(0), &change).unwrap().edit);
    }

    fn change_company_honour(&mut self, amount: i64, reason: &str) {
        let mut company = self.0.company().unwrap().clone();
        company.change_honour(Honour::new(amount), reason, None).unwrap();
        self.apply_edit(Edit::set_company(company));
    }
}

fn build_session_label(number: u32) -> SessionLabel {
    SessionLabel { number, title: String::new(), date: String::new(), unknown_fields: [].into() }
}

fn create_fighters() -> (CharacterFixture, CharacterFixture) {
    clone_pair(CharacterFixture::new("fighter", 1))
}

/// Returns a company of two with honour 12, whose first member is the character under test.
fn create_company() -> CharacterFixture {
    let mut gm = CharacterFixture::new("fighter", 1);
    gm.apply_edit(Edit::Insert(vec![CharacterFixture::new("thief", 1).character().clone()]));
    gm.apply_edit(Edit::set_company(gm.0.create_company("Boars", gm.0.party_ids())));
    gm
}

/// Returns the first character as exported without notes.
fn export_for_player(gm: &CharacterFixture) -> CharacterFixture {
    let mut request = ExportRequest::for_sheets(Scope::from_id(gm.character().id), PaperSize::A4);
    request.options.should_include_notes = false;
    CharacterFixture((*request.build_job(&gm.0).roster).clone())
}

#[test]
fn one_sided_changes_need_no_prompt() {
    let mut original_fixture = CharacterFixture::new("thief", 2);
    original_fixture
        .update_character(|character| (character.manner, character.tags) = ("Hums".into(), vec!["old".into()]));
    let (mut gm, mut player) = clone_pair(original_fixture);
    gm.update_character(|character| (character.name, character.wounds) = ("Anne".into(), HitPoints::new(2)));
    gm.update_character(|character| character.tags.push("guild".into()));
    player.update_character(|character| (character.manner, character.tags) = (String::new(), Vec::new()));
    gm.merge_from(&player);
    let Character { name, wounds, manner, tags, .. } = gm.character();
    assert_eq!((&**name, wounds.get(), &**manner, tags.join(" ")), ("Anne", 2, "", "guild".into()));
}

#[test]
fn field_reverted_to_earlier_value_is_newer() {
    let (mut gm, mut player) = create_fighters();
    player.update_character(|character| character.wounds = HitPoints::new(3));
    gm.merge_from(&player);
    player.update_character(|character| character.wounds = HitPoints::ZERO);
    gm.merge_from(&player);
    assert_eq!(gm.character().wounds, HitPoints::ZERO);
}

#[test]
fn field_changed_on_both_sides_is_conflict() {
    let (mut gm, mut player) = create_fighters();
    gm.update_character(|character| character.name = "Anne".into());
    player.update_character(|character| character.name = "Annie".into());
    assert_error_contains(preview_merge(&gm.0, &player.0).result(), "Choose which version to keep: Name");
}

#[test]
fn conflict_resolution_propagates_without_prompt() {
    let (mut gm, mut player) = create_fighters();
    gm.update_character(|character| character.name = "Anne".into());
    player.update_character(|character| character.name = "Annie".into());
    gm.merge_and_answer(&player, DifferenceKind::Conflict, Resolution::Ours);
    player.merge_from(&gm);
    assert_eq!(player.character(), gm.character());
}

#[test]
fn divergent_notes_can_both_be_kept() {
    let (mut gm, mut player) = create_fighters();
    gm.update_character(|character| character.notes = "Shared\nMine".into());
    player.update_character(|character| character.notes = "Shared\nTheirs".into());
    gm.merge_and_answer(&player, DifferenceKind::Overlap, Resolution::Both);
    assert_eq!(gm.character().notes, "Shared\nMine\n\nTheirs");
}

#[test]
fn unknown_key_is_merged() {
    let (mut gm, mut player) = create_fighters();
    player.update_character(|character| character.unknown_fields = [("familiar".to_owned(), "Toad".into())].into());
    gm.merge_from(&player);
    assert_eq!(gm.character(), player.character());
}

#[test]
fn typing_in_one_field_leaves_one_hash() {
    let fighter = CharacterFixture::new("fighter", 1);
    let (id, mut document) = (fighter.character().id, Document::from_saved(fighter.0));
    for ch in "abc".chars() {
        document
            .apply_edit("", Edit::modify_character(id, move |character| character.name.push(ch)), Some(UndoGroup(1)))
            .unwrap();
    }
    assert_eq!(document.roster().characters()[0].ancestry.replaced["name"].len(), 1);
}

#[test]
fn omitted_notes_are_not_deletions_and_leave_no_ancestry() {
    let mut gm = create_company();
    for secret in ["Cursed", "The traitor"] {
        gm.update_character(move |character| (character.gm_notes, character.notes) = (secret.into(), secret.into()));
    }
    let player = export_for_player(&gm);
    assert!(player.character().ancestry.replaced.is_empty());
    assert!(!preview_merge(&gm.0, &player.0).has_changes());
}

#[test]
fn award_recorded_by_both_counts_once_and_keeps_session() {
    let (mut gm, mut player) = create_fighters();
    player.award_on_day(1, 104, None);
    gm.award_on_day(2, 104, Some(1));
    assert_eq!(list_kinds(&gm.0, &player.0), [DifferenceKind::Pair]);
    player.merge_from(&gm);
    assert_eq!((player.state().xp.get(), player.state().latest_session), (104, Some(1)));
}

#[test]
fn pair_can_be_kept_twice() {
    let (mut gm, mut player) = clone_pair(create_shopper());
    gm.record_on_day(1, |view| view.build_coins_entry(Money::new(-1_000), ""));
    player.record_on_day(2, |view| view.build_coins_entry(Money::new(-1_000), ""));
    gm.merge_and_answer(&player, DifferenceKind::Pair, Resolution::Both);
    assert_eq!(gm.state().purse.get(), 8_000);
}

#[test]
fn entry_belongs_to_at_most_one_pair() {
    let (mut gm, mut player) = create_fighters();
    gm.award_on_day(1, 100, Some(1));
    player.award_on_day(1, 100, None);
    gm.merge_from(&player);
    player.award_on_day(8, 100, None);
    gm.merge_from(&player);
    assert_eq!(gm.state().xp.get(), 200);
}

#[test]
fn different_sessions_are_never_paired() {
    let (mut gm, mut player) = create_fighters();
    gm.award_on_day(1, 100, Some(1));
    player.award_on_day(8, 100, Some(2));
    gm.merge_from(&player);
    assert_eq!(gm.state().xp.get(), 200);
}

#[test]
fn rejected_entry_is_not_offered_again_and_is_removed_from_other_copy() {
    let (mut gm, mut player) = create_fighters();
    player.add_gold(500);
    gm.merge_and_answer(&player, DifferenceKind::Incoming, Resolution::Ours);
    player.merge_from(&gm);
    assert_eq!([gm.state().purse, player.state().purse], [Money::ZERO; 2]);
}

#[test]
fn deleted_entry_stays_deleted() {
    let (mut gm, player) = clone_pair(create_shopper());
    gm.delete_entry(gm.get_entry_id_from_end(0));
    assert!(!preview_merge(&gm.0, &player.0).has_changes());
}

#[test]
fn rejected_deletion_restores_entry_in_other_copy() {
    let (mut gm, mut player) = clone_pair(create_shopper());
    player.delete_entry(player.get_entry_id_from_end(0));
    gm.merge_and_answer(&player, DifferenceKind::Removed, Resolution::Ours);
    player.merge_from(&gm);
    assert_eq!(player.state().purse.get(), 10_000);
}

#[test]
fn entry_restored_twice_gets_distinct_ids() {
    let (mut gm, mut player) = clone_pair(create_shopper());
    let mut assistant = gm.clone();
    player.delete_entry(player.get_entry_id_from_end(0));
    gm.merge_and_answer(&player, DifferenceKind::Removed, Resolution::Ours);
    let removal = &preview_merge(&assistant.0, &gm.0).sources[0].characters[0].differences[0];
    let choices = MergeChoices { resolutions: [(removal.id, Resolution::Ours)].into(), ..MergeChoices::default() };
    assistant.apply_edit(assistant.0.merge(&[gm.0], &choices).to_edit().unwrap());
    assert_ne!(assistant.get_entry_id_from_end(0), assistant.get_entry_id_from_end(1));
}

#[test]
fn edited_entry_replaces_original() {
    let (mut gm, mut player) = clone_pair(create_shopper());
    gm.edit_last_amount(2_000);
    player.merge_from(&gm);
    assert_eq!(player.state().purse.get(), 2_000);
}

#[test]
fn entry_edited_on_both_sides_is_conflict() {
    let (mut gm, mut player) = clone_pair(create_shopper());
    gm.edit_last_amount(2_000);
    player.edit_last_amount(3_000);
    gm.merge_and_answer(&player, DifferenceKind::Conflict, Resolution::Theirs);
    assert_eq!(gm.state().purse.get(), 3_000);
}

#[test]
fn entry_edited_locally_and_deleted_remotely_is_conflict() {
    let (mut gm, mut player) = clone_pair(create_shopper());
    gm.edit_last_amount(2_000);
    player.delete_entry(player.get_entry_id_from_end(0));
    assert_eq!(list_kinds(&gm.0, &player.0), [DifferenceKind::Conflict]);
    gm.merge_and_answer(&player, DifferenceKind::Conflict, Resolution::Ours);
    assert_eq!(gm.state().purse.get(), 2_000);
}

#[test]
fn sale_removes_items_and_adds_coins() {
    let mut original_fixture = create_shopper();
    buy_item(&mut original_fixture, "Tent", 1, 10);
    buy_item(&mut original_fixture, "Dagger", 3, 6);
    let (mut gm, mut player) = clone_pair(original_fixture);
    sell_item(&mut player, "Tent", 1, 5);
    sell_item(&mut player, "Dagger", 1, 1);
    buy_item(&mut gm, "Dagger", 2, 4);
    gm.merge_from(&player);
    assert_eq!((list_gear(gm.character()), gm.state().purse.get()), (vec!["Dagger ×4".into()], 8_600));
}

#[test]
fn item_sold_on_both_sides_is_paid_for_once() {
    let mut original_fixture = create_shopper();
    buy_item(&mut original_fixture, "Tent", 1, 10);
    let (mut gm, mut player) = clone_pair(original_fixture);
    gm.add_gold(1);
    sell_item(&mut gm, "Tent", 1, 7);
    sell_item(&mut player, "Tent", 1, 5);
    gm.merge_from(&player);
    assert_eq!(gm.state().purse.get(), 9_600);
}

#[test]
fn level_gained_earlier_unfreezes_later_award() {
    let (mut gm, _) = create_fighters();
    gm.award_on_day(1, 2_001, Some(1));
    let mut player = gm.clone();
    player.level_up_on_day(4);
    gm.award_on_day(8, 500, Some(2));
    gm.merge_from(&player);
    assert_eq!(gm.state().xp.get(), 2_501);
}

#[test]
fn xp_lost_to_freeze_is_reported() {
    let (mut gm, mut player) = create_fighters();
    gm.award_on_day(1, 1_500, None);
    player.award_on_day(2, 1_000, None);
    assert_eq!(preview_merge(&gm.0, &player.0).sources[0].characters[0].xp_lost.get(), 499);
}

#[test]
fn concurrent_level_ups_conflict_and_either_can_win() {
    let (mut gm, _) = create_fighters();
    gm.award_on_day(1, 2_001, None);
    let mut player = gm.clone();
    gm.level_up_on_day(2);
    gm.award_on_day(3, 50, None);
    player.level_up_on_day(4);
    for (resolution, source) in [(Resolution::Ours, &gm), (Resolution::Theirs, &player)] {
        let mut merged_fixture = gm.clone();
        merged_fixture.merge_and_answer(&player, DifferenceKind::Conflict, resolution);
        assert_eq!(
            (merged_fixture.state().xp.get(), &merged_fixture.state().studies),
            (2_051, &source.state().studies)
        );
    }
}

#[test]
fn corrected_roll_merges_and_retains_later_levels() {
    let (mut gm, mut player) = clone_pair(CharacterFixture::new("fighter", 2));
    gm.grant_level(&mut SeededRng::from_seed(1));
    let mut fixed_dice =
        stub_dice(|roll| (roll.kind == RollKind::HitPoints && roll.level == make_level(2)).then_some(10));
    let (initial_hit_points, journal) =
        (player.state().hit_points, player.view().correct_journal(&player.state().choices, &mut fixed_dice).unwrap());
    player.update_character(|character| character.journal = journal);
    let expected = gm.state().hit_points + player.state().hit_points - initial_hit_points;
    gm.merge_from(&player);
    assert_eq!((gm.state().level, gm.state().hit_points), (make_level(3), expected));
}

#[test]
fn level_that_depends_on_reverted_level_is_conflict() {
    let (mut gm, _) = create_fighters();
    gm.level_up_on_day(1);
    let mut player = gm.clone();
    gm.delete_entry(gm.get_entry_id_from_end(0));
    player.level_up_on_day(2);
    for (resolution, expected_level) in [(Resolution::Ours, 1), (Resolution::Theirs, 3)] {
        let mut merged_fixture = gm.clone();
        merged_fixture.merge_and_answer(&player, DifferenceKind::Conflict, resolution);
        assert_eq!(merged_fixture.state().level.get(), expected_level);
    }
}

#[test]
fn acts_from_both_copies_share_one_tally() {
    let (mut gm, mut player) = clone_pair(CharacterFixture::new("cleric", 2));
    record_acts(&mut gm, AlignmentDirection::Evil, 3);
    for reason in ["Theft", "Arson"] {
        player.record_entry(|view| view.build_act(AlignmentDirection::Evil, reason, None).map(Entry::Act));
    }
    gm.merge_and_answer(&player, DifferenceKind::Pair, Resolution::Both);
    assert_eq!((gm.state().alignment.code(), gm.state().level), ("LN".into(), make_level(1)));
}

#[test]
fn multiple_copies_merge_in_one_operation() {
    let (gm, mut first) = create_fighters();
    let mut second = gm.clone();
    first.add_gold(1);
    second.add_gold(2);
    let merge = gm.0.merge(&[first.0, second.0], &MergeChoices::default());
    assert_eq!(merge.result().unwrap().characters()[0].state().purse.get(), 300);
}

#[test]
fn company_honour_propagates_to_player() {
    let mut gm = create_company();
    let mut player = export_for_player(&gm);
    gm.change_company_honour(5, "Held the ford");
    player.merge_from(&export_for_player(&gm));
    assert_eq!(player.0.company().unwrap().honour.get(), 17);
}

#[test]
fn older_partial_company_changes_nothing() {
    let mut gm = create_company();
    let player = export_for_player(&gm);
    gm.change_company_honour(5, "Held the ford");
    assert!(!preview_merge(&gm.0, &player.0).has_changes());
}

#[test]
fn company_honour_changes_from_both_sides_are_summed() {
    let (mut gm, mut assistant) = clone_pair(create_company());
    gm.change_company_honour(5, "Held the ford");
    assistant.change_company_honour(-2, "Fled");
    gm.merge_from(&assistant);
    assert_eq!(gm.0.company().unwrap().honour.get(), 15);
}

#[test]
fn session_record_and_later_notes_are_merged() {
    let (mut gm, mut assistant) = clone_pair(create_company());
    for notes in ["The ford", "The ford, held"] {
        let record = serde_json::json!({ "game": { "number": 1 }, "notes": notes });
        gm.apply_edit(Edit::SetSessions(vec![serde_json::from_value(record).unwrap()]));
        assistant.merge_from(&gm);
        assert_eq!(assistant.0.sessions(), gm.0.sessions());
    }
}

#[test]
fn deleted_character_is_restored_only_on_request() {
    let (mut gm, backup) = clone_pair(create_company());
    let id = gm.character().id;
    gm.apply_edit(Edit::Remove([id].into()));
    assert!(!preview_merge(&gm.0, &backup.0).has_changes());
    let choices = MergeChoices { characters: [(id, CharacterChoice::Include)].into(), ..MergeChoices::default() };
    assert!(gm.0.merge(&[backup.0], &choices).result().unwrap().get(id).is_some());
}

#[test]
fn adding_duplicate_id_does_not_replace_character() {
    let mut gm = CharacterFixture::new("fighter", 1);
    let duplicate: Character = gm.character().clone();
    gm.update_character(|character| character.name = "Renamed".into());
    gm.apply_edit(Edit::Insert(vec![duplicate]));
    assert_eq!(gm.0.characters().iter().map(|character| &*character.name).collect::<Vec<_>>(), ["Renamed", "Ann"]);
    assert_ne!(gm.0.characters()[0].id, gm.0.characters()[1].id);
}
