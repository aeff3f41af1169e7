//! A form that assigns characters to a group, or renames a group.

use std::collections::BTreeSet;

use egui::Ui;

use crate::app::action::{Action, ViewContext};
use crate::app::form::Form;
use crate::app::{Route, widgets};
use crate::base::{Result, text};
use crate::character::CharacterId;
use crate::roster::{Edit, Group, GroupId, Roster};

const MAX_SUGGESTIONS: usize = 24;

pub struct GroupForm {
    ids: BTreeSet<CharacterId>,
    name: String,
    is_renaming: bool,
    /// Whether the group that is renamed has a treasury that is not empty.
    has_treasury: bool,
    other_groups: Vec<Group>,
}

impl GroupForm {
    /// Returns a form that moves the characters in `ids` to a group.
    pub fn new(roster: &Roster, ids: BTreeSet<CharacterId>) -> Self {
        Self { ids, name: String::new(), is_renaming: false, has_treasury: false, other_groups: roster.list_groups() }
    }

    /// Returns a form that renames `group` by moving all of its members.
    pub fn for_rename(roster: &Roster, group: &Group) -> Self {
        let mut other_groups = roster.list_groups();
        other_groups.retain(|other_group| other_group.id != group.id);
        Self {
            ids: group.collect_ids(roster),
            name: group.name.clone(),
            is_renaming: true,
            has_treasury: !roster.compute_treasury(group.id).is_empty(),
            other_groups,
        }
    }
}

impl Form for GroupForm {
    fn title(&self) -> String {
        if self.is_renaming {
            "Rename the group".to_owned()
        } else {
            format!("Group {}", text::format_plural(self.ids.len(), "character"))
        }
    }

    fn button_labels(&self) -> Vec<&'static str> {
        vec![match (GroupId::from_name(&self.name), self.is_renaming) {
            (None, _) => "Leave in no group",
            (Some(_), true) => "Rename",
            (Some(_), false) => "Put in the group",
        }]
    }

    fn ui(&mut self, ui: &mut Ui, cx: &mut ViewContext<'_>) -> Result<Action> {
        widgets::show_labelled(ui, "Name", |ui| {
            widgets::show_text_input(ui, "Name of the group", "Town watch", f32::INFINITY, &mut self.name)
        });
        if !self.is_renaming {
            ui.horizontal_wrapped(|ui| {
                for group in self.other_groups.iter().take(MAX_SUGGESTIONS) {
                    if ui.button(text::truncate_for_message(&group.name)).clicked() {
                        self.name.clone_from(&group.name);
                    }
                }
            });
        }
        let id = GroupId::from_name(&self.name);
        let target_group = self.other_groups.iter().find(|other| Some(other.id) == id);
        match target_group {
            Some(other) => widgets::show_hint(
                ui,
                format!("They join the {} already in it.", text::format_plural(other.member_indices.len(), "member")),
            ),
            None => widgets::show_hint(ui, "A character is in one group at most. Tags stay as they are."),
        }
        if self.has_treasury {
            widgets::show_hint(
                ui,
                if id.is_some() { "The treasury goes with them." } else { "The treasury passes to the party." },
            );
        }
        let edit = Edit::set_group(&self.ids, target_group.map_or(&self.name, |other| &other.name))?;
        // A group's town is that of its members, so newcomers take it too.
        let edit = match target_group {
            Some(other) => Edit::Batch(vec![edit, Edit::set_town(&self.ids, cx.roster.get_town_name(other))?]),
            None => edit,
        };
        let label = if self.is_renaming { "Rename a group" } else { "Change a group" };
        Ok(Action::Sequence(vec![Action::edit(label, edit), Action::Navigate(id.map_or(Route::Roster, Route::Group))]))
    }
}
