//! Tests of character search, sorting and lookup by name.

use sagewright::base::collation::SortKey;
use sagewright::base::{PaperSize, Points};
use sagewright::character::{Character, CharacterSpec};
use sagewright::print::Layout;
use sagewright::roster::{Company, Roster, SearchIndex};
use sagewright::rules::Rules;

use crate::support::*;

fn create_character(name: &str, alignment: &str, is_npc: bool, lockpicking: i64) -> Character {
    let alignment = Some(alignment.parse().unwrap());
    let thief = CharacterSpec { name: name.to_owned(), alignment, is_npc, ..build_spec("thief", 9) };
    CharacterFixture::from_paper(&thief, &[("Lockpicking", lockpicking)]).character().clone()
}

fn create_town() -> Roster {
    let create_guard = |name: &str, alignment: &str, points: i64| Character {
        group: "Night Watch".to_owned(),
        role: "Guard".to_owned(),
        ..create_character(name, alignment, true, points)
    };
    let characters = vec![
        Character { notes: "Owes Neville for the ferry.".to_owned(), ..create_character("Éowyn", "CG", false, 4) },
        Character { player: "Sam".to_owned(), ..create_character("Ja\u{308}ger", "N", false, 0) },
        create_guard("Neville", "LG", 2),
        create_guard("Ædric", "NE", 40),
        create_character("Bjørn", "LN", true, 15),
        create_character("", "CE", true, 0),
    ];
    let company = Company { name: "Red Boars".to_owned(), members: [characters[0].id].into(), ..Company::default() };
    let default_roster = Roster::default();
    Roster::new(
        characters,
        Some(company),
        default_roster.toggles().clone(),
        Rules::built_in(),
        default_roster.unknown_fields().clone(),
    )
    .unwrap()
}

#[test]
fn search_handles_natural_language_queries() {
    let town = create_town();
    for (query, expected) in [
        ("eowyn", "Éowyn"),
        ("E\u{301}OWYN", "Éowyn"),
        ("Jäger", "Ja\u{308}ger"),
        ("aedric", "Ædric"),
        ("bjorn", "Bjørn"),
        ("night watch", "Neville, Ædric"),
        ("evil guards", "Ædric"),
        ("evil", "Ædric, Unnamed"),
        ("lawful neutral", "Bjørn"),
        ("true neutral", "Ja\u{308}ger"),
        ("NE", "Ædric"),
        ("pc", "Éowyn, Ja\u{308}ger"),
        ("lawful npc", "Neville, Bjørn"),
        ("the company", "Éowyn"),
        ("red boars", "Éowyn"),
        ("sam", "Ja\u{308}ger"),
        ("ferry", "Éowyn"),
        ("neville", "Neville, Éowyn"),
        ("who knows Lockpicking?", "Ædric, Bjørn, Éowyn, Neville"),
        ("Who could teach Lockpicking?", "Ædric, Bjørn, Éowyn"),
        ("who in the watch can teach lockp", "Ædric"),
    ] {
        let hits = town.search(&SearchIndex::default(), query).hits;
        let actual: Vec<String> = hits.iter().map(|hit| town.characters()[hit.index].display_name()).collect();
        assert_eq!(actual.join(", "), expected, "{query}");
    }
}

#[test]
fn teacher_requires_three_times_target_points() {
    let town = create_town();
    let teachers = |student_index: usize, target_points: i64| {
        let teachers =
            town.find_teachers("Lockpicking", town.characters()[student_index].id, Points::new(target_points));
        teachers.iter().map(|(teacher, points)| format!("{} {points}", teacher.name)).collect::<Vec<_>>()
    };
    assert_eq!(teachers(0, 5), ["Ædric 40", "Bjørn 15"]);
    assert_eq!(teachers(0, 6), ["Ædric 40"]);
    assert!(teachers(3, 6).is_empty());
}

#[test]
fn name_lookup_ignores_accents_and_rejects_punctuation() {
    let town = create_town();
    assert_eq!(town.find_by_name("EOWYN").unwrap().name, "Éowyn");
    assert_eq!(town.find_by_name("jäger").unwrap().name, "Ja\u{308}ger");
    assert_eq!(town.find_by_name("Unnamed").unwrap().name, "");
    for query in ["?", "", " "] {
        assert_error_contains(town.find_by_name(query), "Unknown character");
    }
    let similar_names = [create_character("Rene", "N", true, 0), create_character("René", "N", true, 0)];
    let similar_names = Roster::from_characters(similar_names.to_vec(), Rules::built_in()).unwrap();
    assert_eq!(similar_names.find_by_name("rené").unwrap().name, "René");
    assert_eq!(similar_names.find_by_name("Rene\u{301}").unwrap().name, "René");
    assert_error_contains(similar_names.find_by_name("Renè"), "2 characters");
}

#[test]
fn names_sort_and_print_in_collation_order() {
    let expected = ["abel", "Ælfric", "Agnes", "Émile", "Eve", "Guard 2", "Guard 10", "Zed"];
    let characters: Vec<Character> = expected.iter().rev().map(|name| create_character(name, "N", true, 0)).collect();
    let roster = Roster::from_characters(characters.clone(), Rules::built_in()).unwrap();
    let mut sorted_characters = characters;
    sorted_characters.sort_by_cached_key(|character| SortKey::new(&character.name));
    let sorted_roster =
        roster.extract_ordered(&sorted_characters.iter().map(|character| character.id).collect::<Vec<_>>());
    for layout in [Layout::Cards, Layout::List] {
        let page = build_print_job(&sorted_roster, layout, PaperSize::A4).layout_part(0).unwrap()[0].extract_text();
        assert_eq!(page.lines().filter(|line| expected.contains(line)).collect::<Vec<_>>(), expected);
    }
}
