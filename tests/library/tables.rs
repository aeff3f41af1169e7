//! Tests of character import from and export to spreadsheets.

use sagewright::base::{Error, Result, text};
use sagewright::exchange::characters::{self, ImportResult, to_csv};
use sagewright::format;
use sagewright::roster::{Edit, Roster};
use sagewright::rules::Rules;
use serde_json::{Value, json};

use crate::command_line::CliFixture;
use crate::support::*;

pub const VALID_CSV: &str = "name,class,level,xp,STR,chosen fields,chosen studies,Forgery,Bugs & Spiders
Zoë Müller,thief,5,12450,9,Fraud,Forgery; Chicanery,40,
René d’Été,druid,1,0,12,Animal Life,Bugs & Spiders,,12
";

/// Imports the first table in `bytes` against `roster`, and returns the result and its report. Any cell error is
/// returned as `Err`.
pub fn import_with_roster(roster: &Roster, bytes: impl AsRef<[u8]>) -> Result<(ImportResult, String)> {
    let table = characters::parse_tables(bytes.as_ref(), roster.rules())?.remove(0);
    let import_result = characters::import_table(&table, roster, 1)?;
    if !import_result.errors.is_empty() {
        return Err(Error::new(
            sagewright::base::ErrorKind::Invalid,
            text::join(import_result.errors.iter().map(|error| &error.message), "\n"),
        ));
    }
    let report =
        [import_result.table_warnings.clone(), import_result.describe_rolls(), import_result.format_warnings(&table)]
            .concat()
            .join("\n");
    Ok((import_result, report))
}

pub fn import_table(bytes: impl AsRef<[u8]>) -> Result<(ImportResult, String)> {
    import_with_roster(&Roster::default(), bytes)
}

#[track_caller]
pub fn import_roster(bytes: impl AsRef<[u8]>) -> Roster {
    let characters =
        import_table(bytes).unwrap().0.characters.into_iter().map(|imported_character| imported_character.character);
    Roster::from_characters(characters.collect(), Rules::built_in()).unwrap()
}

/// Imports `bytes`, and returns the values of `keys` from each character's sheet.
#[track_caller]
pub fn import_sheet_values(bytes: impl AsRef<[u8]>, keys: &[&str]) -> Value {
    let select_values =
        |sheet: Value| keys.iter().map(|key| sheet.pointer(&format!("/{key}")).unwrap().clone()).collect::<Value>();
    import_roster(bytes).views().map(|view| select_values(json!(view.build_sheet()))).collect()
}

#[track_caller]
pub fn assert_report_contains(bytes: impl AsRef<[u8]>, expected_lines: &[&str]) {
    let (_, report) = import_table(bytes).unwrap();
    for line in expected_lines {
        assert!(report.contains(line), "expected “{line}” in:\n{report}");
    }
}

#[test]
fn import_keeps_supplied_values_and_reports_rolled_ones() {
    let zoe = CharacterFixture(import_roster(VALID_CSV));
    let sheet = zoe.view().build_sheet();
    assert_eq!((&*sheet.name, sheet.xp.get(), zoe.get_points("Forgery")), ("Zoë Müller", 12_450, 40));
    assert_eq!(sheet.chosen_studies, [parse_study("Forgery"), parse_study("Chicanery")]);
    assert_report_contains(
        "name,class,level,xp,shoe size,Alignmnt,STR,INT,WIS,DEX,CON,CHA\nAl,thief,1,90000,9,N,9,9,9,9,9,9",
        &[
            "Rolled for Al: Comeliness; the percentile of Strength,",
            "Ignored 2 columns: “shoe size”, “Alignmnt” (did you mean “alignment”?)",
            "90,000 XP exceeds",
        ],
    );
}

