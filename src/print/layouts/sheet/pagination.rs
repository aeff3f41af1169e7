//! Distributes a sheet's sections over pages, so that no page is nearly empty.
//!
//! A sheet that overflows slightly is scaled down to save the page. Otherwise its lower columns gain write-in lines,
//! which moves more of it to the last page. Neither shapes any text again.

use super::lower_columns::{self, LowerColumns, Section};
use crate::print::flow::{self, Block, Flow, PageFormat};
use crate::print::row::{self, Row};
use crate::print::text_blocks::{self, HEADING_HEIGHT, WRITE_IN_LINE_HEIGHT};

/// The scales that can save a page, largest first. Large type is never scaled down.
const SHRINK_FACTORS: [f32; 3] = [0.97, 0.94, MIN_SHRINK_FACTOR];
pub const MIN_SHRINK_FACTOR: f32 = 0.9;
/// The minimum fraction of the last page that has content.
const MIN_LAST_PAGE_FILL: f32 = 0.25;
/// The write-in lines of the lower columns on a sheet of several pages, and the step by which they increase.
const WRITE_IN_LINE_STEP: usize = 2;
const MAX_EXTRA_WRITE_IN_LINES: usize = 24;

/// Every section of a sheet except its history, before pagination.
pub struct SheetSections {
    /// The header, attacks and spells.
    pub top: Vec<Block>,
    /// The capabilities and knowledge. They precede `columns` on a single page, and otherwise follow them.
    pub middle: Vec<Block>,
    pub columns: LowerColumns,
    /// The instructions and the full-width notes.
    pub bottom: Vec<Row>,
    /// Whether the character's notes are among the sections.
    pub has_notes: bool,
}

/// A sheet of several pages, in page order.
struct LongSheet {
    top: Vec<Block>,
    columns: [Vec<Row>; 2],
    remainder: Vec<Block>,
}

impl LongSheet {
    /// Paginates the sheet with `extra_line_count` more write-in lines in each column that has a section.
    fn into_flow(self, format: PageFormat, extra_line_count: usize) -> Flow {
        let mut flow = Flow::with_format(format);
        for block in self.top {
            flow.add_block(block);
        }
        let [left_rows, right_rows] = self.columns.map(|mut rows| {
            if !rows.is_empty() {
                rows.extend(text_blocks::layout_write_in_lines(extra_line_count, flow.column_width()));
            }
            rows
        });
        flow.add_two_columns(left_rows, right_rows);
        for block in self.remainder {
            flow.add_block(block);
        }
        flow
    }

    /// Returns the index of the last page and its filled fraction, without drawing any text.
    fn measure(&self, format: PageFormat, extra_line_count: usize) -> (usize, f32) {
        let to_placeholders = |blocks: &[Block]| blocks.iter().map(Block::to_placeholder).collect();
        let placeholder = Self {
            top: to_placeholders(&self.top),
            columns: self.columns.each_ref().map(|rows| row::to_placeholders(rows)),
            remainder: to_placeholders(&self.remainder),
        };
        placeholder.into_flow(format, extra_line_count).position()
    }

    /// Returns the format and the number of extra write-in lines that avoid a nearly empty last page.
    fn choose_fit(&self, format: PageFormat) -> (PageFormat, usize) {
        let (last_page_index, fill) = self.measure(format, 0);
        if fill >= MIN_LAST_PAGE_FILL {
            return (format, 0);
        }
        let factors = if flow::is_narrow(format.body.width) { &[][..] } else { &SHRINK_FACTORS };
        let mut smaller_formats = factors.iter().map(|factor| format.shrink(*factor));
        if let Some(smaller_format) = smaller_formats.find(|format| self.measure(*format, 0).0 < last_page_index) {
            return (smaller_format, 0);
        }
        let mut line_counts = (WRITE_IN_LINE_STEP..=MAX_EXTRA_WRITE_IN_LINES).step_by(WRITE_IN_LINE_STEP);
        (format, line_counts.find(|line_count| self.measure(format, *line_count).1 >= MIN_LAST_PAGE_FILL).unwrap_or(0))
    }
}

/// Returns the maximum height of a sheet that fits one page of `format` at `min_shrink_factor`.
pub fn compute_single_page_limit(format: PageFormat, min_shrink_factor: f32) -> f32 {
    if flow::is_narrow(format.body.width) { format.body.height } else { format.body.height / min_shrink_factor }
}

impl SheetSections {
    /// Returns the height without page breaks, in a page body of `width`.
    pub fn compute_height(&self, width: f32) -> f32 {
        /// Covers rounding errors, which could otherwise move the last row to a second page.
        const TOLERANCE: f32 = 0.5;
        let block_height: f32 = self.top.iter().chain(&self.middle).map(Block::height).sum();
        block_height + self.columns.compute_min_height(width) + row::sum_heights(&self.bottom) + TOLERANCE
    }

    /// Lays out one page, which the lower columns fill. `height` is the result of [`Self::compute_height`].
    pub fn into_single_page(mut self, format: PageFormat, height: f32) -> Flow {
        let mut flow = Flow::with_format(format.shrink((format.body.height / height).min(1.0)));
        for block in self.top.into_iter().chain(self.middle) {
            flow.add_block(block);
        }
        let columns_height = flow.available_height() - row::sum_heights(&self.bottom);
        let used_height = if flow::is_narrow(flow.width()) {
            self.columns.compute_min_height(flow.width())
        } else {
            lower_columns::compute_min_height(&self.columns.right)
        };
        if !self.has_notes && columns_height - used_height >= HEADING_HEIGHT + WRITE_IN_LINE_HEIGHT {
            self.columns.right.push(Section::from_notes(Vec::new()));
        }
        let [left_rows, right_rows] = self.columns.into_rows(columns_height, flow.width());
        flow.add_two_columns(left_rows, right_rows);
        flow.add_rows(self.bottom);
        flow
    }

    /// Lays out several pages, with the sections used in play first and write-in lines last.
    pub fn into_multiple_pages(mut self, format: PageFormat) -> Flow {
        let width = format.body.width;
        let columns_height = self.columns.compute_min_height(width) + WRITE_IN_LINE_STEP as f32 * WRITE_IN_LINE_HEIGHT;
        self.middle.push(self.bottom.into());
        let sheet =
            LongSheet { top: self.top, columns: self.columns.into_rows(columns_height, width), remainder: self.middle };
        let (format, extra_line_count) = sheet.choose_fit(format);
        let mut flow = sheet.into_flow(format, extra_line_count);
        let title = if self.has_notes { "More notes" } else { "Notes" };
        flow.add_rows(text_blocks::layout_write_in_section(title, flow.available_height(), width));
        flow
    }
}
