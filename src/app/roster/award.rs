//! A form that awards XP to one or more characters, with a preview of each result.

use std::collections::BTreeSet;

use egui::{Ui, vec2};

use super::cells;
use crate::app::action::{Action, ViewContext};
use crate::app::background::{Memo, Snapshot};
use crate::app::form::Form;
use crate::app::theme;
use crate::app::widgets::{self, Canvas, NumberField};
use crate::base::{Result, Xp, limits, text};
use crate::character::{CharacterId, CharacterView, ShareFraction, allows_penalty};
use crate::roster::{AwardRequest, AwardSplit, Edit, Roster};
use crate::rules::AwardRule;

const ROW_HEIGHT: f32 = 44.0;

pub struct AwardForm {
    /// The roster indexes of all characters who can gain XP, with the initially selected ones first.
    candidate_indexes: Vec<usize>,
    selected: BTreeSet<CharacterId>,
    award_name: String,
    input_amount: Option<i64>,
    note: String,
    split: Memo<(Snapshot, AwardRequest), Result<AwardSplit>>,
}

/// Shows one character's award beside their current XP.
fn show_preview_row(ui: &mut Ui, view: &CharacterView<'_>, request: &AwardRequest, share: Option<ShareFraction>) {
    let award = share.map(|share| {
        view.check_award(&request.rule)?;
        view.build_award("", request.compute_base(share.for_character(view.character))?)
    });
    let (preview, has_warning) = match &award {
        Some(Ok(award)) => (award.format_preview(), award.lost > Xp::ZERO || award.base < Xp::ZERO),
        Some(Err(error)) => (error.to_string(), true),
        None => (format!("Bonus {}%", text::format_signed(view.xp_bonus_percent())), false),
    };
    let row = Canvas::new_graphic(ui, vec2(ui.available_width(), ROW_HEIGHT), &preview, false);
    let (width, colours) = (row.width(), row.colours);
    let right_width = row.draw_text_right(
        width - 8.0,
        13.0,
        &text::join_with_dots([view.format_status(), cells::format_wounds(view.character), view.format_xp()]),
        theme::regular_font(theme::LABEL),
        colours.muted_text,
    );
    row.draw_text(
        0.0,
        13.0,
        width - right_width - 20.0,
        &view.character.display_name(),
        theme::bold_font(theme::BODY),
        colours.text,
    );
    let colour = if has_warning { colours.warning } else { colours.muted_text };
    row.draw_text(0.0, 31.0, width, &preview, theme::regular_font(theme::SMALL), colour);
    widgets::show_tooltip(&row.response, |ui| {
        ui.label(&preview);
    });
}

impl AwardForm {
    /// If `selected_ids` is empty, selects the party. If it has several characters, inactive ones are deselected.
    pub fn new(roster: &Roster, mut selected_ids: BTreeSet<CharacterId>) -> Self {
        let can_gain_xp = |index: &usize| roster.view(&roster.characters()[*index]).check_classes().is_ok();
        let mut candidate_indexes: Vec<usize> = (0..roster.characters().len()).filter(can_gain_xp).collect();
        let party = roster.party_ids();
        if selected_ids.is_empty() {
            selected_ids = roster.filter_active(&party);
        } else if selected_ids.len() > 1 {
            selected_ids = roster.filter_active(&selected_ids);
        }
        candidate_indexes
            .sort_by_key(|index| [&selected_ids, &party].map(|set| !set.contains(&roster.characters()[*index].id)));
        let award = roster.rules().experience.awards.first().map(|award| award.name.clone()).unwrap_or_default();
        Self {
            candidate_indexes,
            selected: selected_ids,
            award_name: award,
            input_amount: None,
            note: String::new(),
            split: Memo::default(),
        }
    }

