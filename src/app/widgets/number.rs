//! The input field for numbers, and for other short values that must parse before they are applied.
//!
//! On a screen, input is applied when it is committed: on Enter, on focus loss, or on a command such as Save. In a
//! [`draft_scope`] nothing is recorded until the form is submitted, so the value updates on each keystroke and previews
//! stay current. In both cases invalid input leaves the value unchanged, remains in the field, and shows an error.

use std::fmt::Display;
use std::ops::RangeInclusive;

use egui::text::{CCursor, CCursorRange};
use egui::{Align2, Context, Id, Key, Response, Stroke, StrokeKind, TextEdit, Ui, UiBuilder, UiStackInfo};

use super::inputs::build_text_edit;
use super::{report_field_error, show_error, show_labelled, show_tooltip};
use crate::app::theme::colours;
use crate::base::{Error, Gold, Money, Result, check_range, number_parser, text};
use crate::dice::Dice;

const DRAFT_TAG: &str = "draft";
const FACE_WIDTH: f32 = 44.0;
const SHORT_WIDTH: f32 = 52.0;
const LONG_WIDTH: f32 = 96.0;
const MAX_CHARS: usize = 2000;

/// Returns a `UiBuilder` for a form or a task, whose values are not recorded until it is submitted.
pub fn draft_scope() -> UiBuilder {
    UiBuilder::new().ui_stack_info(UiStackInfo::default().with_tag(DRAFT_TAG))
}

fn get_commit_key() -> Id {
    Id::unique("finishing entries")
}

fn get_rejected_input_key() -> Id {
    Id::unique("refused entry")
}

/// Makes the fields drawn later in this frame commit their pending input.
pub fn commit_pending_input(context: &Context) {
    let pass = context.cumulative_pass_nr();
    context.data_mut(|data| data.insert_temp(get_commit_key(), pass));
}

/// Takes the error for input that was just rejected on a screen, if any.
pub fn take_rejected_input_error(context: &Context) -> Option<Error> {
    context.data_mut(|data| data.remove_temp::<Option<Error>>(get_rejected_input_key())).flatten()
}

/// Returns whether `field` should commit its input, because of a command, a click elsewhere or focus loss.
pub fn should_commit(ui: &Ui, field: &Response) -> bool {
    let is_commit_requested = ui.data(|data| data.get_temp(get_commit_key())) == Some(ui.ctx().cumulative_pass_nr());
    let is_pointer_pressed = ui.input(|input| input.pointer.any_pressed());
    let has_focus = ui.memory(|memory| memory.has_focus(field.id));
    is_commit_requested || is_pointer_pressed && !field.contains_pointer() || !has_focus
}

/// Input that has been typed but not yet committed.
#[derive(Clone)]
struct PendingInput<T> {
    text: String,
    /// The value before editing began.
    original_value: Option<T>,
    /// The value that the field last wrote. If the caller sets a different one, the pending input is discarded.
    last_value: Option<T>,
    /// The number of the last pass that drew the field.
    last_pass: u64,
    /// Whether the input was committed while invalid, and the error was reported.
    is_rejected: bool,
}

type Parser<'a, T> = Box<dyn Fn(&str) -> Result<T> + 'a>;

/// An input field for an integer, a weight, a die's face, or any other value parsed from short text.
pub struct NumberField<'a, T = i64> {
    label: &'a str,
    width: f32,
    placeholder: String,
    is_live: bool,

    parser: Parser<'a, T>,
    formatter: Box<dyn Fn(&T) -> String + 'a>,
}

impl<'a> NumberField<'a> {
    /// Creates a field for an integer in `range`, or an expression that evaluates to one.
    pub fn new(label: &'a str, range: RangeInclusive<i64>) -> Self {
        let width = if *range.end() > 9999 { LONG_WIDTH } else { SHORT_WIDTH };
        let parse = move |text: &str| {
            let number = number_parser::parse_integer(text).map_err(|error| error.with_context(label))?;
            check_range(label, number, range.clone())?;
            Ok(number)
        };
        Self::with_parser(label, parse, i64::to_string).with_width(width)
    }

