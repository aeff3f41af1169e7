//! The layout shared by all tasks: a step list and the character at the sides, and a fixed footer of buttons.

use egui::{Align, Layout, Rect, Role, Stroke, Ui, vec2};
use serde::{Deserialize, Serialize};

use crate::app::action::{Action, ViewContext};
use crate::app::components::CharacterPanel;
use crate::app::prompt_dialog::PromptDialog;
use crate::app::theme::{self, colours};
use crate::app::widgets::{self, Canvas};
use crate::base::{Result, text};

const FOOTER_HEIGHT: f32 = 56.0;
/// In a narrower window, the character is a small card above the step list instead of a column.
const MIN_WIDTH_FOR_PANEL_COLUMN: f32 = 1200.0;
/// Wide enough for the longest label, so that the button never moves under a pointer that is over the adjacent button.
const PRIMARY_BUTTON_WIDTH: f32 = 190.0;

/// A step's name, and a summary of the choices made in it.
pub type StepLabel = (String, String);

/// The footer state that a step requests.
pub struct Footer {
    pub validation: Result<()>,
    /// Whether dice remain to be rolled, which makes rolling the primary action.
    pub has_pending_rolls: bool,
    /// Whether the step offers "Choose for me".
    pub can_auto_choose: bool,
    /// Whether all choices are made, so that all remaining dice can be rolled at once.
    pub can_roll_everything: bool,
}

impl Footer {
    pub fn new(validation: Result<()>) -> Self {
        Self { validation, has_pending_rolls: false, can_auto_choose: false, can_roll_everything: false }
    }
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum FooterAction {
    AutoChoose,
    RollStep,
    RollEverything,
    Finish,
}

/// Shows a step's title and description.
pub fn show_step_header(ui: &mut Ui, title: &str, description: &str) {
    widgets::show_title(ui, title);
    widgets::show_muted(ui, description);
    ui.add_space(6.0);
}

/// Lowercases a step's name for use mid-sentence, unless it starts with an abbreviation.
fn lowercase_step_name(name: &str) -> String {
    if name.chars().nth(1).is_some_and(char::is_uppercase) { name.to_owned() } else { name.to_lowercase() }
}

/// Draws a step's name in the step list, centred on `y`.
fn draw_step_name(row: &Canvas, y: f32, name: &str, is_current: bool) {
    let galley = widgets::layout_name(&row.painter, name, is_current, row.width() - 41.0);
    row.painter.galley(row.to_screen(39.0, y - galley.size().y / 2.0), galley, row.colours.text);
}

/// The index of the current step, and of the furthest step visited.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct StepCursor {
    #[serde(rename = "step")]
    step: usize,
    #[serde(rename = "furthest")]
    furthest: usize,
}

impl StepCursor {
    pub fn step(self) -> usize {
        self.step
    }

    #[must_use]
    pub fn with_step(self, step: usize) -> Self {
        Self { step, furthest: self.furthest.max(step) }
    }

    /// Returns the cursor clamped to `step_count` steps.
    #[must_use]
    pub fn clamp_to(self, step_count: usize) -> Self {
        let last_index = step_count.saturating_sub(1);
        Self { step: self.step.min(last_index), furthest: self.furthest.min(last_index) }
    }
}

pub struct StepLayout<'a> {
    pub steps: &'a [StepLabel],
    pub cursor: &'a mut StepCursor,
    /// The index of the first step with an unmade choice, if any. Later steps cannot be selected in the list.
    pub first_incomplete_step: Option<usize>,
    /// The label of the last step's primary button.
    pub finish_label: &'a str,
    /// The task's character, if it can be shown.
    pub panel: Option<CharacterPanel<'a>>,
}

