//! The panes shared by both previews: the column mapping, and the cell errors with a field to correct each.

use std::collections::BTreeSet;
use std::fmt::Display;
use std::sync::Arc;

use egui::{Label, RichText, Ui};

use crate::app::theme::{self, colours};
use crate::app::widgets;
use crate::base::{Result, text};
use crate::exchange::tables::{CellError, ColumnSchema, Orientation, Table};

pub const FORM_WIDTH: f32 = 1080.0;
/// The maximum number of items in any list in the right pane. The remainder is shown as a count.
pub const MAX_LISTED_ITEMS: usize = 40;
const COLUMN_ROW_HEIGHT: f32 = 34.0;
const SAMPLE_COUNT: usize = 3;
/// Fractions of a row's width. The column kind combo box takes the remainder.
const HEADER_FRACTION: f32 = 0.24;
const SAMPLES_FRACTION: f32 = 0.35;

/// A table with the user's edits.
pub struct TableEditState<C> {
    /// Each edit allocates a new `Arc`, which invalidates the preview.
    pub table: Arc<Table<C>>,
    pub is_included: bool,
    /// The cells that have had an error, as (record, column) indexes. Each keeps its input field after it is corrected.
    editable_cells: BTreeSet<(usize, usize)>,
}

impl<C: Clone + Ord + Display> TableEditState<C> {
    pub fn new(table: Table<C>) -> Self {
        Self { table: Arc::new(table), is_included: true, editable_cells: BTreeSet::new() }
    }

    fn edit_table(&mut self, edit: impl FnOnce(&mut Table<C>)) {
        let mut table = (*self.table).clone();
        edit(&mut table);
        self.table = Arc::new(table);
    }

    /// Reparses the table from its cells, discarding corrections and column reassignments.
    pub fn reparse(&mut self, orientation: Orientation, schema: &impl ColumnSchema<Column = C>) -> Result<()> {
        *self = Self::new(self.table.reparse(orientation, schema)?);
        Ok(())
    }

    fn show_column_row(&mut self, ui: &mut Ui, index: usize, options: &[C]) {
        let table = self.table.clone();
        let Some(column) = table.columns.get(index) else { return };
        let (name, mut column_kind) = (table.column_name(index), column.kind.clone());
        let colour = if column_kind.is_some() { colours(ui).text } else { colours(ui).warning };
        let header = RichText::new(name.trim_matches(['“', '”'])).font(theme::bold_font(theme::LABEL)).color(colour);
        let samples =
            text::join_with_dots(table.non_empty_cells(index).take(SAMPLE_COUNT).map(text::truncate_for_message));
        let samples = RichText::new(samples).font(theme::regular_font(theme::LABEL)).color(colours(ui).muted_text);
        let width = ui.available_width();
        for (fraction, text) in [(HEADER_FRACTION, header), (SAMPLES_FRACTION, samples)] {
            let layout = egui::Layout::left_to_right(egui::Align::Center);
            ui.allocate_ui_with_layout(egui::vec2(width * fraction, COLUMN_ROW_HEIGHT), layout, |ui| {
                ui.set_width(width * fraction);
                ui.add(Label::new(text).truncate());
            });
        }
        let label = format!("Import {name} as");
        if widgets::show_optional_combo_box(ui, &label, Some("Ignored"), &mut column_kind, options.iter().cloned()) {
            self.edit_table(|table| table.columns[index].kind = column_kind);
        }
    }

    /// Shows each column's header and sample cells, beside a combo box of the kinds it can be mapped to.
    pub fn show_column_mapping(
        &mut self,
        ui: &mut Ui,
        schema: &impl ColumnSchema<Column = C>,
        options: &[C],
    ) -> Result<()> {
        let (mut orientation, mut result) = (self.table.orientation(), Ok(()));
        if orientation != Orientation::WikiPage
            && widgets::show_segmented_control(
                ui,
                &mut orientation,
                &[(Orientation::Rows, "One per row"), (Orientation::Columns, "One per column")],
            )
        {
            result = self.reparse(orientation, schema);
        }
        widgets::show_caption(ui, "Header, sample cells, and what it is imported as");
        let indexes: Vec<usize> = (0..self.table.columns.len()).collect();
        widgets::show_virtual_list(ui, "columns", COLUMN_ROW_HEIGHT, &indexes, |ui, index| {
            self.show_column_row(ui, *index, options);
        });
        result
    }

