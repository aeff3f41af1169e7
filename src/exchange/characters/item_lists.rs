//! Parses and formats the lists of weapons, armour, gear and spells in a cell.

use super::columns::Column;
use super::parsed_record::Row;
use super::quantity::{Quantity, parse_count, split_trailing_number};
use crate::base::{Result, SkillName, number_parser, text};
use crate::character::{Annotation, CharacterView, Gear, GearLocation, KnownSpell, split_magic_bonus};
use crate::exchange::tables::cells;
use crate::rules::{Rules, SpellLevel};

const CAST_MARKER: &str = "cast";
/// Precedes the catalogue name of an item that has a custom name.
const COUNTS_AS_PREFIX: &str = "as ";

/// One item parsed from a list.
#[derive(Clone, Debug)]
pub(super) struct ParsedItem {
    pub gear: Gear,
    /// Whether the cell specifies a location. Otherwise armour is worn by default.
    pub has_location: bool,
    /// Whether the cell specifies a count.
    has_count: bool,
    /// Whether the cell specifies a magic bonus. Otherwise a magic item has its lowest.
    has_magic_bonus: bool,
    /// A trailing number that may be a count, but was not parsed as one.
    ambiguous_number: Option<u32>,
}

impl ParsedItem {
    /// Copies the count, magic bonus and annotated properties to `existing_gear` where
    /// the cell specifies them. A name alone changes nothing.
    pub fn apply_to(&self, existing_gear: &mut Gear) {
        if self.has_count {
            existing_gear.count = self.gear.count;
        }
        if self.has_magic_bonus {
            existing_gear.magic_bonus = self.gear.magic_bonus;
        }
        existing_gear.charges = self.gear.charges.or(existing_gear.charges);
        existing_gear.value = self.gear.value.or(existing_gear.value);
        if !self.gear.modifiers.is_empty() {
            existing_gear.modifiers.clone_from(&self.gear.modifiers);
        }
        if !self.gear.description.is_empty() {
            existing_gear.description.clone_from(&self.gear.description);
        }
    }
}

/// One spell parsed from a list.
#[derive(Clone, Debug)]
pub(super) struct ParsedSpell {
    pub name: String,
    pub level: Option<SpellLevel>,
    pub is_cast: bool,
}

#[derive(Clone, Debug, Default)]
pub(super) struct ParsedInventory {
    pub weapons: Vec<ParsedItem>,
    pub armour: Vec<ParsedItem>,
    pub gear: Vec<ParsedItem>,
    /// `None` if the table has no proficiencies column, in which case the weapons fill the proficiency slots.
    pub proficiencies: Option<Vec<SkillName>>,
    pub specialisation: Option<SkillName>,
    pub spells: Vec<ParsedSpell>,
}

/// Splits `Torch ×3`, `Torch x 3`, `3x torch` or `3 torches` into a name and a count.
fn extract_count<'a>(text: &'a str, rules: &Rules) -> (&'a str, Option<u32>) {
    if let Some((name, count)) = text.rsplit_once('×').or_else(|| text.rsplit_once(" x"))
        && let Some(count) = parse_count(count.trim())
    {
        return (name.trim(), Some(count));
    }
    if let Some((first_word, name)) = text.split_once(' ')
        && let Some(count) = parse_count(first_word.trim_end_matches(['x', '×']))
    {
        let name = name.strip_prefix("x ").unwrap_or(name).trim();
        // "50 ft of rope" is a single item.
        if first_word.ends_with(['x', '×']) || Gear::from_input(rules, name, None).is_in_rules(rules) {
            return (name, Some(count));
        }
    }
    (text, None)
}

