//! Compact stat blocks as plain text or Markdown, for the clipboard and for `.md` files.

use rayon::prelude::*;

use crate::base::text;
use crate::character::CharacterView;
use crate::print::summaries::{self, SummaryItem, collapse_whitespace};
use crate::roster::Roster;
use crate::rules::SpellStats;

/// The markup of a stat block.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum TextFormat {
    Plain,
    Markdown,
}

/// One labelled line of a stat block. `text` is never empty, and has no line breaks.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct StatLine {
    pub label: &'static str,
    pub text: String,
    /// The named entries that `text` lists. Empty if the line is not such a list.
    pub items: Vec<SummaryItem>,
}

impl StatLine {
    fn from_text(label: &'static str, text: &str) -> Self {
        Self { label, text: normalise_line(text), items: Vec::new() }
    }

    fn from_items(label: &'static str, items: impl IntoIterator<Item = SummaryItem>) -> Self {
        let items: Vec<SummaryItem> = items.into_iter().collect();
        Self { label, text: normalise_line(&format_items(&items)), items }
    }
}

/// Returns `input` on one line, without control characters or non-breaking spaces.
fn normalise_line(input: &str) -> String {
    collapse_whitespace(&input.replace(char::is_control, " "))
}

/// Escapes inline markup, including the `%%` comments and `==` highlights of note-taking programs. No user text starts a
/// line, so block markup needs no escaping.
fn escape_markdown(input: &str) -> String {
    let (mut output, mut previous_char) = (String::with_capacity(input.len()), ' ');
    for ch in input.chars() {
        if "\\`*_[]<>#|~&$".contains(ch) || "%=".contains(ch) && ch == previous_char {
            output.push('\\');
        }
        output.push(ch);
        previous_char = ch;
    }
    output
}

/// Formats as `Dagger (hits AC 0 on 20, 1d4); Club`.
fn format_items(items: &[SummaryItem]) -> String {
    let format_item = |item: &SummaryItem| match item.detail.trim_end_matches('.') {
        "" => item.name.clone(),
        detail => format!("{} ({detail})", item.name),
    };
    text::join(items.iter().map(format_item), "; ")
}

fn format_defence(view: &CharacterView<'_>) -> String {
    let (current_hit_points, max_hit_points) = (view.current_hit_points(), view.state.hit_points);
    let hit_points = if current_hit_points == max_hit_points {
        format!("HP {max_hit_points}")
    } else {
        format!("HP {current_hit_points} of {max_hit_points}")
    };
    let parts = [format!("AC {}", view.armour_class()), hit_points, format!("THAC0 {}", view.thac0())];
    text::join(parts.into_iter().chain(view.move_feet().map(|feet| format!("move {feet}"))), ", ")
}

fn format_knowledge(view: &CharacterView<'_>) -> String {
    const MAX_STUDY_COUNT: usize = 5;
    let studies = summaries::list_skilled_knowledge(view).into_iter().take(MAX_STUDY_COUNT);
    text::join(studies.map(|(name, points, status)| format!("{name} {points} ({status})")), ", ")
}

/// Formats as `Half-orc fighter 3 · she/her · Lawful Neutral · Sergeant · Town watch`.
fn format_identity(roster: &Roster, view: &CharacterView<'_>) -> String {
    let character = view.character;
    let class = if view.is_levelled() { character.format_class_and_level().to_lowercase() } else { String::new() };
    text::join_with_dots([
        text::capitalise_first(format!("{} {class}", character.race).trim()),
        character.pronouns.clone(),
        view.state.alignment.to_string(),
        character.role.clone(),
        summaries::find_group_name(roster, character).unwrap_or_default(),
        view.format_status(),
    ])
}

/// Returns the lines that follow the character's name and identity.
pub fn list_stat_lines(view: &CharacterView<'_>) -> Vec<StatLine> {
    let character = view.character;
    let spell_sections = summaries::list_spell_sections(view, SpellStats::format_key_numbers);
    let lines = [
        StatLine::from_text("Stats", &format_defence(view)),
        StatLine::from_text("Conditions", &summaries::format_conditions(character)),
        StatLine::from_items("Attacks", summaries::list_attacks(view)),
        StatLine::from_text("Saves", &view.format_saves(" ")),
        StatLine::from_text("Scores", &view.format_scores()),
        StatLine::from_items("Powers", summaries::list_powers(view)),
        StatLine::from_items("Spells", spell_sections.into_iter().flat_map(|section| section.spells)),
        StatLine::from_text("Knows", &format_knowledge(view)),
        StatLine::from_text("Carries", &summaries::format_carried(view, true)),
        StatLine::from_items("Magic", summaries::list_item_effects(view)),
        StatLine::from_text("Looks", &summaries::format_description(character, character.age)),
    ];
    let notes = summaries::list_notes(character).into_iter().map(|(label, text)| StatLine::from_text(label, text));
    lines.into_iter().chain(notes).filter(|line| !line.text.is_empty()).collect()
}

/// Formats one character, who need not be in `roster`, with every note that it has.
pub fn format_stat_block(roster: &Roster, view: &CharacterView<'_>, text_format: TextFormat) -> String {
    let (name, identity) =
        (normalise_line(&view.character.display_name()), normalise_line(&format_identity(roster, view)));
    let header = match text_format {
        TextFormat::Plain => format!("{name}\n{identity}"),
        TextFormat::Markdown => format!("## {}\n\n*{}*\n", escape_markdown(&name), escape_markdown(&identity)),
    };
    let lines = list_stat_lines(view).into_iter().map(|StatLine { label, text, .. }| match text_format {
        TextFormat::Plain => format!("{label}: {text}"),
        TextFormat::Markdown => format!("- **{label}:** {}", escape_markdown(&text)),
    });
    format!("{header}\n{}\n", text::join(lines, "\n"))
}

/// Formats every character of `roster`, separated by blank lines.
pub fn format_stat_blocks(roster: &Roster, text_format: TextFormat) -> String {
    let characters = roster.characters().par_iter();
    let blocks = characters.map(|character| format_stat_block(roster, &roster.view(character), text_format));
    blocks.collect::<Vec<_>>().join("\n")
}
