//! The House rules screen: rule toggles and the rules editor.

mod additions;
mod editor;
mod labels;
mod schema;
mod tabs;

use egui::{Button, Ui};
use serde_json::Value;

use self::editor::RuleEditor;
use self::labels::{format_difference, format_key_label, format_path};
use self::schema::{NameIndex, Schema, SchemaProperty};
use self::tabs::RulesTab;
use crate::app::action::{Action, ViewContext};
use crate::app::character::adventuring::AdventuringForm;
use crate::app::components;
use crate::app::widgets::{self, show_labelled, show_section};
use crate::base::{Error, text};
use crate::roster::Edit;
use crate::rules::{Collection, Rules};

const MAX_LISTED_DIFFERENCES: usize = 200;

#[derive(Default)]
pub struct HouseRulesScreen {
    tab: RulesTab,
    /// The index of the selected section under `tab`.
    section_index: usize,
    selected_item: Option<String>,
    new_name: String,
    /// The rules that `rulebook` was loaded from, and their differences from the built-in rules.
    source: Option<(Rules, Vec<String>)>,
    /// The rulebook JSON being edited, which may currently be invalid.
    rulebook: Value,
    error: Option<Error>,
}

/// Formats `error` with its key path as a breadcrumb: `Knowledge › Thresholds: …`.
fn format_error_with_path(error: &Error) -> String {
    let Some(key_path) = error.key_path() else { return error.to_string() };
    format!("{}: {}", format_path(key_path.split('.')), error.message())
}

impl HouseRulesScreen {
    pub fn has_unapplied_changes(&self) -> bool {
        self.error.is_some()
    }

    fn set_source(&mut self, rules: &Rules) {
        let differences = Rules::built_in().diff(rules).into_iter().map(format_difference).collect();
        (self.source, self.error) = (Some((rules.clone(), differences)), None);
    }

    fn show_overview(&self, ui: &mut Ui, cx: &mut ViewContext<'_>) {
        let mut toggles = cx.roster.toggles().clone();
        if show_section(
            ui,
            "Rules in use",
            "A disabled rule set is hidden from screens and sheets. Its past entries stay.",
            |ui| components::show_rule_toggles(ui, &mut toggles),
        ) {
            let is_enabling_adventuring = toggles.adventuring && !cx.roster.toggles().adventuring;
            if is_enabling_adventuring && !cx.roster.characters().is_empty() {
                cx.open_form(AdventuringForm::default());
            } else {
                cx.send(Action::edit("Toggle a rule set", Edit::SetToggles(toggles)));
            }
        }
        show_section(
            ui,
            "Differences from the built-in rules",
            "They are saved with this file, and never alter points already earned.",
            |ui| {
                let differences = self.source.as_ref().map_or(&[][..], |(_, differences)| differences);
                for difference in differences.iter().take(MAX_LISTED_DIFFERENCES) {
                    ui.label(difference);
                }
                if differences.is_empty() {
                    widgets::show_muted(ui, "None yet. Add your own above, or select a tab to change a rule.");
                }
                ui.horizontal_wrapped(|ui| {
                    cx.show_command_buttons(ui, &[crate::app::Command::ImportRulesTable]);
                    if ui.button("Load from a file…").clicked() {
                        cx.send(Action::LoadRules);
                    }
                    ui.add_enabled_ui(!differences.is_empty(), |ui| {
                        if ui.button("Save as a file…").clicked() {
                            cx.send(Action::SaveRules);
                        }
                        if ui.button("Reset to the built-in rules").clicked() {
                            cx.send(Action::edit("Reset the rules", Edit::SetRules(Rules::built_in())));
                        }
                    });
                });
            },
        );
    }

    /// Shows controls that select, add or remove an item of `collection`. Returns whether the rulebook changed.
    fn show_collection_controls(
        &mut self,
        ui: &mut Ui,
        collection: Collection,
        schema: Schema,
        names: &NameIndex,
    ) -> bool {
        let (section_key, noun) = (collection.key(), collection.noun());
        let Some(items) = self.rulebook[section_key].as_object() else { return false };

        self.selected_item =
            self.selected_item.take().filter(|item| items.contains_key(item)).or_else(|| items.keys().next().cloned());
        // An item with only string and array fields starts empty. Other items have too many numeric fields, and start
        // as a copy.
        let default_value = schema.create_initial_value(names);
        let should_start_empty =
            default_value.as_object().into_iter().flatten().all(|(_, entry)| entry == "" || entry.is_array());
        let prototype = self.selected_item.as_ref().and_then(|item| items.get(item)).filter(|_| !should_start_empty);
        let (mut new_item, mut is_removed) = (None, false);
        ui.horizontal(|ui| {
            show_labelled(ui, &text::capitalise_first(noun), |ui| {
                let label = format!("The {noun} to change");
                widgets::show_optional_combo_box(ui, &label, None, &mut self.selected_item, items.keys().cloned())
            });
            is_removed = show_labelled(ui, " ", |ui| ui.add_enabled(items.len() > 1, Button::new("Remove"))).clicked();
            show_labelled(ui, &format!("A new {noun}"), |ui| {
                widgets::show_text_input(ui, &format!("Name of a new {noun}"), "Name", 130.0, &mut self.new_name)
            });
            let key = text::normalise_name(&self.new_name);
            let is_name_available =
                !key.is_empty() && items.keys().all(|existing_name| text::normalise_name(existing_name) != key);
            let add_button = Button::new(if prototype.is_some() { "Add as a copy" } else { "Add" });
            if show_labelled(ui, " ", |ui| ui.add_enabled(is_name_available, add_button)).clicked() {
                let (name, are_keys_lowercase) =
                    (self.new_name.trim(), items.keys().all(|entry| *entry == entry.to_lowercase()));
                let name = if are_keys_lowercase { name.to_lowercase() } else { name.to_owned() };
                new_item = Some((name, prototype.cloned().unwrap_or(default_value)));
            }
        });
        if let Some((name, value)) = new_item {
            self.rulebook[section_key][&name] = value;
            if let Some(items) = self.rulebook[section_key].as_object_mut() {
                items.sort_keys();
            }
            self.selected_item = Some(name);
            self.new_name.clear();
            return true;
        }
        if is_removed {
            self.remove_item(collection);
        }
        is_removed
    }

