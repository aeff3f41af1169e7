//! The deck: a poker-size card for each of a character's spells, studies and magic items.

use super::summaries::{self, SummaryItem, Uses};
use super::summary_rows;
use crate::base::{Points, text};
use crate::character::{Capability, CharacterView, Gear};
use crate::print::PrintOptions;
use crate::print::card_grid::{self, CardGrid};
use crate::print::flow::PageFormat;
use crate::print::geometry::{Point, Size};
use crate::print::page::{Bookmark, Colour, Page, Role};
use crate::print::row::{self, Row};
use crate::print::styles::{BODY, CARD_NAME, COMPACT, LABEL, NOTE, REFERENCE, SMALL, TIGHT};
use crate::print::text_blocks::{self, PARAGRAPH_GAP};
use crate::print::typesetting::{self, Style};
use crate::rules::{SpellStats, Status};

/// 2.5 × 3.5 inches.
const CARD_SIZE: Size = Size::new(180.0, 252.0);
/// The numbers of columns and rows on a page. Large type enlarges the cards, so both cover the same area.
const GRID: [usize; 2] = [3, 3];
const LARGE_TYPE_GRID: [usize; 2] = [2, 2];
const PADDING: f32 = 11.0;
const FOOTER_HEIGHT: f32 = 11.0;
/// Follows the name of a suggested ability, and is explained in the footer.
const SUGGESTED_MARK: &str = "°";

