//! Forms that plan one level's choices, and that plan for a goal.

use egui::Ui;

use crate::app::action::{Action, ViewContext};
use crate::app::background::{AsyncMemo, Snapshot};
use crate::app::components::StudyPicker;
use crate::app::form::Form;
use crate::app::widgets;
use crate::base::{Level, Result, StudyName, text};
use crate::character::{CharacterId, CharacterView, Forecaster, Goal, Proposal};
use crate::roster::Edit;
use crate::rules::{Choices, LevelChoices, Status};

fn build_plan_action(view: &CharacterView<'_>, requested_choices: &Choices) -> Action {
    let plan = view.forecaster().merge_plan(requested_choices).filter_above(view.state.level);
    Action::edit("Plan", Edit::modify_character(view.character.id, |character| character.plan = plan))
}

pub struct PlanForm {
    id: CharacterId,
    level_choices: LevelChoices,
}

impl PlanForm {
    pub fn new(view: &CharacterView<'_>, level: Level) -> Self {
        Self {
            id: view.character.id,
            level_choices: view.forecaster().merge_plan(&view.character.plan).get_level(level),
        }
    }
}

impl Form for PlanForm {
    fn title(&self) -> String {
        format!("Plan level {}", self.level_choices.level)
    }

    fn button_labels(&self) -> Vec<&'static str> {
        vec!["Save the plan"]
    }

    fn width(&self) -> f32 {
        960.0
    }

    fn has_scroll_area(&self) -> bool {
        true
    }

    fn ui(&mut self, ui: &mut Ui, cx: &mut ViewContext<'_>) -> Result<Action> {
        let view = cx.view(self.id)?;
        let (forecaster, level) = (view.forecaster(), self.level_choices.level);
        let other_choices = forecaster.merge_plan(&view.character.plan);
        widgets::show_split_row(
            ui,
            |ui| {
                if ui.add_enabled(!self.level_choices.is_empty(), egui::Button::new("Clear choices")).clicked() {
                    self.level_choices = LevelChoices::new(level);
                }
            },
            |ui| {
                widgets::show_hint(
                    ui,
                    "A plan is not binding. Forecasts follow it, and it is suggested when you reach that level.",
                );
            },
        );
        StudyPicker { forecaster, other_choices: &other_choices, level_choices: &mut self.level_choices }.show(ui);
        Ok(build_plan_action(&view, &other_choices.with_level(self.level_choices.clone())))
    }
}

pub struct GoalForm {
    id: CharacterId,
    goals: Vec<Goal>,
    proposal: AsyncMemo<(Snapshot, CharacterId, Vec<Goal>), Proposal>,
}

impl GoalForm {
    pub fn new(view: &CharacterView<'_>, study: StudyName) -> Self {
        let status = view.get_status(&study).next().unwrap_or(Status::Sage);
        let level = Level::new(view.state.level.get() + 5).min(view.class_rules.max_level());
        Self { id: view.character.id, goals: vec![Goal { study, status, level }], proposal: AsyncMemo::default() }
    }
}

impl Form for GoalForm {
    fn title(&self) -> String {
        "Plan for a goal".to_owned()
    }

    fn button_labels(&self) -> Vec<&'static str> {
        vec!["Use this plan"]
    }

    fn width(&self) -> f32 {
        660.0
    }

    fn ui(&mut self, ui: &mut Ui, cx: &mut ViewContext<'_>) -> Result<Action> {
        let view = cx.view(self.id)?;
        widgets::show_hint(ui, "Finds the legal choices with the best chance of meeting every goal.");
        let (mut goal_number, has_multiple_goals) = (0, self.goals.len() > 1);
        self.goals.retain_mut(|goal| {
            goal_number += 1;
            let row = ui.horizontal(|ui| {
                widgets::show_combo_box(ui, &format!("Status of goal {goal_number}"), &mut goal.status, Status::EARNED);
                ui.label("in");
                widgets::show_combo_box(
                    ui,
                    &format!("Study of goal {goal_number}"),
                    &mut goal.study,
                    view.class_rules.curriculum.studies().cloned(),
                );
                ui.label("by level");
                widgets::show_combo_box(
                    ui,
                    &format!("Level of goal {goal_number}"),
                    &mut goal.level,
                    view.state.level.iter_up_to(view.class_rules.max_level()),
                );
                !(has_multiple_goals && widgets::show_icon_button(ui, "×", &format!("Remove goal {goal_number}")))
            });
            row.inner
        });
        if self.goals.len() < Forecaster::MAX_GOALS && ui.button("Add a goal").clicked() {
            self.goals.extend(self.goals.last().cloned());
        }
        let key = (Snapshot::new(cx.roster), self.id, self.goals.clone());
        let proposal = self.proposal.get(ui.ctx(), &key, |(roster, id, goals), _| {
            roster
                .0
                .view(roster.0.get(id).ok_or_else(|| user_error!("That character is no longer in the roster."))?)
                .forecaster()
                .find_best_plan(&goals)
        });
        let proposal = proposal.ok_or_else(|| user_error!("Calculating…"))?.clone()?;
        widgets::show_card(ui, |ui| {
            widgets::show_bold(
                ui,
                format!("{:.1} to meet {}", proposal.probability, if has_multiple_goals { "them all" } else { "it" }),
            );
            for level_choices in proposal.plan.iter() {
                ui.label(format!("Level {}: choose {}", level_choices.level, text::format_list(level_choices.names())));
            }
            for (goal, probability) in
                self.goals.iter().zip(&proposal.goal_probabilities).filter(|_| has_multiple_goals)
            {
                widgets::show_hint(ui, format!("{probability:.1} for {goal}"));
            }
            widgets::show_hint(ui, "No other choice affects this, so the rest are unchanged.");
        });
        Ok(build_plan_action(&view, &proposal.merge_into(&view.character.plan)))
    }
}
