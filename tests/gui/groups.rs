//! GUI tests of groups, the session grid, awards and merging returned files.

use egui::Key;
use sagewright::app::{Command, Route, Tab};
use sagewright::base::Xp;
use sagewright::character::Entry;
use sagewright::format;
use sagewright::roster::{Edit, GroupId};

use crate::driver::Driver;

#[test]
fn session_is_previewed_and_recorded_as_one_undo_step() {
    let mut app = Driver::with_sample_party();
    let original_roster = app.harness.state().roster().clone();
    let olivia = app.get_state("Olivia").clone();
    app.navigate_to(Route::Company)
        .fill_field("Session title", "The barrow")
        .fill_field("Creature defeated to share", "8*65");
    app.click("Most valuable player for Olivia")
        .fill_field("Treasure to share", "100.03")
        .fill_field("Honour for Olivia", "-1");
    app.assert_has_text("Olivia: +693 XP")
        .assert_has_text("To the treasury: 3 cp in coins")
        .assert_has_text("to the freeze, and must train");
    app.run_command(Command::Quit).assert_has_text("not yet recorded").click("Cancel");
    let updated_state = app.click("Record session").get_state("Olivia");
    let deltas = (
        (updated_state.xp - olivia.xp).get(),
        (updated_state.purse - olivia.purse).get(),
        (updated_state.honour - olivia.honour).get(),
    );
    assert_eq!(deltas, (143 + 550, 2_500, -1));
    assert!(!app.is_enabled("Record session"));
    app.open_character("Olivia", Tab::Journal)
        .assert_has_text("The barrow")
        .assert_has_text("Creature defeated (8 × 65)");
    assert_eq!(app.run_command(Command::Undo).harness.state().roster(), &original_roster);
    // Undo restores the grid's input for editing, and redo clears it again.
    app.navigate_to(Route::Company).assert_has_text("Olivia: +693 XP");
    assert!(!app.run_command(Command::Redo).is_enabled("Record session"));
}

#[test]
fn invalid_input_blocks_session_recording() {
    let mut app = Driver::with_sample_party();
    app.navigate_to(Route::Company).fill_field("Treasure to share", "50").fill_field("Honour for Olivia", "2x");
    assert!(!app.is_enabled("Record session"));
}

#[test]
fn only_sheets_changed_since_last_print_are_offered() {
    let mut app = Driver::with_sample_party();
    let pdf_path = app.resolve_path("sheets.pdf");
    app.navigate_to(Route::Company)
        .assert_has_text("Print changed sheets (4)")
        .press_shortcut(Key::E)
        .pick_file(&pdf_path);
    assert!(!app.is_enabled("Print changed sheets (0)"));
    app.fill_field("Damage to Olivia", "3").press_key(Key::Enter).assert_has_text("Changed since printed");
    assert_eq!(app.find_character("Olivia").wounds.get(), 3);
    app.click("Print changed sheets (1)").assert_has_text("changed sheets (1)");
    app.navigate_to(Route::Company)
        .fill_field("Damage to Olivia", "-30")
        .press_key(Key::Enter)
        .assert_has_text("Print changed sheets (0)");
}

#[test]
fn group_is_created_renamed_and_deleted() {
    let mut app = Driver::with_sample_party();
    app.navigate_to(Route::Roster).click_all(&["Select Olivia", "Select Tusker", "Group…"]);
    app.fill_field("Name of the group", "Scouts").click("Put in the group").assert_has_text("Scouts: 2 members");
    app.click("Members").fill_field("Role of Olivia", "Lookout");
    app.click_all(&["More", "Rename the group…"])
        .fill_field("Name of the group", "Spies")
        .click("Rename")
        .assert_has_text("Spies: 2 members");
    assert_eq!((&*app.find_character("Olivia").role, &*app.find_character("Tusker").group), ("Lookout", "Spies"));
    app.click("Who knows what").assert_has_text("in Forgery");
    app.click_all(&["More", "Delete the group…"])
        .assert_has_text("Among them are player characters")
        .click("Delete them");
    assert_eq!(app.character_count(), 2);
    app.run_command(Command::Undo)
        .navigate_to(Route::Group(GroupId::from_name("spies").unwrap()))
        .assert_has_text("Spies: 2 members");
}

