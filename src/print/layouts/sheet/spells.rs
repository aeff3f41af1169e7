//! The spell sections of a sheet: a checklist, and each spell's statistics at the caster's level.

use super::capabilities::ColumnBuilder;
use crate::base::text;
use crate::character::CharacterView;
use crate::print::boxes::{self, CheckboxItem};
use crate::print::flow::Block;
use crate::print::layouts::summaries::{self, TIME_UNITS, Uses};
use crate::print::layouts::summary_rows;
use crate::print::page::Colour;
use crate::print::row::Row;
use crate::print::styles::BODY;
use crate::print::text_blocks;
use crate::print::typesetting::{Face, Style};

const TITLE: &str = "Spells";
const USAGE_NOTE: &str = "each once per day; a day’s rest restores them";
/// A caster with more spells has a checklist on the first page, and the statistics after the chosen studies.
const MAX_SPELLS_WITHOUT_CHECKLIST: usize = 7;

/// Returns `true` if the spells have a checklist that is separate from their statistics.
pub fn needs_checklist(view: &CharacterView<'_>) -> bool {
    let slot_count = view.character.known_spells.len() + view.count_free_spell_slots();
    !view.toggles.adventuring || slot_count + view.character.spells.len() > MAX_SPELLS_WITHOUT_CHECKLIST
}

/// Lays out one line per spell level, and one for free-text spells.
pub fn layout_checklist(view: &CharacterView<'_>, width: f32) -> Vec<Row> {
    let mut rows = Vec::new();
    for group in view.build_spell_groups() {
        let known_entries =
            group.known.iter().map(|(_, spell)| CheckboxItem::Spell { name: &spell.name, is_cast: spell.is_cast });
        let empty_slots = std::iter::repeat_n(
            CheckboxItem::Spell { name: text_blocks::BLANK, is_cast: false },
            group.free_slot_count(),
        );
        let spells: Vec<CheckboxItem<'_>> = known_entries.chain(empty_slots).collect();
        if !spells.is_empty() {
            rows.extend(boxes::layout_checkbox_items(&group.title(), &spells, BODY, width));
        }
    }
    let freeform =
        summaries::filter_non_blank(&view.character.spells).map(|name| CheckboxItem::Spell { name, is_cast: false });
    let freeform: Vec<CheckboxItem<'_>> = freeform.collect();
    if !freeform.is_empty() {
        rows.extend(boxes::layout_checkbox_items(if rows.is_empty() { "" } else { "Others" }, &freeform, BODY, width));
    }
    text_blocks::layout_section(TITLE, if view.toggles.adventuring { USAGE_NOTE } else { "" }, rows, width)
}

/// Lays out each spell's statistics and effect. Unless the sheet `has_checklist`, each spell also has a checkbox.
pub fn layout_statistics(view: &CharacterView<'_>, has_checklist: bool, style: Style, width: f32) -> Block {
    let (strong_style, muted_style) = (style.with_face(Face::Strong), style.with_colour(Colour::Grey));
    let format_checkbox =
        |is_cast: bool| summary_rows::format_checkbox_prefix((!has_checklist).then(|| Uses::for_spell(is_cast)));
    let (mut builder, groups) = (ColumnBuilder::new(style, width), view.build_spell_groups());
    for group in &groups {
        if groups.len() > 1 && !group.known.is_empty() {
            builder.add_ruled_title(&group.title(), None);
        }
        for (_, spell) in &group.known {
            let stats = view.compute_spell_stats(&spell.list, &spell.name);
            let summary = stats.format_summary();
            let summary = if summary.is_empty() { summary } else { format!("{}. ", text::capitalise_first(&summary)) };
            builder.add_paragraph(&[
                (style, &format_checkbox(spell.is_cast)),
                (strong_style, &format!("{}. ", spell.name)),
                (muted_style, &summary),
                (style, &stats.format_description()),
            ]);
        }
    }
    if has_checklist {
        return builder.into_block(
            "Spell details",
            &text::join_with_dots([&view.format_caster_level(), TIME_UNITS]),
            width,
        );
    }
    let empty_slots = std::iter::repeat_n(text_blocks::BLANK, view.count_free_spell_slots());
    for name in empty_slots.chain(summaries::filter_non_blank(&view.character.spells)) {
        builder.add_paragraph(&[(style, &format_checkbox(false)), (strong_style, name)]);
    }
    let caster_level = if groups.is_empty() { String::new() } else { view.format_caster_level() };
    builder.into_block(TITLE, &text::join_with_dots([&caster_level, USAGE_NOTE, TIME_UNITS]), width)
}
