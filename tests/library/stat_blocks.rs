//! Stat blocks as plain text and Markdown.

use sagewright::export::{TextFormat, format_stat_blocks};

use crate::command_line::CliFixture;
use crate::support::*;

fn format_olivia(text_format: TextFormat, name: &'static str, notes: &'static str) -> String {
    let mut fixture = CharacterFixture::create_olivia();
    fixture.update_character(move |character| (character.name, character.notes) = (name.to_owned(), notes.to_owned()));
    format_stat_blocks(&fixture.0, text_format)
}

#[test]
fn markdown_escapes_user_markup() {
    let markdown = format_olivia(TextFormat::Markdown, "<b>*Liv*</b> #1", "[a](b)\n# Heading %%hidden%%");
    assert_eq!(markdown.lines().next(), Some(r"## \<b\>\*Liv\*\</b\> \#1"));
    assert_eq!(markdown.lines().last(), Some(r"- **Notes:** \[a\](b) \# Heading %\%hidden%\%"));
}

#[test]
fn plain_text_keeps_punctuation_and_drops_control_characters() {
    let text = format_olivia(TextFormat::Plain, "*Liv*", "one\u{1b}[2J\ntwo");
    assert_eq!(text.lines().next(), Some("*Liv*"));
    assert_eq!(text.lines().last(), Some("Notes: one [2J two"));
}

#[test]
fn markdown_export_has_secrets_unless_notes_are_omitted() {
    let cli = CliFixture::new();
    cli.run_successfully("roster --count 3 --seed 1 -o npcs.json");
    for (flags, expected_count) in [("", 3), ("--no-notes", 0)] {
        cli.run_successfully(format!("export npcs.json -o npcs.md --force {flags}").trim());
        let markdown = String::from_utf8(cli.read_file("npcs.md").unwrap()).unwrap();
        assert_eq!(markdown.matches("- **Secret:** ").count(), expected_count, "{flags}");
    }
}
