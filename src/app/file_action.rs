//! The file, print and export actions that a view can request from the shell.

use std::path::PathBuf;

use crate::base::{PaperSize, SheetSection};
use crate::export::{ExportRequest, Format, Scope, TextFormat};
use crate::print::LayoutKind;
use crate::roster::Group;

/// Where an export is written.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Destination {
    File,
    /// A directory, with one file per character.
    Directory,
    /// The system's PDF viewer, to print from.
    Viewer,
}

/// What a table is imported as.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum ImportKind {
    Characters,
    HouseRules,
}

pub enum FileAction {
    /// Opens a roster, after unsaved work is saved or discarded.
    Open(PathBuf),
    /// Loads the backup at this path as an undoable edit.
    RestoreBackup(PathBuf),
    /// Navigates to the Print screen for `scope`.
    Print { scope: Scope, layout: LayoutKind },
    /// Exports `request` in `format` to `destination`.
    Export { request: ExportRequest, format: Format, destination: Destination },
    /// Copies the stat blocks of `scope` to the clipboard.
    Copy { scope: Scope, text_format: TextFormat },
    /// Prompts for a directory, and writes a file for each member of the group.
    SendToPlayers(Group),
    /// Opens a rules wiki page in the user's browser.
    OpenWebPage(String),
    /// Prompts for a table file, and previews its import.
    SelectTableFile(ImportKind),
    /// Previews the import of pasted rows or a pasted wiki page.
    PreviewText(ImportKind, String),
    /// Saves the paper size setting.
    SetPaperSize(PaperSize),
    /// Saves whether exports include the characters' notes.
    SetIncludeNotes(bool),
    /// Saves whether pages are printed in large type.
    SetLargeType(bool),
    /// Saves whether a full sheet includes `section`.
    SetSheetSection { section: SheetSection, is_included: bool },
}