#[test]
fn informal_headers_and_cells_are_parsed() {
    let table = "Character,Class & Level,Exp.,HP,Armor Class,GP,Str,Played by,Party,Comments
Ada,Wizard 3,\"5,200 xp\",5/9,9 (robe),12 gp 5 sp,9,Jo,Boars,Owes a debt
Bo,2nd level Rogue,1300/2501,4 of 8,–,-,18/00,,,
Cy,Fighter 3/Thief 3,—,17 hp,4,120,18 (76),,,
Di,fighter-thief (2),?,-2/11,n/a,0,16 (+1),,,
Total,,6500,,,,,,,";
    let keys = ["classes", "level", "current_hit_points", "hit_points", "purse_cp", "scores/STR"];
    assert_eq!(
        import_sheet_values(table, &keys),
        json!([
            [["mage"], 3, 5, 9, 1250, 9],
            [["thief"], 2, 4, 8, 0, 18],
            [["fighter", "thief"], 3, 17, 17, 12_000, 18],
            [["fighter", "thief"], 2, -2, 11, 0, 16]
        ])
    );
    let extra_values = import_sheet_values(table, &["xp", "armour_class", "player", "group", "percentiles/STR"]);
    assert_eq!(
        json!([extra_values[0][0], extra_values[0][1], extra_values[0][2], extra_values[0][3]]),
        json!([5200, 9, "Jo", "Boars"])
    );
    assert_eq!(
        json!([extra_values[1][0], extra_values[1][4], extra_values[2][1], extra_values[2][4]]),
        json!([1300, 100, 4, 76])
    );
    assert_eq!(import_roster(table).characters()[0].notes, "Owes a debt");
    assert_report_contains(table, &["Skipped because they are not characters: Row 6 (“Total”)", "“Exp.” as XP"]);
}

#[test]
fn money_accepts_either_decimal_separator() {
    for (delimiter, cell, expected_copper) in [
        (";", "12,5", 1250),
        (";", "12.5", 1250),
        (";", "1.200", 120_000),
        ("\t", "12,5", 1250),
        ("\t", "1,200.50", 120_050),
    ] {
        let table = ["name", "class", "level", "gold\nAl", "thief", "1", cell].join(delimiter);
        assert_eq!(import_sheet_values(table, &["purse_cp"]), json!([[expected_copper]]), "{cell}");
    }
    assert_error_contains(import_table("name,class,level,gold\nAl,thief,1,1.200"), "is not a valid amount of money");
}

#[test]
fn current_and_max_hit_points_accept_separate_columns() {
    for headers in ["HP,HP (max)", "current HP,maximum HP", "HP now,hit points"] {
        let table = format!("name,class,level,{headers}\nAl,cleric,4,7,28");
        assert_eq!(import_sheet_values(table, &["current_hit_points", "hit_points"]), json!([[7, 28]]), "{headers}");
    }
    assert_error_contains(import_table("name,class,level,HP\nAl,cleric,4,28/7"), "exceeds Max HP");
    assert_error_contains(
        import_table("name,class,level,HP,Max HP\nAl,cleric,4,7/20,28"),
        "conflicts with “Max HP” (28)",
    );
    assert_error_contains(import_table("name,class,level,HP\nAl,cleric,4,09-May"), "is a date");
}

#[test]
fn bracketed_subject_is_parsed_and_study_text_becomes_notes() {
    for (headers, cells) in [
        ("History (Lost Kings)", "11"),
        ("History", "11 (Lost Kings)"),
        ("History,subjects", "11,History: Lost Kings 11"),
        ("History,study", "11,History (Lost Kings)"),
    ] {
        let cleric = CharacterFixture(import_roster(format!("name,class,level,{headers}\nAl,cleric,2,{cells}")));
        assert_eq!(
            (cleric.get_points("History"), &*cleric.view().build_study_row(&parse_study("History")).format_subjects()),
            (11, "Lost Kings 11 (amateur)")
        );
    }
    let table = "name,class,level,History\nAl,thief,2,Raised by geese";
    assert_eq!(import_roster(table).characters()[0].notes, "History: Raised by geese");
    assert_report_contains(table, &["“History” contains text instead of points, so it was imported as notes."]);
}

