//! The rules, files, pages and command line, tested without a window.
#![expect(clippy::unwrap_used, clippy::panic, reason = "a failed step should fail its test")]

mod adventuring;
mod areas;
mod bad_input;
mod careers;
mod command_line;
mod conduct;
mod corrections;
mod drafts;
mod experience;
mod exports;
mod figures;
mod finding;
mod forecasts;
mod format;
mod format_2;
mod generator;
mod groups;
mod house_rules;
mod knowledge;
mod merging;
mod old_files;
mod pdf_files;
mod pictures;
mod printing;
mod rule_tables;
mod saving;
mod support;
mod table_columns;
mod tables;
mod templates;
mod training;
mod wiki_pages;
mod workbooks;
