//! The number after an item's name, as in `Arrows (20)`, `Rope (50)` or `Wand of fire (23)`.

use crate::base::text;
use crate::character::Gear;
use crate::exchange::tables::cells;
use crate::rules::Rules;

/// The maximum count of a non-consumable item. A larger trailing number is more likely a price or capacity.
const MAX_DURABLE_COUNT: u32 = 10;
const CHARGED_ITEM_WORDS: [&str; 3] = ["wand", "staff", "rod"];

/// A number that is not marked as a count with `×`.
#[derive(Clone, Copy)]
pub(super) struct TrailingNumber {
    value: u32,
    is_in_feet: bool,
}

/// The interpretation of a [`TrailingNumber`] for its item.
pub(super) enum Quantity {
    Count(u32),
    Charges(u32),
    /// The number has a unit, so it is part of the item's name.
    Description,
    Ambiguous(u32),
}

pub(super) fn parse_count(word: &str) -> Option<u32> {
    u32::try_from(text::parse_grouped_integer(word).ok().filter(|_| !word.starts_with(['+', '-', '−']))?).ok()
}

/// Splits `Rope (50)`, `Rope (50 ft)` or `Dagger, 2` into the name and the number.
pub(super) fn split_trailing_number(text: &str) -> Option<(&str, TrailingNumber)> {
    let (name, suffix) = match cells::split_brackets(text) {
        (name, Some(suffix)) => (name, suffix),
        _ => text.rsplit_once(", ")?,
    };
    let feet = ["ft", "ft.", "feet", "'", "’"].iter().find_map(|unit| suffix.strip_suffix(unit));
    let value = parse_count(feet.unwrap_or(suffix).trim())?;
    (!name.is_empty()).then_some((name, TrailingNumber { value, is_in_feet: feet.is_some() }))
}

/// Returns 50 for the catalogue name `Rope, hemp (per 50ft)`.
fn parse_unit_length(item_name: &str) -> Option<u32> {
    let feet = cells::split_brackets(item_name).1?.strip_prefix("per ")?.strip_suffix("ft")?;
    parse_count(feet).filter(|feet| *feet > 0)
}

impl TrailingNumber {
    /// Classifies this number using the catalogue entry for `name`.
    pub fn interpret(self, name: &str, rules: &Rules) -> Quantity {
        let Self { value, is_in_feet } = self;
        let gear = Gear::from_input(rules, name, None);
        let (entry, magic_item) = (gear.lookup_item(rules), gear.lookup_magic_item(rules).map(|(_, item)| item));
        if let Some(unit_length) = entry.and_then(|(item_name, _)| parse_unit_length(item_name)) {
            return if is_in_feet || value.is_multiple_of(unit_length) {
                Quantity::Count(value.div_ceil(unit_length))
            } else {
                Quantity::Ambiguous(value)
            };
        }
        let has_charges =
            || name.split_whitespace().any(|word| CHARGED_ITEM_WORDS.contains(&text::normalise_name(word).as_str()));
        match entry {
            _ if is_in_feet => Quantity::Description,
            _ if magic_item.is_some_and(|item| item.is_consumable()) => Quantity::Count(value),
            _ if magic_item.is_some_and(|item| item.charges.is_some()) => Quantity::Charges(value),
            Some((_, item)) if item.is_consumable || item.pack_quantity() > 1 => Quantity::Count(value),
            // After armour, the number is usually its armour class.
            Some((_, item)) if !item.is_wearable() && value <= MAX_DURABLE_COUNT => Quantity::Count(value),
            None if has_charges() => Quantity::Charges(value),
            _ if value == 1 => Quantity::Count(1),
            _ => Quantity::Ambiguous(value),
        }
    }
}
