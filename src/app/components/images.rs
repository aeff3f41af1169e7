//! Class icons, portraits and banners.

use std::collections::BTreeMap;
use std::sync::{Arc, LazyLock};

use egui::{ColorImage, Id, Rect, Stroke, TextureHandle, TextureOptions, Ui, Vec2};
use vello_cpu::kurbo::{self, BezPath, PathEl};

use crate::app::theme;
use crate::app::widgets::Canvas;
use crate::base::{ClassName, EncodedImage};

/// The polylines of each icon in `classes.svg`, in a 24×24 view box.
static ICONS: LazyLock<BTreeMap<&str, Vec<Vec<Vec2>>>> = LazyLock::new(|| {
    let parse_icon = |line: &'static str| {
        let get_attribute = |name: &str| line.split_once(name)?.1.split('"').next();
        let mut strokes: Vec<Vec<Vec2>> = Vec::new();
        kurbo::flatten(BezPath::from_svg(get_attribute(" d=\"")?).ok()?, 0.03, |element| {
            if matches!(element, PathEl::MoveTo(_)) {
                strokes.push(Vec::new());
            }
            if let Some(stroke) = strokes.last_mut() {
                stroke.extend(
                    element.end_point().map(|to| Vec2::new(to.x as f32, to.y as f32)).or(stroke.first().copied()),
                );
            }
        });
        Some((get_attribute(" id=\"")?, strokes))
    };
    include_str!("../../../icons/classes.svg").lines().filter_map(parse_icon).collect()
});

/// Draws the icon for `class`. Custom classes and characters with no class use a generic icon.
pub fn draw_class_icon(canvas: &Canvas, x: f32, y: f32, size: f32, class: Option<&ClassName>) {
    let strokes = class.and_then(|class| ICONS.get(&**class)).or(ICONS.get("other"));
    for stroke in strokes.into_iter().flatten() {
        let points = stroke.iter().map(|point| canvas.to_screen(x, y) + *point * size / 24.0).collect();
        canvas.painter.line(points, Stroke::new((size / 17.0).max(1.3), canvas.colours.accent));
    }
}

/// Shows `encoded_image` in a frame, or the class icon if it is `None`.
pub fn show_image(
    ui: &mut Ui,
    label: &str,
    size: Vec2,
    encoded_image: Option<&EncodedImage>,
    class: Option<&ClassName>,
) {
    let frame = Canvas::new_graphic(ui, size, label, false);
    let Some(encoded_image) = encoded_image else {
        frame.fill_rect(0.0, 0.0, size, 8.0, frame.colours.track);
        return draw_class_icon(&frame, size.x / 2.0 - 26.0, size.y / 2.0 - 26.0, 52.0, class);
    };
    // Cache one texture per `label`, replaced when a different image is shown.
    let memory_id = Id::unique(("picture", label));
    let cached_texture = ui.data(|data| data.get_temp::<(EncodedImage, Option<TextureHandle>)>(memory_id));
    let texture = cached_texture
        .filter(|(cached_texture, _)| Arc::ptr_eq(cached_texture.bytes(), encoded_image.bytes()))
        .map_or_else(
            || {
                let texture = encoded_image.decode_pixels().ok().map(|pixels| {
                    let pixels = image::DynamicImage::from(pixels).thumbnail(420, 420).into_rgba8();
                    let image = ColorImage::from_rgba_unmultiplied(
                        [pixels.width() as usize, pixels.height() as usize],
                        &pixels,
                    );
                    ui.ctx().load_texture(
                        label,
                        image,
                        TextureOptions::LINEAR.with_mipmap_mode(Some(egui::TextureFilter::Linear)),
                    )
                });
                ui.data_mut(|data| data.insert_temp(memory_id, (encoded_image.clone(), texture.clone())));
                texture
            },
            |(_, texture)| texture,
        );
    let Some(texture) = texture else {
        return frame.draw_wrapped_text(
            0.0,
            0.0,
            size.x,
            "This image is corrupt.",
            theme::regular_font(theme::SMALL),
            frame.colours.muted_text,
        );
    };
    let area = Rect::from_center_size(
        frame.response.rect.center(),
        texture.resolution_vec2() * (size / texture.resolution_vec2()).min_elem(),
    );
    frame.draw_image(&texture, area);
}

pub fn draw_app_icon(canvas: &Canvas, x: f32, y: f32, size: f32) {
    let (context, memory_id) = (canvas.painter.ctx(), Id::unique("app icon"));
    let texture = context.data(|data| data.get_temp::<TextureHandle>(memory_id)).or_else(|| {
        let icon = eframe::icon_data::from_png_bytes(include_bytes!("../../../icons/png/128x128.png")).ok()?;
        let texture = context.load_texture("app icon", ColorImage::from(&icon), TextureOptions::LINEAR);
        context.data_mut(|data| data.insert_temp(memory_id, texture.clone()));
        Some(texture)
    });
    if let Some(texture) = texture {
        canvas.draw_image(&texture, Rect::from_min_size(canvas.to_screen(x, y), Vec2::splat(size)));
    }
}
