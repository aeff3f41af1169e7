//! Paginates rows. A row is never split, and a heading is kept with the next row.

use super::PrintOptions;
use super::geometry::{Point, Size};
use super::page::{Page, Role};
use super::row::{self, Row, sum_heights};
use super::styles::SMALL;
use super::typesetting;
use crate::base::text;

/// The top, left and right margins: 12 mm.
const MARGIN: f32 = 34.0;
/// Keeps the footer's descenders 17 mm from the bottom edge, where many inkjet printers cannot print.
const BOTTOM_MARGIN: f32 = 48.5;
const FOOTER_HEIGHT: f32 = 14.0;
const FOOTER_BASELINE: f32 = 12.0;
/// The gap between two columns.
pub const GUTTER: f32 = 14.0;
/// Tolerance for floating-point error in summed heights.
pub const EPSILON: f32 = 0.01;

/// The enlargement of large type, which makes body text 12.3 pt.
const LARGE_TYPE_SCALE: f32 = 1.5;

/// Returns `true` if a page body of `width` has space for only one column of text, as in large type.
pub fn is_narrow(width: f32) -> bool {
    const MIN_TWO_COLUMN_WIDTH: f32 = 450.0;
    width < MIN_TWO_COLUMN_WIDTH
}

/// Returns the number of text columns in a page body of `width`.
pub fn count_text_columns(width: f32) -> usize {
    if is_narrow(width) { 1 } else { 2 }
}

/// Returns the width of each column when `width` is divided into `column_count` columns.
pub fn compute_column_width(width: f32, column_count: usize) -> f32 {
    (width + GUTTER) / column_count.max(1) as f32 - GUTTER
}

/// Returns how many of `rows` fit in `available_height`. Returns at least 1 if `should_force_one` is set.
fn count_fitting_rows(rows: &[Row], available_height: f32, should_force_one: bool) -> usize {
    let (mut used_height, mut fit_count, mut last_break) = (0.0, 0, 0);
    for row in rows {
        used_height += row.height;
        if used_height > available_height + EPSILON {
            return if last_break == 0 && should_force_one { fit_count.max(1) } else { last_break };
        }
        fit_count += 1;
        if !row.should_keep_with_next {
            last_break = fit_count;
        }
    }
    fit_count
}

/// A list that flows through several columns, under a heading that spans them.
#[derive(Clone, Debug, Default)]
pub struct Block {
    heading: Vec<Row>,
    rows: Vec<Row>,
    column_count: usize,
}

/// Creates a single-column block.
impl From<Vec<Row>> for Block {
    fn from(rows: Vec<Row>) -> Self {
        Self::new(Vec::new(), rows, 1)
    }
}

/// Returns the number of rows in each column, given `available_height` per column.
fn distribute_rows(mut rows: &[Row], column_count: usize, available_height: f32, should_force_one: bool) -> Vec<usize> {
    let mut counts = Vec::new();
    for _ in 0..column_count {
        let row_count = count_fitting_rows(rows, available_height, should_force_one);
        counts.push(row_count);
        rows = &rows[row_count..];
    }
    counts
}

/// Returns the minimum column height that fits all `rows`, which balances the columns.
fn compute_balanced_height(rows: &[Row], column_count: usize) -> f32 {
    const STEP: f32 = 2.0;
    const MAX_STEPS: u16 = 200;
    let total = sum_heights(rows);
    let mut candidate_heights = (0..MAX_STEPS).map(|step| total / column_count.max(1) as f32 + STEP * f32::from(step));
    candidate_heights
        .find(|available_height| {
            distribute_rows(rows, column_count, *available_height, false).iter().sum::<usize>() == rows.len()
        })
        .unwrap_or(total)
}

/// Takes `counts[i]` rows for column `i`, and combines the columns into one row.
fn layout_columns(rows: &mut impl Iterator<Item = Row>, counts: &[usize], width: f32) -> Row {
    let pitch = compute_column_width(width, counts.len()) + GUTTER;
    let mut combined_row = Row::default();
    for (index, count) in counts.iter().enumerate() {
        let end = combined_row.stack_rows(Point::new(index as f32 * pitch, 0.0), rows.by_ref().take(*count));
        combined_row.height = combined_row.height.max(end);
    }
    combined_row
}

impl Block {
    /// Creates a block. Each of `rows` must be one [`compute_column_width`] wide.
    pub fn new(header_rows: Vec<Row>, rows: Vec<Row>, column_count: usize) -> Self {
        Self { heading: header_rows, rows, column_count }
    }

    /// Returns the height of the block without page breaks.
    pub fn height(&self) -> f32 {
        sum_heights(&self.heading) + compute_balanced_height(&self.rows, self.column_count)
    }

