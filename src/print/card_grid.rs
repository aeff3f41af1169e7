//! Pages of cards with cut lines. A card covers one or more cells of a column of the grid.

use super::flow::{EPSILON, PageFormat};
use super::geometry::{Point, Size};
use super::page::{Colour, DrawCommand, Page, StrokeStyle};
use super::row::{self, Row};

/// A card may fill a gap on this many of the last pages, which keeps it near its neighbours in the print order.
const OPEN_PAGE_COUNT: usize = 3;

/// A page that is being filled with cards.
struct OpenPage {
    content: Row,
    /// The number of occupied cells in each column.
    used_cell_counts: Vec<usize>,
}

impl OpenPage {
    /// Returns the column and row indices of the first free cell in reading order.
    fn find_free_cell(&self) -> (usize, usize) {
        let cells = self.used_cell_counts.iter().copied().enumerate();
        cells.min_by_key(|(_, row_index)| *row_index).unwrap_or_default()
    }
}

/// The positions of the cards on a page.
#[derive(Clone, Copy)]
pub struct CardGrid {
    format: PageFormat,
    /// The top left of the first card.
    origin: Point,
    card_size: Size,
    column_count: usize,
    row_count: usize,
    /// The distance from a card's edge to its content.
    padding: f32,
}

impl CardGrid {
    /// Creates a grid that fills the area between the margins.
    pub fn fill_body(format: PageFormat, [column_count, row_count]: [usize; 2], padding: f32) -> Self {
        let card_size = Size::new(format.body.width / column_count as f32, format.body.height / row_count as f32);
        Self { format, origin: format.body_origin(), card_size, column_count, row_count, padding }
    }

    /// Creates a grid of cards of `card_size` in the centre of the paper, regardless of the margins.
    pub fn centre_on_paper(
        format: PageFormat,
        card_size: Size,
        [column_count, row_count]: [usize; 2],
        padding: f32,
    ) -> Self {
        let grid_size = Size::new(card_size.width * column_count as f32, card_size.height * row_count as f32);
        Self { format, origin: grid_size.centre_in(format.layout_size()), card_size, column_count, row_count, padding }
    }

    /// Returns the size available to the content of a card of one cell.
    pub fn content_size(self) -> Size {
        Size::new(self.card_size.width - 2.0 * self.padding, self.card_size.height - 2.0 * self.padding)
    }

    /// Returns the height available to the content of a card of `cell_count` cells.
    pub fn compute_content_height(self, cell_count: usize) -> f32 {
        cell_count as f32 * self.card_size.height - 2.0 * self.padding
    }

    /// Returns the height available to the content of a card that fills a column.
    pub fn max_content_height(self) -> f32 {
        self.compute_content_height(self.row_count)
    }

    /// Returns the number of cells that a card with `content_height` covers.
    pub fn count_cells(self, content_height: f32) -> usize {
        (((content_height + 2.0 * self.padding - 2.0 * EPSILON) / self.card_size.height).ceil() as usize).max(1)
    }

    fn compute_corner(self, column_index: usize, row_index: usize) -> Point {
        self.origin + Point::new(column_index as f32 * self.card_size.width, row_index as f32 * self.card_size.height)
    }

    /// Draws a cut line from the grid corner `start` to the corner `end`, each a column index and a row index.
    fn draw_cut_line(self, page: &mut Row, start: (usize, usize), end: (usize, usize)) {
        let [start, end] = [start, end].map(|(column_index, row_index)| self.compute_corner(column_index, row_index));
        let delta = Point::new(end.x - start.x, end.y - start.y);
        page.push_command(start, DrawCommand::Rule { delta, colour: Colour::Grey, stroke_style: StrokeStyle::Dashed });
    }

