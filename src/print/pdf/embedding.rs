//! Embeds a font subset containing only the used glyphs, with a `ToUnicode` map.

use std::fmt::Write;
use std::hash::Hasher;

use pdf_writer::types::{CidFontType, FontFlags, SystemInfo, UnicodeCmap};
use pdf_writer::{Filter, Finish, Name, Rect, Ref, Str};
use skrifa::instance::{LocationRef, Size};
use skrifa::metrics::Metrics;
use skrifa::raw::TopLevelTable;
use skrifa::raw::tables::cff::Cff;
use skrifa::string::StringId;
use skrifa::{FontRef, MetadataProvider};
use subsetter::GlyphRemapper;

use super::fonts::{UNITS_PER_EM, UsedFont};
use super::objects::{DeflatedStream, ObjectWriter};
use crate::base::{Result, fonts};

const IDENTITY: SystemInfo<'_> = SystemInfo { registry: Str(b"Adobe"), ordering: Str(b"Identity"), supplement: 0 };

/// The outlines of a font's glyphs, indexed by CID.
enum FontProgram {
    TrueType(DeflatedStream),
    Cff(DeflatedStream),
    /// One blank glyph, and a map from every CID to it. It is drawn beneath the images of a rasterised font, so that
    /// the text can be selected and copied.
    Blank {
        outlines: DeflatedStream,
        map: DeflatedStream,
    },
}

/// A font subset ready to be written. Building it is the expensive step.
pub struct FontSubset<'a> {
    font: &'a UsedFont,
    name: String,
    metrics: Metrics,
    program: FontProgram,
    to_unicode: DeflatedStream,
    /// The CMap from codes to CIDs, unless it is the identity.
    encoding: Option<DeflatedStream>,
}

fn read_postscript_name(font_ref: &FontRef<'_>) -> String {
    const MAX_NAME_LENGTH: usize = 60;
    let name = font_ref.localized_strings(StringId::POSTSCRIPT_NAME).english_or_first();
    name.map_or("Font".to_owned(), |name| name.chars().filter(char::is_ascii_graphic).take(MAX_NAME_LENGTH).collect())
}

/// Returns the six uppercase letters that identify this subset of `font`.
fn compute_subset_tag(font: &UsedFont) -> String {
    let mut hasher = std::hash::DefaultHasher::new();
    for glyph in &font.glyphs {
        hasher.write(&glyph.id.to_be_bytes());
    }
    for (_, value) in &font.axes {
        hasher.write(&value.to_be_bytes());
    }
    Hasher::finish(&hasher).to_be_bytes().iter().take(6).map(|byte| char::from(b'A' + byte % 26)).collect()
}

fn build_blank_program(code_count: usize) -> Result<FontProgram, subsetter::Error> {
    let space = FontRef::new(fonts::HEADING).ok().and_then(|font_ref| font_ref.charmap().map(' ')).unwrap_or_default();
    let mut remapper = GlyphRemapper::new();
    let blank = remapper.remap(space.to_u32() as u16);
    let outlines = DeflatedStream::new(&subsetter::subset(fonts::HEADING, 0, &remapper)?);
    Ok(FontProgram::Blank { outlines, map: DeflatedStream::new(&blank.to_be_bytes().repeat(code_count)) })
}

fn build_program(font: &UsedFont) -> Result<FontProgram, subsetter::Error> {
    if font.is_rasterised() {
        return build_blank_program(font.glyphs.len());
    }
    // The subsetter numbers glyphs in input order, so the new glyph ids equal the CIDs.
    let glyph_ids: Vec<u16> = font.glyphs.iter().map(|glyph| glyph.id).collect();
    let axes: Vec<_> = font.axes.iter().map(|(tag, value)| (subsetter::Tag::new(tag), *value)).collect();
    let (file, remapper) = (font.file.data.data(), GlyphRemapper::new_from_glyphs(&glyph_ids));
    let subset = subsetter::subset_with_variations(file, font.file.index, &axes, &remapper)?;
    Ok(match FontRef::new(&subset).ok().and_then(|font_ref| font_ref.table_data(Cff::TAG)) {
        Some(cff) => FontProgram::Cff(DeflatedStream::new(cff.as_bytes())),
        None => FontProgram::TrueType(DeflatedStream::new(&subset)),
    })
}

fn build_to_unicode_map(font: &UsedFont) -> DeflatedStream {
    let mut map = UnicodeCmap::<u16>::new(Name(b"Custom"), IDENTITY);
    for (code, entry) in font.codes.iter().enumerate().filter(|(_, entry)| !entry.text.is_empty()) {
        map.pair_with_multiple(code as u16, entry.text.chars());
    }
    DeflatedStream::new(&map.finish())
}

const ENCODING_NAME: &str = "Sagewright-H";

/// Returns the CMap from the codes of `font` to its CIDs, or `None` if every glyph has exactly one code.
fn build_encoding(font: &UsedFont) -> Option<DeflatedStream> {
    /// The limit of the CMap format.
    const MAX_BLOCK_LENGTH: usize = 100;
    if font.codes.len() == font.glyphs.len() {
        return None;
    }
    let mut cmap = format!(
        "/CIDInit /ProcSet findresource begin\n12 dict begin\nbegincmap\n\
         /CIDSystemInfo 3 dict dup begin\n/Registry (Adobe) def\n/Ordering (Identity) def\n/Supplement 0 def\nend def\n\
         /CMapName /{ENCODING_NAME} def\n/CMapType 1 def\n/WMode 0 def\n\
         1 begincodespacerange\n<0000> <FFFF>\nendcodespacerange\n"
    );
    for (block_index, block) in font.codes.chunks(MAX_BLOCK_LENGTH).enumerate() {
        writeln!(cmap, "{} begincidrange", block.len()).ok();
        for (code, entry) in (block_index * MAX_BLOCK_LENGTH..).zip(block) {
            writeln!(cmap, "<{code:04X}> <{code:04X}> {}", entry.cid).ok();
        }
        cmap.push_str("endcidrange\n");
    }
    cmap.push_str("endcmap\nCMapName currentdict /CMap defineresource pop\nend\nend\n");
    Some(DeflatedStream::new(cmap.as_bytes()))
}

