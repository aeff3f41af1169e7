//! The `lookup` command, which searches the rules.

use serde::Serialize;

use super::args::LookupArgs;
use super::context::CliContext;
use super::{join_output_lines, print_warning};
use crate::base::{Result, text};
use crate::format;
use crate::roster::{HolderIndex, Roster, SearchIndex};
use crate::rules::{RuleEntry, RuleKind};

#[derive(Serialize)]
struct HolderRow {
    name: String,
    amount: i64,
    #[serde(skip)]
    formatted_amount: String,
}

#[derive(Serialize)]
struct LookupResult<'a> {
    #[serde(flatten)]
    entry: &'a RuleEntry,
    holders: Vec<HolderRow>,
}

/// Formats one result. A study's abilities are listed only if it `is_best_match`.
fn format_result(result: &LookupResult<'_>, is_best_match: bool) -> Vec<String> {
    let RuleEntry { kind, name, details, .. } = result.entry;
    let mut lines = vec![format!("{name} ({kind})")];
    let detail_count = if *kind == RuleKind::Study && !is_best_match { 1 } else { details.len() };
    for detail in details.iter().take(detail_count) {
        lines.extend(detail.title.lines().map(|line| format!("  {line}")));
        lines.extend(detail.text.lines().map(|line| format!("    {line}")));
    }
    if !result.holders.is_empty() {
        let holders = result.holders.iter().map(|holder| format!("{} ({})", holder.name, holder.formatted_amount));
        lines.push(format!("  Who has it: {}", text::format_list(holders)));
    }
    lines
}

pub fn run_lookup(args: &LookupArgs, context: &CliContext) -> Result<Vec<u8>> {
    let roster = match &args.file {
        Some(path) => context.load_roster(path)?,
        None => Roster::from_characters(Vec::new(), context.get_rules())?,
    };
    let (query, holder_index) = (args.query.join(" "), HolderIndex::new(&roster));
    let build_result = |index: usize| {
        let entry = &roster.rule_index().entries()[index];
        let holders = holder_index.find_holders(entry).into_iter().map(|holder| HolderRow {
            name: roster.characters()[holder.index].display_name(),
            amount: holder.amount,
            formatted_amount: holder.format_amount(entry.kind),
        });
        LookupResult { entry, holders: holders.collect() }
    };
    let results: Vec<LookupResult<'_>> =
        roster.search_rules(&SearchIndex::default(), &query).into_iter().map(build_result).collect();
    if args.json {
        return format::json_text(&results, 3);
    }
    if results.is_empty() {
        print_warning(&format!("No rule matches “{}”.", text::truncate_for_message(&query)));
    }
    Ok(join_output_lines(results.iter().enumerate().flat_map(|(index, result)| format_result(result, index == 0))))
}
