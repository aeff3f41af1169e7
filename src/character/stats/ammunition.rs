//! Pairs missile and thrown attacks with the ammunition on the person.

use std::collections::HashMap;

use super::attacks::Attack;
use crate::base::{ItemName, RecordId};
use crate::character::{CharacterView, Gear};
use crate::rules::Stat;

/// A weapon is paired with a kind of ammunition if either is among the first this many, so that the number of attacks is
/// linear in the size of the inventory.
const MAX_FULLY_PAIRED_COUNT: usize = 5;

/// What a missile or thrown attack uses up.
#[derive(Clone, Debug, PartialEq)]
pub struct Ammunition {
    /// The inventory row that the next shot comes from, or `None` if there is none left.
    pub item_id: Option<RecordId>,
    /// The name with any magic bonus: `Arrows +2`.
    pub name: String,
    /// The units that are worn or carried.
    pub count: u32,
    /// Whether it differs from the weapon's ordinary ammunition, by a magic bonus or a custom name.
    pub is_special: bool,
}

/// The rows of one item that are the same kind of ammunition.
struct Stack<'a> {
    ammunition: Ammunition,
    first_row: &'a Gear,
}

/// The stacks of one catalogue item, in inventory order.
#[derive(Default)]
struct ItemStacks<'a> {
    stacks: Vec<Stack<'a>>,
    /// The index in `stacks` for each name and, if the ammunition has its own modifiers, their hash.
    indexes: HashMap<(String, Option<RecordId>), usize>,
    /// The number of weapons that have been paired with these stacks.
    weapon_count: usize,
}

/// The ammunition of one character, collected once for each item that an attack requires.
pub(super) struct AmmunitionIndex<'a> {
    view: &'a CharacterView<'a>,
    /// Keyed by the item's name, and by whether it is thrown.
    items: HashMap<(&'a ItemName, bool), ItemStacks<'a>>,
}

impl<'a> AmmunitionIndex<'a> {
    pub fn new(view: &'a CharacterView<'a>) -> Self {
        Self { view, items: HashMap::new() }
    }

    fn ensure_stacks(&mut self, item_name: &'a ItemName, is_thrown: bool) -> &mut ItemStacks<'a> {
        self.items.entry((item_name, is_thrown)).or_insert_with(|| self.view.collect_stacks(item_name, is_thrown))
    }

    /// Returns `attack`, which throws `item_name`, with the weapon's own stack. Its bonuses are already in `attack`.
    pub fn pair_thrown_attack(&mut self, attack: Attack, item_name: &'a ItemName) -> Attack {
        let ItemStacks { stacks, indexes, .. } = self.ensure_stacks(item_name, true);
        let ammunition = indexes.get(&(attack.weapon.clone(), None)).map(|index| stacks[*index].ammunition.clone());
        attack.with_ammunition(ammunition.unwrap_or_else(|| Ammunition::new_empty(item_name)))
    }

    /// Returns `attack` once for each kind of `item_name`, with that ammunition's bonuses. With none, it is returned
    /// once, with a count of 0.
    pub fn pair_missile_attack(&mut self, attack: Attack, item_name: &'a ItemName) -> Vec<Attack> {
        let view = self.view;
        let ItemStacks { stacks, weapon_count, .. } = self.ensure_stacks(item_name, false);
        if stacks.is_empty() {
            return vec![attack.with_ammunition(Ammunition::new_empty(item_name))];
        }
        *weapon_count += 1;
        let max_stack_count = if *weapon_count <= MAX_FULLY_PAIRED_COUNT { usize::MAX } else { MAX_FULLY_PAIRED_COUNT };
        let build_variant = |Stack { ammunition, first_row }: &Stack<'_>| {
            let mut attack = attack.clone();
            let to_hit_bonus = view.sum_ammunition_bonus(first_row, &[Stat::ToHit, Stat::Missile]);
            let damage_bonus = view.sum_ammunition_bonus(first_row, &[Stat::Damage, Stat::WeaponDamage]);
            attack.to_hit.add_term(&ammunition.name, to_hit_bonus);
            attack.damage_bonus.add_term(&ammunition.name, damage_bonus);
            attack.with_ammunition(ammunition.clone())
        };
        stacks.iter().take(max_stack_count).map(build_variant).collect()
    }
}

impl Ammunition {
    fn new_empty(item_name: &ItemName) -> Self {
        Self { item_id: None, name: item_name.to_string(), count: 0, is_special: false }
    }
}

impl Attack {
    fn with_ammunition(mut self, ammunition: Ammunition) -> Self {
        self.ammunition = Some(ammunition);
        self
    }
}

impl CharacterView<'_> {
    fn collect_stacks(&self, item_name: &ItemName, is_thrown: bool) -> ItemStacks<'_> {
        let mut item_stacks = ItemStacks::default();
        let ItemStacks { stacks, indexes, .. } = &mut item_stacks;
        for gear in self.character.gear.iter().filter(|gear| gear.is_on_person()) {
            if gear.lookup_item(self.rules).is_none_or(|(name, _)| name != item_name) {
                continue;
            }
            let is_special = gear.magic_bonus != 0 || gear.base_item.is_some() || !gear.modifiers.is_empty();
            let name = if is_special || is_thrown { gear.display_name() } else { item_name.to_string() };
            let modifier_hash =
                (!is_thrown && !gear.modifiers.is_empty()).then(|| RecordId::from_content(&gear.modifiers));
            let index = *indexes.entry((name.clone(), modifier_hash)).or_insert(stacks.len());
            if let Some(stack) = stacks.get_mut(index) {
                stack.ammunition.count = stack.ammunition.count.saturating_add(gear.count);
            } else {
                let ammunition = Ammunition { item_id: Some(gear.id), name, count: gear.count, is_special };
                stacks.push(Stack { ammunition, first_row: gear });
            }
        }
        item_stacks
    }

    /// Returns the magic bonus of `row` plus its own modifiers to `targets`.
    fn sum_ammunition_bonus(&self, row: &Gear, targets: &[Stat]) -> i64 {
        let rules = row.modifiers.iter().filter(|rule| rule.target_stats.iter().any(|stat| targets.contains(stat)));
        let amounts = rules.map(|rule| rule.amount.evaluate(self.state.level, &self.state.scores));
        i64::from(row.magic_bonus) + amounts.sum::<i64>()
    }
}
