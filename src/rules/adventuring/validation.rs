//! Validates the adventuring rules. Each error states the key path and the cause.

use std::collections::BTreeMap;

use super::{ClassAdventuring, Feature, Item, KitSlot, ModifierAmount, ModifierRule, SpellLevel};
use crate::base::{FeatureName, ItemName, Result, limits};
use crate::rules::Rulebook;
use crate::rules::validation::{check_bounds, check_reference, check_text_length, check_unique_names};

/// Bounds the time taken to resolve a kit.
const MAX_LIST_LENGTH: i64 = 100;
/// Bounds the magic bonus and the number of rolled modifiers to what an inventory row can hold.
const MAX_MAGIC_LIST_LENGTH: i64 = 20;

pub(in crate::rules) fn validate_adventuring(rulebook: &Rulebook) -> Result<()> {
    let rules = &rulebook.adventuring;
    check_reference("adventuring.plain_race", "race", &rules.default_race, &rulebook.races)?;
    check_reference("adventuring.plain_kit", "kit", &rules.default_kit, &rulebook.kits)?;
    check_reference("adventuring.unarmed", "item", &rules.unarmed, &rulebook.items)?;
    check_bounds("adventuring.dead_at", rules.death_threshold, -limits::MAX_AMOUNT, 0)?;
    check_bounds("adventuring.non_levelled_dead_at", rules.non_levelled_death_threshold, -limits::MAX_AMOUNT, 0)?;
    check_bounds("adventuring.action_points.body_pounds", rules.action_points.body_pounds, 1, 65_535)?;
    ensure!(
        rules.load.steps.is_sorted_by(|a, b| a.max_excess_pounds < b.max_excess_pounds),
        user_error!("The pounds_over values must be strictly increasing.").at_key("adventuring.load.steps")
    );
    validate_kit_slots(rulebook, "adventuring.basics", &rules.travel_basics)?;
    validate_kit_slots(rulebook, "adventuring.supplies", &rules.travel_supplies)?;
    validate_class(rulebook, "adventuring.non_levelled", &rules.non_levelled)?;
    for (name, rules) in &rulebook.classes {
        validate_class(rulebook, &format!("classes.{name}.adventuring"), &rules.adventuring)?;
    }
    for (name, race) in &rulebook.races {
        validate_features(rulebook, &format!("races.{name}.traits"), &race.traits)?;
    }
    for (name, kit) in &rulebook.kits {
        validate_kit_slots(rulebook, &format!("kits.{name}.needs"), &kit.required_slots)?;
        validate_kit_slots(rulebook, &format!("kits.{name}.extras"), &kit.optional_slots)?;
    }
    for (name, item) in &rulebook.items {
        check_bounds(&format!("items.{name}.tenths_of_a_pound"), item.weight_tenths_lb, 0, Item::MAX_POUNDS * 10)?;
        check_text_length(&format!("items.{name}.about"), &item.description)?;
        validate_modifiers(rulebook, &format!("items.{name}.modifiers"), &item.modifiers)?;
        if let Some(weapon) = item.as_weapon() {
            let path = format!("items.{name}.kind.weapon");
            ensure!(
                !weapon.attack_kinds.is_empty(),
                user_error!("A weapon requires at least one use.").at_key(format!("{path}.uses"))
            );
            validate_item_names(rulebook, &path, &weapon.ammunition)?;
        }
    }
    validate_magic_items(rulebook)?;
    for (name, list) in &rulebook.spell_lists {
        let path = format!("spell_lists.{name}.levels");
        check_bounds(&format!("{path} (count)"), list.levels.len() as i64, 0, SpellLevel::MAX.into())?;
        check_unique_names(&path, list.iter_spells().map(|(_, spell)| spell))?;
    }
    validate_effects(rulebook)?;
    rulebook.spells.validate()
}

/// A magic item can name a class or an item that house rules have removed, so its references are not checked.
fn validate_magic_items(rulebook: &Rulebook) -> Result<()> {
    for (name, magic_item) in &rulebook.magic_items {
        let path = format!("magic_items.{name}");
        check_text_length(&format!("{path}.about"), &magic_item.description)?;
        for (key, length) in [
            ("modifiers", magic_item.modifiers.len()),
            ("per_plus", magic_item.bonus_modifiers.len()),
            ("rolled", magic_item.rolled_modifiers.len()),
            ("plus_odds", magic_item.bonus_weights.len()),
        ] {
            check_bounds(&format!("{path}.{key} (count)"), length as i64, 0, MAX_MAGIC_LIST_LENGTH)?;
        }
        for gold in &magic_item.gold_values {
            check_bounds(&format!("{path}.gp"), *gold, 0, limits::MAX_AMOUNT)?;
        }
        magic_item.modifiers.iter().try_for_each(|modifier| validate_amount(&path, &modifier.amount))?;
    }
    Ok(())
}

