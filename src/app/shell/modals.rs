//! The stack of modal forms, and what the shell does when each one closes.

use super::file_dialog::PathsCallback;
use super::file_picker::FilePicker;
use crate::app::App;
use crate::app::action::{Action, Form};
use crate::app::form::FormOutcome;
use crate::app::prompt_dialog::PromptDialog;
use crate::base::Error;
use crate::session::{Answer, Event};

/// Receives `true` if the user confirmed, and `false` if they cancelled.
type ConfirmationCallback = Box<dyn FnOnce(&mut App, bool)>;

pub enum Modal {
    /// A form that sends its own action on submit.
    Form(Box<dyn Form>),
    /// The session's prompt, with the answer for each submit button.
    SessionPrompt(PromptDialog, Vec<Answer>),
    Confirmation(PromptDialog, ConfirmationCallback),
    FilePicker(Box<FilePicker>, PathsCallback),
}

impl Modal {
    pub(super) fn form(&self) -> &dyn Form {
        match self {
            Self::Form(form) => form.as_ref(),
            Self::SessionPrompt(dialog, _) | Self::Confirmation(dialog, _) => dialog,
            Self::FilePicker(picker, _) => picker.as_ref(),
        }
    }

    pub fn form_mut(&mut self) -> &mut dyn Form {
        match self {
            Self::Form(form) => form.as_mut(),
            Self::SessionPrompt(dialog, _) | Self::Confirmation(dialog, _) => dialog,
            Self::FilePicker(picker, _) => picker.as_mut(),
        }
    }

    pub(super) fn is_session_prompt(&self) -> bool {
        matches!(self, Self::SessionPrompt(..))
    }

    /// Returns whether closing the form could lose user input.
    pub(super) fn has_input(&self) -> bool {
        !self.form().is_prompt() && !self.form().button_labels().is_empty()
    }
}

impl App {
    pub(super) fn open_modal(&mut self, modal: Modal) {
        egui::Popup::close_all(&self.context);
        self.modals.push(modal);
    }

    /// Shows `dialog` with one submit button named `label`, and passes the result to `callback`.
    pub(super) fn prompt_for_confirmation(
        &mut self,
        dialog: PromptDialog,
        label: &'static str,
        callback: impl FnOnce(&mut Self, bool) + 'static,
    ) {
        self.open_modal(Modal::Confirmation(dialog.with_buttons(vec![label]), Box::new(callback)));
    }

    pub(super) fn show_error(&mut self, title: &str, error: Error) {
        self.dispatch_action(Action::open_form(PromptDialog::from_message(title, error.to_string())));
    }

    /// Continues the operation that opened `modal`, which has been removed from the stack.
    pub(in crate::app) fn finish_modal(&mut self, modal: Modal, outcome: FormOutcome) {
        match (modal, outcome) {
            (Modal::Form(_), _) => {}
            (Modal::SessionPrompt(_, answers), FormOutcome::Submitted { button_index }) => {
                self.send_event(Event::Answered(answers.get(button_index).copied().unwrap_or(Answer::Cancel)));
            }
            (Modal::SessionPrompt(..), FormOutcome::Dismissed) => self.send_event(Event::Answered(Answer::Cancel)),
            (Modal::Confirmation(_, callback), _) => callback(self, outcome != FormOutcome::Dismissed),
            (Modal::FilePicker(picker, callback), FormOutcome::Submitted { .. }) => {
                callback(self, picker.resolve_paths().unwrap_or_default());
            }
            (Modal::FilePicker(_, callback), FormOutcome::Dismissed) => callback(self, Vec::new()),
        }
    }
}
