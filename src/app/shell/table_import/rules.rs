//! Previews what tables would add to the house rules, and lets the user correct how they were parsed.

use std::sync::Arc;

use egui::Ui;
use strum::VariantArray;

use super::panes::{self, TableEditState};
use crate::app::action::{Action, ViewContext};
use crate::app::background::{AsyncMemo, Snapshot};
use crate::app::form::Form;
use crate::app::widgets;
use crate::base::{Progress, Result};
use crate::exchange::house_rules::{self, Column, ColumnDefaults, HeaderMap, ImportResult, RuleTableKind};
use crate::exchange::tables::Table;
use crate::roster::Edit;
use crate::rules::Rules;

/// Each table with its kind (`None` if it is excluded), and the roster.
type PreviewKey = (Vec<(Snapshot<Table<Column>>, Option<RuleTableKind>, ColumnDefaults)>, Snapshot);

/// Each table's import result, and the rules after applying all of them.
struct Previews {
    tables: Vec<Option<Result<ImportResult>>>,
    rules: Rules,
}

fn build_previews((tables, roster): PreviewKey, progress: &Progress) -> Result<Arc<Previews>> {
    let mut previews = Previews { tables: Vec::new(), rules: roster.0.rules().clone() };
    for (table, kind, defaults) in tables {
        progress.advance(0)?;
        let import_result = kind.map(|kind| house_rules::import_table(&table.0, kind, &defaults, &previews.rules));
        if let Some(Ok(import_result)) = &import_result {
            previews.rules = import_result.rules.clone();
        }
        previews.tables.push(import_result);
    }
    Ok(Arc::new(previews))
}

pub struct RulesForm {
    edit_states: Vec<TableEditState<Column>>,
    kinds: Vec<RuleTableKind>,
    /// For each table, the values chosen for the columns that it lacks.
    defaults: Vec<ColumnDefaults>,
    selected_index: usize,
    preview_job: AsyncMemo<PreviewKey, Arc<Previews>>,
    /// The last completed previews, displayed while the next are computed.
    previews: Option<Arc<Previews>>,
    should_skip_invalid: bool,
}

impl RulesForm {
    pub fn new(tables: Vec<(RuleTableKind, Table<Column>)>) -> Self {
        let defaults = vec![ColumnDefaults::new(); tables.len()];
        let (kinds, edit_states) = tables.into_iter().map(|(kind, table)| (kind, TableEditState::new(table))).unzip();
        Self {
            edit_states,
            kinds,
            defaults,
            selected_index: 0,
            preview_job: AsyncMemo::default(),
            previews: None,
            should_skip_invalid: false,
        }
    }

    fn build_preview_key(&self, cx: &ViewContext<'_>) -> PreviewKey {
        let table_key =
            |((edit_state, kind), defaults): ((&TableEditState<Column>, &RuleTableKind), &ColumnDefaults)| {
                (Snapshot::new(&edit_state.table), edit_state.is_included.then_some(*kind), defaults.clone())
            };
        (
            self.edit_states.iter().zip(&self.kinds).zip(&self.defaults).map(table_key).collect(),
            Snapshot::new(cx.roster),
        )
    }

    fn show_column_mapping(&mut self, ui: &mut Ui) -> Result<()> {
        let (edit_state, kind) = (&mut self.edit_states[self.selected_index], &mut self.kinds[self.selected_index]);
        let kind_response = ui.horizontal(|ui| {
            ui.label("The table lists");
            widgets::show_combo_box(ui, "Kind of table", kind, RuleTableKind::VARIANTS.iter().copied())
        });
        if kind_response.inner {
            edit_state.reparse(edit_state.table.orientation(), &HeaderMap(Some(*kind)))?;
        }
        edit_state.show_column_mapping(ui, &HeaderMap(Some(*kind)), kind.columns())
    }

