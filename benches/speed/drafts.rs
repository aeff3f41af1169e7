//! Benchmarks recovery drafts during typing in a roster with 500 portraits.

use std::sync::Arc;
use std::time::{Duration, Instant};

use sagewright::character::Character;
use sagewright::roster::Edit;
use sagewright::storage::{self, Draft, DraftWriter, Store};

use crate::portraits::{self, CHARACTER_COUNT};
use crate::process::Fixture;
use crate::{BenchResult, format_verdict, print_table_header};

/// Ten keystrokes per second for five seconds.
const KEYSTROKE_COUNT: usize = 50;
const KEYSTROKE_INTERVAL: Duration = Duration::from_millis(100);

/// Returns the total megabytes that this process has written, from `/proc/self/io`.
fn read_megabytes_written() -> BenchResult<f64> {
    let counters = std::fs::read_to_string("/proc/self/io")?;
    Ok(counters
        .lines()
        .find_map(|line| line.strip_prefix("wchar: "))
        .ok_or("no wchar line in /proc/self/io")?
        .parse::<f64>()?
        / 1e6)
}

pub fn run_benchmark(fixture: &Fixture) -> BenchResult {
    let file = portraits::write_roster(fixture)?;

    // Worst case: the store has no backup of this file.
    let (store, loaded_file) = (Store::new(fixture.resolve_path("drafting")), storage::load_roster(&file)?);
    let (writer, mut roster) = (DraftWriter::spawn(store.clone()), Arc::new(loaded_file.roster));
    let megabytes_at_open = read_megabytes_written()?;
    writer.set_base_file(&file, loaded_file.fingerprint, roster.clone());
    while store.list_backups(&file).is_empty() {
        std::thread::sleep(Duration::from_millis(5));
    }

    let megabytes_at_typing_start = read_megabytes_written()?;
    let mut notes = String::new();
    for ch in ('a'..='z').cycle().take(KEYSTROKE_COUNT) {
        std::thread::sleep(KEYSTROKE_INTERVAL);
        notes.push(ch);
        let character = Character { notes: notes.clone(), ..(*roster.characters()[CHARACTER_COUNT / 2]).clone() };
        roster = Arc::new(roster.apply(Edit::replace_character(character))?);
        let origin = Some((file.clone(), loaded_file.fingerprint));
        writer.queue_draft(Some(Draft {
            roster: roster.clone(),
            origin,
            task: serde_json::Value::Null,
            sessions: serde_json::Value::Null,
        }));
    }
    let last_keystroke = Instant::now();
    while !has_draft_containing(fixture, &notes)? {
        std::thread::sleep(Duration::from_millis(5));
    }
    let (lag_seconds, typing_megabytes) =
        (last_keystroke.elapsed().as_secs_f64(), read_megabytes_written()? - megabytes_at_typing_start);

    drop(writer);
    if store.scan_drafts().orphans.first().is_none_or(|orphan| orphan.draft.roster != roster) {
        return Err("the recovered draft does not match the roster".into());
    }
    print_table_header(&["Work", "Written", "Lag", "Goal", ""]);
    let size = file.metadata()?.len() / 1_000_000;
    println!(
        "| Five seconds of typing in a roster with {CHARACTER_COUNT} portraits ({size} MB) | {typing_megabytes:.3} MB | {lag_seconds:.2} s | under 5 MB and 1 s | {} |",
        format_verdict(typing_megabytes < 5.0 && lag_seconds < 1.0)
    );
    println!(
        "| One-time backup, if the file was saved elsewhere | {:.0} MB | | | |",
        megabytes_at_typing_start - megabytes_at_open
    );
    Ok(())
}

fn has_draft_containing(fixture: &Fixture, text: &str) -> BenchResult<bool> {
    for entry in std::fs::read_dir(fixture.resolve_path("drafting/drafts"))? {
        let path = entry?.path();
        if path.extension().is_some_and(|extension| extension == "draft")
            && std::fs::read_to_string(path)?.contains(text)
        {
            return Ok(true);
        }
    }
    Ok(false)
}
