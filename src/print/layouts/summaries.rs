//! The wording of short character summaries, shared by cards, the compact list and text exports.

use std::cmp::Reverse;
use std::collections::HashSet;

use strum::VariantArray;

use crate::base::{Money, Points, text};
use crate::character::{Attack, Capability, Character, CharacterView, Gear, GearKind};
use crate::print::page::Bookmark;
use crate::roster::Roster;
use crate::rules::{AttackKind, Rules, Save, SpellStats, Status};

/// Collapses each run of whitespace in `text` to a single space.
pub fn collapse_whitespace(text: &str) -> String {
    text::join(text.split_whitespace(), " ")
}

/// Returns the non-blank `lines`, trimmed.
pub fn filter_non_blank(lines: &[String]) -> impl Iterator<Item = &str> {
    lines.iter().map(|line| line.trim()).filter(|line| !line.is_empty())
}

/// Returns the company name if `character` is a member, and otherwise the character's group.
pub fn find_group_name(roster: &Roster, character: &Character) -> Option<String> {
    match roster.company() {
        Some(company) if company.members.contains(&character.id) => Some(company.display_name()),
        _ => Some(collapse_whitespace(&character.group)).filter(|group| !group.is_empty()),
    }
}

/// Formats the names of the character's conditions and effects.
pub fn format_conditions(character: &Character) -> String {
    text::join(character.iter_conditions_and_effects().map(|name| name.trim()).filter(|name| !name.is_empty()), ", ")
}

pub(in crate::print) fn build_bookmark(roster: &Roster, character: &Character) -> Bookmark {
    Bookmark { group: find_group_name(roster, character), name: character.display_name() }
}

/// Formats text such as `Age 44, grey braid. Counts coins twice; guards a friend's secret.`
pub fn format_description(character: &Character, age: Option<u16>) -> String {
    let looks = collapse_whitespace(&character.appearance);
    let appearance =
        age.map(|years| format!("age {years}")).into_iter().chain([looks.trim_end_matches('.').to_owned()]);
    let appearance = text::capitalise_first(&text::join(appearance.filter(|part| !part.is_empty()), ", "));
    let manner = collapse_whitespace(&character.manner);
    if appearance.is_empty() { manner } else { format!("{appearance}. {manner}") }
}

/// Returns the studies and single abilities at amateur status or above, by descending points.
pub fn list_skilled_knowledge(view: &CharacterView<'_>) -> Vec<(String, Points, Status)> {
    let studies = view.skilled_studies().into_iter();
    let mut known_entries: Vec<_> =
        studies.map(|study| (study.to_string(), view.state.points(study), view.get_status(study))).collect();
    for ability in view.build_ability_rows() {
        if ability.inherited_from.is_none() && ability.status > Status::Unskilled {
            known_entries.push((ability.name.to_string(), ability.points, ability.status));
        }
    }
    known_entries.sort_by_key(|(_, points, _)| Reverse(*points));
    known_entries
}

/// An attack, with the same weapon's thrown attack if that deals equal damage and so can share its line.
pub struct AttackSummary {
    pub attack: Attack,
    pub thrown: Option<Attack>,
}

/// Returns the attacks, merging each thrown attack into the previous one where possible.
pub fn summarise_attacks(view: &CharacterView<'_>) -> Vec<AttackSummary> {
    let mut summaries: Vec<AttackSummary> = Vec::new();
    for attack in view.compute_attacks() {
        if attack.kind == AttackKind::Thrown
            && let Some(last_summary) = summaries.last_mut()
            && (&last_summary.attack.weapon, last_summary.attack.format_damage())
                == (&attack.weapon, attack.format_damage())
        {
            last_summary.thrown = Some(attack);
        } else {
            summaries.push(AttackSummary { attack, thrown: None });
        }
    }
    summaries
}

/// The units of a spell's casting time and duration.
pub const TIME_UNITS: &str = "a round is 10 segments, and a turn 10 rounds";

/// Formats the penalty to hit beyond a weapon's listed range.
pub fn format_range_penalty(rules: &Rules) -> String {
    format!("{} to hit for each further range", text::format_signed(rules.adventuring.to_hit_per_range_increment))
}

/// Formats how to use the combat stats of cards and the compact list.
pub fn format_combat_legend(roster: &Roster) -> String {
    let rolls =
        "Subtract the target’s AC from the roll for AC 0 · attacks and saves succeed on a d20 of their number or more";
    if !roster.toggles().adventuring {
        return rolls.to_owned();
    }
    let rules = roster.rules();
    let thresholds = [rules.adventuring.death_threshold, rules.adventuring.non_levelled_death_threshold];
    text::join_with_dots([
        rolls,
        &format_range_penalty(rules),
        &format!(
            "each side rolls a {}, and the lower acts first (a tie is simultaneous)",
            rules.adventuring.initiative_die
        ),
        &format!("down at 0 hp, dead at {} ({} with no class)", thresholds[0], thresholds[1]),
        "unless it says otherwise, a spell is instant and has no save, and a save is against spells",
        "a touch on a foe needs a hit",
        TIME_UNITS,
    ])
}

