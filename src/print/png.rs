//! PNG output. A page's bands are rendered and compressed in parallel, then concatenated into one stream.
//!
//! The `png` crate would compress on one thread, after all rendering. Bands also bound memory: 58 MiB at 1,200 dpi,
//! against 568 MiB for a whole page.

use rayon::prelude::*;
use zlib_rs::adler32::{adler32, adler32_combine};
use zlib_rs::{Deflate, DeflateConfig, DeflateFlush, Strategy};

use super::creator_tag::{CREATOR, PNG_KEYWORD};
use super::page::Page;
use super::palette::{NearestIndexCache, Palette};
use super::raster::{BandRasteriser, Dpi};
use crate::base::{Error, ErrorSource, Result};

/// The number of pixel rows per band, which keeps memory use linear in the resolution.
const BAND_HEIGHT: u16 = 128;
const METRES_PER_INCH: f64 = 0.0254;
/// The zlib header (RFC 1950) for deflate at a fast compression level.
const ZLIB_HEADER: [u8; 2] = [0x78, 0x5e];
/// The Adler-32 checksum of empty input.
const EMPTY_CHECKSUM: u32 = 1;
/// PNG filter types, which prefix each row: None, or Up (the difference from the previous row).
const FILTER_NONE: u8 = 0;
const FILTER_UP: u8 = 2;

/// One band's segment of the deflate stream.
struct CompressedBand {
    top: u16,
    deflated: Vec<u8>,
    /// The checksum of the uncompressed bytes.
    checksum: u32,
    length: usize,
}

fn to_png_error(error: impl Into<ErrorSource>) -> Error {
    let error = error.into();
    encode_error!("Cannot create the PNG: {error}.").with_source(error)
}

/// Renders and compresses the bands of one page. Each thread has one, and reuses its buffers for every band.
struct BandEncoder<'a> {
    rasteriser: BandRasteriser<'a>,
    /// The page's width and height in pixels.
    pixel_size: [u16; 2],
    palette: Option<&'a Palette>,
    index_cache: NearestIndexCache,
    compressor: Deflate,
    filtered_bytes: Vec<u8>,
    deflated_bytes: Vec<u8>,
}

impl<'a> BandEncoder<'a> {
    fn new(page: &'a Page, dpi: Dpi, palette: Option<&'a Palette>) -> Self {
        // A negative window size omits the zlib header. On filtered rows, run-length matching is faster than the
        // default strategy, and its output is smaller.
        let config = DeflateConfig { window_bits: -15, strategy: Strategy::Rle, ..DeflateConfig::default() };
        Self {
            rasteriser: BandRasteriser::new(page, dpi.scale(), BAND_HEIGHT),
            pixel_size: dpi.to_pixel_size(page.size),
            palette,
            index_cache: NearestIndexCache::default(),
            compressor: Deflate::new_with_config(config),
            filtered_bytes: Vec::new(),
            deflated_bytes: Vec::new(),
        }
    }

    /// Renders the band at `top` and applies PNG filters to it. The first row is unfiltered, so a band is independent
    /// of the previous one.
    fn render_filtered_rows(&mut self, top: u16) {
        let [width, height] = self.pixel_size.map(usize::from);
        let (pixels, _) = self.rasteriser.render_band(top).as_chunks::<4>();
        let (filtered_bytes, mut row, mut previous_row) = (&mut self.filtered_bytes, Vec::<u8>::new(), Vec::new());
        filtered_bytes.clear();
        for (y, row_pixels) in (usize::from(top)..height).zip(pixels.chunks_exact(width)) {
            row.clear();
            match self.palette {
                Some(palette) => palette.convert_row(row_pixels, y, &mut self.index_cache, &mut row),
                None => row.extend(row_pixels.iter().flat_map(|&[red, green, blue, _]| [red, green, blue])),
            }
            if previous_row.is_empty() {
                filtered_bytes.reserve(usize::from(BAND_HEIGHT) * (1 + row.len()));
                filtered_bytes.push(FILTER_NONE);
                filtered_bytes.extend_from_slice(&row);
            } else {
                filtered_bytes.push(FILTER_UP);
                filtered_bytes.extend(row.iter().zip(&previous_row).map(|(sample, above)| sample.wrapping_sub(*above)));
            }
            std::mem::swap(&mut row, &mut previous_row);
        }
    }

