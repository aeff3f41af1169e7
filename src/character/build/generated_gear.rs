//! The gear of a generated character: a kit adapted to the level and role, a spell book, magic items and stock.

use super::trade::RolledTrade;
use crate::base::{ItemName, KitName, Money};
use crate::character::{CharacterView, Gear, GearLocation, Loadout};
use crate::dice::SeededRng;
use crate::rules::{ExtraItem, Kit, KitSlot, Tier};

/// The inputs that determine a generated character's gear.
#[derive(Clone, Copy)]
pub(super) struct GearRequest<'a> {
    /// If `None`, the trade's kit or a kit of the class is used.
    pub kit: Option<&'a KitName>,
    pub trade: Option<&'a RolledTrade>,
    pub tier: Tier,
    /// Whether each weapon of the kit may be replaced by a similar one.
    pub should_vary_weapons: bool,
    /// Whether to roll for magic items.
    pub has_magic: bool,
}

impl CharacterView<'_> {
    /// Rolls free gear for `request`, with its proficiencies.
    pub(super) fn roll_gear(&self, request: GearRequest<'_>, rng: &mut SeededRng) -> Loadout {
        let mut kit = self.choose_kit(request, rng);
        if request.should_vary_weapons {
            self.vary_weapons(&mut kit, rng);
        }
        self.require_spell_book(&mut kit);
        let mut extra_slots = Vec::new();
        let replaced_names: Vec<&ItemName> =
            self.iter_extra_items().filter_map(|extra| extra.replaces.as_ref()).collect();
        let is_replaced = |extra: &ExtraItem| extra.alternatives.iter().all(|name| replaced_names.contains(&name));
        for extra in self.iter_extra_items().filter(|extra| !extra.is_stored && !is_replaced(extra)) {
            merge_extra_item(extra, &mut kit, &mut extra_slots);
        }
        let pocket_item = rng.choose(&self.rules.generation.pocket_items).filter(|_| self.state.is_npc);
        extra_slots.extend(pocket_item.map(|name| KitSlot { alternatives: vec![name.clone()], count: None }));

        let budget = self.compute_kit_budget(self.starting_money().mean_gold());
        let mut loadout = Loadout { net_cost: Money::ZERO, ..self.resolve_kit_slots(&kit, &extra_slots, budget) };
        if request.tier == Tier::Follower {
            loadout.specialisation = None;
        }
        self.fill_spell_book(&mut loadout);
        if request.has_magic {
            self.roll_magic_items(&mut loadout, rng);
        }
        loadout.gear.extend(self.list_stored_gear(request));
        loadout
    }

    fn choose_kit(&self, request: GearRequest<'_>, rng: &mut SeededRng) -> Kit {
        let kits = &self.rules.kits;
        let trade_kit = request.trade.and_then(|rolled_trade| rolled_trade.trade.kit.as_ref());
        if let Some(kit) = request.kit.into_iter().chain(trade_kit).find_map(|name| kits.get(name)) {
            return kit.clone();
        }
        let profile = self.rules.generation.iter_profiles(&self.state.classes).next();
        let mut candidates: Vec<&Kit> =
            profile.iter().flat_map(|profile| &profile.kits).filter_map(|name| kits.get(name)).collect();
        if candidates.is_empty() {
            candidates.extend(self.kits().iter().filter_map(|name| kits.get(name)));
        }
        let selected_kit = if request.tier == Tier::Leader { candidates.first() } else { rng.choose(&candidates) };
        let mut kit = selected_kit.map(|kit| (*kit).clone()).unwrap_or_default();
        // An NPC carries torches and rations only if a travelling kit is requested by name.
        kit.has_travel_gear &= !self.state.is_npc;
        kit
    }

    /// Makes a random similar weapon the first alternative of each required slot.
    fn vary_weapons(&self, kit: &mut Kit, rng: &mut SeededRng) {
        for slot in &mut kit.required_slots {
            let mut sets = self.rules.generation.similar_weapons.iter();
            let set = slot.alternatives.first().and_then(|name| sets.find(|set| set.contains(name)));
            if let Some(name) = set.and_then(|set| rng.choose(set)) {
                slot.alternatives.insert(0, name.clone());
            }
        }
    }

    /// Iterates over the extra items of an NPC's classes and level.
    fn iter_extra_items(&self) -> impl Iterator<Item = &ExtraItem> {
        let extras = self.rules.generation.iter_profiles(&self.state.classes).flat_map(|profile| &profile.extras);
        extras.filter(|extra| self.state.is_npc && extra.min_level <= self.state.level)
    }

    /// Gives `kit` a required spell book if the character casts from one, and otherwise none.
    fn require_spell_book(&self, kit: &mut Kit) {
        let book = &self.rules.generation.spell_book;
        for slots in [&mut kit.required_slots, &mut kit.optional_slots] {
            slots.retain(|slot| !slot.alternatives.contains(&book.item));
        }
        if self.build_spell_groups().iter().any(|group| book.lists.contains(group.list)) {
            kit.required_slots.insert(0, KitSlot { alternatives: vec![book.item.clone()], count: None });
        }
    }

    /// Renames a blank spell book in `loadout` to a filled one, unless the character buys it at level 1.
    pub fn fill_spell_book(&self, loadout: &mut Loadout) {
        let book = &self.rules.generation.spell_book;
        for gear in loadout.gear.iter_mut().filter(|gear| gear.name == *book.item && !self.must_pay_for_kit()) {
            gear.name.clone_from(&book.name);
            gear.base_item = Some(book.item.clone());
        }
    }

    /// Returns the stored extra items and the trade's stock. A follower has neither.
    fn list_stored_gear(&self, request: GearRequest<'_>) -> Vec<Gear> {
        if request.tier == Tier::Follower {
            return Vec::new();
        }
        let build_gear = |extra: &ExtraItem| {
            let (name, item) = extra.alternatives.iter().find_map(|name| self.rules.items.get_key_value(name))?;
            Some(Gear::from_item(name, item, extra.count.map_or(item.pack_quantity(), u32::from)))
        };
        let extras = self.iter_extra_items().filter(|extra| extra.is_stored).filter_map(build_gear);
        let stock = request.trade.into_iter().flat_map(|rolled_trade| rolled_trade.list_stock(self.rules));
        extras.chain(stock).map(|gear| Gear { location: GearLocation::Stored, ..gear }).collect()
    }
}

/// Upgrades the slot that holds the item that `extra` replaces, or appends `extra` to `extra_slots`.
fn merge_extra_item(extra: &ExtraItem, kit: &mut Kit, extra_slots: &mut Vec<KitSlot>) {
    let mut slots = kit.required_slots.iter_mut().chain(&mut kit.optional_slots).chain(extra_slots.iter_mut());
    match extra.replaces.as_ref().and_then(|name| slots.find(|slot| slot.alternatives.contains(name))) {
        Some(slot) => slot.alternatives = [&extra.alternatives[..], &slot.alternatives].concat(),
        None => extra_slots.push(KitSlot { alternatives: extra.alternatives.clone(), count: extra.count }),
    }
}
