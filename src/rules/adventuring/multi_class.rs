//! Combines the adventuring rules of a character's classes, taking the best value of each rule.

use std::collections::BTreeMap;

use super::{ClassAdventuring, Feature, Fraction, Item, MartialArts, SpellLevel, StartingMoney, WisdomSpells};
use crate::base::{FeatureName, ItemName, KitName, Level, SpellListName, limits};
use crate::rules::{Rulebook, Score};

/// The combined adventuring rules for zero or more classes.
#[derive(Debug)]
pub struct MultiClassRules {
    classes: Vec<ClassAdventuring>,
    /// The powers, deduplicated by name and sorted by level.
    pub powers: Vec<(FeatureName, Feature)>,
    /// The starting kits of all the classes. Never empty.
    pub kits: Vec<KitName>,
    wisdom_spells: Vec<WisdomSpells>,
}

impl MultiClassRules {
    pub(in crate::rules) fn new(rulebook: &Rulebook, mut classes: Vec<ClassAdventuring>) -> Self {
        if classes.is_empty() {
            classes.push(rulebook.adventuring.non_levelled.clone());
        }
        let mut all_powers: Vec<_> = classes.iter().flat_map(|class| &class.powers).collect();
        all_powers.sort_by_key(|(_, power)| power.level);
        let mut powers: Vec<(FeatureName, Feature)> = Vec::new();
        for (name, power) in all_powers {
            if !powers.iter().any(|(existing_name, _)| existing_name == name) {
                powers.push((name.clone(), power.clone()));
            }
        }
        let mut kits: Vec<KitName> = Vec::new();
        for kit in classes.iter().flat_map(|class| &class.kits) {
            if !kits.contains(kit) {
                kits.push(kit.clone());
            }
        }
        if kits.is_empty() {
            kits.push(rulebook.adventuring.default_kit.clone());
        }
        Self { classes, powers, kits, wisdom_spells: rulebook.adventuring.wisdom_spells.clone() }
    }

    /// Returns the starting money roll with the highest mean.
    pub fn starting_money(&self) -> StartingMoney {
        let class_rolls = self.classes.iter().map(|class| class.money);
        class_rolls.max_by_key(|money| money.mean_gold()).unwrap_or(ClassAdventuring::default().money)
    }

    /// Returns `true` if any of the classes can use `item`.
    pub fn can_use(&self, name: &ItemName, item: &Item) -> bool {
        self.classes.iter().any(|class| class.can_use(name, item))
    }

    /// Returns the smallest non-proficiency penalty among the classes.
    pub fn non_proficiency_penalty(&self) -> i64 {
        self.classes.iter().map(|class| i64::from(class.non_proficiency_penalty)).max().unwrap_or(0)
    }

    /// Returns the highest melee attack rate among the classes at `level`.
    pub fn attacks_per_round(&self, level: Level) -> Fraction {
        let rates = self.classes.iter().filter_map(|class| level.look_up(&class.attacks_by_level)).copied();
        rates.reduce(Fraction::max).unwrap_or(Fraction::ONE)
    }

    /// Returns the martial arts rules of the first class that has them.
    pub fn martial_arts(&self) -> Option<&MartialArts> {
        self.classes.iter().find_map(|class| class.martial_arts.as_ref())
    }

    /// Returns the highest caster level at `level` among the classes that use `list`, or `level` if none does. The
    /// minimum is 1.
    pub fn compute_caster_level(&self, list: &str, level: Level) -> Level {
        let casters = self.classes.iter().filter(|class| class.spells_known.contains_key(list));
        let levels =
            casters.map(|class| class.caster_level.as_ref().map_or(level.get(), |formula| formula.evaluate(level)));
        Level::new(levels.max().unwrap_or(level.get()).clamp(1, limits::MAX_LEVEL.into()))
    }

    /// Returns the number of spells known per spell list and spell level, omitting zero counts.
    pub fn count_spells_known(&self, level: Level, wisdom: Score) -> BTreeMap<(&SpellListName, SpellLevel), usize> {
        let eligible_rows = self.wisdom_spells.iter().filter(|row| i64::from(row.min_wisdom) <= wisdom.base());
        let wisdom_bonus = eligible_rows.max_by_key(|row| row.min_wisdom).map_or(&[][..], |row| &row.spell_counts);
        let mut spell_counts = BTreeMap::new();
        for class in &self.classes {
            for (list, rows) in &class.spells_known {
                let row = level.look_up(rows).map_or(&[][..], Vec::as_slice);
                for (spell_level, spell_count) in
                    SpellLevel::all().zip(row).filter(|(_, spell_count)| **spell_count > 0)
                {
                    let total: &mut usize = spell_counts.entry((list, spell_level)).or_default();
                    *total += usize::from(*spell_count);
                    if spell_level == SpellLevel::FIRST {
                        *total += usize::from(class.bonus_first_level_spells);
                    }
                    if class.has_wisdom_bonus_spells {
                        *total += spell_level.look_up(wisdom_bonus).map_or(0, |spell_count| usize::from(*spell_count));
                    }
                }
            }
        }
        spell_counts
    }
}
