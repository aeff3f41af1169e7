//! The session's user prompts, and the state transition for each answer.

use std::path::PathBuf;

use super::{LoadResult, SaveJob, Session, ViewState};
use crate::base::Error;
use crate::storage::{Fingerprint, OrphanedDraft, RecoverableVersion, SaveError};

/// An operation that replaces or closes the document, and so must wait until unsaved work is saved or discarded.
#[derive(Debug)]
pub enum Operation {
    New,
    Open(PathBuf),
    /// Opens a file that is already loaded.
    FinishOpen(PathBuf, Box<LoadResult>),
    OpenSample,
    Recover(Box<OrphanedDraft>),
    Close,
}

/// An operation that waits for a save.
#[derive(Debug)]
pub struct ConfirmedOperation {
    pub(super) operation: Operation,
    /// The view work that the user has agreed to discard. If it changes during the save, the session prompts again.
    pub(super) confirmed_view: ViewState,
}

/// The answer to a [`Prompt`]. One that the prompt does not offer is treated as `Cancel`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Answer {
    Save,
    SaveAs,
    /// Retries a failed save, skipping the check that failed.
    Overwrite,
    Discard,
    OpenBackup,
    Recover,
    Cancel,
}

/// A question for the user. Each also accepts [`Answer::Cancel`].
#[derive(Debug)]
pub enum Prompt {
    /// The document is unsaved. Accepts `Save` and `Discard`, both of which lose the work in `loss_warning`.
    SaveChanges { loss_warning: Option<String>, operation: Operation },
    /// The document is saved, but the views hold unfinished work. Accepts `Discard`.
    DiscardWork { loss_warning: String, operation: Operation },
    /// Accepts `SaveAs` and `Overwrite`.
    SaveFailed { error: SaveError, job: SaveJob, operation: Option<ConfirmedOperation> },
    /// `file` is corrupt or missing, but has a valid backup. Accepts `OpenBackup`.
    OpenBackup { error: Error, file: (PathBuf, Fingerprint), version: Box<RecoverableVersion> },
    /// Accepts `Recover` and `Discard`. Only `Discard` proceeds to `older_orphans`, which otherwise remain on disk.
    RecoverDraft { orphan: Box<OrphanedDraft>, older_orphans: Vec<OrphanedDraft> },
}

impl Session {
    pub(super) fn handle_answer(&mut self, prompt: Prompt, answer: Answer, view: &ViewState) {
        match (prompt, answer) {
            (Prompt::SaveChanges { operation, .. }, Answer::Save) => {
                self.save(Some(ConfirmedOperation { operation, confirmed_view: view.clone() }));
            }
            (Prompt::SaveChanges { operation, .. } | Prompt::DiscardWork { operation, .. }, Answer::Discard) => {
                self.execute_operation(operation, view);
            }
            (Prompt::SaveFailed { operation, .. }, Answer::SaveAs) => self.select_save_path(operation),
            (Prompt::SaveFailed { error, job, operation }, Answer::Overwrite) => {
                self.retry_save(job, &error, operation);
            }
            (Prompt::OpenBackup { file, version, .. }, Answer::OpenBackup) => self.open_backup(file, *version),
            (Prompt::RecoverDraft { orphan, .. }, Answer::Recover) => {
                self.confirm_operation(Operation::Recover(orphan), view);
            }
            (Prompt::RecoverDraft { orphan, older_orphans }, Answer::Discard) => {
                orphan.discard();
                self.orphans = older_orphans;
            }
            _ => {}
        }
    }
}
