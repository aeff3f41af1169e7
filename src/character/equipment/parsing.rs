//! Parses an item as it is typed: `+1 long sword`, `Wand of fear (12 charges)` or `Ruby (500 gp)`.

use strum::VariantArray;

use super::Gear;
use crate::base::{Money, text};
use crate::rules::{ModifierRule, Rules, Stat};

const DESCRIPTION_PREFIX: &str = "about: ";

/// A property of an item that is written in parentheses after its name.
#[derive(Clone, Debug, PartialEq)]
pub enum Annotation {
    Charges(u32),
    Value(Money),
    Modifier(ModifierRule),
    Description(String),
}

impl Annotation {
    /// Parses `12 charges`, `500 gp`, `to hit +1`, `AC 2 better` or `about: It hums.`
    pub fn parse(input: &str) -> Option<Self> {
        if let Some(description) = input.strip_prefix(DESCRIPTION_PREFIX) {
            return Some(Self::Description(description.trim().to_owned()));
        }
        let input = input.trim().to_lowercase();
        let unit_text = input.trim_end_matches(" left").trim_end_matches('s');
        if let Some(number) = ["charge", "dose", "use"].iter().find_map(|unit| unit_text.strip_suffix(unit)) {
            return u32::try_from(text::parse_grouped_integer(number.trim()).ok()?).ok().map(Self::Charges);
        }
        let money_text = input.trim_start_matches("worth ").trim_end_matches(" each");
        // A bare number could be a count.
        if let Ok(value) = money_text.parse::<Money>()
            && money_text.starts_with(|ch: char| ch.is_ascii_digit())
            && money_text.contains(char::is_alphabetic)
        {
            return Some(Self::Value(value));
        }
        Stat::VARIANTS.iter().find_map(|stat| parse_modifier(&input, *stat)).map(Self::Modifier)
    }

    pub fn apply_to(self, gear: &mut Gear) {
        match self {
            Self::Charges(charge_count) => gear.charges = Some(charge_count),
            Self::Value(value) => gear.value = Some(value),
            Self::Modifier(modifier) => gear.modifiers.push(modifier),
            Self::Description(description) => gear.description = description,
        }
    }
}

/// Parses lower-case `input` as a modifier to `stat`. A signed amount is rejected where lower is better, because it is
/// ambiguous.
fn parse_modifier(input: &str, stat: Stat) -> Option<ModifierRule> {
    let amount_text = input.strip_prefix(&stat.label().to_lowercase())?.strip_prefix(' ')?;
    let amount = match amount_text.split_once(' ') {
        Some((number, "better")) => stat.to_improvement(text::parse_grouped_integer(number).ok()?),
        Some((number, "worse")) => -stat.to_improvement(text::parse_grouped_integer(number).ok()?),
        None if !stat.is_lower_better() && amount_text.starts_with(['+', '-', '−']) => {
            text::parse_grouped_integer(amount_text).ok()?
        }
        _ => return None,
    };
    Some(ModifierRule::new_flat(&[stat], amount.try_into().ok()?))
}

/// Splits the trailing annotations from `input`, in their written order.
fn split_annotations(mut input: &str) -> (&str, Vec<Annotation>) {
    let mut annotations = Vec::new();
    while let Some((name, annotation)) = input.strip_suffix(')').and_then(|text| text.rsplit_once('('))
        && let Some(annotation) = Annotation::parse(annotation).filter(|_| !name.trim().is_empty())
    {
        annotations.push(annotation);
        input = name.trim_end();
    }
    annotations.reverse();
    (input, annotations)
}

