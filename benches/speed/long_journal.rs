//! Generates one character with a long journal of awards, purchases and uses.

use std::path::PathBuf;

use serde_json::Value;

use crate::BenchResult;
use crate::process::Fixture;

pub const ENTRY_COUNT: usize = 10_000;

/// Writes a character with `entry_count` entries, and returns the file's stem and path.
pub fn write_roster(fixture: &Fixture, entry_count: usize) -> BenchResult<(String, PathBuf)> {
    const REPEATED_COMMANDS: [&str; 3] =
        ["award FILE --xp 1", "item FILE buy torch:2 --price 0", "item FILE use torch"];
    let file_stem = format!("entries-{entry_count}");
    let file_name = format!("{file_stem}.json");
    fixture.run_cli(&format!("new --class cleric --level 9 --seed SEED -o {file_name} --force"))?;
    for command_line in REPEATED_COMMANDS {
        fixture.run_cli(&command_line.replace("FILE", &file_name))?;
    }
    let path = fixture.resolve_path(&file_name);
    let mut file: Value = serde_json::from_slice(&std::fs::read(&path)?)?;
    let journal = file["characters"][0]["journal"].as_array_mut().ok_or("the character has no journal")?;
    let repeated_entries = journal.split_off(journal.len() - REPEATED_COMMANDS.len());
    for mut entry in repeated_entries.into_iter().cycle().take(entry_count - journal.len()) {
        entry["id"] = format!("{:016x}", rand::random::<u64>()).into();
        journal.push(entry);
    }
    std::fs::write(&path, serde_json::to_vec(&file)?)?;
    Ok((file_stem, path))
}
