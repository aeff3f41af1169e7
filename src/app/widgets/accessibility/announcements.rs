//! Screen reader announcements, beyond each control's accessible name.
//!
//! Announcements go to a live region. Orca before version 45 ignores live regions, but does announce a change in the
//! focused control's description, so on Linux they are added to the description too.

use egui::accesskit::{Live, Node, NodeId, TreeUpdate};
use egui::{Context, Id, LayerId, Order, Role};

use super::tab_stops::TabStops;
use crate::base::text;

/// The number of frames that a tooltip takes to appear. Its text is part of its control's announcement.
const DEBOUNCE_FRAMES: u8 = 3;
const MAX_TEXTS: usize = 60;
const USE_ORCA_WORKAROUNDS: bool = cfg!(not(any(windows, target_os = "macos")));

/// How focus reached the current control.
#[derive(Default)]
pub struct FocusChange {
    /// Static text that focus skipped, such as a step's title.
    pub skipped_text: Vec<Id>,
    pub is_arrow_key: bool,
}

#[derive(Default)]
pub struct Announcer {
    focused: Option<Id>,
    /// Frames since the last focus change or announcement. Nothing is announced until it reaches `DEBOUNCE_FRAMES`.
    idle_frame_count: u8,
    has_focus_changed: bool,
    /// The focused node last reported to the screen reader.
    reported_focus: Option<(NodeId, Node)>,
    description: String,
    /// The value of the focused combo box.
    combo_box_value: Option<String>,
    pending: Vec<String>,
    announcement: String,
    /// Each announcement gets a new node id, so that identical text can be announced twice.
    announcement_count: u64,
}

/// Joins `texts` as sentences, so that the speech synthesiser pauses between them.
fn join_sentences(texts: impl IntoIterator<Item = String>) -> String {
    let mut texts: Vec<String> = texts.into_iter().filter(|text| !text.trim().is_empty()).take(MAX_TEXTS).collect();
    texts.dedup();
    let add_full_stop = |text: String| if text.ends_with(['.', '?', '!', ':']) { text } else { text + "." };
    text::join(texts.into_iter().map(add_full_stop), " ")
}

/// Returns whether the label or graphic `id` has any text to read.
pub fn has_text(context: &Context, id: Id) -> bool {
    !super::is_screen_reader_active(context) || get_node_text(context, id).is_some_and(|text| !text.trim().is_empty())
}

/// Returns the role, name and value of the node `id` in this frame.
fn read_node(context: &Context, id: Id) -> Option<(Role, String, String)> {
    context.viewport(|viewport| {
        let node = viewport.this_pass.accesskit_state.as_ref()?.nodes.get(&id)?;
        let [name, value] = [node.label(), node.value()].map(|text| text.unwrap_or_default().to_owned());
        Some((node.role(), name, value))
    })
}

fn get_node_text(context: &Context, id: Id) -> Option<String> {
    match read_node(context, id)? {
        (Role::Label, _, value) => Some(value),
        (Role::Image, name, _) => Some(name),
        _ => None,
    }
}

/// Returns the layer in which the focused `control` shows its tooltip.
pub fn get_tooltip_layer(control: Id) -> LayerId {
    LayerId::new(Order::Tooltip, control.with("explanation"))
}

/// Returns a control's hover text and tooltip text, excluding any that its name already contains.
fn collect_tooltip_texts(context: &Context, control: Id) -> Vec<String> {
    let (tooltip_ids, hover_text) = context.viewport(|viewport| {
        let pass = &viewport.this_pass;
        let tooltip_ids: Vec<Id> = pass.widgets.get_layer(get_tooltip_layer(control)).map(|widget| widget.id).collect();
        let node = pass.accesskit_state.as_ref().and_then(|state| state.nodes.get(&control));
        (tooltip_ids, node.and_then(Node::description).map(str::to_owned))
    });
    let name = read_node(context, control).map(|(_, name, _)| name).unwrap_or_default();
    let texts = hover_text.into_iter().chain(tooltip_ids.into_iter().filter_map(|id| get_node_text(context, id)));
    texts.filter(|text| !name.contains(text)).collect()
}

/// Returns all the text to announce for the newly focused control `id`.
fn describe_focused_control(context: &Context, id: Id, stops: &TabStops, focus_change: &FocusChange) -> Vec<String> {
    let (mut texts, stop_index) = (Vec::new(), stops.find_index(id));
    match read_node(context, id) {
        Some((Role::ComboBox, _, value)) => texts.push(value),
        // Orca cannot query a text field's content.
        Some((Role::TextInput | Role::MultilineTextInput, _, value)) if USE_ORCA_WORKAROUNDS => {
            texts.push(text::truncate_for_message(&value));
        }
        Some((Role::Button | Role::Tab, ..))
            if stop_index.is_some_and(|stop_index| stops.0[stop_index].is_selected) =>
        {
            texts.push("selected".to_owned());
        }
        _ => {}
    }
    let following_ids =
        stop_index.into_iter().flat_map(|stop_index| stops.iter_text_after(stop_index, !focus_change.is_arrow_key));
    let row_label_ids = stop_index.into_iter().flat_map(|stop_index| stops.iter_row_label(stop_index));
    texts.extend(
        focus_change.skipped_text.iter().copied().chain(row_label_ids).filter_map(|id| get_node_text(context, id)),
    );
    texts.extend(collect_tooltip_texts(context, id));
    texts.extend(following_ids.filter_map(|id| get_node_text(context, id)));
    texts
}

