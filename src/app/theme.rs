//! All colours and text styles, named by role.

use std::sync::Arc;

use egui::text::{LayoutJob, TextFormat};
use egui::{
    Align, Color32, CornerRadius, FontData, FontDefinitions, FontFamily, FontId, FontTweak, Stroke, TextStyle, Theme,
    ThemePreference, vec2,
};

use crate::base::fonts;
use crate::rules::Status;
use crate::storage::ThemeChoice;

pub struct Palette {
    pub background: Color32,
    /// The background of bars and side panels.
    pub chrome: Color32,
    pub card: Color32,
    pub divider: Color32,
    /// The border of a control.
    pub border: Color32,
    /// The background of an empty bar or a neutral chip.
    pub track: Color32,
    pub text: Color32,
    pub muted_text: Color32,
    pub accent: Color32,
    pub on_accent: Color32,
    /// A fill between `selection` and `accent`, behind ordinary text.
    pub soft_accent: Color32,
    /// The background of a selected item.
    pub selection: Color32,
    pub success: Color32,
    pub warning: Color32,
    /// The part of a bar that a roll has added.
    pub gain: Color32,
    /// The background of something that a roll has unlocked.
    pub gain_background: Color32,
    statuses: [Color32; 5],
}

const fn colour_from_hex(rgb: u32) -> Color32 {
    Color32::from_rgb((rgb >> 16) as u8, (rgb >> 8) as u8, rgb as u8)
}

const LIGHT: Palette = Palette {
    background: colour_from_hex(0xf6f1e6),
    chrome: colour_from_hex(0xeee7d7),
    card: colour_from_hex(0xfffdf8),
    divider: colour_from_hex(0xe0d7c4),
    border: colour_from_hex(0xb5aa92),
    track: colour_from_hex(0xebe3d2),
    text: colour_from_hex(0x26221c),
    muted_text: colour_from_hex(0x686052),
    accent: colour_from_hex(0x8a2f27),
    on_accent: colour_from_hex(0xfffdf8),
    soft_accent: colour_from_hex(0xf0c9be),
    selection: colour_from_hex(0xf6e3db),
    success: colour_from_hex(0x256a66),
    warning: colour_from_hex(0x7d5408),
    gain: colour_from_hex(0xd49a2a),
    gain_background: colour_from_hex(0xfcefd3),
    statuses: [
        colour_from_hex(0xb9b0a0),
        colour_from_hex(0x7fb0a8),
        colour_from_hex(0x3f8a82),
        colour_from_hex(0x1f5f63),
        colour_from_hex(0xb8862b),
    ],
};

const DARK: Palette = Palette {
    background: colour_from_hex(0x1e1c19),
    chrome: colour_from_hex(0x171513),
    card: colour_from_hex(0x292622),
    divider: colour_from_hex(0x3c372f),
    border: colour_from_hex(0x675f51),
    track: colour_from_hex(0x3a352e),
    text: colour_from_hex(0xede6d8),
    muted_text: colour_from_hex(0xb3aa99),
    accent: colour_from_hex(0xe8998a),
    on_accent: colour_from_hex(0x26120e),
    soft_accent: colour_from_hex(0x6e3a32),
    selection: colour_from_hex(0x472f2a),
    success: colour_from_hex(0x7cc7bc),
    warning: colour_from_hex(0xe3b964),
    gain: colour_from_hex(0xe0b050),
    gain_background: colour_from_hex(0x40351f),
    statuses: [
        colour_from_hex(0x857d6e),
        colour_from_hex(0x4f8f87),
        colour_from_hex(0x62b3a8),
        colour_from_hex(0x9adcd6),
        colour_from_hex(0xe0b050),
    ],
};

impl Palette {
    pub fn status_colour(&self, status: Status) -> Color32 {
        self.statuses[status.pip_count()]
    }
}

pub fn get_palette(theme: Theme) -> &'static Palette {
    if theme == Theme::Dark { &DARK } else { &LIGHT }
}

pub fn colours(ui: &egui::Ui) -> &'static Palette {
    get_palette(Theme::from_dark_mode(ui.visuals().dark_mode))
}

