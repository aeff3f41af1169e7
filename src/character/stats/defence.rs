//! Armour class, THAC0 and saving throws.

use strum::VariantArray;

use super::StatValue;
use super::modifiers::Modifiers;
use crate::base::text;
use crate::character::{CharacterView, Gear};
use crate::rules::{Armour, ArmourConflict, ClassRules, Item, Save, Stat};

/// A saving throw and the minimum d20 roll that succeeds.
#[derive(Clone, Debug, PartialEq)]
pub struct SavingThrow {
    pub save: Save,
    pub target: StatValue,
}

impl CharacterView<'_> {
    /// Formats the label of a term from the class table: `Level 4 thief`.
    pub(super) fn format_class_term_label(&self) -> String {
        let classes = ClassRules::format_label(&self.state.classes);
        if self.is_levelled() { format!("Level {} {}", self.state.level, classes.to_lowercase()) } else { classes }
    }

    /// Iterates over the worn catalogue items. Empty if the adventuring rules are disabled.
    fn worn_items(&self) -> impl Iterator<Item = (&Gear, &Item)> {
        let gear = self.character.gear.iter().filter(|_| self.toggles.adventuring);
        let worn_gear = gear.filter(|gear| gear.is_worn());
        worn_gear.filter_map(|gear| Some((gear, gear.lookup_item(self.rules)?.1)))
    }

    /// Returns the best worn armour. Multiple suits do not stack.
    pub(in crate::character) fn worn_armour(&self) -> Option<(&Gear, Armour)> {
        let suits = self.worn_items().filter_map(|(gear, item)| Some((gear, item.as_armour()?)));
        suits.min_by_key(|(gear, armour)| i64::from(armour.armour_class) - i64::from(gear.magic_bonus))
    }

    /// Returns the best worn shield and its AC modifier, including its magic bonus.
    pub(in crate::character) fn worn_shield(&self) -> Option<(&Gear, i64)> {
        let shields = self.worn_items().filter_map(|(gear, item)| {
            Some((gear, i64::from(item.as_shield()?.armour_class) - i64::from(gear.magic_bonus)))
        });
        shields.min_by_key(|(_, amount)| *amount)
    }

    /// Returns the manual AC override if set, and otherwise the computed AC. Effects apply to both. Lower is better.
    pub fn armour_class(&self) -> StatValue {
        match self.character.armour_class_override {
            Some(override_value) => {
                let (mut stat_value, mut modifiers) =
                    (StatValue::from_base("Typed by hand", override_value), Modifiers::default());
                self.apply_base_ac_effects(&mut stat_value, 0);
                modifiers.push_effects(self);
                modifiers.apply_to(stat_value, &[Stat::ArmourClass])
            }
            None => self.compute_armour_class(),
        }
    }

    /// Computes the AC from the rules, ignoring any manual override.
    pub fn compute_armour_class(&self) -> StatValue {
        self.sum_armour_class(self.worn_shield())
    }

    /// Returns the AC while both hands hold a weapon, or `None` if no shield is worn or the AC is overridden.
    pub(super) fn compute_armour_class_without_shield(&self) -> Option<i64> {
        let has_shield = self.worn_shield().is_some() && self.character.armour_class_override.is_none();
        has_shield.then(|| self.sum_armour_class(None).value)
    }

    /// Returns the AC modifier of the worn items that replace armour, and so add to no other base AC.
    fn sum_armour_substitutes(&self) -> i64 {
        let mut sum = 0;
        for item in self.list_active_items() {
            let conflict = item.magic_item.and_then(|magic_item| magic_item.armour_conflict);
            if conflict == Some(ArmourConflict::ArmourOrShield) && item.get_suppression(Stat::ArmourClass).is_none() {
                let rules = item.modifiers.iter().filter(|rule| rule.target_stats.contains(&Stat::ArmourClass));
                sum += rules.map(|rule| rule.amount.evaluate(self.state.level, &self.state.scores)).sum::<i64>();
            }
        }
        sum
    }

    /// Adds a term for each effect with a base AC, so that `base_ac` plus `substitute_modifier` is no worse than it.
    fn apply_base_ac_effects(&self, base_ac: &mut StatValue, substitute_modifier: i64) {
        for effect in self.applied_effects {
            let Some(effect_ac) = effect.base_armour_class.map(i64::from) else { continue };
            let (name, formatted_ac) = (effect.get_term_label(), text::format_number(effect_ac));
            match effect_ac - base_ac.value - substitute_modifier {
                difference @ ..0 => base_ac.add_term(format_args!("{name} (base AC {formatted_ac})"), difference),
                _ => base_ac.add_suppressed_term(name, format_args!("base AC {formatted_ac} is no better")),
            }
        }
    }

    fn sum_armour_class(&self, shield: Option<(&Gear, i64)>) -> StatValue {
        let martial_arts_ac =
            self.martial_arts().and_then(|martial_arts| self.state.level.look_up(&martial_arts.armour_class_by_level));
        let targets_with_defence: &[Stat] = &[Stat::Defence, Stat::ArmourClass];
        let (mut stat_value, targets) = match (self.worn_armour(), martial_arts_ac) {
            (Some((gear, armour)), _) => {
                let base_ac = i64::from(armour.armour_class) - i64::from(gear.magic_bonus);
                (StatValue::from_base(gear.display_name(), base_ac), targets_with_defence)
            }
            (None, Some(base_ac)) => {
                (StatValue::from_base(self.format_class_term_label(), *base_ac), &[Stat::ArmourClass][..])
            }
            (None, None) => {
                (StatValue::from_base("No armour", self.rules.adventuring.unarmoured_ac), targets_with_defence)
            }
        };
        let shield_modifier = shield.map_or(0, |(_, amount)| amount);
        self.apply_base_ac_effects(&mut stat_value, self.sum_armour_substitutes() + shield_modifier);
        if let Some((gear, amount)) = shield {
            stat_value.add_term(gear.display_name(), amount);
        }
        self.collect_modifiers().apply_to(stat_value, targets)
    }

    /// Formats a short caption for the AC: the worn armour and shield, `no armour`, or `manual` for an override.
    pub fn format_armour_summary(&self) -> String {
        if self.character.armour_class_override.is_some() {
            return "manual".to_owned();
        }
        let suit = self.worn_armour().map_or("no armour".to_owned(), |(gear, _)| gear.display_name().to_lowercase());
        text::join([suit].into_iter().chain(self.worn_shield().map(|_| "shield".to_owned())), ", ")
    }

    /// Returns the d20 roll that hits AC 0, before to-hit modifiers.
    pub fn thac0(&self) -> StatValue {
        let base_thac0 = StatValue::from_base(self.format_class_term_label(), self.class_rules.thac0(self.state.level));
        self.collect_modifiers().apply_to(base_thac0, &[Stat::Thac0])
    }

    /// Returns the six saving throws, in table order.
    pub fn saves(&self) -> Vec<SavingThrow> {
        let (modifiers, class_label) = (self.collect_modifiers(), self.format_class_term_label());
        let min_target = i64::from(self.rules.adventuring.min_save);
        let mut saves = Vec::new();
        for (save, base_target) in Save::VARIANTS.iter().zip(self.class_rules.saves(self.state.level)) {
            let mut target =
                modifiers.apply_to(StatValue::from_base(&class_label, base_target), &[save.stat(), Stat::EverySave]);
            if self.toggles.adventuring && target.value < min_target {
                target.add_term(format_args!("Minimum {min_target}"), min_target - target.value);
            }
            saves.push(SavingThrow { save: *save, target });
        }
        saves
    }

    /// Formats as `poison 14, wand 16, …`, with `space` between each save's name and its number.
    pub fn format_saves(&self, space: &str) -> String {
        let format_save = |save: SavingThrow| format!("{}{space}{}", save.save.label().to_lowercase(), save.target);
        text::join(self.saves().into_iter().map(format_save), ", ")
    }
}
