//! Moves keyboard focus among the tab stops, and restores it whenever the focused control disappears.

use std::collections::HashMap;

use egui::{Context, Event, FullOutput, Id, Key, LayerId, Order, Plugin, Popup, RawInput, Ui};

use super::announcements::{Announcer, FocusChange};
use super::tab_stops::TabStops;
use super::{Annotations, WidgetPosition, with_annotations};

#[derive(Default)]
pub struct FocusNavigator {
    pub(super) is_keyboard_active: bool,
    /// The topmost layer and its tab stops, as of the last frame.
    layer: Option<LayerId>,
    stops: TabStops,
    screen_name: String,
    /// For each layer, the id and index of the last focused tab stop.
    last_focus_by_layer: HashMap<LayerId, (Id, usize)>,
    /// For each focus group, the last focused tab stop.
    last_focus_by_group: HashMap<Id, Id>,
    /// Input events that follow a focus move, deferred until the move is applied.
    deferred_events: Vec<Event>,
    pending_focus: Option<Id>,
    /// The tab stop that was focused automatically, until the user moves focus.
    pub(super) auto_focused: Option<Id>,
    focus_change: FocusChange,
    is_submit_key_pressed: bool,
    /// Whether a screen reader just set the focus, which takes precedence over automatic focus.
    has_screen_reader_focus_request: bool,
    announcer: Announcer,
}

/// Consumes Ctrl+Enter, and returns whether it was pressed while `ui` was topmost. The key is hidden from controls,
/// which would otherwise be activated too.
pub fn take_submit_key(ui: &Ui) -> bool {
    let is_topmost = ui.memory(|memory| memory.top_modal_layer().is_none_or(|top| top == ui.layer_id()));
    let take = |navigator: &mut FocusNavigator| std::mem::take(&mut navigator.is_submit_key_pressed);
    is_topmost && ui.ctx().with_plugin(take).unwrap_or(false)
}

/// Updates focus and announcements. Call it after everything is drawn. `title` is the window's accessible name.
pub fn end_frame(context: &Context, title: &str) {
    let annotations = with_annotations(context, std::mem::take);
    let plugin = context.plugin::<FocusNavigator>();
    let mut navigator = plugin.lock();
    let mut announcements = Vec::new();
    let new_screen = annotations.screen.clone().filter(|(_, name)| *name != navigator.screen_name);
    if let Some((_, name)) = &new_screen {
        navigator.screen_name.clone_from(name);
        announcements.push(name.clone());
    }
    navigator.restore_focus(context, &annotations, new_screen.map(|(position, _)| position));
    announcements.extend(annotations.announcements);
    let FocusNavigator { announcer, stops, focus_change, .. } = &mut *navigator;
    announcer.end_frame(context, title, stops, focus_change, announcements);
    if !navigator.deferred_events.is_empty() {
        context.request_repaint();
    }
}

fn is_navigation_key(key: Key) -> bool {
    let is_arrow_key = matches!(key, Key::ArrowUp | Key::ArrowDown | Key::ArrowLeft | Key::ArrowRight);
    is_arrow_key
        || matches!(key, Key::Tab | Key::Enter | Key::Escape | Key::PageUp | Key::PageDown | Key::F6 | Key::F10)
}

impl FocusNavigator {
    fn move_focus(&mut self, context: &Context, stop_index: usize, focus_change: FocusChange) {
        self.pending_focus = self.stops.0.get(stop_index).map(|stop| stop.id);
        self.auto_focused = None;
        self.focus_change = focus_change;
        context.request_repaint();
    }

    /// Collects the topmost layer's tab stops, and ensures that one of them has focus.
    fn restore_focus(&mut self, context: &Context, annotations: &Annotations, new_screen: Option<WidgetPosition>) {
        let foreground_layers: Vec<LayerId> =
            context.memory(|item| item.layer_ids().filter(|item| item.order == Order::Foreground).collect());
        let mut layers = foreground_layers.into_iter().rev().chain([LayerId::background()]);
        let topmost = layers.find_map(|layer| {
            Some((layer, TabStops::from_layer(context, layer, annotations))).filter(|(_, item)| !item.0.is_empty())
        });
        let Some((layer, stops)) = topmost else {
            self.stops = TabStops::default();
            return;
        };
        self.stops = stops;
        let is_new_layer = self.layer.replace(layer) != Some(layer);
        if new_screen.is_some() && layer != LayerId::background() {
            self.last_focus_by_layer.remove(&LayerId::background());
        }
        // A clicked button does not receive focus, but focus returns to it when a form that it opened closes.
        if let Some(id) = context.interaction_snapshot(|interaction| interaction.clicked)
            && let Some(stop_index) = self.stops.find_index(id)
        {
            self.last_focus_by_layer.insert(layer, (id, stop_index));
        }
        let focused_id = context.memory(|memory| memory.focused());
        let stop_index = focused_id.and_then(|id| self.stops.find_index(id));
        let requested_focus = annotations
            .focus_request
            .filter(|position| position.layer == layer && !self.has_screen_reader_focus_request);
        if let Some(stop_index) = stop_index.filter(|_| requested_focus.is_none()) {
            self.stops.record_focus(stop_index, &mut self.last_focus_by_group);
            self.last_focus_by_layer.insert(layer, (self.stops.0[stop_index].id, stop_index));
            return;
        }
        // A combo box retains focus during type-ahead, and a control that is about to appear may request focus.
        let is_focus_elsewhere = focused_id.is_some_and(|id| {
            !is_new_layer && Popup::is_any_open(context) || !context.memory(|item| item.had_focus_last_frame(id))
        });
        let initial_index = annotations.initial_focus.and_then(|id| self.stops.find_index(id));
        let is_focus_required = requested_focus.is_some() || is_new_layer && initial_index.is_some();
        if !is_focus_required && (!self.is_keyboard_active || is_focus_elsewhere && !is_new_layer) {
            return;
        }
        let last_focus = self.last_focus_by_layer.get(&layer).copied();
        let last_focus_index = last_focus.and_then(|(id, _)| self.stops.find_index(id));
        let screen_start =
            annotations.screen.as_ref().map(|(position, _)| *position).filter(|position| position.layer == layer);
        let screen_start = screen_start.unwrap_or(WidgetPosition { layer, index: 0 });
        let start = requested_focus
            .or((last_focus_index.is_none() && (new_screen.is_some() || last_focus.is_none())).then_some(screen_start));
        if let Some((stop_index, text_before)) =
            start.and_then(|position| self.stops.find_first_after(position, &self.last_focus_by_group))
        {
            let stop_index = initial_index.unwrap_or(stop_index);
            self.move_focus(context, stop_index, FocusChange { skipped_text: text_before, is_arrow_key: false });
        } else {
            let stop_index = last_focus_index
                .unwrap_or_else(|| self.stops.find_nearest_control(last_focus.map_or(0, |(_, stop_index)| stop_index)));
            self.move_focus(context, stop_index, FocusChange::default());
        }
        self.auto_focused = self.pending_focus;
        // Forget the focus of layers that have closed, so that they start from the top when reopened.
        self.last_focus_by_layer.retain(|other_layer, _| {
            *other_layer == layer || *other_layer == LayerId::background() || Popup::is_any_open(context)
        });
    }

