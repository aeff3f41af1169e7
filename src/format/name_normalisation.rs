//! Normalises manually edited names in a saved file whose case or spacing differs from the rules.

use std::collections::BTreeMap;

use serde_json::Value;

use crate::base::text;
use crate::character::Character;
use crate::rules::Rulebook;

/// The keys under which a saved character stores class, field and study names.
const CLASS_KEYS: &[&str] = &["classes"];
const FIELD_KEYS: &[&str] = &["field"];
const STUDY_KEYS: &[&str] = &["study", "dabbled", "knowledge", "studies", "subjects"];

/// The canonical names, indexed by parent key and then by [`text::normalise_name`].
pub(super) struct NameNormaliser<'a> {
    canonical_names: BTreeMap<&'static str, BTreeMap<String, &'a str>>,
}

impl<'a> NameNormaliser<'a> {
    pub fn from_rules(rules: &'a Rulebook) -> Self {
        fn index_names<K: AsRef<str>, V>(entries: &BTreeMap<K, V>) -> BTreeMap<String, &str> {
            entries.keys().map(|name| (text::normalise_name(name.as_ref()), name.as_ref())).collect()
        }
        let name_indexes = [
            (CLASS_KEYS, index_names(&rules.classes)),
            (FIELD_KEYS, index_names(&rules.fields)),
            (STUDY_KEYS, index_names(&rules.studies)),
        ];
        let canonical = name_indexes
            .iter()
            .flat_map(|(parent_keys, names)| parent_keys.iter().map(|parent_key| (*parent_key, names.clone())));
        Self { canonical_names: canonical.collect() }
    }

    /// Returns `true` if `character` uses a name that does not exactly match one in `rules`.
    pub fn has_unknown_name(rules: &Rulebook, character: &Character) -> bool {
        let state = character.state();
        let choices = || state.choices.iter().chain(character.plan.iter());
        let chosen_studies =
            choices().flat_map(|level_choices| level_choices.study.iter().chain(&level_choices.dabbled));
        let mut studies = state.studies.keys().chain(character.subjects.keys()).chain(chosen_studies);
        state.classes.iter().any(|class| !rules.classes.contains_key(class))
            || choices().flat_map(|level_choices| &level_choices.field).any(|field| !rules.fields.contains_key(field))
            || studies.any(|study| !rules.studies.contains_key(study))
    }

    fn normalise_value(&self, parent_key: &str, value: &mut Value) {
        let canonical = |name: &str| {
            self.canonical_names
                .get(parent_key)?
                .get(&text::normalise_name(name))
                .map(|canonical| (*canonical).to_owned())
        };
        match value {
            Value::String(name) => *name = canonical(name).unwrap_or(std::mem::take(name)),
            Value::Array(items) => {
                for item in items {
                    self.normalise_value(parent_key, item);
                }
            }
            Value::Object(fields) => {
                for (key, mut value) in std::mem::take(fields) {
                    self.normalise_value(&key, &mut value);
                    fields.insert(
                        canonical(&key).filter(|canonical| !fields.contains_key(canonical)).unwrap_or(key),
                        value,
                    );
                }
            }
            _ => {}
        }
    }

    /// Returns `character` with canonical names. Names with no match in the rules are unchanged.
    pub fn normalise_names(&self, character: &Character) -> Option<Character> {
        let mut value = serde_json::to_value(character).ok()?;
        for key in ["journal", "plan", "subjects", "own_abilities"] {
            if let Some(value) = value.get_mut(key) {
                self.normalise_value(key, value);
            }
        }
        serde_json::from_value(value).ok()
    }
}
