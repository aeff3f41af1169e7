//! The interface between views and the shell: the context that views read, and the actions and forms that they send.

use std::collections::BTreeSet;
use std::sync::Arc;

use super::file_action::FileAction;
use super::{Command, Route};
use crate::base::{Error, Result, SkillName, text};
use crate::character::{Character, CharacterId, CharacterView, Entry, RollReport, RolledEffect};
use crate::dice::SeededRng;
use crate::roster::{Edit, GroupId, Roster, UndoGroup};
use crate::rules::Skill;
use crate::storage::Settings;

/// A message overlaid at the bottom of the window until the next edit.
#[derive(Clone, Debug, PartialEq)]
pub struct Toast {
    pub text: String,
    pub is_error: bool,
}

/// The destination of an image being selected.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum ImageTarget {
    Portrait(CharacterId),
    /// The character in the wizard, who is not in the roster yet.
    NewCharacter,
    Banner,
}

/// A request from a view, dispatched after the frame is drawn. Add a named variant for each new kind of request.
pub enum Action {
    /// Applies `edit` to the roster. `label` names the undo step.
    Edit { label: String, edit: Edit, undo_group: Option<UndoGroup> },
    /// Runs a menu command.
    Command(Command),
    /// Navigates to a screen.
    Navigate(Route),
    /// Opens a modal form above all others.
    OpenForm(Box<dyn Form>),
    /// Ends the current task.
    EndTask,
    /// Shows a toast.
    Toast(Toast),
    /// Replaces the roster selection with these characters.
    Select(BTreeSet<CharacterId>),
    /// Adds `tag` to each character in `ids`, or removes it.
    Tag { ids: BTreeSet<CharacterId>, tag: String, should_add: bool },
    /// Raises each character by one level, making all choices and rolls automatically.
    GrantLevels(BTreeSet<CharacterId>),
    /// Opens the generator with one NPC for this description.
    GenerateNpc(String),
    /// Clears a group's session grid after the session is recorded.
    ClearSession(GroupId),
    /// Prompts for an image file and assigns it to the target.
    SelectImage(ImageTarget),
    /// Prompts for a rules file and loads it as the house rules.
    LoadRules,
    /// Prompts for a path and writes the house rules to it.
    SaveRules,
    /// Opens, prints or exports.
    File(FileAction),
    /// Enables the adventuring rules and matches free-text entries to the catalogue.
    EnableAdventuring,
    /// Adds a skill to the house rules.
    AddSkill(SkillName, Skill),
    /// Dispatches the actions in order, stopping at the first rejected edit.
    Sequence(Vec<Action>),
}

impl Action {
    pub const NO_OP: Self = Self::Sequence(Vec::new());

    pub fn edit(label: &str, edit: Edit) -> Self {
        Self::Edit { label: label.to_owned(), edit, undo_group: None }
    }

    pub fn record(label: &str, id: CharacterId, entry: Entry) -> Self {
        Self::edit(label, Edit::append_entry(id, entry))
    }

    pub fn open_form(form: impl Form + 'static) -> Self {
        Self::OpenForm(Box::new(form))
    }

    pub fn toast(text: impl Into<String>) -> Self {
        Self::Toast(Toast { text: text.into(), is_error: false })
    }
}

impl From<FileAction> for Action {
    fn from(action: FileAction) -> Self {
        Self::File(action)
    }
}

impl From<Error> for Action {
    fn from(error: Error) -> Self {
        Self::Toast(Toast { text: error.to_string(), is_error: true })
    }
}

impl From<Result<Action>> for Action {
    fn from(action: Result<Action>) -> Self {
        action.unwrap_or_else(Self::from)
    }
}

pub struct ViewContext<'a> {
    pub roster: &'a Arc<Roster>,
    pub rng: &'a mut SeededRng,
    pub settings: &'a Settings,
    /// Whether the roster has unsaved changes.
    pub is_unsaved: bool,
    pub actions: &'a mut Vec<Action>,
}

impl<'a> ViewContext<'a> {
    pub fn send(&mut self, action: impl Into<Action>) {
        self.actions.push(action.into());
    }

    pub fn run_command(&mut self, command: Command) {
        self.send(Action::Command(command));
    }

    /// Shows a button for each of `commands`.
    pub fn show_command_buttons(&mut self, ui: &mut egui::Ui, commands: &[Command]) {
        for command in commands {
            let button = match command.icon() {
                Some(icon) => icon.build_button(ui, command.label()),
                None => egui::Button::new(command.label()),
            };
            if ui.add(button).clicked() {
                self.run_command(*command);
                egui::Popup::close_all(ui.ctx());
            }
        }
    }

    pub fn open_form(&mut self, form: impl Form + 'static) {
        self.send(Action::open_form(form));
    }

    pub fn view(&self, id: CharacterId) -> Result<CharacterView<'a>> {
        let roster: &'a Roster = self.roster;
        roster
            .get(id)
            .map(|character| roster.view(character))
            .ok_or_else(|| user_error!("That character is no longer in the roster."))
    }

    pub fn edit_character(
        &mut self,
        label: &str,
        id: CharacterId,
        change: impl FnOnce(&mut Character) + Send + 'static,
    ) {
        self.send(Action::edit(label, Edit::modify_character(id, change)));
    }

    /// Adds the effect that the rules define for `name`, or else a condition. Returns the roll of any bonus.
    pub fn add_named_effect(&mut self, view: &CharacterView<'_>, name: String) -> Option<RollReport> {
        let (id, label) = (view.character.id, format!("Add {}", text::truncate_for_message(&name)));
        let Some(RolledEffect { effect, roll }) = view.roll_effect(&name, view.state.level, self.rng) else {
            self.edit_character(&label, id, |character| character.add_condition(name));
            return None;
        };
        self.edit_character(&label, id, |character| character.add_effect(effect));
        roll
    }

    /// Sends an edit made by text input. Keystrokes in one field are merged into one undo step.
    pub fn send_text_edit(&mut self, ui: &egui::Ui, label: &str, edit: Edit) {
        let undo_group = ui
            .memory(|memory| memory.focused())
            .filter(|_| ui.ctx().text_edit_focused())
            .map(|field| UndoGroup(field.value()));
        self.send(Action::Edit { label: label.to_owned(), edit, undo_group });
    }
}

/// A modal form's properties and content.
pub trait Form {
    fn title(&self) -> String;

    /// Returns the id under which egui keeps the form's size and focus.
    fn id(&self) -> egui::Id {
        egui::Id::unique(("form", self.title()))
    }

    /// Returns the labels of the submit buttons. The first is the primary button.
    fn button_labels(&self) -> Vec<&'static str>;

    fn ui(&mut self, ui: &mut egui::Ui, cx: &mut ViewContext<'_>) -> Result<Action>;

    fn width(&self) -> f32 {
        520.0
    }

    /// Whether the form manages its own scrolling. If so, it is given all the available height.
    fn has_scroll_area(&self) -> bool {
        false
    }

    fn dismiss_label(&self) -> &'static str {
        if self.button_labels().is_empty() { "Close" } else { "Cancel" }
    }

    /// Returns the action to send on submit. Override it if the action depends on the button, or can be built only
    /// once.
    fn handle_submit(&mut self, _button_index: usize, action: Action) -> Action {
        action
    }

    /// Whether Ctrl+Enter, or Enter with no control focused, presses the main button.
    fn has_default_button(&self) -> bool {
        true
    }

    /// Whether the form is only a prompt, with no user input to lose.
    fn is_prompt(&self) -> bool {
        false
    }
}
