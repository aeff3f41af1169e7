//! Backups of saved files. Each file has its own backup directory, so saving one never evicts another's backups.

use std::fs;
use std::io::BufRead;
use std::path::{Path, PathBuf};

use jiff::Timestamp;
use jiff::tz::TimeZone;

use super::disk::{self, Fingerprint};
use super::{LoadedFile, Store};
use crate::base::{Result, text};
use crate::format;

/// The file extension of a backup that is never deleted.
const PERMANENT_EXTENSION: &str = "permanent.json";

/// A backup of a file's content at one point in time.
#[derive(Clone, Debug, PartialEq)]
pub struct Backup {
    /// The path of the backup file.
    pub path: PathBuf,
    pub created_at: Timestamp,
    pub size: u64,
    pub fingerprint: Fingerprint,
}

/// The newest backup of a file that loads successfully.
#[derive(Debug)]
pub struct RecoverableVersion {
    /// The 1-based position in the backup list, newest first.
    pub number: usize,
    pub backup: Backup,
    pub loaded_file: LoadedFile,
}

/// Formats `time` in the system time zone, as `4 January 2027 at 15:10:08`.
pub fn format_local_time(time: Timestamp) -> String {
    time.to_zoned(TimeZone::system()).strftime("%-d %B %Y at %H:%M:%S").to_string()
}

impl Backup {
    /// The maximum number of backups per file.
    pub const MAX_COUNT: usize = 20;
    /// The maximum total size of one file's backups.
    const MAX_TOTAL_BYTES: u64 = 128 << 20;
    /// The minimum number of backups retained, regardless of size.
    const MIN_COUNT: usize = 3;

    fn from_dir_entry(entry: &fs::DirEntry) -> Option<Self> {
        let name = entry.file_name();
        let (stem, _) =
            name.to_str()?.split_once('.').filter(|(_, end)| ["json", PERMANENT_EXTENSION].contains(end))?;
        let (timestamp, fingerprint_hex) = stem.split_once('-')?;
        Some(Self {
            path: entry.path(),
            created_at: Timestamp::from_microsecond(timestamp.parse().ok()?).ok()?,
            size: entry.metadata().ok()?.len(),
            fingerprint: Fingerprint(u64::from_str_radix(fingerprint_hex, 16).ok()?),
        })
    }

    fn is_permanent(&self) -> bool {
        self.path.as_os_str().as_encoded_bytes().ends_with(PERMANENT_EXTENSION.as_bytes())
    }

    /// Returns the format version, or `None` if the content is not a roster. Reads only the start of a current file.
    fn read_format_version(&self) -> Result<Option<u64>> {
        let has_current_header = disk::open_buffered(&self.path)
            .is_ok_and(|mut reader| reader.fill_buf().is_ok_and(format::has_current_header));
        if has_current_header {
            return Ok(Some(format::VERSION));
        }
        Ok(format::parse_version(&disk::read_file(&self.path)?))
    }

    /// Deletes this backup, unless it is the last in an older format before `successor`. An older release can open only
    /// such a backup, so it is renamed as permanent.
    fn expire(&self, successor: &Self) -> Result<()> {
        let old_format = self.read_format_version()?.filter(|version| *version < format::VERSION);
        if old_format.is_some() && successor.read_format_version()? != old_format {
            fs::rename(&self.path, self.path.with_extension(PERMANENT_EXTENSION))
        } else {
            fs::remove_file(&self.path)
        }
        .map_err(|error| disk::make_write_error(&self.path, error))
    }

    /// Returns `true` if the backup's content equals `content`.
    pub fn has_content(&self, content: &[u8]) -> bool {
        self.size == content.len() as u64 && disk::has_content(&self.path, content)
    }

    /// Formats as `4 January 2027 at 15:10:08 · 13 KB`.
    pub fn format_summary(&self) -> String {
        text::join_with_dots([
            format_local_time(self.created_at),
            format!("{} KB", text::format_number(self.size.div_ceil(1000) as i64)),
        ])
    }
}

/// Returns the relative backup directory of `file`, named by a hash of its path.
fn get_backup_directory(file: &Path) -> String {
    format!("versions/{:016x}", Fingerprint::from_bytes(disk::resolve_path(file).as_os_str().as_encoded_bytes()).0)
}

