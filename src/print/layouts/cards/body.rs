//! The text of an NPC card, below its header.

use crate::base::text;
use crate::character::CharacterView;
use crate::print::boxes;
use crate::print::geometry::Size;
use crate::print::layouts::summaries::{self, SpellSection, SummaryItem, collapse_whitespace};
use crate::print::layouts::summary_rows;
use crate::print::page::Colour;
use crate::print::row::{self, Row};
use crate::print::styles::{CARD, TIGHT};
use crate::print::text_blocks;
use crate::print::typesetting::{Face, Style};
use crate::rules::SpellStats;

/// The line height relative to that of other pages.
const LINE_SPACING: f32 = 0.92;
const PORTRAIT_GAP: f32 = 5.0;
const MAX_CHECKBOX_LINES: usize = 2;
/// The number of studies that a card names after the best one.
const MAX_OTHER_STUDIES: usize = 4;

/// The font size of a card, and whether it lists common gear.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Density {
    Normal,
    Compact,
}

impl Density {
    fn style(self) -> Style {
        if self == Self::Normal { CARD } else { TIGHT }
    }

    /// Returns the size of the portrait, which is as tall as a whole number of lines.
    pub fn portrait_size(self) -> Size {
        let line_count = if self == Self::Normal { 6.0 } else { 5.0 };
        let height = line_count * text_blocks::line_height(self.style()) * LINE_SPACING - 1.0;
        Size::new(height * 5.0 / 6.0, height)
    }
}

fn reduce_row_spacing(rows: Vec<Row>) -> Vec<Row> {
    rows.into_iter().map(|row| Row { height: row.height * LINE_SPACING, ..row }).collect()
}

/// Lays out a line such as `Human fighter 6, she/her · Lawful Neutral · AC 3 · move 90`.
fn layout_identity(view: &CharacterView<'_>, style: Style, width: f32) -> Vec<Row> {
    let character = view.character;
    let (race, class) = (collapse_whitespace(&character.race), character.format_class_and_level());
    let mut identity = match (race.is_empty(), view.is_levelled()) {
        (true, _) => class,
        (false, true) => format!("{race} {}", class.to_lowercase()),
        (false, false) => race,
    };
    if !character.pronouns.trim().is_empty() {
        identity = format!("{identity}, {}", collapse_whitespace(&character.pronouns));
    }
    let prefix = format!("{} · {} · ", text::capitalise_first(&identity), view.state.alignment.code());
    let suffix = match view.move_feet() {
        Some(feet) => format!(" · move\u{a0}{feet}"),
        None => format!(" · THAC0\u{a0}{}", view.thac0()),
    };
    let armour = format!("AC\u{a0}{}", view.armour_class());
    let spans = [(style, &*prefix), (style.with_face(Face::Strong), &armour), (style, &suffix)];
    text_blocks::layout_paragraph(&spans, width)
}

/// Paragraphs that flow around a portrait at the top left.
struct TextColumn {
    rows: Vec<Row>,
    portrait_size: Size,
    width: f32,
}

impl TextColumn {
    /// Returns the height of the portrait that has no text beside it yet.
    fn compute_unfilled_height(&self) -> f32 {
        (self.portrait_size.height - row::sum_heights(&self.rows)).max(0.0)
    }

    /// Appends the rows that `layout` returns for the available width.
    fn append_rows(&mut self, layout: impl FnOnce(f32) -> Vec<Row>) {
        let indent = if self.compute_unfilled_height() > 0.0 { self.portrait_size.width + PORTRAIT_GAP } else { 0.0 };
        self.rows.extend(reduce_row_spacing(layout(self.width - indent)).into_iter().map(|row| row.indent(indent)));
    }

    fn append_items(&mut self, items: &[SummaryItem], style: Style) {
        self.append_rows(|width| summary_rows::layout_items(items, style, width));
    }

    /// Appends `text` after `label`, unless it is empty.
    fn append_labelled_text(&mut self, label: &str, text: String, style: Style) {
        if !text.is_empty() {
            self.append_items(&[SummaryItem::new(label, text)], style);
        }
    }
}

/// The values on a card, computed once for both densities.
pub struct CardContent<'a> {
    view: &'a CharacterView<'a>,
    attacks: Vec<SummaryItem>,
    powers: Vec<SummaryItem>,
    spell_sections: Vec<SpellSection>,
    item_effects: Vec<SummaryItem>,
    best_study: Option<SummaryItem>,
}

/// The rows of a card, in print order.
pub struct CardBody {
    pub density: Density,
    stats: Vec<Row>,
    /// The paragraphs that never make a card taller, most important first.
    optional_paragraphs: Vec<Vec<Row>>,
    spells_and_notes: Vec<Row>,
}

impl<'a> CardContent<'a> {
    pub fn new(view: &'a CharacterView<'a>) -> Self {
        Self {
            view,
            attacks: summaries::list_attacks(view),
            powers: summaries::list_powers(view),
            spell_sections: summaries::list_spell_sections(view, SpellStats::format_for_casting),
            item_effects: summaries::list_item_effects(view),
            best_study: summaries::describe_best_study(view),
        }
    }