    /// Shows `errors`. An error in a cell is followed by an input field for correcting that cell.
    pub fn show_errors(&mut self, ui: &mut Ui, errors: &[CellError]) {
        let visible_errors = &errors[..errors.len().min(MAX_LISTED_ITEMS)];
        self.editable_cells
            .extend(visible_errors.iter().filter_map(|error| Some((error.record_index, error.column_index?))));
        if self.editable_cells.is_empty() && errors.is_empty() {
            return;
        }
        widgets::show_caption(ui, "Errors: correct them here, or fix the file");
        for (record, column) in self.editable_cells.clone() {
            let cell_name = format!("{}, {}", self.table.record_name(record), self.table.column_name(column));
            match errors.iter().find(|error| (error.record_index, error.column_index) == (record, Some(column))) {
                Some(error) => widgets::show_error(ui, &error.message),
                None => widgets::show_hint(ui, format!("{cell_name}: fixed.")),
            }
            let mut text = self.table.cell(record, column).to_owned();
            if widgets::show_text_input(ui, &format!("Fix {cell_name}"), "", f32::INFINITY, &mut text).changed() {
                self.edit_table(|table| table.set_cell(record, column, &text));
            }
        }
        for error in visible_errors.iter().filter(|error| error.column_index.is_none()) {
            widgets::show_error(ui, &error.message);
        }
        show_overflow_count(ui, errors.len());
        ui.add_space(6.0);
    }
}

/// Shows how many of `count` items were omitted from a list.
pub fn show_overflow_count(ui: &mut Ui, overflow_count: usize) {
    if overflow_count > MAX_LISTED_ITEMS {
        widgets::show_hint(ui, format!("And {} more.", text::format_count(overflow_count - MAX_LISTED_ITEMS)));
    }
}

/// Shows `lines` under `caption`, unless there are none.
pub fn show_lines(ui: &mut Ui, caption: &str, lines: &[String], is_highlighted: bool) {
    if lines.is_empty() {
        return;
    }
    widgets::show_caption(ui, caption);
    let colour = if is_highlighted { colours(ui).warning } else { colours(ui).text };
    for line in lines.iter().take(MAX_LISTED_ITEMS) {
        ui.add(Label::new(RichText::new(line).font(theme::regular_font(theme::LABEL)).color(colour)).wrap());
    }
    show_overflow_count(ui, lines.len());
    ui.add_space(6.0);
}

/// Shows controls that select the displayed table and whether it is imported.
pub fn show_table_selector<C: Clone + Ord + Display>(
    ui: &mut Ui,
    edit_states: &mut [TableEditState<C>],
    selected_index: &mut usize,
) {
    if edit_states.len() < 2 {
        return;
    }
    let titles: Vec<String> = edit_states
        .iter()
        .zip(1..)
        .map(|(edit_state, number)| {
            let name = if edit_state.table.sheet_name().is_empty() {
                &edit_state.table.file_name
            } else {
                edit_state.table.sheet_name()
            };
            format!("{number}. {name}")
        })
        .collect();
    ui.horizontal(|ui| {
        widgets::show_muted(
            ui,
            format!("{}, each imported unless you uncheck it:", text::format_plural(edit_states.len(), "table")),
        );
        let mut title = titles[*selected_index].clone();
        widgets::show_combo_box(ui, "Table", &mut title, titles.iter().cloned());
        *selected_index = titles.iter().position(|other_title| *other_title == title).unwrap_or(0);
        ui.checkbox(&mut edit_states[*selected_index].is_included, "Import this table");
    });
}

/// Returns an error if `invalid_count` is nonzero, unless the user checks the box to skip those records.
pub fn check_invalid_records(ui: &mut Ui, invalid_count: usize, should_skip: &mut bool) -> Result<()> {
    if invalid_count == 0 {
        return Ok(());
    }
    ui.checkbox(should_skip, format!("Skip the {} with errors", text::format_count(invalid_count)));
    ensure!(*should_skip, "Fix the errors, or choose to skip those records.");
    Ok(())
}

/// Returns the number of records that `errors` refer to.
pub fn count_invalid_records(errors: &[CellError]) -> usize {
    errors.chunk_by(|a, b| a.record_index == b.record_index).count()
}
