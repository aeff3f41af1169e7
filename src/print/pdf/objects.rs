//! PDF object allocation and stream compression.

use libdeflater::{CompressionLvl, Compressor};
use pdf_writer::{Ref, Settings};

/// A PDF writer that allocates its own object numbers.
pub struct ObjectWriter {
    pub pdf: pdf_writer::Pdf,
    next_id: Ref,
}

impl ObjectWriter {
    pub fn new() -> Self {
        Self { pdf: pdf_writer::Pdf::with_settings(Settings { pretty: false }), next_id: Ref::new(1) }
    }

    /// Allocates a unique object number. The object may be written later.
    pub fn reserve_id(&mut self) -> Ref {
        self.next_id.bump()
    }
}

/// Stream data compressed for `FlateDecode`.
pub struct DeflatedStream(pub Vec<u8>);

impl DeflatedStream {
    pub fn new(bytes: &[u8]) -> Self {
        // On page content, level 1 is a third faster than level 2 of `flate2`, and its output is smaller.
        let mut compressor = Compressor::new(CompressionLvl::new(1).unwrap_or_default());
        let mut deflated_bytes = vec![0; compressor.zlib_compress_bound(bytes.len())];
        // Compression fails only if the output exceeds that bound.
        let length = compressor.zlib_compress(bytes, &mut deflated_bytes).unwrap_or_default();
        deflated_bytes.truncate(length);
        Self(deflated_bytes)
    }
}