/// The content of one card.
#[derive(Default)]
struct DeckCard {
    title: String,
    /// The line below the title, such as `3rd-level mage spell`.
    kind: String,
    /// The state of the checkbox beside the title, which only a spell has.
    is_cast: Option<bool>,
    /// Labelled values. An empty value is omitted.
    stats: Vec<(&'static str, String)>,
    paragraphs: Vec<SummaryItem>,
    /// The text after the owner's name in the footer.
    footnote: String,
}

fn build_spell_card(name: &str, kind: String, is_cast: bool, stats: SpellStats) -> DeckCard {
    let mut paragraphs = Vec::new();
    if let Some(roll) = &stats.roll {
        paragraphs.push(SummaryItem::new(format!("{roll} {}", roll.label), ""));
    }
    paragraphs.push(SummaryItem::new("", stats.effect + if stats.is_suggested { " (suggested)" } else { "" }));
    if !stats.reverse.is_empty() {
        paragraphs.push(SummaryItem::new("Reversed:", stats.reverse));
    }
    let stats = vec![
        ("RANGE", stats.range),
        ("DURATION", stats.duration),
        ("AREA", stats.area),
        ("SAVE", stats.save),
        ("CASTING", stats.casting_time),
    ];
    DeckCard { title: name.to_owned(), kind, is_cast: Some(is_cast), stats, paragraphs, ..DeckCard::default() }
}

fn list_spell_cards(view: &CharacterView<'_>) -> Vec<DeckCard> {
    let mut cards = Vec::new();
    for (_, spell) in view.build_spell_groups().into_iter().flat_map(|group| group.known) {
        let kind = format!("{}-level {} spell", text::format_ordinal(spell.level.get()), spell.list);
        let card =
            build_spell_card(&spell.name, kind, spell.is_cast, view.compute_spell_stats(&spell.list, &spell.name));
        cards.push(DeckCard { footnote: format!("caster level {}", view.compute_caster_level(&spell.list)), ..card });
    }
    for name in summaries::filter_non_blank(&view.character.spells) {
        cards.push(build_spell_card(name, "Spell".to_owned(), false, SpellStats::default()));
    }
    cards
}

fn build_capability_item(view: &CharacterView<'_>, capability: &Capability) -> SummaryItem {
    let mark = if capability.is_suggested { SUGGESTED_MARK } else { "" };
    let item = SummaryItem::new(format!("{}.{mark}", capability.name), capability.display_description());
    SummaryItem { uses: Uses::for_capability(view.character, capability), ..item }
}

fn build_knowledge_card(view: &CharacterView<'_>, name: &str, kind: &str, points: Points) -> DeckCard {
    let thresholds = &view.rules.knowledge.thresholds;
    let status = thresholds.get_status(points);
    DeckCard {
        title: name.to_owned(),
        kind: kind.to_owned(),
        stats: vec![("POINTS", points.to_string()), ("STATUS", status.title())],
        footnote: status.next().map(|next| format!("{next} at {}", thresholds.min_points(next))).unwrap_or_default(),
        ..DeckCard::default()
    }
}

/// Returns a card for each study that is chosen or at amateur status or above, and for each single ability.
fn list_study_cards(view: &CharacterView<'_>) -> Vec<DeckCard> {
    let choices = &view.state.choices;
    let is_unskilled = |study| view.get_status(study) == Status::Unskilled;
    let unskilled_studies = view.state.studies.keys().filter(|study| choices.has_study(study) && is_unskilled(*study));
    let mut cards = Vec::new();
    for study in view.skilled_studies().into_iter().chain(unskilled_studies) {
        let mut paragraphs: Vec<SummaryItem> =
            view.study_capabilities(study).iter().map(|capability| build_capability_item(view, capability)).collect();
        if paragraphs.is_empty() {
            paragraphs.push(SummaryItem::new("", view.rules.get_study_description(study)));
        }
        let kind = if choices.has_study(study) { "Chosen study" } else { "Study" };
        cards.push(DeckCard { paragraphs, ..build_knowledge_card(view, study, kind, view.state.points(study)) });
    }
    for ability in view.build_ability_rows().iter().filter(|ability| ability.inherited_from.is_none()) {
        let paragraphs = vec![build_capability_item(view, &view.describe_single_ability(&ability.name))];
        cards.push(DeckCard {
            paragraphs,
            ..build_knowledge_card(view, &ability.name, "Single ability", ability.points)
        });
    }
    cards
}

fn build_item_card(view: &CharacterView<'_>, gear: &Gear) -> DeckCard {
    let users = gear.lookup_magic_item(view.rules).map(|(_, magic_item)| text::join(&magic_item.users, ", "));
    let stats = vec![
        ("VALUE", gear.compute_value(view.rules, 1).map(|value| value.to_string()).unwrap_or_default()),
        ("USED BY", users.map(|users| if users.is_empty() { "anyone".to_owned() } else { users }).unwrap_or_default()),
    ];
    let mut paragraphs = vec![SummaryItem::new("", summaries::describe_magic_item(view, gear))];
    if let Some(uses) = Uses::for_gear(view, gear) {
        let label = gear.format_charges().unwrap_or_else(|| format!("{} left", uses.remaining));
        paragraphs.extend([SummaryItem::new(label, ""), SummaryItem::new("", summary_rows::format_checkboxes(uses))]);
    }
    let kind = format!("Magic item · {}", gear.location);
    DeckCard { title: summaries::format_with_count(gear), kind, stats, paragraphs, ..DeckCard::default() }
}

/// Lays out `stats` in two columns, each value below its label.
fn layout_stats(stats: &[(&str, String)], width: f32) -> Vec<Row> {
    const GAP: f32 = 6.0;
    let column_width = (width - GAP) / 2.0;
    let stats: Vec<_> = stats.iter().filter(|(_, value)| !value.is_empty()).collect();
    let mut rows = Vec::new();
    for pair in stats.chunks(2) {
        let mut row = Row::default();
        for (index, (label, value)) in pair.iter().enumerate() {
            let mut cell = text_blocks::layout_paragraph(&[(LABEL, label)], column_width);
            cell.extend(text_blocks::layout_wrapped(&[(BODY, &text::capitalise_first(value))], column_width));
            let end = row.stack_rows(Point::new(index as f32 * (column_width + GAP), PARAGRAPH_GAP), cell);
            row.height = row.height.max(end);
        }
        rows.push(row);
    }
    let mut rule = Row::new(2.0 * PARAGRAPH_GAP);
    rule.draw_rule(Point::new(0.0, PARAGRAPH_GAP), width, Colour::LightGrey);
    rows.push(rule);
    rows
}

impl DeckCard {
    fn layout_header(&self, width: f32) -> Vec<Row> {
        let checkbox = self.is_cast.map(|is_cast| summary_rows::format_checkboxes(Uses::for_spell(is_cast)));
        let checkbox = typesetting::shape_line(CARD_NAME, &checkbox.unwrap_or_default());
        let mut rows = text_blocks::layout_card_title(&self.title, width - checkbox.width - PARAGRAPH_GAP, width);
        rows[0]
            .draw_line_right_aligned(Point::new(width, text_blocks::baseline_offset(BODY) + PARAGRAPH_GAP), checkbox);
        rows.extend(text_blocks::layout_paragraph(&[(SMALL, &self.kind)], width));
        rows.extend(layout_stats(&self.stats, width));
        rows
    }

