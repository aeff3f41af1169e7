//! The two lower columns of a sheet: equipment, skills, areas and honour, with write-in lines.

use strum::VariantArray;

use crate::base::{is_default, text};
use crate::character::{CharacterView, Gear, GearLocation};
use crate::print::boxes::{self, CheckboxItem};
use crate::print::flow;
use crate::print::layouts::summaries::format_with_count;
use crate::print::row::{self, Row};
use crate::print::styles::{BODY, COMPACT, COMPACT_STRONG, MUTED, STRONG};
use crate::print::text_blocks::{self, HEADING_HEIGHT, WRITE_IN_LINE_HEIGHT};
use crate::print::typesetting::Span;
use crate::rules::Attribute;

/// A supply with a higher count is printed as a number instead of checkboxes.
const MAX_CHECKBOXES: u32 = 24;

/// A titled section of a lower column.
pub struct Section {
    title: &'static str,
    subtitle: String,
    rows: Vec<Row>,
    /// The section's weight when the column's spare lines are distributed.
    weight: usize,
}

impl Section {
    pub fn new(title: &'static str, rows: Vec<Row>, weight: usize) -> Self {
        Self { title, subtitle: String::new(), rows, weight }
    }

    pub fn from_notes(rows: Vec<Row>) -> Self {
        Self::new("Notes", rows, 3)
    }
}

/// Returns the minimum height of `sections`. An empty section takes one write-in line.
pub fn compute_min_height(sections: &[Section]) -> f32 {
    let body_height = |section: &Section| {
        if section.rows.is_empty() { WRITE_IN_LINE_HEIGHT } else { row::sum_heights(&section.rows) }
    };
    sections.iter().map(|section| HEADING_HEIGHT + body_height(section)).sum()
}

/// Stacks `sections`, and fills the rest of `available_height` with write-in lines.
fn layout_column(sections: Vec<Section>, available_height: f32, width: f32) -> Vec<Row> {
    let mut spare_line_count =
        ((available_height - compute_min_height(&sections)) / WRITE_IN_LINE_HEIGHT).max(0.0) as usize;
    let mut total_weight: usize = sections.iter().map(|section| section.weight).sum();
    let mut rows = Vec::new();
    for section in sections {
        let line_count = spare_line_count * section.weight / total_weight.max(1);
        spare_line_count -= line_count;
        total_weight -= section.weight;
        rows.push(text_blocks::layout_heading(section.title, &section.subtitle, width));
        let line_count = line_count + usize::from(section.rows.is_empty());
        rows.extend(section.rows);
        rows.extend(text_blocks::layout_write_in_lines(line_count, width));
    }
    rows
}

/// The sections of the two columns, which a narrow page stacks.
pub struct LowerColumns {
    pub left: Vec<Section>,
    pub right: Vec<Section>,
}

impl LowerColumns {
    /// Returns the minimum height in a page body of `width`.
    pub fn compute_min_height(&self, width: f32) -> f32 {
        let [left, right] = [&self.left, &self.right].map(|sections| compute_min_height(sections));
        if flow::is_narrow(width) { left + right } else { left.max(right) }
    }

    /// Appends `section` to the shorter column.
    pub fn add_to_shorter(&mut self, section: Section) {
        if compute_min_height(&self.left) < compute_min_height(&self.right) {
            self.left.push(section);
        } else {
            self.right.push(section);
        }
    }

    /// Returns the rows of each column, filled to `height` with write-in lines, in a page body of `width`.
    pub fn into_rows(self, height: f32, width: f32) -> [Vec<Row>; 2] {
        let column_width = flow::compute_column_width(width, flow::count_text_columns(width));
        let spare_height = height - self.compute_min_height(width);
        [self.left, self.right].map(|sections| {
            let column_height =
                if flow::is_narrow(width) { compute_min_height(&sections) + spare_height / 2.0 } else { height };
            layout_column(sections, column_height, column_width)
        })
    }
}

/// Lays out a bold `prefix` followed by `items`. Returns no rows if `items` is empty.
fn layout_list(prefix: &str, items: Vec<String>, width: f32) -> Vec<Row> {
    if items.is_empty() {
        return Vec::new();
    }
    text_blocks::layout_paragraph(&[(STRONG, &format!("{prefix}  ")), (BODY, &text::join_with_dots(items))], width)
}

fn list_proficiencies(view: &CharacterView<'_>) -> Vec<String> {
    let mut names = Vec::new();
    for weapon in &view.state.weapons {
        let is_specialised = view.state.specialisation.as_ref() == Some(weapon);
        names.push(if is_specialised { format!("{weapon} (specialised)") } else { weapon.to_string() });
    }
    let free_slot_count = view.weapon_slot_count().unwrap_or(0).saturating_sub(names.len());
    if free_slot_count > 0 {
        names.push(format!("{} free", text::format_plural(free_slot_count, "slot")).replace(' ', "\u{a0}"));
    }
    names
}

