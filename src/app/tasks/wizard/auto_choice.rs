//! "Choose for me" in each step of the wizard.

use super::Wizard;
use super::steps::Step;
use crate::app::action::ViewContext;
use crate::base::{ClassName, Level, Result};
use crate::character::entry::PointsSource;
use crate::character::{Blueprint, TableRules, complete_level_choices};
use crate::dice::SeededRng;
use crate::rules::LevelChoices;

impl Wizard {
    pub(super) fn auto_choose(
        &mut self,
        step: Step,
        cx: &mut ViewContext<'_>,
        blueprint: &Blueprint,
        table_rules: TableRules<'_>,
    ) -> Result<()> {
        let (rules, rng) = (table_rules.rules, &mut *cx.rng);
        let class_rules = rules.class_rules(&self.classes);
        match step {
            Step::Class => {
                let class_names: Vec<&ClassName> = rules.classes.keys().collect();
                self.classes = rng.choose(&class_names).map(|class| (*class).clone()).into_iter().collect();
                self.is_multi_class = false;
                self.details.race = crate::character::roll_race(rules, &self.classes, rng);
            }
            Step::Abilities => self.scores_step.auto_choose(table_rules, blueprint, rng),
            Step::Choose(level) => {
                let partial_character = self.build_character(blueprint, level.previous(), table_rules)?;
                let level_choices = Some(blueprint.choices.get_level(level)).filter(|level_choices| {
                    class_rules.curriculum.validate_complete(level_choices, &blueprint.choices).is_err()
                });
                let get_points = |study: &_| {
                    if level == Level::FIRST {
                        rules.compute_study_priority(study, !self.is_npc)
                    } else {
                        partial_character.state().points(study)
                    }
                };
                self.requested_choices.set_level(complete_level_choices(
                    &class_rules.curriculum,
                    &blueprint.choices,
                    level_choices.unwrap_or(LevelChoices::new(level)),
                    &get_points,
                    rng,
                ));
            }
            Step::Dice(_, last_level) => {
                self.tray.roll_pending(
                    rng,
                    |_| true,
                    |tray| drop(blueprint.roll_journal_up_to(last_level, table_rules, tray)),
                );
            }
            Step::Trade => {
                self.trade = crate::character::roll_single_abilities(rules, rng)
                    .into_iter()
                    .map(|(name, get_points)| (name, get_points, PointsSource::Progenitor))
                    .collect();
                return self.auto_choose(Step::Dice(Level::NONE, Level::NONE), cx, blueprint, table_rules);
            }
            Step::Bonus => {}
            Step::Equipment => self.ensure_equipment_step(cx).auto_choose_equipment(),
            Step::Spells => {
                let (character, mut spell_rng) = (
                    self.build_character(blueprint, blueprint.level, table_rules)?,
                    SeededRng::from_seed(rng.next_u64()),
                );
                self.ensure_equipment_step(cx).auto_choose_spells(&table_rules.view(&character), &mut spell_rng);
            }
            Step::Areas => self.auto_choose_areas(rules, rng),
            Step::Details => self.auto_choose_details(cx, &class_rules),
            Step::Review => {
                return self.auto_choose(Step::Dice(Level::NONE, blueprint.level), cx, blueprint, table_rules);
            }
        }
        Ok(())
    }
}
