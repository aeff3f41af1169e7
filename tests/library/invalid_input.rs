//! Corrupt or extreme input produces an error or a usable document, and never a panic.

use std::ops::Range;

use proptest::prelude::*;
use rayon::prelude::*;
use sagewright::base::{PaperSize, Xp};
use sagewright::character::CharacterSpec;
use sagewright::dice::{Dice, SeededRng};
use sagewright::exchange::{characters, house_rules, wiki};
use sagewright::format::{self, rules_file};
use sagewright::print::Layout;
use sagewright::roster::{Edit, Roster};
use sagewright::storage;

use crate::house_rules::TINKER;
use crate::support::*;
use crate::tables::{VALID_CSV, import_table};
use crate::{rule_tables, wiki_pages, workbooks};

const BOUNDARY_NUMBERS: [&str; 9] =
    ["0", "1", "-1", "29", "61", "255", "32767", "999999999999999", "9223372036854775807"];

/// Returns the range of each run of bytes that match `predicate`.
fn find_runs(bytes: &[u8], predicate: fn(u8) -> bool) -> Vec<Range<usize>> {
    let (mut runs, mut start) = (Vec::new(), 0);
    for run in bytes.chunk_by(|a, b| predicate(*a) == predicate(*b)) {
        if predicate(run[0]) {
            runs.push(start..start + run.len());
        }
        start += run.len();
    }
    runs
}

/// Returns `text` with one random mutation. Most mutations preserve the syntax, so that they reach deeper code.
fn mutate_text(text: &str, rng: &mut SeededRng) -> Vec<u8> {
    let mut bytes = text.as_bytes().to_vec();
    let offset = rng.next_index(bytes.len());
    let number = rng.choose(&find_runs(&bytes, |byte| byte.is_ascii_digit())).cloned().unwrap_or(offset..offset);
    let line = rng.choose(&find_runs(&bytes, |byte| byte != b'\n')).cloned().unwrap();
    let (range, replacement) = match rng.next_index(12) {
        0 => (offset..bytes.len(), b" ".to_vec()),
        1 => (offset..offset + 1, vec![rng.next_u64() as u8]),
        2 => (line, b" ".to_vec()),
        3 => (line.clone(), [&bytes[line.clone()], b"\n", &bytes[line]].concat()),
        4..8 => (number, rng.choose(&BOUNDARY_NUMBERS).unwrap().as_bytes().to_vec()),
        _ => (number.end.saturating_sub(1)..number.end, rng.next_index(10).to_string().into_bytes()),
    };
    bytes.splice(range, replacement);
    bytes
}

/// Asserts that `roster` supports export, printing, awards and level-ups.
fn assert_roster_usable(roster: &Roster, rng: &mut SeededRng) {
    assert!(format::from_bytes(&format::to_export(roster).unwrap()).unwrap() == *roster);
    assert!(characters::to_csv(roster).is_ok() && wiki::to_page(roster).text.starts_with("== "));
    for layout in [Layout::Sheet, Layout::Cards] {
        assert!(!build_print_job(roster, layout, PaperSize::A4).layout_part(0).unwrap().is_empty());
    }
    for view in roster.views() {
        assert!(view.build_award("", Xp::new(999_999_999)).is_ok() == view.check_classes().is_ok());
        assert!(view.character.journal.entries().iter().all(|entry| !entry.build_description().heading.is_empty()));
    }
    let (level_edit, _) =
        roster.build_level_grant_edit(&roster.characters().iter().map(|character| character.id).collect(), rng);
    assert!(format::from_bytes(&format::to_bytes(&roster.apply(level_edit).unwrap()).unwrap()).is_ok());
}

/// Mutates `text` once per seed. `try_load` verifies a mutant and returns whether it was accepted. Enough must be
/// accepted to exercise code beyond the parser, and some must be rejected to show that the mutations have an effect.
#[track_caller]
fn fuzz_text(text: &str, try_load: impl Fn(&[u8], &mut SeededRng) -> bool + Sync) {
    const MUTANT_COUNT: u64 = 60;
    let is_accepted = |seed: &u64| {
        let rng = &mut SeededRng::from_seed(*seed);
        try_load(&mutate_text(text, rng), rng)
    };
    let accepted_count = (0..MUTANT_COUNT).into_par_iter().filter(is_accepted).count() as u64;
    assert!(
        (MUTANT_COUNT / 4..MUTANT_COUNT).contains(&accepted_count),
        "{accepted_count} of {MUTANT_COUNT} mutants were accepted"
    );
}

/// Returns `true` if `bytes` imports as characters. Asserts that they are usable, and imports them again as updates.
fn try_import(bytes: &[u8], rng: &mut SeededRng) -> bool {
    let Ok((imported, _)) = import_table(bytes) else { return false };
    let characters: Vec<_> =
        imported.characters.into_iter().map(|imported_character| imported_character.character).collect();
    if characters.is_empty() {
        return false;
    }
    let roster = Roster::default().apply(Edit::Insert(characters)).unwrap();
    assert_roster_usable(&roster, rng);
    crate::tables::import_with_roster(&roster, bytes).is_ok()
}

#[test]
fn mutated_saves_never_panic() {
    let current_format = String::from_utf8(format::to_bytes(&format::from_text(VERSION_1).unwrap()).unwrap()).unwrap();
    for text in [&current_format, include_str!("../saved/version-1/home-made.json")] {
        fuzz_text(text, |bytes, rng| {
            format::from_bytes(bytes).map(|roster| assert_roster_usable(&roster, rng)).is_ok()
        });
    }
}

