//! Compares an image with its reference in `tests/snapshots/`.

use std::path::Path;
use std::{env, fs};

use image::{Rgb, RgbImage};

/// The largest difference in a colour channel that still matches. Anti-aliasing rounds differently between SIMD
/// instruction sets and maths libraries.
const CHANNEL_TOLERANCE: u8 = 4;
const DIFFERENCE_COLOUR: Rgb<u8> = Rgb([255, 0, 255]);

fn is_match(actual: &[u8], expected: &[u8]) -> bool {
    actual == expected
        || actual.iter().zip(expected).all(|(actual, expected)| actual.abs_diff(*expected) <= CHANNEL_TOLERANCE)
}

/// Returns a faded copy of `actual`, with the pixels that differ from `expected` highlighted.
fn build_diff_image(actual: &RgbImage, expected: &RgbImage) -> RgbImage {
    RgbImage::from_fn(actual.width(), actual.height(), |x, y| match expected.get_pixel_checked(x, y) {
        Some(pixel) if is_match(&actual[(x, y)].0, &pixel.0) => Rgb(pixel.0.map(|channel| 192 + channel / 4)),
        _ => DIFFERENCE_COLOUR,
    })
}

fn write_png(path: &Path, image: &RgbImage) {
    let mut encoder = png::Encoder::new(fs::File::create(path).unwrap(), image.width(), image.height());
    encoder.set_color(png::ColorType::Rgb);
    encoder.set_compression(png::Compression::High);
    // Text on flat backgrounds compresses best unfiltered.
    encoder.set_filter(png::Filter::NoFilter);
    encoder.write_header().unwrap().write_image_data(image).unwrap();
}

/// Returns `true` if `actual` matches `NAME.png`. Otherwise writes `NAME.actual.png` and `NAME.diff.png`, or replaces
/// the reference if `UPDATE_SNAPSHOTS` is set.
fn check_snapshot(name: &str, actual: &RgbImage) -> bool {
    let directory = Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/snapshots");
    let [reference_path, actual_path, diff_path] =
        ["png", "actual.png", "diff.png"].map(|extension| directory.join(format!("{name}.{extension}")));
    fs::remove_file(&actual_path).ok();
    fs::remove_file(&diff_path).ok();
    let expected = image::open(&reference_path).unwrap_or_default().into_rgb8();
    if actual.dimensions() == expected.dimensions() && is_match(actual, &expected) {
        return true;
    }
    if env::var_os("UPDATE_SNAPSHOTS").is_some() {
        write_png(&reference_path, actual);
        return true;
    }
    write_png(&actual_path, actual);
    write_png(&diff_path, &build_diff_image(actual, &expected));
    false
}

/// Checks every named image, and then fails if any differs from its reference.
#[track_caller]
pub fn assert_snapshots(images: impl IntoIterator<Item = (String, RgbImage)>) {
    let mismatches: Vec<String> =
        images.into_iter().filter(|(name, image)| !check_snapshot(name, image)).map(|(name, _)| name).collect();
    assert!(
        mismatches.is_empty(),
        "{mismatches:?} differ from tests/snapshots/, which now has their *.actual.png and *.diff.png. To accept them, \
         run: UPDATE_SNAPSHOTS=1 cargo test --test gui snapshots"
    );
}
