//! Tests that a secret reaches the GM's pages, and no handout.

use std::collections::BTreeSet;

use sagewright::base::{PaperSize, Progress};
use sagewright::character::Character;
use sagewright::export::{ExportRequest, Scope, write_player_files};
use sagewright::format;
use sagewright::print::Layout;
use sagewright::roster::{BatchRequest, Edit, Roster, SearchIndex};
use sagewright::storage::{PrintStatus, Store};
use serde_json::{Value, json};

use crate::command_line::CliFixture;
use crate::merge::preview_merge;
use crate::support::*;
use crate::tables::import_roster;

const SECRET: &str = "Hushhush";
const OLD_MANNER: &str = "Hums while thinking; spies for a guild.";

fn set_secret(roster: &Roster, secret: &'static str) -> Roster {
    let id = roster.characters()[0].id;
    roster.apply(Edit::modify_character(id, |character| character.secret = secret.into())).unwrap()
}

/// Creates a roster of one character whose secret has been edited, and therefore has ancestry.
fn create_roster() -> Roster {
    set_secret(&import_roster("name,class,level,secret\nAnn,fighter,1,Earlier"), SECRET)
}

fn export_text(roster: &Roster, file_name: &str, flags: &str) -> String {
    let cli = CliFixture::new();
    cli.write_file("p.json", &String::from_utf8(format::to_bytes(roster).unwrap()).unwrap());
    cli.run_successfully(format!("export p.json -o {file_name} {flags}").trim_end());
    let bytes = cli.read_file(file_name).unwrap();
    String::from_utf8(bytes.clone()).unwrap_or_else(|_| pdf_extract::extract_text_from_mem(&bytes).unwrap())
}

#[test]
fn generated_secret_is_not_in_the_manner() {
    for character in generate_roster(&build_batch_request([1, 1], 3), 20).unwrap().characters() {
        assert!(character.secret.ends_with('.'), "{}", character.secret);
        assert!(!character.manner.contains(';'), "{}", character.manner);
    }
}

#[test]
fn evil_and_good_npcs_share_no_secret() {
    let [evil_secrets, good_secrets] = ["NE", "NG"].map(|alignment| {
        let request = BatchRequest { alignment: alignment.parse().ok(), ..build_batch_request([1, 1], 3) };
        let roster = generate_roster(&request, 20).unwrap();
        roster.characters().iter().map(|character| character.secret.clone()).collect::<BTreeSet<_>>()
    });
    assert_eq!(evil_secrets.union(&good_secrets).count(), 40);
}

#[test]
fn every_format_has_the_secret_only_with_gm_notes() {
    let roster = create_roster();
    for file_name in ["x.json", "x.pdf", "x.csv", "x.wiki"] {
        for (flags, is_expected) in
            [("", false), ("--who Ann --history", false), ("--gm-notes", true), ("--no-notes --gm-notes", false)]
        {
            assert_eq!(export_text(&roster, file_name, flags).contains(SECRET), is_expected, "{file_name} {flags}");
        }
    }
}

#[test]
fn gm_layout_adds_no_secret_to_a_data_format() {
    for file_name in ["x.json", "x.csv", "x.wiki"] {
        assert!(!export_text(&create_roster(), file_name, "--layout cards").contains(SECRET), "{file_name}");
    }
}

#[test]
fn cards_and_list_print_the_secret_and_handouts_do_not() {
    for (flags, is_expected) in [
        ("--layout cards", true),
        ("--layout list", true),
        ("--layout cards --no-notes", false),
        ("--layout handout", false),
        ("--layout handout --gm-notes", false),
    ] {
        assert_eq!(export_text(&create_roster(), "x.pdf", flags).contains(SECRET), is_expected, "{flags}");
    }
}

#[test]
fn only_cards_and_list_receive_the_secret_and_only_with_notes() {
    let roster = create_roster();
    for (layout, is_for_gm) in
        [(Layout::Cards, true), (Layout::List, true), (Layout::Sheet, false), (Layout::Company, false)]
    {
        for should_include_notes in [true, false] {
            let mut request = ExportRequest::for_sheets(Scope::default(), PaperSize::A4);
            (request.options.layout, request.options.should_include_notes) = (layout.clone(), should_include_notes);
            let has_secret = request.build_job(&roster).roster.characters()[0].secret == SECRET;
            assert_eq!(has_secret, is_for_gm && should_include_notes, "{layout:?}, {should_include_notes}");
        }
    }
}

