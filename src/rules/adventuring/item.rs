//! The catalogue of weapons, armour and other items, as stored in `items.json`.

use std::collections::{BTreeMap, HashMap};

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::{Fraction, ModifierRule};
use crate::base::{ItemName, Money, Result, is_default, text};
use crate::dice::Dice;
use crate::rules::{Rules, Score};

/// A weapon's attack mode.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum AttackKind {
    Melee,
    Thrown,
    Missile,
}

/// A weapon's combat stats.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Weapon {
    /// The weapon's attack modes. Each is listed as a separate attack.
    #[serde(rename = "uses")]
    pub attack_kinds: Vec<AttackKind>,
    /// Damage against small and medium targets.
    pub damage: Dice,
    /// Damage against large targets.
    pub damage_large: Dice,
    /// Requires both hands, so it cannot be used with a shield.
    #[serde(rename = "two_handed", default, skip_serializing_if = "is_default")]
    pub is_two_handed: bool,
    /// The minimum Strength to wield it in one hand.
    #[serde(rename = "one_handed_from_strength", default, skip_serializing_if = "is_default")]
    pub one_handed_min_strength: Option<u8>,
    /// The range increment in feet, for thrown and missile attacks.
    #[serde(default, skip_serializing_if = "is_default")]
    pub range_feet: Option<u16>,
    /// Rate of fire, in throws or shots per round.
    #[serde(rename = "shots", default, skip_serializing_if = "is_default")]
    pub rate_of_fire: Option<Fraction>,
    /// The ammunition that it uses.
    #[serde(default, skip_serializing_if = "is_default")]
    pub ammunition: Option<ItemName>,
    /// An improvised weapon, listed as an attack only for a character who is proficient with it.
    #[serde(rename = "makeshift", default, skip_serializing_if = "is_default")]
    pub is_improvised: bool,
}

impl Weapon {
    /// Creates an unarmed melee attack that deals `damage` to targets of any size.
    pub fn new_unarmed(damage: Dice) -> Self {
        Self {
            attack_kinds: vec![AttackKind::Melee],
            damage,
            damage_large: damage,
            is_two_handed: false,
            one_handed_min_strength: None,
            range_feet: None,
            rate_of_fire: None,
            ammunition: None,
            is_improvised: false,
        }
    }

    /// Returns `true` if a wielder with `strength` needs both hands.
    pub fn needs_two_hands(&self, strength: Score) -> bool {
        self.is_two_handed && self.one_handed_min_strength.is_none_or(|min| strength.base() < min.into())
    }
}

/// The stats of a suit of armour.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Armour {
    /// The wearer's base AC.
    pub armour_class: i16,
    /// The wearer's maximum movement, in feet.
    pub move_cap_feet: u16,
}

/// The stats of a shield.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Shield {
    /// The AC modifier.
    pub armour_class: i16,
}

/// The item's type and combat stats.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum ItemKind {
    #[default]
    Goods,
    Weapon(Weapon),
    Armour(Armour),
    Shield(Shield),
}

/// An item in the catalogue.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
pub struct Item {
    /// The weight of one pack, in tenths of a pound.
    #[serde(rename = "tenths_of_a_pound")]
    pub weight_tenths_lb: u32,
    /// The price of one pack in cp (100 cp = 1 gp). If unset, the item is not for sale.
    #[serde(skip_serializing_if = "is_default")]
    pub price_cp: Option<u32>,
    /// The quantity per pack, if more than 1.
    #[serde(rename = "pack", skip_serializing_if = "is_default")]
    pub pack_size: Option<u16>,
    /// Goods, a weapon, armour or a shield.
    #[serde(skip_serializing_if = "is_default")]
    pub kind: ItemKind,
    /// A consumable. The character sheet prints checkboxes for it.
    #[serde(rename = "used_up", skip_serializing_if = "is_default")]
    pub is_consumable: bool,
    /// A one-line description, shown in the shop.
    #[serde(rename = "about", skip_serializing_if = "is_default")]
    pub description: String,
    /// Alternative names accepted as input.
    #[serde(rename = "other_names", skip_serializing_if = "is_default")]
    pub aliases: Vec<String>,
    /// The stat modifiers that apply while it is worn.
    #[serde(skip_serializing_if = "is_default")]
    pub modifiers: Vec<ModifierRule>,
}

