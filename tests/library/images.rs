//! Tests of portraits, from import to the printed page.

use std::io::Cursor;

use image::codecs::jpeg::JpegEncoder;
use image::{ImageEncoder, ImageFormat, Rgb, RgbImage, Rgba, RgbaImage};
use sagewright::base::{EncodedImage, PaperSize};
use sagewright::format;
use sagewright::print::{Layout, raster};

use crate::support::*;

fn encode_image(image: &RgbaImage, format: ImageFormat) -> Vec<u8> {
    let mut bytes = Cursor::new(Vec::new());
    image.write_to(&mut bytes, format).unwrap();
    bytes.into_inner()
}

/// Returns the width and height, in points, of the pure green area on the sheet.
fn measure_green_area(image: EncodedImage) -> [usize; 2] {
    let mut fixture = CharacterFixture::create_olivia();
    fixture.update_character(|character| character.portrait = Some(image));
    let reopened_roster = format::from_bytes(&format::to_bytes(&fixture.0).unwrap()).unwrap();
    let job = build_print_job(&reopened_roster, Layout::Sheet, PaperSize::A4);
    assert_eq!(extract_pdf_pages(&job).len(), 1);
    let (_, pixels) = raster::render_preview(&job.layout_part(0).unwrap()[0], 595);
    let green_indexes =
        || pixels.chunks(4).enumerate().filter(|(_, pixel)| pixel[1] > 200 && pixel[0] < 60).map(|(index, _)| index);
    let measure_extent = |to_coordinate: fn(usize) -> usize| {
        green_indexes()
            .map(to_coordinate)
            .max()
            .map_or(0, |max| max + 1 - green_indexes().map(to_coordinate).min().unwrap())
    };
    [measure_extent(|index| index % 595), measure_extent(|index| index / 595)]
}

#[test]
fn exif_orientation_is_applied() {
    // Stored sideways with red on the left, and with the EXIF orientation for a 90° clockwise rotation.
    let photo = RgbImage::from_fn(80, 40, |x, _| if x < 40 { Rgb([255, 0, 0]) } else { Rgb([0, 0, 255]) });
    let mut bytes = Vec::new();
    let mut encoder = JpegEncoder::new(&mut bytes);
    encoder.set_exif_metadata(b"MM\0*\0\0\0\x08\0\x01\x01\x12\0\x03\0\0\0\x01\0\x06\0\0\0\0\0\0".to_vec()).unwrap();
    encoder.write_image(&photo, 80, 40, image::ExtendedColorType::Rgb8).unwrap();
    let pixels = EncodedImage::import(&bytes).unwrap().decode_pixels().unwrap();
    assert_eq!(pixels.dimensions(), (40, 80));
    assert!(pixels[(20, 10)][0] > 200 && pixels[(20, 70)][2] > 200);
}

#[test]
fn image_preserves_aspect_ratio_and_transparency() {
    // A 2:1 green image whose right half is transparent.
    let wide_image = RgbaImage::from_fn(200, 100, |x, _| Rgba([0, 255, 0, if x < 100 { 255 } else { 0 }]));
    for format in [ImageFormat::Png, ImageFormat::WebP] {
        let [width, height] = measure_green_area(EncodedImage::import(&encode_image(&wide_image, format)).unwrap());
        assert!(width > 30 && width.abs_diff(height) <= 1, "{width}×{height}");
    }
}

#[test]
fn colour_profile_is_converted_to_srgb() {
    let import_pixel = |profile: Vec<u8>, pixel: &[u8], colour_type: image::ExtendedColorType| {
        let mut bytes = Vec::new();
        let mut encoder = image::codecs::png::PngEncoder::new(&mut bytes);
        encoder.set_icc_profile(profile).unwrap();
        encoder.write_image(pixel, 1, 1, colour_type).unwrap();
        EncodedImage::import(&bytes).unwrap().decode_pixels().unwrap()[(0, 0)].0
    };
    let assert_near = |actual: [u8; 4], expected: [u8; 4]| {
        assert!(
            actual.into_iter().zip(expected).all(|(a, b)| a.abs_diff(b) <= 2),
            "expected {expected:?}, got {actual:?}"
        );
    };
    // Expected values come from the Display P3 to sRGB matrix, and from the sRGB transfer function for linear grey.
    let p3 = moxcms::ColorProfile::new_display_p3().encode().unwrap();
    assert_near(import_pixel(p3, &[200, 100, 50, 128], image::ExtendedColorType::Rgba8), [215, 93, 31, 128]);
    let linear = moxcms::ColorProfile::new_gray_with_gamma(1.0).encode().unwrap();
    assert_near(import_pixel(linear, &[128], image::ExtendedColorType::L8), [188, 188, 188, 255]);
    assert_near(
        import_pixel(b"no profile".to_vec(), &[200, 100, 50], image::ExtendedColorType::Rgb8),
        [200, 100, 50, 255],
    );
}

#[test]
fn extreme_aspect_ratio_prints_and_invalid_files_are_rejected() {
    for (width, height) in [(1, 30_000), (30_000, 1)] {
        let thin_image = encode_image(&RgbaImage::from_pixel(width, height, Rgba([0, 255, 0, 255])), ImageFormat::Png);
        assert!(measure_green_area(EncodedImage::import(&thin_image).unwrap()).into_iter().min() <= Some(1));
    }
    let valid_png = encode_image(&RgbaImage::new(64, 64), ImageFormat::Png);
    for invalid in [&b""[..], b"just some text", &valid_png[..valid_png.len() / 2]] {
        assert_error_contains(EncodedImage::import(invalid), "as PNG, JPEG or WebP");
    }
    let mut oversized_bytes = Vec::new();
    png::Encoder::new(&mut oversized_bytes, 10_001, 10_000)
        .write_header()
        .unwrap()
        .write_chunk(png::chunk::IDAT, &[0])
        .unwrap();
    assert_error_contains(EncodedImage::import(&oversized_bytes), "maximum is 100 megapixels");
}
