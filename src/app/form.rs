//! Modal forms. On each frame a form returns the action that submitting it would send, or a validation error.

use egui::{Align2, Context, Frame, Key, Margin, Modal, Modifiers, Rect};

pub use super::action::Form;
use super::action::ViewContext;
use super::theme::get_palette;
use super::widgets;

/// The minimum margin between a form and the window's edge.
const WINDOW_MARGIN: f32 = 16.0;

/// How a form was closed.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum FormOutcome {
    Submitted { button_index: usize },
    Dismissed,
}

/// Shows `form`, and returns the outcome, or `None` while it stays open.
pub fn show(context: &Context, form: &mut dyn Form, cx: &mut ViewContext<'_>) -> Option<FormOutcome> {
    let (title, window_size) = (form.title(), context.content_rect().size());
    let colours = get_palette(context.theme());
    let frame = Frame::window(&context.global_style()).fill(colours.background).inner_margin(Margin::same(18));
    let (id, was_popup_open) = (form.id(), egui::Popup::is_any_open(context));
    // Anchored at the top, so that the controls do not move when the form grows. Only a form too tall to fit moves up.
    let height = context.memory(|memory| memory.area_rect(id)).map_or(0.0, |area| area.height());
    let top = (window_size.y * 0.18).min(window_size.y - height - WINDOW_MARGIN).max(WINDOW_MARGIN);
    let area = Modal::default_area(id).anchor(Align2::CENTER_TOP, egui::vec2(0.0, top));
    let modal_response = Modal::new(id).area(area).frame(frame).show(context, |ui| {
        widgets::take_field_error(context).ok();
        let is_submit_key_pressed = widgets::take_submit_key(ui);
        ui.set_width(form.width().min(window_size.x - 60.0));
        ui.set_max_height(window_size.y - 60.0);
        if let Some(dialog) = ui.stack().iter().find(|frame_info| frame_info.kind() == Some(egui::UiKind::Modal)) {
            context.accesskit_node_builder(dialog.unique_id, |node| node.set_label(title.as_str()));
        }
        widgets::show_heading(ui, &title);
        if !form.is_prompt() {
            widgets::focus_first(ui);
        }
        let size = egui::vec2(ui.available_width(), (window_size.y - 160.0).min(680.0));
        let previous_focus = ui.memory(|memory| memory.focused());
        let body =
            ui.scope_builder(widgets::draft_scope().max_rect(Rect::from_min_size(ui.cursor().min, size)), |ui| {
                if form.has_scroll_area() {
                    ui.set_height(size.y);
                    form.ui(ui, cx)
                } else {
                    widgets::show_bounded_scroll_area(ui, "form", size.y, |ui| form.ui(ui, cx))
                }
            });
        let result = widgets::take_field_error(context).and(body.inner);
        ui.add_space(6.0);

        let (mut pressed_index, mut is_dismissed) = (None, false);
        widgets::show_split_row(
            ui,
            |ui| {
                for (index, label) in form.button_labels().into_iter().enumerate() {
                    let button = if index == 0 {
                        widgets::show_primary_button(ui, label, result.is_ok())
                    } else {
                        ui.add_enabled(result.is_ok(), egui::Button::new(label))
                    };
                    if index == 0 && form.is_prompt() && form.has_default_button() {
                        widgets::set_initial_focus(&button);
                    }
                    if button.clicked() {
                        pressed_index = Some(index);
                    }
                }
                let dismiss_button = ui.button(form.dismiss_label());
                if !form.has_default_button() {
                    widgets::set_initial_focus(&dismiss_button);
                }
                is_dismissed = dismiss_button.clicked();
            },
            |ui| {
                if let Err(error) = &result {
                    widgets::show_error(ui, error);
                }
            },
        );
        // A text field surrenders focus on Enter, whereas a button or a list retains it.
        let focused_response = ui.memory(|memory| memory.focused()).and_then(|id| context.read_response(id));
        let is_enter_unhandled = focused_response.is_none_or(|control| !control.sense.interactive()) && !was_popup_open;
        let is_submitted = is_submit_key_pressed
            || is_enter_unhandled && ui.input_mut(|input| input.consume_key(Modifiers::NONE, Key::Enter));
        if is_submitted && form.has_default_button() {
            is_dismissed |= form.button_labels().is_empty();
            pressed_index = pressed_index.or(Some(0));
            // The form is invalid, so restore focus to the field in which Enter was pressed.
            if let Some(field) = previous_focus
                && result.is_err()
            {
                ui.memory_mut(|memory| memory.request_focus(field));
            }
        }
        is_dismissed |= !was_popup_open && ui.input_mut(|input| input.consume_key(Modifiers::NONE, Key::Escape));
        match pressed_index.zip(result.ok()).filter(|_| !is_dismissed) {
            Some((button_index, action)) => {
                cx.send(form.handle_submit(button_index, action));
                Some(FormOutcome::Submitted { button_index })
            }
            None => is_dismissed.then_some(FormOutcome::Dismissed),
        }
    });
    modal_response.inner
}
