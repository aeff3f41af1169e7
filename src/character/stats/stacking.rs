//! Decides which held items modify the stats, and which are suppressed by others.

use std::borrow::Cow;
use std::cmp::Reverse;
use std::collections::BTreeMap;
use std::fmt;

use crate::character::{CharacterView, Gear};
use crate::rules::{ArmourConflict, MagicItem, ModifierRule, Stat};

/// The reason why a modifier does not apply.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Suppression<'a> {
    /// More rings are worn than this maximum.
    TooManyRings(u8),
    /// This item of the same stacking group is at least as strong.
    Superseded(&'a Gear),
    Armour(ArmourConflict),
    /// The item grants proficiency with the weapon instead.
    GrantsProficiency,
}

impl fmt::Display for Suppression<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::TooManyRings(max) => write!(f, "no effect with more than {max} rings worn"),
            Self::Superseded(gear) => write!(f, "does not stack with {}", gear.display_name()),
            Self::Armour(ArmourConflict::MagicArmour) => f.write_str("no AC bonus with magic armour"),
            Self::Armour(ArmourConflict::ArmourOrShield) => f.write_str("no AC bonus with armour or a shield"),
            Self::GrantsProficiency => f.write_str("gives proficiency instead"),
        }
    }
}

/// A worn item or a held weapon, with its modifiers.
#[derive(Debug)]
pub struct ActiveItem<'a> {
    pub gear: &'a Gear,
    pub magic_item: Option<&'a MagicItem>,
    pub modifiers: Vec<Cow<'a, ModifierRule>>,
    /// Suppresses the whole item.
    pub suppression: Option<Suppression<'a>>,
    /// Suppresses only its modifiers to AC.
    pub armour_conflict: Option<ArmourConflict>,
    /// For a weapon, the other weapon whose modifiers to the wielder apply instead. Its own attacks are unaffected.
    pub preferred_weapon: Option<&'a Gear>,
}

impl<'a> ActiveItem<'a> {
    /// Returns the reason why the item does not modify `target`, if any.
    pub fn get_suppression(&self, target: Stat) -> Option<Suppression<'a>> {
        self.suppression
            .or(self.armour_conflict.filter(|_| target == Stat::ArmourClass).map(Suppression::Armour))
            .or(self.preferred_weapon.filter(|_| !target.is_attack_stat()).map(Suppression::Superseded))
    }

    /// Returns the key that it shares with the items that it does not stack with.
    fn get_stacking_key(&self) -> Option<&'a str> {
        let group = self.magic_item?.stacking_group.as_str();
        if group.is_empty() { self.gear.magic_item.as_deref() } else { Some(group) }
    }
}

