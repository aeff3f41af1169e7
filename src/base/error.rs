//! The error type: a kind for code to match on, a message for the user, and the underlying cause.

use std::fmt::{self, Display};
use std::io;
use std::panic::{self, AssertUnwindSafe, Location};
use std::path::Path;
use std::sync::Arc;

pub type Result<T, E = Error> = std::result::Result<T, E>;

/// Another library's error, or a message that describes the cause.
pub type ErrorSource = Box<dyn std::error::Error + Send + Sync>;

/// The category of an [`Error`]. It contains no user data, so it can be logged.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum ErrorKind {
    /// The request violates a game rule, or is incomplete.
    Invalid,
    /// A file or stream operation failed.
    Io(io::ErrorKind),
    /// Text or a file is not in the expected syntax or format.
    Parse,
    /// JSON, CSV, PDF or PNG output could not be produced.
    Encode,
    /// The input exceeds a size limit.
    Limit,
    /// The operation would overwrite or contradict other data.
    Conflict(Conflict),
    /// A file was not replaced, because its existing content could not be backed up.
    Backup,
    /// The user cancelled the operation.
    Cancelled,
    /// A background job panicked.
    Panic,
}

/// The cause of an [`ErrorKind::Conflict`].
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Conflict {
    /// The output file exists, and may be overwritten only with the user's consent.
    FileExists,
    /// The output file must never be overwritten, such as the input of the same command.
    FileProtected,
    /// The file was modified, moved or deleted after it was read.
    FileChanged,
    /// Two copies of a character cannot be merged without a decision.
    Merge,
}

/// An error with a user-facing message. Match on [`Error::kind`], never on the message.
#[derive(Clone, Debug)]
pub struct Error(Box<ErrorDetails>);

#[derive(Clone, Debug)]
struct ErrorDetails {
    kind: ErrorKind,
    message: String,
    key_path: Option<String>,
    /// Shared, because the GUI caches and clones results.
    source: Option<Arc<dyn std::error::Error + Send + Sync>>,
    location: &'static Location<'static>,
}

impl Error {
    /// Creates an error. `message` is shown alone, so it must include any relevant text from the source.
    #[track_caller]
    pub fn new(kind: ErrorKind, message: impl Into<String>) -> Self {
        let location = Location::caller();
        Self(Box::new(ErrorDetails { kind, message: message.into(), key_path: None, source: None, location }))
    }

    /// Creates an [`ErrorKind::Io`] error caused by `source`.
    #[track_caller]
    pub fn from_io(message: impl Into<String>, source: io::Error) -> Self {
        Self::new(ErrorKind::Io(source.kind()), message).with_source(source)
    }

    /// Creates a [`Conflict::FileExists`] error for `path`.
    #[track_caller]
    pub fn from_existing_file(path: &Path) -> Self {
        Self::new(ErrorKind::Conflict(Conflict::FileExists), format!("{} already exists.", path.display()))
    }

    pub fn kind(&self) -> ErrorKind {
        self.0.kind
    }

    /// Returns the message without the key path.
    pub fn message(&self) -> &str {
        &self.0.message
    }

    /// Returns the dot-separated JSON keys of the invalid value, if [`Self::at_key`] set them.
    pub fn key_path(&self) -> Option<&str> {
        self.0.key_path.as_deref()
    }

    /// Returns the position in the source code at which the error was created.
    pub fn location(&self) -> &'static Location<'static> {
        self.0.location
    }

    #[must_use]
    pub fn with_kind(mut self, kind: ErrorKind) -> Self {
        self.0.kind = kind;
        self
    }

    #[must_use]
    pub fn with_source(mut self, source: impl Into<ErrorSource>) -> Self {
        self.0.source = Some(source.into().into());
        self
    }

    /// Prepends `parent_path`, one or more dot-separated JSON keys, to the key path.
    #[must_use]
    pub fn at_key(mut self, parent_path: impl Display) -> Self {
        self.0.key_path = Some(match self.key_path() {
            Some(key_path) => format!("{parent_path}.{key_path}"),
            None => parent_path.to_string(),
        });
        self
    }

    /// Replaces the displayed text with the result of `format_message`, and preserves the kind and the source.
    #[must_use]
    pub fn map_message(mut self, format_message: impl FnOnce(String) -> String) -> Self {
        self.0.message = format_message(self.to_string());
        self.0.key_path = None;
        self
    }

    /// Prefixes the message with `context`, such as a file name or a field label.
    #[must_use]
    pub fn with_context(self, context: impl Display) -> Self {
        self.map_message(|message| format!("{context}: {message}"))
    }
}

impl Display for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        if let Some(key_path) = self.key_path() {
            write!(f, "{key_path}: ")?;
        }
        f.write_str(self.message())
    }
}

impl std::error::Error for Error {
    fn source(&self) -> Option<&(dyn std::error::Error + 'static)> {
        Some(self.0.source.as_deref()?)
    }
}

/// Ignores the source, which is not comparable, and the location.
impl PartialEq for Error {
    fn eq(&self, other: &Self) -> bool {
        (self.kind(), self.key_path(), self.message()) == (other.kind(), other.key_path(), other.message())
    }
}

impl Eq for Error {}

/// Runs `job`, and converts a panic to an [`ErrorKind::Panic`] error that quotes the panic message.
pub fn catch_panic<T>(job: impl FnOnce() -> Result<T>) -> Result<T> {
    panic::catch_unwind(AssertUnwindSafe(job)).unwrap_or_else(|payload| {
        let formatted_reason = payload.downcast_ref::<String>().map(String::as_str);
        let reason = formatted_reason.or(payload.downcast_ref::<&str>().copied()).unwrap_or("no message");
        Err(Error::new(ErrorKind::Panic, format!("Internal error: {reason}. The log file has the details.")))
    })
}
