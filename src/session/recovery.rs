//! Recovers the drafts of instances that crashed.

use super::{Effect, Notification, Prompt, Session, State, ViewDraft};
use crate::base::Error;
use crate::roster::Document;
use crate::storage::{DraftScan, OrphanedDraft};

impl Session {
    pub(super) fn queue_orphans(&mut self, DraftScan { orphans, errors }: DraftScan) {
        self.orphans = orphans;
        if self.is_idle() {
            self.offer_next_orphan();
        }
        if !errors.is_empty() {
            self.notify(Notification::DraftsUnreadable(errors));
        }
    }

    pub(super) fn offer_next_orphan(&mut self) {
        let mut orphans = std::mem::take(&mut self.orphans).into_iter();
        if let Some(orphan) = orphans.next() {
            self.show_prompt(Prompt::RecoverDraft { orphan: Box::new(orphan), older_orphans: orphans.collect() });
        }
    }

    pub(super) fn start_recovery(&mut self, orphan: Box<OrphanedDraft>) {
        let draft = &orphan.draft;
        self.replace_document(Document::from_unsaved((*draft.roster).clone()), draft.origin.clone());
        self.effects.push(Effect::RestoreView(ViewDraft::from(draft)));
        self.state = State::Recovering(orphan);
    }

    /// Adopts `orphan` as this session's draft. One that was only partly readable is not adopted, so its file is
    /// neither overwritten nor deleted.
    pub(super) fn finish_recovery(&mut self, mut orphan: OrphanedDraft, view_errors: Vec<Error>) {
        let errors: Vec<Error> = orphan.line_error.take().into_iter().chain(view_errors).collect();
        if errors.is_empty() {
            self.autosave.adopt_orphan(orphan);
        } else {
            self.notify(Notification::PartlyRecovered { path: orphan.path().to_owned(), errors });
        }
    }
}
