//! Describes each searchable rule.

use std::collections::BTreeMap;

use super::{RuleDetail, RuleEntry, RuleKind};
use crate::base::{Level, SpellListName, text};
use crate::rules::{CatalogueSkill, Rulebook, SageAbility, SpellLevel};

/// Collects details by kind and name, so that a spell on several lists is one entry.
#[derive(Default)]
struct EntryBuilder<'a>(BTreeMap<(RuleKind, &'a str), RuleEntry>);

impl<'a> EntryBuilder<'a> {
    fn add_detail(&mut self, kind: RuleKind, name: &'a str, detail: RuleDetail, is_suggested: bool) -> &mut RuleEntry {
        let entry = self.0.entry((kind, name)).or_insert_with(|| RuleEntry {
            kind,
            name: name.to_owned(),
            is_suggested,
            details: Vec::new(),
            unlocking_studies: Vec::new(),
        });
        entry.is_suggested &= is_suggested;
        entry.details.push(detail);
        entry
    }

    fn add_studies(&mut self, rulebook: &'a Rulebook, has_suggestions: bool) {
        for study in rulebook.studies.keys() {
            let fields = rulebook.fields.iter().filter(|(_, field)| field.studies.contains(study));
            let title = text::join(fields.map(|(name, _)| name), ", ");
            let detail = RuleDetail { title, text: rulebook.get_study_description(study).to_owned() };
            self.add_detail(RuleKind::Study, study, detail, false);
            for ability in rulebook.iter_sage_abilities(study, has_suggestions) {
                let SageAbility { name, status, is_suggested, .. } = ability;
                let text = mark_suggested(ability.description, is_suggested);
                let detail = RuleDetail { title: format!("{name}, {status}"), text: text.clone() };
                self.add_detail(RuleKind::Study, study, detail, false);
                let detail = RuleDetail { title: format!("{study}, {status}"), text };
                let entry = self.add_detail(RuleKind::Ability, name, detail, is_suggested);
                entry.unlocking_studies.push((study.clone(), status));
            }
        }
    }

    fn add_spells(&mut self, rulebook: &'a Rulebook, has_suggestions: bool) {
        for (list, spells) in &rulebook.spell_lists {
            for (level, names) in SpellLevel::all().zip(&spells.levels) {
                let caster_level = find_first_caster_level(rulebook, list, level);
                let title =
                    format!("{}-level {list} spell, at caster level {caster_level}", text::format_ordinal(level.get()));
                for name in names {
                    let stats = rulebook.compute_spell_stats(list, name, caster_level, has_suggestions);
                    let text = format!("{}\n{}", stats.format_summary(), stats.format_description()).trim().to_owned();
                    self.add_detail(
                        RuleKind::Spell,
                        name,
                        RuleDetail { title: title.clone(), text },
                        stats.is_suggested,
                    );
                }
            }
        }
    }

    fn add_skills(&mut self, rulebook: &'a Rulebook, has_suggestions: bool) {
        for CatalogueSkill { name, skill, is_suggested } in rulebook.iter_skills(has_suggestions) {
            let title = text::join_with_dots([
                skill.ability.name().to_owned(),
                format!("mastery die {}", skill.mastery_die),
                format!("{} gp per course", skill.fee),
            ]);
            let text = if has_suggestions && skill.description.is_empty() && !skill.suggested_use.is_empty() {
                mark_suggested(&skill.suggested_use, true)
            } else {
                mark_suggested(&skill.description, is_suggested)
            };
            self.add_detail(RuleKind::Skill, name, RuleDetail { title, text }, is_suggested);
        }
    }

    fn add_items(&mut self, rulebook: &'a Rulebook) {
        for (name, item) in &rulebook.items {
            let title = match (item.compute_price(item.pack_quantity()), item.pack_quantity()) {
                (None, _) => "Not for sale".to_owned(),
                (Some(price), 1) => price.to_string(),
                (Some(price), quantity) => format!("{price} for {quantity}"),
            };
            self.add_detail(RuleKind::Item, name, RuleDetail { title, text: item.format_summary() }, false);
        }
        for (name, magic_item) in &rulebook.magic_items {
            let detail = RuleDetail { title: magic_item.format_summary(), text: magic_item.description.clone() };
            self.add_detail(RuleKind::Item, name, detail, false);
        }
    }
}

fn mark_suggested(description: &str, is_suggested: bool) -> String {
    if is_suggested { format!("{description} (suggested)") } else { description.to_owned() }
}

/// Returns the lowest level at which a class with a full caster level knows spells of `level` from `list`, or 1 if
/// there is no such class.
fn find_first_caster_level(rulebook: &Rulebook, list: &SpellListName, level: SpellLevel) -> Level {
    let full_casters =
        rulebook.classes.values().map(|class| &class.adventuring).filter(|class| class.caster_level.is_none());
    let row_indexes = full_casters.filter_map(|class| {
        class
            .spells_known
            .get(list)?
            .iter()
            .position(|row| level.look_up(row).is_some_and(|spell_count| *spell_count > 0))
    });
    Level::new(row_indexes.min().unwrap_or(0) as i64 + 1)
}

/// Returns every entry, sorted by kind and name. Suggested content is omitted unless `has_suggestions`.
pub(super) fn build_entries(rulebook: &Rulebook, has_suggestions: bool) -> Vec<RuleEntry> {
    let mut builder = EntryBuilder::default();
    builder.add_studies(rulebook, has_suggestions);
    builder.add_spells(rulebook, has_suggestions);
    builder.add_skills(rulebook, has_suggestions);
    builder.add_items(rulebook);
    builder.0.into_values().collect()
}
