//! The text of a spell, and the picker for a character's known spells.

use std::sync::Arc;

use egui::text::{LayoutJob, TextFormat};
use egui::{Button, Galley, Role, Stroke, StrokeKind, Ui, vec2};

use crate::app::theme;
use crate::app::widgets::{self, Canvas};
use crate::base::{SpellName, text};
use crate::character::{CharacterView, KnownSpell, SpellGroup};
use crate::rules::SpellStats;

/// The minimum width of a column of the picker.
const MIN_COLUMN_WIDTH: f32 = 400.0;
/// The x coordinate of a picker row's text, which follows its checkbox.
const TEXT_X: f32 = 30.0;
const TEXT_MARGIN: f32 = 5.0;

/// Builds a spell's text, with one paragraph each for its name, statistics and description. Empty ones are omitted.
fn build_spell_text(ui: &Ui, name: &str, stats: &SpellStats) -> LayoutJob {
    let (colours, mut job) = (theme::colours(ui), LayoutJob::default());
    let paragraphs = [
        (name, theme::bold_font(theme::BODY), colours.text),
        (&stats.format_summary(), theme::regular_font(theme::SMALL), colours.muted_text),
        (&stats.format_description(), theme::regular_font(theme::LABEL), colours.text),
    ];
    for (paragraph, font, colour) in paragraphs.into_iter().filter(|(paragraph, ..)| !paragraph.is_empty()) {
        let separator = if job.is_empty() { "" } else { "\n" };
        job.append(&format!("{separator}{paragraph}"), 0.0, TextFormat::simple(font, colour));
    }
    job
}

/// Shows a spell's name, statistics and description. `name` is empty if the caller shows it.
pub fn show_spell(ui: &mut Ui, name: &str, stats: &SpellStats) {
    let job = build_spell_text(ui, name, stats);
    if !job.is_empty() {
        ui.add(egui::Label::new(job).wrap());
    }
}

/// Shows the laid-out text of a spell, checked if `is_known`. Returns whether it was clicked.
fn show_spell_row(ui: &mut Ui, galley: &Arc<Galley>, height: f32, is_known: bool) -> bool {
    let row = Canvas::new_button(
        ui,
        vec2(ui.available_width(), height),
        Role::CheckBox,
        &text::join_with_dots(galley.text().lines()),
        is_known,
    );
    let colours = row.colours;
    row.draw_highlight(is_known, colours.selection);
    let checkbox_rect = egui::Rect::from_center_size(row.to_screen(14.0, 14.0), vec2(15.0, 15.0));
    let (fill, border) = if is_known { (colours.accent, colours.accent) } else { (colours.card, colours.border) };
    row.painter.rect(checkbox_rect, 3.0, fill, Stroke::new(1.0, border), StrokeKind::Inside);
    if is_known {
        row.draw_text_centred(14.0, 14.0, 20.0, "✓", theme::bold_font(theme::EXTRA_SMALL), colours.on_accent);
    }
    row.painter.galley(row.to_screen(TEXT_X, TEXT_MARGIN), galley.clone(), colours.text);
    row.response.clicked()
}

/// Shows a field for a spell that is not in the list. Returns the spell's name when it is added.
fn show_custom_spell_field(ui: &mut Ui, group: &SpellGroup<'_>) -> Option<SpellName> {
    let (label, memory_id) = (format!("Another spell of {}", group.title()), ui.scope_id().with("own spell"));
    let mut input: String = ui.data(|data| data.get_temp(memory_id)).unwrap_or_default();
    let mut added_spell = None;
    ui.horizontal(|ui| {
        widgets::show_text_input(ui, &label, "A spell from your books", 220.0, &mut input);
        let listed_spell = text::find_by_name("spell", &input, group.available).cloned();
        let name = listed_spell.or_else(|_| input.parse()).ok().filter(|name| !group.has_spell(name));
        if ui
            .add_enabled(name.is_some(), Button::new("Add"))
            .accessible_name(format!("Add to {}", group.title()))
            .clicked()
        {
            added_spell = name;
            input.clear();
        }
    });
    if !input.trim().is_empty() {
        widgets::report_field_error(ui, user_error!("Press “Add”, or clear the spell’s name."));
    }
    ui.data_mut(|data| data.insert_temp(memory_id, input));
    added_spell
}

