//! Values that change from round to round: hit points, armour class, movement and coins.

use egui::{Button, Ui, vec2};

use super::stats::StatCell;
use crate::app::action::{Action, ViewContext};
use crate::app::character::entry_forms::{AmountForm, AmountKind};
use crate::app::theme;
use crate::app::widgets::{self, Canvas, NumberField};
use crate::base::{HitPoints, Money, text};
use crate::character::{CharacterView, Health, TotalKind};
use crate::roster::Edit;

const MAX_AMOUNT: i64 = 9_999;
const HIT_POINTS_WIDTH: f32 = 246.0;

fn show_hit_point_gauge(ui: &mut Ui, view: &CharacterView<'_>) {
    let (current_hit_points, max_hit_points, health) =
        (view.current_hit_points(), view.state.hit_points, view.health());
    let status = if matches!(health, Health::Down | Health::Dead) { health.to_string() } else { String::new() };
    let gauge = Canvas::new_graphic(
        ui,
        vec2(ui.available_width(), 38.0),
        format!("Hit points {current_hit_points} of {max_hit_points} {status}").trim(),
        true,
    );
    widgets::announce_on_change(
        ui,
        "hit points",
        format!("Hit points {current_hit_points} of {max_hit_points} {status}").trim(),
    );
    let (width, colours) = (gauge.width(), gauge.colours);
    let label_end_x =
        gauge.draw_text(0.0, 13.0, width, "HIT POINTS", theme::bold_font(theme::EXTRA_SMALL), colours.muted_text);
    gauge.draw_text(
        label_end_x + 8.0,
        13.0,
        width,
        &status.to_uppercase(),
        theme::bold_font(theme::EXTRA_SMALL),
        colours.accent,
    );
    let max_label_width = gauge.draw_text_right(
        width,
        15.0,
        &format!("of {max_hit_points}"),
        theme::regular_font(theme::LABEL),
        colours.muted_text,
    );
    let colour = if status.is_empty() { colours.text } else { colours.accent };
    gauge.draw_text_right(
        width - max_label_width - 5.0,
        12.0,
        &current_hit_points.to_string(),
        theme::bold_font(theme::STAT_VALUE),
        colour,
    );
    let fraction = (current_hit_points.get() as f32 / max_hit_points.get().max(1) as f32).clamp(0.0, 1.0);
    gauge.fill_rect(0.0, 29.0, vec2(width, 8.0), 4.0, colours.track);
    gauge.fill_rect(0.0, 29.0, vec2(width * fraction, 8.0), 4.0, colours.success);
    widgets::show_tooltip(&gauge.response, |ui| {
        let death_text =
            if view.toggles.adventuring { format!(", and at {} dead", view.death_threshold()) } else { String::new() };
        ui.label(format!("The damage that you can take. At 0 you are down{death_text}. At full health:"));
        widgets::show_terms(ui, &view.character.journal.explain_total(TotalKind::HitPoints));
    });
}

fn apply_rest(cx: &mut ViewContext<'_>, view: &CharacterView<'_>, days: i64) {
    let rested_character = view.apply_rest(days);
    let healed_text = text::format_plural(view.character.wounds - rested_character.wounds, "hit point");
    let spells =
        if rested_character.known_spells == view.character.known_spells { "" } else { ", and every spell is ready" };
    let mut sentences = vec![format!("{} of rest healed {healed_text}{spells}.", text::format_plural(days, "day"))];
    if !view.character.used_powers.is_empty() {
        sentences.push("Daily powers are refilled.".to_owned());
    }
    if !view.character.effects.is_empty() {
        let names = view.character.effects.iter().map(|effect| text::truncate_for_message(&effect.name));
        sentences.push(format!("Ended: {}.", text::format_list(names)));
    }
    let toast = Action::toast(sentences.join(" "));
    cx.send(Action::Sequence(vec![
        Action::edit("Rest", Edit::modify_character(rested_character.id, |character| *character = rested_character)),
        toast,
    ]));
}

