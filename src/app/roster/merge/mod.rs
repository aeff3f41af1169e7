//! The merge form: previews the changes from other files, and prompts only for conflicts.

mod additions;
mod differences;
mod source;

use std::sync::Arc;

use egui::Ui;

use self::additions::{Addition, list_additions, show_additions};
use self::differences::{show_differences, show_small_label};
pub use self::source::MergeSource;
use crate::app::action::{Action, ViewContext};
use crate::app::form::Form;
use crate::app::{Route, widgets};
use crate::base::{Error, Result, Xp, text};
use crate::roster::{
    CharacterChoice, CharacterMerge, Difference, Merge, MergeChoices, MergeStatus, Resolution, Roster,
};

const PAGE_SIZE: usize = 12;

/// The merge under the current choices, arranged for display.
struct MergePreview {
    merge: Merge,
    /// The source and character index of each updated character, with those that have conflicts first.
    update_indexes: Vec<(usize, usize)>,
    additions: Vec<Addition>,
    conflict_count: usize,
    /// An error if the merge cannot be confirmed yet.
    validation: Result<()>,
}

fn count_conflicts(differences: &[Difference]) -> usize {
    differences.iter().filter(|difference| difference.kind.is_conflict()).count()
}

/// Returns `roster` under the rules of each source that the user has chosen to adopt.
fn adopt_rules(roster: &Roster, sources: &[MergeSource]) -> Result<Roster> {
    let mut adopted_sources = sources.iter().filter(|source| source.should_adopt_rules);
    adopted_sources
        .try_fold(roster.clone(), |roster, source| roster.apply(roster.build_adopt_rules_edit(&source.roster)?))
}

impl MergePreview {
    /// Rules are adopted first, because they determine how much XP the freeze forfeits in the merge.
    fn new(roster: &Roster, sources: &[MergeSource], choices: &MergeChoices) -> Self {
        let base_roster = adopt_rules(roster, sources);
        let source_rosters: Vec<Roster> = sources.iter().map(|source| source.roster.clone()).collect();
        let merge = base_roster.as_ref().unwrap_or(roster).merge(&source_rosters, choices);
        let (mut update_indexes, mut additions, mut conflict_count) = (Vec::new(), Vec::new(), 0);
        for (source_index, (source, source_merge)) in source_rosters.iter().zip(&merge.sources).enumerate() {
            additions.extend(list_additions(source, source_merge));
            conflict_count += count_conflicts(&source_merge.company);
            for (index, incoming) in source_merge.characters.iter().enumerate() {
                conflict_count += count_conflicts(&incoming.differences);
                update_indexes.extend((incoming.status == MergeStatus::Updated).then_some((source_index, index)));
            }
        }
        update_indexes.sort_by_key(|(source_index, index)| {
            count_conflicts(&merge.sources[*source_index].characters[*index].differences) == 0
        });
        let validation = base_roster.and(merge.result().map(|_| ()));
        Self { merge, update_indexes, additions, conflict_count, validation }
    }

    fn iter_updates(&self) -> impl Iterator<Item = (usize, &CharacterMerge)> {
        let indexes = self.update_indexes.iter();
        indexes.map(|(source_index, index)| (*source_index, &self.merge.sources[*source_index].characters[*index]))
    }
}

pub struct MergeForm {
    roster: Arc<Roster>,
    sources: Vec<MergeSource>,
    load_errors: Vec<Error>,
    choices: MergeChoices,
    preview: MergePreview,
    /// The index of the first updated character on the current page.
    page_start_index: usize,
}

