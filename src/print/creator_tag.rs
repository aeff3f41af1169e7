//! The mark by which Sagewright knows a PDF or PNG of its own, which an export may replace unasked.

use std::io::Cursor;

/// A PDF names this as its creator, and a PNG as its software.
pub(super) const CREATOR: &str = "Sagewright";
/// The keyword that the PNG standard gives to the program that made an image.
pub(super) const PNG_KEYWORD: &str = "Software";

/// Whether these are the bytes of a PDF or PNG that Sagewright wrote.
pub fn has_creator_tag(bytes: &[u8]) -> bool {
    is_generated_pdf(bytes) || is_generated_png(bytes)
}

fn count_occurrences(bytes: &[u8], needle: &str) -> usize {
    memchr::memmem::find_iter(bytes, needle).count()
}

/// A program that annotates our PDF keeps its creator, but adds itself as the producer or appends a second ending.
/// The file then holds someone's work, and is no longer ours to replace.
fn is_generated_pdf(bytes: &[u8]) -> bool {
    bytes.starts_with(b"%PDF-")
        && count_occurrences(bytes, &format!("/Creator({CREATOR})"))
            + count_occurrences(bytes, &format!("/Creator ({CREATOR})"))
            > 0
        && count_occurrences(bytes, "/Producer") == 0
        && count_occurrences(bytes, "startxref") == 1
}

fn is_generated_png(bytes: &[u8]) -> bool {
    let Ok(reader) = png::Decoder::new(Cursor::new(bytes)).read_info() else { return false };
    reader.info().uncompressed_latin1_text.iter().any(|chunk| chunk.keyword == PNG_KEYWORD && chunk.text == CREATOR)
}
