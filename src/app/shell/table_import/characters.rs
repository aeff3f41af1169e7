//! Previews the characters that tables would import, and lets the user correct how they were parsed.

use std::collections::HashMap;
use std::sync::Arc;

use egui::Ui;

use super::panes::{self, MAX_LISTED_ITEMS, TableEditState};
use crate::app::action::{Action, ViewContext};
use crate::app::background::{AsyncMemo, Snapshot};
use crate::app::form::Form;
use crate::app::{Route, widgets};
use crate::base::{Error, Progress, Result, text};
use crate::character::{Character, CharacterView};
use crate::exchange::characters::{self, Column, HeaderMap, ImportResult, ImportedCharacter};
use crate::exchange::tables::{ColumnSchema, Table};
use crate::roster::{Edit, Roster};
use crate::rules::Rules;

pub type Tables = Vec<Table<Column>>;

/// How to handle a record whose name is already in the roster.
#[derive(Clone, Copy, PartialEq, Eq)]
enum DuplicatePolicy {
    Update,
    AddAsNew,
    Skip,
}

const POLICY_OPTIONS: [(DuplicatePolicy, &str); 3] =
    [(DuplicatePolicy::Update, "Update"), (DuplicatePolicy::AddAsNew, "Add as new"), (DuplicatePolicy::Skip, "Skip")];

/// One table's current import result, with its display text precomputed.
struct Preview {
    import_result: ImportResult,
    rolled_values: Vec<String>,
    warnings: Vec<String>,
    /// A summary line for each character who is not in the roster yet.
    new_characters: Vec<String>,
}

/// The current preview of every table. An excluded table is `None`.
struct Previews {
    tables: Vec<Option<Result<Preview>>>,
    duplicates: Vec<String>,
}

type PreviewKey = (Vec<(Snapshot<Table<Column>>, bool)>, Snapshot, u64);

fn format_summary(view: &CharacterView<'_>) -> String {
    text::join_with_dots([
        text::truncate_for_message(&view.character.display_name()),
        view.character.format_class_and_level(),
        if view.is_levelled() { format!("{} XP", view.state.xp) } else { String::new() },
        format!("{} of {} hp", view.current_hit_points(), view.state.hit_points),
        format!("AC {}", view.armour_class()),
    ])
}

fn build_preview(table: &Table<Column>, roster: &Roster, seed: u64) -> Result<Preview> {
    let import_result = characters::import_table(table, roster, seed)?;
    let new_characters = import_result.characters.iter().filter(|incoming| incoming.update.is_none());
    let new_characters = new_characters.map(|incoming| format_summary(&roster.view(&incoming.character))).collect();
    Ok(Preview {
        rolled_values: import_result.describe_rolls(),
        warnings: import_result.format_warnings(table),
        new_characters,
        import_result,
    })
}

fn build_previews((tables, roster, seed): PreviewKey, progress: &Progress) -> Result<Arc<Previews>> {
    let mut results = Vec::new();
    for ((table, is_included), table_index) in tables.iter().zip(0..) {
        progress.advance(0)?;
        results.push(is_included.then(|| build_preview(&table.0, &roster.0, seed.wrapping_add(table_index))));
    }
    let duplicates =
        characters::describe_duplicate_names(results.iter().flatten().flatten().map(|preview| &preview.import_result));
    Ok(Arc::new(Previews { duplicates: duplicates.into_iter().collect(), tables: results }))
}

pub struct CharactersForm {
    edit_states: Vec<TableEditState<Column>>,
    read_errors: Vec<Error>,
    selected_index: usize,
    header_map: HeaderMap,
    column_options: Vec<Column>,
    seed: u64,
    preview_job: AsyncMemo<PreviewKey, Arc<Previews>>,
    /// The last completed previews, displayed while the next are computed.
    previews: Option<Arc<Previews>>,
    roster: Arc<Roster>,
    /// The user's explicit choices, keyed by table index and record index.
    policies: HashMap<(usize, usize), DuplicatePolicy>,
    should_skip_invalid: bool,
}

impl CharactersForm {
    /// Returns an error if none of `files` could be read.
    pub fn new(files: Vec<Result<Tables>>, rules: &Rules, seed: u64) -> Result<Self> {
        let (mut edit_states, mut read_errors) = (Vec::new(), Vec::new());
        for file in files {
            match file {
                Ok(tables) => edit_states.extend(tables.into_iter().map(TableEditState::new)),
                Err(error) => read_errors.push(error),
            }
        }
        ensure!(!edit_states.is_empty(), "{}", text::join(&read_errors, "\n\n"));
        let header_map = HeaderMap::new(rules);
        Ok(Self {
            edit_states,
            read_errors,
            selected_index: 0,
            column_options: header_map.columns(),
            header_map,
            seed,
            preview_job: AsyncMemo::default(),
            previews: None,
            roster: Arc::default(),
            policies: HashMap::new(),
            should_skip_invalid: false,
        })
    }

