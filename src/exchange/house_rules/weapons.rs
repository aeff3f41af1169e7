//! Parses the weapon columns of an item table.

use super::records::parse_required;
use super::{Column, Row};
use crate::base::{Result, number_parser, text};
use crate::dice::Dice;
use crate::exchange::tables::cells;
use crate::rules::{AttackKind, Fraction, Rulebook, Weapon};

/// Converts a damage range to dice: `1-6` is d6, `2-8` is 2d4 and `2-7` is d6+1.
fn convert_damage_range(text: &str) -> Option<Dice> {
    const DIE_SIZES_BY_PREFERENCE: [&[u32]; 3] = [&[4, 6, 8, 10, 12, 20], &[3], &[2]];
    let (min, max) = text.split_once(['-', '–'])?;
    let [min, max] = [min.trim().parse::<u8>().ok()?, max.trim().parse().ok()?].map(u32::from);
    let spread = max.checked_sub(min)?;
    // Prefer dice with no modifier, then the lowest die count.
    let die_count = DIE_SIZES_BY_PREFERENCE.iter().find_map(|sizes| {
        [min].into_iter().chain(1..min).find(|die_count| sizes.iter().any(|sides| die_count * (sides - 1) == spread))
    })?;
    format!("{die_count}d{}+{}", spread.checked_div(die_count)? + 1, min - die_count).parse().ok()
}

fn parse_damage(text: &str) -> Result<Dice> {
    convert_damage_range(text).map_or_else(|| text.trim().parse(), Ok)
}

/// Parses shots per round as a fraction, or as a decimal such as `0.5` or `0.33`.
fn parse_rate(text: &str) -> Result<Fraction> {
    const MAX_ROUNDS: u8 = 10;
    const TOLERANCE: f64 = 0.011;
    text.parse().or_else(|error| {
        let rate = number_parser::parse_decimal(text)?;
        let fraction = (1..=MAX_ROUNDS).map(f64::from).find_map(|rounds| {
            let shots = (rate * rounds).round();
            ((shots / rounds - rate).abs() < TOLERANCE).then(|| format!("{shots}/{rounds}"))
        });
        fraction.ok_or(error)?.parse()
    })
}

fn parse_attack_kinds(text: &str) -> Result<Vec<AttackKind>> {
    let parse_kind = |word: &str| match text::normalise_name(word).as_str() {
        "melee" => Ok(AttackKind::Melee),
        "thrown" => Ok(AttackKind::Thrown),
        "missile" | "ranged" => Ok(AttackKind::Missile),
        _ => Err(parse_error!("“{}” is not melee, thrown or missile.", text::truncate_for_message(word))),
    };
    text.split([',', ';', '/', '&']).map(parse_kind).collect()
}

pub(super) fn parse_weapon(row: &Row<'_>, existing_weapon: Option<&Weapon>, rulebook: &Rulebook) -> Option<Weapon> {
    // Many rulebooks print both damage dice in one cell.
    let parse_damage_pair = |text: &str| -> Result<(Dice, Option<Dice>)> {
        let (small_text, large_damage) = cells::split_pair(text).unzip();
        Ok((parse_damage(small_text.unwrap_or(text))?, large_damage.map(parse_damage).transpose()?))
    };
    let (damage, large_damage) = parse_required(
        row,
        Column::Damage,
        existing_weapon.map(|value| (value.damage, Some(value.damage_large))),
        parse_damage_pair,
    )?;
    let mut weapon = Weapon { damage, ..existing_weapon.cloned().unwrap_or_else(|| Weapon::new_unarmed(damage)) };
    weapon.damage_large =
        row.parse_value(&Column::DamageLarge, parse_damage).or(large_damage).unwrap_or(weapon.damage_large);
    let parse_range_increment =
        |text: &str| row.parse_integer_text(text.split('/').next().unwrap_or(text), 0..=u16::MAX.into());
    weapon.range_feet = row
        .parse_value(&Column::Range, parse_range_increment)
        .filter(|value| *value > 0)
        .map(|value| value as u16)
        .or(weapon.range_feet);
    weapon.rate_of_fire = row
        .parse_value(&Column::Shots, |text| parse_rate(&row.normalise_decimals(text)))
        .filter(|rate| *rate != Fraction::ZERO)
        .or(weapon.rate_of_fire);
    let is_hand_count = row
        .table
        .columns
        .iter()
        .any(|value| value.kind == Some(Column::Hands) && text::normalise_name(&value.header) == "hands");
    let parse_two_handed = |text: &str| {
        if is_hand_count { Ok(row.parse_integer_text(text, 1..=2)? == 2) } else { cells::parse_bool(text) }
    };
    weapon.is_two_handed = row.parse_value(&Column::Hands, parse_two_handed).unwrap_or(weapon.is_two_handed);
    let find_ammunition = |text: &str| text::find_by_name("item", text, rulebook.items.keys()).cloned();
    weapon.ammunition = row.parse_value(&Column::Ammunition, find_ammunition).or(weapon.ammunition);
    match row.parse_value(&Column::Uses, parse_attack_kinds) {
        Some(uses) => weapon.attack_kinds = uses,
        None if existing_weapon.is_some() => {}
        None if weapon.ammunition.is_some() => weapon.attack_kinds = vec![AttackKind::Missile],
        None if weapon.range_feet.is_some() => weapon.attack_kinds = vec![AttackKind::Melee, AttackKind::Thrown],
        None => {}
    }
    Some(weapon)
}
