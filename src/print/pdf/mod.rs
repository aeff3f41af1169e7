//! PDF output: vector shapes, embedded fonts, and tagged, selectable text.
//!
//! Pages pass through three stages. Glyphs are assigned codes sequentially (`glyph_encoding`). Pages are drawn and
//! compressed in parallel (`content`). They are then appended to the file sequentially, with their tags and bookmarks.
//! Fonts are written last, once the used glyphs are known.

mod content;
mod embedding;
mod faces;
mod fonts;
mod glyph_encoding;
mod images;
mod objects;
mod operators;
mod outline;
mod tags;

use pdf_writer::{Filter, Finish, Name, Rect, Ref, TextStr};
use rayon::prelude::*;

use self::content::PageContent;
use self::embedding::FontSubset;
use self::glyph_encoding::{EncodedLine, GlyphEncoder};
use self::images::ImageCache;
use self::objects::ObjectWriter;
use self::outline::Outline;
use self::tags::StructureTree;
use super::PrintJob;
use super::creator_tag::CREATOR;
use super::page::Page;
use crate::base::{Progress, Result, text};

/// The document language, which a screen reader uses to select a voice.
const LANGUAGE: &str = "en-GB";
/// The number of pages drawn in parallel.
const BATCH_SIZE: usize = 32;

pub struct Pdf {
    pub bytes: Vec<u8>,
    pub page_count: usize,
    pub warnings: Vec<String>,
}

type EncodedPage = (Page, Vec<EncodedLine>);

/// The PDF under construction.
struct Document {
    objects: ObjectWriter,
    page_tree: Ref,
    /// A single font dictionary, shared by every page.
    font_dictionary: Ref,
    pages: Vec<Ref>,
    images: ImageCache,
    tags: StructureTree,
    outline: Outline,
}

impl Document {
    fn new() -> Self {
        let mut objects = ObjectWriter::new();
        Self {
            page_tree: objects.reserve_id(),
            font_dictionary: objects.reserve_id(),
            pages: Vec::new(),
            images: ImageCache::default(),
            tags: StructureTree::new(&mut objects),
            outline: Outline::default(),
            objects,
        }
    }

    fn add_pages(&mut self, pages: &[EncodedPage], page_contents: Vec<PageContent>) {
        for ((page, _), page_content) in pages.iter().zip(page_contents) {
            self.add_page(page, &page_content);
        }
    }

    fn add_page(&mut self, page: &Page, page_content: &PageContent) {
        let objects = &mut self.objects;
        let (id, operators) = (objects.reserve_id(), objects.reserve_id());
        self.pages.push(id);
        self.outline.add_page(id, page);
        let struct_parents_key = self.tags.add_page(objects, id, &page_content.tagged_content);
        let images: Vec<Ref> =
            page_content.images.iter().map(|image| self.images.get_or_write(objects, image)).collect();
        objects.pdf.stream(operators, &page_content.operators.0).filter(Filter::FlateDecode);
        let mut page_writer = objects.pdf.page(id);
        page_writer.parent(self.page_tree).media_box(Rect::new(0.0, 0.0, page.size.width, page.size.height));
        page_writer.contents(operators).struct_parents(struct_parents_key);
        let mut resources = page_writer.resources();
        resources.pair(Name(b"Font"), self.font_dictionary);
        let mut dictionary = resources.x_objects();
        for (index, image) in images.into_iter().enumerate() {
            dictionary.pair(Name(format!("I{index}").as_bytes()), image);
        }
    }

    fn add_fonts(&mut self, subsets: &[FontSubset<'_>]) {
        let fonts: Vec<Ref> = subsets.iter().map(|subset| subset.write(&mut self.objects)).collect();
        let mut dictionary = self.objects.pdf.indirect(self.font_dictionary).dict();
        for (index, font) in fonts.into_iter().enumerate() {
            dictionary.pair(Name(format!("F{index}").as_bytes()), font);
        }
    }

    fn finish(self, title: &str) -> Vec<u8> {
        let Self { mut objects, page_tree, pages, tags, outline, .. } = self;
        let (tags, outline) = (tags.finish(&mut objects), outline.finish(&mut objects));
        let (info, root) = (objects.reserve_id(), objects.reserve_id());
        let mut pdf = objects.pdf;
        pdf.pages(page_tree).count(pages.len() as i32).kids(pages);
        pdf.document_info(info).title(TextStr(title)).creator(TextStr(CREATOR));
        let mut catalog = pdf.catalog(root);
        catalog.pages(page_tree).lang(TextStr(LANGUAGE)).pair(Name(b"StructTreeRoot"), tags);
        catalog.mark_info().marked(true);
        if let Some(outline) = outline {
            catalog.outlines(outline);
        }
        catalog.finish();
        pdf.finish()
    }
}

fn draw_pages(pages: &[EncodedPage]) -> Vec<PageContent> {
    pages.par_iter().map(|(page, lines)| content::draw_page(page, lines)).collect()
}

/// Writes `job` as one PDF.
pub fn write_pdf(job: &PrintJob, progress: &Progress) -> Result<Pdf> {
    let (mut document, mut encoder, mut batch) = (Document::new(), GlyphEncoder::default(), Vec::new());
    let warnings = job.for_each_page(progress, |page| {
        let lines = encoder.encode_page(&page);
        batch.push((page, lines));
        if batch.len() == BATCH_SIZE {
            document.add_pages(&batch, draw_pages(&batch));
            batch.clear();
        }
        Ok(())
    })?;
    let subsets = || encoder.fonts.0.par_iter().map(FontSubset::new).collect::<Result<Vec<_>>>();
    let (page_contents, subsets) = rayon::join(|| draw_pages(&batch), subsets);
    document.add_pages(&batch, page_contents);
    document.add_fonts(&subsets?);
    let page_count = document.pages.len();
    Ok(Pdf { bytes: document.finish(&text::truncate_for_message(&job.title())), page_count, warnings })
}
