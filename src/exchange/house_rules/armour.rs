//! The armour class column of a gear table, which holds either armour classes or adjustments to the unarmoured one.

use super::{Column, Row};
use crate::base::text;
use crate::rules::{Armour, Item, ItemKind, Rules, Shield};

/// The maximum armour class bonus for which an unknown item is classified as a shield.
const MAX_SHIELD_BONUS: i16 = 2;

/// The armour class value of one row.
#[derive(Clone, Copy)]
struct ArmourValue {
    number: i16,
    /// Whether the value has a plus sign, or is in the [`Column::ArmourBonus`] column.
    is_bonus: bool,
}

fn parse_armour_value(row: &Row<'_>) -> Option<ArmourValue> {
    [Column::ArmourClass, Column::ArmourBonus].into_iter().find_map(|column| {
        let number = row.parse_integer(&column, -10..=10)? as i16;
        Some(ArmourValue { number, is_bonus: column == Column::ArmourBonus || row.text(&column).starts_with('+') })
    })
}

fn is_shield(name: &str, existing_item: Option<&Item>) -> bool {
    match existing_item.map(|item| &item.kind) {
        None | Some(ItemKind::Goods) => {
            ["shield", "buckler"].iter().any(|word| text::normalise_name(name).contains(word))
        }
        Some(kind) => matches!(kind, ItemKind::Shield(_)),
    }
}

/// How a table writes armour class, inferred from all of its rows.
#[derive(Clone, Copy)]
pub(super) struct ArmourNotation {
    /// Whether suits are listed as modifiers to the unarmoured value: −2 is AC 8.
    pub is_relative: bool,
    /// 0 marks an item that is not armour.
    is_zero_blank: bool,
}

impl ArmourNotation {
    pub fn infer<'a>(rows: impl Iterator<Item = Row<'a>>, rules: &Rules) -> Self {
        let (mut has_relative_suit, mut has_absolute_suit, mut has_zero_goods) = (false, false, false);
        for row in rows {
            let name = row.text(&Column::Name);
            let existing_item = rules.lookup_item(name).map(|(_, item)| item);
            let Some(value) = parse_armour_value(&row).filter(|_| !is_shield(name, existing_item)) else { continue };
            match (value.number, existing_item.and_then(Item::as_armour)) {
                _ if value.is_bonus => {}
                (0, None) => has_zero_goods |= existing_item.is_some(),
                (0, Some(_)) => {}
                (1.., _) => has_absolute_suit = true,
                (number, Some(suit)) => has_relative_suit |= number != suit.armour_class,
                (number, None) => has_relative_suit |= number < -MAX_SHIELD_BONUS,
            }
        }
        let is_relative = has_relative_suit && !has_absolute_suit;
        Self { is_relative, is_zero_blank: is_relative || has_zero_goods }
    }

    /// Returns the armour or shield that `row` describes, or `None` if `row` has no armour class.
    pub fn parse_item_kind(self, row: &Row<'_>, existing_item: Option<&Item>, rules: &Rules) -> Option<ItemKind> {
        let ArmourValue { number, is_bonus } = parse_armour_value(row)?;
        let (unarmoured_ac, existing_suit) = (rules.adventuring.unarmoured_ac, existing_item.and_then(Item::as_armour));
        let is_shield = is_shield(row.text(&Column::Name), existing_item);
        if number == 0 && (is_bonus || is_shield || self.is_zero_blank) {
            return None;
        }
        let is_relative = is_bonus || self.is_relative;
        if is_shield || (!is_relative && existing_suit.is_none() && (-MAX_SHIELD_BONUS..0).contains(&number)) {
            // Some tables list the total armour class with only the shield equipped: 9.
            let is_absolute = !is_bonus && number > unarmoured_ac / 2;
            let armour_class = if is_absolute { number.saturating_sub(unarmoured_ac) } else { -number.abs() };
            return Some(ItemKind::Shield(Shield { armour_class }));
        }
        let fastest = || rules.items.values().filter_map(Item::as_armour).map(|suit| suit.move_cap_feet).max();
        let move_cap = row.parse_integer(&Column::MoveCap, 1..=1000).map(|feet| feet as u16);
        let move_cap = move_cap.or(existing_suit.map(|suit| suit.move_cap_feet)).or_else(fastest);
        Some(ItemKind::Armour(Armour {
            armour_class: if is_relative { unarmoured_ac.saturating_sub(number.abs()) } else { number },
            move_cap_feet: move_cap.unwrap_or(u16::MAX),
        }))
    }
}
