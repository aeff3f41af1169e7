//! An editable list of courses, and the catalogue of skills to add to it.

use egui::Ui;

use crate::app::action::ViewContext;
use crate::app::character::school::NewSkillForm;
use crate::app::widgets::{
    self, NumberField, show_hint, show_icon_button, show_labelled, show_split_row, show_text_input,
};
use crate::base::{Gold, limits, text};
use crate::character::{CharacterView, CourseRequest};
use crate::rules::CatalogueSkill;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum CourseKind {
    Skill,
    KnownSkill,
    Weapon,
    Any,
}

/// Describes the cost of a failed course.
pub fn describe_failure_cost(view: &CharacterView<'_>) -> String {
    if view.has_honour() {
        format!("A failure costs the fee and {} honour.", view.rules.training.honour_cost_per_failure)
    } else {
        "A failure costs the fee.".to_owned()
    }
}

fn describe_terms(view: &CharacterView<'_>, request: &CourseRequest) -> String {
    match view.compute_fee_and_target(request) {
        Ok((fee, _)) if view.class_rules.can_auto_pass_courses() => format!("{fee} gp · always passed"),
        Ok((fee, roll)) => {
            format!("{fee} gp · {} to pass, on a d100 of {roll} or less", view.compute_pass_probability(roll))
        }
        Err(error) => error.to_string(),
    }
}

/// Shows one skill's gain, fee, pass probability and description. Returns whether its course was selected.
fn show_catalogue_row(ui: &mut Ui, view: &CharacterView<'_>, entry: CatalogueSkill<'_>) -> bool {
    let CatalogueSkill { name, skill, .. } = entry;
    let Ok((fee, target)) = view.compute_fee_and_target(&CourseRequest::Skill(name.clone())) else { return false };
    let start = match view.state.skills.get(name) {
        Some(percent) => format!("{}, now {percent}%", skill.ability),
        None => format!("{} {}", skill.ability, view.scores()[skill.ability].base()),
    };
    let terms =
        format!("{start} + {} · {fee} gp · {} to pass", skill.mastery_die, view.compute_pass_probability(target));
    let mut is_selected = false;
    ui.separator();
    show_split_row(
        ui,
        |ui| is_selected = ui.button("Take").accessible_name(format!("Take {name}")).clicked(),
        |ui| {
            widgets::show_bold(ui, text::truncate_for_message(name));
            show_hint(ui, terms);
        },
    );
    super::show_capability_description(ui, view.describe_skill(name));
    is_selected
}

/// Shows the searchable catalogue of skills, with known ones first, and returns the selected course. If `can_collapse`
/// is set, a button opens it.
fn show_catalogue(
    ui: &mut Ui,
    cx: &mut ViewContext<'_>,
    view: &CharacterView<'_>,
    kind: CourseKind,
    can_collapse: bool,
) -> Option<CourseRequest> {
    let memory_id = ui.scope_id().with("catalogue");
    let (mut is_expanded, mut query): (bool, String) = ui.data(|data| data.get_temp(memory_id)).unwrap_or_default();
    let mut request = None;
    if can_collapse && !is_expanded {
        is_expanded = ui.button("Add another course").clicked();
    } else {
        show_split_row(
            ui,
            |ui| {
                if ui.button("Custom skill…").clicked() {
                    cx.open_form(NewSkillForm::default());
                }
            },
            |ui| {
                widgets::show_search_field(ui, memory_id.with("search"), "Search skills", "Search skills…", &mut query);
            },
        );
        let entries = list_catalogue_entries(view, kind, &query);
        let max_height = (ui.ctx().content_rect().height() - 380.0).clamp(180.0, 560.0);
        widgets::show_bounded_scroll_area(ui, "skills", max_height, |ui| {
            ui.spacing_mut().item_spacing.y = 2.0;
            for entry in &entries {
                if show_catalogue_row(ui, view, *entry) {
                    request = Some(CourseRequest::Skill(entry.name.clone()));
                }
            }
            if entries.is_empty() {
                show_hint(ui, "No skill matches.");
            }
        });
    }
    let state = if request.is_some() { (false, String::new()) } else { (is_expanded, query) };
    ui.data_mut(|data| data.insert_temp(memory_id, state));
    request
}

