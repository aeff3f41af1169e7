//! Classifies the rulebook's JSON Schema into the few types that the editor supports.

use std::ops::RangeInclusive;
use std::sync::LazyLock;

use schemars::JsonSchema;
use serde_json::{Value, json};
use strum::VariantArray;

use crate::base::{is_name_type, limits};
use crate::dice::Dice;
use crate::format::SchemaCursor;
use crate::rules::{Alignment, Collection, Rulebook};

static ROOT_SCHEMA: LazyLock<Value> = LazyLock::new(|| schemars::schema_for!(Rulebook).to_value());

/// The schema of one value in the rulebook.
#[derive(Clone, Copy)]
pub struct Schema(SchemaCursor<'static>);

/// A property of an object schema.
#[derive(Clone, Copy)]
pub struct SchemaProperty {
    pub key: &'static str,
    pub schema: Schema,
    pub is_required: bool,
}

/// One variant of an enum. It is serialized as its name alone, or as `{name: body}` if it has a body.
#[derive(Clone, Copy)]
pub struct SchemaVariant {
    pub name: &'static str,
    pub description: &'static str,
    pub body: Option<Schema>,
}

pub enum SchemaType {
    Boolean,
    Integer(RangeInclusive<i64>),
    Decimal,
    Dice,
    Text,
    /// A string with its own format, such as a name or a score.
    FormattedString,
    Enum(Vec<SchemaVariant>),
    List(Schema),
    Record(Vec<SchemaProperty>),
    /// Values under user-defined keys.
    Map(Schema),
    /// Anything else, which is edited as JSON.
    Other,
}

impl SchemaVariant {
    pub fn matches_value(self, value: &Value) -> bool {
        if self.body.is_some() { value.get(self.name).is_some() } else { value == self.name }
    }

    pub fn create_initial_value(self, names: &NameIndex) -> Value {
        self.body.map_or(json!(self.name), |body| json!({ self.name: body.create_initial_value(names) }))
    }
}

impl Schema {
    fn get_root() -> Self {
        Self(SchemaCursor::from_root(&ROOT_SCHEMA))
    }

    /// Returns the top-level properties of the rulebook.
    pub fn list_root_properties() -> Vec<SchemaProperty> {
        Self::get_root().list_properties()
    }

    pub fn format_description(self) -> String {
        self.0.get_keyword("description").as_str().unwrap_or_default().replace('\n', " ")
    }

    /// Returns the schema's default for an absent value, if it has one.
    pub fn default_value(self) -> Option<&'static Value> {
        Some(self.0.get_keyword("default")).filter(|default| !default.is_null())
    }

    /// Returns the non-null branch of a nullable `anyOf` schema.
    fn unwrap_nullable(self) -> Option<Self> {
        match self.0.iter_branches().collect::<Vec<_>>()[..] {
            [inner, null] if null.get_keyword("type") == "null" => Some(Self(inner)),
            _ => None,
        }
    }

    pub fn is_nullable(self) -> bool {
        self.unwrap_nullable().is_some() || self.0.get_keyword("type")[1] == "null"
    }

    /// Returns the `JsonSchema::schema_name` of this value's type, or `None` for a primitive or a container.
    fn type_name(self) -> Option<&'static str> {
        self.unwrap_nullable().unwrap_or(self).0.referenced_name()
    }

    fn is_type<T: JsonSchema>(self) -> bool {
        self.type_name() == Some(&*T::schema_name())
    }

    fn resolve_reference(self) -> Self {
        let non_null = self.unwrap_nullable().unwrap_or(self);
        non_null.0.follow_reference().map_or(non_null, |definition| Self(definition).resolve_reference())
    }

    /// Returns whether this schema is the name type of `collection`.
    fn is_name_type_of(self, collection: Collection) -> bool {
        self.type_name() == Some(&*collection.name_type())
    }

    fn list_properties(self) -> Vec<SchemaProperty> {
        let required_keys = self.0.get_keyword("required").as_array().map_or(&[][..], Vec::as_slice);
        let build_property = |(key, schema): (&'static str, SchemaCursor<'static>)| SchemaProperty {
            key,
            schema: Self(schema),
            is_required: required_keys.iter().any(|required_key| required_key == key),
        };
        self.0.iter_properties().map(build_property).collect()
    }

    /// Returns an enum's variants, or `None` if one has a form that [`SchemaVariant`] cannot represent.
    fn list_variants(self) -> Option<Vec<SchemaVariant>> {
        let mut branches: Vec<SchemaCursor<'static>> = self.0.iter_branches().collect();
        if branches.is_empty() {
            branches.push(self.0);
        }
        let mut variants = Vec::new();
        for &branch in &branches {
            let description =
                branch.get_keyword("description").as_str().filter(|_| branches.len() > 1).unwrap_or_default();
            if let Some(names) = branch.get_keyword("enum").as_array() {
                variants.extend(names.iter().filter_map(Value::as_str).map(|name| SchemaVariant {
                    name,
                    description,
                    body: None,
                }));
            } else if let Some(name) = branch.get_keyword("const").as_str() {
                variants.push(SchemaVariant { name, description, body: None });
            } else if let [SchemaProperty { key, schema, is_required: true }] = Self(branch).list_properties()[..] {
                variants.push(SchemaVariant { name: key, description, body: Some(schema) });
            } else {
                return None;
            }
        }
        Some(variants)
    }

    pub fn classify(self) -> SchemaType {
        let resolved_schema = self.resolve_reference();
        let schema = resolved_schema.0;
        if schema.get_keyword("oneOf").is_array() || schema.get_keyword("enum").is_array() {
            return resolved_schema.list_variants().map_or(SchemaType::Other, SchemaType::Enum);
        }
        let element_schema = schema.element_schema().map(Self);
        match schema.get_keyword("type").as_str().or(schema.get_keyword("type")[0].as_str()).unwrap_or_default() {
            "boolean" => SchemaType::Boolean,
            "integer" => SchemaType::Integer(
                schema.get_keyword("minimum").as_i64().unwrap_or(-limits::MAX_AMOUNT)
                    ..=schema.get_keyword("maximum").as_i64().unwrap_or(limits::MAX_AMOUNT),
            ),
            "number" => SchemaType::Decimal,
            "string" if self.is_type::<Dice>() => SchemaType::Dice,
            "string" if self.type_name().is_none() => SchemaType::Text,
            "string" => SchemaType::FormattedString,
            "array" => element_schema.map_or(SchemaType::Other, SchemaType::List),
            "object" => {
                element_schema.map_or_else(|| SchemaType::Record(resolved_schema.list_properties()), SchemaType::Map)
            }
            _ => SchemaType::Other,
        }
    }

    /// Returns whether the value's editor takes several rows.
    pub fn is_large(self) -> bool {
        match self.classify() {
            SchemaType::Record(_) | SchemaType::Map(_) => true,
            SchemaType::Enum(variants) => variants.iter().any(|variant| variant.body.is_some()),
            SchemaType::List(item) => item.is_large() || matches!(item.classify(), SchemaType::List(_)),
            _ => false,
        }
    }

    /// Returns an initial value for this schema.
    pub fn create_initial_value(self, names: &NameIndex) -> Value {
        if let Some(default) = self.default_value() {
            return default.clone();
        }
        match self.classify() {
            SchemaType::Boolean => json!(false),
            SchemaType::Integer(range) => json!(1.min(*range.end()).max(*range.start())),
            SchemaType::Decimal => json!(1),
            SchemaType::Dice => json!("d6"),
            SchemaType::Text => json!(""),
            SchemaType::FormattedString => match names.get_options(self).and_then(<[String]>::first) {
                Some(name) => json!(name),
                None if self.type_name().is_some_and(is_name_type) => json!("New"),
                None => json!("1"),
            },
            SchemaType::Enum(variants) => {
                variants.first().map(|variant| variant.create_initial_value(names)).unwrap_or_default()
            }
            SchemaType::List(item) => {
                let min_item_count = self.resolve_reference().0.get_keyword("minItems").as_u64().unwrap_or(0);
                (0..min_item_count).map(|_| item.create_initial_value(names)).collect()
            }
            SchemaType::Record(properties) => properties
                .iter()
                .filter(|property| property.is_required)
                .map(|property| (property.key, property.schema.create_initial_value(names)))
                .collect(),
            SchemaType::Map(_) => json!({}),
            SchemaType::Other => Value::Null,
        }
    }

    /// Removes `name`, an item of `collection`, from every list nested in `value`.
    pub fn remove_references(self, value: &mut Value, collection: Collection, name: &str) {
        let mut visit_child = |key: &str, schema: Self| {
            if let Some(inner) = value.get_mut(key) {
                schema.remove_references(inner, collection, name);
            }
        };
        match self.classify() {
            SchemaType::Record(properties) => {
                for property in properties {
                    visit_child(property.key, property.schema);
                }
            }
            SchemaType::Enum(variants) => {
                for (key, body) in variants.iter().filter_map(|variant| Some((variant.name, variant.body?))) {
                    visit_child(key, body);
                }
            }
            SchemaType::Map(schema) => {
                for inner in value.as_object_mut().into_iter().flat_map(|map| map.values_mut()) {
                    schema.remove_references(inner, collection, name);
                }
            }
            SchemaType::List(schema) => {
                let Some(items) = value.as_array_mut() else { return };
                items.retain(|item| item != name || !schema.is_name_type_of(collection));
                for item in items {
                    schema.remove_references(item, collection, name);
                }
            }
            _ => {}
        }
    }
}

