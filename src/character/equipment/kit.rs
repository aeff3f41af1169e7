//! Resolves a starting kit for one character's budget, class and Strength.

use super::loadout::Loadout;
use super::{Gear, ProficiencyLevel};
use crate::base::{ItemName, KitName, Money};
use crate::character::CharacterView;
use crate::character::stats::movement::sum_weights;
use crate::rules::{Ability, AttackKind, Fraction, Item, Kit, KitSlot};

/// The item selected for one kit slot.
#[derive(Clone, Copy)]
struct Selection<'a> {
    name: &'a ItemName,
    item: &'a Item,
    count: u32,
    price: Money,
}

/// The state of a kit being resolved: an optional selection for each slot processed so far.
struct KitBuilder<'a> {
    view: &'a CharacterView<'a>,
    budget: Money,
    unencumbered_move: i64,
    /// The minimum movement, in feet, that the kit must leave.
    min_move: i64,
    selections: Vec<Option<Selection<'a>>>,
}

impl<'a> KitBuilder<'a> {
    /// Returns the alternatives of `slot` that are for sale and allowed for the class, best first.
    fn get_candidates(&self, slot: &'a KitSlot) -> Vec<Selection<'a>> {
        let build_candidate = |name: &'a ItemName| {
            let item = self.view.rules.items.get(name)?;
            let item_count = slot.count.map_or(item.pack_quantity(), u32::from);
            let is_improvised = item.as_weapon().is_some_and(|weapon| weapon.is_improvised);
            let is_allowed = is_improvised || self.view.class_rules.adventuring.can_use(name, item);
            Some(Selection {
                name,
                item,
                count: item_count,
                price: item.compute_price(item_count).filter(|_| is_allowed)?,
            })
        };
        slot.alternatives.iter().filter_map(build_candidate).collect()
    }

    /// Returns the movement in feet with the current selections.
    fn compute_move(&self) -> i64 {
        let selections = || self.selections.iter().flatten();
        let move_cap = selections()
            .filter_map(|selection| selection.item.as_armour())
            .map(|armour| i64::from(armour.move_cap_feet))
            .min();
        let load = self.view.build_load(sum_weights(
            selections().map(|selection| selection.item.unit_weight() * f64::from(selection.count)),
        ));
        self.view.get_move_multiplier(load).mul_floor(self.unencumbered_move.min(move_cap.unwrap_or(i64::MAX)))
    }

    /// Returns `true` if the selections are within the budget, movement and weapon slot limits, and can be used
    /// together.
    fn is_valid(&self) -> bool {
        let view = self.view;
        let selections = || self.selections.iter().flatten();

        let weapons =
            || selections().filter_map(|selection| selection.item.as_weapon()).filter(|weapon| !weapon.is_improvised);
        let strength = view.state.scores[Ability::Strength];
        let has_shield_conflict = selections().any(|selection| selection.item.as_shield().is_some())
            && weapons()
                .any(|weapon| weapon.attack_kinds.contains(&AttackKind::Melee) && weapon.needs_two_hands(strength));
        selections().map(|selection| selection.price).sum::<Money>() <= self.budget
            && self.compute_move() >= self.min_move
            && view.weapon_slot_count().is_none_or(|slot_count| weapons().count() <= slot_count.max(1))
            && !has_shield_conflict
    }

    /// Sets the slot at `index` to the first valid one of `candidates`. Leaves it unchanged if none is valid.
    fn try_select(&mut self, index: usize, candidates: impl IntoIterator<Item = Selection<'a>>) {
        let previous_selection = self.selections[index];
        for candidate_selection in candidates {
            self.selections[index] = Some(candidate_selection);
            if self.is_valid() {
                return;
            }
        }
        self.selections[index] = previous_selection;
    }

