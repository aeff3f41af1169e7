//! Applies a parsed record to a character: either one just built from it, or an existing one with the same name.
//!
//! A blank cell changes nothing, and lists are additive. Each total that differs gets a journal entry, so that the
//! journal stays consistent.

use std::sync::Arc;

use super::build::BuildError;
use super::columns::Column;
use super::item_lists;
use super::parsed_record::ParsedRecord;
use super::write::format_cell;
use crate::base::{Honour, Points, Result, SkillName, UnknownFields, Xp, text};
use crate::character::entry::{Award, PointsSource, PointsTarget, Proficiency};
use crate::character::{
    Character, CharacterView, Entry, Gear, KnownSpell, LevelUpRequest, TableRules, split_magic_bonus,
};
use crate::dice::SeededRng;
use crate::rules::{Ability, ClassRules, LevelChoices, Score};

const REASON: &str = "Entered from a table";

/// Updates a character to match a record.
struct RecordApplier<'a> {
    record: &'a ParsedRecord,
    character: &'a mut Character,
    table_rules: TableRules<'a>,
    warnings: Vec<String>,
}

impl RecordApplier<'_> {
    fn view(&self) -> CharacterView<'_> {
        self.table_rules.view(self.character)
    }

    fn record_entry(
        &mut self,
        column: Column,
        build_entry: impl FnOnce(&CharacterView<'_>) -> Result<Entry>,
    ) -> Result<(), BuildError> {
        let entry = build_entry(&self.view()).map_err(|error| (Some(column), error))?;
        self.character.journal.append_entry(entry);
        Ok(())
    }

    fn apply_scores(&mut self) -> Result<(), BuildError> {
        let (record, view) = (self.record, self.view());
        let (mut scores, alignment) = (view.scores(), record.alignment.unwrap_or(view.state.alignment));
        for ability in Ability::ALL {
            let integer = record.scores.get(&ability).copied().unwrap_or(scores[ability].base());
            let percentile = record.percentiles.get(&ability).copied().unwrap_or(scores[ability].percentile());
            scores[ability] = Score::new_clamped(integer, percentile);
        }
        if scores == view.scores() && alignment == view.state.alignment {
            return Ok(());
        }
        self.record_entry(Column::Alignment, |view| view.build_override_entry(scores, alignment))
    }

    fn apply_totals(&mut self) -> Result<(), BuildError> {
        let (record, state) = (self.record, self.character.state().clone());
        if let Some(xp) = record.xp.filter(|xp| *xp != state.xp) {
            // The value already includes any bonus, and is applied even beyond the XP freeze.
            let gained_xp = xp - state.xp;
            self.record_entry(Column::Xp, |view| {
                Ok(Entry::Award(Award {
                    base: gained_xp,
                    gained: gained_xp,
                    bonuses: Vec::new(),
                    ..view.build_award(REASON, Xp::ZERO)?
                }))
            })?;
        }
        if let Some(max) = record.max_hit_points.filter(|max| *max != state.hit_points) {
            self.record_entry(Column::HitPoints, |view| view.build_hit_points_entry(max - state.hit_points, REASON))?;
        }
        if let Some(current_hp) = record.current_hit_points {
            self.character.set_hit_points(current_hp);
        }
        if let Some(purse) = record.purse.filter(|purse| *purse != state.purse) {
            self.record_entry(Column::Gold, |view| view.build_coins_entry(purse - state.purse, REASON))?;
        }
        if let Some(honour) = record.honour.filter(|honour| *honour != state.honour && self.view().has_honour()) {
            self.record_entry(Column::Honour, |view| view.build_honour_entry(honour - state.honour, REASON))?;
        }
        let fame = record.fame.zip(self.view().fame_effects().map(|renown| renown.fame));
        if let Some((fame, current_fame)) = fame.filter(|(fame, current_fame)| fame != current_fame) {
            self.record_entry(Column::Fame, |view| view.build_fame_entry(fame - current_fame, REASON))?;
        }
        Ok(())
    }

    fn apply_status(&mut self) {
        if let Some(status) = self.record.status.filter(|status| *status != self.view().status()) {
            self.character.status = status;
        }
        self.character.is_henchman = self.record.is_henchman.unwrap_or(self.character.is_henchman);
    }

    fn apply_knowledge(&mut self) -> Result<(), BuildError> {
        let knowledge = &self.record.knowledge;
        let studies = knowledge
            .totals
            .iter()
            .map(|(study, points)| (Column::Study(study.clone()), PointsTarget::Study(study.clone()), *points));
        let abilities = knowledge.single_abilities.iter().flatten();
        let abilities =
            abilities.map(|(name, points)| (Column::SingleAbilities, PointsTarget::Ability(name.clone()), *points));
        for (column, target, points) in studies.chain(abilities) {
            let delta = points - self.view().get_direct_points(&target);
            if delta != Points::ZERO {
                self.record_entry(column, |view| {
                    view.build_points_entry(target, delta, PointsSource::Correction, "", false)
                })?;
            }
        }
        for (skill, percent) in &knowledge.skills {
            if self.character.state().skills.get(skill).copied().unwrap_or_default() != *percent {
                self.record_entry(Column::Skills, |view| view.build_skill_entry(skill.clone(), *percent))?;
            }
        }
        for (study, subjects) in &knowledge.subjects {
            if let Err(error) = self.view().validate_subjects(study, subjects) {
                self.warnings.push(format!("The subjects of {study} were imported, but are invalid. {error}"));
            }
            self.character.subjects.insert(study.clone(), subjects.clone());
        }
        Ok(())
    }

    fn apply_text_cells(&mut self) {
        let (record, character) = (self.record, &mut *self.character);
        for (column, text) in &record.text_cells {
            let (existing_tag, is_notes) = match column {
                Column::Race => (&mut character.race, false),
                Column::Pronouns => (&mut character.pronouns, false),
                Column::Secret => (&mut character.secret, false),
                Column::Manner => (&mut character.manner, false),
                Column::Looks => (&mut character.appearance, false),
                Column::Player => (&mut character.player, false),
                Column::Group => (&mut character.group, false),
                Column::Town => (&mut character.town, false),
                Column::Role => (&mut character.role, false),
                Column::GmNotes => (&mut character.gm_notes, true),
                _ => (&mut character.notes, true),
            };
            // Notes are appended to, so existing text is never lost.
            if !is_notes || text.contains(existing_tag.trim()) {
                existing_tag.clone_from(text);
            } else if !existing_tag.contains(text) {
                *existing_tag = format!("{}\n\n{text}", existing_tag.trim_end());
            }
        }
        if record.text_cells.contains_key(&Column::Manner) {
            crate::character::random_details::extract_secret_from_manner(character);
        }
        for tag in &record.tags {
            if !character.tags.iter().any(|existing_tag| existing_tag.to_lowercase() == tag.to_lowercase()) {
                character.tags.push(tag.clone());
            }
        }
        character.has_xp_talent = record.has_talent.unwrap_or(character.has_xp_talent);
    }

    /// Adds missing gear and updates existing gear from the record. Nothing is removed, because a spreadsheet rarely
    /// lists every item.
    fn apply_gear(&mut self) {
        let (inventory, rules) = (&self.record.inventory, self.table_rules.rules);
        let lists = [
            (Column::Weapons, &inventory.weapons),
            (Column::Armour, &inventory.armour),
            (Column::Gear, &inventory.gear),
        ];
        let mut loadout = self.view().to_loadout();
        // Indexes of existing gear not yet matched by an item in the record.
        let mut unmatched_indexes: Vec<usize> = (0..loadout.gear.len()).collect();
        let existing_texts: Vec<String> =
            loadout.gear.iter().map(|gear| item_lists::format_reimported_gear(gear, rules)).collect();
        // Seeded by the character, so that the preview and the import roll the same charges.
        let (rng, mut unknown_names) = (&mut SeededRng::from_seed(self.character.id.into()), Vec::new());
        for (column, list) in lists {
            for parsed_item in list {
                let (gear, formatted_gear) = (&parsed_item.gear, item_lists::format_gear(&parsed_item.gear, rules));
                let is_known = gear.is_in_rules(rules) || !gear.modifiers.is_empty() && column != Column::Weapons;
                if !is_known && column != Column::Gear {
                    unknown_names.push(text::truncate_for_message(&gear.name));
                }
                if column == Column::Weapons && self.character.weapons.contains(&formatted_gear) {
                    continue;
                }
                if column == Column::Weapons && !is_known {
                    self.character.weapons.push(formatted_gear);
                    continue;
                }
                if let Some(position) =
                    unmatched_indexes.iter().position(|index| existing_texts[*index] == formatted_gear)
                {
                    unmatched_indexes.remove(position);
                    continue;
                }
                let name_key = text::normalise_name(&gear.name);
                let has_same_name =
                    |index: &usize| text::normalise_name(split_magic_bonus(&loadout.gear[*index].name).0) == name_key;
                let index = if let Some(position) = unmatched_indexes.iter().position(has_same_name) {
                    let index = unmatched_indexes.remove(position);
                    parsed_item.apply_to(&mut loadout.gear[index]);
                    index
                } else {
                    let mut gear = gear.clone();
                    gear.roll_properties(rules, rng);
                    if parsed_item.has_location {
                        loadout.gear.push(gear);
                        loadout.gear.len() - 1
                    } else {
                        loadout.add_gear(rules, gear)
                    }
                };
                if parsed_item.has_location {
                    loadout.set_location(rules, index, gear.location);
                }
            }
        }
        self.character.gear = loadout.gear;
        if !unknown_names.is_empty() && self.table_rules.toggles.adventuring {
            self.warnings
                .push(format!("Imported as text, without combat stats: {}.", text::format_list(unknown_names)));
        }
    }

    /// Proficiencies on a sheet are assumed to be legitimate, so no slot or course is required.
    fn apply_proficiencies(&mut self) {
        let (inventory, view) = (&self.record.inventory, self.view());
        let mut loadout = view.to_loadout();
        loadout
            .proficiencies
            .extend(inventory.specialisation.clone().filter(|weapon| !view.state.weapons.contains(weapon)));
        match &inventory.proficiencies {
            Some(weapons) => loadout.proficiencies.extend(weapons.iter().cloned()),
            None if view.state.weapons.is_empty() && view.toggles.adventuring => view.fill_weapon_slots(&mut loadout),
            None => {}
        }
        let entry = |name: SkillName, is_specialised| {
            Entry::Weapon(Proficiency { name, is_specialised, is_removed: false, unknown_fields: UnknownFields::new() })
        };
        for weapon in loadout.proficiencies {
            if !self.character.state().weapons.contains(&weapon) {
                self.character.journal.append_entry(entry(weapon, false));
            }
        }
        if let Some(weapon) = inventory
            .specialisation
            .as_ref()
            .filter(|weapon| self.character.state().specialisation.as_ref() != Some(weapon))
        {
            if let Ok(removal_entry) = self.view().build_specialisation_removal() {
                self.character.journal.append_entry(removal_entry);
            }
            match self.view().build_specialisation_entry(weapon.clone()) {
                Ok(entry) => self.character.journal.append_entry(entry),
                Err(error) => self.warnings.push(format!("The specialisation in {weapon} was skipped. {error}")),
            }
        }
    }

    fn apply_spells(&mut self) -> Result<(), BuildError> {
        let spells = &self.record.inventory.spells;
        if spells.is_empty() {
            return Ok(());
        }
        let known_spell = self.character.known_spells.iter().map(|spell| text::normalise_name(&spell.name));
        let existing_keys: Vec<String> =
            known_spell.chain(self.character.spells.iter().map(|name| text::normalise_name(name))).collect();
        for parsed_spell in
            spells.iter().filter(|parsed_spell| !existing_keys.contains(&text::normalise_name(&parsed_spell.name)))
        {
            let view = self.view();
            let known_spell = match (view.lookup_class_spell(&parsed_spell.name), parsed_spell.level) {
                (listed, None) => listed,
                (_, Some(level)) => {
                    let spell = view.parse_spell(&parsed_spell.name).map_err(|error| (Some(Column::Spells), error))?;
                    Some(KnownSpell { level, ..spell })
                }
            };
            match known_spell.filter(|_| view.toggles.adventuring) {
                Some(spell) => self.character.known_spells.push(KnownSpell { is_cast: parsed_spell.is_cast, ..spell }),
                None => self.character.spells.push(parsed_spell.name.clone()),
            }
        }
        if !self.character.spells.is_empty() && self.table_rules.toggles.adventuring {
            let names = text::format_list(self.character.spells.iter().map(|name| text::truncate_for_message(name)));
            self.warnings.push(format!("Imported as text, because they are not on the class’s spell lists: {names}."));
        }
        Ok(())
    }

    /// Sets the armour class override only if the record's value differs from the computed one.
    fn apply_armour_class(&mut self) {
        let Some(imported_ac) =
            self.record.armour_class.filter(|imported_ac| *imported_ac != self.view().armour_class().value)
        else {
            return;
        };
        let computed_ac = self.view().compute_armour_class().value;
        self.character.armour_class_override = i32::try_from(imported_ac).ok().filter(|_| imported_ac != computed_ac);
        let is_armour = |gear: &Gear| item_lists::classify_gear(gear, self.table_rules.rules) == Column::Armour;
        if imported_ac != computed_ac
            && self.character.gear.iter().any(is_armour)
            && self.table_rules.toggles.adventuring
        {
            self.warnings.push(format!(
                "AC {imported_ac} was imported as an override; the AC calculated from armour is {computed_ac}."
            ));
        }
    }
}

