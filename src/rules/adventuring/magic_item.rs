//! The catalogue of magic items, as stored in `magic-items.json`.

use std::collections::BTreeMap;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use strum::VariantArray;

use super::item::look_up_name;
use super::{ModifierRule, Stat};
use crate::base::{ClassName, Gold, ItemName, Money, is_default, text};
use crate::dice::{Dice, SeededRng};
use crate::rules::Rules;

/// The category of a magic item. The wand category includes staffs and rods.
#[derive(
    Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize, JsonSchema, VariantArray,
)]
#[serde(rename_all = "snake_case")]
pub enum MagicCategory {
    Potion,
    Scroll,
    Ring,
    Wand,
    Armour,
    Shield,
    Sword,
    Weapon,
    #[default]
    Miscellaneous,
}

/// The worn gear that cancels a magic item’s AC bonus.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum ArmourConflict {
    MagicArmour,
    ArmourOrShield,
}

/// A modifier that scales with the item’s magic bonus.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct BonusModifier {
    /// The stats that it modifies.
    #[serde(rename = "to")]
    pub target_stats: Vec<Stat>,
    /// The amount added for each point of the bonus. A negative amount improves AC and saves.
    #[serde(rename = "times")]
    pub multiplier: i8,
    /// The highest bonus that counts. If unset, there is no limit.
    #[serde(rename = "up_to_plus", default, skip_serializing_if = "is_default")]
    pub max_bonus: Option<i8>,
}

impl BonusModifier {
    /// Returns the modifier of an item with `magic_bonus`.
    pub fn to_rule(&self, magic_bonus: i8) -> ModifierRule {
        let counted_bonus = magic_bonus.min(self.max_bonus.unwrap_or(i8::MAX));
        ModifierRule::new_flat(&self.target_stats, i16::from(counted_bonus) * i16::from(self.multiplier))
    }
}

/// A modifier that is rolled once, when the item is gained.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct RolledModifier {
    /// The stats that it modifies.
    #[serde(rename = "to")]
    pub target_stats: Vec<Stat>,
    /// The roll for the amount.
    pub dice: Dice,
}

/// A magic item in the catalogue.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
pub struct MagicItem {
    /// A potion or scroll is used up. The wand category includes staffs and rods.
    pub category: MagicCategory,
    /// What it does, in a line or two.
    #[serde(rename = "about", skip_serializing_if = "is_default")]
    pub description: String,
    /// The value in gp: one number, or one for each magic bonus from +1.
    #[serde(rename = "gp", skip_serializing_if = "is_default")]
    pub gold_values: Vec<u32>,
    /// The weight in lb.
    #[serde(rename = "pounds", skip_serializing_if = "is_default")]
    pub weight_pounds: u16,
    /// The classes that can use it. If empty, anyone can.
    #[serde(skip_serializing_if = "is_default")]
    pub users: Vec<ClassName>,
    /// Whether it works only while it is worn.
    #[serde(rename = "worn", skip_serializing_if = "is_default")]
    pub is_worn: bool,
    /// The stat modifiers that apply while it is worn or, for a potion or scroll, once it is used.
    #[serde(skip_serializing_if = "is_default")]
    pub modifiers: Vec<ModifierRule>,
    /// The roll for its charges or doses, made when it is gained.
    #[serde(skip_serializing_if = "is_default")]
    pub charges: Option<Dice>,
    /// The HP that one use restores.
    #[serde(rename = "heals", skip_serializing_if = "is_default")]
    pub healing: Option<Dice>,
    /// The relative odds of each magic bonus from +1. If empty, it has no bonus.
    #[serde(rename = "plus_odds", skip_serializing_if = "is_default")]
    pub bonus_weights: Vec<u16>,
    /// The stat modifiers that scale with its magic bonus.
    #[serde(rename = "per_plus", skip_serializing_if = "is_default")]
    pub bonus_modifiers: Vec<BonusModifier>,
    /// The stat modifiers that are rolled when it is gained.
    #[serde(rename = "rolled", skip_serializing_if = "is_default")]
    pub rolled_modifiers: Vec<RolledModifier>,
    /// The worn gear that cancels its AC bonus.
    #[serde(rename = "no_ac_with", skip_serializing_if = "is_default")]
    pub armour_conflict: Option<ArmourConflict>,
    /// A label shared by items that do not stack: only the strongest works. Two of the same item never stack.
    #[serde(rename = "group", skip_serializing_if = "is_default")]
    pub stacking_group: String,
    /// The weapons that its wearer is proficient with. Its modifiers then apply only to a weapon already known.
    #[serde(rename = "proficient_with", skip_serializing_if = "is_default")]
    pub granted_proficiencies: Vec<ItemName>,
    /// The weapon, armour or shield whose stats it has.
    #[serde(rename = "counts_as", skip_serializing_if = "is_default")]
    pub base_item: Option<ItemName>,
    /// The damage that replaces that weapon’s.
    #[serde(skip_serializing_if = "is_default")]
    pub damage: Option<Dice>,
    /// If set, the entry stands for any of these ordinary items with a magic bonus, such as "Long sword +1".
    #[serde(rename = "enchants", skip_serializing_if = "is_default")]
    pub enchanted_items: Vec<ItemName>,
    /// Alternative names accepted as input.
    #[serde(rename = "other_names", skip_serializing_if = "is_default")]
    pub aliases: Vec<String>,
}

