//! A form that renames a town, or moves a group or a whole town into one.

use std::sync::Arc;

use egui::Ui;

use crate::app::action::{Action, ViewContext};
use crate::app::form::Form;
use crate::app::{Route, widgets};
use crate::base::{Result, text};
use crate::roster::{Edit, Group, GroupId, Roster, Town};

const MAX_SUGGESTIONS: usize = 24;

/// Holds a snapshot of the roster, which cannot change while the form is open.
pub struct TownForm {
    roster: Arc<Roster>,
    group: Group,
    towns: Vec<Town>,
    name: String,
}

impl TownForm {
    /// Returns a form that sets the town of `group`, which may itself be a town.
    pub fn new(roster: &Arc<Roster>, group: &Group) -> Self {
        let name = roster.get_town_name(group).to_owned();
        Self { roster: roster.clone(), group: group.clone(), towns: roster.list_towns(), name }
    }

    fn iter_other_towns(&self) -> impl Iterator<Item = &Group> {
        self.towns.iter().map(|town| &town.residents).filter(|town| town.id != self.group.id)
    }

    fn find_other_town(&self) -> Option<&Group> {
        let id = GroupId::from_town_name(&self.name);
        self.iter_other_towns().find(|town| Some(town.id) == id)
    }

    fn build_action(&self) -> Result<Action> {
        let name = self.find_other_town().map_or(&self.name, |town| &town.name);
        let Some(town) = self.towns.iter().find(|town| town.residents.id == self.group.id) else {
            return Ok(Action::edit("Move a group", Edit::set_town(&self.group.collect_ids(&self.roster), name)?));
        };
        Ok(Action::Sequence(vec![
            Action::edit("Rename a town", self.roster.build_town_rename_edit(town, name)?),
            Action::Navigate(GroupId::from_town_name(name).map_or(Route::Roster, Route::Group)),
        ]))
    }
}

impl Form for TownForm {
    fn title(&self) -> String {
        if self.group.is_town { "Rename or move the town" } else { "Move the group to a town" }.to_owned()
    }

    fn button_labels(&self) -> Vec<&'static str> {
        vec![if self.name.trim().is_empty() {
            "Leave in no town"
        } else if self.group.is_town && self.find_other_town().is_none() {
            "Rename"
        } else {
            "Move"
        }]
    }

    fn ui(&mut self, ui: &mut Ui, _: &mut ViewContext<'_>) -> Result<Action> {
        widgets::show_labelled(ui, "Town", |ui| {
            widgets::show_text_input(ui, "Name of the town", "A new or existing town", f32::INFINITY, &mut self.name)
        });
        ui.horizontal_wrapped(|ui| {
            let mut clicked_name = None;
            for town in self.iter_other_towns().take(MAX_SUGGESTIONS) {
                if ui.button(text::truncate_for_message(&town.name)).clicked() {
                    clicked_name = Some(town.name.clone());
                }
            }
            if let Some(name) = clicked_name {
                self.name = name;
            }
        });
        match self.find_other_town() {
            Some(town) => widgets::show_hint(
                ui,
                format!("It has {} now.", text::format_plural(town.member_indices.len(), "resident")),
            ),
            None => widgets::show_hint(ui, "A town holds groups, and is listed and printed as one."),
        }
        Ok(Action::NO_OP)
    }

    fn handle_submit(&mut self, _: usize, _: Action) -> Action {
        self.build_action().into()
    }
}