impl Item {
    /// The maximum weight of one item, in pounds.
    pub const MAX_POUNDS: i64 = 1_000_000;

    /// Returns the number of units per pack, at least 1.
    pub fn pack_quantity(&self) -> u32 {
        self.pack_size.unwrap_or(1).max(1).into()
    }

    /// Returns the weight of one unit, in pounds.
    pub fn unit_weight(&self) -> f64 {
        f64::from(self.weight_tenths_lb) / 10.0 / f64::from(self.pack_quantity())
    }

    /// Returns the price of `quantity` units, rounded down, or `None` if the item is not for sale.
    pub fn compute_price(&self, quantity: u32) -> Option<Money> {
        let copper = u64::from(self.price_cp?) * u64::from(quantity) / u64::from(self.pack_quantity());
        Some(Money::new(i64::try_from(copper).unwrap_or(i64::MAX)))
    }

    /// Returns the weapon stats, or `None` if the item is not a weapon.
    pub fn as_weapon(&self) -> Option<&Weapon> {
        if let ItemKind::Weapon(weapon) = &self.kind { Some(weapon) } else { None }
    }

    /// Returns the armour stats, or `None` if the item is not armour.
    pub fn as_armour(&self) -> Option<Armour> {
        if let ItemKind::Armour(armour) = self.kind { Some(armour) } else { None }
    }

    /// Returns the shield stats, or `None` if the item is not a shield.
    pub fn as_shield(&self) -> Option<Shield> {
        if let ItemKind::Shield(shield) = self.kind { Some(shield) } else { None }
    }

    /// Returns `true` if the item has an effect that applies only while it is worn.
    pub fn is_wearable(&self) -> bool {
        self.as_armour().is_some() || self.as_shield().is_some() || !self.modifiers.is_empty()
    }

    /// Formats the item's stats for the shop: `1d4+1 · 60 ft · 4 lb`.
    pub fn format_summary(&self) -> String {
        let mut parts = Vec::new();
        match &self.kind {
            ItemKind::Goods => {}
            ItemKind::Weapon(weapon) => {
                parts.push(weapon.damage.format_damage(0));
                parts.extend(weapon.range_feet.map(|feet| format!("{feet} ft")));
                match (weapon.is_two_handed, weapon.one_handed_min_strength) {
                    (true, Some(strength)) => parts.push(format!("two-handed below STR {strength}")),
                    (true, None) => parts.push("two-handed".to_owned()),
                    (false, _) => {}
                }
            }
            ItemKind::Armour(armour) => {
                parts.push(format!("AC {}", text::format_number(armour.armour_class.into())));
                parts.push(format!("move up to {} ft", armour.move_cap_feet));
            }
            ItemKind::Shield(shield) => parts.push(format!("AC {}", text::format_signed(shield.armour_class))),
        }
        if self.weight_tenths_lb > 0 {
            parts.push(text::format_pounds(f64::from(self.weight_tenths_lb) / 10.0));
        }
        parts.push(self.description.clone());
        text::join_with_dots(parts)
    }
}

/// Maps each name key, including every [`compute_fuzzy_key`], to its item. `None` marks an ambiguous key shared by two
/// items.
pub(in crate::rules) type ItemIndex = HashMap<String, Option<ItemName>>;

/// Computes a key from the sorted, singularised words of `name`, ignoring "of" and any parenthesised suffix: "Rope, hemp (per
/// 50ft)" and "hemp ropes" have the same key.
fn compute_fuzzy_key(name: &str) -> String {
    let name = name.split('(').next().unwrap_or(name).to_lowercase().replace("armor", "armour");
    let singularise = |word: &str| {
        let word = text::normalise_name(word);
        let stem = word.strip_suffix("ches").map(|stem| format!("{stem}ch"));
        stem.unwrap_or_else(|| word.trim_end_matches('s').to_owned())
    };
    let mut parts: Vec<String> = name.split([' ', ',', '-']).filter(|word| *word != "of").map(singularise).collect();
    parts.sort();
    parts.concat()
}

