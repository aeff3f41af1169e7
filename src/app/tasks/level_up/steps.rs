//! The content of each level-up step.

use egui::Ui;

use super::{LevelUp, Step};
use crate::app::action::ViewContext;
use crate::app::character::entry_forms::{AmountForm, AmountKind};
use crate::app::components::{self, CourseKind, StudyBoard, StudyPicker};
use crate::app::tasks::step_layout::show_step_header;
use crate::app::widgets::{self, NumberField, show_section};
use crate::base::{Honour, Xp, limits, text};
use crate::character::entry::{Course, LevelGain};
use crate::character::{CharacterView, Term};

fn format_name(view: &CharacterView<'_>) -> String {
    text::truncate_for_message(&view.character.display_name())
}

impl LevelUp {
    fn is_step_rolled(&self, step: Step) -> bool {
        !self.tray.pending_requests().any(self.build_step_filter(step))
    }

    fn show_course_dice<'a>(
        &mut self,
        ui: &mut Ui,
        cx: &mut ViewContext<'_>,
        step: Step,
        courses: impl Iterator<Item = &'a Course>,
    ) {
        let is_in_step = self.build_step_filter(step);
        components::show_dice_rows(ui, &mut self.tray, cx.rng, is_in_step);
        for course in courses.filter(|_| self.is_step_rolled(step)) {
            widgets::show_bold(ui, course.format_result());
        }
    }

    /// Shows the level's honour gain and any change of band. It is on the first step, because it affects the dice.
    fn show_honour_gain(&mut self, ui: &mut Ui, view: &CharacterView<'_>) {
        if !view.has_honour() {
            return;
        }
        ui.horizontal(|ui| {
            ui.label("The level brings");
            NumberField::new("Honour for the level", 0..=limits::MAX_AMOUNT)
                .with_width(44.0)
                .with_placeholder(view.get_level_honour(None))
                .show_optional(ui, &mut self.honour);
            ui.label("honour, or what the GM says.");
        });
        if let Some(warning) = view.get_band_warning_with(self.honour.map(Honour::new)) {
            widgets::show_warning(ui, warning);
        }
    }

    pub(super) fn show_school_step(&mut self, ui: &mut Ui, cx: &mut ViewContext<'_>, view: &CharacterView<'_>) {
        show_step_header(
            ui,
            &format!("{} advances to level {}", format_name(view), self.level()),
            "A new level takes weeks of training. The GM rates your play, and the rating is the number of weeks, so low is good.",
        );
        widgets::show_scroll_area(ui, "school", |ui| {
            ui.set_max_width(ui.available_width().min(680.0));
            widgets::show_card(ui, |ui| {
                ui.add_enabled_ui(view.has_xp_for_next_level(), |ui| {
                    ui.radio_value(&mut self.is_training, true, "Train for it")
                });
                ui.radio_value(&mut self.is_training, false, "The GM grants the level, with no school and no bill");
                if let Err(error) = view.check_xp_to_train() {
                    widgets::show_hint(ui, format!("{error} A granted level raises XP to that."));
                }
                self.show_honour_gain(ui, view);
            });
            ui.add_space(5.0);
            if self.is_training {
                show_section(ui, "School", "", |ui| self.show_bill(ui, cx, view));
            }
        });
    }

    fn show_bill(&mut self, ui: &mut Ui, cx: &mut ViewContext<'_>, view: &CharacterView<'_>) {
        let (rules, request) = (&view.rules.training, &mut self.training);
        ui.horizontal(|ui| {
            widgets::show_labelled(ui, &format!("Rating: 1 is best, {} worst", rules.max_rating), |ui| {
                NumberField::new("Rating", 1..=rules.max_rating.into()).show(ui, &mut request.rating)
            });
            widgets::show_labelled(ui, "School or master", |ui| {
                widgets::show_text_input(ui, "School or master", "", f32::INFINITY, &mut request.school)
            });
        });
        let (base_cost, total_cost) =
            (rules.weekly_cost.times(request.rating), view.compute_school_cost(request.rating));
        let mut terms = vec![Term::new(
            format!("{} at {} gp", text::format_plural(request.rating, "week"), rules.weekly_cost),
            base_cost,
        )];
        terms.extend((total_cost != base_cost).then(|| {
            Term::new(
                format!("Honour, {}%", text::format_signed(view.honour_effects().cost_percent)),
                total_cost - base_cost,
            )
        }));
        widgets::show_terms(ui, &terms);
        ui.horizontal(|ui| {
            ui.label(format!("The purse holds {}.", view.state.purse));
            if ui.button("Add coins…").clicked() {
                cx.open_form(AmountForm::new(view.character.id, AmountKind::Coins));
            }
        });
        ui.checkbox(&mut request.should_waive_cost, "The GM waives what the purse cannot pay");
    }

    pub(super) fn show_courses_step(
        &mut self,
        ui: &mut Ui,
        cx: &mut ViewContext<'_>,
        view: &CharacterView<'_>,
        gain: Option<&LevelGain>,
    ) {
        show_step_header(
            ui,
            &format!("Any courses for {}?", format_name(view)),
            &format!(
                "Optional. Pay the fee and roll a d100 against your learning ability. A pass improves the skill. {}",
                components::describe_failure_cost(view)
            ),
        );
        let rules = &view.rules.training;
        let school_terms = gain.and_then(|gain| gain.training.as_ref()).map_or(&[][..], |training| &training.terms);
        widgets::show_scroll_area(ui, "courses", |ui| {
            ui.set_max_width(ui.available_width().min(720.0));
            for (week_index, courses) in self.training.terms.iter_mut().enumerate() {
                let state = view.state.compute_state_before_courses(school_terms, week_index);
                let (title, max_courses) = if week_index == 0 {
                    ("During training".to_owned(), rules.max_training_courses)
                } else {
                    (format!("Further week {week_index}"), rules.courses_per_week)
                };
                let honour = if view.has_honour() {
                    format!(" and {} honour", rules.honour_cost_per_week)
                } else {
                    String::new()
                };
                let cost = school_terms
                    .get(week_index)
                    .filter(|_| week_index > 0)
                    .map(|school_term| format!(" The week costs {} gp{honour}.", school_term.payment.cost));
                let description =
                    format!("Up to {}.{}", text::format_plural(max_courses, "course"), cost.unwrap_or_default());
                ui.push_id(week_index, |ui| {
                    show_section(ui, &title, &description, |ui| {
                        let view = view.with_state(&state);
                        components::show_course_list(ui, cx, &view, courses, max_courses.into(), CourseKind::Skill);
                    });
                });
            }
            ui.horizontal(|ui| {
                if ui.button("Stay a further week").clicked() {
                    self.training.terms.push(Vec::new());
                }
                if self.training.terms.len() > 1 && ui.button("Drop the last week").clicked() {
                    self.training.terms.pop();
                }
                ui.checkbox(&mut self.training.should_waive_cost, "The GM waives what the purse cannot pay");
            });
            if self.tray.requests().iter().any(self.build_step_filter(Step::Courses)) {
                show_section(ui, "Course dice", "", |ui| {
                    self.show_course_dice(
                        ui,
                        cx,
                        Step::Courses,
                        school_terms.iter().flat_map(|school_term| &school_term.courses),
                    );
                });
            }
        });
    }

    pub(super) fn show_choice_step(&mut self, ui: &mut Ui, view: &CharacterView<'_>) {
        let (title, description) = StudyPicker::get_prompt(
            view.class_rules.curriculum.get_required_choices(self.level(), &view.state.choices),
            self.level(),
        );
        let other_choices = view.forecaster().merge_plan(&view.character.plan);
        let plan_note = Some(other_choices.get_level(self.level()))
            .filter(|level_choices| !level_choices.is_empty())
            .map(|level_choices| format!(" Your plan says {}.", text::format_list(level_choices.names())));
        show_step_header(ui, title, &format!("{description}{}", plan_note.unwrap_or_default()));
        StudyPicker {
            forecaster: view.forecaster(),
            other_choices: &other_choices,
            level_choices: &mut self.level_choices,
        }
        .show(ui);
    }

    pub(super) fn show_dice_step(
        &mut self,
        ui: &mut Ui,
        cx: &mut ViewContext<'_>,
        view: &CharacterView<'_>,
        gain: Option<&LevelGain>,
    ) {
        show_step_header(
            ui,
            &format!("{}’s dice for level {}", format_name(view), self.level()),
            StudyBoard::INSTRUCTIONS,
        );
        if let Some(xp_raised) =
            gain.map(|gain| gain.xp_raised).filter(|xp_raised| *xp_raised > Xp::ZERO && !view.toggles.training)
        {
            widgets::show_warning(
                ui,
                format!("This level needs {xp_raised} more XP. Continuing grants it, and raises XP to match."),
            );
        }
        if !view.toggles.training {
            self.show_honour_gain(ui, view);
        }
        let (new_state, available_height) = (self.compute_new_state(view, gain), ui.available_height());
        widgets::show_scroll_area(ui, "dice", |ui| {
            let board = StudyBoard { old_view: view, new_view: &view.with_state(&new_state) };
            board.show(ui, &mut self.tray, cx.rng, available_height);
        });
    }

    pub(super) fn show_abilities_step(
        &mut self,
        ui: &mut Ui,
        cx: &mut ViewContext<'_>,
        view: &CharacterView<'_>,
        gain: Option<&LevelGain>,
    ) {
        let honour = if view.has_honour() { " and the honour die" } else { "" };
        show_step_header(
            ui,
            &format!("{}’s abilities grow", format_name(view)),
            &format!("Each percentile gains the class’s die{honour}. Over 100, the score rises by 1."),
        );
        let new_state = self.compute_new_state(view, gain);
        widgets::show_scroll_area(ui, "abilities", |ui| {
            components::show_ability_board(ui, &mut self.tray, cx.rng, [view, &view.with_state(&new_state)]);
            let modifier = gain.and_then(|gain| gain.abilities.values().next()).map_or(0, |roll| roll.modifier);
            if modifier != 0 {
                widgets::show_hint(ui, format!("Honour adds {} to each.", text::format_signed(modifier)));
            }
        });
    }

    pub(super) fn show_weapon_courses_step(
        &mut self,
        ui: &mut Ui,
        cx: &mut ViewContext<'_>,
        view: &CharacterView<'_>,
        gain: Option<&LevelGain>,
    ) {
        show_step_header(
            ui,
            &format!("A new weapon for {}?", format_name(view)),
            "Optional. Filling a weapon slot takes a course, whose fee and difficulty the GM names.",
        );
        let (new_state, free_slot_count) = (self.compute_new_state(view, gain), self.count_free_weapon_slots(view));
        let title = format!("{} free", text::format_plural(free_slot_count, "weapon slot"));
        widgets::show_scroll_area(ui, "weapon courses", |ui| {
            ui.set_max_width(ui.available_width().min(720.0));
            show_section(ui, &title, "", |ui| {
                components::show_course_list(
                    ui,
                    cx,
                    &view.with_state(&new_state),
                    &mut self.training.weapon_courses,
                    free_slot_count,
                    CourseKind::Weapon,
                );
                self.show_course_dice(
                    ui,
                    cx,
                    Step::WeaponCourses,
                    gain.iter().flat_map(|gain| &gain.training).flat_map(|training| &training.weapon_courses),
                );
            });
        });
    }

    /// Shows the Spells step. `after` is the character at the new level, with the spells selected so far.
    pub(super) fn show_spells_step(
        &mut self,
        ui: &mut Ui,
        previous_view: &CharacterView<'_>,
        new_view: &CharacterView<'_>,
    ) {
        let new_spells = new_view
            .character
            .known_spells
            .iter()
            .filter(|spell| !previous_view.character.known_spells.contains(spell));
        let new_spells = text::truncate_for_message(&text::format_list(new_spells.map(|spell| &spell.name)));
        let description = if new_spells.is_empty() {
            "Select the new spells.".to_owned()
        } else {
            format!("New: {new_spells}. Deselect one to make room for another.")
        };
        show_step_header(ui, &format!("{} learns spells", format_name(new_view)), &description);
        let mut spells = new_view.character.known_spells.clone();
        components::show_spell_picker(ui, new_view, &mut spells);
        if spells != new_view.character.known_spells {
            self.spells = Some(spells);
            ui.ctx().request_repaint();
        }
    }
}
