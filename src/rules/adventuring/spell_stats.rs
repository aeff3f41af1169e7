//! A spell's statistics at one caster level.

use std::fmt;

use schemars::JsonSchema;
use serde::Serialize;

use super::SpellRollKind;
use crate::base::text;
use crate::dice::Dice;

/// The dice that a spell rolls at one caster level.
#[derive(Clone, Debug, PartialEq, Serialize, JsonSchema)]
pub struct SpellRoll {
    pub kind: SpellRollKind,
    pub dice: Dice,
    /// The number of separate rolls, such as one per missile.
    pub count: u32,
    /// The text that follows the result, such as `damage`.
    pub label: String,
}

/// Formats as `5d6` or `3 × 1d4+1`.
impl fmt::Display for SpellRoll {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        if self.count > 1 {
            write!(f, "{} × ", self.count)?;
        }
        f.write_str(&self.dice.format_damage(0))
    }
}

/// A spell's statistics, computed for its caster. A text field that the rules do not define is empty.
#[derive(Clone, Debug, Default, PartialEq, Serialize, JsonSchema)]
pub struct SpellStats {
    pub range: String,
    pub duration: String,
    pub area: String,
    pub casting_time: String,
    pub save: String,
    pub effect: String,
    /// The effect of the reversed spell.
    pub reverse: String,
    pub roll: Option<SpellRoll>,
    /// Whether the effect is an unofficial suggestion.
    #[serde(rename = "suggested")]
    pub is_suggested: bool,
}

fn format_labelled(label: &str, value: &str) -> String {
    if value.is_empty() { String::new() } else { format!("{label} {value}") }
}

impl SpellStats {
    fn format_save(&self) -> String {
        match self.save.to_lowercase().as_str() {
            "none" => "no save".to_owned(),
            "half" => "save for half".to_owned(),
            "negates" => "save negates".to_owned(),
            _ => format_labelled("save:", &self.save),
        }
    }

    /// Returns the range, duration, area, save and casting time, each of which may be empty.
    fn list_labels(&self) -> [String; 5] {
        let area = if self.area == self.range { "" } else { &self.area };
        let (save, casting_time) = (self.format_save(), format_labelled("cast in", &self.casting_time));
        // A bare "2 rounds" could be taken for the casting time.
        let duration_prefix = if self.duration.starts_with(|ch: char| ch.is_ascii_digit()) { "lasts " } else { "" };
        let duration = format!("{duration_prefix}{}", self.duration);
        [self.range.clone(), duration, area.to_owned(), save, casting_time]
    }

    /// Formats the statistics on one line: `150 ft · instant · 20 ft radius · save for half · cast in 3 segments`.
    pub fn format_summary(&self) -> String {
        text::join_with_dots(self.list_labels())
    }

    /// Formats the statistics, except an instant duration and the lack of a save, followed by the description.
    pub fn format_for_casting(&self) -> String {
        let labels = self.list_labels().into_iter().filter(|label| !["instant", "no save"].contains(&label.as_str()));
        let parts = [text::join_with_dots(labels), self.format_description()];
        text::join(parts.iter().filter(|part| !part.is_empty()), ". ")
    }

    /// Returns `true` if the spell allows a saving throw.
    pub fn has_save(&self) -> bool {
        !self.save.is_empty() && !self.save.eq_ignore_ascii_case("none")
    }

    /// Formats only the numbers needed in combat: `150 ft, 20 ft radius, 5d6 damage, save for half`.
    pub fn format_key_numbers(&self) -> String {
        let is_implied_area = self.area == self.range || self.area == "1 creature";
        let is_timed = self.duration.starts_with(|ch: char| ch.is_ascii_digit());
        let parts = [
            Some(self.range.clone()),
            (!is_implied_area).then(|| self.area.clone()),
            self.roll.as_ref().map(|roll| format!("{roll} {}", roll.label).trim_end().to_owned()),
            is_timed.then(|| format!("lasts {}", self.duration)),
            self.has_save().then(|| self.format_save()),
        ];
        text::join(parts.into_iter().flatten().filter(|part| !part.is_empty()), ", ")
    }

    /// Formats the effect, then the reversed effect, then the marker of a suggestion.
    pub fn format_description(&self) -> String {
        let reverse = format_labelled("Reversed:", &self.reverse);
        let marker = if self.is_suggested { "(suggested)" } else { "" };
        text::join([self.effect.as_str(), &reverse, marker].into_iter().filter(|part| !part.is_empty()), " ")
    }
}
