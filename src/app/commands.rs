//! The list of commands, with the labels and shortcuts that menus and buttons show.

use egui::{Key, KeyboardShortcut, Modifiers};

use super::widgets::Icon;
use crate::export::{Format, TextFormat};
use crate::storage::ThemeChoice;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Command {
    New,
    Open,
    Save,
    SaveAs,
    RestoreBackup,
    Export(Format),
    Print,
    Quit,
    Undo,
    Redo,
    Copy(TextFormat),
    Find,
    GuidedCharacter,
    QuickCharacter,
    CharacterFromPaper,
    LevelUp,
    AwardXp,
    CorrectLevels,
    RevertLevel,
    Duplicate,
    Delete,
    Roster,
    Generate,
    GenerateMissingFaces,
    AddFiles,
    ImportTable,
    PasteTable,
    ImportRulesTable,
    Company,
    HouseRules,
    NextTab,
    PreviousTab,
    ZoomIn,
    ZoomOut,
    ZoomReset,
    Theme(ThemeChoice),
    ToggleReducedMotion,
    ToggleBuiltInPicker,
    Help,
    OpenSample,
    OpenLogDirectory,
    About,
}

use Command as C;

/// Each menu's commands, in groups.
pub const MENUS: [(&str, &[&[Command]]); 6] = [
    (
        "File",
        &[
            &[C::New, C::Open],
            &[C::Save, C::SaveAs, C::RestoreBackup],
            &[
                C::Export(Format::Pdf),
                C::Export(Format::Png),
                C::Export(Format::Json),
                C::Export(Format::Csv),
                C::Export(Format::Wiki),
                C::Export(Format::Markdown),
                C::Print,
            ],
            &[C::Quit],
        ],
    ),
    ("Edit", &[&[C::Undo, C::Redo], &[C::Copy(TextFormat::Plain), C::Copy(TextFormat::Markdown)], &[C::Find]]),
    (
        "Character",
        &[
            &[C::GuidedCharacter, C::QuickCharacter, C::CharacterFromPaper],
            &[C::LevelUp, C::AwardXp],
            &[C::CorrectLevels, C::RevertLevel],
            &[C::Duplicate, C::Delete],
        ],
    ),
    (
        "Roster",
        &[
            &[C::Roster, C::Company, C::HouseRules],
            &[C::Generate, C::AddFiles],
            &[C::GenerateMissingFaces],
            &[C::ImportTable, C::PasteTable, C::ImportRulesTable],
        ],
    ),
    (
        "View",
        &[
            &[C::NextTab, C::PreviousTab],
            &[C::ZoomIn, C::ZoomOut, C::ZoomReset],
            &[C::Theme(ThemeChoice::System), C::Theme(ThemeChoice::Light), C::Theme(ThemeChoice::Dark)],
            &[C::ToggleReducedMotion, C::ToggleBuiltInPicker],
        ],
    ),
    ("Help", &[&[C::Help, C::OpenSample], &[C::OpenLogDirectory, C::About]]),
];

impl Command {
    pub fn all() -> impl Iterator<Item = Self> {
        MENUS.into_iter().flat_map(|(_, groups)| groups.iter().copied().flatten().copied())
    }

    /// Returns the icon that the command's button shows. Menus show none.
    pub fn icon(self) -> Option<Icon> {
        match self {
            C::Save => Some(Icon::Save),
            C::Print => Some(Icon::Print),
            C::AwardXp => Some(Icon::AwardXp),
            C::LevelUp => Some(Icon::LevelUp),
            C::Duplicate => Some(Icon::Copy),
            C::Delete => Some(Icon::Delete),
            C::GuidedCharacter => Some(Icon::AddCharacter),
            C::QuickCharacter => Some(Icon::Dice),
            C::CharacterFromPaper => Some(Icon::Scroll),
            C::Generate => Some(Icon::AddGroup),
            C::ImportRulesTable => Some(Icon::Import),
            _ => None,
        }
    }

