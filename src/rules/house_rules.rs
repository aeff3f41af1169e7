//! House rules, stored as a patch to the built-in rules.

use std::fmt;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use serde_json::{Map, Value};

use super::{Rulebook, Rules, validation};
use crate::base::{Result, text};

const SPELLS_KEY: &str = "spells";
const NAMES_KEY: &str = "names";

/// A JSON merge patch (RFC 7396) applied to the built-in rules: a value replaces a rule, and `null` removes it.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(transparent)]
pub struct HouseRules(pub Map<String, Value>);

/// A rule whose value differs between two rulebooks.
#[derive(Clone, Debug, PartialEq)]
pub struct Difference {
    pub path: Vec<String>,
    pub ours: Option<Value>,
    pub theirs: Option<Value>,
}

impl fmt::Display for Difference {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let path = self.path.join(" › ").replace('_', " ");
        let format_value =
            |value: &Value| text::truncate_for_message(&value.to_string().replace('"', "").replace(',', ", "));
        match (&self.ours, &self.theirs) {
            (Some(ours), Some(theirs)) => {
                write!(f, "{path}: {} instead of {}", format_value(theirs), format_value(ours))
            }
            (None, _) => write!(f, "{path}: added"),
            (_, None) => write!(f, "{path}: removed"),
        }
    }
}

fn collect_differences(
    path: &mut Vec<String>,
    ours: Option<&Value>,
    theirs: Option<&Value>,
    differences: &mut Vec<Difference>,
) {
    match (ours, theirs) {
        _ if ours == theirs => {}
        (Some(Value::Object(ours)), Some(Value::Object(theirs))) => {
            for key in ours.keys().chain(theirs.keys().filter(|key| !ours.contains_key(*key))) {
                path.push(key.clone());
                collect_differences(path, ours.get(key), theirs.get(key), differences);
                path.pop();
            }
        }
        _ => differences.push(Difference { path: path.clone(), ours: ours.cloned(), theirs: theirs.cloned() }),
    }
}

impl Rulebook {
    /// Serializes all rules in the rules file format.
    pub fn to_json(&self) -> Value {
        self.to_partial_json(|_| true)
    }

    /// Serializes the rules. The built-in spell definitions and names, which are large and are the default for an
    /// absent key, are included only if `should_include` accepts their key.
    fn to_partial_json(&self, should_include: impl Fn(&str) -> bool) -> Value {
        let mut json = serde_json::to_value(self).unwrap_or_default();
        if should_include(SPELLS_KEY) && self.spells.is_built_in() {
            json[SPELLS_KEY] = serde_json::to_value(&self.spells).unwrap_or_default();
        }
        if should_include(NAMES_KEY) && self.names.is_built_in() {
            json[NAMES_KEY] = serde_json::to_value(&self.names).unwrap_or_default();
        }
        json
    }

    /// Returns the rules that differ between `self` and `theirs`.
    pub fn diff(&self, theirs: &Self) -> Vec<Difference> {
        let may_differ = |key: &str| match key {
            SPELLS_KEY => !(self.spells.is_built_in() && theirs.spells.is_built_in()),
            _ => !(self.names.is_built_in() && theirs.names.is_built_in()),
        };
        let [ours, theirs] = [self, theirs].map(|rulebook| rulebook.to_partial_json(may_differ));
        let mut differences = Vec::new();
        collect_differences(&mut Vec::new(), Some(&ours), Some(&theirs), &mut differences);
        differences
    }
}

impl Rules {
    /// Applies `house_rules` to the built-in rules and validates the result.
    pub fn with_house_rules(house_rules: &HouseRules) -> Result<Self> {
        if house_rules.0.is_empty() {
            return Ok(Self::built_in());
        }
        let mut rulebook = Self::built_in().to_partial_json(|key| house_rules.0.contains_key(key));
        json_patch::merge(&mut rulebook, &Value::Object(house_rules.0.clone()));
        Self::from_json(&rulebook)
    }

    /// Deserializes and validates a complete rulebook.
    pub fn from_json(rulebook: &Value) -> Result<Self> {
        let rulebook = serde_path_to_error::deserialize(rulebook)
            .map_err(|error| parse_error!("{}", error.inner()).at_key(error.path()).with_source(error))?;
        Self::from_rulebook(rulebook)
    }

    /// Validates `rulebook` and computes its patch relative to the built-in rules.
    pub fn from_rulebook(rulebook: Rulebook) -> Result<Self> {
        validation::validate_rulebook(&rulebook)?;
        let mut patch = Value::Object(Map::new());
        for difference in Self::built_in().diff(&rulebook) {
            // Indexing a null converts it to an object, and every ancestor of a difference is null or an object, so
            // this cannot panic.
            let slot = difference.path.iter().fold(&mut patch, |parent, key| &mut parent[key]);
            *slot = difference.theirs.unwrap_or_default();
        }
        Ok(Self::new_unchecked(rulebook, serde_json::from_value(patch).unwrap_or_default()))
    }
}
