//! The NPC generator screen: generates one NPC, a template or a custom batch, for review before adding to the roster.

mod batch;
mod custom_batch;
mod npc_card;
mod single_npc;
mod template_editor;

use std::collections::BTreeMap;
use std::time::Duration;

use egui::{Button, Ui, vec2};

use self::batch::{Batch, BatchPreview, BatchSpec};
use self::custom_batch::CustomBatchSpec;
use self::single_npc::SingleNpc;
use crate::app::Route;
use crate::app::action::{Action, ViewContext};
use crate::app::background::{JobHandle, Memo, Snapshot};
use crate::app::file_action::FileAction;
use crate::app::widgets::{self, NumberField, show_labelled};
use crate::base::{Result, TemplateName, limits, text};
use crate::character::Character;
use crate::export::Scope;
use crate::print::LayoutKind;
use crate::roster::{Edit, GroupId, NpcQuery, Roster, TemplateRequest};
use crate::rules::{Rules, Template};

/// The exclusive upper bound of a random seed, so that seeds are short enough to write down.
const SEED_LIMIT: u64 = 1_000_000_000;
const NAME_WIDTH: f32 = 150.0;

/// The selected template, including the GM's edits.
struct SelectedTemplate {
    name: TemplateName,
    template: Template,
    /// The template as defined in the rules, used to distinguish a local edit from a rules change.
    original: Template,
    is_editing: bool,
    /// The name to save the template under.
    new_name: String,
}

#[derive(Default)]
pub struct GeneratorScreen {
    single_npc: SingleNpc,
    /// Whether the screen shows the selected template or custom batch, instead of `single_npc`.
    is_batch_mode: bool,
    /// The selected template, or `None` for a custom batch.
    selection: Option<SelectedTemplate>,
    /// Previously selected templates, so that switching templates preserves their edits.
    previous_selections: BTreeMap<TemplateName, SelectedTemplate>,
    custom_spec: CustomBatchSpec,
    town: String,
    seed: Option<i64>,
    preview: Memo<(Snapshot, BatchSpec), Result<BatchPreview>>,
    batch: Option<Batch>,
    /// Batches generated from other templates (or the custom batch, under `None`), so that switching preserves them.
    other_batches: BTreeMap<Option<TemplateName>, Batch>,
    job: Option<JobHandle<Vec<Character>>>,
}

fn show_seed_field(ui: &mut Ui, seed: &mut Option<i64>) {
    show_labelled(ui, "Seed", |ui| {
        NumberField::new("Seed", 0..=i64::MAX).with_placeholder("Any").show_optional(ui, seed)
    });
}

/// Returns the description of the NPC that the search `query` asks for, or `None` if it names no trade, role or class.
pub fn format_npc_label(roster: &Roster, query: &str) -> Option<String> {
    NpcQuery::parse(roster.rules(), query).ok().filter(NpcQuery::has_occupation).map(|query| query.format_label())
}

/// Returns the group that all `characters` are in, or else the town.
fn find_shared_group(characters: &[Character]) -> Option<GroupId> {
    let find_shared = |get_id: fn(&Character) -> Option<GroupId>| {
        let first_id = get_id(characters.first()?);
        first_id.filter(|_| characters.iter().all(|character| get_id(character) == first_id))
    };
    find_shared(|character| GroupId::from_name(&character.group))
        .or_else(|| find_shared(|character| GroupId::from_town_name(&character.town)))
}

/// Shows a wrapping row of compact buttons.
fn show_chip_row(ui: &mut Ui, body: impl FnOnce(&mut Ui)) {
    ui.horizontal_wrapped(|ui| {
        ui.spacing_mut().item_spacing = vec2(4.0, 4.0);
        ui.spacing_mut().button_padding.x =
            if ui.available_width() < widgets::COMPACT_LAYOUT_WIDTH { 5.0 } else { 8.0 };
        body(ui);
    });
}

/// Shows a template chip. Returns whether it was newly selected.
fn show_template_chip(ui: &mut Ui, label: &str, description: &str, is_selected: bool) -> bool {
    let chip = ui.add(Button::new(label).selected(is_selected));
    if is_selected {
        widgets::mark_selected(&chip);
    }
    if !description.is_empty() {
        widgets::show_tooltip(&chip, |ui| drop(ui.label(description)));
    }
    chip.clicked() && !is_selected
}

impl SelectedTemplate {
    fn new(name: &TemplateName, template: &Template) -> Self {
        let (template, original_template) = (template.clone(), template.clone());
        Self {
            name: name.clone(),
            template,
            original: original_template,
            is_editing: false,
            new_name: name.to_string(),
        }
    }

