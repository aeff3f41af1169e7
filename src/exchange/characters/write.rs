//! Exports a roster as CSV, with one row per character.

use std::collections::BTreeSet;

use rayon::prelude::*;

use super::columns::Column;
use super::item_lists;
use crate::base::{Money, Points, Result, StudyName, text};
use crate::character::{CharacterView, Subject};
use crate::exchange::tables::cells::{escape_formula, join_list};
use crate::roster::Roster;
use crate::rules::SubjectRule;

/// Formats a subject, such as `History: Ancient Asia 12`.
pub(in crate::exchange) fn format_subject(view: &CharacterView<'_>, study: &StudyName, subject: &Subject) -> String {
    match view.subject_rule(study) {
        Some(SubjectRule::Divided) => format!("{study}: {} {}", subject.name, subject.points.get()),
        _ => format!("{study}: {}", subject.name),
    }
}

/// Formats `purse` in gold pieces, such as `120` or `16.77`.
fn format_gold(purse: Money) -> String {
    match purse.copper_remainder() {
        0 => purse.to_gold().get().to_string(),
        _ => format!("{:.2}", purse.get() as f64 / 100.0),
    }
}

fn format_gear_list(view: &CharacterView<'_>, column: &Column) -> Vec<String> {
    let matching_gear =
        view.character.gear.iter().filter(|gear| item_lists::classify_gear(gear, view.rules) == *column);
    matching_gear.map(|gear| item_lists::format_gear(gear, view.rules)).collect()
}

/// Formats the value of `column` for a character, in the syntax that import accepts.
pub(in crate::exchange) fn format_cell(view: &CharacterView<'_>, column: &Column) -> String {
    let (character, state) = (view.character, view.state);
    let format_bool = |flag: bool| if flag { "yes" } else { "no" }.to_owned();
    match column {
        Column::Name => character.name.clone(),
        Column::Class if state.classes.is_empty() => "non-levelled".to_owned(),
        Column::Class => text::join(&state.classes, "/"),
        Column::Level => state.level.to_string(),
        Column::Xp => state.xp.get().to_string(),
        Column::Npc => format_bool(state.is_npc),
        Column::Race => character.race.clone(),
        Column::Alignment => state.alignment.to_string(),
        Column::Score(ability) => view.scores()[*ability].base().to_string(),
        Column::Percentile(ability) => view.scores()[*ability].percentile().to_string(),
        Column::HitPoints => state.hit_points.get().to_string(),
        Column::CurrentHitPoints => view.current_hit_points().get().to_string(),
        Column::Honour if view.toggles.honour => state.honour.get().to_string(),
        Column::Fame => view.fame_effects().map(|renown| renown.fame.get().to_string()).unwrap_or_default(),
        Column::Talent => format_bool(character.has_xp_talent),
        Column::Fields => join_list(state.choices.fields()),
        Column::Studies => join_list(state.choices.studies()),
        Column::Dabbled => join_list(state.choices.iter().flat_map(|level_choices| &level_choices.dabbled)),
        Column::Subjects => join_list(
            character
                .subjects
                .iter()
                .flat_map(|(study, subjects)| subjects.iter().map(move |subject| format_subject(view, study, subject))),
        ),
        Column::SingleAbilities => {
            let abilities = state.abilities.iter().filter(|(_, (points, _))| *points > Points::ZERO);
            join_list(abilities.map(|(name, (points, _))| format!("{name} {}", points.get())))
        }
        Column::Skills => join_list(state.skills.iter().map(|(name, percent)| format!("{name} {}", percent.get()))),
        Column::Tags => join_list(&character.tags),
        Column::Pronouns => character.pronouns.clone(),
        Column::Secret => character.secret.clone(),
        Column::Manner => character.manner.clone(),
        Column::Looks => character.appearance.clone(),
        Column::Player => character.player.clone(),
        Column::Group => character.group.clone(),
        Column::Town => character.town.clone(),
        Column::Role => character.role.clone(),
        Column::Status => view.status().to_string(),
        Column::Henchman => format_bool(character.is_henchman),
        Column::ArmourClass => view.armour_class().value.to_string(),
        Column::Gold => format_gold(state.purse),
        Column::Weapons => join_list(format_gear_list(view, column).iter().chain(&character.weapons)),
        Column::Armour | Column::Gear => join_list(format_gear_list(view, column)),
        Column::Proficiencies => join_list(&state.weapons),
        Column::Specialisation => state.specialisation.as_deref().unwrap_or_default().to_owned(),
        Column::Spells => {
            let known_spells = character.known_spells.iter().map(|spell| item_lists::format_spell(spell, view));
            join_list(known_spells.chain(character.spells.iter().cloned()))
        }
        Column::Notes => character.notes.clone(),
        Column::GmNotes => character.gm_notes.clone(),
        Column::Study(study) if state.studies.contains_key(study) || view.class_rules.curriculum.has_study(study) => {
            state.points(study).get().to_string()
        }
        // All but the first two variants are alternative representations of the columns handled above.
        Column::Study(_)
        | Column::Honour
        | Column::MaxHitPoints
        | Column::Dead
        | Column::Platinum
        | Column::Electrum
        | Column::WornGear
        | Column::CarriedGear
        | Column::StoredGear
        | Column::Silver
        | Column::Copper
        | Column::Subject(..) => String::new(),
    }
}