    /// Lays out the stats, powers, possessions and best study, leaving space at the top left for any portrait.
    fn layout_stats(&self, density: Density, width: f32) -> Vec<Row> {
        let (view, character, style) = (self.view, self.view.character, density.style());
        let portrait_size = if character.has_portrait() { density.portrait_size() } else { Size::default() };
        let mut column = TextColumn { rows: Vec::new(), portrait_size, width };
        column.append_rows(|width| layout_identity(view, style, width));
        let hit_points @ [max_hit_points, current_hit_points] = [view.state.hit_points, view.current_hit_points()];
        let prefix = boxes::format_hit_points(current_hit_points, max_hit_points, "hp ");
        column
            .append_rows(|width| boxes::layout_hit_point_boxes(&prefix, hit_points, style, width, MAX_CHECKBOX_LINES));
        for attack in self.attacks.chunks(1) {
            column.append_items(attack, style);
        }
        column.append_labelled_text("Saves", view.format_saves("\u{a0}"), style);
        column.append_labelled_text("Conditions", summaries::format_conditions(character), style);
        column.append_items(&self.powers, style);
        column.append_labelled_text("Carries", summaries::format_carried(view, density == Density::Normal), style);
        for item_effect in self.item_effects.chunks(1) {
            column.append_items(item_effect, style);
        }
        column.append_items(self.best_study.as_slice(), style);
        column.rows.push(Row::new(column.compute_unfilled_height()));
        column.rows
    }

    /// Lays out the looks and manner, the scores, and the studies after the best one.
    fn layout_optional_paragraphs(&self, style: Style, width: f32) -> Vec<Vec<Row>> {
        let (view, muted_style) = (self.view, style.with_colour(Colour::Grey));
        let description = summaries::format_description(view.character, view.character.age);
        let scores = view.abilities().map(|summary| format!("{}\u{a0}{}", summary.ability, summary.score.base()));
        let honour = view.honour_at_level().map(|honour_at_level| format!("honour\u{a0}{}", honour_at_level.honour));
        let studies = summaries::list_skilled_knowledge(view).into_iter().skip(1).take(MAX_OTHER_STUDIES);
        let paragraphs = [
            (muted_style.with_face(Face::Italic), description),
            (muted_style, text::join(scores.into_iter().chain(honour), "  ")),
            (muted_style, text::join(studies.map(|(name, points, _)| format!("{name}\u{a0}{points}")), ", ")),
        ];
        let layout_paragraph =
            |(style, text): &(Style, String)| text_blocks::layout_paragraph(&[(*style, text)], width);
        paragraphs.iter().map(layout_paragraph).map(reduce_row_spacing).collect()
    }

    fn layout_body(&self, density: Density, width: f32) -> CardBody {
        let mut spells_and_notes = summary_rows::layout_spells(&self.spell_sections, density.style(), width);
        spells_and_notes.extend(summary_rows::layout_notes(self.view.character, density.style(), width));
        CardBody {
            density,
            stats: self.layout_stats(density, width),
            optional_paragraphs: self.layout_optional_paragraphs(density.style(), width),
            spells_and_notes: reduce_row_spacing(spells_and_notes),
        }
    }

    /// Lays out the body at normal density, unless compact density needs fewer cells. `count_cells` takes the height of
    /// a body. A caster's body is long, so it is laid out only at compact density.
    pub fn select_body(&self, width: f32, count_cells: impl Fn(f32) -> usize) -> CardBody {
        if !self.spell_sections.is_empty() {
            return self.layout_body(Density::Compact, width);
        }
        let normal_body = self.layout_body(Density::Normal, width);
        let cell_count = count_cells(normal_body.compute_full_height());
        if cell_count == 1 {
            return normal_body;
        }
        let compact_body = self.layout_body(Density::Compact, width);
        if count_cells(compact_body.compute_required_height()) < cell_count { compact_body } else { normal_body }
    }
}

impl CardBody {
    /// Returns the height without the optional paragraphs.
    pub fn compute_required_height(&self) -> f32 {
        row::sum_heights(&self.stats) + row::sum_heights(&self.spells_and_notes)
    }

    fn compute_full_height(&self) -> f32 {
        self.compute_required_height() + self.optional_paragraphs.iter().map(|rows| row::sum_heights(rows)).sum::<f32>()
    }

    /// Returns the rows, with each optional paragraph that keeps their height within `max_height`.
    pub fn into_rows(self, max_height: f32) -> Vec<Row> {
        let (mut height, mut rows) = (self.compute_required_height(), self.stats);
        for paragraph in self.optional_paragraphs {
            if height + row::sum_heights(&paragraph) <= max_height {
                height += row::sum_heights(&paragraph);
                rows.extend(paragraph);
            }
        }
        rows.extend(self.spells_and_notes);
        rows
    }
}
