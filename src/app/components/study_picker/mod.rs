//! Selects a field and a study, showing the die and the forecast for each candidate.

mod comparison;
mod dabbling;
mod upgrade;

use egui::{Frame, Margin, Role, Stroke, Ui, UiBuilder, vec2};

use self::comparison::{Candidate, ComparedStudies};
use self::dabbling::DABBLE_BUTTON_WIDTH;
use super::ForecastView;
use super::knowledge::compute_chip_width;
use crate::app::theme::{self, colours};
use crate::app::widgets::{
    self, Canvas, show_caption, show_card, show_columns, show_grid, show_heading, show_hint, show_muted,
    show_scroll_area,
};
use crate::base::{FieldName, Level, Points, StudyName, text};
use crate::character::{Capability, Forecaster};
use crate::rules::{Choices, Curriculum, DieTier, LevelChoices, OfferedField, RequiredChoices, Status, StudyMatch};

const TOOLBAR_HEIGHT: f32 = 30.0;
const MAX_FIELD_CARD_WIDTH: f32 = 480.0;

pub struct StudyPicker<'a> {
    pub forecaster: Forecaster<'a>,
    /// The choices made or planned at the other levels.
    pub other_choices: &'a Choices,
    pub level_choices: &'a mut LevelChoices,
}

/// View state that is not part of a draft.
#[derive(Clone, Default, PartialEq)]
struct PickerState {
    query: String,
    /// `None` while the list is shown.
    compared_studies: Option<ComparedStudies>,
}

impl<'a> StudyPicker<'a> {
    fn curriculum(&self) -> &Curriculum {
        &self.forecaster.class_rules.curriculum
    }

    fn get_prior_choices(&self) -> Choices {
        self.other_choices.filter_up_to(self.level_choices.level.previous())
    }

    /// Returns the level's choices after selecting `field`, or `study` within it.
    fn apply_selection(
        &self,
        required_choices: RequiredChoices,
        field: &FieldName,
        study: Option<&StudyName>,
    ) -> LevelChoices {
        let (prior_choices, mut level_choices) = (self.get_prior_choices(), self.level_choices.clone());
        if required_choices.needs_field && !prior_choices.has_field(field) {
            level_choices.field = Some(field.clone());
        }
        level_choices.study = study
            .filter(|study| required_choices.needs_study && !prior_choices.has_study(study))
            .cloned()
            .or(level_choices.study);
        let level = level_choices.level;
        self.curriculum()
            .merge_valid_choices(&prior_choices, &prior_choices.with_level(level_choices), level.previous(), level)
            .get_level(level)
    }

    /// Returns the step's title and description for `level`.
    pub fn get_prompt(required_choices: RequiredChoices, level: Level) -> (&'static str, &'static str) {
        match (required_choices.needs_field, required_choices.needs_study) {
            _ if level == Level::FIRST => (
                "What did you study?",
                "Pick one study. It grows fastest, and the rest of its field grows faster than everything else.",
            ),
            (true, true) => (
                "A new field and a new study",
                "Pick a field, then a study from any of your fields. The new dice apply from this level on.",
            ),
            (true, false) => (
                "A new field",
                "Every study in it grows faster from this level on. Hover over a study to see where it would lead.",
            ),
            _ => ("A new study", "Pick one from your fields. It grows fastest from this level on."),
        }
    }

    pub fn show(&mut self, ui: &mut Ui) {
        let (forecaster, level) = (self.forecaster, self.level_choices.level);
        let (curriculum, prior_choices) = (&forecaster.class_rules.curriculum, self.get_prior_choices());
        let required = curriculum.get_required_choices(level, &prior_choices.with_level(self.level_choices.clone()));
        let is_offered = |field: &&OfferedField| {
            if prior_choices.has_field(&field.name) { required.needs_study } else { required.needs_field }
        };
        let fields: Vec<&OfferedField> = curriculum.fields.iter().filter(is_offered).collect();
        let candidates: Vec<Candidate<'_>> = fields
            .iter()
            .flat_map(|field| field.studies.iter().map(|study| (&field.name, study)))
            .filter(|(_, study)| !prior_choices.has_study(study))
            .collect();

        // A query applies only to the class and level that it was typed for.
        let state_id = ui.scope_id().with(("picker state", level.get(), fields.first().map(|field| &field.name)));
        let mut state: PickerState = ui.data(|data| data.get_temp(state_id)).unwrap_or_default();
        // The toolbar is drawn last, so that the list receives the initial focus.
        let (_, toolbar_rect) = ui.allocate_space(vec2(ui.available_width(), TOOLBAR_HEIGHT));
        let previous_state = state.clone();
        match &mut state.compared_studies {
            Some(studies) => {
                if self.show_comparison(ui, required, &candidates, studies) {
                    state.compared_studies = None;
                }
            }
            None => self.show_list(ui, &fields, required, &state.query),
        }
        let toolbar = UiBuilder::new().id_salt("picker toolbar").max_rect(toolbar_rect);
        self.show_toolbar(&mut ui.new_child(toolbar), &candidates, &mut state);
        if state != previous_state {
            ui.data_mut(|data| data.insert_temp(state_id, state));
            ui.ctx().request_repaint();
        }
    }

