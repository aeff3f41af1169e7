//! JSON parsing and writing: errors with line and column, and a layout with one entry per line.

use std::borrow::Cow;
use std::io::{self, Write};

use serde::{Deserialize, Serialize};
use serde_json::ser::Formatter;

use crate::base::{Error, Result, text};

pub(crate) fn decode_utf8(bytes: &[u8]) -> Result<Cow<'_, str>> {
    let (text, _, has_errors) = encoding_rs::UTF_8.decode(bytes);
    if has_errors {
        let line_number = text.split('\u{fffd}').next().unwrap_or_default().split('\n').count();
        return Err(parse_error!(
            "Line {line_number} is not valid UTF-8. If the file was edited manually, save it as UTF-8."
        ));
    }
    ensure!(!text.trim().is_empty(), parse_error!("The file is empty."));
    Ok(text)
}

/// Formats the byte `offset` as `Line 3, column 12 (characters[0].name)`.
pub(super) fn format_location(file_text: &str, offset: usize, path: &str) -> String {
    let prefix = &file_text[..file_text.floor_char_boundary(offset)];
    let line = prefix.split('\n').count();
    let column = prefix.rsplit('\n').next().unwrap_or_default().chars().count();
    match path.trim_matches(['.', '?']) {
        "" => format!("Line {line}, column {column}"),
        path => format!("Line {line}, column {column} ({})", text::truncate_for_message(path)),
    }
}

/// The JSON text of an entire file, or of one character in it.
#[derive(Clone, Copy)]
pub(super) struct JsonSlice<'a> {
    file_text: &'a str,
    pub text: &'a str,
    pub kind: SliceKind,
}

/// The content type of a [`JsonSlice`].
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum SliceKind {
    Roster,
    Rules,
    /// A character, with its index in the `characters` array.
    Character(usize),
}

impl<'a> JsonSlice<'a> {
    pub fn for_roster(text: &'a str) -> Self {
        Self { file_text: text, text, kind: SliceKind::Roster }
    }

    pub fn for_rules(text: &'a str) -> Self {
        Self { file_text: text, text, kind: SliceKind::Rules }
    }

    /// Creates the slice of the character at `index`. `text` must be a subslice of `file_text`.
    pub fn for_character(file_text: &'a str, text: &'a str, index: usize) -> Self {
        Self { file_text, text, kind: SliceKind::Character(index) }
    }

    pub fn path(&self) -> String {
        match self.kind {
            SliceKind::Character(index) => format!("characters[{index}]"),
            SliceKind::Roster | SliceKind::Rules => String::new(),
        }
    }

    /// Returns the byte offset of `slice` in the file, or of this JSON slice if `slice` is not a subslice of the file.
    pub fn offset_of(&self, slice: &str) -> usize {
        let is_subslice = self.file_text.as_bytes().as_ptr_range().contains(&slice.as_ptr());
        let start = if is_subslice { slice } else { self.text };
        start.as_ptr().addr() - self.file_text.as_ptr().addr()
    }

    /// Prefixes `error` with the location at which this slice starts.
    pub fn add_location(&self, error: Error) -> Error {
        error.with_context(format_location(self.file_text, self.offset_of(self.text) + 1, &self.path()))
    }

    fn compute_error_offset(&self, error: &serde_json::Error) -> usize {
        let preceding_lines = self.text.split_inclusive('\n').take(error.line().saturating_sub(1));
        let offset = self.offset_of(self.text) + preceding_lines.map(str::len).sum::<usize>() + error.column();
        if !error.is_data() {
            return offset;
        }
        // An invalid value may be detected only at the start of the next one.
        let prefix = &self.file_text[..self.file_text.floor_char_boundary(offset)];
        prefix.trim_end_matches([',', ' ', '\t', '\r', '\n']).len()
    }

    /// Converts a JSON `error`, locating it at `offset` or, by default, where parsing stopped.
    pub fn convert_error(&self, error: serde_json::Error, offset: Option<usize>, path: &str) -> Error {
        const MAX_REASON_LENGTH: usize = 300;
        let location =
            format_location(self.file_text, offset.unwrap_or_else(|| self.compute_error_offset(&error)), path);
        if error.is_eof() {
            return parse_error!("{location}: unexpected end of file.").with_source(error);
        }
        let message = error.to_string();
        // serde_json appends a position that is relative to the slice, not to the file.
        let position_suffix = format!(" at line {} column {}", error.line(), error.column());
        let reason = message.strip_suffix(&position_suffix).unwrap_or(&message);
        let reason: String = reason.chars().take(MAX_REASON_LENGTH).collect();
        parse_error!("{location}: {}.", reason.trim_end_matches('.')).with_source(error)
    }

