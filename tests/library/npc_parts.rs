//! Tests of rerolling one part of a character, and of editing many characters at once.

use std::collections::BTreeSet;

use sagewright::character::{CharacterId, CharacterStatus};
use sagewright::dice::SeededRng;
use sagewright::roster::{BatchRequest, BulkChanges, NpcPart, Roster};
use serde_json::{Value, json};

use crate::support::*;

fn create_mages() -> (Roster, BTreeSet<CharacterId>) {
    let request = BatchRequest { class_mix: vec![vec!["mage".parse().unwrap()]], ..build_batch_request([5, 5], 2) };
    let roster = generate_roster(&request, 3).unwrap();
    let ids = roster.characters().iter().map(|character| character.id).collect();
    (roster, ids)
}

/// Returns the saved keys of the first character, other than its ancestry, that a reroll of `part` changes.
fn list_changed_keys(part: NpcPart) -> Vec<String> {
    let (roster, ids) = create_mages();
    let rerolled = roster.apply(roster.build_npc_part_edit(&ids, part, &mut SeededRng::from_seed(1)).unwrap()).unwrap();
    let [before, after] = [&roster, &rerolled].map(|roster| json!(*roster.characters()[0]));
    let is_changed = |(key, value): &(&String, &Value)| *key != "ancestry" && before[*key] != **value;
    after.as_object().unwrap().iter().filter(is_changed).map(|(key, _)| key.clone()).collect()
}

fn apply_changes(changes: &BulkChanges) -> Roster {
    let (roster, ids) = create_mages();
    roster.apply(roster.build_bulk_edit(&ids, changes, &mut SeededRng::from_seed(1)).unwrap()).unwrap()
}

#[test]
fn reroll_changes_only_its_part() {
    assert_eq!(list_changed_keys(NpcPart::Name), ["name"]);
    assert_eq!(list_changed_keys(NpcPart::Face), ["looks", "face"]);
    assert_eq!(list_changed_keys(NpcPart::Personality), ["manner", "secret"]);
    assert_eq!(list_changed_keys(NpcPart::Spells), ["known_spells"]);
}

#[test]
fn player_character_gets_no_secret() {
    let fixture = CharacterFixture::new("fighter", 1);
    let (ids, mut rng) = ([fixture.character().id].into(), SeededRng::from_seed(1));
    let edit = fixture.0.build_npc_part_edit(&ids, NpcPart::Personality, &mut rng).unwrap();
    assert_eq!(fixture.0.apply(edit).unwrap().characters()[0].secret, "");
}

#[test]
fn bulk_edit_sets_alignment_role_and_status() {
    let alignment = "LE".parse().unwrap();
    let status = Some(CharacterStatus::Retired);
    let roster =
        apply_changes(&BulkChanges { kit: None, alignment: Some(alignment), role: Some("Tutor".into()), status });
    for view in roster.views() {
        assert_eq!((view.state.alignment, &*view.character.role, Some(view.status())), (alignment, "Tutor", status));
    }
}

#[test]
fn bulk_edit_replaces_gear_with_the_kit() {
    let (original, _) = create_mages();
    let kit = original.rules().kits.keys().next().cloned();
    let roster = apply_changes(&BulkChanges { kit, ..BulkChanges::default() });
    for (before, after) in original.characters().iter().zip(roster.characters()) {
        assert_ne!(before.gear, after.gear);
    }
}

#[test]
fn reroll_retains_entered_looks_and_secret() {
    let (roster, ids) = create_mages();
    let mut fixture = CharacterFixture(roster);
    fixture.update_character(|character| (character.appearance, character.secret) = ("Tall".into(), "A spy".into()));
    for part in [NpcPart::Face, NpcPart::Personality] {
        fixture.apply_edit(fixture.0.build_npc_part_edit(&ids, part, &mut SeededRng::from_seed(1)).unwrap());
    }
    assert_eq!((fixture.character().appearance.as_str(), fixture.character().secret.as_str()), ("Tall", "A spy"));
}