#[test]
fn company_honour_change_records_reason() {
    let mut app = Driver::with_sample_party();
    app.navigate_to(Route::Company).click("Company").fill_field("Change in the company’s honour", "2");
    app.fill_field("Reason for the change", "Held the bridge").click("Record").assert_has_text("Held the bridge: +2");
    for _ in 0..10 {
        app.fill_field("Change in the company’s honour", "1").click("Record");
    }
    app.assert_has_text("Before these: +21").click("Earlier changes").assert_has_text("Held the bridge: +2");
}

#[test]
fn award_form_keeps_amount_and_focus_and_accepts_penalty() {
    let mut app = Driver::with_sample_party();
    let initial_xp = app.get_state("Olivia").xp;
    app.open_character("Olivia", Tab::Journal)
        .run_command(Command::AwardXp)
        .press_key(Key::Enter)
        .type_text("50")
        .assert_has_text("Will gain 55 XP");
    app.press_key(Key::Tab)
        .type_text("good idea")
        .assert_has_text("10 to 100 XP")
        .assert_has_text("Will gain 55 XP")
        .press_key(Key::Escape);
    app.run_command(Command::AwardXp).type_text("-100").assert_has_text("Will lose 100 XP").press_key(Key::Enter);
    assert_eq!((initial_xp - app.get_state("Olivia").xp).get(), 100);
}

#[test]
fn returned_file_lists_changes_prompts_on_conflict_and_merges_once() {
    let mut app = Driver::with_sample_party();
    let (roster, olivia) = (app.harness.state().roster().clone(), app.find_character("Olivia").clone());
    let award = Entry::Award(roster.view(&olivia).build_award("A letter home", Xp::new(100)).unwrap());
    let edits = vec![
        Edit::append_entry(olivia.id, award),
        Edit::modify_character(olivia.id, |character| character.name = "Livia".into()),
    ];
    let file = app.resolve_path("olivia.json");
    let theirs = roster.apply(Edit::Batch(edits)).unwrap().extract_subset(&[olivia.id].into());
    std::fs::write(&file, format::to_bytes(&theirs).unwrap()).unwrap();

    app.navigate_to(Route::Company).fill_field("Honour for Olivia", "4").click("Record session");
    app.open_character("Olivia", Tab::Details).fill_field("Name", "Ollie");
    app.run_command(Command::AddFiles)
        .pick_file(&file)
        .assert_has_text("A letter home")
        .assert_has_text("Choose which version to keep: Name");
    let merged_state = app.click_all(&["Take theirs: Name", "Merge into the roster"]).get_state("Livia");
    assert_eq!(
        ((merged_state.xp - olivia.state().xp).get(), (merged_state.honour - olivia.state().honour).get()),
        (110, 4)
    );
    app.run_command(Command::AddFiles).pick_file(&file).assert_has_text("Nothing would change");
}

#[test]
fn sidebar_follows_roster_table_sort() {
    let mut app = Driver::with_sample_party();
    let mut expected_names: Vec<String> =
        app.harness.state().roster().characters().iter().map(|character| character.name.clone()).collect();
    expected_names.sort_by(|first, second| second.cmp(first));
    app.navigate_to(Route::Roster).click("Sort by Name").click("Sort by Name").navigate_to(Route::HouseRules);
    let labels = app.accessible_names();
    let listed_names: Vec<&str> = labels
        .iter()
        .filter_map(|label| Some(label.split_once(", ")?.0))
        .filter(|name| expected_names.iter().any(|expected_name| expected_name == name))
        .collect();
    assert_eq!(listed_names, expected_names);
}
