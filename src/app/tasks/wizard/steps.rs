//! The wizard's steps, and their labels in the step list.

use super::Wizard;
use crate::app::tasks::step_layout::StepLabel;
use crate::base::{Level, text};
use crate::character::Blueprint;
use crate::rules::{Ability, ClassRules};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Step {
    Class,
    Abilities,
    Choose(Level),
    /// The dice for this inclusive range of levels.
    Dice(Level, Level),
    Trade,
    Bonus,
    Equipment,
    Spells,
    Areas,
    Details,
    Review,
}

impl Wizard {
    pub(super) fn list_steps(&self, class_rules: &ClassRules, blueprint: &Blueprint) -> Vec<Step> {
        let mut steps = vec![Step::Class, Step::Abilities];
        let has_choice =
            |level: &Level| class_rules.curriculum.get_required_choices(*level, &blueprint.choices).has_any();
        let choice_levels: Vec<Level> = Level::NONE.iter_up_to(blueprint.level).filter(has_choice).collect();
        for (index, first_level) in choice_levels.iter().enumerate() {
            let last_level = choice_levels.get(index + 1).map_or(blueprint.level, |next_level| next_level.previous());
            steps.extend([Step::Choose(*first_level), Step::Dice(*first_level, last_level)]);
        }
        steps.push(if self.classes.is_empty() { Step::Trade } else { Step::Bonus });
        if self.toggles.adventuring {
            steps.push(Step::Equipment);
            let spells = class_rules.adventuring.count_spells_known(blueprint.level, blueprint.scores[Ability::Wisdom]);
            if spells.values().any(|spell_count| *spell_count > 0) {
                steps.push(Step::Spells);
            }
        }
        if self.toggles.areas {
            steps.push(Step::Areas);
        }
        steps.extend([Step::Details, Step::Review]);
        steps
    }

    pub(super) fn build_step_label(&self, step: Step, class_rules: &ClassRules, blueprint: &Blueprint) -> StepLabel {
        let without_summary = |name: &str| (name.to_owned(), String::new());
        let class = ClassRules::format_label(&self.classes);
        match step {
            Step::Class if self.toggles.adventuring => {
                ("Class and race".to_owned(), format!("{} {}", blueprint.race, class.to_lowercase()))
            }
            Step::Class => ("Class".to_owned(), class),
            Step::Abilities => {
                let highest_score = blueprint.scores.iter().max_by_key(|(_, score)| *score);
                let highest_score = highest_score.map(|(ability, score)| format!("{ability} {}", score.base()));
                ("Abilities".to_owned(), highest_score.unwrap_or_default())
            }
            Step::Choose(level) => {
                let choice_label = class_rules.curriculum.get_required_choices(level, &blueprint.choices).label();
                let name =
                    if level == Level::FIRST { choice_label.to_owned() } else { format!("Level {level} choice") };
                (name, text::join(blueprint.choices.get_level(level).names(), ", "))
            }
            Step::Dice(first_level, last_level) if first_level < last_level => {
                without_summary(&format!("Rolls for levels {first_level}–{last_level}"))
            }
            Step::Dice(Level::FIRST, _) => without_summary("Knowledge dice"),
            Step::Dice(level, _) => without_summary(&format!("Rolls for level {level}")),
            Step::Trade => ("Trade".to_owned(), text::join(self.trade.iter().map(|(name, ..)| name), ", ")),
            Step::Bonus => without_summary("XP bonus"),
            Step::Equipment => {
                let kit = self
                    .equipment_step
                    .as_ref()
                    .and_then(|equipment_step| equipment_step.resolve_kit(&class_rules.adventuring.kits));
                ("Equipment".to_owned(), kit.map_or("Custom".to_owned(), ToString::to_string))
            }
            Step::Spells => without_summary("Spells"),
            Step::Areas => {
                ("Areas (optional)".to_owned(), text::join(self.details.areas.iter().map(|area| &area.name), ", "))
            }
            Step::Details => ("Name and details".to_owned(), self.name()),
            Step::Review => without_summary("Review"),
        }
    }
}
