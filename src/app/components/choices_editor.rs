//! Edits the fields and studies of several levels at once, as combo boxes.

use egui::Ui;

use crate::app::widgets::{show_hint, show_labelled, show_optional_combo_box};
use crate::base::{Level, StudyName, text};
use crate::rules::{Choices, Curriculum, LevelChoices};

/// A study labelled with its fields, since dabbled studies must come from different fields.
#[derive(Clone, PartialEq)]
struct StudyOption(StudyName, String);

impl std::fmt::Display for StudyOption {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        write!(f, "{} ({})", self.0, self.1)
    }
}

fn show_dabble_selectors(ui: &mut Ui, curriculum: &Curriculum, level_choices: &mut LevelChoices, dabble_count: usize) {
    show_hint(
        ui,
        format!(
            "Also dabble in {}, each from a different other field. They grow slowly; the rest do not grow at all.",
            text::format_plural(dabble_count, "study")
        ),
    );
    ui.horizontal_wrapped(|ui| {
        for index in 0..dabble_count {
            let study = level_choices.dabbled.get(index).cloned();
            let mut remaining_choices = level_choices.clone();
            remaining_choices.dabbled.retain(|dabbled_study| Some(dabbled_study) != study.as_ref());
            let is_compatible = |study: &&StudyName| {
                curriculum.has_valid_dabbles(&LevelChoices {
                    dabbled: remaining_choices.dabbled.iter().chain([*study]).cloned().collect(),
                    ..remaining_choices.clone()
                })
            };
            let to_option =
                |study: &StudyName| StudyOption(study.clone(), text::join(curriculum.iter_study_fields(study), ", "));
            let (options, mut selected) =
                (curriculum.studies().filter(is_compatible).map(to_option), study.as_ref().map(to_option));
            if show_optional_combo_box(ui, &format!("Dabbled study {}", index + 1), None, &mut selected, options) {
                let insert_index = index.min(remaining_choices.dabbled.len());
                level_choices.dabbled.clone_from(&remaining_choices.dabbled);
                level_choices.dabbled.splice(insert_index..insert_index, selected.map(|selected| selected.0));
            }
        }
    });
}

/// Shows every choice up to `last_level` as a combo box. `requested` retains choices that are currently invalid; the
/// returned choices are only the valid ones.
pub fn show_choices_editor(
    ui: &mut Ui,
    curriculum: &Curriculum,
    requested_choices: &mut Choices,
    last_level: Level,
) -> Choices {
    let mut valid_choices = Choices::default();
    for level in Level::NONE.iter_up_to(last_level).filter(|level| curriculum.is_choice_level(*level)) {
        let filter_valid = |requested_choices: &Choices| {
            curriculum.merge_valid_choices(&valid_choices, requested_choices, level.previous(), level).get_level(level)
        };
        let mut level_choices = filter_valid(requested_choices);
        let (original_choices, required_choices) = (
            level_choices.clone(),
            curriculum.get_required_choices(level, &valid_choices.with_level(level_choices.clone())),
        );
        ui.horizontal(|ui| {
            if required_choices.needs_field {
                let (label, options) = (
                    format!("Field at level {level}"),
                    curriculum
                        .iter_available_fields(&valid_choices)
                        .map(|field| field.name.clone())
                        .collect::<Vec<_>>(),
                );
                show_labelled(ui, &label, |ui| {
                    show_optional_combo_box(ui, &label, None, &mut level_choices.field, options)
                });
            }
            if required_choices.needs_study {
                let current_choices = valid_choices.with_level(LevelChoices { study: None, ..level_choices.clone() });
                let (label, options) = (
                    format!("Study at level {level}"),
                    curriculum.iter_available_studies(&current_choices).cloned().collect::<Vec<_>>(),
                );
                show_labelled(ui, &label, |ui| {
                    show_optional_combo_box(ui, &label, None, &mut level_choices.study, options)
                });
            }
        });
        if required_choices.dabble_count > 0 {
            show_dabble_selectors(ui, curriculum, &mut level_choices, required_choices.dabble_count);
        }
        if level_choices != original_choices {
            requested_choices.set_level(level_choices);
        }
        let level_choices = filter_valid(requested_choices);
        valid_choices.set_level(level_choices);
    }
    valid_choices
}