/// Parses `Long sword +1`, `Arrows (20)`, `Ruby (500 gp)` or `Sting (as Short sword) (2 lb) (stored)`.
fn parse_item(text: &str, rules: &Rules) -> Result<ParsedItem> {
    let (mut rest, mut number, mut location, mut weight, mut counts_as) = (text.trim(), None, None, None, None);
    let (mut annotations, mut magic_item) = (Vec::new(), None);
    while let (prefix, Some(annotation)) = cells::split_brackets(rest) {
        let parsed_location = [GearLocation::Worn, GearLocation::Carried, GearLocation::Stored]
            .into_iter()
            .find(|known_location| annotation.eq_ignore_ascii_case(&known_location.to_string()));
        if prefix.is_empty() || rules.items.contains_key(rest) {
            break;
        } else if parsed_location.is_some() {
            location = parsed_location;
        } else if let Some((_, trailing)) = split_trailing_number(rest).filter(|_| number.is_none()) {
            number = Some((trailing, &rest[prefix.len()..]));
        } else if let Some(name) = annotation.strip_prefix(COUNTS_AS_PREFIX).and_then(|name| rules.lookup_item(name)) {
            counts_as = Some(name.0.clone());
        } else if let Some(name) =
            annotation.strip_prefix(COUNTS_AS_PREFIX).and_then(|name| rules.lookup_magic_item(name))
        {
            magic_item = Some(name);
        } else if let Some(annotation) = Annotation::parse(annotation) {
            annotations.push(annotation);
        } else if annotation.contains(char::is_alphabetic)
            && let Ok(pounds) = number_parser::parse_weight(annotation)
        {
            weight = Some(pounds);
        } else {
            break;
        }
        rest = prefix;
    }
    if let Some((prefix, trailing)) = split_trailing_number(rest).filter(|_| {
        number.is_none() && rest.ends_with(|ch: char| ch != ')' && ch != ']') && !rules.items.contains_key(rest)
    }) {
        (number, rest) = (Some((trailing, &rest[prefix.len()..])), prefix);
    }
    let (name, mut count) = extract_count(rest, rules);
    let (mut name, mut ambiguous_number) = (name.to_owned(), None);
    if let Some((number, suffix)) = number {
        let catalogue_name = counts_as.as_deref().unwrap_or(&name);
        let is_known = Gear::from_input(rules, catalogue_name, None).is_in_rules(rules);
        match number.interpret(catalogue_name, rules) {
            Quantity::Count(value) => count = Some(value.saturating_mul(count.unwrap_or(1))),
            Quantity::Charges(value) => annotations.push(Annotation::Charges(value)),
            Quantity::Description => name.push_str(suffix),
            Quantity::Ambiguous(value) => {
                ambiguous_number = Some(value);
                // A catalogue item keeps its exact name, which is the lookup key for its stats.
                name.push_str(if is_known { "" } else { suffix });
            }
        }
    }
    let name = name.as_str();
    let mut gear = Gear::from_input(rules, name, count);
    let base_item = counts_as.as_ref().and_then(|name| rules.items.get_key_value(name));
    let base_gear =
        base_item.map(|(name, item)| Gear { base_item: Some(name.clone()), ..Gear::from_item(name, item, 1) });
    let magic_gear = magic_item.map(|(name, magic_item)| Gear::from_magic_item(rules, name, magic_item));
    let magic_item = magic_gear.as_ref().and_then(|magic_gear| magic_gear.magic_item.clone());
    if let Some(template) = base_gear.or(magic_gear) {
        gear = Gear { count: gear.count, magic_item, ..template };
        gear.set_name(name);
    }
    let mut gear = Gear { location: location.unwrap_or_default(), weight: weight.unwrap_or(gear.weight), ..gear };
    annotations.into_iter().rev().for_each(|annotation| annotation.apply_to(&mut gear));
    ensure!(
        (0.0..=1e6).contains(&gear.weight),
        "“{}” has an invalid weight: expected 0 to 1,000,000 lb.",
        text::truncate_for_message(text)
    );
    gear.validate().map_err(|error| error.with_context(format!("“{}”", text::truncate_for_message(text))))?;
    let has_magic_bonus = gear.magic_bonus != 0 && split_magic_bonus(name).1 != 0;
    Ok(ParsedItem {
        gear,
        has_location: location.is_some(),
        has_count: count.is_some(),
        has_magic_bonus,
        ambiguous_number,
    })
}

fn parse_items(text: &str, rules: &Rules) -> Result<Vec<ParsedItem>> {
    let is_known = |item: &str| parse_item(item, rules).is_ok_and(|parsed_item| parsed_item.gear.is_in_rules(rules));
    let mut items = Vec::new();
    let is_one_item =
        |item: &str| is_known(item) || item.split_once(", ").is_some_and(|(_, number)| parse_count(number).is_some());
    for item in cells::split_list(text, is_one_item)?.iter().filter(|item| !item.eq_ignore_ascii_case("none")) {
        // "Chain mail and shield" is two items, but "flint and steel" is one.
        let item_pair = [" and ", " & ", " + "].iter().find_map(|separator| item.split_once(separator));
        match item_pair.filter(|(first, second)| !is_known(item) && (is_known(first) || is_known(second))) {
            Some((first, second)) => items.extend([parse_item(first, rules)?, parse_item(second, rules)?]),
            None => items.push(parse_item(item, rules)?),
        }
    }
    Ok(items)
}

/// Parses `Sleep`, `Sleep (1st)` or `Blink (level 3) (cast)`. A cantrip's level is `None`.
fn parse_spell(text: &str) -> ParsedSpell {
    let (name, is_cast) = match cells::split_brackets(text) {
        (name, Some(CAST_MARKER)) => (name, true),
        _ => (text, false),
    };
    let (prefix, annotation) = cells::split_brackets(name);
    match annotation
        .map(|annotation| cells::parse_integer(annotation.to_lowercase().replace("level", "").trim(), false))
    {
        Some(Ok(level)) => ParsedSpell { name: prefix.to_owned(), level: level.try_into().ok(), is_cast },
        _ => ParsedSpell { name: name.to_owned(), level: None, is_cast },
    }
}