    pub fn parse<T: Deserialize<'a>>(&self) -> Result<T> {
        serde_json::from_str(self.text).map_err(|error| {
            // Path tracking slows parsing, so it is used only on a second pass to locate an error.
            let mut deserializer = serde_json::Deserializer::from_str(self.text);
            let tracked_result = serde_path_to_error::deserialize::<_, T>(&mut deserializer);
            let inner_path =
                tracked_result.err().map(|tracked_result| tracked_result.path().to_string()).unwrap_or_default();
            self.convert_error(error, None, &format!("{}.{inner_path}", self.path()))
        })
    }
}

/// A JSON formatter that indents up to `max_indent_depth` and writes deeper values on one line.
struct DepthLimitedFormatter {
    depth: usize,
    max_indent_depth: usize,
    has_value: bool,
}

impl DepthLimitedFormatter {
    fn write_newline<W: ?Sized + Write>(&self, out: &mut W) -> io::Result<()> {
        out.write_all(b"\n")?;
        (0..self.depth).try_for_each(|_| out.write_all(b"  "))
    }

    fn open_container<W: ?Sized + Write>(&mut self, out: &mut W, bracket: &[u8]) -> io::Result<()> {
        self.depth += 1;
        self.has_value = false;
        out.write_all(bracket)
    }

    fn write_separator<W: ?Sized + Write>(&self, out: &mut W, is_first: bool) -> io::Result<()> {
        out.write_all(if is_first { b"" } else { b"," })?;
        if self.depth <= self.max_indent_depth {
            self.write_newline(out)
        } else {
            out.write_all(if is_first { b"" } else { b" " })
        }
    }

    fn close_container<W: ?Sized + Write>(&mut self, out: &mut W, bracket: &[u8]) -> io::Result<()> {
        self.depth -= 1;
        if self.has_value && self.depth < self.max_indent_depth {
            self.write_newline(out)?;
        }
        out.write_all(bracket)
    }
}

macro_rules! impl_formatter {
    ($($name:ident($this:ident, $out:ident $(, $first:ident)?) $body:block)*) => {
        impl Formatter for DepthLimitedFormatter {$(
            fn $name<W: ?Sized + Write>(&mut self, $out: &mut W $(, $first: bool)?) -> io::Result<()> {
                let $this = self;
                $body
            }
        )*}
    };
}

impl_formatter! {
    begin_array(this, out) { this.open_container(out, b"[") }
    begin_object(this, out) { this.open_container(out, b"{") }
    end_array(this, out) { this.close_container(out, b"]") }
    end_object(this, out) { this.close_container(out, b"}") }
    begin_array_value(this, out, is_first) { this.write_separator(out, is_first) }
    begin_object_key(this, out, is_first) { this.write_separator(out, is_first) }
    begin_object_value(_this, out) { out.write_all(b": ") }
    end_array_value(this, _out) { this.has_value = true; Ok(()) }
    end_object_value(this, _out) { this.has_value = true; Ok(()) }
}

/// Appends `value` to `out` at nesting level `depth`, indenting up to `max_indent_depth`.
pub(crate) fn append_value(
    out: &mut Vec<u8>,
    value: &impl Serialize,
    depth: usize,
    max_indent_depth: usize,
) -> Result<()> {
    let mut serializer = serde_json::Serializer::with_formatter(
        out,
        DepthLimitedFormatter { depth, max_indent_depth, has_value: false },
    );
    value
        .serialize(&mut serializer)
        .map_err(|error| encode_error!("JSON serialization failed: {error}.").with_source(error))
}

/// Serializes `value` as JSON, indented up to `max_indent_depth`, with a trailing newline.
pub fn to_pretty_bytes(value: &impl Serialize, max_indent_depth: usize) -> Result<Vec<u8>> {
    let mut out = Vec::new();
    append_value(&mut out, value, 0, max_indent_depth)?;
    out.push(b'\n');
    Ok(out)
}
