//! A small, non-interactive level track, which marks the levels that have a choice.

use egui::{Color32, Stroke, Ui, vec2};

use crate::app::theme;
use crate::app::widgets::{self, Canvas};
use crate::base::{Level, text};
use crate::character::CharacterView;
use crate::rules::LevelChoices;

const VISIBLE_LEVEL_COUNT: i64 = 9;
/// The width of a level that has a choice, relative to one that has none.
const CHOICE_WEIGHT: f32 = 2.1;

struct Node {
    choices: LevelChoices,
    /// What is chosen at the level: "field", "study", or empty for nothing.
    kind: &'static str,
    is_current: bool,
}

impl Node {
    fn get_weight(&self) -> f32 {
        match (self.kind, self.is_current) {
            ("", false) => 1.0,
            ("", true) => 1.5,
            _ => CHOICE_WEIGHT,
        }
    }

    fn describe(&self) -> String {
        let names = text::format_list(self.choices.names());
        let choice = if names.is_empty() { format!("choose a {}", self.kind) } else { names };
        format!("Level {}: {choice}.", self.choices.level)
    }
}

fn list_nodes(view: &CharacterView<'_>, current_level: Level) -> Vec<Node> {
    let last_level = current_level.max(Level::new(VISIBLE_LEVEL_COUNT).min(view.class_rules.max_level()));
    let build_node = |level: Level| {
        let required = view.class_rules.curriculum.get_required_choices(level, &view.state.choices);
        let kind = match (required.needs_field, required.needs_study) {
            (_, true) => "study",
            (true, false) => "field",
            (false, false) => "",
        };
        Node { choices: view.state.choices.get_level(level), kind, is_current: level == current_level }
    };
    Level::new((last_level.get() - VISIBLE_LEVEL_COUNT).max(0)).iter_up_to(last_level).map(build_node).collect()
}

/// Shows nine levels, with `current_level` marked.
pub fn show_level_strip(ui: &mut Ui, view: &CharacterView<'_>, current_level: Level) {
    const Y: f32 = 13.0;
    let nodes = list_nodes(view, current_level);
    let description = text::join(nodes.iter().filter(|node| !node.kind.is_empty()).map(Node::describe), "\n");
    let strip = Canvas::new_graphic(ui, vec2(ui.available_width(), 40.0), &description, false);
    let (colours, unit_width) = (strip.colours, strip.width() / nodes.iter().map(Node::get_weight).sum::<f32>());
    let mut left = 0.0;
    let mut centres = Vec::new();
    for node in &nodes {
        centres.push(left + unit_width * node.get_weight() / 2.0);
        left += unit_width * node.get_weight();
    }
    for (pair, node) in centres.windows(2).zip(&nodes) {
        let colour = if node.choices.level < current_level { colours.success } else { colours.divider };
        strip.draw_line((pair[0], Y), (pair[1], Y), 2.0, colour);
    }
    for (node, x) in nodes.iter().zip(centres) {
        let (level, has_choice) = (node.choices.level, !node.kind.is_empty());
        let (fill, ring, colour) = match level.cmp(&current_level) {
            std::cmp::Ordering::Less => (colours.success, Stroke::NONE, colours.card),
            std::cmp::Ordering::Equal => (colours.accent, Stroke::NONE, colours.on_accent),
            _ if has_choice => (colours.card, Stroke::new(1.5, colours.accent), colours.text),
            std::cmp::Ordering::Greater => (colours.card, Stroke::new(1.0, colours.border), colours.muted_text),
        };
        let has_number = has_choice || node.is_current || unit_width >= 16.0;
        let radius = match (has_choice, has_number) {
            (true, _) => (unit_width * 0.85).min(11.5),
            (_, true) => 7.5,
            _ => 3.0,
        };
        strip.painter.circle(strip.to_screen(x, Y), radius, fill, ring);
        if has_number {
            let font = theme::bold_font(if has_choice { theme::SMALL } else { theme::BADGE });
            strip.draw_text_centred(x, Y, 30.0, &level.to_string(), font, colour);
        }
        // The chosen name replaces the kind where it fits.
        let font = theme::regular_font(theme::CAPTION);
        let max_width = (unit_width * (CHOICE_WEIGHT + 0.9)).min(2.0 * x.min(strip.width() - x) + 20.0);
        let name = node.choices.names().last().filter(|name| {
            strip.painter.layout_no_wrap((*name).to_owned(), font.clone(), Color32::PLACEHOLDER).size().x <= max_width
        });
        strip.draw_text_centred(x, 33.0, 100.0, name.unwrap_or(node.kind), font, colours.muted_text);
    }
    widgets::show_tooltip(&strip.response, |ui| drop(ui.label(description)));
}