impl ParsedInventory {
    pub fn parse(row: &Row<'_>, rules: &Rules) -> Self {
        let parse_weapon =
            |name: &str| rules.lookup_item(name).map_or(name, |(canonical, _)| canonical).parse::<SkillName>();
        let is_item = |name: &str| rules.lookup_item(name).is_some();
        let parse_weapons =
            |text: &str| cells::split_list(text, is_item)?.iter().map(|name| parse_weapon(name)).collect();
        let parse_spells =
            |text: &str| Ok(cells::split_list(text, |_| false)?.iter().map(|item| parse_spell(item)).collect());
        let mut gear = row.parse_list(&Column::Gear, |text| parse_items(text, rules));
        for (column, default_location) in [
            (Column::WornGear, GearLocation::Worn),
            (Column::CarriedGear, GearLocation::Carried),
            (Column::StoredGear, GearLocation::Stored),
        ] {
            for mut parsed_item in row.parse_list(&column, |text| parse_items(text, rules)) {
                if !parsed_item.has_location {
                    (parsed_item.gear.location, parsed_item.has_location) = (default_location, true);
                }
                gear.push(parsed_item);
            }
        }
        Self {
            weapons: row.parse_list(&Column::Weapons, |text| parse_items(text, rules)),
            armour: row.parse_list(&Column::Armour, |text| parse_items(text, rules)),
            gear,
            proficiencies: row
                .has_column(&Column::Proficiencies)
                .then(|| row.parse_list(&Column::Proficiencies, parse_weapons)),
            specialisation: row.parse_value(&Column::Specialisation, parse_weapon),
            spells: row.parse_list(&Column::Spells, parse_spells),
        }
    }

    /// Returns a warning for each number that was not used as a count.
    pub fn describe_ambiguous_numbers(&self) -> Vec<String> {
        let describe_item = |parsed_item: &ParsedItem| {
            let (number, name) = (parsed_item.ambiguous_number?, text::truncate_for_message(&parsed_item.gear.name));
            Some(format!(
                "The {number} with “{name}” is ambiguous, and was not read as a count. For that, write ×{number}."
            ))
        };
        self.weapons.iter().chain(&self.armour).chain(&self.gear).filter_map(describe_item).collect()
    }
}

/// Returns the column that `gear` is exported in.
pub(super) fn classify_gear(gear: &Gear, rules: &Rules) -> Column {
    match gear.lookup_item(rules) {
        Some((_, item)) if item.as_weapon().is_some() => Column::Weapons,
        Some((_, item)) if item.as_armour().is_some() || item.as_shield().is_some() => Column::Armour,
        _ => Column::Gear,
    }
}

/// Formats `gear` in the syntax that [`parse_item`] accepts.
pub(super) fn format_gear(gear: &Gear, rules: &Rules) -> String {
    let item = gear.lookup_item(rules).map(|(_, item)| item);
    let mut parts = vec![gear.display_name()];
    // An explicit count prevents a trailing number in the name from being parsed as a quantity.
    if gear.count != 1
        || split_trailing_number(&gear.display_name()).is_some()
        || item.is_some_and(|item| item.pack_quantity() != 1)
    {
        parts.push(format!("×{}", gear.count));
    }
    let magic_item = gear.lookup_magic_item(rules);
    let magic_gear = magic_item.map(|(name, magic_item)| Gear::from_magic_item(rules, name, magic_item));
    let has_default_base = magic_gear.as_ref().is_some_and(|magic_gear| magic_gear.base_item == gear.base_item);
    let is_plain_magic_item = has_default_base && gear.magic_item.as_deref() == Some(gear.name.as_str());
    let catalogue_names = [
        gear.magic_item.as_ref().filter(|_| !is_plain_magic_item),
        gear.base_item.as_ref().filter(|_| !has_default_base),
    ];
    parts.extend(catalogue_names.into_iter().flatten().map(|name| format!("({COUNTS_AS_PREFIX}{name})")));
    parts.extend(gear.format_annotations().iter().map(|annotation| format!("({annotation})")));
    let default_weight = match magic_gear.filter(|_| has_default_base) {
        Some(magic_gear) => magic_gear.weight,
        None => item.map_or(0.0, |item| item.unit_weight()),
    };
    if (gear.weight - default_weight).abs() > 1e-9 {
        parts.push(format!("({} lb)", (gear.weight * 1e6).round() / 1e6));
    }
    if gear.location != GearLocation::Carried || gear.is_wearable(rules) {
        parts.push(format!("({})", gear.location));
    }
    parts.join(" ")
}

/// Formats `gear` as it would be exported after an export and an import, which can match its name to the rules.
pub(super) fn format_reimported_gear(gear: &Gear, rules: &Rules) -> String {
    let text = format_gear(gear, rules);
    parse_item(&text, rules).map_or(text, |parsed_item| format_gear(&parsed_item.gear, rules))
}

/// Formats `spell` in the syntax that [`parse_spell`] accepts. The level is included only if the character's spell
/// lists do not imply it.
pub(super) fn format_spell(spell: &KnownSpell, view: &CharacterView<'_>) -> String {
    let is_listed = view.lookup_class_spell(&spell.name).is_some_and(|listed_spell| listed_spell.level == spell.level);
    let level = if is_listed { String::new() } else { format!(" (level {})", spell.level) };
    let cast = if spell.is_cast { format!(" ({CAST_MARKER})") } else { String::new() };
    format!("{}{level}{cast}", spell.name)
}