    /// Returns a copy that draws nothing, for measuring page breaks.
    pub fn to_placeholder(&self) -> Self {
        Self::new(row::to_placeholders(&self.heading), row::to_placeholders(&self.rows), self.column_count)
    }

    /// Converts the block to a single row. Intended for blocks known to be short.
    pub fn into_row(mut self, width: f32) -> Row {
        let counts = distribute_rows(
            &self.rows,
            self.column_count,
            compute_balanced_height(&self.rows, self.column_count),
            false,
        );
        self.heading.push(layout_columns(&mut self.rows.into_iter(), &counts, width));
        Row::from_rows(self.heading)
    }
}

/// The footer text of each page.
#[derive(Clone, Debug, Default)]
pub struct Footer {
    /// Left-aligned text.
    pub left: String,
    /// Right-aligned text.
    pub right: String,
    /// The document title, printed with the page number if there are several pages.
    pub title: String,
}

impl Footer {
    pub fn with_title(title: &str) -> Self {
        Self { title: title.to_owned(), ..Self::default() }
    }

    fn build_row(&self, page_number: usize, page_count: usize, width: f32) -> Row {
        let mut right = vec![text::truncate_for_message(&self.right)];
        if page_count > 1 {
            right.extend([text::truncate_for_message(&self.title), format!("page {page_number} of {page_count}")]);
        }
        let mut row = Row::default().with_role(Role::Artifact);
        let baseline = Point::new(0.0, FOOTER_BASELINE);
        let end = row.draw_line(
            baseline,
            typesetting::shrink_to_width(SMALL, &text::truncate_for_message(&self.left), width / 2.0),
        );
        row.draw_line_right_aligned(
            baseline.offset_x(width),
            typesetting::shrink_to_width(SMALL, &text::join_with_dots(right), width - end - GUTTER),
        );
        row
    }
}

/// The position of the next row.
#[derive(Clone, Copy, Debug, Default, PartialEq, PartialOrd)]
struct Cursor {
    page_index: usize,
    /// The offset from the top of the page body.
    y: f32,
}

/// The paper, and the size of the area between its margins in layout units.
#[derive(Clone, Copy, Debug)]
pub struct PageFormat {
    paper_size: Size,
    /// The factor from layout units to points.
    scale: f32,
    pub body: Size,
}

impl PageFormat {
    pub fn new(options: &PrintOptions) -> Self {
        let paper_size = Size::from(options.paper_size);
        let scale = if options.is_large_type { LARGE_TYPE_SCALE } else { 1.0 };
        let body_height = (paper_size.height - MARGIN - BOTTOM_MARGIN) / scale - FOOTER_HEIGHT;
        Self { paper_size, scale, body: Size::new((paper_size.width - 2.0 * MARGIN) / scale, body_height) }
    }

    /// Returns this format with everything scaled by `factor`, which is at most 1. The body becomes taller and keeps
    /// its width, so rows that are already laid out remain valid.
    #[must_use]
    pub fn shrink(self, factor: f32) -> Self {
        Self { scale: self.scale * factor, body: Size::new(self.body.width, self.body.height / factor), ..self }
    }

    /// Returns the paper size in layout units.
    pub fn layout_size(self) -> Size {
        Size::new(self.paper_size.width / self.scale, self.paper_size.height / self.scale)
    }

    /// Returns the top left of the body.
    pub fn body_origin(self) -> Point {
        Point::new(self.body.centre_in(self.layout_size()).x, MARGIN / self.scale)
    }

    /// Creates a page from `content`, which is positioned relative to the paper.
    pub fn build_page(self, content: Row) -> Page {
        let Row { commands, mut warnings, .. } = content;
        let mut page = Page { size: self.paper_size, scale: self.scale, commands, warnings: Vec::new() };
        for text in page.iter_lines().filter_map(|(_, line)| line.unsupported_text.as_ref()) {
            warnings.push(format!("No installed font covers every character in “{text}”."));
        }
        page.warnings = warnings;
        page
    }
}

pub struct Flow {
    format: PageFormat,
    pages: Vec<Row>,
    cursor: Cursor,
    /// Repeated at the top of each later page.
    pub running_header: Option<Row>,
}

impl Flow {
    pub fn new(options: &PrintOptions) -> Self {
        Self::with_format(PageFormat::new(options))
    }

    pub fn with_format(format: PageFormat) -> Self {
        Self { format, pages: Vec::new(), cursor: Cursor::default(), running_header: None }
    }

    /// Returns the width between the margins.
    pub fn width(&self) -> f32 {
        self.format.body.width
    }

