//! Editors for the twelve attributes and the list of areas.

use egui::text::{LayoutJob, TextFormat};
use egui::{Align, Ui};

use crate::app::theme::{self, colours};
use crate::app::widgets::{
    self, NumberField, show_caption, show_hint, show_icon_button, show_labelled, show_optional_combo_box, show_section,
    show_split_row, show_text_input,
};
use crate::base::{limits, text};
use crate::character::{Area, AttributePool, Character, CharacterView, TableRules};
use crate::rules::{AreaRules, Attribute, Rulebook};

/// Lays out an area's name with its superscript and rank.
pub fn layout_area_name(ui: &Ui, area: &Area) -> LayoutJob {
    let text_format = TextFormat::simple(theme::regular_font(theme::BODY), colours(ui).text);
    let mut job = LayoutJob::default();
    job.append(&text::truncate_for_message(&area.display_name()), 0.0, text_format.clone());
    job.append(
        area.bracket.map_or("", Attribute::code),
        0.0,
        TextFormat { font_id: theme::bold_font(theme::BADGE), valign: Align::TOP, ..text_format.clone() },
    );
    job.append(&area.format_rank_suffix(), 0.0, text_format);
    job
}

/// Formats as `STR 3 · AGI 4★`, where a star marks a favoured pool.
fn format_pools(view: &CharacterView<'_>) -> String {
    text::join_with_dots(Attribute::ALL.map(|attribute| {
        let star = if view.is_favoured(attribute) { "★" } else { "" };
        format!("{attribute}\u{a0}{}{star}", view.compute_attribute(attribute))
    }))
}

fn show_attributes(ui: &mut Ui, view: &CharacterView<'_>, character: &mut Character) {
    show_hint(ui, "A pool follows an ability score unless you override it. Star one that is favoured.");
    for (title, is_core) in [("Core pools", true), ("Secondary pools", false)] {
        let group: Vec<Attribute> =
            Attribute::ALL.into_iter().filter(|attribute| attribute.is_core() == is_core).collect();
        show_caption(ui, title);
        widgets::show_grid(ui, 130.0, &group, |ui, attribute| {
            let mut pool = character.attributes.get(attribute).cloned().unwrap_or_default();
            let default_dice = view.compute_default_attribute(*attribute);
            let mut dice = Some(i64::from(pool.dice_count)).filter(|dice| *dice > 0);
            show_labelled(ui, &format!("{} ({attribute})", attribute.name()), |ui| {
                ui.horizontal(|ui| {
                    let label = format!("{attribute} dice");
                    NumberField::new(&label, 1..=limits::MAX_TEST_POOL.into())
                        .with_placeholder(&default_dice)
                        .show_optional(ui, &mut dice);
                    pool.dice_count = dice.unwrap_or(0) as u8;
                    let star = ui.add(
                        egui::Button::new(if pool.is_favoured { "★" } else { "☆" })
                            .selected(pool.is_favoured)
                            .frame_when_inactive(false),
                    );
                    star.widget_info(|| {
                        egui::WidgetInfo::selected(
                            egui::Role::CheckBox,
                            true,
                            pool.is_favoured,
                            format!("{attribute} is favoured"),
                        )
                    });
                    pool.is_favoured ^= star.on_hover_text("Favoured: the highest results count twice").clicked();
                });
            });

            if pool == AttributePool::default() {
                character.attributes.remove(attribute);
            } else {
                character.attributes.insert(*attribute, pool);
            }
        });
    }
}

#[derive(Clone, Default)]
struct NewArea {
    name: String,
    origin: String,
    bracket: Option<Attribute>,
}

