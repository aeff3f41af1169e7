//! The built-in file picker, for systems with no native file dialog.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

use egui::{Role, Ui, vec2};

use crate::app::action::{Action, ViewContext};
use crate::app::background::AsyncMemo;
use crate::app::form::Form;
use crate::app::theme;
use crate::app::widgets::{self, Canvas};
use crate::base::{Error, Result, text};

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum DialogMode {
    Open,
    OpenMany,
    /// With the suggested file name.
    Save(String),
    Directory,
}

#[derive(Clone, Debug)]
pub struct PathRequest {
    pub title: &'static str,
    pub mode: DialogMode,
    /// The allowed extensions. When saving, the first is appended to a name that has none of them.
    pub extensions: Vec<&'static str>,
}

#[derive(Clone, PartialEq, Eq, PartialOrd, Ord)]
struct DirectoryEntry {
    is_file: bool,
    lowercase_name: String,
    path: PathBuf,
}

pub struct FilePicker {
    request: PathRequest,
    directory: PathBuf,
    /// A file name in `directory`, or an absolute path.
    input: String,
    selected: BTreeSet<PathBuf>,
    listing: AsyncMemo<(PathBuf, Vec<&'static str>), Vec<DirectoryEntry>>,
    /// Whether this picker replaces a native dialog that failed to open.
    is_fallback: bool,
}

fn list_directory(directory: &Path, extensions: &[&str]) -> Result<Vec<DirectoryEntry>> {
    let entries = std::fs::read_dir(directory)
        .map_err(|error| Error::from_io(format!("The directory cannot be read: {error}."), error))?;
    let listed_entry = |entry: std::fs::DirEntry| DirectoryEntry {
        is_file: !entry.path().is_dir(),
        lowercase_name: entry.file_name().to_string_lossy().to_lowercase(),
        path: entry.path(),
    };
    let is_visible = |listed_entry: &DirectoryEntry| {
        !listed_entry.lowercase_name.starts_with('.')
            && (!listed_entry.is_file
                || extensions.iter().any(|extension| listed_entry.lowercase_name.ends_with(&format!(".{extension}"))))
    };
    let mut items: Vec<DirectoryEntry> = entries.flatten().map(listed_entry).filter(is_visible).collect();
    items.sort();
    Ok(items)
}

impl FilePicker {
    pub fn new(request: PathRequest, directory: PathBuf, is_fallback: bool) -> Self {
        let input = if let DialogMode::Save(name) = &request.mode { name.clone() } else { String::new() };
        Self { request, directory, input, selected: BTreeSet::new(), listing: AsyncMemo::default(), is_fallback }
    }

    pub fn resolve_paths(&self) -> Result<Vec<PathBuf>> {
        let path = self.directory.join(self.input.trim());
        match self.request.mode {
            DialogMode::OpenMany if !self.selected.is_empty() => return Ok(self.selected.iter().cloned().collect()),
            DialogMode::Open | DialogMode::OpenMany => ensure!(path.is_file(), "Select a file, or enter its name."),
            DialogMode::Save(_) => ensure!(!path.is_dir(), "Enter a file name."),
            DialogMode::Directory => ensure!(path.is_dir(), "The folder does not exist."),
        }
        Ok(vec![path])
    }
}

impl Form for FilePicker {
    fn title(&self) -> String {
        self.request.title.to_owned()
    }

    fn button_labels(&self) -> Vec<&'static str> {
        vec![match self.request.mode {
            DialogMode::Open | DialogMode::OpenMany => "Open",
            DialogMode::Save(_) => "Save here",
            DialogMode::Directory => "Use this folder",
        }]
    }

    fn has_scroll_area(&self) -> bool {
        true
    }

    fn ui(&mut self, ui: &mut Ui, _: &mut ViewContext<'_>) -> Result<Action> {
        if self.is_fallback {
            widgets::show_hint(ui, "The system’s file dialog did not open, so this is Sagewright’s built-in picker.");
        }
        widgets::show_labelled(ui, "Name or full path", |ui| {
            widgets::show_text_input(ui, "File name", "", f32::INFINITY, &mut self.input)
        });
        let mut next_directory = None;
        ui.horizontal(|ui| {
            if ui.add_enabled(self.directory.parent().is_some(), egui::Button::new("Up")).clicked() {
                next_directory = self.directory.parent().map(Path::to_owned);
            }
            ui.add(egui::Label::new(self.directory.display().to_string()).truncate());
        });
        let key = (self.directory.clone(), self.request.extensions.clone());
        widgets::show_card(ui, |ui| {
            match self.listing.get(ui.ctx(), &key, |(directory, extensions), _| list_directory(&directory, &extensions))
            {
                None => widgets::show_muted(ui, "Reading…"),
                Some(Err(error)) => widgets::show_error(ui, error),
                Some(Ok(items)) if items.is_empty() => widgets::show_muted(ui, "No matching files."),
                Some(Ok(items)) => {
                    widgets::show_virtual_list(ui, "files", 26.0, items, |ui, DirectoryEntry { is_file, path, .. }| {
                        let name = path.file_name().unwrap_or_default().to_string_lossy();
                        let is_selected = self.selected.contains(path) || self.input == name;
                        let row =
                            Canvas::new_button(ui, vec2(ui.available_width(), 26.0), Role::Button, &name, is_selected);
                        row.draw_highlight(is_selected, row.colours.selection);
                        let (text, font) = if *is_file {
                            (name.to_string(), theme::regular_font(theme::BODY))
                        } else {
                            (format!("{name} ›"), theme::bold_font(theme::BODY))
                        };
                        row.draw_text(8.0, 13.0, row.width() - 16.0, &text, font, row.colours.text);
                        match (row.response.clicked(), is_file, &self.request.mode) {
                            (false, ..) => {}
                            (_, false, _) => next_directory = Some(path.clone()),
                            (.., DialogMode::OpenMany) => {
                                self.selected = &self.selected ^ &BTreeSet::from([path.clone()]);
                            }
                            _ => self.input = name.into_owned(),
                        }
                    });
                }
            }
        });
        if !self.selected.is_empty() {
            widgets::show_hint(ui, format!("{} selected", text::format_plural(self.selected.len(), "file")));
        }
        self.directory = next_directory.unwrap_or(self.directory.clone());
        self.resolve_paths().map(|_| Action::NO_OP)
    }
}
