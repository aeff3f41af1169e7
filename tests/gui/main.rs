//! Headless GUI tests, which drive the whole app by accessible names.
#![expect(clippy::unwrap_used, clippy::panic, reason = "a failed step should fail its test")]

mod accessibility;
mod conditional_controls;
mod desktop;
mod dice;
mod draft_format;
mod driver;
mod equipment;
mod exports;
mod file_commands;
mod frozen_drafts;
mod game_session;
mod groups;
mod house_rules;
mod import;
mod input_fields;
mod inventory;
mod journal;
mod merge;
mod npcs;
mod play;
mod play_effects;
mod player_files;
mod portraits;
mod print_options;
mod prompt_focus;
mod snapshots;
mod study_picker;
mod treasury;
mod unsaved_work;
mod wizard;
