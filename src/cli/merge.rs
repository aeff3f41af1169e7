//! The `merge` command.

use std::path::PathBuf;

use clap::{Args, ValueEnum};

use super::{CliContext, join_output_lines};
use crate::base::{Result, Xp, text};
use crate::roster::{
    CharacterMerge, Difference, DifferenceKind, Edit, MergeChoices, MergeStatus, Resolution, Roster, SourceMerge,
};
use crate::storage::WritePrecondition;

#[derive(Clone, Copy, ValueEnum)]
enum PreferredSide {
    /// The version in FILE
    Ours,
    /// The version in the other file
    Theirs,
}

#[derive(Args)]
pub struct MergeArgs {
    /// The roster to merge into
    file: PathBuf,
    /// The files to merge from, in order
    #[arg(value_name = "OTHER", required = true)]
    other_files: Vec<PathBuf>,
    /// The version to keep wherever both sides changed the same thing
    #[arg(long)]
    prefer: Option<PreferredSide>,
    /// Print the changes without saving them
    #[arg(long)]
    dry_run: bool,
}

fn describe_difference(difference: &Difference) -> String {
    let [label, ours, theirs] = [&difference.label, &difference.ours, &difference.theirs]
        .map(|text| if text.is_empty() { "nothing".to_owned() } else { text::join(text.lines(), " ") });
    match (difference.kind, difference.resolution) {
        (DifferenceKind::Pair, _) => format!("Pair, counted once: {ours} | {theirs}"),
        (DifferenceKind::Removed, _) => format!("Removed: {label}: {ours}"),
        (DifferenceKind::Incoming, Some(Resolution::Ours)) => format!("Left out, as deleted here: {label}: {theirs}"),
        (DifferenceKind::Incoming, _) if difference.ours.is_empty() => format!("Added: {label}: {theirs}"),
        (DifferenceKind::Incoming, _) => format!("Changed: {label}: {ours} → {theirs}"),
        (_, None) => format!("Conflict: {label}: ours is {ours} | theirs is {theirs}"),
        (_, Some(Resolution::Ours)) => format!("Kept ours: {label}: {ours} | theirs was {theirs}"),
        (_, Some(_)) => format!("Took theirs: {label}: {theirs} | ours was {ours}"),
    }
}

fn describe_character(update: &CharacterMerge) -> Vec<String> {
    let name = text::truncate_for_message(&update.character.display_name());
    let header = match update.status {
        MergeStatus::New => format!("{name}: added."),
        MergeStatus::Deleted => format!("{name}: skipped, as deleted or declined here before."),
        MergeStatus::Unchanged => return Vec::new(),
        MergeStatus::Updated => format!("{name}:"),
    };
    let xp_lost = (update.xp_lost > Xp::ZERO).then(|| format!("{} XP is lost to the freeze.", update.xp_lost));
    let details = update.differences.iter().map(describe_difference).chain(update.effects.clone()).chain(xp_lost);
    [header].into_iter().chain(details.map(|line| format!("  {line}"))).collect()
}

fn describe_source(source: &SourceMerge) -> Vec<String> {
    let mut lines: Vec<String> = source.characters.iter().flat_map(describe_character).collect();
    if !source.company.is_empty() {
        lines.push("The company:".to_owned());
        lines.extend(source.company.iter().map(|difference| format!("  {}", describe_difference(difference))));
    }
    lines
}

pub fn run_merge(args: &MergeArgs, context: &CliContext) -> Result<Vec<u8>> {
    let loaded_file = context.load_file(&args.file)?;
    let sources = args.other_files.iter().map(|path| Ok(context.load_file(path)?.roster));
    let sources = sources.collect::<Result<Vec<Roster>>>()?;
    let preferred_resolution = args.prefer.map(|side| match side {
        PreferredSide::Ours => Resolution::Ours,
        PreferredSide::Theirs => Resolution::Theirs,
    });
    let choices = MergeChoices { preferred: preferred_resolution, ..MergeChoices::default() };
    let merge = context.apply_rules_override(&loaded_file.roster)?.merge(&sources, &choices);

    let mut report = Vec::new();
    for ((path, source), source_merge) in args.other_files.iter().zip(&sources).zip(&merge.sources) {
        let lines = describe_source(source_merge);
        report.push(format!("From {}:{}", path.display(), if lines.is_empty() { " nothing new." } else { "" }));
        report.extend(lines.iter().map(|line| format!("  {line}")));
        let rule_count = loaded_file.roster.describe_rule_differences(source).len();
        if rule_count > 0 {
            report.push(format!("  Its rules have {}. Ours stay.", text::format_plural(rule_count, "difference")));
        }
    }
    let file = args.file.display();
    let merged_roster = merge.result().map_err(|error| {
        let hint = if preferred_resolution.is_none() { " Add --prefer ours or --prefer theirs." } else { "" };
        user_error!("{}\n{error}\n{file} is unchanged.{hint}", report.join("\n"))
    })?;
    if args.dry_run || !merge.has_changes() {
        report.push(format!("{file} is unchanged."));
    } else {
        // The `--rules` override applies to the merge, and is not saved.
        let roster = merged_roster.apply(Edit::SetRules(loaded_file.roster.rules().clone()))?;
        let save_result =
            context.store.save_roster(&args.file, &roster, WritePrecondition::Unchanged(loaded_file.fingerprint));
        save_result.map_err(|error| CliContext::convert_save_error(error, &args.file))?;
        report.push(format!("Saved {file}."));
    }
    Ok(join_output_lines(report))
}
