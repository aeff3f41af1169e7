//! The stats that the equipment affects: armour class, attacks, movement and coins.

use egui::{Frame, Label, Margin, RichText, Sense, Ui, vec2};

use super::{EFFECTS_HEIGHT, EquipmentEditor, PaymentMode};
use crate::app::theme::{self, colours};
use crate::app::widgets::{self, Canvas};
use crate::base::{Money, text};
use crate::character::{Term, TotalKind};

/// The reference armour class (chain mail) used to illustrate the to-hit bonus.
const REFERENCE_ARMOUR_CLASS: i64 = 5;

struct Effect {
    name: String,
    value: String,
    /// Shown beside the value when there is no space for the note.
    short_note: String,
    note: String,
    terms: Vec<Term>,
    is_money: bool,
}

impl Effect {
    fn show_tooltip(&self, ui: &mut Ui) {
        ui.label(&self.note);
        if self.is_money && !self.terms.is_empty() {
            widgets::show_money_terms(ui, &self.terms);
        } else if !self.terms.is_empty() {
            widgets::show_terms(ui, &self.terms);
        }
    }
}

impl EquipmentEditor<'_> {
    /// Returns the stats to show. Attacks come last, so that a long list of them cannot hide the other stats.
    fn compute_effects(&self) -> Vec<Effect> {
        let view = self.view;
        let build_effect = |name: &str, value: String, note: String, terms: Vec<Term>| Effect {
            name: name.to_owned(),
            value,
            short_note: String::new(),
            note,
            terms,
            is_money: false,
        };
        let purse = match self.payment_mode {
            PaymentMode::Starting(remaining) if remaining < Money::ZERO => {
                build_effect("Overspent", (-remaining).to_string(), "Return an item.".to_owned(), Vec::new())
            }
            PaymentMode::Starting(remaining) => {
                build_effect("Left to spend", remaining.to_string(), String::new(), Vec::new())
            }
            PaymentMode::FreeKit | PaymentMode::InPlay => build_effect(
                "Purse",
                view.state.purse.to_string(),
                String::new(),
                view.character.journal.explain_total(TotalKind::Gold),
            ),
        };
        let note = text::join([purse.note.as_str(), "1 gp is 10 sp, or 100 cp."], " ").trim().to_owned();
        let mut effects = vec![Effect { is_money: true, note, ..purse }];
        let armour_class = view.armour_class();
        let note = format!("{}. Lower is better.", armour_class.format_breakdown());
        effects.push(build_effect("AC", armour_class.to_string(), note, armour_class.terms));
        if let Some(feet) = view.move_feet() {
            let load = view.load();
            let (pounds, free_pounds) = (text::format_pounds(load.pounds), load.unencumbered_limit);
            let note = if load.excess_pounds() > 0.0 {
                format!("Slowed: {pounds} is over the {free_pounds} that you carry freely.")
            } else {
                format!("{pounds} of the {free_pounds} that you carry freely.")
            };
            effects.push(build_effect("Move", format!("{feet} ft"), note, feet.terms));
        }
        for attack in view.compute_attacks() {
            let (damage, required_roll) = (attack.format_damage(), attack.compute_target_roll(REFERENCE_ARMOUR_CLASS));
            let note = format!("Hits AC {REFERENCE_ARMOUR_CLASS} on {required_roll}+. Damage {damage}.");
            let note = match attack.armour_class_without_shield {
                Some(armour_class) => {
                    format!("{note} Your AC is {} without the shield.", text::format_number(armour_class))
                }
                None => note,
            };
            let to_hit = text::format_signed(attack.to_hit.value);
            effects.push(Effect {
                short_note: damage,
                ..build_effect(&attack.title(), to_hit, note, attack.to_hit.terms)
            });
        }
        effects
    }

    pub(super) fn describe_effects(&self) -> String {
        text::join(self.compute_effects().iter().map(|effect| format!("{} {}", effect.name, effect.value)), ", ")
    }

    fn show_purse_button(&self, ui: &mut Ui) -> bool {
        self.payment_mode == PaymentMode::InPlay && ui.button("Gain or spend…").clicked()
    }

    /// Shows the effects as a column. Returns whether the purse button was clicked.
    pub(super) fn show_effects_column(&self, ui: &mut Ui) -> bool {
        widgets::show_caption(ui, "What this gives you");
        widgets::show_scroll_area(ui, "effects", |ui| {
            let mut is_clicked = false;
            ui.spacing_mut().item_spacing.y = 0.0;
            for effect in self.compute_effects() {
                let Effect { name, value, note, .. } = &effect;
                let row = Canvas::new_graphic(ui, vec2(ui.available_width(), 26.0), &format!("{name} {value}"), true);
                let font_size = if value.len() > 9 { theme::BODY } else { theme::HEADING };
                let value_width =
                    row.draw_text_right(row.width(), 13.0, value, theme::bold_font(font_size), row.colours.text);
                row.draw_text(
                    0.0,
                    14.0,
                    row.width() - value_width - 6.0,
                    name,
                    theme::regular_font(theme::BODY),
                    row.colours.text,
                );
                widgets::show_tooltip(&row.response, |ui| effect.show_tooltip(ui));
                ui.label(RichText::new(note).font(theme::regular_font(theme::SMALL)).color(colours(ui).muted_text));
                ui.add_space(4.0);
                is_clicked |= effect.is_money && self.show_purse_button(ui);
                ui.add_space(6.0);
            }
            for warning in self.view.get_gear_warnings() {
                widgets::show_warning(ui, warning);
                ui.add_space(6.0);
            }
            is_clicked
        })
    }

    /// Shows the effects as a compact strip, for a narrow window. Returns whether the purse button was clicked.
    pub(super) fn show_effects_strip(&self, ui: &mut Ui) -> bool {
        const PADDING: i8 = 8;
        let frame = Frame::new().fill(colours(ui).chrome).corner_radius(8).inner_margin(Margin::symmetric(12, PADDING));
        let height = EFFECTS_HEIGHT - 2.0 * f32::from(PADDING);
        let mut is_clicked = false;
        frame.show(ui, |ui| {
            ui.set_height(height);
            ui.spacing_mut().item_spacing = vec2(16.0, 2.0);
            ui.spacing_mut().interact_size.y = 18.0;
            ui.spacing_mut().button_padding = vec2(6.0, 0.0);
            let show_stats = |ui: &mut Ui| {
                for effect in self.compute_effects() {
                    let mut job = theme::layout_text(&effect.name, theme::regular_font(theme::LABEL), colours(ui).text);
                    let bold = egui::TextFormat::simple(theme::bold_font(theme::LABEL), colours(ui).text);
                    job.append(format!(": {} {}", effect.value, effect.short_note).trim_end(), 0.0, bold);
                    let label = ui.add(Label::new(job).extend().sense(Sense::focusable_noninteractive()));
                    widgets::show_tooltip(&label, |ui| effect.show_tooltip(ui));
                    is_clicked |= effect.is_money && self.show_purse_button(ui);
                }
                for warning in self.view.get_gear_warnings() {
                    widgets::show_warning(ui, warning);
                }
            };
            widgets::show_bounded_scroll_area(ui, "effects", height, |ui| ui.horizontal_wrapped(show_stats));
        });
        is_clicked
    }
}
