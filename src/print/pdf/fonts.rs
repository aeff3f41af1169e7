//! Tracks the fonts and glyphs that a PDF uses, and assigns each glyph a compact code.

use std::sync::OnceLock;

use foldhash::HashMap;
use parley::FontData;
use skrifa::instance::{LocationRef, NormalizedCoord, Size};
use skrifa::raw::TableProvider;
use skrifa::{FontRef, GlyphId, MetadataProvider};

use crate::print::font_licence::is_embeddable;
use crate::print::page::Colour;
use crate::print::typesetting::Run;

/// PDF glyph metrics are in thousandths of the font size.
pub const UNITS_PER_EM: f32 = 1000.0;

/// A glyph used on at least one page. Its index in [`UsedFont::glyphs`] is its CID.
#[derive(Default)]
pub struct UsedGlyph {
    /// The glyph id in the font file.
    pub id: u16,
    /// In thousandths of the font size.
    pub width: f32,
}

/// A character code of the content streams. A glyph has one code for each text that it represents.
#[derive(Default)]
pub struct CharCode {
    pub cid: u16,
    /// The code's value in the `ToUnicode` map.
    pub text: String,
}

/// One font in a file, at one variation instance.
pub struct UsedFont {
    pub file: FontData,
    pub axes: Vec<([u8; 4], f32)>,
    coordinates: Vec<i16>,
    /// Set if the glyphs are drawn as images, because the font has colour glyphs or its licence forbids embedding. An
    /// image has a fixed colour, so each text colour gets its own `UsedFont`.
    raster_colour: Option<Colour>,
    /// The result of [`Self::get_empty_glyph_id`], which is slow to find and rarely needed.
    empty_glyph_id: OnceLock<Option<u16>>,
    /// Indexed by CID, in the order of first use. CID 0 is the missing glyph.
    pub glyphs: Vec<UsedGlyph>,
    /// Indexed by code, in the order of first use.
    pub codes: Vec<CharCode>,
    /// Indexed by glyph id, in thousandths of the font size.
    widths: Vec<f32>,
    /// The first code of each glyph, indexed by glyph id. It is 0 for an unused glyph.
    first_codes: Vec<u16>,
    /// Every later code, keyed by CID and text.
    alternate_codes: HashMap<(u16, String), u16>,
}

fn has_colour_tables(font: &FontRef<'_>) -> bool {
    font.colr().is_ok() || font.cbdt().is_ok() || font.sbix().is_ok()
}

impl UsedFont {
    fn from_run(run: &Run) -> Self {
        let mut font = Self {
            file: run.font.clone(),
            axes: run.axes.clone(),
            coordinates: run.coordinates.clone(),
            raster_colour: None,
            empty_glyph_id: OnceLock::new(),
            glyphs: Vec::new(),
            widths: Vec::new(),
            codes: vec![CharCode::default()],
            first_codes: Vec::new(),
            alternate_codes: HashMap::default(),
        };
        let is_rasterised =
            font.font_ref().is_some_and(|font_ref| has_colour_tables(&font_ref) || !is_embeddable(&font_ref));
        font.raster_colour = is_rasterised.then_some(run.colour);
        font.widths = font.read_widths();
        font.glyphs.push(UsedGlyph { id: 0, width: font.compute_glyph_width(0) });
        font
    }

    pub fn is_rasterised(&self) -> bool {
        self.raster_colour.is_some()
    }

    /// Returns a glyph with no outline and no advance, if the font has one.
    pub fn get_empty_glyph_id(&self) -> Option<u16> {
        *self.empty_glyph_id.get_or_init(|| self.find_empty_glyph())
    }

    fn find_empty_glyph(&self) -> Option<u16> {
        // A colour glyph can be visible without an outline.
        let font_ref = self.font_ref().filter(|font_ref| !has_colour_tables(font_ref))?;
        let metrics = font_ref.glyph_metrics(Size::unscaled(), LocationRef::default());
        let has_no_outline = |id: u16| metrics.bounds(id.into()).is_some_and(|bounds| bounds.x_min >= bounds.x_max);
        (1..self.widths.len() as u16).find(|id| self.compute_glyph_width(*id) == 0.0 && has_no_outline(*id))
    }

    pub fn font_ref(&self) -> Option<FontRef<'_>> {
        FontRef::from_index(self.file.data.data(), self.file.index).ok()
    }

    fn matches_run(&self, run: &Run) -> bool {
        self.file == run.font
            && self.coordinates == run.coordinates
            && self.raster_colour.is_none_or(|colour| colour == run.colour)
    }

    fn read_widths(&self) -> Vec<f32> {
        let Some(font_ref) = self.font_ref() else { return Vec::new() };
        let location: Vec<_> = self.coordinates.iter().map(|bits| NormalizedCoord::from_bits(*bits)).collect();
        let metrics = font_ref.glyph_metrics(Size::new(UNITS_PER_EM), LocationRef::new(&location));
        (0..metrics.glyph_count()).map(|id| metrics.advance_width(GlyphId::new(id)).unwrap_or_default()).collect()
    }

    pub fn compute_glyph_width(&self, id: u16) -> f32 {
        self.widths.get(usize::from(id)).copied().unwrap_or_default()
    }

    /// Returns the code that draws glyph `id` and extracts as `text`, and allocates it on first use. Once all 65,536
    /// codes are allocated, returns the glyph's first code, or 0 if it has none.
    pub fn encode_glyph(&mut self, id: u16, text: &str) -> u16 {
        let index = usize::from(id);
        if self.first_codes.len() <= index {
            self.first_codes.resize(index + 1, 0);
        }
        let (first_code, next_code) = (self.first_codes[index], u16::try_from(self.codes.len()));
        if id != 0 && first_code == 0 {
            let Ok(code) = next_code else { return 0 };
            self.first_codes[index] = code;
            self.codes.push(CharCode { cid: self.glyphs.len() as u16, text: text.to_owned() });
            self.glyphs.push(UsedGlyph { id, width: self.compute_glyph_width(id) });
            return code;
        }
        let first_char_code = &self.codes[usize::from(first_code)];
        if first_char_code.text == text {
            return first_code;
        }
        let cid = first_char_code.cid;
        *self.alternate_codes.entry((cid, text.to_owned())).or_insert_with(|| {
            let Ok(code) = next_code else { return first_code };
            self.codes.push(CharCode { cid, text: text.to_owned() });
            code
        })
    }
}

/// The used fonts, in order of first use.
#[derive(Default)]
pub struct FontRegistry(pub Vec<UsedFont>);

impl FontRegistry {
    /// Returns the index and entry of the font of `run`, registering it on first use.
    pub fn register_glyph(&mut self, run: &Run) -> (usize, &mut UsedFont) {
        let index = self.0.iter().position(|font| font.matches_run(run)).unwrap_or(self.0.len());
        if index == self.0.len() {
            self.0.push(UsedFont::from_run(run));
        }
        (index, &mut self.0[index])
    }
}