impl Announcer {
    pub fn end_frame(
        &mut self,
        context: &Context,
        title: &str,
        stops: &TabStops,
        focus_change: &mut FocusChange,
        announcements: Vec<String>,
    ) {
        if context.accesskit_node_builder(egui::accesskit_root_id(), |window| window.set_label(title)).is_none() {
            return;
        }
        let focused_id = context.memory(|memory| memory.focused()).filter(|id| context.has_accesskit_node(*id));
        let value = focused_id.and_then(|id| read_node(context, id)).filter(|(role, ..)| *role == Role::ComboBox);
        let value = value.map(|(.., value)| value);
        if focused_id != self.focused {
            self.focused = focused_id;
            self.has_focus_changed = true;
            self.idle_frame_count = 0;
        } else if value != self.combo_box_value {
            self.pending.extend(value.clone());
            self.idle_frame_count = 0;
        }
        self.combo_box_value = value;
        if !announcements.is_empty() {
            self.pending.extend(announcements);
            self.idle_frame_count = 0;
        }
        if self.idle_frame_count < DEBOUNCE_FRAMES {
            self.idle_frame_count += 1;
            context.request_repaint();
            if self.idle_frame_count == DEBOUNCE_FRAMES {
                self.flush_announcements(context, stops, &std::mem::take(focus_change));
            }
        }
        if let Some(id) = focused_id.filter(|_| !self.has_focus_changed) {
            context.accesskit_node_builder(id, |node| {
                // A label's description is not spoken.
                if node.role() == Role::Label && !self.description.is_empty() {
                    node.set_value(join_sentences([
                        node.value().unwrap_or_default().to_owned(),
                        self.description.clone(),
                    ]));
                } else {
                    node.set_description(self.description.as_str());
                }
            });
        }
        context.accesskit_node_builder(Id::unique(("news", self.announcement_count)), |node| {
            node.set_role(Role::Status);
            node.set_live(Live::Polite);
            node.set_label(self.announcement.as_str());
        });
    }

    fn flush_announcements(&mut self, context: &Context, stops: &TabStops, focus_change: &FocusChange) {
        let announcement = join_sentences(std::mem::take(&mut self.pending));
        let mut texts = Vec::new();
        if !announcement.is_empty() {
            self.announcement_count += 1;
            self.announcement.clone_from(&announcement);
            texts.extend(USE_ORCA_WORKAROUNDS.then_some(announcement));
        }
        if std::mem::take(&mut self.has_focus_changed) {
            texts.extend(
                self.focused.map(|id| describe_focused_control(context, id, stops, focus_change)).unwrap_or_default(),
            );
        } else if texts.is_empty() {
            return;
        }
        let description = join_sentences(texts);
        // Append a space to identical text, so that it still registers as a change.
        self.description =
            if description == self.description && !description.is_empty() { description + " " } else { description };
    }

    /// Withholds a focus change from the screen reader until the new control's full description is known.
    pub fn defer_focus_change(&mut self, update: &mut TreeUpdate) {
        // Preserve the description of the control that is losing focus. Otherwise its hover text would be announced as
        // a change.
        if let Some((previous_id, reported)) = self.reported_focus.as_ref().filter(|(id, _)| *id != update.focus)
            && let Some((_, node)) = update.nodes.iter_mut().find(|(id, _)| id == previous_id)
        {
            node.set_description(reported.description().unwrap_or_default());
        }
        if !self.has_focus_changed {
            self.reported_focus = update.nodes.iter().find(|(id, _)| *id == update.focus).cloned();
            return;
        }
        let root = egui::accesskit_root_id().accesskit_id();
        update.focus = self.reported_focus.as_ref().map_or(root, |(id, _)| *id);
        // Retain a removed control briefly, or the window itself would be announced in the meantime.
        if let Some((id, mut node)) = self.reported_focus.clone()
            && update.nodes.iter().all(|(other, _)| *other != id)
            && let Some((_, window)) = update.nodes.iter_mut().find(|(other, _)| *other == root)
        {
            window.push_child(id);
            node.clear_children();
            node.clear_text_selection();
            update.nodes.push((id, node));
        }
    }
}
