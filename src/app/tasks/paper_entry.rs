//! Enters a character from a paper sheet, on a single screen with a linear tab order.

use std::collections::BTreeMap;

use egui::Ui;
use serde::{Deserialize, Serialize};

use super::step_layout::{Footer, FooterAction, StepCursor, StepLayout, show_step_header};
use crate::app::action::{Action, ViewContext};
use crate::app::widgets::{self, NumberField, show_labelled};
use crate::app::{Route, Tab, components};
use crate::base::{HitPoints, Honour, Level, Points, Result, StudyName, Xp, limits};
use crate::character::{Blueprint, Character, CharacterId, Journal, PaperTotals};
use crate::roster::{Edit, Roster};
use crate::rules::{Alignment, Choices, Rules};

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct PaperEntry {
    #[serde(rename = "name")]
    name: String,
    #[serde(rename = "race")]
    race: String,
    #[serde(rename = "blueprint")]
    blueprint: Blueprint,
    /// Includes choices that are currently invalid.
    #[serde(rename = "wanted")]
    requested_choices: Choices,
    #[serde(rename = "xp")]
    xp: Option<i64>,
    #[serde(rename = "hit_points")]
    hit_points: Option<i64>,
    #[serde(rename = "totals")]
    study_totals: BTreeMap<StudyName, Points>,
}

impl PaperEntry {
    pub fn new(roster: &Roster) -> Self {
        let classes = roster.rules().classes.keys().take(1).cloned().collect();
        Self { blueprint: Blueprint { classes, level: Level::FIRST, ..Blueprint::default() }, ..Self::default() }
    }

    fn show_basic_fields(&mut self, ui: &mut Ui, rules: &Rules, has_honour: bool) {
        let blueprint = &mut self.blueprint;
        ui.horizontal(|ui| {
            widgets::focus_first(ui);
            show_labelled(ui, "Name", |ui| widgets::show_text_input(ui, "Name", "", 200.0, &mut self.name));
            show_labelled(ui, "Race", |ui| widgets::show_text_input(ui, "Race", "", 110.0, &mut self.race));
            show_labelled(ui, "Alignment", |ui| {
                widgets::show_combo_box(ui, "Alignment", &mut blueprint.alignment, Alignment::all())
            });
            show_labelled(ui, " ", |ui| ui.checkbox(&mut blueprint.is_npc, "NPC"));
        });
        ui.horizontal(|ui| {
            let previous_classes = blueprint.classes.clone();
            blueprint.classes.clear();
            for index in 0..=previous_classes.len().min(3) {
                let label = if index == 0 { "Class".to_owned() } else { format!("Class {}", index + 1) };
                let mut class = previous_classes.get(index).cloned();
                let options = rules.classes.keys().filter(|class| !previous_classes[..index].contains(class)).cloned();
                show_labelled(ui, &label, |ui| {
                    widgets::show_optional_combo_box(ui, &label, (index > 0).then_some("No other"), &mut class, options)
                });
                blueprint.classes.extend(class);
            }
        });
        let class_rules = rules.class_rules(&blueprint.classes);
        ui.horizontal(|ui| {
            let (mut level, mut honour) = (blueprint.level.get(), blueprint.honour_override.map(Honour::get));
            NumberField::new("Level", 1..=class_rules.max_level().get()).show_with_label(ui, &mut level);
            blueprint.level = Level::new(level);
            show_labelled(ui, "XP", |ui| {
                NumberField::new("XP", 0..=limits::MAX_AMOUNT)
                    .with_placeholder(class_rules.xp_threshold(blueprint.level))
                    .show_optional(ui, &mut self.xp)
            });
            show_labelled(ui, "Hit points", |ui| {
                NumberField::new("Hit points", 1..=9999).show_optional(ui, &mut self.hit_points)
            });
            if has_honour {
                show_labelled(ui, "Honour", |ui| {
                    NumberField::new("Honour", 0..=9999)
                        .with_placeholder(blueprint.compute_starting_honour(rules))
                        .show_optional(ui, &mut honour)
                });
            }
            blueprint.honour_override = honour.map(Honour::new);
        });
        components::show_score_fields(ui, &mut blueprint.scores);
    }

