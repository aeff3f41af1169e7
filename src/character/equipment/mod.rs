//! A character's inventory and weapon proficiencies.

pub(super) mod catalogue_matching;
pub(super) mod gear;
pub(super) mod inventory;
pub(super) mod kit;
pub(super) mod loadout;
pub(super) mod parsing;
pub(super) mod properties;
pub(super) mod supplies;
pub(super) mod transaction;

use strum::VariantArray;

pub use self::gear::{Gear, GearLocation};
use super::CharacterView;
use crate::base::{ItemName, SkillName, text};
use crate::rules::{Ability, AttackKind, Item, Rules};

/// A character's proficiency with a weapon.
#[derive(Clone, Copy, Debug, PartialEq, Eq, VariantArray)]
pub enum ProficiencyLevel {
    NotProficient,
    Proficient,
    Specialised,
}

impl ProficiencyLevel {
    /// Returns the lower-case label displayed next to a weapon's name.
    pub fn as_str(self) -> &'static str {
        match self {
            Self::NotProficient => "not proficient",
            Self::Proficient => "proficient",
            Self::Specialised => "specialised",
        }
    }
}

/// Returns `true` if `proficiency`, in any accepted spelling, refers to `weapon`.
fn matches_weapon(proficiency: &SkillName, weapon: &ItemName, rules: &Rules) -> bool {
    rules.lookup_item(proficiency).is_some_and(|(name, _)| name == weapon)
}

impl CharacterView<'_> {
    /// Returns the character's proficiency with the catalogue item `weapon`.
    pub fn get_proficiency(&self, weapon: &ItemName) -> ProficiencyLevel {
        let is_match = |proficiency: &SkillName| matches_weapon(proficiency, weapon, self.rules);
        if self.state.specialisation.as_ref().is_some_and(is_match) {
            ProficiencyLevel::Specialised
        } else if *weapon == self.rules.adventuring.unarmed || self.state.weapons.iter().any(is_match) {
            ProficiencyLevel::Proficient
        } else {
            ProficiencyLevel::NotProficient
        }
    }

    /// Returns the display names of worn items. Empty if the adventuring rules are disabled.
    pub fn list_worn_names(&self) -> Vec<String> {
        let gear = self.character.gear.iter().filter(|_| self.toggles.adventuring);
        gear.filter(|gear| gear.is_worn()).map(Gear::display_name).collect()
    }

    /// Returns `true` if `gear` is a consumable, which gets checkboxes on the sheet.
    pub fn is_consumable(&self, gear: &Gear) -> bool {
        self.toggles.adventuring && gear.is_consumable(self.rules)
    }

    /// Returns a non-blocking warning if the class cannot use `item`.
    pub fn get_item_warning(&self, name: &ItemName, item: &Item) -> Option<String> {
        if self.class_rules.adventuring.can_use(name, item) || *name == self.rules.adventuring.unarmed {
            return None;
        }
        Some(format!("Not normally allowed for this class: {name}."))
    }

    /// Returns a non-blocking warning if `gear` is a magic item that the class cannot use.
    pub fn get_magic_item_warning(&self, gear: &Gear) -> Option<String> {
        let (name, magic_item) = gear.lookup_magic_item(self.rules)?;
        (!magic_item.is_usable_by(&self.state.classes)).then(|| {
            format!("Not normally allowed for this class: {name} ({} only).", text::format_list(&magic_item.users))
        })
    }

    /// Returns warnings for worn or carried gear that the class disallows or that is unusable as equipped.
    pub fn get_gear_warnings(&self) -> Vec<String> {
        let gear = self.character.gear.iter().filter(|_| self.toggles.adventuring);
        let on_person = gear.filter(|gear| gear.is_on_person());
        let items: Vec<_> = on_person.filter_map(|gear| Some((gear, gear.lookup_item(self.rules)?))).collect();
        let (has_shield, strength) = (self.worn_shield().is_some(), self.current_scores()[Ability::Strength]);
        let mut warnings: Vec<String> =
            self.list_active_items().iter().filter_map(|item| self.get_magic_item_warning(item.gear)).collect();
        let max_ring_count = self.rules.adventuring.max_worn_rings;
        if self.toggles.adventuring && Gear::count_worn_rings(&self.character.gear, self.rules) > max_ring_count.into()
        {
            warnings.push(format!("More than {max_ring_count} magic rings are worn, so none of them works."));
        }
        for (gear, (name, item)) in &items {
            let Some(weapon) = item.as_weapon() else {
                warnings.extend(self.get_item_warning(name, item).filter(|_| gear.is_worn()));
                continue;
            };
            if !weapon.is_improvised && gear.magic_item.is_none() {
                warnings.extend(self.get_item_warning(name, item));
            }
            let is_melee = weapon.attack_kinds.contains(&AttackKind::Melee);
            if has_shield && is_melee && weapon.needs_two_hands(strength) {
                warnings.push(format!("{name} is two-handed, so the shield does not apply while it is used."));
            }
            if let Some(ammunition) = &weapon.ammunition
                && !items.iter().any(|(_, (other_name, _))| *other_name == ammunition)
            {
                warnings.push(format!("{name} has no ammunition: it requires {}.", ammunition.to_lowercase()));
            }
        }
        warnings.dedup();
        warnings
    }
}
