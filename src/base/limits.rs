//! Input size limits. An input that exceeds one is rejected with an error that states the limit.

use super::{Result, text};

pub const MAX_CHARACTERS: usize = 20_000;
pub const MAX_FILE_BYTES: u64 = 256 << 20;
/// Maximum JSON values of any type per file. A parsed value takes many times its serialized size in memory.
pub const MAX_VALUES_PER_FILE: usize = 30_000_000;
/// Maximum JSON values in one character, or in all of a file's non-character data.
pub const MAX_VALUES_PER_SLICE: usize = 2_000_000;
/// Maximum JSON values under unknown keys, per file.
pub const MAX_UNKNOWN_VALUES: usize = 500_000;
/// Maximum size of a spreadsheet file on disk.
pub const MAX_TABLE_BYTES: usize = 64 << 20;
pub const MAX_TABLE_COLUMNS: usize = 4_000;
/// Maximum cells per workbook, including empty cells.
pub const MAX_TABLE_CELLS: usize = 5_000_000;
pub const WORKBOOK_SHEETS: usize = 1_000;
/// Non-blank rows, over all sheets.
pub const WORKBOOK_ROWS: usize = 1_000_000;
pub const MAX_WORKBOOK_UNCOMPRESSED_BYTES: u64 = 256 << 20;
/// Maximum rows in one table of skills, items, spells or abilities.
pub const MAX_RULE_ROWS: usize = 2_000;
/// Maximum size of a wiki page, as HTML or wikitext.
pub const MAX_PAGE_BYTES: usize = 8 << 20;
pub const MAX_PAGE_TAGS: usize = 30_000;
/// Maximum nesting depth of tags.
pub const MAX_PAGE_DEPTH: usize = 200;
pub const MAX_IMAGE_PIXELS: u64 = 100_000_000;
pub const MAX_DPI: u32 = 1_200;
pub const MAX_TEXT_CHARS: usize = 100_000;
/// Maximum length of a class, field, study, ability or skill name.
pub const MAX_NAME_CHARS: usize = 200;
pub const MAX_DICE_PER_ROLL: u32 = 100;
pub const MAX_TEST_POOL: u32 = 20;
/// Applies only to tests whose state space is too large to enumerate.
pub const MAX_TEST_MODIFIERS: usize = 20;
pub const MAX_LEVEL: u8 = 60;
pub const MAX_CLASSES_PER_CHARACTER: usize = 16;
/// Maximum input amount of XP, coins, honour or points.
pub const MAX_AMOUNT: i64 = 999_999_999;

/// Returns an error naming `label` if `text` is longer than [`MAX_TEXT_CHARS`].
pub fn check_text_length(label: &str, text: &str) -> Result<()> {
    ensure!(
        text.len() <= MAX_TEXT_CHARS || text.chars().count() <= MAX_TEXT_CHARS,
        limit_error!("{label} exceeds the maximum length of {} characters.", text::format_count(MAX_TEXT_CHARS))
    );
    Ok(())
}

/// Returns an error if `count` exceeds [`MAX_CHARACTERS`].
pub fn check_character_count(count: usize) -> Result<()> {
    ensure!(
        count <= MAX_CHARACTERS,
        limit_error!("The character count exceeds the maximum of {} per file.", text::format_count(MAX_CHARACTERS))
    );
    Ok(())
}