fn show_add_area_form(ui: &mut Ui, areas: &mut Vec<Area>, rules: &AreaRules) {
    let memory_id = ui.scope_id().with("new area");
    let mut new_area: NewArea = ui.data(|data| data.get_temp(memory_id)).unwrap_or_default();
    show_hint(
        ui,
        "The same name again adds a rank. Any area helps with the six core attributes, and a bracketed one, such as [Scimitar mastery], with one secondary attribute too.",
    );
    ui.horizontal(|ui| {
        let width = (ui.available_width() - 24.0) / 2.0;
        show_labelled(ui, "Area", |ui| show_text_input(ui, "Area", "Street cant", width, &mut new_area.name));
        show_labelled(ui, "Origin", |ui| {
            show_text_input(ui, "Origin", "Raised in the docks", width, &mut new_area.origin)
        });
    });
    ui.horizontal_wrapped(|ui| {
        let secondary = Attribute::ALL.into_iter().filter(|attribute| !attribute.is_core());
        show_optional_combo_box(ui, "Bracketed for", Some("Not bracketed"), &mut new_area.bracket, secondary);
        let add_button =
            ui.add_enabled(!text::normalise_name(&new_area.name).is_empty(), egui::Button::new("Add area"));
        if add_button.clicked() && Area::add_rank(areas, &new_area.name, &new_area.origin, new_area.bracket).is_ok() {
            new_area = NewArea::default();
        }
        ui.menu_button("Add a preset", |ui| {
            for preset in &rules.presets {
                if ui.button(format!("{} ({})", preset.name, preset.origin)).clicked() {
                    Area::add_rank(areas, &preset.name, &preset.origin, preset.bracket).ok();
                }
            }
        });
    });
    if !new_area.name.trim().is_empty() {
        widgets::report_field_error(ui, user_error!("Press “Add area”, or clear its name."));
    }
    ui.data_mut(|data| data.insert_temp(memory_id, new_area));
}

/// Shows a card for each background. Selecting one replaces the previous one's ranks in `areas`; selecting it again
/// removes them.
pub fn show_background_cards(ui: &mut Ui, rules: &Rulebook, areas: &mut Vec<Area>) {
    let selected_background = Area::find_background(areas, rules);
    let backgrounds: Vec<_> = rules.backgrounds.iter().collect();
    widgets::show_grid(ui, 220.0, &backgrounds, |ui, (name, background)| {
        let is_selected = selected_background == Some(*name);
        if widgets::show_option_card(ui, name, &background.description, is_selected) {
            Area::set_background(areas, rules, (!is_selected).then_some(*name));
        }
    });
}

/// Shows an existing character's background, and a button that adds the race's areas if they are missing.
pub fn show_background_field(ui: &mut Ui, view: &CharacterView<'_>, character: &mut Character) {
    if !view.toggles.suggestions {
        return;
    }
    show_section(ui, "Background", "Suggested. A background and a race each give areas of knowledge.", |ui| {
        ui.horizontal_wrapped(|ui| {
            let mut selected_background = Area::find_background(&character.areas, view.rules);
            if show_optional_combo_box(
                ui,
                "Background",
                Some("None"),
                &mut selected_background,
                view.rules.backgrounds.keys(),
            ) {
                Area::set_background(&mut character.areas, view.rules, selected_background);
            }
            let table_rules = TableRules { rules: view.rules, toggles: view.toggles, company: view.company };
            if let Some(grant) = table_rules.build_race_grant(&character.race)
                && !grant.is_applied_to(&character.areas)
                && ui.button(format!("Add {} areas", grant.origin.to_lowercase())).clicked()
            {
                grant.apply_to(&mut character.areas, &view.rules.areas);
            }
        });
    });
}

/// Edits the areas and attributes of `character` in place.
pub fn show_areas_editor(ui: &mut Ui, view: &CharacterView<'_>, character: &mut Character) {
    show_section(ui, "Areas of knowledge", "Anything that life has taught you. An area helps with tests.", |ui| {
        let mut removed_index = None;
        for (index, area) in character.areas.iter().enumerate() {
            let show_remove_button = |ui: &mut Ui| {
                if show_icon_button(ui, "×", &format!("Remove a rank of {}", text::truncate_for_message(&area.name))) {
                    removed_index = Some(index);
                }
            };
            show_split_row(ui, show_remove_button, |ui| {
                ui.label(layout_area_name(ui, area));
                show_hint(ui, text::truncate_for_message(&text::join_with_dots(&area.origins)));
            });
            super::show_capability_description(ui, view.describe_area(area));
        }
        if let Some(index) = removed_index {
            let origins = &mut character.areas[index].origins;
            origins.pop();
            if origins.is_empty() {
                character.areas.remove(index);
            }
        }
        ui.collapsing("Add an area", |ui| show_add_area_form(ui, &mut character.areas, &view.rules.areas));
    });
    show_section(
        ui,
        "Dice pools",
        "How many d10 a test rolls: “1COG” rolls your COG pool and needs 1 success.",
        |ui| {
            ui.label(format_pools(view));
            ui.collapsing("Change the pools", |ui| show_attributes(ui, view, character));
        },
    );
}
