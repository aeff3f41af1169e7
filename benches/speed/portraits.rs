//! Generates a roster in which every character has a unique portrait.

use std::io::Cursor;

use sagewright::base::EncodedImage;
use sagewright::character::Character;
use sagewright::format;
use sagewright::roster::Roster;
use sagewright::storage;

use crate::BenchResult;
use crate::process::Fixture;

pub const CHARACTER_COUNT: usize = 500;
/// The file name, without the `.json` extension.
pub const FILE_STEM: &str = "portraits";

/// Generates random noise, whose JPEG is about the size of a photograph's.
fn generate_portrait() -> BenchResult<EncodedImage> {
    let mut bytes = Vec::new();
    let noise = image::RgbImage::from_fn(360, 360, |_, _| image::Rgb(rand::random()));
    noise.write_to(&mut Cursor::new(&mut bytes), image::ImageFormat::Jpeg)?;
    Ok(EncodedImage::import(&bytes)?)
}

/// Writes the roster, and returns its path.
pub fn write_roster(fixture: &Fixture) -> BenchResult<std::path::PathBuf> {
    fixture.generate_roster(CHARACTER_COUNT)?;
    let base_roster = storage::load_roster(&fixture.resolve_path(&format!("{CHARACTER_COUNT}.json")))?.roster;
    let mut characters = Vec::new();
    for character in base_roster.characters() {
        characters.push(Character { portrait: Some(generate_portrait()?), ..(**character).clone() });
    }
    let path = fixture.resolve_path(&format!("{FILE_STEM}.json"));
    std::fs::write(&path, format::to_bytes(&Roster::from_characters(characters, base_roster.rules().clone())?)?)?;
    Ok(path)
}