/// Returns `poison, wand, …`, the names of the saves in order.
pub fn format_save_legend() -> String {
    text::join(Save::VARIANTS.iter().map(|save| save.label().to_lowercase()), ", ")
}

/// The uses of a spell, a daily power or a charged item, which a page prints as checkboxes.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Uses {
    pub remaining: usize,
    pub total: usize,
}

impl Uses {
    /// Returns the single daily use of a spell.
    pub fn for_spell(is_cast: bool) -> Self {
        Self { remaining: usize::from(!is_cast), total: 1 }
    }

    /// Returns the charges or units of `gear`, or `None` if using it spends nothing.
    pub fn for_gear(view: &CharacterView<'_>, gear: &Gear) -> Option<Self> {
        let remaining = gear.charges.unwrap_or(gear.count) as usize;
        view.is_supply(gear).then_some(Self { remaining, total: remaining })
    }

    /// Returns the uses of `capability`, or `None` if it has no daily limit.
    pub fn for_capability(character: &Character, capability: &Capability) -> Option<Self> {
        let daily_uses = capability.parse_daily_uses()?;
        let used_power = character.used_powers.iter().find(|power| power.name == capability.name);
        let remaining_uses = daily_uses.saturating_sub(used_power.map_or(0, |power| power.use_count));
        Some(Self { remaining: remaining_uses.into(), total: daily_uses.into() })
    }
}

/// One named entry of a summary line.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct SummaryItem {
    /// Printed in bold.
    pub name: String,
    /// The text after the name, which may be empty.
    pub detail: String,
    pub uses: Option<Uses>,
}

impl SummaryItem {
    pub fn new(name: impl Into<String>, detail: impl Into<String>) -> Self {
        Self { name: name.into(), detail: detail.into(), uses: None }
    }
}

/// Returns one item per attack, such as `Long sword` with `hits AC 0 on 17, 1d8+6`, then the free-text weapons.
pub fn list_attacks(view: &CharacterView<'_>) -> Vec<SummaryItem> {
    let mut items = Vec::new();
    for AttackSummary { attack, thrown } in summarise_attacks(view) {
        let mut parts = vec![format!("hits AC 0 on {}", attack.compute_target_roll(0)), attack.format_damage()];
        parts.extend(attack.format_range_and_rate());
        if let Some(thrown) = thrown {
            parts.push(format!("thrown on {}", thrown.compute_target_roll(0)));
            parts.extend(thrown.format_range_and_rate());
        }
        parts.extend(attack.format_armour_class_without_shield());
        items.push(SummaryItem::new(attack.title(), parts.join(", ")));
    }
    items.extend(filter_non_blank(&view.character.weapons).map(|weapon| SummaryItem::new(weapon, "")));
    items
}

/// Returns `true` if `capability` affects spells, attack rolls or saves in a way that no stat includes.
fn is_needed_in_combat(capability: &Capability) -> bool {
    ["spell", "to hit", "save"].iter().any(|term| capability.description.contains(term))
        && !is_included_in_stats(capability)
}

fn is_included_in_stats(capability: &Capability) -> bool {
    capability.description.contains("already included")
}

/// Returns the racial traits that are needed in combat, then the class powers. A power has a `detail` only if it is
/// needed in combat, or has daily uses or a number that no stat includes.
pub fn list_powers(view: &CharacterView<'_>) -> Vec<SummaryItem> {
    let build_item = |power: Capability| {
        let has_number = power.description.contains(|ch: char| ch.is_ascii_digit()) && !is_included_in_stats(&power);
        let uses = Uses::for_capability(view.character, &power);
        let has_detail = has_number || uses.is_some() || is_needed_in_combat(&power);
        SummaryItem { name: power.name, detail: if has_detail { power.description } else { String::new() }, uses }
    };
    let traits = view.race_capabilities().into_iter().filter(is_needed_in_combat);
    traits.chain(view.class_capabilities()).map(build_item).collect()
}

/// The spells of one list and spell level, or the free-text spells.
pub struct SpellSection {
    pub title: String,
    pub spells: Vec<SummaryItem>,
}

/// Returns the known spells by list and spell level, then the free-text spells. `format_stats` formats each detail.
pub fn list_spell_sections(view: &CharacterView<'_>, format_stats: fn(&SpellStats) -> String) -> Vec<SpellSection> {
    let build_item = |name: &str, detail: String, is_cast: bool| SummaryItem {
        uses: Some(Uses::for_spell(is_cast)),
        ..SummaryItem::new(name, detail)
    };
    let mut sections = Vec::new();
    for group in view.build_spell_groups() {
        let title = format!("{}, caster level {}", group.title(), view.compute_caster_level(group.list));
        let spells = group.known.iter().map(|(_, spell)| {
            build_item(&spell.name, format_stats(&view.compute_spell_stats(&spell.list, &spell.name)), spell.is_cast)
        });
        sections.push(SpellSection { title, spells: spells.collect() });
    }
    let spells = filter_non_blank(&view.character.spells).map(|name| build_item(name, String::new(), false));
    sections.push(SpellSection { title: "Spells".to_owned(), spells: spells.collect() });
    sections.retain(|section| !section.spells.is_empty());
    sections
}

