//! Shapes a word in any script, using the bundled fonts with system fonts as a fallback.
//!
//! A word is shaped once and then scaled to each font size, because paragraphs differ far more often than words.

use std::borrow::Cow;
use std::cell::RefCell;
use std::collections::BTreeSet;
use std::ops::Range;
use std::rc::Rc;
use std::sync::{Arc, LazyLock};

use foldhash::HashMap;
use fontique::{Blob, Collection, CollectionOptions, SourceCache};
use parley::setting::Tag;
use parley::{
    BaseDirection, FontContext, FontFamily, FontFamilyName, FontFeature, FontFeatures, FontStyle, FontWeight, Layout,
    LayoutContext, StyleProperty,
};
use strum::VariantArray;
use unicode_bidi::Level;

use super::bidi::LEFT_TO_RIGHT_MARK;
use super::fallback;
use super::geometry::Point;
use super::page::Colour;
use super::typesetting::{Face, Glyph, Run};

/// The font size of a [`ShapedWord`], in points.
const WORD_FONT_SIZE: f32 = 8.0;
/// The `.notdef` glyph, drawn for characters that a font lacks.
pub(super) const MISSING_GLYPH: u16 = 0;
/// Private family names, so that an installed Inter or Vollkorn cannot be substituted.
const TEXT_FAMILY: &str = "SagewrightText";
const HEADING_FAMILY: &str = "SagewrightHeading";

/// Shaped text with one face and one direction.
pub(super) struct ShapedWord {
    /// The runs and their clusters are in logical order.
    pub runs: Vec<Run>,
    pub has_system_font: bool,
}

type WordCache = HashMap<Box<str>, Rc<ShapedWord>>;

struct Shaper {
    bundled: FontContext,
    /// Initialised on the first missing glyph, because enumerating system fonts is slow.
    system: Option<FontContext>,
    layouts: LayoutContext<()>,
    /// Reused for each word, to retain its allocations.
    layout: Layout<()>,
    /// A cache for each face, and for whether the direction is right to left.
    word_caches: HashMap<(Face, bool), WordCache>,
}

thread_local! {
    static SHAPER: RefCell<Shaper> = RefCell::new(Shaper {
        bundled: create_font_context(false),
        system: None,
        layouts: LayoutContext::new(),
        layout: Layout::new(),
        word_caches: HashMap::default(),
    });
}

/// Returns the shared blob for `face`, so that runs from every thread have the same font identity.
fn get_font_blob(face: Face) -> Blob<u8> {
    static BLOBS: LazyLock<HashMap<Face, Blob<u8>>> =
        LazyLock::new(|| Face::VARIANTS.iter().map(|face| (*face, Blob::new(Arc::new(face.font_bytes())))).collect());
    BLOBS[&face].clone()
}

fn create_font_context(should_load_system_fonts: bool) -> FontContext {
    static SOURCES: LazyLock<SourceCache> = LazyLock::new(SourceCache::new_shared);
    let mut collection = Collection::new(CollectionOptions { shared: false, system_fonts: should_load_system_fonts });
    for &face in Face::VARIANTS {
        let family = if face == Face::Heading { HEADING_FAMILY } else { TEXT_FAMILY };
        collection.register_fonts(
            get_font_blob(face),
            Some(fontique::FontInfoOverride { family_name: Some(family), ..Default::default() }),
        );
    }
    FontContext { collection, source_cache: SOURCES.clone() }
}

/// Shapes `text` in `face`, in the direction of `level`.
pub(super) fn shape_word(face: Face, level: Level, text: &str) -> Rc<ShapedWord> {
    /// The limits of the cache for one face and direction.
    const MAX_CACHED_WORDS: usize = 10_000;
    const MAX_CACHED_TEXT_BYTES: usize = 100;
    SHAPER.with_borrow_mut(|shaper| {
        let key = (face, level.is_rtl());
        if let Some(word) = shaper.word_caches.get(&key).and_then(|cache| cache.get(text)) {
            return word.clone();
        }
        let word = Rc::new(shaper.shape_with_fallback(face, level, text));
        let cache = shaper.word_caches.entry(key).or_default();
        if cache.len() >= MAX_CACHED_WORDS {
            cache.clear();
        }
        if text.len() <= MAX_CACHED_TEXT_BYTES {
            cache.insert(text.into(), word.clone());
        }
        word
    })
}

impl Shaper {
    fn shape_with_fallback(&mut self, face: Face, level: Level, text: &str) -> ShapedWord {
        let mut shape_runs = |fonts: &mut FontContext| {
            let mut builder = self.layouts.ranged_builder(fonts, text, 1.0, false);
            builder.set_base_direction(if level.is_rtl() { BaseDirection::Rtl } else { BaseDirection::Ltr });
            for property in list_style_properties(face) {
                builder.push_default(property);
            }
            builder.build_into(&mut self.layout, text);
            self.layout.break_all_lines(None);
            convert_runs(&self.layout, text)
        };
        let runs = shape_runs(&mut self.bundled);
        if collect_missing_chars(&runs).is_empty() {
            return ShapedWord { runs, has_system_font: false };
        }
        let system = self.system.get_or_insert_with(|| create_font_context(true));
        let mut runs = shape_runs(system);
        let family_names = fallback::find_families(&collect_missing_chars(&runs));
        if !family_names.is_empty() {
            runs = fallback::with_families(system, &family_names, shape_runs);
        }
        ShapedWord { runs, has_system_font: true }
    }
}

