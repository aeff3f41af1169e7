//! Portrait and banner images, embedded in the saved file.

use std::fmt;
use std::io::Cursor;
use std::str::FromStr;
use std::sync::Arc;

use base64::prelude::{BASE64_STANDARD, Engine};
use image::codecs::jpeg::JpegEncoder;
use image::{DynamicImage, ImageDecoder, ImageFormat, ImageReader, RgbaImage};
use moxcms::{CmsError, ColorProfile, DataColorSpace, Layout, TransformOptions};
use zune_jpeg::JpegDecoder;
use zune_jpeg::zune_core::bytestream::ZCursor;
use zune_jpeg::zune_core::colorspace::ColorSpace;

use super::image_metadata::{is_jpeg_without_metadata, is_png_without_metadata};
use super::{Error, ErrorSource, Result, limits};

/// Maximum width or height in pixels. It gives the sheet's portrait over 600 dpi.
const MAX_DIMENSION: u32 = 1000;

/// An encoded PNG or JPEG.
#[derive(Clone, PartialEq, Eq, Hash)]
pub struct EncodedImage(Arc<Vec<u8>>);

impl EncodedImage {
    /// Decodes a PNG, JPEG or WebP `file`, applies its EXIF orientation, converts it to sRGB and downscales it to
    /// `MAX_DIMENSION`.
    pub fn import(file: &[u8]) -> Result<Self> {
        let image = decode_image(file)?;
        let mut bytes = Vec::new();
        if image.pixels().any(|pixel| pixel[3] < u8::MAX) || file.starts_with(b"\x89PNG") && file.len() < 300_000 {
            image.write_to(&mut Cursor::new(&mut bytes), ImageFormat::Png)
        } else {
            DynamicImage::from(image).to_rgb8().write_with_encoder(JpegEncoder::new_with_quality(&mut bytes, 90))
        }
        .map_err(make_decode_error)?;
        Ok(Self(Arc::new(bytes)))
    }

    /// Returns this image without metadata. An image with metadata is re-encoded, which applies its orientation and
    /// colour profile to the pixels; any other is returned unchanged.
    pub fn strip_metadata(&self) -> Result<Self> {
        if is_jpeg_without_metadata(&self.0) || is_png_without_metadata(&self.0) {
            Ok(self.clone())
        } else {
            Self::import(&self.0)
        }
    }

    /// Decodes the image, with orientation applied and downscaled to `MAX_DIMENSION`.
    pub fn decode_pixels(&self) -> Result<RgbaImage> {
        decode_image(&self.0)
    }

    /// Returns the encoded bytes.
    pub fn bytes(&self) -> &Arc<Vec<u8>> {
        &self.0
    }

    /// Returns the width and height if the image is a complete colour JPEG that has no metadata and needs no rotation,
    /// conversion or downscaling, as after an import. Does not decode the pixels.
    pub fn probe_passthrough_jpeg(&self) -> Option<(u32, u32)> {
        let mut decoder = JpegDecoder::new(ZCursor::new(&self.0[..]));
        decoder.decode_headers().ok()?;
        let (width, height) = decoder.dimensions().map(|(width, height)| (width as u32, height as u32))?;
        let is_passthrough = decoder.input_colorspace() == Some(ColorSpace::YCbCr)
            && width.max(height) <= MAX_DIMENSION
            && is_jpeg_without_metadata(&self.0);
        is_passthrough.then_some((width, height))
    }

    /// Returns `true` for a JPEG and `false` for a PNG.
    fn is_jpeg(&self) -> bool {
        self.0.starts_with(&[0xff, 0xd8])
    }

    fn to_data_url(&self) -> String {
        format!(
            "data:image/{};base64,{}",
            if self.is_jpeg() { "jpeg" } else { "png" },
            BASE64_STANDARD.encode(&*self.0)
        )
    }
}

fn make_decode_error(error: impl Into<ErrorSource>) -> Error {
    let error = error.into();
    parse_error!("Could not decode the image as PNG, JPEG or WebP ({error}).").with_source(error)
}

/// Converts `image` from its ICC `profile` to sRGB. Phone photos are often Display P3, and look desaturated if the
/// profile is discarded.
fn convert_to_srgb(image: &DynamicImage, profile: &[u8]) -> Result<RgbaImage, CmsError> {
    let profile = ColorProfile::new_from_slice(profile)?;
    let (layout, samples) = match profile.color_space {
        DataColorSpace::Rgb => (Layout::Rgba, image.to_rgba8().into_raw()),
        DataColorSpace::Gray => (Layout::GrayAlpha, image.to_luma_alpha8().into_raw()),
        // The decoder has already converted CMYK to RGB.
        _ => return Ok(image.to_rgba8()),
    };
    let srgb = ColorProfile::new_srgb();
    let transform = profile.create_transform_8bit(layout, &srgb, Layout::Rgba, TransformOptions::default())?;
    let mut converted_image = RgbaImage::new(image.width(), image.height());
    transform.transform(&samples, &mut converted_image)?;
    Ok(converted_image)
}

fn decode_image(file: &[u8]) -> Result<RgbaImage> {
    let mut reader = ImageReader::new(Cursor::new(file)).with_guessed_format().map_err(make_decode_error)?;
    let mut decoder_limits = image::Limits::default();
    decoder_limits.max_alloc = Some(limits::MAX_IMAGE_PIXELS * 8);
    reader.limits(decoder_limits);
    let mut decoder = reader.into_decoder().map_err(make_decode_error)?;
    let (width, height) = decoder.dimensions();
    ensure!(
        u64::from(width) * u64::from(height) <= limits::MAX_IMAGE_PIXELS,
        limit_error!(
            "Image size is {width}×{height}; the maximum is {} megapixels.",
            limits::MAX_IMAGE_PIXELS / 1_000_000
        )
    );
    ensure!(width > 0 && height > 0, parse_error!("The image has zero width or height."));
    let orientation = decoder.orientation().map_err(make_decode_error)?;
    let profile = decoder.icc_profile().map_err(make_decode_error)?;
    let mut image = DynamicImage::from_decoder(decoder).map_err(make_decode_error)?;
    if width.max(height) > MAX_DIMENSION {
        image = image.thumbnail(MAX_DIMENSION, MAX_DIMENSION);
    }
    image.apply_orientation(orientation);
    // An unusable ICC profile is ignored, as in a browser.
    Ok(profile.and_then(|profile| convert_to_srgb(&image, &profile).ok()).unwrap_or_else(|| image.into_rgba8()))
}

impl_string_serde!(EncodedImage, "a picture as a base64 data URL", |image| image.to_data_url());

impl FromStr for EncodedImage {
    type Err = Error;
    fn from_str(url: &str) -> Result<Self> {
        let (_, data) = url.split_once(";base64,").ok_or_else(|| parse_error!("an image must be a base64 data URL"))?;
        BASE64_STANDARD.decode(data).map(|bytes| Self(Arc::new(bytes))).map_err(make_decode_error)
    }
}

impl fmt::Debug for EncodedImage {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "EncodedImage({} bytes)", self.0.len())
    }
}
