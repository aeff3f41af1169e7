//! The level track: a row of levels with the choices that are made, due and upcoming.

use egui::{Role, ScrollArea, Stroke, Ui, vec2};

use crate::app::theme;
use crate::app::widgets::{self, Canvas, show_tooltip};
use crate::base::{Level, text};
use crate::character::CharacterView;
use crate::rules::{LevelChoices, RequiredChoices};

const CHOICE_NODE_WIDTH: f32 = 92.0;
const HEIGHT: f32 = 62.0;

/// Draws the two lines below a node. Unless `is_at_end`, they may overflow into adjacent levels that have no choice.
fn draw_choice_labels(node: &Canvas, [title, subtitle]: &[String; 2], is_at_end: bool) {
    let width = if is_at_end { CHOICE_NODE_WIDTH } else { CHOICE_NODE_WIDTH + 14.0 };
    let centre_x = CHOICE_NODE_WIDTH / 2.0;
    node.draw_text_centred(centre_x, 39.0, width, title, theme::bold_font(theme::SMALL), node.colours.text);
    node.draw_text_centred(centre_x, 54.0, width, subtitle, theme::regular_font(theme::SMALL), node.colours.muted_text);
}

/// Returns the title and subtitle of a level that has a choice.
fn format_choice_labels(required: RequiredChoices, level_choices: &LevelChoices, current_level: Level) -> [String; 2] {
    let names: Vec<&str> = level_choices.names().collect();
    let is_due = level_choices.level == current_level.next();
    match (level_choices.level <= current_level, names.as_slice()) {
        (true, [field, study]) => [(*field).to_owned(), (*study).to_owned()],
        (true, _) => [names.concat(), if level_choices.field.is_some() { "field" } else { "study" }.to_owned()],
        (false, []) => [required.label().to_owned(), if is_due { "due next" } else { "not planned" }.to_owned()],
        (false, _) => [required.label().to_owned(), format!("plan: {}", names.join(", "))],
    }
}

/// Shows the level track. Returns the clicked level: either an attained level, or a future level that has a choice.
pub fn show_level_track(ui: &mut Ui, view: &CharacterView<'_>) -> Option<Level> {
    let (current_level, cap, curriculum) =
        (view.state.level, view.class_rules.max_level().max(view.state.level), &view.class_rules.curriculum);
    let choices = view.forecaster().merge_plan(&view.character.plan);
    let levels: Vec<_> = Level::NONE
        .iter_up_to(cap)
        .map(|level| (curriculum.get_required_choices(level, &choices), choices.get_level(level)))
        .collect();
    // Levels within the forecast horizon fill the width, and the rest scroll.
    let forecast_levels = || {
        levels
            .iter()
            .filter(|(_, level_choices)| level_choices.level <= super::forecast::compute_horizon(current_level))
    };
    let choice_node_count = forecast_levels()
        .filter(|(required_choices, level_choices)| required_choices.has_any() || !level_choices.is_empty())
        .count();
    let plain_node_width = ((ui.available_width() - choice_node_count as f32 * CHOICE_NODE_WIDTH)
        / (forecast_levels().count() - choice_node_count).max(1) as f32)
        .max(22.0);
    let is_newly_shown = widgets::detect_change(ui, "track", (view.character.id, current_level.get()));
    let mut clicked_level = None;
    widgets::show_focus_group(ui, "Levels", |ui| {
        ScrollArea::horizontal().id_salt("track").show(ui, |ui| {
            ui.horizontal(|ui| {
                ui.spacing_mut().item_spacing.x = 0.0;
                for (required_choices, level_choices) in &levels {
                    let (level, has_choice) =
                        (level_choices.level, required_choices.has_any() || !level_choices.is_empty());
                    let (is_attained, is_due) = (level <= current_level, level == current_level.next() && has_choice);
                    let lines = format_choice_labels(*required_choices, level_choices, current_level);
                    let label = if has_choice {
                        format!("Level {level}: {}", lines.join(", "))
                    } else {
                        format!("Level {level}")
                    };
                    let size = vec2(if has_choice { CHOICE_NODE_WIDTH } else { plain_node_width }, HEIGHT);
                    let node = if is_attained || has_choice {
                        Canvas::new_button(ui, size, Role::Button, &label, false)
                    } else {
                        Canvas::new_graphic(ui, size, &label, false)
                    };
                    let (colours, centre_x) = (node.colours, size.x / 2.0);
                    node.draw_highlight(false, colours.selection);
                    for (start_x, end_x, is_passed, has_segment) in [
                        (0.0, centre_x, is_attained, level > Level::FIRST),
                        (centre_x, size.x, level < current_level, level < cap),
                    ] {
                        if has_segment {
                            node.draw_line(
                                (start_x, 16.0),
                                (end_x, 16.0),
                                3.0,
                                if is_passed { colours.success } else { colours.divider },
                            );
                        }
                    }
                    let (fill, ring, colour) = match (is_attained, is_due, has_choice) {
                        (true, ..) => (colours.success, Stroke::NONE, colours.card),
                        (_, true, _) => (colours.accent, Stroke::NONE, colours.on_accent),
                        (.., true) => (colours.card, Stroke::new(2.0, colours.accent), colours.text),
                        _ => (colours.card, Stroke::new(1.0, colours.border), colours.text),
                    };
                    node.painter.circle(
                        node.to_screen(centre_x, 16.0),
                        if has_choice { 12.5 } else { 9.0 },
                        fill,
                        ring,
                    );
                    node.draw_text_centred(
                        centre_x,
                        16.0,
                        30.0,
                        &level.to_string(),
                        theme::bold_font(if has_choice { theme::SMALL } else { theme::CAPTION }),
                        colour,
                    );
                    if has_choice {
                        draw_choice_labels(&node, &lines, level == Level::FIRST || level == cap);
                    }
                    if is_attained || has_choice {
                        let help = if is_attained {
                            "Click to see or correct its choices and rolls."
                        } else {
                            "Click to plan this level."
                        };
                        show_tooltip(&node.response, |ui| drop(ui.label(text::join([label.as_str(), help], ". "))));
                    }
                    if is_newly_shown && level == current_level {
                        node.response.scroll_to_me(Some(egui::Align::Center));
                    }
                    if node.response.clicked() {
                        clicked_level = Some(level);
                    }
                }
            });
            widgets::scroll_to_focus(ui);
        })
    });
    clicked_level
}
