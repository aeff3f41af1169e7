//! Attacks: one for each attack mode of each worn or carried weapon.

use std::cell::OnceCell;
use std::collections::HashSet;

use super::StatValue;
use super::ammunition::{Ammunition, AmmunitionIndex};
use super::modifiers::{Modifiers, WeaponRef};
use crate::base::{ItemName, text};
use crate::character::{CharacterView, Gear, ProficiencyLevel};
use crate::dice::Dice;
use crate::rules::{Ability, AttackKind, Fraction, Score, Stat, Weapon};

/// One attack mode of a weapon, with the values needed to roll it.
#[derive(Clone, Debug, PartialEq)]
pub struct Attack {
    /// The weapon's name with any magic bonus: `Long sword +1`.
    pub weapon: String,
    pub kind: AttackKind,
    pub proficiency: ProficiencyLevel,
    /// The total modifier to the d20 roll.
    pub to_hit: StatValue,
    /// The total modifier to the damage roll.
    pub damage_bonus: StatValue,
    pub damage_dice: Dice,
    /// The damage dice against large targets.
    pub damage_dice_large: Dice,
    /// Attacks per round.
    pub rate: Fraction,
    /// The range increment of a thrown or missile attack.
    pub range_feet: Option<u16>,
    /// Whether this is a melee attack that requires both hands.
    pub is_two_handed: bool,
    /// The ammunition, or the stack of a thrown weapon.
    pub ammunition: Option<Ammunition>,
    /// The AC while the weapon is in use, if it requires both hands and a shield is worn.
    pub armour_class_without_shield: Option<i64>,
    thac0: i64,
    is_melee_weapon: bool,
}

impl Attack {
    /// Returns `Long sword`, `Hand axe, thrown` or `Long bow, Arrows +2`.
    pub fn title(&self) -> String {
        match &self.ammunition {
            _ if self.kind == AttackKind::Thrown => format!("{}, thrown", self.weapon),
            Some(ammunition) if ammunition.is_special => format!("{}, {}", self.weapon, ammunition.name),
            _ => self.weapon.clone(),
        }
    }

    /// Formats the range and any non-default attack rate as labels.
    pub fn format_range_and_rate(&self) -> Vec<String> {
        let mut labels = Vec::new();
        if let Some(feet) = self.range_feet {
            labels.push(format!("{feet} ft"));
        }
        if self.rate != Fraction::ONE {
            labels.push(self.rate.format_attack_rate());
        }
        labels
    }

    /// Returns the secondary labels displayed next to the title: proficiency, range, rate, two-handed use and the AC
    /// without a shield.
    pub fn format_details(&self) -> Vec<String> {
        let mut labels = Vec::new();
        if self.proficiency != ProficiencyLevel::Proficient {
            labels.push(self.proficiency.as_str().to_owned());
        }
        labels.extend(self.format_range_and_rate());
        if self.is_two_handed {
            labels.push("two-handed".to_owned());
        }
        labels.extend(self.format_armour_class_without_shield());
        labels
    }

    /// Formats as `AC 5 without shield`, if the attack prevents the use of a worn shield.
    pub fn format_armour_class_without_shield(&self) -> Option<String> {
        let armour_class = self.armour_class_without_shield?;
        Some(format!("AC {} without shield", text::format_number(armour_class)))
    }

    /// Returns the minimum d20 roll that hits `armour_class`. It is at least 1, and can exceed 20.
    pub fn compute_target_roll(&self, armour_class: i64) -> i64 {
        (self.thac0 - armour_class - self.to_hit.value).max(1)
    }

    /// Formats the damage as `1d8+6`.
    pub fn format_damage(&self) -> String {
        self.damage_dice.format_damage(self.damage_bonus.value)
    }

    /// Formats the damage against large targets.
    pub fn format_large_damage(&self) -> String {
        self.damage_dice_large.format_damage(self.damage_bonus.value)
    }

    /// Returns the ammunition that each attack roll uses one piece of. A thrown melee weapon that is the last
    /// of its stack, or is special, is picked up instead.
    pub fn get_spent_ammunition(&self) -> Option<&Ammunition> {
        let is_spare = |ammunition: &Ammunition| ammunition.count > 1 && !ammunition.is_special;
        self.ammunition.as_ref().filter(|ammunition| !self.is_melee_weapon || is_spare(ammunition))
    }
}

