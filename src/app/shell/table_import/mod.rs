//! Import previews for tables of characters or house rules.

mod characters;
mod panes;
mod paste;
mod rules;

use std::path::PathBuf;

use self::characters::CharactersForm;
pub(super) use self::paste::PasteForm;
use self::rules::RulesForm;
use super::jobs::JobMode;
use super::{DialogMode, PathRequest};
use crate::app::App;
use crate::app::action::Action;
use crate::app::file_action::ImportKind;
use crate::base::{Progress, Result};
use crate::exchange::{self, house_rules};
use crate::storage;

/// The file extensions of tables.
const TABLE_EXTENSIONS: [&str; 7] = ["csv", "tsv", "txt", "xlsx", "xlsm", "xls", "ods"];
/// The file extensions of wiki pages.
const PAGE_EXTENSIONS: [&str; 4] = ["html", "htm", "wiki", "wikitext"];

/// Returns whether the extension of `path` is that of a table or a wiki page, as opposed to a roster.
pub(super) fn is_table(path: &std::path::Path) -> bool {
    path.extension().is_some_and(|actual| {
        TABLE_EXTENSIONS.iter().chain(&PAGE_EXTENSIONS).any(|extension| actual.eq_ignore_ascii_case(extension))
    })
}

impl App {
    pub(super) fn prompt_for_table(&mut self, import_kind: ImportKind) {
        match import_kind {
            ImportKind::Characters => {
                let extensions = [TABLE_EXTENSIONS.as_slice(), &PAGE_EXTENSIONS].concat();
                let request =
                    PathRequest { title: "Import a spreadsheet or wiki page", mode: DialogMode::OpenMany, extensions };
                self.prompt_for_paths(request, Box::new(Self::preview_files));
            }
            ImportKind::HouseRules => {
                let request = PathRequest {
                    title: "Import a table of rules",
                    mode: DialogMode::Open,
                    extensions: TABLE_EXTENSIONS.into(),
                };
                self.prompt_for_path(request, |app, path| app.preview_rules(move || storage::read_file(&path)));
            }
        }
    }

    /// Previews the tables in `paths`. An unreadable file is reported, and the others are still shown.
    pub(super) fn preview_files(&mut self, paths: Vec<PathBuf>) {
        let rules = self.roster().rules().clone();
        self.preview_characters(move || {
            paths.iter().map(|path| exchange::characters::load_tables(path, &rules)).collect()
        });
    }

    pub(super) fn preview_text(&mut self, import_kind: ImportKind, text: String) {
        // The byte order mark bypasses encoding detection.
        let (bytes, rules) = (format!("\u{feff}{text}").into_bytes(), self.roster().rules().clone());
        match import_kind {
            ImportKind::Characters => {
                self.preview_characters(move || vec![exchange::characters::parse_tables(&bytes, &rules)]);
            }
            ImportKind::HouseRules => self.preview_rules(|| Ok(bytes)),
        }
    }

    fn preview_characters(&mut self, read_tables: impl FnOnce() -> Vec<Result<characters::Tables>> + Send + 'static) {
        self.spawn_job(
            "Reading…",
            JobMode::Exclusive,
            |_: &Progress| Ok(read_tables()),
            |app, files| match files
                .and_then(|files| CharactersForm::new(files, &app.roster().rules().clone(), app.rng.next_u64()))
            {
                Ok(form) => app.dispatch_action(Action::open_form(form)),
                Err(error) => app.show_error("Nothing was imported", error),
            },
        );
    }

    fn preview_rules(&mut self, read: impl FnOnce() -> Result<Vec<u8>> + Send + 'static) {
        let read = |_: &Progress| house_rules::parse_tables(&read()?, None);
        self.spawn_job("Reading…", JobMode::Exclusive, read, |app, tables| match tables {
            Ok(tables) => app.dispatch_action(Action::open_form(RulesForm::new(tables))),
            Err(error) => app.show_error("Nothing was imported", error),
        });
    }
}
