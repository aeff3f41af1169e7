//! Displays right-to-left names in the correct word order, in every control.
//!
//! egui shapes each right-to-left word correctly, but lays out all words left to right. After a frame is drawn, the
//! words of each right-to-left run are therefore reordered on screen. The underlying text, and what a screen reader
//! receives, are unchanged.

use std::ops::Range;
use std::sync::Arc;

use egui::epaint::text::Row;
use egui::{Context, FullOutput, Galley, Plugin, Shape};

use crate::print::bidi::is_right_to_left;

#[derive(Default)]
pub struct BidiPlugin;

/// Returns whether `ch` can separate two words of one name. A comma ends a name, and the surrounding English resumes.
fn is_word_joiner(ch: char) -> bool {
    matches!(ch, ' ' | '\u{a0}' | '-' | '\'' | '’' | '"' | '\u{200c}' | '\u{200d}')
}

/// Returns the glyph range of each right-to-left run, from its first right-to-left character to its last.
fn find_rtl_runs(row: &Row) -> Vec<Range<usize>> {
    let (mut runs, mut is_in_run) = (Vec::<Range<usize>>::new(), false);
    for (index, glyph) in row.glyphs.iter().enumerate() {
        if is_right_to_left(glyph.chr) {
            match runs.last_mut().filter(|_| is_in_run) {
                Some(current_run) => current_run.end = index + 1,
                None => runs.push(index..index + 1),
            }
            is_in_run = true;
        } else if !is_word_joiner(glyph.chr) {
            is_in_run = false;
        }
    }
    runs
}

fn reverse_words(row: &mut Row, run: Range<usize>, pixels_per_point: f32) {
    /// A glyph is drawn as one quad.
    const VERTICES_PER_GLYPH: usize = 4;
    let glyphs = &row.glyphs[run];
    let (mut width_before, total_width) = (0.0, glyphs.iter().map(|glyph| glyph.advance_width).sum::<f32>());
    for word in glyphs.chunk_by(|a, b| is_right_to_left(a.chr) && is_right_to_left(b.chr)) {
        let width: f32 = word.iter().map(|glyph| glyph.advance_width).sum();
        let width_after = total_width - width_before - width;
        // Round to whole pixels, so that the glyphs stay sharp.
        let shift = ((width_after - width_before) * pixels_per_point).round() / pixels_per_point;
        for glyph in word.iter().filter(|glyph| !glyph.uv_rect.is_nothing()) {
            for vertex in
                row.visuals.mesh.vertices.iter_mut().skip(glyph.first_vertex as usize).take(VERTICES_PER_GLYPH)
            {
                vertex.pos.x += shift;
            }
        }
        width_before += width;
    }
}

fn reorder_galley(galley: &mut Galley) {
    for placed_row in &mut galley.rows {
        for run in find_rtl_runs(&placed_row.row) {
            reverse_words(Arc::make_mut(&mut placed_row.row), run, galley.pixels_per_point);
        }
    }
}

fn reorder_shape(shape: &mut Shape) {
    match shape {
        Shape::Vec(shapes) => {
            for shape in shapes {
                reorder_shape(shape);
            }
        }
        Shape::Text(text) if !text.galley.text().is_ascii() && text.galley.text().contains(is_right_to_left) => {
            reorder_galley(Arc::make_mut(&mut text.galley));
        }
        _ => {}
    }
}

impl Plugin for BidiPlugin {
    fn debug_name(&self) -> &'static str {
        "reading order"
    }

    fn output_hook(&mut self, _: &Context, output: &mut FullOutput) {
        for clipped_shape in &mut output.shapes {
            reorder_shape(&mut clipped_shape.shape);
        }
    }
}

#[cfg(test)]
mod tests {
    use egui::{Color32, FontId, RawInput};

    use super::*;

    /// Returns the characters of `text` in painted order, left to right. Each word is a single character, so no font is
    /// needed.
    fn get_visual_order(text: &str) -> String {
        let (context, mut visual_order) = (Context::default(), String::new());
        let mut output = context.run_ui(RawInput::default(), |ui| {
            let placeholder_text = "o".repeat(text.chars().count());
            let mut galley = ui.painter().layout_no_wrap(placeholder_text, FontId::proportional(14.0), Color32::BLACK);
            let galley = Arc::make_mut(&mut galley);
            for (glyph, ch) in Arc::make_mut(&mut galley.rows[0].row).glyphs.iter_mut().zip(text.chars()) {
                glyph.chr = ch;
            }
            reorder_galley(galley);
            let row = &galley.rows[0].row;
            let mut glyphs = row.glyphs.clone();
            glyphs.sort_by_key(|glyph| row.visuals.mesh.vertices[glyph.first_vertex as usize].pos.x as i32);
            visual_order = glyphs.iter().map(|glyph| glyph.chr).collect();
        });
        output.textures_delta.clear();
        visual_order
    }

    #[test]
    fn reverses_rtl_words_within_ltr_text() {
        assert_eq!(get_visual_order("Award א ב-ג, ד ה (Thief 4)"), "Award ג-ב א, ה ד (Thief 4)");
        assert_eq!(get_visual_order("Éowyn of Rohan."), "Éowyn of Rohan.");
    }
}
