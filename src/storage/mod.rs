//! All file system access: atomic writes, drafts, backups and settings.

mod backups;
mod disk;
mod drafts;
mod file_names;
mod log_file;
mod print_directory;
mod print_history;
mod settings;
mod store;

pub use backups::{Backup, RecoverableVersion, format_local_time};
pub use disk::{Fingerprint, SaveError, WritePrecondition, is_same_file, read_file, write_file};
pub use drafts::{Draft, DraftScan, DraftWriter, OrphanedDraft};
pub use file_names::{FileNameGenerator, ensure_extension};
pub use log_file::log_error;
pub use print_history::{PrintHistory, PrintStatus};
pub use settings::{Settings, ThemeChoice};
pub use store::{LoadedFile, Store, load_if_rules_file, load_roster, load_rules};

/// Reads the system clock, for [`Edit::with_time`](crate::roster::Edit::with_time).
pub fn current_time() -> crate::base::RecordTime {
    crate::base::RecordTime::from_milliseconds(jiff::Timestamp::now().as_millisecond())
}
