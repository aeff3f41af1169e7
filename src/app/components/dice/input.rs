//! A drawn die that is also an input field, and the animations and announcement that follow a roll.

use std::collections::BTreeMap;

use egui::emath::easing;
use egui::text::{CCursor, CCursorRange};
use egui::{
    Color32, Context, CursorIcon, Id, Rect, Role, Sense, Stroke, TextEdit, Ui, UiBuilder, Vec2, WidgetInfo, vec2,
};

use crate::app::theme;
use crate::app::widgets::{self, Animation, Canvas, Die, DieEmphasis, NumberField, TUMBLE_DURATION};
use crate::base::text;
use crate::dice::{DiceTray, Roll, RollKind, RollRequest, SeededRng};

/// The seconds that a bar takes to grow after its die has landed.
const GROWTH_DURATION: f32 = 0.45;
/// The seconds between the first and the last of several dice that are rolled together.
const STAGGER_DURATION: f32 = 0.3;
const TYPING_LABEL: &str = "Type real dice";

pub fn format_roll_name(request: &RollRequest) -> String {
    let subject = text::capitalise_first(&request.name);
    match request.kind {
        RollKind::Knowledge | RollKind::Ability | RollKind::Item => subject,
        RollKind::HitPoints if request.index > 0 => format!("{subject} hit die {}", request.index + 1),
        RollKind::HitPoints if subject.is_empty() => "Hit die".to_owned(),
        RollKind::HitPoints => format!("{subject} hit die"),
        RollKind::AbilityHonour | RollKind::MasteryHonour => format!("{subject}: honour die"),
        RollKind::Course => format!("{subject}: course roll"),
        RollKind::Mastery => format!("{subject}: mastery die"),
    }
}

/// Describes one roll in full, or several briefly: `Forgery 3, 9, 4; Guile 1, 2, 2`.
fn describe_rolls(requests: &[&RollRequest]) -> String {
    if let [request @ RollRequest { roll: Some(roll), .. }] = requests {
        return format!("{} {roll}", format_roll_name(request));
    }
    let groups = requests.chunk_by(|a, b| format_roll_name(a) == format_roll_name(b)).map(|group| {
        let faces = group.iter().filter_map(|request| request.roll).map(Roll::face);
        format!("{} {}", format_roll_name(group[0]), text::join(faces, ", "))
    });
    text::join(groups, "; ")
}

fn get_tumble(request: &RollRequest) -> Animation {
    Animation::new(("tumble", request.key()))
}

fn get_growth(request: &RollRequest) -> Animation {
    Animation::new(("growth", request.key()))
}

/// Returns the memory ID for whether a digit was typed for `request` since it was focused or rolled.
fn get_typing_id(request: &RollRequest) -> Id {
    Id::unique(("is typing", request.key()))
}

/// Selects the text of a die's field, so that the next digit replaces it, unless that digit continues a number. The
/// text is invisible, so the user cannot manage its selection.
fn update_selection(ui: &Ui, field_id: Id, request: &RollRequest, has_focus: bool) {
    const MAX_SELECTED_CHARS: usize = 100;
    let (has_text_input, is_pointer_down) = ui.input(|input| {
        (input.events.iter().any(|event| matches!(event, egui::Event::Text(_))), input.pointer.any_down())
    });
    let was_typing = ui.data_mut(|data| data.remove_temp::<bool>(get_typing_id(request))).is_some();
    if !has_focus {
        return;
    }
    if !was_typing && let Some(mut state) = TextEdit::load_state(ui.ctx(), field_id) {
        state.cursor.set_char_range(Some(CCursorRange::two(CCursor::new(0), CCursor::new(MAX_SELECTED_CHARS))));
        state.store(ui.ctx(), field_id);
    }
    if (was_typing || has_text_input) && !is_pointer_down && *request.dice.face_range().end() > 9 {
        ui.data_mut(|data| data.insert_temp(get_typing_id(request), true));
    }
}

fn start_tumble(context: &Context, request: &RollRequest, delay: f32) {
    context.data_mut(|data| data.remove_temp::<bool>(get_typing_id(request)));
    get_tumble(request).with_delay(delay).start(context);
    get_growth(request).with_delay(delay + TUMBLE_DURATION).start(context);
}

