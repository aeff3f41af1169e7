//! Draft size is proportional to the change, and a truncated draft recovers its last complete state.

use std::fs;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use base64::prelude::{BASE64_STANDARD, Engine};
use sagewright::character::Character;
use sagewright::format;
use sagewright::roster::{Edit, Roster};
use sagewright::storage::{self, Draft, DraftWriter, OrphanedDraft, SaveError, Store, WritePrecondition};
use serde_json::{Value, json};
use tempfile::{TempDir, tempdir};

use crate::support::*;

const PORTRAIT_BYTES: usize = 400_000;

struct Fixture {
    directory: TempDir,
    store: Store,
}

impl Fixture {
    fn new() -> Self {
        let directory = tempdir().unwrap();
        Self { store: Store::new(directory.path().join("data")), directory }
    }

    fn list_draft_files(&self) -> Vec<PathBuf> {
        fs::read_dir(self.directory.path().join("data/drafts")).unwrap().map(|file| file.unwrap().path()).collect()
    }

    /// Creates `name` in the drafts directory, and returns its path.
    fn write_file(&self, name: &str, content: &str) -> PathBuf {
        let directory = self.directory.path().join("data/drafts");
        fs::create_dir_all(&directory).unwrap();
        fs::write(directory.join(name), content).unwrap();
        directory.join(name)
    }

    /// Creates a draft in format `version` that sets the notes of the first character in `base`.
    fn write_draft_with_base(&self, version: u64, base: &str) {
        let fingerprint = storage::Fingerprint::from_bytes(base.as_bytes());
        let character_count = format::from_text(base).unwrap().characters().len();
        self.write_file(&format!("1.{:016x}.base", json!(fingerprint).as_u64().unwrap()), base);
        let characters = json!([
            {"changed": {"from": 0, "patch": {"within": [["notes", {"set": "Unsaved"}]]}}},
            {"kept": {"from": 1, "count": character_count - 1}},
        ]);
        let change = json!({"version": version, "head": {"within": []}, "characters": characters});
        self.write_file("1.draft", &format!("{}\n", json!({"task": null, "base": fingerprint, "change": change})));
    }

    fn find_draft_file(&self) -> PathBuf {
        self.list_draft_files().into_iter().find(|file| file.extension().unwrap() == "draft").unwrap()
    }

    fn wait_for_orphaned_draft(&self) -> OrphanedDraft {
        // A child process spawned by another test can briefly inherit the lock, so retry.
        (0..3_000).find_map(|_| self.store.scan_drafts().orphans.pop()).unwrap()
    }

    /// Simulates an app instance that drafts `roster` and then crashes. It opens `file`, or else recovers any existing
    /// draft.
    fn simulate_crashed_session(&self, file: Option<&Path>, roster: &Roster) {
        let writer = DraftWriter::spawn(self.store.clone());
        if let Some(file) = file {
            let loaded_file = storage::load_roster(file).unwrap();
            writer.set_base_file(file, loaded_file.fingerprint, Arc::new(loaded_file.roster));
        } else if self.directory.path().join("data/drafts").exists() {
            writer.adopt_orphan(self.wait_for_orphaned_draft());
        }
        writer.queue_draft(Some(Draft {
            roster: Arc::new(roster.clone()),
            origin: None,
            task: Value::Null,
            sessions: Value::Null,
        }));
    }
}

/// Loads the sample party after applying `modify` to its JSON.
fn load_party(modify: impl FnOnce(&mut Value)) -> Roster {
    let mut document: Value = serde_json::from_str(PARTY).unwrap();
    modify(&mut document);
    format::from_text(&document.to_string()).unwrap()
}

fn load_party_with_portraits() -> Roster {
    let portrait = format!("data:image/png;base64,{}", BASE64_STANDARD.encode(vec![7; PORTRAIT_BYTES]));
    load_party(|document| {
        for character in document["characters"].as_array_mut().unwrap() {
            character["portrait"] = json!(portrait);
        }
    })
}

fn with_notes(roster: &Roster, index: usize, notes: &str) -> Roster {
    let character = Character { notes: notes.to_owned(), ..(*roster.characters()[index]).clone() };
    roster.apply(Edit::replace_character(character)).unwrap()
}

#[test]
fn draft_of_large_file_stores_only_diff_and_survives_file_deletion() {
    let (fixture, mut roster) = (Fixture::new(), load_party_with_portraits());
    let file = fixture.directory.path().join("party.sagewright");
    fs::write(&file, format::to_bytes(&roster).unwrap()).unwrap();

    roster = with_notes(&roster, 1, "O");
    fixture.simulate_crashed_session(Some(&file), &roster);
    fs::remove_file(&file).unwrap();
    fs::remove_dir_all(fixture.directory.path().join("data/versions")).unwrap();
    for notes in ["Ow", "Owes", "", "Owes the miller"] {
        roster = with_notes(&roster, 1, notes);
        fixture.simulate_crashed_session(None, &roster);
    }
    assert!(fs::metadata(fixture.find_draft_file()).unwrap().len() < 2_000);
    let orphan = fixture.wait_for_orphaned_draft();
    assert!(*orphan.draft.roster == roster);
    orphan.discard();
    assert_eq!(fixture.list_draft_files(), [] as [PathBuf; 0]);
}

