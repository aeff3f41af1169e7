//! Builds a new character from a parsed record. Missing values are rolled and reported.

use super::columns::Column;
use super::parsed_record::ParsedRecord;
use super::update;
use crate::base::{Error, FieldName, HitPoints, Level, Points, Result, StudyName, text};
use crate::character::{Blueprint, Character, CharacterSpec, Journal, PaperTotals, TableRules};
use crate::dice::SeededRng;
use crate::rules::Ability;

/// A built character, with the values that had to be rolled and any warnings.
pub(super) struct BuildResult {
    pub character: Character,
    /// Descriptions of the rolled values, phrased to follow "Rolled for Ann:".
    pub rolled: Vec<String>,
    pub warnings: Vec<String>,
}

/// The error that prevented a build, and the column that caused it, if known.
pub(super) type BuildError = (Option<Column>, Error);

fn build_spec(record: &ParsedRecord) -> CharacterSpec {
    let knowledge = &record.knowledge;
    let single_abilities = knowledge.single_abilities.clone().or(record.is_from_wiki_page.then(Vec::new));
    CharacterSpec {
        name: record.name.clone(),
        race: record.text_cells.get(&Column::Race).cloned().unwrap_or_default(),
        classes: record.classes.clone(),
        is_npc: record.is_npc.unwrap_or(false),
        level: record.level,
        fields: knowledge.fields.clone(),
        studies: knowledge.studies.clone(),
        dabbled: knowledge.dabbled.clone(),
        totals: knowledge.totals.clone(),
        scores: Ability::ALL.map(|ability| record.scores.get(&ability).copied()),
        percentiles: Ability::ALL.map(|ability| record.percentiles.get(&ability).copied()),
        alignment: record.alignment,
        honour: record.honour,
        single_abilities: single_abilities
            .map(|abilities| abilities.into_iter().filter(|(_, points)| *points > Points::ZERO).collect()),
        ..CharacterSpec::default()
    }
}

/// Returns `spec` with its choices in a valid acquisition order: the field of the highest-scoring study first, and each
/// study after its field.
fn reorder_choices(spec: &CharacterSpec, table_rules: TableRules<'_>) -> CharacterSpec {
    let belongs_to = |study: &StudyName, field: &FieldName| {
        table_rules.rules.fields.get(field).is_some_and(|field| field.studies.contains(study))
    };
    let (mut fields, mut studies) = (spec.fields.clone(), spec.studies.clone());
    studies.sort_by_key(|study| -spec.totals.get(study).copied().unwrap_or_default());
    // The first two studies must both belong to the first field.
    let has_two_studies = |field: &FieldName| studies.iter().filter(|study| belongs_to(study, field)).count() >= 2;
    fields.sort_by_key(|field| {
        (!has_two_studies(field), studies.iter().position(|study| belongs_to(study, field)).unwrap_or(usize::MAX))
    });
    studies.sort_by_key(|study| fields.iter().position(|field| belongs_to(study, field)).unwrap_or(usize::MAX));
    CharacterSpec { fields, studies, ..spec.clone() }
}

/// Resolves the record's choices. Returns the blueprint and the spec that produced it.
fn resolve_blueprint(
    record: &ParsedRecord,
    table_rules: TableRules<'_>,
    rng: &mut SeededRng,
    warnings: &mut Vec<String>,
) -> Result<(CharacterSpec, Blueprint), BuildError> {
    let spec = build_spec(record);
    let error = match spec.build_blueprint(table_rules, rng) {
        Ok(blueprint) => return Ok((spec, blueprint)),
        Err(error) => error,
    };
    let reordered_spec = reorder_choices(&spec, table_rules);
    if let Ok(blueprint) = reordered_spec.build_blueprint(table_rules, rng) {
        return Ok((reordered_spec, blueprint));
    }
    // Clear one column at a time, and attribute the error to the first whose removal makes the spec valid.
    let mut reduced_spec = reordered_spec;
    for column in [Column::Dabbled, Column::Studies, Column::Fields] {
        match column {
            Column::Dabbled => reduced_spec.dabbled.clear(),
            Column::Studies => reduced_spec.studies.clear(),
            _ => reduced_spec.fields.clear(),
        }
        let Ok(blueprint) = reduced_spec.build_blueprint(table_rules, rng) else { continue };
        if record.is_from_wiki_page {
            warnings.push(format!("The {column} are invalid, so they were inferred from the highest totals. {error}"));
        } else if !(column == Column::Studies && record.knowledge.has_study_points) {
            return Err((Some(column), error));
        }
        return Ok((reduced_spec, blueprint));
    }
    Err((None, error))
}

/// Lists the abilities that match `is_missing`, or returns "every ability" if all do.
fn describe_missing_abilities(is_missing: impl Fn(&Ability) -> bool) -> Option<String> {
    let missing_abilities: Vec<Ability> = Ability::ALL.into_iter().filter(is_missing).collect();
    match missing_abilities.len() {
        0 => None,
        count if count == Ability::ALL.len() => Some("every ability".to_owned()),
        _ => Some(text::format_list(missing_abilities.iter().map(|ability| ability.name()))),
    }
}

