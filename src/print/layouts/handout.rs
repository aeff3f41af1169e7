//! Handouts for players: a face, a name, a visible role and looks, with no stat and no secret.

use rayon::prelude::*;

use super::summaries::collapse_whitespace;
use crate::base::text;
use crate::character::CharacterView;
use crate::print::card_grid::{self, CardGrid};
use crate::print::flow::PageFormat;
use crate::print::geometry::{Point, Size};
use crate::print::page::{Bookmark, Page};
use crate::print::row::{self, Row};
use crate::print::styles::SUBTITLE;
use crate::print::text_blocks::{self, WRITE_IN_LINE_HEIGHT};
use crate::print::typesetting::Face;
use crate::print::{PrintOptions, portrait};

/// The numbers of columns and rows on a page.
const GRID: [usize; 2] = [2, 5];
const LARGE_TYPE_GRID: [usize; 2] = [1, 3];
const PADDING: f32 = 10.0;
const PORTRAIT_SIZE: Size = Size::new(90.0, 108.0);

/// Returns the character's role if anyone can see it, and otherwise the race if the rules define it. A race that the GM
/// typed, such as a doppelganger, may be a secret.
fn format_visible_role(view: &CharacterView<'_>) -> String {
    let character = view.character;
    if view.rules.is_role_visible(&character.role, &character.group, &character.town) {
        return text::capitalise_first(&collapse_whitespace(&character.role));
    }
    view.rules.lookup_race(&character.race).map(|(name, _)| text::capitalise_first(name)).unwrap_or_default()
}

/// Lays out the character's handout, and any cards that continue it.
fn layout_cards(view: &CharacterView<'_>, size: Size) -> Vec<Row> {
    let (name, mut header) = (view.character.display_name(), Row::default());
    // The bookmark has no parent, because the group may be a secret.
    header.add_bookmark(Bookmark { group: None, name: name.clone() });
    let portrait = portrait::layout_portrait(view.character, PORTRAIT_SIZE);
    let indent = if portrait.is_some() { PORTRAIT_SIZE.width + PADDING } else { 0.0 };
    header.draw_row(Point::ORIGIN, portrait.unwrap_or_default());
    let text_width = size.width - indent;

    let appearance = text::capitalise_first(&collapse_whitespace(&view.character.appearance));
    let mut rows = text_blocks::layout_card_title(&name, text_width, text_width);
    rows.extend(text_blocks::layout_paragraph(
        &[(SUBTITLE.with_face(Face::Strong), &format_visible_role(view))],
        text_width,
    ));
    rows.extend(text_blocks::layout_paragraph(&[(SUBTITLE.with_face(Face::Italic), &appearance)], text_width));
    let line_count = ((size.height - row::sum_heights(&rows)) / WRITE_IN_LINE_HEIGHT) as usize;
    rows.extend(text_blocks::layout_write_in_lines(line_count, text_width));
    card_grid::fill_cards(header, rows.into_iter().map(|row| row.indent(indent)).collect(), size.height, Row::default)
}

pub fn layout_pages(views: &[CharacterView<'_>], options: &PrintOptions) -> Vec<Page> {
    let dimensions = if options.is_large_type { LARGE_TYPE_GRID } else { GRID };
    let grid = CardGrid::fill_body(PageFormat::new(options), dimensions, PADDING);
    let cards = views.par_iter().map(|view| layout_cards(view, grid.content_size()));
    grid.paginate(cards.collect(), &Row::default())
}
