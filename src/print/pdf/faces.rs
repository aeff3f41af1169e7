//! Draws a generated face as vector paths.

use std::io::Write;

use vello_cpu::kurbo::{self, Affine};

use super::operators::{Operators, PaintMode, to_units};
use crate::print::geometry::Point;
use crate::print::page::FaceFigure;

/// Integer coordinates per unit of a face's view box. One is under 0.2 pt on a sheet.
const STEPS_PER_UNIT: f64 = 5.0;

fn round_point(point: kurbo::Point) -> [i32; 2] {
    [point.x, point.y].map(|coordinate| coordinate.round() as i32)
}

/// Draws `figure` with its top left at `position`, and restores the graphics state.
pub fn draw_face(operators: &mut Operators, figure: &FaceFigure, position: Point, page_height: f32) {
    let to_page = Affine::translate((0.0, -f64::from(page_height)))
        .then_scale_non_uniform(1.0, -1.0)
        .then_scale(to_units(1.0).into());
    operators.write_raw("q\n").write_path(&figure.build_outline(position), |point| round_point(to_page * point));
    operators.write_raw("W n\n");
    for coefficient in (to_page * figure.compute_transform(position)).pre_scale(1.0 / STEPS_PER_UNIT).as_coeffs() {
        write!(operators.0, "{coefficient:.3} ").ok();
    }
    operators.write_raw("cm 1 J 1 j[]0 d\n");
    let (mut fill_colour, mut stroke_colour, mut stroke_width) = (None, None, None);
    for shape in &figure.display_list.shapes {
        if let Some(colour) = shape.fill
            && fill_colour.replace(colour) != Some(colour)
        {
            operators.set_rgb(colour.0, PaintMode::Fill);
        }
        if let Some((colour, width)) = shape.stroke {
            if stroke_colour.replace(colour) != Some(colour) {
                operators.set_rgb(colour.0, PaintMode::Stroke);
            }
            let width = (width * STEPS_PER_UNIT).round() as i32;
            if stroke_width.replace(width) != Some(width) {
                operators.write_operator(&[width], "w");
            }
        }
        operators.write_path(shape.path, |point| round_point(Affine::scale(STEPS_PER_UNIT) * point));
        operators.write_raw(match (shape.fill, shape.stroke) {
            (Some(_), Some(_)) => "B\n",
            (Some(_), None) => "f\n",
            (None, _) => "S\n",
        });
    }
    operators.write_raw("Q\n");
}
