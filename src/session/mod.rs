//! The life cycle of one window's document: open, save, autosave, recovery and close.
//!
//! [`Session`] is a state machine. Its driver passes it an [`Event`], executes the [`Effect`]s that it returns, and
//! reports each result as another event. No transition discards unsaved work without a [`Prompt`].

mod autosave;
mod messages;
mod open;
mod prompt;
mod recovery;
mod save;

use std::path::{Path, PathBuf};
use std::sync::Arc;

pub use autosave::ViewDraft;
pub use messages::{Effect, Event, Notification, Request, ViewState};
pub use open::{LoadResult, load_file};
pub use prompt::{Answer, ConfirmedOperation, Operation, Prompt};
pub use save::SaveJob;

use self::autosave::Autosave;
use crate::base::Error;
use crate::roster::{Document, Roster};
use crate::storage::{Fingerprint, OrphanedDraft, Store};

/// What the session is waiting for. An `operation` is executed after the save succeeds.
#[derive(Debug, Default)]
enum State {
    #[default]
    Idle,
    /// Waits for [`Event::Answered`].
    Prompting(Box<Prompt>),
    /// Waits for [`Event::Loaded`]. `roster` and `view` are the work that the user has agreed to discard.
    Loading { path: PathBuf, roster: Arc<Roster>, view: ViewState },
    /// Waits for [`Request::SaveTo`] or [`Event::SavePathCancelled`].
    SelectingSavePath { operation: Option<ConfirmedOperation> },
    /// Waits for [`Event::Saved`].
    Saving { job: SaveJob, operation: Option<ConfirmedOperation> },
    /// Waits for [`Event::ViewRestored`].
    Recovering(Box<OrphanedDraft>),
    /// The final state, in which all events are ignored.
    Closed,
}

/// A document, its file and its recovery draft. Dropping the session blocks until the draft is on disk.
pub struct Session {
    document: Document,
    /// The document's path, and the file's fingerprint when it was last read or written.
    file: Option<(PathBuf, Fingerprint)>,
    state: State,
    autosave: Autosave,
    /// A request that arrived during a save. It is handled when the session is next idle.
    deferred_request: Option<Request>,
    /// The drafts to offer when the session is next idle, newest first.
    orphans: Vec<OrphanedDraft>,
    /// The effects of the event being handled.
    effects: Vec<Effect>,
}

impl Session {
    /// Creates a session with an empty document. Its recovery draft is written to `store`.
    pub fn new(store: Store) -> Self {
        Self {
            document: Document::default(),
            file: None,
            state: State::Idle,
            autosave: Autosave::start(store),
            deferred_request: None,
            orphans: Vec::new(),
            effects: Vec::new(),
        }
    }

    pub fn document(&self) -> &Document {
        &self.document
    }

    /// Returns the document for editing, which is allowed in every state.
    pub fn document_mut(&mut self) -> &mut Document {
        &mut self.document
    }

    /// Returns the path of the document's file, if it has one.
    pub fn path(&self) -> Option<&Path> {
        self.file.as_ref().map(|(path, _)| path.as_path())
    }

    /// Returns the fingerprint of the document's file when it was last read or written.
    pub fn fingerprint(&self) -> Option<Fingerprint> {
        self.file.as_ref().map(|(_, fingerprint)| *fingerprint)
    }

    /// Returns the prompt that awaits an answer, if any.
    pub fn prompt(&self) -> Option<&Prompt> {
        if let State::Prompting(prompt) = &self.state { Some(prompt) } else { None }
    }

    pub fn is_closed(&self) -> bool {
        matches!(self.state, State::Closed)
    }

    /// Returns the error from the last attempt to write the recovery draft, if it failed.
    pub fn autosave_error(&self) -> Option<Error> {
        self.autosave.last_error()
    }

    /// Synchronises the recovery draft with the document and `view_draft`. It is cheap if neither has changed.
    pub fn update_draft(&mut self, view_draft: &Arc<ViewDraft>) {
        if self.is_closed() || !self.document.is_unsaved() && view_draft.is_empty() {
            self.autosave.delete_draft();
        } else {
            self.autosave.write_draft(self.document.roster(), self.file.as_ref(), view_draft);
        }
    }