// Font sizes in points, in ascending order.

/// Text inside a small painted shape.
pub const BADGE: f32 = 9.5;
/// The uppercase label above a stat or a column.
pub const CAPTION: f32 = 10.5;
/// Scales and axes.
pub const EXTRA_SMALL: f32 = 11.0;
/// Hints, and the second line of a row.
pub const SMALL: f32 = 12.0;
/// The rows of a dense list or table.
pub const LABEL: f32 = 13.0;
/// Ordinary text and buttons.
pub const BODY: f32 = 14.0;
/// The sentence under a title.
pub const LEAD: f32 = 15.0;
/// The name on a selectable card.
pub const SUBHEADING: f32 = 16.0;
/// The name of a section or a form.
pub const HEADING: f32 = 19.0;
/// A prominent stat value.
pub const STAT_VALUE: f32 = 22.0;
/// The name of a screen.
pub const TITLE: f32 = 28.0;
/// The app's name on the start screen.
pub const BANNER: f32 = 44.0;

pub fn regular_font(size: f32) -> FontId {
    FontId::proportional(size)
}

pub fn bold_font(size: f32) -> FontId {
    FontId::new(size, FontFamily::Name("strong".into()))
}

/// The heading font. It has old-style digits, so lay out its text with [`layout_text`].
pub fn heading_font(size: f32) -> FontId {
    FontId::new(size, FontFamily::Name("heading".into()))
}

/// Lays out `text` in `font`. In the heading font, digits use the bold font instead, because old-style digits make
/// "Guard 10" read as "Guard IO".
pub fn layout_text(text: &str, font: FontId, colour: Color32) -> LayoutJob {
    if font != heading_font(font.size) {
        return LayoutJob::simple_singleline(text.to_string(), font, colour);
    }
    let mut job = LayoutJob { break_on_newline: false, ..LayoutJob::default() };
    let chars: Vec<char> = text.chars().collect();
    for run in chars.chunk_by(|a, b| a.is_ascii_digit() == b.is_ascii_digit()) {
        let mut format = TextFormat { valign: Align::Min, ..TextFormat::simple(font.clone(), colour) };
        if run.iter().any(char::is_ascii_digit) {
            format.font_id = bold_font(font.size * 0.88);
            // This line height aligns the baselines of the two fonts.
            format.line_height = Some(font.size * 1.26);
        }
        job.append(&String::from_iter(run), 0.0, format);
    }
    job
}

pub fn set_theme(context: &egui::Context, choice: ThemeChoice) {
    context.set_theme(match choice {
        ThemeChoice::System => ThemePreference::System,
        ThemeChoice::Light => ThemePreference::Light,
        ThemeChoice::Dark => ThemePreference::Dark,
    });
}

pub fn install_theme(context: &egui::Context) {
    let mut definitions = FontDefinitions::empty();
    // Headings are large enough to need no hinting, and hinting their font takes longer than the rest of the start
    // screen.
    let unhinted_tweak = FontTweak { hinting: Some(false), ..FontTweak::default() };
    for (name, font) in [
        ("text", FontData::from_static(fonts::REGULAR)),
        ("strong", FontData::from_static(fonts::SEMI_BOLD)),
        ("heading", FontData::from_static(fonts::HEADING).tweak(unhinted_tweak)),
    ] {
        definitions.font_data.insert(name.to_owned(), Arc::new(font));
    }
    for (family, names) in [
        (FontFamily::Proportional, &["text"][..]),
        (FontFamily::Monospace, &["text"]),
        (bold_font(BODY).family, &["strong"]),
        (heading_font(BODY).family, &["heading", "strong"]),
    ] {
        definitions.families.insert(family, names.iter().map(|name| (*name).to_owned()).collect());
    }
    context.set_fonts(definitions);
    context.options_mut(|options| options.fallback_theme = Theme::Light);
    for theme in [Theme::Light, Theme::Dark] {
        context.style_mut_of(theme, |style| apply_style(style, get_palette(theme)));
    }
}

