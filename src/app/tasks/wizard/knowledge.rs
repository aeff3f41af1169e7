//! The wizard steps that choose fields and studies, and roll their dice.

use egui::Ui;

use super::Wizard;
use crate::app::components::{StudyBoard, StudyPicker};
use crate::app::tasks::step_layout::show_step_header;
use crate::app::widgets;
use crate::base::{Level, Result};
use crate::character::{Blueprint, State, TableRules};
use crate::dice::SeededRng;

const MAX_LEVELS_PER_BOARD: usize = 4;

impl Wizard {
    pub(super) fn show_choice_step(
        &mut self,
        ui: &mut Ui,
        level: Level,
        blueprint: &Blueprint,
        table_rules: TableRules<'_>,
    ) -> Result<()> {
        let class_rules = table_rules.rules.class_rules(&self.classes);
        let (title, description) =
            StudyPicker::get_prompt(class_rules.curriculum.get_required_choices(level, &blueprint.choices), level);
        show_step_header(
            ui,
            &if level > Level::FIRST { format!("Level {level}: {}", title.to_lowercase()) } else { title.to_owned() },
            description,
        );
        let partial_character = self.build_character(blueprint, level.previous(), table_rules)?;
        let (view, mut level_choices) = (table_rules.view(&partial_character), blueprint.choices.get_level(level));

        StudyPicker {
            forecaster: view.forecaster(),
            other_choices: &blueprint.choices,
            level_choices: &mut level_choices,
        }
        .show(ui);
        if level_choices != blueprint.choices.get_level(level) {
            self.requested_choices.set_level(level_choices.clone());
        }
        ensure!(level > Level::FIRST || level_choices.study.is_some(), "Select a study.");
        class_rules.curriculum.validate_complete(&level_choices, &blueprint.choices)
    }

    pub(super) fn show_dice_step(
        &mut self,
        ui: &mut Ui,
        rng: &mut SeededRng,
        (first_level, last_level): (Level, Level),
        blueprint: &Blueprint,
        table_rules: TableRules<'_>,
    ) -> Result<()> {
        let title = match first_level {
            _ if first_level < last_level => format!("Roll for levels {first_level} to {last_level}"),
            Level::FIRST => "Roll for what you know".to_owned(),
            _ => format!("Roll for level {first_level}"),
        };
        show_step_header(ui, &title, StudyBoard::INSTRUCTIONS);
        let character = self.build_character(blueprint, last_level, table_rules)?;
        // The state at each level, from level 0.
        let mut states = vec![State::default()];
        let mut state = State::default();
        for entry in character.journal.entries() {
            state.apply(entry);
            states.truncate(state.level.get() as usize);
            states.push(state.clone());
        }
        let (view, available_height) = (table_rules.view(&character), ui.available_height());
        let board_states = states.get(first_level.previous().get() as usize..).unwrap_or_default();
        widgets::show_scroll_area(ui, "dice", |ui| {
            for (index, old_state) in board_states.iter().enumerate().step_by(MAX_LEVELS_PER_BOARD) {
                let Some(new_state) = board_states[index + 1..].iter().take(MAX_LEVELS_PER_BOARD).next_back() else {
                    break;
                };
                let (old_view, new_view) = (&view.with_state(old_state), &view.with_state(new_state));
                StudyBoard { old_view, new_view }.show(ui, &mut self.tray, rng, available_height);
            }
        });
        Ok(())
    }
}