/// Formats as `Torch` or `Torch × 3`.
pub fn format_with_count(gear: &Gear) -> String {
    if gear.count == 1 {
        gear.display_name()
    } else {
        format!("{}\u{a0}×\u{a0}{}", gear.display_name(), text::format_number(gear.count.into()))
    }
}

/// Iterates over the owned magic items, including stored ones. Empty if the adventuring rules are disabled.
pub fn iter_magic_gear<'a>(view: &'a CharacterView<'_>) -> impl Iterator<Item = &'a Gear> {
    view.character.gear.iter().filter(|gear| view.toggles.adventuring && gear.count > 0 && gear.is_magic(view.rules))
}

/// Returns what `gear` does. A spell scroll also has the statistics of its spell.
pub fn describe_magic_item(view: &CharacterView<'_>, gear: &Gear) -> String {
    let description = gear.format_description(view.rules);
    match view.compute_scroll_spell_stats(gear) {
        Some((caster_level, stats)) => {
            format!("{description} At caster level {caster_level}: {}", stats.format_for_casting())
        }
        None => description,
    }
}

/// Returns what each worn or carried magic item does, unless the character's stats already include its effect.
/// Magic armour is listed, because its bonus also applies to some saves.
pub fn list_item_effects(view: &CharacterView<'_>) -> Vec<SummaryItem> {
    let is_in_stats = |gear: &Gear| {
        gear.magic_bonus != 0 && gear.kind(view.rules) != GearKind::Armour
            || !view.is_supply(gear) && !gear.list_modifiers(view.rules).is_empty()
    };
    let gear = iter_magic_gear(view).filter(|gear| gear.is_on_person() && !is_in_stats(gear));
    let items = gear.map(|gear| SummaryItem::new(gear.display_name(), describe_magic_item(view, gear)));
    items.filter(|item| !item.detail.is_empty()).collect()
}

/// Formats the purse and the worn and carried gear, except weapons that are listed as attacks. Unless
/// `should_include_common` is set, ordinary gear that is neither worn nor ammunition is only counted, if there are
/// several.
pub fn format_carried(view: &CharacterView<'_>, should_include_common: bool) -> String {
    let weapon_names: HashSet<String> = view.compute_attacks().into_iter().map(|attack| attack.weapon).collect();
    let (mut names, mut common_names) = (Vec::new(), Vec::new());
    for gear in view.character.gear.iter().filter(|gear| gear.is_on_person() && !gear.name.trim().is_empty()) {
        let name = gear.display_name();
        if gear.count == 1 && weapon_names.contains(&name) {
            continue;
        }
        let is_notable = gear.is_worn() || gear.is_magic(view.rules) || gear.kind(view.rules) == GearKind::Ammunition;
        let is_common = !is_notable && gear.value.is_none() && gear.lookup_item(view.rules).is_some();
        if is_common && !should_include_common {
            common_names.push(format_with_count(gear));
        } else {
            let charges = gear.format_charges().map(|charges| format!(" ({charges})")).unwrap_or_default();
            names.push(format_with_count(gear) + &charges);
        }
    }
    if view.state.purse != Money::ZERO {
        names.push(view.state.purse.to_string());
    }
    if common_names.len() > 1 {
        names.push(text::format_plural(common_names.len(), "common item"));
    } else {
        names.append(&mut common_names);
    }
    // Some item names contain commas.
    names.join("; ")
}

/// Returns the study with the most points, such as `Forgery 32` with its status and its most advanced ability.
pub fn describe_best_study(view: &CharacterView<'_>) -> Option<SummaryItem> {
    let (name, points, status) = list_skilled_knowledge(view).into_iter().next()?;
    let description = match view.state.studies.keys().find(|study| ***study == *name) {
        Some(study) => {
            let usable_abilities = view.iter_sage_abilities(study).filter(|ability| {
                ability.status <= status && ability.covering_power.is_none() && !ability.description.is_empty()
            });
            usable_abilities.min_by_key(|ability| Reverse(ability.status)).map_or_else(
                || view.rules.get_study_description(study).to_owned(),
                |ability| {
                    let marker = if ability.is_suggested { " (suggested)" } else { "" };
                    format!("{}: {}{marker}", ability.name, ability.description)
                },
            )
        }
        None => name.parse().map(|name| view.describe_single_ability(&name).description).unwrap_or_default(),
    };
    Some(SummaryItem::new(format!("{name}\u{a0}{points}"), format!("{status}. {description}").trim_end()))
}

/// Returns the label and text of each kind of note that `character` has. The export has already removed those that were
/// not requested.
pub fn list_notes(character: &Character) -> Vec<(&'static str, &str)> {
    let notes = [("Secret", &character.secret), ("Notes", &character.notes), ("GM’s notes", &character.gm_notes)];
    notes.into_iter().map(|(label, text)| (label, text.trim())).filter(|(_, text)| !text.is_empty()).collect()
}
