//! The level-up summary: each value before and after.

use egui::Ui;

use crate::app::components;
use crate::app::tasks::step_layout::show_step_header;
use crate::app::widgets::{self, StatTile, show_section};
use crate::base::text;
use crate::character::{Capability, CharacterView};

/// The character before and after the level-up.
type ViewPair<'a> = [&'a CharacterView<'a>; 2];

/// A label, with its value before and after.
struct SummaryRow(String, String, String);

fn build_row<T: ToString>(label: &str, [old_value, new_value]: [T; 2]) -> SummaryRow {
    SummaryRow(label.to_owned(), old_value.to_string(), new_value.to_string())
}

impl SummaryRow {
    fn has_changed(&self) -> bool {
        self.1 != self.2
    }
}

/// Shows the `rows` whose value changed.
fn show_changes(ui: &mut Ui, rows: &[SummaryRow]) {
    ui.scope(|ui| {
        ui.spacing_mut().item_spacing.y = 2.0;
        ui.spacing_mut().interact_size.y = 22.0;
        for SummaryRow(label, before, after) in rows.iter().filter(|row| row.has_changed()) {
            let show_values = |ui: &mut Ui| {
                widgets::show_bold(ui, after);
                widgets::show_muted(ui, format!("{before}  →"));
            };
            widgets::show_split_row(ui, show_values, |ui| drop(ui.add(egui::Label::new(label).truncate())));
        }
    });
}

fn show_ability_changes(ui: &mut Ui, views: ViewPair<'_>) {
    let ([old, new], mut rows) = (views.map(CharacterView::abilities), Vec::new());
    for (old, new) in old.iter().zip(&new) {
        for (old_adjustment, new_adjustment) in old.adjustments.iter().zip(&new.adjustments) {
            rows.push(build_row(
                old.ability.name(),
                [old_adjustment.format_summary(), new_adjustment.format_summary()],
            ));
        }
    }
    ui.scope(|ui| components::show_ability_growth(ui, views));
    show_changes(ui, &rows);
}

/// Shows the first few short `rows` whose value changed as tiles, and removes them from `rows`.
fn show_change_tiles(ui: &mut Ui, rows: &mut Vec<SummaryRow>) {
    const MAX_TILE_COUNT: usize = 5;
    const MAX_VALUE_LENGTH: usize = 8;
    let fits_tile = |SummaryRow(label, before, after): &mut SummaryRow| {
        before != after && after.chars().count() <= MAX_VALUE_LENGTH && label.chars().count() <= 2 * MAX_VALUE_LENGTH
    };
    let tile_rows: Vec<SummaryRow> = rows.extract_if(.., fits_tile).take(MAX_TILE_COUNT).collect();
    let tiles: Vec<StatTile<'_>> = tile_rows
        .iter()
        .map(|SummaryRow(label, before, after)| {
            StatTile::with_text_tooltip(label, after, &format!("was {before}"), format!("{before} → {after}"))
        })
        .collect();
    StatTile::show_row(ui, &tiles);
    ui.add_space(5.0);
}

fn build_combat_rows(views: ViewPair<'_>) -> Vec<SummaryRow> {
    let mut rows = vec![
        build_row("Title", views.map(|view| view.build_sheet().title)),
        build_row("THAC0", views.map(CharacterView::thac0)),
        build_row("AC", views.map(CharacterView::armour_class)),
        build_row("Move in feet", views.map(|view| view.move_feet().unwrap_or_default())),
    ];
    let [old, new] = views.map(CharacterView::compute_attacks);
    for (old, new) in old.iter().zip(&new) {
        let (name, attacks) = (new.title(), [old, new]);
        rows.extend([
            build_row(&format!("{name} to hit"), attacks.map(|attack| text::format_signed(attack.to_hit.value))),
            build_row(&format!("{name} damage"), attacks.map(|attack| attack.format_damage())),
            build_row(&name, attacks.map(|attack| attack.rate.format_attack_rate())),
        ]);
    }
    let [old, new] = views.map(CharacterView::saves);
    for (old, new) in old.iter().zip(&new) {
        rows.push(build_row(&format!("{} save", old.save.label()), [&old.target, &new.target]));
    }
    rows.push(build_row("Weapon slots", views.map(|view| view.weapon_slot_count().unwrap_or(0))));
    rows
}

/// Returns the class powers and race traits that the level adds or improves.
fn list_new_powers(views: ViewPair<'_>) -> Vec<Capability> {
    let [old, mut new] = views.map(|view| [view.class_capabilities(), view.race_capabilities()].concat());
    new.retain(|power| !old.contains(power));
    new
}

