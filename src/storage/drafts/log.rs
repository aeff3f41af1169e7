//! The on-disk draft format: an append-only log with one JSON line per snapshot, each a diff from the previous line.
//!
//! The first line is written atomically, and later lines are appended. A line truncated by a crash is ignored, so a
//! recovered draft is always a complete snapshot.
//!
//! The first line is a diff from an empty roster or, for a large file, from a *base*: a hard link to a backup of that
//! file. The link uses no extra space, and remains valid if the file or its backups are changed or deleted.

use std::fs::{self, File};
use std::hash::{DefaultHasher, Hasher};
use std::io::{self, Seek, SeekFrom, Write};
use std::path::{Path, PathBuf};
use std::sync::Arc;

use serde::{Deserialize, Serialize};
use serde_json::Value;

use super::Draft;
use crate::base::{Error, Result, limits};
use crate::format::{self, DiffApplier, RosterDiff};
use crate::roster::Roster;
use crate::storage::disk::{self, Fingerprint};

/// A log is compacted once it has doubled in size and grown by at least this many bytes.
const MIN_COMPACTION_GROWTH: u64 = 4 << 20;

/// A backup of a file, and the roster that it contains.
#[derive(Debug)]
pub(super) struct BaseSnapshot {
    pub backup_path: PathBuf,
    pub fingerprint: Fingerprint,
    pub roster: Arc<Roster>,
}

#[derive(Serialize, Deserialize)]
struct LogRecord {
    origin: Option<(PathBuf, Fingerprint)>,
    #[serde(default)]
    task: Value,
    #[serde(default, skip_serializing_if = "Value::is_null")]
    sessions: Value,
    /// The base snapshot's fingerprint. Set only on the first line.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    base: Option<Fingerprint>,
    /// `None` in a draft from 0.1.0, where a complete saved file follows the first line.
    #[serde(rename = "change", default)]
    diff: Option<RosterDiff>,
}

impl LogRecord {
    fn parse(bytes: &[u8], line_number: usize) -> Result<Self> {
        serde_json::from_slice(bytes)
            .map_err(|error| parse_error!("Line {line_number} of the draft is invalid: {error}.").with_source(error))
    }

    fn into_draft(self, roster: Arc<Roster>) -> Draft {
        Draft { roster, origin: self.origin, task: self.task, sessions: self.sessions }
    }

    fn serialize_draft(previous: Option<&Roster>, draft: &Draft, base: Option<Fingerprint>) -> Result<Vec<u8>> {
        // A non-UTF-8 path cannot be stored in JSON, so only the link to the original file is dropped.
        let origin = draft.origin.clone().filter(|(path, _)| path.to_str().is_some());
        let diff = Some(RosterDiff::new_roster(previous, &draft.roster)?);
        let record = Self { origin, task: draft.task.clone(), sessions: draft.sessions.clone(), base, diff };
        let mut bytes = serde_json::to_vec(&record).map_err(|error| encode_error!("{error}").with_source(error))?;
        bytes.push(b'\n');
        Ok(bytes)
    }
}

/// Returns the path `NAME.FINGERPRINT.base` in the same directory as `NAME.draft`.
fn base_path(draft_path: &Path, base: Fingerprint) -> PathBuf {
    draft_path.with_extension(format!("{:016x}.base", base.0))
}

/// Deletes the base snapshots of `draft_path`, except `active_base`.
pub(super) fn remove_unused_bases(draft_path: &Path, active_base: Option<Fingerprint>) {
    let active_base = active_base.map(|base| base_path(draft_path, base));
    let Some(Ok(files)) = draft_path.parent().map(fs::read_dir) else { return };
    for file in files.flatten().map(|entry| entry.path()) {
        let is_draft_base = file.extension().is_some_and(|extension| extension == "base")
            && file.with_extension("").with_extension("draft") == draft_path;
        if is_draft_base && Some(&file) != active_base.as_ref() {
            fs::remove_file(file).ok();
        }
    }
}

/// The result of reading a draft file.
pub(super) struct ParsedLog {
    pub draft: Draft,
    /// `None` if the file cannot be appended to, and must be rewritten.
    pub log: Option<DraftLog>,
    /// Set if a complete line is invalid. `draft` is then the state before that line.
    pub line_error: Option<Error>,
}

/// The state of a draft file, needed to append the next line.
#[derive(Debug)]
pub(super) struct DraftLog {
    /// The roster that results from all lines so far.
    roster: Arc<Roster>,
    first_line_bytes: u64,
    /// The total size of the complete lines.
    size: u64,
}

impl DraftLog {
    /// Replaces the file at `path` with a log of one line.
    pub fn create(path: &Path, draft: &Draft, base: Option<&BaseSnapshot>) -> Result<Self> {
        let base = base.filter(|base| {
            let link = base_path(path, base.fingerprint);
            link.exists() || fs::hard_link(&base.backup_path, link).is_ok()
        });
        let fingerprint = base.map(|base| base.fingerprint);
        let line = LogRecord::serialize_draft(base.map(|base| &*base.roster), draft, fingerprint)?;
        let size = line.len() as u64;
        disk::check_size(size).map_err(|error| disk::make_write_error(path, error))?;
        disk::write_file(path, &line)?;
        remove_unused_bases(path, fingerprint);
        Ok(Self { roster: draft.roster.clone(), first_line_bytes: size, size })
    }

