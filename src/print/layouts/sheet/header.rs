//! The sheet header: the character's identity and stat boxes.

use strum::VariantArray;

use crate::base::{Money, text};
use crate::character::{CharacterView, Health};
use crate::print::boxes::{self, ImageFrame, StatBox};
use crate::print::flow;
use crate::print::layouts::summaries::{self, collapse_whitespace};
use crate::print::row::Row;
use crate::print::styles::{BODY, FLAVOUR, STRONG, SUBTITLE};
use crate::print::text_blocks::{self, PARAGRAPH_GAP};
use crate::rules::Save;

/// Builds boxes for the seven ability scores, with their non-zero modifiers.
fn build_ability_boxes(view: &CharacterView<'_>) -> Vec<StatBox> {
    let mut stat_boxes = Vec::new();
    for ability in view.abilities() {
        let suffix = format!("/{:02}", ability.score.percentile());
        stat_boxes.push(StatBox {
            suffix,
            notes: ability.format_adjustments(),
            ..StatBox::new(ability.ability.code(), ability.score.base())
        });
    }
    stat_boxes
}

fn build_hit_points_box(view: &CharacterView<'_>) -> StatBox {
    let current_value = match view.health() {
        Health::Unhurt => String::new(),
        Health::Wounded => view.current_hit_points().to_string(),
        health @ (Health::Down | Health::Dead) => format!("{}, {health}", view.current_hit_points()),
    };
    let death_note =
        if view.toggles.adventuring { format!("dead at {}", view.death_threshold()) } else { String::new() };
    StatBox { current_value, ..StatBox::new("Hit points", view.state.hit_points).with_note(death_note).with_write_in() }
}

fn build_xp_box(view: &CharacterView<'_>) -> StatBox {
    let bonus = view.xp_bonus_percent();
    let bonus = if bonus == 0 { String::new() } else { format!(", {}%", text::format_signed(bonus)) };
    let next_threshold =
        view.next_xp_threshold().map_or("max level".to_owned(), |next_threshold| format!("next at {next_threshold}"));
    StatBox { label_suffix: bonus, ..StatBox::new("XP", view.state.xp).with_note(next_threshold).with_write_in() }
}

fn build_purse_box(purse: Money) -> StatBox {
    let remainder = purse - purse.to_gold().into();
    let note = if remainder == Money::ZERO { String::new() } else { remainder.to_string() };
    StatBox { suffix: " gp".to_owned(), ..StatBox::new("Purse", purse.to_gold()).with_note(note).with_write_in() }
}

/// Builds boxes for the values that change during play.
fn build_tracking_boxes(view: &CharacterView<'_>) -> Vec<StatBox> {
    let mut stat_boxes = vec![build_hit_points_box(view)];
    if view.is_levelled() {
        stat_boxes.push(build_xp_box(view));
    }
    if let (Some(honour_at_level), Some(die), Some(fame_effects)) =
        (view.honour_at_level(), view.honour_die(), view.fame_effects())
    {
        let band = honour_at_level.band(&view.rules.honour).as_str();
        stat_boxes
            .push(StatBox::new("Honour", honour_at_level.honour).with_note(format!("{band}, {die}")).with_write_in());
        stat_boxes.push(StatBox::new("Fame", fame_effects.fame));
    }
    stat_boxes.push(build_purse_box(view.state.purse));
    stat_boxes
}

/// Builds boxes for the combat stats, ending with the saves.
fn build_combat_boxes(view: &CharacterView<'_>) -> Vec<StatBox> {
    let armour = if view.toggles.adventuring { view.format_armour_summary() } else { "armour class".to_owned() };
    let mut stat_boxes = vec![
        StatBox::new("AC", view.armour_class()).with_note(armour),
        StatBox::new("THAC0", view.thac0()).with_note("to hit AC 0"),
    ];
    if let Some(feet) = view.move_feet() {
        let actions = view.action_points().map(|action_points| format!("feet; {action_points} AP"));
        stat_boxes.push(StatBox::new("Move", feet).with_note(actions.unwrap_or("feet".to_owned())));
    }
    for save in view.saves() {
        stat_boxes.push(StatBox::new(save.save.label(), save.target).with_note("save"));
    }
    stat_boxes
}

/// Places `frame` beside `title_rows`, and appends each line of stat boxes as `layout_boxes` lays it out.
pub fn append_stat_boxes(
    mut title_rows: Vec<Row>,
    frame: Option<&ImageFrame<'_>>,
    view: &CharacterView<'_>,
    width: f32,
    layout_boxes: fn(&[StatBox], f32) -> Row,
) -> Vec<Row> {
    let mut box_lines = vec![build_ability_boxes(view), build_tracking_boxes(view)];
    let mut combat_boxes = build_combat_boxes(view);
    if flow::is_narrow(width) {
        let save_boxes = combat_boxes.split_off(combat_boxes.len() - Save::VARIANTS.len());
        box_lines.extend([combat_boxes, save_boxes]);
    } else {
        box_lines.push(combat_boxes);
    }
    let mut rows = match frame {
        Some(frame) if flow::is_narrow(width) => frame.layout_beside(title_rows, width),
        Some(frame) => {
            title_rows.push(layout_boxes(&box_lines.remove(0), ImageFrame::remaining_width(width)));
            frame.layout_beside(title_rows, width)
        }
        None => title_rows,
    };
    rows.extend(box_lines.iter().map(|stat_boxes| layout_boxes(stat_boxes, width)));
    rows
}

pub fn layout_header(view: &CharacterView<'_>, has_portrait: bool, width: f32) -> Vec<Row> {
    let (character, text_width) =
        (view.character, if has_portrait { ImageFrame::remaining_width(width) } else { width });
    let (name, player) = (character.display_name(), collapse_whitespace(&character.player));
    let played_by = if player.is_empty() { player } else { format!("played by {player}") };
    let subtitle = text::join_with_dots([
        view.format_description(),
        collapse_whitespace(&character.pronouns),
        collapse_whitespace(&character.role),
        played_by,
    ]);
    let flavour =
        text::join_with_dots([character.format_physical_traits(), summaries::format_description(character, None)]);

    let mut rows = text_blocks::layout_title(&name, text_width);
    rows.extend(text_blocks::layout_paragraph(&[(SUBTITLE, &subtitle)], text_width));
    rows.extend(text_blocks::layout_paragraph(&[(FLAVOUR, &flavour)], text_width));
    let frame = has_portrait.then_some(ImageFrame::Portrait(Some(character)));
    let mut rows = append_stat_boxes(rows, frame.as_ref(), view, width, boxes::layout_stat_boxes);
    let conditions = text::join(summaries::filter_non_blank(&character.conditions), ", ");
    for (label, summary) in [("Conditions  ", conditions), ("Effects  ", view.format_unapplied_effects())] {
        if !summary.is_empty() {
            rows.push(Row::new(PARAGRAPH_GAP));
            rows.extend(text_blocks::layout_paragraph(&[(STRONG, label), (BODY, &summary)], width));
        }
    }
    rows
}
