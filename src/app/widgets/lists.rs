//! Selection widgets: combo boxes, segmented controls, radio buttons and chips.

use std::fmt::Display;

use egui::{Button, ComboBox, Event, EventFilter, Id, Key, Modifiers, Popup, Response, Ui};

use crate::app::theme::colours;
use crate::base::{collation, text};

/// After this long without a keystroke, type-ahead starts a new prefix.
const TYPE_AHEAD_TIMEOUT_SECONDS: f64 = 1.2;

/// The state of type-ahead search in a combo box.
#[derive(Clone)]
struct TypeAheadState {
    prefix: String,
    last_input_time: f64,
    /// The index of the option that was selected before the first keystroke.
    initial_index: Option<usize>,
}

fn get_type_ahead_state(ui: &Ui, combo_box_id: Id) -> Option<TypeAheadState> {
    let current_time = ui.input(|input| input.time);
    ui.data(|data| data.get_temp::<TypeAheadState>(combo_box_id))
        .filter(|state| current_time - state.last_input_time < TYPE_AHEAD_TIMEOUT_SECONDS)
}

/// Selects an option by the text typed in this frame. A prefix that matches no option restores the initial selection.
fn handle_type_ahead<T: PartialEq + Clone>(
    ui: &Ui,
    combo_box: &Response,
    value: &mut T,
    options: impl FnOnce() -> Vec<(T, String)>,
) {
    let get_typed_text =
        |event: &Event| if let Event::Text(text) = event { collation::fold_accents(text) } else { String::new() };
    let (new_text, current_time): (String, f64) =
        ui.input(|input| (input.events.iter().map(get_typed_text).collect(), input.time));
    if new_text.is_empty() {
        return;
    }
    let options = options();
    let current_index = options.iter().position(|(option, _)| option == value);
    let mut state = get_type_ahead_state(ui, combo_box.id).unwrap_or(TypeAheadState {
        prefix: String::new(),
        last_input_time: current_time,
        initial_index: current_index,
    });
    state.prefix.push_str(&new_text);
    state.last_input_time = current_time;
    let keys: Vec<String> = options.iter().map(|(_, name)| collation::fold_accents(name)).collect();
    let exact_match = keys.iter().position(|key| *key == state.prefix);
    let best_match =
        exact_match.or_else(|| keys.iter().position(|key| key.starts_with(&state.prefix))).or(state.initial_index);
    if let Some((option, _)) = best_match.and_then(|index| options.get(index)) {
        value.clone_from(option);
    }
    ui.data_mut(|data| data.insert_temp(combo_box.id, state));
    combo_box.request_focus();
}

/// Shows a combo box with type-ahead search. `none_label`, if given, adds an option for `None`. Returns whether `value`
/// changed.
pub fn show_optional_combo_box<T: PartialEq + Clone + Display>(
    ui: &mut Ui,
    label: &str,
    none_label: Option<&str>,
    value: &mut Option<T>,
    options: impl IntoIterator<Item = T> + Clone,
) -> bool {
    if ui.memory(|memory| memory.focused()).is_some_and(|combo_box| get_type_ahead_state(ui, combo_box).is_some()) {
        // A space during type-ahead must not open the popup.
        ui.input_mut(|input| input.consume_key(Modifiers::NONE, Key::Space));
    }
    let previous_value = value.clone();
    let format_option = |option: &T| text::capitalise_first(&text::truncate_for_message(&option.to_string()));
    let selected_text = value.as_ref().map_or(none_label.unwrap_or("Choose…").to_owned(), format_option);
    let width =
        (selected_text.chars().count() as f32 * 7.5 + 48.0).clamp(120.0, 240.0).min(ui.available_width().max(90.0));
    let combo_box =
        ComboBox::from_id_salt(label).selected_text(selected_text).width(width).truncate().show_ui(ui, |ui| {
            ui.spacing_mut().item_spacing.y = 0.0;
            ui.style_mut().wrap_mode = Some(egui::TextWrapMode::Extend);
            if let Some(none_label) = none_label {
                ui.selectable_value(value, None, none_label);
            }
            for option in options.clone() {
                let row = ui.selectable_value(value, Some(option.clone()), format_option(&option));
                if row.gained_focus() {
                    row.scroll_to_me(None);
                }
                if value.as_ref() == Some(&option) {
                    super::mark_selected(&row);
                    super::scroll_into_view(ui, row.rect, option.to_string());
                }
                if row.clicked() {
                    ui.close();
                }
            }
        });
    let is_open = combo_box.inner.is_some();
    let combo_box = combo_box.response.accessible_name(label);
    if combo_box.clicked() || previous_value != *value {
        combo_box.request_focus();
    }
    if combo_box.has_focus() {
        // Up and Down open the popup, and then move within it.
        let filter = EventFilter { vertical_arrows: !is_open, ..EventFilter::default() };
        ui.memory_mut(|memory| memory.set_focus_lock_filter(combo_box.id, filter));
        let is_arrow_pressed = ui.input(|input| input.key_pressed(Key::ArrowDown) || input.key_pressed(Key::ArrowUp));
        if is_arrow_pressed && !is_open && !combo_box.gained_focus() {
            Popup::open_id(ui.ctx(), combo_box.id.with("popup"));
            ui.ctx().request_repaint();
        }
    }
    if is_open || combo_box.has_focus() {
        handle_type_ahead(ui, &combo_box, value, || {
            let labelled_options = options.into_iter().map(|option| (Some(option.clone()), option.to_string()));
            [(None, none_label.unwrap_or_default().to_owned())].into_iter().chain(labelled_options).collect()
        });
    }
    previous_value != *value
}