/// Applies `record` to `character`, and returns the warnings.
pub(super) fn apply_record(
    record: &ParsedRecord,
    character: &mut Character,
    table_rules: TableRules<'_>,
) -> Result<Vec<String>, BuildError> {
    let mut applier = RecordApplier { record, character, table_rules, warnings: Vec::new() };
    applier.apply_text_cells();
    applier.apply_gear();
    applier.apply_scores()?;
    applier.apply_totals()?;
    applier.apply_status();
    applier.apply_knowledge()?;
    applier.apply_proficiencies();
    applier.apply_spells()?;
    applier.apply_armour_class();
    applier.character.validate().map_err(|error| (None, error))?;
    Ok(applier.warnings)
}

/// An existing roster character with a record applied.
#[derive(Clone, Debug)]
pub struct CharacterUpdate {
    pub character: Character,
    /// One line per changed value. Empty if the record changes nothing.
    pub changes: Vec<String>,
}

/// Grants levels up to the level in `record`, using its field and study choices where present.
fn grant_levels(
    record: &ParsedRecord,
    character: &mut Character,
    table_rules: TableRules<'_>,
    rng: &mut SeededRng,
) -> Result<()> {
    while character.state().level < record.level {
        let view = table_rules.view(character);
        let (level, choices) = (view.next_level()?, &view.state.choices);
        let required_choices = view.class_rules.curriculum.get_required_choices(level, choices);
        let requested_choices = LevelChoices {
            field: record
                .knowledge
                .fields
                .iter()
                .find(|field| required_choices.needs_field && !choices.has_field(field))
                .cloned(),
            study: record
                .knowledge
                .studies
                .iter()
                .find(|study| required_choices.needs_study && !choices.has_study(study))
                .cloned(),
            ..LevelChoices::new(level)
        };
        let level_choices =
            if requested_choices == LevelChoices::new(level) { view.get_planned_choices() } else { requested_choices };
        // An imported honour value already includes the gain from the level.
        let honour = record.honour.map(|_| Honour::ZERO);
        let request = LevelUpRequest {
            choices: view.complete_choices(level_choices, rng),
            honour_override: honour,
            ..LevelUpRequest::default()
        };
        let gain = view.roll_level_up(&request, rng)?;
        character.journal.append_entry(Entry::Level(Arc::new(gain)));
    }
    Ok(())
}

