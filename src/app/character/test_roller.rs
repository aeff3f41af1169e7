//! Rolls an area test, showing its exact probability and the optimal rerolls and modifiers.

use egui::Ui;

use crate::app::action::ViewContext;
use crate::app::background::AsyncMemo;
use crate::app::components;
use crate::app::widgets::{self, NumberField, show_caption, show_hint, show_labelled, show_section};
use crate::base::{Result, text};
use crate::character::{AreaBonuses, AreaTest, CharacterView, Solver};
use crate::dice::{Dice, Probability, SeededRng};
use crate::rules::Attribute;

/// The dice state of a test in progress.
#[derive(Default)]
struct RollState {
    test: Option<AreaTest>,
    faces: Vec<Option<i64>>,
    /// `None` until the player overrides the suggestion.
    selected_dice: Option<Vec<usize>>,
    /// The indexes and new faces of the rerolled dice, once the rerolls are confirmed.
    rerolled: Option<Vec<(usize, Option<i64>)>>,
    modifiers: Option<Vec<usize>>,
}

/// A test, its first roll, and the indexes of the dice selected for reroll.
type RerollKey = (AreaTest, Vec<usize>, Option<Vec<usize>>);

pub struct TestRoller {
    attribute: Attribute,
    required_successes: i64,
    applied_areas: Vec<usize>,
    lead_area_index: Option<usize>,
    is_overruled: bool,
    roll_state: RollState,
    probabilities: AsyncMemo<(AreaTest, AreaTest), [Probability; 2]>,
    reroll_suggestion: AsyncMemo<RerollKey, (Vec<usize>, Probability)>,
}

impl Default for TestRoller {
    fn default() -> Self {
        let (roll_state, probabilities, reroll_suggestion) = Default::default();
        Self {
            attribute: Attribute::Cognition,
            required_successes: 1,
            applied_areas: Vec::new(),
            lead_area_index: None,
            is_overruled: false,
            roll_state,
            probabilities,
            reroll_suggestion,
        }
    }
}

/// Shows a field for each d10 and a button that rolls the empty ones. Returns the faces once all are filled in.
fn show_face_fields<'a>(
    ui: &mut Ui,
    rng: &mut SeededRng,
    label: &str,
    faces: impl Iterator<Item = (usize, &'a mut Option<i64>)>,
) -> Option<Vec<usize>> {
    let mut faces: Vec<_> = faces.collect();
    ui.horizontal_wrapped(|ui| {
        for (index, face) in &mut faces {
            NumberField::for_die(&format!("{label} {}", *index + 1), Dice::D10).show_optional(ui, face);
        }
        if faces.iter().any(|(_, face)| face.is_none())
            && ui.button("Roll").accessible_name(format!("Roll each {}", label.to_lowercase())).clicked()
        {
            for (_, face) in &mut faces {
                **face = face.or_else(|| Some(rng.roll_dice(Dice::D10).value()));
            }
        }
    });
    faces.iter().map(|(_, face)| face.map(|face| face as usize)).collect()
}

impl TestRoller {
    fn show_area_selector(&mut self, ui: &mut Ui, view: &CharacterView<'_>) -> AreaBonuses {
        let areas = &view.character.areas;
        let is_eligible = |index: &usize| {
            areas.get(*index).is_some_and(|area| self.is_overruled || area.check_applicable(self.attribute).is_ok())
        };
        let eligible_indexes: Vec<usize> = self.applied_areas.iter().copied().filter(is_eligible).collect();
        let bonuses = view.character.compute_area_bonuses(&eligible_indexes, self.lead_area_index);
        show_caption(ui, if areas.is_empty() { "No areas yet" } else { "Areas that apply" });
        for (index, area) in areas.iter().enumerate() {
            let ineligibility = area.check_applicable(self.attribute).err().filter(|_| !self.is_overruled);
            ui.horizontal(|ui| {
                let mut is_applied = eligible_indexes.contains(&index);
                if ui
                    .add_enabled(
                        ineligibility.is_none(),
                        egui::Checkbox::new(&mut is_applied, components::layout_area_name(ui, area)),
                    )
                    .changed()
                {
                    self.applied_areas.retain(|area_index| *area_index != index);
                    self.applied_areas.extend(is_applied.then_some(index));
                }
                if is_applied && eligible_indexes.len() > 1 {
                    let lead_radio = ui.radio(bonuses.lead_index == Some(index), "leads");
                    if lead_radio.accessible_name(format!("{} leads", area.name)).clicked() {
                        self.lead_area_index = Some(index);
                    }
                }
            });
            if let Some(error) = ineligibility {
                show_hint(ui, error.to_string());
            }
        }
        if areas.iter().any(|area| area.check_applicable(self.attribute).is_err()) {
            ui.checkbox(&mut self.is_overruled, "The GM overrules");
        }
        bonuses
    }

