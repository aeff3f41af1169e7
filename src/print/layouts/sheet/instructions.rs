//! The instructions for a new player on a level 1 sheet.

use super::capabilities::ColumnBuilder;
use crate::base::{Level, SheetSection};
use crate::character::CharacterView;
use crate::print::row::Row;
use crate::print::styles::COMPACT;

/// Returns each kind of roll in the enabled rule sets, with how to make it.
fn list_instructions(view: &CharacterView<'_>) -> Vec<(&'static str, String)> {
    let attack = if view.toggles.adventuring {
        "Roll a d20. You hit on the number under the foe’s AC, or more."
    } else {
        "Roll a d20. You hit on your THAC0 minus the foe’s AC, or more."
    };
    let mut instructions = vec![
        (
            "Initiative",
            format!("Each side rolls a {}, and the lower acts first.", view.rules.adventuring.initiative_die),
        ),
        ("Attack", attack.to_owned()),
        ("Save", "Roll a d20. You resist on that save’s number, or more.".to_owned()),
        ("Ability check", "Roll a d20. You pass on your score, or less.".to_owned()),
    ];
    if view.toggles.areas {
        let area_test = format!(
            "For “1COG”, roll your COG pool: you need 1 die of {} or more. One area that applies rerolls a die for each \
             rank, and each other area adds 1 to a die.",
            view.rules.areas.success_threshold
        );
        instructions.push(("Area test", area_test));
    }
    instructions
}

/// Lays out the section as one row, which is empty unless the character is at level 1.
pub fn layout_section(view: &CharacterView<'_>, width: f32) -> Row {
    if view.state.level != Level::FIRST {
        return Row::default();
    }
    let mut builder = ColumnBuilder::new(COMPACT, width);
    for (name, instruction) in list_instructions(view) {
        builder.add_entry(name, &instruction, None, "");
    }
    builder.into_block(SheetSection::HowToPlay.label(), "", width).into_row(width)
}
