//! Executes the actions that views send.

use super::Modal;
use super::jobs::JobMode;
use crate::app::action::{Action, ImageTarget, Toast};
use crate::app::desktop::open_externally;
use crate::app::file_action::FileAction;
use crate::app::prompt_dialog::PromptDialog;
use crate::app::tasks::Task;
use crate::app::{App, Route, widgets};
use crate::base::{EncodedImage, Progress};
use crate::roster::{Company, Edit};
use crate::rules::Rules;
use crate::session::Request;

impl App {
    pub(in crate::app) fn dispatch_action(&mut self, action: impl Into<Action>) {
        self.try_dispatch_action(action.into());
    }

    /// Returns `false` if an edit was rejected, which also cancels the rest of a sequence.
    fn try_dispatch_action(&mut self, action: Action) -> bool {
        match action {
            Action::Edit { label, edit, undo_group } => {
                self.toast = self
                    .session
                    .document_mut()
                    .apply_edit(&label, edit.with_time(crate::storage::current_time()), undo_group)
                    .err()
                    .map(|error| Toast { text: error.to_string(), is_error: true });
                if self.toast.is_none() && undo_group.is_none() {
                    widgets::announce(&self.context, format!("Done: {label}"));
                }
                return self.toast.is_none();
            }
            Action::Command(command) => self.run_command(command),
            Action::Navigate(route) => self.navigate(route),
            Action::OpenForm(form) => self.open_modal(Modal::Form(form)),
            Action::EndTask => self.task = None,
            Action::Toast(toast) => self.toast = Some(toast),
            Action::Select(ids) => self.screens.selected = ids,
            Action::GrantLevels(ids) => self.grant_levels(ids),
            Action::GenerateNpc(description) => {
                self.screens.generator.show_description(description);
                self.navigate(Route::Generator);
            }
            Action::ClearSession(group) => self.screens.group.clear_session(group),
            Action::Tag { ids, tag, should_add } => {
                let edit = self.roster().build_tag_edit(&ids, &tag, should_add);
                return self.try_dispatch_action(edit.map(|edit| Action::edit("Tag", edit)).into());
            }
            Action::SelectImage(target) => self.prompt_for_image(move |app, image| app.assign_image(target, image)),
            Action::File(action) => self.dispatch_file_action(action),
            Action::LoadRules => self.import_rules(),
            Action::SaveRules => self.export_rules(),
            Action::EnableAdventuring => {
                return self.try_dispatch_action(Action::edit(
                    "Turn on adventuring",
                    self.roster().build_enable_adventuring_edit(),
                ));
            }
            Action::AddSkill(name, skill) => {
                let mut rulebook = (**self.roster().rules()).clone();
                rulebook.skills.insert(name, skill);
                let edit = Rules::from_rulebook(rulebook).map(Edit::SetRules);
                return self.try_dispatch_action(edit.map(|edit| Action::edit("Add a skill", edit)).into());
            }
            Action::Sequence(actions) => return actions.into_iter().all(|action| self.try_dispatch_action(action)),
        }
        true
    }

    fn assign_image(&mut self, target: ImageTarget, image: EncodedImage) {
        match target {
            ImageTarget::Portrait(id) => {
                let edit = Edit::modify_character(id, |character| character.portrait = Some(image));
                self.dispatch_action(Action::edit("Portrait", edit));
            }
            ImageTarget::NewCharacter => {
                if let Some(Task::Wizard(wizard)) = &mut self.task {
                    wizard.set_portrait(image);
                }
            }
            ImageTarget::Banner => {
                let company = self.roster().company().map(|company| Company { image: Some(image), ..company.clone() });
                self.dispatch_action(Action::edit("Banner", Edit::SetCompany(company.map(Box::new))));
            }
        }
    }

    fn dispatch_file_action(&mut self, action: FileAction) {
        match action {
            FileAction::Open(path) => self.send_request(Request::Open(path)),
            FileAction::RestoreBackup(path) => self.restore_backup(path),
            FileAction::Print { scope, layout } => {
                self.screens.print.reset(scope, layout);
                self.navigate(Route::Print);
            }
            FileAction::Export { request, format, destination } => self.start_export(&request, format, destination),
            FileAction::Copy { scope, text_format } => self.copy_stat_blocks(scope, text_format),
            FileAction::SendToPlayers(group) => self.send_to_players(group),
            FileAction::OpenWebPage(url) => self.open_web_page(url),
            FileAction::SelectTableFile(import_kind) => self.prompt_for_table(import_kind),
            FileAction::PreviewText(import_kind, text) => self.preview_text(import_kind, text),
            FileAction::SetPaperSize(paper) => {
                self.settings.paper_size = Some(paper);
                self.save_settings();
            }
            FileAction::SetLargeType(is_large_type) => {
                self.settings.is_large_type = is_large_type;
                self.save_settings();
            }
            FileAction::SetSheetSection { section, is_included } => {
                if is_included {
                    self.settings.omitted_sections.remove(&section);
                } else {
                    self.settings.omitted_sections.insert(section);
                }
                self.save_settings();
            }
            FileAction::SetIncludeNotes(should_include_notes) => {
                self.settings.should_omit_notes = !should_include_notes;
                self.save_settings();
            }
        }
    }

    fn open_web_page(&mut self, url: String) {
        let target = url.clone();
        let job = move |_: &Progress| Ok(open_externally(target));
        self.spawn_job("", JobMode::Silent, job, |app, result| {
            if result != Ok(true) {
                let instruction = "No browser could be started. Copy the address, and paste it into a browser:";
                app.offer_to_copy("The page was not opened", instruction, url);
            }
        });
    }

    pub(super) fn open_log_directory(&mut self) {
        const TITLE: &str = "The log folder was not opened";
        let store = self.store.clone();
        let job = move |_: &Progress| {
            let directory = store.ensure_log_directory()?;
            Ok((open_externally(&directory), directory))
        };
        self.spawn_job("", JobMode::Silent, job, |app, result| match result {
            Ok((true, _)) => {}
            Ok((false, directory)) => {
                let instruction = "No file manager could be started. The log is in this folder:";
                app.offer_to_copy(TITLE, instruction, directory.display().to_string());
            }
            Err(error) => app.show_error(TITLE, error),
        });
    }

    /// Offers to copy `address`, a URL or a path that no program opened.
    fn offer_to_copy(&mut self, title: &str, instruction: &str, address: String) {
        let dialog = PromptDialog::new(title, format!("{instruction}\n\n{address}"));
        self.prompt_for_confirmation(dialog, "Copy the address", |app, is_confirmed| {
            if is_confirmed {
                app.context.copy_text(address);
                app.dispatch_action(Action::toast("The address is copied."));
            }
        });
    }
}
