//! Small widgets for selection screens: option cards, pills and ruled rows.

use egui::{Align, Button, Layout, Rect, Response, RichText, Role, Stroke, Ui, UiBuilder, vec2};

use super::Canvas;
use crate::app::theme::{self, colours};

/// Shows a selectable option card with a short `description`. Returns whether it was clicked.
pub fn show_option_card(ui: &mut Ui, title: &str, description: &str, is_selected: bool) -> bool {
    let card = Canvas::new_button(ui, vec2(ui.available_width(), 68.0), Role::RadioButton, title, is_selected);
    card.draw_card_frame(is_selected);
    let width = card.width() - 22.0;
    card.draw_text(12.0, 17.0, width, title, theme::bold_font(theme::BODY), card.colours.text);
    card.draw_wrapped_lines(
        2,
        (12.0, 28.0),
        width,
        description,
        theme::regular_font(theme::SMALL),
        card.colours.muted_text,
    );
    if !description.is_empty() {
        super::show_tooltip(&card.response, |ui| drop(ui.label(description)));
    }
    card.response.clicked()
}

/// Shows a small rounded button that displays a state, such as "worn". `name` is its accessible name.
pub fn show_pill(ui: &mut Ui, text: &str, name: &str, is_active: bool) -> Response {
    let colours = colours(ui);
    let (fill, colour) = if is_active {
        (colours.card.lerp_to_gamma(colours.success, 0.14), colours.success)
    } else {
        (colours.track, colours.muted_text)
    };
    let response = ui.scope(|ui| {
        ui.spacing_mut().button_padding = vec2(9.0, 2.0);
        ui.spacing_mut().interact_size.y = 20.0;
        let text = RichText::new(text).font(theme::bold_font(theme::SMALL)).color(colour);
        ui.add(Button::new(text).fill(fill).stroke(Stroke::NONE).corner_radius(10))
    });
    let is_enabled = ui.is_enabled();
    response.inner.widget_info(|| egui::WidgetInfo::labeled(Role::Button, is_enabled, name));
    response.inner
}

/// Shows a list row with a hairline above it. Its content is laid out right to left.
pub fn show_ruled_row(ui: &mut Ui, height: f32, body: impl FnOnce(&mut Ui)) -> Rect {
    let rect = Rect::from_min_size(ui.cursor().min, vec2(ui.available_width(), height));
    ui.painter().hline(rect.x_range(), rect.top() + 0.5, Stroke::new(1.0, colours(ui).divider));
    body(&mut ui.new_child(UiBuilder::new().max_rect(rect).layout(Layout::right_to_left(Align::Center))));
    ui.advance_cursor_after_rect(rect);
    rect
}
