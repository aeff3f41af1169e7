//! Size-limited reads and atomic writes.

use std::fs::{self, File};
use std::io::{self, BufRead, BufReader, ErrorKind, Read, Write};
use std::path::{Component, Path, PathBuf};
use std::time::Duration;

use serde::{Deserialize, Serialize};

use crate::base::{Error, Result, limits, stable_hash};

/// A content hash for detecting file changes. Drafts and backups persist it, so it must be stable across builds.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Fingerprint(pub(super) u64);

impl Fingerprint {
    pub fn from_bytes(bytes: &[u8]) -> Self {
        const FNV_OFFSET: u64 = 0xcbf2_9ce4_8422_2325;
        Self(stable_hash(FNV_OFFSET, bytes))
    }
}

/// The required state of the target file before a write.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum WritePrecondition {
    Any,
    Absent,
    /// The file must match this fingerprint. A missing file is treated as empty.
    Unchanged(Fingerprint),
}

/// The reason a file was not written.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum SaveError {
    /// The file does not satisfy the precondition.
    PreconditionFailed,
    /// The file was moved, renamed or deleted since it was read.
    Missing,
    /// The existing content could not be backed up.
    BackupFailed(Error),
    WriteFailed(Error),
}

/// Returns `true` for a Windows sharing or lock violation, which means that another process has the file open.
fn is_sharing_violation(error: &io::Error) -> bool {
    cfg!(windows) && matches!(error.raw_os_error(), Some(32 | 33))
}

/// Like `is_sharing_violation`, but also accepts "access denied", which Windows returns when a rename target is open.
fn is_possibly_locked(error: &io::Error) -> bool {
    is_sharing_violation(error) || cfg!(windows) && error.kind() == ErrorKind::PermissionDenied
}

/// Retries `operation` with exponential backoff (10 to 1,280 ms, 2.55 s in total) while `is_transient` accepts the
/// error. Antivirus programs and indexers briefly lock new files.
fn retry_with_backoff<T>(
    is_transient: fn(&io::Error) -> bool,
    mut operation: impl FnMut() -> io::Result<T>,
) -> io::Result<T> {
    for delay_ms in [10, 20, 40, 80, 160, 320, 640, 1280] {
        match operation() {
            Err(error) if is_transient(&error) => std::thread::sleep(Duration::from_millis(delay_ms)),
            result => return result,
        }
    }
    operation()
}

fn describe_io_error(error: &io::Error) -> String {
    match error.kind() {
        _ if is_sharing_violation(error) => "another program has it open".to_owned(),
        _ if is_possibly_locked(error) => "another program has it open, or permission is denied".to_owned(),
        ErrorKind::NotFound => "no such file or directory".to_owned(),
        ErrorKind::PermissionDenied => "permission is denied".to_owned(),
        ErrorKind::StorageFull | ErrorKind::QuotaExceeded => "the disk is full".to_owned(),
        ErrorKind::ReadOnlyFilesystem => "the drive is read-only".to_owned(),
        _ => error.to_string(),
    }
}

pub(super) fn check_size(size: u64) -> io::Result<()> {
    if size > limits::MAX_FILE_BYTES {
        return Err(io::Error::new(
            ErrorKind::FileTooLarge,
            format!("the file size exceeds the maximum of {} MiB", limits::MAX_FILE_BYTES >> 20),
        ));
    }
    Ok(())
}

fn read_bytes(path: &Path) -> io::Result<Vec<u8>> {
    let metadata = fs::metadata(path)?;
    if !metadata.is_file() {
        return Err(io::Error::other("it is not a regular file"));
    }
    check_size(metadata.len())?;
    let bytes = retry_with_backoff(is_sharing_violation, || {
        let mut bytes = Vec::with_capacity(metadata.len() as usize);
        File::open(path)?.take(limits::MAX_FILE_BYTES + 1).read_to_end(&mut bytes)?;
        Ok(bytes)
    })?;
    check_size(bytes.len() as u64).map(|()| bytes)
}

#[track_caller]
fn convert_io_error(message: String, source: io::Error) -> Error {
    if source.kind() == ErrorKind::FileTooLarge {
        return limit_error!("{message}").with_source(source);
    }
    Error::from_io(message, source)
}

fn make_read_error(path: &Path, error: io::Error) -> Error {
    convert_io_error(format!("{} cannot be read: {}.", path.display(), describe_io_error(&error)), error)
}

/// Reads the regular file at `path`. Returns an error if it exceeds the size limit.
pub fn read_file(path: &Path) -> Result<Vec<u8>> {
    read_bytes(path).map_err(|error| make_read_error(path, error))
}

