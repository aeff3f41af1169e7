//! Reads and writes standalone house rules files.

use std::collections::{BTreeMap, BTreeSet};

use serde::Deserialize;
use serde::de::IgnoredAny;
use serde_json::{Map, Value};
use strum::VariantArray;

use super::json::{self, JsonSlice};
use super::key_schema::{KeySchema, SchemaNodeId};
use super::prescan::scan_json;
use super::{VERSION, migrations, read};
use crate::base::{Result, text};
use crate::rules::{Collection, HouseRules, Rules};

/// The key that marks a complete rules file, in which omitted entries are removed instead of defaulted.
const COMPLETE_KEY: &str = "complete";
/// The key that identifies the built-in rules that a complete file is based on. If absent, the version is 1.
const VERSION_KEY: &str = "version";

/// Distinguishes a roster from a rules file without deserializing either.
#[derive(Deserialize)]
struct FileTypeProbe {
    format: Option<IgnoredAny>,
}

/// Returns an error for a misspelt name, which would otherwise remove nothing or add a near-duplicate entry.
fn check_names(differences: &Map<String, Value>) -> Result<()> {
    let built_in = Rules::built_in().to_json();
    for collection_key in Collection::VARIANTS.iter().map(|collection| collection.key()) {
        let (Value::Object(built_in_entries), Some(Value::Object(changes))) =
            (&built_in[collection_key], differences.get(collection_key))
        else {
            continue;
        };
        let retained_names = || built_in_entries.keys().filter(|name| !changes.get(*name).is_some_and(Value::is_null));
        let keys: BTreeSet<String> = retained_names().map(|name| text::normalise_name(name)).collect();
        let mut unknown_entries = changes.iter().filter(|(name, _)| !built_in_entries.contains_key(*name));
        if let Some((name, _)) =
            unknown_entries.find(|(name, value)| value.is_null() || keys.contains(&text::normalise_name(name)))
        {
            let canonical_name =
                text::find_by_name("entry", name, retained_names()).map_err(|error| error.at_key(collection_key))?;
            return Err(user_error!("“{}” must be spelled “{canonical_name}”.", text::truncate_for_message(name))
                .at_key(collection_key));
        }
    }
    Ok(())
}

/// Whether `bytes` are a rules file, valid or not: an object with no `format` that is empty or has a rulebook key.
#[expect(clippy::zero_sized_map_values, reason = "a JSON object deserialises only into a map")]
pub fn is_rules_file(bytes: &[u8]) -> bool {
    let parse_keys = |text: &str| serde_json::from_str::<BTreeMap<String, IgnoredAny>>(text).ok();
    let Some(mut keys) = json::decode_utf8(bytes).ok().and_then(|text| parse_keys(&text)) else { return false };
    keys.remove(VERSION_KEY);
    if keys.contains_key("format") {
        return false;
    }
    let built_in = Rules::built_in().to_json();
    keys.is_empty() || keys.keys().any(|key| built_in.get(key).is_some())
}

/// Parses a patch to the built-in rules, a complete rulebook, or the rules of a saved roster.
pub fn from_bytes(bytes: &[u8]) -> Result<Rules> {
    let text = json::decode_utf8(bytes)?;
    if let Ok(FileTypeProbe { format: Some(_) }) = serde_json::from_str(&text) {
        return Ok(read::from_text(&text)?.rules().clone());
    }
    scan_json(JsonSlice::for_rules(&text), &KeySchema::new_permissive(), SchemaNodeId::ANY)?;
    let mut rules: Map<String, Value> = JsonSlice::for_rules(&text).parse()?;
    let version = rules.shift_remove(VERSION_KEY).map_or(Some(1), |version| version.as_u64());
    read::check_version(version)?;
    let version = version.unwrap_or(VERSION);
    match rules.shift_remove(COMPLETE_KEY) {
        Some(Value::Bool(true)) => migrations::parse_rules_dump(rules, version),
        Some(Value::Bool(false)) | None => {
            migrations::migrate_rules_patch(&mut rules, version);
            check_names(&rules)?;
            Rules::with_house_rules(&HouseRules(rules))
        }
        Some(_) => Err(parse_error!("The value must be true or false.").at_key(COMPLETE_KEY)),
    }
}

/// Returns `override_rules` extended with the custom entries of `roster_rules`, because the roster's characters may
/// need those classes and studies to compute their stats.
pub fn merge_custom_entries(override_rules: &Rules, roster_rules: &Rules) -> Rules {
    if roster_rules.house_rules().0.is_empty() {
        return override_rules.clone();
    }
    let built_in = Rules::built_in().to_json();
    let mut rulebook = override_rules.to_json();
    for collection in Collection::VARIANTS.iter().map(|collection| collection.key()) {
        let (Some(Value::Object(patch_entries)), Value::Object(entries)) =
            (roster_rules.house_rules().0.get(collection), &mut rulebook[collection])
        else {
            continue;
        };
        for (name, entry) in patch_entries.iter().filter(|(name, _)| built_in[collection].get(name).is_none()) {
            entries.entry(name).or_insert_with(|| entry.clone());
        }
    }
    for (list, spells) in roster_rules.house_rules().0.get("spells").and_then(Value::as_object).into_iter().flatten() {
        for (name, spell) in spells.as_object().into_iter().flatten() {
            if built_in["spells"][list].get(name).is_none() && rulebook["spells"][list].get(name).is_none() {
                rulebook["spells"][list][name] = spell.clone();
            }
        }
    }
    // A custom entry may depend on something that `override_rules` removes, so fall back to those alone.
    Rules::from_json(&rulebook).unwrap_or_else(|_| override_rules.clone())
}

/// Serializes only the differences from the built-in rules.
pub fn serialize_patch(rules: &Rules) -> Result<Vec<u8>> {
    json::to_pretty_bytes(rules.house_rules(), 3)
}

/// Serializes the complete rulebook, for editing.
pub fn serialize_complete(rules: &Rules) -> Result<Vec<u8>> {
    let mut rulebook =
        Map::from_iter([(COMPLETE_KEY.to_owned(), true.into()), (VERSION_KEY.to_owned(), VERSION.into())]);
    if let Value::Object(sections) = rules.to_json() {
        rulebook.extend(sections);
    }
    json::to_pretty_bytes(&rulebook, 3)
}
