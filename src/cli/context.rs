//! State that the global flags provide to every command: the active rules and the data directory.

use std::path::{Path, PathBuf};

use super::print_warning;
use crate::base::{Error, Result};
use crate::roster::{Edit, Roster};
use crate::rules::Rules;
use crate::storage::{self, LoadedFile, SaveError, Store, WritePrecondition};

pub struct CliContext {
    /// The path passed to `--rules`.
    pub rules_file: Option<PathBuf>,
    /// The rules loaded from `rules_file`.
    pub override_rules: Option<Rules>,
    pub store: Store,
}

impl CliContext {
    /// Returns the rules for a new file.
    pub fn get_rules(&self) -> Rules {
        self.override_rules.clone().unwrap_or_default()
    }

    /// Returns `roster` with the `--rules` override applied, or unchanged if there is none.
    pub fn apply_rules_override(&self, roster: &Roster) -> Result<Roster> {
        match &self.override_rules {
            Some(override_rules) => roster
                .apply(Edit::SetRules(crate::format::rules_file::merge_custom_entries(override_rules, roster.rules()))),
            None => Ok(roster.clone()),
        }
    }

    /// Loads `path` without the `--rules` override, and prints a warning for each key typo. If loading fails, the error
    /// explains how to restore a valid backup.
    pub fn load_file(&self, path: &Path) -> Result<LoadedFile> {
        let loaded_file = storage::load_roster(path).map_err(|error| match self.store.find_recoverable_backup(path) {
            Some(recoverable) => error.map_message(|message| format!("{message} A backup from {} is still valid. To restore it, run: sagewright-cli versions FILE --restore {}",
                storage::format_local_time(recoverable.backup.created_at),
                recoverable.number)),
            None => error,
        })?;
        for typo in &loaded_file.typo_warnings {
            print_warning(&format!("{}: {typo}", path.display()));
        }
        Ok(loaded_file)
    }

    pub fn load_roster(&self, path: &Path) -> Result<Roster> {
        self.apply_rules_override(&self.load_file(path)?.roster)
    }

    /// Applies `edit` to `loaded_file`, saves the result to `path` unless that file has changed since it was loaded,
    /// and returns the new roster.
    pub fn save_edit(&self, path: &Path, loaded_file: &LoadedFile, edit: Edit) -> Result<Roster> {
        let roster = loaded_file.roster.apply(edit.with_time(storage::current_time()))?;
        let save_result = self.store.save_roster(path, &roster, WritePrecondition::Unchanged(loaded_file.fingerprint));
        save_result.map_err(|error| Self::convert_save_error(error, path))?;
        Ok(roster)
    }

    /// Converts a save error for `path`, whose precondition was that the file is unchanged.
    pub fn convert_save_error(save_error: SaveError, path: &Path) -> Error {
        match save_error {
            SaveError::PreconditionFailed => {
                conflict_error!(
                    FileChanged,
                    "{} was modified by another process, so it was not overwritten. Try again.",
                    path.display()
                )
            }
            SaveError::Missing => {
                conflict_error!(
                    FileChanged,
                    "{} was moved, renamed or deleted after it was loaded, so nothing was saved.",
                    path.display()
                )
            }
            SaveError::BackupFailed(error) | SaveError::WriteFailed(error) => error,
        }
    }
}
