//! The labels and units that the editor shows in place of the rulebook's saved keys and list indexes.

use serde_json::Value;

use crate::base::{Money, text};
use crate::rules::Difference;

/// The label of each key that does not read well by itself. A key of the form `parent/key` applies only under that
/// parent, and takes precedence.
const KEY_LABELS: &[(&str, &str)] = &[
    ("about", "Description"),
    ("any_of", "Any one of"),
    ("armour_class", "AC"),
    ("armour_class_by_level", "AC by level"),
    ("asks", "Asks for"),
    ("basics", "Basic travel gear"),
    ("calling", "Class or trade"),
    ("courses_a_week", "Courses per extra week"),
    ("damage_large", "Damage against large targets"),
    ("dead_at", "Dies at HP"),
    ("does", "What it does"),
    ("double_from", "Lowest double success"),
    ("enchants", "Items that it enchants"),
    ("everyday_one_in", "Odds of an everyday ability, 1 in"),
    ("extra_first_spells", "Bonus 1st-level spells"),
    ("extras", "Optional items"),
    ("fame_a_morale_point", "Fame per point of morale"),
    ("fee", "Fee, in gp"),
    ("free_by_strength", "Unencumbered load by Strength"),
    ("from_a_character", "Starts from a character’s XP"),
    ("full", "Points with no load"),
    ("gained_a_level", "Gained per level"),
    ("gp", "Value, in gp"),
    ("height_inches", "Height, in inches"),
    ("hit_points_a_die", "HP per die"),
    ("hit_points_after", "HP per later level"),
    ("honour_a_failure", "Honour lost per failed course"),
    ("honour_a_week", "Honour lost per extra week"),
    ("in_play", "Role in play"),
    ("lacks", "Excluded studies"),
    ("later", "Descriptions at higher levels"),
    ("least", "Minimum"),
    ("least_damage", "Minimum damage"),
    ("least_hit_points_a_die", "Minimum HP per die"),
    ("least_save", "Best possible save"),
    ("lines", "Members"),
    ("looks", "Appearance"),
    ("makeshift", "Improvised"),
    ("mean_of", "Averaged attributes"),
    ("meanings", "What each status means"),
    ("minimums", "Minimum scores"),
    ("money/times", "gp per point rolled"),
    ("most", "Maximum"),
    ("most_by_strength", "Maximum load by Strength"),
    ("most_ranges", "Maximum range increments"),
    ("move_by_level", "Move by level, in ft"),
    ("move_cap_feet", "Maximum move, in ft"),
    ("move_feet", "Move, in ft"),
    ("multi_class_minimums", "Minimum scores to multiclass"),
    ("needs", "Required items"),
    ("no_ac_with", "Gives no AC with"),
    ("non_levelled_dead_at", "Non-levelled characters die at HP"),
    ("not_proficient", "To hit when not proficient"),
    ("offered", "Preset areas"),
    ("one_handed_from_strength", "Strength to use one-handed"),
    ("pack", "Number in a pack"),
    ("parts", "Included templates"),
    ("per_plus", "Modifiers per point of magic bonus"),
    ("plain_kit", "Default kit"),
    ("plain_race", "Default race"),
    ("plus_odds", "Odds of each magic bonus"),
    ("points_a_subject", "Points per subject"),
    ("pounds", "Weight, in lb"),
    ("body_pounds", "Reference body weight, in lb"),
    ("pounds_over", "Overloaded by up to, in lb"),
    ("price_cp", "Price"),
    ("range_feet", "Range, in ft"),
    ("rest_a_level", "HP per level from a day’s rest"),
    ("sacrifice_a_level", "Sacrifice per level, in gp"),
    ("share", "How common"),
    ("shots", "Rate of fire"),
    ("spell_lines", "Your own descriptions"),
    ("spellings", "Other spellings"),
    ("success_from", "Lowest success"),
    ("tenths_of_a_pound", "Weight"),
    ("to", "Applies to"),
    ("to_hit_a_further_range", "To hit per further range"),
    ("travels", "Includes travel gear"),
    ("unarmoured_class", "AC without armour"),
    ("unsure", "Unconfirmed abilities"),
    ("up_to_plus", "Highest magic bonus that counts"),
    ("useful", "Recommended spells"),
    ("users", "Classes that can use it"),
    ("uses", "Attack modes"),
    ("weekly_cost", "Weekly cost, in gp"),
    ("weight_pounds", "Weight, in lb"),
    ("with", "Only with"),
    ("years_a_level", "Years per level"),
    ("free_by_strength/from", "From Strength"),
    ("most_by_strength/from", "From Strength"),
    ("wisdom_spells/from", "From Wisdom"),
];

/// Returns the label of `key`, which is nested in `parent_key`: `field_levels` becomes `Field levels`.
pub fn format_key_label(parent_key: &str, key: &str) -> String {
    let find_label = |path: &str| KEY_LABELS.iter().find(|(known_path, _)| *known_path == path);
    if let Some((_, label)) = find_label(&format!("{parent_key}/{key}")).or_else(|| find_label(key)) {
        return (*label).to_owned();
    }
    let key = key.strip_suffix("_percent").map_or_else(|| key.to_owned(), |stem| format!("{stem}, in %"));
    text::capitalise_first(&key.replace('_', " "))
        .replace("Xp", "XP")
        .replace("Thac0", "THAC0")
        .replace("Non levelled", "Non-levelled")
}

/// Formats the keys of a path as a breadcrumb: `Knowledge › Thresholds`.
pub fn format_path<'a>(keys: impl IntoIterator<Item = &'a str>) -> String {
    let mut parent_key = "";
    text::join(keys.into_iter().map(|key| format_key_label(std::mem::replace(&mut parent_key, key), key)), " › ")
}