    fn show_reroll_selector(&mut self, ui: &mut Ui, test: AreaTest, first_roll: &[usize]) {
        show_caption(ui, "Dice to reroll");
        let key = (test, first_roll.to_vec(), self.roll_state.selected_dice.clone());
        let suggestion = self.reroll_suggestion.get(ui.ctx(), &key, |(test, faces, selected_dice), progress| {
            let mut solver = Solver::new(test, progress);
            let selected_dice = selected_dice.map_or_else(|| solver.find_best_rerolls(&faces), Ok)?;
            Ok((selected_dice.clone(), solver.compute_reroll_probability(&faces, &selected_dice)?))
        });
        let (selected_dice, probability) = match suggestion {
            Some(Ok(suggestion)) => suggestion,
            Some(Err(error)) => return widgets::show_error(ui, error),
            None => return show_hint(ui, "Calculating…"),
        };
        ui.horizontal_wrapped(|ui| {
            for (index, face) in first_roll.iter().enumerate() {
                let mut is_selected = selected_dice.contains(&index);
                let checkbox = ui.add_enabled(
                    is_selected || selected_dice.len() < test.reroll_count(),
                    egui::Checkbox::new(&mut is_selected, face.to_string()),
                );
                if checkbox.accessible_name(format!("Reroll die {}", index + 1)).changed() {
                    self.roll_state.selected_dice = Some(
                        selected_dice
                            .iter()
                            .copied()
                            .filter(|other| *other != index)
                            .chain(is_selected.then_some(index))
                            .collect(),
                    );
                }
            }
        });
        show_hint(
            ui,
            format!(
                "{}: {probability:.1} to pass.",
                if self.roll_state.selected_dice.is_none() { "Suggested" } else { "Your selection" }
            ),
        );
        ui.horizontal(|ui| {
            if !selected_dice.is_empty() && ui.button("Reroll these").clicked() {
                self.roll_state.rerolled = Some(selected_dice.iter().map(|index| (*index, None)).collect());
            }
            if ui.button("Keep them all").clicked() {
                self.roll_state.rerolled = Some(Vec::new());
            }
        });
    }

    fn show_result(&mut self, ui: &mut Ui, test: AreaTest, faces: &[usize], max_modifier: usize) -> Result<()> {
        let mut modifiers = self
            .roll_state
            .modifiers
            .clone()
            .or_else(|| test.find_best_modifiers(faces))
            .unwrap_or(vec![0; faces.len()]);
        if max_modifier > 0 {
            show_caption(ui, &format!("Modifiers: up to +{max_modifier} in all"));
            let previous_modifiers = modifiers.clone();
            for (row_index, row_modifiers) in modifiers.chunks_mut(3).enumerate() {
                ui.horizontal(|ui| {
                    for (index, modifier) in (3 * row_index..).zip(row_modifiers) {
                        let mut input = *modifier as i64;
                        ui.label(format!("{} +", faces[index]));
                        NumberField::new(&format!("Modifier on die {}", index + 1), 0..=max_modifier as i64)
                            .with_live_update()
                            .show(ui, &mut input);
                        *modifier = input as usize;
                    }
                });
            }
            if modifiers != previous_modifiers {
                self.roll_state.modifiers = Some(modifiers.clone());
            }
        }
        ensure!(
            modifiers.iter().sum::<usize>() <= max_modifier,
            "The modifiers exceed the +{max_modifier} that the areas allow."
        );
        let success_count: usize =
            faces.iter().zip(&modifiers).map(|(face, modifier)| test.count_successes(face + modifier)).sum();
        let verdict = if success_count as i64 >= self.required_successes { "Passed" } else { "Failed" };
        widgets::show_heading(ui, verdict);
        widgets::announce_on_appear(ui, &format!("{verdict}, on {}", text::format_list(faces)));
        ui.label(format!("Successes: {success_count} of the {} needed.", self.required_successes));
        Ok(())
    }

