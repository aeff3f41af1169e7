//! Splits a grid into one header for each column and the records below, resolving merged cells and two-row headers.

use std::collections::{BTreeMap, BTreeSet, HashMap};
use std::sync::Arc;

use super::ColumnSchema;
use super::grid::{Grid, GridRow, MergedRange};
use super::table::{MAX_HEADER_LENGTH, map_header, score_header_cells};

fn get_cell(line: &GridRow, column_index: usize) -> &str {
    line.cells.get(column_index).unwrap_or_default().trim()
}

/// Returns the text that each of `column_count` columns shows in `line`, with merged cells repeated across their range.
fn expand_merged_cells<'a>(grid: &Grid, line: &'a GridRow, column_count: usize) -> Vec<&'a str> {
    let mut cells: Vec<&str> = (0..column_count).map(|index| get_cell(line, index)).collect();
    for range in grid.merged_ranges.iter().filter(|range| range.rows.start + 1 == line.number) {
        if let Some(covered_cells) = cells.get_mut(range.columns.start..range.columns.end.min(column_count)) {
            covered_cells.fill(get_cell(line, range.columns.start));
        }
    }
    cells
}

struct HeaderParser<'a, V: ColumnSchema> {
    grid: &'a Grid,
    vocabulary: &'a V,
    column_count: usize,
    standard_columns: BTreeSet<V::Column>,
}

impl<V: ColumnSchema> HeaderParser<'_, V> {
    /// Returns `true` if `header` names a column that every record populates, such as the name or the class.
    fn is_key_column(&self, header: &str) -> bool {
        let name_column = self.vocabulary.parse_header("name");
        map_header(header, self.vocabulary).is_some_and(|kind| {
            Some(&kind) == name_column.as_ref() || self.vocabulary.identifies_header(&[kind].into())
        })
    }

    /// Joins a `group` label (`HP`) and the `label` under it (`Max`) in the first form that the schema recognises.
    fn join_labels(&self, group: &str, label: &str) -> String {
        if group.is_empty() || label.is_empty() {
            return format!("{group}{label}");
        }
        if group.len() >= MAX_HEADER_LENGTH {
            return label.to_owned();
        }
        // A qualified study would be a subject, which is not a standard column.
        let is_standard = |header: &String| {
            map_header(header, self.vocabulary).is_some_and(|kind| self.standard_columns.contains(&kind))
        };
        let joined_headers = [format!("{group} {label}"), format!("{label} {group}"), format!("{label} ({group})")];
        if let Some(header) = joined_headers.into_iter().find(is_standard) {
            return header;
        }
        match (map_header(group, self.vocabulary), map_header(label, self.vocabulary)) {
            // An unknown group label may mean that notes are secret, so it stays in the header.
            (None, Some(kind)) if Some(&kind) == self.vocabulary.parse_header("notes").as_ref() => {
                format!("{label} ({group})")
            }
            (Some(_), None) => format!("{group} ({label})"),
            _ => label.to_owned(),
        }
    }

    /// Returns the group label over each of `labels`. CSV has no merged cells, so a label in `group_line` also covers
    /// the following blank cells while their `labels` are not valid headers alone.
    fn find_groups<'a>(&self, group_line: &'a GridRow, labels: &[&str]) -> Vec<&'a str> {
        let mut groups = expand_merged_cells(self.grid, group_line, self.column_count);
        for index in 1..groups.len() {
            let label = labels[index];
            if groups[index].is_empty() && !label.is_empty() && map_header(label, self.vocabulary).is_none() {
                groups[index] = groups[index - 1];
            }
        }
        groups
    }

    /// Returns the headers of `header_line` joined with `next_line`, if that is a second header row and not a record.
    fn join_row_below(&self, header_line: &GridRow, next_line: &GridRow) -> Option<Vec<String>> {
        let key_indexes: Vec<usize> =
            (0..self.column_count).filter(|index| self.is_key_column(get_cell(header_line, *index))).collect();
        if key_indexes.is_empty() || key_indexes.iter().any(|index| !get_cell(next_line, *index).is_empty()) {
            return None;
        }
        let labels = expand_merged_cells(self.grid, next_line, self.column_count);
        let groups = self.find_groups(header_line, &labels);
        let headers: Vec<String> =
            groups.iter().zip(labels).map(|(group, label)| self.join_labels(group, label)).collect();
        let is_merged_down = self.grid.merged_ranges.iter().any(|range| {
            range.rows.start + 1 == header_line.number
                && range.rows.contains(&(next_line.number - 1))
                && key_indexes.contains(&range.columns.start)
        });
        let recognises_more = score_header_cells(headers.iter().map(String::as_str), self.vocabulary)
            > score_header_cells(header_line.cells.iter(), self.vocabulary);
        (is_merged_down || recognises_more).then_some(headers)
    }

    /// Returns the headers of `header_line`, qualified by any group labels in `previous_line`.
    fn join_row_above(&self, previous_line: Option<&GridRow>, header_line: &GridRow) -> Vec<String> {
        let labels = expand_merged_cells(self.grid, header_line, self.column_count);
        let Some(group_line) = previous_line.filter(|line| line.number + 1 == header_line.number) else {
            return labels.into_iter().map(str::to_owned).collect();
        };
        let groups = self.find_groups(group_line, &labels);
        // Text over the first column or over a key column is a title.
        let is_under_title = |index: &usize| *index == 0 || self.is_key_column(labels[*index]);
        let titles: BTreeSet<&str> = (0..labels.len()).filter(is_under_title).map(|index| groups[index]).collect();
        let spans_both_rows = |range: &&MergedRange| range.rows.start + 1 == group_line.number && range.rows.len() > 1;
        let merged_down_indexes: BTreeSet<usize> =
            self.grid.merged_ranges.iter().filter(spans_both_rows).map(|range| range.columns.start).collect();
        let join = |(index, (group, label)): (usize, (&&str, &&str))| {
            let is_group =
                if label.is_empty() { merged_down_indexes.contains(&index) } else { !titles.contains(group) };
            self.join_labels(if is_group { group } else { "" }, label)
        };
        groups.iter().zip(&labels).enumerate().map(join).collect()
    }
}

