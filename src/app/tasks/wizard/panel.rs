//! The partly made character that the wizard shows beside each step.

use std::sync::Arc;

use super::Wizard;
use super::steps::Step;
use crate::app::background::Memo;
use crate::app::components::CharacterPanel;
use crate::base::{Level, Result};
use crate::character::{Blueprint, Character, State, TableRules};
use crate::dice::DiceTray;

pub type PanelMemo = Memo<Box<Wizard>, Option<Arc<PanelModel>>>;

pub struct PanelModel {
    character: Character,
    /// The character's state, at the starting level even if the later levels are not rolled yet.
    state: State,
    /// The state before the dice of the current step, if it has any.
    old_state: Option<State>,
    tray: DiceTray,
    current_level: Level,
}

impl PanelModel {
    pub fn character(&self) -> &Character {
        &self.character
    }

    pub fn build_panel<'a>(&'a self, table_rules: TableRules<'a>) -> CharacterPanel<'a> {
        let view = table_rules.view(&self.character);
        CharacterPanel {
            view: view.with_state(&self.state),
            old_view: self.old_state.as_ref().map(|state| view.with_state(state)),
            requests: self.tray.requests(),
            current_level: self.current_level,
        }
    }
}

impl Wizard {
    /// Returns the panel's model, or `None` while the wizard's input is invalid.
    pub(super) fn get_panel_model(
        &mut self,
        step: Step,
        blueprint: &Blueprint,
        table_rules: TableRules<'_>,
    ) -> Option<Arc<PanelModel>> {
        let mut memo = std::mem::take(&mut self.panel_memo.0);
        // Building replaces the tray's requests, which the step needs, so it uses a clone.
        let build_model = || self.clone().build_panel_model(step, blueprint, table_rules).ok().map(Arc::new);
        let model = memo.get(Box::new(self.clone()), build_model).clone();
        self.panel_memo.0 = memo;
        model
    }

    fn build_panel_model(
        mut self,
        step: Step,
        blueprint: &Blueprint,
        table_rules: TableRules<'_>,
    ) -> Result<PanelModel> {
        let (curriculum, choices) = (&table_rules.rules.class_rules(&self.classes).curriculum, &blueprint.choices);
        let step_level = match step {
            Step::Choose(level) | Step::Dice(_, level) => level,
            _ => blueprint.level,
        };
        let is_complete = |level: &Level| curriculum.validate_complete(&choices.get_level(*level), choices).is_ok();
        let last_level = Level::NONE.iter_up_to(step_level).take_while(is_complete).last().unwrap_or(Level::NONE);
        let old_state = match step {
            Step::Dice(level, _) => {
                Some(self.build_character(blueprint, level.previous(), table_rules)?.state().clone())
            }
            _ => None,
        };
        let base_character = self.build_character(blueprint, last_level, table_rules)?;
        // A loadout that is over budget cannot be applied.
        let character = self.equip_character(&base_character, table_rules).unwrap_or(base_character);
        let character = self.add_face(character, table_rules);
        let level = if self.classes.is_empty() { Level::NONE } else { blueprint.level };
        Ok(PanelModel {
            state: character.state().with_level(level),
            character,
            old_state,
            tray: self.tray,
            current_level: if matches!(step, Step::Choose(_)) { step_level } else { last_level.max(Level::FIRST) },
        })
    }
}
