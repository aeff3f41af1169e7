//! The definition of a spell: text templates whose placeholders scale with the caster level.

use std::collections::BTreeMap;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::{LevelFormula, SpellRoll, SpellStats};
use crate::base::{Level, Result, check_range, is_default, limits, text};

/// The placeholder for the caster level, which needs no entry in `scaling`.
const LEVEL_PLACEHOLDER: &str = "level";

/// The purpose of a spell's dice.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum SpellRollKind {
    #[default]
    Damage,
    Healing,
    Other,
}

/// The dice that a spell rolls.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
pub struct SpellRollDefinition {
    pub kind: SpellRollKind,
    /// Dice notation, such as 2d8+1 or {level}d6.
    pub dice: String,
    /// The number of separate rolls, such as one per missile. Defaults to 1.
    #[serde(skip_serializing_if = "is_default")]
    pub count: String,
    /// The text that follows the result, such as “creatures”. Defaults to the kind.
    #[serde(skip_serializing_if = "is_default")]
    pub label: String,
}

impl Default for SpellRollDefinition {
    fn default() -> Self {
        Self { kind: SpellRollKind::Damage, dice: "1d6".to_owned(), count: String::new(), label: String::new() }
    }
}

/// The part of a spell that is an unofficial suggestion: its effect and roll, or all of it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum SuggestedPart {
    Effect,
    All,
}

/// A spell’s statistics. In any text, {level} is the caster level, {name} is that entry of scaling, and
/// {name:round/rounds} adds the singular or plural noun.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
pub struct SpellDefinition {
    #[serde(skip_serializing_if = "is_default")]
    pub range: String,
    #[serde(skip_serializing_if = "is_default")]
    pub duration: String,
    #[serde(skip_serializing_if = "is_default")]
    pub area: String,
    #[serde(skip_serializing_if = "is_default")]
    pub casting_time: String,
    /// What a saving throw does: none, negates, half, or any other text.
    #[serde(skip_serializing_if = "is_default")]
    pub save: String,
    /// What the spell does. In any text, {level} is the caster level.
    #[serde(skip_serializing_if = "is_default")]
    pub effect: String,
    /// What the reversed spell does.
    #[serde(skip_serializing_if = "is_default")]
    pub reverse: String,
    /// Numbers that depend on the caster level. Any text can use one as {name}, or as {name:round/rounds}.
    #[serde(skip_serializing_if = "is_default")]
    pub scaling: BTreeMap<String, LevelFormula>,
    /// The dice that a click rolls.
    #[serde(skip_serializing_if = "is_default")]
    pub roll: Option<SpellRollDefinition>,
    /// The part that is an unofficial suggestion, which is hidden while suggestions are off.
    #[serde(skip_serializing_if = "is_default")]
    pub suggested: Option<SuggestedPart>,
}

impl SpellDefinition {
    /// Formats the content of one placeholder: `name` or `name:singular/plural`.
    fn format_placeholder(&self, placeholder: &str, level: Level, format_value: fn(i64) -> String) -> Result<String> {
        let (name, nouns) =
            placeholder.split_once(':').map_or((placeholder, None), |(name, nouns)| (name, Some(nouns)));
        let quote_placeholder = || text::truncate_for_message(placeholder);
        let value = match self.scaling.get(name) {
            Some(formula) => formula.evaluate(level),
            None if name == LEVEL_PLACEHOLDER => level.get(),
            None => {
                return Err(user_error!(
                    "Unknown placeholder {{{}}}: expected {{level}} or a name in scaling.",
                    quote_placeholder()
                ));
            }
        };
        let Some(nouns) = nouns else { return Ok(format_value(value)) };
        let (singular, plural) = nouns.split_once('/').ok_or_else(|| {
            user_error!("Invalid placeholder {{{}}}: expected {{name:singular/plural}}.", quote_placeholder())
        })?;
        Ok(format!("{} {}", format_value(value), if value == 1 { singular } else { plural }))
    }

    /// Replaces each placeholder in `template` with its value at `level`, formatted by `format_value`.
    fn expand_template(&self, template: &str, level: Level, format_value: fn(i64) -> String) -> Result<String> {
        let (mut output, mut remainder) = (String::new(), template);
        while let Some((before, remaining_text)) = remainder.split_once('{') {
            let (placeholder, remaining_text) =
                remaining_text.split_once('}').ok_or_else(|| user_error!("A “{{” has no matching “}}”."))?;
            output.push_str(before);
            output.push_str(&self.format_placeholder(placeholder, level, format_value)?);
            remainder = remaining_text;
        }
        output.push_str(remainder);
        Ok(output)
    }

    fn compute_roll(&self, roll: &SpellRollDefinition, level: Level) -> Result<SpellRoll> {
        // Dice notation has no thousands separators.
        let expand = |template: &str| self.expand_template(template, level, |value| value.to_string());
        let roll_count =
            if roll.count.trim().is_empty() { 1 } else { text::parse_grouped_integer(&expand(&roll.count)?)? };
        check_range("The count", roll_count, 1..=limits::MAX_DICE_PER_ROLL.into())?;
        let label = match roll.kind {
            SpellRollKind::Damage if roll.label.is_empty() => "damage".to_owned(),
            SpellRollKind::Healing if roll.label.is_empty() => "HP healed".to_owned(),
            _ => expand(&roll.label)?,
        };
        Ok(SpellRoll { kind: roll.kind, dice: expand(&roll.dice)?.parse()?, count: roll_count as u32, label })
    }

    /// Computes the statistics at caster level `level`. A roll that exceeds the dice limits at `level` is omitted.
    pub fn compute_stats(&self, level: Level) -> SpellStats {
        let expand = |template: &str| {
            self.expand_template(template, level, text::format_number).unwrap_or_else(|_| template.to_owned())
        };
        SpellStats {
            range: expand(&self.range),
            duration: expand(&self.duration),
            area: expand(&self.area),
            casting_time: expand(&self.casting_time),
            save: expand(&self.save),
            effect: expand(&self.effect),
            reverse: expand(&self.reverse),
            roll: self.roll.as_ref().and_then(|roll| self.compute_roll(roll, level).ok()),
            is_suggested: self.suggested.is_some(),
        }
    }

    /// Checks the formulas, placeholders and dice. An error has the key of the invalid field.
    pub fn validate(&self) -> Result<()> {
        for (name, formula) in &self.scaling {
            formula
                .validate()
                .map_err(|error| error.at_key(format!("scaling.{}", text::truncate_for_message(name))))?;
        }
        let mut templates = vec![
            ("range", &self.range),
            ("duration", &self.duration),
            ("area", &self.area),
            ("casting_time", &self.casting_time),
            ("save", &self.save),
            ("effect", &self.effect),
            ("reverse", &self.reverse),
        ];
        if let Some(roll) = &self.roll {
            templates.extend([("roll.dice", &roll.dice), ("roll.count", &roll.count), ("roll.label", &roll.label)]);
        }
        for (key, template) in templates {
            limits::check_text_length("The text", template)
                .and_then(|()| self.expand_template(template, Level::FIRST, text::format_number))
                .map_err(|error| error.at_key(key))?;
        }
        if let Some(roll) = &self.roll {
            self.compute_roll(roll, Level::FIRST).map_err(|error| error.at_key("roll"))?;
        }
        Ok(())
    }
}