/// Returns the characters of every cluster in `runs` that has a missing glyph.
fn collect_missing_chars(runs: &[Run]) -> BTreeSet<char> {
    let mut chars = BTreeSet::new();
    for run in runs {
        for glyph in run.glyphs.iter().filter(|glyph| glyph.id == MISSING_GLYPH) {
            chars.extend(run.glyph_text(glyph).chars());
        }
    }
    chars
}

fn list_style_properties(face: Face) -> [StyleProperty<'static, ()>; 5] {
    const fn build_feature(tag: [u8; 4], is_enabled: bool) -> FontFeature {
        FontFeature::new(Tag::from_bytes(tag), is_enabled as u16)
    }
    // With ligatures and contextual alternates off, each glyph copies from a PDF as one character.
    const HEADING_FEATURES: &[FontFeature] = &[
        build_feature(*b"calt", false),
        build_feature(*b"liga", false),
        build_feature(*b"lnum", true),
        build_feature(*b"tnum", true),
    ];
    // Kerning is barely visible at small sizes, and slows both shaping and PDF writing.
    const TEXT_FEATURES: &[FontFeature] =
        &[build_feature(*b"calt", false), build_feature(*b"kern", false), build_feature(*b"liga", false)];
    const HEADING_FAMILIES: &[FontFamilyName<'_>] =
        &[FontFamilyName::named(HEADING_FAMILY), FontFamilyName::named(TEXT_FAMILY)];
    let (family, features) = match face {
        Face::Heading => (FontFamily::List(Cow::Borrowed(HEADING_FAMILIES)), HEADING_FEATURES),
        Face::Text | Face::Strong | Face::Italic => (FontFamily::named(TEXT_FAMILY), TEXT_FEATURES),
    };
    let weight = if matches!(face, Face::Strong | Face::Heading) { FontWeight::SEMI_BOLD } else { FontWeight::NORMAL };
    [
        StyleProperty::FontFamily(family),
        StyleProperty::FontFeatures(FontFeatures::List(Cow::Borrowed(features))),
        StyleProperty::FontSize(WORD_FONT_SIZE),
        StyleProperty::FontWeight(weight),
        StyleProperty::FontStyle(if face == Face::Italic { FontStyle::Italic } else { FontStyle::Normal }),
    ]
}

/// Returns the byte range of the text of `cluster`, including every character of a ligature.
fn find_cluster_range(cluster: &parley::Cluster<'_, ()>) -> Range<usize> {
    let mut range = cluster.text_range();
    if cluster.is_ligature_start() {
        let following = std::iter::successors(cluster.next_logical(), parley::Cluster::next_logical);
        for continuation in following.take_while(parley::Cluster::is_ligature_continuation) {
            range.end = continuation.text_range().end;
        }
    }
    range
}

/// Copies `source` out of its parley layout, whose text is `text`.
fn convert_run(source: &parley::Run<'_, ()>, text: &str) -> Run {
    let synthesis = source.synthesis();
    let mut run = Run {
        font: source.font().clone(),
        axes: synthesis.variation_settings().iter().map(|(tag, value)| (tag.to_be_bytes(), *value)).collect(),
        coordinates: source.normalized_coords().iter().map(|coordinate| coordinate.to_bits()).collect(),
        size: source.font_size(),
        colour: Colour::default(),
        offset: Point::ORIGIN,
        text: String::with_capacity(source.text_range().len()),
        glyphs: Vec::with_capacity(source.text_range().len()),
    };
    for cluster in source.clusters().filter(|cluster| !cluster.is_ligature_continuation()) {
        let cluster_text = text.get(find_cluster_range(&cluster)).unwrap_or_default();
        if cluster_text.chars().eq([LEFT_TO_RIGHT_MARK]) {
            continue;
        }
        let text_range = run.append_text(cluster_text);
        run.glyphs.extend(cluster.glyphs().map(|glyph| Glyph {
            id: glyph.id as u16,
            advance: glyph.advance,
            offset: Point::new(glyph.x, glyph.y),
            text_range: text_range.clone(),
        }));
    }
    run
}

/// Returns the runs of `layout` in logical order.
fn convert_runs(layout: &Layout<()>, text: &str) -> Vec<Run> {
    let mut sources: Vec<parley::Run<'_, ()>> = layout.lines().flat_map(|line| line.runs()).collect();
    sources.sort_by_key(|source| source.text_range().start);
    sources.iter().map(|source| convert_run(source, text)).collect()
}
