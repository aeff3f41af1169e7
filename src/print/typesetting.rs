//! Lays out text as lines of glyphs. Each paragraph is shaped once and cached across pages.

use std::hash::BuildHasher;
use std::ops::Range;
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, LazyLock, PoisonError, RwLock};

use foldhash::HashMap;
use foldhash::quality::FixedState;
use parley::FontData;

use super::geometry::Point;
use super::page::Colour;
use super::paragraph;
use crate::base::fonts;

/// One of the four bundled fonts.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, strum::VariantArray)]
pub enum Face {
    Text,
    Strong,
    Italic,
    Heading,
}

impl Face {
    pub(super) fn font_bytes(self) -> &'static [u8] {
        match self {
            Self::Text => fonts::REGULAR,
            Self::Strong => fonts::SEMI_BOLD,
            Self::Italic => fonts::ITALIC,
            Self::Heading => fonts::HEADING,
        }
    }
}

/// The style of a text span. The named styles are in `styles`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Style {
    pub(super) face: Face,
    /// The font size, in tenths of a point.
    size_tenths: u16,
    pub(super) colour: Colour,
    pub(super) is_superscript: bool,
    pub(super) is_right_to_left: bool,
}

impl Style {
    pub const fn new(face: Face, points: f32) -> Self {
        let size_tenths = (points * 10.0).round() as u16;
        Self { face, size_tenths, colour: Colour::Black, is_superscript: false, is_right_to_left: false }
    }

    pub const fn with_colour(self, colour: Colour) -> Self {
        Self { colour, is_superscript: false, ..self }
    }

    pub const fn with_face(self, face: Face) -> Self {
        Self { face, ..self }
    }

    pub const fn with_scale(self, factor: f32) -> Self {
        Self { size_tenths: (self.size_tenths as f32 * factor) as u16, ..self }
    }

    pub const fn with_superscript(self) -> Self {
        Self { is_superscript: true, ..self.with_scale(0.75) }
    }

    /// Returns this style with a right-to-left base direction for the whole paragraph.
    pub const fn with_right_to_left(self) -> Self {
        Self { is_right_to_left: true, ..self }
    }

    /// Returns the font size, in points.
    pub fn size(self) -> f32 {
        f32::from(self.size_tenths) / 10.0
    }
}

/// A positioned glyph. Distances are in points.
#[derive(Clone, Debug)]
pub struct Glyph {
    pub id: u16,
    pub advance: f32,
    pub offset: Point,
    /// The byte range of the run's text that this glyph represents.
    pub text_range: Range<u32>,
}

/// A sequence of glyphs with the same font, size and colour.
#[derive(Debug)]
pub struct Run {
    pub font: FontData,
    /// For a variable font, the axis values for the PDF. `coordinates` is the normalised form for the rasteriser.
    pub axes: Vec<([u8; 4], f32)>,
    pub coordinates: Vec<i16>,
    pub size: f32,
    pub colour: Colour,
    /// The offset from the start of the line's baseline.
    pub offset: Point,
    pub text: String,
    pub glyphs: Vec<Glyph>,
}

impl Run {
    /// Returns the text that `glyph` represents, alone or as part of a cluster.
    pub fn glyph_text(&self, glyph: &Glyph) -> &str {
        self.text.get(glyph.text_range.start as usize..glyph.text_range.end as usize).unwrap_or_default()
    }

    /// Iterates over the groups of glyphs that represent the same text. No group is empty.
    pub fn iter_clusters(&self) -> impl Iterator<Item = &[Glyph]> {
        self.glyphs.chunk_by(|glyph, next| glyph.text_range == next.text_range)
    }

    /// Appends `text` to the run's text, and returns its byte range there.
    pub(super) fn append_text(&mut self, text: &str) -> Range<u32> {
        let start = self.text.len() as u32;
        self.text.push_str(text);
        start..self.text.len() as u32
    }
}

/// One line of shaped text, with its runs from left to right.
#[derive(Debug, Default)]
pub struct Line {
    pub runs: Vec<Run>,
    /// The width, excluding trailing spaces.
    pub width: f32,
    /// An excerpt of the text, if it has a character that no font covers.
    pub unsupported_text: Option<String>,
    /// Whether the line may use a system font, which can be a colour font.
    pub has_system_font: bool,
}