/// Returns the part of the roll's value that its bar shows so far, which is 0 until it is rolled.
pub fn get_animated_value(context: &Context, request: &RollRequest) -> f32 {
    let progress = easing::cubic_out(get_growth(request).get_progress(context, GROWTH_DURATION));
    request.roll.map_or(0.0, |roll| roll.value() as f32 * progress)
}

/// Returns whether `request` is rolled and its animations have finished.
pub fn is_revealed(context: &Context, request: &RollRequest) -> bool {
    request.roll.is_some() && get_growth(request).get_progress(context, GROWTH_DURATION) >= 1.0
}

/// Consumes an R key press, and returns whether there was one.
fn consume_roll_key(ui: &Ui) -> bool {
    let is_r = |event: &egui::Event| matches!(event, egui::Event::Text(text) if text.eq_ignore_ascii_case("r"));
    ui.input_mut(|input| input.events.extract_if(.., |event| is_r(event)).count() > 0)
}

/// Makes text fields in `ui` invisible, except for the frame around invalid input.
fn hide_text_fields(ui: &mut Ui) {
    let visuals = ui.visuals_mut();
    visuals.override_text_color = Some(Color32::TRANSPARENT);
    visuals.text_edit_bg_color = Some(Color32::TRANSPARENT);
    visuals.selection.bg_fill = Color32::TRANSPARENT;
    visuals.selection.stroke = Stroke::NONE;
    visuals.text_cursor.stroke = Stroke::NONE;
    for widget in [&mut visuals.widgets.inactive, &mut visuals.widgets.hovered, &mut visuals.widgets.active] {
        widget.bg_stroke = Stroke::NONE;
    }
}

/// The rolls that a list of dice showed in one pass, by request key.
#[derive(Clone, Default)]
struct RollSnapshot {
    pass: u64,
    rolls: BTreeMap<String, Option<Roll>>,
}

/// Shows the dice of one list, and stores their rolls in a tray.
pub struct DiceInput<'a> {
    tray: &'a mut DiceTray,
    rng: &'a mut SeededRng,
    /// Whether the next blank die takes focus.
    should_focus_blank_die: bool,
    /// The memory ID for the key of the request that was last typed, which must not tumble.
    typed_key_id: Id,
}

impl<'a> DiceInput<'a> {
    /// Creates the input for `requests`, and animates and announces those that were rolled since the previous pass.
    pub fn new(ui: &Ui, tray: &'a mut DiceTray, rng: &'a mut SeededRng, requests: &[&RollRequest]) -> Self {
        let memory_id = ui.scope_id().with(("rolls", requests.first().map(|request| request.key())));
        let (pass, typed_key_id) = (ui.ctx().cumulative_pass_nr(), memory_id.with("typed"));
        let rolls = requests.iter().map(|request| (request.key(), request.roll)).collect();
        let (previous, typed_key) = ui.data_mut(|data| {
            let previous = std::mem::replace(data.get_temp_mut_or_default(memory_id), RollSnapshot { pass, rolls });
            (previous, data.remove_temp::<String>(typed_key_id))
        });
        let mut new_rolls = requests.to_vec();
        new_rolls.retain(|request| {
            let has_changed = previous.rolls.get(&request.key()).copied().flatten() != request.roll;
            previous.pass + 1 >= pass && has_changed && request.roll.is_some() && !request.dice.is_flat()
        });
        for (index, request) in new_rolls.iter().enumerate() {
            if typed_key == Some(request.key()) {
                get_growth(request).start(ui.ctx());
            } else {
                start_tumble(ui.ctx(), request, STAGGER_DURATION * index as f32 / new_rolls.len() as f32);
            }
        }
        if !new_rolls.is_empty() {
            widgets::announce(ui.ctx(), describe_rolls(&new_rolls));
        }
        Self { tray, rng, should_focus_blank_die: false, typed_key_id }
    }