#[test]
fn imported_equipment_and_spells_affect_stats() {
    let table = "name,class,level,STR,DEX,honour,Weapon 1,Weapon 2,armor,gear,spells
Al,fighter/mage,1,10/50,10/50,11,long sword +1,Whizzbang,chain mail and shield,\"3 torches, Rope, hemp, lucky pebble\",\"Sleep, Zap\"";
    let sheet = &import_sheet_values(table, &["armour_class", "attacks/0/weapon", "attacks/0/to_hit"])[0];
    let spells = import_sheet_values(table, &["spells/0/name", "spells/0/level", "spells/1/name", "spells/1/level"]);
    assert_eq!(spells[0], json!(["Sleep", 1, "Zap", null]));
    let to_hit = import_roster(table).views().next().unwrap().adjustments().to_hit + 1;
    assert_eq!(*sheet, json!([4, "Long sword +1", to_hit]));
    let fixture = CharacterFixture(import_roster(table));
    assert_eq!(fixture.character().gear.iter().map(|gear| gear.count).collect::<Vec<_>>(), [1, 1, 1, 3, 1, 1]);
    assert_eq!(
        (fixture.character().armour_class_override, &fixture.character().weapons[..]),
        (None, &["Whizzbang".to_owned()][..])
    );
    assert_report_contains(table, &["without combat stats: Whizzbang", "spell lists: Zap"]);
}

#[test]
fn transposed_table_is_imported() {
    let transposed_table =
        "Our party\n\n,Name,Zoë Müller,René d’Été\n,class,thief,druid\n,level,5,1\n,xp,12450,0\n,STR,9,12
,chosen fields,Fraud,Animal Life\n,chosen studies,Forgery; Chicanery,Bugs & Spiders\n,Forgery,40,\n,Bugs & Spiders,,12";
    assert!(import_roster(transposed_table) == import_roster(VALID_CSV));
    assert_error_contains(import_table(transposed_table.replace("druid", "drood")), "Column D, row “class”");
}

#[test]
fn all_invalid_rows_are_listed_with_close_suggestions_only() {
    let table = "name,class,level,STR,STR %\nAl,theif,1\nBo,barbarian,1\nCy,fighter/thief,4/5\nDi,fighter,1,18/10,76\nEd,Fighter 2,3\nFa,thief,1";
    let error = import_table(table).unwrap_err().to_string();
    let lines: Vec<&str> = error.lines().collect();
    assert_eq!(lines.len(), 5, "{error}");
    assert!(lines[0].ends_with("Did you mean “thief”?") && !lines[1].contains("Did you mean"), "{error}");
    assert!(lines[2].starts_with("Row 4, column “level”") && lines[2].contains("share one"), "{error}");
    assert!(lines[3].contains("“STR %” (76) conflicts with “STR” (18/10)"), "{error}");
    assert!(lines[4].contains("conflicts with “class” (Fighter 2)"), "{error}");
    assert_error_contains(
        import_table(b"\xef\xbb\xbfname,class,level\nAl,thief,1\nBj\xf6rn,thief,1"),
        "Row 3 is not valid UTF-8",
    );
}

#[test]
fn import_emits_same_warnings_as_new() {
    let cli = CliFixture::new();
    let capture_stderr = |line: &str| String::from_utf8(cli.run_for_output(line).stderr).unwrap();
    let new_warnings =
        capture_stderr("new --class paladin --race human --alignment CE --scores 3,12,14,12,12,3,12 -o a.json");
    cli.write_file(
        "t.csv",
        "name,class,level,alignment,STR,INT,WIS,DEX,CON,CHA,COM\nAl,paladin,1,CE,3,12,14,12,12,3,12",
    );
    let import_warnings = capture_stderr("import t.csv -o b.json");
    assert!(
        new_warnings.lines().count() >= 3
            && new_warnings.lines().all(|line| import_warnings.contains(&line["warning: ".len()..])),
        "{new_warnings}{import_warnings}"
    );
}

#[test]
fn cli_remaps_column_and_reports_duplicate_name() {
    let cli = CliFixture::new();
    cli.write_file("t.csv", "name,calling,level,Blood\nAl,thief,1,3\nAL,mage,2,4");
    cli.assert_fails("import t.csv -o t.json", "--column");
    cli.assert_fails("import t.csv --column calling=clas -o t.json", "Did you mean “class”?");
    let stderr = cli.run_for_output("import t.csv --column calling=class --column blood=hp -o t.json").stderr;
    assert!(String::from_utf8_lossy(&stderr).contains("Duplicate names"));
    assert_eq!(cli.run_for_json("show t.json --json")[1]["hit_points"], 4);
}

