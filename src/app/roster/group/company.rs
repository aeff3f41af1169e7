//! The Company tab: the company's honour and its history, its name and its banner.

use std::collections::BTreeSet;

use egui::{Ui, vec2};

use crate::app::action::{Action, ImageTarget, ViewContext};
use crate::app::character::honour;
use crate::app::components;
use crate::app::widgets::{self, NumberField, show_labelled, show_section};
use crate::base::{Fame, Honour, Level, Result, limits, text};
use crate::character::{CharacterId, HonourAtLevel, Term};
use crate::roster::{Company, Edit, Roster};
use crate::rules::Alignment;

/// The number of honour changes shown before the rest are collapsed.
const RECENT_CHANGE_COUNT: usize = 10;

#[derive(Default)]
pub struct CompanyTab {
    /// The name entered for a company that is not founded yet.
    name: String,
    /// An honour change that has not been recorded yet.
    amount: Option<i64>,
    reason: String,
}

fn show_identity_fields(ui: &mut Ui, cx: &mut ViewContext<'_>, company: &mut Company) {
    widgets::show_columns(ui, &[0.0, 112.0], |ui, column_index| {
        if column_index == 0 {
            show_labelled(ui, "Name", |ui| {
                widgets::show_text_input(ui, "Company name", "", f32::INFINITY, &mut company.name)
            });
            show_labelled(ui, "Banner description", |ui| {
                widgets::show_text_input(ui, "Banner", "A red boar on green", f32::INFINITY, &mut company.banner)
            });
            show_labelled(ui, "Alignment", |ui| {
                widgets::show_combo_box(ui, "Company alignment", &mut company.alignment, Alignment::all())
            });
            return;
        }
        components::show_image(ui, "Banner image", vec2(112.0, 124.0), company.image.as_ref(), None);
        ui.horizontal(|ui| {
            ui.spacing_mut().item_spacing.x = 2.0;
            if ui.button("Image…").clicked() {
                cx.send(Action::SelectImage(ImageTarget::Banner));
            }
            if company.image.is_some() && widgets::show_icon_button(ui, "×", "Remove the image") {
                company.image = None;
            }
        });
    });
}

fn show_level_and_honour(ui: &mut Ui, roster: &Roster, company: &mut Company, honour_at_level: HonourAtLevel) {
    let (mut level, rules) = (company.level_override.map(Level::get), &roster.rules().honour);
    show_labelled(ui, "Level", |ui| {
        NumberField::new("Company level", 1..=limits::MAX_LEVEL.into())
            .with_placeholder(honour_at_level.level)
            .show_optional(ui, &mut level)
    });
    company.level_override = level.map(Level::new);
    widgets::show_hint(ui, "The level is the members’ average. Enter it if they are not all in this file.");
    if roster.toggles().honour {
        components::show_honour_gauge(ui, rules, honour_at_level);
        ui.label(format!("What it does for each member: {}.", honour_at_level.effects(rules).format_summary()));
        ui.separator();
        honour::show_fame(ui, rules, honour_at_level, honour_at_level.compute_fame(rules, Fame::ZERO), Vec::new());
    }
}

fn build_honour_terms(company: &Company) -> Vec<Term> {
    let mut terms = vec![Term::new("At the start", company.starting_honour())];
    for change in &company.history {
        let session = change.session.as_ref().map(|session| format!("Session {}", session.number)).unwrap_or_default();
        let label = text::join_with_dots([&session, &change.reason]);
        terms.push(Term::new(if label.is_empty() { "No reason given".to_owned() } else { label }, change.amount));
    }
    terms
}