    fn match_study(&self, study: &StudyName, query: &str) -> Option<StudyMatch<'a>> {
        self.forecaster.rules.match_study(study, query, self.forecaster.has_suggestions)
    }

    fn show_toolbar(&self, ui: &mut Ui, candidates: &[Candidate<'_>], state: &mut PickerState) {
        ui.horizontal(|ui| {
            if state.compared_studies.is_some() {
                if ui.button("Return to the list").clicked() {
                    state.compared_studies = None;
                }
                return;
            }
            let placeholder = "Search by what you can do: poison, horse…";
            widgets::show_text_input(ui, "Search the studies", placeholder, 340.0, &mut state.query);
            if ui.button("Compare").on_hover_text("Show up to three studies side by side.").clicked() {
                let mut search_results = candidates.to_vec();
                search_results.retain(|(_, study)| self.match_study(study, &state.query).is_some());
                state.compared_studies = Some(self.select_compared_studies(&search_results));
            }
        });
    }

    /// Shows the fields with a study that matches `query`, beside a preview of the hovered or selected study.
    fn show_list(&mut self, ui: &mut Ui, fields: &[&OfferedField], required: RequiredChoices, query: &str) {
        let (forecaster, level) = (self.forecaster, self.level_choices.level);
        let mut matching_fields = fields.to_vec();
        matching_fields.retain(|field| field.studies.iter().any(|study| self.match_study(study, query).is_some()));
        let memory_id = ui.scope_id().with(("pointed at", level.get()));
        let mut hovered_study: Option<(StudyName, LevelChoices)> = None;
        show_columns(ui, &[0.0, (ui.available_width() * 0.36).clamp(280.0, 440.0).floor()], |ui, column_index| {
            if column_index == 0 {
                if required.dabble_count > 0 {
                    self.show_dabble_summary(ui, required.dabble_count);
                }
                return show_scroll_area(ui, ("fields", level.get()), |ui| {
                    if fields.is_empty() {
                        show_muted(ui, "Plan the field for an earlier level first.");
                    } else if matching_fields.is_empty() {
                        show_muted(ui, "No study that you can pick here matches the search.");
                    }
                    let card_width = if required.dabble_count > 0 { 310.0 } else { 216.0 };
                    ui.set_max_width(ui.available_width().min(MAX_FIELD_CARD_WIDTH * fields.len().max(1) as f32));
                    widgets::show_focus_group(ui, "Fields and studies", |ui| {
                        show_grid(ui, card_width, &matching_fields, |ui, field| {
                            self.show_field_card(ui, field, required, query, &mut hovered_study);
                        });
                    });
                    widgets::announce_on_change(ui, "picks", &text::format_list(self.level_choices.names()));
                });
            }
            // The last hovered study stays visible while the pointer or the focus is on the forecast.
            widgets::begin_region(ui);
            let (area, focused_id) = (ui.max_rect().expand(14.0), ui.memory(|memory_id| memory_id.focused()));
            let has_focus = focused_id
                .and_then(|id| ui.ctx().read_response(id))
                .is_some_and(|response| area.contains(response.interact_rect.center()));
            let cached_value = ui
                .data(|data| data.get_temp(memory_id))
                .flatten()
                .filter(|_| has_focus || ui.rect_contains_pointer(area));
            let selected_field = fields.iter().find(|field| self.level_choices.field.as_ref() == Some(&field.name));
            let selected_study = self
                .level_choices
                .study
                .as_ref()
                .or_else(|| selected_field?.studies.iter().max_by_key(|study| forecaster.points(study)));
            let previewed_study = hovered_study
                .take()
                .or(cached_value)
                .or_else(|| Some((selected_study?.clone(), self.level_choices.clone())));
            ui.data_mut(|data| data.insert_temp(memory_id, previewed_study.clone()));
            show_card(ui, |ui| {
                show_scroll_area(ui, ("outlook", previewed_study.as_ref().map(|(study, _)| study.clone())), |ui| {
                    self.show_preview(ui, previewed_study);
                });
            });
        });
    }

    fn show_field_card(
        &mut self,
        ui: &mut Ui,
        field: &OfferedField,
        required: RequiredChoices,
        query: &str,
        hovered: &mut Option<(StudyName, LevelChoices)>,
    ) {
        let (prior_choices, is_field_selected) =
            (self.get_prior_choices(), self.level_choices.field.as_ref() == Some(&field.name));
        let border = if is_field_selected {
            Stroke::new(2.0, colours(ui).accent)
        } else {
            Stroke::new(1.0, colours(ui).divider)
        };
        let frame = Frame::new()
            .fill(colours(ui).card)
            .stroke(border)
            .corner_radius(8)
            .inner_margin(Margin::same(if is_field_selected { 7 } else { 8 }));
        let frame_response = frame.show(ui, |ui| {
            ui.spacing_mut().item_spacing.y = 0.0;
            let width = ui.available_width();
            let is_selectable = required.needs_field && !prior_choices.has_field(&field.name);
            let description = self.forecaster.rules.fields.get(&field.name).map_or("", |field| &field.description);
            let size = vec2(width, if description.len() as f32 * 6.6 > width - 12.0 { 68.0 } else { 52.0 });
            let label = format!("Field: {}", field.name);
            let header = if is_selectable {
                Canvas::new_button(ui, size, Role::RadioButton, &label, is_field_selected)
            } else {
                Canvas::new_graphic(ui, size, &label, false)
            };
            header.draw_highlight(false, header.colours.selection);
            let indent = if is_selectable && self.level_choices.level > Level::FIRST { 30.0 } else { 6.0 };
            if indent > 6.0 {
                header.draw_radio(13.0, 16.0, is_field_selected);
            }
            header.draw_text(
                indent,
                16.0,
                width - indent,
                &field.name,
                theme::heading_font(theme::HEADING),
                header.colours.text,
            );
            header.draw_wrapped_text(
                6.0,
                30.0,
                width - 12.0,
                description,
                theme::regular_font(theme::LABEL),
                header.colours.muted_text,
            );
            if header.response.clicked() {
                *self.level_choices = self.apply_selection(required, &field.name, None);
            }
            let can_dabble = required.dabble_count > 0
                && self.level_choices.field.is_some()
                && self.curriculum().iter_dabble_fields(self.level_choices).any(|other| other.name == field.name);
            for study in &field.studies {
                let Some(study_match) = self.match_study(study, query) else { continue };
                let row_response = ui.horizontal(|ui| {
                    ui.spacing_mut().item_spacing.x = 0.0;
                    let row_width = if can_dabble { width - DABBLE_BUTTON_WIDTH } else { width };
                    let response = self.show_study_row(ui, row_width, field, study, required);
                    if can_dabble {
                        self.show_dabble_button(ui, study, required.dabble_count);
                    }
                    response
                });
                if row_response.inner.hovered() || row_response.inner.has_focus() && hovered.is_none() {
                    *hovered = Some((study.clone(), self.apply_selection(required, &field.name, Some(study))));
                }
                if let StudyMatch::Ability(ability) = study_match {
                    let name = format!("{} ({})", ability.name, ability.status);
                    Frame::new().inner_margin(Margin { left: 30, right: 6, top: 3, bottom: 6 }).show(ui, |ui| {
                        super::show_capability(ui, &Capability { name, ..Capability::from(ability) });
                    });
                }
            }
        });
        // Scroll to a field that was selected programmatically. A clicked field stays under the pointer.
        if is_field_selected
            && widgets::detect_change(ui, "picked", &field.name)
            && !ui.rect_contains_pointer(frame_response.response.rect)
        {
            ui.scroll_to_rect(frame_response.response.rect, None);
        }
    }

    /// Shows the row of `study`, with its points and die, and selects it when clicked.
    fn show_study_row(
        &mut self,
        ui: &mut Ui,
        width: f32,
        field: &OfferedField,
        study: &StudyName,
        required: RequiredChoices,
    ) -> egui::Response {
        let prior_choices = self.get_prior_choices();
        let current_choices = prior_choices.with_level(self.level_choices.clone());
        let is_available = required.needs_study && !prior_choices.has_study(study);
        let is_selected = self.level_choices.study.as_ref() == Some(study) && current_choices.has_field(&field.name);
        let gain = self.forecaster.get_gain(study, &current_choices);
        let die = match (gain, self.forecaster.get_die(study, self.level_choices.level, &current_choices)) {
            (Some(gain), Some(first_die)) if first_die != gain.dice => {
                format!("{first_die}, then {}", gain.dice)
            }
            _ => gain.map_or("none".to_owned(), |gain| gain.dice.to_string()),
        };
        let has_points = self.forecaster.level() > Level::NONE;
        let points = if has_points { self.forecaster.points(study).to_string() } else { String::new() };
        let is_chosen = gain.is_some_and(|gain| gain.tier == DieTier::Chosen);
        let x = if required.needs_study { 26.0 } else { 6.0 };
        let name_width = width - x - compute_chip_width(&die) - if has_points { 36.0 } else { 9.0 };
        let name = widgets::layout_name(ui.painter(), study, is_chosen, name_width);
        let size = vec2(width, (name.size().y + 10.0).max(27.0));
        let y = size.y / 2.0;
        let row = if is_available || required.needs_field && !prior_choices.has_field(&field.name) {
            Canvas::new_button(ui, size, Role::RadioButton, study, is_selected)
        } else {
            Canvas::new_graphic(ui, size, study, false)
        };
        row.draw_highlight(is_selected, row.colours.selection);
        if is_available {
            row.draw_radio(13.0, y, is_selected);
        }
        let chip_width = row.draw_chip(width - 6.0, y, &die, gain.map(|gain| gain.tier));
        row.draw_text_right(width - chip_width - 14.0, y, &points, theme::bold_font(theme::LABEL), row.colours.text);
        row.painter.galley(row.to_screen(x, y - name.size().y / 2.0), name, row.colours.text);
        if row.response.clicked() {
            *self.level_choices = self.apply_selection(required, &field.name, Some(study));
        }
        row.response
    }

    fn show_preview(&self, ui: &mut Ui, previewed_study: Option<(StudyName, LevelChoices)>) {
        let forecaster = self.forecaster;
        show_caption(
            ui,
            if previewed_study.as_ref().is_none_or(|(_, level_choices)| level_choices == self.level_choices) {
                "What this gives you"
            } else {
                "If you pick this"
            },
        );
        let Some((study, level_choices)) = previewed_study else {
            show_muted(ui, "Hover over a study to see what it lets you do, and where it would lead.");
            return show_hint(
                ui,
                format!(
                    "A study’s points give you a status: {}. “d8−1” means one eight-sided die, minus 1.",
                    forecaster.rules.knowledge.thresholds
                ),
            );
        };
        show_heading(ui, &study);
        show_hint(ui, forecaster.rules.get_study_description(&study));
        let is_upgrade = level_choices.level > Level::FIRST;
        if is_upgrade {
            self.show_upgrade(ui, &study, &level_choices);
            ui.separator();
        }
        let abilities: Vec<_> = forecaster.rules.iter_sage_abilities(&study, forecaster.has_suggestions).collect();
        let reached_status = forecaster.rules.knowledge.thresholds.get_status(forecaster.points(&study));
        // Do not dim the abilities of the next status, which selecting the study unlocks first.
        super::show_study_abilities(
            ui,
            forecaster.rules,
            &study,
            reached_status.next().unwrap_or(reached_status),
            &abilities,
        );
        ui.separator();
        show_caption(ui, "Forecast");
        let level = level_choices.level;
        let choices = forecaster.merge_plan(&self.other_choices.with_level(level_choices));
        let choices_to_level = choices.filter_up_to(level);
        let sentence = match (
            forecaster.get_die(&study, level, &choices_to_level),
            forecaster.get_gain(&study, &choices_to_level),
        ) {
            (Some(first_die), Some(gain)) if first_die != gain.dice => {
                let points = Points::new(first_die.modifier());
                let status = forecaster.rules.knowledge.thresholds.get_status(points);
                let status = if status > Status::Unskilled {
                    format!(", so you are {} from the first session", text::with_article(status.as_str()))
                } else {
                    String::new()
                };
                format!("You start with {points} points{status}, and add {} at each level.", gain.dice)
            }
            (_, Some(gain)) => {
                format!(
                    "{} points now. It gains {} at each level from level {level}.",
                    forecaster.points(&study),
                    gain.dice
                )
            }
            _ => "It gains no points.".to_owned(),
        };
        ui.label(sentence);
        ForecastView { forecaster, study: &study, choices: &choices, history: &[], chart_height: 150.0 }
            .show_sections(ui, !is_upgrade);
        let upcoming = forecaster
            .list_upcoming_choices(&choices)
            .into_iter()
            .filter(|(_, level_choices)| level_choices.level > level)
            .take(3);
        let upcoming: Vec<String> = upcoming
            .map(|(required, level_choices)| {
                format!("Level {}: {}", level_choices.level, required.label().to_lowercase())
            })
            .collect();
        if !upcoming.is_empty() {
            show_caption(ui, "Upcoming choices");
            ui.label(upcoming.join("\n"));
        }
    }
}
