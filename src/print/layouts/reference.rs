//! The one-page rules reference, which ends with what the house rules add.

use std::collections::BTreeSet;

use crate::base::text;
use crate::print::PrintOptions;
use crate::print::flow::{self, Block, Flow, Footer};
use crate::print::page::Page;
use crate::print::row::Row;
use crate::print::styles::{BODY, COMPACT, REFERENCE, TIGHT};
use crate::print::text_blocks::{self, PARAGRAPH_GAP};
use crate::print::typesetting::{Face, Style};
use crate::roster::Roster;
use crate::rules::{Collection, ModifierRule, RuleEntry, RuleKind, Rules};

const TITLE: &str = "Rules reference";

fn layout_definition(term: &str, definition: &str, style: Style, width: f32) -> Vec<Row> {
    let (first_line, remaining_text) = definition.split_once('\n').unwrap_or((definition, ""));
    let lines = text_blocks::layout_paragraph(
        &[(style.with_face(Face::Strong), term), (style, &format!(" {first_line}"))],
        width,
    );
    let mut rows: Vec<Row> = lines.into_iter().map(Row::keep_with_next).collect();
    rows.extend(text_blocks::layout_user_text(style, remaining_text, width));
    rows.push(Row::new(PARAGRAPH_GAP / 2.0));
    rows
}

fn describe_entry(entry: &RuleEntry, rules: &Rules) -> String {
    // A study's other details are its abilities, which have entries of their own.
    let details = entry.details.iter().take(if entry.kind == RuleKind::Study { 1 } else { usize::MAX });
    let magic_item = rules.magic_items.get(entry.name.as_str()).filter(|_| entry.kind == RuleKind::Item);
    let modifiers =
        text::join(magic_item.iter().flat_map(|item| &item.modifiers).map(ModifierRule::format_summary), ", ");
    text::join(details.map(|detail| text::join_with_dots([&detail.title, &modifiers, &detail.text])), "\n")
}

/// Returns the name and description of each entry that the house rules add to the enabled rule sets.
fn list_additions(roster: &Roster) -> Vec<(String, String)> {
    let (rules, built_in_rules, mut additions) = (roster.rules(), Rules::built_in(), Vec::new());
    if rules.house_rules().0.is_empty() {
        return additions;
    }
    for collection in [Collection::Classes, Collection::Races, Collection::Fields] {
        let built_in_names = collection.list_names(&built_in_rules);
        let names = collection.list_names(rules).into_iter().filter(|name| !built_in_names.contains(name));
        additions.extend(names.map(|name| (text::capitalise_first(name), format!("({})", collection.noun()))));
    }
    let built_in_entries = built_in_rules.search_index(false).entries();
    let built_in_keys: BTreeSet<(RuleKind, &str)> =
        built_in_entries.iter().map(|entry| (entry.kind, entry.name.as_str())).collect();
    let entries = rules.search_index(false).entries().iter().filter(|entry| {
        let is_enabled = roster.toggles().adventuring || !matches!(entry.kind, RuleKind::Spell | RuleKind::Item);
        is_enabled && !built_in_keys.contains(&(entry.kind, entry.name.as_str()))
    });
    additions.extend(
        entries.map(|entry| (entry.name.clone(), format!("({}) {}", entry.kind, describe_entry(entry, rules)))),
    );
    additions
}

fn layout_block(roster: &Roster, additions: &[(String, String)], style: Style, flow: &Flow) -> Block {
    let column_width = flow.column_width();
    let mut rows = Vec::new();
    for section in roster.toggles().build_summary(roster.rules()) {
        rows.push(text_blocks::layout_heading(section.title, "", column_width));
        for (term, definition) in &section.entries {
            rows.extend(layout_definition(term, definition, style, column_width));
        }
    }
    if !additions.is_empty() {
        rows.push(text_blocks::layout_heading("This table’s additions", "", column_width));
        rows.extend(
            additions.iter().flat_map(|(name, description)| layout_definition(name, description, style, column_width)),
        );
    }
    Block::new(text_blocks::layout_title(TITLE, flow.width()), rows, flow::count_text_columns(flow.width()))
}

/// Lays out the reference in the largest font size that fits one page. With house rules it may need more pages.
pub fn layout_pages(roster: &Roster, options: &PrintOptions) -> Vec<Page> {
    let (mut flow, additions) = (Flow::new(options), list_additions(roster));
    let mut blocks =
        [REFERENCE, BODY, COMPACT, TIGHT].into_iter().map(|style| layout_block(roster, &additions, style, &flow));
    let fitting_block = blocks.find(|block| block.height() <= flow.available_height());
    flow.add_block(fitting_block.unwrap_or_else(|| layout_block(roster, &additions, REFERENCE, &flow)));
    flow.finish(&Footer::with_title(TITLE))
}
