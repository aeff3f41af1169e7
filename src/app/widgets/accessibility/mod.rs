//! Keyboard navigation and screen reader support.
//!
//! Views only annotate what they draw, with [`show_focus_group`], [`begin_region`], [`begin_screen`] and [`announce`].
//! After a frame is drawn, [`end_frame`] converts its controls to [`tab_stops`], [`focus_navigation`] moves focus among
//! them, and [`announcements`] gives the screen reader the context that it would otherwise lack.

mod announcements;
mod focus_navigation;
mod tab_stops;

use std::ops::Range;

use egui::{Context, Id, LayerId, Response, Role, Ui, UiBuilder};

pub use announcements::get_tooltip_layer;
pub use focus_navigation::{FocusNavigator, end_frame, take_submit_key};

/// A position among one layer's widgets, in draw order.
#[derive(Clone, Copy)]
struct WidgetPosition {
    layer: LayerId,
    index: usize,
}

impl WidgetPosition {
    fn from_ui(ui: &Ui) -> Self {
        let layer = ui.layer_id();
        Self { layer, index: ui.ctx().viewport(|viewport| viewport.this_pass.widgets.get_layer(layer).count()) }
    }
}

/// The accessibility annotations that views recorded in this frame.
#[derive(Clone, Default)]
struct Annotations {
    focus_groups: Vec<(Id, LayerId, Range<usize>)>,
    regions: Vec<WidgetPosition>,
    screen: Option<(WidgetPosition, String)>,
    focus_request: Option<WidgetPosition>,
    initial_focus: Option<Id>,
    selected: Vec<Id>,
    announcements: Vec<String>,
}

fn with_annotations<R>(context: &Context, update: impl FnOnce(&mut Annotations) -> R) -> R {
    context.data_mut(|data| update(data.get_temp_mut_or_default(Id::unique("access marks"))))
}

/// Returns whether a screen reader is active, in which case static text and graphics are focusable too.
pub fn is_screen_reader_active(context: &Context) -> bool {
    context.options(|options| options.screen_reader)
}

/// Returns whether the user's most recent input came from the keyboard or a screen reader, as opposed to the pointer.
pub fn is_keyboard_active(context: &Context) -> bool {
    context.with_plugin(|navigator: &mut FocusNavigator| navigator.is_keyboard_active).unwrap_or(false)
}

/// Makes the controls in `body` a single tab stop, navigated internally with the arrow keys. Text fields remain
/// separate tab stops.
pub fn show_focus_group<R>(ui: &mut Ui, name: &str, body: impl FnOnce(&mut Ui) -> R) -> R {
    let (start, id) = (WidgetPosition::from_ui(ui), ui.next_auto_id());
    let response = ui.scope_builder(UiBuilder::new().accessibility_role(Role::List), |ui| {
        set_accessible_name(ui, name);
        body(ui)
    });
    let end = WidgetPosition::from_ui(ui);
    with_annotations(ui.ctx(), |annotations| annotations.focus_groups.push((id, start.layer, start.index..end.index)));
    response.inner
}

/// Sets the accessible name of `ui`, which is announced when focus enters it.
fn set_accessible_name(ui: &Ui, name: &str) {
    if !name.is_empty() {
        ui.ctx().accesskit_node_builder(ui.stack().unique_id, |node| node.set_label(name));
    }
}

/// Marks `ui` as a group, so that a screen reader is notified once when it appears instead of once per label. The group
/// is unnamed, because Orca would otherwise read every label in it.
pub fn mark_as_group(ui: &Ui) {
    ui.ctx().accesskit_node_builder(ui.stack().unique_id, |node| node.set_role(Role::Group));
}

/// Starts a region that F6 navigates to.
pub fn begin_region(ui: &Ui) {
    let position = WidgetPosition::from_ui(ui);
    with_annotations(ui.ctx(), |annotations| annotations.regions.push(position));
}