fn list_rolled_choices(record: &ParsedRecord, spec: &CharacterSpec, blueprint: &Blueprint) -> Vec<String> {
    let mut rolled_values = Vec::new();
    rolled_values.extend(describe_missing_abilities(|ability| !record.scores.contains_key(ability)));
    let percentiles = describe_missing_abilities(|ability| {
        record.scores.contains_key(ability) && !record.percentiles.contains_key(ability)
    });
    rolled_values.extend(percentiles.map(|abilities| format!("the percentile of {abilities}")));
    let choices = &blueprint.choices;
    for (label, is_rolled) in [
        ("the alignment", record.alignment.is_none()),
        (
            "a choice of field",
            choices.fields().count() > spec.fields.len() && spec.totals.is_empty() && spec.studies.is_empty(),
        ),
        ("a choice of study", choices.studies().count() > spec.studies.len() && spec.totals.is_empty()),
        ("the dabbled studies", choices.get_level(Level::FIRST).dabbled.len() > spec.dabbled.len()),
        ("single abilities", record.classes.is_empty() && spec.single_abilities.is_none()),
    ] {
        if is_rolled {
            rolled_values.push(label.to_owned());
        }
    }
    rolled_values
}

/// Rolls every level, then replaces the rolled totals with those in `record`, if it has any.
fn build_journal(
    record: &ParsedRecord,
    blueprint: &Blueprint,
    table_rules: TableRules<'_>,
    rng: &mut SeededRng,
    report: &mut BuildReport,
) -> Result<Journal> {
    let (rules, totals) = (table_rules.rules, &record.knowledge.totals);
    let rolled_journal = blueprint.roll_journal(table_rules, rng)?;
    let mut studies = (*rolled_journal.state().studies).clone();
    let missing_studies: Vec<StudyName> =
        studies.keys().filter(|study| !totals.contains_key(*study)).cloned().collect();
    if record.is_from_wiki_page && !missing_studies.is_empty() {
        studies.clear();
        report
            .warnings
            .push(format!("The page has no points for {}, so they are 0.", text::format_list(&missing_studies)));
    } else if totals.is_empty() && !missing_studies.is_empty() {
        report.rolled.push("the points of every study".to_owned());
    } else if !missing_studies.is_empty() {
        report.rolled.push(format!("the points of {}", text::format_list(&missing_studies)));
    }
    let mut hit_points = record.max_hit_points;
    if let (None, Some(current_hp)) =
        (hit_points, record.current_hit_points.filter(|current_hp| *current_hp > HitPoints::ZERO))
    {
        report.warnings.push(format!("Only the current hit points are given, so {current_hp} is also used as Max HP."));
        hit_points = Some(current_hp);
    }
    if hit_points.is_none() {
        report.rolled.push("the hit points".to_owned());
    }
    let total_warnings = blueprint.get_total_warnings(rules, totals).into_values();
    report.warnings.extend(total_warnings.map(|warning| format!("{warning} The value was imported unchanged.")));
    if totals.is_empty() && hit_points.is_none() && !record.is_from_wiki_page {
        return Ok(rolled_journal);
    }
    studies.extend(totals.clone());
    let xp = record.xp.unwrap_or(rolled_journal.state().xp);
    blueprint.build_journal_from_totals(
        rules,
        &PaperTotals { xp, hit_points: hit_points.unwrap_or(rolled_journal.state().hit_points), studies },
    )
}

struct BuildReport {
    rolled: Vec<String>,
    warnings: Vec<String>,
}

pub(super) fn build_character(
    record: &ParsedRecord,
    table_rules: TableRules<'_>,
    rng: &mut SeededRng,
) -> Result<BuildResult, BuildError> {
    let mut warnings = record.warnings.clone();
    let (spec, blueprint) = resolve_blueprint(record, table_rules, rng, &mut warnings)?;
    let chosen: Vec<&StudyName> = blueprint.choices.studies().filter(|study| !spec.studies.contains(study)).collect();
    if !chosen.is_empty() && !spec.totals.is_empty() {
        warnings.push(format!("Chosen studies inferred from the highest totals: {}.", text::format_list(chosen)));
    }
    let mut report = BuildReport { rolled: list_rolled_choices(record, &spec, &blueprint), warnings };
    let result = build_journal(record, &blueprint, table_rules, rng, &mut report)
        .and_then(|journal| spec.build_character(table_rules, &blueprint, journal, rng));
    let mut character = result.map_err(|error| (None, error))?;
    let BuildReport { rolled, mut warnings } = report;
    warnings.extend(update::apply_record(record, &mut character, table_rules)?);
    warnings.extend(table_rules.view(&character).collect_warnings());
    Ok(BuildResult { character, rolled, warnings })
}
