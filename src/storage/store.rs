//! Loading and saving rosters, and the user data directory that stores their backups.

use std::path::{Path, PathBuf};
use std::{fs, io};

use super::disk::{self, Fingerprint, SaveError, WriteLock, WritePrecondition};
use super::print_directory;
use crate::base::{Error, ErrorKind, Result};
use crate::format::{self, ParsedRoster};
use crate::roster::Roster;
use crate::rules::Rules;

/// A roster loaded from a file.
#[derive(Debug)]
pub struct LoadedFile {
    pub roster: Roster,
    pub fingerprint: Fingerprint,
    /// Non-fatal warnings about likely key typos, each with its location.
    pub typo_warnings: Vec<String>,
    /// Whether Send to players wrote the file.
    pub is_for_player: bool,
}

/// Loads a saved or exported roster from `path`.
pub fn load_roster(path: &Path) -> Result<LoadedFile> {
    let bytes = disk::read_file(path)?;
    let (parsed_roster, fingerprint) = rayon::join(|| format::parse_roster(&bytes), || Fingerprint::from_bytes(&bytes));
    let ParsedRoster { roster, typo_warnings, is_for_player } = parsed_roster
        .map_err(|error| error.map_message(|reason| format!("{} cannot be opened. {reason}", path.display())))?;
    Ok(LoadedFile { roster, fingerprint, typo_warnings, is_for_player })
}

/// Loads a rules file, or the rules of a saved roster.
pub fn load_rules(path: &Path) -> Result<Rules> {
    format::rules_file::from_bytes(&disk::read_file(path)?).map_err(|error| error.with_context(path.display()))
}

/// Loads the rules in `path`, or returns `None` if it is not a rules file.
pub fn load_if_rules_file(path: &Path) -> Option<Result<Rules>> {
    disk::read_file(path).is_ok_and(|bytes| format::rules_file::is_rules_file(&bytes)).then(|| load_rules(path))
}

/// Like `rayon::join`, but runs `background_task` on a new thread. A task that waits for the disk or for a lock must not
/// occupy a pool thread.
fn run_concurrently<T, U: Send>(task: impl FnOnce() -> T, background_task: impl FnOnce() -> U + Send) -> (T, U) {
    std::thread::scope(|scope| {
        let handle = scope.spawn(background_task);
        (task(), handle.join().unwrap_or_else(|payload| std::panic::resume_unwind(payload)))
    })
}

fn is_disk_full(error: &Error) -> bool {
    matches!(error.kind(), ErrorKind::Io(io::ErrorKind::StorageFull | io::ErrorKind::QuotaExceeded))
}

/// The data directory for settings, drafts and backups.
#[derive(Clone, Debug)]
pub struct Store {
    root: PathBuf,
    /// Whether a write is aborted if the existing content cannot be backed up.
    is_backup_required: bool,
    /// Replaces the print directory in `root`, which a PDF viewer installed as a snap cannot read.
    pub(super) snap_print_directory: Option<PathBuf>,
}

impl Store {
    /// Creates a store at `root`. The directory is created on the first write.
    pub fn new(root: impl Into<PathBuf>) -> Self {
        Self { root: root.into(), is_backup_required: true, snap_print_directory: None }
    }

    /// Allows replacing a file even if its backup fails. Use only with the user's consent.
    #[must_use]
    pub fn with_optional_backup(self) -> Self {
        Self { is_backup_required: false, ..self }
    }

    /// Uses `SAGEWRIGHT_DATA` if it is set, and otherwise the platform's user data directory.
    pub fn for_current_user() -> Self {
        let platform_directory = || {
            directories::ProjectDirs::from("", "", "Sagewright")
                .map(|project_dirs| project_dirs.data_local_dir().to_owned())
        };
        let override_directory =
            std::env::var_os("SAGEWRIGHT_DATA").filter(|directory| !directory.is_empty()).map(PathBuf::from);
        let snap_print_directory =
            if override_directory.is_some() { None } else { print_directory::find_snap_directory() };
        Self {
            snap_print_directory,
            ..Self::new(override_directory.or_else(platform_directory).unwrap_or_else(|| PathBuf::from(".sagewright")))
        }
    }

