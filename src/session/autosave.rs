//! Sends the recovery draft to its writer thread whenever its content changes.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use serde_json::Value;

use crate::base::Error;
use crate::roster::Roster;
use crate::storage::{Draft, DraftWriter, Fingerprint, OrphanedDraft, Store};

/// The part of a recovery draft that the views serialize. It is opaque to the session.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct ViewDraft {
    /// An unfinished wizard, level-up or paper entry, or null.
    pub task: Value,
    /// The session grids that are not recorded yet, or null.
    pub session_grids: Value,
}

impl ViewDraft {
    pub fn is_empty(&self) -> bool {
        self.task.is_null() && self.session_grids.is_null()
    }
}

impl From<&Draft> for ViewDraft {
    fn from(draft: &Draft) -> Self {
        Self { task: draft.task.clone(), session_grids: draft.sessions.clone() }
    }
}

/// The content of a draft, in a form that is cheap to compare on every frame.
struct DraftKey {
    roster: Arc<Roster>,
    origin: Option<(PathBuf, Fingerprint)>,
    view_draft: Arc<ViewDraft>,
}

pub(super) struct Autosave {
    writer: DraftWriter,
    /// The key of the draft that was last written or queued for writing.
    last_written: Option<DraftKey>,
}

impl Autosave {
    pub fn start(store: Store) -> Self {
        Self { writer: DraftWriter::spawn(store), last_written: None }
    }

    pub fn last_error(&self) -> Option<Error> {
        self.writer.last_error()
    }

    /// Records that the file at `path` contains exactly `roster`, so that drafts need only store a diff against it.
    pub fn set_base_file(&self, path: &Path, fingerprint: Fingerprint, roster: Arc<Roster>) {
        self.writer.set_base_file(path, fingerprint, roster);
    }

    pub fn write_draft(
        &mut self,
        roster: &Arc<Roster>,
        origin: Option<&(PathBuf, Fingerprint)>,
        view_draft: &Arc<ViewDraft>,
    ) {
        let is_unchanged = self.last_written.as_ref().is_some_and(|last_key| {
            Arc::ptr_eq(&last_key.roster, roster)
                && last_key.origin.as_ref() == origin
                && last_key.view_draft == *view_draft
        });
        if is_unchanged {
            return;
        }
        self.writer.queue_draft(Some(Draft {
            roster: roster.clone(),
            origin: origin.cloned(),
            task: view_draft.task.clone(),
            sessions: view_draft.session_grids.clone(),
        }));
        self.last_written =
            Some(DraftKey { roster: roster.clone(), origin: origin.cloned(), view_draft: view_draft.clone() });
    }

    pub fn delete_draft(&mut self) {
        if self.last_written.take().is_some() {
            self.writer.queue_draft(None);
        }
    }

    /// Takes ownership of the file of `orphan`, so that the recovered work is always on disk.
    pub fn adopt_orphan(&mut self, orphan: OrphanedDraft) {
        let draft = self.writer.adopt_orphan(orphan);
        let view_draft = Arc::new(ViewDraft::from(&draft));
        self.last_written = Some(DraftKey { roster: draft.roster, origin: draft.origin, view_draft });
    }
}