/// Builds the sections of the left column.
pub fn build_equipment_sections(view: &CharacterView<'_>, width: f32) -> Vec<Section> {
    let owned_gear = view.character.gear.iter().filter(|gear| !gear.name.trim().is_empty());
    let (supplies, other_gear): (Vec<&Gear>, Vec<&Gear>) = owned_gear.partition(|gear| {
        // A magic item has its checkboxes beside its description.
        view.is_consumable(gear)
            && !gear.is_magic(view.rules)
            && gear.location != GearLocation::Stored
            && (1..=MAX_CHECKBOXES).contains(&gear.count)
    });
    let mut rows = Vec::new();
    for location in GearLocation::VARIANTS {
        let gear = other_gear.iter().filter(|gear| gear.location == *location).map(|gear| format_with_count(gear));
        rows.extend(layout_list(&text::capitalise_first(&location.to_string()), gear.collect(), width));
    }
    let titles: Vec<String> = supplies.iter().map(|gear| gear.display_name()).collect();
    let checkbox_items =
        titles.iter().zip(&supplies).map(|(name, gear)| CheckboxItem::Supply { name, count: gear.count as usize });
    if !supplies.is_empty() {
        rows.extend(boxes::layout_checkbox_items("", &checkbox_items.collect::<Vec<_>>(), BODY, width));
    }
    rows.extend(layout_list("Proficient", list_proficiencies(view), width));

    let load = view.load();
    let subtitle = if view.toggles.adventuring {
        load.to_string()
    } else if load.pounds > 0.0 {
        text::format_pounds(load.pounds)
    } else {
        String::new()
    };
    vec![Section { subtitle, ..Section::new("Equipment", rows, 1) }]
}

fn layout_areas(view: &CharacterView<'_>, width: f32) -> Vec<Row> {
    let mut pools = Vec::new();
    for attribute in Attribute::ALL {
        let favoured_suffix = if view.is_favoured(attribute) { "\u{a0}(favoured)" } else { "" };
        pools.push(format!("{attribute}\u{a0}{}{favoured_suffix}", view.compute_attribute(attribute)));
    }
    let mut rows = text_blocks::layout_paragraph(
        &[(COMPACT_STRONG, "Dice pools (d10) "), (COMPACT, &text::join_with_dots(pools))],
        width,
    );
    for area in &view.character.areas {
        let origins = text::join(area.origins.iter().filter(|origin| !origin.is_empty()), ", ");
        let mark = if view.describe_area(area).is_suggested { " (suggested)" } else { "" };
        let (name, rank_suffix, origins) =
            (area.display_name(), area.format_rank_suffix(), format!("  {origins}{mark}"));
        let bracket = area.bracket.map_or("", |attribute| attribute.code());
        let spans: [Span<'_>; 4] =
            [(BODY, &name), (BODY.with_superscript(), bracket), (BODY, &rank_suffix), (MUTED, &origins)];
        rows.extend(text_blocks::layout_paragraph(&spans, width));
    }
    rows
}

fn describe_honour(view: &CharacterView<'_>) -> Vec<String> {
    let mut lines = Vec::new();
    if !is_default(&view.honour_effects()) {
        lines.push(text::capitalise_first(&view.honour_effects().format_summary()));
    }
    lines.extend(
        view.fame_effects()
            .map(|fame_effects| fame_effects.format_summary())
            .filter(|fame_effects| !fame_effects.is_empty()),
    );
    for (direction, act_count) in view.tallies().into_iter().flatten() {
        lines
            .push(format!("{} toward a shift", text::format_plural(act_count, &format!("{} act", direction.as_str()))));
    }
    for loss in &view.state.unatoned_losses {
        lines.push(format!("Not yet atoned: leaving {} at level {}", loss.former_alignment, loss.level));
    }
    lines
}

/// Builds the sections of the right column, excluding the notes.
pub fn build_skill_sections(view: &CharacterView<'_>, width: f32) -> Vec<Section> {
    let skills = view.state.skills.iter().map(|(name, percent)| format!("{name}\u{a0}{percent}%"));
    let mut rows = layout_list("Skills", skills.collect(), width);
    if view.toggles.areas {
        rows.extend(layout_areas(view, width));
    }
    if view.has_honour() {
        rows.extend(layout_list("Honour", describe_honour(view), width));
    }
    if rows.is_empty() {
        return Vec::new();
    }
    vec![Section::new(if view.toggles.areas { "Skills and areas" } else { "Skills" }, rows, 1)]
}
