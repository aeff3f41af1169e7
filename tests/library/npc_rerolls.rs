//! Tests of rerolling a character's spells or gear.

use std::collections::BTreeSet;

use sagewright::base::Money;
use sagewright::character::{Character, CharacterSpec, Entry, Gear, ProficiencyLevel};
use sagewright::dice::SeededRng;
use sagewright::roster::{RerollPart, Roster};
use sagewright::rules::Rules;

use crate::npc_queries::generate_from_query;
use crate::support::*;
use crate::templates::generate_from_templates;

fn reroll_all(roster: &Roster, part: &RerollPart, seed: u64) -> Roster {
    let ids = roster.characters().iter().map(|character| character.id).collect();
    roster.apply(roster.build_reroll_edit(&ids, part, &mut SeededRng::from_seed(seed)).unwrap()).unwrap()
}

fn has_item(character: &Character, name: &str) -> bool {
    character.gear.iter().any(|gear| gear.name == name)
}

#[test]
fn spell_reroll_changes_only_the_spells_of_casters() {
    let roster = generate_from_templates(&Rules::built_in(), &["sage's household"], 1).unwrap();
    let rerolled_roster = reroll_all(&roster, &RerollPart::Spells, 2);
    for (before, after) in roster.characters().iter().zip(rerolled_roster.characters()) {
        assert_eq!(before.known_spells == after.known_spells, before.known_spells.is_empty());
        assert_eq!(before.known_spells.len(), after.known_spells.len());
        assert_eq!((&before.gear, &before.journal), (&after.gear, &after.journal));
    }
}

#[test]
fn spell_reroll_without_a_caster_is_rejected() {
    let fighter = CharacterFixture::new("fighter", 3);
    let ids = BTreeSet::from([fighter.character().id]);
    assert_error_contains(
        fighter.0.build_reroll_edit(&ids, &RerollPart::Spells, &mut SeededRng::from_seed(1)),
        "has no spells",
    );
}

#[test]
fn gear_reroll_changes_gear_and_preserves_purse_and_usability() {
    let rules = Rules::built_in();
    for name in rules.templates.keys() {
        let roster = generate_from_templates(&rules, &[name], 1).unwrap();
        let rerolled_roster = reroll_all(&roster, &RerollPart::Gear, 2);
        for (before, after) in roster.views().zip(rerolled_roster.views()) {
            let context = format!("{} of {name}", before.character.role);
            assert_ne!(before.character.gear, after.character.gear, "{context}");
            assert_eq!(before.state.purse, after.state.purse, "{context}");
            assert_eq!(before.state.specialisation.is_some(), after.state.specialisation.is_some(), "{context}");
            assert_eq!(after.collect_warnings(), [""; 0], "{context}");
            assert!(
                after.compute_attacks().iter().all(|attack| attack.proficiency != ProficiencyLevel::NotProficient),
                "{context}"
            );
        }
    }
}

#[test]
fn gear_reroll_follows_the_role_and_the_trade() {
    let characters = [generate_from_query("guard", 1), generate_from_query("swordsmith", 1)].concat();
    let roster = reroll_all(&Roster::from_characters(characters, Rules::built_in()).unwrap(), &RerollPart::Gear, 1);
    assert!(has_item(&roster.characters()[0], "Club"));
    assert!(has_item(&roster.characters()[1], "Two-handed sword"));
}

#[test]
fn kit_reroll_retains_loot_and_custom_items_and_removes_the_purchased_kit() {
    let mut fighter =
        CharacterFixture::from_spec(&CharacterSpec { is_ready_to_play: true, ..build_spec("fighter", 1) });
    fighter.record_entry(|view| view.build_purchase(Gear::from_input(view.rules, "Crowbar", None), Money::ZERO));
    fighter.update_character(|character| {
        character.gear.push(Gear { name: "A letter".into(), count: 1, ..Gear::default() });
    });
    let roster = reroll_all(&fighter.0, &RerollPart::Kit("Staff at hand".parse().unwrap()), 1);
    let character = &roster.characters()[0];
    assert_eq!(character.gear.iter().map(|gear| &*gear.name).collect::<Vec<_>>(), ["Crowbar", "A letter", "Staff"]);
    assert!(character.journal.entries().starts_with(fighter.character().journal.entries()));
}

#[test]
fn candidate_reroll_leaves_no_record_of_earlier_rolls() {
    let (roster, rng) = (Roster::default(), &mut SeededRng::from_seed(1));
    let mut candidate = generate_from_query("fighter 6", 1).remove(0);
    for _ in 0..10 {
        candidate = roster.reroll_candidate(&candidate, &RerollPart::Gear, rng).unwrap();
    }
    let entries = candidate.journal.entries().iter();
    let entry_count = entries.filter(|entry| matches!(entry, Entry::Weapon(_) | Entry::Items(_))).count();
    // One entry for each proficiency, and one for the specialisation.
    assert_eq!(entry_count, candidate.state().weapons.len() + 1);
}

#[test]
fn gear_reroll_retains_item_with_own_description() {
    let mut fighter = CharacterFixture(generate_from_templates(&Rules::built_in(), &["bandits"], 1).unwrap());
    let heirloom =
        Gear { description: "Her father's.".into(), ..Gear::from_input(&Rules::built_in(), "Halberd", None) };
    fighter.update_character(|character| character.gear.push(heirloom));
    let rerolled_roster = reroll_all(&fighter.0, &RerollPart::Gear, 2);
    assert!(rerolled_roster.characters()[0].gear.iter().any(|gear| gear.description == "Her father's."));
}
