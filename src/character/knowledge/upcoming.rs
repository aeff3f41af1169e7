//! Likely events at upcoming levels.

use crate::character::CharacterView;

/// An upcoming milestone for a character.
#[derive(Clone, Debug, PartialEq)]
pub struct UpcomingEvent {
    pub label: String,
    pub timing: String,
}

impl CharacterView<'_> {
    /// Returns the study most likely to reach a new status at the next level, the next choice, and the next power.
    pub fn list_upcoming_events(&self) -> Vec<UpcomingEvent> {
        let Ok(next_level) = self.next_level() else { return Vec::new() };
        let (forecaster, thresholds) = (self.forecaster(), &self.rules.knowledge.thresholds);
        let choices = forecaster.merge_plan(&self.character.plan).filter_up_to(next_level);
        let mut events = Vec::new();

        let candidates = self.class_rules.curriculum.studies().filter_map(|study| {
            let status = self.get_status(study).next()?;
            let shortfall = thresholds.min_points(status) - self.state.points(study);
            let is_reachable = forecaster.get_die(study, next_level, &choices)?.max_roll().value() >= shortfall.get();
            is_reachable.then(|| {
                (
                    study,
                    status,
                    shortfall,
                    forecaster.forecast_study(study, &choices, next_level).compute_probability(status, next_level),
                )
            })
        });
        if let Some((study, status, shortfall, probability)) =
            candidates.max_by(|(.., a), (.., b)| a.get().total_cmp(&b.get()))
        {
            let label = format!("{study} {}", self.state.points(study));
            events.push(UpcomingEvent {
                label,
                timing: format!("{shortfall} short of {status}: {probability} next level"),
            });
        }
        if let Some((required, level_choices)) = forecaster.list_upcoming_choices(&self.character.plan).first() {
            events.push(UpcomingEvent {
                label: required.label().to_owned(),
                timing: format!("at level {}", level_choices.level),
            });
        }
        if let Some((level, power)) = self.next_power() {
            events.push(UpcomingEvent { label: power.to_string(), timing: format!("at level {level}") });
        }
        events
    }
}
