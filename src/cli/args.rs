//! The commands and their flags.

use std::path::PathBuf;

use clap::{Args, Parser, Subcommand};

use crate::base::{Level, PaperSize, Result, check_range, limits, text};
use crate::exchange::house_rules::RuleTableKind;
use crate::print::LayoutKind;
use crate::rules::{Alignment, Status};

/// Create, show and print Sagewright characters.
#[derive(Parser)]
#[command(name = "sagewright-cli", version)]
pub struct Arguments {
    /// House rules: a rules file, or a roster whose rules to use
    #[arg(long, global = true, value_name = "FILE")]
    pub rules: Option<PathBuf>,
    /// Overwrite a file even if it cannot be backed up
    #[arg(long, global = true)]
    pub no_backup: bool,
    #[command(subcommand)]
    pub command: Command,
}

#[derive(Subcommand)]
pub enum Command {
    /// Create one character
    New(Box<NewArgs>),
    /// Generate a roster of NPCs
    Roster(RosterArgs),
    /// Print each character's sheet
    Show(ShowArgs),
    /// Award XP, and save the file
    Award(AwardArgs),
    /// List a character's journal, or delete an entry
    Journal(super::journal::JournalArgs),
    /// Add, buy, sell, use or give an item, and save the file
    Item(super::item::ItemArgs),
    /// Merge other files into a roster, print each change, and save it
    Merge(super::merge::MergeArgs),
    /// Calculate the exact probability of each status in a study by a given level
    Forecast(ForecastArgs),
    /// Calculate the exact probability of passing an area test with optimal play
    Odds(OddsArgs),
    /// Create a roster from spreadsheets or wiki pages
    Import(ImportArgs),
    /// Export sheets as JSON, PNG, PDF, CSV, wikitext or Markdown
    Export(ExportArgs),
    /// List the backups of a file, or restore one
    Versions(VersionsArgs),
    /// Search the studies, sage abilities, spells, items and skills
    Lookup(LookupArgs),
    /// Print, validate or extend the rules
    #[command(subcommand)]
    Rules(RulesCommand),
    /// Print the JSON Schema of a saved file
    Schema,
}

#[derive(Subcommand)]
pub enum RulesCommand {
    /// Print every rule as JSON, ready to edit
    Dump {
        /// Print only the differences from the built-in rules
        #[arg(long)]
        changes: bool,
        #[command(flatten)]
        to: RulesOutput,
    },
    /// Validate a rules file, and list its differences from the built-in rules
    Check { file: PathBuf },
    /// Print the house rules with a table of skills, weapons, gear, spells or sage abilities added
    Import(ImportRulesArgs),
}

fn parse_level(text: &str) -> Result<Level> {
    text::parse_grouped_integer(text)?.try_into()
}

fn parse_level_range(text: &str) -> Result<(Level, Level)> {
    let (min, max) = text.split_once(['-', '–']).unwrap_or((text, text));
    Ok((parse_level(min)?, parse_level(max)?))
}

fn parse_scores(text: &str) -> Result<[i64; 7]> {
    let scores = text.split(',').map(text::parse_grouped_integer).collect::<Result<Vec<i64>>>()?;
    scores.try_into().map_err(|_| parse_error!("Expected seven scores: STR,INT,WIS,DEX,CON,CHA,COM."))
}

fn parse_study_status(text: &str) -> Result<(String, Status)> {
    let (study, status) = text
        .rsplit_once(':')
        .ok_or_else(|| parse_error!("Expected STUDY:STATUS, where STATUS is amateur, authority, expert or sage."))?;
    Ok((study.to_owned(), status.parse()?))
}

pub(super) fn parse_gear(text: &str) -> Result<(String, Option<u32>)> {
    let (name, item_count) = match text.rsplit_once(':') {
        Some((name, item_count)) => (name, Some(text::parse_grouped_integer(item_count)?)),
        None => (text, None),
    };
    ensure!(!name.trim().is_empty(), parse_error!("Expected ITEM or ITEM:COUNT."));
    check_range("The count", item_count.unwrap_or(1), 1..=limits::MAX_AMOUNT)?;
    Ok((name.to_owned(), item_count.map(|item_count| item_count as u32)))
}