impl StepLayout<'_> {
    /// Returns the widths of the step list and of the character's column. Each is 0 if it is absent.
    fn compute_side_widths(&self, window_width: f32) -> (f32, f32) {
        if self.steps.len() < 2 {
            (0.0, 0.0)
        } else if window_width < MIN_WIDTH_FOR_PANEL_COLUMN {
            (204.0, 0.0)
        } else {
            let panel_width = egui::remap_clamp(window_width, 1280.0..=1920.0, 300.0..=440.0).floor();
            (if window_width < 1500.0 { 188.0 } else { 216.0 }, panel_width)
        }
    }

    /// Draws the regions in tab order: the step, the footer, the step list, then the character.
    pub fn show(
        self,
        ui: &mut Ui,
        cx: &mut ViewContext<'_>,
        body: impl FnOnce(&mut Ui, &mut ViewContext<'_>) -> Footer,
    ) -> Option<FooterAction> {
        let (full_rect, is_submit_key_pressed) = (ui.available_rect_before_wrap(), widgets::take_submit_key(ui));
        let (upper_rect, footer_rect) = full_rect.split_top_bottom_at_y(full_rect.bottom() - FOOTER_HEIGHT);
        let (side_width, panel_width) = self.compute_side_widths(full_rect.width());
        let (side_rect, main_rect) = upper_rect.split_left_right_at_x(upper_rect.left() + side_width);
        let content_rect = widgets::clamp_to_readable_width(main_rect);
        let (step_rect, panel_rect) = content_rect.split_left_right_at_x(content_rect.right() - panel_width);
        let (colours, painter) = (colours(ui), ui.painter().clone());
        painter.rect_filled(full_rect, 0.0, colours.chrome);
        painter.rect_filled(main_rect, 0.0, colours.background);
        painter.hline(footer_rect.x_range(), footer_rect.top(), Stroke::new(1.0, colours.divider));
        painter.vline(main_rect.left(), main_rect.y_range(), Stroke::new(1.0, colours.divider));

        let mut region = |name: (&str, usize), rect: Rect, margin: egui::Vec2, layout: Layout| {
            let mut region =
                ui.new_child(widgets::draft_scope().id_salt(name).max_rect(rect.shrink2(margin)).layout(layout));
            region.shrink_clip_rect(rect);
            region
        };
        widgets::take_field_error(painter.ctx()).ok();
        let margin = if full_rect.width() < 1500.0 { vec2(16.0, 12.0) } else { vec2(26.0, 18.0) };
        let mut step = region(("step", self.cursor.step), step_rect, margin, Layout::top_down(Align::Min));
        let name = self
            .steps
            .get(self.cursor.step)
            .map(|(name, _)| format!("Step {} of {}: {name}", self.cursor.step + 1, self.steps.len()));
        widgets::mark_as_group(&step);
        widgets::begin_screen(&step, name.unwrap_or_default());
        widgets::focus_first_if(&step, widgets::is_keyboard_active(step.ctx()));
        let mut footer = body(&mut step, cx);
        if let Err(error) = widgets::take_field_error(painter.ctx()) {
            (footer.validation, footer.has_pending_rolls) = (Err(error), false);
        }
        let (footer_action, next_step) = self.show_footer(
            &mut region(("foot", 0), footer_rect, vec2(20.0, 11.0), Layout::right_to_left(Align::Center)),
            cx,
            &footer,
            is_submit_key_pressed,
        );
        let mut clicked_step = None;
        if side_width > 0.0 {
            let mut side = region(("steps", 0), side_rect, vec2(8.0, 10.0), Layout::top_down(Align::Min));
            widgets::begin_region(&side);
            if let Some(panel) = self.panel.as_ref().filter(|_| panel_width == 0.0) {
                panel.show_compact(&mut side);
            }
            clicked_step = self.show_step_list(&mut side);
        }
        if let Some(panel) = self.panel.as_ref().filter(|_| panel_width > 0.0) {
            // The step's right margin is also the panel's left margin.
            let rect = panel_rect.with_min_x(panel_rect.left() - margin.x - 4.0);
            let mut column = region(("character", 0), rect, margin, Layout::top_down(Align::Min));
            widgets::begin_region(&column);
            panel.show(&mut column);
        }
        if let Some(step) = next_step.or(clicked_step) {
            *self.cursor = self.cursor.with_step(step);

            painter.ctx().request_repaint();
        }
        footer_action
    }

    fn show_footer(
        &self,
        ui: &mut Ui,
        cx: &mut ViewContext<'_>,
        footer: &Footer,
        is_submit_key_pressed: bool,
    ) -> (Option<FooterAction>, Option<usize>) {
        widgets::begin_region(ui);
        ui.spacing_mut().button_padding = vec2(16.0, 8.0);
        let next_label =
            self.steps.get(self.cursor.step + 1).map(|(name, _)| format!("Next: {}", lowercase_step_name(name)));
        let label =
            if footer.has_pending_rolls { "Roll all" } else { next_label.as_deref().unwrap_or(self.finish_label) };
        let is_enabled = footer.has_pending_rolls || footer.validation.is_ok();
        let button = widgets::show_wide_primary_button(ui, label, is_enabled, PRIMARY_BUTTON_WIDTH);
        let is_primary_pressed = button.on_hover_text("Ctrl+Enter").clicked() || is_enabled && is_submit_key_pressed;
        let (mut footer_action, mut next_step) = (None, None);
        match (is_primary_pressed, footer.has_pending_rolls, &next_label) {
            (false, ..) => {}
            (_, true, _) => footer_action = Some(FooterAction::RollStep),
            (.., Some(_)) => next_step = Some(self.cursor.step + 1),
            (.., None) => footer_action = Some(FooterAction::Finish),
        }
        if footer.can_roll_everything && !footer.has_pending_rolls {
            let button = ui.add_enabled(footer.validation.is_ok(), egui::Button::new("Roll everything"));
            if button.on_hover_text("Rolls every die that is left, and goes on to the result.").clicked() {
                footer_action = Some(FooterAction::RollEverything);
            }
        }
        if footer.can_auto_choose && ui.button("Choose for me").clicked() {
            footer_action = Some(FooterAction::AutoChoose);
        }
        ui.with_layout(Layout::left_to_right(Align::Center), |ui| {
            if self.steps.len() > 1 && ui.add_enabled(self.cursor.step > 0, egui::Button::new("Back")).clicked() {
                next_step = Some(self.cursor.step - 1);
            }
            if ui.button("Cancel").clicked() {
                let dialog = PromptDialog::new(
                    "Discard unfinished work?",
                    "Its choices and rolls will be lost. Nothing else changes.".to_owned(),
                );
                cx.open_form(dialog.with_dismiss_label("Keep going").with_action("Discard", Action::EndTask));
            }
            if let Err(error) = &footer.validation
                && !footer.has_pending_rolls
            {
                widgets::show_error(ui, error);
            }
        });
        if footer_action.is_some() {
            cx.send(Action::NO_OP);
        }
        (footer_action, next_step)
    }

    fn show_step_list(&self, ui: &mut Ui) -> Option<usize> {
        let (mut clicked_step, furthest) =
            (None, self.cursor.furthest.min(self.first_incomplete_step.unwrap_or(usize::MAX)));
        // Rows lose their summaries and shrink before the list has to scroll.
        let row_height = (ui.available_height() / self.steps.len() as f32).clamp(28.0, 44.0).floor();
        let y = row_height / 2.0;
        widgets::show_focus_group(ui, "Steps", |ui| {
            widgets::show_scroll_area(ui, "list", |ui| {
                ui.spacing_mut().item_spacing.y = 0.0;
                for (index, (name, summary)) in self.steps.iter().enumerate() {
                    let is_current = index == self.cursor.step;
                    let (is_reachable, is_done) = (index <= furthest && !is_current, index < furthest && !is_current);
                    let (size, label) = (
                        vec2(ui.available_width(), row_height),
                        text::join_with_dots([format!("Step {}: {name}", index + 1), summary.clone()]),
                    );
                    let row = if is_reachable {
                        Canvas::new_button(ui, size, Role::Button, &label, false)
                    } else {
                        Canvas::new_graphic(ui, size, &label, false)
                    };
                    let colours = row.colours;
                    row.draw_highlight(is_current, colours.card);
                    let (fill, ring, colour) = match (is_done, is_current) {
                        (true, _) => (colours.success, Stroke::NONE, colours.card),
                        (_, true) => (colours.accent, Stroke::NONE, colours.on_accent),
                        _ => (colours.chrome, Stroke::new(1.0, colours.border), colours.muted_text),
                    };
                    row.painter.circle(row.to_screen(19.0, y), 11.0, fill, ring);
                    row.draw_text_centred(
                        19.0,
                        y,
                        22.0,
                        &if is_done { "✓".to_owned() } else { (index + 1).to_string() },
                        theme::bold_font(theme::EXTRA_SMALL),
                        colour,
                    );
                    let summary = if is_done && row_height >= 38.0 { summary.as_str() } else { "" };
                    draw_step_name(&row, if summary.is_empty() { y } else { y - 7.0 }, name, is_current);
                    row.draw_text(
                        39.0,
                        y + 9.0,
                        size.x - 41.0,
                        summary,
                        theme::regular_font(theme::SMALL),
                        colours.muted_text,
                    );
                    if is_current {
                        widgets::scroll_into_view(ui, row.response.rect, index);
                    }
                    if row.response.clicked() {
                        clicked_step = Some(index);
                    }
                }
            });
        });
        clicked_step
    }
}
