//! Shows how near each score is to the class XP bonus.

use egui::Ui;

use crate::app::widgets::Die;
use crate::app::{components, widgets};
use crate::character::CharacterView;

/// The score at the right end of each bar, unless the threshold is higher.
const MAX_BAR_SCORE: i64 = 18;

/// Shows a bar for each score that the class XP bonus requires, or nothing if the class has no such bonus.
pub(super) fn show_bonus_scores(ui: &mut Ui, view: &CharacterView<'_>) {
    let (abilities, experience) = (view.class_rules.bonus_abilities(), &view.rules.experience);
    let threshold = i64::from(experience.bonus_score);
    let to_fraction = |score: f32| score / MAX_BAR_SCORE.max(threshold) as f32;
    for &ability in abilities {
        ui.add_space(6.0);
        let score = view.scores()[ability];
        let shortfall = threshold - score.base();
        let progress =
            if shortfall > 0 { format!("{shortfall} short of {threshold}") } else { "high enough".to_owned() };
        let label = format!("{} {}: {progress}", ability.name(), score.base());
        widgets::show_bold(ui, &label);
        let marker = (to_fraction(threshold as f32), threshold.to_string());
        components::show_progress_bar(ui, "", to_fraction(score.base() as f32), &[marker]);
        if let Some(die) = view.class_rules.ability_die(ability).filter(|_| shortfall > 0) {
            ui.horizontal(|ui| {
                Die::new(die.sides(), Some(die.sides())).with_size(34.0).show(ui);
                let hint = format!(
                    "Its percentile is {}, and gains {die} at each level. Passing 100 raises the score.",
                    score.percentile()
                );
                ui.vertical(|ui| widgets::show_hint(ui, hint));
            });
        }
    }
}