    /// Returns the policy for `incoming`. A character with an existing name is added as new only if the user chooses
    /// that.
    fn get_policy(&self, table_index: usize, incoming: &ImportedCharacter) -> DuplicatePolicy {
        let explicit_policy = self.policies.get(&(table_index, incoming.record_index)).copied();
        match (&incoming.update, explicit_policy) {
            (None, _) => DuplicatePolicy::AddAsNew,
            (Some(Err(_)), None | Some(DuplicatePolicy::Update)) => DuplicatePolicy::Skip,
            (Some(_), explicit_policy) => explicit_policy.unwrap_or(DuplicatePolicy::Update),
        }
    }

    /// Returns the characters that would be added, and those that would be updated.
    fn collect_changes(&self) -> [Vec<&Character>; 2] {
        let (mut added, mut updated) = (Vec::new(), Vec::new());
        for (table_index, preview) in self.previews.iter().flat_map(|previews| previews.tables.iter().enumerate()) {
            let Some(Ok(preview)) = preview else { continue };
            for incoming in &preview.import_result.characters {
                match (self.get_policy(table_index, incoming), &incoming.update) {
                    (DuplicatePolicy::AddAsNew, _) => added.push(&incoming.character),
                    (DuplicatePolicy::Update, Some(Ok(update))) if !update.changes.is_empty() => {
                        updated.push(&update.character);
                    }
                    _ => {}
                }
            }
        }
        [added, updated]
    }

    fn show_name_match(&mut self, ui: &mut Ui, incoming: &ImportedCharacter) {
        let mut policy = self.get_policy(self.selected_index, incoming);
        let can_update = matches!(incoming.update, Some(Ok(_)));
        let options: Vec<_> =
            POLICY_OPTIONS.into_iter().filter(|(option, _)| can_update || *option != DuplicatePolicy::Update).collect();
        widgets::show_bold(ui, text::truncate_for_message(&incoming.character.display_name()));
        if widgets::show_segmented_control(ui, &mut policy, &options) {
            self.policies.insert((self.selected_index, incoming.record_index), policy);
        }
        match (&incoming.update, policy) {
            (_, DuplicatePolicy::AddAsNew) => {
                widgets::show_hint(ui, format_summary(&self.roster.view(&incoming.character)));
                if !incoming.rolled.is_empty() {
                    widgets::show_warning(ui, format!("Rolled: {}.", incoming.rolled.join("; ")));
                }
            }
            (Some(Err(error)), _) => widgets::show_hint(ui, format!("No update is possible. {error}")),
            (Some(Ok(update)), DuplicatePolicy::Update) if update.changes.is_empty() => {
                widgets::show_hint(ui, "No changes.");
            }
            (Some(Ok(update)), DuplicatePolicy::Update) => widgets::show_hint(ui, update.changes.join("\n")),
            _ => {}
        }
    }

    fn show_name_matches(&mut self, ui: &mut Ui, import_result: &ImportResult) {
        let mut name_matches: Vec<&ImportedCharacter> =
            import_result.characters.iter().filter(|incoming| incoming.update.is_some()).collect();
        if name_matches.is_empty() {
            return;
        }
        // Sort changed and failed records first, so that unchanged ones do not push them out of the list.
        name_matches.sort_by_key(|incoming| matches!(&incoming.update, Some(Ok(update)) if update.changes.is_empty()));
        widgets::show_caption(ui, "Already in the roster");
        if name_matches.len() > 1 {
            ui.horizontal(|ui| {
                for (policy, label) in POLICY_OPTIONS {
                    if ui.button(format!("All: {}", label.to_lowercase())).clicked() {
                        self.policies.extend(
                            name_matches.iter().map(|incoming| ((self.selected_index, incoming.record_index), policy)),
                        );
                    }
                }
            });
        }
        for incoming in name_matches.iter().take(MAX_LISTED_ITEMS) {
            ui.push_id(incoming.record_index, |ui| self.show_name_match(ui, incoming));
        }
        panes::show_overflow_count(ui, name_matches.len());
        ui.add_space(6.0);
    }

    fn show_result(&mut self, ui: &mut Ui, previews: &Previews) {
        ui.spacing_mut().item_spacing.y = 4.0;
        for error in &self.read_errors {
            widgets::show_error(ui, error);
        }
        match previews.tables.get(self.selected_index).and_then(Option::as_ref) {
            None => widgets::show_muted(ui, "This table is excluded."),
            Some(Err(error)) => {
                widgets::show_error(ui, format!("{error} Map the columns on the left."));
                panes::show_lines(ui, "How it was read", &self.edit_states[self.selected_index].table.warnings, false);
            }
            Some(Ok(preview)) => {
                self.edit_states[self.selected_index].show_errors(ui, &preview.import_result.errors);
                panes::show_lines(ui, "Not in the table, or in a column that is ignored", &preview.rolled_values, true);
                self.show_name_matches(ui, &preview.import_result);
                panes::show_lines(
                    ui,
                    "How it was read",
                    &[&preview.import_result.table_warnings[..], &previews.duplicates].concat(),
                    false,
                );
                panes::show_lines(ui, "New characters", &preview.new_characters, false);
                panes::show_lines(ui, "Warnings", &preview.warnings, false);
            }
        }
    }

