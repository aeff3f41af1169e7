//! Temporary effects: named sets of modifiers that last until they are removed or the character rests.
//!
//! A view includes them in its stats only after [`CharacterView::with_effects`]. So sheets, exports and level-ups show
//! the permanent stats, and list the effects beside them.

mod input;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::{Character, CharacterView, RollReport};
use crate::base::{Level, Result, UnknownFields, check_range, is_default, limits, text};
use crate::dice::{FaceRecorder, SeededRng};
use crate::rules::{EffectDefinition, Fraction, ModifierAmount, ModifierRule};

const MAX_EFFECTS: i64 = 100;

/// A temporary effect. It holds its own numbers, so a later change to the rules does not alter it.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct Effect {
    pub name: String,
    #[serde(default, skip_serializing_if = "is_default")]
    pub modifiers: Vec<ModifierRule>,
    /// The AC that replaces that of the armour, if it is better.
    #[serde(default, skip_serializing_if = "is_default")]
    pub base_armour_class: Option<i16>,
    /// What movement is multiplied by.
    #[serde(default, skip_serializing_if = "is_default")]
    pub move_multiplier: Option<Fraction>,
    /// What the numbers leave out, such as a bonus that depends on the foe.
    #[serde(default, skip_serializing_if = "is_default")]
    pub note: String,
    #[serde(flatten)]
    pub unknown_fields: UnknownFields,
}

/// An effect that is about to start, and the roll of its bonus if it has one.
#[derive(Clone, Debug, PartialEq)]
pub struct RolledEffect {
    pub effect: Effect,
    pub roll: Option<RollReport>,
}

/// How a typed effect was understood.
#[derive(Clone, Debug, PartialEq)]
pub enum EffectInput {
    /// The name of an effect in the rules, or else of a condition that changes no stat.
    Named(String),
    Custom(Effect),
}

fn clamp_to_i16(value: i64) -> i16 {
    value.clamp(i16::MIN.into(), i16::MAX.into()) as i16
}

impl Effect {
    /// Formats the changes to stats, such as `AC 4, saves 1 better`. Empty if there are none.
    pub fn format_changes(&self) -> String {
        let base_ac = self.base_armour_class.map(|base_ac| format!("base AC {}", text::format_number(base_ac.into())));
        let movement = self.move_multiplier.map(|multiplier| match multiplier {
            Fraction::ZERO => "cannot move".to_owned(),
            _ => format!("move × {multiplier}"),
        });
        let modifiers = self.modifiers.iter().map(ModifierRule::format_summary);
        text::join(base_ac.into_iter().chain(modifiers).chain(movement), ", ")
    }

    /// Returns `true` if the effect was given no name, so that its name only repeats its changes.
    pub fn is_unnamed(&self) -> bool {
        self.name == self.format_changes()
    }

    /// Returns the label of this effect among the terms of a stat.
    pub(super) fn get_term_label(&self) -> &str {
        if self.is_unnamed() { "Effect" } else { &self.name }
    }

    /// Formats the name and the changes: `Bless: +1 to hit`.
    pub fn format_summary(&self) -> String {
        let changes = self.format_changes();
        if changes.is_empty() || self.is_unnamed() { self.name.clone() } else { format!("{}: {changes}", self.name) }
    }

    /// Returns `true` if the effect makes any stat worse.
    pub fn is_harmful(&self) -> bool {
        let is_penalty = |modifier: &ModifierRule| match modifier.amount {
            ModifierAmount::Flat(amount) => {
                modifier.target_stats.iter().any(|stat| stat.to_improvement(amount.into()) < 0)
            }
            _ => false,
        };
        self.modifiers.iter().any(is_penalty)
            || self.move_multiplier.is_some_and(|multiplier| multiplier.mul_floor(1) == 0)
    }
}

impl Character {
    /// Adds `effect`. It replaces an effect or condition of the same name, so that a spell never stacks with itself.
    pub fn add_effect(&mut self, effect: Effect) {
        self.remove_effect_or_condition(&effect.name);
        self.effects.push(effect);
    }

    /// Adds the condition `name`, which changes no stat, unless the character has it.
    pub fn add_condition(&mut self, name: String) {
        if !self.conditions.contains(&name) {
            self.conditions.push(name);
        }
    }

    /// Removes the effect or condition `name`.
    pub fn remove_effect_or_condition(&mut self, name: &str) {
        self.effects.retain(|effect| effect.name != name);
        self.conditions.retain(|condition| condition != name);
    }

    /// Iterates over the names of the conditions, and then of the effects.
    pub fn iter_conditions_and_effects(&self) -> impl Iterator<Item = &String> {
        self.conditions.iter().chain(self.effects.iter().map(|effect| &effect.name))
    }

