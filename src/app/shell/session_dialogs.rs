//! Builds the dialogs for the session's prompts and notifications.

use std::path::Path;

use super::view_draft::parse_task;
use crate::app::action::Action;
use crate::app::prompt_dialog::PromptDialog;
use crate::base::{Error, text};
use crate::session::{Answer, Notification, Prompt, ViewDraft};
use crate::storage::{Draft, OrphanedDraft, SaveError, format_local_time};

const OPEN_ERROR_TITLE: &str = "The file was not opened";

/// The label and the answer of each submit button. The first is the primary button.
type Choices = Vec<(&'static str, Answer)>;

/// Returns the dialog for `prompt`, and the answer for each of its submit buttons.
pub(super) fn build_prompt_dialog(prompt: &Prompt) -> (PromptDialog, Vec<Answer>) {
    let (dialog, choices): (PromptDialog, Choices) = match prompt {
        Prompt::SaveChanges { loss_warning, .. } => {
            let text = format!("This file has unsaved changes. {}", loss_warning.as_deref().unwrap_or_default());
            // Save also discards the unfinished work, if there is any.
            let dialog = PromptDialog::new("Save your changes?", text).with_default_answer(loss_warning.is_none());
            (dialog, vec![("Save", Answer::Save), ("Don’t save", Answer::Discard)])
        }
        Prompt::DiscardWork { loss_warning, .. } => {
            (PromptDialog::new("Discard unfinished work?", loss_warning.clone()), vec![("Discard", Answer::Discard)])
        }
        Prompt::SaveFailed { error, job, .. } => {
            let (dialog, overwrite_label) = describe_save_error(error, &job.path);
            let mut choices = vec![("Save as another file…", Answer::SaveAs)];
            choices.extend(overwrite_label.map(|label| (label, Answer::Overwrite)));
            (dialog.with_default_answer(true), choices)
        }
        Prompt::OpenBackup { error, version, .. } => {
            let text = format!(
                "{error}\n\nA valid backup was made on {}, with {}. The file changes only when you save.",
                format_local_time(version.backup.created_at),
                text::format_plural(version.loaded_file.roster.characters().len(), "character")
            );
            let dialog = PromptDialog::new(OPEN_ERROR_TITLE, text).with_default_answer(true);
            (dialog, vec![("Open the backup", Answer::OpenBackup)])
        }
        Prompt::RecoverDraft { orphan, .. } => {
            let dialog = PromptDialog::new("Recover unsaved work?", describe_orphaned_draft(orphan))
                .with_dismiss_label("Not now")
                .with_default_answer(true);
            (dialog, vec![("Recover", Answer::Recover), ("Discard", Answer::Discard)])
        }
    };
    let (labels, answers) = choices.into_iter().unzip();
    (dialog.with_buttons(labels), answers)
}

/// Returns a dialog that explains `error`, and the label for overwriting `path` if that can succeed.
fn describe_save_error(error: &SaveError, path: &Path) -> (PromptDialog, Option<&'static str>) {
    let path = path.display();
    match error {
        SaveError::PreconditionFailed => {
            let text = format!(
                "{path} has changed since it was opened here. If you replace it, its current content is kept as a \
                backup."
            );
            (PromptDialog::new("The file has changed on disk", text), Some("Replace it"))
        }
        SaveError::Missing => {
            let text = format!(
                "{path} was moved, renamed or deleted since it was opened. Saving it there again makes a new file, \
                and leaves a moved one as it was."
            );
            (PromptDialog::new("The file is no longer there", text), Some("Save it there again"))
        }
        SaveError::BackupFailed(error) => {
            (PromptDialog::new("The backup failed", error.to_string()), Some("Replace it anyway"))
        }
        SaveError::WriteFailed(error) => {
            (PromptDialog::new("The file was not saved", format!("{error} Your work is still here, unsaved.")), None)
        }
    }
}

fn describe_orphaned_draft(orphan: &OrphanedDraft) -> String {
    let Draft { roster, origin, .. } = &orphan.draft;
    let view_draft = ViewDraft::from(&orphan.draft);
    let mut lines = Vec::new();
    match parse_task(&view_draft) {
        Ok(None) => {}
        Ok(Some(task)) => match task.character_id().and_then(|id| roster.get(id)) {
            Some(character) => {
                let character_name = text::truncate_for_message(&character.display_name());
                lines.push(format!("“{}” for {character_name}, unfinished", task.name()));
            }
            None => lines.push(format!("“{}”, unfinished", task.name())),
        },
        Err(_) => lines.push("Unfinished work that this version cannot resume".to_owned()),
    }
    if !view_draft.session_grids.is_null() {
        lines.push("A session that is not recorded yet".to_owned());
    }
    if !roster.characters().is_empty() {
        let names = roster.characters().iter().map(|character| text::truncate_for_message(&character.display_name()));
        lines.push(format!("A roster of {}", text::format_list(names)));
    }
    if let Some((path, _)) = origin {
        lines.push(format!("From {}", path.display()));
    }
    let written_at = orphan.written_at.and_then(|time| jiff::Timestamp::try_from(time).ok());
    let time_text = written_at.map(|time| format!(" on {}", format_local_time(time))).unwrap_or_default();
    format!("Sagewright closed{time_text} before this was saved:\n\n{}", lines.join("\n"))
}

/// Returns the action that shows `notification` as a toast or a dialog.
pub(super) fn build_notification_action(notification: Notification) -> Action {
    let format_errors = |errors: &[Error]| errors.iter().map(Error::to_string).collect::<Vec<_>>();
    match notification {
        Notification::BackupOpened => Action::toast("The backup is open. Save to replace the file with it."),
        Notification::EditedDuringSave => Action::toast("Saved, but there are newer changes."),
        Notification::OpenFailed(error) => {
            Action::open_form(PromptDialog::from_message(OPEN_ERROR_TITLE, error.to_string()))
        }
        Notification::TyposFound(typos) => {
            let introduction = "The file is open. To fix these, close it and correct it in a text editor.".to_owned();
            Action::open_form(PromptDialog::from_lines("The file contains typos", introduction, &typos))
        }
        Notification::DraftsUnreadable(errors) => {
            let introduction = "These recovery drafts are kept unchanged. This message returns at each start until \
                they can be read, or you move or delete them.";
            let title = "Unsaved work cannot be read";
            Action::open_form(PromptDialog::from_lines(title, introduction.to_owned(), &format_errors(&errors)))
        }
        Notification::PartlyRecovered { path, errors } => {
            let introduction = format!(
                "The roster is back, but part of the draft cannot be read. The draft is kept as {}, and is offered at \
                each start until you discard it.",
                path.display()
            );
            Action::open_form(PromptDialog::from_lines("Recovered in part", introduction, &format_errors(&errors)))
        }
    }
}
