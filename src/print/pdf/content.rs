//! Writes one page's content stream. Once its lines are encoded a page is independent of the others, so pages are drawn
//! in parallel.

use std::sync::Arc;

use vello_cpu::kurbo;

use super::faces;
use super::glyph_encoding::{EncodedLine, EncodedRun};
use super::images::PdfImage;
use super::objects::DeflatedStream;
use super::operators::{Operators, PaintMode, to_units};
use super::tags::{TagKind, TaggedContent};
use crate::print::geometry::{Point, Size};
use crate::print::page::{Colour, DrawCommand, Page, PositionedCommand, Role, StrokeStyle};
use crate::print::raster;
use crate::print::typesetting::Run;

/// A page's content stream and the resources that it references.
pub struct PageContent {
    pub operators: DeflatedStream,
    /// Each is named `I` followed by its index.
    pub images: Vec<Arc<PdfImage>>,
    /// The tagged content, in reading order.
    pub tagged_content: Vec<TaggedContent>,
}

/// A run of text, with the start of its baseline on the page.
type PositionedRun<'a> = (Point, &'a Run, &'a EncodedRun);

/// Converts `point` to PDF units, whose origin is the bottom left of the page.
fn to_pdf_coordinates(point: Point, page_size: Size) -> [i32; 2] {
    [to_units(point.x), to_units(page_size.height - point.y)]
}

struct ContentWriter<'a> {
    page: &'a Page,
    operators: Operators,
    /// The origin of the previous run. `None` while no text object is open.
    last_start: Option<[i32; 2]>,
    /// The current text state: font index and size, and fill colour.
    font: Option<[i32; 2]>,
    colour: Option<Colour>,
    images: Vec<Arc<PdfImage>>,
    tagged_content: Vec<TaggedContent>,
    /// The next marked-content identifier (MCID).
    next_mcid: i32,
}

