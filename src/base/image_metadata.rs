//! Tests whether an image file consists only of the parts that encode its pixels.

/// Returns `true` if `file` has only a JFIF header, tables, a frame and scans (ITU-T T.81, annex B), and no trailer.
pub fn is_jpeg_without_metadata(file: &[u8]) -> bool {
    const END_OF_IMAGE: [u8; 2] = [0xff, 0xd9];
    /// The length of a JFIF header with no thumbnail.
    const JFIF_LENGTH: usize = 16;
    let Some(mut remaining) = file.strip_prefix(&[0xff, 0xd8]) else { return false };
    while let [0xff, marker, high, low, ..] = *remaining {
        let length = usize::from(u16::from_be_bytes([high, low]));
        let Some((segment, tail)) = remaining.split_at_checked(2 + length) else { return false };
        remaining = match marker {
            // APP0
            0xe0 if length == JFIF_LENGTH && segment[4..].starts_with(b"JFIF\0") => tail,
            // SOF0 to SOF2, DHT, DQT and DRI
            0xc0..=0xc2 | 0xc4 | 0xdb | 0xdd => tail,
            // SOS
            0xda => skip_scan_data(tail),
            _ => return false,
        };
    }
    remaining == END_OF_IMAGE
}

/// Returns `data` from its first marker on. Stuffed zero bytes and restart markers are part of the scan.
fn skip_scan_data(data: &[u8]) -> &[u8] {
    let is_marker = |index: &usize| !matches!(data.get(index + 1), Some(0 | 0xd0..=0xd7));
    &data[memchr::memchr_iter(0xff, data).find(is_marker).unwrap_or(data.len())..]
}

/// Returns `true` if `file` has only critical PNG chunks and transparency, and no trailer.
pub fn is_png_without_metadata(file: &[u8]) -> bool {
    /// The length, type and CRC fields of a chunk.
    const CHUNK_OVERHEAD: usize = 12;
    let Some(mut remaining) = file.strip_prefix(b"\x89PNG\r\n\x1a\n") else { return false };
    while let Some((length, tail)) = remaining.split_first_chunk() {
        match tail.first_chunk::<4>() {
            Some(b"IHDR" | b"PLTE" | b"tRNS" | b"IDAT") => {}
            Some(b"IEND") => return remaining.len() == CHUNK_OVERHEAD,
            _ => return false,
        }
        let chunk_size = (u32::from_be_bytes(*length) as usize).saturating_add(CHUNK_OVERHEAD);
        remaining = remaining.get(chunk_size..).unwrap_or_default();
    }
    false
}
