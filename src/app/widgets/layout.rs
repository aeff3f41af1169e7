//! Cards, columns, and scroll areas that follow keyboard focus.

use egui::{
    Align, CentralPanel, Context, Frame, Id, Key, Layout, Margin, Modifiers, Rect, Response, ScrollArea, Stroke,
    StrokeKind, Theme, Ui, UiBuilder, vec2,
};

use super::{show_heading, show_hint};
use crate::app::theme::{colours, get_palette};

const GAP: f32 = 12.0;
/// The minimum width that screens are laid out for, in points.
pub const MIN_LAYOUT_WIDTH: f32 = 900.0;

pub fn show_card<R>(ui: &mut Ui, body: impl FnOnce(&mut Ui) -> R) -> R {
    let frame = Frame::new()
        .fill(colours(ui).card)
        .stroke(Stroke::new(1.0, colours(ui).divider))
        .corner_radius(8)
        .inner_margin(Margin::same(14));
    let response = frame.show(ui, |ui| {
        super::mark_as_group(ui);
        ui.set_width(ui.available_width());
        body(ui)
    });
    response.inner
}

/// Shows a card with `title` as its heading and an optional `description` below it.
pub fn show_section<R>(ui: &mut Ui, title: &str, description: &str, body: impl FnOnce(&mut Ui) -> R) -> R {
    let response = ui.push_id(title, |ui| {
        show_card(ui, |ui| {
            show_heading(ui, title);
            if !description.is_empty() {
                show_hint(ui, description);
            }
            body(ui)
        })
    });
    ui.add_space(GAP - ui.spacing().item_spacing.y);
    response.inner
}

/// Returns `area` narrowed to a readable width around its centre, for very wide screens such as 4K.
pub fn clamp_to_readable_width(area: Rect) -> Rect {
    const MAX_WIDTH: f32 = 1700.0;
    area.shrink2(vec2(((area.width() - MAX_WIDTH) / 2.0).max(0.0).floor(), 0.0))
}

/// Shows columns of the given `widths`. Columns of width 0 share the remaining space.
pub fn show_columns(ui: &mut Ui, widths: &[f32], mut body: impl FnMut(&mut Ui, usize)) {
    let available_rect = ui.available_rect_before_wrap();
    let flexible_count = widths.iter().filter(|width| **width == 0.0).count().max(1) as f32;
    let flexible_width = ((available_rect.width() - widths.iter().sum::<f32>() - GAP * (widths.len() as f32 - 1.0))
        / flexible_count)
        .max(40.0);
    let (mut left, mut height) = (available_rect.left(), 0.0f32);
    for (index, width) in widths.iter().map(|width| if *width == 0.0 { flexible_width } else { *width }).enumerate() {
        let rect = Rect::from_x_y_ranges(left..=left + width, available_rect.y_range());
        let mut column = ui
            .new_child(UiBuilder::new().id_salt(("column", index)).max_rect(rect).layout(Layout::top_down(Align::Min)));
        body(&mut column, index);
        height = height.max(column.min_rect().height());
        left += width + GAP;
    }
    ui.advance_cursor_after_rect(Rect::from_min_size(available_rect.min, vec2(available_rect.width(), height)));
}

/// Shows two equal columns, stacked vertically if the window is narrow. `body` receives `true` for the first.
pub fn show_column_pair(ui: &mut Ui, mut body: impl FnMut(&mut Ui, bool)) {
    if ui.available_width() >= 740.0 {
        return show_columns(ui, &[0.0, 0.0], |ui, index| body(ui, index == 0));
    }
    body(ui, true);
    body(ui, false);
}

/// Shows `items` row by row, in as many equal columns of at least `min_width` as fit.
pub fn show_grid<T>(ui: &mut Ui, min_width: f32, items: &[T], mut body: impl FnMut(&mut Ui, &T)) {
    let column_count = (((ui.available_width() + GAP) / (min_width + GAP)) as usize).clamp(1, items.len().max(1));
    let grid_id = ui.next_auto_id();
    for (row_index, row) in items.chunks(column_count).enumerate() {
        ui.push_id(("grid", row_index), |ui| {
            show_columns(ui, &vec![0.0; column_count], |ui, index| {
                if let Some(item) = row.get(index) {
                    // The ID is independent of `column_count`, so that focus stays on an item when the window is resized.
                    let item_id = grid_id.with(row_index * column_count + index);
                    ui.scope_builder(UiBuilder::new().scope_id(item_id), |ui| body(ui, item));
                }
            });
        });
        ui.add_space(GAP - ui.spacing().item_spacing.y);
    }
}

/// Shows one row in which `right` is laid out from the right edge, and `left` takes the remaining width.
pub fn show_split_row(ui: &mut Ui, add_right_contents: impl FnOnce(&mut Ui), add_left_contents: impl FnOnce(&mut Ui)) {
    ui.horizontal(|ui| {
        ui.with_layout(Layout::right_to_left(Align::Center), |ui| {
            add_right_contents(ui);
            ui.with_layout(Layout::left_to_right(Align::Center), add_left_contents);
        });
    });
}

/// Returns `true` the first time that `ui` sees `value` under `name`, and whenever `value` changes.
pub fn detect_change(ui: &Ui, name: &str, value: impl std::hash::Hash + std::fmt::Debug) -> bool {
    let (value, memory_id) = (Id::unique(value), ui.scope_id().with(name));
    ui.data_mut(|data| data.get_temp_mut_or_default::<Option<Id>>(memory_id).replace(value)) != Some(value)
}