#[test]
fn mutated_rules_never_panic() {
    for text in [include_str!("../../rules-data/play.json"), TINKER] {
        fuzz_text(text, |bytes, rng| {
            let Ok(rules) = rules_file::from_bytes(bytes) else { return false };
            let classes = rules.parse_classes("tinker").or_else(|_| rules.parse_classes("fighter")).unwrap();
            assert_roster_usable(
                &CharacterFixture::with_rules(
                    rules,
                    &CharacterSpec { classes, ..build_spec("thief", 1) },
                    rng.next_u64(),
                )
                .0,
                rng,
            );
            true
        });
    }
}

#[test]
fn mutated_tables_never_panic() {
    let export =
        String::from_utf8(characters::to_csv(&generate_roster(&build_batch_request([1, 6], 2), 3).unwrap()).unwrap())
            .unwrap();
    for text in [VALID_CSV, &export] {
        fuzz_text(text, try_import);
    }
}

#[test]
fn mutated_wiki_pages_never_panic() {
    let export = wiki::to_page(&generate_roster(&build_batch_request([4, 4], 2), 1).unwrap()).text;
    for text in [&export, wiki_pages::HANDWRITTEN_WIKITEXT, wiki_pages::SAVED_HTML] {
        fuzz_text(text, try_import);
    }
}

#[test]
fn mutated_workbooks_never_panic() {
    type ArchiveBuilder = fn(&[u8]) -> Vec<u8>;
    let cases: [(String, ArchiveBuilder); 2] = [
        (workbooks::build_xlsx_sheet(workbooks::CHARACTER_ROWS), workbooks::build_xlsx),
        (workbooks::build_ods_sheet(workbooks::CHARACTER_ROWS), workbooks::build_ods),
    ];
    for (sheet, build_archive) in cases {
        fuzz_text(&sheet, |sheet, rng| try_import(&build_archive(sheet), rng));
    }
    // An xls file is binary, so mutate random bytes instead of text.
    fuzz_text("no text", |_, rng| {
        let mut bytes = workbooks::XLS_BYTES.to_vec();
        for _ in 0..3 {
            let index = rng.next_index(bytes.len());
            bytes[index] = rng.next_u64() as u8;
        }
        try_import(&bytes, rng)
    });
}

#[test]
fn mutated_rule_tables_never_panic() {
    for text in rule_tables::SAMPLE_TABLES {
        fuzz_text(text, |bytes, _| {
            let Ok((kind, table)) = house_rules::parse_tables(bytes, None).map(|mut tables| tables.remove(0)) else {
                return false;
            };
            let Ok(import_result) = house_rules::import_table(
                &table,
                kind,
                &house_rules::ColumnDefaults::new(),
                &Roster::default().rules().clone(),
            ) else {
                return false;
            };
            assert_eq!(
                rules_file::from_bytes(&rules_file::serialize_patch(&import_result.rules).unwrap()).unwrap(),
                import_result.rules
            );
            import_result.errors.is_empty()
        });
    }
}

proptest! {
    #![proptest_config(build_proptest_config(250))]

    #[test]
    fn arbitrary_dice_notation_round_trips(texts in prop::collection::vec("[0-9]{0,4}[dD]?[0-9]{0,4} ?[-+−]?[0-9]{0,6}|[0-9d+−-]{0,30}|\\PC{0,8}", 20)) {
        for dice in texts.iter().filter_map(|text| text.parse::<Dice>().ok()) {
            prop_assert_eq!(dice.to_string().parse(), Ok(dice));
            let value = SeededRng::from_seed(1).roll_dice(dice).value();
            prop_assert!(dice.count() <= 100 && (dice.min_roll().value()..=dice.max_roll().value()).contains(&value));
        }
    }
}

#[test]
fn empty_zero_filled_and_deeply_nested_files_are_rejected() {
    let nested_input =
        PARTY.replacen("\"race\":", &format!("\"deep\": {}{}, \"race\":", "[".repeat(99_000), "]".repeat(99_000)), 1);
    for invalid in [
        Vec::new(),
        vec![0; 100_000],
        "[".repeat(1_000_000).into(),
        "{\"a\":".repeat(200_000).into(),
        nested_input.into(),
    ] {
        assert!(format::from_bytes(&invalid).is_err() && rules_file::from_bytes(&invalid).is_err());
        assert!(import_table(&invalid).is_err());
    }
}

#[test]
fn limit_errors_state_limit() {
    let file = tempfile::NamedTempFile::new().unwrap();
    file.as_file().set_len((256 << 20) + 1).unwrap();
    assert_error_contains(storage::load_roster(file.path()), "maximum of 256 MiB");

    let oversized_roster =
        format!(r#"{{"format": "sagewright", "version": 1, "characters": [{}0]}}"#, "0,".repeat(20_000));
    assert_error_contains(format::from_text(&oversized_roster), "maximum of 20,000");
    let table = format!("name,class,level\n{}", "a,thief,1\n".repeat(20_001));
    assert_error_contains(import_table(table), "maximum of 20,000");

    let olivia = CharacterFixture::create_olivia();
    let set_notes = |char_count| {
        olivia.0.apply(Edit::modify_character(olivia.character().id, move |character| {
            character.notes = "é".repeat(char_count);
        }))
    };
    assert!(set_notes(100_000).is_ok());
    assert_error_contains(set_notes(100_001), "100,000 characters");
    assert_error_contains(sagewright::print::raster::Dpi::new(1_201), "maximum is 1,200");
}