#[test]
fn roster_file_is_rejected_as_table() {
    assert_error_contains(import_table(PARTY), "already a Sagewright roster");
}

#[test]
fn existing_character_is_updated_only_from_non_blank_cells() {
    let party = format::from_text(PARTY).unwrap();
    let existing_character = party.find_by_name("Olivia").unwrap();
    let table = "name,class,level,xp,hp,gold,Forgery,STR,notes,race,weapons\nolivia,thief,5,11000,9/30,7,44,,New scar,,dagger; club";
    let (import_result, _) = import_with_roster(&party, table).unwrap();
    let update = import_result.characters[0].update.clone().unwrap().unwrap();
    let (state, changes) = (update.character.state(), update.changes.join("\n"));
    let totals = [
        state.level.get(),
        state.xp.get(),
        state.hit_points.get(),
        state.purse.get(),
        state.points(&parse_study("Forgery")).get(),
    ];
    assert_eq!(totals, [5, 11_000, 30, 700, 44]);
    assert!(
        update.character.journal.entries().starts_with(existing_character.journal.entries())
            && update.character.race == existing_character.race
    );
    assert!(
        update.character.notes.starts_with(existing_character.notes.trim())
            && update.character.notes.ends_with("New scar")
    );
    assert!(
        update.character.gear.starts_with(&existing_character.gear)
            && update.character.gear.len() == existing_character.gear.len() + 1
    );
    assert!(changes.contains("Level: 4 → 5") && changes.contains("→ 44"), "{changes}");

    let updated_roster = party.apply(Edit::replace_character(update.character)).unwrap();
    let compute_update = |roster: &Roster, table: &[u8]| {
        import_with_roster(roster, table).unwrap().0.characters.remove(0).update.unwrap()
    };
    assert_eq!(compute_update(&updated_roster, table.as_bytes()).unwrap().changes, [""; 0]);
    assert_error_contains(compute_update(&party, b"name,class,level\nOlivia,mage,4"), "a different class");
    assert_error_contains(compute_update(&party, b"name,class,level\nOlivia,thief,2"), "already level 4");
}

#[test]
fn reimporting_export_changes_nothing() {
    for roster in [format::from_text(PARTY).unwrap(), generate_roster(&build_batch_request([1, 9], 5), 40).unwrap()] {
        for imported_character in import_with_roster(&roster, to_csv(&roster).unwrap()).unwrap().0.characters {
            let update = imported_character.update.unwrap().unwrap();
            assert_eq!(update.changes, [""; 0]);
            assert_eq!(&update.character, &**roster.get(update.character.id).unwrap());
        }
    }
}

#[test]
fn custom_class_name_overrides_built_in_alias() {
    let rules = parse_house_rules(&crate::house_rules::TINKER.replace("\"tinker\"", "\"rogue\""));
    assert_eq!(&*rules.find_class("Rogue").unwrap(), "rogue");
}

#[test]
fn encoding_and_delimiter_variants_yield_same_roster() {
    let semicolons = VALID_CSV.replace("Forgery; Chicanery", "\"Forgery; Chicanery\"").replace(',', ";");
    let encode_utf16 =
        |text: &str| format!("\u{feff}{text}").encode_utf16().flat_map(u16::to_le_bytes).collect::<Vec<u8>>();
    let variants: [Vec<u8>; 10] = [
        semicolons.replace("12450", "12.450").into(),
        encode_utf16(&VALID_CSV.replace(',', "\t").replace('\n', "\r\n")),
        encoding_rs::WINDOWS_1252.encode(VALID_CSV).0.into(),
        format!("\u{feff}{}", VALID_CSV.replace('\n', "\r")).into(),
        format!("The town of Ash,,,\n\n{}", VALID_CSV.replace('\n', "\n,,,\n")).into(),
        VALID_CSV.replace("name,class,level,xp,STR", "Name, CLASS ,Level,XP,Strength").replace("thief", "THIEF").into(),
        VALID_CSV.replace("12450", "\"12,450\"").into(),
        VALID_CSV.replace('&', "and").into(),
        VALID_CSV.replace(",9,", ", 9.0 ,").into(),
        format!("sep=;\n{semicolons}").into(),
    ];
    for (index, variant) in variants.iter().enumerate() {
        assert!(import_roster(variant) == import_roster(VALID_CSV), "variant {index}");
    }
    assert_report_contains(&variants[2], &["decoded as windows-1252"]);
}

