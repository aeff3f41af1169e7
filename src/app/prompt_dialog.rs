//! A message dialog, or a prompt with one or two submit buttons.

use std::sync::atomic::{AtomicU64, Ordering};

use egui::{Id, Ui};

use super::action::{Action, ViewContext};
use super::form::Form;
use crate::base::Result;

pub struct PromptDialog {
    /// Unique to this dialog, so that it does not inherit the focus of a previous one with the same title.
    id: Id,
    title: String,
    text: String,
    buttons: Vec<&'static str>,
    dismiss_label: &'static str,
    action: Option<Action>,
    /// False unless set, so that a shortcut cannot confirm a destructive answer.
    has_default_answer: bool,
}

impl PromptDialog {
    pub fn new(title: &str, text: String) -> Self {
        static NEXT_ID: AtomicU64 = AtomicU64::new(0);
        Self {
            id: Id::unique(("prompt", NEXT_ID.fetch_add(1, Ordering::Relaxed))),
            title: title.to_owned(),
            text,
            buttons: Vec::new(),
            dismiss_label: "Cancel",
            action: None,
            has_default_answer: false,
        }
    }

    pub fn from_message(title: &str, text: String) -> Self {
        Self::new(title, text).with_dismiss_label("Close")
    }

    pub fn from_lines(title: &str, introduction: String, lines: &[String]) -> Self {
        const MAX_LINES: usize = 50;
        let overflow_note = (lines.len() > MAX_LINES).then(|| format!("And {} more.", lines.len() - MAX_LINES));
        Self::from_message(
            title,
            crate::base::text::join(
                [introduction].into_iter().chain(lines.iter().take(MAX_LINES).cloned()).chain(overflow_note),
                "\n\n",
            ),
        )
    }

    pub fn with_dismiss_label(self, dismiss_label: &'static str) -> Self {
        Self { dismiss_label, ..self }
    }

    /// If `has_default_answer`, the first button has the initial focus and Ctrl+Enter presses it, so it must discard
    /// nothing. Otherwise the dismiss button has the initial focus.
    pub fn with_default_answer(self, has_default_answer: bool) -> Self {
        Self { has_default_answer, ..self }
    }

    /// Adds one submit button, which sends `action`.
    pub fn with_action(self, label: &'static str, action: Action) -> Self {
        Self { buttons: vec![label], action: Some(action), ..self }
    }

    /// Adds submit buttons that send no action. The shell reads the form's outcome instead.
    pub fn with_buttons(self, buttons: Vec<&'static str>) -> Self {
        Self { buttons, ..self }
    }
}

impl Form for PromptDialog {
    fn title(&self) -> String {
        self.title.clone()
    }

    fn id(&self) -> Id {
        self.id
    }

    fn button_labels(&self) -> Vec<&'static str> {
        self.buttons.clone()
    }

    fn dismiss_label(&self) -> &'static str {
        self.dismiss_label
    }

    fn has_default_button(&self) -> bool {
        self.has_default_answer || self.buttons.is_empty()
    }

    fn is_prompt(&self) -> bool {
        true
    }

    fn ui(&mut self, ui: &mut Ui, _: &mut ViewContext<'_>) -> Result<Action> {
        ui.label(&self.text);
        Ok(Action::NO_OP)
    }

    fn handle_submit(&mut self, _: usize, default_action: Action) -> Action {
        self.action.take().unwrap_or(default_action)
    }
}
