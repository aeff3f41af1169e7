//! The controls for a custom batch: the number of NPCs and their constraints.

use std::collections::BTreeSet;

use egui::{Button, Ui};

use crate::app::widgets::{self, NumberField, show_labelled};
use crate::base::{ClassName, KitName, Level, RaceName, StudyName, limits};
use crate::roster::{BatchRequest, Roster};
use crate::rules::{Alignment, ClassRules, Status};

pub struct CustomBatchSpec {
    pub count: i64,
    from_level: i64,
    to_level: i64,
    /// If empty, all classes are eligible.
    classes: BTreeSet<Vec<ClassName>>,
    study: Option<StudyName>,
    status: Status,
    race: Option<RaceName>,
    alignment: Option<Alignment>,
    kit: Option<KitName>,
}

impl Default for CustomBatchSpec {
    fn default() -> Self {
        Self {
            count: 30,
            from_level: 1,
            to_level: 5,
            classes: BTreeSet::new(),
            study: None,
            status: Status::Amateur,
            race: None,
            alignment: None,
            kit: None,
        }
    }
}

impl CustomBatchSpec {
    pub fn to_request(&self, seed: u64) -> BatchRequest {
        BatchRequest {
            class_mix: self.classes.iter().cloned().collect(),
            min_level: Level::new(self.from_level),
            max_level: Level::new(self.to_level),
            required_knowledge: self.study.clone().map(|study| (study, self.status)),
            race: self.race.clone(),
            alignment: self.alignment,
            kit: self.kit.clone(),
            seed,
        }
    }

    /// Clears selections that the house rules have since removed.
    fn clear_invalid_selections(&mut self, roster: &Roster) {
        let rules = roster.rules();
        self.classes.retain(|classes| rules.check_classes(classes).is_ok());
        self.study.take_if(|study| !rules.studies.contains_key(study));
        self.race.take_if(|race| !rules.races.contains_key(race));
        self.kit.take_if(|kit| !roster.toggles().adventuring || !rules.kits.contains_key(kit));
    }

    pub fn ui(&mut self, ui: &mut Ui, roster: &Roster, seed: &mut Option<i64>) {
        self.clear_invalid_selections(roster);
        let rules = roster.rules();
        ui.horizontal(|ui| {
            NumberField::new("Count", 1..=limits::MAX_CHARACTERS as i64).show_with_label(ui, &mut self.count);
            NumberField::new("From level", 1..=limits::MAX_LEVEL.into()).show_with_label(ui, &mut self.from_level);
            NumberField::new("To level", 1..=limits::MAX_LEVEL.into()).show_with_label(ui, &mut self.to_level);
            super::show_seed_field(ui, seed);
            show_optional_choice(ui, "Must know", "Anything", &mut self.study, rules.studies.keys().cloned());
            if self.study.is_some() {
                show_labelled(ui, "At least as", |ui| {
                    widgets::show_combo_box(ui, "At least as", &mut self.status, Status::EARNED)
                });
            }
        });
        ui.horizontal(|ui| {
            show_optional_choice(ui, "Race", "Any race", &mut self.race, rules.races.keys().cloned());
            show_optional_choice(ui, "Alignment", "Any alignment", &mut self.alignment, Alignment::all());
            if roster.toggles().adventuring {
                show_optional_choice(ui, "Kit", "Default kit", &mut self.kit, rules.kits.keys().cloned());
            }
        });
        super::show_chip_row(ui, |ui| {
            if ui.add(Button::new("Every class").selected(self.classes.is_empty())).clicked() {
                self.classes.clear();
            }
            for classes in rules.classes.keys().map(|class| vec![class.clone()]).chain([Vec::new()]) {
                let is_selected = self.classes.contains(&classes);
                if ui.add(Button::new(ClassRules::format_label(&classes)).selected(is_selected)).clicked() {
                    if is_selected {
                        self.classes.remove(&classes);
                    } else {
                        self.classes.insert(classes);
                    }
                }
            }
        });
    }
}

/// Shows a labelled combo box for an optional value. `none_label` is shown for `None`.
fn show_optional_choice<T: PartialEq + Clone + std::fmt::Display>(
    ui: &mut Ui,
    label: &str,
    none_label: &str,
    value: &mut Option<T>,
    options: impl IntoIterator<Item = T> + Clone,
) {
    show_labelled(ui, label, |ui| widgets::show_optional_combo_box(ui, label, Some(none_label), value, options));
}