    /// Prompts for a default value for each required column that the visible table lacks. Returns `true` if any value
    /// is missing.
    fn show_questions(&mut self, ui: &mut Ui, rules: &Rules) -> bool {
        let (edit_state, defaults) = (&self.edit_states[self.selected_index], &mut self.defaults[self.selected_index]);
        if !edit_state.is_included {
            return false;
        }
        let missing_columns =
            house_rules::find_missing_columns(&edit_state.table, self.kinds[self.selected_index], rules);
        defaults.retain(|column, _| missing_columns.contains(column));
        for column in &missing_columns {
            let mut value = defaults.get(column).cloned();
            ui.label(column.format_question());
            let label = format!("The {column} of every row");
            widgets::show_optional_combo_box(ui, &label, None, &mut value, column.list_options(rules));
            defaults.extend(value.map(|value| (*column, value)));
            ui.add_space(6.0);
        }
        defaults.len() < missing_columns.len()
    }

    fn show_result(&mut self, ui: &mut Ui, previews: &Previews, rules: &Rules) {
        ui.spacing_mut().item_spacing.y = 4.0;
        if self.show_questions(ui, rules) {
            return;
        }
        match previews.tables.get(self.selected_index).and_then(Option::as_ref) {
            None => widgets::show_muted(ui, "This table is excluded."),
            Some(Err(error)) => {
                widgets::show_error(ui, error);
                panes::show_lines(ui, "How it was read", &self.edit_states[self.selected_index].table.warnings, false);
            }
            Some(Ok(import_result)) => {
                self.edit_states[self.selected_index].show_errors(ui, &import_result.errors);
                panes::show_lines(ui, "Changes", &import_result.messages, false);
            }
        }
    }
}

impl Form for RulesForm {
    fn title(&self) -> String {
        "Add to the house rules".to_owned()
    }

    fn button_labels(&self) -> Vec<&'static str> {
        vec!["Add to the rules"]
    }

    fn width(&self) -> f32 {
        panes::FORM_WIDTH
    }

    fn has_scroll_area(&self) -> bool {
        true
    }

    fn ui(&mut self, ui: &mut Ui, cx: &mut ViewContext<'_>) -> Result<Action> {
        let key = self.build_preview_key(cx);
        let latest_previews = self.preview_job.get(ui.ctx(), &key, build_previews).cloned().transpose()?;
        let is_up_to_date = latest_previews.is_some();
        self.previews = latest_previews.or(self.previews.take());
        let Some(previews) = self.previews.clone() else { return Err(user_error!("Reading…")) };

        panes::show_table_selector(ui, &mut self.edit_states, &mut self.selected_index);
        let included_results = || previews.tables.iter().flatten();
        let invalid_count =
            included_results().flatten().map(|import_result| panes::count_invalid_records(&import_result.errors)).sum();
        let mut validation = Ok(());
        widgets::show_columns(ui, &[0.0, 0.0], |ui, column_index| {
            if column_index > 0 {
                validation = panes::check_invalid_records(ui, invalid_count, &mut self.should_skip_invalid);
                widgets::show_scroll_area(ui, "result", |ui| self.show_result(ui, &previews, cx.roster.rules()));
            } else if let Err(error) = widgets::show_card(ui, |ui| self.show_column_mapping(ui)) {
                cx.send(error);
            }
        });
        let is_changed = self.build_preview_key(cx) != key;
        if is_changed {
            ui.ctx().request_repaint();
        }
        if let Some(Err(error)) = included_results().find(|import_result| import_result.is_err()) {
            return Err(error.clone());
        }
        validation?;
        ensure!(is_up_to_date && !is_changed, "Reading…");
        ensure!(previews.rules != *cx.roster.rules(), "Nothing would change.");
        let edit = Action::edit("Add a table to the rules", Edit::SetRules(previews.rules.clone()));
        Ok(Action::Sequence(vec![edit, Action::toast("Added to the house rules. Undo removes them.")]))
    }
}
