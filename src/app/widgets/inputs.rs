//! Text input fields, and the validation errors that block a form's submission.

use egui::{Context, Id, Label, Margin, Response, RichText, Sense, TextEdit, Ui};

use crate::app::theme::{self, colours};
use crate::base::{Error, Result};

const FIELD_MARGIN: Margin = Margin::symmetric(7, 5);

/// Shows `body` with `label` above it.
pub fn show_labelled<R>(ui: &mut Ui, label: &str, body: impl FnOnce(&mut Ui) -> R) -> R {
    let response = ui.vertical(|ui| {
        ui.spacing_mut().item_spacing.y = 3.0;
        // The control has its own accessible name, so this label is not focusable by a screen reader.
        let text = RichText::new(label).font(theme::regular_font(theme::LABEL)).color(colours(ui).muted_text);
        ui.add(Label::new(text).extend().sense(Sense::hover()));
        body(ui)
    });
    response.inner
}

pub(super) fn build_text_edit<'t>(ui: &Ui, label: &str, text: &'t mut String, is_multiline: bool) -> TextEdit<'t> {
    let field = if is_multiline { TextEdit::multiline(text) } else { TextEdit::singleline(text) };
    field.id(ui.scope_id().with(label)).margin(FIELD_MARGIN)
}

/// Shows a single-line text field. `placeholder` is displayed while it is empty.
pub fn show_text_input(ui: &mut Ui, label: &str, placeholder: &str, width: f32, text: &mut String) -> Response {
    ui.add(build_text_edit(ui, label, text, false).hint_text(placeholder).desired_width(width)).accessible_name(label)
}

/// A [`show_text_input`] that restores its previous `text` if it is blank when it loses focus.
pub fn show_required_line(ui: &mut Ui, label: &str, placeholder: &str, width: f32, text: &mut String) -> Response {
    let previous_text = text.clone();
    let response = show_text_input(ui, label, placeholder, width, text);
    let key = response.id.with("original text");
    if response.has_focus() {
        ui.data_mut(|data| {
            data.get_temp_mut_or(key, previous_text);
        });
    } else if let Some(original_text) = ui.data_mut(|data| data.remove_temp::<String>(key))
        && response.lost_focus()
        && text.trim().is_empty()
    {
        *text = original_text;
    }
    response
}

/// Shows a multi-line text field.
pub fn show_text_area(ui: &mut Ui, label: &str, row_count: usize, text: &mut String) -> Response {
    ui.add(build_text_edit(ui, label, text, true).desired_rows(row_count).desired_width(f32::INFINITY))
        .accessible_name(label)
}

/// Shows a search field with an explicit `id`, so that a command can focus it.
pub fn show_search_field(ui: &mut Ui, id: Id, label: &str, placeholder: &str, text: &mut String) {
    ui.add(
        build_text_edit(ui, label, text, false)
            .id(id)
            .hint_text(placeholder)
            .char_limit(200)
            .desired_width(f32::INFINITY),
    )
    .accessible_name(label);
}

/// Shows an editor for `items`, with one item per line. Returns the new items when they change. Blank lines are removed
/// when the field loses focus.
pub fn show_lines_editor(ui: &mut Ui, label: &str, items: &[String]) -> Option<Vec<String>> {
    let mut text = items.join("\n");
    let response = show_text_area(ui, label, 3, &mut text);
    if response.lost_focus() {
        let named_items: Vec<String> = text.lines().filter(|line| !line.trim().is_empty()).map(str::to_owned).collect();
        return (named_items != items).then_some(named_items);
    }
    response.changed().then(|| if text.is_empty() { Vec::new() } else { text.split('\n').map(str::to_owned).collect() })
}

fn get_field_error_key() -> Id {
    Id::unique("field error")
}

/// Records `error` as a validation error, which blocks submission of the current step or form.
pub fn report_field_error(ui: &Ui, error: Error) {
    ui.data_mut(|data| {
        data.get_temp_mut_or_default::<Option<Error>>(get_field_error_key()).get_or_insert(error);
    });
}

/// Takes the first validation error recorded since the previous call, if any.
pub fn take_field_error(context: &Context) -> Result<()> {
    context.data_mut(|data| data.remove_temp::<Option<Error>>(get_field_error_key())).flatten().map_or(Ok(()), Err)
}
