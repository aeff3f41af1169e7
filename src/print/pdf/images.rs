//! Encodes portraits, banners and colour glyphs as PDF images.

use foldhash::HashMap;
use image::RgbaImage;
use pdf_writer::{Filter, Ref};

use super::objects::{DeflatedStream, ObjectWriter};
use crate::base::EncodedImage;
use crate::print::page::Image;

enum Samples {
    /// The JPEG file, embedded unchanged.
    Jpeg(EncodedImage),
    Raw {
        colours: DeflatedStream,
        opacity: Option<DeflatedStream>,
    },
}

/// Identifies an image's source, so that an image used on many pages is embedded once.
#[derive(Clone, PartialEq, Eq, Hash)]
pub enum ImageKey {
    File(EncodedImage),
    /// The font index and glyph id.
    Glyph(usize, u16),
}

/// An encoded image, ready to be written.
pub struct PdfImage {
    key: ImageKey,
    width: u32,
    height: u32,
    samples: Samples,
}

impl PdfImage {
    pub fn from_pixels(key: ImageKey, pixels: &RgbaImage) -> Self {
        let colours: Vec<u8> = pixels.pixels().flat_map(|pixel| [pixel[0], pixel[1], pixel[2]]).collect();
        let opacity: Vec<u8> = pixels.pixels().map(|pixel| pixel[3]).collect();
        let opacity = opacity.iter().any(|level| *level < u8::MAX).then(|| DeflatedStream::new(&opacity));
        let samples = Samples::Raw { colours: DeflatedStream::new(&colours), opacity };
        Self { key, width: pixels.width(), height: pixels.height(), samples }
    }

    pub fn from_image(image: &Image) -> Option<Self> {
        let key = ImageKey::File(image.source.clone());
        Some(match image.source.probe_passthrough_jpeg() {
            Some((width, height)) => Self { key, width, height, samples: Samples::Jpeg(image.source.clone()) },
            None => Self::from_pixels(key, image.pixels()?),
        })
    }

    fn write(&self, objects: &mut ObjectWriter) -> Ref {
        let (width, height) = (self.width as i32, self.height as i32);
        let (data, filter, opacity) = match &self.samples {
            Samples::Jpeg(file) => (&file.bytes()[..], Filter::DctDecode, None),
            Samples::Raw { colours, opacity } => (&colours.0[..], Filter::FlateDecode, opacity.as_ref()),
        };
        let mut mask_id = None;
        if let Some(opacity) = opacity {
            let id = *mask_id.insert(objects.reserve_id());
            let mut mask = objects.pdf.image_xobject(id, &opacity.0);
            mask.width(width).height(height).bits_per_component(8).filter(Filter::FlateDecode);
            mask.color_space().device_gray();
        }
        let id = objects.reserve_id();
        let mut xobject = objects.pdf.image_xobject(id, data);
        xobject.width(width).height(height).bits_per_component(8).filter(filter);
        xobject.color_space().device_rgb();
        if let Some(mask_id) = mask_id {
            xobject.s_mask(mask_id);
        }
        id
    }
}

/// The images already written to the file.
#[derive(Default)]
pub struct ImageCache(HashMap<ImageKey, Ref>);

impl ImageCache {
    /// Returns the reference for `image`, writing it on first use.
    pub fn get_or_write(&mut self, objects: &mut ObjectWriter, image: &PdfImage) -> Ref {
        *self.0.entry(image.key.clone()).or_insert_with(|| image.write(objects))
    }
}
