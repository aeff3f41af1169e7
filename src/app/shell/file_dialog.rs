//! Prompts for paths with the native file dialog, falling back to the built-in file picker.

use std::path::{Path, PathBuf};
use std::pin::Pin;
use std::time::{Duration, Instant};

use rfd::{AsyncFileDialog, FileHandle};

use super::Modal;
use super::file_picker::{DialogMode, FilePicker, PathRequest};
use super::jobs::JobMode;
use crate::app::action::Action;
use crate::app::desktop::Desktop;
use crate::app::prompt_dialog::PromptDialog;
use crate::app::{App, Command};
use crate::base::EncodedImage;
use crate::storage;

/// An unavailable dialog returns the same result as Cancel. A result within this time is too fast to be the user's.
const MIN_USER_RESPONSE_TIME: Duration = Duration::from_millis(400);

/// Receives the selected paths, which are empty if the dialog was cancelled.
pub type PathsCallback = Box<dyn FnOnce(&mut App, Vec<PathBuf>)>;

/// The future result of the native dialog, which is empty if nothing was selected.
type SelectionFuture = Pin<Box<dyn Future<Output = Vec<FileHandle>> + Send>>;

/// Boxes `dialog`, which must be created on the UI thread and only awaited on another thread.
fn box_selection<Files: IntoIterator<Item = FileHandle>>(
    dialog: impl Future<Output = Files> + Send + 'static,
) -> SelectionFuture {
    Box::pin(async { dialog.await.into_iter().collect() })
}

impl PathRequest {
    fn open_dialog(&self, dialog: AsyncFileDialog) -> SelectionFuture {
        let mut dialog = dialog.set_title(self.title);
        if !self.extensions.is_empty() {
            let mut patterns: Vec<String> = self.extensions.iter().map(|&extension| extension.to_owned()).collect();
            // Filters are case-sensitive on Linux, and cameras write ".JPG".
            if cfg!(not(any(windows, target_os = "macos"))) {
                patterns.extend(self.extensions.iter().map(|extension| extension.to_uppercase()));
            }
            dialog = dialog.add_filter(self.extensions.join(", "), &patterns);
        }
        match &self.mode {
            DialogMode::Open => box_selection(dialog.pick_file()),
            DialogMode::OpenMany => {
                // Under zenity, Cancel returns an empty list.
                let files = dialog.pick_files();
                box_selection(async { files.await.unwrap_or_default() })
            }
            DialogMode::Directory => box_selection(dialog.pick_folder()),
            DialogMode::Save(name) => box_selection(dialog.set_file_name(name).save_file()),
        }
    }
}

/// The result of the native file dialog.
enum DialogResult {
    Selected(Vec<PathBuf>),
    Cancelled,
    /// Nothing was selected, and the window never lost focus. The dialog may have failed after a delay.
    NeverShown,
    Unavailable,
}

impl DialogResult {
    fn wait_for_dialog(selection: SelectionFuture, context: &egui::Context) -> Self {
        let started_at = Instant::now();
        let dialog_thread = std::thread::spawn(|| pollster::block_on(selection));
        let mut was_shown = false;
        while !dialog_thread.is_finished() {
            was_shown |= !context.input(|input| input.focused);
            std::thread::sleep(Duration::from_millis(20));
        }
        let Ok(files) = dialog_thread.join() else { return Self::Unavailable };
        if !files.is_empty() {
            Self::Selected(files.iter().map(|file| file.path().to_owned()).collect())
        } else if started_at.elapsed() < MIN_USER_RESPONSE_TIME {
            Self::Unavailable
        } else if was_shown {
            Self::Cancelled
        } else {
            Self::NeverShown
        }
    }
}

impl App {
    fn get_initial_directory(&self) -> PathBuf {
        let recent_directory = self
            .session
            .path()
            .into_iter()
            .chain(self.settings.recent_files.iter().map(PathBuf::as_path))
            .filter_map(|path| path.parent());
        let recent_directory = recent_directory.map(Path::to_owned).find(|directory| directory.is_dir());
        recent_directory
            .or_else(|| Some(directories::UserDirs::new()?.home_dir().to_owned()))
            .unwrap_or_else(|| ".".into())
    }

