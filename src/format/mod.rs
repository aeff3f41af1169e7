//! The saved file format, documented in `docs/file-format.md`.

mod diff;
pub(crate) mod json;
mod key_schema;
mod known_keys;
mod migrations;
mod name_normalisation;
mod prescan;
mod read;
pub mod rules_file;
mod schema_cursor;
mod write;

use schemars::JsonSchema;
use schemars::generate::SchemaSettings;
use serde::{Deserialize, Serialize};
use serde_json::Value;

pub(crate) use diff::{DiffApplier, RosterDiff};
pub use json::to_pretty_bytes as json_text;
pub(crate) use known_keys::{copy_known_character_keys, copy_known_company_keys};
pub(crate) use read::parse_version;
pub use read::{ParsedRoster, from_bytes, from_text, is_roster, parse_roster};
pub use schema_cursor::SchemaCursor;
pub(crate) use write::has_current_header;
pub use write::{to_bytes, to_export, to_export_with_rules, to_player_file};

use crate::base::{Ancestry, UnknownFields, is_default};
use crate::character::{Character, RuleToggles, Sheet};
use crate::roster::{Company, SessionRecord, TreasuryRecord};
use crate::rules::HouseRules;

const FORMAT_NAME: &str = "sagewright";
/// The file extensions of a roster. New files use the first, which is associated with Sagewright.
pub const EXTENSIONS: [&str; 2] = ["sagewright", "json"];
/// The format version that is written, and the newest that can be read.
pub const VERSION: u64 = 3;

/// A Sagewright roster.
#[derive(Serialize, Deserialize, JsonSchema)]
#[serde(expecting = "a Sagewright roster")]
#[schemars(rename = "Sagewright")]
struct RosterFile<C> {
    /// Always "sagewright".
    format: String,
    version: u64,
    /// Whether Send to players wrote the file, so that opening it merges it into the player's own copy.
    #[serde(rename = "for_player", default, skip_serializing_if = "is_default")]
    is_for_player: bool,
    #[serde(rename = "switches", default)]
    toggles: RuleToggles,
    #[serde(default, skip_serializing_if = "is_default")]
    house_rules: HouseRules,
    #[serde(default, skip_serializing_if = "is_default")]
    company: Option<Company>,
    /// The records of past game sessions.
    #[serde(default, skip_serializing_if = "is_default")]
    sessions: Vec<SessionRecord>,
    /// The ledger of the company's treasury, and of each group's.
    #[serde(default, skip_serializing_if = "is_default")]
    treasury: Vec<TreasuryRecord>,
    #[serde(default, skip_serializing_if = "is_default")]
    ancestry: Ancestry,
    #[serde(flatten)]
    unknown_fields: UnknownFields,
    characters: Vec<C>,
}

#[derive(Serialize, JsonSchema)]
#[schemars(rename = "Character")]
struct ExportedCharacter<'a, S = Sheet> {
    #[serde(flatten)]
    character: &'a Character,
    /// Calculated stats. Present only in exports, and ignored when reading.
    #[serde(skip_serializing_if = "Option::is_none")]
    sheet: Option<S>,
}

/// Removes each key from the `required` lists of `read_schema` unless `write_schema` also requires it.
fn intersect_required_keys(read_schema: &mut Value, write_schema: &Value) {
    match read_schema {
        Value::Object(members) => {
            if let Some(Value::Array(required)) = members.get_mut("required") {
                required.retain(|key| {
                    write_schema["required"].as_array().is_some_and(|write_schema| write_schema.contains(key))
                });
            }
            for (key, member) in members {
                intersect_required_keys(member, &write_schema[key]);
            }
        }
        Value::Array(items) => {
            for (index, item) in items.iter_mut().enumerate() {
                intersect_required_keys(item, &write_schema[index]);
            }
        }
        _ => {}
    }
}

/// Generates the JSON Schema of a saved or exported file. It accepts everything that is written and everything that can
/// be read.
pub fn generate_schema() -> Value {
    let generate = |settings: SchemaSettings| {
        settings.into_generator().into_root_schema_for::<RosterFile<ExportedCharacter<'_>>>()
    };
    let mut schema = generate(SchemaSettings::default().for_deserialize()).to_value();
    intersect_required_keys(&mut schema, generate(SchemaSettings::default().for_serialize()).as_value());
    schema
}