impl Gear {
    /// Parses an item name with any magic bonus and [`Annotation`]s. A name with no unambiguous match in either
    /// catalogue becomes a custom item. `count` defaults to one pack. A magic item then needs
    /// [`Self::roll_properties`].
    pub fn from_input(rules: &Rules, input: &str, count: Option<u32>) -> Self {
        // A house rule's item can have a bonus or an annotation in its name.
        let is_exact_name = |name: &str| rules.items.contains_key(name) || rules.magic_items.contains_key(name);
        let input = input.trim();
        let (name, annotations) = if is_exact_name(input) { (input, Vec::new()) } else { split_annotations(input) };
        let (base_name, magic_bonus) = split_magic_bonus(name);
        let has_bonus_in_name = magic_bonus != 0
            && rules.lookup_item(name).is_some_and(|(item_name, _)| split_magic_bonus(item_name).1 == magic_bonus);
        let (name, magic_bonus) =
            if has_bonus_in_name || is_exact_name(name) { (name, 0) } else { (base_name, magic_bonus) };
        let mut gear = if let Some((name, item)) = rules.lookup_item(name) {
            Self::from_item(name, item, item.pack_quantity())
        } else if let Some((name, magic_item)) = rules.lookup_magic_item(name) {
            Self::from_magic_item(rules, name, magic_item)
        } else {
            Self { name: name.to_owned(), count: 1, ..Self::default() }
        };
        gear.count = count.unwrap_or(gear.count);
        if magic_bonus != 0 {
            gear.magic_bonus = magic_bonus;
        }
        for annotation in annotations {
            annotation.apply_to(&mut gear);
        }
        gear
    }

    /// Sets the name to `input`. A magic bonus in `input` becomes `magic_bonus`.
    pub fn set_name(&mut self, input: &str) {
        let (name, magic_bonus) = split_magic_bonus(input.trim());
        name.clone_into(&mut self.name);
        if magic_bonus != 0 {
            self.magic_bonus = magic_bonus;
        }
    }

    /// Formats its charges, value, own modifiers and description as [`Annotation::parse`] reads them. A modifier that
    /// scales or is limited to some weapons has no such form, and is omitted.
    pub fn format_annotations(&self) -> Vec<String> {
        let mut annotations = Vec::from_iter(self.format_charges());
        annotations.extend(self.value.map(|value| value.to_string()));
        for modifier in self.modifiers.iter().filter(|modifier| modifier.weapons.is_empty()) {
            let Some(amount) = modifier.flat_amount() else { continue };
            let format_stat = |stat: &Stat| ModifierRule::new_flat(&[*stat], amount).format_summary();
            annotations.extend(modifier.target_stats.iter().map(format_stat));
        }
        // Brackets and list separators would end the annotation early.
        let description = self.description.replace(['(', ')', '[', ']'], "").replace([';', '|'], ",");
        let description = text::join(description.split_whitespace(), " ");
        annotations.extend((!description.is_empty()).then(|| format!("{DESCRIPTION_PREFIX}{description}")));
        annotations
    }
}

/// Parses `+1` or `(−2)`.
fn parse_magic_bonus(token: &str) -> Option<i8> {
    let token = token.strip_prefix('(').and_then(|token| token.strip_suffix(')')).unwrap_or(token);
    let magic_bonus = text::parse_grouped_integer(token).ok().filter(|_| token.starts_with(['+', '-', '−']))?;
    i8::try_from(magic_bonus).ok().filter(|_| magic_bonus.abs() <= Gear::MAX_MAGIC_BONUS)
}

/// Splits a leading or trailing magic bonus from `input`: `Long sword +1`, `Long sword+1`, `Long sword (+1)` or
/// `+1 long sword`. The bonus is 0 if there is none.
pub fn split_magic_bonus(input: &str) -> (&str, i8) {
    let splits = [
        input.rsplit_once(' '),
        input.rfind('+').map(|index| input.split_at(index)),
        input.split_once(' ').map(|(token, name)| (name, token)),
    ];
    for (name, token) in splits.into_iter().flatten() {
        let name = name.trim().trim_end_matches(',');
        if let Some(magic_bonus) = parse_magic_bonus(token).filter(|_| !name.is_empty()) {
            return (name, magic_bonus);
        }
    }
    (input, 0)
}
