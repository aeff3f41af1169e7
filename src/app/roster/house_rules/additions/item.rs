//! The form for a new item in the shop: gear, a weapon, armour or a shield.

use egui::Ui;

use super::{Draft, parse_new_name, show_text_field};
use crate::app::widgets::{self, NumberField};
use crate::base::{Money, Result};
use crate::dice::Dice;
use crate::rules::{Armour, Item, ItemKind, Rulebook, Rules, Shield, Weapon};

const ARMOUR_CLASS_RANGE: std::ops::RangeInclusive<i64> = -10..=10;

#[derive(Clone, Copy, Default, PartialEq)]
enum Category {
    #[default]
    Gear,
    Weapon,
    Armour,
    Shield,
}

#[derive(Clone, Default, PartialEq)]
pub struct ItemDraft {
    category: Category,
    price: Option<Money>,
    pounds: Option<f64>,
    description: String,
    is_consumable: bool,
    damage: Option<Dice>,
    large_damage: Option<Dice>,
    is_two_handed: bool,
    armour_class: Option<i64>,
    max_move_feet: Option<i64>,
    shield_bonus: Option<i64>,
}

/// Shows `field` under `label`, for a value that can be left empty.
pub fn show_optional_field<T>(ui: &mut Ui, label: &str, field: NumberField<'_, T>, value: &mut Option<T>)
where
    T: Clone + PartialEq + Send + Sync + 'static,
{
    widgets::show_labelled(ui, label, |ui| field.show_optional(ui, value));
}

impl ItemDraft {
    fn show_category_fields(&mut self, ui: &mut Ui) {
        match self.category {
            Category::Gear => {
                widgets::show_labelled(ui, " ", |ui| ui.checkbox(&mut self.is_consumable, "Used up"));
            }
            Category::Weapon => {
                let field = NumberField::for_parsable("Damage").with_width(68.0).with_placeholder("1d6");
                show_optional_field(ui, "Damage", field, &mut self.damage);
                let field = NumberField::for_parsable("Damage against large targets").with_width(68.0);
                show_optional_field(ui, "Against large", field.with_placeholder("same"), &mut self.large_damage);
            }
            Category::Armour => {
                show_optional_field(ui, "AC", NumberField::new("AC", ARMOUR_CLASS_RANGE), &mut self.armour_class);
                let field = NumberField::new("Maximum move, in ft", 0..=1_000);
                show_optional_field(ui, "Maximum move, in ft", field, &mut self.max_move_feet);
            }
            Category::Shield => {
                let field = NumberField::new("Improves AC by", 1..=*ARMOUR_CLASS_RANGE.end()).with_placeholder(1);
                show_optional_field(ui, "Improves AC by", field, &mut self.shield_bonus);
            }
        }
    }

    fn build_kind(&self) -> Result<ItemKind> {
        Ok(match self.category {
            Category::Gear => ItemKind::Goods,
            Category::Weapon => {
                let damage = self.damage.ok_or_else(|| user_error!("Enter the damage."))?;
                let damage_large = self.large_damage.unwrap_or(damage);
                ItemKind::Weapon(Weapon {
                    damage_large,
                    is_two_handed: self.is_two_handed,
                    ..Weapon::new_unarmed(damage)
                })
            }
            Category::Armour => ItemKind::Armour(Armour {
                armour_class: self.armour_class.ok_or_else(|| user_error!("Enter the AC."))? as i16,
                move_cap_feet: self.max_move_feet.ok_or_else(|| user_error!("Enter the maximum move."))? as u16,
            }),
            Category::Shield => ItemKind::Shield(Shield { armour_class: -(self.shield_bonus.unwrap_or(1) as i16) }),
        })
    }
}

impl Draft for ItemDraft {
    const NOUN: &'static str = "item";
    const NAME_PLACEHOLDER: &'static str = "Boarding axe";

    fn ui(&mut self, ui: &mut Ui, _: &str, _: &Rules) {
        let options = [
            (Category::Gear, "Gear"),
            (Category::Weapon, "Melee weapon"),
            (Category::Armour, "Armour"),
            (Category::Shield, "Shield"),
        ];
        widgets::show_segmented_control(ui, &mut self.category, &options);
        ui.horizontal(|ui| {
            show_optional_field(
                ui,
                "Price",
                NumberField::for_money("Price").with_placeholder("not for sale"),
                &mut self.price,
            );
            show_optional_field(
                ui,
                "Weight",
                NumberField::for_weight("Weight").with_placeholder("lb"),
                &mut self.pounds,
            );
            self.show_category_fields(ui);
        });
        if self.category == Category::Weapon {
            ui.checkbox(&mut self.is_two_handed, "Two-handed");
        }
        show_text_field(ui, "Description", "", &mut self.description);
    }

    fn add_to(&self, name: &str, rulebook: &mut Rulebook) -> Result<()> {
        let name = parse_new_name(name, rulebook.items.keys().chain(rulebook.magic_items.keys()))?;
        let price_cp = self.price.map(|price| u32::try_from(price.get())).transpose();
        let item = Item {
            weight_tenths_lb: (self.pounds.unwrap_or(0.0) * 10.0).round() as u32,
            price_cp: price_cp
                .map_err(|_| user_error!("The price must be from 0 to {}.", Money::new(u32::MAX.into())))?,
            kind: self.build_kind()?,
            is_consumable: self.is_consumable && self.category == Category::Gear,
            description: self.description.trim().to_owned(),
            ..Item::default()
        };
        rulebook.items.insert(name, item);
        Ok(())
    }
}