fn show_update(ui: &mut Ui, update: &CharacterMerge, file_name: &str, new_choices: &mut MergeChoices) {
    ui.spacing_mut().item_spacing.y = 4.0;
    let name = text::truncate_for_message(&update.character.display_name());
    let get_label = |choice| match choice {
        CharacterChoice::Include => "Merge the copies",
        CharacterChoice::AddCopy => "Add as another character",
        CharacterChoice::Skip => "Skip",
    };
    let show_menu = |ui: &mut Ui| {
        let menu = ui.menu_button("Options", |ui| {
            for choice in [CharacterChoice::Include, CharacterChoice::AddCopy, CharacterChoice::Skip] {
                if ui.selectable_label(choice == update.choice, get_label(choice)).clicked() {
                    new_choices.characters.insert(update.character.id, choice);
                    ui.close();
                }
            }
        });
        menu.response.accessible_name(format!("Options for {name}"));
    };
    widgets::show_split_row(ui, show_menu, |ui| {
        ui.style_mut().wrap_mode = Some(egui::TextWrapMode::Truncate);
        widgets::show_heading(ui, &name);
        widgets::show_hint(ui, file_name);
    });
    if update.choice != CharacterChoice::Include {
        return widgets::show_hint(ui, format!("{}. Your copy stays as it is.", get_label(update.choice)));
    }
    if !update.effects.is_empty() {
        show_small_label(ui, &update.effects.join("\n"));
    }
    if update.xp_lost > Xp::ZERO {
        widgets::show_warning(ui, format!("{name} loses {} XP to the freeze in this merge.", update.xp_lost));
    }
    show_differences(ui, &update.differences, new_choices);
}

impl MergeForm {
    /// Computes the whole merge, so call it on a background thread.
    pub fn new(roster: Arc<Roster>, files: Vec<Result<MergeSource>>) -> Self {
        let (mut sources, mut load_errors) = (Vec::new(), Vec::new());
        for file in files {
            match file {
                Ok(source) => sources.push(source),
                Err(error) => load_errors.push(error),
            }
        }
        let choices = MergeChoices::default();
        let preview = MergePreview::new(&roster, &sources, &choices);
        Self { roster, sources, load_errors, choices, preview, page_start_index: 0 }
    }

    fn is_addition_only(&self) -> bool {
        self.preview.update_indexes.is_empty() && !self.preview.additions.is_empty()
    }

    fn show_conflict_shortcuts(&self, ui: &mut Ui, new_choices: &mut MergeChoices) {
        ui.horizontal(|ui| {
            widgets::show_muted(ui, format!("In all {} conflicts:", text::format_count(self.preview.conflict_count)));
            for (label, resolution) in [("Keep all mine", Resolution::Ours), ("Take all theirs", Resolution::Theirs)] {
                if !ui.button(label).clicked() {
                    continue;
                }
                for source in &self.preview.merge.sources {
                    let differences = source.characters.iter().flat_map(|incoming| &incoming.differences);
                    let conflicts =
                        differences.chain(&source.company).filter(|difference| difference.kind.is_conflict());
                    new_choices.resolutions.extend(conflicts.map(|difference| (difference.id, resolution)));
                }
                // Resolving one conflict can expose another.
                new_choices.preferred = Some(resolution);
            }
        });
    }

    fn show_pagination(&mut self, ui: &mut Ui) {
        let update_count = self.preview.update_indexes.len();
        let page_end_index = update_count.min(self.page_start_index + PAGE_SIZE);
        ui.horizontal(|ui| {
            if ui.add_enabled(self.page_start_index > 0, egui::Button::new("Previous")).clicked() {
                self.page_start_index -= PAGE_SIZE;
            }
            if ui.add_enabled(page_end_index < update_count, egui::Button::new("Next")).clicked() {
                self.page_start_index = page_end_index;
            }
            let total = text::format_count(update_count);
            widgets::show_muted(ui, format!("Characters {} to {page_end_index} of {total}", self.page_start_index + 1));
        });
    }