/// Returns the group's spells. Those known when the group was first shown sort first, and the order is stable while
/// others are toggled.
fn list_spell_names<'a>(ui: &Ui, group: &SpellGroup<'a>) -> Vec<&'a SpellName> {
    let (memory_id, pass) = (ui.scope_id().with("known at first"), ui.ctx().cumulative_pass_nr());
    let cached_layout = ui
        .data(|data| data.get_temp::<(Vec<SpellName>, u64)>(memory_id))
        .filter(|(_, last_pass)| last_pass + 1 >= pass);
    let known_names = || group.known.iter().map(|(_, spell)| &spell.name);
    let initially_known: Vec<SpellName> =
        cached_layout.map_or_else(|| known_names().cloned().collect(), |(initially_known, _)| initially_known);
    let mut names: Vec<&SpellName> =
        group.available.iter().chain(known_names().filter(|name| !group.available.contains(name))).collect();
    names.sort_by_key(|name| !initially_known.contains(name));
    ui.data_mut(|data| data.insert_temp(memory_id, (initially_known, pass)));
    names
}

fn show_spell_group(ui: &mut Ui, view: &CharacterView<'_>, group: &SpellGroup<'_>, spells: &mut Vec<KnownSpell>) {
    let mut toggled_spell = None;
    let column_count = ((ui.available_width() / MIN_COLUMN_WIDTH) as usize).max(1);
    let line_width = ui.available_width() / column_count as f32 - 46.0;
    let names = list_spell_names(ui, group);
    widgets::show_focus_group(ui, &group.title(), |ui| {
        for (row_index, row) in names.chunks(column_count).enumerate() {
            let layout_spell = |name: &&SpellName| {
                let mut job = build_spell_text(ui, name, &view.compute_spell_stats(group.list, name));
                job.wrap.max_width = line_width;
                ui.painter().layout_job(job)
            };
            let galleys: Vec<Arc<Galley>> = row.iter().map(layout_spell).collect();
            let height = galleys.iter().map(|galley| galley.size().y).fold(0.0, f32::max) + 2.0 * TEXT_MARGIN;
            ui.push_id(row_index, |ui| {
                widgets::show_columns(ui, &vec![0.0; column_count], |ui, column_index| {
                    let Some(name) = row.get(column_index) else { return };
                    if show_spell_row(ui, &galleys[column_index], height, group.has_spell(name)) {
                        toggled_spell = Some((*name).clone());
                    }
                });
            });
        }
    });
    ui.add_space(4.0);
    let Some(name) = show_custom_spell_field(ui, group).or(toggled_spell) else { return };
    if group.has_spell(&name) {
        spells.retain(|spell| (&spell.list, spell.level, &spell.name) != (group.list, group.level, &name));
    } else {
        spells.push(KnownSpell::new(group.list, group.level, &name));
    }
}

/// Shows one spell list and level at a time, starting at the first with a free slot, or else at the most recently added
/// spell. `view` is the character who knows `spells`.
pub fn show_spell_picker(ui: &mut Ui, view: &CharacterView<'_>, spells: &mut Vec<KnownSpell>) {
    let (groups, memory_id) =
        (view.build_spell_groups(), ui.scope_id().with(("spell group", view.character.id, view.state.level.get())));
    let has_latest = |group: &SpellGroup<'_>| group.known.iter().any(|(index, _)| index + 1 == spells.len());
    let default_index =
        groups.iter().position(|group| group.free_slot_count() > 0).or(groups.iter().position(has_latest)).unwrap_or(0);
    let mut selected_index: usize = ui
        .data(|data| data.get_temp(memory_id))
        .filter(|selected_index| *selected_index < groups.len())
        .unwrap_or(default_index);
    if groups.len() > 1 {
        let format_label =
            |group: &SpellGroup<'_>| format!("{}: {} of {}", group.title(), group.known.len(), group.max_known);
        let labels: Vec<String> = groups.iter().map(format_label).collect();
        widgets::show_segmented_control(
            ui,
            &mut selected_index,
            &labels.iter().map(String::as_str).enumerate().collect::<Vec<_>>(),
        );
    }
    ui.data_mut(|data| data.insert_temp(memory_id, selected_index));
    let Some(group) = groups.get(selected_index) else {
        return widgets::show_muted(ui, "No spells are known at this level.");
    };
    widgets::show_card(ui, |ui| {
        let show_count = |ui: &mut Ui| {
            let text = format!("{} of {} chosen", group.known.len(), group.max_known);
            widgets::announce_on_change(ui, "count", &text);
            if group.known.len() == group.max_known {
                widgets::show_muted(ui, text);
            } else {
                widgets::show_warning(ui, text);
            }
        };
        widgets::show_split_row(ui, show_count, |ui| widgets::show_heading(ui, &group.title()));
        widgets::show_scroll_area(ui, ("spells", selected_index), |ui| {
            ui.spacing_mut().item_spacing.y = 2.0;
            show_spell_group(ui, view, group, spells);
            for warning in view.get_spell_warnings() {
                widgets::show_warning(ui, format!("{warning} It is allowed anyway."));
            }
        });
    });
}
