//! The log file, which records panics, failed jobs and other libraries' warnings.
//!
//! A panic payload, an error message or a formatted log record can quote a roster or a path, so none is written. An
//! entry has only a kind, a position in the source code, string literals and a backtrace.

use std::backtrace::Backtrace;
use std::collections::BTreeSet;
use std::fs::{self, File};
use std::io::Write;
use std::path::PathBuf;
use std::sync::{Mutex, OnceLock, PoisonError};

use super::Store;
use crate::base::{Error, ErrorKind, Result};

const DIRECTORY_NAME: &str = "logs";
const FILE_NAME: &str = "sagewright.log";
const PREVIOUS_FILE_NAME: &str = "sagewright.old.log";
/// The size at which the log file replaces the previous one.
const MAX_FILE_BYTES: u64 = 256 << 10;
const MAX_ENTRY_BYTES: usize = 32 << 10;

static LOGGER: OnceLock<Logger> = OnceLock::new();

struct Logger {
    store: Store,
    /// The entries that this process has written with `append_once`.
    written_entries: Mutex<BTreeSet<String>>,
}

impl Logger {
    /// Appends `entry`. A failure is ignored, because there is nowhere to report it.
    fn append(&self, entry: &str) {
        let Ok(directory) = self.store.ensure_log_directory() else { return };
        let line = format!(
            "{:.0} {} {} {}\n",
            jiff::Timestamp::now(),
            env!("CARGO_PKG_VERSION"),
            std::env::consts::OS,
            &entry[..entry.floor_char_boundary(MAX_ENTRY_BYTES)]
        );
        let path = directory.join(FILE_NAME);
        let is_full = fs::metadata(&path).is_ok_and(|metadata| metadata.len() + line.len() as u64 > MAX_FILE_BYTES);
        if is_full && fs::rename(&path, directory.join(PREVIOUS_FILE_NAME)).is_err() {
            return;
        }
        // One write in append mode, so that entries from several processes do not interleave.
        File::options().create(true).append(true).open(path).and_then(|mut file| file.write_all(line.as_bytes())).ok();
    }

    /// Appends `entry` unless this process already has. A warning can recur on every frame.
    fn append_once(&self, entry: &str) {
        let is_new = self.written_entries.lock().unwrap_or_else(PoisonError::into_inner).insert(entry.to_owned());
        if is_new {
            self.append(entry);
        }
    }
}

impl log::Log for Logger {
    fn enabled(&self, metadata: &log::Metadata<'_>) -> bool {
        metadata.level() <= log::Level::Warn
    }

    fn log(&self, record: &log::Record<'_>) {
        if !self.enabled(record.metadata()) {
            return;
        }
        // `as_str` returns only a message that is a compile-time constant.
        let message = record.args().as_str().unwrap_or("(message omitted)");
        let (module, line) = (record.module_path().unwrap_or("unknown"), record.line().unwrap_or(0));
        self.append_once(&format!("{} in {module}, line {line}: {message}", record.level()));
    }

    fn flush(&self) {}
}

impl Store {
    /// Creates the log directory if it is missing, and returns its path.
    pub fn ensure_log_directory(&self) -> Result<PathBuf> {
        self.ensure_directory(DIRECTORY_NAME)
    }

    /// Installs the process's logger and panic hook. No file is accessed until there is an entry to write.
    pub fn install_logger(&self) {
        let logger = LOGGER.get_or_init(|| Logger { store: self.clone(), written_entries: Mutex::default() });
        if log::set_logger(logger).is_err() {
            return;
        }
        log::set_max_level(log::LevelFilter::Warn);
        let default_hook = std::panic::take_hook();
        std::panic::set_hook(Box::new(move |panic| {
            let location = panic.location().map(ToString::to_string).unwrap_or_default();
            logger.append(&format!("PANIC at {location}\n{}", Backtrace::force_capture()));
            default_hook(panic);
        }));
    }
}

/// Logs the kind and location of `error`, unless it is a cancellation or a rule violation. `operation` names what failed.
pub fn log_error(operation: &'static str, error: &Error) {
    if let Some(logger) = LOGGER.get()
        && !matches!(error.kind(), ErrorKind::Invalid | ErrorKind::Cancelled)
    {
        logger.append_once(&format!("ERROR in {operation}: {:?} at {}", error.kind(), error.location()));
    }
}