impl CharacterView<'_> {
    /// Returns `true` if `gear` is in a state where its modifiers apply: a weapon on the person, or anything else
    /// worn. A consumable has its effect only when it is used.
    pub(in crate::character) fn is_active_item(&self, gear: &Gear) -> bool {
        if gear.is_worn() {
            return !gear.lookup_magic_item(self.rules).is_some_and(|(_, magic_item)| magic_item.is_consumable());
        }
        gear.is_on_person()
            && (gear.magic_item.is_some() || !gear.modifiers.is_empty())
            && !gear.is_wearable(self.rules)
            && gear.lookup_item(self.rules).is_some_and(|(_, item)| item.as_weapon().is_some())
    }

    fn has_armour_conflict(&self, conflict: ArmourConflict) -> bool {
        match conflict {
            ArmourConflict::MagicArmour => self.worn_armour().is_some_and(|(gear, _)| gear.magic_bonus != 0),
            ArmourConflict::ArmourOrShield => self.worn_armour().is_some() || self.worn_shield().is_some(),
        }
    }

    /// Returns the sum of the item's modifiers to the stats that `is_counted` accepts, with improvements positive.
    fn compute_item_strength(&self, item: &ActiveItem<'_>, is_counted: fn(&Stat) -> bool) -> i64 {
        let mut strength = 0;
        for rule in &item.modifiers {
            let amount = rule.amount.evaluate(self.state.level, &self.state.scores);
            strength += rule
                .target_stats
                .iter()
                .filter(|stat| is_counted(stat))
                .map(|stat| stat.to_improvement(amount))
                .sum::<i64>();
        }
        strength
    }

    /// Returns the active items that are magic or have modifiers, with the stacking rules applied. Empty if the
    /// adventuring rules are disabled.
    pub(in crate::character) fn list_active_items(&self) -> Vec<ActiveItem<'_>> {
        let has_too_many_rings =
            Gear::count_worn_rings(&self.character.gear, self.rules) > u64::from(self.rules.adventuring.max_worn_rings);
        let mut items = Vec::new();
        for gear in self.character.gear.iter().filter(|gear| self.toggles.adventuring && self.is_active_item(gear)) {
            let (magic_item, modifiers) =
                (gear.lookup_magic_item(self.rules).map(|(_, item)| item), gear.list_modifiers(self.rules));
            if magic_item.is_none() && modifiers.is_empty() {
                continue;
            }
            let suppression = Suppression::TooManyRings(self.rules.adventuring.max_worn_rings);
            items.push(ActiveItem {
                gear,
                magic_item,
                modifiers,
                suppression: (gear.is_ring(self.rules) && has_too_many_rings).then_some(suppression),
                armour_conflict: magic_item
                    .and_then(|item| item.armour_conflict)
                    .filter(|conflict| self.has_armour_conflict(*conflict)),
                preferred_weapon: None,
            });
        }
        self.suppress_weaker_items(&mut items);
        self.select_preferred_weapon(&mut items);
        items
    }

    /// Weapons are wielded one at a time, so only the first strongest modifies the wielder's AC, saves, move or scores.
    fn select_preferred_weapon(&self, items: &mut [ActiveItem<'_>]) {
        let is_wielder_stat = |stat: &Stat| !stat.is_attack_stat();
        let is_candidate = |item: &ActiveItem<'_>| {
            item.suppression.is_none()
                && item.modifiers.iter().flat_map(|rule| &rule.target_stats).any(is_wielder_stat)
                && !item.gear.is_wearable(self.rules)
        };
        let candidates = items.iter().filter(|item| is_candidate(item));
        let strongest = candidates.min_by_key(|item| Reverse(self.compute_item_strength(item, is_wielder_stat)));
        let Some(weapon) = strongest.map(|item| item.gear) else { return };
        for item in items.iter_mut().filter(|item| is_candidate(item) && !std::ptr::eq(item.gear, weapon)) {
            item.preferred_weapon = Some(weapon);
        }
    }

    /// Suppresses all but the first strongest item of each stacking group. Weapons are wielded one at a time, so they
    /// are exempt.
    fn suppress_weaker_items<'a>(&self, items: &mut [ActiveItem<'a>]) {
        let get_key = |item: &ActiveItem<'a>| {
            item.get_stacking_key().filter(|_| item.suppression.is_none() && item.gear.base_item.is_none())
        };
        let mut strongest_items: BTreeMap<&str, (i64, &Gear)> = BTreeMap::new();
        for item in &*items {
            if let Some(key) = get_key(item) {
                let candidate = (self.compute_item_strength(item, |_| true), item.gear);
                let strongest = strongest_items.entry(key).or_insert(candidate);
                if candidate.0 > strongest.0 {
                    *strongest = candidate;
                }
            }
        }
        for item in items {
            if let Some((_, strongest_gear)) = get_key(item).and_then(|key| strongest_items.get(key))
                && !std::ptr::eq(*strongest_gear, item.gear)
            {
                item.suppression = Some(Suppression::Superseded(strongest_gear));
            }
        }
    }

    /// Returns the reason why the worn item `gear` has no effect, or no effect on AC.
    pub fn explain_suppression(&self, gear: &Gear) -> Option<String> {
        let items = self.list_active_items();
        let item = items.iter().find(|item| item.gear.id == gear.id)?;
        item.get_suppression(Stat::ArmourClass).map(|suppression| suppression.to_string())
    }
}
