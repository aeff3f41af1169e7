//! The `export` command: writes characters as pages, a spreadsheet, a wiki page or a player's file.

use super::{CliContext, args, join_output_lines, print_warning, run_with_progress};
use crate::base::{ClassName, Result};
use crate::export::{Export, ExportRequest, Format, OverwritePolicy, Scope};
use crate::print::raster::Dpi;
use crate::print::{LayoutContent, PrintOptions};
use crate::roster::Roster;

fn resolve_scope(args: &args::ExportArgs, roster: &Roster) -> Result<Scope> {
    if let Some(name) = &args.input.character_name {
        return Ok(Scope::from_id(roster.find_by_name(name)?.id));
    }
    if let Some(group_name) = &args.group {
        let group = roster.find_group(group_name)?;
        return Ok(Scope::with_name(group.name.clone(), group.collect_ids::<Vec<_>>(roster)));
    }
    if args.company || args.layout.content() == LayoutContent::Company {
        ensure!(roster.company().is_some(), "This file has no company.");
        return Ok(Scope::from_company(roster));
    }
    Ok(Scope::default())
}

/// Returns the classes of a blank sheet, or none for any other layout.
fn resolve_blank_classes(args: &args::ExportArgs, scope: &Scope, roster: &Roster) -> Result<Vec<ClassName>> {
    if args.layout.content() != LayoutContent::BlankForm {
        return Ok(Vec::new());
    }
    if let Some(class) = &args.class {
        return roster.rules().parse_classes(class);
    }
    match scope.select(roster).characters().first() {
        Some(first_character) => Ok(first_character.state().classes.clone()),
        None => Err(user_error!("Specify the sheet’s class with --class.")),
    }
}

pub fn run_export(args: &args::ExportArgs, context: &CliContext) -> Result<Vec<u8>> {
    let format = match &args.per_character_format {
        Some(format) => Format::from_extension(format)?,
        None => Format::from_path(&args.output)?,
    };
    let dpi = Dpi::new(args.dpi)?;
    let saved_roster = context.load_file(&args.input.file)?.roster;
    let roster = context.apply_rules_override(&saved_roster)?;
    let scope = resolve_scope(args, &roster)?;
    let options = PrintOptions {
        layout: args.layout.with_classes(resolve_blank_classes(args, &scope, &roster)?),
        should_include_notes: !args.no_notes,
        should_include_history: args.history,
        is_large_type: args.large_type,
        omitted_sections: args.omit.iter().copied().collect(),
        ..PrintOptions::for_sheets(args.paper.unwrap_or_else(|| context.store.load_settings().paper_size()))
    };
    let request = ExportRequest { scope, options, should_include_gm_notes: args.gm_notes };
    let mut export = Export::new(&roster, &request, format, context.store.clone())?;
    export.dpi = dpi;
    export.overwrite_policy = if args.force { OverwritePolicy::Always } else { OverwritePolicy::GeneratedOnly };
    export.inputs = context.rules_file.iter().chain([&args.input.file]).cloned().collect();
    export.original_rules = Some(saved_roster.rules().clone());
    let report = run_with_progress(|progress| match args.per_character_format {
        Some(_) => export.write_per_character(&args.output, progress),
        None => export.write(&args.output, progress),
    })?;
    for warning in &report.warnings {
        print_warning(warning);
    }
    Ok(join_output_lines([report.summary()]))
}