/// Returns the control in this layer that has just received focus, if any.
fn get_newly_focused(ui: &Ui) -> Option<Response> {
    let focused_id = ui.memory(|memory| memory.focused());
    let has_focus_changed = detect_change(ui, "focus", focused_id);
    // A button from the previous screen still has its old rect, which may overlap this area.
    let is_drawn = |id: &Id| ui.ctx().viewport(|viewport| viewport.this_pass.widgets.contains(*id));
    let control = focused_id.filter(|id| has_focus_changed && is_drawn(id)).and_then(|id| ui.ctx().read_response(id));
    control.filter(|response| response.layer_id == ui.layer_id())
}

/// Scrolls to a control that has just received focus.
pub fn scroll_to_focus(ui: &Ui) {
    if let Some(control) =
        get_newly_focused(ui).filter(|response| ui.min_rect().expand(2.0).contains_rect(response.rect))
    {
        // A control outside this area may overlap its hidden content, but is not clipped by it.
        if control.interact_rect != control.rect || ui.clip_rect().intersects(control.rect) {
            ui.scroll_to_rect(control.rect.expand(30.0), None);
        }
    }
}

/// Handles Page Up and Page Down for the scroll area that contains the focus, or for the one in a modal form.
fn handle_page_keys(ui: &Ui) {
    let (focused_widget, modal) = ui.memory(|memory| (memory.focused(), memory.top_modal_layer()));
    let focused_widget = focused_widget.and_then(|id| ui.ctx().read_response(id));
    let contains_focus = focused_widget
        .is_some_and(|response| response.layer_id == ui.layer_id() && ui.min_rect().contains_rect(response.rect));
    if !contains_focus && modal != Some(ui.layer_id()) {
        return;
    }
    for (key, direction) in [(Key::PageUp, 1.0), (Key::PageDown, -1.0)] {
        if ui.input_mut(|input| input.consume_key(Modifiers::NONE, key)) {
            ui.scroll_with_delta(vec2(0.0, direction * ui.clip_rect().height() * 0.85));
        }
    }
}

/// Scrolls `area` into view once, and again whenever `key` changes.
pub fn scroll_into_view(ui: &Ui, area: Rect, key: impl std::hash::Hash + std::fmt::Debug) {
    if detect_change(ui, "revealed", key) {
        ui.scroll_to_rect(area, None);
    }
}

pub fn show_scroll_area<R>(
    ui: &mut Ui,
    name: impl std::hash::Hash + std::fmt::Debug,
    body: impl FnOnce(&mut Ui) -> R,
) -> R {
    show_bounded_scroll_area(ui, name, f32::INFINITY, body)
}

/// Shows a scroll area that grows with its content up to `max_height`, even inside an auto-sized window.
pub fn show_bounded_scroll_area<R>(
    ui: &mut Ui,
    name: impl std::hash::Hash + std::fmt::Debug,
    max_height: f32,
    body: impl FnOnce(&mut Ui) -> R,
) -> R {
    let area = ScrollArea::vertical().id_salt(name).auto_shrink([false, true]);
    let area = if max_height.is_finite() { area.max_height(max_height).min_scrolled_height(max_height) } else { area };
    let output = area.show(ui, |ui| {
        super::mark_as_group(ui);
        let inner = body(ui);
        scroll_to_focus(ui);
        handle_page_keys(ui);
        inner
    });
    output.inner
}

/// Fills the window. If zooming leaves less than [`MIN_LAYOUT_WIDTH`], `body` keeps that width and scrolls
/// horizontally.
pub fn enforce_min_width(ui: &mut Ui, body: impl FnOnce(&mut Ui)) {
    if ui.available_width().round() >= MIN_LAYOUT_WIDTH {
        return body(ui);
    }
    CentralPanel::default().frame(Frame::new().fill(colours(ui).chrome)).show(ui, |ui| {
        ScrollArea::horizontal().id_salt("zoomed in").auto_shrink(false).show(ui, |ui| {
            ui.set_width(MIN_LAYOUT_WIDTH);
            body(ui);
            if let Some(control) = get_newly_focused(ui) {
                ui.scroll_to_rect(control.rect.expand(GAP), None);
            }
        });
    });
}

/// Shows a virtualised list of `items`, in which only the visible rows are drawn.
pub fn show_virtual_list<T>(ui: &mut Ui, name: &str, row_height: f32, items: &[T], mut body: impl FnMut(&mut Ui, &T)) {
    super::show_focus_group(ui, "", |ui| {
        ui.spacing_mut().item_spacing.y = 0.0;
        let list_id = ui.scope_id().with(name);
        ScrollArea::vertical().id_salt(name).auto_shrink([false, true]).show_rows(
            ui,
            row_height,
            items.len(),
            |ui, range| {
                for (index, item) in range.clone().zip(items.get(range).unwrap_or_default()) {
                    let rect = Rect::from_min_size(ui.cursor().min, vec2(ui.available_width(), row_height));
                    let row = UiBuilder::new()
                        .scope_id(Id::unique((list_id, index)))
                        .max_rect(rect)
                        .layout(Layout::left_to_right(Align::Center));
                    body(&mut ui.new_child(row), item);
                    ui.advance_cursor_after_rect(rect);
                }
                scroll_to_focus(ui);
            },
        );
    });
}

/// Draws a ring around the focused control, so that all controls indicate focus consistently.
pub fn draw_focus_ring(context: &Context) {
    let Some(control) = context.memory(|memory| memory.focused()).and_then(|id| context.read_response(id)) else {
        return;
    };
    let colour = get_palette(Theme::from_dark_mode(context.global_style().visuals.dark_mode)).accent;
    if control.interact_rect.is_positive() {
        let painter = context.layer_painter(control.layer_id).with_clip_rect(control.interact_rect.expand(6.0));
        painter.rect_stroke(control.rect.expand2(vec2(3.0, 1.0)), 6.0, Stroke::new(2.0, colour), StrokeKind::Outside);
    }
}
