//! A print job, split into parts that are laid out in parallel and emitted in order.

use std::collections::BTreeSet;
use std::sync::Arc;

use rayon::prelude::*;

use super::layout_definition::{Layout, LayoutContent, Pagination};
use super::page::Page;
use crate::base::{PaperSize, Progress, Result, SheetSection};
use crate::character::CharacterView;
use crate::roster::{Company, Roster};
use crate::rules::ClassRules;

/// The layout, paper size and optional sections of a print job.
#[derive(Clone, Debug, PartialEq)]
pub struct PrintOptions {
    pub layout: Layout,
    pub paper_size: PaperSize,
    pub should_include_notes: bool,
    pub should_include_history: bool,
    /// Whether to enlarge all text by half, and reflow the layout to fit.
    pub is_large_type: bool,
    /// The sections that a full sheet omits.
    pub omitted_sections: BTreeSet<SheetSection>,
}

impl PrintOptions {
    /// Returns the options for full sheets with notes.
    pub fn for_sheets(paper_size: PaperSize) -> Self {
        Self {
            layout: Layout::Sheet,
            paper_size,
            should_include_notes: true,
            should_include_history: false,
            is_large_type: false,
            omitted_sections: BTreeSet::new(),
        }
    }

    pub(super) fn has_section(&self, section: SheetSection) -> bool {
        !self.omitted_sections.contains(&section)
    }
}

/// A request to print every character in a roster, in roster order.
#[derive(Clone, Debug, PartialEq)]
pub struct PrintJob {
    pub roster: Arc<Roster>,
    pub options: PrintOptions,
}

impl PrintJob {
    /// Returns the number of parts. Each part produces at least one page.
    pub fn count_parts(&self) -> Result<usize> {
        let Some(pagination) = self.options.layout.content().pagination() else { return Ok(1) };
        let character_count = self.roster.characters().len();
        ensure!(character_count > 0, "There are no characters to print.");
        Ok(character_count.div_ceil(pagination.characters_per_part()))
    }

    /// Returns the document title.
    pub fn title(&self) -> String {
        let layout = &self.options.layout;
        let label = || layout.definition().label.to_owned();
        match layout.content() {
            LayoutContent::Characters(_) => match self.roster.characters() {
                [character] => character.display_name(),
                _ if layout.kind().is_for_players() => "Handouts".to_owned(),
                _ => "Roster".to_owned(),
            },
            LayoutContent::Company => self.roster.company().map_or_else(label, Company::display_name),
            LayoutContent::BlankForm => format!("{} sheet", ClassRules::format_label(layout.classes())),
            LayoutContent::Rules => label(),
        }
    }

    /// Lays out the pages of the part at the zero-based `part_index`.
    pub fn layout_part(&self, part_index: usize) -> Result<Vec<Page>> {
        let definition = self.options.layout.definition();
        let characters_per_part = definition.content.pagination().map_or(0, Pagination::characters_per_part);
        let characters = self
            .roster
            .characters()
            .iter()
            .skip(part_index.saturating_mul(characters_per_part))
            .take(characters_per_part);
        let views: Vec<CharacterView<'_>> = characters.map(|character| self.roster.view(character)).collect();
        (definition.layout_part)(self, &views)
    }

    /// Returns the number of pages in each part.
    pub fn count_pages(&self, progress: &Progress) -> Result<Vec<usize>> {
        let count_part_pages = |part_index: usize| {
            progress.advance(0)?;
            Ok(self.layout_part(part_index)?.len())
        };
        (0..self.count_parts()?).map(count_part_pages).collect()
    }

    /// Passes each page to `on_page` while the next batch is laid out, which bounds memory use. Returns the warnings.
    pub fn for_each_page(
        &self,
        progress: &Progress,
        mut on_page: impl FnMut(Page) -> Result<()> + Send,
    ) -> Result<Vec<String>> {
        const BATCH_SIZE: usize = 32;
        let part_count = self.count_parts()?;
        progress.start(part_count);
        let mut warnings = Vec::new();
        let mut emit_batch = |batch: Vec<Vec<Page>>| -> Result<()> {
            for pages in batch {
                for mut page in pages {
                    warnings.append(&mut page.warnings);
                    progress.advance(0)?;
                    on_page(page)?;
                }
                progress.advance(1)?;
            }
            Ok(())
        };
        let mut current_batch = Vec::new();
        for start in (0..part_count).step_by(BATCH_SIZE) {
            let next_batch = (start..part_count.min(start + BATCH_SIZE))
                .into_par_iter()
                .map(|part_index| self.layout_part(part_index));
            let (emit_result, next_batch) =
                rayon::join(|| emit_batch(current_batch), || next_batch.collect::<Result<Vec<_>>>());
            emit_result?;
            current_batch = next_batch?;
        }
        emit_batch(current_batch)?;
        warnings.sort();
        warnings.dedup();
        Ok(warnings)
    }
}
