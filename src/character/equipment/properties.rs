//! An item's kind, description, value and modifiers, from its own fields and the two catalogues.

use std::borrow::Cow;

use super::Gear;
use crate::base::{ItemName, Level, Money, text};
use crate::dice::{DiceSource, RollContext, RollKind};
use crate::rules::{ItemKind, MagicCategory, MagicItem, ModifierRule, Rules};

/// The kind of an item, for icons and grouping.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum GearKind {
    Weapon,
    Ammunition,
    Armour,
    Shield,
    Potion,
    Scroll,
    Wand,
    Ring,
    OtherMagic,
    /// A gem or other item that has only a value.
    Valuable,
    /// An ordinary consumable, such as light or food.
    Supply,
    Goods,
}

impl Gear {
    /// Creates one carried unit of a magic item, with its lowest magic bonus. An enchantment gives the first item
    /// that it lists. The result needs [`Self::roll_properties`].
    pub fn from_magic_item(rules: &Rules, name: &ItemName, magic_item: &MagicItem) -> Self {
        let magic_bonus = magic_item.iter_bonuses().next().unwrap_or(0);
        if let Some((name, item)) = magic_item.enchanted_items.iter().find_map(|name| rules.items.get_key_value(name)) {
            return Self { magic_bonus, ..Self::from_item(name, item, item.pack_quantity()) };
        }
        let base_item = magic_item.base_item.as_ref().and_then(|name| rules.items.get_key_value(name));
        let base_weight = base_item.map_or(0.0, |(_, item)| item.unit_weight());
        Self {
            name: name.to_string(),
            count: 1,
            weight: if magic_item.weight_pounds == 0 { base_weight } else { magic_item.weight_pounds.into() },
            magic_bonus,
            base_item: base_item.map(|(name, _)| name.clone()),
            magic_item: Some(name.clone()),
            ..Self::default()
        }
    }

    /// Rolls the charges and lasting bonuses of a newly gained magic item. Values that are already set are retained.
    pub fn roll_properties(&mut self, rules: &Rules, dice_source: &mut dyn DiceSource) {
        let Some((name, magic_item)) = self.lookup_magic_item(rules) else { return };
        let context = RollContext::new(RollKind::Item, Level::NONE, name);
        if let (None, Some(dice)) = (self.charges, magic_item.charges) {
            let charge_count = u32::try_from(dice_source.roll(context, dice).value()).unwrap_or(0);
            self.charges = Some(charge_count.saturating_mul(self.count.max(1)));
        }
        if self.modifiers.is_empty() {
            for (index, modifier) in magic_item.rolled_modifiers.iter().enumerate() {
                let amount = dice_source.roll(context.with_index(index + 1), modifier.dice).value();
                let amount = i16::try_from(amount).unwrap_or(i16::MAX);
                self.modifiers.push(ModifierRule::new_flat(&modifier.target_stats, amount));
            }
        }
    }