fn parse_column_mapping(text: &str) -> Result<(String, String)> {
    let (header, column_name) = text.rsplit_once('=').ok_or_else(|| parse_error!("Expected HEADER=COLUMN."))?;
    Ok((header.to_owned(), column_name.to_owned()))
}

fn parse_planned_choice(text: &str) -> Result<(Level, String)> {
    let (level_text, name) = text.split_once(':').ok_or_else(|| parse_error!("Expected LEVEL:NAME."))?;
    Ok((parse_level(level_text)?, name.to_owned()))
}

#[derive(Args)]
pub struct OutputArgs {
    /// The random seed, for reproducible results
    #[arg(long)]
    pub seed: Option<u64>,
    /// The output file
    #[arg(short, long, value_name = "FILE")]
    pub output: PathBuf,
    /// Overwrite the output file if it exists
    #[arg(long)]
    pub force: bool,
}

#[derive(Args)]
pub struct NewArgs {
    /// A class, a multiclass joined by "/", or "non-levelled"
    #[arg(long)]
    pub class: String,
    #[arg(long, allow_hyphen_values = true)]
    pub name: Option<String>,
    /// Free text, such as "she/her". The face and a generated name follow it
    #[arg(long)]
    pub pronouns: Option<String>,
    #[arg(long)]
    pub race: Option<String>,
    /// The alignment, such as LG or "Neutral Evil"
    #[arg(long)]
    pub alignment: Option<Alignment>,
    /// Create an NPC, who rolls the first study's points where a player character gets a flat amount
    #[arg(long)]
    pub npc: bool,
    #[arg(long, value_parser = parse_level)]
    pub level: Option<Level>,
    /// A chosen field; repeat it in level order
    #[arg(long)]
    pub field: Vec<String>,
    /// A chosen study; repeat it in level order
    #[arg(long)]
    pub study: Vec<String>,
    /// A study to dabble in, if the class allows it
    #[arg(long, value_name = "STUDY")]
    pub dabble: Vec<String>,
    #[arg(long, value_parser = parse_scores, value_name = "STR,INT,WIS,DEX,CON,CHA,COM")]
    pub scores: Option<[i64; 7]>,
    /// Override the starting honour
    #[arg(long, value_parser = text::parse_grouped_integer, allow_negative_numbers = true)]
    pub honour: Option<i64>,
    /// Has the Experience Bonus talent
    #[arg(long)]
    pub talent: bool,
    /// A free item, replacing the class's kit (repeatable). Armour and a shield are worn, and weapons fill the free
    /// proficiency slots in order
    #[arg(long, value_parser = parse_gear, value_name = "ITEM[:COUNT]", allow_hyphen_values = true)]
    pub gear: Vec<(String, Option<u32>)>,
    /// A kit to use instead of the class's default, such as "archer"
    #[arg(long, value_name = "NAME", conflicts_with = "gear")]
    pub kit: Option<String>,
    /// The weapon to specialise in, if the class allows it
    #[arg(long, value_name = "WEAPON", alias = "specialize")]
    pub specialise: Option<String>,
    /// A known spell (repeatable). Any remaining spells are chosen automatically
    #[arg(long, value_name = "NAME")]
    pub spell: Vec<String>,
    #[command(flatten)]
    pub destination: OutputArgs,
}

