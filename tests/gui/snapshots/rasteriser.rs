//! A software rasteriser for egui's meshes, so that screens render identically on any machine, with no GPU.

use std::cell::RefCell;
use std::collections::HashMap;
use std::ops::Range;
use std::rc::Rc;

use egui::epaint::{ClippedPrimitive, ImageDelta, Primitive, Vertex};
use egui::{Color32, ColorImage, ImageData, Pos2, Rect, TextureId, TexturesDelta};
use image::RgbImage;

/// Premultiplied RGBA in gamma space, where egui blends. Each channel is from 0 to 255.
type Channels = [f32; 4];

/// Records each texture's updates since it was last replaced. Clones share the record.
#[derive(Clone, Default)]
pub struct TextureLog(Rc<RefCell<HashMap<TextureId, Vec<ImageDelta>>>>);

impl egui_kittest::TestRenderer for TextureLog {
    fn handle_delta(&mut self, delta: &mut TexturesDelta) {
        let mut log = self.0.borrow_mut();
        for (id, updates) in delta.set.drain() {
            for update in updates {
                let history = log.entry(id).or_default();
                if update.is_whole() {
                    history.clear();
                }
                history.push(update);
            }
        }
        for id in delta.free.drain() {
            log.remove(&id);
        }
    }
}

impl TextureLog {
    fn build_texture(&self, id: TextureId) -> Texture {
        let history = &self.0.borrow()[&id];
        let ImageData::Color(base) = &history[0].image;
        let [width, height] = base.resolution();
        let mut pixels = base.pixels().to_vec();
        for update in &history[1..] {
            let (ImageData::Color(patch), [left, top]) = (&update.image, update.pos.unwrap());
            for (y, row) in (top..).zip(iterate_rows(patch)) {
                pixels[y * width + left..][..row.len()].copy_from_slice(row);
            }
        }
        Texture { width, height, pixels }
    }
}

fn iterate_rows(image: &ColorImage) -> impl Iterator<Item = &[Color32]> {
    image.pixels().chunks(image.width().max(1))
}

struct Texture {
    width: usize,
    height: usize,
    pixels: Vec<Color32>,
}

impl Texture {
    /// Samples at the normalised position `uv`, with bilinear filtering and clamped edges.
    fn sample(&self, uv: Pos2) -> Channels {
        let x = (uv.x * self.width as f32 - 0.5).max(0.0);
        let y = (uv.y * self.height as f32 - 0.5).max(0.0);
        let get_texel = |column: usize, row: usize| {
            to_channels(self.pixels[row.min(self.height - 1) * self.width + column.min(self.width - 1)])
        };
        let sample_row = |row| interpolate(get_texel(x as usize, row), get_texel(x as usize + 1, row), x.fract());
        interpolate(sample_row(y as usize), sample_row(y as usize + 1), y.fract())
    }
}

fn to_channels(colour: Color32) -> Channels {
    colour.to_array().map(f32::from)
}

fn interpolate(start: Channels, end: Channels, fraction: f32) -> Channels {
    std::array::from_fn(|index| start[index] + (end[index] - start[index]) * fraction)
}

/// A point on the edge of a triangle, with its interpolated attributes.
#[derive(Clone, Copy)]
struct EdgePoint {
    x: f32,
    uv: Pos2,
    colour: Channels,
}

/// Returns the point at height `y` on the edge from `top` to `bottom`.
fn intersect_edge(top: &Vertex, bottom: &Vertex, y: f32) -> EdgePoint {
    let fraction = (y - top.pos.y) / (bottom.pos.y - top.pos.y);
    EdgePoint {
        x: top.pos.x + (bottom.pos.x - top.pos.x) * fraction,
        uv: top.uv + (bottom.uv - top.uv) * fraction,
        colour: interpolate(to_channels(top.color), to_channels(bottom.color), fraction),
    }
}

/// Returns the pixels whose centres are in `start..end`. The range is half-open, so that triangles with a shared edge
/// never cover the same pixel.
fn to_pixel_range(start: f32, end: f32) -> Range<usize> {
    (start - 0.5).ceil() as usize..(end - 0.5).ceil() as usize
}

fn draw_span(row: &mut [[u8; 3]], left: EdgePoint, right: EdgePoint, clip: Rect, texture: &Texture) {
    let columns = to_pixel_range(left.x.max(clip.left()), right.x.min(clip.right()));
    let shade = |fraction: f32| -> Channels {
        let texel = texture.sample(left.uv + (right.uv - left.uv) * fraction);
        let tint = interpolate(left.colour, right.colour, fraction);
        std::array::from_fn(|index| texel[index] * tint[index] / 255.0)
    };
    // Most pixels are in opaque backgrounds, and shading each is too slow in an unoptimised build.
    if left.uv == right.uv
        && left.colour.map(f32::to_bits) == right.colour.map(f32::to_bits)
        && let [red, green, blue, u8::MAX] = shade(0.0).map(|channel| channel.round() as u8)
    {
        return row.get_mut(columns).unwrap_or_default().fill([red, green, blue]);
    }
    for column in columns {
        let source = shade((column as f32 + 0.5 - left.x) / (right.x - left.x));
        for (destination, channel) in row[column].iter_mut().zip(source) {
            *destination = (channel + f32::from(*destination) * (1.0 - source[3] / 255.0)).round() as u8;
        }
    }
}

fn draw_triangle(rows: &mut [Vec<[u8; 3]>], mut vertices: [&Vertex; 3], clip: Rect, texture: &Texture) {
    vertices.sort_by(|a, b| a.pos.y.total_cmp(&b.pos.y));
    let [top, middle, bottom] = vertices;
    for row_index in to_pixel_range(top.pos.y.max(clip.top()), bottom.pos.y.min(clip.bottom())) {
        let y = row_index as f32 + 0.5;
        let long_edge = intersect_edge(top, bottom, y);
        let short_edge =
            if y < middle.pos.y { intersect_edge(top, middle, y) } else { intersect_edge(middle, bottom, y) };
        let (left, right) = if long_edge.x < short_edge.x { (long_edge, short_edge) } else { (short_edge, long_edge) };
        draw_span(&mut rows[row_index], left, right, clip, texture);
    }
}

/// Draws `primitives` at one pixel per point, in an image of the size of `screen`.
pub fn rasterise_frame(primitives: &[ClippedPrimitive], texture_log: &TextureLog, screen: Rect) -> RgbImage {
    let mut rows = vec![vec![[0; 3]; screen.width() as usize]; screen.height() as usize];
    let mut textures = HashMap::new();
    for ClippedPrimitive { clip_rect, primitive } in primitives {
        let Primitive::Mesh(mesh) = primitive else { panic!("a paint callback cannot be rasterised") };
        let texture = textures.entry(mesh.texture_id).or_insert_with(|| texture_log.build_texture(mesh.texture_id));
        for indexes in mesh.indices.as_chunks::<3>().0 {
            let vertices = indexes.map(|index| &mesh.vertices[index as usize]);
            draw_triangle(&mut rows, vertices, clip_rect.intersect(screen), texture);
        }
    }
    RgbImage::from_raw(screen.width() as u32, screen.height() as u32, rows.concat().into_flattened()).unwrap()
}
