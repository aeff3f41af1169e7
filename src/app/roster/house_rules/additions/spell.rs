//! The form for a new spell.

use std::collections::BTreeSet;

use egui::Ui;

use super::{Draft, parse_new_name, show_text_field};
use crate::app::widgets::{self, NumberField};
use crate::base::{Result, SpellListName, text};
use crate::exchange::house_rules::parse_spell_roll;
use crate::rules::{Rulebook, Rules, SpellDefinition, SpellLevel, SpellRollKind};

#[derive(Clone, PartialEq)]
pub struct SpellDraft {
    lists: BTreeSet<SpellListName>,
    level: i64,
    definition: SpellDefinition,
    dice: String,
    roll_kind: SpellRollKind,
}

impl Default for SpellDraft {
    fn default() -> Self {
        let (definition, roll_kind) = (SpellDefinition::default(), SpellRollKind::Damage);
        Self { lists: BTreeSet::new(), level: 1, definition, dice: String::new(), roll_kind }
    }
}

impl SpellDraft {
    fn show_lists(&mut self, ui: &mut Ui, rules: &Rules) {
        ui.horizontal_wrapped(|ui| {
            for list in rules.spell_lists.keys() {
                let mut is_selected = self.lists.remove(list);
                ui.checkbox(&mut is_selected, text::capitalise_first(list));
                self.lists.extend(is_selected.then(|| list.clone()));
            }
        });
    }
}

impl Draft for SpellDraft {
    const NOUN: &'static str = "spell";
    const NAME_PLACEHOLDER: &'static str = "Frost Lance";

    fn ui(&mut self, ui: &mut Ui, _: &str, rules: &Rules) {
        widgets::show_columns(ui, &[72.0, 0.0], |ui, column_index| {
            if column_index == 0 {
                NumberField::new("Spell level", 1..=SpellLevel::MAX.into()).show_with_label(ui, &mut self.level);
            } else {
                widgets::show_labelled(ui, "Cast by", |ui| self.show_lists(ui, rules));
            }
        });
        let definition = &mut self.definition;
        show_text_field(ui, "What it does", "", &mut definition.effect);
        widgets::show_columns(ui, &[0.0; 4], |ui, column_index| match column_index {
            0 => show_text_field(ui, "Range", "60 ft", &mut definition.range),
            1 => show_text_field(ui, "Duration", "{level} rounds", &mut definition.duration),
            2 => show_text_field(ui, "Area", "1 creature", &mut definition.area),
            _ => show_text_field(ui, "Save", "half", &mut definition.save),
        });
        widgets::show_columns(ui, &[0.0, 0.0], |ui, column_index| {
            if column_index == 0 {
                show_text_field(ui, "Dice, if any", "1d6 per level", &mut self.dice);
            } else {
                let options = [(SpellRollKind::Damage, "Damage"), (SpellRollKind::Healing, "Healing")];
                widgets::show_labelled(ui, "Rolled for", |ui| {
                    widgets::show_segmented_control(ui, &mut self.roll_kind, &options)
                });
            }
        });
    }

    fn add_to(&self, name: &str, rulebook: &mut Rulebook) -> Result<()> {
        ensure!(!self.lists.is_empty(), "Select who casts it.");
        let level_index = SpellLevel::try_from(self.level)?.get() as usize - 1;
        let roll = parse_spell_roll(self.dice.trim(), self.roll_kind)?;
        let definition = SpellDefinition { roll, ..self.definition.clone() };
        definition.validate()?;
        for (list_name, list) in rulebook.spell_lists.iter_mut().filter(|(name, _)| self.lists.contains(*name)) {
            let name = parse_new_name(name, list.levels.iter().flatten())?;
            list.levels.resize(list.levels.len().max(level_index + 1), Vec::new());
            rulebook.spells.insert(list_name, &name, definition.clone());
            list.levels[level_index].push(name);
        }
        Ok(())
    }
}
