//! Forms for knowledge points that are not rolled, custom abilities and subjects.

use std::collections::BTreeSet;

use egui::Ui;

use crate::app::action::{Action, ViewContext};
use crate::app::background::{Memo, Snapshot};
use crate::app::components;
use crate::app::form::Form;
use crate::app::widgets::{self, NumberField};
use crate::base::{Points, Result, SageAbilityName, StudyName, UnknownFields, limits, text};
use crate::character::entry::{PointsSource, PointsTarget};
use crate::character::{CharacterId, CharacterView, CustomAbility, StudyRow, Subject};
use crate::roster::Edit;
use crate::rules::{Status, SubjectRule};

/// The maximum number of teachers suggested from the roster, best first.
const MAX_TEACHERS: usize = 4;

/// Each teacher's name and points.
type Teachers = Vec<(String, Points)>;

pub struct PointsForm {
    id: CharacterId,
    is_study_target: bool,
    study: Option<StudyName>,
    ability: String,
    points: Option<i64>,
    source: PointsSource,
    teacher: String,
    teacher_points: Option<i64>,
    teachers: Memo<(Snapshot, String, Points), Teachers>,
    should_grow: bool,
}

impl PointsForm {
    pub fn new(view: &CharacterView<'_>, study: Option<StudyName>) -> Self {
        let (id, is_study_target) = (view.character.id, view.is_levelled() || study.is_some());
        let (ability, teacher) = Default::default();
        Self {
            id,
            is_study_target,
            study,
            ability,
            points: None,
            source: PointsSource::Instruction,
            teacher,
            teacher_points: None,
            teachers: Memo::default(),
            should_grow: false,
        }
    }

    /// Shows a button for each of the best teachers who can raise the character to `target_points` in `topic`.
    fn show_teacher_buttons(&mut self, ui: &mut Ui, cx: &ViewContext<'_>, topic: &str, target_points: Points) {
        let teachers = self.teachers.get((Snapshot::new(cx.roster), topic.to_owned(), target_points), || {
            let best_teachers = cx.roster.find_teachers(topic, self.id, target_points).into_iter().take(MAX_TEACHERS);
            best_teachers.map(|(teacher, points)| (teacher.display_name(), points)).collect()
        });
        if teachers.is_empty() {
            return widgets::show_hint(
                ui,
                format!("Nobody in this roster knows enough to teach it to {target_points}."),
            );
        }
        ui.horizontal_wrapped(|ui| {
            widgets::show_muted(ui, "Could teach it:");
            for (name, points) in teachers {
                let button = egui::Button::new(format!("{} ({points})", text::truncate_for_message(name)));
                if ui.add(button.selected(self.teacher == *name)).clicked() {
                    self.teacher.clone_from(name);
                    self.teacher_points = Some(points.get());
                }
            }
        });
    }

    fn show_target_fields(&mut self, ui: &mut Ui, view: &CharacterView<'_>) -> Result<PointsTarget> {
        widgets::show_segmented_control(
            ui,
            &mut self.is_study_target,
            &[(true, "A whole study"), (false, "One ability")],
        );
        if !self.is_study_target {
            widgets::show_hint(ui, "Points on one sage ability give nothing else in its study.");
            return components::show_ability_field(ui, view.rules, view.state.abilities.keys(), &mut self.ability)
                .map(PointsTarget::Ability);
        }
        let studies: BTreeSet<&StudyName> = view.rules.studies.keys().chain(view.state.studies.keys()).collect();
        widgets::show_labelled(ui, "Study, of this class or any other", |ui| {
            widgets::show_optional_combo_box(ui, "Study", None, &mut self.study, studies.iter().copied().cloned())
        });
        let study = self.study.clone().ok_or_else(|| user_error!("Select a study."))?;
        if view.is_levelled() && view.forecaster().get_gain(&study, &view.state.choices).is_none() {
            ui.checkbox(
                &mut self.should_grow,
                format!("From now on it also gains {} at each level", view.rules.knowledge.other_die),
            );
        } else {
            self.should_grow = false;
        }
        Ok(PointsTarget::Study(study))
    }
}

impl Form for PointsForm {
    fn title(&self) -> String {
        "Add points".to_owned()
    }

    fn button_labels(&self) -> Vec<&'static str> {
        vec!["Record"]
    }

    fn ui(&mut self, ui: &mut Ui, cx: &mut ViewContext<'_>) -> Result<Action> {
        let view = cx.view(self.id)?;
        let target = self.show_target_fields(ui, &view);
        widgets::show_labelled(ui, "Points", |ui| {
            NumberField::new("Points", -limits::MAX_AMOUNT..=limits::MAX_AMOUNT).show_optional(ui, &mut self.points)
        });
        widgets::show_segmented_control(
            ui,
            &mut self.source,
            &[
                (PointsSource::Instruction, "Instruction"),
                (PointsSource::Progenitor, "Progenitor"),
                (PointsSource::Correction, "Correction"),
            ],
        );
        let description = match self.source {
            PointsSource::Instruction => "Taught by someone who knows more.",
            PointsSource::Progenitor => "From the parent or mentor whose trade it was.",
            PointsSource::Correction => "Corrects a total. It may be negative.",
        };
        widgets::show_hint(ui, description);
        ui.horizontal(|ui| {
            if self.source != PointsSource::Correction {
                widgets::show_labelled(ui, "From whom", |ui| {
                    widgets::show_text_input(ui, "From whom", "Optional", 220.0, &mut self.teacher)
                });
            }
            if self.source == PointsSource::Instruction {
                widgets::show_labelled(ui, "Teacher’s points", |ui| {
                    NumberField::new("Teacher’s points", 0..=9999).show_optional(ui, &mut self.teacher_points)
                });
            }
        });
        let target = target?;
        if self.source == PointsSource::Instruction {
            let target_points = view.get_direct_points(&target) + Points::new(self.points.unwrap_or(1).max(1));
            self.show_teacher_buttons(ui, cx, target.name(), target_points);
        }
        let points = Points::new(self.points.ok_or_else(|| user_error!("Enter the points."))?);
        if self.source == PointsSource::Instruction {
            for warning in view.get_instruction_warnings(&target, points, self.teacher_points.map(Points::new)) {
                widgets::show_warning(ui, warning);
            }
        }
        let current_points = view.get_direct_points(&target);
        widgets::show_bold(ui, format!("{}: {current_points} → {}", target.name(), current_points + points));
        Ok(Action::record(
            "Add points",
            self.id,
            view.build_points_entry(
                target,
                points,
                self.source,
                &self.teacher,
                self.should_grow && self.is_study_target,
            )?,
        ))
    }
}

