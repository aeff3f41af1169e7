//! Migrates house rules written against an earlier release's rules, which are preserved in each version's `rules.json`.
//!
//! They are interpreted as differences from those rules. Entries added to the built-in rules since are not treated as
//! removed, and a custom entry takes precedence over a newer built-in entry of the same name.

use std::collections::BTreeSet;
use std::sync::LazyLock;

use serde_json::{Map, Value};
use strum::VariantArray;

use crate::base::text;
use crate::rules::{Collection, Rules};

type Patch = Map<String, Value>;

static V1_RULES: LazyLock<Value> =
    LazyLock::new(|| serde_json::from_str(include_str!("v1/rules.json")).unwrap_or_default());
static V2_RULES: LazyLock<Value> =
    LazyLock::new(|| serde_json::from_str(include_str!("v2/rules.json")).unwrap_or_default());

/// Returns the built-in rules of the release that wrote format `version`, which must be 1 or 2.
fn get_released_rules(version: u64) -> &'static Value {
    if version == 1 { &V1_RULES } else { &V2_RULES }
}

/// Migrates the house rules of a roster of format `version`.
pub(super) fn migrate_roster_rules(patch: &mut Patch, version: u64) {
    if patch.is_empty() {
        return;
    }
    let (old_rules, current_rules) = (get_released_rules(version), Rules::built_in().to_json());
    update_ability_lists(patch, old_rules, &current_rules);
    append_new_spells(patch, old_rules, &current_rules);
    migrate_patch(patch, version, &current_rules);
}

/// Migrates a rules file that holds differences. One with no version may have been written for the current version, so
/// its lists are not extended.
pub(super) fn migrate_rules_file(patch: &mut Patch, version: u64) {
    migrate_patch(patch, version, &Rules::built_in().to_json());
}

/// Converts a complete rules dump of format `version` to house rules.
pub(super) fn convert_dump(dump: &Patch, version: u64) -> Patch {
    let old_rules = get_released_rules(version).as_object();
    let mut patch = old_rules.map(|old_rules| compute_merge_patch(old_rules, dump)).unwrap_or_default();
    migrate_roster_rules(&mut patch, version);
    patch
}

/// Computes the merge patch that transforms `from` into `to`.
fn compute_merge_patch(from: &Patch, to: &Patch) -> Patch {
    let mut patch = Patch::new();
    for key in from.keys().filter(|key| !to.contains_key(*key)) {
        patch.insert(key.clone(), Value::Null);
    }
    for (key, value) in to {
        let change = match (from.get(key), value) {
            (Some(old_value), _) if old_value == value => continue,
            (Some(Value::Object(from)), Value::Object(to)) => compute_merge_patch(from, to).into(),
            _ => value.clone(),
        };
        patch.insert(key.clone(), change);
    }
    patch
}

fn migrate_patch(patch: &mut Patch, version: u64, current_rules: &Value) {
    let old_rules = get_released_rules(version);
    // Every key of version 2 is still valid, even if the built-in rules no longer set it.
    if version == 1 {
        remove_obsolete_keys(patch, old_rules, current_rules);
    }
    for collection in Collection::VARIANTS.iter().map(|collection| collection.key()) {
        if let (Some(Value::Object(custom)), Value::Object(old_rules), Value::Object(current_rules)) =
            (patch.get_mut(collection), &old_rules[collection], &current_rules[collection])
        {
            preserve_custom_entries(custom, old_rules, current_rules);
        }
    }
}

/// Removes changes to rules that no longer exist in the built-in rules.
fn remove_obsolete_keys(patch: &mut Patch, old_rules: &Value, current_rules: &Value) {
    patch.retain(|key, _| old_rules.get(key).is_none() || current_rules.get(key).is_some());
    for (key, change) in patch {
        if let (Value::Object(change), true) = (change, old_rules[key].is_object()) {
            remove_obsolete_keys(change, &old_rules[key], &current_rules[key]);
        }
    }
}

/// Makes each custom entry replace a newer built-in entry with the same normalised name.
fn preserve_custom_entries(custom_entries: &mut Patch, old_entries: &Patch, current_entries: &Patch) {
    let custom_names =
        custom_entries.iter().filter(|(name, entry)| entry.is_object() && !old_entries.contains_key(*name));
    let custom_names: BTreeSet<String> = custom_names.map(|(name, _)| text::normalise_name(name)).collect();
    for name in current_entries
        .keys()
        .filter(|name| !old_entries.contains_key(*name) && custom_names.contains(&text::normalise_name(name)))
    {
        // If the spelling is identical, the custom entry is merged into the built-in one instead.
        custom_entries.entry(name.clone()).or_insert(Value::Null);
    }
}

/// Returns the [`text::normalise_name`] key of each ability, for all statuses.
fn collect_ability_keys(abilities: &Value) -> BTreeSet<String> {
    let lists = abilities.as_object().into_iter().flat_map(Map::values).filter_map(Value::as_array);
    lists.flatten().map(normalise_listed_name).collect()
}

fn normalise_listed_name(name: &Value) -> String {
    text::normalise_name(name.as_str().unwrap_or_default())
}

/// Appends to `list` each name in `built_in` whose key is not in `seen_keys`.
fn append_unseen_names(list: &mut Value, built_in: &Value, seen_keys: &BTreeSet<String>) {
    if let (Value::Array(list), Value::Array(built_in)) = (list, built_in) {
        list.extend(built_in.iter().filter(|name| !seen_keys.contains(&normalise_listed_name(name))).cloned());
    }
}

/// Appends newer built-in abilities to patched lists. A patch replaces a list entirely, so adding one ability would
/// otherwise hide all that the study has gained since. An ability that the study has since lost keeps its description.
fn update_ability_lists(patch: &mut Patch, old_rules: &Value, current_rules: &Value) {
    let Some(Value::Object(studies)) = patch.get_mut("studies") else { return };
    for (study, change) in studies {
        let (old_rules, current_rules) = (&old_rules["studies"][study], &current_rules["studies"][study]);
        let Some(abilities) = change.get_mut("abilities") else { continue };
        let listed_keys = collect_ability_keys(abilities);
        let seen_keys = &listed_keys | &collect_ability_keys(&old_rules["abilities"]);
        for (status, list) in abilities.as_object_mut().into_iter().flatten() {
            append_unseen_names(list, &current_rules["abilities"][status], &seen_keys);
        }
        for (name, description) in old_rules["does"].as_object().into_iter().flatten() {
            if current_rules["does"].get(name).is_none()
                && listed_keys.contains(&text::normalise_name(name))
                && let Value::Object(change) = change
                && let Value::Object(descriptions) = change.entry("does").or_insert_with(|| Patch::new().into())
            {
                descriptions.entry(name).or_insert_with(|| description.clone());
            }
        }
    }
}

/// Appends newer built-in spells to patched spell lists, which a patch replaces entirely.
fn append_new_spells(patch: &mut Patch, old_rules: &Value, current_rules: &Value) {
    let Some(Value::Object(spell_lists)) = patch.get_mut("spell_lists") else { return };
    for (name, change) in spell_lists {
        let (Some(Value::Array(levels)), Value::Array(old_levels)) =
            (change.get_mut("levels"), &old_rules["spell_lists"][name]["levels"])
        else {
            continue;
        };
        let seen_spells = levels.iter().chain(old_levels).filter_map(Value::as_array).flatten();
        let seen_keys = seen_spells.map(normalise_listed_name).collect();
        for (index, list) in levels.iter_mut().enumerate() {
            append_unseen_names(list, &current_rules["spell_lists"][name]["levels"][index], &seen_keys);
        }
    }
}
