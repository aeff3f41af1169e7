//! The `versions` command: lists or restores backups of a file, which may be corrupt or missing.

use super::{CliContext, args, join_output_lines};
use crate::base::{Result, text};
use crate::storage::{self, Backup, WritePrecondition};

/// Returns a summary such as `4 characters`, or a note that the backup cannot be opened.
fn describe_contents(version: &Backup) -> String {
    match storage::load_roster(&version.path) {
        Ok(loaded) => text::format_plural(loaded.roster.characters().len(), "character"),
        Err(_) => "cannot be opened".to_owned(),
    }
}

pub fn run_versions(args: &args::VersionsArgs, context: &CliContext) -> Result<Vec<u8>> {
    let (path, versions) = (&args.file, context.store.list_backups(&args.file));
    ensure!(!versions.is_empty(), "No backups of {} exist.", path.display());
    let Some(number) = args.restore else {
        let current_bytes = storage::read_file(path).ok();
        let format_line = |(version, number): (&Backup, usize)| {
            let is_current = current_bytes.as_ref().is_some_and(|current_bytes| version.has_content(current_bytes));
            let marker = if is_current { "same as the current file" } else { "" };
            format!(
                "{number:>2}  {}",
                text::join_with_dots([&version.format_summary(), &describe_contents(version), marker])
            )
        };
        return Ok(join_output_lines(versions.iter().zip(1..).map(format_line)));
    };
    let Some(version) = number.checked_sub(1).and_then(|index| versions.get(index)) else {
        return Err(user_error!(
            "The backups of {} are numbered 1 to {}; --restore was {number}.",
            path.display(),
            versions.len()
        ));
    };
    let bytes = storage::read_file(&version.path)?;
    context
        .store
        .write_with_backup(path, &bytes, WritePrecondition::Any)
        .map_err(|error| CliContext::convert_save_error(error, path))?;
    Ok(join_output_lines([format!(
        "Restored {} from backup {number}: {} · {}.",
        path.display(),
        version.format_summary(),
        describe_contents(version)
    )]))
}