    /// Creates a field for a physical roll of `dice`, entered as marked on the dice.
    pub fn for_die(label: &'a str, dice: Dice) -> Self {
        let parse = move |text: &str| Ok(dice.parse_face(text)?.face().into());
        Self::with_parser(label, parse, i64::to_string).with_width(FACE_WIDTH).with_live_update()
    }
}

impl<'a> NumberField<'a, Money> {
    /// Creates a field for coins, such as `3 gp 5 sp`. A bare number or expression is in gold, and a negative amount is
    /// a loss.
    pub fn for_money(label: &'a str) -> Self {
        let parse = move |text: &str| {
            let parse_as_gold =
                |error| number_parser::parse_integer(text).map(|gold| Gold::new(gold).into()).map_err(|_| error);
            text.parse().or_else(parse_as_gold).map_err(|error: Error| error.with_context(label))
        };
        Self::with_parser(label, parse, Money::to_string).with_width(128.0)
    }
}

impl<'a> NumberField<'a, f64> {
    /// Creates a field for a weight in pounds, which accepts `0.5`, `0,5`, `1/2` or `2 oz`.
    pub fn for_weight(label: &'a str) -> Self {
        const MAX_POUNDS: f64 = 1e6;
        let parse = move |text: &str| {
            let pounds = number_parser::parse_weight(text).map_err(|error| error.with_context(label))?;
            ensure!((0.0..=MAX_POUNDS).contains(&pounds), "{label} must be from 0 to 1,000,000 lb.");
            Ok(pounds)
        };
        Self::with_parser(label, parse, |pounds| format!("{} lb", (pounds * 1e4).round() / 1e4)).with_width(76.0)
    }
}