    pub(super) fn validate_effects(&self) -> Result<()> {
        check_range("The number of effects", self.effects.len() as i64, 0..=MAX_EFFECTS)?;
        self.effects.iter().try_for_each(|effect| {
            check_range("The number of modifiers in an effect", effect.modifiers.len() as i64, 0..=MAX_EFFECTS)?;
            limits::check_text_length("An effect’s name", &effect.name)?;
            limits::check_text_length("An effect’s note", &effect.note)
        })
    }
}

impl<'a> CharacterView<'a> {
    /// Returns a view whose stats include the character's effects, if the adventuring rules are enabled.
    #[must_use]
    pub fn with_effects(&self) -> Self {
        Self { applied_effects: if self.toggles.adventuring { &self.character.effects } else { &[] }, ..self.clone() }
    }

    /// Returns a view with the permanent stats.
    #[must_use]
    pub fn without_effects(&self) -> Self {
        Self { applied_effects: &[], ..self.clone() }
    }

    /// Iterates over the names of the conditions, including those that are stored as effects.
    pub fn iter_conditions(&self) -> impl Iterator<Item = &String> {
        let effect_names = self.character.effects.iter().map(|effect| &effect.name);
        self.character
            .conditions
            .iter()
            .chain(effect_names.filter(|name| self.rules.adventuring.conditions.contains(name)))
    }

    /// Returns the definition of the effect `name`, unless its rule set is disabled.
    pub fn find_effect_definition(&self, name: &str) -> Option<&'a EffectDefinition> {
        let definition = self.rules.adventuring.effects.get(name).filter(|_| self.toggles.adventuring);
        definition.filter(|definition| self.toggles.suggestions || !definition.is_suggested)
    }

    /// Builds the effect `name` at `caster_level`, without its rolled bonus.
    pub fn preview_effect(&self, name: &str, caster_level: Level) -> Option<Effect> {
        let definition = self.find_effect_definition(name)?;
        let evaluate_modifier = |modifier: &ModifierRule| ModifierRule {
            amount: ModifierAmount::Flat(clamp_to_i16(modifier.amount.evaluate(caster_level, &self.state.scores))),
            ..modifier.clone()
        };
        let base_armour_class = definition.base_armour_class.as_ref().map(|formula| formula.evaluate(caster_level));
        Some(Effect {
            name: name.to_owned(),
            modifiers: definition.modifiers.iter().map(evaluate_modifier).collect(),
            base_armour_class: base_armour_class.map(clamp_to_i16),
            move_multiplier: definition.move_multiplier,
            note: definition.note.clone(),
            unknown_fields: UnknownFields::new(),
        })
    }

    /// Builds the effect `name` at `caster_level` and rolls its bonus. Returns `None` if the rules do not define it.
    pub fn roll_effect(&self, name: &str, caster_level: Level, rng: &mut SeededRng) -> Option<RolledEffect> {
        let mut effect = self.preview_effect(name, caster_level)?;
        let roll = self.find_effect_definition(name)?.rolled_bonus.as_ref().map(|bonus| {
            let group_dice = bonus.dice_by_group.iter().find(|(group, _)| self.class_rules.is_in_group(group));
            let mut recorder = FaceRecorder::new(rng);
            let roll = recorder.roll_dice(group_dice.map_or(bonus.dice, |(_, dice)| *dice));
            effect.modifiers.push(ModifierRule::new_flat(&[bonus.target_stat], clamp_to_i16(roll.value())));
            let (verdict, explanation) = (effect.format_summary(), roll.to_string());
            RollReport { faces: recorder.faces, total: roll.value(), verdict, explanation }
        });
        Some(RolledEffect { effect, roll })
    }

    /// Parses `input` as the name of an effect or condition, or as a list of changes such as `−2 to hit`.
    pub fn parse_effect_input(&self, input: &str) -> Result<EffectInput> {
        let input = text::join(input.split_whitespace(), " ");
        ensure!(!input.is_empty(), "Type a change, such as “−2 to hit”, or the name of a condition.");
        check_range("The number of characters", input.chars().count() as i64, 1..=limits::MAX_NAME_CHARS as i64)?;
        let (rules, key) = (&self.rules.adventuring, text::normalise_name(&input));
        let mut known_names = rules.effects.keys().chain(&rules.conditions);
        if let Some(name) = known_names.find(|name| text::normalise_name(name) == key) {
            return Ok(EffectInput::Named(name.clone()));
        }
        if input.contains(|ch: char| ch.is_ascii_digit() || ch == ':') {
            input::parse_effect(&input).map(EffectInput::Custom)
        } else {
            Ok(EffectInput::Named(input))
        }
    }

    /// Formats the effects for a page whose stats exclude them. Empty if there are none.
    pub fn format_unapplied_effects(&self) -> String {
        let effects = self.with_effects().applied_effects;
        let summaries = text::join(effects.iter().map(Effect::format_summary), "; ");
        if effects.iter().all(|effect| effect.format_changes().is_empty()) {
            summaries
        } else {
            format!("{summaries} (temporary, and not included in these numbers)")
        }
    }
}
