//! Adds one row of a weapon or gear table to the catalogue.

use std::mem::discriminant;

use super::armour::ArmourNotation;
use super::records::{IsNew, parse_canonical_name};
use super::weapons::parse_weapon;
use super::{Column, Row, RuleTableKind};
use crate::base::{ItemName, check_range, limits, number_parser, text};
use crate::rules::{Item, ItemKind, Rulebook, Rules};

/// A weight that differs from the existing one by this factor is probably in another unit.
const IMPLAUSIBLE_WEIGHT_FACTOR: u32 = 5;

fn describe_kind(kind: &ItemKind) -> String {
    match kind {
        ItemKind::Goods => "ordinary gear".to_owned(),
        ItemKind::Weapon(_) => "a weapon".to_owned(),
        ItemKind::Armour(suit) => format!("armour of AC {}", text::format_number(suit.armour_class.into())),
        ItemKind::Shield(shield) => format!("a shield of AC {}", text::format_signed(shield.armour_class)),
    }
}

/// Parses the price in copper. A computed price in gold, such as `0.1666667`, is rounded to the nearest copper.
fn parse_price(row: &Row<'_>) -> Option<u32> {
    let text = row.normalise_decimals(row.text(&Column::Price));
    // Three decimals after a non-zero integer could be a group of thousands.
    let is_computed = text.split_once('.').is_some_and(|(units, decimals)| {
        decimals.bytes().all(|byte| byte.is_ascii_digit()) && (decimals.len() > 3 || units == "0")
    });
    let copper = match text.parse::<f64>() {
        Ok(gold) if is_computed && (0.0..=limits::MAX_AMOUNT as f64).contains(&gold) => (gold * 100.0).round() as i64,
        _ => row.parse_money(&Column::Price)?.get(),
    };
    u32::try_from(copper)
        .inspect_err(|_| {
            row.add_error(&Column::Price, limit_error!("The price exceeds the maximum of 4,294,967,295 cp."));
        })
        .ok()
}

/// Imports the rows of one table.
pub(super) struct ItemImporter<'a> {
    /// The rules before the import.
    pub rules: &'a Rules,
    pub kind: RuleTableKind,
    pub notation: ArmourNotation,
    /// Warnings for each change of item kind and each implausible value.
    pub remarks: Vec<String>,
}

impl<'a> ItemImporter<'a> {
    fn is_ammunition(&self, name: &ItemName) -> bool {
        self.rules.items.values().filter_map(Item::as_weapon).any(|weapon| weapon.ammunition.as_ref() == Some(name))
    }

    /// Returns the catalogue entry that `row` names, in any word order: `bow, long` is the Long bow.
    pub fn find_existing(&self, row: &Row<'_>) -> Option<(&'a ItemName, &'a Item)> {
        let text = row.text(&Column::Name);
        let (name, item) = self.rules.lookup_item(text)?;
        let has_combat_stats = [Column::Damage, Column::ArmourClass, Column::ArmourBonus]
            .iter()
            .any(|column| !matches!(row.text(column), "" | "0"));
        // "Chain" with an armour class is armour, not the goods item of the same name.
        let is_homonym = has_combat_stats && item.kind == ItemKind::Goods && !self.is_ammunition(name);
        (!is_homonym || text::normalise_name(name) == text::normalise_name(text)).then_some((name, item))
    }

    /// Returns the item kind specified by `row`, or `None` if it is unspecified or invalid.
    fn parse_kind(
        &self,
        row: &Row<'_>,
        existing_entry: Option<(&ItemName, &Item)>,
        rulebook: &Rulebook,
    ) -> Option<ItemKind> {
        let item = existing_entry.map(|(_, item)| item);
        if self.kind == RuleTableKind::Gear {
            return self.notation.parse_item_kind(row, item, self.rules);
        }
        // Weapon tables also price ammunition, often with the damage of the weapon that shoots it.
        let is_other_gear = existing_entry.is_some_and(|(name, item)| {
            item.as_weapon().is_none() && (row.text(&Column::Damage).is_empty() || self.is_ammunition(name))
        });
        if is_other_gear {
            None
        } else {
            parse_weapon(row, item.and_then(Item::as_weapon), rulebook).map(ItemKind::Weapon)
        }
    }

    pub fn add_item(&mut self, row: &Row<'_>, rulebook: &mut Rulebook) -> IsNew {
        let existing_entry = self.find_existing(row);
        let name =
            existing_entry.map(|(name, _)| name.clone()).or_else(|| parse_canonical_name(row, rulebook.items.keys()));
        let original_item = existing_entry.map(|(_, item)| item.clone()).unwrap_or_default();
        let mut item = original_item.clone();
        item.price_cp = parse_price(row).or(item.price_cp);
        let tenths = |text: &str| {
            let tenths = (number_parser::parse_weight(&row.normalise_decimals(text))? * 10.0).round() as i64;
            check_range("A weight", tenths.div_euclid(10), 0..=Item::MAX_POUNDS).map(|()| tenths as u32)
        };
        item.weight_tenths_lb = row.parse_value(&Column::Weight, tenths).unwrap_or(item.weight_tenths_lb);
        let pack = row.parse_integer(&Column::Pack, 1..=u16::MAX.into());
        item.pack_size = pack.map_or(item.pack_size, |pack| Some(pack as u16).filter(|size| *size > 1));
        item.description = row.parse_text(&Column::Description).unwrap_or(item.description);
        item.kind = self.parse_kind(row, existing_entry, rulebook).unwrap_or(item.kind);

        let name = name.filter(|_| !row.has_errors())?;
        if discriminant(&item.kind) != discriminant(&original_item.kind) {
            let [old_kind, new_kind] = [&original_item.kind, &item.kind].map(describe_kind);
            if original_item.kind != ItemKind::Goods {
                let error =
                    user_error!("{name} is {old_kind}, and this row would make it {new_kind}. Use another name.");
                row.add_error(&Column::Name, error);
                return None;
            } else if existing_entry.is_some() {
                self.remarks.push(format!("{name} was {old_kind}, and becomes {new_kind}."));
            } else if self.kind == RuleTableKind::Gear {
                self.remarks.push(format!("{name} is {new_kind}."));
            }
        }
        if original_item.pack_quantity() > 1
            && pack.is_none()
            && text::normalise_name(&name) != text::normalise_name(row.text(&Column::Name))
        {
            (item.price_cp, item.weight_tenths_lb) = (original_item.price_cp, original_item.weight_tenths_lb);
            self.remarks.push(format!(
                "The price and weight of {name} are for {}, and are unchanged: the row gives no number of pieces.",
                original_item.pack_quantity()
            ));
        }
        if (1..=item.weight_tenths_lb / IMPLAUSIBLE_WEIGHT_FACTOR).contains(&original_item.weight_tenths_lb) {
            let [old_weight, new_weight] =
                [&original_item, &item].map(|item| text::format_pounds(f64::from(item.weight_tenths_lb) / 10.0));
            self.remarks.push(format!("{name} goes from {old_weight} to {new_weight}. Is the weight in pounds?"));
        }
        Some(rulebook.items.insert(name, item).is_none())
    }
}