/// Shows a combo box in which one option is always selected. Returns whether `value` changed.
pub fn show_combo_box<T: PartialEq + Clone + Display>(
    ui: &mut Ui,
    label: &str,
    value: &mut T,
    options: impl IntoIterator<Item = T> + Clone,
) -> bool {
    let mut optional = Some(value.clone());
    let has_changed = show_optional_combo_box(ui, label, None, &mut optional, options);
    if let Some(selected_value) = optional {
        *value = selected_value;
    }
    has_changed
}

/// Shows `options` as a row of mutually exclusive buttons. Returns whether `value` changed.
pub fn show_segmented_control<T: PartialEq + Clone>(ui: &mut Ui, value: &mut T, options: &[(T, &str)]) -> bool {
    let previous_value = value.clone();
    let show_buttons = |ui: &mut Ui| {
        ui.spacing_mut().item_spacing = egui::vec2(5.0, 5.0);
        for (option, label) in options {
            let button = ui.add(Button::new(*label).selected(*option == previous_value));
            if *option == previous_value {
                super::mark_selected(&button);
            }
            if button.clicked() {
                *value = option.clone();
            }
        }
    };
    super::show_focus_group(ui, "", |ui| ui.horizontal_wrapped(show_buttons));
    previous_value != *value
}

/// Shows `caption` above a group of [`show_radio_button`] controls, which form a single tab stop.
pub fn show_radio_group(ui: &mut Ui, caption: &str, body: impl FnOnce(&mut Ui)) {
    super::show_caption(ui, caption);
    super::show_focus_group(ui, caption, body);
}

/// Shows a radio button. Returns whether `option` was newly selected.
pub fn show_radio_button<T: PartialEq>(ui: &mut Ui, value: &mut T, option: T, label: &str) -> bool {
    let is_selected = *value == option;
    let button = ui.radio_value(value, option, label);
    if is_selected {
        super::mark_selected(&button);
    }
    button.changed()
}

/// Shows each of `items` as a chip that removes it when clicked. Returns whether one was removed.
pub fn show_removable_chips<T>(ui: &mut Ui, items: &mut Vec<T>, name: impl Fn(&T) -> String) -> bool {
    let initial_count = items.len();
    ui.horizontal_wrapped(|ui| {
        ui.spacing_mut().item_spacing = egui::vec2(5.0, 5.0);
        items.retain(|item| {
            let name = text::truncate_for_message(&name(item));
            let chip = ui.add(Button::new(format!("{name}  ×")).fill(colours(ui).track));
            chip.widget_info(|| egui::WidgetInfo::labeled(egui::Role::Button, true, format!("Remove {name}")));
            !chip.clicked()
        });
    });
    initial_count != items.len()
}
