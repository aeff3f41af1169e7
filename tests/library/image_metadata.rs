//! Tests that exports strip the metadata from portraits and banners.

use std::io::Cursor;

use base64::prelude::{BASE64_STANDARD, Engine};
use image::{ExtendedColorType, ImageEncoder, ImageFormat, Rgb, RgbImage};
use sagewright::base::EncodedImage;
use sagewright::format;
use serde_json::{Value, json};

use crate::command_line::CliFixture;
use crate::support::*;

const SECRET: &[u8] = b"Taken at home";

fn encode_image(format: ImageFormat) -> Vec<u8> {
    let mut bytes = Cursor::new(Vec::new());
    RgbImage::from_fn(32, 16, |x, y| Rgb([(x * y) as u8, (x * 77) as u8, 9])).write_to(&mut bytes, format).unwrap();
    bytes.into_inner()
}

fn format_data_url(file: &[u8]) -> String {
    format!("data:image/jpeg;base64,{}", BASE64_STANDARD.encode(file))
}

fn has_secret(bytes: &[u8]) -> bool {
    memchr::memmem::find(bytes, SECRET).is_some()
}

/// Returns image files that contain `SECRET` in each metadata location that their format supports.
fn build_files_with_metadata() -> Vec<Vec<u8>> {
    let jpeg = encode_image(ImageFormat::Jpeg);
    let insert_segment = |marker: u8, offset: usize| {
        [&jpeg[..offset], &[0xff, marker, 0, SECRET.len() as u8 + 2], SECRET, &jpeg[offset..]].concat()
    };
    let mut files = vec![insert_segment(0xe1, 2), insert_segment(0xed, 2), insert_segment(0xfe, jpeg.len() - 2)];
    files.push([&jpeg, SECRET, &[0xff, 0xd9]].concat());
    files.push([&encode_image(ImageFormat::Png), SECRET].concat());

    let mut png_file = Vec::new();
    let mut writer = png::Encoder::new(&mut png_file, 1, 1).write_header().unwrap();
    writer.write_chunk(png::chunk::tEXt, &[b"Comment\0", SECRET].concat()).unwrap();
    writer.write_image_data(&[0]).unwrap();
    writer.finish().unwrap();

    let mut webp_file = Vec::new();
    let mut encoder = image::codecs::webp::WebPEncoder::new_lossless(&mut webp_file);
    encoder.set_exif_metadata(SECRET.to_vec()).unwrap();
    encoder.write_image(&[1, 2, 3], 1, 1, ExtendedColorType::Rgb8).unwrap();
    files.extend([png_file, webp_file]);
    files
}

/// Writes the sample party as `p.json`, with `file` as the banner and the first portrait.
fn create_party(file: &[u8]) -> CliFixture {
    let mut party: Value = serde_json::from_str(PARTY).unwrap();
    party["characters"][0]["portrait"] = json!(format_data_url(file));
    party["company"]["picture"] = json!(format_data_url(file));
    let cli = CliFixture::new();
    cli.write_file("p.json", &party.to_string());
    cli
}

fn export_images(cli: &CliFixture, flags: &str) -> [Option<EncodedImage>; 2] {
    cli.run_successfully(&format!("export p.json --force -o x.json{flags}"));
    let roster = format::from_bytes(&cli.read_file("x.json").unwrap()).unwrap();
    [roster.characters()[0].portrait.clone(), roster.company().unwrap().image.clone()]
}

#[test]
fn json_and_pdf_exports_hold_no_image_metadata() {
    for (index, file) in build_files_with_metadata().iter().enumerate() {
        assert!(has_secret(file));
        let cli = create_party(file);
        for image in [" --who Olivia", " --gm-notes"].into_iter().flat_map(|flags| export_images(&cli, flags)) {
            assert!(!has_secret(image.unwrap().bytes()), "file {index}");
        }
        for flags in ["--who Olivia", "--layout company"] {
            cli.run_successfully(&format!("export p.json {flags} -o x.pdf"));
            assert!(!has_secret(&cli.read_file("x.pdf").unwrap()), "file {index}, {flags}");
        }
    }
}

#[test]
fn stripping_applies_orientation() {
    let mut file = Vec::new();
    let mut encoder = image::codecs::jpeg::JpegEncoder::new(&mut file);
    // EXIF orientation 6: rotate 90° clockwise.
    encoder.set_exif_metadata(b"MM\0*\0\0\0\x08\0\x01\x01\x12\0\x03\0\0\0\x01\0\x06\0\0\0\0\0\0".to_vec()).unwrap();
    encoder.write_image(&RgbImage::new(8, 4), 8, 4, ExtendedColorType::Rgb8).unwrap();
    let stripped_image = format_data_url(&file).parse::<EncodedImage>().unwrap().strip_metadata().unwrap();
    assert_eq!(stripped_image.probe_passthrough_jpeg(), Some((4, 8)));
}

#[test]
fn stripping_applies_colour_profile() {
    let mut file = Vec::new();
    let mut encoder = image::codecs::png::PngEncoder::new(&mut file);
    encoder.set_icc_profile(moxcms::ColorProfile::new_gray_with_gamma(1.0).encode().unwrap()).unwrap();
    encoder.write_image(&[128], 1, 1, ExtendedColorType::L8).unwrap();
    let stripped_image = format_data_url(&file).parse::<EncodedImage>().unwrap().strip_metadata().unwrap();
    // A linear 128 is 188 on the sRGB curve.
    assert!(image::load_from_memory(stripped_image.bytes()).unwrap().to_rgb8()[(0, 0)][0].abs_diff(188) <= 2);
}

#[test]
fn image_without_metadata_is_exported_unchanged() {
    for format in [ImageFormat::Jpeg, ImageFormat::Png] {
        let file = encode_image(format);
        let [portrait, _] = export_images(&create_party(&file), "");
        assert_eq!(**portrait.unwrap().bytes(), file);
    }
}

#[test]
fn undecodable_image_is_omitted_with_warning() {
    let cli = create_party(SECRET);
    assert_eq!(export_images(&cli, ""), [None, None]);
    let stderr = cli.run_for_output("export p.json --force -o x.json").stderr;
    assert!(String::from_utf8(stderr).unwrap().contains("Olivia: the picture is left out"));
}