#[derive(Args)]
pub struct RosterArgs {
    /// Generate a group from one or more templates, such as "town watch", "bandits", "temple" or "market town"
    #[arg(long, value_name = "NAME", num_args = 1.., conflicts_with_all = ["count", "class", "level", "knows", "race", "alignment", "kit"])]
    pub template: Vec<String>,
    /// The town that holds the templates' groups, and prefixes their names
    #[arg(long, value_name = "NAME", requires = "template")]
    pub town: Option<String>,
    /// Generate one NPC for each description, such as blacksmith, shopkeeper, guard or "dwarf cleric 5"
    #[arg(long, num_args = 1.., conflicts_with_all = ["template", "class", "level", "knows", "kit"])]
    pub trade: Vec<String>,
    /// The number of NPCs to generate, without a template. With --trade, the number of each [default: 1]
    #[arg(long, value_parser = text::parse_grouped_integer, required_unless_present_any = ["template", "trade"])]
    pub count: Option<i64>,
    /// A class to draw from, or "non-levelled" (repeatable) [default: every class]
    #[arg(long)]
    pub class: Vec<String>,
    /// A level or a level range [default: 1, or with --knows the levels at which that status is likely]
    #[arg(long, value_parser = parse_level_range, value_name = "A[-B]")]
    pub level: Option<(Level, Level)>,
    /// A study and the status that every NPC must have in it
    #[arg(id = "knows", long = "knows", value_parser = parse_study_status, value_name = "STUDY:STATUS")]
    pub required_knowledge: Option<(String, Status)>,
    /// The race of every NPC [default: any that the class allows]
    #[arg(long)]
    pub race: Option<String>,
    /// The alignment of every NPC [default: any that suits the class]
    #[arg(long)]
    pub alignment: Option<Alignment>,
    /// The kit of every NPC [default: any that suits the class]
    #[arg(long)]
    pub kit: Option<String>,
    #[command(flatten)]
    pub destination: OutputArgs,
}

/// Options that override how a table is parsed.
#[derive(Args)]
pub struct TableArgs {
    /// Import only this sheet of a workbook (repeatable) [default: every sheet with a table]
    #[arg(long, value_name = "NAME")]
    pub sheet: Vec<String>,
    /// Map a header to a column, such as "Vigour=hp" or "Quote=ignore" (repeatable)
    #[arg(long, value_parser = parse_column_mapping, value_name = "HEADER=COLUMN")]
    pub column: Vec<(String, String)>,
}

#[derive(Args)]
pub struct ImportArgs {
    /// Spreadsheets (csv, tsv, xlsx, xls, ods) or wiki pages (html, wiki)
    #[arg(required = true, value_name = "FILE")]
    pub files: Vec<PathBuf>,
    #[command(flatten)]
    pub table_args: TableArgs,
    #[command(flatten)]
    pub destination: OutputArgs,
}

#[derive(Args)]
pub struct ImportRulesArgs {
    /// A spreadsheet
    #[arg(value_name = "TABLE")]
    pub file: PathBuf,
    /// The kind of rule that the table lists [default: inferred from its headers]
    #[arg(long, value_enum, ignore_case = true)]
    pub kind: Option<RuleTableKind>,
    /// The spell list, for a table of spells that names none
    #[arg(long, value_name = "NAME")]
    pub list: Option<String>,
    /// One value for another required column that the table lacks, such as level=2 or study=Forgery
    #[arg(long, value_name = "COLUMN=VALUE")]
    pub fill: Vec<String>,
    #[command(flatten)]
    pub table_args: TableArgs,
    #[command(flatten)]
    pub to: RulesOutput,
}

#[derive(Args)]
pub struct RulesOutput {
    /// The file to write [default: standard output]
    #[arg(short, long, value_name = "FILE")]
    pub output: Option<PathBuf>,
    /// Replace the file if it exists
    #[arg(long, requires = "output")]
    pub force: bool,
}

#[derive(Args)]
pub struct InputArgs {
    /// A saved roster
    pub file: PathBuf,
    /// Only the character with this name
    #[arg(id = "who", long = "who", value_name = "NAME", allow_hyphen_values = true)]
    pub character_name: Option<String>,
}

#[derive(Args)]
pub struct VersionsArgs {
    /// A saved roster, which may be corrupt or deleted
    pub file: PathBuf,
    /// Restore this backup over the file. The newest is 1
    #[arg(long, value_name = "N")]
    pub restore: Option<usize>,
}

#[derive(Args)]
pub struct ShowArgs {
    #[command(flatten)]
    pub input: InputArgs,
    /// Print a JSON array with one sheet per character
    #[arg(long)]
    pub json: bool,
}

