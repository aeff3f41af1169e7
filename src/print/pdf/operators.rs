//! A compact writer for a page's content-stream operators.
//!
//! Compressing this output is a large cost of a long PDF. `pdf_writer::Content` would emit four or five bytes per
//! glyph, and a decimal point in every length.

use std::io::Write;

use vello_cpu::kurbo::{BezPath, PathEl, Point, QuadBez};

use crate::print::page::{Colour, Page};

/// Lengths are written as integer twentieths of a point, which exceeds printer resolution.
const UNITS_PER_POINT: f32 = 20.0;

/// Converts a length in `points` to content-stream units.
pub fn to_units(points: f32) -> i32 {
    (points * UNITS_PER_POINT).round() as i32
}

/// Whether a colour applies to fills (text) or strokes.
#[derive(Clone, Copy)]
pub enum PaintMode {
    Fill,
    Stroke,
}

pub struct Operators(pub Vec<u8>);

impl Operators {
    /// Starts a page's content stream with the transform that sets the length unit and applies the scale of `page`
    /// about its top left corner.
    pub fn for_page(page: &Page) -> Self {
        const INITIAL_CAPACITY: usize = 24 << 10;
        let (mut bytes, scale) = (Vec::with_capacity(INITIAL_CAPACITY), page.scale / UNITS_PER_POINT);
        writeln!(bytes, "{scale} 0 0 {scale} 0 {} cm", page.size.height * (1.0 - page.scale)).ok();
        Self(bytes)
    }

    pub fn write_raw(&mut self, text: &str) -> &mut Self {
        self.0.extend_from_slice(text.as_bytes());
        self
    }

    pub fn write_number(&mut self, number: i32) -> &mut Self {
        self.write_raw(itoa::Buffer::new().format(number))
    }

    /// Writes `operands` followed by `operator`.
    pub fn write_operator(&mut self, operands: &[i32], operator: &str) -> &mut Self {
        for operand in operands {
            self.write_number(*operand).0.push(b' ');
        }
        self.write_raw(operator).0.push(b'\n');
        self
    }

    /// Writes the segments of `path`, with each point mapped by `convert_point`.
    pub fn write_path(&mut self, path: &BezPath, convert_point: impl Fn(Point) -> [i32; 2]) -> &mut Self {
        let mut current_point = Point::ORIGIN;
        for element in path.elements() {
            match *element {
                PathEl::MoveTo(end) => self.write_operator(&convert_point(end), "m"),
                PathEl::LineTo(end) => self.write_operator(&convert_point(end), "l"),
                // PDF has only cubic curves.
                PathEl::QuadTo(control, end) => {
                    let cubic = QuadBez::new(current_point, control, end).raise();
                    self.write_operator([cubic.p1, cubic.p2, end].map(&convert_point).as_flattened(), "c")
                }
                PathEl::CurveTo(first, second, end) => {
                    self.write_operator([first, second, end].map(&convert_point).as_flattened(), "c")
                }
                PathEl::ClosePath => self.write_operator(&[], "h"),
            };
            current_point = element.end_point().unwrap_or(current_point);
        }
        self
    }

    /// Writes one glyph code inside a string literal, escaping it if necessary.
    pub fn write_glyph_code(&mut self, code: u16) {
        for byte in code.to_be_bytes() {
            match byte {
                b'(' | b')' | b'\\' => self.0.extend([b'\\', byte]),
                // A PDF reader would convert an unescaped carriage return to a line feed.
                b'\r' => self.0.extend(*b"\\r"),
                _ => self.0.push(byte),
            }
        }
    }

    /// Begins a span of glyphs whose extracted text is `text`. `EMC` ends it.
    pub fn begin_actual_text(&mut self, text: &str) -> &mut Self {
        self.write_raw("/Span<</ActualText<FEFF");
        for unit in text.encode_utf16() {
            write!(self.0, "{unit:04X}").ok();
        }
        self.write_operator(&[], ">>>BDC")
    }

    pub fn set_colour(&mut self, colour: Colour, mode: PaintMode) {
        self.set_rgb(colour.to_rgb(), mode);
    }

    pub fn set_rgb(&mut self, rgb: [u8; 3], mode: PaintMode) {
        // With `DeviceGray`, a printer uses only black ink for greys.
        let is_grey = rgb == [rgb[0]; 3];
        for level in rgb.into_iter().take(if is_grey { 1 } else { 3 }) {
            let thousandths = (u32::from(level) * 1000 + 127) / 255;
            let digit_at = |divisor: u32| b'0' + (thousandths / divisor % 10) as u8;
            self.0.extend([digit_at(1000), b'.', digit_at(100), digit_at(10), digit_at(1), b' ']);
        }
        let operator = match (mode, is_grey) {
            (PaintMode::Fill, true) => "g",
            (PaintMode::Fill, false) => "rg",
            (PaintMode::Stroke, true) => "G",
            (PaintMode::Stroke, false) => "RG",
        };
        self.write_operator(&[], operator);
    }
}
