//! Recovery drafts: unsaved work, written to disk by a background thread.
//!
//! Each window locks one slot for its lifetime. The OS releases the lock however the process exits, so a draft whose
//! slot can be locked is orphaned and is offered for recovery.

mod log;

use std::collections::BTreeSet;
use std::fs::{self, File, TryLockError};
use std::path::{Path, PathBuf};
use std::sync::mpsc::{self, Receiver, RecvTimeoutError, Sender};
use std::sync::{Arc, Mutex, PoisonError};
use std::thread::JoinHandle;
use std::time::{Duration, Instant, SystemTime};

use serde_json::Value;

use self::log::{BaseSnapshot, DraftLog, ParsedLog};
use super::Store;
use super::disk::Fingerprint;
use crate::base::{Error, Result};
use crate::roster::Roster;

/// Edits within this interval of the first are batched into one write.
const BATCH_INTERVAL: Duration = Duration::from_millis(300);
/// The minimum file size for a base snapshot. For a smaller file, the first line of the draft contains the entire
/// roster.
const MIN_BASE_BYTES: u64 = 1 << 20;

/// A snapshot of unsaved work.
#[derive(Clone, Debug)]
pub struct Draft {
    pub roster: Arc<Roster>,
    /// The path that the roster was loaded from, and its fingerprint at that time.
    pub origin: Option<(PathBuf, Fingerprint)>,
    /// The state of an unfinished wizard or level-up.
    pub task: Value,
    /// The session grids that are not recorded yet, or null.
    pub sessions: Value,
}

#[derive(Debug)]
struct DraftSlot {
    draft_path: PathBuf,
    log: Option<DraftLog>,
    _lock: File,
}

impl DraftSlot {
    /// Returns `None` if another window holds the lock.
    fn try_acquire(draft_path: PathBuf) -> Result<Option<Self>> {
        let lock_path = draft_path.with_extension("lock");
        let lock_error = |error: std::io::Error| {
            Error::from_io(format!("{} cannot be locked: {error}.", lock_path.display()), error)
        };
        let lock = File::options().create(true).append(true).read(true).open(&lock_path).map_err(lock_error)?;
        match lock.try_lock() {
            Ok(()) => Ok(Some(Self { draft_path, log: None, _lock: lock })),
            Err(TryLockError::WouldBlock) => Ok(None),
            Err(TryLockError::Error(error)) => Err(lock_error(error)),
        }
    }

    fn write_draft(&mut self, draft: &Draft, base: Option<&BaseSnapshot>) -> Result<()> {
        self.log = match self.log.take().and_then(|log| log.append_draft(&self.draft_path, draft)) {
            Some(log) => Some(log),
            None => Some(DraftLog::create(&self.draft_path, draft, base)?),
        };
        Ok(())
    }

    fn discard(self) {
        fs::remove_file(&self.draft_path).ok();
    }
}

impl Drop for DraftSlot {
    fn drop(&mut self) {
        if !self.draft_path.exists() {
            log::remove_unused_bases(&self.draft_path, None);
            fs::remove_file(self.draft_path.with_extension("lock")).ok();
        }
    }
}

/// A draft left by a previous process. It holds the slot's lock, so no other window can recover it.
#[derive(Debug)]
pub struct OrphanedDraft {
    pub draft: Draft,
    pub written_at: Option<SystemTime>,
    /// Set if a line of the file is invalid. `draft` is then the state before that line.
    pub line_error: Option<Error>,
    slot: DraftSlot,
}

impl OrphanedDraft {
    /// Returns `None` if a running window owns `path`, or if only its lock file exists.
    fn load(path: &Path) -> Result<Option<Self>> {
        let slot = DraftSlot::try_acquire(path.to_owned());
        if !path.exists() {
            return Ok(None);
        }
        let Some(mut slot) = slot? else { return Ok(None) };
        let ParsedLog { draft, log, line_error } = DraftLog::load(path)?;
        slot.log = log;
        let written_at = fs::metadata(path).and_then(|metadata| metadata.modified()).ok();
        Ok(Some(Self { draft, written_at, line_error, slot }))
    }

    /// The draft file.
    pub fn path(&self) -> &Path {
        &self.slot.draft_path
    }

    /// Deletes the draft from disk.
    pub fn discard(self) {
        self.slot.discard();
    }
}

/// The drafts that no running window owns.
#[derive(Debug, Default)]
pub struct DraftScan {
    /// Newest first.
    pub orphans: Vec<OrphanedDraft>,
    /// The path and cause for each draft that cannot be read. Its file is left unchanged.
    pub errors: Vec<Error>,
}

impl Store {
    /// Reads every draft that no running window owns.
    pub fn scan_drafts(&self) -> DraftScan {
        let files = fs::read_dir(self.get_path("drafts")).into_iter().flatten().flatten().map(|entry| entry.path());
        // A lock file with no draft is also acquired, which deletes it on drop.
        let draft_files = files.filter(|path| path.extension().is_some_and(|kind| kind == "draft" || kind == "lock"));
        let paths: BTreeSet<PathBuf> = draft_files.map(|path| path.with_extension("draft")).collect();
        let mut scan = DraftScan::default();
        for path in paths {
            match OrphanedDraft::load(&path) {
                Ok(orphan) => scan.orphans.extend(orphan),
                Err(error) => scan.errors.push(error.with_context(path.display())),
            }
        }
        scan.orphans.sort_by_key(|orphan| std::cmp::Reverse(orphan.written_at));
        scan
    }