/// Starts the region that contains a screen or a step. When `name` changes it is announced, and the region receives
/// focus if no other control has it.
pub fn begin_screen(ui: &Ui, name: impl Into<String>) {
    begin_region(ui);
    let screen = (WidgetPosition::from_ui(ui), name.into());
    with_annotations(ui.ctx(), |annotations| annotations.screen = Some(screen));
}

/// Focuses the next control drawn. In a focus group, focuses the selected control.
pub fn focus_next(ui: &Ui) {
    let position = WidgetPosition::from_ui(ui);
    with_annotations(ui.ctx(), |annotations| annotations.focus_request = Some(position));
}

/// Makes `control` receive focus when its modal opens, in place of the first control.
pub fn set_initial_focus(control: &Response) {
    with_annotations(&control.ctx, |annotations| annotations.initial_focus = Some(control.id));
}

/// Returns whether `control` has focus and should show its tooltip. A control that was focused automatically, as the
/// first of a new screen, does not, so that the tooltip does not cover the screen.
pub fn should_show_focus_tooltip(control: &Response) -> bool {
    let is_auto_focused = |navigator: &mut FocusNavigator| navigator.auto_focused == Some(control.id);
    control.has_focus()
        && (is_screen_reader_active(&control.ctx) || control.ctx.with_plugin(is_auto_focused) != Some(true))
}

/// Focuses the next control drawn, once, when `ui` first appears.
pub fn focus_first(ui: &Ui) {
    focus_first_if(ui, true);
}

/// Like [`focus_first`], but only if `should_focus` is `true` when `ui` first appears. Call it on every pass.
pub fn focus_first_if(ui: &Ui, should_focus: bool) {
    let pass = ui.ctx().cumulative_pass_nr();
    let age = ui.data_mut(|data| {
        let (first_pass, last_pass) = data.get_temp_mut_or_insert_with(ui.scope_id().with("appeared"), || (pass, pass));
        if std::mem::replace(last_pass, pass) + 1 < pass {
            *first_pass = pass;
        }
        pass - *first_pass
    });
    match age {
        // A form's first frame is only a sizing pass.
        0 => ui.ctx().request_repaint(),
        1 if should_focus => focus_next(ui),
        _ => {}
    }
}

/// Marks `control` as selected in its focus group: Tab enters the group there, and the screen reader announces the
/// selection.
pub fn mark_selected(control: &Response) {
    with_annotations(&control.ctx, |annotations| annotations.selected.push(control.id));
}

/// Announces `text` through the screen reader, if one is active.
pub fn announce(context: &Context, text: impl Into<String>) {
    if is_screen_reader_active(context) {
        let text = text.into();
        with_annotations(context, |annotations| annotations.announcements.push(text));
    }
}

/// Stores `text` under `memory_id`, and returns the previous value if it was stored no earlier than the previous frame.
fn replace_recent(ui: &Ui, memory_id: Id, text: &str) -> Option<String> {
    let pass = ui.ctx().cumulative_pass_nr();
    let previous_entry = ui.data(|data| data.get_temp::<(String, u64)>(memory_id));
    ui.data_mut(|data| data.insert_temp(memory_id, (text.to_owned(), pass)));
    previous_entry.filter(|(_, last_pass)| last_pass + 1 >= pass).map(|(text, _)| text)
}

/// Announces `text` when it changes while visible, such as the result of a roll.
pub fn announce_on_change(ui: &Ui, name: &str, text: &str) {
    if is_screen_reader_active(ui.ctx())
        && replace_recent(ui, ui.scope_id().with(("said", name)), text)
            .is_some_and(|previous_text| previous_text != text)
    {
        announce(ui.ctx(), text);
    }
}

/// Announces `text` when it first appears, such as an error message.
pub fn announce_on_appear(ui: &Ui, text: &str) {
    if is_screen_reader_active(ui.ctx()) && replace_recent(ui, Id::unique(("arrived", text)), "").is_none() {
        announce(ui.ctx(), text);
    }
}
