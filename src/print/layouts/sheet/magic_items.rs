//! The magic items section of a sheet: each item's text, and a checkbox for each charge or dose.

use super::capabilities::ColumnBuilder;
use crate::base::{SheetSection, text};
use crate::character::{CharacterView, GearLocation};
use crate::print::flow::Block;
use crate::print::layouts::summaries::{self, Uses};
use crate::print::layouts::summary_rows;
use crate::print::typesetting::Style;

/// More checkboxes than this follow an item's text, instead of preceding its name.
const MAX_LEADING_CHECKBOXES: usize = 5;

pub fn layout_block(view: &CharacterView<'_>, style: Style, width: f32) -> Block {
    let mut builder = ColumnBuilder::new(style, width);
    for gear in summaries::iter_magic_gear(view) {
        let (name, uses) = (summaries::format_with_count(gear), Uses::for_gear(view, gear));
        let location = (gear.location != GearLocation::Carried).then(|| gear.location.to_string());
        let labels = text::join(location.into_iter().chain(gear.format_charges()), ", ");
        let note = if labels.is_empty() { labels } else { format!(" ({labels})") };
        let leading_uses = uses.filter(|uses| uses.total <= MAX_LEADING_CHECKBOXES);
        builder.add_entry(&name, &summaries::describe_magic_item(view, gear), leading_uses, &note);
        if let (Some(uses), None) = (uses, leading_uses) {
            builder.add_paragraph(&[(style, &summary_rows::format_checkboxes(uses))]);
        }
    }
    builder.into_block(
        SheetSection::MagicItems.label(),
        "bonuses from what is worn or wielded are already included",
        width,
    )
}
