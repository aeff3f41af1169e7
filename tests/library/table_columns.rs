//! Tests of parsing the headers and values of an imported character table.

use sagewright::character::Character;
use sagewright::exchange::characters::to_csv;
use serde_json::json;

use crate::support::*;
use crate::tables::{assert_report_contains, import_roster, import_sheet_values, import_table};

fn build_table(headers: &str, cells: &str) -> String {
    format!("Name,Class,Level,{headers}\nAl,fighter,3,{cells}")
}

fn import_character(headers: &str, cells: &str) -> Character {
    CharacterFixture(import_roster(build_table(headers, cells))).character().clone()
}

fn describe_gear(header: &str, cell: &str) -> Vec<String> {
    import_character(header, &format!("\"{cell}\"")).gear.iter().map(|gear| gear.format_summary()).collect()
}

#[test]
fn private_notes_header_imports_as_gm_notes() {
    for header in ["Notes (GM only)", "Notes [DM]", "Secret notes", "Background - for the GM’s eyes only", "Notes 🔒"]
    {
        let character = import_character(header, "is a spy");
        assert_eq!((&*character.notes, &*character.gm_notes), ("", "is a spy"), "{header}");
    }
}

#[test]
fn other_private_column_imports_as_labelled_gm_note() {
    for header in ["Gear (secret)", "Race (GM only)", "History (hidden)", "History (do not show)"] {
        let character = import_character(header, "Dagger");
        assert_eq!(character.gm_notes, format!("{header}: Dagger"));
        assert_eq!(json!(character).to_string().matches("Dagger").count(), 1, "{header}");
    }
}

#[test]
fn unknown_qualifier_makes_column_ignored_and_reported() {
    for header in ["Notes (not for players)", "Gear (lost)", "Armour (wish list)", "Tags (mine)", "Silver (gp)"] {
        assert!(!json!(import_character(header, "Plate mail")).to_string().contains("Plate"), "{header}");
        assert_report_contains(build_table(header, "Plate mail"), &[&format!("Ignored 1 column: “{header}”")]);
    }
}

#[test]
fn known_qualifier_keeps_column_meaning() {
    assert_eq!(import_character("Notes (public)", "Tall").notes, "Tall");
    assert_eq!(describe_gear("Weapon (2nd)", "Club"), ["Club"]);
}

#[test]
fn header_sets_gear_location_unless_cell_overrides() {
    for (header, cell, expected) in [
        ("Gear (stored)", "Plate mail", "Plate mail (stored)"),
        ("Weapons (at home)", "Club", "Club (stored)"),
        ("Armour (carried)", "Plate mail", "Plate mail"),
        ("Armour (worn)", "Plate mail", "Plate mail (worn)"),
        ("Gear (worn)", "Cloak", "Cloak (worn)"),
        ("Stored", "Cloak (worn)", "Cloak (worn)"),
    ] {
        assert_eq!(describe_gear(header, cell), [expected], "{header}");
    }
}

#[test]
fn coins_of_every_metal_are_summed() {
    // 3 × 500 + 20 × 100 + 7 × 50 + 6 × 10 + 1
    let table = build_table("PP,GP,EP,SP,CP", "3,20,7,6,1");
    assert_eq!(
        import_sheet_values(table, &["purse_cp", "xp"]),
        import_sheet_values(build_table("GP", "39.11"), &["purse_cp", "xp"])
    );
}

#[test]
fn coin_named_in_cell_overrides_column() {
    assert_eq!(import_sheet_values(build_table("Silver", "3 gp"), &["purse_cp"]), json!([[300]]));
}

#[test]
fn ep_is_xp_in_table_without_coins() {
    assert_eq!(import_sheet_values(build_table("EP", "5000"), &["xp"]), json!([[5000]]));
}

#[test]
fn ambiguous_coin_abbreviation_is_ignored_and_reported() {
    assert_report_contains(build_table("GP,EP", "1,5000"), &["“EP” could be electrum or XP", "Ignored 1 column"]);
    assert_report_contains(build_table("PP", "35"), &["“PP” could be platinum", "Ignored 1 column"]);
}

