//! Command enablement and dispatch.

use std::collections::BTreeSet;

use egui::Modifiers;

use super::help::HelpForm;
use super::table_import::PasteForm;
use super::{DialogMode, PathRequest};
use crate::app::action::Action;
use crate::app::character::correction::CorrectionForm;
use crate::app::file_action::{Destination, FileAction, ImportKind};
use crate::app::prompt_dialog::PromptDialog;
use crate::app::roster::award::AwardForm;
use crate::app::roster::roster_table::get_search_field_id;
use crate::app::tasks::Task;
use crate::app::{App, Command, Route, Tab, theme, widgets};
use crate::base::{Result, text};
use crate::character::{CharacterId, CharacterSpec, CharacterView};
use crate::dice::SeededRng;
use crate::export::ExportRequest;
use crate::format;
use crate::print::LayoutKind;
use crate::roster::{Edit, Roster};
use crate::session::Request;

fn build_quick_character_action(roster: &Roster, rng: &mut SeededRng) -> Result<Action> {
    let mut character = CharacterSpec::roll_quick_character(roster.table_rules(), rng)?;
    roster.create_name_generator().assign_name(&mut character, roster.rules(), rng);
    character.roll_face(roster.table_rules(), rng);
    let route = Route::Character(character.id, Tab::Play);
    Ok(Action::Sequence(vec![Action::edit("Quick character", Edit::Insert(vec![character])), Action::Navigate(route)]))
}

fn build_revert_level_action(view: &CharacterView<'_>) -> Result<Action> {
    let journal = view.revert_last_level()?;
    let edit = Action::edit(
        "Revert a level",
        Edit::modify_character(view.character.id, |character| character.journal = journal),
    );
    Ok(Action::Sequence(vec![
        edit,
        Action::toast(format!("Level {} was reverted. Undo restores it.", view.state.level)),
    ]))
}