    fn show_study_totals(&mut self, ui: &mut Ui, rules: &Rules) {
        let class_rules = rules.class_rules(&self.blueprint.classes);
        let curriculum = &class_rules.curriculum;
        // An empty field counts as 0, so validate it as 0.
        let zero_totals = curriculum.studies().map(|study| (study.clone(), Points::ZERO));
        let warnings =
            self.blueprint.get_total_warnings(rules, &zero_totals.chain(self.study_totals.clone()).collect());
        widgets::show_grid(ui, 250.0, &curriculum.fields, |ui, field| {
            ui.spacing_mut().item_spacing.y = 3.0;
            widgets::show_caption(ui, &field.name);
            for study in
                field.studies.iter().filter(|study| curriculum.iter_study_fields(study).min() == Some(&field.name))
            {
                let mut points = self.study_totals.get(study).map(|points| points.get());
                ui.horizontal(|ui| {
                    NumberField::new(&format!("{study} points"), 0..=9999)
                        .with_placeholder(0)
                        .show_optional(ui, &mut points);
                    ui.label(&**study);
                });
                match points {
                    Some(points) => self.study_totals.insert(study.clone(), Points::new(points)),
                    None => self.study_totals.remove(study),
                };
                if let Some(warning) = warnings.get(study) {
                    widgets::show_warning(ui, format!("{warning} It is allowed anyway."));
                }
            }
        });
    }

    fn build_journal(&self, rules: &Rules) -> Result<Journal> {
        let class_rules = rules.class_rules(&self.blueprint.classes);
        let hit_points = HitPoints::new(self.hit_points.ok_or_else(|| user_error!("Enter the hit points."))?);
        let xp = self.xp.map_or(class_rules.xp_threshold(self.blueprint.level), Xp::new);
        let mut studies = self.study_totals.clone();
        studies.retain(|study, _| class_rules.curriculum.has_study(study));
        self.blueprint.build_journal_from_totals(rules, &PaperTotals { xp, hit_points, studies })
    }

    pub fn ui(&mut self, ui: &mut Ui, cx: &mut ViewContext<'_>) {
        let (rules, has_honour) = (cx.roster.rules(), cx.roster.toggles().honour);
        self.blueprint.race.clone_from(&self.race);
        let layout = StepLayout {
            steps: &[],
            cursor: &mut StepCursor::default(),
            first_incomplete_step: None,
            finish_label: "Add the character",
            panel: None,
        };
        let footer_action = layout.show(ui, cx, |ui, _| {
            show_step_header(
                ui,
                "Copy a character from paper",
                "Enter the current totals; no old rolls are needed. Tab moves to the next field, and typing selects from a list.",
            );
            widgets::show_scroll_area(ui, "paper", |ui| {
                widgets::show_section(ui, "Basics", "", |ui| self.show_basic_fields(ui, rules, has_honour));
                widgets::show_section(ui, "Choices made so far", "", |ui| {
                    let class_rules = rules.class_rules(&self.blueprint.classes);
                    self.blueprint.choices =
                        components::show_choices_editor(ui, &class_rules.curriculum, &mut self.requested_choices, self.blueprint.level);
                });
                widgets::show_section(
                    ui,
                    "Points in each study",
                    "Studies from outside the class, and single abilities, are added afterwards on the Knowledge tab.",
                    |ui| self.show_study_totals(ui, rules),
                );
            });
            Footer::new(self.build_journal(rules).map(drop))
        });
        if footer_action == Some(FooterAction::Finish) {
            let id = CharacterId::new(cx.rng, &self.name);
            let details = Character::new_blank(id, self.name.trim().to_owned());
            let character = self
                .build_journal(rules)
                .and_then(|journal| self.blueprint.assemble_character(cx.roster.table_rules(), details, journal));
            cx.send(character.map(|character| {
                let add_action = Action::edit("Character from paper", Edit::Insert(vec![character]));
                Action::Sequence(vec![
                    add_action,
                    Action::EndTask,
                    Action::Navigate(Route::Character(id, Tab::Knowledge)),
                ])
            }));
        }
    }
}
