//! A new character's starting money, equipment, spells and physical traits.

use serde::{Deserialize, Serialize};

use crate::base::{Gold, Level, Money, Result, limits, text};
use crate::character::{Character, CharacterView, KnownSpell, Loadout};
use crate::dice::{Dice, Roll, SeededRng};
use crate::rules::{Rules, StartingMoney};

/// The money, gear and spells chosen after class, race and scores are set.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct StartingEquipment {
    /// Starting money before any purchase.
    pub gold: Gold,
    #[serde(rename = "outfit")]
    pub loadout: Loadout,
    pub spells: Vec<KnownSpell>,
}

impl CharacterView<'_> {
    /// Returns the starting money roll.
    pub fn starting_money(&self) -> StartingMoney {
        self.class_rules.adventuring.starting_money()
    }

    /// Returns `true` for a level 1 player character, who pays for the kit from starting money. Other characters get it
    /// free.
    pub fn must_pay_for_kit(&self) -> bool {
        !self.state.is_npc && self.state.starting_level == Level::FIRST
    }

    /// Returns the kit budget: `gold`, or for a free kit, the mean starting money per starting level.
    pub fn compute_kit_budget(&self, gold: Gold) -> Money {
        let level_count = self.state.starting_level.get().max(1);
        if self.must_pay_for_kit() { gold } else { self.starting_money().mean_gold().times(level_count) }.into()
    }

    /// Returns the starting gold for `money_roll`. A levelled NPC's scales with the level squared, rounded up. A player
    /// character above level 1 gets that or the plain roll, whichever is more.
    pub fn compute_starting_gold(&self, money_roll: Roll) -> Gold {
        let rolled_gold = self.starting_money().compute_gold(money_roll);
        if self.must_pay_for_kit() || !self.is_levelled() {
            return rolled_gold;
        }
        let (level, divisor) = (self.state.starting_level.get(), i64::from(self.rules.generation.purse_divisor.max(1)));
        let scaled_gold =
            Gold::new(((rolled_gold.get() * level * level + divisor - 1) / divisor).min(limits::MAX_AMOUNT));
        if self.state.is_npc { scaled_gold } else { scaled_gold.max(rolled_gold) }
    }

    /// Returns the new character with `equipment` applied, or unchanged if the adventuring rules are disabled.
    pub fn apply_starting_equipment(&self, equipment: &StartingEquipment) -> Result<Character> {
        let mut character = self.character.clone();
        if !self.toggles.adventuring {
            return Ok(character);
        }
        if equipment.gold > Gold::ZERO {
            character.journal.append_entry(self.build_coins_entry(equipment.gold.into(), "Starting money")?);
        }
        character.known_spells.clone_from(&equipment.spells);
        let mut loadout = equipment.loadout.clone();
        if !self.must_pay_for_kit() || loadout.net_cost == Money::ZERO {
            // A free kit is the opening inventory, and needs no entry.
            character.journal.assign_item_ids(&mut loadout.gear, None);
            character.gear.clone_from(&loadout.gear);
            loadout.net_cost = Money::ZERO;
        }
        self.with_character(&character).apply_loadout(&loadout)
    }
}

impl Character {
    /// Rolls age, height and weight for the character's race and class.
    pub fn roll_physical_traits(&mut self, rules: &Rules, rng: &mut SeededRng) {
        let Some((_, race)) = rules.lookup_race_or_default(&self.race) else { return };
        let mut roll = |dice: Dice| u16::try_from(rng.roll_dice(dice).value()).ok().filter(|amount| *amount > 0);
        self.age = roll(race.get_age_dice(&self.state().classes));
        self.height_inches = roll(race.height_inches);
        self.weight_pounds = roll(race.weight_pounds);
    }

    /// Formats the known physical traits: `52 years · 4 ft 7 in · 175 lb`.
    pub fn format_physical_traits(&self) -> String {
        let age = self.age.map(|years| text::format_plural(years, "year"));
        let height = self.height_inches.map(|inches| format!("{} ft {} in", inches / 12, inches % 12));
        let weight = self.weight_pounds.map(|pounds| format!("{pounds} lb"));
        text::join_with_dots([age, height, weight].into_iter().flatten())
    }
}
