//! A validation pass over JSON text before deserialization.
//!
//! Deserialization silently accepts duplicate keys, preserves misspelt keys as unknown data, and stores unknown data at
//! many times its serialized size. The prescan detects all three without building any values.

use std::borrow::Cow;
use std::fmt::{self, Write};

use serde::Deserialize;
use serde::de::{DeserializeSeed, Deserializer, Error, IgnoredAny, MapAccess, SeqAccess, Visitor};

use super::json::{JsonSlice, SliceKind};
use super::key_schema::{KeySchema, SchemaNode, SchemaNodeId};
use crate::base::{ErrorKind, Result, limits, text};

/// The maximum typos reported per file. The rest are reported once these are fixed.
pub(super) const MAX_TYPOS: usize = 20;

/// The results of a prescan.
#[derive(Debug, Default)]
pub(super) struct ScanReport {
    value_count: usize,
    unknown_value_count: usize,
    pub typos: Vec<KeyTypo>,
}

impl ScanReport {
    pub fn has_unknown_keys(&self) -> bool {
        self.unknown_value_count > 0
    }

    /// Merges the report for another slice of the same file. Returns an error if a per-file limit is exceeded.
    pub fn merge_report(&mut self, other: Self) -> Result<()> {
        self.value_count += other.value_count;
        self.unknown_value_count += other.unknown_value_count;
        self.typos.extend(other.typos);
        self.typos.truncate(MAX_TYPOS);
        ensure!(
            self.value_count <= limits::MAX_VALUES_PER_FILE,
            limit_error!("The file exceeds the maximum of {} values.", text::format_count(limits::MAX_VALUES_PER_FILE))
        );
        ensure!(
            self.unknown_value_count <= limits::MAX_UNKNOWN_VALUES,
            limit_error!("The data {}.", format_unknown_limit_message())
        );
        Ok(())
    }
}

fn format_unknown_limit_message() -> String {
    format!(
        "exceeds the maximum of {} values under unknown keys per file",
        text::format_count(limits::MAX_UNKNOWN_VALUES)
    )
}

/// An unknown key that resembles a known one.
#[derive(Debug)]
pub(super) struct KeyTypo {
    /// The byte offset from the start of the file.
    offset: usize,
    path: String,
    key: String,
    suggestion: String,
}

impl KeyTypo {
    pub fn format_warning(&self, file_text: &str) -> String {
        let Self { offset, path, key, suggestion } = self;
        let location = super::json::format_location(file_text, *offset, path);
        format!("{location}: “{key}” is not a known key, so it is preserved but ignored. Did you mean “{suggestion}”?")
    }
}

/// Returns the known key of `node` within a small edit distance of `key`, if any.
fn suggest_key<'a>(key: &str, node: &'a SchemaNode) -> Option<&'a str> {
    let known_keys = node.keys.iter().map(|(known_key, _)| known_key.as_str());
    text::find_closest_match(key, known_keys, text::MatchTolerance::Strict)
}

/// A string that is borrowed unless it contains an escape sequence.
#[derive(Deserialize)]
struct CowString<'a>(#[serde(borrow)] Cow<'a, str>);

enum PathSegment<'a> {
    Key(Cow<'a, str>),
    Index(usize),
}

/// A key of an object being scanned, and the number of values under it.
struct SeenKey<'a> {
    key: Cow<'a, str>,
    value_count: usize,
    is_known: bool,
}

struct Scanner<'a, 's> {
    slice: JsonSlice<'a>,
    key_schema: &'s KeySchema,
    /// The current path. Left unchanged on error, so that it locates the error.
    path: Vec<PathSegment<'a>>,
    /// A stack of the keys of all open objects, innermost last.
    seen_keys: Vec<SeenKey<'a>>,
    /// The byte offset of the error, if it differs from where parsing stopped.
    error_offset: Option<usize>,
    /// The kind of the error, which serde cannot carry.
    error_kind: ErrorKind,
    report: ScanReport,
}

impl<'a> Scanner<'a, '_> {
    fn format_path(&self) -> String {
        let mut path = self.slice.path();
        for segment in &self.path {
            match segment {
                PathSegment::Key(key) => write!(path, ".{key}"),
                PathSegment::Index(index) => write!(path, "[{index}]"),
            }
            .ok();
        }
        path
    }

    fn make_limit_error<E: Error>(&mut self, message: impl fmt::Display) -> E {
        self.error_kind = ErrorKind::Limit;
        E::custom(message)
    }

    fn count_value<E: Error>(&mut self) -> Result<(), E> {
        self.report.value_count += 1;
        if self.report.value_count > limits::MAX_VALUES_PER_SLICE {
            let max = text::format_count(limits::MAX_VALUES_PER_SLICE);
            return Err(self
                .make_limit_error(format!("the data exceeds the maximum of {max} values per character or rule set")));
        }
        Ok(())
    }

    fn record_unknown_key<E: Error>(&mut self, seen_key: &SeenKey<'a>, node: &SchemaNode) -> Result<(), E> {
        self.report.unknown_value_count += seen_key.value_count;
        if self.report.unknown_value_count > limits::MAX_UNKNOWN_VALUES {
            self.path.push(PathSegment::Key(seen_key.key.clone()));
            return Err(self.make_limit_error(format!("the data {}", format_unknown_limit_message())));
        }
        if self.report.typos.len() < MAX_TYPOS
            && let Some(suggestion) = suggest_key(&seen_key.key, node)
        {
            let offset = self.slice.offset_of(&seen_key.key);
            let typo = KeyTypo {
                offset,
                path: self.format_path(),
                key: text::truncate_for_message(&seen_key.key),
                suggestion: suggestion.to_owned(),
            };
            self.report.typos.push(typo);
        }
        Ok(())
    }

    /// Checks the object that just ended for unknown and duplicate keys. Its keys start at `start_index` in
    /// `seen_keys`.
    fn check_object_keys<E: Error>(&mut self, start_index: usize, node: &SchemaNode) -> Result<(), E> {
        let mut seen_keys = std::mem::take(&mut self.seen_keys);
        let object_keys = &mut seen_keys[start_index..];
        for unknown in object_keys.iter().filter(|seen_keys| !seen_keys.is_known) {
            self.record_unknown_key(unknown, node)?;
        }
        object_keys.sort_by(|a, b| a.key.cmp(&b.key));
        if let Some([_, duplicate]) = object_keys.windows(2).find(|pair| pair[0].key == pair[1].key) {
            self.error_offset = Some(self.slice.offset_of(&duplicate.key));
            return Err(E::custom(format!("duplicate key “{}”", text::truncate_for_message(&duplicate.key))));
        }
        seen_keys.truncate(start_index);
        self.seen_keys = seen_keys;
        Ok(())
    }
}

