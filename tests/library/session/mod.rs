//! Drives the session state machine with real files and no GUI.

mod close;
mod open;
mod recovery;
mod save;

use std::fs;
use std::path::{Path, PathBuf};
use std::rc::Rc;

use sagewright::roster::Edit;
use sagewright::session::{self, Answer, Effect, Event, Prompt, Request, Session, ViewState};
use sagewright::storage::{self, SaveError, Store};
use tempfile::{TempDir, tempdir};

use crate::support::PARTY;

/// A session and a synchronous driver for it.
struct Driver {
    session: Session,
    view: ViewState,
    store: Store,
    /// The effects that the driver has not executed, oldest first.
    effects: Vec<Effect>,
    directory: Rc<TempDir>,
}

impl Driver {
    fn start(directory: Rc<TempDir>) -> Self {
        let store = Store::new(directory.path().join("data"));
        Self { session: Session::new(store.clone()), view: ViewState::default(), store, effects: Vec::new(), directory }
    }

    /// Starts with an empty document. The sample party is in `party.json`.
    fn new() -> Self {
        let driver = Self::start(Rc::new(tempdir().unwrap()));
        fs::write(driver.party_path(), PARTY).unwrap();
        driver
    }

    fn with_open_party() -> Self {
        let mut driver = Self::new();
        driver.send_request(Request::Open(driver.party_path())).effects.clear();
        driver
    }

    /// Opens `party.json`, and sets the first character's notes to "Edited".
    fn with_unsaved_edit() -> Self {
        let mut driver = Self::with_open_party();
        driver.set_notes("Edited");
        driver
    }

    fn resolve_path(&self, name: &str) -> PathBuf {
        self.directory.path().join(name)
    }

    fn party_path(&self) -> PathBuf {
        self.resolve_path("party.json")
    }

    /// Sends `event`, and leaves any load or save pending.
    fn send(&mut self, event: Event) -> &mut Self {
        self.effects.extend(self.session.handle_event(event, &self.view));
        self.session.update_draft(&self.view.draft);
        self
    }

    /// Executes loads and saves until none is pending.
    fn run_jobs(&mut self) -> &mut Self {
        while let Some(index) =
            self.effects.iter().position(|effect| matches!(effect, Effect::Load(_) | Effect::Save(_)))
        {
            match self.effects.remove(index) {
                Effect::Load(path) => self.send(Event::Loaded(Box::new(session::load_file(&path, &self.store)))),
                Effect::Save(job) => self.send(Event::Saved(job.run(self.store.clone()))),
                effect => panic!("expected a job, found {effect:?}"),
            };
        }
        self
    }

    fn send_request(&mut self, request: Request) -> &mut Self {
        self.send(Event::Requested(request)).run_jobs()
    }

    #[track_caller]
    fn send_answer(&mut self, answer: Answer) -> &mut Self {
        assert!(self.session.prompt().is_some(), "no prompt to answer; effects: {:?}", self.effects);
        self.send(Event::Answered(answer)).run_jobs()
    }

    fn set_notes(&mut self, notes: &'static str) -> &mut Self {
        let id = self.session.document().roster().characters()[0].id;
        let edit = Edit::modify_character(id, move |character| notes.clone_into(&mut character.notes));
        self.session.document_mut().apply_edit("Notes", edit, None).unwrap();
        self.session.update_draft(&self.view.draft);
        self
    }

    fn notes(&self) -> &str {
        &self.session.document().roster().characters()[0].notes
    }

    fn character_count(&self) -> usize {
        self.session.document().roster().characters().len()
    }

    fn is_unsaved(&self) -> bool {
        self.session.document().is_unsaved()
    }

    #[track_caller]
    fn save_error(&self) -> &SaveError {
        match self.session.prompt() {
            Some(Prompt::SaveFailed { error, .. }) => error,
            prompt => panic!("expected Prompt::SaveFailed, found {prompt:?}"),
        }
    }

    /// Drops the session without closing it, which leaves its draft on disk, and starts another.
    fn restart(self) -> Self {
        let Self { session, directory, .. } = self;
        drop(session);
        Self::start(directory)
    }

    fn count_draft_files(&self) -> usize {
        let entries = fs::read_dir(self.resolve_path("data/drafts")).into_iter().flatten();
        entries.filter(|entry| entry.as_ref().unwrap().path().extension().unwrap() == "draft").count()
    }
}

/// Returns the notes of the first character in the file at `path`.
fn read_notes(path: &Path) -> String {
    storage::load_roster(path).unwrap().roster.characters()[0].notes.clone()
}