    fn layout_paragraphs(&self, style: Style, width: f32) -> Vec<Row> {
        let mut rows = Vec::new();
        for paragraph in self.paragraphs.chunks(1) {
            if !rows.is_empty() {
                rows.push(Row::new(PARAGRAPH_GAP / 2.0));
            }
            rows.extend(summary_rows::layout_items(paragraph, style, width));
        }
        rows
    }

    /// Lays out the card in the first of `styles` that fits, or else on several cards.
    fn layout_cards(&self, owner_name: &str, styles: &[Style], size: Size) -> Vec<Row> {
        let (mut rows, body_height) = (self.layout_header(size.width), size.height - FOOTER_HEIGHT);
        let available_height = body_height - row::sum_heights(&rows);
        let mut candidates = styles.iter().copied().map(|style| self.layout_paragraphs(style, size.width));
        let fitted_rows = candidates.find(|rows| row::sum_heights(rows) <= available_height);
        rows.extend(fitted_rows.unwrap_or_else(|| self.layout_paragraphs(BODY, size.width)));
        let mut cards = card_grid::fill_cards(Row::default(), rows, body_height, || {
            let title = format!("{}, continued", text::truncate_for_message(&self.title));
            Row::from_rows(text_blocks::layout_card_title(&title, size.width, size.width))
        });
        let has_suggestion = self.paragraphs.iter().any(|item| item.name.ends_with(SUGGESTED_MARK));
        let legend = if has_suggestion { format!("{SUGGESTED_MARK}\u{a0}suggested") } else { String::new() };
        let footer = typesetting::shrink_to_width(
            SMALL,
            &text::join_with_dots([owner_name, &self.footnote, &legend]),
            size.width,
        );
        for card in &mut cards {
            card.begin_role(Role::Paragraph);
            card.draw_line(Point::new(0.0, size.height - PARAGRAPH_GAP), footer.clone());
        }
        cards
    }
}

pub fn layout_pages(view: &CharacterView<'_>, options: &PrintOptions) -> Vec<Page> {
    let dimensions = if options.is_large_type { LARGE_TYPE_GRID } else { GRID };
    let grid = CardGrid::centre_on_paper(PageFormat::new(options), CARD_SIZE, dimensions, PADDING);
    let styles: &[Style] =
        if options.is_large_type { &[REFERENCE, BODY, COMPACT] } else { &[REFERENCE, BODY, COMPACT, TIGHT, NOTE] };
    let owner_name = text::truncate_for_message(&view.character.display_name());
    let mut deck: Vec<DeckCard> = [list_spell_cards(view), list_study_cards(view)].into_iter().flatten().collect();
    deck.extend(summaries::iter_magic_gear(view).map(|gear| build_item_card(view, gear)));
    if deck.is_empty() {
        let kind = "No spells, studies or magic items yet".to_owned();
        deck.push(DeckCard { title: owner_name.clone(), kind, ..DeckCard::default() });
    }
    let mut cards: Vec<Row> =
        deck.iter().flat_map(|card| card.layout_cards(&owner_name, styles, grid.content_size())).collect();
    // The bookmark has no parent, because the group may be a secret.
    cards[0].add_bookmark(Bookmark { group: None, name: view.character.display_name() });
    let mut background = Row::default();
    grid.draw_crop_marks(&mut background);
    grid.paginate(vec![cards], &background)
}