    fn show_award_fields(&mut self, ui: &mut Ui, roster: &Roster, rule: &AwardRule) {
        ui.horizontal(|ui| {
            widgets::show_labelled(ui, rule.input_label.as_deref().unwrap_or("XP"), |ui| {
                // The rule validates its own range, so the amount is preserved when the award changes.
                if let Some(label) = &rule.input_label {
                    NumberField::new(label, -limits::MAX_AMOUNT..=limits::MAX_AMOUNT)
                        .show_optional(ui, &mut self.input_amount);
                } else {
                    ui.add_sized([96.0, 28.0], egui::Label::new(rule.xp.to_string()));
                }
            });
            let names = roster.rules().experience.awards.iter().map(|award| award.name.clone());
            widgets::show_labelled(ui, "For", |ui| widgets::show_combo_box(ui, "Award", &mut self.award_name, names));
            widgets::show_labelled(ui, "Reason, for the journal", |ui| {
                widgets::show_text_input(ui, "Reason", "Optional", f32::INFINITY, &mut self.note)
            });
        });
        if rule.is_from_character {
            ui.menu_button("Use a character’s XP", |ui| {
                ui.set_width(260.0);
                widgets::show_virtual_list(ui, "raised", 28.0, roster.characters(), |ui, character| {
                    if ui
                        .button(format!(
                            "{} ({} XP)",
                            text::truncate_for_message(&character.display_name()),
                            character.state().xp
                        ))
                        .clicked()
                    {
                        self.input_amount = Some(character.state().xp.get());
                    }
                });
            });
        }
        let penalty_hint = if allows_penalty(rule) { " Enter a negative amount for a penalty." } else { "" };
        widgets::show_hint(ui, format!("Worth: {}.{penalty_hint}", rule.format_value()));
    }

    fn show_recipients(&mut self, ui: &mut Ui, roster: &Roster, request: &AwardRequest, share: Option<ShareFraction>) {
        if self.candidate_indexes.len() > 1 {
            ui.horizontal(|ui| {
                if ui.button("Select the party").clicked() {
                    self.selected = roster.filter_active(&roster.party_ids());
                }
                if ui.button("Select none").clicked() {
                    self.selected.clear();
                }
            });
        }
        widgets::show_card(ui, |ui| {
            ui.set_max_height(
                ui.available_height().min(ROW_HEIGHT * self.candidate_indexes.len() as f32).max(ROW_HEIGHT),
            );
            widgets::show_virtual_list(ui, "people", ROW_HEIGHT, &self.candidate_indexes, |ui, index| {
                let Some(character) = roster.characters().get(*index) else { return };
                let is_selected = cells::show_selection_checkbox(
                    ui,
                    &text::truncate_for_message(&character.display_name()),
                    &mut self.selected,
                    character.id,
                );
                show_preview_row(ui, &roster.view(character), request, share.filter(|_| is_selected));
            });
        });
    }
}

impl Form for AwardForm {
    fn title(&self) -> String {
        "Award XP".to_owned()
    }

    fn button_labels(&self) -> Vec<&'static str> {
        vec!["Award"]
    }

    fn width(&self) -> f32 {
        720.0
    }

    fn has_scroll_area(&self) -> bool {
        self.candidate_indexes.len() > 6
    }

    fn ui(&mut self, ui: &mut Ui, cx: &mut ViewContext<'_>) -> Result<Action> {
        let roster = cx.roster;
        let mut awards = roster.rules().experience.awards.iter();
        let rule = awards.find(|award| award.name == self.award_name).ok_or_else(|| user_error!("Select an award."))?;
        self.show_award_fields(ui, roster, rule);
        let request = AwardRequest {
            rule: rule.clone(),
            input: self.input_amount.filter(|_| rule.input_label.is_some()),
            note: self.note.clone(),
            recipient_ids: self.selected.clone(),
        };
        let split =
            self.split.get((Snapshot::new(roster), request.clone()), || roster.compute_award_split(&request)).clone();
        self.show_recipients(ui, roster, &request, split.as_ref().ok().map(|split| split.share));
        let toast = Action::toast(split?.format_confirmation());
        Ok(Action::Sequence(vec![Action::edit("Award XP", Edit::Award(Box::new(request))), toast]))
    }
}
