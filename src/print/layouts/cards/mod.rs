//! NPC cards, each with everything that a GM needs to run its character. A card is as many grid cells tall as its text
//! needs.

mod body;

use rayon::prelude::*;

use self::body::CardContent;
use super::summaries::{self, collapse_whitespace};
use crate::base::text;
use crate::character::CharacterView;
use crate::print::card_grid::{self, CardGrid};
use crate::print::flow::PageFormat;
use crate::print::geometry::Point;
use crate::print::page::{Colour, Page, Role};
use crate::print::row::{self, Row};
use crate::print::styles::{CARD_NAME, COMPACT_MUTED, SMALL};
use crate::print::{PrintOptions, portrait, text_blocks, typesetting};
use crate::roster::Roster;

/// The numbers of columns and rows on a page.
const GRID: [usize; 2] = [2, 5];
const LARGE_TYPE_GRID: [usize; 2] = [1, 3];
const PADDING: f32 = 6.0;

/// Lays out `name` on the left and `note` on the right, above a horizontal rule.
fn layout_header(name: &str, note: &str, width: f32) -> Row {
    const BASELINE: f32 = 10.0;
    const RULE_Y: f32 = 13.5;
    const GAP: f32 = 6.0;
    let note_width = (width - typesetting::shape_line(CARD_NAME, name).width - GAP).max(width * 0.45);
    let note = typesetting::shrink_to_width(COMPACT_MUTED, note, note_width);
    let mut row = Row::new(RULE_Y + 2.0).with_role(Role::Title);
    row.draw_line(Point::new(0.0, BASELINE), typesetting::shrink_to_width(CARD_NAME, name, width - note.width - GAP));
    row.begin_role(Role::Paragraph);
    row.draw_line_right_aligned(Point::new(width, BASELINE), note);
    row.draw_rule(Point::new(0.0, RULE_Y), width, Colour::Accent);
    row
}

/// Lays out the character's card, and any that continue it because it is taller than a page.
fn layout_cards(roster: &Roster, view: &CharacterView<'_>, grid: CardGrid) -> Vec<Row> {
    let (character, size) = (view.character, grid.content_size());
    let group = summaries::find_group_name(roster, character).unwrap_or_default();
    let full_texts = [character.display_name(), text::join_with_dots([collapse_whitespace(&character.role), group])];
    let short_texts = full_texts.each_ref().map(|full_text| text::truncate_for_message(full_text));
    let [name, role] = &short_texts;
    let mut header = layout_header(name, role, size.width);
    header.add_bookmark(summaries::build_bookmark(roster, character));
    if short_texts != full_texts {
        header.warnings.push(format!("The heading of the card for “{name}” is too long, and was truncated."));
    }
    let header_height = header.height;
    let count_cells = |body_height: f32| grid.count_cells(header_height + body_height);
    let body = CardContent::new(view).select_body(size.width, count_cells);
    let portrait = portrait::layout_portrait(character, body.density.portrait_size());
    header.draw_row(Point::new(0.0, header.height + 0.5), portrait.unwrap_or_default());
    let card_height = grid.compute_content_height(count_cells(body.compute_required_height()));
    let rows = body.into_rows(card_height - header.height);
    card_grid::fill_cards(header, rows, grid.max_content_height(), || layout_header(name, "continued", size.width))
}

pub fn layout_pages(roster: &Roster, views: &[CharacterView<'_>], options: &PrintOptions) -> Vec<Page> {
    let dimensions = if options.is_large_type { LARGE_TYPE_GRID } else { GRID };
    let mut format = PageFormat::new(options);
    let legend = text_blocks::layout_wrapped(&[(SMALL, &summaries::format_combat_legend(roster))], format.body.width);
    // The legend's last line takes the place of the footer.
    format.body.height -= row::sum_heights(&legend) - text_blocks::line_height(SMALL);
    let mut background = Row::default().with_role(Role::Artifact);
    background.stack_rows(format.body_origin().offset_y(format.body.height + text_blocks::PARAGRAPH_GAP), legend);
    let grid = CardGrid::fill_body(format, dimensions, PADDING);
    let cards = views.par_iter().map(|view| layout_cards(roster, view, grid));
    grid.paginate(cards.collect(), &background)
}