/// A unit in which an integer is saved, and which is converted for display.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum SavedUnit {
    TenthsOfPound,
    Copper,
}

impl SavedUnit {
    pub fn from_key(key: &str) -> Option<Self> {
        match key {
            "tenths_of_a_pound" => Some(Self::TenthsOfPound),
            "price_cp" => Some(Self::Copper),
            _ => None,
        }
    }

    fn format_amount(self, amount: i64) -> String {
        match self {
            Self::TenthsOfPound => text::format_pounds(amount as f64 / 10.0),
            Self::Copper => Money::new(amount).to_string(),
        }
    }
}

/// Returns the strings in `value`, at any depth of lists.
fn collect_names(value: &Value) -> Vec<&str> {
    match value {
        Value::String(name) => vec![name.as_str()],
        Value::Array(items) => items.iter().flat_map(collect_names).collect(),
        _ => Vec::new(),
    }
}

/// Describes the names that a changed list gains or loses, or returns `None` if it has the same names.
fn describe_list_change(difference: &Difference) -> Option<String> {
    let our_names = collect_names(difference.ours.as_ref().filter(|value| value.is_array())?);
    let their_names = collect_names(difference.theirs.as_ref()?);
    let mut changes = Vec::new();
    for (verb, names, other_names) in [("added", &their_names, &our_names), ("removed", &our_names, &their_names)] {
        let list = text::format_list(names.iter().filter(|name| !other_names.contains(*name)));
        changes.extend((!list.is_empty()).then(|| format!("{verb} {list}")));
    }
    (!changes.is_empty()).then(|| changes.join("; "))
}

/// Formats `difference` with the editor's labels and units.
pub fn format_difference(difference: Difference) -> String {
    let unit = difference.path.last().and_then(|key| SavedUnit::from_key(key));
    let convert_value = |value: Value| match unit.zip(value.as_i64()) {
        Some((unit, amount)) => unit.format_amount(amount).replace(',', "").into(),
        None => value,
    };
    let path = format_path(difference.path.iter().map(String::as_str));
    if let Some(change) = describe_list_change(&difference) {
        return format!("{path}: {change}");
    }
    let path = vec![path];
    Difference { path, ours: difference.ours.map(convert_value), theirs: difference.theirs.map(convert_value) }
        .to_string()
}

/// Returns `true` if the list under `key` has one value for each level, starting at 1.
pub fn is_by_level(key: &str) -> bool {
    key.ends_with("_by_level") || key == "spells_known"
}

/// Names a row by the values that distinguish it, or returns `None` if it has none.
fn describe_row(list_key: &str, row: &Value) -> Option<String> {
    let format_value = |value: &Value| value.as_str().map_or_else(|| value.to_string(), str::to_owned);
    let get_text = |key: &str| row.get(key).map(format_value).filter(|text| !text.is_empty());
    let get_list = |key: &str| Some(row.get(key)?.as_array()?.iter().map(format_value));
    let name = ["name", "role", "title", "template"].into_iter().find_map(get_text);
    name.map(|name| text::capitalise_first(&name.replace("{trade}", "(trade)")))
        .or_else(|| Some(format!("Level {}", get_text("level")?)))
        .or_else(|| Some(format!("{} {}", format_key_label(list_key, "from"), get_text("from")?)))
        .or_else(|| Some(format!("Up to {} lb over", get_text("pounds_over")?)))
        .or_else(|| Some(text::join(get_list("any_of")?, " or ")))
        .or_else(|| Some(text::join(get_list("to")?.map(|stat| format_key_label("", &stat)), ", ")))
        .or_else(|| Some(text::join(row.as_array()?.iter().map(format_value), ", ")))
        .filter(|label| !label.is_empty())
}

/// Returns the label of `row`, which is at `index` in the list under `list_key`.
pub fn format_row_label(list_key: &str, index: usize, row: &Value, honour_per_row: i64) -> String {
    let number = index as i64 + 1;
    match list_key {
        _ if is_by_level(list_key) => format!("Level {number}"),
        "levels" if row.is_array() => format!("{}-level spells", text::format_ordinal(number)),
        "honour_dice" => format!("Honour {}–{}", (number - 1) * honour_per_row + 1, number * honour_per_row),
        _ => describe_row(list_key, row).unwrap_or_else(|| format!("{} entry", text::format_ordinal(number))),
    }
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;

    #[test]
    fn rows_are_labelled_by_level_or_content() {
        for (list_key, row, expected) in [
            ("saves_by_level", json!([10, 14]), "Level 2"),
            ("levels", json!(["Sleep"]), "2nd-level spells"),
            ("honour_dice", json!(["1"]), "Honour 6–10"),
            ("wisdom_spells", json!({"from": 14, "spells": [2]}), "From Wisdom 14"),
            ("needs", json!({"any_of": ["Long bow", "Short bow"]}), "Long bow or Short bow"),
            ("modifiers", json!({"to": ["armour_class", "every_save"]}), "AC, Every save"),
        ] {
            assert_eq!(format_row_label(list_key, 1, &row, 5), expected);
        }
    }

    #[test]
    fn difference_has_labels_and_units() {
        let path = ["items", "Dagger", "tenths_of_a_pound"].map(str::to_owned).into();
        let difference = Difference { path, ours: Some(json!(10)), theirs: Some(json!(25)) };
        assert_eq!(format_difference(difference), "Items › Dagger › Weight: 2.5 lb instead of 1 lb");
    }
}
