//! One row of an inventory.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use strum::VariantArray;

use super::parsing::split_magic_bonus;
use crate::base::{ItemName, Money, RecordId, Result, UnknownFields, check_range, is_default, limits, text};
use crate::rules::{Item, ModifierRule, Rules};

/// The location of an item: worn, carried or stored.
#[derive(
    Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize, JsonSchema, VariantArray, strum::Display,
)]
#[serde(rename_all = "snake_case")]
#[strum(serialize_all = "lowercase")]
pub enum GearLocation {
    Worn,
    #[default]
    Carried,
    Stored,
}

/// An inventory entry. Its combat stats are looked up in the catalogue by name.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct Gear {
    /// Derived from the name if it is missing.
    #[serde(default, skip_serializing_if = "RecordId::is_unassigned")]
    pub id: RecordId,
    pub name: String,
    pub count: u32,
    /// Unit weight, in pounds.
    #[serde(default)]
    pub weight: f64,
    /// Whether the item is worn, carried or stored.
    #[serde(rename = "kept", default, skip_serializing_if = "is_default")]
    pub location: GearLocation,
    /// The magic bonus of a weapon, ammunition, armour, a shield or a magic item.
    #[serde(rename = "plus", default, skip_serializing_if = "is_default")]
    pub magic_bonus: i8,
    /// The catalogue item that it is based on, if it has a custom name.
    #[serde(rename = "counts_as", default, skip_serializing_if = "is_default")]
    pub base_item: Option<ItemName>,
    /// The magic item in the rules that it is. A name alone gives it no powers.
    #[serde(default, skip_serializing_if = "is_default")]
    pub magic_item: Option<ItemName>,
    /// Its own description, which replaces the catalogue’s.
    #[serde(rename = "about", default, skip_serializing_if = "is_default")]
    pub description: String,
    /// The value of one unit in cp, which replaces the catalogue’s.
    #[serde(rename = "value_cp", default, skip_serializing_if = "is_default")]
    pub value: Option<Money>,
    /// The charges or doses left in the whole row.
    #[serde(default, skip_serializing_if = "is_default")]
    pub charges: Option<u32>,
    /// Its own stat modifiers, which add to the catalogue’s.
    #[serde(default, skip_serializing_if = "is_default")]
    pub modifiers: Vec<ModifierRule>,
    #[serde(flatten)]
    pub unknown_fields: UnknownFields,
}

impl Gear {
    /// The maximum magnitude of a magic bonus. A negative bonus is a curse.
    pub const MAX_MAGIC_BONUS: i64 = 20;
    /// The maximum number of an item's own modifiers.
    pub const MAX_MODIFIERS: usize = 20;

    /// Creates a carried entry for `count` units of a catalogue item.
    pub fn from_item(name: &ItemName, item: &Item, count: u32) -> Self {
        Self { name: name.to_string(), count, weight: item.unit_weight(), ..Self::default() }
    }

    /// Creates a weightless gem or other valuable, of which each unit is worth `value`.
    pub fn new_valuable(name: &str, value: Money, count: u32) -> Self {
        Self { name: name.trim().to_owned(), count, value: Some(value), ..Self::default() }
    }

    /// Returns `true` if the item is worn and `count` is non-zero.
    pub fn is_worn(&self) -> bool {
        self.location == GearLocation::Worn && self.count > 0
    }

    /// Returns `true` if the item is worn or carried and `count` is non-zero.
    pub fn is_on_person(&self) -> bool {
        self.location != GearLocation::Stored && self.count > 0
    }

    /// Looks up this entry's catalogue item.
    pub fn lookup_item<'r>(&self, rules: &'r Rules) -> Option<(&'r ItemName, &'r Item)> {
        match &self.base_item {
            Some(name) => rules.items.get_key_value(name),
            None if self.magic_item.is_some() => None,
            None => rules.lookup_item(&self.name),
        }
    }

    /// Returns `true` if it is an item or a magic item in `rules`.
    pub fn is_in_rules(&self, rules: &Rules) -> bool {
        self.lookup_item(rules).is_some() || self.lookup_magic_item(rules).is_some()
    }

    /// Returns the name with any magic bonus: `Long sword +1`. The bonus replaces one that is part of the name.
    pub fn display_name(&self) -> String {
        let name = text::join(self.name.split_whitespace(), " ");
        if self.magic_bonus == 0 {
            name
        } else {
            format!("{} {}", split_magic_bonus(&name).0, text::format_signed(self.magic_bonus))
        }
    }

    /// Formats as `12 charges`, or returns `None` for an item without charges.
    pub fn format_charges(&self) -> Option<String> {
        self.charges.map(|charge_count| text::format_plural(charge_count, "charge"))
    }

    /// Formats as `Chain mail (worn)`, `Torch ×3` or `Wand of Fear (12 charges)`.
    pub fn format_summary(&self) -> String {
        let count =
            if self.count == 1 { String::new() } else { format!(" ×{}", text::format_number(self.count.into())) };
        let charges = self.format_charges().map(|charges| format!(" ({charges})")).unwrap_or_default();
        let location =
            if self.location == GearLocation::Carried { String::new() } else { format!(" ({})", self.location) };
        format!("{}{count}{charges}{location}", self.display_name())
    }

    /// Returns `count * weight`, in pounds.
    pub fn total_weight(&self) -> f64 {
        f64::from(self.count) * self.weight
    }

    /// Returns `count` units of this row, with their share of its charges, rounded down.
    #[must_use]
    pub fn to_portion(&self, count: u32) -> Self {
        let compute_share = |charge_count: u32| {
            let share = u64::from(charge_count) * u64::from(count.min(self.count)) / u64::from(self.count.max(1));
            u32::try_from(share).unwrap_or(charge_count)
        };
        Self { count, charges: self.charges.map(compute_share), ..self.clone() }
    }

    /// Returns `true` if the two rows differ only in ID and count, and have no charges.
    pub fn can_stack_with(&self, other: &Self) -> bool {
        self.name == other.name
            && self.charges.is_none()
            && Self { id: other.id, count: other.count, ..self.clone() } == *other
    }

    /// Returns an error if a field exceeds its limit.
    pub fn validate(&self) -> Result<()> {
        limits::check_text_length("An item name", &self.name)?;
        limits::check_text_length("An item description", &self.description)?;
        let max = Item::MAX_POUNDS;
        ensure!((0.0..=max as f64).contains(&self.weight), "Weight must be from 0 to {} lb.", text::format_number(max));
        let value = self.value.unwrap_or_default();
        ensure!(value >= Money::ZERO, "The value must not be negative.");
        check_range("The value", value.to_gold(), 0..=limits::MAX_AMOUNT)?;
        check_range("Charges", self.charges.unwrap_or(0), 0..=limits::MAX_AMOUNT)?;
        ensure!(
            self.modifiers.len() <= Self::MAX_MODIFIERS,
            limit_error!("The maximum is {} modifiers per item.", Self::MAX_MODIFIERS)
        );
        check_range("Magic bonus", self.magic_bonus, -Self::MAX_MAGIC_BONUS..=Self::MAX_MAGIC_BONUS)
    }
}
