//! Warnings for values that are valid but probably mistyped, such as a date's serial number in a numeric column.

use std::ops::RangeInclusive;

use super::columns::Column;
use super::parsed_record::ParsedRecord;
use crate::base::text;
use crate::rules::Rules;

const ARMOUR_CLASS_RANGE: RangeInclusive<i64> = -10..=15;
/// The plausible range for honour, fame, skills and individual abilities, which have no maximum in the rules.
const POINTS_RANGE: RangeInclusive<i64> = -1_000..=1_000;

/// Returns twice the hit points of maximum rolls with the best Constitution, which allows for magic and for other
/// editions' dice.
fn compute_hit_point_limit(record: &ParsedRecord, rules: &Rules) -> i64 {
    let constitution_bonus = i64::from(rules.tables.hit_points.iter().copied().max().unwrap_or(0));
    let classes = record.classes.iter().filter_map(|name| rules.classes.get(name));
    let class_maxima = classes.map(|class| {
        let die_count = record.level.get() - 1 + i64::from(class.hit_dice_at_level_1);
        die_count * (class.hit_die.max_roll().value() + constitution_bonus)
    });
    let max_rolled = class_maxima.max().unwrap_or(rules.non_levelled.hit_die.max_roll().value() + constitution_bonus);
    2 * (max_rolled + i64::from(rules.creation.level_1_hit_point_bonus))
}

/// Returns a warning for each implausible number in `record`, and for a race that `rules` does not have.
pub(super) fn collect_warnings(record: &ParsedRecord, rules: &Rules) -> Vec<String> {
    let mut warnings = Vec::new();
    let mut check_value = |label: &str, value: Option<i64>, range: RangeInclusive<i64>| {
        if let Some(value) = value.filter(|value| !range.contains(value)) {
            warnings.push(format!(
                "{} is implausible for {label}. It was kept: check the cell.",
                text::format_number(value)
            ));
        }
    };
    let hit_point_limit = compute_hit_point_limit(record, rules);
    let [max_hit_points, current_hit_points] =
        [record.max_hit_points, record.current_hit_points].map(|value| value.map(|hit_points| hit_points.get()));
    let label = format!("hit points at level {}", record.level);
    check_value(&label, max_hit_points.or(current_hit_points), -hit_point_limit..=hit_point_limit);
    check_value("armour class", record.armour_class, ARMOUR_CLASS_RANGE);
    check_value("honour", record.honour.map(|honour| honour.get()), POINTS_RANGE);
    check_value("fame", record.fame.map(|fame| fame.get()), POINTS_RANGE);
    for (name, points) in &record.knowledge.skills {
        check_value(name, Some(points.get()), POINTS_RANGE);
    }
    for (name, points) in record.knowledge.single_abilities.iter().flatten() {
        check_value(name, Some(points.get()), POINTS_RANGE);
    }
    if let Some(race) = record.text_cells.get(&Column::Race).filter(|race| rules.lookup_race(race).is_none())
        && let Err(error) = text::find_by_name("race", race, rules.races.keys())
    {
        warnings.push(format!("{error} It was kept, and plays as {}.", rules.adventuring.default_race));
    }
    warnings
}
