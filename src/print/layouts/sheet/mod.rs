//! The full character sheet.
//!
//! The sheet fits on one page where possible. Otherwise the first page has everything needed during play, followed by
//! the studies, notes and history.

mod capabilities;
pub(super) mod combat;
pub(super) mod header;
mod instructions;
pub(super) mod knowledge;
pub(super) mod lower_columns;
mod magic_items;
mod pagination;
mod spells;

use self::lower_columns::{LowerColumns, Section};
use self::pagination::{MIN_SHRINK_FACTOR, SheetSections};
use super::summaries;
use crate::base::{Level, SheetSection};
use crate::character::{CapabilityGroup, Character, CharacterView};
use crate::print::PrintOptions;
use crate::print::flow::{self, Block, Footer, PageFormat};
use crate::print::page::Page;
use crate::print::row::Row;
use crate::print::styles::{BODY, COMPACT, COMPACT_STRONG};
use crate::print::text_blocks::{self, PARAGRAPH_GAP};
use crate::print::typesetting::Style;
use crate::roster::Roster;

/// If a sheet exceeds one page by less than this height, its descriptions are laid out again in a smaller font.
const MAX_TIGHTENING_OVERFLOW: f32 = 60.0;
/// The minimum scale that keeps a level 1 character of one class on one page.
const LEVEL_1_SHRINK_FACTOR: f32 = 0.85;
/// Above this number of capabilities and spells, their descriptions are in a smaller font.
const MAX_FULL_SIZE_ITEMS: usize = 30;
/// Notes of up to this many bytes and lines are in the right column. Longer notes have the full width.
const MAX_COLUMN_NOTES_BYTES: usize = 400;
const MAX_COLUMN_NOTES_LINES: usize = 8;

fn layout_notes(title: &str, notes: &str, width: f32) -> Vec<Row> {
    text_blocks::layout_section(title, "", text_blocks::layout_user_text(BODY, notes, width), width)
}

fn layout_history(character: &Character, width: f32) -> Vec<Row> {
    let mut rows = Vec::new();
    for description in character.journal.entries().iter().map(|entry| entry.build_description()) {
        let details = format!("  {}", description.lines.join(" "));
        rows.extend(text_blocks::layout_paragraph(
            &[(COMPACT_STRONG, &description.heading), (COMPACT, &details)],
            width,
        ));
        rows.push(Row::new(PARAGRAPH_GAP));
    }
    text_blocks::layout_section("History", "", rows, width)
}

/// The inputs for building the sections of one sheet.
struct SheetBuilder<'a> {
    roster: &'a Roster,
    view: &'a CharacterView<'a>,
    options: &'a PrintOptions,
    width: f32,
}