impl ContentWriter<'_> {
    fn draw_shapes(&mut self) {
        let (operators, page) = (&mut self.operators, self.page);
        let convert_point =
            |point: kurbo::Point| to_pdf_coordinates(Point::new(point.x as f32, point.y as f32), page.size);
        operators.write_operator(&[], "/Artifact BMC");
        for ((colour, stroke_style), shape) in page.collect_shapes(0.0..page.size.height / page.scale) {
            let dashes: Vec<i32> = stroke_style.dash_pattern().iter().map(|length| to_units(*length)).collect();
            operators.set_colour(colour, PaintMode::Stroke);
            operators
                .write_operator(&[to_units(stroke_style.width())], "w")
                .write_operator(&[i32::from(stroke_style == StrokeStyle::Bar)], "J")
                .write_raw("[")
                .write_operator(&dashes, "]0 d");
            operators.write_path(&shape, convert_point).write_operator(&[], "S");
        }
        operators.write_operator(&[], "EMC");
    }

    /// Begins a marked-content sequence. `EMC` ends it.
    fn begin_tagged(&mut self, kind: TagKind) {
        self.operators
            .write_raw("/")
            .write_raw(kind.name())
            .write_raw("<</MCID ")
            .write_number(self.next_mcid)
            .write_operator(&[], ">>BDC");
        self.tagged_content.push(TaggedContent { kind, mcid: Some(self.next_mcid) });
        self.next_mcid += 1;
    }

    fn draw_image(&mut self, top_left: Point, size: Size, image: &Arc<PdfImage>) {
        self.end_text();
        let [left, bottom] = to_pdf_coordinates(top_left.offset_y(size.height), self.page.size);
        self.operators
            .write_operator(&[], "q")
            .write_operator(&[to_units(size.width), 0, 0, to_units(size.height), left, bottom], "cm");
        let index = self
            .images
            .iter()
            .position(|existing_image| Arc::ptr_eq(existing_image, image))
            .unwrap_or(self.images.len());
        if index == self.images.len() {
            self.images.push(image.clone());
        }
        self.operators.write_raw("/I").write_operator(&[index as i32], "Do").write_operator(&[], "Q");
    }

    fn end_text(&mut self) {
        if self.last_start.take().is_some() {
            self.operators.write_operator(&[], "ET");
        }
    }

    fn draw_run(&mut self, (start, run, encoded_run): PositionedRun<'_>) {
        let ([x, y], font) =
            (to_pdf_coordinates(start, self.page.size), [encoded_run.font_index as i32, to_units(run.size)]);
        if self.last_start.is_none() {
            self.operators.write_operator(&[], "BT");
        }
        if self.font.replace(font) != Some(font) {
            self.operators.write_raw("/F").write_operator(&font, "Tf");
        }
        if self.colour.replace(run.colour) != Some(run.colour) {
            self.operators.set_colour(run.colour, PaintMode::Fill);
        }
        let [last_x, last_y] = self.last_start.replace([x, y]).unwrap_or_default();
        self.operators.write_operator(&[x - last_x, y - last_y], "Td").0.extend_from_slice(&encoded_run.operators);
        let mut cursor = start;
        for (glyph, image) in run.glyphs.iter().zip(&encoded_run.images) {
            let (top_left, size) = raster::compute_glyph_bounds(run, glyph);
            self.draw_image(cursor + glyph.offset + top_left, size, image);
            cursor.x += glyph.advance;
        }
    }

    /// Draws a heading, a paragraph or a cell, and tags it.
    fn draw_text(&mut self, role: Role, runs: &[PositionedRun<'_>]) {
        if runs.is_empty() {
            // An empty cell still needs a tag to keep its position in the row.
            if matches!(role, Role::Cell { .. }) {
                self.tagged_content.push(TaggedContent { kind: TagKind::Text(role), mcid: None });
            }
            return;
        }
        if role == Role::Artifact {
            self.operators.write_operator(&[], "/Artifact BMC");
        } else {
            self.begin_tagged(TagKind::Text(role));
        }
        for run in runs {
            self.draw_run(*run);
        }
        self.end_text();
        self.operators.write_operator(&[], "EMC");
    }

    fn draw_commands(&mut self, lines: &[EncodedLine]) {
        // A page may start in the middle of a paragraph.
        let mut role = Role::Paragraph;
        let (mut runs, mut lines) = (Vec::new(), lines.iter());
        for &PositionedCommand { position, ref command } in &self.page.commands {
            match command {
                DrawCommand::Text(line) => {
                    for (run, encoded_run) in
                        line.runs.iter().zip(lines.next().into_iter().flat_map(|line| line.iter()))
                    {
                        runs.push((position + run.offset, run, encoded_run));
                    }
                }
                DrawCommand::BeginRole(next) => {
                    self.draw_text(std::mem::replace(&mut role, *next), &runs);
                    runs.clear();
                }
                DrawCommand::Image(image) => {
                    self.draw_text(std::mem::replace(&mut role, Role::Paragraph), &runs);
                    runs.clear();
                    if let Some(pdf_image) = PdfImage::from_image(image) {
                        self.begin_tagged(TagKind::Figure(image.description.clone()));
                        self.draw_image(position, image.size, &Arc::new(pdf_image));
                        self.operators.write_operator(&[], "EMC");
                    }
                }
                DrawCommand::Face(figure) => {
                    self.draw_text(std::mem::replace(&mut role, Role::Paragraph), &runs);
                    runs.clear();
                    self.begin_tagged(TagKind::Figure(figure.description.clone()));
                    faces::draw_face(&mut self.operators, figure, position, self.page.size.height);
                    self.operators.write_operator(&[], "EMC");
                }
                DrawCommand::Bookmark(_) | DrawCommand::Rule { .. } | DrawCommand::Box { .. } => {}
            }
        }
        self.draw_text(role, &runs);
    }
}

/// Draws `page`. `lines` must contain each of its text lines, in command order.
pub fn draw_page(page: &Page, lines: &[EncodedLine]) -> PageContent {
    let mut writer = ContentWriter {
        page,
        operators: Operators::for_page(page),
        last_start: None,
        font: None,
        colour: None,
        images: Vec::new(),
        tagged_content: Vec::new(),
        next_mcid: 0,
    };
    writer.draw_shapes();
    writer.draw_commands(lines);
    PageContent {
        operators: DeflatedStream::new(&writer.operators.0),
        images: writer.images,
        tagged_content: writer.tagged_content,
    }
}
