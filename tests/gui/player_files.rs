//! Send to players, and opening the file that it writes.

use std::path::PathBuf;

use sagewright::app::{Command, Route};

use crate::driver::Driver;

/// Runs Send to players in the GM's window, and returns the path of Olivia's file for `session_number`.
fn send_to_players(gm: &mut Driver, session_number: u32) -> PathBuf {
    let directory = gm.resolve_path("");
    gm.navigate_to(Route::Company).click("Send to players…").pick_file(&directory).assert_has_text("4 files");
    directory.join(format!("Olivia, session {session_number}.sagewright"))
}

fn record_session(gm: &mut Driver, number: &str) {
    gm.navigate_to(Route::Company).fill_field("Session number", number).fill_field("Treasure to share", "400");
    gm.fill_field("Honour for the company", "2").click("Record session");
}

/// Returns the GM's window, the player's window with its own copy, and a newer file for the player.
fn create_two_windows() -> (Driver, Driver, PathBuf) {
    let (mut gm, mut player) = (Driver::with_sample_party(), Driver::new());
    record_session(&mut gm, "20");
    player.run_command(Command::Open).pick_file(&send_to_players(&mut gm, 20));
    record_session(&mut gm, "21");
    let update = send_to_players(&mut gm, 21);
    (gm, player, update)
}

#[test]
fn opened_file_merges_into_open_copy() {
    let (gm, mut player, update) = create_two_windows();
    player.run_command(Command::Open).pick_file(&update).click("Merge into");
    assert_eq!(player.get_state("Olivia").purse, gm.get_state("Olivia").purse);
}

#[test]
fn opened_file_merges_into_recent_copy() {
    let (gm, mut player, update) = create_two_windows();
    player.run_command(Command::New).run_command(Command::Open).pick_file(&update).click("Merge into");
    player.run_command(Command::Save);
    let own_copy = sagewright::storage::load_roster(&gm.resolve_path("Olivia, session 20.sagewright")).unwrap().roster;
    assert_eq!(own_copy.characters()[0].state().purse, gm.get_state("Olivia").purse);
}

#[test]
fn company_honour_and_changed_rules_are_merged() {
    let (mut gm, mut player, _) = create_two_windows();
    gm.navigate_to(Route::HouseRules).click("Knowledge").fill_field("Knowledge: Thresholds: Amateur", "5");
    record_session(gm.click("Overview"), "22");
    let update = send_to_players(&mut gm, 22);
    player
        .run_command(Command::Open)
        .pick_file(&update)
        .assert_has_text("amateur: 5 instead of 10")
        .click("Merge into");
    let [gm_roster, player_roster] = [&gm, &player].map(|app| app.harness.state().roster());
    assert_eq!(player_roster.company_honour(), gm_roster.company_honour());
    assert_eq!(player_roster.rules().knowledge, gm_roster.rules().knowledge);
}
