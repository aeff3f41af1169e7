//! The focusable controls in one layer, and the navigation among them.

use std::collections::HashMap;
use std::ops::Range;

use egui::{Context, Id, Key, LayerId, Order, Rect, TextEdit};

use super::{Annotations, WidgetPosition};

#[derive(Clone, Copy)]
pub struct TabStop {
    pub id: Id,
    rect: Rect,
    /// The index among all widgets drawn in its layer.
    widget_index: usize,
    region_index: usize,
    /// The focus group that contains it. Consecutive static text and graphics also form a group.
    group: Option<Id>,
    /// Whether it is readable but not interactive.
    pub is_static: bool,
    pub is_selected: bool,
}

#[derive(Clone, Default)]
pub struct TabStops(pub Vec<TabStop>);

fn is_same_row(a: &TabStop, b: &TabStop) -> bool {
    a.rect.y_range().contains(b.rect.center().y) || b.rect.y_range().contains(a.rect.center().y)
}

fn is_same_group(a: &TabStop, b: &TabStop) -> bool {
    a.group.is_some() && a.group == b.group
}

impl TabStops {
    /// Collects the tab stops of a layer that has just been drawn. A menu or a combo box popup is a single focus group.
    pub fn from_layer(context: &Context, layer: LayerId, annotations: &Annotations) -> Self {
        let is_popup = layer.order == Order::Foreground && context.memory(|item| item.top_modal_layer()) != Some(layer);
        let focusable_widgets: Vec<_> = context.viewport(|viewport| {
            let widgets = viewport.this_pass.widgets.get_layer(layer).copied().enumerate();
            widgets.filter(|(_, item)| item.enabled && item.visible && item.sense.is_focusable()).collect()
        });
        let mut stops: Vec<TabStop> = Vec::with_capacity(focusable_widgets.len());
        for (index, widget) in focusable_widgets {
            let is_static = !widget.sense.interactive();
            if is_static && !super::announcements::has_text(context, widget.id) {
                continue;
            }
            let region_index = annotations
                .regions
                .iter()
                .filter(|position| position.layer == layer && position.index <= index)
                .count();
            // The innermost group ends first, and so was recorded first.
            let explicit_group = annotations
                .focus_groups
                .iter()
                .find(|(_, group_layer, span)| *group_layer == layer && span.contains(&index));
            let explicit_group = explicit_group.map(|(id, ..)| *id).or(is_popup.then_some(layer.id));
            let static_group = stops
                .last()
                .filter(|previous_stop| previous_stop.is_static && previous_stop.region_index == region_index)
                .and_then(|previous_stop| previous_stop.group);
            let group = match explicit_group {
                Some(group) => TextEdit::load_state(context, widget.id).is_none().then_some(group),
                None if is_static => static_group
                    .filter(|static_group| annotations.focus_groups.iter().all(|(id, ..)| id != static_group))
                    .or(Some(widget.id)),
                None => None,
            };
            let is_selected = annotations.selected.contains(&widget.id);
            stops.push(TabStop {
                id: widget.id,
                rect: widget.rect,
                widget_index: index,
                region_index,
                group,
                is_static,
                is_selected,
            });
        }
        // Rows are often drawn right to left, but are read left to right.
        for row in stops.chunk_by_mut(|a, b| is_same_group(a, b) && is_same_row(a, b)) {
            row.sort_by(|a, b| a.rect.left().total_cmp(&b.rect.left()));
        }
        Self(stops)
    }

    pub fn find_index(&self, id: Id) -> Option<usize> {
        self.0.iter().position(|stop| stop.id == id)
    }

    /// Returns the range of stops around `stop_index` in which each adjacent pair satisfies `are_joined`.
    fn find_span(&self, stop_index: usize, are_joined: impl Fn(&TabStop, &TabStop) -> bool) -> Range<usize> {
        let is_joined = |index: &usize| are_joined(&self.0[index - 1], &self.0[*index]);
        stop_index - (1..=stop_index).rev().take_while(is_joined).count()
            ..stop_index + 1 + (stop_index + 1..self.0.len()).take_while(is_joined).count()
    }

    fn find_row(&self, stop_index: usize) -> Range<usize> {
        self.find_span(stop_index, |a, b| is_same_group(a, b) && is_same_row(a, b))
    }

    /// Returns the static text associated with a stop: the rest of its row or, if `should_read_all`, the rest of a run
    /// of static text.
    pub fn iter_text_after(&self, stop_index: usize, should_read_all: bool) -> impl Iterator<Item = Id> {
        let end = if should_read_all && self.0[stop_index].is_static {
            self.find_span(stop_index, is_same_group).end
        } else {
            self.find_row(stop_index).end
        };
        self.0[stop_index + 1..end].iter().take_while(|stop| stop.is_static).map(|stop| stop.id)
    }

