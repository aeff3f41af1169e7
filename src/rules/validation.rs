//! Validates a rulebook. Each error states the key path and the cause.

use std::collections::BTreeMap;
use std::fmt::Display;

use strum::VariantArray;

use super::adventuring::validation::validate_adventuring;
use super::{Ability, Class, Collection, Rulebook, Status};
use crate::base::{Level, Result, Xp, check_range, limits, text};
use crate::dice::Dice;

/// Bounds the size of the exact distributions used in forecasts.
const MAX_KNOWLEDGE_ROLL: i64 = 100;
const MAX_NAMES: usize = 2_000;

/// Validates `rulebook` and returns the first error.
pub fn validate_rulebook(rulebook: &Rulebook) -> Result<()> {
    for collection in Collection::VARIANTS {
        check_unique_names(collection.key(), collection.list_names(rulebook))?;
    }
    ensure!(!rulebook.classes.is_empty(), user_error!("At least one class is required.").at_key("classes"));
    validate_knowledge(rulebook)?;
    for (name, field) in &rulebook.fields {
        let path = format!("fields.{name}.studies");
        ensure!(!field.studies.is_empty(), user_error!("A field requires at least one study.").at_key(path));
        check_unique_names(&path, &field.studies)?;
        field.studies.iter().try_for_each(|study| check_reference(&path, "study", study, &rulebook.studies))?;
    }
    for (name, rules) in &rulebook.classes {
        validate_class(rulebook, rules).map_err(|error| error.at_key(format!("classes.{name}")))?;
    }
    for (name, group) in &rulebook.groups {
        ensure!(
            !group.saves_by_level.is_empty(),
            user_error!("At least one level is required.").at_key(format!("groups.{name}.saves_by_level"))
        );
        ensure!(
            group.ability_dice.len() == Ability::ALL.len(),
            user_error!("Each ability requires a die.").at_key(format!("groups.{name}.ability_dice"))
        );
    }
    rulebook.names.validate()?;
    validate_skills(rulebook)?;
    validate_areas(rulebook)?;
    validate_experience(rulebook)?;
    validate_adventuring(rulebook)?;
    super::template::validate_templates(rulebook)?;
    super::generation::validate_generation(rulebook)?;
    validate_ranges(rulebook)
}

pub(super) fn check_bounds(path: &str, value: impl Into<i64>, min: i64, max: i64) -> Result<()> {
    check_range("The value", value, min..=max).map_err(|error| error.at_key(path))
}

pub(super) fn check_text_length(path: &str, text: &str) -> Result<()> {
    limits::check_text_length("The text", text).map_err(|error| error.at_key(path))
}

/// Checks that `names` are unique after normalisation, because lookups ignore case and punctuation.
pub(super) fn check_unique_names<T: AsRef<str>>(path: &str, names: impl IntoIterator<Item = T>) -> Result<()> {
    let mut seen_names = BTreeMap::new();
    for name in names {
        let name = name.as_ref();
        ensure!(
            seen_names.len() < MAX_NAMES,
            limit_error!("The maximum is {} names.", text::format_count(MAX_NAMES)).at_key(path)
        );
        ensure!(
            !text::normalise_name(name).is_empty(),
            user_error!("“{name}” must contain a letter or a digit.").at_key(path)
        );
        if let Some(duplicate_name) = seen_names.insert(text::normalise_name(name), name.to_owned()) {
            return Err(user_error!(
                "“{name}” and “{duplicate_name}” are duplicates; case and punctuation are ignored."
            )
            .at_key(path));
        }
    }
    Ok(())
}

pub(super) fn check_reference<K: Ord + AsRef<str> + Display, V>(
    path: &str,
    label: &str,
    name: &K,
    definitions: &BTreeMap<K, V>,
) -> Result<()> {
    if definitions.contains_key(name) {
        return Ok(());
    }
    let canonical_name =
        text::find_by_name(label, name.as_ref(), definitions.keys()).map_err(|error| error.at_key(path))?;
    Err(user_error!("“{name}” must be spelled “{canonical_name}”.").at_key(path))
}

fn validate_knowledge_die(path: &str, dice: Dice) -> Result<()> {
    ensure!(
        dice.min_roll().value() >= 0 && dice.max_roll().value() <= MAX_KNOWLEDGE_ROLL && dice.count() <= 10,
        user_error!(
            "A knowledge roll must use at most 10 dice and yield 0 to {MAX_KNOWLEDGE_ROLL} points; {dice} does not."
        )
        .at_key(path)
    );
    Ok(())
}