/// Shows the new abilities of each study that reaches a new status, then new powers and spells.
fn show_new_capabilities(ui: &mut Ui, views: ViewPair<'_>) {
    let [old_view, new_view] = views;
    ui.spacing_mut().item_spacing.y = 4.0;
    let mut improved_studies = new_view.skilled_studies();
    improved_studies.retain(|study| new_view.get_status(study) > old_view.get_status(study));
    for study in &improved_studies {
        components::show_status_badge(
            ui,
            new_view.get_status(study),
            &format!("in {study}"),
            &new_view.state.points(study).to_string(),
        );
        let new_capabilities = components::list_new_abilities(old_view, new_view, study);
        for ability in &new_capabilities {
            components::show_capability(ui, ability);
        }
        if new_capabilities.is_empty() {
            widgets::show_hint(ui, new_view.rules.knowledge.get_status_description(new_view.get_status(study)));
        }
        ui.add_space(4.0);
    }
    let powers = list_new_powers(views);
    if !powers.is_empty() {
        widgets::show_caption(ui, "Powers, new or stronger");
    }
    for power in &powers {
        components::show_capability(ui, power);
    }
    let mut spells = new_view.character.known_spells.clone();
    spells.retain(|spell| !old_view.character.known_spells.contains(spell));
    if !spells.is_empty() {
        widgets::show_caption(ui, "New spells");
    }
    for spell in &spells {
        components::show_spell(ui, &spell.name, &new_view.compute_spell_stats(&spell.list, &spell.name));
    }
    if improved_studies.is_empty() && powers.is_empty() && spells.is_empty() {
        widgets::show_muted(ui, "Nothing new this time: no study reaches a new status.");
    }
    if new_view.count_free_spell_slots() > 0 {
        let free_slots_text = text::format_plural(new_view.count_free_spell_slots(), "spell");
        widgets::show_warning(ui, format!("{free_slots_text} still to choose. That can wait until later."));
    }
}

fn build_total_rows(views: ViewPair<'_>) -> Vec<SummaryRow> {
    let format_honour = |view: &CharacterView<'_>| {
        let honour_at_level = view.honour_at_level();
        honour_at_level
            .map(|value| format!("{} ({})", value.honour, value.band(&view.rules.honour).as_str()))
            .unwrap_or_default()
    };
    let mut rows = vec![
        build_row("Hit points", views.map(|view| view.state.hit_points)),
        build_row("XP", views.map(|view| view.state.xp)),
        build_row("Purse", views.map(|view| view.state.purse)),
        build_row("Honour", views.map(format_honour)),
    ];
    rows.extend(build_combat_rows(views));
    let [_, new_view] = views;
    for name in new_view.state.skills.keys() {
        let format_percent = |view: &CharacterView<'_>| {
            view.state.skills.get(name).map_or("none".to_owned(), |value| format!("{value}%"))
        };
        rows.push(build_row(name, views.map(format_percent)));
    }
    rows.push(build_row("Proficiencies", views.map(|view| view.state.weapons.len())));
    rows
}

/// Shows the summary. `custom_powers` is the editable text of the powers that the rules do not list.
pub fn ui(ui: &mut Ui, views: ViewPair<'_>, custom_powers: &mut String) {
    let [old_view, new_view] = views;
    let name = text::truncate_for_message(&new_view.character.display_name());
    show_step_header(
        ui,
        &format!("{name} at level {}", new_view.state.level),
        "Nothing is recorded until you confirm, and one Undo reverts it all.",
    );
    widgets::show_scroll_area(ui, "summary", |ui| {
        let mut rows = build_total_rows(views);
        show_change_tiles(ui, &mut rows);
        if old_view.thac0().value != new_view.thac0().value {
            widgets::show_hint(ui, "THAC0 and saves are rolls to reach on a d20, so lower is better.");
        }
        widgets::show_column_pair(ui, |ui, is_first| {
            if !is_first {
                return show_section(ui, "Knowledge", "", |ui| {
                    components::show_knowledge_growth(ui, old_view, new_view);
                });
            }
            show_section(ui, "What you can do now", "", |ui| {
                show_new_capabilities(ui, views);
                egui::CollapsingHeader::new("Add a power from your GM or rulebook")
                    .default_open(!custom_powers.is_empty())
                    .show(ui, |ui| widgets::show_text_area(ui, "New class powers", 2, custom_powers));
            });
            if rows.iter().any(SummaryRow::has_changed) {
                show_section(ui, "Before and after", "", |ui| show_changes(ui, &rows));
            }
            if old_view.scores() != new_view.scores() {
                show_section(ui, "Abilities", "", |ui| show_ability_changes(ui, views));
            }
        });
    });
}