    /// Shows a button at the left of `row` that focuses the first blank die. It is outside the tab
    /// order, because Tab reaches the dice themselves.
    pub fn show_typing_button(&mut self, ui: &mut Ui, row: &Canvas) {
        const SIZE: Vec2 = vec2(108.0, 24.0);
        let rect = Rect::from_min_size(row.to_screen(0.0, (row.response.rect.height() - SIZE.y) / 2.0), SIZE);
        let mut child = ui.new_child(UiBuilder::new().max_rect(rect));
        let button = Canvas::new_unfocusable_button(&mut child, SIZE, TYPING_LABEL);
        button.draw_card_frame(false);
        let font = theme::regular_font(theme::LABEL);
        button.draw_text_centred(SIZE.x / 2.0, SIZE.y / 2.0, SIZE.x, TYPING_LABEL, font, button.colours.text);
        self.should_focus_blank_die = button.response.on_hover_text("Type each roll, then press Tab.").clicked();
    }

    /// Shows the die for `request`, centred vertically in `row` at `x`.
    pub fn show_die(&mut self, ui: &mut Ui, row: &Canvas, x: f32, request: &RollRequest, style: DieStyle) {
        let y = row.response.rect.height() / 2.0;
        if request.dice.is_flat() {
            let (font, label) = (theme::bold_font(theme::BODY), text::format_signed(request.dice.modifier()));
            row.draw_text_centred(x, y, 60.0, &label, font, row.colours.accent);
            return;
        }
        let rect = Rect::from_center_size(row.to_screen(x, y), Vec2::splat(style.size));
        let die = Die::new(request.dice.sides(), request.roll.map(Roll::face));
        die.with_size(style.size).with_emphasis(style.emphasis).with_tumble(get_tumble(request)).draw(row, x, y);

        // The ID is independent of the layout, so that focus stays on the die when the window is resized.
        let builder = UiBuilder::new().scope_id(Id::unique(("die", ui.layer_id(), request.key()))).max_rect(rect);
        let mut child = ui.new_child(builder.layout(egui::Layout::centered_and_justified(egui::Direction::TopDown)));
        if request.roll.is_none() && std::mem::take(&mut self.should_focus_blank_die) {
            widgets::focus_next(&child);
        }
        let name = format!("{} at level {}", format_roll_name(request), request.level);
        let label = format!("Roll for {name}, {}", request.dice);
        let field_id = child.scope_id().with(label.as_str());
        let has_focus = ui.memory(|memory| memory.has_focus(field_id));
        let mut should_roll = has_focus && consume_roll_key(ui);
        update_selection(ui, field_id, request, has_focus);
        self.show_field(&mut child, &label, request, style.size);
        if has_focus && request.roll.is_none() {
            let colour = if style.emphasis == DieEmphasis::High { row.colours.on_accent } else { row.colours.text };
            row.draw_line((x, y - 4.0), (x, y + 7.0), 1.5, colour);
        }
        // While rolls are being typed, a click focuses the die's field instead.
        if request.roll.is_none() && !ui.ctx().text_edit_focused() {
            let button = child.interact(rect, field_id.with("roll"), Sense::CLICK);
            button.widget_info(|| WidgetInfo::labeled(Role::Button, true, format!("Roll {name}")));
            should_roll |= button.on_hover_cursor(CursorIcon::PointingHand).clicked();
        }
        if should_roll {
            self.tray.set_roll(request, Some(self.rng.roll_dice(request.dice)));
            // A reroll may repeat the face, which `new` would not detect.
            start_tumble(ui.ctx(), request, 0.0);
            ui.ctx().request_repaint();
        }
    }

    /// Shows the invisible text field that covers a die.
    fn show_field(&mut self, ui: &mut Ui, label: &str, request: &RollRequest, width: f32) {
        hide_text_fields(ui);
        let mut face = request.roll.map(|roll| i64::from(roll.face()));
        if NumberField::for_die(label, request.dice).with_width(width).show_optional(ui, &mut face) {
            self.tray.set_roll(request, face.and_then(|face| request.dice.roll_from_face(face).ok()));
            ui.data_mut(|data| data.insert_temp(self.typed_key_id, request.key()));
            ui.ctx().request_repaint();
        }
    }
}

#[derive(Clone, Copy)]
pub struct DieStyle {
    pub size: f32,
    pub emphasis: DieEmphasis,
}
