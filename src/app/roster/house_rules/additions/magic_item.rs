//! The form for a new magic item.

use egui::Ui;

use super::item::show_optional_field;
use super::{Draft, parse_new_name, show_text_field};
use crate::app::components;
use crate::app::widgets::{self, NumberField};
use crate::base::{ItemName, Result, limits};
use crate::character::Gear;
use crate::dice::Dice;
use crate::rules::{ItemKind, MagicCategory, MagicItem, ModifierRule, Rulebook, Rules};

const CATEGORIES: [(MagicCategory, &str); 8] = [
    (MagicCategory::Ring, "Ring"),
    (MagicCategory::Potion, "Potion"),
    (MagicCategory::Scroll, "Scroll"),
    (MagicCategory::Wand, "Wand"),
    (MagicCategory::Weapon, "Weapon"),
    (MagicCategory::Armour, "Armour"),
    (MagicCategory::Shield, "Shield"),
    (MagicCategory::Miscellaneous, "Other"),
];

#[derive(Clone, Default, PartialEq)]
pub struct MagicItemDraft {
    /// `None` until the user selects one.
    category: Option<MagicCategory>,
    description: String,
    gold: Option<i64>,
    charges: Option<Dice>,
    healing: Option<Dice>,
    base_item: Option<ItemName>,
    magic_bonus: Option<i64>,
    modifiers: Vec<ModifierRule>,
}

/// Returns `true` if an item of `kind` can be the base of a magic item of `category`.
fn is_base_kind(category: MagicCategory, kind: &ItemKind) -> bool {
    matches!(
        (category, kind),
        (MagicCategory::Weapon, ItemKind::Weapon(_))
            | (MagicCategory::Armour, ItemKind::Armour(_))
            | (MagicCategory::Shield, ItemKind::Shield(_))
    )
}

fn has_base_item(category: MagicCategory) -> bool {
    matches!(category, MagicCategory::Weapon | MagicCategory::Armour | MagicCategory::Shield)
}

impl MagicItemDraft {
    /// Returns the selected category, or else the first whose label is a word of `name`.
    fn resolve_category(&self, name: &str) -> MagicCategory {
        let find_category = |word: &str| CATEGORIES.iter().find(|(_, label)| label.eq_ignore_ascii_case(word));
        let named_category = name.split_whitespace().find_map(find_category).map(|(category, _)| *category);
        self.category.or(named_category).unwrap_or_default()
    }

    fn show_base_fields(&mut self, ui: &mut Ui, category: MagicCategory, rules: &Rules) {
        let items = rules.items.iter().filter(|(_, item)| is_base_kind(category, &item.kind));
        let names: Vec<ItemName> = items.map(|(name, _)| name.clone()).collect();
        self.base_item.take_if(|name| !names.contains(name));
        let field = NumberField::new("Magic bonus", 0..=Gear::MAX_MAGIC_BONUS).with_placeholder(0);
        show_optional_field(ui, "Magic bonus", field, &mut self.magic_bonus);
        widgets::show_labelled(ui, "Counts as", |ui| {
            widgets::show_optional_combo_box(ui, "Counts as", None, &mut self.base_item, names)
        });
    }
}

impl Draft for MagicItemDraft {
    const NOUN: &'static str = "magic item";
    const NAME_PLACEHOLDER: &'static str = "Ring of the Badger";

    fn ui(&mut self, ui: &mut Ui, name: &str, rules: &Rules) {
        let mut category = self.resolve_category(name);
        if widgets::show_segmented_control(ui, &mut category, &CATEGORIES) {
            self.category = Some(category);
        }
        show_text_field(ui, "What it does", "", &mut self.description);
        ui.horizontal(|ui| {
            show_optional_field(
                ui,
                "Value, in gp",
                NumberField::new("Value, in gp", 0..=limits::MAX_AMOUNT),
                &mut self.gold,
            );
            if has_base_item(category) {
                return self.show_base_fields(ui, category, rules);
            }
            let field = NumberField::for_parsable("Charges").with_placeholder("none");
            show_optional_field(ui, "Charges", field, &mut self.charges);
            show_optional_field(
                ui,
                "Heals",
                NumberField::for_parsable("Heals").with_placeholder("none"),
                &mut self.healing,
            );
        });
        components::show_modifiers_editor(ui, &mut self.modifiers);
    }

    fn add_to(&self, name: &str, rulebook: &mut Rulebook) -> Result<()> {
        let category = self.resolve_category(name);
        let name = parse_new_name(name, rulebook.items.keys().chain(rulebook.magic_items.keys()))?;
        let mut magic_item = MagicItem {
            category,
            description: self.description.trim().to_owned(),
            gold_values: self.gold.iter().map(|gold| *gold as u32).collect(),
            modifiers: self.modifiers.clone(),
            ..MagicItem::default()
        };
        if has_base_item(category) {
            let magic_bonus = self.magic_bonus.unwrap_or(0);
            magic_item.base_item =
                Some(self.base_item.clone().ok_or_else(|| user_error!("Select what it counts as."))?);
            magic_item.bonus_weights = (1..=magic_bonus).map(|bonus| u16::from(bonus == magic_bonus)).collect();
        } else {
            (magic_item.charges, magic_item.healing) = (self.charges, self.healing);
            let is_passive = !self.modifiers.is_empty() && !magic_item.is_consumable();
            magic_item.is_worn = category == MagicCategory::Ring || is_passive;
        }
        rulebook.magic_items.insert(name, magic_item);
        Ok(())
    }
}