    /// Returns the width of each of the [`count_text_columns`] columns.
    pub fn column_width(&self) -> f32 {
        compute_column_width(self.width(), count_text_columns(self.width()))
    }

    /// Returns the height between the top margin and the footer.
    fn body_height(&self) -> f32 {
        self.format.body.height
    }

    /// Returns the zero-based index of the current page, and the fraction of it that is filled.
    pub fn position(&self) -> (usize, f32) {
        (self.cursor.page_index, self.cursor.y / self.body_height())
    }

    /// Returns the height remaining on the current page.
    pub fn available_height(&self) -> f32 {
        self.body_height() - self.cursor.y
    }

    fn header_height(&self) -> f32 {
        self.running_header.as_ref().map_or(0.0, |header| header.height)
    }

    fn is_at_top(&self) -> bool {
        self.cursor.y <= self.header_height()
    }

    /// Starts a new page, unless the cursor is already at the top of one.
    pub fn ensure_new_page(&mut self) {
        if !self.is_at_top() {
            self.break_page();
        }
    }

    fn break_page(&mut self) {
        self.cursor = Cursor { page_index: self.cursor.page_index + 1, y: self.header_height() };
    }

    /// Draws `row` at the cursor and advances past it. A page is created only when something is drawn on it.
    fn draw_row(&mut self, x: f32, row: Row) {
        while self.pages.len() <= self.cursor.page_index && !row.commands.is_empty() {
            let header = if self.pages.is_empty() { None } else { self.running_header.clone() };
            self.pages.push(header.unwrap_or_default());
        }
        let position = Point::new(x, self.cursor.y);
        self.cursor.y += row.height;
        if let Some(page) = self.pages.get_mut(self.cursor.page_index) {
            page.draw_row(position, row);
        }
    }

    fn append_rows(&mut self, x: f32, rows: Vec<Row>) {
        let mut rows = rows.into_iter();
        loop {
            let row_count = count_fitting_rows(rows.as_slice(), self.available_height(), self.is_at_top());
            for row in rows.by_ref().take(row_count) {
                self.draw_row(x, row);
            }
            if rows.len() == 0 {
                return;
            }
            self.break_page();
        }
    }

    /// Appends full-width rows.
    pub fn add_rows(&mut self, rows: Vec<Row>) {
        self.append_rows(0.0, rows);
    }

    /// Appends two columns that paginate independently, or one after the other on a narrow page.
    pub fn add_two_columns(&mut self, left_rows: Vec<Row>, right_rows: Vec<Row>) {
        if is_narrow(self.width()) {
            self.add_rows(left_rows);
            return self.add_rows(right_rows);
        }
        let start = self.cursor;
        self.append_rows(0.0, left_rows);
        let left_end = std::mem::replace(&mut self.cursor, start);
        self.append_rows(self.column_width() + GUTTER, right_rows);
        if left_end > self.cursor {
            self.cursor = left_end;
        }
    }

    /// Appends `block`, filling the columns of each page in order and balancing them on the last page.
    pub fn add_block(&mut self, block: Block) {
        let Block { mut heading, rows, column_count } = block;
        if column_count <= 1 {
            heading.extend(rows);
            return self.add_rows(heading);
        }
        if !rows.is_empty() && count_fitting_rows(&rows, self.available_height() - sum_heights(&heading), false) == 0 {
            self.ensure_new_page();
        }
        self.add_rows(heading);
        let mut rows = rows.into_iter();
        loop {
            let remaining_rows = rows.as_slice();
            let mut counts = distribute_rows(remaining_rows, column_count, self.available_height(), self.is_at_top());
            if counts.iter().sum::<usize>() == remaining_rows.len() {
                counts = distribute_rows(
                    remaining_rows,
                    column_count,
                    compute_balanced_height(remaining_rows, column_count).min(self.available_height()),
                    self.is_at_top(),
                );
            }
            self.draw_row(0.0, layout_columns(&mut rows, &counts, self.width()));
            if rows.len() == 0 {
                return;
            }
            self.break_page();
        }
    }

    /// Applies the margins and `footer` to each page, and returns the pages.
    pub fn finish(self, footer: &Footer) -> Vec<Page> {
        let (page_count, width, body_height) = (self.pages.len(), self.width(), self.body_height());
        let origin = self.format.body_origin();
        let mut pages = Vec::new();
        for (index, body) in self.pages.into_iter().enumerate() {
            let mut content = Row::default();
            content.draw_row(origin, body);
            content.draw_row(origin.offset_y(body_height), footer.build_row(index + 1, page_count, width));
            pages.push(self.format.build_page(content));
        }
        pages
    }
}
