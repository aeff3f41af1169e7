//! The command-line interface. It contains no game rules.

mod args;
mod context;
mod create;
mod export;
mod gameplay;
mod import;
mod item;
mod journal;
mod lookup;
mod merge;
mod rules;
mod show;
mod terminal;
mod versions;

use std::io::IsTerminal;
use std::process::ExitCode;
use std::sync::mpsc::{self, RecvTimeoutError};
use std::time::Duration;

use clap::Parser;
use indicatif::{ProgressBar, ProgressStyle};

use self::args::{Arguments, Command};
use self::context::CliContext;
use crate::base::{Conflict, Error, ErrorKind, Progress, Result};
use crate::format;
use crate::rules::Rules;
use crate::storage::{self, Store};

const USAGE_EXIT_CODE: u8 = 2;

/// Runs `task`, showing a progress bar after 150 ms if standard error is a terminal.
fn run_with_progress<T>(task: impl FnOnce(&Progress) -> T) -> T {
    let progress = &Progress::default();
    if !std::io::stderr().is_terminal() {
        return task(progress);
    }
    std::thread::scope(|scope| {
        let (_done_sender, done_receiver) = mpsc::channel::<()>();
        scope.spawn(move || {
            let bar = ProgressBar::no_length().with_style(ProgressStyle::default_bar());
            while done_receiver.recv_timeout(Duration::from_millis(150)) == Err(RecvTimeoutError::Timeout) {
                let (done, total) = progress.step_counts();
                bar.set_length(total as u64);
                bar.set_position(done as u64);
            }
            bar.finish_and_clear();
        });
        task(progress)
    })
}

fn join_output_lines(lines: impl IntoIterator<Item = String>) -> Vec<u8> {
    lines.into_iter().flat_map(|line| (terminal::sanitise_line(&line) + "\n").into_bytes()).collect()
}

fn print_diagnostic(severity: &str, message: &str) {
    terminal::write_stderr_line(&format!("{severity}: {message}"));
}

fn print_warning(message: &str) {
    print_diagnostic("warning", message);
}

/// Formats `error`, followed by the flag that overrides errors of its kind, if there is one.
fn format_error(error: &Error) -> String {
    match error.kind() {
        ErrorKind::Conflict(Conflict::FileExists) => format!("{error} Add --force to overwrite it."),
        ErrorKind::Backup => format!("{error} Add --no-backup to overwrite it anyway."),
        _ => error.to_string(),
    }
}

/// Runs the command, and returns the bytes for standard output.
fn dispatch_command(arguments: Arguments) -> Result<Vec<u8>> {
    let store =
        if arguments.no_backup { Store::for_current_user().with_optional_backup() } else { Store::for_current_user() };
    store.install_logger();
    let override_rules = arguments.rules.as_deref().map(storage::load_rules).transpose()?;
    let context = CliContext { rules_file: arguments.rules, override_rules, store };
    match arguments.command {
        Command::New(new_args) => create::run_new(&new_args, &context),
        Command::Roster(roster_args) => create::run_roster(&roster_args, &context),
        Command::Import(import_args) => import::run_import(&import_args, &context),
        Command::Show(show_args) => show::run_show(&show_args, &context),
        Command::Export(export_args) => export::run_export(&export_args, &context),
        Command::Versions(args) => versions::run_versions(&args, &context),
        Command::Award(award_args) => gameplay::run_award(&award_args, &context),
        Command::Merge(merge_args) => merge::run_merge(&merge_args, &context),
        Command::Journal(journal_args) => journal::run_journal(&journal_args, &context),
        Command::Item(item_args) => item::run_item(&item_args, &context),
        Command::Forecast(forecast_args) => gameplay::run_forecast(&forecast_args, &context),
        Command::Odds(odds_args) => gameplay::run_odds(&odds_args, &context),
        Command::Lookup(args) => lookup::run_lookup(&args, &context),
        Command::Rules(command) => rules::run_command(command, &context),
        Command::Schema => format::json_text(&format::generate_schema(), usize::MAX),
    }
}

/// Parses the process arguments and runs the command.
pub fn run() -> ExitCode {
    // Add this thread to the pool, so that it does not block on a handoff for each parallel step.
    rayon::ThreadPoolBuilder::new().use_current_thread().build_global().ok();
    // Parsing the built-in rules dominates a small job, so do it concurrently with parsing the arguments and input
    // file.
    rayon::spawn(|| drop(Rules::built_in()));
    let arguments = match Arguments::try_parse() {
        Ok(arguments) => arguments,
        // A usage error quotes the argument.
        Err(error) if error.use_stderr() => {
            error.to_string().lines().for_each(terminal::write_stderr_line);
            return ExitCode::from(USAGE_EXIT_CODE);
        }
        Err(help_or_version) => help_or_version.exit(),
    };
    match dispatch_command(arguments).and_then(|output| terminal::write_stdout(&output)) {
        Ok(()) => ExitCode::SUCCESS,
        Err(error) => {
            for line in format_error(&error).lines() {
                print_diagnostic("error", line);
            }
            ExitCode::FAILURE
        }
    }
}
