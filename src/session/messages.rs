//! The inputs and outputs of a [`Session`](super::Session).

use std::path::PathBuf;
use std::sync::Arc;

use super::autosave::ViewDraft;
use super::open::LoadResult;
use super::prompt::Answer;
use super::save::SaveJob;
use crate::base::{Error, Result};
use crate::rules::Rules;
use crate::storage::{DraftScan, Fingerprint, SaveError};

/// The unsaved view state that is not part of the document, at the time of an event.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct ViewState {
    /// A warning that describes what replacing or closing the document would discard, if anything.
    pub loss_warning: Option<String>,
    pub draft: Arc<ViewDraft>,
}

/// A command from the user.
#[derive(Debug)]
pub enum Request {
    New,
    Open(PathBuf),
    OpenSample,
    Save,
    SaveAs,
    /// Saves to a path that the user has selected, and agreed to overwrite.
    SaveTo(PathBuf),
    Close,
}

/// A request, or the result of an [`Effect`].
#[derive(Debug)]
pub enum Event {
    Requested(Request),
    Answered(Answer),
    Loaded(Box<LoadResult>),
    SavePathCancelled,
    Saved(Result<Fingerprint, SaveError>),
    /// The result of `Store::scan_drafts`, which the driver runs once at startup.
    DraftsScanned(DraftScan),
    /// Has an error for each part of the draft that the views could not restore.
    ViewRestored(Vec<Error>),
}

/// A side effect for the driver to execute.
#[derive(Debug)]
pub enum Effect {
    /// Show `Session::prompt` in place of any earlier prompt, and send [`Event::Answered`].
    ShowPrompt,
    /// Run [`load_file`](super::load_file), and send [`Event::Loaded`].
    Load(PathBuf),
    /// Show a file dialog, and send [`Request::SaveTo`] or [`Event::SavePathCancelled`].
    SelectSavePath {
        suggested_name: String,
        /// The first is the default.
        extensions: Vec<&'static str>,
    },
    /// Run the job, and send [`Event::Saved`].
    Save(SaveJob),
    /// Discard the state of all views, because the document was replaced.
    ResetViews,
    /// Restore the views from a recovered draft, and send [`Event::ViewRestored`].
    RestoreView(ViewDraft),
    /// Offer the content of a rules file, which was opened in place of a roster, as the house rules.
    OfferRules(Result<Rules>),
    /// Offer to merge this file, which Send to players wrote, into the document.
    OfferMerge(PathBuf),
    AddRecentFile(PathBuf),
    Notify(Notification),
    CloseWindow,
}

/// A notification that requires no response.
#[derive(Debug)]
pub enum Notification {
    OpenFailed(Error),
    /// The file is open, but has likely typos.
    TyposFound(Vec<String>),
    /// A backup is open in place of a corrupt file, which is unchanged.
    BackupOpened,
    /// The save succeeded, but does not include the latest edits.
    EditedDuringSave,
    DraftsUnreadable(Vec<Error>),
    /// The roster was recovered, but other parts of the draft at `path` were not.
    PartlyRecovered {
        path: PathBuf,
        errors: Vec<Error>,
    },
}
