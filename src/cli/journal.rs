//! The `journal` command: lists one character's entries, or deletes one.

use clap::Args;

use super::args::InputArgs;
use super::{CliContext, join_output_lines};
use crate::base::{RecordId, Result, text};
use crate::character::{Character, Entry};
use crate::format;

#[derive(Args)]
pub struct JournalArgs {
    #[command(flatten)]
    pub input: InputArgs,
    /// Print the entries as JSON, oldest first, each with its "id" and "kind"
    #[arg(long)]
    pub json: bool,
    /// Delete the entry with this ID, recalculate the later ones, and save the file
    #[arg(long, value_name = "ID")]
    pub delete: Option<RecordId>,
}

fn format_entry(id: RecordId, entry: &Entry) -> String {
    let session = entry.session().map(|label| format!("Session {}", label.number)).unwrap_or_default();
    let details = match entry {
        Entry::Level(gain) => gain.format_summary(),
        _ => entry.build_description().lines.join(" "),
    };
    format!("{id}  {}", text::join_with_dots([session, entry.format_heading(), details]))
}

fn list_entries(character: &Character, is_json: bool) -> Result<Vec<u8>> {
    let journal = &character.journal;
    if is_json {
        return format::json_text(journal, 1);
    }
    let entries = journal.stamps().iter().zip(journal.entries());
    Ok(join_output_lines(entries.map(|(stamp, entry)| format_entry(stamp.id, entry))))
}

pub fn run_journal(args: &JournalArgs, context: &CliContext) -> Result<Vec<u8>> {
    let loaded_file = context.load_file(&args.input.file)?;
    let roster = context.apply_rules_override(&loaded_file.roster)?;
    let Some(entry_id) = args.delete else { return list_entries(args.input.select_character(&roster)?, args.json) };

    let character = args.input.select_character(&roster)?;
    let entry_title = character.journal.entries()[character.journal.find_index(entry_id)?].format_heading();
    let correction = roster.delete_entry(character.id, entry_id)?;
    let updated_roster = context.save_edit(&args.input.file, &loaded_file, correction.edit)?;
    if args.json {
        return list_entries(args.input.select_character(&updated_roster)?, true);
    }
    let summary = format!("Deleted “{}”.", text::truncate_for_message(&entry_title));
    Ok(join_output_lines([summary].into_iter().chain(correction.effects)))
}