impl MagicItem {
    /// Returns `true` if the entry stands for ordinary items with a magic bonus, and is not an item itself.
    pub fn is_enchantment(&self) -> bool {
        !self.enchanted_items.is_empty()
    }

    /// Returns `true` if one use destroys the item, or one of its doses.
    pub fn is_consumable(&self) -> bool {
        matches!(self.category, MagicCategory::Potion | MagicCategory::Scroll)
    }

    /// Returns `true` if it is unrestricted or one of `classes` is among its users.
    pub fn is_usable_by(&self, classes: &[ClassName]) -> bool {
        self.users.is_empty() || classes.iter().any(|class| self.users.contains(class))
    }

    /// Iterates over its possible magic bonuses, in ascending order.
    pub fn iter_bonuses(&self) -> impl Iterator<Item = i8> {
        (1..=i8::MAX).zip(&self.bonus_weights).filter(|(_, weight)| **weight > 0).map(|(bonus, _)| bonus)
    }

    /// Rolls its magic bonus. Returns 0 if it has none.
    pub fn roll_bonus(&self, rng: &mut SeededRng) -> i8 {
        let weights: Vec<f64> = self.bonus_weights.iter().map(|weight| f64::from(*weight)).collect();
        rng.choose_weighted_index(&weights).and_then(|index| i8::try_from(index + 1).ok()).unwrap_or(0)
    }

    /// Returns the value with `magic_bonus`, or `None` if it has no value or the bonus is negative.
    pub fn get_value(&self, magic_bonus: i8) -> Option<Money> {
        let index = usize::try_from(magic_bonus).ok()?.saturating_sub(1);
        let gold = self.gold_values.get(index).or(self.gold_values.last())?;
        Some(Gold::new((*gold).into()).into())
    }

    /// Formats the value, charges and users: `25,000 gp · d20+80 charges · druid and mage only`.
    pub fn format_summary(&self) -> String {
        let values = self.gold_values.iter().map(|gold| text::format_number((*gold).into()));
        let value = match self.gold_values.len() {
            0 => String::new(),
            1 => format!("{} gp", text::join(values, "")),
            bonus_count => format!("{} gp for +1 to +{bonus_count}", text::join(values, " / ")),
        };
        let charges = self.charges.map(|dice| format!("{dice} charges"));
        let users = (!self.users.is_empty()).then(|| format!("{} only", text::format_list(&self.users)));
        text::join_with_dots([value, charges.unwrap_or_default(), users.unwrap_or_default()])
    }
}

/// Parses the built-in magic items, which are also the default for a rulebook that predates them.
#[expect(clippy::expect_used, reason = "the data is compiled in, and every test reads it")]
pub(in crate::rules) fn parse_built_in_magic_items() -> BTreeMap<ItemName, MagicItem> {
    serde_json::from_str(include_str!("../../../rules-data/magic-items.json")).expect("rules-data is valid")
}

impl Rules {
    /// Looks up the magic item that `input` unambiguously names, ignoring case, word order, plurals and "of". An
    /// enchantment never matches.
    pub fn lookup_magic_item(&self, input: &str) -> Option<(&ItemName, &MagicItem)> {
        let entry = self
            .magic_items
            .get_key_value(input)
            .or_else(|| self.magic_items.get_key_value(look_up_name(self.magic_item_index(), input)?));
        entry.filter(|(_, magic_item)| !magic_item.is_enchantment())
    }

    /// Returns the enchantment that lists the ordinary item `name`.
    pub fn find_enchantment(&self, name: &ItemName) -> Option<&MagicItem> {
        self.magic_items.values().find(|magic_item| magic_item.enchanted_items.contains(name))
    }

    /// Returns the magic items whose name or aliases contain every word of `query`, without the enchantments.
    pub fn search_magic_items(&self, query: &str) -> Vec<(&ItemName, &MagicItem)> {
        let query_terms: Vec<String> = query.split_whitespace().map(text::normalise_name).collect();
        let is_match = |(name, magic_item): &(&ItemName, &MagicItem)| {
            let search_text = text::normalise_name(&format!("magic {name} {}", magic_item.aliases.join(" ")));
            !magic_item.is_enchantment()
                && query_terms.iter().all(|term| search_text.contains(term.trim_end_matches('s')))
        };
        self.magic_items.iter().filter(is_match).collect()
    }
}
