//! Send to players: one file for each member of a group, which merges into that player's own copy.

use std::path::Path;

use super::json::{self, Disclosure};
use super::{ExportReport, ExportRequest, Scope};
use crate::base::{PaperSize, Progress, Result, text};
use crate::character::Character;
use crate::format;
use crate::roster::{Group, Roster};
use crate::storage::{self, FileNameGenerator};

/// Serialises `member` with the company's standing and the rules that they need, and appends any warnings to
/// `warnings`. The file has no other character, session record, treasury, GM's note, secret or unknown key.
fn serialise_member(roster: &Roster, member: &Character, warnings: &mut Vec<String>) -> Result<Vec<u8>> {
    let selected_roster = ExportRequest::for_sheets(Scope::from_id(member.id), PaperSize::A4).build_job(roster).roster;
    let (roster_copy, rules) = json::copy_roster(&selected_roster, roster.rules(), Disclosure::Player, warnings)?;
    format::to_player_file(&roster_copy, &rules)
}

/// Writes a file for each member of `group` into `output_directory`, named after the member and the latest session.
/// No existing file is overwritten, because it may be one that a player sent back.
pub fn write_player_files(
    roster: &Roster,
    group: &Group,
    output_directory: &Path,
    progress: &Progress,
) -> Result<ExportReport> {
    ensure!(!group.member_indices.is_empty(), "{} has no members.", text::truncate_for_message(&group.name));
    let latest_session = roster.list_sessions(group).first().map(|record| record.label.number);
    let suffix = latest_session.map(|number| format!(", session {number}")).unwrap_or_default();
    let mut report = ExportReport { description: "each member’s update".to_owned(), ..ExportReport::default() };
    let mut name_generator = FileNameGenerator::for_directory(output_directory);
    progress.start(group.member_indices.len());
    for member in group.characters(roster) {
        let stem = format!("{}{suffix}", member.display_name());
        let path = output_directory.join(name_generator.generate_name(&stem, format::EXTENSIONS[0]));
        storage::write_file(&path, &serialise_member(roster, member, &mut report.warnings)?)?;
        report.files.push(path);
        progress.advance(1)?;
    }
    report.warnings.dedup();
    Ok(report)
}
