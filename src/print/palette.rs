//! The indexed palette for pages without images. It halves a PNG's size and compression time.
//!
//! Outside a face, every pixel is a grey, or the accent blended with white at an anti-aliased glyph edge.

use std::collections::BTreeSet;
use std::ops::Range;

use super::geometry::{Point, Size};
use super::page::{Colour, DrawCommand, Page};
use super::raster::Dpi;
use crate::portrait::{DisplayList, Rgb};

/// The quantisation step for greys, imperceptible at glyph edges. Every grey `Colour` is a multiple of it.
const GREY_STEP: u8 = 4;
const GREY_COUNT: u8 = u8::MAX / GREY_STEP + 1;

const MAX_COLOUR_COUNT: usize = 256;
/// Below this resolution, much of a face is anti-aliased edges, which a palette cannot represent.
const MIN_FACE_DPI: u32 = 200;

/// The nearest palette index for each face colour that has been converted.
pub type NearestIndexCache = foldhash::HashMap<[u8; 4], u8>;

pub struct Palette {
    pub colours: Vec<[u8; 3]>,
    /// The pixel columns and rows of the page's face.
    face_bounds: Option<[Range<usize>; 2]>,
}

impl Palette {
    /// Returns `None` if `page` has an image, a system font, or more than one face.
    pub fn for_page(page: &Page, dpi: Dpi) -> Option<Self> {
        let mut palette = Self { colours: build_base_colours(), face_bounds: None };
        for positioned_command in &page.commands {
            match &positioned_command.command {
                DrawCommand::Face(figure) if palette.face_bounds.is_none() && dpi.get() >= MIN_FACE_DPI => {
                    palette.colours.extend(list_face_colours(&figure.display_list));
                    palette.colours.truncate(MAX_COLOUR_COUNT);
                    let scale = dpi.scale() * page.scale;
                    palette.face_bounds = Some(compute_pixel_bounds(positioned_command.position, figure.size, scale));
                }
                DrawCommand::Face(_) | DrawCommand::Image(_) => return None,
                DrawCommand::Text(line) if line.has_system_font => return None,
                _ => {}
            }
        }
        Some(palette)
    }

    fn find_nearest_index(&self, [red, green, blue, _]: [u8; 4]) -> u8 {
        let square_difference = |first: u8, second: u8| u32::from(first.abs_diff(second)).pow(2);
        // With the index in the low byte of each distance, the search is a plain minimum, which has no branches.
        let keys = self.colours.iter().enumerate().map(|(index, colour)| {
            let distance = square_difference(colour[0], red)
                + square_difference(colour[1], green)
                + square_difference(colour[2], blue);
            distance << 8 | index as u32
        });
        keys.fold(u32::MAX, u32::min) as u8
    }

    /// Appends the index of each of `pixels`, which are row `y` of the page, to the empty `indices`.
    pub fn convert_row(&self, pixels: &[[u8; 4]], y: usize, cache: &mut NearestIndexCache, indices: &mut Vec<u8>) {
        indices.extend(pixels.iter().map(|pixel| find_base_index(*pixel)));
        if let Some([columns, rows]) = &self.face_bounds
            && rows.contains(&y)
        {
            for (index, pixel) in indices.iter_mut().zip(pixels).take(columns.end).skip(columns.start) {
                *index = *cache.entry(*pixel).or_insert_with(|| self.find_nearest_index(*pixel));
            }
        }
    }
}

/// `scale` is the number of pixels per layout unit.
fn compute_pixel_bounds(top_left: Point, size: Size, scale: f32) -> [Range<usize>; 2] {
    let to_range = |start: f32, length: f32| (start * scale) as usize..((start + length) * scale) as usize + 2;
    [to_range(top_left.x, size.width), to_range(top_left.y, size.height)]
}

/// Lists the colours of `display_list`, followed by their blends with the outline colour, most important first.
fn list_face_colours(display_list: &DisplayList) -> Vec<[u8; 3]> {
    let shape_colours =
        display_list.shapes.iter().flat_map(|shape| [shape.fill, shape.stroke.map(|(colour, _)| colour)]);
    let colours: BTreeSet<Rgb> = shape_colours.flatten().collect();
    let blend_with_ink = |percent: u8| colours.iter().map(move |colour| colour.mix(Rgb::INK, percent).0);
    [0, 50, 25, 75].into_iter().flat_map(blend_with_ink).collect()
}

/// Returns the greys from black to white, then accent tints ordered by green channel.
fn build_base_colours() -> Vec<[u8; 3]> {
    let level = |step: u8| if step == GREY_COUNT - 1 { u8::MAX } else { step * GREY_STEP };
    let accent = Colour::Accent.to_rgb().map(f32::from);
    let white = f32::from(u8::MAX);
    let mut colours: Vec<[u8; 3]> = (0..GREY_COUNT).map(|step| [level(step); 3]).collect();
    for step in 0..GREY_COUNT {
        let white_fraction = ((f32::from(level(step)) - accent[1]) / (white - accent[1])).max(0.0);
        colours.push(accent.map(|channel| (channel + (white - channel) * white_fraction).round() as u8));
    }
    colours
}

/// Returns the index for a `pixel` outside a face.
fn find_base_index(pixel: [u8; 4]) -> u8 {
    // Treating the pixel as one integer lets the compiler vectorise a row.
    let pixel = u32::from_le_bytes(pixel);
    let (red, green) = (pixel & 0xff, pixel >> 8 & 0xff);
    (green / u32::from(GREY_STEP) + if red == green { 0 } else { u32::from(GREY_COUNT) }) as u8
}
