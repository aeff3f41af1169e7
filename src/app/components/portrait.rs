//! Draws a character's picture or generated face, from a cache of textures.

use std::collections::HashMap;
use std::sync::Arc;

use egui::epaint::RectShape;
use egui::{Color32, ColorImage, Context, Id, Pos2, Rect, TextureHandle, TextureOptions, Ui, Vec2};
use image::imageops::FilterType;

use super::draw_class_icon;
use crate::app::widgets::Canvas;
use crate::base::EncodedImage;
use crate::character::Character;
use crate::portrait::{DisplayList, Face, Framing};

/// The number of cached textures above which those that are off screen are evicted.
const CACHE_CAPACITY: usize = 256;
/// The width below which a face is drawn as a close-up.
const CLOSE_UP_WIDTH: f32 = 44.0;

#[derive(Clone)]
struct CachedTexture {
    /// `None` for a corrupt picture.
    texture: Option<TextureHandle>,
    last_used_pass: u64,
    /// Keeps the picture allocated, because its address is the cache key.
    _picture: Option<EncodedImage>,
}

#[derive(Clone, Default)]
struct TextureCache {
    entries: HashMap<Id, CachedTexture>,
    /// The pass in which a picture was last decoded.
    last_decode_pass: Option<u64>,
}

fn access_cache<R>(context: &Context, access: impl FnOnce(&mut TextureCache) -> R) -> R {
    context.data_mut(|data| access(data.get_temp_mut_or_default(Id::unique("portrait textures"))))
}

fn get_cached_texture(context: &Context, key: Id) -> Option<CachedTexture> {
    let pass = context.cumulative_pass_nr();
    access_cache(context, |cache| {
        let entry = cache.entries.get_mut(&key)?;
        entry.last_used_pass = pass;
        Some(entry.clone())
    })
}

fn insert_texture(
    context: &Context,
    key: Id,
    image: Option<ColorImage>,
    picture: Option<&EncodedImage>,
) -> CachedTexture {
    let pass = context.cumulative_pass_nr();
    let texture = image.map(|image| context.load_texture("portrait", image, TextureOptions::LINEAR));
    let entry = CachedTexture { texture, last_used_pass: pass, _picture: picture.cloned() };
    access_cache(context, |cache| {
        if cache.entries.len() >= CACHE_CAPACITY {
            cache.entries.retain(|_, entry| entry.last_used_pass + 1 >= pass);
        }
        cache.entries.insert(key, entry.clone());
    });
    entry
}

fn to_pixel_size(context: &Context, size: Vec2) -> [u16; 2] {
    [size.x, size.y].map(|length| (length * context.pixels_per_point()).round().max(1.0) as u16)
}

fn load_face_texture(context: &Context, face: &Face, framing: Framing, size: Vec2) -> Option<TextureHandle> {
    let pixel_size = to_pixel_size(context, size);
    let key = Id::unique((face, framing, pixel_size));
    let render_face = || {
        let pixels = DisplayList::new(face).render_pixels(framing, pixel_size);
        insert_texture(
            context,
            key,
            Some(ColorImage::from_rgba_premultiplied(pixel_size.map(usize::from), &pixels)),
            None,
        )
    };
    get_cached_texture(context, key).unwrap_or_else(render_face).texture
}

/// Returns `picture` cropped to `size`. Only one picture is decoded per pass, so that a list of them scrolls smoothly;
/// the others return `None` and request a repaint.
fn load_picture_texture(context: &Context, picture: &EncodedImage, size: Vec2) -> Option<TextureHandle> {
    let (pixel_size, pass) = (to_pixel_size(context, size), context.cumulative_pass_nr());
    let key = Id::unique((Arc::as_ptr(picture.bytes()).addr(), pixel_size));
    if let Some(entry) = get_cached_texture(context, key) {
        return entry.texture;
    }
    if access_cache(context, |cache| cache.last_decode_pass.replace(pass)) == Some(pass) {
        context.request_repaint();
        return None;
    }
    let image = picture.decode_pixels().ok().map(|pixels| {
        let [width, height] = pixel_size.map(u32::from);
        let pixels = image::DynamicImage::from(pixels).resize_to_fill(width, height, FilterType::Triangle).into_rgba8();
        ColorImage::from_rgba_unmultiplied([pixels.width() as usize, pixels.height() as usize], &pixels)
    });
    insert_texture(context, key, image, Some(picture)).texture
}

fn compute_corner_radius(size: Vec2) -> f32 {
    (size.x / 8.0).min(8.0)
}

fn draw_texture(canvas: &Canvas, area: Rect, texture: &TextureHandle) {
    let shape = RectShape::filled(area, compute_corner_radius(area.size()), Color32::WHITE);
    canvas.painter.add(shape.with_texture(texture.id(), Rect::from_min_size(Pos2::ZERO, Vec2::ONE)));
}

/// Draws `face` in the screen rectangle `area`.
pub fn draw_face(canvas: &Canvas, area: Rect, face: &Face, framing: Framing) {
    if canvas.painter.clip_rect().intersects(area)
        && let Some(texture) = load_face_texture(canvas.painter.ctx(), face, framing, area.size())
    {
        draw_texture(canvas, area, &texture);
    }
}

/// Draws the character's picture, or else the face, or else the class icon. The best aspect ratio for `size` is 5:6.
pub fn draw_portrait(canvas: &Canvas, x: f32, y: f32, size: Vec2, character: &Character) {
    let area = Rect::from_min_size(canvas.to_screen(x, y), size);
    if !canvas.painter.clip_rect().intersects(area) {
        return;
    }
    if let (None, Some(face)) = (&character.portrait, &character.face) {
        return draw_face(canvas, area, face, if size.x < CLOSE_UP_WIDTH { Framing::CloseUp } else { Framing::Full });
    }
    let picture = character.portrait.as_ref();
    if let Some(texture) = picture.and_then(|picture| load_picture_texture(canvas.painter.ctx(), picture, size)) {
        return draw_texture(canvas, area, &texture);
    }
    canvas.fill_rect(x, y, size, compute_corner_radius(size), canvas.colours.track);
    let icon_size = (size.x * 0.6).min(52.0);
    let offset = (size - Vec2::splat(icon_size)) / 2.0;
    draw_class_icon(canvas, x + offset.x, y + offset.y, icon_size, character.state().classes.first());
}

/// Shows [`draw_portrait`] as a decorative widget, which a screen reader skips.
pub fn show_portrait(ui: &mut Ui, character: &Character, size: Vec2) {
    draw_portrait(&Canvas::new_decoration(ui, size), 0.0, 0.0, size, character);
}

/// Shows `face`, with its description as the accessible name.
pub fn show_face(ui: &mut Ui, face: &Face, size: Vec2) {
    let canvas = Canvas::new_graphic(ui, size, &face.describe(), false);
    draw_face(&canvas, canvas.response.rect, face, Framing::Full);
}
