//! The subset of a table's house rules that some characters need: the only rules in a JSON export for players.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

use super::{Edit, Roster};
use crate::base::{FeatureName, Result, SpellListName, SpellName, text};
use crate::character::{Character, RuleToggles};
use crate::rules::{ClassAdventuring, Feature, ModifierRule, Rulebook, Rules};

/// A named entry of a rulebook, which need not exist in it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
enum RuleId<'a> {
    Class(&'a str),
    Group(&'a str),
    Field(&'a str),
    Study(&'a str),
    Skill(&'a str),
    Area(&'a str),
    Race(&'a str),
    Item(&'a str),
    MagicItem(&'a str),
    SpellList(&'a str),
    /// A spell list and a spell name.
    Spell(&'a SpellListName, &'a SpellName),
    Spelling(&'a str),
}

type RuleIds<'a> = BTreeSet<RuleId<'a>>;

fn list_modified_items(modifiers: &[ModifierRule]) -> impl Iterator<Item = RuleId<'_>> {
    modifiers.iter().flat_map(|modifier| &modifier.weapons).map(|item| RuleId::Item(item))
}

fn list_feature_items(features: &BTreeMap<FeatureName, Feature>) -> impl Iterator<Item = RuleId<'_>> {
    features.values().flat_map(|feature| list_modified_items(&feature.modifiers))
}

fn list_adventuring_dependencies(adventuring: &ClassAdventuring) -> impl Iterator<Item = RuleId<'_>> {
    adventuring.spells_known.keys().map(|list| RuleId::SpellList(list)).chain(list_feature_items(&adventuring.powers))
}

/// Returns the entries that `id` depends on in `rulebook`, or `None` if `rulebook` lacks `id`.
fn list_dependencies<'a>(rulebook: &'a Rulebook, id: RuleId<'_>) -> Option<Vec<RuleId<'a>>> {
    Some(match id {
        RuleId::Class(name) => {
            let class = rulebook.classes.get(name)?;
            let fields = class.fields.iter().map(|field| RuleId::Field(field));
            fields
                .chain([RuleId::Group(&class.group)])
                .chain(list_adventuring_dependencies(&class.adventuring))
                .collect()
        }
        RuleId::Field(name) => rulebook.fields.get(name)?.studies.iter().map(|study| RuleId::Study(study)).collect(),
        RuleId::Race(name) => list_feature_items(&rulebook.races.get(name)?.traits).collect(),
        RuleId::Item(name) => {
            let item = rulebook.items.get(name)?;
            let ammunition = item.as_weapon().and_then(|weapon| weapon.ammunition.as_deref());
            list_modified_items(&item.modifiers).chain(ammunition.map(RuleId::Item)).collect()
        }
        RuleId::SpellList(name) => {
            let (name, list) = rulebook.spell_lists.get_key_value(name)?;
            list.iter_spells().map(|(_, spell)| RuleId::Spell(name, spell)).collect()
        }
        RuleId::Study(name) => rulebook.studies.get(name).map(|_| Vec::new())?,
        RuleId::Group(_)
        | RuleId::MagicItem(_)
        | RuleId::Skill(_)
        | RuleId::Area(_)
        | RuleId::Spell(..)
        | RuleId::Spelling(_) => Vec::new(),
    })
}

/// Adds the entries that `character` refers to by their exact names.
fn add_named_rules<'a>(required_ids: &mut RuleIds<'a>, character: &'a Character) {
    let state = character.state();
    required_ids.extend(state.classes.iter().map(|class| RuleId::Class(class)));
    required_ids.extend(state.choices.fields().map(|field| RuleId::Field(field)));
    required_ids.extend(state.studies.keys().chain(character.subjects.keys()).map(|study| RuleId::Study(study)));
    required_ids.extend(character.custom_abilities.iter().map(|ability| RuleId::Study(&ability.study)));
    required_ids.extend(state.skills.keys().map(|skill| RuleId::Skill(skill)));
    required_ids.extend(character.areas.iter().map(|area| RuleId::Area(&area.name)));
    required_ids.extend(character.gear.iter().filter_map(|gear| gear.magic_item.as_deref()).map(RuleId::MagicItem));
    for spell in &character.known_spells {
        required_ids.extend([RuleId::SpellList(&spell.list), RuleId::Spell(&spell.list, &spell.name)]);
    }
}

/// Adds the entries of `rules` that a search for one of `character`'s names finds.
fn add_matched_rules<'a>(required_ids: &mut RuleIds<'a>, character: &Character, rules: &'a Rules) {
    let state = character.state();
    required_ids.extend(rules.lookup_race(&character.race).map(|(race, _)| RuleId::Race(race)));
    let gear = character.gear.iter().map(|gear| gear.lookup_item(rules));
    let weapons = state.weapons.iter().chain(&state.specialisation).map(|weapon| rules.lookup_item(weapon));
    required_ids.extend(gear.chain(weapons).flatten().map(|(item, _)| RuleId::Item(item)));

    // A study from outside the class is listed under the first field that contains it.
    let class_rules = rules.class_rules(&state.classes);
    for study in state.studies.keys().filter(|study| !class_rules.curriculum.has_study(study)) {
        let field = rules.fields.iter().find(|(_, field)| field.studies.contains(study));
        required_ids.extend(field.map(|(field, _)| RuleId::Field(field)));
    }
    for ability in state.abilities.keys() {
        let name = rules.resolve_alias(ability);
        let study = rules.studies.iter().find(|(_, study)| study.has_ability_description(name));
        required_ids.extend(study.map(|(study, _)| RuleId::Study(study)));
    }
    for name in state.abilities.keys().map(|ability| &**ability).chain([character.race.as_str()]) {
        let key = text::normalise_name(name);
        let spellings = rules.aliases.keys().filter(|spelling| text::normalise_name(spelling) == key);
        required_ids.extend(spellings.map(|spelling| RuleId::Spelling(spelling)));
    }
}

/// Extends `required_ids` until it is closed under the dependencies in `rules`, and no entry that retains its `base`
/// definition depends on a removed entry.
fn add_dependencies<'a>(required_ids: &mut RuleIds<'a>, rules: &'a Rulebook, base: &'a Rulebook) {
    let base_ids: Vec<RuleId<'a>> = (base.classes.keys().map(|name| RuleId::Class(name)))
        .chain(base.fields.keys().map(|name| RuleId::Field(name)))
        .chain(base.races.keys().map(|name| RuleId::Race(name)))
        .chain(base.items.keys().map(|name| RuleId::Item(name)))
        .collect();
    let mut pending: Vec<RuleId<'a>> = required_ids.iter().copied().collect();
    while let Some(id) = pending.pop() {
        let related_ids = list_dependencies(rules, id).unwrap_or_else(|| {
            let is_dependent =
                |other_id: &RuleId<'_>| list_dependencies(base, *other_id).is_some_and(|ids| ids.contains(&id));
            base_ids.iter().copied().filter(is_dependent).collect()
        });
        pending.extend(related_ids.into_iter().filter(|related_id| required_ids.insert(*related_id)));
    }
}

/// Copies the entry `name` from `source` to `target`, or removes it from `target` if `source` lacks it.
fn copy_entry<K, V>(target: &mut BTreeMap<K, V>, source: &BTreeMap<K, V>, name: &str)
where
    K: Clone + Ord + std::borrow::Borrow<str>,
    V: Clone,
{
    match source.get_key_value(name) {
        Some((key, value)) => target.insert(key.clone(), value.clone()),
        None => target.remove(name),
    };
}

/// Copies the definition and description that `source` uses for the spell `name` of `list`.
fn copy_spell(target: &mut Rulebook, source: &Rulebook, list: &SpellListName, name: &SpellName) {
    let definition = source.spells.find(list, name);
    if definition != target.spells.find(list, name) {
        target.spells.insert(list, name, definition.cloned().unwrap_or_default());
    }
    copy_entry(&mut target.spell_descriptions, &source.spell_descriptions, name);
    copy_entry(&mut target.adventuring.effects, &source.adventuring.effects, name);
}

/// Returns `base` with the settings of `rules` that apply to every character. The lists that only the GM picks
/// from (templates, trades, kits, custom awards, areas, conditions and custom effects) stay as in `base`.
fn copy_general_rules(rules: &Rulebook, base: &Rulebook) -> Rulebook {
    let mut rulebook = Rulebook {
        knowledge: rules.knowledge.clone(),
        adventuring: rules.adventuring.clone(),
        creation: rules.creation.clone(),
        experience: rules.experience.clone(),
        training: rules.training.clone(),
        honour: rules.honour.clone(),
        alignment: rules.alignment.clone(),
        areas: rules.areas.clone(),
        attributes: rules.attributes.clone(),
        non_levelled: rules.non_levelled.clone(),
        tables: rules.tables.clone(),
        ..base.clone()
    };
    let default_awards = &base.experience.awards;
    rulebook.experience.awards.retain(|award| {
        default_awards.iter().any(|default| default.name == award.name && default.group == award.group)
    });
    if rulebook.experience.awards.is_empty() {
        rulebook.experience.awards.clone_from(default_awards);
    }
    rulebook.areas.presets.clone_from(&base.areas.presets);
    rulebook.areas.descriptions.clone_from(&base.areas.descriptions);
    rulebook.areas.suggested_descriptions.clone_from(&base.areas.suggested_descriptions);
    rulebook.adventuring.conditions.clone_from(&base.adventuring.conditions);
    rulebook.adventuring.effects.retain(|name, _| base.adventuring.effects.contains_key(name));
    for (name, effect) in &base.adventuring.effects {
        rulebook.adventuring.effects.entry(name.clone()).or_insert_with(|| effect.clone());
    }
    rulebook.adventuring.default_kit = base.adventuring.default_kit.clone();
    rulebook
}

/// Drops the names of absent entries from the lists that only permit or suggest them.
fn remove_dangling_names(rulebook: &mut Rulebook) {
    let Rulebook { classes, races, items, kits, adventuring, .. } = rulebook;
    for race in races.values_mut() {
        race.classes.retain(|class| classes.contains_key(class));
        race.age_by_class.retain(|class, _| classes.contains_key(class));
    }
    for class in classes.values_mut().map(|class| &mut class.adventuring).chain([&mut adventuring.non_levelled]) {
        class.kits.retain(|kit| kits.contains_key(kit));
        for permitted_names in class.allowed_weapons.iter_mut().chain(&mut class.allowed_armour) {
            permitted_names.retain(|item| items.contains_key(item));
        }
    }
    let kit_slots = kits.values_mut().flat_map(|kit| kit.required_slots.iter_mut().chain(&mut kit.optional_slots));
    for slot in kit_slots.chain(&mut adventuring.travel_basics).chain(&mut adventuring.travel_supplies) {
        slot.alternatives.retain(|item| items.contains_key(item));
    }
}

/// Returns the built-in rules plus the parts of `rules` that determine the stats and class choices of `characters`.
pub fn select_required_rules(rules: &Rules, characters: &[Arc<Character>]) -> Result<Rules> {
    overlay_required_rules(rules, &Rules::built_in(), characters)
}

/// Returns `base` with the parts of `rules` that determine the stats and class choices of `characters`.
fn overlay_required_rules(rules: &Rules, base: &Rules, characters: &[Arc<Character>]) -> Result<Rules> {
    if rules == base {
        return Ok(base.clone());
    }
    let adventuring = &rules.adventuring;
    let mut required_ids = RuleIds::from([RuleId::Race(&adventuring.default_race), RuleId::Item(&adventuring.unarmed)]);
    required_ids.extend(list_adventuring_dependencies(&adventuring.non_levelled));
    for character in characters {
        add_named_rules(&mut required_ids, character);
        add_matched_rules(&mut required_ids, character, rules);
        // An entry of `base` that a house rule changed or removed must not match again.
        add_matched_rules(&mut required_ids, character, base);
    }
    add_dependencies(&mut required_ids, rules, base);

    let mut rulebook = copy_general_rules(rules, base);
    for id in required_ids {
        match id {
            RuleId::Class(name) => copy_entry(&mut rulebook.classes, &rules.classes, name),
            RuleId::Group(name) => copy_entry(&mut rulebook.groups, &rules.groups, name),
            RuleId::Field(name) => copy_entry(&mut rulebook.fields, &rules.fields, name),
            RuleId::Study(name) => copy_entry(&mut rulebook.studies, &rules.studies, name),
            RuleId::Skill(name) => {
                copy_entry(&mut rulebook.skills, &rules.skills, name);
                copy_entry(&mut rulebook.suggested_skills, &rules.suggested_skills, name);
            }
            RuleId::Area(name) => {
                copy_entry(&mut rulebook.areas.descriptions, &rules.areas.descriptions, name);
                copy_entry(&mut rulebook.areas.suggested_descriptions, &rules.areas.suggested_descriptions, name);
            }
            RuleId::Race(name) => copy_entry(&mut rulebook.races, &rules.races, name),
            RuleId::Item(name) => copy_entry(&mut rulebook.items, &rules.items, name),
            RuleId::MagicItem(name) => copy_entry(&mut rulebook.magic_items, &rules.magic_items, name),
            RuleId::SpellList(name) => copy_entry(&mut rulebook.spell_lists, &rules.spell_lists, name),
            RuleId::Spell(list, name) => copy_spell(&mut rulebook, rules, list, name),
            RuleId::Spelling(name) => copy_entry(&mut rulebook.aliases, &rules.aliases, name),
        }
    }
    remove_dangling_names(&mut rulebook);
    Rules::from_rulebook(rulebook)
}

impl Roster {
    /// Builds the edit that adopts the toggles of `theirs` and the rules that its characters need. This roster's other
    /// house rules stay.
    pub fn build_adopt_rules_edit(&self, theirs: &Self) -> Result<Edit> {
        let rules = overlay_required_rules(&theirs.rules, &self.rules, &theirs.characters)?;
        let toggles = RuleToggles { unknown_fields: self.toggles.unknown_fields.clone(), ..theirs.toggles.clone() };
        Ok(Edit::Batch(vec![Edit::SetRules(rules), Edit::SetToggles(toggles)]))
    }
}
