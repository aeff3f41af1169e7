//! Forms that record a single journal entry: an amount, a name or new scores.

use std::collections::BTreeSet;

use egui::Ui;

use crate::app::action::{Action, ViewContext};
use crate::app::components;
use crate::app::form::Form;
use crate::app::widgets::{self, NumberField};
use crate::base::{Fame, HitPoints, Honour, Money, Points, Result, limits, text};
use crate::character::{CharacterId, State};
use crate::rules::{Alignment, Scores};

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum AmountKind {
    Honour,
    Fame,
    Coins,
    HitPoints,
}

pub struct AmountForm {
    id: CharacterId,
    kind: AmountKind,
    amount: Option<i64>,
    coins: Option<Money>,
    reason: String,
}

impl AmountForm {
    pub fn new(id: CharacterId, kind: AmountKind) -> Self {
        Self { id, kind, amount: None, coins: None, reason: String::new() }
    }
}

impl Form for AmountForm {
    fn title(&self) -> String {
        let title = match self.kind {
            AmountKind::Honour => "Change honour",
            AmountKind::Fame => "Change fame",
            AmountKind::Coins => "Gain or spend coins",
            AmountKind::HitPoints => "Change max HP",
        };
        title.to_owned()
    }

    fn button_labels(&self) -> Vec<&'static str> {
        vec!["Record"]
    }

    fn ui(&mut self, ui: &mut Ui, cx: &mut ViewContext<'_>) -> Result<Action> {
        let view = cx.view(self.id)?;
        let placeholder = match self.kind {
            AmountKind::Honour => "Kept an oath",
            AmountKind::Fame => "Social class, a stunt, a rumour, a clan",
            AmountKind::Coins => "Sold the idol",
            AmountKind::HitPoints => "A correction",
        };
        ui.horizontal(|ui| {
            widgets::show_labelled(ui, "Amount", |ui| {
                if self.kind == AmountKind::Coins {
                    NumberField::for_money("Amount").with_placeholder("3 gp 5 sp").show_optional(ui, &mut self.coins)
                } else {
                    NumberField::new("Amount", -limits::MAX_AMOUNT..=limits::MAX_AMOUNT)
                        .show_optional(ui, &mut self.amount)
                }
            });
            widgets::show_labelled(ui, "Reason", |ui| {
                widgets::show_text_input(ui, "Reason", placeholder, f32::INFINITY, &mut self.reason)
            });
        });
        widgets::show_hint(ui, "Enter a negative amount for a loss.");
        let input = self.coins.map(Money::get).or(self.amount);
        let (amount, reason) = (input.ok_or_else(|| user_error!("Enter the amount."))?, self.reason.as_str());
        let entry = match self.kind {
            AmountKind::Honour => view.build_honour_entry(Honour::new(amount), reason),
            AmountKind::Fame => view.build_fame_entry(Fame::new(amount), reason),
            AmountKind::Coins => view.build_coins_entry(Money::new(amount), reason),
            AmountKind::HitPoints => view.build_hit_points_entry(HitPoints::new(amount), reason),
        }?;
        let format_value = |state: &State| {
            let view = view.with_state(state);
            match self.kind {
                AmountKind::Honour => view
                    .honour_at_level()
                    .map(|honour| format!("{} ({})", honour.honour, honour.band(&view.rules.honour).as_str()))
                    .unwrap_or_default(),
                AmountKind::Fame => {
                    view.fame_effects().map(|fame_effects| fame_effects.fame.to_string()).unwrap_or_default()
                }
                AmountKind::Coins => state.purse.to_string(),
                AmountKind::HitPoints => state.hit_points.to_string(),
            }
        };
        widgets::show_bold(
            ui,
            format!("{} → {}", format_value(view.state), format_value(&view.state.with_entry(&entry))),
        );
        Ok(Action::record(&self.title(), self.id, entry))
    }
}

pub enum NameKind {
    /// A skill, with its percentage.
    Skill(CharacterId, i64),
    Weapon(CharacterId),
    Tag(BTreeSet<CharacterId>),
}

pub struct NameForm {
    pub kind: NameKind,
    pub name: String,
}

impl NameForm {
    pub fn new(kind: NameKind) -> Self {
        Self { kind, name: String::new() }
    }
}

impl Form for NameForm {
    fn title(&self) -> String {
        match &self.kind {
            NameKind::Skill(..) => "Set a skill manually".to_owned(),
            NameKind::Weapon(_) => "Add a weapon proficiency".to_owned(),
            NameKind::Tag(ids) => format!("Tag {}", text::format_plural(ids.len(), "character")),
        }
    }

    fn button_labels(&self) -> Vec<&'static str> {
        if matches!(self.kind, NameKind::Tag(_)) { vec!["Add the tag", "Remove the tag"] } else { vec!["Record"] }
    }

    fn ui(&mut self, ui: &mut Ui, cx: &mut ViewContext<'_>) -> Result<Action> {
        widgets::show_labelled(ui, "Name", |ui| {
            widgets::show_text_input(ui, "Name to record", "", f32::INFINITY, &mut self.name)
        });
        match &mut self.kind {
            NameKind::Tag(_) => {
                ensure!(!self.name.trim().is_empty(), "Enter a tag.");
                Ok(Action::NO_OP)
            }
            NameKind::Weapon(id) => {
                Ok(Action::record("Add a weapon", *id, cx.view(*id)?.build_proficiency_entry(self.name.parse()?)?))
            }
            NameKind::Skill(id, percent) => {
                let view = cx.view(*id)?;
                NumberField::new("Percent", 0..=view.rules.training.skill_cap.get()).show_with_label(ui, percent);
                widgets::show_hint(ui, "For a skill learned before the character was entered here. 0 removes it.");
                let catalogue = view.rules.iter_skills(view.toggles.suggestions).map(|entry| entry.name);
                let known_names: Vec<_> = view.state.skills.keys().chain(catalogue).collect();
                let existing_skill = text::find_by_name("skill", &self.name, known_names);
                let name = existing_skill.cloned().or_else(|_| self.name.parse())?;
                Ok(Action::record("Set a skill", *id, view.build_skill_entry(name, Points::new(*percent))?))
            }
        }
    }

    fn handle_submit(&mut self, button_index: usize, action: Action) -> Action {
        let NameKind::Tag(ids) = &self.kind else { return action };
        Action::Tag { ids: ids.clone(), tag: self.name.clone(), should_add: button_index == 0 }
    }
}

pub struct ManualOverrideForm {
    pub id: CharacterId,
    pub scores: Scores,
    pub alignment: Alignment,
}

impl Form for ManualOverrideForm {
    fn title(&self) -> String {
        "Set scores or alignment manually".to_owned()
    }

    fn button_labels(&self) -> Vec<&'static str> {
        vec!["Record"]
    }

    fn ui(&mut self, ui: &mut Ui, cx: &mut ViewContext<'_>) -> Result<Action> {
        let view = cx.view(self.id)?;
        widgets::show_hint(ui, "For a typo, or a GM ruling. It costs nothing, and earlier rolls stay as they were.");
        components::show_score_fields(ui, &mut self.scores);
        self.alignment = components::show_alignment_chart(ui, self.alignment, true, |_| "").unwrap_or(self.alignment);
        let warnings = view
            .class_rules
            .get_score_warnings(&self.scores)
            .into_iter()
            .chain(view.class_rules.get_alignment_warning(self.alignment));
        for warning in warnings {
            widgets::show_warning(ui, warning);
        }
        Ok(Action::record("Set manually", self.id, view.build_override_entry(self.scores, self.alignment)?))
    }
}