    /// Returns the template's new name, and `rules` with the template saved under that name.
    fn insert_into_rules(&self, rules: &Rules) -> Result<(TemplateName, Rules)> {
        let parsed_name: TemplateName = self.new_name.parse()?;
        let name = rules.find_template(&parsed_name).map_or(parsed_name, |(name, _)| name.clone());
        ensure!(
            name == self.name || !rules.templates.contains_key(&name),
            "A template named “{name}” already exists. Choose another name."
        );
        let mut rulebook = (**rules).clone();
        rulebook.templates.insert(name.clone(), self.template.clone());
        Ok((name, Rules::from_rulebook(rulebook)?))
    }

    fn show_save_controls(&mut self, ui: &mut Ui, cx: &mut ViewContext<'_>) {
        widgets::show_text_input(ui, "Name of the template", "", NAME_WIDTH, &mut self.new_name);
        let is_changed = self.template != self.original || self.new_name.trim() != &*self.name;
        if ui.add_enabled(is_changed, Button::new("Save to the house rules")).clicked() {
            match self.insert_into_rules(cx.roster.rules()) {
                Ok((name, rules)) => {
                    let toast = Action::toast(format!("Saved “{name}” to the house rules."));
                    cx.send(Action::Sequence(vec![Action::edit("Save a template", Edit::SetRules(rules)), toast]));
                    self.name = name;
                }
                Err(error) => cx.send(error),
            }
        }
    }
}

impl GeneratorScreen {
    pub fn has_batch(&self) -> bool {
        self.batch.as_ref().is_some_and(|batch| !batch.npcs.is_empty())
    }

    /// Shows one NPC for the description `input`.
    pub fn show_description(&mut self, input: String) {
        (self.single_npc, self.is_batch_mode) = (SingleNpc::from_input(input), false);
    }

    fn is_editing(&self) -> bool {
        self.selection.as_ref().is_some_and(|selection| selection.is_editing)
    }

    fn build_spec(&self, seed: u64) -> BatchSpec {
        match &self.selection {
            None => {
                BatchSpec::Custom { request: self.custom_spec.to_request(seed), count: self.custom_spec.count as usize }
            }
            Some(SelectedTemplate { name, template, .. }) => BatchSpec::Template(TemplateRequest {
                templates: vec![(name.clone(), template.clone())],
                name_prefix: self.town.clone(),
                seed,
            }),
        }
    }

    /// Applies a rules change to the selected template, unless the GM has edited it here.
    fn sync_with_rules(&mut self, rules: &Rules) {
        let Some(selection) = &mut self.selection else { return };
        if let Some(template) = rules.templates.get(&selection.name).filter(|template| **template != selection.original)
        {
            if selection.template == selection.original {
                selection.template = template.clone();
            }
            selection.original = template.clone();
        }
    }

    fn select_template(&mut self, selection: Option<SelectedTemplate>) {
        let [previous_name, new_name] =
            [&self.selection, &selection].map(|selection| selection.as_ref().map(|selection| selection.name.clone()));
        if let Some(batch) = self.batch.take().filter(|batch| !batch.npcs.is_empty()) {
            self.other_batches.insert(previous_name, batch);
        }
        let is_current =
            |batch: &Batch| selection.as_ref().is_none_or(|selection| batch.matches_template(&selection.template));
        self.batch = self.other_batches.remove(&new_name).filter(is_current);
        self.job = None;
        if let Some(previous_selection) = std::mem::replace(&mut self.selection, selection) {
            self.previous_selections.insert(previous_selection.name.clone(), previous_selection);
        }
    }

    /// Switches to batch mode for `template`, or for a custom batch if it is `None`.
    fn enter_batch_mode(&mut self, template: Option<(&TemplateName, &Template)>) {
        (self.single_npc, self.is_batch_mode) = (SingleNpc::default(), true);
        if self.selection.as_ref().map(|selection| &selection.name) != template.map(|(name, _)| name) {
            let selection = template.map(|(name, template)| {
                self.previous_selections.remove(name).unwrap_or_else(|| SelectedTemplate::new(name, template))
            });
            self.select_template(selection);
        }
    }

    /// Shows the template chips. Returns whether a template was clicked.
    fn show_templates(&mut self, ui: &mut Ui, rules: &Rules) -> bool {
        let mut is_clicked = false;
        let show_chips = |ui: &mut Ui| {
            for (name, template) in &rules.templates {
                let label = text::capitalise_first(&text::truncate_for_message(name));
                let is_selected =
                    self.is_batch_mode && self.selection.as_ref().is_some_and(|selection| selection.name == *name);
                if show_template_chip(ui, &label, &template.description, is_selected) {
                    self.enter_batch_mode(Some((name, template)));
                    is_clicked = true;
                }
            }
            let description = "Any number of NPCs, of the classes and levels that you set.";
            if show_template_chip(ui, "Custom", description, self.is_batch_mode && self.selection.is_none()) {
                self.enter_batch_mode(None);
            }
        };
        widgets::show_focus_group(ui, "Templates", |ui| show_chip_row(ui, show_chips));
        is_clicked
    }

