//! Runs exports and printing as background jobs.

use std::path::{Path, PathBuf};

use super::jobs::JobMode;
use super::{DialogMode, PathRequest};
use crate::app::action::Action;
use crate::app::file_action::Destination;
use crate::app::prompt_dialog::PromptDialog;
use crate::app::roster::print::build_default_request;
use crate::app::{App, desktop};
use crate::base::{ErrorKind, Progress, Result, text};
use crate::export::{
    Export, ExportReport, ExportRequest, Format, OverwritePolicy, Scope, TextFormat, format_stat_blocks,
    write_player_files,
};
use crate::format::rules_file;
use crate::roster::{Group, Roster};
use crate::storage::{self, FileNameGenerator, Store};

/// Adds the characters of `export` to the print history, if its layout is the full sheet.
fn record_printed_sheets(export: &Export, roster: &Roster, store: &Store) {
    if export.job().options.layout.definition().is_full_sheet {
        let ids: Vec<_> = export.job().roster.characters().iter().map(|character| character.id).collect();
        // If this fails, the sheets are merely suggested for printing again.
        store.record_printed(roster, &ids).ok();
    }
}

impl App {
    pub(super) fn start_export(&mut self, export_request: &ExportRequest, format: Format, destination: Destination) {
        self.screens.print.clear_gm_notes_option();
        let mut export = match Export::new(self.roster(), export_request, format, self.store.clone()) {
            Ok(export) => export,
            Err(error) => return self.show_error("The export failed", error),
        };
        export.inputs.extend(self.session.path().map(Path::to_owned));
        match destination {
            Destination::File => {
                let name = FileNameGenerator::default().generate_name(&export.job().title(), format.extension());
                let request =
                    PathRequest { title: "Export", mode: DialogMode::Save(name), extensions: vec![format.extension()] };
                self.prompt_for_path(request, |app, path| app.export_to_path(export, path));
            }
            Destination::Directory => {
                let request = PathRequest {
                    title: "Select a folder for the files",
                    mode: DialogMode::Directory,
                    extensions: Vec::new(),
                };
                self.prompt_for_path(request, |app, directory| {
                    app.run_character_export(export, move |export, progress| {
                        export.write_per_character(&directory, progress)
                    });
                });
            }
            Destination::Viewer => {
                let (roster, store) = (self.roster().clone(), self.store.clone());
                self.run_export(move |progress| {
                    let directory = store.prepare_print_directory()?;
                    let name = FileNameGenerator::for_directory(&directory)
                        .generate_name(&export.job().title(), format.extension());
                    let path = directory.join(name);
                    let mut report = export.write(&path, progress)?;
                    if desktop::open_externally(&path) {
                        record_printed_sheets(&export, &roster, &store);
                    } else {
                        report.warnings.push("No PDF viewer could be started. Open that file to print it.".to_owned());
                    }
                    Ok(report)
                });
            }
        }
    }

    pub(super) fn copy_stat_blocks(&mut self, scope: Scope, text_format: TextFormat) {
        let request = build_default_request(scope, &self.settings);
        let job = request.build_job_for_format(self.roster(), Format::Markdown);
        self.context.copy_text(format_stat_blocks(&job.roster, text_format));
        let has_secrets = job.roster.characters().iter().any(|character| !character.secret.is_empty());
        let suffix = if has_secrets { ", with secrets" } else { "" };
        self.dispatch_action(Action::toast(format!("Copied {}{suffix}.", request.format_label(self.roster()))));
    }

    pub(super) fn send_to_players(&mut self, group: Group) {
        let title = "Select a folder for the players’ files";
        let roster = self.roster().clone();
        self.prompt_for_path(
            PathRequest { title, mode: DialogMode::Directory, extensions: Vec::new() },
            |app, directory| {
                app.run_export(move |progress| write_player_files(&roster, &group, &directory, progress));
            },
        );
    }

    /// Exports to `path`, which the user has agreed to overwrite. Prompts before overwriting numbered page files beside
    /// it.
    fn export_to_path(&mut self, mut export: Export, path: PathBuf) {
        export.overwrite_policy = OverwritePolicy::Always;
        let (export_copy, target) = (export.clone(), path.clone());
        let find_conflicts = move |progress: &Progress| export_copy.find_conflicting_files(&target, progress);
        self.spawn_job("Counting the pages…", JobMode::Exclusive, find_conflicts, |app, conflicts| {
            let mut conflicts = match conflicts {
                Ok(conflicts) => conflicts,
                Err(error) => return app.show_error("The export failed", error),
            };
            conflicts.retain(|file| *file != path);
            let write = move |app: &mut Self| {
                app.run_character_export(export, move |export, progress| export.write(&path, progress));
            };
            if conflicts.is_empty() {
                return write(app);
            }
            let names = text::format_list(conflicts.iter().map(|file| file.file_name().unwrap_or_default().display()));
            let text = format!("Each page gets a numbered file, and these already exist: {names}.");
            let title = format!("Replace {}?", text::format_plural(conflicts.len(), "file"));
            app.prompt_for_confirmation(PromptDialog::new(&title, text), "Replace", |app, is_confirmed| {
                if is_confirmed {
                    write(app);
                }
            });
        });
    }

    /// Runs a character export, and records in the print history whose full sheets it printed.
    fn run_character_export(
        &mut self,
        export: Export,
        job: impl FnOnce(&Export, &Progress) -> Result<ExportReport> + Send + 'static,
    ) {
        let (roster, store) = (self.roster().clone(), self.store.clone());
        self.run_export(move |progress| {
            let report = job(&export, progress)?;
            if report.page_count > 0 {
                record_printed_sheets(&export, &roster, &store);
            }
            Ok(report)
        });
    }

    fn run_export(&mut self, job: impl FnOnce(&Progress) -> Result<ExportReport> + Send + 'static) {
        self.spawn_job("Writing…", JobMode::Cancellable, job, |app, report| {
            app.screens.group.invalidate_print_history();
            match report {
                Err(error) if error.kind() == ErrorKind::Cancelled => {
                    app.dispatch_action(Action::toast("Cancelled. Files that were already written are kept."));
                }
                Ok(report) if report.warnings.is_empty() => app.dispatch_action(Action::toast(report.summary())),
                Ok(report) => {
                    app.dispatch_action(Action::open_form(PromptDialog::from_lines(
                        "Exported with warnings",
                        report.summary(),
                        &report.warnings,
                    )));
                }
                Err(error) => app.show_error("The export failed", error),
            }
        });
    }

    pub(in crate::app) fn export_rules(&mut self) {
        let request = PathRequest {
            title: "Save the house rules",
            mode: DialogMode::Save("House rules.json".to_owned()),
            extensions: vec!["json"],
        };
        self.prompt_for_path(request, |app, path| {
            let (rules, store, roster_file) =
                (app.roster().rules().clone(), app.store.clone(), app.session.path().map(Path::to_owned));
            app.run_export(move |_| {
                ensure!(
                    !roster_file.is_some_and(|roster_file| storage::is_same_file(&roster_file, &path)),
                    conflict_error!(FileProtected, "That is the roster’s own file. Choose another name.")
                );
                store.overwrite_file(&path, &rules_file::serialize_patch(&rules)?)?;
                Ok(ExportReport {
                    description: "the house rules".to_owned(),
                    files: vec![path],
                    ..ExportReport::default()
                })
            });
        });
    }
}