pub(super) fn update_character(
    record: &ParsedRecord,
    existing: &CharacterView<'_>,
    rng: &mut SeededRng,
) -> Result<CharacterUpdate> {
    let (state, mut character) = (existing.state, existing.character.clone());
    let table_rules = TableRules { rules: existing.rules, toggles: existing.toggles, company: existing.company };
    let has_same_classes =
        state.classes.len() == record.classes.len() && record.classes.iter().all(|class| state.classes.contains(class));
    ensure!(
        has_same_classes,
        "The existing character has a different class: {}.",
        ClassRules::format_label(&state.classes)
    );
    ensure!(record.level >= state.level, "The existing character is already level {}.", state.level);
    grant_levels(record, &mut character, table_rules, rng)?;
    apply_record(record, &mut character, table_rules).map_err(|(_, error)| error)?;
    // The record's spells have already been assigned to their slots.
    if record.level > state.level {
        let spells = table_rules.view(&character).suggest_spells(rng);
        character.known_spells.extend(spells);
    }

    let (updated_view, mut changes) = (table_rules.view(&character), Vec::new());
    if record.level > state.level {
        changes.push("New levels are granted, and their dice rolled where no total is given.".to_owned());
    }
    let studies = updated_view.state.studies.keys().cloned().map(Column::Study);
    for column in Column::fixed_columns().into_iter().chain(studies) {
        let [old_text, new_text] = [existing, &updated_view].map(|view| format_cell(view, &column));
        if old_text != new_text {
            let format_value = |text: &str| {
                if text.is_empty() { "nothing".to_owned() } else { text::join(text.split_whitespace(), " ") }
            };
            changes.push(format!(
                "{}: {} → {}",
                text::capitalise_first(&column.to_string()),
                format_value(&old_text),
                format_value(&new_text)
            ));
        }
    }
    Ok(CharacterUpdate { character, changes })
}
