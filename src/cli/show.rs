//! The `show` command: prints each character's sheet as text or JSON.

use std::collections::BTreeSet;

use rayon::prelude::*;

use super::args::{self, InputArgs};
use super::{CliContext, join_output_lines};
use crate::base::{Result, text};
use crate::character::{Character, CharacterView, Gear, Sheet};
use crate::format;
use crate::roster::Roster;

impl InputArgs {
    /// Returns the character named by `--who`, or the only one in `roster`.
    pub fn select_character<'a>(&self, roster: &'a Roster) -> Result<&'a Character> {
        match (&self.character_name, roster.characters()) {
            (Some(name), _) => Ok(roster.find_by_name(name)?),
            (None, [character]) => Ok(character),
            (None, characters) => Err(user_error!(
                "{} contains {}. Select one with --who.",
                self.file.display(),
                text::format_plural(characters.len(), "character")
            )),
        }
    }

    /// Returns only the character named by `--who`, or all of `roster` without that flag.
    pub fn filter_roster(&self, roster: Roster) -> Result<Roster> {
        match &self.character_name {
            Some(name) => Ok(roster.extract_subset(&BTreeSet::from([roster.find_by_name(name)?.id]))),
            None => Ok(roster),
        }
    }
}

/// Formats hit points, armour class, saves, attacks, equipment and spells.
fn format_combat_lines(view: &CharacterView<'_>) -> Vec<String> {
    let (armour, character) = (view.armour_class(), view.character);
    let stats = [
        format!("Hit points {} of {}", view.current_hit_points(), view.state.hit_points),
        format!("AC {armour} ({})", armour.format_breakdown()),
        format!("THAC0 {}", view.thac0()),
        view.move_feet().map(|feet| format!("move {feet} ft")).unwrap_or_default(),
        character.conditions.join(", "),
        view.format_unapplied_effects(),
    ];
    let mut lines = vec![format!("  {}", text::join_with_dots(stats)), format!("  Saves: {}", view.format_saves(" "))];
    for attack in view.compute_attacks() {
        let summary = format!(
            "{}: {} to hit, {}",
            attack.title(),
            text::format_signed(attack.to_hit.value),
            attack.format_damage()
        );
        lines.push(format!("  {}", text::join_with_dots([summary].into_iter().chain(attack.format_details()))));
    }
    let gear =
        text::join(character.gear.iter().map(Gear::format_summary).chain(character.weapons.iter().cloned()), "; ");
    lines.push(format!("  {}", text::join_with_dots([format!("Purse {}", view.state.purse), gear])));
    for group in view.build_spell_groups().iter().filter(|group| !group.known.is_empty()) {
        lines.push(format!("  {}:", group.title()));
        for (_, spell) in &group.known {
            let summary = view.compute_spell_stats(&spell.list, &spell.name).format_summary();
            lines.push(format!("    {}", text::join_with_dots([&*spell.name, &summary])));
        }
    }
    lines
}

fn format_sheet(view: &CharacterView<'_>) -> Vec<String> {
    let sheet = view.build_sheet();
    let mut lines = vec![format!("{}: {}", view.character.display_name(), view.format_description())];
    if view.is_levelled() {
        lines.push(format!("  {}", view.format_progress()));
    }
    lines.push(format!("  {}", view.format_scores()));
    lines.extend(format_combat_lines(view));
    for field in sheet
        .studies
        .chunk_by(|a, b| a.heading() == b.heading())
        .filter(|field| !field.iter().all(|study| study.is_inactive()))
    {
        if let Some(first_study) = field.first() {
            lines.push(format!("  {}", view.format_field_heading(first_study)));
        }
        for study in field {
            let (marker, die) =
                (if study.is_chosen { "*" } else { " " }, study.die.map(|die| die.to_string()).unwrap_or_default());
            lines.push(format!("   {marker}{:<28}{:>5}  {:<10} {die}", study.name, study.points, study.status));
        }
    }
    if !sheet.single_abilities.is_empty() {
        lines.push("  Single abilities".to_owned());
    }
    lines.extend(sheet.single_abilities.iter().map(|ability| {
        format!("    {:<28}{:>5}  {:<10} {}", ability.name, ability.points, ability.status, ability.source.as_str())
    }));
    for group in view.capabilities() {
        lines.push(format!("  {}", group.title));
        lines.extend(group.capabilities.iter().map(|line| format!("    {line}")));
    }
    lines.push(String::new());
    lines
}

pub fn run_show(show: &args::ShowArgs, context: &CliContext) -> Result<Vec<u8>> {
    let roster = show.input.filter_roster(context.load_roster(&show.input.file)?)?;
    let views = roster.characters().par_iter().map(|character| roster.view(character));
    if show.json {
        return format::json_text(&views.map(|view| view.build_sheet()).collect::<Vec<Sheet>>(), 3);
    }
    Ok(views.map(|view| join_output_lines(format_sheet(&view))).collect::<Vec<_>>().concat())
}