    fn create_slot(&self) -> Result<DraftSlot> {
        let name = format!("{}-{:08x}.draft", jiff::Timestamp::now().as_second(), rand::random::<u32>());
        let directory = self.ensure_directory("drafts")?;
        DraftSlot::try_acquire(directory.join(name))?.ok_or_else(|| {
            conflict_error!(FileProtected, "A new draft in {} is locked by another window.", directory.display())
        })
    }
}

enum WriterCommand {
    /// Writes a draft. `None` means that everything is saved.
    Write(Option<Draft>),
    AdoptSlot(DraftSlot),
    SetBaseFile(PathBuf, Fingerprint, Arc<Roster>),
}

type SharedLastError = Arc<Mutex<Option<Error>>>;

/// The state of a [`DraftWriter`]'s background thread.
struct DraftWorker {
    store: Store,
    slot: Option<DraftSlot>,
    base: Option<BaseSnapshot>,
    last_error: SharedLastError,
}

impl DraftWorker {
    fn run(mut self, commands: &Receiver<WriterCommand>) {
        let (mut pending, mut deadline) = (None, Instant::now());
        loop {
            let timeout =
                if pending.is_some() { deadline.saturating_duration_since(Instant::now()) } else { Duration::MAX };
            match commands.recv_timeout(timeout) {
                Ok(WriterCommand::Write(draft)) => {
                    if pending.replace(draft).is_none() {
                        deadline = Instant::now() + BATCH_INTERVAL;
                    }
                }
                Ok(WriterCommand::AdoptSlot(adopted)) => {
                    pending = None;
                    if let Some(previous_slot) = self.slot.replace(adopted) {
                        previous_slot.discard();
                    }
                }
                Ok(WriterCommand::SetBaseFile(file, fingerprint, roster)) => {
                    self.set_base_file(&file, fingerprint, roster);
                }
                Err(recv_error) => {
                    if let Some(draft) = pending.take() {
                        let error = self.write_draft(draft).err();
                        *self.last_error.lock().unwrap_or_else(PoisonError::into_inner) = error;
                    }
                    if recv_error == RecvTimeoutError::Disconnected {
                        return;
                    }
                }
            }
        }
    }

    fn set_base_file(&mut self, file: &Path, fingerprint: Fingerprint, roster: Arc<Roster>) {
        let is_large = fs::metadata(file).is_ok_and(|metadata| metadata.len() >= MIN_BASE_BYTES);
        let backup = if is_large { self.store.ensure_backup(file, fingerprint) } else { None };
        self.base = backup.map(|backup_version| BaseSnapshot { backup_path: backup_version.path, fingerprint, roster });
        // Previous changes have been saved or discarded, so the next draft starts from this file.
        if let Some(slot) = &mut self.slot {
            slot.log = None;
        }
    }

    fn write_draft(&mut self, draft: Option<Draft>) -> Result<()> {
        let Some(draft) = draft else {
            if let Some(slot) = self.slot.take() {
                slot.discard();
            }
            return Ok(());
        };
        let slot = match &mut self.slot {
            Some(slot) => slot,
            empty => empty.insert(self.store.create_slot()?),
        };
        slot.write_draft(&draft, self.base.as_ref())
    }
}

/// Writes one window's draft in the background.
pub struct DraftWriter {
    sender: Option<Sender<WriterCommand>>,
    thread: Option<JoinHandle<()>>,
    last_error: SharedLastError,
}

impl DraftWriter {
    /// Spawns the background thread.
    pub fn spawn(store: Store) -> Self {
        let (sender, receiver) = mpsc::channel();
        let last_error = SharedLastError::default();
        let worker = DraftWorker { store, slot: None, base: None, last_error: last_error.clone() };
        Self { sender: Some(sender), thread: Some(std::thread::spawn(move || worker.run(&receiver))), last_error }
    }

    fn send_command(&self, command: WriterCommand) {
        if let Some(sender) = &self.sender {
            sender.send(command).ok();
        }
    }

    /// Queues `draft` to be written within `BATCH_INTERVAL`. `None` means that everything is saved, and deletes the
    /// draft.
    pub fn queue_draft(&self, draft: Option<Draft>) {
        self.send_command(WriterCommand::Write(draft));
    }

    /// Records that `file`, just read or written, contains exactly `roster`. Later drafts store only a diff from it.
    pub fn set_base_file(&self, file: &Path, fingerprint: Fingerprint, roster: Arc<Roster>) {
        self.send_command(WriterCommand::SetBaseFile(file.to_owned(), fingerprint, roster));
    }

    /// Takes ownership of the slot of `orphan`, so that the recovered draft stays on disk throughout.
    pub fn adopt_orphan(&self, orphan: OrphanedDraft) -> Draft {
        self.send_command(WriterCommand::AdoptSlot(orphan.slot));
        orphan.draft
    }

    /// Returns the error from the last write, if it failed.
    pub fn last_error(&self) -> Option<Error> {
        self.last_error.lock().unwrap_or_else(PoisonError::into_inner).clone()
    }
}

/// Blocks until the last command has been processed.
impl Drop for DraftWriter {
    fn drop(&mut self) {
        self.sender = None;
        if let Some(thread) = self.thread.take() {
            thread.join().ok();
        }
    }
}