impl SheetBuilder<'_> {
    /// Returns the result of `build`, or an empty value if `section` is omitted.
    fn build_if_included<T: Default>(&self, section: SheetSection, build: impl FnOnce() -> T) -> T {
        if self.options.has_section(section) { build() } else { T::default() }
    }

    fn layout_top(&self, has_checklist: bool, style: Style) -> Vec<Block> {
        let Self { roster, view, options, width } = *self;
        let mut rows = vec![Row::default()];
        rows[0].add_bookmark(summaries::build_bookmark(roster, view.character));
        rows.extend(header::layout_header(view, options.has_section(SheetSection::Portrait), width));
        rows.extend(self.build_if_included(SheetSection::Attacks, || combat::layout_attacks(view, width)));
        let spells = self.build_if_included(SheetSection::Spells, || {
            if has_checklist {
                spells::layout_checklist(view, width).into()
            } else {
                spells::layout_statistics(view, false, style, width)
            }
        });
        vec![rows.into(), spells]
    }

    /// Lays out the chosen studies and the powers, then the magic items and any spell details, then the remaining knowledge.
    fn layout_middle(&self, mut groups: Vec<CapabilityGroup>, has_checklist: bool, style: Style) -> Vec<Block> {
        let Self { view, width, .. } = *self;
        let has_spell_details =
            has_checklist && view.toggles.adventuring && self.options.has_section(SheetSection::Spells);
        let other_studies =
            if has_spell_details { capabilities::split_off_other_studies(view, &mut groups) } else { Vec::new() };
        let mut blocks = vec![capabilities::layout_block(view, SheetSection::Abilities.label(), &groups, style, width)];
        blocks.push(self.build_if_included(SheetSection::MagicItems, || magic_items::layout_block(view, style, width)));
        if has_spell_details {
            blocks.push(spells::layout_statistics(view, true, style, width));
            blocks.push(capabilities::layout_block(view, "Other studies", &other_studies, style, width));
        }
        blocks.extend(self.build_if_included(SheetSection::Knowledge, || knowledge::layout_blocks(view, width)));
        blocks
    }

    fn build_columns(&self, notes: &str) -> LowerColumns {
        let (view, width) = (self.view, flow::compute_column_width(self.width, flow::count_text_columns(self.width)));
        let left =
            self.build_if_included(SheetSection::Equipment, || lower_columns::build_equipment_sections(view, width));
        let right = self.build_if_included(SheetSection::Skills, || lower_columns::build_skill_sections(view, width));
        let mut columns = LowerColumns { left, right };
        if !notes.is_empty() {
            columns.add_to_shorter(Section::from_notes(text_blocks::layout_user_text(BODY, notes, width)));
        }
        columns
    }

    /// Builds every section. Descriptions are in a smaller font if they are many, or if `should_tighten` is set.
    fn build_sections(&self, should_tighten: bool) -> SheetSections {
        let (view, character) = (self.view, self.view.character);
        let groups = self.build_if_included(SheetSection::Abilities, || view.capabilities());
        let item_count =
            groups.iter().map(|group| group.capabilities.len()).sum::<usize>() + character.known_spells.len();
        let is_compact = !self.options.is_large_type && (should_tighten || item_count > MAX_FULL_SIZE_ITEMS);
        let (style, has_checklist) = (if is_compact { COMPACT } else { BODY }, spells::needs_checklist(view));
        let notes = if self.options.should_include_notes { character.notes.trim() } else { "" };
        let is_short = notes.len() <= MAX_COLUMN_NOTES_BYTES && notes.lines().count() <= MAX_COLUMN_NOTES_LINES;
        let (column_notes, wide_notes) = if is_short { (notes, "") } else { ("", notes) };
        // Text shaping dominates the time for one sheet, so split it across two threads.
        let ((top, columns), middle) = rayon::join(
            || (self.layout_top(has_checklist, style), self.build_columns(column_notes)),
            || self.layout_middle(groups, has_checklist, style),
        );
        let mut bottom =
            vec![self.build_if_included(SheetSection::HowToPlay, || instructions::layout_section(view, self.width))];
        bottom.extend(layout_notes("Notes", wide_notes, self.width));
        bottom.extend(layout_notes("GM’s notes", &character.gm_notes, self.width));
        bottom.extend(layout_notes("Secret or motive", &character.secret, self.width));
        SheetSections { top, middle, columns, bottom, has_notes: !notes.is_empty() }
    }
}

pub fn layout_pages(roster: &Roster, view: &CharacterView<'_>, options: &PrintOptions) -> Vec<Page> {
    let (character, format) = (view.character, PageFormat::new(options));
    let (width, height_limit) = (format.body.width, pagination::compute_single_page_limit(format, MIN_SHRINK_FACTOR));
    let builder = SheetBuilder { roster, view, options, width };
    let sections = builder.build_sections(false);
    let height = sections.compute_height(width);
    let is_new_character = view.state.level == Level::FIRST && view.state.classes.len() == 1;
    let tight_limit = if is_new_character {
        pagination::compute_single_page_limit(format, LEVEL_1_SHRINK_FACTOR)
    } else {
        height_limit
    };
    let tight_sections = (height > height_limit && height < tight_limit + MAX_TIGHTENING_OVERFLOW)
        .then(|| builder.build_sections(true))
        .map(|sections| (sections.compute_height(width), sections));
    let mut flow = match tight_sections {
        Some((tight_height, sections)) if tight_height <= tight_limit => {
            sections.into_single_page(format, tight_height)
        }
        _ if height <= height_limit => sections.into_single_page(format, height),
        _ => sections.into_multiple_pages(format),
    };
    if options.should_include_history {
        flow.add_rows(layout_history(character, width));
    }
    flow.finish(&Footer {
        left: summaries::find_group_name(roster, character).unwrap_or_default(),
        right: view
            .state
            .latest_session
            .map(|session_number| format!("After session {session_number}"))
            .unwrap_or_default(),
        title: character.display_name(),
    })
}
