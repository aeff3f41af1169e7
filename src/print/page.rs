//! The page model: lines of text, rules, boxes, images and faces, in reading order.

use std::collections::BTreeMap;
use std::ops::Range;
use std::sync::{Arc, OnceLock};

use image::RgbaImage;
use vello_cpu::kurbo::{self, Affine, BezPath, PathEl, Rect, Shape};

use super::geometry::{Point, Size};
use super::typesetting::Line;
use crate::base::{EncodedImage, Result};
use crate::portrait::{DisplayList, Framing};

const CURVE_TOLERANCE: f64 = 0.1;

/// Black, greys and one accent, so that a page is legible in greyscale. Shapes are painted in variant order.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Colour {
    PaleGrey,
    DarkGrey,
    LightGrey,
    Grey,
    Accent,
    #[default]
    Black,
}

impl Colour {
    pub fn to_rgb(self) -> [u8; 3] {
        match self {
            Self::PaleGrey => [0xe8; 3],
            Self::DarkGrey => [0x44; 3],
            Self::LightGrey => [0xa8; 3],
            Self::Grey => [0x5c; 3],
            Self::Accent => [0x8a, 0x2f, 0x27],
            Self::Black => [0x10; 3],
        }
    }
}

/// How a rule or a box is stroked.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum StrokeStyle {
    /// A round-capped stroke with the thickness of a knowledge bar.
    Bar,
    Thin,
    Dashed,
}

impl StrokeStyle {
    pub const fn width(self) -> f32 {
        match self {
            Self::Bar => 4.4,
            Self::Thin | Self::Dashed => 0.55,
        }
    }

    /// Returns the dash and gap lengths, or an empty slice for a solid stroke.
    pub fn dash_pattern(self) -> &'static [f32] {
        if self == Self::Dashed { &[3.0, 2.5] } else { &[] }
    }
}

/// The accessibility role of a span of text. It becomes a structure tag in the PDF.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Role {
    Title,
    Heading,
    Paragraph,
    /// Consecutive cells form a table.
    Cell {
        is_row_start: bool,
        is_header: bool,
    },
    /// A footer or other repeated content that a screen reader skips.
    Artifact,
}

/// An entry in a PDF's outline.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Bookmark {
    /// The name of the parent entry.
    pub group: Option<String>,
    pub name: String,
}

/// An image with its printed size.
#[derive(Debug)]
pub struct Image {
    pub size: Size,
    pub source: EncodedImage,
    /// Decoded lazily, because a PDF embeds a plain JPEG unchanged.
    pixels: OnceLock<Option<RgbaImage>>,
    /// The alternative text for screen readers.
    pub description: String,
}

impl Image {
    /// Creates an image from `source`, scaled to fit `frame`.
    pub fn fit_to_frame(source: &EncodedImage, frame: Size, description: &str) -> Result<Self> {
        let ((width, height), pixels) = if let Some(size) = source.probe_passthrough_jpeg() {
            (size, OnceLock::new())
        } else {
            let pixels = source.decode_pixels()?;
            (pixels.dimensions(), OnceLock::from(Some(pixels)))
        };
        let size = Size::new(width as f32, height as f32).scale_to_fit(frame);
        Ok(Self { size, source: source.clone(), pixels, description: description.to_owned() })
    }

    pub fn pixels(&self) -> Option<&RgbaImage> {
        self.pixels.get_or_init(|| self.source.decode_pixels().ok()).as_ref()
    }
}

/// A generated face with its printed size.
#[derive(Debug)]
pub struct FaceFigure {
    pub size: Size,
    pub display_list: DisplayList,
    /// The alternative text for screen readers.
    pub description: String,
}

impl FaceFigure {
    fn compute_bounds(&self, top_left: Point) -> Rect {
        Rect::from_origin_size(round_point(top_left), (f64::from(self.size.width), f64::from(self.size.height)))
    }

    /// Returns the rounded rectangle that clips the face.
    pub(super) fn build_outline(&self, top_left: Point) -> BezPath {
        const CORNER_RADIUS: f64 = 3.0;
        self.compute_bounds(top_left).to_rounded_rect(CORNER_RADIUS).to_path(CURVE_TOLERANCE)
    }