/// Returns `true` if the file at `path` holds exactly the bytes of `reader`. Reads in chunks, to allocate no copy.
pub(super) fn has_content(path: &Path, reader: impl BufRead) -> bool {
    compare_content(path, reader).unwrap_or(false)
}

fn compare_content(path: &Path, mut reader: impl BufRead) -> io::Result<bool> {
    let mut file = open_buffered(path)?;
    loop {
        let (stored_bytes, expected_bytes) = (file.fill_buf()?, reader.fill_buf()?);
        let length = stored_bytes.len().min(expected_bytes.len());
        if length == 0 || stored_bytes[..length] != expected_bytes[..length] {
            return Ok(stored_bytes.is_empty() && expected_bytes.is_empty());
        }
        file.consume(length);
        reader.consume(length);
    }
}

/// Opens `path` for reading in chunks.
pub(super) fn open_buffered(path: &Path) -> io::Result<BufReader<File>> {
    const CHUNK_SIZE: usize = 128 << 10;
    retry_with_backoff(is_sharing_violation, || File::open(path)).map(|file| BufReader::with_capacity(CHUNK_SIZE, file))
}

/// Resolves `path` through any symbolic links, whether or not the target exists.
pub(super) fn resolve_path(path: &Path) -> PathBuf {
    let mut path = std::path::absolute(path).unwrap_or(path.to_owned());
    for _ in 0..40 {
        let Ok(target) = fs::read_link(&path) else { break };
        path.pop();
        path.push(target);
    }
    let canonicalise_parent = || Some(path.parent()?.canonicalize().ok()?.join(path.file_name()?));
    path.canonicalize().ok().or_else(canonicalise_parent).unwrap_or(path)
}

/// Like [`resolve_path`], but without the Windows `\\?\` verbatim prefix.
pub(super) fn resolve_display_path(path: &Path) -> PathBuf {
    let resolved_path = resolve_path(path);
    let simplified_path = dunce::simplified(&resolved_path);
    // Long and network paths keep the prefix, so use the unresolved absolute path instead.
    if matches!(simplified_path.components().next(), Some(Component::Prefix(prefix)) if prefix.kind().is_verbatim()) {
        return std::path::absolute(path).unwrap_or(resolved_path);
    }
    simplified_path.to_owned()
}

/// Returns `true` if `a` and `b` resolve to the same file.
pub fn is_same_file(a: &Path, b: &Path) -> bool {
    resolve_path(a) == resolve_path(b)
}

pub(super) fn make_write_error(path: &Path, error: io::Error) -> Error {
    let reason = describe_io_error(&error);
    convert_io_error(format!("{} cannot be written: {reason}. No existing file was modified.", path.display()), error)
}

/// Copies the owner, group and permissions in `old_metadata` to `new_file`, on a best-effort basis.
fn copy_permissions(new_file: &File, old_metadata: &fs::Metadata) {
    #[cfg(unix)]
    {
        use std::os::unix::fs::{MetadataExt, fchown};
        // Only root can change a file's owner, but any member of its group can set the group.
        if fchown(new_file, Some(old_metadata.uid()), Some(old_metadata.gid())).is_err() {
            fchown(new_file, None, Some(old_metadata.gid())).ok();
        }
    }
    new_file.set_permissions(old_metadata.permissions()).ok();
}

/// Fails if this user may not write the file at `path`. A rename checks only the permissions of its directory.
fn check_write_access(path: &Path) -> io::Result<()> {
    match File::options().write(true).open(path) {
        Err(error) if error.kind() == ErrorKind::PermissionDenied => Err(error),
        _ => Ok(()),
    }
}

/// Flushes `file` to storage, as far as its file system supports that.
///
/// On macOS, `File::sync_all` is `fcntl(F_FULLFSYNC)`, which SMB shares and some external drives reject although they
/// support `fsync`.
pub(super) fn sync_file(file: &File) -> io::Result<()> {
    let result = file.sync_all();
    #[cfg(unix)]
    {
        use rustix::io::Errno;
        const UNSUPPORTED: [Errno; 4] = [Errno::NOTSUP, Errno::OPNOTSUPP, Errno::NOTTY, Errno::INVAL];
        if result.as_ref().err().and_then(Errno::from_io_error).is_some_and(|errno| UNSUPPORTED.contains(&errno)) {
            return match rustix::io::retry_on_intr(|| rustix::fs::fsync(file)) {
                Err(errno) if !UNSUPPORTED.contains(&errno) => Err(errno.into()),
                _ => Ok(()),
            };
        }
    }
    result
}

/// Creates `path` and any missing parents, with access for this user only.
pub(super) fn create_private_directory(path: &Path) -> Result<()> {
    let mut builder = fs::DirBuilder::new();
    #[cfg(unix)]
    std::os::unix::fs::DirBuilderExt::mode(&mut builder, 0o700);
    builder.recursive(true).create(path).map_err(|error| make_write_error(path, error))
}