    fn show_fields(&mut self, ui: &mut Ui, cx: &mut ViewContext<'_>) {
        let Some(selection) = &mut self.selection else { return self.custom_spec.ui(ui, cx.roster, &mut self.seed) };
        ui.horizontal(|ui| {
            let town_field = show_labelled(ui, "Town", |ui| {
                widgets::show_text_input(ui, "Town", "Optional", NAME_WIDTH, &mut self.town)
            });
            if let Some(batch) = self.batch.as_mut().filter(|_| town_field.changed()) {
                batch.name_groups(&self.town, cx.roster);
            }
            show_seed_field(ui, &mut self.seed);
            show_labelled(ui, "Template", |ui| {
                ui.horizontal(|ui| {
                    if ui.add(Button::new("Edit").selected(selection.is_editing)).clicked() {
                        selection.is_editing = !selection.is_editing;
                    }
                    if selection.is_editing {
                        selection.show_save_controls(ui, cx);
                    } else {
                        ui.add(
                            egui::Label::new(egui::RichText::new(&selection.template.description).weak()).truncate(),
                        );
                    }
                });
            });
        });
    }

    fn generate_batch(&mut self, ui: &Ui, cx: &mut ViewContext<'_>) {
        let seed = self.seed.map_or_else(|| cx.rng.next_u64() % SEED_LIMIT, |seed| seed as u64);
        let batch = Batch::new(self.build_spec(seed));
        self.job = Some(JobHandle::spawn(ui.ctx(), batch.create_roll_job(cx.roster)));
        self.batch = Some(batch);
        if let Some(selection) = &mut self.selection {
            selection.is_editing = false;
        }
    }

    fn reroll_discarded(&mut self, ui: &Ui, cx: &mut ViewContext<'_>) {
        let custom_spec =
            self.selection.is_none().then(|| self.build_spec(self.batch.as_ref().map_or(0, |batch| batch.spec.seed())));
        let Some(batch) = &mut self.batch else { return };
        // A custom batch's settings may have changed for the replacements. A template's NPCs retain their roles.
        if let (Some(custom_spec), BatchSpec::Custom { .. }) = (custom_spec, &batch.spec) {
            batch.spec = custom_spec;
        }
        self.job = Some(JobHandle::spawn(ui.ctx(), batch.create_roll_job(cx.roster)));
    }

    fn add_to_roster(&mut self, cx: &mut ViewContext<'_>, should_print: bool) {
        if let Some(batch) = &mut self.batch {
            batch.name_groups(&self.town, cx.roster);
        }
        let retained_characters: Vec<Character> = self.batch.iter().flat_map(Batch::iter_retained).cloned().collect();
        if let Err(error) = limits::check_character_count(cx.roster.characters().len() + retained_characters.len()) {
            return cx.send(error);
        }
        self.batch = None;
        let retained_characters = cx.roster.assign_unique_ids(retained_characters);
        let ids: Vec<_> = retained_characters.iter().map(|character| character.id).collect();
        let next_action = if should_print {
            FileAction::Print { scope: Scope::with_name("the new NPCs", ids.clone()), layout: LayoutKind::Cards }.into()
        } else {
            Action::Navigate(find_shared_group(&retained_characters).map_or(Route::Roster, Route::Group))
        };
        cx.send(Action::Sequence(vec![
            Action::edit("Generate NPCs", Edit::Insert(retained_characters)),
            Action::Select(ids.into_iter().collect()),
            next_action,
        ]));
    }

    /// Shows a progress bar and a Cancel button during generation.
    fn show_progress(&mut self, ui: &mut Ui, (completed_count, total_count): (usize, usize)) {
        let bar = egui::ProgressBar::new(completed_count as f32 / total_count.max(1) as f32)
            .desired_width(260.0)
            .desired_height(8.0);
        ui.add(bar).accessible_name("Progress");
        ui.ctx().request_repaint_after(Duration::from_millis(50));
        if ui.button("Cancel").clicked() {
            self.job = None;
        }
    }

