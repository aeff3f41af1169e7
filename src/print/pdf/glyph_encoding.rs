//! Encodes lines of text as strings of glyph codes. Sheets repeat lines, so each encoding is cached.

use std::sync::Arc;

use foldhash::HashMap;

use super::fonts::{FontRegistry, UNITS_PER_EM, UsedFont};
use super::images::{ImageKey, PdfImage};
use super::operators::{Operators, to_units};
use crate::print::bidi::is_right_to_left;
use crate::print::geometry::Point;
use crate::print::page::{DrawCommand, Page};
use crate::print::raster;
use crate::print::typesetting::{Glyph, Line, Run};

/// One encoded run of a line.
pub struct EncodedRun {
    /// The index in the font's resource name.
    pub font_index: usize,
    /// The image drawn over each glyph of a rasterised font, whose glyphs are blank in the PDF.
    pub images: Vec<Arc<PdfImage>>,
    /// The operators that show the glyphs, once the font and position are set.
    pub operators: Vec<u8>,
}

/// The encoded runs of one line.
pub type EncodedLine = Arc<[EncodedRun]>;

/// Writes the glyphs of one run, keeping the PDF text position aligned with the layout's.
struct RunWriter<'a> {
    operators: Operators,
    font: &'a mut UsedFont,
    /// Glyph-space units (thousandths of the font size) per point.
    scale: f32,
    /// The offset from the PDF text position to the next glyph, in glyph-space units.
    pending_offset: f32,
}

impl RunWriter<'_> {
    const BEGIN_SHOW: &'static str = "[(";
    const END_SHOW: &'static str = ")]TJ";

    fn set_rise(&mut self, rise: i32) {
        self.operators.write_operator(&[], Self::END_SHOW).write_operator(&[rise], "Ts").write_raw(Self::BEGIN_SHOW);
    }

    fn write_glyph(&mut self, glyph: &Glyph, text: &str) {
        let is_off_baseline = glyph.offset.y != 0.0;
        if is_off_baseline {
            self.set_rise(to_units(-glyph.offset.y));
        }
        self.pending_offset += glyph.offset.x * self.scale;
        if self.pending_offset.abs() >= 1.0 {
            let adjustment = self.pending_offset.round();
            self.operators.write_raw(")").write_number(-adjustment as i32).write_raw("(");
            self.pending_offset -= adjustment;
        }
        self.operators.write_glyph_code(self.font.encode_glyph(glyph.id, text));
        self.pending_offset += (glyph.advance - glyph.offset.x) * self.scale - self.font.compute_glyph_width(glyph.id);
        if is_off_baseline {
            self.set_rise(0);
        }
    }

    /// Writes the `glyphs` of one cluster so that they extract as `text`.
    ///
    /// pdf.js ignores `ActualText`, and misplaces or drops a code whose text mixes a base character with a combining mark
    /// or a joiner. Each code therefore represents one character, and empty glyphs supply any extra codes.
    fn write_cluster(&mut self, glyphs: &[Glyph], text: &str) {
        /// For surplus glyphs: pdf.js omits this character, but extracts an unmapped code as a control character.
        const WORD_JOINER: &str = "\u{2060}";
        if let ([glyph], None) = (glyphs, text.chars().nth(1)) {
            return self.write_glyph(glyph, text);
        }
        // Readers expect right-to-left text in visual order.
        let visual_text: String =
            if text.starts_with(is_right_to_left) { text.chars().rev().collect() } else { text.to_owned() };
        let mut glyphs = glyphs.to_vec();
        if let Some(id) = self.font.get_empty_glyph_id() {
            let padding = Glyph { id, advance: 0.0, offset: Point::ORIGIN, text_range: 0..0 };
            // Poppler ends a span at its last glyph, and would extract the gap after an offset mark as a space.
            let ends_with_offset = glyphs.last().is_some_and(|glyph| glyph.offset.x != 0.0);
            glyphs.resize((glyphs.len() + usize::from(ends_with_offset)).max(text.chars().count()), padding);
        }
        let mut remaining_text = visual_text.as_str();
        self.operators.write_operator(&[], Self::END_SHOW).begin_actual_text(text).write_raw(Self::BEGIN_SHOW);
        for (index, glyph) in glyphs.iter().enumerate() {
            let is_last = index + 1 == glyphs.len();
            let length =
                if is_last { remaining_text.len() } else { remaining_text.chars().next().map_or(0, char::len_utf8) };
            let (prefix, suffix) = remaining_text.split_at(length);
            self.write_glyph(glyph, if prefix.is_empty() { WORD_JOINER } else { prefix });
            remaining_text = suffix;
        }
        self.operators.write_operator(&[], Self::END_SHOW).write_operator(&[], "EMC").write_raw(Self::BEGIN_SHOW);
    }
}

/// Encodes pages sequentially, so that glyph codes are deterministic.
#[derive(Default)]
pub struct GlyphEncoder {
    pub fonts: FontRegistry,
    /// Keyed by the line's address. Retaining the `Arc` prevents reuse of that address.
    line_cache: HashMap<usize, (Arc<Line>, EncodedLine)>,
    image_cache: HashMap<ImageKey, Arc<PdfImage>>,
}

impl GlyphEncoder {
    fn get_glyph_image(&mut self, font_index: usize, run: &Run, glyph: &Glyph) -> Arc<PdfImage> {
        let rasterise =
            |key: &ImageKey| Arc::new(PdfImage::from_pixels(key.clone(), &raster::rasterise_glyph(run, glyph)));
        self.image_cache.entry(ImageKey::Glyph(font_index, glyph.id)).or_insert_with_key(rasterise).clone()
    }

    fn encode_run(&mut self, run: &Run) -> EncodedRun {
        let (font_index, font) = self.fonts.register_glyph(run);
        // Two bytes for each glyph code, and a margin for the operator and escapes.
        let operators = Operators(Vec::with_capacity(2 * run.glyphs.len() + 16));
        let mut writer = RunWriter { operators, font, scale: UNITS_PER_EM / run.size, pending_offset: 0.0 };
        writer.operators.write_raw(RunWriter::BEGIN_SHOW);
        for cluster in run.iter_clusters() {
            writer.write_cluster(cluster, run.glyph_text(&cluster[0]));
        }
        writer.operators.write_operator(&[], RunWriter::END_SHOW);
        let mut encoded_run = EncodedRun { font_index, images: Vec::new(), operators: writer.operators.0 };
        if writer.font.is_rasterised() {
            encoded_run.images = run.glyphs.iter().map(|glyph| self.get_glyph_image(font_index, run, glyph)).collect();
        }
        encoded_run
    }

    fn encode_line(&mut self, line: &Arc<Line>) -> EncodedLine {
        let address = Arc::as_ptr(line).addr();
        if let Some((_, encoded_line)) = self.line_cache.get(&address) {
            return encoded_line.clone();
        }
        let encoded_line: EncodedLine = line.runs.iter().map(|run| self.encode_run(run)).collect();
        self.line_cache.insert(address, (line.clone(), encoded_line.clone()));
        encoded_line
    }

    /// Encodes each line of `page`, in command order.
    pub fn encode_page(&mut self, page: &Page) -> Vec<EncodedLine> {
        const MAX_CACHED_LINES: usize = 8000;
        if self.line_cache.len() > MAX_CACHED_LINES {
            self.line_cache.clear();
        }
        let mut lines = Vec::new();
        for positioned_command in &page.commands {
            if let DrawCommand::Text(line) = &positioned_command.command {
                lines.push(self.encode_line(line));
            }
        }
        lines
    }
}