    /// Appends a line for `draft`. Returns `None` if the log is too large or the append fails, in which case it must be
    /// recreated.
    pub fn append_draft(self, path: &Path, draft: &Draft) -> Option<Self> {
        let line = LogRecord::serialize_draft(Some(&self.roster), draft, None).ok()?;
        let size = self.size + line.len() as u64;
        let compaction_threshold = self.first_line_bytes + self.first_line_bytes.max(MIN_COMPACTION_GROWTH);
        // Compare the size before this line, because a large line would be no smaller after compaction.
        if self.size > compaction_threshold || size > limits::MAX_FILE_BYTES {
            return None;
        }
        self.append_line(path, &line).ok()?;
        Some(Self { roster: draft.roster.clone(), size, ..self })
    }

    fn append_line(&self, path: &Path, line: &[u8]) -> io::Result<()> {
        let mut file = File::options().write(true).open(path)?;
        if file.metadata()?.len() < self.size {
            return Err(io::ErrorKind::UnexpectedEof.into());
        }
        // A recovered log may end with a partial line, so truncate it.
        file.set_len(self.size)?;
        file.seek(SeekFrom::End(0))?;
        file.write_all(line)?;
        disk::sync_file(&file)
    }

    /// Replays the complete lines of the draft at `path`, and migrates the result to the current format.
    pub fn load(path: &Path) -> Result<ParsedLog> {
        let content = disk::read_file(path)?;
        let mut lines = content.split_inclusive(|byte| *byte == b'\n').take_while(|text| text.ends_with(b"\n"));
        let first_line = lines.next().ok_or_else(|| parse_error!("The draft contains no complete line."))?;
        let mut latest_record = LogRecord::parse(first_line, 1)?;
        let Some(diff) = latest_record.diff.take() else {
            let roster = Arc::new(format::from_bytes(&content[first_line.len()..])?);
            latest_record.origin = latest_record.origin.map(migrate_origin);
            return Ok(ParsedLog { draft: latest_record.into_draft(roster), log: None, line_error: None });
        };
        let base = latest_record.base;
        let base_bytes = base.map(|base| read_base(path, base, latest_record.origin.as_ref())).transpose()?;
        let mut applier = DiffApplier::new(base_bytes.as_deref(), diff)?;
        let (mut bytes, mut line_error) = (first_line.len() as u64, None);
        for (line_number, text) in (2..).zip(lines) {
            match LogRecord::parse(text, line_number) {
                Ok(line) => latest_record = line,
                Err(error) => {
                    line_error = Some(error);
                    break;
                }
            }
            let diff =
                latest_record.diff.take().ok_or_else(|| parse_error!("Line {line_number} has no \"change\"."))?;
            applier = applier.apply(diff)?;
            bytes += text.len() as u64;
        }
        // If the hard link is missing, recreate the log so that it does not depend on the user's file.
        let can_append = applier.is_current_version() && base.is_none_or(|base| base_path(path, base).exists());
        let roster = Arc::new(applier.into_roster()?);
        let log =
            can_append.then(|| Self { roster: roster.clone(), first_line_bytes: first_line.len() as u64, size: bytes });
        Ok(ParsedLog { draft: latest_record.into_draft(roster), log, line_error })
    }
}

/// Converts a 0.1.0 fingerprint, computed with `DefaultHasher`, to the current hash if the file still matches, so that
/// the next save does not report an external change.
fn migrate_origin((file, recorded_fingerprint): (PathBuf, Fingerprint)) -> (PathBuf, Fingerprint) {
    let Ok(content) = disk::read_file(&file) else { return (file, recorded_fingerprint) };
    let mut hasher = DefaultHasher::new();
    hasher.write(&content);
    let is_unchanged = hasher.finish() == recorded_fingerprint.0;
    (file, if is_unchanged { Fingerprint::from_bytes(&content) } else { recorded_fingerprint })
}

/// Reads the base snapshot, falling back to the original file if it is unchanged.
fn read_base(draft_path: &Path, base: Fingerprint, origin: Option<&(PathBuf, Fingerprint)>) -> Result<Vec<u8>> {
    let candidate_paths = [Some(base_path(draft_path, base)), origin.map(|(file, _)| file.clone())];
    let mut contents =
        candidate_paths.iter().flatten().filter_map(|candidate_path| disk::read_file(candidate_path).ok());
    contents.find(|content| Fingerprint::from_bytes(content) == base).ok_or_else(|| {
        conflict_error!(
            FileChanged,
            "The draft’s base file {} is missing or has changed.",
            base_path(draft_path, base).display()
        )
    })
}