impl Store {
    /// Returns the backups of `file`, newest first.
    pub fn list_backups(&self, file: &Path) -> Vec<Backup> {
        let entries = fs::read_dir(self.get_path(&get_backup_directory(file))).into_iter().flatten().flatten();
        let mut backups: Vec<Backup> = entries.filter_map(|entry| Backup::from_dir_entry(&entry)).collect();
        backups.sort_by_key(|backup| std::cmp::Reverse(backup.created_at));
        backups
    }

    /// Finds the newest loadable backup of a corrupt or missing `file`.
    pub fn find_recoverable_backup(&self, file: &Path) -> Option<RecoverableVersion> {
        for (backup, number) in self.list_backups(file).into_iter().zip(1..) {
            if let Ok(loaded_file) = super::load_roster(&backup.path) {
                return Some(RecoverableVersion { number, backup, loaded_file });
            }
        }
        None
    }

    /// Returns the backup with `fingerprint`, creating it if `file` still has that content.
    pub(super) fn ensure_backup(&self, file: &Path, fingerprint: Fingerprint) -> Option<Backup> {
        let find_backup = || self.list_backups(file).into_iter().find(|backup| backup.fingerprint == fingerprint);
        let is_intact = |backup: &Backup| {
            disk::read_file(&backup.path)
                .is_ok_and(|stored_content| Fingerprint::from_bytes(&stored_content) == fingerprint)
        };
        if let Some(backup) = find_backup().filter(is_intact) {
            return Some(backup);
        }
        let bytes = disk::read_file(file).ok().filter(|bytes| Fingerprint::from_bytes(bytes) == fingerprint)?;
        self.create_backup(file, &bytes, fingerprint).ok()?;
        find_backup()
    }

    /// Backs up `bytes`, whose hash is `fingerprint`, unless the latest backup has the same content.
    pub(super) fn create_backup(&self, file: &Path, bytes: &[u8], fingerprint: Fingerprint) -> Result<()> {
        if self.write_backup(file, bytes, fingerprint)?.is_some() {
            self.prune_backups(file);
        }
        Ok(())
    }

    /// Like [`Self::create_backup`], but deletes no older backup. Returns the path of the backup, if it wrote one.
    pub(super) fn write_backup(&self, file: &Path, bytes: &[u8], fingerprint: Fingerprint) -> Result<Option<PathBuf>> {
        let latest_backup = self.list_backups(file).into_iter().next();
        let is_duplicate = |backup: &Backup| backup.fingerprint == fingerprint && backup.has_content(bytes);
        if bytes.is_empty() || latest_backup.as_ref().is_some_and(is_duplicate) {
            return Ok(None);
        }
        // Keep timestamps strictly increasing even if the system clock moves backward.
        let min_timestamp = latest_backup.map_or(0, |latest_backup| latest_backup.created_at.as_microsecond() + 1);
        let timestamp = Timestamp::now().as_microsecond().max(min_timestamp);
        let directory = self.ensure_directory(&get_backup_directory(file))?;
        let backup_path = directory.join(format!("{timestamp}-{:016x}.json", fingerprint.0));
        disk::write_file(&backup_path, bytes)?;
        Ok(Some(backup_path))
    }

    /// Returns `true` if the latest backup has `fingerprint`, and `file` equals it. The file is then both unchanged and
    /// backed up, and comparing is several times faster than hashing.
    pub(super) fn matches_latest_backup(&self, file: &Path, fingerprint: Fingerprint) -> bool {
        let latest_backup = self.list_backups(file).into_iter().next();
        latest_backup.is_some_and(|backup| {
            backup.fingerprint == fingerprint
                && file.is_file()
                && disk::open_buffered(&backup.path).is_ok_and(|reader| disk::has_content(file, reader))
        })
    }

    pub(super) fn prune_backups(&self, file: &Path) {
        let mut backups = self.list_backups(file);
        backups.retain(|backup| !backup.is_permanent());
        let mut total_bytes = 0;
        let within_size = backups.iter().take_while(|backup| {
            total_bytes += backup.size;
            total_bytes <= Backup::MAX_TOTAL_BYTES
        });
        let retained_count = within_size.count().clamp(Backup::MIN_COUNT, Backup::MAX_COUNT);
        // Oldest first, so that each backup's successor still exists.
        for index in (retained_count..backups.len()).rev() {
            backups[index].expire(&backups[index - 1]).ok();
        }
    }
}