#[test]
fn abbreviated_headers_are_recognised() {
    let table = "Char. Name,Cls,Lvl,Max H.P.,Exper.,Armour Cls,Intel,Char\nAl,thief,2,11,1400,7,12,14";
    let keys = ["name", "level", "hit_points", "xp", "armour_class", "scores/INT", "scores/CHA"];
    assert_eq!(import_sheet_values(table, &keys), json!([["Al", 2, 11, 1400, 7, 12, 14]]));
}

#[test]
fn race_adjective_or_plural_becomes_race() {
    for (cell, expected) in [
        ("dwarven", "Dwarf"),
        ("Elvish", "Elf"),
        ("gnomish", "Gnome"),
        ("half-orcish", "Half-orc"),
        ("1/2 elf", "Half-elf"),
        ("Halflings", "Halfling"),
    ] {
        assert_eq!(import_character("Race", cell).race, expected);
    }
}

#[test]
fn unknown_race_gives_warning() {
    assert_report_contains(build_table("Race", "Dwraf"), &["Unknown race “Dwraf”", "plays as human"]);
}

#[test]
fn implausible_number_gives_warning() {
    for header in ["HP", "Current HP", "Honour", "Fame"] {
        assert_report_contains(build_table(header, "45000"), &["45,000 is implausible"]);
    }
    assert_report_contains(build_table("AC", "60"), &["60 is implausible for armour class"]);
    assert!(!import_table(build_table("HP,AC,Honour", "60,-2,90")).unwrap().1.contains("implausible"));
}

#[test]
fn level_0_person_with_occupation_is_non_levelled_npc() {
    for (table, role) in [
        ("Name,Occupation,Level\nHob,Carter,0", "Carter"),
        ("Name,Occupation,Level\nHob,Priest,0", "Priest"),
        ("Name,Hob\nOccupation,Carter\nLevel,0", "Carter"),
        ("Name,Class,Job,Level\nHob,,Carter,0", "Carter"),
        ("Name,Profession,Level\nHob,Carter,0", "Carter"),
        ("Name,Class\nHob,0-level carter", "carter"),
    ] {
        let hob = CharacterFixture(import_roster(table));
        assert_eq!((hob.state().classes.len(), hob.state().is_npc, &*hob.character().role), (0, true, role), "{table}");
    }
}

#[test]
fn occupation_above_level_0_must_be_class() {
    assert_eq!(import_sheet_values("Name,Occupation,Level\nHob,Thief,2", &["classes"]), json!([[["thief"]]]));
    assert_error_contains(import_table("Name,Occupation,Level\nHob,Carter,2"), "Unknown class “Carter”");
}

#[test]
fn number_after_item_is_interpreted_by_item() {
    for (cell, expected) in [
        ("Arrows (20)", "Arrows ×20"),
        ("Dagger (3)", "Dagger ×3"),
        ("Dagger, 2", "Dagger ×2"),
        ("Rope (50)", "Rope, hemp (per 50ft)"),
        ("Silk rope (100 ft)", "Rope, silk (per 50ft) ×2"),
        ("Wand of frost (17)", "Wand of frost (17 charges)"),
        ("Cord (20 ft)", "Cord (20 ft)"),
        ("Opal ×40", "Opal ×40"),
    ] {
        assert_eq!(describe_gear("Gear", cell), [expected]);
        assert!(!import_table(build_table("Gear", &format!("\"{cell}\""))).unwrap().1.contains("ambiguous"), "{cell}");
    }
}

#[test]
fn ambiguous_number_after_item_is_reported_and_not_counted() {
    for (cell, expected) in
        [("Opal (300)", "Opal (300)"), ("Chain mail (5)", "Chain mail (worn)"), ("Large pouch (80)", "Large pouch")]
    {
        assert_eq!(describe_gear("Gear", cell), [expected]);
        assert_report_contains(build_table("Gear", cell), &["is ambiguous, and was not read as a count"]);
    }
}

#[test]
fn item_name_ending_in_number_survives_csv_round_trip() {
    let mut player = CharacterFixture(import_roster(build_table("Gear", "Pebble")));
    player.update_character(|character| character.gear[0].name = "Wand (9)".to_owned());
    assert_eq!(crate::inventory::list_gear(&import_roster(to_csv(&player.0).unwrap()).characters()[0]), ["Wand (9)"]);
}
