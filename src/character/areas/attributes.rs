//! The twelve attributes, derived from ability scores unless overridden.

use crate::base::limits;
use crate::character::{CharacterView, StatValue};
use crate::rules::Attribute;

impl CharacterView<'_> {
    /// Returns the pool size of `attribute`: the manual override if set, otherwise the derived value.
    pub fn compute_attribute(&self, attribute: Attribute) -> StatValue {
        match self.character.attributes.get(&attribute).filter(|pool_settings| pool_settings.dice_count > 0) {
            Some(pool_settings) => StatValue::from_base("Typed by hand", pool_settings.dice_count),
            None => self.compute_default_attribute(attribute),
        }
    }

    /// Returns the pool size of `attribute` derived from the scores, ignoring its override.
    pub fn compute_default_attribute(&self, attribute: Attribute) -> StatValue {
        let rules = &self.rules.attributes;
        let clamp_pool = |dice_count: i64| dice_count.clamp(1, limits::MAX_TEST_POOL.into());
        if let Some(ability) = rules.source_abilities.get(&attribute) {
            let (score, offset, divisor) = (self.state.scores[*ability].base(), rules.offset, rules.divisor.max(1));
            let dice_count = clamp_pool((score + i64::from(offset)) / i64::from(divisor));
            return StatValue::from_base(format!("({} {score} + {offset}) ÷ {divisor}", ability.name()), dice_count);
        }
        // Only core attributes can be inputs to a mean, which prevents cyclic dependencies.
        let pair = rules
            .secondary_sources
            .get(&attribute)
            .filter(|pair| !attribute.is_core() && pair.iter().all(|source_attribute| source_attribute.is_core()));
        let Some([first, second]) = pair else { return StatValue::from_base("Minimum", 1) };
        let dice_count =
            clamp_pool(i64::midpoint(self.compute_attribute(*first).value, self.compute_attribute(*second).value));
        StatValue::from_base(format!("Average of {first} and {second}"), dice_count)
    }

    /// Returns `true` if high rolls count as two successes for `attribute`.
    pub fn is_favoured(&self, attribute: Attribute) -> bool {
        self.character.attributes.get(&attribute).is_some_and(|pool_settings| pool_settings.is_favoured)
    }
}
