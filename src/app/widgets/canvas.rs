//! A custom-painted control with an accessible name, in coordinates relative to its top left corner.

use egui::text::TextWrapping;
use egui::{
    Align, Color32, FontId, Painter, Pos2, Rect, Response, Role, Sense, Stroke, StrokeKind, Ui, Vec2, WidgetInfo, vec2,
};

use crate::app::theme::{self, Palette, colours};

pub struct Canvas {
    pub response: Response,
    pub painter: Painter,
    pub colours: &'static Palette,
    /// Text layout is skipped for a canvas that is scrolled out of view.
    is_visible: bool,
}

impl Canvas {
    fn new(ui: &mut Ui, size: Vec2, sense: Sense) -> Self {
        let (rect, response) = ui.allocate_exact_size(size.max(Vec2::ZERO), sense);
        Self { response, painter: ui.painter().clone(), colours: colours(ui), is_visible: ui.is_rect_visible(rect) }
    }

    pub fn new_button(ui: &mut Ui, size: Vec2, role: Role, label: &str, is_selected: bool) -> Self {
        let canvas = Self::new(ui, size, Sense::click());
        let is_enabled = ui.is_enabled();
        if is_selected && role != Role::CheckBox {
            super::mark_selected(&canvas.response);
        }
        if role == Role::Tab {
            ui.ctx().accesskit_node_builder(canvas.response.id, |node| node.set_selected(is_selected));
        }
        canvas.response.widget_info(|| {
            if matches!(role, Role::Button | Role::Tab | Role::Image) {
                WidgetInfo::labeled(role, is_enabled, label)
            } else {
                WidgetInfo::selected(role, is_enabled, is_selected, label)
            }
        });
        canvas
    }

    /// Creates a button outside the tab order, for an action that has another keyboard equivalent.
    pub fn new_unfocusable_button(ui: &mut Ui, size: Vec2, label: &str) -> Self {
        let canvas = Self::new(ui, size, Sense::CLICK);
        canvas.response.widget_info(|| WidgetInfo::labeled(Role::Button, true, label));
        canvas
    }

    /// Creates a non-interactive graphic, with `description` as its alternative text. If `is_focusable`, the keyboard
    /// can reach its tooltip. A screen reader can reach every graphic.
    pub fn new_graphic(ui: &mut Ui, size: Vec2, description: &str, is_focusable: bool) -> Self {
        let is_focusable = is_focusable || super::is_screen_reader_active(ui.ctx()) && !description.is_empty();
        let canvas = Self::new(ui, size, if is_focusable { Sense::focusable_noninteractive() } else { Sense::hover() });
        canvas.response.widget_info(|| WidgetInfo::labeled(Role::Image, true, description));
        canvas
    }

    /// Creates a graphic that adds nothing to the adjacent text, so it has no accessibility node.
    pub fn new_decoration(ui: &mut Ui, size: Vec2) -> Self {
        Self::new(ui, size, Sense::hover())
    }

    pub fn width(&self) -> f32 {
        self.response.rect.width()
    }

    pub fn to_screen(&self, x: f32, y: f32) -> Pos2 {
        self.response.rect.min + vec2(x, y)
    }

    /// Fills the background with `fill` if `is_selected`, or tints it on hover.
    pub fn draw_highlight(&self, is_selected: bool, fill: Color32) {
        if is_selected || self.response.hovered() && self.response.sense.senses_click() {
            self.painter.rect_filled(
                self.response.rect,
                6.0,
                if is_selected { fill } else { self.colours.track.gamma_multiply(0.6) },
            );
        }
    }

    /// Draws the canvas as a card.
    pub fn draw_card_frame(&self, is_selected: bool) {
        let is_hovered = self.response.hovered() && self.response.sense.senses_click();
        let stroke = if is_selected {
            Stroke::new(2.0, self.colours.accent)
        } else {
            Stroke::new(1.0, if is_hovered { self.colours.muted_text } else { self.colours.divider })
        };
        self.painter.rect(self.response.rect, 8.0, self.colours.card, stroke, StrokeKind::Inside);
    }

    pub fn fill_rect(&self, x: f32, y: f32, size: Vec2, radius: f32, colour: Color32) {
        self.painter.rect_filled(Rect::from_min_size(self.to_screen(x, y), size), radius, colour);
    }

    pub fn draw_line(&self, from: (f32, f32), to: (f32, f32), width: f32, colour: Color32) {
        self.painter
            .line_segment([self.to_screen(from.0, from.1), self.to_screen(to.0, to.1)], Stroke::new(width, colour));
    }

    fn draw_galley(
        &self,
        position: Pos2,
        align: Align,
        wrap: TextWrapping,
        text: &str,
        font: FontId,
        colour: Color32,
    ) -> f32 {
        if !self.is_visible {
            return 0.0;
        }
        let (is_single_line, truncated) =
            (wrap.max_rows == 1, text.get(..text.floor_char_boundary(600)).unwrap_or_default());
        let mut job = theme::layout_text(&truncated.replace(char::is_control, " "), font, colour);
        job.wrap = wrap;
        let galley = self.painter.layout_job(job);
        let size = galley.size();
        self.painter.galley(
            position - vec2(size.x * align.to_factor(), if is_single_line { size.y / 2.0 } else { 0.0 }),
            galley,
            colour,
        );
        size.x
    }

    /// Draws one line, centred vertically on `y` and truncated to `width`. Returns its width.
    pub fn draw_text(&self, x: f32, y: f32, width: f32, text: &str, font: FontId, colour: Color32) -> f32 {
        self.draw_galley(self.to_screen(x, y), Align::Min, TextWrapping::truncate_at_width(width), text, font, colour)
    }

    pub fn draw_text_centred(&self, x: f32, y: f32, width: f32, text: &str, font: FontId, colour: Color32) -> f32 {
        self.draw_galley(
            self.to_screen(x, y),
            Align::Center,
            TextWrapping::truncate_at_width(width),
            text,
            font,
            colour,
        )
    }

    pub fn draw_text_right(&self, x: f32, y: f32, text: &str, font: FontId, colour: Color32) -> f32 {
        self.draw_galley(self.to_screen(x, y), Align::Max, TextWrapping::truncate_at_width(x), text, font, colour)
    }

    /// Draws up to three wrapped lines, starting at `top`.
    pub fn draw_wrapped_text(&self, x: f32, top: f32, width: f32, text: &str, font: FontId, colour: Color32) {
        self.draw_wrapped_lines(3, (x, top), width, text, font, colour);
    }

    /// Draws up to `max_lines` wrapped lines, starting at `top_left`.
    pub fn draw_wrapped_lines(
        &self,
        max_lines: usize,
        top_left: (f32, f32),
        width: f32,
        text: &str,
        font: FontId,
        colour: Color32,
    ) {
        let wrap = TextWrapping { max_rows: max_lines, ..TextWrapping::wrap_at_width(width) };
        self.draw_galley(self.to_screen(top_left.0, top_left.1), Align::Min, wrap, text, font, colour);
    }

    pub fn draw_image(&self, texture: &egui::TextureHandle, area: Rect) {
        self.painter.image(texture.id(), area, Rect::from_min_size(Pos2::ZERO, Vec2::ONE), Color32::WHITE);
    }

    pub fn draw_radio(&self, x: f32, y: f32, is_selected: bool) {
        let stroke =
            if is_selected { Stroke::new(4.0, self.colours.accent) } else { Stroke::new(1.0, self.colours.muted_text) };
        self.painter.circle(self.to_screen(x, y), if is_selected { 3.5 } else { 6.5 }, self.colours.card, stroke);
    }
}