    /// Removes the selected item, and all references to it in lists.
    fn remove_item(&mut self, collection: Collection) {
        let Some((name, items)) = self.selected_item.take().zip(self.rulebook[collection.key()].as_object_mut()) else {
            return;
        };
        items.shift_remove(&name);
        for section in Schema::list_root_properties() {
            if let Some(value) = self.rulebook.get_mut(section.key) {
                section.schema.remove_references(value, collection, &name);
            }
        }
    }

    fn show_section(&mut self, ui: &mut Ui, section: SchemaProperty) -> bool {
        let names = NameIndex::from_rulebook(&self.rulebook);
        if self.rulebook.get(section.key).is_none() {
            self.rulebook[section.key] = section.schema.create_initial_value(&names);
        }
        let has_changed = section
            .resolve_collection()
            .is_some_and(|(collection, item)| self.show_collection_controls(ui, collection, item, &names));
        let honour_per_row = self.rulebook["tables"]["honour_per_row"].as_i64().unwrap_or(1);
        let section_value = &mut self.rulebook[section.key];
        let (value, schema) = match section.resolve_collection() {
            Some((_, item)) => (self.selected_item.as_ref().and_then(|name| section_value.get_mut(name)), item),
            None => (Some(section_value), section.schema),
        };
        let Some(value) = value else { return has_changed };
        let editor = RuleEditor { names: &names, honour_per_row, key: section.key };
        let response = ui.push_id((section.key, &self.selected_item), |ui| {
            widgets::show_card(ui, |ui| editor.edit_value(ui, &format_key_label("", section.key), value, schema))
        });
        has_changed || response.inner
    }

    /// Shows the title, the buttons that add an entry, and the tabs. Returns the selected section, if the tab has any.
    fn show_header(&mut self, ui: &mut Ui, cx: &mut ViewContext<'_>) -> Option<SchemaProperty> {
        ui.horizontal(|ui| {
            widgets::show_title(ui, "House rules");
            ui.add_space(8.0);
            // An addition reloads the rulebook, which would discard unapplied changes.
            additions::show_buttons(ui, cx, !self.has_unapplied_changes());
        });
        if widgets::show_tabs(ui, &mut self.tab, &RulesTab::LABELLED) {
            self.section_index = 0;
        }
        let sections = self.tab.list_sections();
        if !sections.is_empty() {
            let options: Vec<(usize, &str)> = sections.iter().map(|(_, title)| title.as_str()).enumerate().collect();
            ui.scope(|ui| {
                ui.spacing_mut().button_padding.x = 8.0;
                widgets::show_segmented_control(ui, &mut self.section_index, &options);
            });
        }
        sections.get(self.section_index).map(|(section, _)| *section)
    }

    pub fn ui(&mut self, ui: &mut Ui, cx: &mut ViewContext<'_>) {
        let rules = cx.roster.rules();
        if self.source.as_ref().is_none_or(|(source, _)| source != rules) {
            self.set_source(rules);
            self.rulebook = rules.to_json();
        }
        let section = self.show_header(ui, cx);
        widgets::show_split_row(
            ui,
            |ui| {
                if self.error.is_some() && ui.button("Discard unapplied changes").clicked() {
                    self.source = None;
                }
            },
            |ui| match &self.error {
                Some(error) => {
                    widgets::show_error(
                        ui,
                        format!("No change applies until this is fixed. {}", format_error_with_path(error)),
                    );
                }
                None => widgets::show_hint(ui, "A change applies when you press Enter or move on, and can be undone."),
            },
        );
        let has_changed = widgets::show_scroll_area(ui, ("part", self.tab, self.section_index), |ui| {
            if let Some(section) = section {
                self.show_section(ui, section)
            } else {
                self.show_overview(ui, cx);
                false
            }
        });
        match has_changed.then(|| Rules::from_json(&self.rulebook)) {
            Some(Ok(rules)) => {
                self.set_source(&rules);
                cx.send_text_edit(ui, "Change a rule", Edit::SetRules(rules));
            }
            Some(Err(error)) => self.error = Some(error),
            None => {}
        }
    }
}
