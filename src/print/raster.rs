//! Rasterises pages, for PNG files and the preview.

use std::sync::Arc;

use skrifa::instance::{LocationRef, NormalizedCoord, Size as FontSize};
use skrifa::{FontRef, MetadataProvider};
use vello_cpu::color::{AlphaColor, PremulRgba8, Srgb, palette::css::WHITE};
use vello_cpu::kurbo::{Affine, Cap, Rect, Stroke};
use vello_cpu::peniko::{ImageAlphaType, ImageQuality, ImageSampler};
use vello_cpu::{Image, ImageSource, Pixmap, RenderContext, Resources};

use super::geometry::{Point, Size};
use super::page::{Colour, DrawCommand, FaceFigure, Page, PositionedCommand, StrokeStyle};
use super::typesetting::{Glyph, Run};
use crate::base::{Result, check_range, limits};

/// The maximum glyph ascent, as a multiple of the font size.
const MAX_ASCENT_RATIO: f32 = 1.6;
const POINTS_PER_INCH: f32 = 72.0;

/// A resolution, in dots per inch.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Dpi(u32);

impl Dpi {
    pub const PRINT: Self = Self(300);

    pub fn new(dpi: i64) -> Result<Self> {
        ensure!(dpi <= limits::MAX_DPI.into(), limit_error!("The resolution is {dpi} dpi; the maximum is 1,200."));
        check_range("The resolution in dpi", dpi, 10..=limits::MAX_DPI.into()).map(|()| Self(dpi as u32))
    }

    pub fn get(self) -> u32 {
        self.0
    }

    /// Converts `size` to a width and height in pixels.
    pub(super) fn to_pixel_size(self, size: Size) -> [u16; 2] {
        compute_pixel_size(size, self.scale())
    }

    pub(super) fn scale(self) -> f32 {
        self.0 as f32 / POINTS_PER_INCH
    }
}

fn to_srgb(colour: Colour) -> AlphaColor<Srgb> {
    let [red, green, blue] = colour.to_rgb();
    AlphaColor::from_rgb8(red, green, blue)
}

fn draw_image(context: &mut RenderContext, position: Point, size: Size, pixels: &image::RgbaImage, scale: f32) {
    // Downscale first, because sampling alone would alias when the image is drawn much smaller.
    let target_size = [size.width, size.height].map(|length| (length * scale).ceil().max(1.0) as u32);
    let downscaled_image =
        (target_size[0] < pixels.width()).then(|| image::imageops::thumbnail(pixels, target_size[0], target_size[1]));
    let pixels = downscaled_image.as_ref().unwrap_or(pixels);
    let mut pixmap = Pixmap::new(pixels.width() as u16, pixels.height() as u16);
    for (destination, source) in pixmap.data_mut().iter_mut().zip(pixels.pixels()) {
        let premultiplied_pixel: PremulRgba8 =
            AlphaColor::<Srgb>::from_rgba8(source[0], source[1], source[2], source[3]).premultiply().to_rgba8();
        *destination = premultiplied_pixel;
    }
    let transform = Affine::scale_non_uniform(
        f64::from(size.width) / f64::from(pixels.width()),
        f64::from(size.height) / f64::from(pixels.height()),
    );
    let area = Rect::from_origin_size(
        (f64::from(position.x), f64::from(position.y)),
        (f64::from(size.width), f64::from(size.height)),
    );
    context.set_paint(Image {
        image: ImageSource::Pixmap(Arc::new(pixmap)),
        sampler: ImageSampler::default().with_quality(ImageQuality::Medium),
    });
    context.set_paint_transform(transform.then_translate(area.origin().to_vec2()));
    context.fill_rect(&area);
    context.reset_paint_transform();
}

fn draw_face(context: &mut RenderContext, position: Point, figure: &FaceFigure) {
    let page_transform = *context.transform();
    context.push_clip_layer(&figure.build_outline(position));
    context.set_transform(page_transform * figure.compute_transform(position));
    figure.display_list.paint(context);
    context.set_transform(page_transform);
    context.pop_layer();
}

fn draw_run(context: &mut RenderContext, resources: &mut Resources, start: Point, run: &Run) {
    let mut cursor = start;
    let glyphs = run.glyphs.iter().map(move |glyph| {
        let Point { x, y } = cursor + glyph.offset;
        cursor.x += glyph.advance;
        vello_cpu::Glyph { id: glyph.id.into(), x, y }
    });
    fill_glyphs(context, resources, run, glyphs);
}

fn fill_glyphs(
    context: &mut RenderContext,
    resources: &mut Resources,
    run: &Run,
    glyphs: impl Iterator<Item = vello_cpu::Glyph> + Clone,
) {
    context.set_paint(to_srgb(run.colour));
    let font = context.glyph_run(resources, &run.font).font_size(run.size).normalized_coords(&run.coordinates);
    // Ignore failures: a font that cannot be drawn leaves a gap, and the rest of the page still renders.
    let _result = font.hint(false).fill_glyphs(glyphs);
}