impl CompanyTab {
    fn show_founding_form(&mut self, ui: &mut Ui, cx: &mut ViewContext<'_>) {
        let description = "A party can have a name, a banner and an honour of its own, which helps or hinders every member. \
                     If you keep only your own character here, found it alone and set its honour and level.";
        ui.set_max_width(ui.available_width().min(620.0));
        show_section(ui, "Found a company", description, |ui| {
            show_labelled(ui, "Name", |ui| {
                widgets::show_text_input(ui, "Company name", "The Order of the Red Boar", f32::INFINITY, &mut self.name)
            });
            widgets::show_hint(ui, "The player characters are its first members. Change that under Members.");
            if widgets::show_primary_button(ui, "Found the company", true).clicked() {
                let founders: BTreeSet<CharacterId> = cx.roster.party_ids();
                cx.send(Action::edit(
                    "Found a company",
                    Edit::set_company(cx.roster.create_company(&self.name, founders)),
                ));
            }
        });
    }

    fn build_honour_action(&mut self, mut company: Company) -> Result<Action> {
        company.change_honour(Honour::new(self.amount.unwrap_or(0)), &self.reason, None)?;
        (self.amount, self.reason) = (None, String::new());
        Ok(Action::edit("Change the company’s honour", Edit::set_company(company)))
    }

    fn show_honour_history(&mut self, ui: &mut Ui, cx: &mut ViewContext<'_>, company: &Company) {
        let history = build_honour_terms(company);
        let (older_changes, recent_changes) = history.split_at(history.len().saturating_sub(RECENT_CHANGE_COUNT));
        let mut visible_terms = recent_changes.to_vec();
        if !older_changes.is_empty() {
            ui.collapsing("Earlier changes", |ui| {
                ui.allocate_ui(vec2(ui.available_width(), 220.0), |ui| {
                    widgets::show_virtual_list(ui, "earlier changes", 20.0, older_changes, |ui, term| {
                        widgets::show_hint(
                            ui,
                            format!(
                                "{}: {}",
                                text::truncate_for_message(&term.label),
                                text::format_signed(term.amount)
                            ),
                        );
                    });
                });
            });
            visible_terms
                .insert(0, Term::new("Before these", older_changes.iter().map(|term| term.amount).sum::<i64>()));
        }
        widgets::show_terms(ui, &visible_terms);
        ui.horizontal(|ui| {
            let amount_field =
                NumberField::new("Change in the company’s honour", -limits::MAX_AMOUNT..=limits::MAX_AMOUNT);
            amount_field
                .with_width(56.0)
                .with_placeholder("+ or −")
                .with_live_update()
                .show_optional(ui, &mut self.amount);
            let width = ui.available_width() - 100.0;
            widgets::show_text_input(ui, "Reason for the change", "Held the bridge", width, &mut self.reason);
            if ui.add_enabled(self.amount.is_some(), egui::Button::new("Record")).clicked() {
                cx.send(self.build_honour_action(company.clone()));
            }
        });
    }

    pub fn ui(&mut self, ui: &mut Ui, cx: &mut ViewContext<'_>) {
        let roster = cx.roster;
        let Some((original, honour_at_level)) = roster.company().zip(roster.company_honour()) else {
            return self.show_founding_form(ui, cx);
        };
        let mut company = original.clone();
        widgets::show_column_pair(ui, |ui, is_first| {
            if is_first {
                return show_section(ui, "Level and honour", "", |ui| {
                    show_level_and_honour(ui, roster, &mut company, honour_at_level);
                });
            }
            if roster.toggles().honour {
                show_section(ui, "The company’s honour", "", |ui| self.show_honour_history(ui, cx, original));
            }
            show_section(ui, "Name and banner", "", |ui| show_identity_fields(ui, cx, &mut company));
            if ui.button("Disband the company").clicked() {
                let toast = Action::toast("The company is disbanded, and its members stay. Undo restores it.");
                cx.send(Action::Sequence(vec![Action::edit("Disband the company", Edit::SetCompany(None)), toast]));
            }
        });
        if company != *original {
            cx.send_text_edit(ui, "Edit the company", Edit::set_company(company));
        }
    }
}
