//! Shows the differences between two copies: conflicts, deduplicated entry pairs and non-conflicting changes.

use egui::{RichText, Ui, vec2};

use crate::app::{components, theme, widgets};
use crate::base::text;
use crate::roster::{Difference, DifferenceKind, MergeChoices, Resolution};

/// The maximum length of a change list that is initially expanded.
const MAX_EXPANDED_CHANGES: usize = 6;
/// The maximum displayed length of a change description. The full text, such as every roll of a level, is in a tooltip.
const MAX_CHANGE_CHARS: usize = 160;

fn to_small_text(text: impl Into<String>) -> RichText {
    RichText::new(text).font(theme::regular_font(theme::LABEL))
}

pub fn show_small_label(ui: &mut Ui, text: &str) {
    ui.add(egui::Label::new(to_small_text(text)).wrap());
}

/// Shows both versions side by side, each under the radio button that selects it.
fn show_conflict(ui: &mut Ui, difference: &Difference, resolution: &mut Option<Resolution>) {
    let subject = text::truncate_for_message(&difference.label);
    widgets::show_bold(ui, &difference.label);
    widgets::show_columns(ui, &[0.0, 0.0], |ui, column_index| {
        let (side, label, text) = match column_index {
            0 => (Resolution::Ours, "Keep mine", &difference.ours),
            _ => (Resolution::Theirs, "Take theirs", &difference.theirs),
        };
        ui.radio_value(resolution, Some(side), label).accessible_name(format!("{label}: {subject}"));
        if let Some(images) = &difference.images {
            components::show_image(ui, &format!("{label}: image"), vec2(84.0, 96.0), images.get(column_index), None);
        } else if let Some(face) = difference.faces.as_ref().and_then(|faces| faces.get(column_index)) {
            components::show_face(ui, face, vec2(80.0, 96.0));
        } else {
            show_small_label(ui, if text.is_empty() { "Nothing" } else { text });
        }
    });
    if difference.kind == DifferenceKind::Overlap {
        let button = ui.radio_value(resolution, Some(Resolution::Both), "Keep both");
        button.accessible_name(format!("Keep both: {subject}"));
    }
}

/// Shows both entries of a pair side by side, with the checkbox that keeps both.
fn show_pair(ui: &mut Ui, difference: &Difference, resolution: &mut Option<Resolution>) {
    let mut should_keep_both = *resolution == Some(Resolution::Both);
    widgets::show_columns(ui, &[0.0, 0.0, 100.0], |ui, column_index| match column_index {
        0 => show_small_label(ui, &format!("Mine: {}", difference.ours)),
        1 => show_small_label(ui, &format!("Theirs: {}", difference.theirs)),
        _ => {
            let name = format!("Keep both: {}", text::truncate_for_message(&difference.label));
            if ui.checkbox(&mut should_keep_both, to_small_text("Keep both")).accessible_name(name).changed() {
                *resolution = Some(if should_keep_both { Resolution::Both } else { Resolution::Theirs });
            }
        }
    });
    ui.add_space(4.0);
}

/// Shows a change made only in `theirs`, as a checkbox that accepts it.
fn show_change(ui: &mut Ui, difference: &Difference, resolution: &mut Option<Resolution>) {
    let Difference { label, ours, theirs, .. } = difference;
    let description = match difference.kind {
        DifferenceKind::Removed => format!("Delete {label}: {ours}"),
        _ if ours.is_empty() => format!("{label}: {theirs}"),
        _ => format!("{label}: {ours} → {theirs}"),
    };
    let mut is_accepted = *resolution != Some(Resolution::Ours);
    let single_line = text::join(description.lines(), " ");
    let checkbox = match single_line.char_indices().nth(MAX_CHANGE_CHARS) {
        Some((end_index, _)) => ui
            .checkbox(&mut is_accepted, to_small_text(format!("{}…", &single_line[..end_index])))
            .on_hover_text(description),
        None => ui.checkbox(&mut is_accepted, to_small_text(single_line)),
    };
    if checkbox.changed() {
        *resolution = Some(if is_accepted { Resolution::Theirs } else { Resolution::Ours });
    }
}

fn show_list(
    ui: &mut Ui,
    differences: &[&Difference],
    new_choices: &mut MergeChoices,
    show_difference: fn(&mut Ui, &Difference, &mut Option<Resolution>),
) {
    for difference in differences {
        let mut resolution = difference.resolution;
        ui.push_id(difference.id, |ui| show_difference(ui, difference, &mut resolution));
        if let Some(resolution) = resolution.filter(|_| resolution != difference.resolution) {
            new_choices.resolutions.insert(difference.id, resolution);
        }
    }
}

/// Shows `differences`, and adds the choices that the user makes in this frame to `new_choices`.
pub fn show_differences(ui: &mut Ui, differences: &[Difference], new_choices: &mut MergeChoices) {
    let (conflicts, non_conflicts): (Vec<_>, Vec<_>) =
        differences.iter().partition(|difference| difference.kind.is_conflict());
    let (pairs, changes): (Vec<_>, Vec<_>) =
        non_conflicts.into_iter().partition(|difference| difference.kind == DifferenceKind::Pair);
    if !conflicts.is_empty() {
        ui.add_space(4.0);
        widgets::show_caption(ui, "You both changed: choose one");
        show_list(ui, &conflicts, new_choices, show_conflict);
    }
    if !pairs.is_empty() {
        ui.add_space(4.0);
        widgets::show_caption(ui, "You both recorded: counted once");
        show_list(ui, &pairs, new_choices, show_pair);
    }
    if !changes.is_empty() {
        ui.add_space(4.0);
        egui::CollapsingHeader::new(format!("{} from their copy", text::format_plural(changes.len(), "change")))
            .id_salt("changes")
            .default_open(changes.len() <= MAX_EXPANDED_CHANGES)
            .show(ui, |ui| show_list(ui, &changes, new_choices, show_change));
    }
}