/// A piece of text in one style.
pub type Span<'a> = (Style, &'a str);
/// The lines of one paragraph.
pub type Lines = Arc<[Arc<Line>]>;

/// A cached paragraph. Sheets repeat their labels, names and lines thousands of times.
struct CachedParagraph {
    spans: Vec<(Style, String)>,
    width_bits: u32,
    lines: Lines,
    /// Whether a lookup has found it since the last eviction.
    is_reused: AtomicBool,
}

/// The paragraph cache, shared by all threads. Keyed by a hash of the spans and width, so that a lookup copies no text.
static PARAGRAPH_CACHE: LazyLock<RwLock<HashMap<u64, CachedParagraph>>> = LazyLock::new(RwLock::default);

/// Wraps `spans` to `width` as one paragraph. Line breaks and tabs are treated as spaces.
pub fn wrap_paragraph(spans: &[Span<'_>], width: f32) -> Lines {
    const MAX_CACHE_ENTRIES: usize = 18_000;
    const MAX_CACHED_TEXT_BYTES: usize = 400;
    let key = FixedState::default().hash_one((spans, width.to_bits()));
    if let Some(cached_paragraph) = PARAGRAPH_CACHE.read().unwrap_or_else(PoisonError::into_inner).get(&key)
        && cached_paragraph.width_bits == width.to_bits()
        && cached_paragraph.spans.iter().map(|(style, text)| (*style, text.as_str())).eq(spans.iter().copied())
    {
        cached_paragraph.is_reused.store(true, Ordering::Relaxed);
        return cached_paragraph.lines.clone();
    }
    let lines: Lines = paragraph::layout_lines(spans, width).into_iter().map(Arc::new).collect();
    if spans.iter().map(|(_, text)| text.len()).sum::<usize>() < MAX_CACHED_TEXT_BYTES {
        let spans = spans.iter().map(|(style, text)| (*style, (*text).to_owned())).collect();
        let mut cache = PARAGRAPH_CACHE.write().unwrap_or_else(PoisonError::into_inner);
        if cache.len() > MAX_CACHE_ENTRIES {
            // Resetting each flag guarantees that the next eviction frees space, even if this one does not.
            cache.retain(|_, paragraph| std::mem::take(paragraph.is_reused.get_mut()));
        }
        cache.insert(
            key,
            CachedParagraph {
                spans,
                width_bits: width.to_bits(),
                lines: lines.clone(),
                is_reused: AtomicBool::new(false),
            },
        );
    }
    lines
}

/// Shapes `text` as a single line of unlimited width.
pub fn shape_line(style: Style, text: &str) -> Arc<Line> {
    wrap_paragraph(&[(style, text)], f32::MAX).first().cloned().unwrap_or_default()
}

/// Returns the width of a word space in `style`.
pub fn space_width(style: Style) -> f32 {
    const SPACE_WIDTH_EM: f32 = 0.28;
    style.size() * SPACE_WIDTH_EM
}

/// Shapes `text` as one line, scaled down to fit `width`. Intended for numbers and short labels.
pub fn shrink_to_width(style: Style, text: &str, width: f32) -> Arc<Line> {
    const MIN_SCALE: f32 = 0.2;
    let full_size = shape_line(style, text);
    if full_size.width <= width {
        full_size
    } else {
        shape_line(style.with_scale((width / full_size.width).max(MIN_SCALE)), text)
    }
}

/// Scales `text` down to fit `width` on one line. If `min_scale` is not enough, wraps it at that scale.
pub fn shrink_or_wrap(style: Style, text: &str, width: f32, min_scale: f32) -> (Style, Lines) {
    let full_size = shape_line(style, text);
    if full_size.width <= width {
        return (style, Arc::new([full_size]));
    }
    let scaled_style = style.with_scale((width / full_size.width).max(min_scale));
    (scaled_style, wrap_paragraph(&[(scaled_style, text)], width))
}