pub(in crate::rules) fn index_names<T>(
    entries: &BTreeMap<ItemName, T>,
    get_aliases: fn(&T) -> &Vec<String>,
) -> ItemIndex {
    let mut index = ItemIndex::new();
    for (name, item) in entries {
        for alias in get_aliases(item).iter().map(String::as_str).chain([&**name]) {
            for key in [compute_fuzzy_key(alias), text::normalise_name(alias).trim_end_matches('s').to_owned()] {
                let entry = index.entry(key).or_insert(Some(name.clone()));
                if entry.as_ref() != Some(name) {
                    *entry = None;
                }
            }
        }
    }
    // An item's canonical name takes precedence over any alias.
    index.extend(entries.keys().map(|name| (text::normalise_name(name), Some(name.clone()))));
    index
}

/// Returns the name in `index` that `input` unambiguously matches.
pub(super) fn look_up_name<'a>(index: &'a ItemIndex, input: &str) -> Option<&'a ItemName> {
    // Parenthesised text may be significant, so fuzzy matching applies only to input without it.
    let fuzzy_lookup = || if input.contains('(') { None } else { index.get(&compute_fuzzy_key(input)) };
    index.get(&text::normalise_name(input)).or_else(fuzzy_lookup)?.as_ref()
}

impl Rules {
    /// Looks up the item that `input` unambiguously names, ignoring case, word order and plurals.
    pub fn lookup_item(&self, input: &str) -> Option<(&ItemName, &Item)> {
        if let Some(entry) = self.items.get_key_value(input) {
            return Some(entry);
        }
        self.items.get_key_value(look_up_name(self.item_index(), input)?)
    }

    /// Returns `true` if a weapon in the rules uses the item `name` as ammunition.
    pub fn is_ammunition(&self, name: &ItemName) -> bool {
        self.items.values().filter_map(Item::as_weapon).any(|weapon| weapon.ammunition.as_ref() == Some(name))
    }

    /// Resolves `input` to an item name. On failure, the error suggests the closest match.
    pub fn find_item(&self, input: &str) -> Result<ItemName> {
        match self.lookup_item(input) {
            Some((name, _)) => Ok(name.clone()),
            None => text::find_by_name("item", input, self.items.keys()).cloned(),
        }
    }

    /// Resolves `input` to an item name. Returns an error if the item is not a weapon.
    pub fn find_weapon(&self, input: &str) -> Result<ItemName> {
        let name = self.find_item(input)?;
        ensure!(self.items.get(&name).is_some_and(|item| item.as_weapon().is_some()), "{name} is not a weapon.");
        Ok(name)
    }

    /// Returns the items whose name, aliases or kind contain every word of `query`, ordered as weapons, armour,
    /// shields, goods.
    pub fn search_items(&self, query: &str) -> Vec<(&ItemName, &Item)> {
        let query_terms: Vec<String> = query.split_whitespace().map(text::normalise_name).collect();
        let mut matches = Vec::new();
        for (name, item) in &self.items {
            let (sort_order, kind) = match item.kind {
                ItemKind::Weapon(_) => (0, "weapons"),
                ItemKind::Armour(_) => (1, "armour armor"),
                ItemKind::Shield(_) => (2, "shields"),
                ItemKind::Goods => (3, ""),
            };
            let search_text = text::normalise_name(&format!("{name} {} {kind}", item.aliases.join(" ")));
            if *name != self.adventuring.unarmed && query_terms.iter().all(|term| search_text.contains(term)) {
                matches.push((sort_order, name, item));
            }
        }
        matches.sort_by_key(|(sort_order, ..)| *sort_order);
        matches.into_iter().map(|(_, name, item)| (name, item)).collect()
    }
}
