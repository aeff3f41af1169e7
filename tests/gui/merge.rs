//! The merge form.

use egui::Key;
use sagewright::app::Command;
use sagewright::base::Xp;
use sagewright::character::{Character, Entry};
use sagewright::format;
use sagewright::roster::{Edit, Roster};

use crate::driver::{Driver, get_accessible_name};

fn load_sample_party() -> Roster {
    format::from_text(include_str!("../fixtures/party.json")).unwrap()
}

fn award_xp(roster: &Roster, name: &str, xp: i64, reason: &str) -> Roster {
    let character = roster.find_by_name(name).unwrap();
    let award = roster.view(character).build_award(reason, Xp::new(xp)).unwrap();
    roster.apply(Edit::append_entry(character.id, Entry::Award(award))).unwrap()
}

/// Opens `ours`, and adds all `sources` in one operation.
fn open_merge_form(ours: &Roster, sources: &[Roster]) -> Driver {
    let mut app = Driver::with_file(&format::to_bytes(ours).unwrap());
    let names: Vec<String> = (0..sources.len()).map(|index| format!("source{index}.json")).collect();
    for (name, source) in names.iter().zip(sources) {
        std::fs::write(app.resolve_path(name), format::to_bytes(source).unwrap()).unwrap();
    }
    app.run_command(Command::AddFiles).wait_until(|app| app.has_text("source0.json"));
    for name in &names {
        app.click(name);
    }
    app.press_shortcut(Key::Enter);
    app
}

#[test]
fn pair_counts_once_unless_both_are_kept() {
    let party = load_sample_party();
    let (ours, theirs) = (award_xp(&party, "Olivia", 100, "Goblins"), award_xp(&party, "Olivia", 100, "The goblins"));
    // Olivia had 7,201 XP, and has a bonus of 10%.
    for (controls, expected_xp) in [(&[][..], 7_311), (&["Keep both"][..], 7_421)] {
        let mut app = open_merge_form(&ours, std::slice::from_ref(&theirs));
        app.assert_has_text("Mine: ").assert_has_text("Theirs: ").click_all(controls).click("Merge into the roster");
        assert_eq!(app.get_state("Olivia").xp.get(), expected_xp);
    }
}

#[test]
fn xp_lost_to_freeze_is_shown_before_confirmation() {
    let party = load_sample_party();
    // 7,201 + 2,200 + 1,100 is 500 past the threshold of 10,001.
    open_merge_form(&award_xp(&party, "Olivia", 2_000, "Dragon"), &[award_xp(&party, "Olivia", 1_000, "Heist")])
        .assert_has_text("Olivia loses 500 XP to the freeze");
}

#[test]
fn several_files_merge_as_one_undo_step() {
    let party = load_sample_party();
    let mut app =
        open_merge_form(&party, &[award_xp(&party, "Olivia", 100, ""), award_xp(&party, "Wren Ashby", 50, "")]);
    let list_xp = |app: &Driver| ["Olivia", "Wren"].map(|name| app.get_state(name).xp.get());
    assert_eq!(list_xp(app.click("Merge into the roster")), [7_311, 4_201]);
    assert_eq!(list_xp(app.run_command(Command::Undo)), [7_201, 4_151]);
}

#[test]
fn merge_adds_only_selected_groups_from_other_campaign() {
    let party = load_sample_party();
    let create_new_character = |(index, group): (usize, &str)| {
        let original_character = &party.characters()[0];
        let mut stranger = Character::new(
            original_character.id.derive_copy_id(index),
            format!("N{index}"),
            original_character.journal.clone(),
        );
        group.clone_into(&mut stranger.group);
        stranger
    };
    let new_characters =
        ["Watch", "Watch", "Bandits", "Bandits", "Bandits"].into_iter().enumerate().map(create_new_character);
    let campaign = Roster::from_characters(new_characters.collect(), party.rules().clone()).unwrap();
    let mut app = open_merge_form(&party, &[campaign]);
    let heading = app.nodes().find(|node| get_accessible_name(node) == "New characters").unwrap().rect();
    assert!(app.find_control("Bandits (3)").rect().top() >= heading.bottom());
    assert_eq!(app.click_all(&["Bandits (3)", "Add to the roster"]).character_count(), 6);
}
