//! The text styles used on pages, named by purpose.

use super::page::Colour;
use super::typesetting::{Face, Style};

/// The name at the top of a sheet.
pub const TITLE: Style = Style::new(Face::Heading, 23.0);
/// The line below a title.
pub const SUBTITLE: Style = Style::new(Face::Text, 9.6);
/// A group heading in the compact list.
pub const GROUP_HEADING: Style = Style::new(Face::Heading, 16.0);
pub const HEADING: Style = Style::new(Face::Heading, 11.5);
/// The name on a card.
pub const CARD_NAME: Style = Style::new(Face::Heading, 12.0);

pub const BODY: Style = Style::new(Face::Text, 8.2);
pub const STRONG: Style = BODY.with_face(Face::Strong);
pub const MUTED: Style = BODY.with_colour(Colour::Grey);
/// Appearance and personality text.
pub const FLAVOUR: Style = MUTED.with_face(Face::Italic);
/// The rules reference page.
pub const REFERENCE: Style = Style::new(Face::Text, 9.0);
/// The text of an NPC card that fits one cell.
pub const CARD: Style = Style::new(Face::Text, 7.8);
/// Used when a page or card would otherwise overflow.
pub const TIGHT: Style = Style::new(Face::Text, 7.0);
/// Tables, history and the studies that have no bar.
pub const COMPACT: Style = Style::new(Face::Text, 7.5);
pub const COMPACT_STRONG: Style = COMPACT.with_face(Face::Strong);
pub const COMPACT_MUTED: Style = COMPACT.with_colour(Colour::Grey);
/// Heading subtitles and footers.
pub const SMALL: Style = Style::new(Face::Text, 7.0).with_colour(Colour::Grey);

/// The uppercase label of a stat box or column.
pub const LABEL: Style = Style::new(Face::Strong, 6.4).with_colour(Colour::Grey);
/// The value in a stat box.
pub const STAT_VALUE: Style = Style::new(Face::Heading, 15.0);
/// The notes below a stat box's value, and the text beside a bar.
pub const NOTE: Style = Style::new(Face::Text, 6.4);
/// The four diamonds of a status.
pub const PIPS: Style = Style::new(Face::Text, 5.6);