/// Draws the band of `page` that starts at pixel row `top` in `context`, replacing its content.
fn draw_band(context: &mut RenderContext, resources: &mut Resources, page: &Page, scale: f32, top: u32) {
    let scale = scale * page.scale;
    let band = top as f32 / scale..(top + u32::from(context.height())) as f32 / scale;
    context.reset();
    context.set_paint(WHITE);
    context.fill_rect(&Rect::new(0.0, 0.0, context.width().into(), context.height().into()));
    context.set_transform(Affine::scale(scale.into()).then_translate((0.0, -f64::from(top)).into()));
    for ((colour, stroke_style), shape) in page.collect_shapes(band.clone()) {
        context.set_paint(to_srgb(colour));
        let stroke = Stroke::new(stroke_style.width().into()).with_caps(if stroke_style == StrokeStyle::Bar {
            Cap::Round
        } else {
            Cap::Butt
        });
        context.set_stroke(stroke.with_dashes(0.0, stroke_style.dash_pattern().iter().map(|dash| f64::from(*dash))));
        context.stroke_path(&shape);
    }
    for &PositionedCommand { position, ref command } in &page.commands {
        match command {
            DrawCommand::Text(line) => {
                for run in &line.runs {
                    if position.y + run.size > band.start && position.y - MAX_ASCENT_RATIO * run.size < band.end {
                        draw_run(context, resources, position + run.offset, run);
                    }
                }
            }
            DrawCommand::Image(image) if position.y < band.end && position.y + image.size.height > band.start => {
                if let Some(pixels) = image.pixels() {
                    draw_image(context, position, image.size, pixels, scale);
                }
            }
            DrawCommand::Face(figure) if position.y < band.end && position.y + figure.size.height > band.start => {
                draw_face(context, position, figure);
            }
            _ => {}
        }
    }
    context.flush();
}

/// Returns the bounding box of the glyph's image: its top left relative to the glyph origin, and its size. It is
/// independent of kerning, and contains outlines that overhang their advance, such as combining marks.
pub(super) fn compute_glyph_bounds(run: &Run, glyph: &Glyph) -> (Point, Size) {
    let location: Vec<_> = run.coordinates.iter().map(|bits| NormalizedCoord::from_bits(*bits)).collect();
    let font = FontRef::from_index(run.font.data.data(), run.font.index).ok();
    let metrics = font.map(|font| font.glyph_metrics(FontSize::new(run.size), LocationRef::new(&location)));
    let advance = metrics.as_ref().and_then(|metrics| metrics.advance_width(glyph.id.into())).unwrap_or(glyph.advance);
    let bounds = metrics.and_then(|metrics| metrics.bounds(glyph.id.into())).unwrap_or_default();
    let margin = run.size / 4.0;
    let (left, right) = (bounds.x_min.min(0.0) - margin, bounds.x_max.max(advance) + margin);
    let (ascent, descent) = (bounds.y_max.max(run.size) + margin, (-bounds.y_min).max(margin) + margin);
    (Point::new(left, -ascent), Size::new(right - left, ascent + descent))
}

/// Renders `glyph` on a transparent background, for fonts that a PDF cannot embed. One image is used for every font
/// size.
pub(super) fn rasterise_glyph(run: &Run, glyph: &Glyph) -> image::RgbaImage {
    /// Gives over 400 dpi at title size, the largest font size.
    const PIXELS_PER_EM: f32 = 136.0;
    let ((top_left, size), scale) = (compute_glyph_bounds(run, glyph), PIXELS_PER_EM / run.size);
    let [width, height] = compute_pixel_size(size, scale);
    let (mut context, mut resources) = (RenderContext::new(width, height), Resources::new());
    context.set_transform(Affine::scale(scale.into()));
    let positioned_glyph = vello_cpu::Glyph { id: glyph.id.into(), x: -top_left.x, y: -top_left.y };
    fill_glyphs(&mut context, &mut resources, run, std::iter::once(positioned_glyph));
    context.flush();
    let mut pixmap = Pixmap::new(width, height);
    context.render(&mut pixmap, &mut resources);
    image::RgbaImage::from_raw(width.into(), height.into(), pixmap.take_rgba8(ImageAlphaType::Alpha))
        .unwrap_or_default()
}

fn compute_pixel_size(size: Size, scale: f32) -> [u16; 2] {
    [size.width, size.height].map(|length| (length * scale).round().max(1.0) as u16)
}

/// Renders `page` at `width` pixels, and returns its pixel size and RGBA bytes.
pub fn render_preview(page: &Page, width: u16) -> ([u16; 2], Vec<u8>) {
    let scale = f32::from(width) / page.size.width;
    let size = compute_pixel_size(page.size, scale);
    (size, BandRasteriser::new(page, scale, size[1]).render_band(0).to_vec())
}

/// Renders a page one band at a time, reusing its buffers and glyph cache.
pub(super) struct BandRasteriser<'a> {
    page: &'a Page,
    /// Pixels per point.
    scale: f32,
    context: RenderContext,
    resources: Resources,
    band: Pixmap,
}

impl<'a> BandRasteriser<'a> {
    pub fn new(page: &'a Page, scale: f32, band_height: u16) -> Self {
        let [width, _] = compute_pixel_size(page.size, scale);
        let (context, band) = (RenderContext::new(width, band_height), Pixmap::new(width, band_height));
        Self { page, scale, context, resources: Resources::new(), band }
    }

    /// Renders the band that starts at pixel row `top`, and returns its RGBA bytes.
    pub fn render_band(&mut self, top: u16) -> &[u8] {
        draw_band(&mut self.context, &mut self.resources, self.page, self.scale, top.into());
        self.context.render(&mut self.band, &mut self.resources);
        self.band.data_as_u8_slice()
    }
}
