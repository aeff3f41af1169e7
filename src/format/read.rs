//! Parses a roster file of any supported version.

use std::sync::LazyLock;

use rayon::prelude::*;
use serde::Deserialize;
use serde_json::value::RawValue;

use super::json::{self, JsonSlice};
use super::key_schema::{KeySchema, SchemaNodeId};
use super::name_normalisation::NameNormaliser;
use super::prescan::scan_json;
use super::{ExportedCharacter, FORMAT_NAME, RosterFile, VERSION, migrations};
use crate::base::{Result, text};
use crate::character::Character;
use crate::roster::Roster;
use crate::rules::Rules;

/// The key schema of a roster file. Sheets are never read back, so their contents are not included.
pub(super) static KEY_SCHEMA: LazyLock<KeySchema> = LazyLock::new(|| {
    KeySchema::from_json_schema(schemars::schema_for!(RosterFile<ExportedCharacter<'_, ()>>).as_value())
});

/// A parsed roster and the warnings about its file.
#[derive(Debug)]
pub struct ParsedRoster {
    pub roster: Roster,
    /// A warning, with its location, for each unknown key that resembles a known one.
    pub typo_warnings: Vec<String>,
    /// Whether Send to players wrote the file.
    pub is_for_player: bool,
}

#[derive(Deserialize)]
struct FormatHeader<'a> {
    #[serde(borrow)]
    format: Option<&'a RawValue>,
    #[serde(borrow)]
    version: Option<&'a RawValue>,
}

/// Returns an error if `version` is missing, 0 or newer than [`VERSION`].
pub(super) fn check_version(version: Option<u64>) -> Result<()> {
    let Some(version @ 1..) = version else {
        return Err(parse_error!("\"version\" must be an integer of at least 1."));
    };
    ensure!(
        version <= VERSION,
        parse_error!(
            "Unsupported format version {version}, from a newer Sagewright; the maximum is {VERSION}. Update Sagewright to open it."
        )
    );
    Ok(())
}

fn check_header(format: Option<&str>, version: Option<u64>) -> Result<()> {
    ensure!(
        format == Some(FORMAT_NAME),
        parse_error!("This is not a Sagewright roster: it is missing \"format\": \"{FORMAT_NAME}\".")
    );
    check_version(version)
}

/// Checks the format and version first, so that a foreign or newer file is reported as such instead of by its first
/// invalid key.
fn check_file_type(text: &str) -> Result<()> {
    let Ok(FormatHeader { format, version }) = serde_json::from_str(text) else { return Ok(()) };
    let format = format.and_then(|raw| serde_json::from_str(raw.get()).ok());
    check_header(format, version.and_then(|raw| raw.get().parse().ok()))
}

/// Applies `operation` to every slice in parallel. On failure, returns the first error in file order.
fn try_map_parallel<T: Send>(
    slices: &[JsonSlice<'_>],
    operation: impl Fn(JsonSlice<'_>) -> Result<T> + Sync,
) -> Result<Vec<T>> {
    let results: Result<Vec<T>> = slices.par_iter().map(|slice| operation(*slice)).collect();
    // The first error that a thread hits may not be the first in the file, so retry sequentially.
    results.or_else(|_| slices.iter().map(|slice| operation(*slice)).collect())
}

fn parse_character(slice: JsonSlice<'_>, version: u64) -> Result<Character> {
    let mut character = migrations::parse_character(slice, version)?;
    character.unknown_fields.remove("sheet");
    character.validate().map_err(|error| {
        slice.add_location(error.with_context(text::truncate_for_message(&character.display_name())))
    })?;
    Ok(character)
}

fn parse_roster_text(text: &str) -> Result<ParsedRoster> {
    let file_slice = JsonSlice::for_roster(text);
    let header =
        scan_json(file_slice, &KEY_SCHEMA, KEY_SCHEMA.root).and_then(|report| Ok((report, file_slice.parse()?)));
    let (mut report, mut saved): (_, RosterFile<&RawValue>) = match header {
        Ok(header) => header,
        Err(error) => return check_file_type(text).and(Err(error)),
    };
    check_header(Some(&saved.format), Some(saved.version))?;
    migrations::migrate_header(&mut saved);
    let rules = Rules::with_house_rules(&saved.house_rules).map_err(|error| error.at_key("house_rules"))?;

    let slices =
        saved.characters.iter().enumerate().map(|(index, raw)| JsonSlice::for_character(text, raw.get(), index));
    let slices: Vec<JsonSlice<'_>> = slices.collect();
    let characters_node = KEY_SCHEMA.get(KEY_SCHEMA.root).get_child("characters").unwrap_or(SchemaNodeId::ANY);
    for character_report in
        try_map_parallel(&slices, |slice| scan_json(slice, &KEY_SCHEMA, KEY_SCHEMA.get(characters_node).items))?
    {
        report.merge_report(character_report)?;
    }
    let mut characters = try_map_parallel(&slices, |slice| parse_character(slice, saved.version))?;

    let normaliser = LazyLock::new(|| NameNormaliser::from_rules(&rules));
    characters.par_iter_mut().for_each(|character| {
        if NameNormaliser::has_unknown_name(&rules, character)
            && let Some(normalised_character) = normaliser.normalise_names(character)
        {
            *character = normalised_character;
        }
        character.derive_missing_ids();
    });
    let roster = Roster::new(characters, saved.company, saved.toggles, rules.clone(), saved.unknown_fields)?
        .with_ancestry(saved.ancestry)
        .with_sessions(saved.sessions)?
        .with_treasury_records(saved.treasury)?;
    Ok(ParsedRoster {
        roster,
        is_for_player: saved.is_for_player,
        typo_warnings: report.typos.iter().map(|typo| typo.format_warning(text)).collect(),
    })
}

/// Returns `true` if `bytes` declare the roster format, of any version.
pub fn is_roster(bytes: &[u8]) -> bool {
    let header = serde_json::from_slice::<FormatHeader<'_>>(bytes).ok();
    header.and_then(|header| header.format).is_some_and(|format| format.get().trim_matches('"') == FORMAT_NAME)
}

/// Returns the format version of the roster in `bytes`, or `None` if they are not a roster.
pub(crate) fn parse_version(bytes: &[u8]) -> Option<u64> {
    let text = json::decode_utf8(bytes).ok()?;
    let header: FormatHeader<'_> = serde_json::from_str(&text).ok()?;
    header.format.and(header.version)?.get().parse().ok()
}

/// Parses a saved or exported file.
pub fn parse_roster(bytes: &[u8]) -> Result<ParsedRoster> {
    parse_roster_text(&json::decode_utf8(bytes)?)
}

/// Parses a roster and discards the warnings, for files that have not been edited manually.
pub fn from_bytes(bytes: &[u8]) -> Result<Roster> {
    Ok(parse_roster(bytes)?.roster)
}

/// Like [`from_bytes`], but parses a string.
pub fn from_text(text: &str) -> Result<Roster> {
    Ok(parse_roster_text(text)?.roster)
}
