//! The valid keys at each position in a saved file, derived from its JSON Schema.

use std::collections::HashMap;

use serde_json::Value;

use super::SchemaCursor;

/// The index of a [`SchemaNode`] in its [`KeySchema`].
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(super) struct SchemaNodeId(usize);

impl SchemaNodeId {
    /// The node that accepts any JSON and has no unknown keys.
    pub const ANY: Self = Self(0);
}

/// The allowed contents of one object or array.
#[derive(Debug, Default)]
pub(super) struct SchemaNode {
    /// The known keys. If empty, the object is a map and every key is valid.
    pub keys: Vec<(String, SchemaNodeId)>,
    /// The node for array items or map values.
    pub items: SchemaNodeId,
    /// For a tagged enum such as a journal entry, the node for each value of `kind`.
    pub variants: Vec<(String, SchemaNodeId)>,
}

impl SchemaNode {
    /// Returns the node for `key`, or `None` if the key is unknown.
    pub fn get_child(&self, key: &str) -> Option<SchemaNodeId> {
        if self.keys.is_empty() {
            return Some(self.items);
        }
        self.keys.iter().find(|(known_key, _)| known_key == key).map(|(_, child_id)| *child_id)
    }
}

/// All nodes of one schema.
#[derive(Debug)]
pub(super) struct KeySchema {
    nodes: Vec<SchemaNode>,
    pub root: SchemaNodeId,
}

impl KeySchema {
    /// Creates a schema that accepts every key.
    pub fn new_permissive() -> Self {
        Self { nodes: vec![SchemaNode::default()], root: SchemaNodeId::ANY }
    }

    pub fn from_json_schema(schema: &Value) -> Self {
        let mut builder = KeySchemaBuilder { key_schema: Self::new_permissive(), ids_by_reference: HashMap::new() };
        builder.key_schema.root = builder.add_node(SchemaCursor::from_root(schema));
        builder.key_schema
    }

    pub fn get(&self, id: SchemaNodeId) -> &SchemaNode {
        &self.nodes[id.0]
    }
}

struct KeySchemaBuilder<'a> {
    key_schema: KeySchema,
    /// The visited definitions, by type name.
    ids_by_reference: HashMap<&'a str, SchemaNodeId>,
}

impl<'a> KeySchemaBuilder<'a> {
    fn add_node(&mut self, node: SchemaCursor<'a>) -> SchemaNodeId {
        let reference = node.referenced_name().filter(|_| node.get_keyword("properties").is_null());
        if let Some(existing_id) = reference.and_then(|reference| self.ids_by_reference.get(reference)) {
            return *existing_id;
        }
        // Reserve the ID first, because a type can be recursive.
        let id = SchemaNodeId(self.key_schema.nodes.len());
        self.key_schema.nodes.push(SchemaNode::default());
        if let Some(reference) = reference {
            self.ids_by_reference.insert(reference, id);
        }
        let mut schema_node = SchemaNode::default();
        self.collect_keys(node, &mut schema_node);
        self.key_schema.nodes[id.0] = schema_node;
        id
    }

    /// Adds everything that `node` allows to `schema_node`.
    fn collect_keys(&mut self, node: SchemaCursor<'a>, schema_node: &mut SchemaNode) {
        if let Some(target) = node.follow_reference() {
            self.collect_keys(target, schema_node);
        }
        for (key, property) in node.iter_properties() {
            let id = self.add_node(property);
            schema_node.keys.push((key.to_owned(), id));
        }
        if let Some(element) = node.element_schema() {
            schema_node.items = self.add_node(element);
        }
        let common_keys = schema_node.keys.clone();
        for subschema in node.iter_branches() {
            self.collect_keys(subschema, schema_node);
            if let Some(kind) = subschema.get_keyword("properties")["kind"]["const"].as_str() {
                let id = self.add_node(subschema);
                self.key_schema.nodes[id.0].keys.extend_from_slice(&common_keys);
                schema_node.variants.push((kind.to_owned(), id));
            }
        }
    }
}