fn show_hit_point_controls(ui: &mut Ui, cx: &mut ViewContext<'_>, view: &CharacterView<'_>, amount: &mut Option<i64>) {
    let (id, is_wounded) = (view.character.id, view.character.wounds > HitPoints::ZERO);
    ui.spacing_mut().item_spacing.x = 6.0;
    ui.spacing_mut().button_padding.x = 10.0;
    NumberField::new("Amount", 1..=MAX_AMOUNT)
        .with_live_update()
        .with_placeholder(1)
        .with_width(52.0)
        .show_optional(ui, amount);
    // Invalid input must not fall back to 1, the default for an empty field.
    let valid_amount = widgets::take_field_error(ui.ctx()).ok().map(|()| amount.unwrap_or(1));
    let mut show_button = |label: &str, is_enabled: bool, tooltip: &str| {
        let button = ui.add_enabled(is_enabled && valid_amount.is_some(), Button::new(label));
        valid_amount.filter(|_| button.on_hover_text(tooltip).on_disabled_hover_text(tooltip).clicked())
    };
    if let Some(points) = show_button("Damage", true, "Take this much damage") {
        cx.edit_character("Damage", id, move |character| character.take_damage(HitPoints::new(points)));
        *amount = None;
    }
    if let Some(points) = show_button("Heal", is_wounded, "Heal this much, up to the maximum") {
        cx.edit_character("Heal", id, move |character| character.heal(HitPoints::new(points)));
        *amount = None;
    }
    let tooltip = format!(
        "Rest this many days. Each heals {}, restores spells and daily powers, and ends effects.",
        view.healing_per_day()
    );
    if view.toggles.adventuring
        && let Some(days) = show_button("Rest", view.can_rest(), &tooltip)
    {
        apply_rest(cx, view, days);
        *amount = None;
    }
}

fn show_core_stats(ui: &mut Ui, cx: &mut ViewContext<'_>, view: &CharacterView<'_>) {
    let width = (ui.available_width() / 3.0).floor();
    ui.spacing_mut().item_spacing.x = 0.0;
    let (armour_class, permanent_view) = (view.armour_class(), view.without_effects());
    let ac_gain = permanent_view.armour_class().value - armour_class.value;
    let note = if ac_gain != 0 {
        format!("usually {}", permanent_view.armour_class())
    } else if view.toggles.adventuring || view.character.armour_class_override.is_some() {
        view.format_armour_summary()
    } else {
        "armour class".to_owned()
    };
    let cell = StatCell::new("AC", &armour_class, &note).with_temporary_gain(ac_gain);
    widgets::show_tooltip(&cell.show_label(ui, width), |ui| {
        ui.label("Armour class: how hard you are to hit. Lower is better.");
        widgets::show_terms(ui, &armour_class.terms);
    });
    if let Some(feet) = view.move_feet() {
        let note = view.action_points().map_or("a round".to_owned(), |points| format!("{points} action points"));
        let gain = feet.value - permanent_view.move_feet().map_or(0, |permanent_feet| permanent_feet.value);
        let cell = StatCell::new("Move", &feet, &note).with_suffix(" ft").with_temporary_gain(gain);
        widgets::show_tooltip(&cell.show_label(ui, width), |ui| {
            ui.label(format!("How far you go in a round, with {} carried freely.", view.load()));
            widgets::show_terms(ui, &feet.terms);
        });
    } else {
        let thac0 = view.thac0();
        widgets::show_tooltip(&StatCell::new("THAC0", &thac0, "to hit AC 0").show_label(ui, width), |ui| {
            ui.label("The d20 roll that hits armour class 0.");
            widgets::show_terms(ui, &thac0.terms);
        });
    }
    let (gold, remainder) = (view.state.purse.to_gold(), Money::new(view.state.purse.copper_remainder().into()));
    let note = if remainder == Money::ZERO { String::new() } else { format!("and {remainder}") };
    let cell = StatCell::new("Purse", gold, &note).with_suffix(" gp");
    let purse = cell.show_button(ui, width, &format!("Purse {}", view.state.purse));
    widgets::show_tooltip(&purse, |ui| {
        ui.label("Click to gain or spend coins.");
        widgets::show_money_terms(ui, &view.character.journal.explain_total(TotalKind::Gold));
    });
    if purse.clicked() {
        cx.open_form(AmountForm::new(view.character.id, AmountKind::Coins));
    }
}

pub fn ui(ui: &mut Ui, cx: &mut ViewContext<'_>, view: &CharacterView<'_>, amount: &mut Option<i64>) {
    ui.spacing_mut().item_spacing.y = 7.0;
    widgets::show_columns(ui, &[HIT_POINTS_WIDTH, 0.0], |ui, column_index| {
        if column_index == 0 {
            show_hit_point_gauge(ui, view);
            ui.horizontal(|ui| show_hit_point_controls(ui, cx, view, amount));
        } else {
            ui.add_space(4.0);
            ui.horizontal_top(|ui| show_core_stats(ui, cx, view));
        }
    });
}