fn apply_style(style: &mut egui::Style, colours: &Palette) {
    style.text_styles.extend([
        (TextStyle::Body, regular_font(BODY)),
        (TextStyle::Button, regular_font(BODY)),
        (TextStyle::Small, regular_font(SMALL)),
    ]);
    style.interaction.selectable_labels = false;
    style.interaction.tooltip_delay = 0.25;
    let spacing = &mut style.spacing;
    (spacing.item_spacing, spacing.button_padding, spacing.interact_size) =
        (vec2(8.0, 7.0), vec2(12.0, 5.0), vec2(28.0, 28.0));
    (spacing.icon_width, spacing.icon_width_inner, spacing.icon_spacing) = (16.0, 9.0, 7.0);
    (spacing.tooltip_width, spacing.combo_height, spacing.menu_margin) = (380.0, 340.0, egui::Margin::same(8));
    spacing.scroll = egui::style::ScrollStyle {
        dormant_handle_opacity: 0.35,
        floating_width: 4.0,
        floating_allocated_width: 10.0,
        bar_width: 8.0,
        ..egui::style::ScrollStyle::floating()
    };

    let visuals = &mut style.visuals;
    (visuals.panel_fill, visuals.window_fill, visuals.extreme_bg_color) =
        (colours.background, colours.card, colours.card);
    (visuals.text_edit_bg_color, visuals.weak_text_color) = (Some(colours.card), Some(colours.muted_text));
    (visuals.hyperlink_color, visuals.faint_bg_color) = (colours.accent, colours.background);
    (visuals.window_stroke, visuals.window_corner_radius, visuals.menu_corner_radius) =
        (Stroke::new(1.0, colours.divider), CornerRadius::same(10), CornerRadius::same(8));
    visuals.popup_shadow = egui::Shadow { offset: [0, 4], blur: 14, spread: 0, color: Color32::from_black_alpha(40) };
    (visuals.selection.bg_fill, visuals.selection.stroke) = (colours.selection, Stroke::new(1.0, colours.accent));
    visuals.text_cursor.stroke = Stroke::new(1.5, colours.text);
    // A blinking cursor would repaint an idle window.
    visuals.text_cursor.blink = false;
    let widgets = &mut visuals.widgets;
    for (widget, fill, border) in [
        (&mut widgets.noninteractive, colours.card, colours.divider),
        (&mut widgets.inactive, colours.card, colours.border),
        (&mut widgets.hovered, colours.track, colours.muted_text),
        (&mut widgets.active, colours.selection, colours.accent),
        (&mut widgets.open, colours.track, colours.border),
    ] {
        (widget.bg_fill, widget.weak_bg_fill, widget.expansion) = (fill, fill, 0.0);
        (widget.bg_stroke, widget.fg_stroke) = (Stroke::new(1.0, border), Stroke::new(1.5, colours.text));
        widget.corner_radius = CornerRadius::same(4);
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Returns the WCAG 2 contrast ratio of `a` and `b`.
    fn compute_contrast_ratio(a: Color32, b: Color32) -> f32 {
        let luminance = |colour: Color32| {
            let linear = egui::Rgba::from(colour);
            0.2126 * linear.r() + 0.7152 * linear.g() + 0.0722 * linear.b() + 0.05
        };
        luminance(a).max(luminance(b)) / luminance(a).min(luminance(b))
    }

    #[test]
    fn text_colours_meet_wcag_aa_on_all_backgrounds() {
        for colours in [&LIGHT, &DARK] {
            for foreground in [colours.text, colours.muted_text, colours.accent, colours.success, colours.warning] {
                for background in [
                    colours.background,
                    colours.chrome,
                    colours.card,
                    colours.selection,
                    colours.track,
                    colours.gain_background,
                ] {
                    assert!(compute_contrast_ratio(foreground, background) >= 4.5, "{foreground:?} on {background:?}");
                }
            }
            assert!(
                compute_contrast_ratio(colours.on_accent, colours.accent) >= 4.5
                    && compute_contrast_ratio(colours.card, colours.success) >= 4.5
            );
        }
    }
}
