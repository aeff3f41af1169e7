//! Reduces characters and companies to the keys that the schema defines.

use serde::Serialize;
use serde::de::DeserializeOwned;
use serde_json::Value;

use super::json::JsonSlice;
use super::key_schema::SchemaNodeId;
use super::prescan::scan_json;
use super::read::KEY_SCHEMA;
use crate::base::{Error, Result};
use crate::character::Character;
use crate::roster::Company;

fn retain_known_keys(value: &mut Value, shape_id: SchemaNodeId) {
    let shape = KEY_SCHEMA.get(shape_id);
    match value {
        Value::Array(items) => items.iter_mut().for_each(|item| retain_known_keys(item, shape.items)),
        Value::Object(entries) => {
            let variant = shape
                .variants
                .iter()
                .find(|(kind, _)| entries.get("kind").is_some_and(|entry_kind| entry_kind == kind));
            let shape = variant.map_or(shape, |(_, variant_id)| KEY_SCHEMA.get(*variant_id));
            entries.retain(|key, entry| {
                let Some(entry_shape_id) = shape.get_child(key) else { return false };
                retain_known_keys(entry, entry_shape_id);
                true
            });
        }
        _ => {}
    }
}

fn copy_known_keys<T: Clone + Serialize + DeserializeOwned>(original: &T, shape_id: SchemaNodeId) -> Result<T> {
    let to_error =
        |error: serde_json::Error| -> Error { encode_error!("JSON serialization failed: {error}.").with_source(error) };
    let text = serde_json::to_string(original).map_err(to_error)?;
    // Unknown keys are rare, and a scan is much faster than building a `Value`.
    if scan_json(JsonSlice::for_character(&text, &text, 0), &KEY_SCHEMA, shape_id)
        .is_ok_and(|report| !report.has_unknown_keys())
    {
        return Ok(original.clone());
    }
    let mut value = serde_json::to_value(original).map_err(to_error)?;
    retain_known_keys(&mut value, shape_id);
    serde_json::from_value(value).map_err(to_error)
}

fn get_root_shape_id(key: &str) -> SchemaNodeId {
    KEY_SCHEMA.get(KEY_SCHEMA.root).get_child(key).unwrap_or(SchemaNodeId::ANY)
}

/// Returns a copy of `character` with no unknown key at any depth.
pub fn copy_known_character_keys(character: &Character) -> Result<Character> {
    let mut character_copy = copy_known_keys(character, KEY_SCHEMA.get(get_root_shape_id("characters")).items)?;
    character_copy.ancestry.replaced.retain(|key, _| !character.unknown_fields.contains_key(key));
    Ok(character_copy)
}

/// Returns a copy of `company` with no unknown key at any depth.
pub fn copy_known_company_keys(company: &Company) -> Result<Company> {
    let mut company_copy = copy_known_keys(company, get_root_shape_id("company"))?;
    company_copy.ancestry.replaced.retain(|key, _| !company.unknown_fields.contains_key(key));
    Ok(company_copy)
}
