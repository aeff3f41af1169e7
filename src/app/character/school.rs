//! Forms for school between levels, self-teaching and house-rule skills.

use egui::Ui;

use crate::app::action::{Action, ViewContext};
use crate::app::components::{self, CourseKind};
use crate::app::form::Form;
use crate::app::widgets::{self, NumberField};
use crate::base::{Gold, Result, SkillName, limits, text};
use crate::character::{CharacterId, Entry, SchoolRequest};
use crate::dice::{Dice, DiceTray};

use crate::rules::{Ability, Skill};

pub struct SchoolForm {
    id: CharacterId,
    request: SchoolRequest,
    tray: DiceTray,
}

impl SchoolForm {
    pub fn new(id: CharacterId, is_self_taught: bool) -> Self {
        Self { id, request: SchoolRequest { is_self_taught, ..SchoolRequest::default() }, tray: DiceTray::default() }
    }
}

impl Form for SchoolForm {
    fn title(&self) -> String {
        if self.request.is_self_taught { "Self-teaching" } else { "A week at school" }.to_owned()
    }

    fn button_labels(&self) -> Vec<&'static str> {
        vec!["Record"]
    }

    fn width(&self) -> f32 {
        600.0
    }

    fn ui(&mut self, ui: &mut Ui, cx: &mut ViewContext<'_>) -> Result<Action> {
        let view = cx.view(self.id)?;
        let (rules, request) = (&view.rules.training, &mut self.request);
        if request.is_self_taught {
            widgets::show_hint(ui, "A known skill needs no school and no weekly cost. The fee and the roll stay.");
        } else {
            let honour =
                if view.has_honour() { format!(" and {} honour", rules.honour_cost_per_week) } else { String::new() };
            let courses = text::format_plural(rules.courses_per_week, "course");
            widgets::show_hint(
                ui,
                format!(
                    "The week costs {} XP, {} gp{honour}, and holds up to {courses}.",
                    view.compute_trade_in_xp(),
                    view.compute_school_cost(1)
                ),
            );
            widgets::show_labelled(ui, "School or master", |ui| {
                widgets::show_text_input(ui, "School or master", "", 280.0, &mut request.school)
            });
        }
        ui.checkbox(
            &mut request.should_waive_cost,
            format!("The GM waives what the purse ({}) cannot pay", view.state.purse),
        );
        widgets::show_hint(ui, components::describe_failure_cost(&view));
        let kind = if request.is_self_taught { CourseKind::KnownSkill } else { CourseKind::Any };
        components::show_course_list(ui, cx, &view, &mut request.courses, rules.courses_per_week.into(), kind);
        let school = view.build_school_entry(request, self.tray.clear_requests());
        components::show_dice_rows(ui, &mut self.tray, cx.rng, |_| true);
        let school = school?;
        if self.tray.pending_requests().next().is_some() {
            if ui.button("Roll the dice").clicked() {
                self.tray.roll_pending(cx.rng, |_| true, |tray| drop(view.build_school_entry(request, tray)));
            }
            return Err(user_error!("Roll the dice, or enter the rolls."));
        }
        for course in &school.term.courses {
            ui.label(course.format_result());
        }
        Ok(Action::record("School", self.id, Entry::School(school)))
    }
}

pub struct NewSkillForm {
    name: String,
    description: String,
    ability: Ability,
    die: Dice,
    fee: i64,
    difficulty: i64,
}

impl Default for NewSkillForm {
    fn default() -> Self {
        Self {
            name: String::new(),
            description: String::new(),
            ability: Ability::Dexterity,
            die: Dice::D6,
            fee: 100,
            difficulty: 0,
        }
    }
}

impl Form for NewSkillForm {
    fn title(&self) -> String {
        "Add a custom skill".to_owned()
    }

    fn button_labels(&self) -> Vec<&'static str> {
        vec!["Add the skill"]
    }

    fn ui(&mut self, ui: &mut Ui, cx: &mut ViewContext<'_>) -> Result<Action> {
        widgets::show_hint(
            ui,
            "It is added to the house rules, and offered as a course. A new skill starts at its ability’s score; a pass adds the mastery die; the difficulty is added to the chance.",
        );
        widgets::show_labelled(ui, "Name", |ui| {
            widgets::show_text_input(ui, "Skill name", "Rope use", f32::INFINITY, &mut self.name)
        });
        ui.horizontal(|ui| {
            widgets::show_labelled(ui, "Ability", |ui| {
                widgets::show_combo_box(ui, "Ability", &mut self.ability, Ability::ALL)
            });
            NumberField::for_parsable("Mastery die").show_with_label(ui, &mut self.die);
            NumberField::new("Fee in gp", 0..=limits::MAX_AMOUNT).show_with_label(ui, &mut self.fee);
            NumberField::new("Difficulty", -100..=100).show_with_label(ui, &mut self.difficulty);
        });
        widgets::show_labelled(ui, "What it does (optional)", |ui| {
            widgets::show_text_input(ui, "What it does", "", f32::INFINITY, &mut self.description)
        });
        let name: SkillName = self.name.parse()?;
        let skill = Skill {
            ability: self.ability,
            mastery_die: self.die,
            fee: Gold::new(self.fee),
            difficulty: self.difficulty as i16,
            description: self.description.trim().to_owned(),
            suggested_use: String::new(),
        };
        let is_new = text::find_by_name("skill", &name, cx.roster.rules().skills.keys()).is_err();
        ensure!(is_new, "A skill with that name already exists.");
        Ok(Action::AddSkill(name, skill))
    }
}