#[derive(Args)]
pub struct AwardArgs {
    #[command(flatten)]
    pub input: InputArgs,
    /// The XP before bonuses, or a negative number for a penalty. Without --who, every active character with a class
    /// receives it
    #[arg(long, value_parser = text::parse_grouped_integer, allow_negative_numbers = true)]
    pub xp: i64,
    /// The reason to record in the journal
    #[arg(long, default_value = "Award")]
    pub reason: String,
}

#[derive(Args)]
pub struct ForecastArgs {
    #[command(flatten)]
    pub input: InputArgs,
    #[arg(long)]
    pub study: String,
    #[arg(long, value_parser = parse_level)]
    pub level: Level,
    /// A field or study to choose at a level; replaces the saved plan
    #[arg(long, value_parser = parse_planned_choice, value_name = "LEVEL:NAME")]
    pub plan: Vec<(Level, String)>,
    #[arg(long)]
    pub json: bool,
}

#[derive(Args)]
#[command(allow_negative_numbers = true)]
pub struct OddsArgs {
    /// The number of d10
    #[arg(long)]
    pub pool: i64,
    /// The number of successes required
    #[arg(id = "need", long = "need")]
    pub required_successes: i64,
    #[arg(long, default_value_t = 0)]
    pub rerolls: i64,
    #[arg(long, default_value_t = 0)]
    pub modifiers: i64,
    /// The attribute is favoured, so the highest results count twice
    #[arg(long)]
    pub favoured: bool,
    #[arg(long)]
    pub json: bool,
}

#[derive(Args)]
pub struct ExportArgs {
    #[command(flatten)]
    pub input: InputArgs,
    /// Only this group or town
    #[arg(long, value_name = "NAME", allow_hyphen_values = true, conflicts_with_all = ["who", "company"])]
    pub group: Option<String>,
    /// Only the company's members
    #[arg(long, conflicts_with = "who")]
    pub company: bool,
    /// Overwrite an existing file even if it is not a PDF or PNG created by Sagewright
    #[arg(long)]
    pub force: bool,
    /// The output file. Its extension selects the format: json, png, pdf, csv, wiki or md
    #[arg(short, long, value_name = "OUT")]
    pub output: PathBuf,
    #[arg(long, value_enum, ignore_case = true, default_value = "sheet")]
    pub layout: LayoutKind,
    /// The class of a blank sheet [default: the first character's]
    #[arg(long)]
    pub class: Option<String>,
    /// The paper size [default: the last one used in the app, or the locale's]
    #[arg(long, value_enum, ignore_case = true)]
    pub paper: Option<PaperSize>,
    /// The resolution of a PNG
    #[arg(long, default_value_t = 300)]
    pub dpi: i64,
    /// Omit the characters' notes and secrets
    #[arg(long)]
    pub no_notes: bool,
    /// Include the GM's notes, and secrets outside cards and lists, which are omitted by default
    #[arg(long)]
    pub gm_notes: bool,
    /// Add each character's journal to its sheet
    #[arg(long)]
    pub history: bool,
    /// Enlarge all text by half, and reflow the pages
    #[arg(long)]
    pub large_type: bool,
    /// A section to leave out of each sheet (repeatable, or separated by commas)
    #[arg(long, value_name = "SECTION", value_enum, ignore_case = true, value_delimiter = ',')]
    pub omit: Vec<crate::base::SheetSection>,
    /// Write one file per character in this format, in the directory OUT
    #[arg(id = "each", long = "each", value_name = "FORMAT")]
    pub per_character_format: Option<String>,
}

#[derive(Args)]
pub struct LookupArgs {
    /// A name, or words from a description
    #[arg(required = true)]
    pub query: Vec<String>,
    /// Use this roster's rules, and list the characters who have each result
    #[arg(long, value_name = "FILE")]
    pub file: Option<PathBuf>,
    /// Print JSON
    #[arg(long)]
    pub json: bool,
}