impl SchemaProperty {
    /// Returns the collection that this rulebook property holds, if any, and the schema of its items.
    pub fn resolve_collection(self) -> Option<(Collection, Schema)> {
        let collection = Collection::VARIANTS.iter().find(|collection| collection.key() == self.key)?;
        if let SchemaType::Map(item) = self.schema.classify() { Some((*collection, item)) } else { None }
    }
}

/// The item names in each collection of the rulebook being edited.
pub struct NameIndex {
    collections: Vec<(Collection, Vec<String>)>,
    alignments: Vec<String>,
}

impl NameIndex {
    pub fn from_rulebook(rulebook: &Value) -> Self {
        let keys = |key: &str| rulebook[key].as_object().into_iter().flatten().map(|(name, _)| name.clone()).collect();

        Self {
            collections: Collection::VARIANTS.iter().map(|collection| (*collection, keys(collection.key()))).collect(),
            alignments: Alignment::all().map(|alignment| alignment.code()).into(),
        }
    }

    /// Returns the allowed values of a formatted string, if they are known.
    pub fn get_options(&self, schema: Schema) -> Option<&[String]> {
        if schema.is_type::<Alignment>() {
            return Some(&self.alignments);
        }
        self.collections
            .iter()
            .find(|(collection, _)| schema.is_name_type_of(*collection))
            .map(|(_, names)| names.as_slice())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Appends to `paths` the path of each value that has no dedicated control.
    fn collect_unsupported_paths(schema: Schema, path: &str, paths: &mut Vec<String>) {
        let children: Vec<(&str, Schema)> = match schema.classify() {
            SchemaType::Other => return paths.push(path.to_owned()),
            SchemaType::Record(properties) => {
                properties.iter().map(|property| (property.key, property.schema)).collect()
            }
            SchemaType::Enum(variants) => {
                variants.iter().filter_map(|variant| Some((variant.name, variant.body?))).collect()
            }
            SchemaType::List(item) | SchemaType::Map(item) => vec![("*", item)],
            _ => Vec::new(),
        };
        for (key, schema) in children {
            collect_unsupported_paths(schema, &format!("{path}/{key}"), paths);
        }
    }

    #[test]
    fn editor_supports_all_schema_types() {
        let mut unsupported_paths = Vec::new();
        collect_unsupported_paths(Schema::get_root(), "", &mut unsupported_paths);
        assert_eq!(unsupported_paths, Vec::<String>::new());
    }

    /// Returns the schema at `path`, in which `*` selects the items of a list or the values of a map.
    fn find_schema(path: &[&str]) -> Schema {
        path.iter().fold(Schema::get_root(), |schema, key| match schema.classify() {
            SchemaType::Record(properties) => properties.iter().find(|property| property.key == *key).unwrap().schema,
            SchemaType::List(item) | SchemaType::Map(item) => item,
            _ => panic!("no schema at {key}"),
        })
    }

    #[test]
    fn dice_are_recognised() {
        assert!(matches!(find_schema(&["knowledge", "chosen_die"]).classify(), SchemaType::Dice));
    }

    #[test]
    fn alignments_and_names_have_options() {
        let names = NameIndex::from_rulebook(&json!({"groups": {"warrior": {}}}));
        assert_eq!(names.get_options(find_schema(&["templates", "*", "alignments", "*"])).unwrap().len(), 9);
        assert_eq!(names.get_options(find_schema(&["classes", "*", "group"])).unwrap(), ["warrior"]);
    }

    #[test]
    fn name_without_options_starts_as_new() {
        let names = NameIndex::from_rulebook(&json!({}));
        assert_eq!(find_schema(&["classes", "*", "group"]).create_initial_value(&names), "New");
    }
}