    fn show_buttons(
        &mut self,
        ui: &mut Ui,
        cx: &mut ViewContext<'_>,
        preview: &Result<BatchPreview>,
        is_submit_key_pressed: bool,
    ) {
        let is_valid = preview.is_ok();
        let batch = self.batch.as_ref().filter(|batch| !batch.npcs.is_empty() && !self.is_editing());
        let Some((retained_count, total_count, seed)) =
            batch.map(|batch| (batch.iter_retained().count(), batch.npcs.len(), batch.spec.seed()))
        else {
            if widgets::show_primary_button(ui, "Generate", is_valid).clicked() || is_submit_key_pressed && is_valid {
                self.generate_batch(ui, cx);
            }
            if let (Ok(preview), Some(_)) = (preview, &self.selection) {
                widgets::show_hint(ui, text::format_plural(preview.npc_count, "NPC"));
            }
            return;
        };
        if ui.add_enabled(is_valid, Button::new("Regenerate")).clicked() {
            self.generate_batch(ui, cx);
        }
        let should_add = ui
            .add_enabled(
                retained_count > 0,
                Button::new(format!("Add {} to the roster", text::format_count(retained_count))),
            )
            .clicked();
        let should_print = widgets::show_primary_button(ui, "Add and print cards", retained_count > 0).clicked()
            || is_submit_key_pressed && retained_count > 0;
        if should_add || should_print {
            self.add_to_roster(cx, should_print);
        }
        // Added after the other buttons, so that none of them moves when it appears.
        if retained_count < total_count && ui.add_enabled(is_valid, Button::new("Reroll unselected")).clicked() {
            self.reroll_discarded(ui, cx);
        }
        widgets::show_hint(ui, format!("Seed\u{a0}{seed}"));
    }

    /// Stores the generated NPCs if the job has finished.
    fn poll_job(&mut self, cx: &mut ViewContext<'_>) {
        let Some(result) = self.job.as_ref().and_then(|job| job.poll_result(Duration::from_millis(3))) else { return };
        self.job = None;
        match (result, &mut self.batch) {
            (Ok(new_npcs), Some(batch)) => batch.apply_results(new_npcs),
            (Ok(_), None) => {}
            (Err(error), _) => cx.send(error),
        }
    }

    pub fn ui(&mut self, ui: &mut Ui, cx: &mut ViewContext<'_>) {
        self.poll_job(cx);
        let is_submit_key_pressed = widgets::take_submit_key(ui);
        ui.horizontal(|ui| {
            widgets::show_title(ui, "Generate NPCs");
            ui.add_space(12.0);
            widgets::focus_first_if(ui, !self.is_batch_mode && self.single_npc.is_blank());
            self.is_batch_mode &= !self.single_npc.show_field(ui);
        });
        // Discard any validation error deferred by a previous screen.
        let _stale_error = widgets::take_field_error(ui.ctx());
        let has_new_template = self.show_templates(ui, cx.roster.rules());
        if self.is_batch_mode {
            self.show_batch(ui, cx, has_new_template, is_submit_key_pressed);
        } else if self.single_npc.is_blank() {
            widgets::show_muted(ui, "Type a trade, a role or a class for one person, or pick a template for a group.");
        } else {
            ui.add_space(4.0);
            self.single_npc.ui(ui, cx, is_submit_key_pressed);
        }
    }

    fn show_batch(
        &mut self,
        ui: &mut Ui,
        cx: &mut ViewContext<'_>,
        has_new_template: bool,
        is_submit_key_pressed: bool,
    ) {
        let roster = cx.roster;
        self.sync_with_rules(roster.rules());
        widgets::show_card(ui, |ui| self.show_fields(ui, cx));
        let spec = self.build_spec(0);
        let preview = self.preview.get((Snapshot::new(roster), spec.clone()), || spec.build_preview(roster)).clone();
        let preview = widgets::take_field_error(ui.ctx()).and(preview);
        if has_new_template && preview.is_ok() {
            match &mut self.batch {
                Some(existing_batch) => existing_batch.name_groups(&self.town, roster),
                None => self.generate_batch(ui, cx),
            }
        }
        ui.horizontal_wrapped(|ui| match &self.job {
            Some(job) => self.show_progress(ui, job.progress.step_counts()),
            None => self.show_buttons(ui, cx, &preview, is_submit_key_pressed),
        });
        match &preview {
            Ok(preview) => preview.warnings.iter().take(2).for_each(|warning| widgets::show_warning(ui, warning)),
            Err(error) => widgets::show_error(ui, error),
        }

        match (&mut self.selection, &mut self.batch) {
            (Some(selection), _) if selection.is_editing => widgets::show_card(ui, |ui| {
                widgets::show_scroll_area(ui, "template", |ui| {
                    template_editor::ui(ui, roster, &selection.name, &mut selection.template);
                });
            }),
            (_, Some(batch)) if !batch.npcs.is_empty() => widgets::show_card(ui, |ui| batch.ui(ui, cx)),
            _ => widgets::show_hint(ui, "You see the NPCs first, and can reroll any that you do not like."),
        }
    }
}
