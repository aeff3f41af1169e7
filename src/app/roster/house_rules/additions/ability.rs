//! The form for a new sage ability.

use egui::Ui;

use super::{Draft, parse_new_name, show_text_field};
use crate::app::widgets;
use crate::base::{Result, StudyName};
use crate::rules::{Rulebook, Rules, Status};

#[derive(Clone, PartialEq)]
pub struct AbilityDraft {
    study: Option<StudyName>,
    status: Status,
    description: String,
}

impl Default for AbilityDraft {
    fn default() -> Self {
        Self { study: None, status: Status::Amateur, description: String::new() }
    }
}

impl Draft for AbilityDraft {
    const NOUN: &'static str = "sage ability";
    const NAME_PLACEHOLDER: &'static str = "Read the Tides";

    fn ui(&mut self, ui: &mut Ui, _: &str, rules: &Rules) {
        widgets::show_labelled(ui, "Study", |ui| {
            widgets::show_optional_combo_box(ui, "Study", None, &mut self.study, rules.studies.keys().cloned())
        });
        let titles = Status::EARNED.map(Status::title);
        let options: Vec<(Status, &str)> = Status::EARNED.into_iter().zip(titles.iter().map(String::as_str)).collect();
        widgets::show_labelled(ui, "Gained at", |ui| widgets::show_segmented_control(ui, &mut self.status, &options));
        show_text_field(ui, "What it does", "", &mut self.description);
    }

    fn add_to(&self, name: &str, rulebook: &mut Rulebook) -> Result<()> {
        let study = self.study.as_ref().and_then(|study| rulebook.studies.get_mut(study));
        let study = study.ok_or_else(|| user_error!("Select a study."))?;
        let name = parse_new_name(name, study.abilities.values().flatten())?;
        study.abilities.entry(self.status).or_default().push(name.clone());
        if !self.description.trim().is_empty() {
            study.ability_descriptions.insert(name, self.description.trim().to_owned());
        }
        Ok(())
    }
}
