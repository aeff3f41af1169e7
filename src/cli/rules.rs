//! `rules`: dumps, checks and extends house rules.

use std::path::Path;

use super::args::{RulesCommand, RulesOutput};
use super::{CliContext, import, join_output_lines};
use crate::base::{Error, Result, text};
use crate::format::{self, rules_file};
use crate::rules::Rules;
use crate::storage::{self, SaveError, WritePrecondition};

/// Writes `json` to the `--output` file, if specified. Returns the bytes for standard output.
fn write_rules(json: Vec<u8>, args: &RulesOutput, context: &CliContext) -> Result<Vec<u8>> {
    let Some(path) = &args.output else { return Ok(json) };
    ensure!(
        !storage::read_file(path).is_ok_and(|existing_bytes| format::is_roster(&existing_bytes)),
        conflict_error!(
            FileProtected,
            "{} is a roster, and a rules file never replaces one. Choose another name.",
            path.display()
        )
    );
    match context.store.write_with_backup(
        path,
        &json,
        if args.force { WritePrecondition::Any } else { WritePrecondition::Absent },
    ) {
        Ok(()) => Ok(join_output_lines([format!("Wrote the rules to {}.", path.display())])),
        Err(SaveError::PreconditionFailed) => Err(Error::from_existing_file(path)),
        Err(error) => Err(CliContext::convert_save_error(error, path)),
    }
}

fn check_rules(path: &Path) -> Result<Vec<u8>> {
    let differences = Rules::built_in().diff(&*storage::load_rules(path)?);
    let summary = format!(
        "{} is valid, with {} from the built-in rules.",
        path.display(),
        text::format_plural(differences.len(), "difference")
    );
    Ok(join_output_lines([summary].into_iter().chain(differences.iter().map(|difference| format!("  {difference}")))))
}

pub fn run_command(command: RulesCommand, context: &CliContext) -> Result<Vec<u8>> {
    match command {
        RulesCommand::Dump { changes, to } => {
            let serialise_rules = if changes { rules_file::serialize_patch } else { rules_file::serialize_complete };
            write_rules(serialise_rules(&context.get_rules())?, &to, context)
        }
        RulesCommand::Import(args) => {
            ensure!(
                !args.to.output.as_ref().is_some_and(|output| storage::is_same_file(output, &args.file)),
                conflict_error!(FileProtected, "The output would replace the table. Choose another name.")
            );
            write_rules(import::run_rules_import(&args, context)?, &args.to, context)
        }
        RulesCommand::Check { file } => check_rules(&file),
    }
}