/// Copies each merged cell down to the other `lines` of its range. Where the cell in `name_index` is merged, its lines
/// are one record, and their other cells are joined with line breaks.
fn fill_merged_cells(grid: &Grid, lines: Vec<GridRow>, name_index: Option<usize>) -> Vec<GridRow> {
    let mut inherited_cells: HashMap<usize, BTreeMap<usize, &str>> = HashMap::new();
    let mut record_starts: Vec<usize> = (0..lines.len()).collect();
    for range in &grid.merged_ranges {
        let Ok(first_line_index) = lines.binary_search_by_key(&(range.rows.start + 1), |line| line.number) else {
            continue;
        };
        let text = get_cell(&lines[first_line_index], range.columns.start);
        let end = lines.partition_point(|line| line.number <= range.rows.end);
        for index in first_line_index + 1..end {
            inherited_cells.entry(index).or_default().insert(range.columns.start, text);
        }
        if name_index == Some(range.columns.start) {
            record_starts[first_line_index..end].fill(first_line_index);
        }
    }
    if inherited_cells.is_empty() {
        return lines;
    }
    let indexes: Vec<usize> = (0..lines.len()).collect();
    let build_record = |line_indexes: &[usize]| {
        let mut cells: Vec<String> = Vec::new();
        let inherited_cells =
            inherited_cells.get(&line_indexes[0]).into_iter().flatten().map(|(index, text)| (*index, *text));
        let line_cells = line_indexes.iter().flat_map(|index| lines[*index].cells.iter().enumerate());
        for (index, text) in inherited_cells.chain(line_cells).filter(|(_, text)| !text.is_empty()) {
            cells.resize(cells.len().max(index + 1), String::new());
            let separator = if cells[index].is_empty() { "" } else { "\n" };
            cells[index].extend([separator, text]);
        }
        GridRow { number: lines[line_indexes[0]].number, cells: Arc::new(cells.into()) }
    };
    indexes.chunk_by(|left, right| record_starts[*left] == record_starts[*right]).map(build_record).collect()
}

/// A grid split into headers and records.
#[derive(Default)]
pub(super) struct SplitGrid {
    /// One header for each column of the grid.
    pub headers: Vec<String>,
    /// The cell count of the longest header row.
    pub header_length: usize,
    pub records: Vec<GridRow>,
}

/// Splits `grid`, whose main header row is `grid.rows[header_index]`.
pub(super) fn split_grid<V: ColumnSchema>(grid: &Grid, header_index: usize, schema: &V) -> SplitGrid {
    let Some(header_line) = grid.rows.get(header_index) else { return SplitGrid::default() };
    let standard_columns = schema.columns().into_iter().collect();
    let parser = HeaderParser { grid, vocabulary: schema, column_count: grid.width(), standard_columns };
    let two_row_headers =
        grid.rows.get(header_index + 1).and_then(|next_line| parser.join_row_below(header_line, next_line));
    let (header_lines, body) = grid.rows[header_index..].split_at(1 + usize::from(two_row_headers.is_some()));
    let headers =
        two_row_headers.unwrap_or_else(|| parser.join_row_above(grid.rows[..header_index].last(), header_line));
    // A long table may repeat its header row on each page.
    let lines =
        body.iter().filter(|line| header_lines.iter().all(|header| header.cells != line.cells)).cloned().collect();
    let name_column = schema.parse_header("name");
    let name_index = headers.iter().position(|header| map_header(header, schema) == name_column);
    let header_length = header_lines.iter().map(|line| line.cells.len()).max().unwrap_or(0);
    SplitGrid { records: fill_merged_cells(grid, lines, name_index), headers, header_length }
}
