//! System fonts in a PDF: fallback, embedding permissions and text extraction.

use std::fs;
use std::path::Path;
use std::process::Command;

use pdf_extract::{Document, Object};
use sagewright::base::{PaperSize, Progress};
use sagewright::print::{Layout, pdf};
use skrifa::raw::TableProvider;
use skrifa::{FontRef, Tag};

use crate::support::*;

fn export_notes(notes: &'static str) -> pdf::Pdf {
    let mut player = CharacterFixture::create_olivia();
    player.update_character(move |character| notes.clone_into(&mut character.notes));
    pdf::write_pdf(&build_print_job(&player.0, Layout::Sheet, PaperSize::A4), &Progress::default()).unwrap()
}

fn capture_stdout(command: &mut Command) -> Vec<u8> {
    let output = command.output().unwrap();
    assert!(output.status.success(), "{command:?}: {}", String::from_utf8_lossy(&output.stderr));
    output.stdout
}

#[test]
#[ignore = "needs fonts-dejavu-core, and .ci/run runs it"]
fn symbols_use_any_installed_font_that_covers_them() {
    assert_eq!(export_notes("⚔ ✔ ☠ ♞ ⚀ ⠿ שלום ⚔").warnings, [""; 0]);
}

/// Extracts the text of the first page from the `ToUnicode` maps alone and omits word joiners, as pdf.js does.
fn extract_without_actual_text(bytes: &[u8]) -> String {
    let document = Document::load_mem(bytes).unwrap();
    let page = document.page_iter().next().unwrap();
    let fonts = document.get_page_fonts(page).unwrap();
    let (mut text, mut cmap) = (String::new(), String::new());
    for operation in document.get_and_decode_page_content(page).unwrap().operations {
        match (operation.operator.as_str(), &operation.operands[..]) {
            ("Tf", [Object::Name(name), _]) => {
                let stream = fonts[name].get_deref(b"ToUnicode", &document).unwrap().as_stream().unwrap();
                cmap = String::from_utf8(stream.decompressed_content().unwrap()).unwrap();
                cmap.drain(..cmap.find("beginbfchar").unwrap());
            }
            ("TJ", [Object::Array(items)]) => {
                for code in items.iter().filter_map(|item| item.as_str().ok()).flat_map(|codes| codes.chunks(2)) {
                    let (_, entry) = cmap.split_once(&format!("\n<{:02X}{:02X}> <", code[0], code[1])).unwrap();
                    let offsets = (0..entry.find('>').unwrap()).step_by(4);
                    let units: Vec<u16> =
                        offsets.map(|offset| u16::from_str_radix(&entry[offset..offset + 4], 16).unwrap()).collect();
                    text.push_str(&String::from_utf16(&units).unwrap());
                }
            }
            _ => {}
        }
    }
    text.replace('\u{2060}', "")
}

#[test]
#[ignore = "needs fonts-noto-core, and .ci/run runs it"]
fn devanagari_extracts_in_logical_order_without_actual_text() {
    const NOTES: &str = "किताब कीर्ति क्षत्रिय अर्जुन हिन्दी कुल द्वार";
    let text = extract_without_actual_text(&export_notes(NOTES).bytes);
    assert!(text.contains(NOTES), "{text}");
}

#[test]
#[ignore = "needs fonts-noto-core and poppler-utils, and .ci/run runs it"]
fn poppler_extracts_no_space_after_offset_mark() {
    const NOTES: &str = "कुल केवल कृपा";
    let file = tempfile::NamedTempFile::new().unwrap();
    fs::write(&file, export_notes(NOTES).bytes).unwrap();
    let output = capture_stdout(Command::new("pdftotext").arg("-raw").arg(file.path()).arg("-"));
    let text = String::from_utf8(output).unwrap();
    assert!(text.contains(NOTES), "{text}");
}

/// Writes `out.pdf` in `directory`, with a copy of DejaVu Sans that declares `fs_type` as the only system font.
fn export_with_fs_type(directory: &Path, fs_type: u16) {
    const FS_TYPE_OFFSET: usize = 8;
    let font_path = capture_stdout(Command::new("fc-match").args(["--format=%{file}", "DejaVu Sans"]));
    let mut font = fs::read(String::from_utf8(font_path).unwrap()).unwrap();
    let records = FontRef::new(&font).unwrap().table_directory.table_records();
    let table_offset = records.iter().find(|record| record.tag() == Tag::new(b"OS/2")).unwrap().offset() as usize;
    font[table_offset + FS_TYPE_OFFSET..][..2].copy_from_slice(&fs_type.to_be_bytes());
    fs::write(directory.join("font.ttf"), font).unwrap();
    let config = format!("<fontconfig><dir>{0}</dir><cachedir>{0}</cachedir></fontconfig>", directory.display());
    fs::write(directory.join("fonts.conf"), config).unwrap();
    for args in [
        &["new", "--class", "thief", "--name", "ᚁ Արամ ⚔", "--seed", "1", "-o", "roster.json"][..],
        &["export", "roster.json", "--paper", "a4", "-o", "out.pdf"],
    ] {
        let mut command = Command::new(env!("CARGO_BIN_EXE_sagewright-cli"));
        command.env("FONTCONFIG_FILE", directory.join("fonts.conf")).env("SAGEWRIGHT_DATA", directory.join("data"));
        capture_stdout(command.current_dir(directory).args(args));
    }
}

/// Returns the glyph count of the largest embedded font program whose descriptor names DejaVu.
fn count_dejavu_glyphs(path: &Path) -> u16 {
    let document = Document::load(path).unwrap();
    let descriptors =
        document.objects.values().filter_map(|object| object.as_dict().ok()).filter(|dict| {
            dict.get(b"FontName").and_then(Object::as_name).is_ok_and(|name| name.ends_with(b"DejaVuSans"))
        });
    let counts = descriptors.map(|descriptor| {
        let stream = descriptor.get_deref(b"FontFile2", &document).unwrap().as_stream().unwrap();
        FontRef::new(&stream.decompressed_content().unwrap()).unwrap().maxp().unwrap().num_glyphs()
    });
    counts.max().unwrap()
}

#[test]
#[ignore = "needs fonts-dejavu-core and poppler-utils, and .ci/run runs it"]
fn restricted_font_is_not_embedded_but_renders_and_extracts() {
    let [permitted_output, restricted_output] = [0x0000, 0x0002].map(|fs_type| {
        let directory = tempfile::tempdir().unwrap();
        export_with_fs_type(directory.path(), fs_type);
        directory
    });
    let paths = [&permitted_output, &restricted_output].map(|directory| directory.path().join("out.pdf"));
    assert!(count_dejavu_glyphs(&paths[0]) > 6);
    // The substitute font has only the missing glyph and a space.
    assert_eq!(count_dejavu_glyphs(&paths[1]), 2);

    let text = capture_stdout(Command::new("pdftotext").arg("-raw").arg(&paths[1]).arg("-"));
    assert!(strip_whitespace(&String::from_utf8(text).unwrap()).contains("ᚁԱրամ⚔"));

    let [expected, actual] = paths.map(|path| {
        let png =
            capture_stdout(Command::new("pdftoppm").args(["-png", "-r", "288", "-l", "1", "-H", "400"]).arg(path));
        image::imageops::thumbnail(&image::load_from_memory(&png).unwrap().into_luma8(), 100, 16)
    });
    let max_difference = expected.iter().zip(actual.iter()).map(|(left, right)| left.abs_diff(*right)).max().unwrap();
    assert!(max_difference < 32, "{max_difference}");
}