fn validate_knowledge(rulebook: &Rulebook) -> Result<()> {
    let rules = &rulebook.knowledge;
    let mut previous_status = Status::Unskilled;
    for status in Status::EARNED {
        let min = rules.thresholds.min_points(previous_status).get() + 1;
        check_bounds(
            &format!("knowledge.thresholds.{status}"),
            rules.thresholds.min_points(status),
            min,
            limits::MAX_AMOUNT,
        )?;
        previous_status = status;
    }
    validate_knowledge_die("knowledge.chosen_die", rules.chosen_die)?;
    validate_knowledge_die("knowledge.field_die", rules.field_die)?;
    validate_knowledge_die("knowledge.other_die", rules.other_die)?;
    for (path, levels) in [("field_levels", &rules.field_levels), ("study_levels", &rules.study_levels)] {
        ensure!(
            levels.first() == Some(&Level::FIRST) && levels.is_sorted_by(|a, b| a < b),
            user_error!("The levels must start at 1 and be strictly increasing.").at_key(format!("knowledge.{path}"))
        );
    }
    ensure!(
        rules.wiki_base_url.starts_with("https://") || rules.wiki_base_url.starts_with("http://"),
        user_error!("The URL must start with https:// or http://.").at_key("knowledge.wiki")
    );
    check_bounds("knowledge.points_a_subject", rules.points_per_subject, 1, 255)?;
    check_bounds("knowledge.other_subjects_percent", rules.other_subjects_percent, 0, 100)?;
    for (name, study) in &rulebook.studies {
        for text in study
            .subjects
            .iter()
            .chain(&study.tracker_name)
            .chain(study.ability_descriptions.values())
            .chain(study.suggested_abilities.values().flat_map(BTreeMap::values))
            .chain([&study.description, &study.scope])
        {
            check_text_length(&format!("studies.{name}"), text)?;
        }
    }
    Ok(())
}

fn validate_skills(rulebook: &Rulebook) -> Result<()> {
    for (key, skills) in [("skills", &rulebook.skills), ("suggested_skills", &rulebook.suggested_skills)] {
        for (name, skill) in skills {
            check_bounds(&format!("{key}.{name}.fee"), skill.fee, 0, limits::MAX_AMOUNT)?;
            check_text_length(&format!("{key}.{name}.does"), &skill.description)?;
            check_text_length(&format!("{key}.{name}.suggested_use"), &skill.suggested_use)?;
        }
    }
    Ok(())
}

fn validate_areas(rulebook: &Rulebook) -> Result<()> {
    let rules = &rulebook.areas;
    for (path, descriptions) in
        [("areas.about", &rules.descriptions), ("areas.suggested", &rules.suggested_descriptions)]
    {
        check_unique_names(path, descriptions.keys())?;
        descriptions.values().try_for_each(|description| check_text_length(path, description))?;
    }
    for (name, background) in &rulebook.backgrounds {
        check_text_length(&format!("backgrounds.{name}.about"), &background.description)?;
        check_unique_names(&format!("backgrounds.{name}.areas"), &background.areas)?;
    }
    for (name, race) in &rulebook.races {
        check_unique_names(&format!("races.{name}.suggested_areas"), &race.suggested_areas)?;
    }
    Ok(())
}

fn validate_class(rulebook: &Rulebook, class: &Class) -> Result<()> {
    check_reference("group", "group", &class.group, &rulebook.groups)?;
    ensure!(!class.fields.is_empty(), user_error!("A class requires at least one field.").at_key("fields"));
    check_unique_names("fields", &class.fields)?;
    class.fields.iter().try_for_each(|field| check_reference("fields", "field", field, &rulebook.fields))?;
    for field in &class.general_fields {
        ensure!(
            class.fields.contains(field),
            user_error!("{field} is not one of the class's fields.").at_key("general_fields")
        );
    }
    for (field, excluded_studies) in &class.excluded_studies {
        let studies = rulebook.fields.get(field).map_or(&[][..], |field| &field.studies);
        let is_all_excluded = !studies.is_empty() && studies.iter().all(|study| excluded_studies.contains(study));
        ensure!(!is_all_excluded, user_error!("Every study in {field} is excluded.").at_key("lacks"));
    }
    class.field_die.map_or(Ok(()), |dice| validate_knowledge_die("field_die", dice))?;
    check_bounds("xp_by_level (level count)", class.xp_by_level.len() as i64, 1, limits::MAX_LEVEL.into())?;
    ensure!(
        class.xp_by_level.first() == Some(&Xp::ZERO) && class.xp_by_level.is_sorted_by(|a, b| a < b),
        user_error!("The amounts must start at 0 and be strictly increasing.").at_key("xp_by_level")
    );
    ensure!(!class.thac0_by_level.is_empty(), user_error!("At least one level is required.").at_key("thac0_by_level"));
    check_bounds("hit_dice_at_level_1", class.hit_dice_at_level_1, 1, limits::MAX_DICE_PER_ROLL.into())?;
    for (ability, min) in class.min_scores.iter().chain(&class.multi_class_min_scores) {
        check_bounds(&format!("minimums.{ability}"), *min, 1, super::Score::MAX)?;
    }
    class.titles.iter().chain([&class.description]).try_for_each(|text| check_text_length("about", text))
}

