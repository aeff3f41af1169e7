//! Application settings that persist between runs.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

use serde::{Deserialize, Serialize};

use super::{Store, disk};
use crate::base::{PaperSize, Result, SheetSection};
use crate::format::json;

const MAX_RECENT_FILES: usize = 8;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum ThemeChoice {
    #[default]
    System,
    Light,
    Dark,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Settings {
    /// The selected paper size. If `None`, the locale's default is used.
    #[serde(rename = "paper")]
    pub paper_size: Option<PaperSize>,
    /// Whether exports omit the characters' notes.
    #[serde(rename = "without_notes")]
    pub should_omit_notes: bool,
    /// Whether pages are printed in large type.
    #[serde(rename = "large_type")]
    pub is_large_type: bool,
    /// The sections that a full sheet omits.
    pub omitted_sections: BTreeSet<SheetSection>,
    pub theme: ThemeChoice,
    /// Whether animations are switched off.
    #[serde(rename = "reduce_motion")]
    pub should_reduce_motion: bool,
    pub zoom: Option<f32>,
    /// The window size, in points.
    #[serde(rename = "window")]
    pub window_size: Option<[f32; 2]>,
    #[serde(rename = "recent")]
    pub recent_files: Vec<PathBuf>,
    /// Whether to use the built-in file picker even if a native dialog is available.
    #[serde(rename = "own_picker")]
    pub should_use_built_in_picker: bool,
}

impl Settings {
    pub fn paper_size(&self) -> PaperSize {
        self.paper_size.unwrap_or_else(PaperSize::from_system)
    }

    pub fn add_recent_file(&mut self, file: &Path) {
        let file = disk::resolve_display_path(file);
        self.recent_files.retain(|existing_file| *existing_file != file);
        if file.to_str().is_some() {
            self.recent_files.insert(0, file);
        }
        self.recent_files.truncate(MAX_RECENT_FILES);
    }
}

impl Store {
    /// Loads the settings. A corrupt file or an out-of-range value falls back to the default.
    pub fn load_settings(&self) -> Settings {
        let parsed_settings =
            disk::read_file(&self.get_path("settings.json")).ok().and_then(|bytes| serde_json::from_slice(&bytes).ok());
        let mut settings: Settings = parsed_settings.unwrap_or_default();
        settings.zoom = settings.zoom.filter(|zoom| (0.5..=3.0).contains(zoom));
        settings.window_size =
            settings.window_size.filter(|size| size.iter().all(|dimension| (300.0..=8000.0).contains(dimension)));
        settings.recent_files.truncate(MAX_RECENT_FILES);
        settings
    }

    pub fn save_settings(&self, settings: &Settings) -> Result<()> {
        disk::write_file(&self.ensure_directory("")?.join("settings.json"), &json::to_pretty_bytes(settings, 2)?)
    }
}
