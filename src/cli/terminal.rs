//! Writes to standard output and standard error, removing or escaping terminal control characters in user text.

use std::fmt::Write as _;
use std::io::Write as _;

use crate::base::{Error, Result};

/// Returns `true` for Unicode's `Bidi_Control` characters, which reorder the text around them.
fn is_bidi_control(ch: char) -> bool {
    matches!(ch, '\u{61c}' | '\u{200e}' | '\u{200f}' | '\u{202a}'..='\u{202e}' | '\u{2066}'..='\u{2069}')
}

/// Returns `true` for C0 and C1 controls, DEL, and the line and paragraph separators.
fn is_control_or_separator(ch: char) -> bool {
    ch.is_control() || matches!(ch, '\u{2028}' | '\u{2029}')
}

/// Removes bidi controls from `line`, and replaces other controls with spaces.
pub fn sanitise_line(line: &str) -> String {
    line.replace(is_bidi_control, "").replace(is_control_or_separator, " ")
}

/// Escapes the controls that JSON allows unescaped in a string. The parsed value does not change.
fn escape_json_controls(json: &str) -> String {
    let mut escaped_json = String::with_capacity(json.len());
    for ch in json.chars() {
        if ch != '\n' && (is_control_or_separator(ch) || is_bidi_control(ch)) {
            write!(escaped_json, "\\u{:04x}", u32::from(ch)).ok();
        } else {
            escaped_json.push(ch);
        }
    }
    escaped_json
}

/// Writes `line` to standard error.
pub fn write_stderr_line(line: &str) {
    writeln!(std::io::stderr(), "{}", sanitise_line(line)).ok();
}

/// Writes `output`, which is either JSON or sanitised lines, to standard output.
pub fn write_stdout(output: &[u8]) -> Result<()> {
    match std::io::stdout().write_all(escape_json_controls(&String::from_utf8_lossy(output)).as_bytes()) {
        // Ignore a broken pipe: a reader such as `head` may exit early.
        Err(error) if error.kind() != std::io::ErrorKind::BrokenPipe => {
            Err(Error::from_io(format!("The output cannot be written: {error}."), error))
        }
        _ => Ok(()),
    }
}
