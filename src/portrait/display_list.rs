//! Resolves a face to coloured paths, and rasterises them.

use vello_cpu::color::{AlphaColor, Srgb};
use vello_cpu::kurbo::{Affine, BezPath, Rect, Stroke};
use vello_cpu::{Pixmap, RenderContext, Resources};

use super::catalogue::{CATALOGUE, FacePart, Layer, PartShape};
use super::{Face, Rgb, Slot};

/// The part of the 100×120 view box that a portrait shows.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Framing {
    /// The head and shoulders.
    Full,
    /// The head, for thumbnails.
    CloseUp,
}

impl Framing {
    fn get_view_box(self) -> Rect {
        match self {
            Self::Full => Rect::new(0.0, 0.0, 100.0, 120.0),
            Self::CloseUp => Rect::new(11.0, 11.0, 89.0, 104.6),
        }
    }
}

/// A path that is filled by the non-zero rule, then stroked with round caps and joins.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Shape {
    pub path: &'static BezPath,
    pub fill: Option<Rgb>,
    /// The stroke's colour and width.
    pub stroke: Option<(Rgb, f64)>,
}

/// A face's shapes, from back to front. They extend past the view box, so the caller must clip them.
#[derive(Clone, Debug, PartialEq)]
pub struct DisplayList {
    pub shapes: Vec<Shape>,
    horizontal_scale: f64,
}

fn to_srgb(Rgb([red, green, blue]): Rgb) -> AlphaColor<Srgb> {
    AlphaColor::from_rgb8(red, green, blue)
}

impl DisplayList {
    pub fn new(face: &Face) -> Self {
        let parts: Vec<&'static FacePart> =
            Slot::ALL.iter().filter_map(|slot| CATALOGUE.get_part(*slot, face.get(*slot))).collect();
        let hidden_layers: Vec<Layer> = parts.iter().flat_map(|part| part.hidden_layers.iter().copied()).collect();
        let mut part_shapes: Vec<&'static PartShape> =
            parts.iter().flat_map(|part| &part.shapes).filter(|shape| !hidden_layers.contains(&shape.layer)).collect();
        part_shapes.sort_by_key(|shape| shape.layer);
        let resolve_shape = |shape: &'static PartShape| Shape {
            path: &shape.path,
            fill: shape.fill.map(|expression| expression.resolve(face)),
            stroke: (shape.stroke_width > 0.0)
                .then(|| (shape.stroke.map_or(Rgb::INK, |expression| expression.resolve(face)), shape.stroke_width)),
        };
        Self {
            shapes: part_shapes.into_iter().map(resolve_shape).collect(),
            horizontal_scale: parts.iter().find_map(|part| part.scale).unwrap_or(1.0),
        }
    }

    /// Returns the transform that scales the shapes so that `framing` covers `frame`, with their centres aligned.
    pub fn compute_transform(&self, framing: Framing, frame: Rect) -> Affine {
        let view_box = framing.get_view_box();
        let scale = (frame.width() / view_box.width()).max(frame.height() / view_box.height());
        Affine::translate(-view_box.center().to_vec2())
            .then_scale_non_uniform(scale * self.horizontal_scale, scale)
            .then_translate(frame.center().to_vec2())
    }

    /// Paints the shapes with the current transform and clip of `context`.
    pub fn paint(&self, context: &mut RenderContext) {
        for shape in &self.shapes {
            if let Some(colour) = shape.fill {
                context.set_paint(to_srgb(colour));
                context.fill_path(shape.path);
            }
            if let Some((colour, width)) = shape.stroke {
                context.set_paint(to_srgb(colour));
                context.set_stroke(Stroke::new(width));
                context.stroke_path(shape.path);
            }
        }
    }

    /// Renders `width` × `height` opaque pixels, and returns their RGBA bytes.
    pub fn render_pixels(&self, framing: Framing, [width, height]: [u16; 2]) -> Vec<u8> {
        let (mut context, mut pixmap) = (RenderContext::new(width, height), Pixmap::new(width, height));
        context.set_transform(self.compute_transform(framing, Rect::new(0.0, 0.0, width.into(), height.into())));
        self.paint(&mut context);
        context.flush();
        context.render(&mut pixmap, &mut Resources::new());
        pixmap.data_as_u8_slice().to_vec()
    }
}