    fn show_test(&mut self, ui: &mut Ui, cx: &mut ViewContext<'_>, view: &CharacterView<'_>) -> Result<()> {
        ui.horizontal(|ui| {
            NumberField::new("Successes needed", 1..=40)
                .with_live_update()
                .show_with_label(ui, &mut self.required_successes);
            show_labelled(ui, "Dice pool", |ui| {
                widgets::show_combo_box(ui, "Dice pool", &mut self.attribute, Attribute::ALL)
            });
        });
        let AreaBonuses { reroll_count: rerolls, modifier_count: modifiers, .. } = self.show_area_selector(ui, view);
        let pool = view.compute_attribute(self.attribute).value;
        let build_test = |rerolls: usize, modifiers: usize| {
            AreaTest::new(
                &view.rules.areas,
                pool,
                self.required_successes,
                rerolls as i64,
                modifiers as i64,
                view.is_favoured(self.attribute),
            )
        };
        let test = build_test(rerolls, modifiers)?;
        match self.probabilities.get(ui.ctx(), &(test, build_test(0, 0)?), |tests, progress| {
            Ok([
                Solver::new(tests.0, progress).compute_pass_probability()?,
                Solver::new(tests.1, progress).compute_pass_probability()?,
            ])
        }) {
            Some(Ok([best_probability, base_probability])) => {
                widgets::show_bold(
                    ui,
                    format!(
                        "{}{}: {best_probability:.1} to pass with best play",
                        self.required_successes, self.attribute
                    ),
                );
                show_hint(
                    ui,
                    format!(
                        "{} d10, {} and {}. With no area: {base_probability:.1}.",
                        pool,
                        text::format_plural(rerolls, "reroll"),
                        text::format_plural(modifiers, "modifier")
                    ),
                );
            }
            Some(Err(error)) => return Err(error.clone()),
            None => show_hint(ui, "Calculating the chance…"),
        }
        let create_state = || RollState {
            test: Some(test),
            faces: vec![None; test.pool_size()],
            rerolled: (test.reroll_count() == 0).then(Vec::new),
            ..RollState::default()
        };
        let has_started = self.roll_state.faces.iter().any(Option::is_some);
        if ui.add_enabled(has_started, egui::Button::new("Start a new test")).clicked()
            || self.roll_state.test != Some(test)
        {
            self.roll_state = create_state();
        }
        show_caption(ui, "First roll");
        let previous_faces = self.roll_state.faces.clone();
        let first_roll = show_face_fields(ui, cx.rng, "Die", self.roll_state.faces.iter_mut().enumerate());
        if previous_faces != self.roll_state.faces {
            self.roll_state = RollState { faces: self.roll_state.faces.clone(), ..create_state() };
        }
        let Some(mut final_faces) = first_roll else { return Ok(()) };
        let Some(rerolled_dice) = &mut self.roll_state.rerolled else {
            self.show_reroll_selector(ui, test, &final_faces);
            return Ok(());
        };
        if !rerolled_dice.is_empty() {
            show_caption(ui, "Rerolls");
            let Some(new_faces) = show_face_fields(
                ui,
                cx.rng,
                "New roll of die",
                rerolled_dice.iter_mut().map(|(index, face)| (*index, face)),
            ) else {
                return Ok(());
            };
            for ((index, _), face) in rerolled_dice.iter().zip(new_faces) {
                final_faces[*index] = face;
            }
        }
        self.show_result(ui, test, &final_faces, modifiers)
    }

    pub fn ui(&mut self, ui: &mut Ui, cx: &mut ViewContext<'_>, view: &CharacterView<'_>) {
        let description = format!(
            "A test such as “1COG” rolls as many d10 as your COG, and needs 1 success. Each d10 of {} or more succeeds. The leading area gives a reroll a rank, and each other gives +1 to one die.",
            view.rules.areas.success_threshold
        );
        show_section(ui, "Roll a test", &description, |ui| {
            widgets::take_field_error(ui.ctx()).ok();
            let result = self.show_test(ui, cx, view);
            let RollState { faces, rerolled, .. } = &self.roll_state;
            if !faces.is_empty() && faces.iter().all(Option::is_some) {
                let are_rerolls_complete = rerolled.as_ref().map(|dice| dice.iter().all(|(_, face)| face.is_some()));
                widgets::scroll_into_view(
                    ui,
                    ui.min_rect().with_min_y(ui.cursor().top() - 90.0),
                    (faces, are_rerolls_complete),
                );
            }
            if let Err(error) = widgets::take_field_error(ui.ctx()).and(result) {
                widgets::show_error(ui, error);
            }
        });
    }
}