    fn show_preview(&self, ui: &mut Ui, new_choices: &mut MergeChoices) {
        for (source_index, update) in self.preview.iter_updates().skip(self.page_start_index).take(PAGE_SIZE) {
            let file_name = if self.sources.len() > 1 { self.sources[source_index].file_name.as_str() } else { "" };
            widgets::show_if_visible(ui, (source_index, update.character.id), |ui| {
                widgets::show_card(ui, |ui| show_update(ui, update, file_name, new_choices));
            });
        }
        if !self.preview.additions.is_empty() {
            widgets::show_card(ui, |ui| show_additions(ui, &self.preview.additions, new_choices));
        }
        let company_differences: Vec<Difference> =
            self.preview.merge.sources.iter().flat_map(|source| &source.company).cloned().collect();
        if !company_differences.is_empty() {
            widgets::show_card(ui, |ui| {
                ui.spacing_mut().item_spacing.y = 4.0;
                widgets::show_heading(ui, "The company");
                ui.push_id("company", |ui| show_differences(ui, &company_differences, new_choices));
            });
        }
    }

    /// Builds the actions that apply the merge, report it, and select any added characters.
    fn build_merge_action(&self) -> Result<Action> {
        let added_characters = &self.preview.merge.result()?.characters()[self.roster.characters().len()..];
        let included_updates =
            self.preview.iter_updates().filter(|(_, update)| update.choice == CharacterChoice::Include);
        let mut merged_names: Vec<String> =
            included_updates.map(|(_, update)| text::truncate_for_message(&update.character.display_name())).collect();
        merged_names.dedup();
        let mut actions = vec![Action::edit("Merge", self.preview.merge.to_edit()?)];
        let mut sentences = Vec::new();
        if !merged_names.is_empty() {
            sentences.push(format!("Merged {}.", text::format_list(merged_names)));
        }
        if !added_characters.is_empty() {
            sentences.push(format!("Added and selected {}.", text::format_plural(added_characters.len(), "character")));
            actions.push(Action::Select(added_characters.iter().map(|character| character.id).collect()));
            actions.push(Action::Navigate(Route::Roster));
        }
        sentences.push("One Undo reverts the merge.".to_owned());
        actions.push(Action::toast(sentences.join(" ")));
        Ok(Action::Sequence(actions))
    }
}

impl Form for MergeForm {
    fn title(&self) -> String {
        match self.sources.as_slice() {
            [source] => format!("From {}", text::truncate_for_message(&source.file_name)),
            sources => format!("From {}", text::format_plural(sources.len(), "file")),
        }
    }

    fn button_labels(&self) -> Vec<&'static str> {
        vec![if self.is_addition_only() { "Add to the roster" } else { "Merge into the roster" }]
    }

    fn width(&self) -> f32 {
        720.0
    }

    fn ui(&mut self, ui: &mut Ui, _: &mut ViewContext<'_>) -> Result<Action> {
        for error in &self.load_errors {
            widgets::show_error(ui, error);
        }
        let mut new_choices = MergeChoices::default();
        if self.preview.conflict_count > 1 {
            self.show_conflict_shortcuts(ui, &mut new_choices);
        }
        if self.preview.update_indexes.len() > PAGE_SIZE {
            self.show_pagination(ui);
        }
        self.show_preview(ui, &mut new_choices);
        let mut is_changed = new_choices != MergeChoices::default();
        for (index, source) in self.sources.iter_mut().enumerate() {
            is_changed |= ui.push_id(index, |ui| source.show_rules(ui)).inner;
        }
        if is_changed {
            self.choices.resolutions.extend(new_choices.resolutions);
            self.choices.characters.extend(new_choices.characters);
            self.choices.preferred = new_choices.preferred.or(self.choices.preferred);
            self.preview = MergePreview::new(&self.roster, &self.sources, &self.choices);
            ui.ctx().request_repaint();
        }
        self.preview.validation.clone()?;
        let adopts_rules = self.sources.iter().any(|source| source.should_adopt_rules);
        ensure!(self.preview.merge.has_changes() || adopts_rules, "Nothing would change.");
        Ok(Action::NO_OP)
    }

    fn handle_submit(&mut self, _: usize, _: Action) -> Action {
        self.build_merge_action().into()
    }
}
