//! Lists and restores the backups of the open file.

use std::path::PathBuf;

use egui::Ui;

use super::jobs::JobMode;
use crate::app::action::{Action, ViewContext};
use crate::app::file_action::FileAction;
use crate::app::form::Form;
use crate::app::{App, widgets};
use crate::base::{Result, text};
use crate::storage::{self, Backup, Fingerprint};

pub struct BackupsForm {
    /// Each backup with its label, newest first.
    backups: Vec<(String, Backup)>,
    selected_index: usize,
}

impl BackupsForm {
    pub fn new(backups: Vec<Backup>, current_fingerprint: Fingerprint) -> Self {
        let with_label = |(index, backup): (usize, Backup)| {
            let age = if backup.fingerprint == current_fingerprint {
                "As last saved".to_owned()
            } else if index == 0 {
                "Newest".to_owned()
            } else {
                format!("{} back", text::format_plural(index, "version"))
            };
            (text::join_with_dots([age, backup.format_summary()]), backup)
        };
        let selected_index = backups.iter().position(|backup| backup.fingerprint != current_fingerprint).unwrap_or(0);
        Self { backups: backups.into_iter().enumerate().map(with_label).collect(), selected_index }
    }
}

impl Form for BackupsForm {
    fn title(&self) -> String {
        "Backups".to_owned()
    }

    fn button_labels(&self) -> Vec<&'static str> {
        vec!["Restore"]
    }

    fn ui(&mut self, ui: &mut Ui, _: &mut ViewContext<'_>) -> Result<Action> {
        widgets::show_hint(
            ui,
            format!(
                "The last {} saves of each file are kept, or fewer of a very large one, and so is the last in an older file format. Restoring can be undone, and the file changes only when you save.",
                Backup::MAX_COUNT
            ),
        );
        for (index, (label, _)) in self.backups.iter().enumerate() {
            ui.radio_value(&mut self.selected_index, index, label);
        }
        let path = self
            .backups
            .get(self.selected_index)
            .ok_or_else(|| user_error!("This file has no backups on this computer."))?
            .1
            .path
            .clone();
        Ok(FileAction::RestoreBackup(path).into())
    }
}

impl App {
    pub(super) fn show_backups(&mut self) {
        let Some((path, fingerprint)) = self.session.path().zip(self.session.fingerprint()) else { return };
        let form = BackupsForm::new(self.store.list_backups(path), fingerprint);
        self.dispatch_action(Action::open_form(form));
    }

    /// Loads the backup at `path` as an undoable edit. The roster's file changes only on Save.
    pub(super) fn restore_backup(&mut self, path: PathBuf) {
        let job = move |_: &_| storage::load_roster(&path);
        self.spawn_job("Restoring…", JobMode::Exclusive, job, |app, result| match result {
            Ok(loaded_file) => {
                app.session.document_mut().replace_roster("Restore a backup", loaded_file.roster, None);
                app.dispatch_action(Action::toast("The backup is open. Save to keep it, or Undo."));
            }
            Err(error) => app.show_error("The backup was not restored", error),
        });
    }
}