#[test]
fn cell_error_includes_row_and_column() {
    assert_error_contains(
        import_table(VALID_CSV.replace("druid", "drood")),
        "Row 3, column “class”: Unknown class “drood”",
    );
    assert_error_contains(import_table(VALID_CSV.replace(",9,", ",nine,")), "Row 2, column “STR”");
    assert_error_contains(import_table(VALID_CSV.replace("12450", "12,450")), "Row 2");
    assert_error_contains(
        import_table(VALID_CSV.replace("12450", "5")),
        "Row 2, column “xp”: Level 5 requires at least 10,001",
    );
    for second_name in ["Bob", "\"Bob\""] {
        assert_error_contains(
            import_table(format!("name,class,level\n\"Al,thief,5\n{second_name},thief,3\n")),
            "Row 2: Unclosed quotation mark",
        );
    }
}

#[test]
fn missing_choices_are_inferred_from_highest_totals() {
    let sheet = CharacterFixture(import_roster("name,class,level,Lockpicking,Burglary,Guile\nAl,thief,5,44,25,9"))
        .view()
        .build_sheet();
    assert_eq!(sheet.chosen_studies, [parse_study("Lockpicking"), parse_study("Burglary")]);
}

#[test]
fn csv_export_round_trips() {
    for roster in [format::from_text(PARTY).unwrap(), generate_roster(&build_batch_request([1, 20], 8), 60).unwrap()] {
        let table = to_csv(&roster).unwrap();
        let (_, report) = import_table(&table).unwrap();
        assert!(!report.contains("Rolled") && !report.contains("Ignored"), "{report}");
        let reexported_csv = to_csv(&import_roster(&table)).unwrap();
        for (expected, actual) in
            String::from_utf8_lossy(&table).lines().zip(String::from_utf8_lossy(&reexported_csv).lines())
        {
            assert_eq!(expected, actual);
        }
        assert_eq!(table.len(), reexported_csv.len());
    }
}

#[test]
fn export_escapes_formulas() {
    for name in ["=1+1", "+SUM(A1)", "-2", "@x", "'=1", "a,\"b\"\n=c"] {
        let mut fixture = CharacterFixture::create_olivia();
        fixture.update_character(move |character| {
            (character.name, character.race, character.tags) = (name.into(), name.into(), vec![name.into()]);
        });
        let table = to_csv(&fixture.0).unwrap();
        let row = csv::Reader::from_reader(&table[..]).records().next().unwrap().unwrap();
        assert!(row.iter().all(|cell| !cell.starts_with(['=', '+', '-', '@'])), "{row:?}");
        assert_eq!(import_roster(&table).characters()[0].name, name);
    }
}

#[test]
fn scientific_notation_gives_same_values_as_plain_numbers() {
    let keys = ["level", "xp", "scores/STR", "gold"];
    let expected = import_sheet_values("name,class,level,xp,STR,gold\nAnn,fighter,1,150,16,12.5", &keys);
    for table in [
        "name,class,level,xp,STR,gold\nAnn,fighter,1.00E+00,1.50E+02,1.60E+01,1.25E+01",
        "name;class;level;xp;STR;gold\nAnn;fighter;1,00E+00;1,50E+02;1,60E+01;1,25E+01",
    ] {
        assert_eq!(import_sheet_values(table, &keys), expected);
    }
}

#[test]
fn rounded_scientific_notation_is_reported() {
    assert_error_contains(import_table("name,class,level,xp\nAnn,fighter,4,1.23E+04"), "may have been rounded");
}
