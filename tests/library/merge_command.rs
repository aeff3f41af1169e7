//! End-to-end tests of `sagewright-cli merge`.

use crate::command_line::CliFixture;

/// Creates `gm.json`, and `player.json` as a copy with 700 more XP in which the character is named `player_name`.
fn create_copies(player_name: &str) -> CliFixture {
    let cli = CliFixture::new();
    cli.run_successfully(
        "new --class fighter --name Ann --scores 10,10,10,10,10,10,10 --honour 12 --seed 1 -o gm.json",
    );
    let file = String::from_utf8(cli.read_file("gm.json").unwrap()).unwrap();
    cli.write_file("player.json", &file.replace("\"Ann\"", &format!("\"{player_name}\"")));
    cli.run_successfully("award player.json --xp 700");
    cli
}

#[test]
fn merge_prints_and_saves_changes() {
    let cli = create_copies("Ann");
    assert!(cli.run_successfully("merge gm.json player.json").contains("XP 0 → 700"));
    assert_eq!(cli.run_for_json("show gm.json --json")[0]["xp"], 700);
}

#[test]
fn dry_run_changes_nothing() {
    let cli = create_copies("Ann");
    let original_contents = cli.read_file("gm.json");
    assert!(cli.run_successfully("merge gm.json player.json --dry-run").contains("XP 0 → 700"));
    assert_eq!(cli.read_file("gm.json"), original_contents);
}

#[test]
fn conflict_without_preference_fails_and_changes_nothing() {
    let cli = create_copies("Annie");
    let original_contents = cli.read_file("gm.json");
    cli.assert_fails("merge gm.json player.json", "Conflict: Name");
    assert_eq!(cli.read_file("gm.json"), original_contents);
}

#[test]
fn preference_resolves_conflict_once() {
    for (side, expected_name) in [("ours", "Ann"), ("theirs", "Annie")] {
        let cli = create_copies("Annie");
        cli.run_successfully(&format!("merge gm.json player.json --prefer {side}"));
        assert!(cli.run_successfully("merge gm.json player.json").contains("nothing new"));
        assert_eq!(cli.run_for_json("show gm.json --json")[0]["name"], expected_name);
    }
}
