//! Page geometry. All distances are in points (1/72 inch).

use std::ops::Add;

use crate::base::PaperSize;

/// A position relative to the top left of its container, with `x` rightwards and `y` downwards.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Point {
    pub x: f32,
    pub y: f32,
}

impl Point {
    pub const ORIGIN: Self = Self::new(0.0, 0.0);

    pub const fn new(x: f32, y: f32) -> Self {
        Self { x, y }
    }

    /// Returns this point moved right by `distance`.
    #[must_use]
    pub const fn offset_x(self, distance: f32) -> Self {
        Self::new(self.x + distance, self.y)
    }

    /// Returns this point moved down by `distance`.
    #[must_use]
    pub const fn offset_y(self, distance: f32) -> Self {
        Self::new(self.x, self.y + distance)
    }
}

impl Add for Point {
    type Output = Self;
    fn add(self, other: Self) -> Self {
        Self::new(self.x + other.x, self.y + other.y)
    }
}

/// A width and a height.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Size {
    pub width: f32,
    pub height: f32,
}

impl Size {
    pub const fn new(width: f32, height: f32) -> Self {
        Self { width, height }
    }

    /// Returns the largest size with this aspect ratio that fits in `frame`.
    #[must_use]
    pub fn scale_to_fit(self, frame: Self) -> Self {
        let scale = (frame.width / self.width).min(frame.height / self.height);
        Self::new(self.width * scale, self.height * scale)
    }

    /// Returns the top-left position that centres this size in `frame`.
    pub fn centre_in(self, frame: Self) -> Point {
        Point::new((frame.width - self.width) / 2.0, (frame.height - self.height) / 2.0)
    }
}

impl From<PaperSize> for Size {
    fn from(paper_size: PaperSize) -> Self {
        match paper_size {
            PaperSize::A4 => Self::new(595.276, 841.89),
            PaperSize::Letter => Self::new(612.0, 792.0),
        }
    }
}
