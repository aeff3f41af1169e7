//! A character combined with the rules of its roster. The rules are implemented as methods on [`CharacterView`].

use std::sync::Arc;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::entry::Payment;
use super::{Character, Effect, HonourAtLevel, State};
use crate::base::{Gold, Money, Result, UnknownFields, is_default};
use crate::rules::{ClassRules, RuleSet, Rules, SummarySection};

/// The optional rule sets that can be enabled or disabled.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(default)]
pub struct RuleToggles {
    pub training: bool,
    pub honour: bool,
    pub areas: bool,
    /// Races, equipment, combat stats, spells and class powers.
    pub adventuring: bool,
    /// Whether the roster predates the adventuring rules and the prompt to enable them is still unanswered.
    #[serde(rename = "offer_adventuring", skip_serializing_if = "is_default")]
    pub should_offer_adventuring: bool,
    /// Sagewright's own unofficial abilities, skills and backgrounds. Disabled if the key is absent.
    #[serde(default)]
    pub suggestions: bool,
    /// Whether the roster predates suggestions and the prompt to enable them is still unanswered.
    #[serde(rename = "offer_suggestions", skip_serializing_if = "is_default")]
    pub should_offer_suggestions: bool,
    #[serde(flatten)]
    pub unknown_fields: UnknownFields,
}

impl Default for RuleToggles {
    fn default() -> Self {
        Self {
            training: true,
            honour: true,
            areas: true,
            adventuring: true,
            should_offer_adventuring: false,
            suggestions: true,
            should_offer_suggestions: false,
            unknown_fields: UnknownFields::new(),
        }
    }
}

impl RuleToggles {
    /// Returns the sections of the rules summary for the enabled rule sets.
    pub fn build_summary(&self, rules: &Rules) -> Vec<SummarySection> {
        let mut sections = rules.build_summary();
        sections.retain(|section| match section.rule_set {
            RuleSet::Always => true,
            RuleSet::Training => self.training,
            RuleSet::Honour => self.honour,
            RuleSet::Areas => self.areas,
            RuleSet::Adventuring => self.adventuring,
        });
        sections
    }
}

/// The roster-level context for one character: rules, toggles and company.
#[derive(Clone, Copy, Debug)]
pub struct TableRules<'a> {
    pub rules: &'a Rules,
    pub toggles: &'a RuleToggles,
    /// The company's honour and level, if the character is a member.
    pub company: Option<HonourAtLevel>,
}

impl<'a> TableRules<'a> {
    /// Creates a view of `character` under these rules.
    pub fn view(self, character: &'a Character) -> CharacterView<'a> {
        let Self { rules, toggles, company } = self;
        let state = character.state();
        let class_rules = rules.class_rules(&state.classes);
        CharacterView { character, state, rules, toggles, company, class_rules, applied_effects: &[] }
    }
}

/// A character with its roster's rules, rule toggles and company.
#[derive(Clone, Debug)]
pub struct CharacterView<'a> {
    pub character: &'a Character,
    pub state: &'a State,
    pub rules: &'a Rules,
    pub toggles: &'a RuleToggles,
    pub company: Option<HonourAtLevel>,
    pub class_rules: Arc<ClassRules>,
    /// The effects that the stats include. Empty except after [`Self::with_effects`].
    pub(super) applied_effects: &'a [Effect],
}

impl<'a> CharacterView<'a> {
    /// Returns a view of the same character with a different `state`.
    pub fn with_state<'b>(&self, state: &'b State) -> CharacterView<'b>
    where
        'a: 'b,
    {
        CharacterView { state, ..self.clone() }
    }

    /// Returns a view of a different `character` under the same rules.
    pub fn with_character<'b>(&self, character: &'b Character) -> CharacterView<'b>
    where
        'a: 'b,
    {
        TableRules { rules: self.rules, toggles: self.toggles, company: self.company }.view(character)
    }

    /// Returns `true` if the character has a class.
    pub fn is_levelled(&self) -> bool {
        !self.state.classes.is_empty()
    }

    /// Returns `true` if the honour rules are enabled and the character has a class.
    pub fn has_honour(&self) -> bool {
        self.toggles.honour && self.is_levelled()
    }

    /// Returns an error if the character has no class, or has a class that is no longer in the rules.
    pub fn check_classes(&self) -> Result<()> {
        ensure!(self.is_levelled(), "{} is non-levelled, and has no XP or levels.", self.character.display_name());
        self.rules.check_classes(&self.state.classes)
    }

    /// Builds a payment of `cost`. Returns an error if the purse is insufficient, unless `can_waive` is set.
    pub(super) fn build_payment(&self, label: &str, cost: Gold, can_waive: bool) -> Result<Payment> {
        let purse = self.state.purse;
        let is_waived = Money::from(cost) > purse.max(Money::ZERO);
        ensure!(
            !is_waived || can_waive,
            "{label} costs {cost} gp, but the purse has only {purse}. Add coins, or have the GM waive it."
        );
        Ok(Payment { cost, is_waived, unknown_fields: UnknownFields::new() })
    }
}