fn select_columns(roster: &Roster) -> Vec<Column> {
    let mut studies: BTreeSet<StudyName> = BTreeSet::new();
    for view in roster.views() {
        studies.extend(view.class_rules.curriculum.studies().chain(view.state.studies.keys()).cloned());
    }
    let mut columns = Column::fixed_columns();
    columns.retain(|column| match column {
        Column::MaxHitPoints
        | Column::Dead
        | Column::Platinum
        | Column::Electrum
        | Column::Silver
        | Column::Copper
        | Column::WornGear
        | Column::CarriedGear
        | Column::StoredGear => false,
        Column::Honour | Column::Fame => roster.toggles().honour,
        Column::Status => roster.views().any(|view| !view.is_active()),
        Column::Henchman => roster.characters().iter().any(|character| character.is_henchman),
        Column::GmNotes => roster.characters().iter().any(|character| !character.gm_notes.is_empty()),
        Column::Secret => roster.characters().iter().any(|character| !character.secret.is_empty()),
        Column::Pronouns => roster.characters().iter().any(|character| !character.pronouns.is_empty()),
        Column::Town => roster.characters().iter().any(|character| !character.town.is_empty()),
        _ => true,
    });
    columns.extend(studies.into_iter().map(Column::Study));
    columns
}

/// Formats a cell, escaping text that a spreadsheet would treat as a formula. Negative numbers stay numeric.
fn format_escaped_cell(view: &CharacterView<'_>, column: &Column) -> String {
    match column {
        Column::CurrentHitPoints | Column::ArmourClass | Column::Fame | Column::Gold => format_cell(view, column),
        _ => escape_formula(&format_cell(view, column)),
    }
}

/// Returns `roster` as UTF-8 CSV with a byte-order mark, without which Excel uses the system code page.
pub fn to_csv(roster: &Roster) -> Result<Vec<u8>> {
    const CHUNK_SIZE: usize = 256;
    let columns = select_columns(roster);
    let mut writer =
        csv::WriterBuilder::new().terminator(csv::Terminator::CRLF).from_writer("\u{feff}".as_bytes().to_vec());
    let to_error = |error: csv::Error| encode_error!("The table cannot be written: {error}.").with_source(error);
    writer.write_record(columns.iter().map(|column| escape_formula(&column.header()))).map_err(to_error)?;
    for chunk in roster.characters().chunks(CHUNK_SIZE) {
        let rows = chunk.par_iter().map(|character| {
            let view = roster.view(character);
            columns.iter().map(|column| format_escaped_cell(&view, column)).collect::<csv::StringRecord>()
        });
        for row in rows.collect::<Vec<_>>() {
            writer.write_record(&row).map_err(to_error)?;
        }
    }
    writer.into_inner().map_err(|error| to_error(error.into_error().into()))
}