impl App {
    /// Returns the character currently displayed.
    fn current_character(&self) -> Option<CharacterView<'_>> {
        let Route::Character(id, _) = self.screens.route() else { return None };
        self.roster().get(id).map(|character| self.roster().view(character))
    }

    /// Returns the characters that commands apply to: the displayed character or group, or the roster selection.
    fn get_target_ids(&self) -> BTreeSet<CharacterId> {
        match self.screens.route() {
            Route::Character(id, _) => BTreeSet::from([id]),
            Route::Roster => self.screens.selected.clone(),
            Route::Group(id) => {
                self.roster().get_group(id).map(|group| group.collect_ids(self.roster())).unwrap_or_default()
            }
            _ => BTreeSet::new(),
        }
    }

    /// Returns the request that the menu's export commands would use for the current screen.
    fn build_export_request(&self) -> ExportRequest {
        self.screens.build_export_request(self.roster(), &self.settings)
    }

    /// Returns the label of `command`, including its target.
    pub(super) fn format_command_label(&self, command: Command) -> String {
        let step_label = match command {
            Command::Export(format) => {
                return format!(
                    "Export {} as {}…",
                    self.build_export_request().format_label(self.roster()),
                    format.label()
                );
            }
            Command::Print => return format!("Print {}…", self.build_export_request().format_label(self.roster())),
            Command::Undo => self.session.document().undo_label(),
            Command::Redo => self.session.document().redo_label(),
            _ => None,
        };
        match step_label {
            Some(step_label) => format!("{}: {step_label}", command.label()),
            None => command.label().to_owned(),
        }
    }

    pub(super) fn is_command_enabled(&self, command: Command) -> bool {
        use Command as C;
        let has_characters = !self.roster().characters().is_empty();
        match command {
            C::Quit
            | C::ZoomIn
            | C::ZoomOut
            | C::ZoomReset
            | C::Theme(_)
            | C::ToggleReducedMotion
            | C::ToggleBuiltInPicker => true,
            _ if !self.modals.is_empty() => false,
            C::Help | C::OpenLogDirectory | C::About => true,
            C::New | C::Open | C::Save | C::SaveAs | C::OpenSample => !self.has_exclusive_job(),
            _ if self.task.is_some() => false,
            C::RestoreBackup => self.session.path().is_some(),
            C::AddFiles | C::ImportTable | C::PasteTable | C::ImportRulesTable => !self.has_exclusive_job(),
            C::Export(format) => {
                let request = self.build_export_request();
                let has_content = if request.has_characters() {
                    request.scope.character_count(self.roster()) > 0
                } else {
                    format.has_pages()
                };
                has_content && !self.has_exclusive_job()
            }
            C::Copy(_) => {
                !matches!(self.screens.route(), Route::Generator | Route::HouseRules)
                    && self.build_export_request().scope.character_count(self.roster()) > 0
            }
            C::Find | C::AwardXp => has_characters,
            C::Undo => self.session.document().undo_label().is_some(),
            C::Redo => self.session.document().redo_label().is_some(),
            C::LevelUp => self.current_character().is_some_and(|view| view.next_level().is_ok()),
            C::RevertLevel => self.current_character().is_some_and(|view| view.find_last_level_index().is_ok()),
            C::CorrectLevels | C::NextTab | C::PreviousTab => self.current_character().is_some(),
            C::GenerateMissingFaces => self.roster().characters().iter().any(|character| !character.has_portrait()),
            C::Duplicate | C::Delete => {
                self.current_character().is_some()
                    || self.screens.route() == Route::Roster && !self.screens.selected.is_empty()
            }
            C::Print
            | C::GuidedCharacter
            | C::QuickCharacter
            | C::CharacterFromPaper
            | C::Roster
            | C::Generate
            | C::Company
            | C::HouseRules => true,
        }
    }

    /// Handles shortcuts, dropped files and the window's close button. The returned commands run after this frame's
    /// text input is committed.
    pub(in crate::app) fn handle_input(&mut self) -> Vec<Action> {
        let (context, mut commands) = (self.context.clone(), Vec::new());
        if context.input(|input| !input.keys_down.is_empty() || !input.events.is_empty()) {
            let mut shortcuts: Vec<_> = Command::all()
                .flat_map(|command| command.shortcuts().into_iter().map(move |shortcut| (shortcut, command)))
                .collect();
            // Ctrl+S also matches Ctrl+Shift+S, so test shortcuts with Shift first.
            shortcuts.sort_by_key(|(shortcut, _)| !shortcut.modifiers.contains(Modifiers::SHIFT));
            for (shortcut, command) in shortcuts {
                let shift_matches = |input: &egui::InputState| {
                    command == Command::ZoomIn || shortcut.modifiers.shift || !input.modifiers.shift
                };
                if self.is_command_enabled(command)
                    && context.input_mut(|input| shift_matches(input) && input.consume_shortcut(&shortcut))
                {
                    commands.push(Action::Command(command));
                }
            }
        }
        let dropped_paths: Vec<_> =
            context.input(|input| input.raw.dropped_files.iter().map(|file| file.path().to_owned()).collect());
        if !dropped_paths.is_empty() && self.is_command_enabled(Command::AddFiles) {
            self.import_files(dropped_paths);
        }
        if let Some(text) = self.get_pasted_table() {
            self.preview_text(ImportKind::Characters, text);
        }
        if std::mem::take(&mut self.is_close_requested) {
            commands.push(Action::Command(Command::Quit));
        }
        commands
    }

    /// Returns text pasted on the start screen or the roster table while no text field has focus.
    fn get_pasted_table(&self) -> Option<String> {
        let is_paste_accepted = matches!(self.screens.route(), Route::Start | Route::Roster)
            && self.is_command_enabled(Command::PasteTable);
        if !is_paste_accepted || self.context.text_edit_focused() {
            return None;
        }
        let get_paste_text =
            |event: &egui::Event| if let egui::Event::Paste(text) = event { Some(text.clone()) } else { None };
        self.context.input(|input| input.events.iter().find_map(get_paste_text))
    }

    pub(in crate::app) fn save_settings(&mut self) {
        // Settings are not critical, so a failure to save them is not reported.
        self.store.save_settings(&self.settings).ok();
    }

    pub fn run_command(&mut self, command: Command) {
        if self.is_command_enabled(command) {
            let action = self.execute_command(command);
            self.dispatch_action(action);
        }
    }

    fn prompt_open(&mut self) {
        let request =
            PathRequest { title: "Open a roster", mode: DialogMode::Open, extensions: format::EXTENSIONS.into() };
        self.prompt_for_path(request, |app, path| app.send_request(Request::Open(path)));
    }

    /// Runs `command`, which is Undo or Redo, and shows what it changed.
    fn undo_or_redo(&mut self, command: Command) {
        let (title, previous_roster) = (self.format_command_label(command), self.roster().clone());
        if command == Command::Undo {
            self.session.document_mut().undo();
        } else {
            self.session.document_mut().redo();
        }
        let changes = self.roster().describe_changes(&previous_roster);
        self.dispatch_action(Action::toast(format!("{title}. {changes}")));
    }

    fn execute_command(&mut self, command: Command) -> Result<Action> {
        use Command as C;
        let (roster, target_ids) = (self.roster().clone(), self.get_target_ids());
        let get_target = || {
            target_ids
                .first()
                .and_then(|id| roster.get(*id))
                .map(|character| roster.view(character))
                .ok_or_else(|| user_error!("Open a character first."))
        };
        let zoom = self.context.zoom_factor();
        match command {
            C::New => self.send_request(Request::New),
            C::Open => self.prompt_open(),
            C::Save => self.send_request(Request::Save),
            C::SaveAs => self.send_request(Request::SaveAs),
            C::RestoreBackup => self.show_backups(),
            C::OpenSample => self.send_request(Request::OpenSample),
            C::Quit => self.send_request(Request::Close),
            C::AddFiles => self.prompt_import_files(),
            C::ImportTable => self.prompt_for_table(ImportKind::Characters),
            C::PasteTable => return Ok(Action::open_form(PasteForm::new(ImportKind::Characters))),
            C::ImportRulesTable => return Ok(Action::open_form(PasteForm::new(ImportKind::HouseRules))),
            C::Export(format) => self.start_export(&self.build_export_request(), format, Destination::File),
            C::Copy(text_format) => self.copy_stat_blocks(self.build_export_request().scope, text_format),
            C::Print => match self.screens.route() {
                Route::Character(id, _) => self.screens.show_sheet(id),
                Route::Print => {}
                _ => {
                    return Ok(FileAction::Print {
                        scope: self.build_export_request().scope,
                        layout: LayoutKind::Sheet,
                    }
                    .into());
                }
            },
            C::Undo | C::Redo => self.undo_or_redo(command),
            C::Find => self
                .context
                .memory_mut(|memory| memory.request_focus(get_search_field_id(self.screens.route() == Route::Roster))),
            C::GuidedCharacter => self.task = Some(Task::new_wizard(&roster, &mut self.rng)),
            C::CharacterFromPaper => self.task = Some(Task::new_paper_entry(&roster)),
            C::LevelUp => self.task = Some(Task::new_level_up(&get_target()?)?),
            C::QuickCharacter => return build_quick_character_action(&roster, &mut self.rng),
            C::AwardXp => return Ok(Action::open_form(AwardForm::new(&roster, target_ids))),
            C::CorrectLevels => {
                return Ok(Action::open_form(CorrectionForm::new(&get_target()?, get_target()?.state.level)));
            }
            C::RevertLevel => return build_revert_level_action(&get_target()?),
            C::GenerateMissingFaces => {
                return Ok(Action::edit("Draw faces", roster.build_missing_faces_edit(&mut self.rng)));
            }
            C::Duplicate => {
                return Ok(Action::edit("Duplicate", roster.build_duplicate_edit(&target_ids, &mut self.rng)));
            }
            C::Delete => {
                let toast = Action::toast(format!(
                    "Deleted {}. Undo restores them.",
                    text::format_plural(target_ids.len(), "character")
                ));
                return Ok(Action::Sequence(vec![Action::edit("Delete", Edit::Remove(target_ids)), toast]));
            }
            C::Roster => self.navigate(Route::Roster),
            C::Generate => self.navigate(Route::Generator),
            C::Company => self.navigate(Route::Company),
            C::HouseRules => self.navigate(Route::HouseRules),
            C::NextTab | C::PreviousTab => self.screens.cycle_tab(&roster, command == C::NextTab),
            C::ZoomIn => self.context.set_zoom_factor(((zoom * 10.0).round() + 1.0).min(30.0) / 10.0),
            C::ZoomOut => self.context.set_zoom_factor(((zoom * 10.0).round() - 1.0).max(5.0) / 10.0),
            C::ZoomReset => self.context.set_zoom_factor(1.0),
            C::Theme(choice) => {
                theme::set_theme(&self.context, choice);
                self.settings.theme = choice;
                self.save_settings();
            }
            C::ToggleReducedMotion => {
                self.settings.should_reduce_motion = !self.settings.should_reduce_motion;
                widgets::set_motion_enabled(&self.context, !self.settings.should_reduce_motion);
                self.save_settings();
            }
            C::ToggleBuiltInPicker => {
                self.settings.should_use_built_in_picker = !self.settings.should_use_built_in_picker;
                self.save_settings();
            }
            C::Help => return Ok(Action::open_form(HelpForm::default())),
            C::OpenLogDirectory => self.open_log_directory(),
            C::About => {
                let text = format!("Version {}\n\n{}", env!("CARGO_PKG_VERSION"), include_str!("../../../NOTICE"));
                return Ok(Action::open_form(PromptDialog::from_message("About Sagewright", text)));
            }
        }
        Ok(Action::NO_OP)
    }
}