    /// Returns the static text at the start of a control's row, which labels the row.
    pub fn iter_row_label(&self, stop_index: usize) -> impl Iterator<Item = Id> {
        let start = if self.0[stop_index].is_static { stop_index } else { self.find_row(stop_index).start };
        self.0[start..stop_index].iter().take_while(|stop| stop.is_static).map(|stop| stop.id)
    }

    /// Returns the stop at which a focus group is entered: the selected one, else the last focused one, else its first
    /// control.
    fn find_entry_stop(&self, stop_index: usize, last_focus_by_group: &HashMap<Id, Id>) -> usize {
        let group = self.find_span(stop_index, is_same_group);
        let find = |predicate: &dyn Fn(&TabStop) -> bool| group.clone().find(|index| predicate(&self.0[*index]));
        let last_focused = self.0[stop_index].group.and_then(|group| last_focus_by_group.get(&group));
        let was_focused = |stop: &TabStop| !stop.is_static && Some(&stop.id) == last_focused;
        let selected_stop =
            find(&|stop| stop.is_selected && was_focused(stop)).or_else(|| find(&|stop| stop.is_selected));
        selected_stop.or_else(|| find(&was_focused)).or_else(|| find(&|stop| !stop.is_static)).unwrap_or(group.start)
    }

    /// Records `stop_index` as the last focused stop of its group.
    pub fn record_focus(&self, stop_index: usize, last_focus_by_group: &mut HashMap<Id, Id>) {
        if let TabStop { id, group: Some(group), is_static: false, .. } = self.0[stop_index] {
            last_focus_by_group.insert(group, id);
        }
    }

    /// Returns the target of Tab, or of Shift+Tab if `is_backward`.
    pub fn find_tab_target(
        &self,
        current_index: Option<usize>,
        is_backward: bool,
        last_focus_by_group: &HashMap<Id, Id>,
    ) -> usize {
        let (stop_count, group) =
            (self.0.len(), current_index.map_or(0..0, |current_index| self.find_span(current_index, is_same_group)));
        self.find_entry_stop(
            if is_backward { group.start + stop_count - 1 } else { group.end } % stop_count,
            last_focus_by_group,
        )
    }

    /// Returns the target of F6, or of Shift+F6 if `is_backward`.
    pub fn find_region_target(
        &self,
        current_index: Option<usize>,
        is_backward: bool,
        last_focus_by_group: &HashMap<Id, Id>,
    ) -> usize {
        let find_region = |stop_index| self.find_span(stop_index, |a, b| a.region_index == b.region_index);
        let (stop_count, current_region) = (self.0.len(), current_index.map_or(0..0, find_region));
        self.find_entry_stop(
            find_region(
                if is_backward { current_region.start + stop_count - 1 } else { current_region.end } % stop_count,
            )
            .start,
            last_focus_by_group,
        )
    }

    /// Returns the target of an arrow key, Home or End within a focus group, or `None` if the stop is not in a group.
    pub fn find_arrow_target(&self, current_index: usize, key: Key) -> Option<usize> {
        self.0[current_index].group?;
        let (group, row) = (self.find_span(current_index, is_same_group), self.find_row(current_index));
        let same_column =
            |target_row: Range<usize>| (target_row.start + current_index - row.start).min(target_row.end - 1);
        match key {
            Key::ArrowDown if row.end < group.end => Some(same_column(self.find_row(row.end))),
            Key::ArrowUp if row.start > group.start => Some(same_column(self.find_row(row.start - 1))),
            Key::ArrowDown | Key::ArrowRight => Some((current_index + 1).min(group.end - 1)),
            Key::ArrowUp | Key::ArrowLeft => Some(current_index.saturating_sub(1).max(group.start)),
            Key::Home => Some(group.start),
            Key::End => Some(group.end - 1),
            _ => None,
        }
    }

    /// Returns the first control after `position`, and the static text before it. A region with only static text starts
    /// at that text.
    pub fn find_first_after(
        &self,
        position: WidgetPosition,
        last_focus_by_group: &HashMap<Id, Id>,
    ) -> Option<(usize, Vec<Id>)> {
        let start = self.0.iter().position(|stop| stop.widget_index >= position.index)?;
        let region = self.find_span(start, |a, b| a.region_index == b.region_index);
        let Some(control_index) = (start..region.end).find(|index| !self.0[*index].is_static) else {
            return Some((start, Vec::new()));
        };
        Some((
            self.find_entry_stop(control_index, last_focus_by_group),
            self.0[start..control_index]
                .iter()
                .filter(|stop| !is_same_group(stop, &self.0[control_index]))
                .map(|stop| stop.id)
                .collect(),
        ))
    }

    /// Returns the replacement for a removed stop: the nearest control in tab order.
    pub fn find_nearest_control(&self, stop_index: usize) -> usize {
        let stop_index = stop_index.min(self.0.len() - 1);
        let controls = (0..self.0.len()).filter(|index| !self.0[*index].is_static);
        controls
            .min_by_key(|index| {
                (self.0[*index].region_index != self.0[stop_index].region_index, index.abs_diff(stop_index))
            })
            .unwrap_or(stop_index)
    }
}