    /// Makes the transition for `event`, and returns the effects to execute, in order.
    #[must_use]
    pub fn handle_event(&mut self, event: Event, view: &ViewState) -> Vec<Effect> {
        match (std::mem::take(&mut self.state), event) {
            (State::Closed, _) => self.state = State::Closed,
            (state @ State::Saving { .. }, Event::Requested(request)) => {
                self.state = state;
                self.deferred_request = Some(request);
            }
            (State::SelectingSavePath { operation }, Event::Requested(Request::SaveTo(path))) => {
                self.save_to(path, operation);
            }
            // In any other state, a request cancels the operation in progress.
            (_, Event::Requested(request)) => self.handle_request(request, view),
            (State::Prompting(prompt), Event::Answered(answer)) => self.handle_answer(*prompt, answer, view),
            (State::Loading { path, roster, view: confirmed_view }, Event::Loaded(result)) => {
                let operation = Operation::FinishOpen(path, result);
                if roster == *self.document.roster() && confirmed_view == *view {
                    self.execute_operation(operation, view);
                } else {
                    self.confirm_operation(operation, view);
                }
            }
            (State::SelectingSavePath { .. }, Event::SavePathCancelled) => {}
            (State::Saving { job, operation }, Event::Saved(result)) => self.finish_save(job, result, operation, view),
            (State::Recovering(orphan), Event::ViewRestored(errors)) => self.finish_recovery(*orphan, errors),
            (state, Event::DraftsScanned(scan)) => {
                self.state = state;
                self.queue_orphans(scan);
            }
            // The event belongs to an operation that a later request cancelled.
            (state, _) => self.state = state,
        }
        if self.is_idle()
            && let Some(request) = self.deferred_request.take()
        {
            self.handle_request(request, view);
        }
        if self.is_idle() {
            self.offer_next_orphan();
        }
        std::mem::take(&mut self.effects)
    }

    fn is_idle(&self) -> bool {
        matches!(self.state, State::Idle)
    }

    fn handle_request(&mut self, request: Request, view: &ViewState) {
        match request {
            Request::New => self.confirm_operation(Operation::New, view),
            Request::Open(path) => self.confirm_operation(Operation::Open(path), view),
            Request::OpenSample => self.confirm_operation(Operation::OpenSample, view),
            Request::Close => self.confirm_operation(Operation::Close, view),
            Request::Save => self.save(None),
            Request::SaveAs => self.select_save_path(None),
            Request::SaveTo(path) => self.save_to(path, None),
        }
    }

    /// Executes `operation` immediately if no unsaved work would be lost, and otherwise prompts.
    fn confirm_operation(&mut self, operation: Operation, view: &ViewState) {
        match (self.document.is_unsaved(), view.loss_warning.clone()) {
            (true, loss_warning) => self.show_prompt(Prompt::SaveChanges { loss_warning, operation }),
            (false, Some(loss_warning)) => self.show_prompt(Prompt::DiscardWork { loss_warning, operation }),
            (false, None) => self.execute_operation(operation, view),
        }
    }

    fn execute_operation(&mut self, operation: Operation, view: &ViewState) {
        match operation {
            Operation::New => self.replace_document(Document::default(), None),
            Operation::Open(path) => self.start_open(path, view),
            Operation::FinishOpen(path, result) => self.finish_open(path, *result),
            Operation::OpenSample => self.open_sample(),
            Operation::Recover(orphan) => self.start_recovery(orphan),
            Operation::Close => {
                self.state = State::Closed;
                self.autosave.delete_draft();
                self.effects.push(Effect::CloseWindow);
            }
        }
    }

    fn show_prompt(&mut self, prompt: Prompt) {
        self.state = State::Prompting(Box::new(prompt));
        self.effects.push(Effect::ShowPrompt);
    }

    fn notify(&mut self, notification: Notification) {
        self.effects.push(Effect::Notify(notification));
    }

    fn replace_document(&mut self, document: Document, file: Option<(PathBuf, Fingerprint)>) {
        (self.document, self.file) = (document, None);
        self.effects.push(Effect::ResetViews);
        if let Some((path, fingerprint)) = file {
            self.set_file(path, fingerprint);
        }
    }

    fn set_file(&mut self, path: PathBuf, fingerprint: Fingerprint) {
        let path = std::path::absolute(&path).unwrap_or(path);
        self.effects.push(Effect::AddRecentFile(path.clone()));
        self.file = Some((path, fingerprint));
    }
}
