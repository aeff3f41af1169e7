//! Compares up to three studies side by side.

use egui::Ui;

use super::StudyPicker;
use crate::app::components::{show_status_badge, show_study_abilities};
use crate::app::widgets;
use crate::base::{FieldName, StudyName};
use crate::rules::{LevelChoices, RequiredChoices, Status};

const MAX_COLUMN_COUNT: usize = 3;
const MIN_COLUMN_WIDTH: f32 = 245.0;

/// The study in each column.
pub(super) type ComparedStudies = [Option<StudyName>; MAX_COLUMN_COUNT];

/// A study that the level offers, and the field that offers it.
pub(super) type Candidate<'a> = (&'a FieldName, &'a StudyName);

impl StudyPicker<'_> {
    /// Returns the studies to compare at first: the selected one, then the first of `search_results`.
    pub(super) fn select_compared_studies(&self, search_results: &[Candidate<'_>]) -> ComparedStudies {
        let selected = self.level_choices.study.as_ref();
        let others = search_results.iter().map(|(_, study)| *study).filter(|study| Some(*study) != selected);
        let mut studies = selected.into_iter().chain(others).cloned();
        std::array::from_fn(|_| studies.next())
    }

    /// Shows a column for each of `studies` that fits. Returns `true` if the user chose one.
    pub(super) fn show_comparison(
        &mut self,
        ui: &mut Ui,
        required: RequiredChoices,
        candidates: &[Candidate<'_>],
        studies: &mut ComparedStudies,
    ) -> bool {
        let mut has_chosen = false;
        let column_count = ((ui.available_width() / MIN_COLUMN_WIDTH) as usize).clamp(2, MAX_COLUMN_COUNT);
        widgets::show_columns(ui, &vec![0.0; column_count], |ui, index| {
            widgets::show_card(ui, |ui| {
                let options = candidates.iter().map(|(_, study)| (*study).clone());
                let label = format!("Compared study {}", index + 1);
                widgets::show_optional_combo_box(ui, &label, Some("None"), &mut studies[index], options);
                let candidate = candidates.iter().find(|(_, study)| Some(*study) == studies[index].as_ref());
                let Some(&(field, study)) = candidate else { return };
                let level_choices = self.apply_selection(required, field, Some(study));
                let choice_name: &str = if required.needs_study { study } else { field };
                if ui.button(format!("Choose {choice_name}")).clicked() {
                    self.level_choices.clone_from(&level_choices);
                    has_chosen = true;
                }
                widgets::show_scroll_area(ui, ("comparison", index), |ui| {
                    self.show_odds(ui, study, level_choices);
                    ui.separator();
                    widgets::show_hint(ui, self.forecaster.rules.get_study_description(study));
                    let rules = self.forecaster.rules;
                    let abilities: Vec<_> = rules.iter_sage_abilities(study, self.forecaster.has_suggestions).collect();
                    show_study_abilities(ui, rules, study, Status::Sage, &abilities);
                });
            });
        });
        has_chosen
    }

    /// Shows the die of `study` under `level_choices`, and the level at which each status becomes likely.
    fn show_odds(&self, ui: &mut Ui, study: &StudyName, level_choices: LevelChoices) {
        let (forecaster, level) = (self.forecaster, level_choices.level);
        let choices_to_level = self.get_prior_choices().with_level(level_choices.clone());
        if let Some(gain) = forecaster.get_gain(study, &choices_to_level) {
            let first_die = forecaster.get_die(study, level, &choices_to_level).filter(|die| *die != gain.dice);
            let points = first_die.map_or(forecaster.points(study).get(), |die| die.modifier());
            ui.label(format!("{points} points, then {} a level.", gain.dice));
        }
        let choices = forecaster.merge_plan(&self.other_choices.with_level(level_choices));
        let forecast = forecaster.forecast_study(study, &choices, forecaster.class_rules.max_level());
        ui.scope(|ui| {
            ui.spacing_mut().item_spacing.y = 2.0;
            widgets::show_caption(ui, "More likely than not by");
            for status in Status::EARNED {
                let odds = match forecast.find_likely_level(status) {
                    Some(level) if level <= forecaster.level() => "reached".to_owned(),
                    Some(level) => format!("level {level} ({})", forecast.compute_probability(status, level)),
                    None => "unlikely".to_owned(),
                };
                show_status_badge(ui, status, "", &odds);
            }
        });
    }
}