    /// Returns the index of the tab stop that `event` moves focus to, if it is a navigation key.
    fn find_key_target(&self, context: &Context, event: &Event) -> Option<usize> {
        let Event::Key { key, pressed: true, modifiers, .. } = event else { return None };
        if self.stops.0.is_empty() || modifiers.command || modifiers.alt {
            return None;
        }
        let current_index = context.memory(|memory| memory.focused()).and_then(|id| self.stops.find_index(id));
        match key {
            Key::Tab => Some(self.stops.find_tab_target(current_index, modifiers.shift, &self.last_focus_by_group)),
            Key::F6 => Some(self.stops.find_region_target(current_index, modifiers.shift, &self.last_focus_by_group)),
            Key::F10 => Some(0),
            Key::ArrowDown | Key::ArrowUp if current_index.is_none() && Popup::is_any_open(context) => {
                Some(self.stops.find_tab_target(None, false, &self.last_focus_by_group))
            }
            _ => self.stops.find_arrow_target(current_index?, *key),
        }
    }
}

impl Plugin for FocusNavigator {
    fn debug_name(&self) -> &'static str {
        "keyboard"
    }

    fn input_hook(&mut self, context: &Context, input: &mut RawInput) {
        self.is_submit_key_pressed = false;
        input.events.splice(..0, self.deferred_events.drain(..));
        let is_focus_request = |event: &Event| matches!(event, Event::AccessKitActionRequest(request) if request.action == egui::accesskit::Action::Focus);
        self.has_screen_reader_focus_request = input.events.iter().any(is_focus_request);
        if self.has_screen_reader_focus_request {
            self.pending_focus = None;
        }
        let has_focus = context.memory(|memory| memory.focused()).is_some();
        for index in 0..input.events.len() {
            let event = &input.events[index];
            match event {
                // Typing with nothing focused must not restore focus to a field, and so overwrite its value.
                Event::Key { key, pressed: true, modifiers, .. } => {
                    self.is_keyboard_active |= has_focus || modifiers.command || is_navigation_key(*key);
                }
                Event::AccessKitActionRequest(_) => self.is_keyboard_active = true,
                Event::PointerButton { pressed: true, .. } => self.is_keyboard_active = false,
                _ => {}
            }
            let is_submit_key =
                matches!(event, Event::Key { key: Key::Enter, pressed: true, modifiers, .. } if modifiers.command);
            let target = self.find_key_target(context, event);
            if target.is_none() && !is_submit_key {
                continue;
            }
            // Earlier text input belongs to the currently focused control, so defer this key to the next frame.
            let is_text_input = |event: &Event| matches!(event, Event::Text(_) | Event::Key { pressed: true, .. });
            if self.pending_focus.is_some() || input.events[..index].iter().any(is_text_input) {
                self.deferred_events = input.events.split_off(index);
                return;
            }
            let is_leaving_group = matches!(event, Event::Key { key: Key::Tab | Key::F6 | Key::F10, .. });
            self.deferred_events = input.events.split_off(index + 1);
            input.events.pop();
            match target {
                Some(_) if is_leaving_group && Popup::is_any_open(context) => Popup::close_all(context),
                Some(stop_index) => self.move_focus(
                    context,
                    stop_index,
                    FocusChange { skipped_text: Vec::new(), is_arrow_key: !is_leaving_group },
                ),
                None => self.is_submit_key_pressed = true,
            }
            return;
        }
    }

    fn on_begin_pass(&mut self, ui: &mut Ui) {
        let is_accesskit_active = ui.ctx().viewport(|viewport| viewport.this_pass.accesskit_state.is_some());
        if is_accesskit_active && !super::is_screen_reader_active(ui.ctx()) {
            ui.ctx().options_mut(|options| options.screen_reader = true);
            self.is_keyboard_active = true;
        }
        if self.is_submit_key_pressed {
            crate::app::widgets::commit_pending_input(ui.ctx());
        }
        if let Some(id) = self.pending_focus.take() {
            ui.memory_mut(|memory| memory.request_focus(id));
        }
    }

    fn output_hook(&mut self, _: &Context, output: &mut FullOutput) {
        if let Some(update) = &mut output.platform_output.accesskit_update {
            self.announcer.defer_focus_change(update);
        }
    }
}