#[test]
fn file_modified_after_load_is_not_used_as_draft_base() {
    let (fixture, roster) = (Fixture::new(), load_party_with_portraits());
    let (file, bytes) = (fixture.directory.path().join("party.json"), format::to_bytes(&roster).unwrap());
    fs::write(&file, format::to_bytes(&with_notes(&roster, 0, "Theirs")).unwrap()).unwrap();
    let (writer, edited_roster) = (DraftWriter::spawn(fixture.store.clone()), Arc::new(with_notes(&roster, 2, "Ours")));
    writer.set_base_file(&file, storage::Fingerprint::from_bytes(&bytes), Arc::new(roster));
    writer.queue_draft(Some(Draft {
        roster: edited_roster.clone(),
        origin: None,
        task: Value::Null,
        sessions: Value::Null,
    }));
    drop(writer);
    assert!(fixture.wait_for_orphaned_draft().draft.roster == edited_roster);
}

#[test]
fn truncated_draft_recovers_last_complete_state_and_resumes() {
    let snapshots = [
        load_party(|_| {}),
        load_party(|document| document["characters"].as_array_mut().unwrap().reverse()),
        load_party(|document| {
            document["characters"].as_array_mut().unwrap().remove(1);
            document["characters"][0]["unknown"] = Value::Null;
            document["house_rules"] = json!({"classes": {"assassin": null}});
        }),
        load_party(|document| document["company"] = Value::Null),
        Roster::default(),
        format::from_text(VERSION_1).unwrap(),
    ];
    let fixture = Fixture::new();
    let mut end_offsets = Vec::new();
    for roster in &snapshots {
        fixture.simulate_crashed_session(None, roster);
        end_offsets.push(fs::metadata(fixture.find_draft_file()).unwrap().len() as usize);
    }
    let full_draft = fs::read(fixture.find_draft_file()).unwrap();
    for (index, roster) in snapshots.iter().enumerate() {
        let (end_offset, next_offset) =
            (end_offsets[index], end_offsets.get(index + 1).map_or(full_draft.len(), |next_offset| next_offset - 1));
        for truncated_length in [end_offset, end_offset.midpoint(next_offset), next_offset] {
            fs::write(fixture.find_draft_file(), &full_draft[..truncated_length]).unwrap();
            assert!(
                *fixture.wait_for_orphaned_draft().draft.roster == *roster,
                "snapshot {index}, truncated to {truncated_length} bytes"
            );
        }
        fixture.simulate_crashed_session(None, &snapshots[0]);
        assert!(*fixture.wait_for_orphaned_draft().draft.roster == snapshots[0]);
    }
}

#[test]
fn long_draft_is_compacted() {
    let (fixture, without_portraits, with_portraits) =
        (Fixture::new(), load_party(|_| {}), load_party_with_portraits());
    for roster in [&without_portraits, &with_portraits].repeat(5) {
        fixture.simulate_crashed_session(None, roster);
    }
    let uncompacted_size = 5 * with_portraits.characters().len() * PORTRAIT_BYTES * 4 / 3;
    assert!(fs::metadata(fixture.find_draft_file()).unwrap().len() < uncompacted_size as u64 * 2 / 3);
    assert!(*fixture.wait_for_orphaned_draft().draft.roster == with_portraits);
}

#[test]
fn v1_draft_is_recovered_and_resumed() {
    let (fixture, v1_draft) = (Fixture::new(), include_str!("../saved/version-1/level-up.draft"));
    fs::create_dir_all(fixture.directory.path().join("data/drafts")).unwrap();
    fs::write(fixture.directory.path().join("data/drafts/1.draft"), v1_draft).unwrap();
    let roster = format::from_text(v1_draft.split_once('\n').unwrap().1).unwrap();
    assert!(
        *fixture.wait_for_orphaned_draft().draft.roster == roster
            && !fixture.wait_for_orphaned_draft().draft.task.is_null()
    );

    let edited_roster = with_notes(&roster, 0, "Later");
    fixture.simulate_crashed_session(None, &edited_roster);
    assert!(*fixture.wait_for_orphaned_draft().draft.roster == edited_roster);
}

