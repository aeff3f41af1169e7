//! Lays out a character's picture or generated face.

use std::sync::Arc;

use super::geometry::Size;
use super::page::{DrawCommand, FaceFigure, Image};
use super::row::Row;
use crate::base::{EncodedImage, text};
use crate::character::Character;
use crate::portrait::DisplayList;

/// The maximum ratio of a face's height to its width. A narrower crop would cut off ears and hat brims.
const MAX_ASPECT_RATIO: f32 = 1.3;

/// Centres `source` in a row of the size `frame`. If it cannot be decoded, the row has only a warning.
pub fn layout_image(source: &EncodedImage, frame: Size, description: &str) -> Row {
    let mut row = Row::new(frame.height);
    match Image::fit_to_frame(source, frame, description) {
        Ok(image) => row.push_command(image.size.centre_in(frame), DrawCommand::Image(Arc::new(image))),
        Err(error) => row.warnings.push(format!("{description} was omitted. {error}")),
    }
    row
}

/// Centres the character's picture, or else the face, in a row of the size `frame`. `None` if there is neither.
pub fn layout_portrait(character: &Character, frame: Size) -> Option<Row> {
    let description = format!("The portrait of {}", text::truncate_for_message(&character.display_name()));
    if let Some(source) = &character.portrait {
        return Some(layout_image(source, frame, &description));
    }
    let display_list = DisplayList::new(character.face.as_ref()?);
    let size = Size::new(frame.width.min(frame.height), frame.height.min(frame.width * MAX_ASPECT_RATIO));
    let mut row = Row::new(frame.height);
    row.push_command(
        size.centre_in(frame),
        DrawCommand::Face(Arc::new(FaceFigure { size, display_list, description })),
    );
    Some(row)
}
