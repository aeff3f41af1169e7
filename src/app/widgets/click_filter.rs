//! Filters pointer clicks before any control receives them.

use egui::accesskit;
use egui::{Context, Event, Plugin, PointerButton, Pos2, RawInput, Response};

/// The maximum time between one click's release and the next press in a double click.
const DOUBLE_CLICK_MAX_SECONDS: f64 = 0.35;
const DOUBLE_CLICK_MAX_DISTANCE: f32 = 8.0;

/// Suppresses the second click of a double click, because the first may have moved a different button under the
/// pointer.
#[derive(Default)]
pub struct DoubleClickFilter {
    /// The position of the last click, and the time of the next frame after it, so that a slow frame does not count
    /// towards the interval.
    last_click: Option<(Pos2, Option<f64>)>,
    /// Whether a press was suppressed, in which case its release is suppressed too.
    is_suppressing: bool,
}

/// Returns whether `button` was clicked, exempting it from the double-click filter. For harmless buttons such as "next
/// page".
pub fn is_clicked_allowing_repeats(button: &Response) -> bool {
    if button.clicked() {
        button.ctx.with_plugin(|filter: &mut DoubleClickFilter| filter.last_click = None);
    }
    button.clicked()
}

/// Returns whether `position` is in the focused text field, where a double click selects a word.
fn is_over_text_field(context: &Context, position: Pos2) -> bool {
    let field = context.memory(|memory| memory.focused()).and_then(|id| context.read_response(id));
    context.text_edit_focused() && field.is_some_and(|field| field.rect.contains(position))
}

impl Plugin for DoubleClickFilter {
    fn debug_name(&self) -> &'static str {
        "single clicks"
    }

    fn input_hook(&mut self, context: &Context, input: &mut RawInput) {
        let current_time = input
            .time
            .unwrap_or_else(|| context.input(|previous_input| previous_input.time) + f64::from(input.predicted_dt));
        if let Some((_, ready_time)) = &mut self.last_click {
            ready_time.get_or_insert(current_time);
        }
        input.events.retain(|event| match *event {
            Event::PointerButton { pos, button: PointerButton::Primary, pressed: true, .. } => {
                let is_double_click = self.last_click.is_some_and(|(first_position, ready_time)| {
                    first_position.distance(pos) <= DOUBLE_CLICK_MAX_DISTANCE
                        && current_time - ready_time.unwrap_or(current_time) <= DOUBLE_CLICK_MAX_SECONDS
                });
                self.is_suppressing = is_double_click && !is_over_text_field(context, pos);
                !self.is_suppressing
            }
            Event::PointerButton { pos, button: PointerButton::Primary, pressed: false, .. } => {
                let should_retain = !std::mem::take(&mut self.is_suppressing);
                if should_retain {
                    self.last_click = Some((pos, None));
                }
                should_retain
            }
            _ => true,
        });
    }
}

/// Delays a click by one frame, so that a text field can commit its input before the click removes the field.
///
/// A mouse press and release already span frames. A tap or a screen reader's click arrives in a single frame, so it is
/// deferred here.
#[derive(Default)]
pub struct CommitBeforeClick {
    deferred_events: Vec<Event>,
}

impl Plugin for CommitBeforeClick {
    fn debug_name(&self) -> &'static str {
        "entries first"
    }

    fn input_hook(&mut self, context: &Context, input: &mut RawInput) {
        if !self.deferred_events.is_empty() {
            input.events.splice(..0, self.deferred_events.drain(..));
            return;
        }
        if !context.text_edit_focused() {
            return;
        }
        for (index, event) in input.events.iter().enumerate() {
            let first_deferred_index = match event {
                Event::PointerButton { pressed: true, .. } => index + 1,
                Event::AccessKitActionRequest(request) if request.action == accesskit::Action::Click => {
                    super::commit_pending_input(context);
                    index
                }
                _ => continue,
            };
            self.deferred_events = input.events.split_off(first_deferred_index);
            return;
        }
    }

    fn on_end_pass(&mut self, ui: &mut egui::Ui) {
        if !self.deferred_events.is_empty() {
            ui.ctx().request_repaint();
        }
    }
}
