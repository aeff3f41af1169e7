//! The `award`, `forecast` and `odds` commands, used during play.

use serde_json::json;

use super::{CliContext, args, join_output_lines};
use crate::base::{Progress, Result, Xp, check_range, limits, text};
use crate::character::{AreaTest, Entry, Solver};
use crate::format;
use crate::roster::Edit;
use crate::rules::Status;

pub fn run_award(args: &args::AwardArgs, context: &CliContext) -> Result<Vec<u8>> {
    ensure!(args.xp != 0, "--xp must not be 0.");
    check_range("The XP award", args.xp, -limits::MAX_AMOUNT..=limits::MAX_AMOUNT)?;
    let path = &args.input.file;
    let loaded_file = context.load_file(path)?;
    let filtered_roster = args.input.filter_roster(context.apply_rules_override(&loaded_file.roster)?)?;
    let (mut entries, mut report) = (Vec::new(), Vec::new());
    for view in filtered_roster.views() {
        let name = text::truncate_for_message(&view.character.display_name());
        if !view.is_active() && args.input.character_name.is_none() {
            report.push(format!("{name}: skipped, because {}. Use --who to award anyway.", view.status()));
            continue;
        }
        match view.build_award(&args.reason, Xp::new(args.xp)) {
            Ok(award) => {
                report.push(format!("{name}: {} Now {} XP.", award.format_result(), view.state.xp + award.gained));
                entries.push((view.character.id, Entry::Award(award)));
            }
            Err(error) if filtered_roster.characters().len() == 1 => return Err(error),
            Err(error) => report.push(format!("{name}: skipped. {error}")),
        }
    }
    ensure!(!entries.is_empty(), "No active character in {} can gain XP.", path.display());
    context.save_edit(path, &loaded_file, Edit::AppendEntries(entries))?;
    Ok(join_output_lines(report))
}

pub fn run_forecast(args: &args::ForecastArgs, context: &CliContext) -> Result<Vec<u8>> {
    let roster = context.load_roster(&args.input.file)?;
    let character = args.input.select_character(&roster)?;
    let view = roster.view(character);
    let study = view.rules.find_study(&args.study)?;
    view.check_forecast(&study, args.level)?;
    let forecaster = view.forecaster();
    let plan = if args.plan.is_empty() { character.plan.clone() } else { forecaster.parse_plan(&args.plan)? };
    let choices = forecaster.merge_plan(&plan);
    let forecast = forecaster.forecast_study(&study, &choices, args.level);
    let probabilities = forecast.compute_status_probabilities(args.level);
    if args.json {
        return format::json_text(&probabilities, 1);
    }
    let planned_choices = choices.filter_above(view.state.level).filter_up_to(args.level);
    let planned_choices = planned_choices.iter().map(|level_choices| {
        format!("  With {} chosen at level {}.", text::format_list(level_choices.names()), level_choices.level)
    });
    let summary = format!(
        "{study}: {} points now, and a mean of {:.1} at level {}.",
        view.state.points(&study),
        probabilities.mean,
        args.level
    );
    let chances =
        Status::EARNED.map(|status| format!("  {status:<10} {:.2}", forecast.compute_probability(status, args.level)));
    Ok(join_output_lines([summary].into_iter().chain(planned_choices).chain(chances)))
}

pub fn run_odds(args: &args::OddsArgs, context: &CliContext) -> Result<Vec<u8>> {
    let test = AreaTest::new(
        &context.get_rules().areas,
        args.pool,
        args.required_successes,
        args.rerolls,
        args.modifiers,
        args.favoured,
    )?;
    let pass_probability = Solver::new(test, &Progress::default()).compute_pass_probability()?;
    if args.json {
        format::json_text(&json!({ "pass": pass_probability }), 1)
    } else {
        Ok(join_output_lines([format!("{pass_probability:.2} to pass, with optimal play.")]))
    }
}