    pub(super) fn prompt_for_path(
        &mut self,
        request: PathRequest,
        callback: impl FnOnce(&mut Self, PathBuf) + 'static,
    ) {
        self.prompt_for_paths(
            request,
            Box::new(|app, paths| {
                if let Some(path) = paths.into_iter().next() {
                    callback(app, path);
                }
            }),
        );
    }

    /// Like [`Self::show_file_dialog`], but does not run `callback` if the dialog is cancelled.
    pub(super) fn prompt_for_paths(&mut self, request: PathRequest, callback: PathsCallback) {
        self.show_file_dialog(
            request,
            Box::new(|app, paths| {
                if !paths.is_empty() {
                    callback(app, paths);
                }
            }),
        );
    }

    pub(super) fn show_file_dialog(&mut self, request: PathRequest, callback: PathsCallback) {
        if self.settings.should_use_built_in_picker {
            return self.open_built_in_picker(request, false, callback);
        }
        let dialog = Desktop::from_context(&self.context).file_dialog().set_directory(self.get_initial_directory());
        #[cfg(target_os = "macos")]
        let edit_menu = super::edit_menu::EditMenuGuard::install();
        let (selection, context) = (request.open_dialog(dialog), self.context.clone());
        let job = move |_: &_| Ok(DialogResult::wait_for_dialog(selection, &context));
        self.spawn_job("Waiting for the file dialog…", JobMode::Exclusive, job, |app, result| {
            #[cfg(target_os = "macos")]
            drop(edit_menu);
            match result {
                Ok(DialogResult::Selected(paths)) => app.confirm_paths(&request, paths, true, callback),
                Ok(DialogResult::Cancelled) => callback(app, Vec::new()),
                Ok(DialogResult::NeverShown) => {
                    let picker_label = Command::ToggleBuiltInPicker.label();
                    app.dispatch_action(Action::toast(format!(
                        "No file was selected. If no dialog appeared, turn on View › {picker_label}."
                    )));
                    callback(app, Vec::new());
                }
                Ok(DialogResult::Unavailable) | Err(_) => app.open_built_in_picker(request, true, callback),
            }
        });
    }

    fn open_built_in_picker(&mut self, request: PathRequest, is_fallback: bool, callback: PathsCallback) {
        let picker = FilePicker::new(request.clone(), self.get_initial_directory(), is_fallback);
        let callback: PathsCallback = Box::new(move |app, paths| app.confirm_paths(&request, paths, false, callback));
        self.open_modal(Modal::FilePicker(Box::new(picker), callback));
    }

    /// Appends a missing extension, and prompts before overwriting a file unless the dialog already did.
    fn confirm_paths(
        &mut self,
        request: &PathRequest,
        paths: Vec<PathBuf>,
        was_overwrite_confirmed: bool,
        callback: PathsCallback,
    ) {
        let (DialogMode::Save(_), [entered_path]) = (&request.mode, paths.as_slice()) else {
            return callback(self, paths);
        };
        let path = storage::ensure_extension(entered_path, &request.extensions);
        if !path.exists() || (was_overwrite_confirmed && path == *entered_path) {
            return callback(self, vec![path]);
        }
        let dialog = PromptDialog::new("Replace the file?", format!("{} already exists.", path.display()));
        self.prompt_for_confirmation(dialog, "Replace", |app, is_confirmed| {
            callback(app, if is_confirmed { vec![path] } else { Vec::new() });
        });
    }

    pub(super) fn prompt_for_image(&mut self, callback: impl FnOnce(&mut Self, EncodedImage) + 'static) {
        let request = PathRequest {
            title: "Select an image",
            mode: DialogMode::Open,
            extensions: vec!["png", "jpg", "jpeg", "webp"],
        };
        self.prompt_for_path(request, |app, path| {
            let job = move |_: &_| {
                EncodedImage::import(&storage::read_file(&path)?).map_err(|error| error.with_context(path.display()))
            };
            app.spawn_job("Reading the image…", JobMode::Exclusive, job, |app, image| match image {
                Ok(image) => callback(app, image),
                Err(error) => app.show_error("The image was not added", error),
            });
        });
    }
}
