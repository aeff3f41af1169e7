//! The wizard's later steps: trade, XP bonus, areas, and name and appearance.

use egui::Ui;

use super::Wizard;
use crate::app::action::ViewContext;
use crate::app::components;
use crate::app::tasks::step_layout::show_step_header;
use crate::app::widgets::{self, NumberField};
use crate::base::{EncodedImage, Gender, Points, limits};
use crate::character::entry::PointsSource;
use crate::character::{Area, Blueprint, Character, CharacterView, TableRules, compute_starting_honour_terms};
use crate::dice::SeededRng;
use crate::rules::{ClassRules, Rules};

const MIN_AREAS_EDITOR_WIDTH: f32 = 360.0;
const PRONOUNS_WIDTH: f32 = 100.0;

fn show_name_fields(ui: &mut Ui, details: &mut Character, suggested_name: &str, suggested_pronouns: &str) {
    widgets::show_columns(ui, &[0.0, PRONOUNS_WIDTH], |ui, column_index| {
        let (label, placeholder, text) = match column_index {
            0 => ("Name", suggested_name, &mut details.name),
            _ => ("Pronouns", suggested_pronouns, &mut details.pronouns),
        };
        widgets::show_labelled(ui, label, |ui| widgets::show_text_input(ui, label, placeholder, f32::INFINITY, text));
    });
}

fn show_body_fields(ui: &mut Ui, details: &mut Character, rolled_character: &Character) {
    ui.horizontal(|ui| {
        for (label, measurement, rolled_character) in [
            ("Age", &mut details.age, rolled_character.age),
            ("Height in inches", &mut details.height_inches, rolled_character.height_inches),
            ("Weight in lb", &mut details.weight_pounds, rolled_character.weight_pounds),
        ] {
            let mut input = measurement.map(i64::from);
            widgets::show_labelled(ui, label, |ui| {
                NumberField::new(label, 1..=9999)
                    .with_placeholder(rolled_character.unwrap_or_default())
                    .show_optional(ui, &mut input)
            });
            *measurement = input.map(|number| number as u16);
        }
    });
    widgets::show_hint(ui, rolled_character.format_physical_traits());
}

impl Wizard {
    pub fn set_portrait(&mut self, image: EncodedImage) {
        self.details.portrait = Some(image);
    }

    pub(super) fn show_trade_step(&mut self, ui: &mut Ui, rules: &Rules) {
        show_step_header(
            ui,
            "What is your trade?",
            "A non-levelled person has points in a few single sage abilities, from a teacher or from the family.",
        );
        widgets::show_section(ui, "Sage abilities", "", |ui| {
            widgets::show_removable_chips(ui, &mut self.trade, |(name, points, source)| {
                format!("{name} {points} ({})", source.as_str())
            });
            let memory_id = ui.scope_id().with("new ability");
            let (mut input, mut points, mut source) = ui.data(|data| data.get_temp(memory_id)).unwrap_or((
                String::new(),
                rules.knowledge.thresholds.amateur.get(),
                PointsSource::Progenitor,
            ));
            let name = components::show_ability_field(ui, rules, [].into_iter(), &mut input);
            ui.horizontal(|ui| {
                NumberField::new("Points", 1..=999).show(ui, &mut points);
                ui.label("points from");
                ui.radio_value(&mut source, PointsSource::Progenitor, "a parent or mentor");
                ui.radio_value(&mut source, PointsSource::Instruction, "instruction");
                if ui.add_enabled(name.is_ok(), egui::Button::new("Add ability")).clicked() {
                    self.trade.extend(name.ok().map(|name| (name, Points::new(points), source)));
                    input.clear();
                }
            });
            if !input.trim().is_empty() {
                widgets::report_field_error(ui, user_error!("Press “Add ability”, or clear its name."));
            }
            ui.data_mut(|data| data.insert_temp(memory_id, (input, points, source)));
        });
    }

