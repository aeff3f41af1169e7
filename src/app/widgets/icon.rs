//! Icons from Material Design Icons, rasterised on first use, and the buttons that show them.

use egui::{Button, Color32, ColorImage, Context, Id, Image, Rect, TextureHandle, TextureOptions, Ui, Vec2};
use icondata_mdi as mdi;
use vello_cpu::kurbo::{Affine, BezPath};
use vello_cpu::{Pixmap, RenderContext, Resources};

use super::Canvas;

/// The side of an icon, in points.
pub const ICON_SIZE: f32 = 16.0;
/// The side of each icon's SVG view box.
const VIEW_BOX_SIZE: f64 = 24.0;

/// An icon. It is decorative: the adjacent text is the accessible name.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, strum::VariantArray)]
pub enum Icon {
    AddCharacter,
    AddGroup,
    AwardXp,
    Copy,
    Delete,
    Dice,
    Export,
    Import,
    LevelUp,
    Print,
    Reroll,
    Save,
    Shop,
    Ammunition,
    Armour,
    Bow,
    Gear,
    Gem,
    Magic,
    Potion,
    Ring,
    Scroll,
    Shield,
    Wand,
    Weapon,
}

impl Icon {
    fn svg_element(self) -> &'static str {
        let icon = match self {
            Self::AddCharacter => mdi::MdiAccountPlusOutline,
            Self::AddGroup => mdi::MdiAccountMultiplePlusOutline,
            Self::AwardXp => mdi::MdiStarPlusOutline,
            Self::Copy => mdi::MdiContentCopy,
            Self::Delete => mdi::MdiTrashCanOutline,
            Self::Dice => mdi::MdiDiceMultipleOutline,
            Self::Export => mdi::MdiTrayArrowUp,
            Self::Import => mdi::MdiTrayArrowDown,
            Self::LevelUp => mdi::MdiChevronDoubleUp,
            Self::Print => mdi::MdiPrinterOutline,
            Self::Reroll => mdi::MdiDice5Outline,
            Self::Save => mdi::MdiContentSaveOutline,
            Self::Shop => mdi::MdiStorefrontOutline,
            Self::Ammunition => mdi::MdiArrowProjectile,
            Self::Armour => mdi::MdiTshirtCrewOutline,
            Self::Bow => mdi::MdiBowArrow,
            Self::Gear => mdi::MdiBagPersonalOutline,
            Self::Gem => mdi::MdiDiamondStone,
            Self::Magic => mdi::MdiCreation,
            Self::Potion => mdi::MdiBottleTonicOutline,
            Self::Ring => mdi::MdiRing,
            Self::Scroll => mdi::MdiScriptTextOutline,
            Self::Shield => mdi::MdiShieldOutline,
            Self::Wand => mdi::MdiAutoFix,
            Self::Weapon => mdi::MdiSword,
        };
        icon.data
    }

    /// Renders the icon in white, `pixel_size` pixels square. Each icon is one `<path d="…" />` element.
    fn rasterise(self, pixel_size: u16) -> ColorImage {
        let path_data = self.svg_element().split('"').nth(1).unwrap_or_default();
        let mut context = RenderContext::new(pixel_size, pixel_size);
        context.set_transform(Affine::scale(f64::from(pixel_size) / VIEW_BOX_SIZE));
        context.fill_path(&BezPath::from_svg(path_data).unwrap_or_default());
        context.flush();
        let mut pixmap = Pixmap::new(pixel_size, pixel_size);
        context.render(&mut pixmap, &mut Resources::new());
        let pixels = pixmap.data().iter().map(|pixel| Color32::from_white_alpha(pixel.a)).collect();
        ColorImage::new([pixel_size.into(); 2], pixels)
    }

    fn load_texture(self, context: &Context) -> TextureHandle {
        let pixel_size = (ICON_SIZE * context.pixels_per_point()).round().max(1.0) as u16;
        let cache_key = Id::unique((self, pixel_size));
        context.data(|data| data.get_temp(cache_key)).unwrap_or_else(|| {
            let texture = context.load_texture("icon", self.rasterise(pixel_size), TextureOptions::LINEAR);
            context.data_mut(|data| data.insert_temp(cache_key, texture.clone()));
            texture
        })
    }

    /// Returns the icon as a white image, which the caller tints.
    pub fn to_image(self, ui: &Ui) -> Image<'static> {
        Image::from_texture((self.load_texture(ui.ctx()).id(), Vec2::splat(ICON_SIZE)))
    }

    /// Builds a button with this icon before `label`.
    pub fn build_button(self, ui: &Ui, label: &str) -> Button<'static> {
        Button::new((self.to_image(ui), label.to_owned())).image_tint_follows_text_color(true)
    }

    /// Draws the icon on `canvas`, with its left edge at `x` and its centre at `centre_y`.
    pub fn draw(self, canvas: &Canvas, x: f32, centre_y: f32, colour: Color32) {
        let area = Rect::from_min_size(canvas.to_screen(x, centre_y - ICON_SIZE / 2.0), Vec2::splat(ICON_SIZE));
        let whole_texture = Rect::from_min_max(egui::Pos2::ZERO, egui::pos2(1.0, 1.0));
        canvas.painter.image(self.load_texture(canvas.painter.ctx()).id(), area, whole_texture, colour);
    }
}

#[cfg(test)]
mod tests {
    use strum::VariantArray;

    use super::Icon;

    #[test]
    fn every_icon_has_opaque_and_transparent_pixels() {
        for icon in Icon::VARIANTS {
            let image = icon.rasterise(48);
            assert!(image.pixels().iter().any(egui::Color32::is_opaque), "{icon:?}");
            assert!(image.pixels().iter().any(|pixel| pixel.a() == 0), "{icon:?}");
        }
    }
}