    pub(super) fn get_path(&self, name: &str) -> PathBuf {
        self.root.join(name)
    }

    /// Creates the subdirectory `name` with owner-only permissions, because it stores copies of the user's files.
    pub(super) fn ensure_directory(&self, name: &str) -> Result<PathBuf> {
        let directory = self.get_path(name);
        disk::create_private_directory(&directory)?;
        Ok(directory)
    }

    /// Writes `bytes` to `path`, first backing up the existing content.
    pub fn write_with_backup(
        &self,
        path: &Path,
        bytes: &[u8],
        precondition: WritePrecondition,
    ) -> Result<(), SaveError> {
        self.prepare_write(path, precondition)?.write(bytes).map_err(SaveError::WriteFailed)
    }

    /// Locks `path`, checks `precondition`, and backs up the existing content of `path`.
    fn prepare_write<'a>(&self, path: &'a Path, precondition: WritePrecondition) -> Result<WriteLock<'a>, SaveError> {
        let lock = WriteLock::acquire(path);
        if let WritePrecondition::Unchanged(fingerprint) = precondition
            && self.matches_latest_backup(path, fingerprint)
        {
            return Ok(lock);
        }
        disk::check_and_back_up(path, precondition, |old_content| {
            let backup_result = old_content.and_then(|old_content| {
                let fingerprint = match precondition {
                    WritePrecondition::Unchanged(fingerprint) => fingerprint,
                    WritePrecondition::Any | WritePrecondition::Absent => Fingerprint::from_bytes(&old_content),
                };
                self.create_backup(path, &old_content, fingerprint)
            });
            match backup_result {
                Err(error) if self.is_backup_required => {
                    let message = format!("{} could not be backed up, so it was not replaced. {error}", path.display());
                    Err(Error::new(ErrorKind::Backup, message).with_source(error))
                }
                Ok(()) | Err(_) => Ok(()),
            }
        })?;
        Ok(lock)
    }

    /// Writes `bytes` to `path` with no precondition, after the user has confirmed the overwrite.
    pub fn overwrite_file(&self, path: &Path, bytes: &[u8]) -> Result<()> {
        match self.write_with_backup(path, bytes, WritePrecondition::Any) {
            Err(SaveError::WriteFailed(error) | SaveError::BackupFailed(error)) => Err(error),
            Ok(()) | Err(SaveError::PreconditionFailed | SaveError::Missing) => Ok(()),
        }
    }

    /// Saves `roster` to `path`, backing up both the old and the new content.
    pub fn save_roster(
        &self,
        path: &Path,
        roster: &Roster,
        precondition: WritePrecondition,
    ) -> Result<Fingerprint, SaveError> {
        let (bytes, lock) = run_concurrently(|| format::to_bytes(roster), || self.prepare_write(path, precondition));
        let (bytes, lock) = (bytes.map_err(SaveError::WriteFailed)?, lock?);
        // Back up the new content too, in case the file is corrupted later.
        let back_up_new_content = || {
            let fingerprint = Fingerprint::from_bytes(&bytes);
            (fingerprint, self.write_backup(path, &bytes, fingerprint).ok().flatten())
        };
        let (mut write_result, (fingerprint, backup_path)) =
            run_concurrently(|| lock.write(&bytes), back_up_new_content);
        // Repeated failures must not evict the backups of content that was saved.
        if let (Err(_), Some(backup_path)) = (&write_result, backup_path) {
            fs::remove_file(backup_path).ok();
        }
        // The backup may have taken the disk space that the file needs.
        if write_result.as_ref().is_err_and(is_disk_full) {
            write_result = lock.write(&bytes);
        }
        write_result.map_err(SaveError::WriteFailed)?;
        self.prune_backups(path);
        Ok(fingerprint)
    }
}
