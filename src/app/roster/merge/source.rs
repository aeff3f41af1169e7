//! One file to merge from, and whether to adopt its rules.

use std::path::Path;

use egui::Ui;

use crate::app::widgets;
use crate::base::{Result, text};
use crate::roster::Roster;
use crate::storage::{self, LoadedFile};

const MAX_LINES: usize = 40;

pub struct MergeSource {
    pub(super) file_name: String,
    pub(super) roster: Roster,
    typo_warnings: Vec<String>,
    rule_differences: Vec<String>,
    /// The names of the characters whose class our rules lack, as one list.
    unknown_class_names: String,
    pub(super) should_adopt_rules: bool,
}

/// Returns `true` if `roster` appears to be a player's copy: it has no session or treasury records, and at most part of a company.
fn is_player_copy(roster: &Roster) -> bool {
    roster.sessions().is_empty()
        && roster.treasury_records().is_empty()
        && roster.company().is_none_or(|company| company.level_override.is_some() || company.members.len() <= 1)
}

impl MergeSource {
    /// Loads `path` and compares its rules with those of `ours`. Blocks on I/O.
    pub fn load(path: &Path, ours: &Roster) -> Result<Self> {
        let LoadedFile { roster, typo_warnings, is_for_player, .. } = storage::load_roster(path)?;
        let unknown_class_names = roster
            .characters()
            .iter()
            .filter(|character| ours.rules().check_classes(&character.state().classes).is_err())
            .map(|character| text::truncate_for_message(&character.display_name()));
        let rule_differences = ours.describe_rule_differences(&roster);
        Ok(Self {
            file_name: path.file_name().unwrap_or_default().display().to_string(),
            unknown_class_names: text::format_list(unknown_class_names),
            should_adopt_rules: is_for_player && !rule_differences.is_empty() && is_player_copy(ours),
            typo_warnings,
            rule_differences,
            roster,
        })
    }

    /// Shows the file's warnings and rule differences. Returns `true` if the choice to adopt its rules changed.
    pub(super) fn show_rules(&mut self, ui: &mut Ui) -> bool {
        for warning in self.typo_warnings.iter().take(MAX_LINES) {
            widgets::show_warning(ui, format!("{}: {warning}", self.file_name));
        }
        if self.rule_differences.is_empty() {
            return false;
        }
        widgets::show_card(ui, |ui| {
            ui.spacing_mut().item_spacing.y = 4.0;
            let difference_count_text = text::format_plural(self.rule_differences.len(), "difference");
            let label = format!("Adopt the rules of {} ({difference_count_text})", self.file_name);
            let is_changed = ui.checkbox(&mut self.should_adopt_rules, label).changed();
            for line in self.rule_differences.iter().take(MAX_LINES) {
                widgets::show_hint(ui, line);
            }
            if !self.should_adopt_rules && !self.unknown_class_names.is_empty() {
                let names = &self.unknown_class_names;
                widgets::show_warning(ui, format!("{names} can gain no XP or level until your rules have the class."));
            }
            is_changed
        })
    }
}
