//! Opens a roster file, its backup or the sample.

use std::path::{Path, PathBuf};

use super::{Effect, Notification, Prompt, Session, State, ViewState};
use crate::base::{Error, Result};
use crate::format;
use crate::roster::{Document, Roster};
use crate::rules::Rules;
use crate::storage::{self, Fingerprint, LoadedFile, RecoverableVersion, Store};

/// The content of a file that the user opened.
#[derive(Debug)]
pub enum LoadResult {
    Roster(LoadedFile),
    /// A file from Send to players, and the most recently used other file that has the same character.
    PlayerFile {
        received: LoadedFile,
        own_copy: Option<Box<(PathBuf, LoadedFile)>>,
    },
    /// A rules file. It does not become the document's file, so Save never overwrites it.
    Rules(Result<Rules>),
    /// `fingerprint` is that of the corrupt content, which a later save may overwrite without confirmation.
    Recoverable {
        error: Error,
        fingerprint: Fingerprint,
        version: RecoverableVersion,
    },
    Failed(Error),
}

fn has_shared_character(roster: &Roster, received_roster: &Roster) -> bool {
    received_roster.characters().first().is_some_and(|character| roster.get(character.id).is_some())
}

/// Returns the most recently used file that contains the character in `received_roster`, unless that file is `path`.
fn find_local_copy(path: &Path, received_roster: &Roster, store: &Store) -> Option<Box<(PathBuf, LoadedFile)>> {
    let recent_paths = store.load_settings().recent_files.into_iter();
    recent_paths
        .take_while(|recent_path| !storage::is_same_file(recent_path, path))
        .filter_map(|recent_path| storage::load_roster(&recent_path).ok().map(|file| (recent_path, file)))
        .find(|(_, file)| has_shared_character(&file.roster, received_roster))
        .map(Box::new)
}

/// Reads `path`, and looks for a backup in `store` if it is not a valid roster. Blocks on I/O.
pub fn load_file(path: &Path, store: &Store) -> LoadResult {
    let error = match storage::load_roster(path) {
        Ok(received) if received.is_for_player => {
            return LoadResult::PlayerFile { own_copy: find_local_copy(path, &received.roster, store), received };
        }
        Ok(loaded_file) => return LoadResult::Roster(loaded_file),
        Err(error) => error,
    };
    if let Some(version) = store.find_recoverable_backup(path) {
        let fingerprint = Fingerprint::from_bytes(&storage::read_file(path).unwrap_or_default());
        return LoadResult::Recoverable { error, fingerprint, version };
    }
    storage::load_if_rules_file(path).map_or(LoadResult::Failed(error), LoadResult::Rules)
}

impl Session {
    pub(super) fn start_open(&mut self, path: PathBuf, view: &ViewState) {
        self.effects.push(Effect::Load(path.clone()));
        self.state = State::Loading { path, roster: self.document.roster().clone(), view: view.clone() };
    }

    fn open_loaded_file(&mut self, path: &Path, file: LoadedFile) {
        let LoadedFile { roster, fingerprint, typo_warnings, .. } = file;
        self.replace_document(Document::from_saved(roster), Some((path.to_owned(), fingerprint)));
        self.autosave.set_base_file(path, fingerprint, self.document.roster().clone());
        if !typo_warnings.is_empty() {
            self.notify(Notification::TyposFound(typo_warnings));
        }
    }

    pub(super) fn finish_open(&mut self, path: PathBuf, result: LoadResult) {
        match result {
            LoadResult::Roster(file) => self.open_loaded_file(&path, file),
            LoadResult::PlayerFile { received, own_copy } => {
                let is_reopened = self.path().is_some_and(|open_path| storage::is_same_file(open_path, &path));
                if is_reopened || !has_shared_character(self.document.roster(), &received.roster) {
                    let Some((own_path, own_file)) = own_copy.map(|own_copy| *own_copy) else {
                        return self.open_loaded_file(&path, received);
                    };
                    self.open_loaded_file(&own_path, own_file);
                }
                self.effects.push(Effect::OfferMerge(path));
            }
            LoadResult::Rules(rules) => self.effects.push(Effect::OfferRules(rules)),
            LoadResult::Recoverable { error, fingerprint, version } => {
                self.show_prompt(Prompt::OpenBackup { error, file: (path, fingerprint), version: Box::new(version) });
            }
            LoadResult::Failed(error) => self.notify(Notification::OpenFailed(error)),
        }
    }

    pub(super) fn open_backup(&mut self, file: (PathBuf, Fingerprint), version: RecoverableVersion) {
        self.replace_document(Document::from_unsaved(version.loaded_file.roster), Some(file));
        self.notify(Notification::BackupOpened);
    }

    pub(super) fn open_sample(&mut self) {
        match format::from_text(include_str!("../../samples/party.json")) {
            Ok(roster) => self.replace_document(Document::from_saved(roster), None),
            Err(error) => self.notify(Notification::OpenFailed(error)),
        }
    }
}