/// The serde visitor for one value.
struct ValueVisitor<'v, 'a, 's> {
    scanner: &'v mut Scanner<'a, 's>,
    node_id: SchemaNodeId,
}

impl<'a> DeserializeSeed<'a> for ValueVisitor<'_, 'a, '_> {
    /// The value if it is a string, which may be a `kind` tag.
    type Value = Option<&'a str>;

    fn deserialize<D: Deserializer<'a>>(self, deserializer: D) -> Result<Self::Value, D::Error> {
        self.scanner.count_value()?;
        deserializer.deserialize_any(self)
    }
}

macro_rules! impl_ignored_visits {
    ($($method:ident($($type:ty)?)),*) => {$(
        fn $method<E: Error>(self $(, _: $type)?) -> Result<Self::Value, E> {
            Ok(None)
        }
    )*};
}

impl<'a> Visitor<'a> for ValueVisitor<'_, 'a, '_> {
    type Value = Option<&'a str>;

    impl_ignored_visits!(
        visit_unit(),
        visit_bool(bool),
        visit_i64(i64),
        visit_u64(u64),
        visit_f64(f64),
        visit_str(&str)
    );

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("JSON")
    }

    fn visit_borrowed_str<E: Error>(self, text: &'a str) -> Result<Self::Value, E> {
        Ok(Some(text))
    }

    fn visit_seq<A: SeqAccess<'a>>(self, mut items: A) -> Result<Self::Value, A::Error> {
        let Self { scanner, node_id: node } = self;
        if scanner.slice.kind == SliceKind::Roster
            && matches!(&scanner.path[..], [PathSegment::Key(key)] if key == "characters")
        {
            // Characters are scanned separately, in parallel.
            let mut element_count = 0;
            while items.next_element::<IgnoredAny>()?.is_some() {
                element_count += 1;
                limits::check_character_count(element_count).map_err(|error| scanner.make_limit_error(error))?;
            }
            return Ok(None);
        }
        let node = scanner.key_schema.get(node).items;
        for index in 0.. {
            scanner.path.push(PathSegment::Index(index));
            let item = items.next_element_seed(ValueVisitor { scanner, node_id: node })?;
            scanner.path.pop();
            if item.is_none() {
                break;
            }
        }
        Ok(None)
    }

    fn visit_map<A: MapAccess<'a>>(self, mut fields: A) -> Result<Self::Value, A::Error> {
        let Self { scanner, node_id: node } = self;
        let mut node = scanner.key_schema.get(node);
        let start_index = scanner.seen_keys.len();
        while let Some(CowString(key)) = fields.next_key()? {
            let child_id = node.get_child(&key);
            let previous_count = scanner.report.value_count;
            scanner.path.push(PathSegment::Key(key.clone()));
            let text =
                fields.next_value_seed(ValueVisitor { scanner, node_id: child_id.unwrap_or(SchemaNodeId::ANY) })?;
            scanner.path.pop();
            if key == "kind"
                && let Some((_, kind)) = node.variants.iter().find(|(kind, _)| Some(kind.as_str()) == text)
            {
                // Before the tag was read, the keys of every variant were accepted, so check them again.
                node = scanner.key_schema.get(*kind);
                for previous_key in &mut scanner.seen_keys[start_index..] {
                    previous_key.is_known = node.get_child(&previous_key.key).is_some();
                }
            }
            scanner.seen_keys.push(SeenKey {
                key,
                value_count: scanner.report.value_count - previous_count,
                is_known: child_id.is_some(),
            });
        }
        scanner.check_object_keys(start_index, node)?;
        Ok(None)
    }
}

/// Scans `slice`. Returns an error if it is invalid JSON, contains a duplicate key or exceeds a limit.
pub(super) fn scan_json(slice: JsonSlice<'_>, key_schema: &KeySchema, node: SchemaNodeId) -> Result<ScanReport> {
    let mut scanner = Scanner {
        slice,
        key_schema,
        path: Vec::new(),
        seen_keys: Vec::new(),
        error_offset: None,
        error_kind: ErrorKind::Parse,
        report: ScanReport::default(),
    };
    let mut deserializer = serde_json::Deserializer::from_str(slice.text);
    match (ValueVisitor { scanner: &mut scanner, node_id: node }).deserialize(&mut deserializer) {
        Ok(_) => Ok(scanner.report),
        Err(error) => {
            Err(slice.convert_error(error, scanner.error_offset, &scanner.format_path()).with_kind(scanner.error_kind))
        }
    }
}
