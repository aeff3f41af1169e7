//! Multi-step tasks that fill the window. A task, including its dice, can be saved in a recovery draft.
//!
//! Every serialized field and variant has an explicit `rename`, which is its key in drafts and must not change.

mod level_up;
mod paper_entry;
mod step_layout;
mod wizard;

use serde::{Deserialize, Serialize};

use self::level_up::LevelUp;
use self::paper_entry::PaperEntry;
use self::wizard::Wizard;
use super::action::ViewContext;
use crate::base::Result;
use crate::character::{CharacterId, CharacterView};
use crate::dice::SeededRng;
use crate::roster::Roster;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum Task {
    #[serde(rename = "Wizard")]
    Wizard(Box<Wizard>),
    #[serde(rename = "Paper")]
    Paper(Box<PaperEntry>),
    #[serde(rename = "LevelUp")]
    LevelUp(Box<LevelUp>),
}

impl Task {
    pub fn new_wizard(roster: &Roster, rng: &mut SeededRng) -> Self {
        Self::Wizard(Box::new(Wizard::new(roster, rng)))
    }

    pub fn new_paper_entry(roster: &Roster) -> Self {
        Self::Paper(Box::new(PaperEntry::new(roster)))
    }

    pub fn new_level_up(view: &CharacterView<'_>) -> Result<Self> {
        LevelUp::new(view).map(|level_up| Self::LevelUp(Box::new(level_up)))
    }

    pub fn name(&self) -> &'static str {
        match self {
            Self::Wizard(_) => "New character",
            Self::Paper(_) => "Character from paper",
            Self::LevelUp(_) => "Level up",
        }
    }

    /// Returns the id of the roster character that the task modifies, if any.
    pub fn character_id(&self) -> Option<CharacterId> {
        if let Self::LevelUp(level_up) = self { Some(level_up.id) } else { None }
    }

    pub fn ui(&mut self, ui: &mut egui::Ui, cx: &mut ViewContext<'_>) {
        match self {
            Self::Wizard(wizard) => wizard.ui(ui, cx),
            Self::Paper(paper_entry) => paper_entry.ui(ui, cx),
            Self::LevelUp(level_up) => level_up.ui(ui, cx),
        }
    }
}

/// UI-only state: it is not serialized or compared, and cloning it yields the default.
#[derive(Default)]
struct Transient<T>(T);

impl<T: Default> Clone for Transient<T> {
    fn clone(&self) -> Self {
        Self::default()
    }
}

impl<T> PartialEq for Transient<T> {
    fn eq(&self, _: &Self) -> bool {
        true
    }
}

impl<T> std::fmt::Debug for Transient<T> {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.write_str("..")
    }
}