fn validate_experience(rulebook: &Rulebook) -> Result<()> {
    let rules = &rulebook.experience;
    check_bounds("experience.class_bonus_percent", rules.class_bonus_percent, -100, 1000)?;
    check_bounds("experience.talent_percent", rules.talent_percent, -100, 1000)?;
    ensure!(!rules.awards.is_empty(), user_error!("At least one award is required.").at_key("experience.awards"));
    check_unique_names("experience.awards", rules.awards.iter().map(|award| &award.name))?;
    for (index, award) in rules.awards.iter().enumerate() {
        let path = format!("experience.awards[{index}]");
        check_bounds(&format!("{path}.xp"), award.xp, 0, limits::MAX_AMOUNT)?;
        check_bounds(&format!("{path}.per"), award.unit_size.unwrap_or(1), 1, limits::MAX_AMOUNT)?;
        ensure!(!award.input_range().is_empty(), user_error!("The minimum exceeds the maximum.").at_key(path));
        award.group.as_ref().map_or(Ok(()), |group| check_reference(&path, "group", group, &rulebook.groups))?;
    }
    Ok(())
}

fn validate_ranges(rulebook: &Rulebook) -> Result<()> {
    let Rulebook { training, honour, alignment, areas, non_levelled, tables, .. } = rulebook;
    for (path, value, min, max) in [
        ("training.weekly_cost", training.weekly_cost.get(), 0, limits::MAX_AMOUNT),
        ("training.highest_rating", training.max_rating.into(), 1, 52),
        ("training.honour_a_week", training.honour_cost_per_week.get(), 0, limits::MAX_AMOUNT),
        ("training.honour_a_failure", training.honour_cost_per_failure.get(), 0, limits::MAX_AMOUNT),
        ("training.skill_cap", training.skill_cap.get(), 1, limits::MAX_AMOUNT),
        ("training.trade_in_percent", training.trade_in_percent.into(), 0, 100),
        ("honour.fame_divisor", honour.fame_divisor.into(), 1, 65_535),
        ("honour.fame_a_morale_point", honour.fame_per_morale_point.into(), 1, 65_535),
        ("alignment.acts_to_shift", alignment.acts_to_shift.into(), 1, 100),
        ("alignment.honour_lost_percent", alignment.honour_lost_percent.into(), 0, 100),
        ("alignment.sacrifice_a_level", alignment.sacrifice_per_level.get(), 0, limits::MAX_AMOUNT),
        ("areas.success_from", areas.success_threshold.into(), 2, 10),
        ("areas.double_from", areas.double_success_threshold.into(), areas.success_threshold.into(), 20),
        ("non_levelled.ability_count (maximum roll)", non_levelled.ability_count.max_roll().value(), 0, 20),
        ("non_levelled.ability_points (minimum roll)", non_levelled.ability_points.min_roll().value(), 1, 1000),
        ("attributes.divided_by", rulebook.attributes.divisor.into(), 1, 255),
        ("tables.honour_per_row", tables.honour_per_row.into(), 1, 255),
    ] {
        check_bounds(path, value, min, max)?;
    }
    for level in Level::NONE.iter_up_to(Level::new(limits::MAX_LEVEL.into())) {
        let thresholds =
            [honour.dishonourable_below, honour.great_min, honour.great_max].map(|threshold| threshold.evaluate(level));
        ensure!(thresholds.is_sorted(), user_error!("At level {level} the bands overlap.").at_key("honour"));
    }
    Ok(())
}

#[cfg(test)]
mod tests {
    use crate::rules::Rules;

    #[test]
    fn built_in_rules_are_valid_and_complete() {
        let rules = Rules::built_in();
        assert_eq!(super::validate_rulebook(&rules), Ok(()));
        assert_eq!((rules.classes.len(), rules.fields.len(), rules.studies.len()), (11, 44, 168));
        assert!(rules.studies.values().all(|study| study.description.ends_with('.')));
    }
}