    fn encode_band(&mut self, top: u16) -> Result<CompressedBand> {
        self.render_filtered_rows(top);
        let (bytes, is_last) = (&self.filtered_bytes, self.pixel_size[1] - top <= BAND_HEIGHT);
        // A sync flush ends on a byte boundary and leaves the stream open, so the next band can be appended.
        let flush = if is_last { DeflateFlush::Finish } else { DeflateFlush::SyncFlush };
        // Deflate expands its input by less than one eighth.
        self.deflated_bytes.resize(bytes.len() + bytes.len() / 8 + 64, 0);
        self.compressor.reset();
        self.compressor
            .compress(bytes, &mut self.deflated_bytes, flush)
            .map_err(|error| to_png_error(error.as_str()))?;
        let deflated = self.deflated_bytes[..self.compressor.total_out() as usize].to_vec();
        Ok(CompressedBand { top, deflated, checksum: adler32(EMPTY_CHECKSUM, bytes), length: bytes.len() })
    }
}

/// Returns the zlib stream of all the page's rows.
fn build_zlib_stream(page: &Page, dpi: Dpi, palette: Option<&Palette>) -> Result<Vec<u8>> {
    let [_, height] = dpi.to_pixel_size(page.size);
    // `par_bridge` creates one encoder for each thread, whereas an indexed iterator creates one for each split.
    let band_tops = (0..height).step_by(BAND_HEIGHT.into()).par_bridge();
    let bands = band_tops.map_init(|| BandEncoder::new(page, dpi, palette), BandEncoder::encode_band);
    let mut bands = bands.collect::<Result<Vec<CompressedBand>>>()?;
    bands.sort_by_key(|band| band.top);
    let (mut stream, mut checksum) = (Vec::from(ZLIB_HEADER), EMPTY_CHECKSUM);
    for band in bands {
        stream.extend(band.deflated);
        checksum = adler32_combine(checksum, band.checksum, band.length as u64);
    }
    stream.extend(checksum.to_be_bytes());
    Ok(stream)
}

/// Encodes `page` as a PNG with its resolution in the metadata.
pub fn write_png(page: &Page, dpi: Dpi) -> Result<Vec<u8>> {
    let ([width, height], palette) = (dpi.to_pixel_size(page.size), Palette::for_page(page, dpi));
    let stream = build_zlib_stream(page, dpi, palette.as_ref())?;
    let mut bytes = Vec::new();
    let mut encoder = png::Encoder::new(&mut bytes, width.into(), height.into());
    let pixels_per_metre = (f64::from(dpi.get()) / METRES_PER_INCH).round() as u32;
    encoder.set_pixel_dims(Some(png::PixelDimensions {
        xppu: pixels_per_metre,
        yppu: pixels_per_metre,
        unit: png::Unit::Meter,
    }));
    encoder.add_text_chunk(PNG_KEYWORD.to_owned(), CREATOR.to_owned()).map_err(to_png_error)?;
    if let Some(palette) = palette {
        encoder.set_color(png::ColorType::Indexed);
        encoder.set_palette(palette.colours.into_flattened());
    } else {
        encoder.set_color(png::ColorType::Rgb);
    }
    let mut writer = encoder.write_header().map_err(to_png_error)?;
    writer.write_chunk(png::chunk::IDAT, &stream).map_err(to_png_error)?;
    writer.finish().map_err(to_png_error)?;
    Ok(bytes)
}
