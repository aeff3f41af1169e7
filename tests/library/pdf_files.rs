//! Checks the PDF with independent tools: Poppler for rendering and text extraction, and a parser for structure.

use std::collections::BTreeSet;
use std::io::Cursor;
use std::process::Command;

use image::{ImageFormat, Rgb, RgbImage};
use pdf_extract::{Document, Object, ObjectId};
use sagewright::base::{EncodedImage, PaperSize, Progress};
use sagewright::print::{Layout, PrintJob, pdf, raster};
use sagewright::roster::Edit;

use crate::support::*;

fn write_pdf_bytes(job: &PrintJob) -> Vec<u8> {
    pdf::write_pdf(job, &Progress::default()).unwrap().bytes
}

/// Runs the Poppler `program` on the PDF of `job` and returns its standard output. Asserts that standard error is
/// empty.
fn run_poppler(program: &str, options: &[&str], job: &PrintJob, trailing_args: &[&str]) -> Vec<u8> {
    let file = tempfile::NamedTempFile::new().unwrap();
    std::fs::write(&file, write_pdf_bytes(job)).unwrap();
    let output = Command::new(program).args(options).arg(file.path()).args(trailing_args).output();
    let output = output.unwrap_or_else(|error| panic!("cannot run {program} (install poppler-utils): {error}"));
    assert_eq!(String::from_utf8_lossy(&output.stderr), "");
    output.stdout
}

/// Returns the maximum difference in mean colour, over 24×24-pixel blocks, between Poppler's rendering of the first
/// page and the preview.
fn compute_preview_difference(job: &PrintJob) -> u8 {
    const BLOCK_SIZE: u32 = 24;
    // Letter at 288 dpi has integer pixel dimensions, so both renderings have the same scale.
    let reference =
        image::load_from_memory(&run_poppler("pdftoppm", &["-png", "-r", "288", "-l", "1"], job, &[])).unwrap();
    let ([width, height], pixels) = raster::render_preview(&job.layout_part(0).unwrap()[0], 2448);
    let preview = image::RgbaImage::from_raw(width.into(), height.into(), pixels).unwrap();
    let [preview, reference] = [preview, reference.into_rgba8()]
        .map(|page| image::imageops::thumbnail(&page, 2448 / BLOCK_SIZE, 3168 / BLOCK_SIZE));
    preview.iter().zip(reference.iter()).map(|(preview, reference)| preview.abs_diff(*reference)).max().unwrap()
}

fn create_portrait(format: ImageFormat) -> EncodedImage {
    let mut file = Cursor::new(Vec::new());
    let quadrants =
        RgbImage::from_fn(90, 120, |x, y| Rgb([if x < 45 { 255 } else { 0 }, if y < 60 { 255 } else { 0 }, 90]));
    quadrants.write_to(&mut file, format).unwrap();
    EncodedImage::import(file.get_ref()).unwrap()
}

#[test]
#[ignore = "needs poppler-utils, and .ci/run runs it"]
fn poppler_rendering_matches_preview() {
    for (layout, format, name) in [
        (Layout::Sheet, ImageFormat::Jpeg, "Żółć (Łęcka) \\ Avary"),
        (Layout::Sheet, ImageFormat::Png, "Ann 🐉 שלום"),
        (Layout::Sheet, ImageFormat::Png, "अर्जुन क्षत्रिय ⚔"),
        (Layout::Cards, ImageFormat::Png, "Ξενοφῶν"),
    ] {
        let mut fixture = CharacterFixture::create_olivia();
        fixture.update_character(move |character| {
            (character.name, character.portrait) = (name.to_owned(), Some(create_portrait(format)));
        });
        let difference = compute_preview_difference(&build_print_job(&fixture.0, layout, PaperSize::Letter));
        assert!(difference < 32, "{name}: {difference}");
    }
}

#[test]
#[ignore = "needs poppler-utils, and .ci/run runs it"]
fn shared_and_composite_glyphs_extract_as_original_text() {
    // The second é is decomposed, the q has no precomposed form, and no font covers the private-use character.
    let notes = "é e\u{301} q\u{323}\u{307} (a\\b) 🐉 किताब कीर्ति क्षत्रिय \u{10fffd}";
    let mut fixture = CharacterFixture::create_olivia();
    fixture.update_character(move |character| character.notes = notes.to_owned());
    let text = run_poppler("pdftotext", &["-raw"], &build_print_job(&fixture.0, Layout::Sheet, PaperSize::A4), &["-"]);
    assert!(strip_whitespace(&String::from_utf8(text).unwrap()).contains(&strip_whitespace(notes)));
}