/// Writes `bytes` to a temporary file in the same directory, syncs it, and renames it over `target`.
fn replace_atomically(target: &Path, bytes: &[u8]) -> io::Result<()> {
    let old_metadata = match fs::metadata(target) {
        Ok(old_metadata) if !old_metadata.is_file() => return Err(io::Error::other("it is not a regular file")),
        Ok(old_metadata) if old_metadata.permissions().readonly() => {
            return Err(io::Error::other("it is marked read-only"));
        }
        Err(error) if error.kind() != ErrorKind::NotFound => return Err(error),
        result => result.ok(),
    };
    if old_metadata.is_some() {
        check_write_access(target)?;
    }
    let directory = target.parent().ok_or(ErrorKind::NotFound)?;
    let mut options = File::options();
    options.write(true).create_new(true);
    // A new file gets the default permissions, minus the umask. A replacement starts as owner-only.
    #[cfg(unix)]
    std::os::unix::fs::OpenOptionsExt::mode(&mut options, if old_metadata.is_some() { 0o600 } else { 0o666 });
    // Open the file here, because tempfile would include the temporary path in the error message.
    let new_file =
        tempfile::Builder::new().prefix(".sagewright-").suffix(".tmp").make_in(directory, |path| options.open(path));
    let (mut file, mut temp_path) = new_file?.into_parts();
    file.write_all(bytes)?;
    if let Some(old_metadata) = old_metadata {
        copy_permissions(&file, &old_metadata);
    }
    sync_file(&file)?;
    drop(file);
    retry_with_backoff(is_possibly_locked, || fs::rename(&temp_path, target))?;
    temp_path.disable_cleanup(true);
    // Ignore errors: not every platform can sync a directory, and the file is already complete.
    File::open(directory).and_then(|directory| sync_file(&directory)).ok();
    Ok(())
}

/// Writes `bytes` to `path` atomically.
pub fn write_file(path: &Path, bytes: &[u8]) -> Result<()> {
    replace_atomically(&resolve_path(path), bytes)
        .map_err(|error| make_write_error(path, error))
        .inspect_err(|error| super::log_error("a file write", error))
}

/// Excludes other Sagewright processes from a file's directory, where it can be locked, so that two cannot both pass a
/// precondition check.
pub(super) struct WriteLock<'a> {
    path: &'a Path,
    _directory: Option<File>,
}

impl<'a> WriteLock<'a> {
    /// Blocks until the directory of `path` is unlocked.
    pub fn acquire(path: &'a Path) -> Self {
        let directory = resolve_path(path).parent().and_then(|directory| File::open(directory).ok());
        let _lock_result = directory.as_ref().map(File::lock);
        Self { path, _directory: directory }
    }

    /// Replaces the file with `bytes`.
    pub fn write(&self, bytes: &[u8]) -> Result<()> {
        write_file(self.path, bytes)
    }
}

/// Fails if `precondition` does not hold for `path`, or `back_up` cannot back up its content.
pub(super) fn check_and_back_up(
    path: &Path,
    precondition: WritePrecondition,
    back_up: impl FnOnce(Result<Vec<u8>>) -> Result<()>,
) -> Result<(), SaveError> {
    let target = resolve_path(path);
    if target.is_file() {
        let old_content = match read_bytes(path) {
            Err(error) if is_sharing_violation(&error) => {
                return Err(SaveError::WriteFailed(make_write_error(path, error)));
            }
            old_content => old_content.map_err(|error| make_read_error(path, error)),
        };
        let is_satisfied = match precondition {
            WritePrecondition::Any => true,
            WritePrecondition::Absent => false,
            WritePrecondition::Unchanged(fingerprint) => {
                old_content.as_ref().is_ok_and(|old_content| Fingerprint::from_bytes(old_content) == fingerprint)
            }
        };
        if !is_satisfied {
            return Err(SaveError::PreconditionFailed);
        }
        back_up(old_content).map_err(SaveError::BackupFailed)?;
    } else if matches!(precondition, WritePrecondition::Unchanged(fingerprint) if fingerprint != Fingerprint::from_bytes(&[]))
        && matches!(target.try_exists(), Ok(false))
    {
        return Err(SaveError::Missing);
    }
    Ok(())
}

#[cfg(all(test, target_os = "linux"))]
mod tests {
    use super::*;

    #[test]
    fn sync_succeeds_on_unsupported_file_system() {
        let file = File::options().write(true).open("/dev/null").unwrap();
        assert!(file.sync_all().is_err());
        assert!(sync_file(&file).is_ok());
    }
}
