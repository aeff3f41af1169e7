//! Formats saved keys and values for display in a merge.

use serde::Deserialize;
use serde_json::Value;

use crate::base::text;
use crate::character::{Effect, Gear, KnownSpell};
use crate::roster::SessionRecord;

pub fn format_key_label(key: &str) -> String {
    let text = match key {
        "gm_notes" => "GM’s notes",
        "secret" => "Secret or motive",
        "height_inches" => "Height, in inches",
        "weight_pounds" => "Weight, in pounds",
        "talent" => "Experience Bonus talent",
        "armour_class" => "AC override",
        "own_abilities" => "Sage abilities",
        "history" => "Honour history",
        other => other,
    };
    text::capitalise_first(&text.replace('_', " ").replacen('/', ": ", 1))
}

pub fn format_value(value: &Value) -> String {
    match value {
        Value::Null => String::new(),
        Value::Bool(flag) => if *flag { "yes" } else { "no" }.to_owned(),
        Value::Number(number) => number.to_string(),
        Value::String(text) if text.starts_with("data:image/") => "An image".to_owned(),
        Value::String(text) => text.clone(),
        Value::Array(items) => text::join(items.iter().map(format_value), "; "),
        Value::Object(object) => {
            if let Ok(gear) = Gear::deserialize(value) {
                let base_item_note = gear.base_item.as_ref().map(|item| format!(", as {item}")).unwrap_or_default();
                let pounds = text::format_pounds(gear.weight);
                return format!("{} ({}), {pounds}{base_item_note}", gear.display_name(), gear.location);
            }
            if object.contains_key("members")
                && let Ok(record) = SessionRecord::deserialize(value)
            {
                let names = text::format_list(record.members.iter().map(|member| &member.name));
                return text::join_with_dots([record.label.format_label(), names, record.notes]);
            }
            if let Ok(spell) = KnownSpell::deserialize(value) {
                return format!("{}{}", spell.name, if spell.is_cast { " (cast)" } else { "" });
            }
            if let Ok(effect) = Effect::deserialize(value)
                && !effect.format_changes().is_empty()
            {
                return effect.format_summary();
            }
            let format_member = |(key, value): (&String, &Value)| match key.as_str() {
                "name" => format_value(value),
                _ => format!("{} {}", key.replace('_', " "), format_value(value)),
            };
            text::join(object.iter().map(format_member), ", ")
        }
    }
}