    /// Returns the transform from the face's coordinates to the page's.
    pub(super) fn compute_transform(&self, top_left: Point) -> Affine {
        const CLOSE_UP_WIDTH: f32 = 36.0;
        let framing = if self.size.width < CLOSE_UP_WIDTH { Framing::CloseUp } else { Framing::Full };
        self.display_list.compute_transform(framing, self.compute_bounds(top_left))
    }
}

#[derive(Clone, Debug)]
pub enum DrawCommand {
    /// Not drawn. Sets the role of the text up to the next `BeginRole`.
    BeginRole(Role),
    /// Not drawn.
    Bookmark(Arc<Bookmark>),
    /// Positioned by the start of its baseline.
    Text(Arc<Line>),
    /// A line from the command's position to that position plus `delta`.
    Rule {
        delta: Point,
        colour: Colour,
        stroke_style: StrokeStyle,
    },
    /// A thin outline.
    Box {
        size: Size,
        radius: f32,
        colour: Colour,
    },
    Image(Arc<Image>),
    Face(Arc<FaceFigure>),
}

#[derive(Clone, Debug)]
pub struct PositionedCommand {
    pub position: Point,
    pub command: DrawCommand,
}

#[derive(Clone, Debug)]
pub struct Page {
    /// The paper size.
    pub size: Size,
    /// The factor from the lengths in `commands` to points on the paper.
    pub scale: f32,
    pub commands: Vec<PositionedCommand>,
    pub warnings: Vec<String>,
}

/// Rounds to 0.01 pt, which exceeds printer resolution and keeps the PDF small.
fn round_point(point: Point) -> kurbo::Point {
    let round = |length: f32| f64::from(length * 100.0).round() / 100.0;
    kurbo::Point::new(round(point.x), round(point.y))
}

impl Page {
    /// Returns each line of text with the start of its baseline.
    pub fn iter_lines(&self) -> impl Iterator<Item = (Point, &Line)> {
        self.commands.iter().filter_map(|positioned_command| match &positioned_command.command {
            DrawCommand::Text(line) => Some((positioned_command.position, &**line)),
            _ => None,
        })
    }

    /// Returns the page's text, with a newline after each line.
    pub fn extract_text(&self) -> String {
        let mut text = String::new();
        for (_, line) in self.iter_lines() {
            text.extend(line.runs.iter().map(|run| run.text.as_str()));
            text.truncate(text.trim_end_matches(' ').len());
            text.push('\n');
        }
        text
    }

    /// Returns the rules and boxes that intersect `band`, as one path per colour and stroke style.
    pub(super) fn collect_shapes(&self, band: Range<f32>) -> BTreeMap<(Colour, StrokeStyle), BezPath> {
        const STROKE_MARGIN: f32 = StrokeStyle::Bar.width();
        let mut shapes: BTreeMap<(Colour, StrokeStyle), BezPath> = BTreeMap::new();
        for &PositionedCommand { position, ref command } in &self.commands {
            let intersects_band = |height: f32| {
                position.y + height.min(0.0) - STROKE_MARGIN < band.end
                    && position.y + height.max(0.0) + STROKE_MARGIN > band.start
            };
            match *command {
                DrawCommand::Rule { delta, colour, stroke_style } if intersects_band(delta.y) => {
                    let path = shapes.entry((colour, stroke_style)).or_default();
                    path.extend([PathEl::MoveTo(round_point(position)), PathEl::LineTo(round_point(position + delta))]);
                }
                DrawCommand::Box { size, radius, colour } if intersects_band(size.height) => {
                    let rect = Rect::from_points(
                        round_point(position),
                        round_point(position.offset_x(size.width).offset_y(size.height)),
                    );
                    let path = shapes.entry((colour, StrokeStyle::Thin)).or_default();
                    if radius > 0.0 {
                        path.extend(rect.to_rounded_rect(f64::from(radius)).path_elements(CURVE_TOLERANCE));
                    } else {
                        path.extend(rect.path_elements(CURVE_TOLERANCE));
                    }
                }
                _ => {}
            }
        }
        shapes
    }
}