#[test]
fn json_export_has_no_ancestry_of_the_secret() {
    for roster in [create_roster(), set_secret(&create_roster(), "")] {
        assert!(roster.characters()[0].ancestry.replaced.contains_key("secret"));
        assert!(!export_text(&roster, "x.json", "").contains("secret"));
    }
}

#[test]
fn player_file_has_no_secret_or_its_ancestry() {
    let (roster, directory) = (create_roster(), tempfile::tempdir().unwrap());
    let report = write_player_files(&roster, &roster.party_group(), directory.path(), &Progress::default()).unwrap();
    let text = std::fs::read_to_string(&report.files[0]).unwrap();
    assert!(!text.contains(SECRET));
    assert!(!text.contains("secret"));
}

#[test]
fn merging_an_edited_handout_preserves_the_secret() {
    let roster = create_roster();
    let handout = format::from_text(&export_text(&roster, "x.json", "")).unwrap();
    let edit = Edit::modify_character(roster.characters()[0].id, |character| character.notes = "Edited".into());
    let merged = roster.apply(preview_merge(&roster, &handout.apply(edit).unwrap()).to_edit().unwrap()).unwrap();
    let Character { notes, secret, .. } = &*merged.characters()[0];
    assert_eq!((&**notes, &**secret), ("Edited", SECRET));
}

#[test]
fn merge_labels_the_secret() {
    let roster = create_roster();
    let merge = preview_merge(&roster, &set_secret(&roster, "Later"));
    assert_eq!(merge.sources[0].characters[0].differences[0].label, "Secret or motive");
}

#[test]
fn editing_the_secret_does_not_outdate_the_printed_sheet() {
    let (roster, directory) = (create_roster(), tempfile::tempdir().unwrap());
    let store = Store::new(directory.path().to_owned());
    store.record_printed(&roster, &[roster.characters()[0].id]).unwrap();
    let edited = set_secret(&roster, "Later");
    assert_eq!(store.load_print_history().get_status(&edited.view(&edited.characters()[0])), PrintStatus::Current);
}

#[test]
fn secret_survives_a_table_or_wiki_page() {
    for file_name in ["x.csv", "x.wiki"] {
        let imported = import_roster(export_text(&create_roster(), file_name, "--gm-notes"));
        assert_eq!(imported.characters()[0].secret, SECRET, "{file_name}");
    }
}

#[test]
fn search_matches_the_secret() {
    assert_eq!(create_roster().search(&SearchIndex::default(), "hush").hits.len(), 1);
}

/// Opens a file of format `version` whose character has `manner`, and returns the manner and the secret.
fn migrate_manner(version: u64, is_npc: bool, manner: &str) -> [String; 2] {
    let roster = import_roster(format!("name,class,level,npc\nAnn,fighter,1,{}", if is_npc { "yes" } else { "no" }));
    let mut file: Value = serde_json::from_slice(&format::to_bytes(&roster).unwrap()).unwrap();
    (file["version"], file["characters"][0]["manner"]) = (json!(version), json!(manner));
    let character = format::from_text(&file.to_string()).unwrap().characters()[0].clone();
    [character.manner.clone(), character.secret.clone()]
}

#[test]
fn older_file_moves_a_generated_motive_to_the_secret() {
    for version in [1, 2] {
        assert_eq!(migrate_manner(version, true, OLD_MANNER), ["Hums while thinking.", "Spies for a guild."]);
    }
}

#[test]
fn older_file_moves_the_motive_if_either_half_was_edited() {
    assert_eq!(
        migrate_manner(2, true, "Hums while thinking; is the killer."),
        ["Hums while thinking.", "Is the killer."]
    );
    assert_eq!(migrate_manner(2, true, "Tall; shy; spies for a guild."), ["Tall; shy.", "Spies for a guild."]);
}

#[test]
fn older_file_preserves_a_handwritten_manner() {
    assert_eq!(migrate_manner(2, true, "Tall; shy."), ["Tall; shy.", ""]);
    assert_eq!(migrate_manner(2, false, "Hums while thinking; shy."), ["Hums while thinking; shy.", ""]);
}

#[test]
fn table_from_an_older_release_moves_the_motive_to_the_secret() {
    let roster = import_roster(format!("name,class,level,manner\nAnn,fighter,1,\"{OLD_MANNER}\""));
    let Character { manner, secret, .. } = &*roster.characters()[0];
    assert_eq!((&**manner, &**secret), ("Hums while thinking.", "Spies for a guild."));
}
