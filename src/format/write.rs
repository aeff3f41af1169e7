//! Serializes a roster to file bytes.

use rayon::prelude::*;

use super::{ExportedCharacter, FORMAT_NAME, RosterFile, VERSION, json};
use crate::base::{Result, limits, text};
use crate::roster::Roster;
use crate::rules::Rules;

/// The maximum indented depth, which puts each journal entry on its own line.
const MAX_INDENT_DEPTH: usize = 4;
/// The nesting depth of a character: the root object, then the `characters` array.
const CHARACTER_DEPTH: usize = 2;
/// The bytes that follow the last character.
const FILE_SUFFIX: &[u8] = b"]\n}\n";
/// The number of characters serialized in parallel before their output is concatenated.
const CHUNK_SIZE: usize = 64;

/// Returns `true` if `bytes` start as every file that this version writes does.
pub(crate) fn has_current_header(bytes: &[u8]) -> bool {
    bytes.starts_with(format!("{{\n  \"format\": \"{FORMAT_NAME}\",\n  \"version\": {VERSION},").as_bytes())
}

/// Builds the file's non-character data.
pub(super) fn build_header(roster: &Roster, saved_rules: &Rules) -> RosterFile<()> {
    RosterFile {
        format: FORMAT_NAME.to_owned(),
        version: VERSION,
        is_for_player: false,
        toggles: roster.toggles().clone(),
        house_rules: saved_rules.house_rules().clone(),
        company: roster.company().cloned(),
        sessions: roster.sessions().to_vec(),
        treasury: roster.treasury_records().to_vec(),
        ancestry: roster.ancestry().clone(),
        unknown_fields: roster.unknown_fields().clone(),
        characters: Vec::new(),
    }
}

/// Returns a size that most saved files do not exceed. Growing a buffer of this size would copy it.
fn estimate_file_size(roster: &Roster) -> usize {
    const BYTES_PER_CHARACTER: usize = 10_000;
    let portraits = roster.characters().iter().filter_map(|character| character.portrait.as_ref());
    let base64_size: usize = portraits.map(|portrait| portrait.bytes().len() / 3 * 4).sum();
    (base64_size + BYTES_PER_CHARACTER * roster.characters().len()).min(limits::MAX_FILE_BYTES as usize)
}

fn serialize_roster(roster: &Roster, header: &RosterFile<()>, should_include_sheets: bool) -> Result<Vec<u8>> {
    // Insert the characters into the empty array at the end of the header.
    let mut out = json::to_pretty_bytes(header, MAX_INDENT_DEPTH)?;
    out.truncate(out.len() - FILE_SUFFIX.len());
    out.reserve(estimate_file_size(roster));
    let mut separator: &[u8] = b"\n    ";
    for chunk in roster.characters().chunks(CHUNK_SIZE) {
        let texts = chunk.par_iter().map(|character| {
            let mut text = Vec::new();
            let sheet = should_include_sheets.then(|| roster.view(character).build_sheet());
            json::append_value(&mut text, &ExportedCharacter { character, sheet }, CHARACTER_DEPTH, MAX_INDENT_DEPTH)?;
            Ok(text)
        });
        for text in texts.collect::<Result<Vec<_>>>()? {
            out.extend_from_slice(separator);
            out.extend_from_slice(&text);
            separator = b",\n    ";
        }
        ensure!(
            (out.len() as u64) < limits::MAX_FILE_BYTES - 16,
            limit_error!(
                "{} exceed the maximum file size of {} MiB. Move some of them to another file.",
                text::format_plural(roster.characters().len(), "character"),
                limits::MAX_FILE_BYTES >> 20
            )
        );
    }
    out.extend_from_slice(b"\n  ");
    out.extend_from_slice(FILE_SUFFIX);
    Ok(out)
}

/// Serializes `roster` for saving.
pub fn to_bytes(roster: &Roster) -> Result<Vec<u8>> {
    serialize_roster(roster, &build_header(roster, roster.rules()), false)
}

/// Serializes `roster` with each character's computed sheet included.
pub fn to_export(roster: &Roster) -> Result<Vec<u8>> {
    to_export_with_rules(roster, roster.rules())
}

/// Like [`to_export`], for a roster evaluated under override rules. The file stores `original_rules`.
pub fn to_export_with_rules(roster: &Roster, original_rules: &Rules) -> Result<Vec<u8>> {
    serialize_roster(roster, &build_header(roster, original_rules), true)
}

/// Serializes `roster` with `saved_rules`, marked as a file that merges into a player's own copy.
pub fn to_player_file(roster: &Roster, saved_rules: &Rules) -> Result<Vec<u8>> {
    serialize_roster(roster, &RosterFile { is_for_player: true, ..build_header(roster, saved_rules) }, false)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn saved_file_has_current_header() {
        assert!(has_current_header(&to_bytes(&Roster::default()).unwrap()));
    }
}