    pub(super) fn show_bonus_step(&mut self, ui: &mut Ui, view: &CharacterView<'_>, blueprint: &Blueprint) {
        show_step_header(
            ui,
            "How fast will you level up?",
            "Experience points (XP) bring new levels. These bonuses add up, and apply to every award.",
        );
        widgets::show_scroll_area(ui, "bonus", |ui| {
            widgets::show_column_pair(ui, |ui, is_first| {
                if is_first {
                    widgets::show_section(ui, "XP bonus", "", |ui| {
                        let has_talent = components::show_bonus_terms(ui, view);
                        self.details.has_xp_talent = has_talent.unwrap_or(self.details.has_xp_talent);
                        super::xp_bonus::show_bonus_scores(ui, view);
                    });
                } else if view.has_honour() {
                    widgets::show_section(
                        ui,
                        "Starting honour",
                        "Honour is your standing in the world. Great honour helps, and too little hinders.",
                        |ui| {
                            widgets::show_terms(
                                ui,
                                &compute_starting_honour_terms(view.rules, &blueprint.scores, blueprint.level),
                            );
                            let default_honour = Blueprint { honour_override: None, ..blueprint.clone() }
                                .compute_starting_honour(view.rules);
                            widgets::show_labelled(ui, "Or type what your GM gave you", |ui| {
                                NumberField::new("Honour", 0..=limits::MAX_AMOUNT)
                                    .with_placeholder(default_honour)
                                    .show_optional(ui, &mut self.honour)
                            });
                            if let Some(honour_at_level) = view.honour_at_level() {
                                components::show_honour_gauge(ui, &view.rules.honour, honour_at_level);
                            }
                        },
                    );
                }
            });
        });
    }

    pub(super) fn show_areas_step(&mut self, ui: &mut Ui, view: &CharacterView<'_>) {
        show_step_header(
            ui,
            "What has life taught you?",
            "Optional. Areas help with tests that are rolled on pools of d10. Skip this if your GM has not mentioned them.",
        );
        let show_editor = |ui: &mut Ui, details: &mut Character| {
            widgets::show_scroll_area(ui, "areas", |ui| components::show_areas_editor(ui, view, details));
        };
        if !view.toggles.suggestions || view.rules.backgrounds.is_empty() {
            return show_editor(ui, &mut self.details);
        }
        let editor_width = (ui.available_width() * 0.45).max(MIN_AREAS_EDITOR_WIDTH).floor();
        widgets::show_columns(ui, &[0.0, editor_width], |ui, column_index| {
            if column_index > 0 {
                return show_editor(ui, &mut self.details);
            }
            widgets::show_caption(ui, "Pick a background (suggested)");
            widgets::show_scroll_area(ui, "backgrounds", |ui| {
                components::show_background_cards(ui, view.rules, &mut self.details.areas);
            });
        });
    }

    pub(super) fn auto_choose_areas(&mut self, rules: &Rules, rng: &mut SeededRng) {
        let backgrounds: Vec<_> = rules.backgrounds.keys().filter(|_| self.toggles.suggestions).collect();
        if let Some(background) = rng.choose(&backgrounds) {
            return Area::set_background(&mut self.details.areas, rules, Some(*background));
        }
        self.details.areas.clear();
        self.race_grant = None;
        if let Some(area) = rng.choose(&rules.areas.presets) {
            Area::add_rank(&mut self.details.areas, &area.name, &area.origin, area.bracket).ok();
        }
    }

    /// Replaces the previous race's areas with those of `race`, if the race or the toggles have changed.
    pub(super) fn update_race_areas(&mut self, race: &str, table_rules: TableRules<'_>) {
        let grant = table_rules.build_race_grant(race);
        if grant == self.race_grant {
            return;
        }
        if let Some(previous_grant) = &self.race_grant {
            previous_grant.remove_from(&mut self.details.areas);
        }
        if let Some(grant) = &grant {
            grant.apply_to(&mut self.details.areas, &table_rules.rules.areas);
        }
        self.race_grant = grant;
    }

    fn roll_suggested_name(&mut self, cx: &mut ViewContext<'_>) {
        let Character { race, pronouns, .. } = &self.details;
        (self.suggested_name, _) =
            cx.roster.create_name_generator().generate_name(cx.roster.rules(), race, pronouns, cx.rng);
    }

