//! Bounded access to the XML parts of a zipped workbook.

use std::io::{self, BufReader, Cursor, Read};

use quick_xml::escape::unescape;
use quick_xml::events::{BytesStart, Event};
use zip::ZipArchive;

use super::{check_count, check_uncompressed_size, to_read_error};
use crate::base::{Result, limits};

/// The XML parser keeps a stack entry for each open element.
const MAX_XML_DEPTH: usize = 200;

pub(super) type Archive<'a> = ZipArchive<Cursor<&'a [u8]>>;

/// Opens the archive and measures each part by decompressing it, since declared sizes need not be true.
pub(super) fn open_archive(bytes: &[u8]) -> Result<Archive<'_>> {
    let mut archive = ZipArchive::new(Cursor::new(bytes)).map_err(to_read_error)?;
    let mut total = 0;
    for index in 0..archive.len() {
        let part = archive.by_index(index).map_err(to_read_error)?;
        total += io::copy(&mut part.take(limits::MAX_WORKBOOK_UNCOMPRESSED_BYTES + 1), &mut io::sink())
            .map_err(to_read_error)?;
        check_uncompressed_size(total)?;
    }
    Ok(archive)
}

/// Passes each event of `part` to `visit`, and returns the size of `part`. An empty element is a start and an end.
pub(super) fn scan_xml(part: impl Read, mut visit: impl FnMut(&Event<'_>) -> Result<()>) -> Result<u64> {
    let mut reader = quick_xml::Reader::from_reader(BufReader::new(part));
    reader.config_mut().expand_empty_elements = true;
    reader.config_mut().check_end_names = false;
    let (mut buffer, mut depth) = (Vec::new(), 0_usize);
    loop {
        buffer.clear();
        let event = reader.read_event_into(&mut buffer).map_err(to_read_error)?;
        match event {
            Event::Eof if depth == 0 => return Ok(reader.buffer_position()),
            Event::Eof => return Err(to_read_error("its XML is truncated")),
            Event::Start(_) => depth += 1,
            Event::End(_) => depth = depth.saturating_sub(1),
            _ => {}
        }
        check_count(depth, MAX_XML_DEPTH, "nested XML elements")?;
        visit(&event)?;
    }
}

/// Returns the unescaped value of the attribute `name`. A `name` without a namespace prefix matches any prefix.
pub(super) fn get_attribute(element: &BytesStart<'_>, name: &str) -> Option<String> {
    let mut attributes = element.attributes();
    let attribute = attributes
        .with_checks(false)
        .map_while(Result::ok)
        .find(|attribute| attribute.key.as_ref() == name || attribute.key.local_name().as_ref() == name)?;
    Some(unescape(&attribute.value).ok()?.into_owned())
}

pub(super) fn parse_attribute<T: std::str::FromStr>(element: &BytesStart<'_>, name: &str) -> Option<T> {
    get_attribute(element, name)?.parse().ok()
}