/// A weapon with the wielder's proficiency.
struct WieldedWeapon<'a> {
    title: String,
    /// `None` for an attack that has no catalogue item.
    name: Option<&'a ItemName>,
    /// `None` for an unarmed attack that is not in the inventory.
    row: Option<&'a Gear>,
    weapon: &'a Weapon,
    proficiency: ProficiencyLevel,
    is_unarmed: bool,
}

/// The values that all of a character's attacks share. Each `OnceCell` takes a pass over the inventory to fill.
struct AttackContext<'a> {
    modifiers: Modifiers<'a>,
    thac0: i64,
    strength: OnceCell<Score>,
    armour_class_without_shield: OnceCell<Option<i64>>,
    granted_proficiencies: OnceCell<HashSet<ItemName>>,
}

impl CharacterView<'_> {
    /// Returns all attacks in inventory order, with an unarmed attack if there is no melee attack.
    pub fn compute_attacks(&self) -> Vec<Attack> {
        if !self.toggles.adventuring {
            return Vec::new();
        }
        let context = AttackContext {
            modifiers: self.collect_modifiers(),
            thac0: self.thac0().value,
            strength: OnceCell::new(),
            armour_class_without_shield: OnceCell::new(),
            granted_proficiencies: OnceCell::new(),
        };
        let mut attacks = Vec::from_iter(self.build_martial_arts_attack(&context));
        let (mut seen_weapons, mut ammunition_index) = (HashSet::new(), AmmunitionIndex::new(self));
        for wielded_weapon in self.character.gear.iter().filter_map(|gear| self.resolve_weapon(gear, &context)) {
            let modified_row_id = wielded_weapon.row.filter(|row| !row.modifiers.is_empty()).map(|row| row.id);
            if seen_weapons.insert((wielded_weapon.title.clone(), modified_row_id)) {
                for kind in &wielded_weapon.weapon.attack_kinds {
                    let attack = self.build_attack(&wielded_weapon, *kind, &context);
                    match (kind, &wielded_weapon.weapon.ammunition, wielded_weapon.name) {
                        (AttackKind::Thrown, _, Some(name)) => {
                            attacks.push(ammunition_index.pair_thrown_attack(attack, name));
                        }
                        (AttackKind::Missile, Some(name), _) => {
                            attacks.extend(ammunition_index.pair_missile_attack(attack, name));
                        }
                        _ => attacks.push(attack),
                    }
                }
            }
        }
        if !attacks.iter().any(|attack| attack.kind == AttackKind::Melee)
            && let Some((name, item)) = self.rules.items.get_key_value(&self.rules.adventuring.unarmed)
            && let Some(weapon) = item.as_weapon()
        {
            let (title, proficiency) = (name.to_string(), self.get_proficiency(name));
            let unarmed_weapon =
                WieldedWeapon { title, name: Some(name), row: None, weapon, proficiency, is_unarmed: true };
            attacks.push(self.build_attack(&unarmed_weapon, AttackKind::Melee, &context));
        }
        attacks
    }

    /// Returns the weapons that a worn item makes the character proficient with.
    fn collect_granted_proficiencies(&self) -> HashSet<ItemName> {
        let items = self.list_active_items().into_iter().filter(|item| item.suppression.is_none());
        items.filter_map(|item| item.magic_item).flat_map(|item| item.granted_proficiencies.iter().cloned()).collect()
    }

    fn resolve_weapon<'a>(&'a self, gear: &'a Gear, context: &AttackContext<'_>) -> Option<WieldedWeapon<'a>> {
        if !gear.is_on_person() {
            return None;
        }
        let (name, item) = gear.lookup_item(self.rules)?;
        let (weapon, proficiency) = (item.as_weapon()?, self.get_proficiency(name));
        let is_granted =
            || context.granted_proficiencies.get_or_init(|| self.collect_granted_proficiencies()).contains(name);
        let proficiency = if proficiency == ProficiencyLevel::NotProficient && is_granted() {
            ProficiencyLevel::Proficient
        } else {
            proficiency
        };
        if weapon.is_improvised && proficiency == ProficiencyLevel::NotProficient {
            return None;
        }
        let is_unarmed = *name == self.rules.adventuring.unarmed;
        Some(WieldedWeapon {
            title: gear.display_name(),
            name: Some(name),
            weapon,
            row: Some(gear),
            proficiency,
            is_unarmed,
        })
    }

    /// Builds the unarmed attack of a martial arts class.
    fn build_martial_arts_attack(&self, context: &AttackContext<'_>) -> Option<Attack> {
        let (martial_arts, level) = (self.martial_arts()?, self.state.level);
        let weapon = &Weapon::new_unarmed(*level.look_up(&martial_arts.damage_by_level)?);
        let title = martial_arts.attack_name.clone();
        let unarmed = WieldedWeapon {
            title,
            name: None,
            weapon,
            row: None,
            proficiency: ProficiencyLevel::Proficient,
            is_unarmed: true,
        };
        let attack = self.build_attack(&unarmed, AttackKind::Melee, context);
        let rate = level.look_up(&martial_arts.attacks_by_level).map_or(attack.rate, |rate| rate.max(attack.rate));
        Some(Attack { rate, ..attack })
    }

    fn build_attack(&self, wielded: &WieldedWeapon<'_>, kind: AttackKind, context: &AttackContext<'_>) -> Attack {
        let (rules, class_adventuring) = (&self.rules.adventuring, &self.class_rules.adventuring);
        let (is_melee, uses_strength) = (kind == AttackKind::Melee, self.martial_arts().is_none());
        let (mut hit_targets, mut damage_targets) = (vec![Stat::ToHit], vec![Stat::Damage]);
        if !is_melee {
            hit_targets.push(Stat::Missile);
        } else if uses_strength {
            hit_targets.push(Stat::MeleeToHit);
        }
        if uses_strength && kind != AttackKind::Missile {
            damage_targets.push(Stat::MeleeDamage);
        }
        if !wielded.is_unarmed {
            damage_targets.push(Stat::WeaponDamage);
        }

        let (mut to_hit, mut damage_bonus) = (StatValue::default(), StatValue::default());
        let weapon_ref = WeaponRef { name: wielded.name, row: wielded.row };
        context.modifiers.add_for_weapon(&mut to_hit, &hit_targets, weapon_ref);
        context.modifiers.add_for_weapon(&mut damage_bonus, &damage_targets, weapon_ref);
        match wielded.proficiency {
            ProficiencyLevel::NotProficient => {
                to_hit.add_term(wielded.proficiency.as_str(), class_adventuring.non_proficiency_penalty());
            }
            ProficiencyLevel::Proficient => {}
            ProficiencyLevel::Specialised => {
                to_hit.add_term(wielded.proficiency.as_str(), rules.specialised_to_hit);
                damage_bonus.add_term(wielded.proficiency.as_str(), rules.specialised_damage);
            }
        }
        let magic_bonus = wielded.row.map_or(0, |row| row.magic_bonus);
        to_hit.add_term("magic", magic_bonus);
        damage_bonus.add_term("magic", magic_bonus);

        let magic_damage = wielded.row.and_then(|row| row.lookup_magic_item(self.rules)?.1.damage);
        let get_strength = || *context.strength.get_or_init(|| self.current_scores()[Ability::Strength]);
        let get_armour_class =
            || *context.armour_class_without_shield.get_or_init(|| self.compute_armour_class_without_shield());
        let needs_two_hands = wielded.weapon.is_two_handed && wielded.weapon.needs_two_hands(get_strength());
        let rate_of_fire = wielded.weapon.rate_of_fire.unwrap_or(Fraction::ONE);
        Attack {
            weapon: wielded.title.clone(),
            kind,
            proficiency: wielded.proficiency,
            to_hit,
            damage_bonus,
            damage_dice: magic_damage.unwrap_or(wielded.weapon.damage),
            damage_dice_large: magic_damage.unwrap_or(wielded.weapon.damage_large),
            rate: if is_melee { class_adventuring.attacks_per_round(self.state.level) } else { rate_of_fire },
            range_feet: wielded.weapon.range_feet.filter(|_| !is_melee),
            is_two_handed: is_melee && needs_two_hands,
            ammunition: None,
            armour_class_without_shield: needs_two_hands.then(get_armour_class).flatten(),
            thac0: context.thac0,
            is_melee_weapon: wielded.weapon.attack_kinds.contains(&AttackKind::Melee),
        }
    }
}