    /// Shows a summary of the import. Returns an error if the import cannot proceed.
    fn show_summary(&mut self, ui: &mut Ui, previews: &Previews) -> Result<()> {
        let [added_count, updated_count] = self.collect_changes().map(|characters| characters.len());
        let included_previews = || previews.tables.iter().flatten();
        let invalid_count = included_previews()
            .flatten()
            .map(|preview| panes::count_invalid_records(&preview.import_result.errors))
            .sum();
        widgets::show_bold(
            ui,
            format!(
                "{} to add, {} to update",
                text::format_plural(added_count, "character"),
                text::format_count(updated_count)
            ),
        );
        let validation = panes::check_invalid_records(ui, invalid_count, &mut self.should_skip_invalid);
        for (edit_state, preview) in self.edit_states.iter().zip(&previews.tables) {
            match preview {
                Some(Err(error)) if self.edit_states.len() > 1 => {
                    return Err(error.clone().with_context(edit_state.table.title()));
                }
                Some(Err(error)) => return Err(error.clone()),
                _ => {}
            }
        }
        validation?;
        ensure!(added_count + updated_count > 0, "Nothing would change.");
        Ok(())
    }
}

impl Form for CharactersForm {
    fn title(&self) -> String {
        match self.edit_states.as_slice() {
            [edit_state] if !edit_state.table.title().is_empty() => format!("Import {}", edit_state.table.title()),
            _ => "Import characters".to_owned(),
        }
    }

    fn button_labels(&self) -> Vec<&'static str> {
        vec!["Import"]
    }

    fn width(&self) -> f32 {
        panes::FORM_WIDTH
    }

    fn has_scroll_area(&self) -> bool {
        true
    }

    fn ui(&mut self, ui: &mut Ui, cx: &mut ViewContext<'_>) -> Result<Action> {
        self.roster = cx.roster.clone();
        let tables = self
            .edit_states
            .iter()
            .map(|edit_state| (Snapshot::new(&edit_state.table), edit_state.is_included))
            .collect();
        let key = (tables, Snapshot::new(cx.roster), self.seed);
        let latest_previews = self.preview_job.get(ui.ctx(), &key, build_previews).cloned().transpose()?;
        let is_up_to_date = latest_previews.is_some();
        self.previews = latest_previews.or(self.previews.take());
        let Some(previews) = self.previews.clone() else { return Err(user_error!("Reading…")) };

        panes::show_table_selector(ui, &mut self.edit_states, &mut self.selected_index);
        let mut validation = Ok(());
        widgets::show_columns(ui, &[0.0, 0.0], |ui, column_index| {
            if column_index == 0 {
                let edit_state = &mut self.edit_states[self.selected_index];
                if let Err(error) = widgets::show_card(ui, |ui| {
                    edit_state.show_column_mapping(ui, &self.header_map, &self.column_options)
                }) {
                    cx.send(error);
                }
            } else {
                validation = self.show_summary(ui, &previews);
                widgets::show_scroll_area(ui, "result", |ui| self.show_result(ui, &previews));
            }
        });
        let is_changed = self
            .edit_states
            .iter()
            .zip(&key.0)
            .any(|(edit_state, (previewed_table, _))| Snapshot::new(&edit_state.table) != *previewed_table);
        if is_changed {
            ui.ctx().request_repaint();
        }
        validation?;
        ensure!(is_up_to_date && !is_changed, "Reading…");
        Ok(Action::NO_OP)
    }

    fn handle_submit(&mut self, _: usize, _: Action) -> Action {
        let [added_characters, updated_characters] =
            self.collect_changes().map(|characters| characters.into_iter().cloned().collect::<Vec<_>>());
        let added_characters = self.roster.assign_unique_ids(added_characters);
        let ids = added_characters.iter().chain(&updated_characters).map(|character| character.id).collect();
        let message = format!(
            "Added {} and updated {}. They are selected.",
            text::format_count(added_characters.len()),
            text::format_count(updated_characters.len())
        );
        Action::Sequence(vec![
            Action::edit(
                "Import",
                Edit::Batch(vec![Edit::Replace(updated_characters), Edit::Insert(added_characters)]),
            ),
            Action::Select(ids),
            Action::Navigate(Route::Roster),
            Action::toast(message),
        ])
    }
}