#[test]
fn v1_draft_detects_modified_file() {
    // The fingerprint that 0.1.0 recorded: SipHash-1-3 of "as it was opened" with an all-zero key.
    const V1_FINGERPRINT: u64 = 8_584_406_610_521_959_773;
    for (content, expected_error) in
        [("as it was opened", None), ("changed since", Some(SaveError::PreconditionFailed))]
    {
        let fixture = Fixture::new();
        let file = fixture.directory.path().join("party.json");
        fs::write(&file, content).unwrap();
        let header = json!({ "origin": [file, V1_FINGERPRINT], "task": null });
        fs::create_dir_all(fixture.directory.path().join("data/drafts")).unwrap();
        fs::write(fixture.directory.path().join("data/drafts/1.draft"), format!("{header}\n{PARTY}")).unwrap();

        let Draft { roster, origin, .. } = fixture.wait_for_orphaned_draft().draft;
        let (path, fingerprint) = origin.unwrap();
        assert_eq!(
            fixture.store.save_roster(&path, &roster, WritePrecondition::Unchanged(fingerprint)).err(),
            expected_error
        );
    }
}

const FORMAT_1_PARTY: &str = include_str!("../saved/version-1/party.json");

/// 0.2.0 wrote format 2 drafts over base files of both formats, so every later version must read those pairs.
#[test]
fn draft_with_base_file_is_migrated_like_saved_file() {
    let format_2_party = include_str!("../saved/version-2.json");
    for (version, base) in [(1, FORMAT_1_PARTY), (2, FORMAT_1_PARTY), (2, format_2_party)] {
        let fixture = Fixture::new();
        fixture.write_draft_with_base(version, base);
        let mut edited_file: Value = serde_json::from_str(base).unwrap();
        edited_file["characters"][0]["notes"] = json!("Unsaved");
        let expected = format::from_text(&edited_file.to_string()).unwrap();
        assert!(*fixture.wait_for_orphaned_draft().draft.roster == expected, "draft version {version}");
    }
}

#[test]
fn earlier_format_draft_is_migrated_after_its_changes_are_applied() {
    let mut head: Value = serde_json::from_str(FORMAT_1_PARTY).unwrap();
    let character = head["characters"][0].take();
    head["characters"] = json!([]);
    let first_line = json!({"change": {"version": 1, "head": {"set": head}, "characters": [{"new": character}]}});
    // In format 1, negative wounds are valid and `age` is a user-defined key.
    let patch = json!({"within": [["wounds", {"set": -3}], ["age", {"set": "ancient"}]]});
    let characters = json!([{"changed": {"from": 0, "patch": patch}}]);
    let second = json!({"change": {"version": 1, "head": {"within": []}, "characters": characters}});
    let fixture = Fixture::new();
    fixture.write_file("1.draft", &format!("{first_line}\n{second}\n"));

    let roster = fixture.wait_for_orphaned_draft().draft.roster;
    assert_eq!(roster.characters()[0].wounds.get(), 0);
    assert_eq!(roster.characters()[0].unknown_fields["old_age"], "ancient");
}

#[test]
fn earlier_format_draft_accepts_further_edits() {
    let fixture = Fixture::new();
    fixture.write_draft_with_base(1, FORMAT_1_PARTY);
    let expected = with_notes(&fixture.wait_for_orphaned_draft().draft.roster, 1, "Later");
    fixture.simulate_crashed_session(None, &expected);
    assert!(*fixture.wait_for_orphaned_draft().draft.roster == expected);
}

#[test]
fn draft_with_maximum_character_index_is_rejected() {
    let fixture = Fixture::new();
    let characters = json!([{"kept": {"from": usize::MAX, "count": 1}}]);
    let change = json!({"version": format::VERSION, "head": {"within": []}, "characters": characters});
    fixture.write_file("1.draft", &format!("{}\n", json!({"change": change})));
    let error = fixture.store.scan_drafts().errors.remove(0);
    assert!(error.to_string().contains("index that does not exist"), "{error}");
}

#[test]
fn unreadable_draft_is_kept_and_reported_once_with_path_and_cause() {
    let create_line = |version: u64, base: Option<u64>| {
        let change = json!({"version": version, "head": {"within": []}, "characters": []});
        format!("{}\n", json!({"base": base, "change": change}))
    };
    for (content, expected_cause) in [
        (String::new(), "no complete line"),
        ("\0\0\0\n".to_owned(), "Line 1 of the draft is invalid"),
        (create_line(99, None), "format version 99, from a newer Sagewright"),
        (create_line(2, Some(7)), "1.0000000000000007.base is missing"),
    ] {
        let fixture = Fixture::new();
        let path = fixture.write_file("1.draft", &content);
        fixture.write_file("1.lock", "");
        let errors = fixture.store.scan_drafts().errors;
        assert_eq!(errors.len(), 1, "{errors:?}");
        assert!(errors[0].to_string().starts_with(path.to_str().unwrap()), "{errors:?}");
        assert!(errors[0].to_string().contains(expected_cause), "{errors:?}");
        assert_eq!(fs::read_to_string(path).unwrap(), content);
    }
}
