//! Skips content that is scrolled out of view.

use std::fmt::Debug;
use std::hash::Hash;

use egui::{Rect, Ui, UiBuilder, Vec2, vec2};

/// Returns `true` if focus navigation or a screen reader can reach a control that is out of view.
fn needs_hidden_controls(ui: &Ui) -> bool {
    super::is_keyboard_active(ui.ctx()) || super::is_screen_reader_active(ui.ctx())
}

/// Shows `body` in a vertical layout. While it is out of view, only the height that it last had is allocated.
pub fn show_if_visible(ui: &mut Ui, id_salt: impl Hash + Debug, body: impl FnOnce(&mut Ui)) {
    let (id, available_rect) = (ui.scope_id().with(id_salt), ui.available_rect_before_wrap());
    let last_size =
        ui.data(|data| data.get_temp::<Vec2>(id)).filter(|size| (size.x - available_rect.width()).abs() < 0.5);
    if let Some(rect) = last_size.map(|size| Rect::from_min_size(available_rect.min, size))
        && rect.height() > 0.0
        && !ui.is_rect_visible(rect)
        && !needs_hidden_controls(ui)
    {
        ui.skip_ahead_auto_ids(1);
        ui.advance_cursor_after_rect(rect);
        return;
    }
    let mut child = ui.new_child(UiBuilder::new().scope_id(id));
    body(&mut child);
    let rect = child.min_rect();
    ui.data_mut(|data| data.insert_temp(id, vec2(available_rect.width(), rect.height())));
    if rect.height() > 0.0 {
        ui.advance_cursor_after_rect(rect);
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    const ROW_COUNT: usize = 20;

    /// Runs a frame of 100-point rows in a 250-point window. Returns the number of rows drawn and their total height.
    fn run_frame(context: &egui::Context) -> (usize, f32) {
        let screen_rect = Some(Rect::from_min_size(egui::Pos2::ZERO, vec2(400.0, 250.0)));
        let (mut drawn_count, mut height) = (0, 0.0);
        let mut output = context.run_ui(egui::RawInput { screen_rect, ..Default::default() }, |ui| {
            ui.spacing_mut().item_spacing.y = 0.0;
            for index in 0..ROW_COUNT {
                show_if_visible(ui, index, |ui| {
                    drawn_count += 1;
                    ui.allocate_space(vec2(50.0, 100.0));
                });
            }
            height = ui.cursor().top();
        });
        output.textures_delta.clear();
        (drawn_count, height)
    }

    #[test]
    fn measured_rows_outside_viewport_are_skipped_but_keep_their_height() {
        let context = egui::Context::default();
        assert_eq!(run_frame(&context), (ROW_COUNT, 2000.0));
        assert_eq!(run_frame(&context), (3, 2000.0));
    }

    #[test]
    fn screen_reader_gets_every_row() {
        let context = egui::Context::default();
        context.options_mut(|options| options.screen_reader = true);
        run_frame(&context);
        assert_eq!(run_frame(&context), (ROW_COUNT, 2000.0));
    }
}