pub struct CustomAbilityForm {
    pub id: CharacterId,
    pub study: StudyName,
    pub status: Status,
    pub name: String,
    pub description: String,
}

impl Form for CustomAbilityForm {
    fn title(&self) -> String {
        format!("Add an ability to {}", self.study)
    }

    fn button_labels(&self) -> Vec<&'static str> {
        vec!["Add"]
    }

    fn ui(&mut self, ui: &mut Ui, cx: &mut ViewContext<'_>) -> Result<Action> {
        widgets::show_hint(ui, "The built-in lists are partial. The study’s wiki page has the rest.");
        ui.horizontal(|ui| {
            widgets::show_labelled(ui, "Name", |ui| {
                widgets::show_text_input(ui, "Ability name", "", 260.0, &mut self.name)
            });
            widgets::show_labelled(ui, "Unlocked at", |ui| {
                widgets::show_combo_box(ui, "Unlocked at", &mut self.status, Status::EARNED)
            });
        });
        widgets::show_labelled(ui, "What it does", |ui| {
            widgets::show_text_input(
                ui,
                "What it does",
                "One line, for the sheet",
                f32::INFINITY,
                &mut self.description,
            )
        });
        let name: SageAbilityName = self.name.parse()?;
        ensure!(
            !cx.view(self.id)?.iter_sage_abilities(&self.study).any(|existing_ability| text::normalise_name(
                existing_ability.name
            ) == text::normalise_name(
                &name
            )),
            "This study already has an ability with that name."
        );
        let custom_ability = CustomAbility {
            study: self.study.clone(),
            status: self.status,
            name,
            description: self.description.trim().to_owned(),
            unknown_fields: UnknownFields::new(),
        };
        Ok(Action::edit(
            "Add an ability",
            Edit::modify_character(self.id, |character| character.custom_abilities.push(custom_ability)),
        ))
    }
}

pub struct SubjectsForm {
    pub id: CharacterId,
    pub study: StudyName,
    pub subjects: Vec<Subject>,
}

impl Form for SubjectsForm {
    fn title(&self) -> String {
        format!("Subjects of {}", self.study)
    }

    fn button_labels(&self) -> Vec<&'static str> {
        vec!["Save the subjects"]
    }

    fn ui(&mut self, ui: &mut Ui, cx: &mut ViewContext<'_>) -> Result<Action> {
        let view = cx.view(self.id)?;
        let (rule, rules) = (view.subject_rule(&self.study).unwrap_or(SubjectRule::Divided), &view.rules.knowledge);
        widgets::show_hint(
            ui,
            match rule {
                SubjectRule::Divided => {
                    "The study’s points are shared out, and each subject has its own status.".to_owned()
                }
                SubjectRule::OnePerStep => {
                    format!("Name one subject for each full {} points.", rules.points_per_subject)
                }
                SubjectRule::OneInFull => {
                    format!("The first subject counts in full, and all others at {}%.", rules.other_subjects_percent)
                }
            },
        );
        let mut index = 0;
        self.subjects.retain_mut(|subject| {
            index += 1;
            let row = ui.horizontal(|ui| {
                widgets::show_text_input(ui, &format!("Subject {index}"), "", 280.0, &mut subject.name);
                let mut points = subject.points.get();
                if rule == SubjectRule::Divided
                    && NumberField::new(&format!("Points of subject {index}"), 0..=limits::MAX_AMOUNT)
                        .show(ui, &mut points)
                {
                    subject.points = Points::new(points);
                }
                !widgets::show_icon_button(ui, "×", &format!("Remove subject {index}"))
            });
            row.inner
        });
        ui.horizontal(|ui| {
            let mut new_subject = ui.button("Add a subject").clicked().then(String::new);
            let listed_subjects = view.rules.studies.get(&self.study).map_or(&[][..], |study| &study.subjects);
            if !listed_subjects.is_empty() {
                let unused_subjects = listed_subjects
                    .iter()
                    .filter(|name| self.subjects.iter().all(|subject| subject.name != **name))
                    .cloned();
                widgets::show_optional_combo_box(ui, "A listed subject", None, &mut new_subject, unused_subjects);
            }
            self.subjects.extend(new_subject.map(|name| Subject { name, ..Subject::default() }));
        });
        let (subjects, unassigned_points) = view.allocate_subject_points(&self.study, &self.subjects);
        ui.label(
            StudyRow { subjects, unassigned: unassigned_points, ..view.build_study_row(&self.study) }.format_subjects(),
        );
        view.validate_subjects(&self.study, &self.subjects)?;
        let (study, subjects) = (self.study.clone(), self.subjects.clone());
        Ok(Action::edit(
            "Subjects",
            Edit::modify_character(self.id, |character| {
                character.subjects.insert(study, subjects);
                character.subjects.retain(|_, subjects| !subjects.is_empty());
            }),
        ))
    }
}