    /// Returns a gender that the pronouns allow and for which the race lists the suggested name.
    fn find_suggested_gender(&self, rules: &Rules) -> Option<Gender> {
        let (names, required_gender) =
            (rules.get_race_names(&self.details.race), Gender::from_pronouns(&self.details.pronouns));
        Gender::ALL.into_iter().find(|gender| {
            required_gender.is_none_or(|required| required == *gender)
                && names.has_given_name(&self.suggested_name, *gender)
        })
    }

    /// Replaces the suggested name if it is in use and does not suit the race and pronouns.
    pub(super) fn update_suggested_name(&mut self, cx: &mut ViewContext<'_>) {
        if self.details.name.trim().is_empty() && self.find_suggested_gender(cx.roster.rules()).is_none() {
            self.roll_suggested_name(cx);
        }
    }

    /// Returns the entered pronouns, or those of the suggested name if neither was entered.
    pub(super) fn resolve_pronouns(&self, rules: &Rules) -> String {
        let Character { name, pronouns, .. } = &self.details;
        let is_suggested = name.trim().is_empty() && pronouns.trim().is_empty();
        let gender = self.find_suggested_gender(rules).filter(|_| is_suggested);
        gender.map_or(pronouns.trim(), |gender| gender.default_pronouns()).to_owned()
    }

    pub(super) fn auto_choose_details(&mut self, cx: &mut ViewContext<'_>, class_rules: &ClassRules) {
        // Preserve what the player entered, and regenerate what was suggested.
        if self.details.race.trim().is_empty() && !self.toggles.adventuring {
            self.details.race = crate::character::roll_race(cx.roster.rules(), &self.classes, cx.rng);
        }
        self.roll_suggested_name(cx);
        self.alignment = self.alignment.or_else(|| cx.rng.choose(&class_rules.preferred_alignments()).copied());
    }

    /// Shows the Details step. In `view`, the age, height and weight that were not entered have been rolled.
    /// `portrait_view` also has the equipment and the face.
    pub(super) fn show_details_step(
        &mut self,
        ui: &mut Ui,
        cx: &mut ViewContext<'_>,
        view: &CharacterView<'_>,
        portrait_view: &CharacterView<'_>,
    ) {
        let (class_rules, alignment) = (&view.class_rules, view.state.alignment);
        show_step_header(ui, "Who are you?", "Any field that you leave empty uses the suggested value.");
        widgets::show_scroll_area(ui, "details", |ui| {
            widgets::show_column_pair(ui, |ui, is_first| {
                let details = &mut self.details;
                if is_first {
                    return widgets::show_section(ui, "Name and notes", "", |ui| {
                        show_name_fields(ui, details, &self.suggested_name, &view.character.pronouns);
                        if view.toggles.adventuring {
                            show_body_fields(ui, details, view.character);
                        } else {
                            widgets::show_labelled(ui, "Race", |ui| {
                                widgets::show_text_input(
                                    ui,
                                    "Race",
                                    "Human, dwarf, elf…",
                                    f32::INFINITY,
                                    &mut details.race,
                                )
                            });
                        }
                        widgets::show_labelled(ui, "Player", |ui| {
                            widgets::show_text_input(ui, "Player", "Your own name", f32::INFINITY, &mut details.player)
                        });
                        widgets::show_labelled(ui, "Notes", |ui| {
                            widgets::show_text_area(ui, "Notes", 3, &mut details.notes)
                        });
                    });
                }
                widgets::show_section(ui, "Portrait", "", |ui| self.show_portrait_editor(ui, cx, portrait_view));
                widgets::show_section(
                    ui,
                    "Alignment",
                    "Your outlook: good or evil, and lawful or chaotic. Acting against it has a price.",
                    |ui| {
                        let typical_alignments = class_rules.allowed_alignments();
                        let get_annotation =
                            |alignment| if typical_alignments.contains(&alignment) { "" } else { "unusual" };
                        self.alignment =
                            components::show_alignment_chart(ui, alignment, true, get_annotation).or(self.alignment);
                        if let Some(warning) = class_rules.get_alignment_warning(alignment) {
                            widgets::show_warning(ui, warning);
                        }
                    },
                );
            });
        });
    }
}