    pub fn label(self) -> &'static str {
        match self {
            C::New => "New file",
            C::Open => "Open…",
            C::Save => "Save",
            C::SaveAs => "Save as…",
            C::RestoreBackup => "Restore a backup…",
            C::Export(Format::Pdf) => "Export PDF…",
            C::Export(Format::Png) => "Export PNG…",
            C::Export(Format::Json) => "Export JSON…",
            C::Export(Format::Csv) => "Export CSV…",
            C::Export(Format::Wiki) => "Export wikitext…",
            C::Export(Format::Markdown) => "Export Markdown…",
            C::Copy(TextFormat::Plain) => "Copy as text",
            C::Copy(TextFormat::Markdown) => "Copy as Markdown",
            C::Print => "Print…",
            C::Quit => "Quit",
            C::Undo => "Undo",
            C::Redo => "Redo",
            C::Find => "Find",
            C::GuidedCharacter => "Guided character",
            C::QuickCharacter => "Quick character",
            C::CharacterFromPaper => "Character from paper",
            C::LevelUp => "Level up",
            C::AwardXp => "Award XP",
            C::CorrectLevels => "Correct past levels…",
            C::RevertLevel => "Revert the last level",
            C::GenerateMissingFaces => "Draw all missing faces",
            C::Duplicate => "Duplicate",
            C::Delete => "Delete",
            C::Roster => "All characters",
            C::Generate => "Generate NPCs",
            C::AddFiles => "Add from files…",
            C::ImportTable => "Import a spreadsheet or page…",
            C::PasteTable => "Paste rows or a page…",
            C::ImportRulesTable => "Add a table to the rules…",
            C::Company => "Company",
            C::HouseRules => "House rules",
            C::NextTab => "Next tab",
            C::PreviousTab => "Previous tab",
            C::ZoomIn => "Zoom in",
            C::ZoomOut => "Zoom out",
            C::ZoomReset => "Actual size",
            C::Theme(ThemeChoice::System) => "Follow the system’s theme",
            C::Theme(ThemeChoice::Light) => "Light theme",
            C::Theme(ThemeChoice::Dark) => "Dark theme",
            C::ToggleReducedMotion => "Reduce motion",
            C::ToggleBuiltInPicker => "Use the built-in file picker",
            C::Help => "How the rules work",
            C::OpenSample => "Explore a sample party",
            C::OpenLogDirectory => "Open the log folder",
            C::About => "About Sagewright",
        }
    }

    /// Returns the command's shortcuts. Menus show the first.
    pub fn shortcuts(self) -> Vec<KeyboardShortcut> {
        let with_command = |key| KeyboardShortcut::new(Modifiers::COMMAND, key);
        let with_command_shift = |key| KeyboardShortcut::new(Modifiers::COMMAND | Modifiers::SHIFT, key);
        let shortcut = match self {
            C::Redo => return vec![with_command_shift(Key::Z), with_command(Key::Y)],
            C::ZoomIn => return vec![with_command(Key::Plus), with_command(Key::Equals)],
            C::New => with_command_shift(Key::N),
            C::Open => with_command(Key::O),
            C::Save => with_command(Key::S),
            C::SaveAs => with_command_shift(Key::S),
            C::Export(Format::Pdf) => with_command(Key::E),
            C::Print => with_command(Key::P),
            C::Quit => with_command(Key::Q),
            C::Undo => with_command(Key::Z),
            C::Find => with_command(Key::F),
            C::GuidedCharacter => with_command(Key::N),
            C::LevelUp => with_command(Key::L),
            C::AwardXp => with_command_shift(Key::A),
            C::Duplicate => with_command(Key::D),
            C::Roster => with_command(Key::R),
            C::Generate => with_command(Key::G),
            C::HouseRules => with_command(Key::Comma),
            C::NextTab => with_command(Key::PageDown),
            C::PreviousTab => with_command(Key::PageUp),
            C::ZoomOut => with_command(Key::Minus),
            C::ZoomReset => with_command(Key::Num0),
            C::Help => KeyboardShortcut::new(Modifiers::NONE, Key::F1),
            _ => return Vec::new(),
        };
        vec![shortcut]
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn labels_and_shortcuts_are_unique() {
        let commands: Vec<Command> = Command::all().collect();
        for (index, command) in commands.iter().enumerate() {
            for other_command in &commands[..index] {
                assert_ne!(command.label(), other_command.label());
                assert!(
                    command.shortcuts().iter().all(|shortcut| !other_command.shortcuts().contains(shortcut)),
                    "{command:?} and {other_command:?}"
                );
            }
        }
    }
}