fn write_encoding(objects: &mut ObjectWriter, cmap: &DeflatedStream) -> Ref {
    let id = objects.reserve_id();
    objects
        .pdf
        .cmap(id, &cmap.0)
        .name(Name(ENCODING_NAME.as_bytes()))
        .system_info(IDENTITY)
        .filter(Filter::FlateDecode);
    id
}

fn write_stream(objects: &mut ObjectWriter, data: &DeflatedStream) -> Ref {
    let id = objects.reserve_id();
    objects.pdf.stream(id, &data.0).filter(Filter::FlateDecode);
    id
}

impl<'a> FontSubset<'a> {
    pub fn new(font: &'a UsedFont) -> Result<Self> {
        let font_ref =
            font.font_ref().ok_or_else(|| encode_error!("Cannot create the PDF: a font file is corrupt."))?;
        let name = read_postscript_name(&font_ref);
        let program = build_program(font).map_err(|error| {
            encode_error!("Cannot create the PDF: failed to embed the font {name} ({error}).").with_source(error)
        })?;
        Ok(Self {
            font,
            name: format!("{}+{name}", compute_subset_tag(font)),
            metrics: font_ref.metrics(Size::new(UNITS_PER_EM), LocationRef::default()),
            program,
            to_unicode: build_to_unicode_map(font),
            encoding: build_encoding(font),
        })
    }

    fn write_descriptor(&self, objects: &mut ObjectWriter) -> Ref {
        /// PDF requires a stem thickness, but uses it only for fonts that are not embedded.
        const DEFAULT_STEM_WIDTH: f32 = 90.0;
        let (id, program_id) = (objects.reserve_id(), objects.reserve_id());
        let Metrics { bounds, italic_angle, ascent, descent, cap_height, .. } = self.metrics;
        let bounds = bounds.unwrap_or_default();
        let slant = if italic_angle == 0.0 { FontFlags::empty() } else { FontFlags::ITALIC };
        let mut descriptor = objects.pdf.font_descriptor(id);
        descriptor.name(Name(self.name.as_bytes())).flags(FontFlags::SYMBOLIC | slant);
        descriptor.bbox(Rect::new(bounds.x_min, bounds.y_min, bounds.x_max, bounds.y_max)).italic_angle(italic_angle);
        descriptor.ascent(ascent).descent(descent).cap_height(cap_height.unwrap_or(ascent)).stem_v(DEFAULT_STEM_WIDTH);
        match &self.program {
            FontProgram::Cff(outlines) => {
                descriptor.font_file3(program_id);
                descriptor.finish();
                let mut stream = objects.pdf.stream(program_id, &outlines.0);
                stream.filter(Filter::FlateDecode).pair(Name(b"Subtype"), Name(b"CIDFontType0C"));
            }
            FontProgram::TrueType(outlines) | FontProgram::Blank { outlines, .. } => {
                descriptor.font_file2(program_id);
                descriptor.finish();
                objects.pdf.stream(program_id, &outlines.0).filter(Filter::FlateDecode);
            }
        }
        id
    }

    fn write_glyphs(&self, objects: &mut ObjectWriter) -> Ref {
        let (id, descriptor) = (objects.reserve_id(), self.write_descriptor(objects));
        let map = match &self.program {
            FontProgram::Blank { map, .. } => Some(write_stream(objects, map)),
            FontProgram::TrueType(_) | FontProgram::Cff(_) => None,
        };
        let mut glyphs = objects.pdf.cid_font(id);
        glyphs.base_font(Name(self.name.as_bytes())).system_info(IDENTITY).font_descriptor(descriptor);
        match (&self.program, map) {
            (FontProgram::Cff(_), _) => glyphs.subtype(CidFontType::Type0),
            (_, Some(map)) => glyphs.subtype(CidFontType::Type2).cid_to_gid_map_stream(map),
            (_, None) => glyphs.subtype(CidFontType::Type2).cid_to_gid_map_predefined(Name(b"Identity")),
        };
        glyphs.widths().consecutive(0, self.font.glyphs.iter().map(|glyph| glyph.width));
        id
    }

    /// Writes the font, and returns the reference that pages use for it.
    pub fn write(&self, objects: &mut ObjectWriter) -> Ref {
        let (id, glyphs) = (objects.reserve_id(), self.write_glyphs(objects));
        let to_unicode = write_stream(objects, &self.to_unicode);
        let encoding = self.encoding.as_ref().map(|cmap| write_encoding(objects, cmap));
        let mut font = objects.pdf.type0_font(id);
        font.base_font(Name(self.name.as_bytes()));
        match encoding {
            Some(cmap) => font.encoding_cmap(cmap),
            None => font.encoding_predefined(Name(b"Identity-H")),
        };
        font.descendant_font(glyphs).to_unicode(to_unicode);
        id
    }
}