impl<'a, T: Clone + PartialEq + Send + Sync + 'static> NumberField<'a, T> {
    /// Creates a field with a custom `parser` and `formatter`.
    pub fn with_parser(
        label: &'a str,
        parser: impl Fn(&str) -> Result<T> + 'a,
        formatter: impl Fn(&T) -> String + 'a,
    ) -> Self {
        let (parser, formatter) = (Box::new(parser), Box::new(formatter));
        Self { label, width: LONG_WIDTH, placeholder: String::new(), is_live: false, parser, formatter }
    }

    /// Creates a field for a type whose `FromStr` parses its `Display` output, such as dice.
    pub fn for_parsable(label: &'a str) -> Self
    where
        T: std::str::FromStr<Err = Error> + Display,
    {
        Self::with_parser(
            label,
            move |text| text.parse().map_err(|error: Error| error.with_context(label)),
            T::to_string,
        )
    }

    pub fn with_width(self, width: f32) -> Self {
        Self { width, ..self }
    }

    /// Sets the text shown while the field is empty.
    pub fn with_placeholder(self, placeholder: impl Display) -> Self {
        Self { placeholder: placeholder.to_string(), ..self }
    }

    /// Updates the value on each keystroke, even outside a form. For a value that is not saved, such as an amount
    /// beside a button.
    pub fn with_live_update(self) -> Self {
        Self { is_live: true, ..self }
    }

    /// Shows the field below its label. Returns whether the value changed.
    pub fn show_with_label(self, ui: &mut Ui, value: &mut T) -> bool {
        show_labelled(ui, self.label, |ui| self.show(ui, value))
    }

    /// Returns whether the value changed.
    pub fn show(self, ui: &mut Ui, value: &mut T) -> bool {
        let mut optional = Some(value.clone());
        let has_changed = self.edit_value(ui, &mut optional, false);
        if let Some(new_value) = optional {
            *value = new_value;
        }
        has_changed
    }

    /// Shows the field, treating empty input as `None`. Returns whether the value changed.
    pub fn show_optional(self, ui: &mut Ui, value: &mut Option<T>) -> bool {
        self.edit_value(ui, value, true)
    }

    fn format_value(&self, value: Option<&T>) -> String {
        value.map(&self.formatter).unwrap_or_default()
    }

    /// Shows the underlying text field, which selects all its text when it gains focus.
    fn show_text_edit(&self, ui: &mut Ui, text: &mut String) -> Response {
        let align = if self.width.is_finite() { Align2::RIGHT_CENTER } else { Align2::LEFT_CENTER };
        let field =
            build_text_edit(ui, self.label, text, false).hint_text(self.placeholder.as_str()).char_limit(MAX_CHARS);
        let field = ui.add(field.desired_width(self.width).align(align)).accessible_name(self.label);

        if field.gained_focus() {
            let mut state = TextEdit::load_state(ui.ctx(), field.id).unwrap_or_default();
            state.cursor.set_char_range(Some(CCursorRange::two(CCursor::new(0), CCursor::new(text.chars().count()))));
            state.store(ui.ctx(), field.id);
        }
        field
    }

    fn edit_value(self, ui: &mut Ui, value: &mut Option<T>, can_be_empty: bool) -> bool {
        let (id, pass, incoming_value) = (ui.scope_id().with(self.label), ui.ctx().cumulative_pass_nr(), value.clone());
        let pending = ui.data_mut(|data| data.remove_temp::<Option<PendingInput<T>>>(id)).flatten();
        let pending = pending
            .filter(|pending_input| pending_input.last_value == incoming_value && pending_input.last_pass + 1 >= pass);
        let mut text = pending
            .as_ref()
            .map_or_else(|| self.format_value(incoming_value.as_ref()), |pending_input| pending_input.text.clone());
        let field = self.show_text_edit(ui, &mut text);
        if pending.is_none() && !field.changed() {
            return false;
        }
        let was_rejected = !field.changed() && pending.as_ref().is_some_and(|pending_input| pending_input.is_rejected);
        let original_value = pending.map_or(incoming_value.clone(), |pending_input| pending_input.original_value);
        if field.lost_focus() && ui.input(|input| input.key_pressed(Key::Escape)) {
            *value = original_value;
            ui.ctx().request_repaint();
            return *value != incoming_value;
        }

        let is_in_draft = ui.stack().iter().any(|frame_info| frame_info.tags().contains(DRAFT_TAG));
        let is_committed = should_commit(ui, &field);
        let parsed_value = match text.trim() {
            "" if can_be_empty => Ok(None),
            text => (self.parser)(text).map(Some),
        };
        match &parsed_value {
            Ok(parsed_value) if is_committed || is_in_draft || self.is_live => value.clone_from(parsed_value),
            _ => value.clone_from(&original_value),
        }
        match parsed_value {
            Ok(_) if is_committed => {
                ui.ctx().request_repaint();
                return *value != incoming_value;
            }
            Ok(parsed_value) => {
                let formatted_value = self.format_value(parsed_value.as_ref());
                // Omit the tooltip if formatting only appends the unit, because it would cover the next field.
                let formatted_key = text::normalise_name(&formatted_value);
                let suffix = formatted_key.strip_prefix(&text::normalise_name(&text));
                if !suffix.is_some_and(|suffix| suffix.chars().all(char::is_alphabetic)) {
                    show_tooltip(&field, |ui| drop(ui.label(format!("= {formatted_value}"))));
                }
            }
            Err(error) => {
                ui.painter().rect_stroke(field.rect, 5.0, Stroke::new(2.0, colours(ui).accent), StrokeKind::Inside);
                show_tooltip(&field, |ui| show_error(ui, &error));
                if is_committed && !was_rejected && !is_in_draft {
                    ui.data_mut(|data| {
                        data.insert_temp(
                            get_rejected_input_key(),
                            Some(user_error!("{error} The value was not changed.")),
                        )
                    });
                }
                report_field_error(ui, error);
            }
        }
        let pending_input = PendingInput {
            text,
            original_value,
            last_value: value.clone(),
            last_pass: pass,
            is_rejected: was_rejected || is_committed,
        };
        ui.data_mut(|data| data.insert_temp(id, Some(pending_input)));
        *value != incoming_value
    }
}