    /// Looks up this entry's magic item.
    pub fn lookup_magic_item<'r>(&self, rules: &'r Rules) -> Option<(&'r ItemName, &'r MagicItem)> {
        rules.magic_items.get_key_value(self.magic_item.as_ref()?)
    }

    /// Returns its magic item or, for an ordinary item with a positive magic bonus, the enchantment.
    fn find_magic_rules<'r>(&self, rules: &'r Rules) -> Option<&'r MagicItem> {
        match self.lookup_magic_item(rules) {
            Some((_, magic_item)) => Some(magic_item),
            None if self.magic_bonus > 0 => rules.find_enchantment(self.lookup_item(rules)?.0),
            None => None,
        }
    }

    /// Returns `true` if it is a magic item from the rules, or has a magic bonus, charges or modifiers.
    pub fn is_magic(&self, rules: &Rules) -> bool {
        self.magic_item.is_some()
            || self.magic_bonus != 0
            || self.charges.is_some()
            || !self.list_modifiers(rules).is_empty()
    }

    /// Returns `true` if using the item destroys it.
    pub fn is_consumable(&self, rules: &Rules) -> bool {
        match self.lookup_magic_item(rules) {
            Some((_, magic_item)) => magic_item.is_consumable(),
            None => self.lookup_item(rules).is_some_and(|(_, item)| item.is_consumable),
        }
    }

    /// Returns `true` if it has an effect that applies only while it is worn.
    pub fn is_wearable(&self, rules: &Rules) -> bool {
        let item = self.lookup_item(rules).map(|(_, item)| item);
        if item.is_some_and(crate::rules::Item::is_wearable)
            || self.lookup_magic_item(rules).is_some_and(|(_, magic_item)| magic_item.is_worn)
        {
            return true;
        }
        let is_weapon = item.is_some_and(|item| item.as_weapon().is_some());
        !self.list_modifiers(rules).is_empty() && !is_weapon && !self.is_consumable(rules)
    }

    /// Returns `true` if it is a magic ring from the rules.
    pub fn is_ring(&self, rules: &Rules) -> bool {
        self.lookup_magic_item(rules).is_some_and(|(_, magic_item)| magic_item.category == MagicCategory::Ring)
    }

    /// Returns the number of magic rings that are worn in `rows`.
    pub fn count_worn_rings(rows: &[Self], rules: &Rules) -> u64 {
        rows.iter().filter(|row| row.is_worn() && row.is_ring(rules)).map(|row| u64::from(row.count)).sum()
    }

    pub fn kind(&self, rules: &Rules) -> GearKind {
        let category = self.lookup_magic_item(rules).map(|(_, magic_item)| magic_item.category);
        let item = self.lookup_item(rules);
        match (category, item.map(|(_, item)| &item.kind)) {
            (Some(MagicCategory::Potion), _) => GearKind::Potion,
            (Some(MagicCategory::Scroll), _) => GearKind::Scroll,
            (Some(MagicCategory::Ring), _) => GearKind::Ring,
            (Some(MagicCategory::Wand), _) => GearKind::Wand,
            (_, Some(ItemKind::Weapon(weapon))) if !weapon.is_improvised => GearKind::Weapon,
            (_, Some(ItemKind::Armour(_))) => GearKind::Armour,
            (_, Some(ItemKind::Shield(_))) => GearKind::Shield,
            _ if item.is_some_and(|(name, item)| item.is_consumable && rules.is_ammunition(name)) => {
                GearKind::Ammunition
            }
            _ if self.is_consumable(rules) => GearKind::Supply,
            _ if self.is_magic(rules) => GearKind::OtherMagic,
            (_, None) if self.value.is_some() => GearKind::Valuable,
            _ => GearKind::Goods,
        }
    }

    /// Returns its own description, or else the catalogue's.
    pub fn get_description<'a>(&'a self, rules: &'a Rules) -> &'a str {
        let descriptions = [
            Some(&self.description),
            self.find_magic_rules(rules).map(|magic_item| &magic_item.description),
            self.lookup_item(rules).map(|(_, item)| &item.description),
        ];
        descriptions.into_iter().flatten().find(|description| !description.is_empty()).map_or("", String::as_str)
    }

    /// Formats the description, followed by its own modifiers: `Glows near orcs. To hit +1.`
    pub fn format_description(&self, rules: &Rules) -> String {
        let modifiers = text::join(self.modifiers.iter().map(ModifierRule::format_summary), ", ");
        let description = self.get_description(rules).trim();
        match (description, modifiers.is_empty()) {
            (_, true) => description.to_owned(),
            ("", false) => format!("{}.", text::capitalise_first(&modifiers)),
            (_, false) => format!("{description} ({modifiers})"),
        }
    }

    /// Returns the value of `count` units: its own, a magic item's or the shop price. `None` if it is unknown.
    pub fn compute_value(&self, rules: &Rules, count: u32) -> Option<Money> {
        match self.value.or_else(|| self.find_magic_rules(rules)?.get_value(self.magic_bonus)) {
            Some(unit_value) => Some(unit_value.times(count.into())),
            None => self.lookup_item(rules).filter(|_| self.magic_bonus == 0)?.1.compute_price(count),
        }
    }

    /// Returns the modifiers from both catalogues, followed by its own.
    pub fn list_modifiers<'a>(&'a self, rules: &'a Rules) -> Vec<Cow<'a, ModifierRule>> {
        let mut modifiers = Vec::new();
        if let Some((_, item)) = self.lookup_item(rules) {
            modifiers.extend(item.modifiers.iter().map(Cow::Borrowed));
        }
        if let Some((_, magic_item)) = self.lookup_magic_item(rules) {
            modifiers.extend(magic_item.modifiers.iter().map(Cow::Borrowed));
            let scaled_modifiers = magic_item.bonus_modifiers.iter().map(|modifier| modifier.to_rule(self.magic_bonus));
            modifiers.extend(scaled_modifiers.map(Cow::Owned));
        }
        modifiers.extend(self.modifiers.iter().map(Cow::Borrowed));
        modifiers
    }
}