    /// Selects the cheapest candidate for each of `slots`, then upgrades each in order.
    fn fill_slots(&mut self, slots: impl Iterator<Item = &'a KitSlot>) {
        let start_index = self.selections.len();
        let candidates: Vec<Vec<Selection<'a>>> = slots.map(|slot| self.get_candidates(slot)).collect();
        self.selections.resize(start_index + candidates.len(), None);
        for (index, candidates) in (start_index..).zip(&candidates) {
            self.try_select(index, candidates.iter().rev().copied());
        }
        for (index, candidates) in (start_index..).zip(&candidates).filter(|(_, candidates)| candidates.len() > 1) {
            self.try_select(index, candidates.iter().copied());
        }
    }

    /// Removes missile weapons without ammunition, and ammunition without a weapon.
    fn remove_unusable_items(&mut self) {
        let selections: Vec<Selection<'a>> = self.selections.iter().flatten().copied().collect();
        let get_ammunition = |item: &'a Item| item.as_weapon()?.ammunition.as_ref();
        let items = &self.view.rules.items;
        for slot in &mut self.selections {
            slot.take_if(|selection| match get_ammunition(selection.item) {
                Some(ammunition) => !selections.iter().any(|other_selection| other_selection.name == ammunition),
                None if selection.item.pack_size.is_none() => false,
                None => {
                    items.values().any(|item| get_ammunition(item) == Some(selection.name))
                        && !selections
                            .iter()
                            .any(|other_selection| get_ammunition(other_selection.item) == Some(selection.name))
                }
            });
        }
    }
}

impl CharacterView<'_> {
    /// Returns the starting kits of the character's classes. The first is the default.
    pub fn kits(&self) -> &[KitName] {
        &self.class_rules.adventuring.kits
    }

    /// Builds a loadout from `kit` within `budget`, using only allowed items and at most one encumbrance tier. Its
    /// weapons fill the proficiency slots, and the first is specialised if the class allows.
    pub fn resolve_kit(&self, kit: &KitName, budget: Money) -> Loadout {
        self.rules.kits.get(kit).map(|kit| self.resolve_kit_slots(kit, &[], budget)).unwrap_or_default()
    }

    /// Like [`Self::resolve_kit`], then adds those `extra_slots` that the kit lacks, regardless of `budget`.
    pub(in crate::character) fn resolve_kit_slots(&self, kit: &Kit, extra_slots: &[KitSlot], budget: Money) -> Loadout {
        let (rules, mut loadout) = (self.rules, Loadout::default());
        let unencumbered_move = self.compute_base_move().value;
        let first_tier_multiplier =
            rules.adventuring.load.steps.first().map_or(Fraction::ONE, |step| step.move_multiplier);
        let mut builder = KitBuilder {
            view: self,
            budget,
            unencumbered_move,
            min_move: first_tier_multiplier.mul_floor(unencumbered_move),
            selections: Vec::new(),
        };
        let [basics, supplies] = [&rules.adventuring.travel_basics, &rules.adventuring.travel_supplies]
            .map(|slots| if kit.has_travel_gear { slots.as_slice() } else { &[] });
        builder.fill_slots(kit.required_slots.iter().chain(basics));
        builder.remove_unusable_items();
        // Optional items must not reduce movement any further.
        builder.min_move = builder.compute_move();
        builder.fill_slots(kit.optional_slots.iter().chain(supplies));
        builder.budget = Money::new(i64::MAX);
        let selected_names: Vec<&ItemName> =
            builder.selections.iter().flatten().map(|selection| selection.name).collect();
        builder.fill_slots(
            extra_slots.iter().filter(|slot| !slot.alternatives.iter().any(|name| selected_names.contains(&name))),
        );

        for selection in builder.selections.iter().flatten() {
            loadout.add_gear(rules, Gear::from_item(selection.name, selection.item, selection.count));
            loadout.net_cost += selection.price;
        }
        self.fill_weapon_slots(&mut loadout);
        let main_weapon = loadout.proficiencies.first().and_then(|name| rules.lookup_item(name));
        if let Some((name, _)) = main_weapon.filter(|_| self.class_rules.can_specialise()) {
            loadout.set_proficiency(rules, name, ProficiencyLevel::Specialised);
        }
        loadout
    }
}