/// Appends each marked-content item under `tag` to `items`, as its page, MCID and tag. Asserts that each tag references
/// its parent.
fn collect_tagged_content(document: &Document, tag: ObjectId, items: &mut Vec<(ObjectId, i64, ObjectId)>) {
    let fields = document.get_dictionary(tag).unwrap();
    let children = match fields.get(b"K") {
        Ok(Object::Array(children)) => children.as_slice(),
        Ok(single_child) => std::slice::from_ref(single_child),
        Err(_) => &[],
    };
    for child in children {
        if let Object::Reference(child) = child {
            assert_eq!(document.get_dictionary(*child).unwrap().get(b"P").unwrap().as_reference().unwrap(), tag);
            collect_tagged_content(document, *child, items);
        } else {
            items.push((fields.get(b"Pg").unwrap().as_reference().unwrap(), child.as_i64().unwrap(), tag));
        }
    }
}

#[test]
fn marked_content_maps_one_to_one_with_tags() {
    let roster = generate_roster(&build_batch_request([1, 9], 8), 40).unwrap();
    for layout in [Layout::Sheet, Layout::List] {
        let document = Document::load_mem(&write_pdf_bytes(&build_print_job(&roster, layout, PaperSize::A4))).unwrap();
        let root = document.catalog().unwrap().get(b"StructTreeRoot").unwrap().as_reference().unwrap();
        let mut tagged_items = Vec::new();
        collect_tagged_content(&document, root, &mut tagged_items);

        let tree = document.get_dictionary(root).unwrap().get(b"ParentTree").unwrap().as_dict().unwrap();
        let parent_entries = tree.get(b"Nums").unwrap().as_array().unwrap();
        let mut drawn_tags = Vec::new();
        for page in document.get_pages().into_values() {
            let key = document.get_dictionary(page).unwrap().get(b"StructParents").unwrap();
            let entry = parent_entries.chunks(2).find(|entry| entry[0] == *key).unwrap();
            let tags = document.dereference(&entry[1]).unwrap().1.as_array().unwrap();
            for operation in document.get_and_decode_page_content(page).unwrap().operations {
                if let [_, Object::Dictionary(properties)] = &operation.operands[..]
                    && let Ok(mcid) = properties.get(b"MCID").and_then(Object::as_i64)
                {
                    drawn_tags.push((page, mcid, tags[mcid as usize].as_reference().unwrap()));
                }
            }
        }
        assert!(drawn_tags.len() > 40 && drawn_tags.len() == drawn_tags.iter().collect::<BTreeSet<_>>().len());
        assert_eq!(tagged_items, drawn_tags);
    }
}

#[test]
fn shared_portrait_is_embedded_once_and_output_is_deterministic() {
    let mut roster = CharacterFixture(generate_roster(&build_batch_request([1, 3], 2), 40).unwrap());
    let image = create_portrait(ImageFormat::Jpeg);
    for id in roster.0.characters().iter().map(|character| character.id).collect::<Vec<_>>() {
        let image = image.clone();
        roster.apply_edit(Edit::modify_character(id, |character| character.portrait = Some(image)));
    }
    let job = build_print_job(&roster.0, Layout::Sheet, PaperSize::A4);
    let pdf_bytes = write_pdf_bytes(&job);
    assert_eq!(memchr::memmem::find_iter(&pdf_bytes, &**image.bytes()).count(), 1);
    assert!(pdf_bytes == write_pdf_bytes(&job));
}

#[test]
fn repeated_emoji_is_embedded_once() {
    let count_images = |repeat_count: usize| {
        let mut fixture = CharacterFixture::create_olivia();
        fixture.update_character(move |character| character.notes = "A 🐉 sleeps. ".repeat(repeat_count));
        memchr::memmem::find_iter(
            &write_pdf_bytes(&build_print_job(&fixture.0, Layout::Sheet, PaperSize::A4)),
            "/Subtype/Image",
        )
        .count()
    };
    assert_eq!(count_images(900), count_images(1));
}
