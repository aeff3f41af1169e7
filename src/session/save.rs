//! Saves the document, and retries a failed save.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use super::{ConfirmedOperation, Effect, Notification, Prompt, Session, State, ViewState};
use crate::format;
use crate::roster::Roster;
use crate::storage::{FileNameGenerator, Fingerprint, SaveError, Store, WritePrecondition};

/// A write of one roster snapshot.
#[derive(Clone, Debug)]
pub struct SaveJob {
    pub path: PathBuf,
    roster: Arc<Roster>,
    precondition: WritePrecondition,
    /// Whether the user has agreed to overwrite the file even if it cannot be backed up.
    is_backup_optional: bool,
}

impl SaveJob {
    /// Writes the file, and its backups in `store`. Blocks on I/O.
    pub fn run(&self, store: Store) -> Result<Fingerprint, SaveError> {
        let store = if self.is_backup_optional { store.with_optional_backup() } else { store };
        store.save_roster(&self.path, &self.roster, self.precondition)
    }
}

impl Session {
    pub(super) fn save(&mut self, operation: Option<ConfirmedOperation>) {
        match self.file.clone() {
            Some((path, fingerprint)) => {
                self.start_save(self.build_save_job(path, WritePrecondition::Unchanged(fingerprint)), operation);
            }
            None => self.select_save_path(operation),
        }
    }

    pub(super) fn select_save_path(&mut self, operation: Option<ConfirmedOperation>) {
        let roster = self.document.roster();
        let name = match (roster.characters(), roster.company()) {
            ([character], _) => character.display_name(),
            (_, Some(company)) => company.display_name(),
            _ => "Roster".to_owned(),
        };
        // If the roster is already a .json file, suggest that extension again.
        let current_extension = self.path().and_then(Path::extension).unwrap_or_default();
        let mut extensions = format::EXTENSIONS;
        extensions.sort_by_key(|extension| !current_extension.eq_ignore_ascii_case(extension));
        let [default_extension, _] = extensions;
        let suggested_name = FileNameGenerator::default().generate_name(&name, default_extension);
        self.effects.push(Effect::SelectSavePath { suggested_name, extensions: extensions.into() });
        self.state = State::SelectingSavePath { operation };
    }

    pub(super) fn save_to(&mut self, path: PathBuf, operation: Option<ConfirmedOperation>) {
        self.start_save(self.build_save_job(path, WritePrecondition::Any), operation);
    }

    /// Retries `failed_job` for the current roster, skipping only the check that caused `error`.
    pub(super) fn retry_save(&mut self, failed_job: SaveJob, error: &SaveError, operation: Option<ConfirmedOperation>) {
        let mut job = self.build_save_job(failed_job.path, failed_job.precondition);
        match error {
            SaveError::PreconditionFailed => job.precondition = WritePrecondition::Any,
            SaveError::Missing => job.precondition = WritePrecondition::Absent,
            SaveError::BackupFailed(_) => job.is_backup_optional = true,
            SaveError::WriteFailed(_) => {}
        }
        self.start_save(job, operation);
    }

    fn build_save_job(&self, path: PathBuf, precondition: WritePrecondition) -> SaveJob {
        SaveJob { path, roster: self.document.roster().clone(), precondition, is_backup_optional: false }
    }

    fn start_save(&mut self, job: SaveJob, operation: Option<ConfirmedOperation>) {
        self.effects.push(Effect::Save(job.clone()));
        self.state = State::Saving { job, operation };
    }

    pub(super) fn finish_save(
        &mut self,
        job: SaveJob,
        result: Result<Fingerprint, SaveError>,
        operation: Option<ConfirmedOperation>,
        view: &ViewState,
    ) {
        let fingerprint = match result {
            Ok(fingerprint) => fingerprint,
            Err(error) => return self.show_prompt(Prompt::SaveFailed { error, job, operation }),
        };
        self.document.mark_saved(job.roster.clone());
        self.autosave.set_base_file(&job.path, fingerprint, job.roster);
        self.set_file(job.path, fingerprint);
        if self.document.is_unsaved() {
            self.notify(Notification::EditedDuringSave);
        } else if let Some(ConfirmedOperation { operation, confirmed_view }) = operation {
            if confirmed_view == *view {
                self.execute_operation(operation, view);
            } else {
                self.confirm_operation(operation, view);
            }
        }
    }
}