/// Returns the skills of `kind` whose name, ability or description contains `query`, with known skills first.
fn list_catalogue_entries<'a>(view: &CharacterView<'a>, kind: CourseKind, query: &str) -> Vec<CatalogueSkill<'a>> {
    let query = query.trim().to_lowercase();
    let is_known = |entry: &CatalogueSkill<'_>| view.state.skills.contains_key(entry.name);
    let is_match = |entry: &CatalogueSkill<'_>| {
        let description = view.describe_skill(entry.name).description;
        format!("{} {} {description}", entry.name, entry.skill.ability).to_lowercase().contains(&query)
    };
    let mut entries: Vec<_> = view.rules.iter_skills(view.toggles.suggestions).collect();
    entries.retain(|entry| (kind != CourseKind::KnownSkill || is_known(entry)) && is_match(entry));
    entries.sort_by_key(|entry| (!is_known(entry), entry.name));
    entries
}

/// Shows the editable course list. `view` is the character at the start of these courses.
pub fn show_course_list(
    ui: &mut Ui,
    cx: &mut ViewContext<'_>,
    view: &CharacterView<'_>,
    courses: &mut Vec<CourseRequest>,
    max_courses: usize,
    kind: CourseKind,
) {
    let mut index = 0;
    courses.retain(|request| {
        let mut should_retain = true;
        index += 1;
        ui.push_id(index, |ui| {
            show_split_row(
                ui,
                |ui| should_retain = !show_icon_button(ui, "×", &format!("Drop the {} course", request.name())),
                |ui| {
                    widgets::show_bold(ui, request.name().to_string());
                    show_hint(ui, describe_terms(view, request));
                },
            );
            if let CourseRequest::Skill(name) = request {
                super::show_capability_description(ui, view.describe_skill(name));
            }
        });
        should_retain
    });
    if courses.len() >= max_courses {
        return;
    }
    if kind != CourseKind::Weapon {
        let can_collapse = !courses.is_empty();
        courses.extend(show_catalogue(ui, cx, view, kind, can_collapse));
    }
    if matches!(kind, CourseKind::Weapon | CourseKind::Any) {
        courses.extend(show_weapon_course_form(ui));
    }
}

/// Shows the form for a weapon course, whose fee and difficulty the GM sets. Returns the course when it is added.
fn show_weapon_course_form(ui: &mut Ui) -> Option<CourseRequest> {
    let memory_id = ui.scope_id().with("weapon course");
    let (mut name, mut fee, mut difficulty): (String, i64, i64) =
        ui.data(|data| data.get_temp(memory_id)).unwrap_or_default();
    let mut request = None;
    ui.horizontal(|ui| {
        show_labelled(ui, "Weapon", |ui| show_text_input(ui, "Weapon", "Long sword", 130.0, &mut name));
        NumberField::new("Fee in gp", 0..=limits::MAX_AMOUNT).show_with_label(ui, &mut fee);
        NumberField::new("Difficulty", -100..=100).show_with_label(ui, &mut difficulty);
        let weapon = name.parse().ok();
        if show_labelled(ui, " ", |ui| ui.add_enabled(weapon.is_some(), egui::Button::new("Add weapon course")))
            .clicked()
        {
            if let Some(name) = weapon {
                request = Some(CourseRequest::Weapon { name, fee: Gold::new(fee), difficulty: difficulty as i16 });
            }
            name.clear();
        }
    });
    if !name.trim().is_empty() {
        widgets::report_field_error(ui, user_error!("Press “Add weapon course”, or clear the weapon."));
    }
    ui.data_mut(|data| data.insert_temp(memory_id, (name, fee, difficulty)));
    request
}
