//! Imports characters and rules from other files.

use std::path::PathBuf;

use super::jobs::JobMode;
use super::table_import::is_table;
use super::{DialogMode, PathRequest};
use crate::app::App;
use crate::app::action::Action;
use crate::app::prompt_dialog::PromptDialog;
use crate::app::roster::merge::{MergeForm, MergeSource};
use crate::base::{Result, text};
use crate::roster::{Edit, Roster};
use crate::rules::Rules;
use crate::session::Request;
use crate::{format, storage};

/// The content of the files that were dropped or added.
enum AddedFiles {
    Rosters(Box<MergeForm>),
    Rules(Result<Rules>),
}

impl App {
    pub(super) fn prompt_import_files(&mut self) {
        let request = PathRequest {
            title: "Add characters from files",
            mode: DialogMode::OpenMany,
            extensions: format::EXTENSIONS.into(),
        };
        self.prompt_for_paths(request, Box::new(Self::import_files));
    }

    /// Imports `paths`. Tables and wiki pages get their own preview. An unreadable file is reported, and the others are
    /// still imported.
    pub(in crate::app) fn import_files(&mut self, paths: Vec<PathBuf>) {
        let (tables, rosters): (Vec<PathBuf>, Vec<PathBuf>) = paths.into_iter().partition(|path| is_table(path));
        let is_new_window = self.session.path().is_none() && **self.roster() == Roster::default();
        match rosters.as_slice() {
            [] => {}
            [path] if is_new_window && tables.is_empty() => self.send_request(Request::Open(path.clone())),
            _ => self.import_rosters(rosters),
        }
        if !tables.is_empty() {
            self.preview_files(tables);
        }
    }

    pub(super) fn import_rosters(&mut self, paths: Vec<PathBuf>) {
        let roster = self.roster().clone();
        let job = move |_: &_| {
            if let [path] = paths.as_slice()
                && let Some(rules) = storage::load_if_rules_file(path)
            {
                return Ok(AddedFiles::Rules(rules));
            }
            let sources = paths.iter().map(|path| MergeSource::load(path, &roster)).collect();
            Ok(AddedFiles::Rosters(Box::new(MergeForm::new(roster.clone(), sources))))
        };
        self.spawn_job("Reading…", JobMode::Exclusive, job, |app, files| match files {
            Ok(AddedFiles::Rosters(form)) => app.dispatch_action(Action::OpenForm(form)),
            Ok(AddedFiles::Rules(rules)) => app.offer_rules(rules),
            Err(error) => app.dispatch_action(error),
        });
    }

    /// Loads `rules` from a file that was opened in place of a roster. Asks first, unless the roster is empty.
    pub(super) fn offer_rules(&mut self, rules: Result<Rules>) {
        match rules {
            Ok(rules) if **self.roster() != Roster::default() => {
                let difference_count = text::format_plural(self.roster().rules().diff(&rules).len(), "rule");
                let text = format!(
                    "This file holds house rules and no characters. Loading it replaces the house rules of the open \
                    roster, which changes {difference_count}."
                );
                let dialog = PromptDialog::new("Load these house rules?", text);
                self.prompt_for_confirmation(dialog, "Load them", |app, is_confirmed| {
                    if is_confirmed {
                        app.load_rules(Ok(rules));
                    }
                });
            }
            rules => self.load_rules(rules),
        }
    }

    fn load_rules(&mut self, rules: Result<Rules>) {
        match rules {
            Ok(rules) => {
                let difference_count = text::format_plural(self.roster().rules().diff(&rules).len(), "rule");
                self.dispatch_action(Action::Sequence(vec![
                    Action::edit("Load house rules", Edit::SetRules(rules)),
                    Action::toast(format!("House rules loaded: {difference_count} changed.")),
                ]));
            }
            Err(error) => self.show_error("The rules were not loaded", error),
        }
    }

    pub(in crate::app) fn import_rules(&mut self) {
        self.prompt_for_path(
            PathRequest { title: "Load house rules", mode: DialogMode::Open, extensions: format::EXTENSIONS.into() },
            |app, path| {
                app.spawn_job("Reading…", JobMode::Exclusive, move |_| storage::load_rules(&path), Self::load_rules);
            },
        );
    }
}
