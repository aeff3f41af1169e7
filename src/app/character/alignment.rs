//! Forms that record an act and atone for an alignment shift.

use egui::Ui;

use crate::app::action::{Action, ViewContext};
use crate::app::form::Form;
use crate::app::widgets::{self, NumberField};
use crate::base::Result;
use crate::character::{AtonementOptions, CharacterId, CharacterView, Entry, LevelEstimate};
use crate::rules::AlignmentDirection;

pub struct ActForm {
    id: CharacterId,
    direction: AlignmentDirection,
    reason: String,
    /// `Some` only if the act would cost a level that is not recorded in the journal.
    estimate: Option<LevelEstimate>,
    causes_loss: bool,
}

impl ActForm {
    pub fn new(view: &CharacterView<'_>, direction: AlignmentDirection) -> Self {
        let causes_loss = view.would_incur_loss(direction);
        Self {
            id: view.character.id,
            direction,
            reason: String::new(),
            estimate: view.estimate_level_gains().filter(|_| causes_loss),
            causes_loss,
        }
    }
}

fn show_estimate_fields(ui: &mut Ui, estimate: &mut LevelEstimate) {
    widgets::show_hint(ui, "This level was entered from a paper sheet. Enter its gains. Average rolls are filled in.");
    let abilities = estimate.abilities.iter_mut().map(|(ability, gain)| (format!("{ability} percentile"), gain));
    let studies = estimate.studies.iter_mut().map(|(study, gain)| (study.to_string(), gain));
    let gains = [("Hit points".to_owned(), &mut estimate.hit_points)].into_iter().chain(abilities).chain(studies);
    egui::Grid::new("estimate").show(ui, |ui| {
        for (index, (label, gain)) in gains.enumerate() {
            NumberField::new(&label, 0..=2500).show(ui, gain);
            ui.label(label);
            if index % 2 == 1 {
                ui.end_row();
            }
        }
    });
}

impl Form for ActForm {
    fn title(&self) -> String {
        format!("Record {} act", crate::base::text::with_article(self.direction.as_str()))
    }

    fn button_labels(&self) -> Vec<&'static str> {
        vec![if self.causes_loss { "Record and take the loss" } else { "Record" }]
    }

    fn ui(&mut self, ui: &mut Ui, cx: &mut ViewContext<'_>) -> Result<Action> {
        let view = cx.view(self.id)?;
        widgets::show_labelled(ui, "What was done", |ui| {
            widgets::show_text_input(ui, "What was done", "", f32::INFINITY, &mut self.reason)
        });
        let act = view.build_act(self.direction, &self.reason, self.estimate.as_ref());
        match act.as_ref().map(|act| (act.shift, &act.loss, act.tally)) {
            Ok((Some(new_alignment), Some(loss), _)) => {
                let level_text = if loss.is_level_lost {
                    format!("level {} and all that it gave, ", view.state.level)
                } else {
                    String::new()
                };
                widgets::show_warning(
                    ui,
                    format!(
                        "This act shifts the alignment to {new_alignment}. That costs {level_text}{} XP and {} honour, until it is atoned for.",
                        loss.xp, loss.honour
                    ),
                );
            }
            Ok((Some(new_alignment), None, _)) => {
                ui.label(format!("This act shifts the alignment back to {new_alignment}, at no cost."));
            }
            Ok((None, _, tally)) => widgets::show_muted(
                ui,
                format!(
                    "The tally becomes {} of the {} that shift an alignment.",
                    tally.unsigned_abs(),
                    view.rules.alignment.acts_to_shift
                ),
            ),
            Err(_) => {}
        }
        if let Some(gains) = &mut self.estimate {
            show_estimate_fields(ui, gains);
        }
        Ok(Action::record("Record an act", self.id, Entry::Act(act?)))
    }
}

pub struct AtonementForm {
    pub id: CharacterId,
    pub options: AtonementOptions,
}

impl Form for AtonementForm {
    fn title(&self) -> String {
        "Atone".to_owned()
    }

    fn button_labels(&self) -> Vec<&'static str> {
        vec!["Restore what was lost"]
    }

    fn ui(&mut self, ui: &mut Ui, cx: &mut ViewContext<'_>) -> Result<Action> {
        let (view, options) = (cx.view(self.id)?, &mut self.options);
        let (loss, cost) = view
            .state
            .unatoned_losses
            .last()
            .zip(view.sacrifice_cost())
            .ok_or_else(|| user_error!("There is no loss to atone for."))?;
        widgets::show_bold(ui, format!("1. Be {} again", loss.former_alignment));
        widgets::show_hint(
            ui,
            if view.state.alignment == loss.former_alignment {
                "Done."
            } else {
                "Not yet: record acts that lead back. A shift back costs nothing."
            },
        );
        widgets::show_bold(ui, format!("2. Atone before a {} cleric", loss.former_alignment));
        ui.add_enabled_ui(!options.has_cleric_quest, |ui| {
            widgets::show_text_input(ui, "Cleric", "The cleric’s name", 260.0, &mut options.cleric)
        });
        ui.checkbox(&mut options.has_cleric_quest, "A quest replaces the cleric");
        widgets::show_bold(ui, format!("3. Sacrifice {cost} gp"));
        ui.checkbox(&mut options.has_sacrifice_quest, "A quest replaces the sacrifice");
        ui.checkbox(
            &mut options.should_waive_cost,
            format!("The GM waives it if the purse ({}) is short", view.state.purse),
        );
        let entry = Entry::Atonement(view.build_atonement(options)?);
        let (previous_state, new_state) = (view.state, view.state.with_entry(&entry));
        ui.separator();
        ui.label(format!(
            "Level {} → {} · XP {} → {} · honour {} → {}",
            previous_state.level,
            new_state.level,
            previous_state.xp,
            new_state.xp,
            previous_state.honour,
            new_state.honour
        ));
        if let Some(line) = entry.build_description().lines.last() {
            widgets::show_hint(ui, line);
        }
        Ok(Action::record("Atone", self.id, entry))
    }
}