    /// Draws `card`, which covers `cell_count` cells, in the first free cell of `page`, with its horizontal cut lines.
    fn draw_card(self, page: &mut OpenPage, card: Row, cell_count: usize) {
        let (column_index, row_index) = page.find_free_cell();
        let end_index = row_index + cell_count;
        // A shared edge is drawn once, because overlapping dashes would merge into a solid line.
        for edge_index in (row_index == 0).then_some(0).into_iter().chain([end_index]) {
            self.draw_cut_line(&mut page.content, (column_index, edge_index), (column_index + 1, edge_index));
        }
        let position = self.compute_corner(column_index, row_index) + Point::new(self.padding, self.padding);
        page.content.draw_row(position, card);
        page.used_cell_counts[column_index] = end_index;
    }

    /// Draws the vertical cut lines, and builds the page.
    fn finish_page(self, OpenPage { mut content, used_cell_counts }: OpenPage) -> Page {
        for edge_index in 0..=self.column_count {
            let adjacent_counts =
                &used_cell_counts[edge_index.saturating_sub(1)..self.column_count.min(edge_index + 1)];
            if let Some(&end_index @ 1..) = adjacent_counts.iter().max() {
                self.draw_cut_line(&mut content, (edge_index, 0), (edge_index, end_index));
            }
        }
        self.format.build_page(content)
    }

    /// Draws a mark outside each end of each grid line, for aligning a guillotine.
    pub fn draw_crop_marks(self, page: &mut Row) {
        const GAP: f32 = 2.0;
        const LENGTH: f32 = 8.0;
        let mut draw_mark = |end: Point, direction: Point| {
            let delta = Point::new(direction.x * LENGTH, direction.y * LENGTH);
            let start = end + Point::new(direction.x * GAP, direction.y * GAP);
            page.push_command(
                start,
                DrawCommand::Rule { delta, colour: Colour::Black, stroke_style: StrokeStyle::Thin },
            );
        };
        for column_index in 0..=self.column_count {
            draw_mark(self.compute_corner(column_index, 0), Point::new(0.0, -1.0));
            draw_mark(self.compute_corner(column_index, self.row_count), Point::new(0.0, 1.0));
        }
        for row_index in 0..=self.row_count {
            draw_mark(self.compute_corner(0, row_index), Point::new(-1.0, 0.0));
            draw_mark(self.compute_corner(self.column_count, row_index), Point::new(1.0, 0.0));
        }
    }

    /// Places the cards of each character or deck in reading order, on pages that each start as a copy of `background`.
    /// A card that is too tall for the rest of a page leaves a gap, which a card of a later set can fill.
    pub fn paginate(self, card_sets: Vec<Vec<Row>>, background: &Row) -> Vec<Page> {
        let mut pages: Vec<OpenPage> = Vec::new();
        for cards in card_sets {
            let mut page_index = pages.len().saturating_sub(OPEN_PAGE_COUNT);
            for card in cards {
                let cell_count = self.count_cells(card.height).min(self.row_count);
                while pages.get(page_index).is_some_and(|page| page.find_free_cell().1 + cell_count > self.row_count) {
                    page_index += 1;
                }
                if page_index == pages.len() {
                    pages.push(OpenPage { content: background.clone(), used_cell_counts: vec![0; self.column_count] });
                }
                self.draw_card(&mut pages[page_index], card, cell_count);
            }
        }
        pages.into_iter().map(|page| self.finish_page(page)).collect()
    }
}

/// Stacks `rows` below `header` on a card of `height`, and on further cards that start with `build_next_header`. Rows
/// that are kept together stay on one card, unless they are taller than half of it.
pub fn fill_cards(header: Row, mut rows: Vec<Row>, height: f32, build_next_header: impl Fn() -> Row) -> Vec<Row> {
    let (mut cards, mut card) = (Vec::new(), header);
    for group in rows.split_inclusive_mut(|row| !row.should_keep_with_next) {
        let mut group_height = Some(row::sum_heights(group)).filter(|group_height| *group_height <= height / 2.0);
        for row in group {
            if card.height + group_height.take().unwrap_or(row.height) > height + EPSILON {
                cards.push(std::mem::replace(&mut card, build_next_header()));
            }
            card.height = card.stack_rows(Point::new(0.0, card.height), [std::mem::take(row)]);
        }
    }
    cards.push(card);
    cards
}