fn validate_effects(rulebook: &Rulebook) -> Result<()> {
    check_unique_names("adventuring.effects", rulebook.adventuring.effects.keys())?;
    for (name, effect) in &rulebook.adventuring.effects {
        let path = format!("adventuring.effects.{name}");
        check_text_length(&format!("{path}.note"), &effect.note)?;
        // Weapon names are not checked, so that house rules can remove a weapon that a built-in effect names.
        check_bounds(&format!("{path}.modifiers (count)"), effect.modifiers.len() as i64, 0, MAX_LIST_LENGTH)?;
        for modifier in &effect.modifiers {
            validate_amount(&format!("{path}.modifiers"), &modifier.amount)?;
        }
        if let Some(formula) = &effect.base_armour_class {
            formula.validate().map_err(|error| error.at_key(format!("{path}.base_armour_class")))?;
        }
    }
    Ok(())
}

fn validate_item_names<'a>(
    rulebook: &Rulebook,
    path: &str,
    names: impl IntoIterator<Item = &'a ItemName>,
) -> Result<()> {
    names.into_iter().try_for_each(|name| check_reference(path, "item", name, &rulebook.items))
}

fn validate_kit_slots(rulebook: &Rulebook, path: &str, slots: &[KitSlot]) -> Result<()> {
    check_bounds(&format!("{path} (count)"), slots.len() as i64, 0, MAX_LIST_LENGTH)?;
    for slot in slots {
        check_bounds(&format!("{path} (any_of count)"), slot.alternatives.len() as i64, 0, MAX_LIST_LENGTH)?;
        validate_item_names(rulebook, path, &slot.alternatives)?;
    }
    Ok(())
}

fn validate_class(rulebook: &Rulebook, path: &str, class: &ClassAdventuring) -> Result<()> {
    check_text_length(&format!("{path}.in_play"), &class.role_summary)?;
    let max_gold = class.money.compute_gold(class.money.dice.max_roll());
    check_bounds(&format!("{path}.money (maximum roll)"), max_gold, 0, limits::MAX_AMOUNT)?;
    for kit in &class.kits {
        check_reference(&format!("{path}.kits"), "kit", kit, &rulebook.kits)?;
    }
    validate_item_names(rulebook, &format!("{path}.only_weapons"), class.allowed_weapons.iter().flatten())?;
    validate_item_names(rulebook, &format!("{path}.only_armour"), class.allowed_armour.iter().flatten())?;
    for list in class.spells_known.keys() {
        check_reference(&format!("{path}.spells_known"), "spell list", list, &rulebook.spell_lists)?;
    }
    if let Some(formula) = &class.caster_level {
        formula.validate().map_err(|error| error.at_key(format!("{path}.caster_level")))?;
    }
    validate_features(rulebook, &format!("{path}.powers"), &class.powers)
}

fn validate_features(rulebook: &Rulebook, path: &str, features: &BTreeMap<FeatureName, Feature>) -> Result<()> {
    check_unique_names(path, features.keys())?;
    for (name, feature) in features {
        for description in feature
            .level_descriptions
            .iter()
            .map(|level_description| &level_description.description)
            .chain([&feature.description])
        {
            check_text_length(&format!("{path}.{name}.does"), description)?;
        }
        if let Some(number) = &feature.placeholder_value {
            validate_amount(&format!("{path}.{name}.number"), number)?;
        }
        validate_modifiers(rulebook, &format!("{path}.{name}.modifiers"), &feature.modifiers)?;
    }
    Ok(())
}

fn validate_modifiers(rulebook: &Rulebook, path: &str, modifiers: &[ModifierRule]) -> Result<()> {
    check_bounds(&format!("{path} (count)"), modifiers.len() as i64, 0, MAX_LIST_LENGTH)?;
    for modifier in modifiers {
        validate_amount(path, &modifier.amount)?;
        validate_item_names(rulebook, path, &modifier.weapons)?;
    }
    Ok(())
}

fn validate_amount(path: &str, amount: &ModifierAmount) -> Result<()> {
    ensure!(
        !matches!(amount, ModifierAmount::ByLevel { divisor: 0, .. }),
        user_error!("divided_by must not be 0.").at_key(path)
    );
    Ok(())
}
