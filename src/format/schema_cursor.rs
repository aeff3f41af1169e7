//! Navigates a JSON Schema that schemars generated. The key check and the rules editor both read schemas through it.

use serde_json::Value;

/// A subschema, together with the root schema that its references point into.
#[derive(Clone, Copy)]
pub struct SchemaCursor<'a> {
    root: &'a Value,
    node: &'a Value,
}

impl<'a> SchemaCursor<'a> {
    pub fn from_root(root: &'a Value) -> Self {
        Self { root, node: root }
    }

    fn with_node(self, node: &'a Value) -> Self {
        Self { node, ..self }
    }

    /// Returns the value of `keyword`, or null if it is absent.
    pub fn get_keyword(self, keyword: &str) -> &'a Value {
        &self.node[keyword]
    }

    /// Returns the `JsonSchema::schema_name` of the type that this schema refers to, if it is a reference.
    pub fn referenced_name(self) -> Option<&'a str> {
        self.node["$ref"].as_str()?.strip_prefix("#/$defs/")
    }

    /// Returns the definition that this schema refers to, if it is a reference.
    pub fn follow_reference(self) -> Option<Self> {
        Some(self.with_node(self.root["$defs"].get(self.referenced_name()?)?))
    }

    /// Iterates over the keys and schemas of an object's properties.
    pub fn iter_properties(self) -> impl Iterator<Item = (&'a str, Self)> {
        let properties = self.node["properties"].as_object().into_iter().flatten();
        properties.map(move |(key, node)| (key.as_str(), self.with_node(node)))
    }

    /// Returns the schema of an array's items or a map's values.
    pub fn element_schema(self) -> Option<Self> {
        // A map with integer keys has a pattern instead of `additionalProperties`.
        let pattern_values = self.node["patternProperties"].as_object().and_then(|patterns| patterns.values().next());
        let candidates = [self.node.get("items"), pattern_values, self.node.get("additionalProperties")];
        candidates.into_iter().flatten().find(|node| node.is_object()).map(|node| self.with_node(node))
    }

    /// Iterates over the subschemas of `oneOf`, `anyOf` and `allOf`.
    pub fn iter_branches(self) -> impl Iterator<Item = Self> {
        let lists = ["oneOf", "anyOf", "allOf"].into_iter().filter_map(move |keyword| self.node[keyword].as_array());
        lists.flatten().map(move |node| self.with_node(node))
    }
}
